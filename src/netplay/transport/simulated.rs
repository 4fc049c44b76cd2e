//! An in-memory network with latency, jitter and loss, which runs on virtual time.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

use super::Transport;
use crate::base::math::Num;

/// The latency, jitter, loss and duplication of a simulated connection. The default is a perfect
/// connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    latency: Duration,
    jitter: Duration,
    loss: Num,
    duplicates: Num,
}

impl Conditions {
    /// Sets the one-way delay, which is half the ping.
    #[must_use]
    pub fn latency(self, latency: Duration) -> Self {
        Self { latency, ..self }
    }

    /// Sets how much sooner or later each datagram may arrive. Jitter can reorder datagrams.
    #[must_use]
    pub fn jitter(self, jitter: Duration) -> Self {
        Self { jitter, ..self }
    }

    /// Sets the percentage of datagrams that are lost. At 100 or more the link is cut.
    #[must_use]
    pub fn loss_percent(self, loss: impl Into<Num>) -> Self {
        Self { loss: loss.into(), ..self }
    }

    /// Sets the percentage of datagrams that are sent twice.
    #[must_use]
    pub fn duplicate_percent(self, duplicates: impl Into<Num>) -> Self {
        Self { duplicates: duplicates.into(), ..self }
    }
}

/// An in-memory network for tests. Its clock moves only in [`advance`](Self::advance), so a long
/// match runs quickly and one seed reproduces it. An address is any `u8` that you choose.
#[derive(Clone, Debug)]
pub struct SimulatedNetwork(Arc<Mutex<Network>>);

#[derive(Debug)]
struct Network {
    now: Duration,
    random: ChaCha8Rng,
    conditions: Conditions,
    routes: BTreeMap<(u8, u8), Conditions>,
    /// Each datagram's sender and bytes, keyed by receiver, arrival time and order of sending.
    in_flight: BTreeMap<(u8, Duration, u64), (u8, Vec<u8>)>,
    /// The address of each transport that is open. Datagrams for any other are lost.
    addresses: BTreeMap<u64, u8>,
    opened: u64,
    sent: u64,
    lost: u64,
}

impl SimulatedNetwork {
    /// A network with the same conditions on every route.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Network {
            now: Duration::ZERO,
            random: ChaCha8Rng::seed_from_u64(seed),
            conditions,
            routes: BTreeMap::new(),
            in_flight: BTreeMap::new(),
            addresses: BTreeMap::new(),
            opened: 0,
            sent: 0,
            lost: 0,
        })))
    }

    /// The transport of the peer at `address`.
    pub fn transport(&self, address: u8) -> SimulatedTransport {
        let network = &mut *self.lock();
        network.opened += 1;
        network.addresses.insert(network.opened, address);
        SimulatedTransport { network: self.clone(), id: network.opened }
    }

    /// Changes a peer's address from `old` to `new`, as when a phone changes network. No peer is
    /// told.
    pub fn change_address(&self, old: u8, new: u8) {
        self.lock().addresses.values_mut().filter(|it| **it == old).for_each(|it| *it = new);
    }

    /// Changes the conditions from one address to another, in that direction only.
    pub fn set_route(&self, from: u8, to: u8, conditions: Conditions) {
        self.lock().routes.insert((from, to), conditions);
    }

    /// Moves the network's clock forward by `time`.
    pub fn advance(&self, time: Duration) {
        let mut network = self.lock();
        network.now = network.now.saturating_add(time);
    }

    /// The virtual time since the network was created.
    pub fn now(&self) -> Duration {
        self.lock().now
    }

    /// How many datagrams were sent, duplicates included.
    pub fn sent(&self) -> u64 {
        self.lock().sent
    }

    /// How many datagrams were lost.
    pub fn lost(&self) -> u64 {
        self.lock().lost
    }

    fn lock(&self) -> MutexGuard<'_, Network> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Network {
    fn happens(&mut self, percent: Num) -> bool {
        Num::from_bits(i64::from(self.random.next_u32()) * 100) < percent
    }

    fn delay(&mut self, conditions: Conditions) -> Duration {
        let spread = u64::try_from(conditions.jitter.as_micros() * 2 + 1).unwrap_or(u64::MAX);
        let drawn = Duration::from_micros(self.random.next_u64() % spread);
        conditions.latency.saturating_add(drawn).saturating_sub(conditions.jitter)
    }
}

/// One peer's end of a [`SimulatedNetwork`].
#[derive(Debug)]
pub struct SimulatedTransport {
    network: SimulatedNetwork,
    id: u64,
}

impl Transport for SimulatedTransport {
    type Address = u8;

    fn send(&mut self, &to: &u8, datagram: &[u8]) -> io::Result<()> {
        let network = &mut *self.network.lock();
        let from = network.addresses[&self.id];
        let conditions = *network.routes.get(&(from, to)).unwrap_or(&network.conditions);
        for _ in 0..=u8::from(network.happens(conditions.duplicates)) {
            network.sent += 1;
            if network.happens(conditions.loss) {
                network.lost += 1;
            } else if network.addresses.values().any(|&it| it == to) {
                let arrival = network.delay(conditions).saturating_add(network.now);
                let key = (to, arrival, network.sent);
                network.in_flight.insert(key, (from, datagram.to_vec()));
            }
        }
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(u8, usize)>> {
        let mut network = self.network.lock();
        let address = network.addresses[&self.id];
        let arrived = (address, Duration::ZERO, 0)..=(address, network.now, u64::MAX);
        let first = network.in_flight.range(arrived).next().map(|(&key, _)| key);
        Ok(first.and_then(|key| network.in_flight.remove(&key)).map(|(from, datagram)| {
            let length = datagram.len().min(buffer.len());
            buffer[..length].copy_from_slice(&datagram[..length]);
            (from, length)
        }))
    }

    fn now(&self) -> Option<Duration> {
        Some(self.network.now())
    }

    fn address_to_bytes(&self, &address: &u8) -> Option<Vec<u8>> {
        Some(vec![address])
    }

    fn address_from_bytes(&self, bytes: &[u8]) -> Option<u8> {
        bytes.first().copied()
    }
}

impl Drop for SimulatedTransport {
    fn drop(&mut self) {
        self.network.lock().addresses.remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    /// Sends 0 to 999 at once, and lists each with the millisecond of its arrival.
    fn arrivals(conditions: Conditions, seed: u64) -> Vec<(u32, u16)> {
        let network = SimulatedNetwork::new(conditions, seed);
        let (mut sender, mut receiver) = (network.transport(0), network.transport(1));
        (0..1000u16).for_each(|number| sender.send(&1, &number.to_le_bytes()).unwrap());
        let (mut arrivals, mut buffer) = (Vec::new(), [0; 2]);
        for time in 0..200 {
            while receiver.receive(&mut buffer).unwrap().is_some() {
                arrivals.push((time, u16::from_le_bytes(buffer)));
            }
            network.advance(MS);
        }
        arrivals
    }

    #[test]
    fn latency_alone_keeps_every_datagram_and_their_order() {
        let expected: Vec<_> = (0..1000).map(|number| (80, number)).collect();
        assert_eq!(arrivals(Conditions::default().latency(80 * MS), 1), expected);
    }

    #[test]
    fn jitter_reorders_within_its_bounds_and_a_seed_repeats_it() {
        let conditions = Conditions::default().latency(80 * MS).jitter(20 * MS);
        let arrived = arrivals(conditions, 1);
        assert!(arrived.iter().all(|(time, _)| (60..=100).contains(time)));
        assert!(!arrived.is_sorted_by_key(|&(_, number)| number));
        assert_eq!(arrived, arrivals(conditions, 1));
        assert_ne!(arrived, arrivals(conditions, 2));
    }

    #[test]
    fn loss_and_duplicates_take_their_share() {
        let count = |conditions| arrivals(conditions, 1).len();
        assert!((700..800).contains(&count(Conditions::default().loss_percent(25))));
        assert!((1200..1300).contains(&count(Conditions::default().duplicate_percent(25))));
        assert_eq!(count(Conditions::default().loss_percent(100)), 0);
    }
}

//! Adds latency, jitter and loss to what a real transport sends.

use std::collections::VecDeque;
use std::time::Duration;
use std::{fmt, io};

use super::port::SystemClock;
use super::{Conditions, MAX_DATAGRAM, SimulatedNetwork, SimulatedTransport, Transport};

const OUTLET: u8 = 1;
/// The most receivers that are remembered. A session also answers unknown senders, so there must be
/// a limit.
const MAX_RECEIVERS: usize = 256;

/// Wraps a real transport, and delays, reorders and drops its outgoing datagrams. Use it to try a
/// game on a bad connection, with two windows on one machine. Give both peers the same conditions.
///
/// When it is dropped, it sends any delayed datagrams at once.
pub struct Impaired<T: Transport> {
    real: T,
    network: SimulatedNetwork,
    inlet: SimulatedTransport,
    outlet: SimulatedTransport,
    /// The latest receivers, each with a ticket, the most recent last. A datagram in the simulated
    /// network starts with its receiver's ticket, and is lost if that has been forgotten.
    receivers: VecDeque<(u64, T::Address)>,
    tickets: u64,
    opened: SystemClock,
}

impl<T: Transport> Impaired<T> {
    /// Wraps `real`. The seed chooses which datagrams are lost, so give each peer its own.
    pub fn new(real: T, conditions: Conditions, seed: u64) -> Self {
        let network = SimulatedNetwork::new(conditions, seed);
        let (inlet, outlet) = (network.transport(0), network.transport(OUTLET));
        let (receivers, opened) = (VecDeque::new(), SystemClock::now());
        Self { real, network, inlet, outlet, receivers, tickets: 0, opened }
    }

    fn catch_up(&self) {
        let now = self.real.now().unwrap_or_else(|| self.opened.elapsed());
        self.network.advance(now.saturating_sub(self.network.now()));
    }

    fn ticket_for(&mut self, to: &T::Address) -> u64 {
        let place = self.receivers.iter().rposition(|it| it.1 == *to);
        let receiver = place.and_then(|it| self.receivers.remove(it)).unwrap_or_else(|| {
            self.tickets += 1;
            (self.tickets, to.clone())
        });
        if self.receivers.len() == MAX_RECEIVERS {
            self.receivers.pop_front();
        }
        let ticket = receiver.0;
        self.receivers.push_back(receiver);
        ticket
    }

    fn send_what_is_due(&mut self) -> io::Result<()> {
        let mut buffer = [0; size_of::<u64>() + MAX_DATAGRAM];
        while let Some((_, length)) = self.outlet.receive(&mut buffer)? {
            if let Some((&ticket, datagram)) = buffer[..length].split_first_chunk()
                && let Some((_, to)) =
                    self.receivers.iter().rfind(|it| it.0.to_ne_bytes() == ticket)
            {
                self.real.send(to, datagram)?;
            }
        }
        Ok(())
    }
}

impl<T: Transport> Transport for Impaired<T> {
    type Address = T::Address;

    fn send(&mut self, to: &T::Address, datagram: &[u8]) -> io::Result<()> {
        let ticket = self.ticket_for(to);
        self.catch_up();
        self.inlet.send(&OUTLET, &[&ticket.to_ne_bytes(), datagram].concat())?;
        self.send_what_is_due()
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(T::Address, usize)>> {
        self.catch_up();
        self.send_what_is_due()?;
        self.real.receive(buffer)
    }

    fn now(&self) -> Option<Duration> {
        self.real.now()
    }

    fn address_to_bytes(&self, address: &T::Address) -> Option<Vec<u8>> {
        self.real.address_to_bytes(address)
    }

    fn address_from_bytes(&self, bytes: &[u8]) -> Option<T::Address> {
        self.real.address_from_bytes(bytes)
    }
}

impl<T: Transport> Drop for Impaired<T> {
    /// A real link delivers what is in flight after the sender exits.
    fn drop(&mut self) {
        self.network.advance(Duration::MAX);
        let _ = self.send_what_is_due();
    }
}

impl<T: Transport> fmt::Debug for Impaired<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Impaired").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A transport with more addresses than a simulated network has, which notes where it sends.
    struct Outbox(Vec<u32>);

    impl Transport for Outbox {
        type Address = u32;

        fn send(&mut self, &to: &u32, _: &[u8]) -> io::Result<()> {
            self.0.push(to);
            Ok(())
        }

        fn receive(&mut self, _: &mut [u8]) -> io::Result<Option<(u32, usize)>> {
            Ok(None)
        }
    }

    #[test]
    fn strangers_are_forgotten_and_a_steady_receiver_is_not() {
        let slow = Conditions::default().latency(Duration::from_secs(86_400));
        let mut link = Impaired::new(Outbox(Vec::new()), slow, 0);
        for stranger in 1..=1000 {
            link.send(&0, b"peer").and_then(|()| link.send(&stranger, b"stranger")).unwrap();
        }
        assert_eq!(link.receivers.len(), MAX_RECEIVERS);
        link.network.advance(Duration::from_secs(2 * 86_400));
        link.send_what_is_due().unwrap();
        assert_eq!(link.real.0.iter().filter(|&&to| to == 0).count(), 1000);
        assert_eq!(link.real.0.len(), 1000 + MAX_RECEIVERS - 1);
    }

    #[test]
    fn addresses_are_written_as_the_real_transport_writes_them() {
        let real = SimulatedNetwork::new(Conditions::default(), 0).transport(4);
        let bytes = real.address_to_bytes(&9).unwrap();
        let link = Impaired::new(real, Conditions::default(), 0);
        assert_eq!(link.address_from_bytes(&bytes), Some(9));
        assert_eq!(link.address_to_bytes(&9), Some(bytes));
    }

    #[test]
    fn datagrams_are_held_back_or_lost_and_reach_their_own_receivers() {
        let real = SimulatedNetwork::new(Conditions::default(), 0);
        let mut ends = [5, 6].map(|address| real.transport(address));
        let mut take = |end: usize| {
            let mut buffer = [0; 8];
            let arrived = ends[end].receive(&mut buffer).unwrap();
            arrived.map(|(_, length)| buffer[..length].to_vec())
        };
        let send_both = |conditions| {
            let mut link = Impaired::new(real.transport(4), conditions, 0);
            link.send(&6, b"six").and_then(|()| link.send(&5, b"five")).unwrap();
            link
        };
        let both = [Some(b"five".to_vec()), Some(b"six".to_vec())];

        let _perfect = send_both(Conditions::default());
        assert_eq!([0, 1].map(&mut take), both);
        drop(send_both(Conditions::default().loss_percent(100)));
        let slow = send_both(Conditions::default().latency(Duration::from_secs(86_400)));
        assert_eq!([0, 1].map(&mut take), [None, None]);
        drop(slow);
        assert_eq!([0, 1].map(&mut take), both);
    }
}

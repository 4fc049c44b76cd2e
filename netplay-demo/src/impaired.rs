//! Network emulation: adds latency, jitter and loss to what a real transport sends.

use std::time::Duration;
use std::{io, thread};

use rollgas::netplay::{Conditions, MAX_DATAGRAM, SimulatedNetwork, SimulatedTransport, Transport};

use crate::clock::Clock;

const OUTLET: u8 = 1;

/// A transport whose outgoing datagrams first cross a simulated network that follows the real
/// clock.
pub(crate) struct ImpairedTransport<T: Transport> {
    real: T,
    network: SimulatedNetwork,
    inlet: SimulatedTransport,
    outlet: SimulatedTransport,
    /// The known receivers. Each datagram in the simulated network is prefixed with an index into
    /// this list.
    receivers: Vec<T::Address>,
    opened: Clock,
    /// How long `drop` waits for delayed datagrams to be sent.
    linger: Duration,
}

impl<T: Transport> ImpairedTransport<T> {
    pub fn new(real: T, conditions: Conditions, linger: Duration, seed: u64) -> Self {
        let network = SimulatedNetwork::new(conditions, seed);
        let (inlet, outlet) = (network.transport(0), network.transport(OUTLET));
        Self { real, network, inlet, outlet, receivers: Vec::new(), opened: Clock::now(), linger }
    }

    fn catch_up(&self) {
        self.network.advance(self.opened.elapsed().saturating_sub(self.network.now()));
    }

    fn send_what_is_due(&mut self) -> io::Result<()> {
        let mut buffer = [0; size_of::<usize>() + MAX_DATAGRAM];
        while let Some((_, length)) = self.outlet.receive(&mut buffer)? {
            if let Some((&place, datagram)) = buffer[..length].split_first_chunk() {
                self.real.send(&self.receivers[usize::from_ne_bytes(place)], datagram)?;
            }
        }
        Ok(())
    }
}

impl<T: Transport> Transport for ImpairedTransport<T> {
    type Address = T::Address;

    fn send(&mut self, to: &T::Address, datagram: &[u8]) -> io::Result<()> {
        let place = self.receivers.iter().position(|it| it == to).unwrap_or_else(|| {
            self.receivers.push(to.clone());
            self.receivers.len() - 1
        });
        self.catch_up();
        self.inlet.send(&OUTLET, &[&place.to_ne_bytes(), datagram].concat())?;
        self.send_what_is_due()
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(T::Address, usize)>> {
        self.catch_up();
        self.send_what_is_due()?;
        self.real.receive(buffer)
    }
}

impl<T: Transport> Drop for ImpairedTransport<T> {
    /// Sends the delayed datagrams, as a real link delivers those in flight after the sender exits.
    fn drop(&mut self) {
        let leaving = Clock::now();
        while leaving.elapsed() < self.linger {
            thread::sleep(Duration::from_millis(1));
            self.catch_up();
            let _ = self.send_what_is_due();
        }
        self.network.advance(Duration::MAX);
        let _ = self.send_what_is_due();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let mut link = ImpairedTransport::new(real.transport(4), conditions, Duration::ZERO, 0);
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

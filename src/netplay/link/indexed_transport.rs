//! Wraps a [`Transport`] so that the link can address peers by index, and gives it a clock.

use std::{io, time::Duration};

use crate::netplay::Transport;

/// A datagram's sender (`None` for an unknown address) and its length.
pub(super) type Received = (Option<usize>, usize);

pub(in crate::netplay) trait IndexedTransport {
    fn send(&mut self, to: usize, datagram: &[u8]) -> io::Result<()>;
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<Received>>;
    fn now(&mut self) -> Duration;
    fn address(&self, of: usize) -> String;
}

#[expect(clippy::disallowed_types, reason = "timeouts and ping never reach the simulation")]
type SystemClock = std::time::Instant;

struct WithAddresses<T: Transport> {
    transport: T,
    addresses: Vec<T::Address>,
    first_read: Option<SystemClock>,
}

pub(in crate::netplay) fn indexed<T: Transport>(
    transport: T,
    addresses: Vec<T::Address>,
) -> Box<dyn IndexedTransport> {
    Box::new(WithAddresses { transport, addresses, first_read: None })
}

impl<T: Transport> IndexedTransport for WithAddresses<T> {
    fn send(&mut self, to: usize, datagram: &[u8]) -> io::Result<()> {
        self.transport.send(&self.addresses[to], datagram)
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<Received>> {
        Ok(self.transport.receive(buffer)?.map(|(from, length)| {
            (self.addresses.iter().position(|known| *known == from), length.min(buffer.len()))
        }))
    }

    fn now(&mut self) -> Duration {
        let system = || self.first_read.get_or_insert_with(SystemClock::now).elapsed();
        self.transport.now().unwrap_or_else(system)
    }

    fn address(&self, of: usize) -> String {
        format!("{:?}", self.addresses[of])
    }
}

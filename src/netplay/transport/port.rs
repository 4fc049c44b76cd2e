//! Wraps a [`Transport`] so that the link can know addresses by number, and gives it a clock.

use std::{io, time::Duration};

use super::Transport;

/// Past this many addresses, those that nothing refers to are forgotten.
const MAX_ADDRESSES: usize = 256;

/// One of a transport's addresses. Those that the session lists come first, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::netplay) struct Address(pub u64);

pub(in crate::netplay) trait Port {
    fn send(&mut self, to: Address, datagram: &[u8]) -> io::Result<()>;
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(Address, usize)>>;
    fn now(&mut self) -> Duration;
    fn describe(&self, address: Address) -> String;
    fn export(&self, address: Address) -> Option<Vec<u8>>;
    fn import(&mut self, bytes: &[u8]) -> Option<Address>;
    /// Forgets unused addresses, so that a flood from many addresses cannot fill the memory.
    fn tidy(&mut self, is_used: &dyn Fn(Address) -> bool);
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
#[expect(clippy::disallowed_types, reason = "timeouts and ping never reach the simulation")]
pub(super) type SystemClock = std::time::Instant;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(super) type SystemClock = web_time::Instant;

pub(in crate::netplay) struct AddressBook<T: Transport> {
    transport: T,
    known: Vec<(Address, T::Address)>,
    count: u64,
    first_read: Option<SystemClock>,
}

impl<T: Transport> AddressBook<T> {
    pub fn new(transport: T, listed: Vec<T::Address>) -> Self {
        let count = listed.len() as u64;
        Self { transport, known: (0..).map(Address).zip(listed).collect(), count, first_read: None }
    }

    fn number(&mut self, address: T::Address) -> Address {
        if let Some(known) = self.known.iter().find(|it| it.1 == address) {
            return known.0;
        }
        self.known.push((Address(self.count), address));
        self.count += 1;
        Address(self.count - 1)
    }
}

fn find<A>(known: &[(Address, A)], address: Address) -> Option<&A> {
    known.iter().find(|it| it.0 == address).map(|it| &it.1)
}

impl<T: Transport> Port for AddressBook<T> {
    fn send(&mut self, to: Address, datagram: &[u8]) -> io::Result<()> {
        find(&self.known, to).map_or(Ok(()), |to| self.transport.send(to, datagram))
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(Address, usize)>> {
        let received = self.transport.receive(buffer)?;
        Ok(received.map(|(from, length)| (self.number(from), length.min(buffer.len()))))
    }

    fn now(&mut self) -> Duration {
        let system = || self.first_read.get_or_insert_with(SystemClock::now).elapsed();
        self.transport.now().unwrap_or_else(system)
    }

    fn describe(&self, address: Address) -> String {
        find(&self.known, address).map_or("an unknown address".to_owned(), |it| format!("{it:?}"))
    }

    fn export(&self, address: Address) -> Option<Vec<u8>> {
        let bytes = self.transport.address_to_bytes(find(&self.known, address)?);
        bytes.filter(|it| it.len() <= usize::from(u8::MAX))
    }

    fn import(&mut self, bytes: &[u8]) -> Option<Address> {
        self.transport.address_from_bytes(bytes).map(|it| self.number(it))
    }

    fn tidy(&mut self, is_used: &dyn Fn(Address) -> bool) {
        if self.known.len() > MAX_ADDRESSES && self.count.is_multiple_of(64) {
            self.known.retain(|it| is_used(it.0));
        }
    }
}

//! A transport of the caller's own.

use std::ffi::c_void;
use std::io;
use std::time::Duration;

use rollgas::netplay::Transport;

use crate::host::{Release, RollgasRelease, User};
use crate::memory::required;
use crate::status::Fallible;

/// The longest datagram that a session sends, in bytes.
pub const ROLLGAS_MAX_DATAGRAM: u32 = 1200;

const _: () = assert!(ROLLGAS_MAX_DATAGRAM as usize == rollgas::netplay::MAX_DATAGRAM);

/// Sends one datagram, or drops it if it cannot be sent now. Return false only if the transport has
/// failed permanently.
pub type RollgasSend = Option<
    unsafe extern "C" fn(user: *mut c_void, to: u64, datagram: *const u8, length: usize) -> bool,
>;

/// Receives one datagram. Copy the next waiting one into `buffer`, truncated to fit, set `from`,
/// and return its length. Return 0 if none is waiting, or -1 if the transport has failed
/// permanently.
pub type RollgasReceive = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        from: *mut u64,
        buffer: *mut u8,
        capacity: usize,
    ) -> i32,
>;

/// Returns the time in microseconds since any fixed moment. It is used for ping and timeouts.
pub type RollgasClock = Option<unsafe extern "C" fn(user: *mut c_void) -> u64>;

/// Your own transport, which carries datagrams over Steam sockets, a relay or anything else. It may
/// lose, duplicate and reorder them, and the session encrypts them. Its functions must not block.
/// This record will never gain fields.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasTransport {
    pub user: *mut c_void,
    pub send: RollgasSend,
    pub receive: RollgasReceive,
    /// Optional. The default is the system's clock.
    pub now: RollgasClock,
    /// Optional. It is called once: after a freed RollgasNetplay has sent its goodbye packets, or
    /// immediately if the RollgasNetplay could not be created.
    pub release: RollgasRelease,
    /// 1 if a peer's number is the same at every peer, as with Steam ids. Peers can then tell each
    /// other how to reach a peer that joins. With 0, the peer that admitted it relays its inputs.
    pub shared_addresses: usize,
}

pub(super) struct Callbacks {
    given: RollgasTransport,
    user: User,
    _release: Release,
}

impl Callbacks {
    pub fn new(transport: Option<&RollgasTransport>) -> Fallible<Self> {
        let given = *required(transport, "transport")?;
        let user = User::new(given.user);
        let callbacks = Self { given, user, _release: Release(given.release, user) };
        required(given.send, "send")?;
        required(given.receive, "receive").map(|_| callbacks)
    }
}

fn broken(function: &str) -> io::Error {
    io::Error::other(format!("its `{function}` failed"))
}

impl Transport for Callbacks {
    type Address = u64;

    fn send(&mut self, &to: &u64, datagram: &[u8]) -> io::Result<()> {
        let send = self.given.send.ok_or_else(|| broken("send"))?;
        let is_sent =
            self.user.call(|user| unsafe { send(user, to, datagram.as_ptr(), datagram.len()) });
        is_sent.then_some(()).ok_or_else(|| broken("send"))
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(u64, usize)>> {
        let (receive, mut from) = (self.given.receive.ok_or_else(|| broken("receive"))?, 0);
        let length = self
            .user
            .call(|user| unsafe { receive(user, &mut from, buffer.as_mut_ptr(), buffer.len()) });
        let length = usize::try_from(length).map_err(|_| broken("receive"))?;
        Ok((length > 0).then_some((from, length.min(buffer.len()))))
    }

    fn now(&self) -> Option<Duration> {
        let now = self.given.now?;
        Some(Duration::from_micros(self.user.call(|user| unsafe { now(user) })))
    }

    fn address_to_bytes(&self, address: &u64) -> Option<Vec<u8>> {
        (self.given.shared_addresses != 0).then(|| address.to_le_bytes().to_vec())
    }

    fn address_from_bytes(&self, bytes: &[u8]) -> Option<u64> {
        bytes.try_into().ok().filter(|_| self.given.shared_addresses != 0).map(u64::from_le_bytes)
    }
}

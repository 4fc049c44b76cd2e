//! Datagrams over a GGRS socket.

use std::collections::VecDeque;
use std::{fmt, hash::Hash, io};

use ggrs::NonBlockingSocket;

use super::Transport;
use crate::netplay::ggrs_messages::Body;

/// Adapts any GGRS socket into a [`Transport`], by sending each datagram inside a GGRS message. If
/// one peer of a match uses this adapter, they all must.
pub struct GgrsTransport<S, A> {
    socket: S,
    arrived: VecDeque<(A, Vec<u8>)>,
}

impl<S, A> GgrsTransport<S, A> {
    /// Wraps `socket`.
    pub fn new(socket: S) -> Self {
        Self { socket, arrived: VecDeque::new() }
    }
}

impl<S, A> Transport for GgrsTransport<S, A>
where
    S: NonBlockingSocket<A> + 'static,
    A: Clone + Eq + Hash + fmt::Debug + Send + Sync + 'static,
{
    type Address = A;

    fn send(&mut self, to: &A, datagram: &[u8]) -> io::Result<()> {
        let body = Body::input(0, 0, 0, datagram.to_vec());
        body.into_message().iter().for_each(|message| self.socket.send_to(message, to));
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(A, usize)>> {
        if self.arrived.is_empty() {
            for (from, message) in self.socket.receive_all_messages() {
                if let Some(Body::Input { payload, .. }) = Body::of(&message) {
                    self.arrived.push_back((from, payload));
                }
            }
        }
        Ok(self.arrived.pop_front().map(|(from, datagram)| {
            let length = datagram.len().min(buffer.len());
            buffer[..length].copy_from_slice(&datagram[..length]);
            (from, length)
        }))
    }
}

impl<S, A> fmt::Debug for GgrsTransport<S, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("GgrsTransport")
    }
}

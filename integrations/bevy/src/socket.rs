//! A match's socket, as its GGRS session sees it.

use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use bevy_ggrs::ggrs::{Message, NonBlockingSocket};

/// The match owns the socket, so that its port is free as soon as the match is gone. The session
/// is made before the socket, and may outlive it by an update.
pub(crate) struct WeakSocket<S>(Weak<Mutex<Option<S>>>);

impl<S> WeakSocket<S> {
    pub fn new(socket: &Arc<Mutex<Option<S>>>) -> Self {
        Self(Arc::downgrade(socket))
    }

    fn with<T: Default>(&self, call: impl FnOnce(&mut S) -> T) -> T {
        let Some(socket) = self.0.upgrade() else { return T::default() };
        let mut socket = socket.lock().unwrap_or_else(PoisonError::into_inner);
        socket.as_mut().map(call).unwrap_or_default()
    }
}

impl<S, A> NonBlockingSocket<A> for WeakSocket<S>
where
    S: NonBlockingSocket<A>,
    A: Clone + Eq + Hash + Send + Sync,
{
    fn send_to(&mut self, message: &Message, to: &A) {
        self.with(|socket| socket.send_to(message, to));
    }

    fn receive_all_messages(&mut self) -> Vec<(A, Message)> {
        self.with(S::receive_all_messages)
    }
}

//! matchbox's socket, with its message loop running in the background.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use matchbox_socket::{Error, MessageLoopFuture, WebRtcSocket};

use crate::RoomOptions;

/// The unreliable, unordered channel of a session's datagrams.
pub(crate) const DATAGRAMS: usize = 0;
/// The reliable channel on which peers agree on their seats.
pub(crate) const STATUSES: usize = 1;

/// Gives the socket, and where the cause of its end will arrive.
pub(crate) fn open(options: &RoomOptions) -> (WebRtcSocket, Receiver<String>) {
    let (socket, message_loop) = WebRtcSocket::builder(options.url())
        .ice_server(options.ice.clone())
        .reconnect_attempts(Some(1))
        .add_unreliable_channel()
        .add_reliable_channel()
        .build();
    let (sender, ended) = channel();
    spawn(Box::pin(async move {
        let outcome = message_loop.await;
        if let Err(Error::ConnectionFailed(cause) | Error::Disconnected(cause)) = &outcome {
            // matchbox's own wrappers only repeat that it is the signalling server.
            let source = std::error::Error::source(cause).unwrap_or(cause);
            // A browser hides the cause from the page, and gives only a closing code.
            _ = sender.send(match cfg!(target_family = "wasm") {
                true => "it is not running, or the browser refused the connection".to_owned(),
                false => source.to_string(),
            });
        }
        outcome
    }));
    (socket, ended)
}

#[cfg(not(target_family = "wasm"))]
fn spawn(message_loop: MessageLoopFuture) {
    std::thread::spawn(|| _ = futures::executor::block_on(message_loop));
}

#[cfg(target_family = "wasm")]
fn spawn(message_loop: MessageLoopFuture) {
    wasm_bindgen_futures::spawn_local(async { _ = message_loop.await });
}

/// Closes the socket once a session's goodbye has had time to leave. This blocks, since the
/// process may be about to end.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn close(socket: WebRtcSocket) {
    if socket.connected_peers().next().is_some() {
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Closes the socket once a session's goodbye has left and any handshake is over. In a browser,
/// matchbox panics if a channel opens after its socket has gone.
#[cfg(target_family = "wasm")]
pub(crate) fn close(socket: WebRtcSocket) {
    wasm_bindgen_futures::spawn_local(async move {
        futures_timer::Delay::new(Duration::from_secs(10)).await;
        drop(socket);
    });
}

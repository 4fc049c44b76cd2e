//! The GGRS session behind a [`Netplay`](super::Netplay).
//!
//! Online, every seat is a remote player to GGRS, the local ones too. The link decides whose input
//! a seat has on each frame, and with what delay. So GGRS predicts and rolls back, and never hears
//! of a join or a disconnect.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ggrs::{
    GgrsRequest, Message, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder,
    SyncTestSession,
};

use super::config::{GgrsConfig, GgrsInput, input_bytes, input_size};
use super::error::NetError;
use super::ggrs_messages::{Body, Rows};
use crate::api::Game;
use crate::base::ids::Player;
use crate::base::pad::Input;

/// Turns off GGRS's timeouts, since the link has its own.
const NEVER: Duration = Duration::from_secs(1 << 30);
/// GGRS's handshake takes five round trips, which [`Mailbox`] answers at once.
const HANDSHAKE_POLLS: usize = 8;

type Config<G> = GgrsConfig<G, usize>;
/// GGRS's requests for one tick, and the newest frame that is final once they are served.
type Advance<G> = (Vec<GgrsRequest<Config<G>>>, ggrs::Frame);

/// The socket that GGRS is given. Its addresses are seats.
#[derive(Clone, Default)]
struct Mailbox(Arc<Mutex<Vec<(usize, Message)>>>);

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, Vec<(usize, Message)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn put(&self, seat: usize, body: Body) {
        self.lock().extend(body.into_message().map(|message| (seat, message)));
    }
}

impl NonBlockingSocket<usize> for Mailbox {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        if let Some(Body::SyncRequest(nonce)) = Body::of(message) {
            self.put(to, Body::SyncReply(nonce));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        std::mem::take(&mut self.lock())
    }
}

pub(super) struct Rollback<G: Game> {
    session: Box<P2PSession<Config<G>>>,
    mailbox: Mailbox,
    seats: Vec<Rows>,
    max_prediction: u32,
}

impl<G: Game> Rollback<G> {
    pub fn new(players: u8, max_prediction: u32) -> Result<Self, NetError> {
        // GGRS counts the last confirmed frame in its window.
        let window = if max_prediction == 0 { 0 } else { max_prediction as usize + 1 };
        let builder = SessionBuilder::new()
            .with_max_prediction_window(window)
            .with_disconnect_timeout(NEVER)
            .with_disconnect_notify_delay(NEVER)
            .with_num_players(players.into());
        let mailbox = Mailbox::default();
        let mut session = (0..players.into())
            .fold(builder, |builder, seat| builder?.add_player(PlayerType::Remote(seat), seat))
            .and_then(|builder| builder.start_p2p_session(mailbox.clone()))
            .map_err(NetError::ggrs)?;
        (0..HANDSHAKE_POLLS).for_each(|_| session.poll_remote_clients());
        let seats = (0..players).map(|_| Rows::new(input_size::<G::Input>())).collect();
        Ok(Self { session: Box::new(session), mailbox, seats, max_prediction })
    }

    /// Checks that GGRS understands the messages that we write, by sending two inputs through a
    /// throwaway session. GGRS silently drops a payload that it cannot decode, so a version with a
    /// different message layout would otherwise just stall.
    pub fn check_round_trip() -> Result<(), NetError> {
        let mut probe = Self::new(1, 0)?;
        let rows = [0, 1].map(|turn| {
            (0..input_size::<G::Input>()).map(|it| (it * turn) as u8).collect::<Vec<_>>()
        });
        probe.give(Player(0), rows.clone());
        let came_back = rows.iter().all(|row| match probe.advance().as_ref().map(|it| &it.0[..]) {
            Ok([GgrsRequest::AdvanceFrame { inputs }]) => {
                input_bytes(&inputs[0].0.0).eq(row.iter().copied())
            }
            _ => false,
        });
        came_back
            .then_some(())
            .ok_or(NetError::Ggrs("its messages are not laid out as in version 0.13.0".into()))
    }

    /// Gives GGRS a seat's inputs for its next frames.
    pub fn give(&mut self, player: Player, rows: impl IntoIterator<Item = Vec<u8>>) {
        let (seat, players) = (usize::from(player.0), self.seats.len() as u8);
        self.mailbox.put(seat, self.seats[seat].write(rows, players, 0));
    }

    pub fn advance(&mut self) -> Result<Advance<G>, NetError> {
        // Until its first frame is confirmed, GGRS would predict one frame more than it was told.
        let is_unconfirmed = self.seats.iter().any(|it| it.count == 0);
        if is_unconfirmed && self.session.current_frame() as u32 >= self.max_prediction {
            self.session.poll_remote_clients();
            return Ok((Vec::new(), ggrs::NULL_FRAME));
        }
        Ok((self.session.advance_frame().map_err(NetError::ggrs)?, self.session.confirmed_frame()))
    }
}

/// A session with every player local, which rolls back on every tick.
pub(super) struct SyncTest<G: Game>(Box<SyncTestSession<Config<G>>>);

impl<G: Game> SyncTest<G> {
    pub fn new(players: u8, distance: u32) -> Result<Self, NetError> {
        let session = SessionBuilder::new()
            .with_check_distance(distance as usize)
            .with_max_prediction_window(distance as usize + 1)
            .with_num_players(players.into())
            .and_then(SessionBuilder::start_synctest_session);
        Ok(Self(Box::new(session.map_err(NetError::ggrs)?)))
    }

    pub fn advance(&mut self, inputs: &[Input<G::Input>]) -> Result<Advance<G>, NetError> {
        let confirmed = self.0.current_frame() - self.0.check_distance() as i32;
        for (handle, &input) in inputs.iter().enumerate() {
            self.0.add_local_input(handle, GgrsInput(input)).map_err(NetError::ggrs)?;
        }
        Ok((self.0.advance_frame().map_err(NetError::ggrs)?, confirmed))
    }
}

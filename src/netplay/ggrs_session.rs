//! The GGRS session behind a [`Netplay`](super::Netplay), and the local input that it is given.

use std::time::Duration;

use ggrs::{GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState, SyncTestSession};

use super::{
    GgrsConfig, GgrsInput, NetError, Sticks,
    link::{GgrsSocket, LinkConfig, players},
    session::Settings,
};
use crate::api::Game;
use crate::base::ids::Player;
use crate::base::pad::{Buttons, Input};

/// Turns off GGRS's timeouts, since the link has its own.
const NEVER: Duration = Duration::from_secs(1 << 30);
/// GGRS's handshake takes five round trips, which [`GgrsSocket`] answers at once.
const MAX_HANDSHAKE_POLLS: usize = 16;

type Config<G> = GgrsConfig<G, usize>;

enum SessionKind<G: Game> {
    Peer(Box<P2PSession<Config<G>>>),
    SyncTest(Box<SyncTestSession<Config<G>>>),
}

pub(super) struct GgrsSession<G: Game> {
    ggrs: SessionKind<G>,
    sticks: Sticks,
    local: Vec<LocalPlayer>,
    /// The frame for which GGRS already has local input.
    submitted_frame: Option<ggrs::Frame>,
}

struct LocalPlayer {
    player: Player,
    /// The buttons of the last input submitted to GGRS.
    submitted: Buttons,
    /// Buttons pressed since that input. They join the next one, so that a tap during a stall is
    /// not lost.
    tapped: Buttons,
}

impl<G: Game> GgrsSession<G> {
    pub fn peer(
        config: &LinkConfig,
        settings: Settings,
        socket: GgrsSocket,
    ) -> Result<Self, NetError> {
        let local = players(config.seats).map(|player| (player, PlayerType::Local));
        let remote = config.peers.iter().enumerate().flat_map(|(peer, &seats)| {
            players(seats).map(move |player| (player, PlayerType::Remote(peer)))
        });
        let seats: Vec<_> = local.chain(remote).collect();
        let builder = SessionBuilder::new()
            .with_max_prediction_window(settings.max_prediction as usize)
            .with_input_delay(settings.input_delay as usize)
            .with_disconnect_timeout(NEVER)
            .with_disconnect_notify_delay(NEVER)
            .with_num_players(seats.len());
        let mut session = seats
            .into_iter()
            .fold(builder, |builder, (player, seat)| builder?.add_player(seat, player.0.into()))
            .and_then(|builder| builder.start_p2p_session(socket))
            .map_err(NetError::ggrs)?;
        for _ in 0..MAX_HANDSHAKE_POLLS {
            session.poll_remote_clients();
        }
        if session.current_state() != SessionState::Running {
            return Err(NetError::Ggrs("its messages are not laid out as in version 0.13".into()));
        }
        Ok(Self::new(SessionKind::Peer(Box::new(session)), players(config.seats), settings.sticks))
    }

    pub fn sync_test(count: u8, distance: u32) -> Result<Self, NetError> {
        let session = SessionBuilder::new()
            .with_check_distance(distance as usize)
            .with_max_prediction_window(distance as usize + 1)
            .with_num_players(count.into())
            .and_then(SessionBuilder::start_synctest_session)
            .map_err(NetError::ggrs)?;
        Ok(Self::new(
            SessionKind::SyncTest(Box::new(session)),
            (0..count).map(Player),
            Sticks::EXACT,
        ))
    }

    fn new(ggrs: SessionKind<G>, local: impl Iterator<Item = Player>, sticks: Sticks) -> Self {
        let none = Buttons::default();
        let local =
            local.map(|player| LocalPlayer { player, submitted: none, tapped: none }).collect();
        Self { ggrs, sticks, local, submitted_frame: None }
    }

    /// Polls GGRS and remembers button taps, without advancing a frame.
    pub fn idle(&mut self, inputs: &[Input<G::Input>]) {
        self.remember_taps(inputs);
        if let SessionKind::Peer(session) = &mut self.ggrs {
            session.poll_remote_clients();
        }
    }

    /// GGRS's requests for this tick, and the newest frame that is final once they are served.
    #[expect(clippy::type_complexity, reason = "a pair of GGRS's own types")]
    pub fn advance(
        &mut self,
        inputs: &[Input<G::Input>],
    ) -> Result<(Vec<GgrsRequest<Config<G>>>, ggrs::Frame), ggrs::GgrsError> {
        let frame = match &self.ggrs {
            SessionKind::Peer(session) => session.current_frame(),
            SessionKind::SyncTest(session) => session.current_frame(),
        };
        self.remember_taps(inputs);
        // On a stall GGRS keeps the first input that it was given for the frame.
        if self.submitted_frame.replace(frame) != Some(frame) {
            for (local, &(mut input)) in self.local.iter_mut().zip(inputs) {
                input.pad = self.sticks.round(input.pad);
                input.pad.buttons = input.pad.buttons.union(std::mem::take(&mut local.tapped));
                local.submitted = input.pad.buttons;
                let (handle, input) = (local.player.0.into(), GgrsInput(input));
                match &mut self.ggrs {
                    SessionKind::Peer(session) => session.add_local_input(handle, input)?,
                    SessionKind::SyncTest(session) => session.add_local_input(handle, input)?,
                }
            }
        }
        Ok(match &mut self.ggrs {
            SessionKind::Peer(session) => (session.advance_frame()?, session.confirmed_frame()),
            SessionKind::SyncTest(session) => {
                (session.advance_frame()?, frame - session.check_distance() as i32)
            }
        })
    }

    fn remember_taps(&mut self, inputs: &[Input<G::Input>]) {
        for (local, input) in self.local.iter_mut().zip(inputs) {
            local.tapped = local.tapped.union(input.pad.buttons.without(local.submitted));
        }
    }
}

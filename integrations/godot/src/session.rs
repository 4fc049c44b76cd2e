//! One peer's side of a match, for scripts.

use godot::prelude::*;
use rollgas::netplay::{NetError, PublicKey};
use rollgas::{Command, Frame, Frames, Input, Simulation};

use crate::convert::{self, Fallible, key, logged, narrowed, player, record, winner};
use crate::events;
use crate::network::RollgasNetwork;
use crate::pad::RollgasPad;
use crate::rules::RollgasRules;
use crate::setup::RollgasSetup;
use crate::stage::Stage;
use crate::start::{self, Live, Plan, Running, Source};
use crate::view::RollgasView;

/// One peer's side of a match. A `RollgasMatch` makes one and ticks it.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct RollgasSession {
    /// `None` if the match could not start, and once it is closed.
    running: Option<Running>,
    error: String,
}

#[godot_api]
impl RollgasSession {
    /// The winner's value when the match is a draw.
    #[constant]
    const DRAW: i32 = convert::DRAW;
    /// The winner's value when the match has no result.
    #[constant]
    const NO_RESULT: i32 = convert::NO_RESULT;

    /// Starts a match with every player local. Like the other ways to start, it never returns null,
    /// so check `get_error`.
    #[func]
    fn offline(rules: Gd<RollgasRules>, setup: Gd<RollgasSetup>) -> Gd<Self> {
        Self::of(Plan { rules, setup }.offline())
    }

    /// Starts an online match. Each seat is `local`, `empty` or a peer's address.
    #[func]
    fn online(
        rules: Gd<RollgasRules>,
        setup: Gd<RollgasSetup>,
        network: Gd<RollgasNetwork>,
        seats: PackedStringArray,
    ) -> Gd<Self> {
        Self::of(Plan { rules, setup }.seated(&network.bind(), seats.as_slice()))
    }

    /// Asks the peer at `address` for a seat in its running match.
    #[func]
    fn join(
        rules: Gd<RollgasRules>,
        setup: Gd<RollgasSetup>,
        network: Gd<RollgasNetwork>,
        address: GString,
        seat: i64,
    ) -> Gd<Self> {
        Self::of(Plan { rules, setup }.joining(&network.bind(), &address, seat))
    }

    /// Asks to watch the match at `address`: from the present if `live`, or else from its start.
    #[func]
    fn watch(
        rules: Gd<RollgasRules>,
        setup: Gd<RollgasSetup>,
        network: Gd<RollgasNetwork>,
        address: GString,
        live: bool,
    ) -> Gd<Self> {
        Self::of(Plan { rules, setup }.watching(&network.bind(), &address, live))
    }

    /// Plays a replay, under the rules that it holds.
    #[func]
    fn replay(bytes: PackedByteArray) -> Gd<Self> {
        Self::of(start::replaying(bytes.as_slice()))
    }

    /// Why the match could not start or go on. It is empty while all is well.
    #[func]
    fn get_error(&self) -> String {
        self.error.clone()
    }

    /// Plays one tick. Each entry of the result is the name of a signal of `RollgasMatch`, followed
    /// by its arguments. A `paused` tick keeps the links alive, and plays no frame.
    #[func]
    fn tick(&mut self, paused: bool) -> Array<VarArray> {
        let Some(running) = self.running.as_mut().filter(|_| self.error.is_empty()) else {
            return Array::new();
        };
        let signals = match (&mut running.source, &mut *running.stage.borrow_mut()) {
            (Source::Live(live), Stage::Live(sim)) => tick(live, sim, paused),
            (Source::Replay(replayer), _) if paused => Ok(replayer.wait()),
            (Source::Replay(replayer), Stage::Recorded(it)) => replayer.tick(it),
            _ => Ok(Vec::new()),
        };
        let signals = signals.unwrap_or_else(|error| {
            self.error = error;
            vec![events::failed(&self.error)]
        });
        signals.into_iter().collect()
    }

    /// Tells the other peers that this one has left, and frees the port.
    #[func]
    fn close(&mut self) {
        self.running = None;
    }

    /// The state of the match, or null if it did not start.
    #[func]
    fn get_view(&self) -> Option<Gd<RollgasView>> {
        self.running.as_ref().map(|it| RollgasView::new(it.stage.clone()))
    }

    /// The players at this peer. A spectator and a replay have none.
    #[func]
    fn get_local_players(&self) -> PackedInt32Array {
        let players = self.live().into_iter().flat_map(|it| it.netplay.local_players());
        players.map(|it| i32::from(it.0)).collect()
    }

    /// A local player's pad, or null for any other player.
    #[func]
    fn get_pad(&self, player: i64) -> Option<Gd<RollgasPad>> {
        let live = self.live()?;
        let place = live.netplay.local_players().iter().position(|it| player == i64::from(it.0))?;
        Some(live.pads[place].clone())
    }

    /// Queues one of the rules' `commands` for a local player, with a whole number for each of its
    /// values. If it is not valid, this logs why and returns false.
    #[func]
    fn command(&mut self, player: i64, name: GString, values: AnyDictionary) -> bool {
        logged(self.queue(player, &name.to_string(), &values)).is_some()
    }

    /// Lets the peer with this `key` join or watch. Call it in answer to a request, or beforehand
    /// to invite the peer.
    #[func]
    fn admit(&mut self, key: PackedByteArray) {
        self.with_live(|it| public_key(&key).map(|key| it.netplay.admit(key)));
    }

    /// Turns away the peer that holds `key`.
    #[func]
    fn refuse(&mut self, key: PackedByteArray) {
        self.with_live(|it| public_key(&key).map(|key| it.netplay.refuse(key)));
    }

    /// Frees the seat of a player who has left, so that someone else can be admitted to it.
    #[func]
    fn release_seat(&mut self, seat: i64) {
        self.with_live(|it| player(seat).map(|player| it.netplay.release_seat(player)));
    }

    /// Votes to kick a player.
    #[func]
    fn vote_out(&mut self, seat: i64) {
        self.with_live(|it| player(seat).map(|player| it.netplay.disconnect(player)));
    }

    /// Changes the input delay, in frames, during the match.
    #[func]
    fn set_input_delay(&mut self, frames: i64) {
        self.with_live(|it| {
            Ok(it.netplay.set_input_delay(Frames(narrowed("the delay", frames)?))?)
        });
    }

    /// This peer's secret. To rejoin the same seat later, assign it to `RollgasNetwork.identity`.
    #[func]
    fn get_identity(&self) -> PackedByteArray {
        let identity = self.live().and_then(|it| it.netplay.identity());
        identity.map(|it| it.secret().into()).unwrap_or_default()
    }

    /// The key by which other peers know this one.
    #[func]
    fn get_public_key(&self) -> PackedByteArray {
        let identity = self.live().and_then(|it| it.netplay.identity());
        identity.map(|it| it.public_key().0.into()).unwrap_or_default()
    }

    /// The UDP port that is bound, or 0 offline and in a replay.
    #[func]
    fn get_port(&self) -> i64 {
        self.live().and_then(|it| it.port).unwrap_or(0).into()
    }

    /// Whether the match is over at this peer.
    #[func]
    fn is_finished(&self) -> bool {
        match self.running.as_ref().map(|it| &it.source) {
            Some(Source::Live(live)) => live.netplay.is_finished(),
            Some(Source::Replay(replayer)) => replayer.is_finished,
            None => false,
        }
    }

    /// The winning team once that is final, or `DRAW`, or `NO_RESULT`.
    #[func]
    fn get_winner(&self) -> i32 {
        winner(self.running.as_ref().and_then(|it| match &it.source {
            Source::Live(live) => live.netplay.result(),
            Source::Replay(replayer) => replayer.result,
        }))
    }

    /// The session's statistics: its `rollbacks`, `resimulated` frames and `stalls`, and the first
    /// `unconfirmed` frame. It is empty in a replay.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let Some(Live { netplay, .. }) = self.live() else { return VarDictionary::new() };
        record! {
            rollbacks: netplay.stats().rollbacks().cast_signed(),
            resimulated: netplay.stats().resimulated().cast_signed(),
            stalls: netplay.stats().stalls.cast_signed(),
            unconfirmed: netplay.unconfirmed().0,
        }
    }

    /// The round trip to a remote player's peer in milliseconds, or -1 if it is not known.
    #[func]
    fn get_ping(&self, seat: i64) -> i64 {
        let stats = || self.live()?.netplay.peer_stats(player(seat).ok()?);
        stats().and_then(|it| it.ping).map_or(-1, |it| it.as_millis() as i64)
    }

    /// The bytes of a replay of every confirmed frame. To make them, it simulates the whole match
    /// again. If that fails, it logs why and returns an empty array.
    #[func]
    fn get_replay(&self) -> PackedByteArray {
        self.bytes(|live, sim| Ok(live.netplay.replay(sim)?))
    }

    /// The bytes of a report on the frame that `desynced` named, for `rollgas diff`.
    #[func]
    fn get_desync_report(&self, frame: i64) -> PackedByteArray {
        self.bytes(|live, sim| {
            Ok(live.netplay.desync_report(sim, Frame(narrowed("the frame", frame)?))?)
        })
    }

    /// The frame on which a replay ends, or 0 in a live match.
    #[func]
    fn get_last_frame(&self) -> i64 {
        match self.running.as_ref().map(|it| it.stage.borrow()).as_deref() {
            Some(Stage::Recorded(it)) => it.borrow_owner().frames().end.0.into(),
            _ => 0,
        }
    }

    /// Seeks a replay to a frame, or as near to it as the replay allows. No signals are emitted for
    /// the cues in between.
    #[func]
    fn seek(&mut self, frame: i64) {
        if let Some(Running { stage, source: Source::Replay(replayer) }) = &mut self.running
            && let Stage::Recorded(recording) = &mut *stage.borrow_mut()
        {
            replayer.seek(recording, Frame(frame.clamp(0, u32::MAX.into()) as u32));
        } else {
            godot_error!("rollgas: only a replay can seek");
        }
    }
}

const NOT_LIVE: &str = "no live match is running";

impl RollgasSession {
    fn of(started: Fallible<Running>) -> Gd<Self> {
        let error = started.as_ref().err().map(ToString::to_string).unwrap_or_default();
        Gd::from_object(Self { running: started.ok(), error })
    }

    fn live(&self) -> Option<&Live> {
        if let Source::Live(live) = &self.running.as_ref()?.source { Some(live) } else { None }
    }

    fn with_live(&mut self, act: impl FnOnce(&mut Live) -> Fallible) {
        logged(match &mut self.running {
            Some(Running { source: Source::Live(live), .. }) => act(live),
            _ => Err(NOT_LIVE.into()),
        });
    }

    fn bytes(&self, make: impl Fn(&Live, &Simulation) -> Fallible<Vec<u8>>) -> PackedByteArray {
        let made = match (self.live(), &self.running) {
            (Some(live), Some(running)) => make(live, running.stage.borrow().sim()),
            _ => Err(NOT_LIVE.into()),
        };
        logged(made).unwrap_or_default().into()
    }

    fn queue(&self, seat: i64, name: &str, values: &AnyDictionary) -> Fallible {
        let mut numbers = Vec::new();
        for (key, value) in values.iter_shared() {
            let wrong = |_| format!("the value `{key}` of `{name}` is {value}, and not an integer");
            let number = value.try_to::<i64>().map_err(wrong)?;
            numbers.push((key.to_string(), narrowed(&format!("`{key}`"), number)?));
        }
        let command = Command::new(name, numbers.iter().map(|(key, it)| (key.as_str(), *it)))?;
        if let (Some(_), Some(running)) = (self.get_pad(seat), &self.running)
            && let Stage::Live(sim) = &mut *running.stage.borrow_mut()
        {
            return Ok(sim.command(player(seat)?, command)?);
        }
        Err(format!("player {seat} is not at this peer").into())
    }
}

fn public_key(bytes: &PackedByteArray) -> Fallible<PublicKey> {
    key("the key", bytes).map(PublicKey)
}

fn tick(live: &mut Live, sim: &mut Simulation, paused: bool) -> Result<Vec<VarArray>, String> {
    let inputs: Vec<Input> = live.pads.iter_mut().map(|it| it.bind_mut().take().into()).collect();
    let events = if paused { live.netplay.wait(sim) } else { live.netplay.advance(sim, &inputs) };
    let events = events.map_err(|error: NetError| error.to_string())?.into_iter();
    Ok(events.filter_map(|it| events::of_event(it, sim.view(), live.netplay.ending())).collect())
}

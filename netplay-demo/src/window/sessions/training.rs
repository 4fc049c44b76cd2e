//! Training mode: rewinding, saved states, a dummy, and hot reloading of rules.

use rollgas::{ButtonId, Buttons, Catalog, Game, Input, Pad, Player, Simulation};

use super::combos::ComboList;
use super::dummy::{DUMMY, Dummy};
use super::history::FrameInputs;
use super::{DummyMode, GameSource, HeldPads, MatchHistory, is_idle, pad_of};
use crate::Error;

/// The mode that training uses, if the game has it and the user chose no other.
const MODE: &str = "Training";
/// After a reload, at most this much input is shown again.
const MAX_REPLAYED_SECONDS: usize = 4;

pub struct Training<G: Game> {
    pub history: MatchHistory<G>,
    pub dummy: Dummy,
    /// The inputs that lead to the saved state. Unlike a snapshot, they outlive a reload.
    pub saved: Option<Vec<FrameInputs<G>>>,
    pub combos: ComboList<G>,
    /// The start of the training match, while a combo is shown on the lab's own stage.
    home: Option<Simulation<G>>,
}

impl<G: Game> Training<G> {
    pub fn new(source: &GameSource) -> Result<Self, Error> {
        let start = source.start(Some(MODE))?;
        Ok(Self {
            dummy: Dummy::new(&start),
            history: MatchHistory::new(start, Vec::new()),
            saved: None,
            combos: ComboList::Unsearched,
            home: None,
        })
    }

    /// The player that the person controls.
    pub fn person(&self) -> Option<Player> {
        let player = if self.dummy.mode == DummyMode::Record { DUMMY } else { Player(0) };
        (player.0 < self.history.start().setup().player_count()).then_some(player)
    }

    /// Plays one tick. Frames that were stepped back replay as they were, until the user touches a
    /// control.
    pub fn tick(&mut self, held: &HeldPads) {
        if held.iter().all(|it| is_idle(it.1)) && self.history.step() {
            return;
        }
        let sim = self.history.simulation();
        let pad = |player| match pad_of(held, player) {
            Some(pad) => pad,
            None if player == DUMMY => self.dummy.pad(sim),
            None => Pad::default(),
        };
        let row = (0..sim.setup().player_count()).map(Player).map(pad).map(Input::from).collect();
        self.history.play(row);
        self.dummy.record(self.history.simulation());
    }

    pub fn set_dummy_mode(&mut self, mode: DummyMode) {
        self.history.truncate();
        self.dummy.set_mode(mode, self.history.simulation());
    }

    pub fn seek(&mut self, position: usize) {
        self.history.seek(position);
        self.dummy.reset_bot(self.history.simulation());
    }

    pub fn save(&mut self) {
        self.saved = Some(self.history.rows()[..self.history.position()].to_vec());
    }

    pub fn load(&mut self) {
        if let Some(rows) = self.saved.clone() {
            self.go_to_end_of(rows);
        }
    }

    pub fn find_combos(&mut self) {
        self.combos = ComboList::search(self.home.as_ref().unwrap_or(self.history.start()));
    }

    /// Sets a combo's scene, and queues its inputs. A person who touches a control takes over.
    pub fn play_combo(&mut self, index: usize) {
        let Some((start, pads)) = self.combos.playback(index) else { return };
        self.home.get_or_insert_with(|| self.history.start().clone());
        self.start_from(start, pads.iter().map(|row| row.map(Input::from).into()).collect());
    }

    fn leave_combo(&mut self) {
        self.home.take().into_iter().for_each(|home| self.start_from(home, Vec::new()));
    }

    fn start_from(&mut self, start: Simulation<G>, rows: Vec<FrameInputs<G>>) {
        (self.dummy, self.saved) = (Dummy::new(&start), None);
        self.history = MatchHistory::new(start, rows);
    }

    pub fn reset(&mut self) {
        self.leave_combo();
        self.go_to_end_of(Vec::new());
    }

    fn go_to_end_of(&mut self, rows: Vec<FrameInputs<G>>) {
        self.history.replace(rows);
        self.dummy.start_over(self.history.simulation());
    }

    /// Reloads the rules if a file has changed, and returns a message for the user. After an error
    /// the old rules stay in use.
    pub fn reload_if_saved(&mut self, source: &mut GameSource) -> Option<Result<String, Error>> {
        source.has_changed().then(|| self.reload(source))
    }

    fn reload(&mut self, source: &mut GameSource) -> Result<String, Error> {
        let kept = |error: Error| format!("The old rules are still running.\n\n{error}");
        let fresh = source.reloaded::<G>().map_err(kept)?;
        let start = fresh.start::<G>(Some(MODE)).map_err(kept)?;
        self.leave_combo();
        self.combos = ComboList::Unsearched;
        let (old, new) = (&source.catalog, &fresh.catalog);
        let mut rows = self.history.rows().to_vec();
        let inputs = rows.iter_mut().chain(self.saved.iter_mut().flatten()).flatten();
        for pad in inputs.map(|input| &mut input.pad).chain(&mut self.dummy.recording) {
            pad.buttons = by_name(pad.buttons, old, new);
        }
        let replayed = last_inputs::<G>(&rows, old.ticks_per_second().0 as usize);
        let message = match replayed.is_empty() {
            true => "Reloaded the rules.",
            false => "Reloaded the rules, and replayed the last inputs.",
        };
        rows.truncate(replayed.end);
        let absent = Input::from(Pad::default());
        rows.iter_mut().for_each(|row| row.resize(start.setup().player_count().into(), absent));
        self.dummy.clamp_start(start.frame().0 + rows.len() as u32);
        self.history = MatchHistory::new(start, rows);
        self.seek(replayed.start);
        *source = fresh;
        Ok(message.to_owned())
    }
}

/// Maps held buttons by name to new rules, which may have added, removed or reordered some.
fn by_name(held: Buttons, old: &Catalog, new: &Catalog) -> Buttons {
    let names = old.ids::<ButtonId>().filter(|&it| held.contains(it)).map(|it| old.name(it));
    names.filter_map(|name| new.id(name).ok()).fold(Pad::default(), Pad::holding).buttons
}

/// The frames of the first player's last burst of input, with a short margin. Idle time since then
/// is left out.
fn last_inputs<G: Game>(rows: &[FrameInputs<G>], second: usize) -> std::ops::Range<usize> {
    let is_used = |at: &usize| rows[*at].first().is_some_and(|input| !is_idle(input.pad));
    let Some(last) = (0..rows.len()).rfind(is_used) else { return rows.len()..rows.len() };
    let earlier = (last.saturating_sub(MAX_REPLAYED_SECONDS * second)..last).rev().filter(is_used);
    let first = earlier.fold(last, |first, at| if first - at < second { at } else { first });
    first.saturating_sub(second / 2)..rows.len().min(last + second)
}

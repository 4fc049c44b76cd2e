//! Training: a tape that can be wound and saved, a dummy, and rules that reload.

use rollgas::{ButtonId, Buttons, Catalog, Game, Input, Pad, Player};

use super::dummy::{DUMMY, Dummy};
use super::tape::Row;
use super::{Held, Source, Stance, Tape, is_idle, pad_of};
use crate::Error;

/// A game's mode of this name is trained in, unless another is chosen.
const MODE: &str = "Training";
/// After a reload, at most this much input is shown again.
const ENCORE_SECONDS: usize = 4;

pub struct Training<G: Game> {
    pub tape: Tape<G>,
    pub dummy: Dummy,
    /// The inputs that lead to the saved state. Unlike a snapshot, they outlive a reload.
    pub saved: Option<Vec<Row<G>>>,
}

impl<G: Game> Training<G> {
    pub fn new(source: &Source) -> Result<Self, Error> {
        let start = source.start(Some(MODE))?;
        Ok(Self { dummy: Dummy::new(&start), tape: Tape::new(start, Vec::new()), saved: None })
    }

    /// The player that the person controls.
    pub fn person(&self) -> Option<Player> {
        let player = if self.dummy.stance == Stance::Record { DUMMY } else { Player(0) };
        (player.0 < self.tape.start().setup().player_count()).then_some(player)
    }

    /// What was undone plays again as it was, until the person touches a control.
    pub fn tick(&mut self, held: &Held) {
        if held.iter().all(|it| is_idle(it.1)) && self.tape.step() {
            return;
        }
        let sim = self.tape.simulation();
        let pad = |player| match pad_of(held, player) {
            Some(pad) => pad,
            None if player == DUMMY => self.dummy.pad(sim),
            None => Pad::default(),
        };
        let row = (0..sim.setup().player_count()).map(Player).map(pad).map(Input::from).collect();
        self.tape.play(row);
        self.dummy.record(self.tape.simulation());
    }

    pub fn take_stance(&mut self, stance: Stance) {
        self.tape.cut();
        self.dummy.take_stance(stance, self.tape.simulation());
    }

    pub fn seek(&mut self, position: usize) {
        self.tape.seek(position);
        self.dummy.forget_plans(self.tape.simulation());
    }

    pub fn save(&mut self) {
        self.saved = Some(self.tape.rows()[..self.tape.position()].to_vec());
    }

    pub fn load(&mut self) {
        if let Some(rows) = self.saved.clone() {
            self.go_to_end_of(rows);
        }
    }

    pub fn reset(&mut self) {
        self.go_to_end_of(Vec::new());
    }

    fn go_to_end_of(&mut self, rows: Vec<Row<G>>) {
        self.tape.replace(rows);
        self.dummy.start_over(self.tape.simulation());
    }

    /// If a rule file has been saved: what to tell of it. After an error the old rules go on.
    pub fn reload_if_saved(&mut self, source: &mut Source) -> Option<Result<String, Error>> {
        source.has_changed().then(|| self.reload(source))
    }

    fn reload(&mut self, source: &mut Source) -> Result<String, Error> {
        let kept = |error: Error| format!("The old rules are still running.\n\n{error}");
        let fresh = Source::load::<G>(&source.game, source.mode.clone(), source.seed);
        let fresh = fresh.map_err(kept)?;
        let start = fresh.start::<G>(Some(MODE)).map_err(kept)?;
        let (old, new) = (&source.catalog, &fresh.catalog);
        let mut rows = self.tape.rows().to_vec();
        let inputs = rows.iter_mut().chain(self.saved.iter_mut().flatten()).flatten();
        for pad in inputs.map(|input| &mut input.pad).chain(&mut self.dummy.recording) {
            pad.buttons = by_name(pad.buttons, old, new);
        }
        let encore = last_inputs::<G>(&rows, old.ticks_per_second().0 as usize);
        let told = match encore.is_empty() {
            true => "Reloaded the rules.",
            false => "Reloaded the rules, and replayed the last inputs.",
        };
        rows.truncate(encore.end);
        let absent = Input::from(Pad::default());
        rows.iter_mut().for_each(|row| row.resize(start.setup().player_count().into(), absent));
        self.dummy.start_by(start.frame().0 + rows.len() as u32);
        self.tape = Tape::new(start, rows);
        self.seek(encore.start);
        *source = fresh;
        Ok(told.to_owned())
    }
}

/// The same buttons, under rules that may have added, dropped or moved some.
fn by_name(held: Buttons, old: &Catalog, new: &Catalog) -> Buttons {
    let names = old.ids::<ButtonId>().filter(|&it| held.contains(it)).map(|it| old.name(it));
    names.filter_map(|name| new.id(name).ok()).fold(Pad::default(), Pad::holding).buttons
}

/// The first player's last burst of input, with a little before and after. The time spent in the
/// editor since then is left out.
fn last_inputs<G: Game>(rows: &[Row<G>], second: usize) -> std::ops::Range<usize> {
    let is_used = |at: &usize| rows[*at].first().is_some_and(|input| !is_idle(input.pad));
    let Some(last) = (0..rows.len()).rfind(is_used) else { return rows.len()..rows.len() };
    let earlier = (last.saturating_sub(ENCORE_SECONDS * second)..last).rev().filter(is_used);
    let first = earlier.fold(last, |first, at| if first - at < second { at } else { first });
    first.saturating_sub(second / 2)..rows.len().min(last + second)
}

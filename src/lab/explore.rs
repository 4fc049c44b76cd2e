//! Finds the *links* from one situation, which are the ways to get to the next hit. It plays the
//! simulation, and branches on each frame on which the attacker has a choice.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry::{Occupied, Vacant};

use super::bout::{Bout, Choice, Entry, Timed, Victim, started};
use super::moves::{MAX_CHARGES, MoveId, Moves, Role};
use super::situation::{Fingerprint, Grain, Situations};
use super::stage::{ATTACKER, Stage, VICTIM};
use super::step::Step;
use crate::api::Game;
use crate::base::math::Num;
use crate::data::catalog::{Directions, WaitCondition};
use crate::data::rules::{MovePart, Signal};
use crate::sim::combat::CombatReader;
use crate::state::{ActiveWait, Body, Execution, Playback, Snapshot};

/// The most moves between two hits in a search that is not thorough. It also limits the moves
/// before the first hit, in every search.
pub(super) const MOVES_BETWEEN_HITS: u8 = 2;
/// The longest wait for a hit, in frames. A victim who is held for longer leaves a search
/// incomplete.
pub(super) const LONGEST_WAIT: u32 = 600;
/// The most memory for the states that one exploration keeps at once.
const MOST_BYTES: u64 = 64 << 20;

/// Which of the attacker's choices are tried.
#[derive(Clone, Copy)]
pub(super) enum Plan<'a> {
    /// Attacks that are meant to hit, each after a walk forward or at most one other move.
    /// If the grain is rough, a walk lasts from the first frame that it can until the attack.
    Usual(Grain),
    /// Everything.
    Thorough,
    /// The steps of a notation. The last has no moves, and only says where to walk.
    Written(&'a [Step]),
}

/// What a combo carries from hit to hit that is not in the simulation's state.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub hits: u16,
    /// The next step of a written combo.
    pub step: u16,
    /// One bit for each earlier step that has yet to hit, the latest lowest.
    pub owed: u32,
    /// For how long the stick could have been holding each charge.
    pub charges: [u16; MAX_CHARGES],
}

/// How hard the choices so far are to play. Moves count most, then walking, then waiting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Effort(pub u64);

/// One way to get to the next hit, and the situation after it.
pub(super) struct Link {
    pub situation: Fingerprint,
    pub outline: Fingerprint,
    /// The sum of the attacker's meters and ammunition.
    pub stock: Num,
    pub room: [u8; 2],
    pub progress: Progress,
    pub damage: Num,
    pub frames: u32,
    pub effort: Effort,
    pub choices: Vec<Timed>,
    pub state: Snapshot,
}

/// One branch of the exploration: a way of playing the frames since the last hit.
#[derive(Clone, Copy)]
struct Line {
    progress: Progress,
    frame: u32,
    damage: Num,
    effort: Effort,
    moves: u8,
    has_moved: bool,
    /// Whether the attacker has stood still on a frame on which it could have walked.
    has_waited: bool,
    /// An attack that is under way, and must hit before anything else is tried.
    swing: Option<MoveId>,
    /// A hash of the frames on which moves started. A written combo tells those apart, to count
    /// them.
    timing: u64,
    /// The latest of its choices in `Explorer::trail`.
    last: Option<u32>,
}

pub(super) struct Explorer<'a, G: Game> {
    pub bout: Bout<'a, G>,
    pub situations: Situations,
    plan: Plan<'a>,
    victim: Victim,
    /// Whether lines go on after the victim is free, to measure by how much a link is late.
    pub is_patient: bool,
    trail: Vec<(Option<u32>, Timed)>,
    waiting: BTreeMap<(u32, Fingerprint), (Line, Snapshot)>,
    spare: Vec<Snapshot>,
    links: BTreeMap<(Fingerprint, u64), Link>,
    is_cut: bool,
    /// The frame by which a hit must land, as far as that is known.
    deadline: u32,
}

impl Progress {
    pub fn at_start(moves: &Moves) -> Self {
        let charges = std::array::from_fn(|index| moves.charges.get(index).map_or(0, |it| it.1));
        Self { charges, ..Self::default() }
    }

    fn words(self) -> [u64; 2] {
        let counts = u64::from(self.hits) << 48 | u64::from(self.step) << 32 | u64::from(self.owed);
        [counts, bytemuck::must_cast(self.charges)]
    }

    /// The earlier steps that have yet to hit, each with its bit, the earliest first.
    fn owed_steps(self, steps: &[Step]) -> impl Iterator<Item = (u32, &Step)> + Clone {
        let bits = (0..u32::BITS).rev().filter(move |bit| self.owed >> bit & 1 == 1);
        bits.map(move |bit| (bit, &steps[usize::from(self.step) - 1 - bit as usize]))
    }

    /// How many steps have been played, and have hit if they should.
    pub fn steps_done(self) -> usize {
        usize::from(self.step) - (u32::BITS - self.owed.leading_zeros()) as usize
    }
}

impl<'a, G: Game> Explorer<'a, G> {
    pub fn new(stage: &'a Stage<G>, plan: Plan<'a>) -> Self {
        Self {
            bout: Bout::new(stage),
            situations: Situations::new(),
            plan,
            victim: Victim::Waits,
            is_patient: false,
            trail: Vec::new(),
            waiting: BTreeMap::new(),
            spare: Vec::new(),
            links: BTreeMap::new(),
            is_cut: false,
            deadline: u32::MAX,
        }
    }

    /// Returns the links from the bout's current state, the easiest first, and whether some were
    /// left out because `budget` or memory ran out.
    pub fn explore(&mut self, progress: Progress, budget: u64) -> (Vec<Link>, bool) {
        self.victim = match progress.hits {
            0 => Victim::Waits,
            _ if self.is_patient => Victim::Idles,
            _ => Victim::Resists,
        };
        self.trail.clear();
        (self.is_cut, self.deadline) = (false, self.find_deadline().unwrap_or(u32::MAX));
        let (damage, effort, end) = (Num::ZERO, Effort(0), self.bout.frames.saturating_add(budget));
        self.follow(Line {
            progress,
            frame: 0,
            damage,
            effort,
            moves: 0,
            has_moved: false,
            has_waited: false,
            swing: None,
            timing: 0,
            last: None,
        });
        while let Some((_, (line, snapshot))) = self.waiting.pop_first() {
            self.is_cut |= self.bout.frames > end;
            if self.bout.frames <= end {
                self.bout.sim.state.restore(&snapshot);
                self.follow(line);
            }
            self.spare.push(snapshot);
        }
        let mut links: Vec<_> = std::mem::take(&mut self.links).into_values().collect();
        links.sort_by_key(|it| {
            (it.effort, it.choices.iter().find_map(|it| started(Some(it.choice))))
        });
        (links, self.is_cut)
    }

    /// The frame on which the victim escapes if the attacker does nothing. An attack that would
    /// still be in startup then need not be tried. It is `None` if the game's own code could change
    /// either timing.
    fn find_deadline(&mut self) -> Option<u32> {
        let has_own_code = TypeId::of::<G>() != TypeId::of::<()>();
        if !matches!(self.plan, Plan::Usual(_)) || self.victim != Victim::Resists || has_own_code {
            return None;
        }
        let before = self.save();
        let end = (0..LONGEST_WAIT).find_map(|frame| {
            let played = self.bout.step(Entry::Assumed(None), Victim::Resists, |_| {});
            match played.hits {
                _ if played.is_over => Some(Some(frame)),
                0 => self.is_out_of_reach().then_some(Some(frame + 1)),
                _ => Some(None),
            }
        });
        self.bout.sim.state.restore(&before);
        self.spare.push(before);
        end.flatten()
    }

    fn is_out_of_reach(&self) -> bool {
        let is_down =
            self.bout.sim.reader().body(VICTIM).is_some_and(|it| it.flags.has(Body::DOWN));
        is_down && !self.bout.stage.hits_downed
    }

    fn save(&mut self) -> Snapshot {
        let mut snapshot = self.spare.pop().unwrap_or_else(|| self.bout.sim.compact_snapshot());
        snapshot.copy_words(&self.bout.sim.state);
        snapshot
    }

    /// Plays a line on to its next choice, and then starts a line for each thing that it can
    /// choose.
    fn follow(&mut self, mut line: Line) {
        let (mut before, mut choices) = (self.save(), Vec::new());
        loop {
            let may_choose = self.may_choose(&line);
            if may_choose {
                before.copy_words(&self.bout.sim.state);
            }
            match self.advance(line, None, may_choose.then_some(&mut choices)) {
                Some(next) if choices.is_empty() => line = next,
                next => break self.keep(next),
            }
        }
        for choice in choices {
            self.bout.sim.state.restore(&before);
            let next = self.advance(line, Some(choice), None);
            self.keep(next);
        }
        self.spare.push(before);
    }

    /// Queues a line until the exploration reaches its frame. If two lines reach the same situation
    /// on the same frame, only the better one continues.
    fn keep(&mut self, mut line: Option<Line>) {
        while let Some(busy) = line.filter(|it| !self.may_choose(it)) {
            line = self.advance(busy, None, None);
        }
        let Some(line) = line else { return };
        let moves = if matches!(self.plan, Plan::Usual(_)) || line.progress.hits == 0 {
            line.moves
        } else {
            0
        };
        let may_walk =
            matches!(self.plan, Plan::Usual(Grain::Rough)) && !line.has_waited && line.moves == 0;
        let more = [
            line.timing,
            moves.into(),
            may_walk.into(),
            line.swing.map_or(u64::MAX, |it| it.0.into()),
        ];
        let more = line.progress.words().into_iter().chain(more);
        let key = (
            line.frame,
            self.situations.whole(self.bout.stage, self.bout.sim.reader(), Grain::Exact, more),
        );
        let is_full = self.waiting.len() as u64 * self.bout.sim.state.bytes() > MOST_BYTES;
        match self.waiting.get_mut(&key) {
            Some((other, _)) if (other.damage, line.effort) >= (line.damage, other.effort) => {}
            Some((other, snapshot)) => {
                *other = line;
                snapshot.copy_words(&self.bout.sim.state);
            }
            None if is_full => self.is_cut = true,
            None => {
                let snapshot = self.save();
                self.waiting.insert(key, (line, snapshot));
            }
        }
    }

    /// Whether the attacker may have a choice on the next frame. If not, the state need not be
    /// copied.
    fn may_choose(&self, line: &Line) -> bool {
        let state = &self.bout.sim.state;
        let is_busy = line.swing.is_some_and(|it| !self.bout.stage.moves[it].takes_input);
        !state.actor(ATTACKER).clock.is_frozen(state.now())
            && (!is_busy || self.bout.has_projectile())
    }

    /// Plays one frame of a line, and lists what else it could have chosen. Gives `None` if the
    /// line has ended, in a hit or in nothing.
    fn advance(
        &mut self,
        mut line: Line,
        choice: Option<Choice>,
        mut others: Option<&mut Vec<Choice>>,
    ) -> Option<Line> {
        let (stage, plan, has_projectile) =
            (self.bout.stage, self.plan, self.bout.has_projectile());
        let time_left = self.deadline.saturating_sub(line.frame);
        let played = self.bout.step(Entry::Assumed(choice), self.victim, |reader| {
            if let Some(others) = &mut others {
                plan.list_choices(&stage.moves, &line, reader, has_projectile, time_left, others);
            }
        });
        let is_opening = line.progress.hits == 0;
        if played.is_over {
            others.into_iter().for_each(Vec::clear);
            return None;
        }
        // Waiting before the first hit would only start the same combos later.
        let dawdles = is_opening && choice.is_none() && played.was_neutral && !has_projectile;
        if dawdles || started(choice).is_some_and(|it| !self.bout.has_started(it)) {
            return None;
        }
        if choice.is_none() && others.is_some_and(|it| it.contains(&Choice::Walk(6))) {
            line.has_waited = true;
            if line.has_moved && matches!(plan, Plan::Usual(Grain::Rough)) {
                return None;
            }
        }
        self.note(&mut line, choice)?;
        (line.frame, line.damage) = (line.frame + 1, line.damage + played.damage);
        line.progress.hits = line.progress.hits.saturating_add(played.hits);
        let mut ends_notation = false;
        if let Plan::Written(steps) = plan {
            self.pay_steps(&mut line.progress, steps);
            ends_notation = started(choice).is_some()
                && !is_opening
                && line.progress.steps_done() + 1 == steps.len();
        }
        if played.hits > 0 || ends_notation {
            self.add_link(&line);
            return None;
        }
        let patience = if self.is_patient { LONGEST_WAIT / 4 } else { LONGEST_WAIT };
        self.is_cut |= line.frame >= patience && self.victim == Victim::Resists;
        (line.frame < patience && !self.is_hopeless(&line)).then_some(line)
    }

    fn note(&mut self, line: &mut Line, choice: Option<Choice>) -> Option<()> {
        let moves = &self.bout.stage.moves;
        let wanted = started(choice).map(|it| &moves[it]);
        let stick = match choice {
            Some(Choice::Walk(direction)) => Directions::only(direction),
            _ => wanted.map_or(Directions::ANY, |it| it.directions),
        };
        for (index, (held, &(directions, most))) in
            line.progress.charges.iter_mut().zip(&moves.charges).enumerate()
        {
            let mut steps = wanted.iter().flat_map(|it| &it.motion).chain([&stick]);
            let is_spent = wanted.and_then(|it| it.charge).is_some_and(|it| it.0 == index);
            let is_kept = !is_spent && steps.all(|it| it.and(directions).is_some());
            *held = if is_kept { most.min(*held + 1) } else { 0 };
        }
        let Some(choice) = choice else { return Some(()) };
        line.has_moved |= matches!(choice, Choice::Walk(_)) || wanted.is_some_and(|it| it.travels);
        self.trail.push((line.last, Timed { frame: line.frame, choice }));
        line.last = Some(self.trail.len() as u32 - 1);
        line.effort.0 += u64::from(line.frame) + if wanted.is_some() { 1 << 40 } else { 1 << 20 };
        let (Choice::Start(id), Some(wanted)) = (choice, wanted) else { return Some(()) };
        line.moves = line.moves.saturating_add((wanted.role == Role::Starts).into());
        match self.plan {
            Plan::Usual(_) if wanted.role != Role::Answers => {
                line.swing = Some(id).filter(|_| wanted.swings > 0)
            }
            Plan::Usual(_) | Plan::Thorough => {}
            Plan::Written(steps) => {
                let progress = &mut line.progress;
                let is_owed = |it: (u32, &Step)| it.1.has_ability(moves, wanted.ability);
                let goes_on =
                    wanted.role != Role::Starts && progress.owed_steps(steps).any(is_owed);
                let index = Step::next_with(steps, progress.step, id)?;
                let passed = 1 + index - progress.step;
                progress.owed = progress.owed.checked_mul(1 << passed)?;
                progress.owed |=
                    u32::from(wanted.is_attack && !goes_on && !steps[usize::from(index)].whiffs);
                progress.step = index + 1;
                line.timing =
                    line.timing.wrapping_mul(1009).wrapping_add(u64::from(line.frame) + 1);
            }
        }
        Some(())
    }

    /// Marks the steps that have hit. A hit by an ability that is not written, such as an assist's,
    /// is taken for the earliest step that has none.
    fn pay_steps(&self, progress: &mut Progress, steps: &[Step]) {
        for hit in self.bout.hits() {
            let has = |step: &Step| {
                hit.ability.is_some_and(|it| step.has_ability(&self.bout.stage.moves, it))
            };
            let is_written = steps.iter().any(has);
            if let Some((bit, _)) = progress.owed_steps(steps).find(|it| has(it.1) || !is_written) {
                progress.owed &= !(1 << bit);
            }
        }
    }

    /// Whether nothing on this line can hit any more.
    fn is_hopeless(&self, line: &Line) -> bool {
        let (stage, reader) = (self.bout.stage, self.bout.sim.reader());
        let has_missed = |id| {
            let swing = &stage.moves[id];
            let is_running =
                reader.state.find(ATTACKER, |it: &Execution| it.ability == swing.ability).is_some();
            !is_running
                || (swing.swings == 1 && reader.move_part(ATTACKER) == Some(MovePart::Recovery))
        };
        (self.is_out_of_reach() && !matches!(self.plan, Plan::Written(_)))
            || (line.swing.is_some_and(has_missed)
                && !self.bout.has_projectile()
                && reader.state.hits.all().is_empty())
    }

    fn add_link(&mut self, line: &Line) {
        let (stage, reader) = (self.bout.stage, self.bout.sim.reader());
        let grain = if let Plan::Usual(grain) = self.plan { grain } else { Grain::Exact };
        let situation = self.situations.whole(stage, reader, grain, line.progress.words());
        let entry = self.links.entry((situation, line.timing));
        if matches!(&entry, Occupied(it) if (it.get().damage, line.effort) >= (line.damage, it.get().effort))
        {
            return;
        }
        let trail = std::iter::successors(line.last, |&it| self.trail[it as usize].0);
        let mut choices: Vec<_> = trail.map(|it| self.trail[it as usize].1).collect();
        choices.reverse();
        let link = Link {
            situation,
            outline: self.situations.outline(reader),
            stock: stock(stage, reader),
            room: stage.room(reader),
            progress: line.progress,
            damage: line.damage,
            frames: line.frame,
            effort: line.effort,
            choices,
            state: self.bout.sim.compact_snapshot(),
        };
        match entry {
            Occupied(mut entry) => *entry.get_mut() = link,
            Vacant(entry) => _ = entry.insert(link),
        }
    }
}

pub(super) fn stock<G: Game>(stage: &Stage<G>, reader: CombatReader<'_>) -> Num {
    let meters = stage.meters.iter().map(|it| reader.state.current(ATTACKER, it.0));
    meters
        .chain(stage.ammunition.iter().map(|&it| Num::from_count(reader.state.stat(ATTACKER, it))))
        .sum()
}

impl Plan<'_> {
    fn list_choices(
        self,
        moves: &Moves,
        line: &Line,
        reader: CombatReader<'_>,
        has_projectile: bool,
        time_left: u32,
        choices: &mut Vec<Choice>,
    ) {
        let Progress { hits, step, owed, charges } = line.progress;
        let is_airborne = reader.body(ATTACKER).is_some_and(|it| it.flags.has(Body::AIRBORNE));
        let is_busy = line.swing.is_some() && !has_projectile;
        let is_wanted = |id| {
            let it = &moves[id];
            let fits = match self {
                Self::Written(steps) => Step::next_with(steps, step, id).is_some_and(|index| {
                    let step = &steps[usize::from(index)];
                    (owed == 0 || has_projectile || it.role != Role::Starts)
                        && (is_airborne || !step.is_in_air)
                        && (!step.is_cancel || is_in_move(moves, reader))
                }),
                _ if it.role != Role::Starts => true,
                Self::Thorough if hits > 0 => true,
                Self::Thorough => line.moves < MOVES_BETWEEN_HITS,
                // Moving along the ground first would only start from another gap.
                Self::Usual(_) if hits == 0 && line.has_moved && !is_airborne => false,
                Self::Usual(_) if is_busy || (hits == 0 && has_projectile) => false,
                Self::Usual(_) if it.is_attack || it.has_own_code => {
                    line.moves < MOVES_BETWEEN_HITS
                }
                Self::Usual(_) => line.moves + 1 < MOVES_BETWEEN_HITS && !line.has_moved,
            };
            fits && it.startup < time_left
                && it.charge.is_none_or(|(index, frames)| charges[index] >= frames)
        };
        moves.for_each_at_hand(reader, ATTACKER, is_wanted, |id, refusal| {
            choices.extend(refusal.is_none().then_some(Choice::Start(id)));
        });
        let (walks, may_hold) = match self {
            Self::Usual(grain) => (
                [line.moves == 0 && !(grain == Grain::Rough && line.has_waited), false],
                line.swing.is_some() || line.moves == 0,
            ),
            Self::Thorough => ([true; 2], true),
            Self::Written(steps) => {
                (steps[usize::from(step)].walks, step > 0 && steps[usize::from(step) - 1].is_held)
            }
        };
        if hits > 0 && reader.is_free(ATTACKER) && !(is_airborne && reader.catalog.combat.side_on) {
            choices.extend(
                [6, 4].into_iter().zip(walks).filter(|it| it.1).map(|it| Choice::Walk(it.0)),
            );
        }
        if may_hold && awaits_release(reader) {
            choices.push(Choice::Hold);
        }
    }
}

/// Whether a move that starts now would be cancelling another.
pub(super) fn is_in_move(moves: &Moves, reader: CombatReader<'_>) -> bool {
    let is_attack = |running: &Execution| {
        moves.iter().any(|it| it.1.is_attack && it.1.ability == running.ability)
    };
    reader.state.has::<Playback>(ATTACKER) || reader.state.find(ATTACKER, is_attack).is_some()
}

fn awaits_release(reader: CombatReader<'_>) -> bool {
    let is_for_release = |row: &ActiveWait| {
        let origin = row.origin(reader.state, reader.catalog, ATTACKER);
        origin.is_some_and(|(_, wait)| matches!(wait.until, WaitCondition::Signal(Signal::Release)))
    };
    !reader.state.actor(ATTACKER).held.is_empty()
        && reader.state.find(ATTACKER, is_for_release).is_some()
}

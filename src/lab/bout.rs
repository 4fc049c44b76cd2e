//! Playing one frame of the lab's match: the attacker's controls, and a victim who tries to escape.

use bytemuck::Zeroable;

use super::moves::{Move, MoveId, Role};
use super::scene::{Pose, Start};
use super::stage::{ATTACKER, Stage, VICTIM};
use crate::api::{Game, Simulation, World};
use crate::base::ids::AbilityId;
use crate::base::math::{Angle, Num};
use crate::base::pad::{Buttons, Pad};
use crate::data::catalog::{CooldownLength, Directions};
use crate::data::rules::{Outcome, Policy};
use crate::sim::combat::CombatReader;
use crate::sim::gas::Call;
use crate::sim::outputs::{Hit, Output};
use crate::sim::step::Engine;
use crate::state::{ActivationRequest, Actor, Body, Execution, Flags, Grant, Press, StickMove};

/// The longest cooldown, in seconds, with which an escape still counts as free.
const CHEAP_COOLDOWN: Num = Num::from_int(2);

/// What the attacker does on one frame. Doing nothing is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Start(MoveId),
    /// It holds this numpad direction.
    Walk(u8),
    /// It keeps its buttons down.
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Timed {
    pub frame: u32,
    pub choice: Choice,
}

/// What a player holds. The direction is a numpad's, with 6 forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Controls {
    pub direction: u8,
    pub buttons: Buttons,
}

#[derive(Clone, Copy)]
pub(super) enum Entry {
    /// Real controls. A motion counts only if the earlier frames entered it.
    Real(Controls),
    /// A move's motion is written straight into the input history. A search then need not try every
    /// way to move the stick, and situations do not differ by their stick history.
    Assumed(Option<Choice>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Victim {
    /// It has not been hit yet, and keeps its pose.
    Waits,
    /// It uses every escape as soon as it can.
    Resists,
    Idles,
}

/// What one frame did.
#[derive(Clone, Copy, Default)]
pub(super) struct Played {
    /// The hits that count: those that landed, or against a guard those that were blocked.
    pub hits: u16,
    pub damage: Num,
    /// Whether the victim could act before this frame's hits.
    pub is_victim_free: bool,
    /// Whether the combo is over, and so whatever hit on this frame is no part of it.
    pub is_over: bool,
    pub escape: Option<AbilityId>,
    /// Whether the attacker came into the frame with no move running, on the ground.
    pub was_neutral: bool,
    pub pads: [Pad; 2],
}

pub(super) struct Bout<'a, G: Game> {
    pub stage: &'a Stage<G>,
    pub sim: Simulation<G>,
    pub pose: Pose,
    /// How many frames have been played, which is what a budget counts.
    pub frames: u64,
}

impl Controls {
    pub const NEUTRAL: Self = Self { direction: 5, buttons: Buttons(0) };
}

impl<'a, G: Game> Bout<'a, G> {
    pub fn new(stage: &'a Stage<G>) -> Self {
        Self { stage, sim: stage.idle.clone(), pose: Pose::Standing, frames: 0 }
    }

    /// Starts again. The attacker holds `lead_in`, as for a charge, before the scene is set.
    pub fn begin(&mut self, start: Start, lead_in: &[Controls]) {
        self.sim.state.restore(&self.stage.idle.compact_snapshot());
        self.pose = Pose::Standing;
        lead_in.iter().for_each(|&it| _ = self.step(Entry::Real(it), Victim::Waits, |_| {}));
        self.pose = start.scene.pose;
        self.stage.pose(&mut self.sim, start);
    }

    /// Plays a frame. `look` sees the state just before input is read.
    pub fn step(
        &mut self,
        entry: Entry,
        victim: Victim,
        look: impl FnOnce(CombatReader<'_>),
    ) -> Played {
        let (stage, mut played) = (self.stage, Played::default());
        let controls = self.controls(entry);
        let crouches = victim == Victim::Waits && self.pose == Pose::Crouching;
        let theirs =
            Pad { aim_yaw: Angle::HALF, ..Pad::default() }.stick(0, -127 * i8::from(crouches));
        let was_airborne = is_airborne(self.sim.reader());
        let inputs = [pad(self.sim.reader(), controls).into(), theirs.into()];
        let mut was_barred = false;
        let before_input = |world: &mut World<'_, G>| {
            let reader = world.engine.reader();
            look(reader);
            // The attacker may have turned round since the frame began.
            played.pads = [pad(reader, controls), theirs];
            played.was_neutral =
                reader.body(ATTACKER).is_some_and(|it| reader.is_neutral(ATTACKER, it));
            was_barred = is_barred(reader);
            world.engine.set_pad(ATTACKER, played.pads[0]);
            if let Entry::Assumed(choice) = entry {
                assume_motion(&mut world.engine, started(choice).map(|it| &stage.moves[it]));
            }
            if victim == Victim::Resists {
                try_escapes(&mut world.engine, stage.allows_bursts);
            }
            // Health is filled up only once it is gone, so that formulas see it fall as in a match.
            if let Some(&health) = stage.health.first()
                && world
                    .engine
                    .state
                    .attribute(VICTIM, health)
                    .is_some_and(|it| it.current <= Num::ZERO)
            {
                world.set_base(world.engine.state.id(VICTIM), health, stage.full_health);
            }
        };
        let (mut is_free, mut stays_barred) = (false, false);
        self.sim.play_frame(&inputs, before_input, |phase, engine| {
            if phase == "abilities" {
                let reader = engine.reader();
                let winds_up = |it: &Execution| it.ability == stage.wind_up;
                is_free = !is_held(reader) || reader.state.find(VICTIM, winds_up).is_some();
                stays_barred = is_barred(reader);
            }
        });
        self.frames += 1;
        played.is_victim_free = is_free;
        played.is_over = match victim {
            Victim::Waits => {
                self.pose == Pose::Airborne && was_airborne && !is_airborne(self.sim.reader())
            }
            Victim::Resists => {
                is_free || self.sim.reader().is_dead(VICTIM) && self.hits().next().is_none()
            }
            Victim::Idles => false,
        };
        self.read_outputs(&mut played, victim == Victim::Resists && !stays_barred, was_barred);
        played
    }

    fn read_outputs(&self, played: &mut Played, may_have_escaped: bool, was_barred: bool) {
        let (victim, abilities) = (self.sim.state.id(VICTIM), &self.sim.catalog().0.abilities);
        for output in self.sim.outputs() {
            match *output {
                Output::Hit(hit) if hit.victim == victim && hit.attacker != victim => {
                    let counts = match self.pose {
                        Pose::Guarding => hit.outcome == Outcome::Block,
                        _ => hit.outcome.lands(),
                    };
                    played.hits += u16::from(counts);
                    played.is_over |= !counts;
                }
                Output::Attribute { actor, attribute, old, new, .. }
                    if actor == victim && new < old && self.stage.health.contains(&attribute) =>
                {
                    played.damage += old - new;
                }
                Output::Activation { actor, ability, result: Ok(execution) }
                    if actor == victim && may_have_escaped && self.is_victims_own(ability) =>
                {
                    // Its own move may keep it from walking, as a stun does, but it is acting.
                    let definition = &abilities[ability];
                    let lasts = definition.timeline.is_some() || !definition.owned_tags.is_empty();
                    if was_barred || (lasts && self.sim.state.is_running(execution)) {
                        (played.is_over, played.escape) = (true, Some(ability));
                    }
                }
                _ => {}
            }
        }
    }

    fn is_victims_own(&self, ability: AbilityId) -> bool {
        let is_its = |it: &Grant| it.ability == ability && is_on_input(self.sim.reader(), it);
        self.sim.state.find(VICTIM, is_its).is_some()
    }

    fn controls(&self, entry: Entry) -> Controls {
        match entry {
            Entry::Real(controls) => controls,
            Entry::Assumed(None) => Controls::NEUTRAL,
            Entry::Assumed(Some(Choice::Walk(direction))) => {
                Controls { direction, ..Controls::NEUTRAL }
            }
            Entry::Assumed(Some(Choice::Hold)) => {
                Controls { buttons: self.sim.state.actor(ATTACKER).held, ..Controls::NEUTRAL }
            }
            Entry::Assumed(Some(Choice::Start(id))) => {
                let it = &self.stage.moves[id];
                Controls { direction: it.directions.quietest(), buttons: it.buttons }
            }
        }
    }

    /// The last frame's hits on the victim.
    pub fn hits(&self) -> impl Iterator<Item = &Hit> {
        let victim = self.sim.state.id(VICTIM);
        self.sim.outputs().iter().filter_map(move |it| match it {
            Output::Hit(hit) if hit.victim == victim && hit.attacker != victim => Some(hit),
            _ => None,
        })
    }

    /// Whether a move started on the last frame.
    pub fn has_started(&self, id: MoveId) -> bool {
        let (wanted, attacker) = (&self.stage.moves[id], self.sim.state.id(ATTACKER));
        let is_it = |it: &Output| matches!(*it, Output::Activation { actor, ability, result: Ok(_) } if (actor, ability) == (attacker, wanted.ability));
        wanted.role == Role::Answers || self.sim.outputs().iter().any(is_it)
    }

    pub fn has_projectile(&self) -> bool {
        let victim = self.sim.state.id(VICTIM);
        self.sim.state.projectiles.iter().any(|it| it.context.source != victim)
    }
}

pub(super) fn started(choice: Option<Choice>) -> Option<MoveId> {
    if let Some(Choice::Start(id)) = choice { Some(id) } else { None }
}

fn is_airborne(reader: CombatReader<'_>) -> bool {
    reader.body(VICTIM).is_some_and(|it| it.flags.has(Body::AIRBORNE))
}

fn is_barred(reader: CombatReader<'_>) -> bool {
    reader.state.local_time(VICTIM) < reader.state.actor(VICTIM).barred_until
}

/// Whether the victim is unable to act. Hitstop alone does not count, since a victim can guard
/// during it.
fn is_held(reader: CombatReader<'_>) -> bool {
    !(reader.is_free(VICTIM) && reader.takes_input(VICTIM))
}

fn is_on_input(reader: CombatReader<'_>, grant: &Grant) -> bool {
    let ability = &reader.catalog.abilities[grant.ability];
    (grant.input.get().is_some() || ability.command.is_some()) && ability.policy != Policy::OnSpawn
}

/// Whether an escape is free: it has no cost, and at most a short cooldown. One with a long
/// cooldown counts as a burst, since the victim cannot use it twice.
fn is_cheap(reader: CombatReader<'_>, grant: &Grant) -> bool {
    let ability = &reader.catalog.abilities[grant.ability];
    let call = Call::for_actor(reader.state.id(VICTIM), reader.grant_level(VICTIM, grant));
    let cooldown = ability.cooldown.as_ref().map_or(Num::ZERO, |it| match &it.length {
        CooldownLength::Frames(frames) => reader.evaluate(frames, &call),
        CooldownLength::Interval(frames) => *frames,
    });
    ability.costs.is_empty()
        && cooldown <= Num::from(reader.catalog.settings.tick_rate) * CHEAP_COOLDOWN
}

/// If the victim is unable to act, starts every ability that its input could still start.
fn try_escapes(engine: &mut Engine<'_>, allows_costs: bool) {
    if !is_held(engine.reader()) {
        return;
    }
    let is_stunned = engine.state.actor(VICTIM).is_stunned(engine.state.now());
    for index in 0..engine.state.count::<Grant>(VICTIM) {
        let (reader, grant) = (engine.reader(), &engine.state.rows::<Grant>(VICTIM)[index]);
        let ability = &reader.catalog.abilities[grant.ability];
        if (!is_stunned || ability.ignores_stun == Some(true))
            && is_on_input(reader, grant)
            && (allows_costs || is_cheap(reader, grant))
        {
            let request = ActivationRequest::from_input(reader.state.id(VICTIM), grant);
            if reader.why_not(request).is_none() {
                engine.request_activation(&request);
            }
        }
    }
}

fn pad(reader: CombatReader<'_>, Controls { direction, buttons }: Controls) -> Pad {
    let (own, theirs) = (reader.body(ATTACKER), reader.body(VICTIM));
    let is_behind = own.zip(theirs).is_some_and(|(own, theirs)| theirs.position.x < own.position.x);
    let faces_left = reader.state.actor(ATTACKER).flags.has(Actor::FACES_LEFT);
    let axes =
        |direction: u8| [(direction - 1) % 3, (direction - 1) / 3].map(|it| 127 * (it as i8 - 1));
    let [x, y] = match own.is_some_and(|it| reader.definition(it).stick_follows_aim) {
        _ if reader.catalog.combat.side_on => axes(Directions::mirror_if(direction, faces_left)),
        true => [-axes(direction)[1], axes(direction)[0]],
        false => axes(Directions::mirror_if(direction, is_behind)),
    };
    let aim_yaw = if is_behind { Angle::HALF } else { Angle::ZERO };
    Pad { buttons, aim_yaw, ..Pad::default() }.stick(x, y)
}

/// Replaces the attacker's input history with the motion of `wanted`, up to its last frame.
fn assume_motion(engine: &mut Engine<'_>, wanted: Option<&Move>) {
    let state = engine.state_mut();
    state.clear::<StickMove>(ATTACKER);
    state.clear::<Press>(ATTACKER);
    // Looking for commands is a tenth of a frame's work, and there are none to find without a move.
    for (slot, reads_stick) in [(ATTACKER, wanted.is_some()), (VICTIM, false)] {
        if state.actor(slot).flags.has(Actor::READS_STICK) != reads_stick {
            state.actor_mut(slot).flags.set(Actor::READS_STICK, reads_stick);
        }
    }
    let Some(wanted) = wanted else { return };
    let (time, faces_left) =
        (state.local_time(ATTACKER), state.actor(ATTACKER).flags.has(Actor::FACES_LEFT));
    for (step, ago) in wanted.motion.iter().zip((1..=wanted.motion.len() as u32).rev()) {
        let direction = Directions::mirror_if(step.quietest(), faces_left).into();
        let (since, held_for) = (time.saturating_sub(ago), u16::MAX.into());
        state.push(
            ATTACKER,
            StickMove { since, held_for, direction, flags: Flags::default(), pressed: Buttons(0) },
        );
    }
    if wanted.delay > 0 {
        state.actor_mut(ATTACKER).held = wanted.buttons;
        for buttons in wanted.buttons.each() {
            state.push(
                ATTACKER,
                Press { time, buttons, age: wanted.delay as u16, ..Press::zeroed() },
            );
        }
    }
}

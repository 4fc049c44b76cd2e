//! Plays one move once against a dummy, and records what happens.

use rollgas::math::{Angle, Num, Vec3};
use rollgas::rules::{Commit, MovePart, Outcome, Signal};
use rollgas::views::{BoxKind, Shape, Stun};
use rollgas::*;

use super::probes::Probes;

/// The button that every wait for a release watches. It starts nothing, so holding it is harmless.
pub(super) const HOLD_BUTTON: &str = "FrameDataHold";
/// A trial stops after this many frames, even if the move has not ended.
pub(super) const MAX_TRIAL_FRAMES: u32 = 1800;
/// A trial ends after this many idle frames. It waits because a triggered ability, such as a
/// stagger, starts a frame or two after its cause.
const QUIET_FRAMES: u32 = 3;
/// More of an attribute or a stat than any move should take.
const LARGE_AMOUNT: i32 = 1_000_000;
/// How many missing costs and tags are supplied before a move counts as refused.
const MAX_REQUIREMENT_FIXES: usize = 24;

/// An attacker and a dummy, with the snapshot from which each trial starts.
pub(super) struct Matchup<G: Game> {
    pub sim: Simulation<G>,
    start: Snapshot,
    pub attacker: ActorId,
    pub dummy: ActorId,
    pub probes: Probes,
    /// The attributes whose loss counts as damage. Health is the first.
    health_attributes: Vec<AttributeId>,
}

/// An ability, and how it is entered.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub ability: AbilityId,
    /// The frames for which its button stays down. 0 is a tap.
    pub held: u32,
}

impl Move {
    /// Asks for the move, and gives the attacker what it needs. Returns the tags that it added.
    pub fn start<G: Game>(
        self,
        world: &mut World<'_, G>,
        attacker: ActorId,
        target: Option<ActorId>,
    ) -> Vec<TagId> {
        let payload = target.map_or(Payload::default(), |it| Payload::default().target(it));
        let needs = meet_requirements(world, attacker, self.ability, &payload);
        world.activate_with(attacker, self.ability, &payload);
        let catalog = world.catalog();
        let definition = &catalog.rules().abilities[catalog.name(self.ability)];
        let waits_to_confirm = definition.waits.iter().any(|it| it.on == Some(Signal::Confirm));
        if definition.commit == Commit::OnConfirm || waits_to_confirm {
            world.confirm(attacker);
        }
        if let Some(button) = catalog.id(HOLD_BUTTON).ok().filter(|_| self.held > 0) {
            world.set_pad(attacker, Pad::default().holding(button));
        }
        needs
    }

    /// Lets the button go if it has been down for long enough.
    pub fn release_after<G: Game>(self, frames: u32, world: &mut World<'_, G>, attacker: ActorId) {
        if frames == self.held {
            world.set_pad(attacker, Pad::default());
        }
    }
}

/// Whether a step of the simulation counts as one of the move's frames. Only `Played` does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tick {
    Played,
    /// The attacker is in hitstop, or slowed.
    Paused,
    /// A super's freeze stops the world, so the dummy can make no use of this time.
    Freeze,
}

impl Tick {
    /// Call this just before the step's input is read.
    pub fn of<G: Game>(view: View<'_, G>, attacker: ActorId, dummy: ActorId) -> Self {
        let is_frozen = |id| view.actor(id).is_some_and(ActorView::is_frozen);
        if is_frozen(dummy) && view.game_actor().time_rate() == Num::ZERO {
            Self::Freeze
        } else if is_frozen(attacker) {
            Self::Paused
        } else {
            Self::Played
        }
    }
}

/// Where the dummy is, and what it does.
#[derive(Clone, Copy, Default)]
pub(super) struct Dummy {
    /// The distance between the two pushboxes, in metres. `None` removes the dummy, so the move
    /// whiffs.
    pub gap: Option<Num>,
    pub turned_away: bool,
    pub guards: bool,
    pub crouches: bool,
    /// Whether the dummy gets enough health to survive any move.
    pub extra_health: bool,
    /// The ability that the dummy starts as soon as it can, once it is down.
    pub rises_with: Option<AbilityId>,
}

/// The result of playing a move once. Frames count from 1, and leave out hitstop and freezes.
#[derive(Default)]
pub(super) struct Trial {
    /// The tags that had to be given for the move to start.
    pub needs: Vec<TagId>,
    pub refusal: Option<Refusal>,
    /// The first and the last active frame.
    pub active: Option<(u32, u32)>,
    /// The frames until the attacker could act again. `None` if it never could.
    pub length: Option<u32>,
    /// The first frame of contact, and its outcome.
    pub contact: Option<(u32, Outcome)>,
    /// The last frame of contact before the attacker could act again.
    pub last_contact: u32,
    pub advantage: Option<i64>,
    pub damage: Num,
    pub knocks_down: bool,
    /// Whether the dummy could start the ability that it rises with.
    pub rose: bool,
    /// The steps for which the world stood still.
    pub freeze: u32,
    pub kills: bool,
    /// The lasting effects that the attacker has applied, each with its target.
    effects: Vec<(ActorId, EffectHandle)>,
}

/// Watches for the frame from which an actor can act.
struct RecoveryTimer {
    actor: ActorId,
    /// The tag that stops the actor from walking, and its count before the move.
    immobile: Option<(TagId, u32)>,
    last_busy: u32,
}

impl RecoveryTimer {
    fn new<G: Game>(view: View<'_, G>, actor: ActorId) -> Self {
        let tag = tag(view.catalog(), &view.catalog().rules().combat.immobile_tag);
        let immobile = tag.zip(view.actor(actor)).map(|(tag, it)| (tag, it.tag_count(tag)));
        Self { actor, immobile, last_busy: 1 }
    }

    /// Returns whether the actor is busy. Call this just before a frame's input is read.
    fn update<G: Game>(
        &mut self,
        view: View<'_, G>,
        frame: u32,
        ability_used: Option<AbilityId>,
    ) -> bool {
        // A fighter's wait on the bench is no part of the move that sent it there.
        let in_play = view.actor(self.actor).filter(|it| !it.body().is_some_and(|it| it.benched));
        let busy = in_play.is_some_and(|it| {
            it.is_stunned()
                || it.animation().is_some()
                || ability_used.is_some_and(|ability| it.is_running(ability))
                || self.immobile.is_some_and(|(tag, before)| it.tag_count(tag) > before)
        });
        self.last_busy = if busy { frame } else { self.last_busy };
        busy
    }
}

fn tag(catalog: &Catalog, name: &Option<String>) -> Option<TagId> {
    catalog.id(name.as_ref()?).ok()
}

impl<G: Game> Matchup<G> {
    pub fn new(
        sim: Simulation<G>,
        attacker: ActorId,
        dummy: ActorId,
        health_attributes: Vec<AttributeId>,
        probes: Probes,
    ) -> Self {
        Self { start: sim.snapshot(), sim, attacker, dummy, probes, health_attributes }
    }

    /// A fighter's abilities, in the order they were granted.
    pub fn abilities_of(&self, fighter: ActorId) -> Vec<AbilityId> {
        let fighter = self.sim.view().actor(fighter);
        fighter.into_iter().flat_map(|it| it.abilities().map(|it| it.ability)).collect()
    }

    /// Goes back to the start, and puts the fighters in place.
    pub fn set_up(&mut self, dummy: Dummy) {
        self.sim.restore(&self.start).expect("the snapshot is the simulation's own");
        self.sim.step_with(&[], |world| {
            place_fighters(world, self.attacker, self.dummy, dummy);
            if let Some(&health) = self.health_attributes.first().filter(|_| dummy.extra_health) {
                world.set_base(self.dummy, health, LARGE_AMOUNT.into());
            }
        });
    }

    /// The distance between the fighters' feet when there is no gap between them.
    pub fn closest(&mut self, dummy: Dummy) -> Num {
        self.set_up(Dummy { gap: Some(Num::ZERO), ..dummy });
        let x = |id| self.sim.view().actor(id).and_then(ActorView::body).map(|it| it.position.x);
        x(self.dummy).zip(x(self.attacker)).map_or(Num::ZERO, |(far, near)| far - near)
    }

    pub fn play(&mut self, played: Move, dummy: Dummy) -> Trial {
        self.play_until(played, dummy, |_| false)
    }

    /// Whether the move touches the dummy. It is played no further than that.
    pub fn touches(&mut self, played: Move, dummy: Dummy) -> bool {
        self.play_until(played, dummy, |it| it.contact.is_some()).contact.is_some()
    }

    fn play_until(&mut self, played: Move, dummy: Dummy, is_done: fn(&Trial) -> bool) -> Trial {
        self.set_up(dummy);
        let (ability, attacker, victim) = (played.ability, self.attacker, self.dummy);
        let (mut trial, mut timers) = (Trial::default(), None);
        self.sim.step_with(&[], |world| {
            trial.needs = played.start(world, attacker, dummy.gap.map(|_| victim));
            timers = Some([attacker, victim].map(|it| RecoveryTimer::new(world.view(), it)));
        });
        trial.refusal = self.sim.outputs().iter().find_map(|output| match *output {
            Output::Activation { actor, ability: asked, result, .. } => {
                result.err().filter(|_| (actor, asked) == (attacker, ability))
            }
            _ => None,
        });
        if let Some(timers) = timers.filter(|_| trial.refusal.is_none()) {
            self.play_to_end(played, dummy, timers, is_done, &mut trial);
        }
        trial
    }

    /// Plays on from the move's first frame until both actors are idle, and no projectile or effect
    /// of the move is left.
    fn play_to_end(
        &mut self,
        played: Move,
        dummy: Dummy,
        timers: [RecoveryTimer; 2],
        is_done: fn(&Trial) -> bool,
        trial: &mut Trial,
    ) {
        let [mut attacker_timer, mut dummy_timer] = timers;
        let (mut own_frame, mut length, mut quiet) = (1, 1, 0);
        for frame in 1..MAX_TRIAL_FRAMES {
            let damage = trial.damage;
            let touched = self.record_frame(trial, own_frame);
            if touched {
                dummy_timer.last_busy = frame;
            }
            if (touched || trial.damage > damage) && frame <= attacker_timer.last_busy {
                trial.last_contact = own_frame;
            }
            if quiet == QUIET_FRAMES || is_done(trial) {
                break;
            }
            self.sim.step_with(&[], |world| {
                played.release_after(frame, world, self.attacker);
                if let Some(ability) = dummy.rises_with.filter(|_| !trial.rose) {
                    trial.rose = try_to_rise(world, self.dummy, ability);
                }
                let view = world.view();
                let tick = Tick::of(view, self.attacker, self.dummy);
                own_frame += u32::from(tick == Tick::Played);
                trial.freeze += u32::from(tick == Tick::Freeze);
                let attacker_busy = attacker_timer.update(view, frame + 1, Some(played.ability));
                let dummy_busy = dummy_timer.update(view, frame + 1, dummy.rises_with);
                length = if attacker_busy { own_frame } else { length };
                trial.effects.retain(|&(target, handle)| {
                    view.actor(target).is_some_and(|it| it.effects().any(|it| it.handle == handle))
                });
                let lingers = view.projectiles().next().is_some() || !trial.effects.is_empty();
                let anything_busy = attacker_busy || dummy_busy || lingers;
                quiet = if anything_busy { 0 } else { quiet + 1 };
            });
        }
        let ends = |timer: &RecoveryTimer| timer.last_busy < MAX_TRIAL_FRAMES;
        trial.length = ends(&attacker_timer).then_some(length);
        trial.advantage = (trial.contact.is_some() && ends(&attacker_timer) && ends(&dummy_timer))
            .then(|| i64::from(dummy_timer.last_busy) - i64::from(attacker_timer.last_busy));
    }

    /// Adds the frame just played to `trial`. Returns whether a hit touched the dummy.
    fn record_frame(&self, trial: &mut Trial, own_frame: u32) -> bool {
        let view = self.sim.view();
        let part = view.actor(self.attacker).and_then(ActorView::move_part);
        let mut shots = view.projectiles();
        if part == Some(MovePart::Active) || (trial.active.is_none() && shots.next().is_some()) {
            trial.active = Some((trial.active.map_or(own_frame, |it| it.0), own_frame));
        }
        let mut touched = false;
        for output in view.outputs() {
            match *output {
                Output::Hit(hit) if hit.victim == self.dummy => {
                    trial.contact.get_or_insert((own_frame, hit.outcome));
                    touched = true;
                }
                Output::Effect { target, source, result: Ok(Some(handle)), .. }
                    if source == self.attacker && !trial.effects.contains(&(target, handle)) =>
                {
                    trial.effects.push((target, handle));
                }
                Output::Attribute { actor, attribute, old, new, .. }
                    if actor == self.dummy
                        && new < old
                        && self.health_attributes.contains(&attribute) =>
                {
                    touched |= trial.contact.is_none();
                    trial.contact.get_or_insert((own_frame, Outcome::Hit));
                    trial.damage = (trial.damage + old - new).snap();
                    trial.kills |=
                        new <= Num::ZERO && self.health_attributes.first() == Some(&attribute);
                }
                _ => {}
            }
        }
        let body = view.actor(self.dummy).and_then(ActorView::body);
        trial.knocks_down |= body.is_some_and(|it| it.stun == Some(Stun::Down));
        touched
    }
}

/// Starts `ability` if the dummy is down and may. Returns whether it did.
fn try_to_rise<G: Game>(world: &mut World<'_, G>, dummy: ActorId, ability: AbilityId) -> bool {
    let may = world.view().actor(dummy).is_some_and(|it| {
        it.body().is_some_and(|it| it.stun == Some(Stun::Down)) && it.why_not(ability).is_none()
    });
    if may {
        world.activate(dummy, ability);
    }
    may
}

/// How far a fighter's pushbox reaches from its feet: along x if `side` is 1, and back if it is -1.
fn push_extent<G: Game>(fighter: ActorView<'_, G>, side: Num) -> Option<Num> {
    let body = fighter.body()?;
    Some(match fighter.boxes().find(|it| it.kind == BoxKind::Push).map(|it| it.shape) {
        Some(Shape::Cylinder { feet, radius, .. }) => (feet.x - body.position.x) * side + radius,
        _ => body.radius,
    })
}

/// Puts the attacker at the origin, facing along x, and the dummy in front of it.
fn place_fighters<G: Game>(
    world: &mut World<'_, G>,
    attacker: ActorId,
    victim: ActorId,
    dummy: Dummy,
) {
    world.place(attacker, Vec3::ZERO, Angle::ZERO);
    let Some(gap) = dummy.gap else { return world.remove_body(victim) };
    let mut pad = Pad::default();
    pad.aim_yaw = if dummy.turned_away { Angle::ZERO } else { Angle::HALF };
    // Its pushbox turns with it, so it is turned before that is read.
    world.place(victim, Vec3::ZERO, pad.aim_yaw);
    let extent = |(id, side)| push_extent(world.view().actor(id)?, side);
    let extents = [(attacker, Num::ONE), (victim, -Num::ONE)].into_iter().filter_map(extent);
    let distance = extents.fold(gap, |a, b| a + b);
    world.place(victim, Vec3::new(distance, Num::ZERO, Num::ZERO), pad.aim_yaw);
    world.set_pad(victim, pad);
    let (catalog, combat) = (world.catalog(), &world.catalog().rules().combat);
    for (wanted, name) in [(dummy.guards, &combat.guard_tag), (dummy.crouches, &combat.crouch_tag)]
    {
        tag(catalog, name).filter(|_| wanted).into_iter().for_each(|it| world.add_tag(victim, it));
    }
}

/// Gives the attacker what the ability's costs and requirements need. Returns the tags it added.
fn meet_requirements<G: Game>(
    world: &mut World<'_, G>,
    attacker: ActorId,
    ability: AbilityId,
    payload: &Payload,
) -> Vec<TagId> {
    let mut needs = Vec::new();
    for _ in 0..MAX_REQUIREMENT_FIXES {
        let refusal = world.view().actor(attacker).and_then(|it| it.why_not_with(ability, payload));
        match refusal.map(|it| it.cause) {
            Some(Cause::Attribute(attribute)) => {
                world.set_base(attacker, attribute, LARGE_AMOUNT.into())
            }
            Some(Cause::Stat(stat)) => world.add_stat(attacker, stat, LARGE_AMOUNT),
            Some(Cause::Lacks(actor, tag)) => {
                world.add_tag(actor, tag);
                needs.push(tag);
            }
            _ => break,
        }
    }
    needs
}

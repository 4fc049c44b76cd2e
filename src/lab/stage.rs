//! The lab's own match: two fighters, with no rounds, no AI and no death.

use super::moves::{Move, MoveId, Moves};
use super::scene::{GAPS, Pose, Scene, Start};
use crate::api::{Game, Grant, Setup, Simulation, World};
use crate::base::ids::{AbilityId, AttributeId, Player, Slot, TagId, Team};
use crate::base::math::{Angle, Num, Vec3};
use crate::data::catalog::{Catalog, CostResource};
use crate::data::rules::{self, Definition, Guard, Limits, Mode, Rules, Situation, Time};
use crate::data::source::Diagnostics;
use crate::sim::combat::CombatReader;
use crate::sim::gas::Call;
use crate::state::{self, ActiveEffect, AttributeValue, NEVER, Playback};

pub(super) const ATTACKER: Slot = Slot(1);
pub(super) const VICTIM: Slot = Slot(2);

/// An attack that stays in startup. A victim plays it while it waits to be counter-hit.
const WIND_UP: &str = "ComboLabWindUp";
const WIND_UP_FRAMES: u16 = 1000;
/// Stands for holding back, in a game that has no guard tag.
const GUARD_TAG: &str = "ComboLab.Guarding";
/// The fewest and the most frames to wait for pawns, items and timed spawn effects.
const SETTLING_FRAMES: [u32; 2] = [30, 900];
/// A wall that is farther from the middle than this, in metres, makes no corner.
const FARTHEST_WALL: Num = Num::from_int(2000);
/// An airborne victim starts at the first of these heights, and rises to the second.
const HOP: [Num; 2] = [Num::ratio(3, 5), Num::ONE];
/// The distances from a wall, in centimetres, that tell near from far.
const ROOM_STEPS: [i32; 6] = [1, 25, 75, 150, 250, 350];
const NEARLY_NOTHING: Num = Num::ratio(1, 1000);

/// Who attacks whom, and with what.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Matchup {
    /// The attacker's kind. The default is the first player's.
    pub actor: Option<String>,
    /// The victim's kind. The default is the first player's.
    pub against: Option<String>,
    /// The mode that gives the two their pawns and abilities, in place of the game's default.
    pub mode: Option<String>,
    /// What the attacker starts with of each attribute that its moves cost. The default is full.
    pub meter: Option<Num>,
    /// Whether the victim also takes escapes that cost something, such as a burst.
    pub bursts: bool,
}

pub(super) struct Stage<G: Game> {
    /// The match with both fighters at rest.
    pub idle: Simulation<G>,
    pub moves: Moves,
    /// The gaps between the two bodies from which a starter is tried.
    pub gaps: Vec<Num>,
    /// The attributes whose loss is damage: health, and then any that is drained with it.
    pub health: Vec<AttributeId>,
    pub full_health: Num,
    /// The attributes that the attacker's moves cost, each with its lowest cost.
    pub meters: Vec<(AttributeId, Num)>,
    /// The stats that they cost.
    pub ammunition: Vec<TagId>,
    pub allows_bursts: bool,
    pub hits_downed: bool,
    pub wind_up: AbilityId,
    /// The x of the wall behind the victim.
    pub wall: Option<Num>,
    middle: Vec3,
    guard_tag: Option<TagId>,
}

impl<G: Game> Stage<G> {
    pub fn new(game: &Catalog, matchup: &Matchup) -> Result<Self, Diagnostics> {
        let first = game.rules().game.player.0.first();
        let [actor, against] = [&matchup.actor, &matchup.against].map(|it| it.as_ref().or(first));
        let actor = actor.ok_or_else(|| {
            Diagnostics::single(
                "the rules have no `game.player`, so say which kind of actor attacks",
            )
        })?;
        let catalog = Catalog::bake_for::<G>(lab_rules(game, against.unwrap_or(actor))?)?;
        let mut setup = Setup::players(2);
        for (seat, kind) in (0..).zip([actor, against.unwrap_or(actor)]) {
            setup = setup.kind(Player(seat), kind).team(Player(seat), Team(seat));
        }
        setup = matchup.mode.iter().fold(setup, |setup, mode| setup.mode(mode));
        let mut idle = Simulation::with_game(catalog.clone(), setup)
            .map_err(|error| Diagnostics::single(error.to_string()))?;
        let id = |name| catalog.id(name).map_err(|it| Diagnostics::single(it.to_string()));
        let wind_up: AbilityId = id(WIND_UP)?;
        let middle = middle(catalog.rules());
        settle(&mut idle, middle, wind_up)?;

        let health = game.health_attributes();
        let [own, theirs] = [ATTACKER, VICTIM].map(|it| meters(idle.reader(), it, &health));
        edit(&mut idle, |world| {
            own.iter().for_each(|it| fill(world, ATTACKER, it.0, matchup.meter));
            theirs.iter().for_each(|it| fill(world, VICTIM, it.0, None));
        });
        let (reader, tables) = (idle.reader(), &catalog.0);
        let costs = reader.state.rows::<state::Grant>(ATTACKER).iter();
        let mut ammunition: Vec<_> = costs
            .flat_map(|it| &tables.abilities[it.ability].costs)
            .filter_map(
                |it| if let CostResource::Stat(tag) = it.resource { Some(tag) } else { None },
            )
            .collect();
        ammunition.sort();
        ammunition.dedup();
        let [waist, ahead] = [(Num::ZERO, Num::HALF), (Num::ONE, Num::ZERO)]
            .map(|(x, y)| Vec3::new(x, y, Num::ZERO));
        Ok(Self {
            moves: Moves::of(reader, ATTACKER),
            gaps: GAPS.into(),
            full_health: health.first().map_or(Num::ZERO, |&it| reader.state.current(VICTIM, it)),
            health,
            meters: own,
            ammunition,
            allows_bursts: matchup.bursts,
            hits_downed: tables.combat.hits.values().any(|it| it.hits_downed),
            wind_up,
            wall: reader.wall_along(middle + waist, ahead, FARTHEST_WALL).map(|it| middle.x + it),
            middle,
            guard_tag: catalog.rules().combat.guard_tag.as_ref().and_then(|it| catalog.id(it).ok()),
            idle,
        })
    }

    pub fn catalog(&self) -> &Catalog {
        self.idle.catalog()
    }

    /// The moves that the attacker has from the start.
    pub fn own_moves(&self) -> impl Iterator<Item = (MoveId, &Move)> + Clone {
        let grants = self.idle.state.rows::<state::Grant>(ATTACKER);
        self.moves.iter().filter(|(_, it)| grants.iter().any(|grant| grant.ability == it.ability))
    }

    pub fn starts(&self, scene: Scene) -> impl Iterator<Item = Start> {
        self.gaps.iter().map(move |&gap| Start { scene, gap })
    }

    /// How far the victim is from the wall on each side, in steps that grow with the distance.
    pub fn room(&self, reader: CombatReader<'_>) -> [u8; 2] {
        let Some((wall, body)) = self.wall.zip(reader.body(VICTIM)) else { return [0; 2] };
        let (half, off_centre) = (wall - self.middle.x, body.position.x - self.middle.x);
        [half - off_centre, half + off_centre].map(|distance| {
            let gap = distance - reader.definition(body).radius;
            ROOM_STEPS.iter().filter(|&&it| gap > Num::ratio(it, 100)).count() as u8
        })
    }

    /// How many uses of the cheapest move a stock of meter and ammunition pays for.
    pub fn uses_in(&self, stock: Num) -> Num {
        (stock / self.meters.iter().map(|it| it.1).min().unwrap_or(Num::ONE)).floor()
    }

    /// Every scene that these rules tell apart, the plainest first.
    pub fn scenes(&self) -> Vec<Scene> {
        let (reader, combat) = (self.idle.reader(), &self.catalog().0.combat);
        let mut cases = combat.hits.values().flat_map(|it| &it.cases);
        let has_counter_hits = combat.reactions.iter().any(|it| !it.during.is_empty())
            || cases.any(|it| it.against.contains(&Situation::CounterHit));
        let mut poses = vec![Pose::Standing];
        poses.extend([Pose::Crouching, Pose::Airborne].into_iter().filter(|_| combat.side_on));
        poses.extend(has_counter_hits.then_some(Pose::CounterHit));
        for &AttributeValue { attribute, .. } in reader.state.rows(VICTIM) {
            let definition = &reader.catalog.attributes[attribute];
            let breaks = definition.on_empty.or(definition.on_full).is_some();
            poses.extend((breaks && definition.derived.is_none()).then_some(Pose::Worn(attribute)));
        }
        poses.extend(self.guard_tag.map(|_| Pose::Guarding));
        let places = [false, true].into_iter().filter(|&it| !it || self.wall.is_some());
        places
            .flat_map(|in_corner| poses.iter().map(move |&pose| Scene { in_corner, pose }))
            .collect()
    }

    /// Puts the two fighters in their places. The attacker faces along x.
    pub fn pose(&self, sim: &mut Simulation<G>, Start { scene, gap }: Start) {
        let reader = self.idle.reader();
        let [own, theirs] = [ATTACKER, VICTIM].map(|slot| {
            let pushbox = reader.body(slot).and_then(|it| reader.pushbox(slot, it));
            pushbox.map_or(Num::ZERO, |it| it.radius)
        });
        let x = self.wall.filter(|_| scene.in_corner).map_or(self.middle.x, |it| it - theirs);
        let y = self.middle.y + if scene.pose == Pose::Airborne { HOP[0] } else { Num::ZERO };
        edit(sim, |world| {
            let victim = world.engine.state.id(VICTIM);
            let behind = Vec3 { x: x - theirs - gap - own, ..self.middle };
            world.engine.place(ATTACKER, behind, Angle::ZERO);
            world.engine.place(VICTIM, Vec3 { x, y, ..self.middle }, Angle::HALF);
            match scene.pose {
                Pose::Standing | Pose::Crouching => {}
                Pose::Airborne => {
                    let rise =
                        (reader.catalog.combat.gravity * (HOP[1] - HOP[0]) * 2.into()).sqrt();
                    world.engine.edit_body(VICTIM, |body| body.velocity.y = rise);
                }
                Pose::CounterHit => world.activate(victim, self.wind_up),
                Pose::Guarding => {
                    self.guard_tag.into_iter().for_each(|it| world.add_tag(victim, it))
                }
                Pose::Worn(attribute) => {
                    let empties = reader.catalog.attributes[attribute].on_empty.is_some();
                    let bounds = &reader.catalog.attributes[attribute];
                    let bound = if empties { &bounds.min } else { &bounds.max }.as_ref();
                    let bound = bound
                        .map_or(Num::ZERO, |it| reader.evaluate(it, &Call::for_actor(victim, 1)));
                    let margin = if empties { NEARLY_NOTHING } else { -NEARLY_NOTHING };
                    world.set_base(victim, attribute, bound + margin);
                }
            }
        });
    }
}

fn edit<G: Game>(sim: &mut Simulation<G>, change: impl FnOnce(&mut World<'_, G>)) {
    sim.with_engine(|engine, _| {
        change(&mut World::new(engine));
        engine.check_late_requirements();
    });
}

fn middle(rules: &Rules) -> Vec3 {
    rules.combat.arena.as_ref().map_or(Vec3::ZERO, |arena| {
        let [min, max] = [arena.min, arena.max].map(Vec3::from);
        Vec3 { y: min.y, ..min.lerp(max, Num::HALF) }
    })
}

/// The game's rules, without anything that would cut a combo short from outside, such as rounds, AI
/// and death.
fn lab_rules(game: &Catalog, victim: &str) -> Result<Rules, Diagnostics> {
    let mut rules = game.rules().clone();
    let keeps_level = rules.combat.side_on;
    for mode in rules.modes.values_mut() {
        let Mode { pawn, ability_sets, spawn_effects, level, data, .. } = std::mem::take(mode);
        let level = level.filter(|_| keeps_level);
        *mode = Mode { pawn, ability_sets, spawn_effects, level, data, ..Mode::default() };
    }
    if !keeps_level {
        (rules.combat.level, rules.levels) = Default::default();
    }
    rules.actors.values_mut().for_each(|kind| kind.ai = None);
    (rules.game.players, rules.limits.outputs) = (Some([2, 2]), None);
    if rules.limits.actors != Limits::UNSET {
        rules.limits.actors = rules.limits.actors.max(2);
    }
    if let Some(&health) = game.health_attributes().first() {
        let sets = rules.attribute_sets.values_mut().chain([&mut rules.attributes]);
        for health in sets.filter_map(|set| set.get_mut(game.name(health))) {
            (health.min, health.on_empty) = (None, None);
        }
    }
    if rules.combat.hold_back_to_guard && rules.combat.guard_tag.is_none() {
        rules.tags.push(GUARD_TAG.to_owned());
        rules.combat.guard_tag = Some(GUARD_TAG.to_owned());
    }
    // A victim who guards always guesses right between high and low.
    let swings =
        rules.timelines.values_mut().flat_map(|it| &mut it.sections).flat_map(|it| &mut it.hits);
    for hit in swings.chain(rules.hits.values_mut()) {
        if matches!(hit.guard, Guard::Low | Guard::Overhead) {
            hit.guard = Guard::Any;
        }
    }
    add_wind_up(&mut rules, victim)?;
    Ok(rules)
}

/// The wind-up owns the tags that all of the victim's attacks own, which reactions may look for.
fn add_wind_up(rules: &mut Rules, victim: &str) -> Result<(), Diagnostics> {
    let kinds = rules.actors.keys().map(String::as_str);
    let kind = rules
        .actors
        .get(victim)
        .ok_or_else(|| Diagnostics::unknown("kind of actor", victim, kinds))?;
    let of_pawn = kind.pawn.iter().flat_map(|it| &rules.pawns[it].ability_sets);
    let sets = kind.ability_sets.iter().chain(of_pawn).map(|it| &rules.ability_sets[it]);
    let abilities = sets.flat_map(|it| &it.abilities).map(|it| &rules.abilities[&it.ability]);
    let swings =
        |name: &String| rules.timelines[name].sections.iter().any(|it| !it.hits.is_empty());
    let attacks = abilities.filter(|it| it.timeline.as_ref().is_some_and(swings));
    let owned_tags = attacks.map(|it| it.owned_tags.clone()).reduce(|mut shared, tags| {
        shared.retain(|it| tags.contains(it));
        shared
    });
    let hit = rules::Hit::with(|hit| {
        hit.frames = Some([WIND_UP_FRAMES; 2]);
        hit.sphere = Some(rules::Sphere::with(|it| it.radius = 1.into()));
    });
    let section = rules::Section::with(|it| {
        (it.name, it.length) = (WIND_UP.to_owned(), Time::Frames(WIND_UP_FRAMES.into()));
        it.hits.push(hit);
    });
    rules
        .timelines
        .insert(WIND_UP.to_owned(), rules::Timeline::with(|it| it.sections.push(section)));
    let ability = rules::Ability::with(|it| {
        (it.timeline, it.owned_tags) = (Some(WIND_UP.to_owned()), owned_tags.unwrap_or_default());
    });
    rules.abilities.insert(WIND_UP.to_owned(), ability);
    Ok(())
}

/// Plays until both fighters can act, and the timed effects that they spawned with have expired.
fn settle<G: Game>(
    sim: &mut Simulation<G>,
    middle: Vec3,
    wind_up: AbilityId,
) -> Result<(), Diagnostics> {
    let is_ready = |reader: CombatReader<'_>, slot| {
        reader.is_free(slot) && reader.takes_input(slot) && !reader.state.has::<Playback>(slot)
    };
    for frame in 0..SETTLING_FRAMES[1] {
        sim.step_with(&[], |world| {
            if frame == 0 {
                world.grant(world.engine.state.id(VICTIM), Grant::ability(wind_up));
            }
            for (slot, side, facing) in
                [(ATTACKER, -Num::ONE, Angle::ZERO), (VICTIM, Num::ONE, Angle::HALF)]
            {
                if world.engine.reader().takes_input(slot) {
                    world.engine.place(slot, Vec3 { x: middle.x + side, ..middle }, facing);
                }
            }
        });
        let is_at_rest = |slot| {
            let effects = sim.state.rows::<ActiveEffect>(slot);
            is_ready(sim.reader(), slot) && effects.iter().all(|it| it.ends == NEVER)
        };
        if frame >= SETTLING_FRAMES[0] && is_at_rest(ATTACKER) && is_at_rest(VICTIM) {
            break;
        }
    }
    match [(ATTACKER, "attacker"), (VICTIM, "victim")]
        .iter()
        .find(|it| !is_ready(sim.reader(), it.0))
    {
        Some((_, who)) => Err(Diagnostics::single(format!(
            "the {who} still cannot act {} frames after it has spawned, with no phase running",
            SETTLING_FRAMES[1]
        ))),
        None => Ok(()),
    }
}

fn meters(reader: CombatReader<'_>, slot: Slot, health: &[AttributeId]) -> Vec<(AttributeId, Num)> {
    let mut meters = Vec::new();
    for grant in reader.state.rows::<state::Grant>(slot) {
        let call = Call::for_actor(reader.state.id(slot), reader.grant_level(slot, grant));
        for cost in &reader.catalog.abilities[grant.ability].costs {
            if let CostResource::Attribute(attribute) = cost.resource
                && !health.contains(&attribute)
            {
                meters.push((attribute, reader.evaluate(&cost.amount, &call).max(NEARLY_NOTHING)));
            }
        }
    }
    meters.sort();
    meters.dedup_by_key(|it| it.0);
    meters
}

/// Sets a meter to `amount`, or else to its maximum if it has one.
fn fill<G: Game>(world: &mut World<'_, G>, slot: Slot, meter: AttributeId, amount: Option<Num>) {
    let (reader, actor) = (world.engine.reader(), world.engine.state.id(slot));
    let max = reader.catalog.attributes[meter].max.as_ref();
    let full =
        max.map(|it| reader.evaluate(it, &Call::for_actor(actor, reader.state.actor(slot).level)));
    amount.or(full).into_iter().for_each(|it| world.set_base(actor, meter, it));
}

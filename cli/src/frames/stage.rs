//! An empty stage on which one actor can try its moves on another.

use std::collections::{BTreeMap, BTreeSet};

use rollgas::math::{Angle, Num, Vec3};
use rollgas::rules::{Limits, Mode, Rules, Signal, Timeline};
use rollgas::*;

use super::probes::Probes;
use super::trial::{HOLD_BUTTON, Matchup};

/// Replaces holding back to guard, in a game that has no guard tag.
const GUARD_TAG: &str = "FrameData.Guarding";
/// A game with this many buttons has no room for [`HOLD_BUTTON`], so its moves are only tapped.
const MAX_BUTTONS: usize = 32;
/// Frames to wait for grants, pawns and items to take effect.
const SETTLING_FRAMES: u32 = 4;
/// How long abilities that start by themselves, such as drawing a weapon, may keep running.
const OPENING_FRAMES: u32 = 120;

/// The game's rules without anything that would disturb a measurement: walls, a greatest distance,
/// AI, phases, bots and spawn effects.
pub(super) struct TrainingStage {
    pub catalog: Catalog,
    /// The chosen mode, as it was before the stage emptied it. It supplies pawns and ability sets.
    mode: Mode,
    /// The first set that has each ability, and the first item that has one.
    sets: BTreeMap<AbilityId, AbilitySetId>,
    items: BTreeMap<AbilityId, ItemId>,
    /// The attributes whose loss is damage: health, and then any shield that is drained with it.
    health_attributes: Vec<AttributeId>,
    probes: Probes,
}

/// The actor that performs the move being measured.
#[derive(Clone, Copy)]
pub(super) enum Fighter<'a> {
    /// An actor of this kind, with its starting abilities.
    Kind(&'a str),
    /// A player's actor that is granted this ability, together with its ability set or item.
    WithAbility(AbilityId),
}

/// For each timeline, the index and name of each section that a button press can start, in order.
pub(super) type EntrySections<'a> = BTreeMap<&'a String, Vec<(usize, &'a str)>>;

pub(super) fn entry_sections(rules: &Rules) -> EntrySections<'_> {
    let retriggering = rules.abilities.values().filter(|it| it.retrigger);
    let retriggered: BTreeSet<_> = retriggering.filter_map(|it| it.timeline.as_ref()).collect();
    rules
        .timelines
        .iter()
        .map(|(name, it)| (name, entries_of(it, retriggered.contains(name))))
        .collect()
}

fn entries_of(Timeline { sections, .. }: &Timeline, retriggers: bool) -> Vec<(usize, &str)> {
    let place = |name: &String| sections.iter().position(|it| it.name == *name);
    let mut entry_sections = BTreeSet::from([0]);
    for (index, section) in sections.iter().enumerate() {
        entry_sections.extend(section.branches.values().filter_map(place));
        let next = section.combo.as_ref().map_or(Some((index + 1) % sections.len()), place);
        entry_sections.extend(next.filter(|_| retriggers));
    }
    entry_sections.into_iter().map(|index| (index, sections[index].name.as_str())).collect()
}

impl TrainingStage {
    /// Builds a stage on which each timeline starts at step `step` of its combo, if it has that
    /// many.
    pub fn new<G: Game>(
        game: &Catalog,
        mode: Option<&str>,
        entries: &EntrySections<'_>,
        step: usize,
    ) -> Result<Self, Diagnostics> {
        let mut rules = game.rules().clone();
        let names = || rules.modes.keys().map(String::as_str);
        let only = names().next().filter(|_| rules.modes.len() == 1);
        let mode = match mode.or(rules.game.default_mode.as_deref()).or(only) {
            Some(name) => (rules.modes.get(name).cloned())
                .ok_or_else(|| Diagnostics::unknown("mode", name, names()))?,
            None => Mode::default(),
        };
        rules.modes.values_mut().for_each(|mode| *mode = Mode::default());
        rules.actors.values_mut().for_each(|kind| kind.ai = None);
        (rules.combat.arena, rules.combat.walls) = (None, Vec::new());
        (rules.combat.level, rules.levels) = Default::default();
        rules.combat.max_distance = None;
        let probes = Probes::add_to(&mut rules);
        if rules.limits.actors != Limits::UNSET {
            rules.limits.actors = (rules.limits.actors + 2).min(60_000);
        }
        if rules.combat.hold_back_to_guard && rules.combat.guard_tag.is_none() {
            rules.tags.push(GUARD_TAG.to_owned());
            rules.combat.guard_tag = Some(GUARD_TAG.to_owned());
        }
        if rules.game.buttons.len() < MAX_BUTTONS {
            rules.game.buttons.push(HOLD_BUTTON.to_owned());
            let waits = rules.abilities.values_mut().flat_map(|it| &mut it.waits);
            let releases = waits.filter(|it| it.on == Some(Signal::Release));
            releases.for_each(|it| it.button = Some(HOLD_BUTTON.to_owned()));
        }
        // Health loses its maximum, so that the dummy can be given enough to survive any hit.
        if let Some(&health) = game.health_attributes().first() {
            let sets = rules.attribute_sets.values_mut().chain([&mut rules.attributes]);
            sets.filter_map(|set| set.get_mut(game.name(health))).for_each(|it| it.max = None);
        }
        for (name, timeline) in &mut rules.timelines {
            let first = entries[name].get(step).map_or(0, |entry| entry.0);
            timeline.sections.rotate_left(first);
        }
        let catalog = Catalog::bake_for::<G>(rules)?;
        let rules = catalog.rules();
        let abilities = |set: &String| {
            rules.ability_sets[set]
                .abilities
                .iter()
                .map(|it| id::<AbilityId>(&catalog, &it.ability))
        };
        let (mut sets, mut items) = (BTreeMap::new(), BTreeMap::new());
        for set in rules.ability_sets.keys().rev() {
            sets.extend(abilities(set).map(|it| (it, id(&catalog, set))));
        }
        for (name, item) in rules.items.iter().rev() {
            items.extend(
                item.ability_sets.iter().flat_map(abilities).map(|it| (it, id(&catalog, name))),
            );
        }
        let health_attributes = catalog.health_attributes();
        Ok(Self { health_attributes, catalog, mode, sets, items, probes })
    }

    /// Spawns the fighter and a dummy of the first player's kind, and waits until both can act.
    pub fn matchup<G: Game>(&self, fighter: Fighter<'_>) -> Result<Matchup<G>, Diagnostics> {
        let rules = self.catalog.rules();
        let setup = Setup::players(rules.game.players.map_or(0, |[fewest, _]| fewest));
        let mut sim = Simulation::<G>::with_game(self.catalog.clone(), setup)
            .map_err(|error| Diagnostics::single(error.to_string()))?;
        let player = rules.game.player.0.first().map(String::as_str);
        let kind = match fighter {
            Fighter::Kind(kind) => Some(kind),
            Fighter::WithAbility(_) => player,
        };
        let mut pair = None;
        sim.step_with(&[], |world| {
            world.for_each_actor(World::remove_body);
            let attacker = self.spawn_fighter(world, kind, Team(0), Vec3::ZERO);
            let apart = Vec3::new(100.into(), Num::ZERO, Num::ZERO);
            pair = attacker.zip(self.spawn_fighter(world, player.or(kind), Team(1), apart));
        });
        let (attacker, dummy) = pair.ok_or_else(|| {
            Diagnostics::single("no room for an attacker and a dummy; raise `limits.actors`")
        })?;
        for frame in 0..OPENING_FRAMES {
            sim.step_with(&[], |world| {
                if let (Fighter::WithAbility(ability), 1) = (fighter, frame) {
                    self.grant_ability(world, attacker, ability);
                }
            });
            let is_idle = |id| sim.view().actor(id).is_none_or(|it| !is_starting_up(it));
            if frame >= SETTLING_FRAMES && is_idle(attacker) && is_idle(dummy) {
                break;
            }
        }
        Ok(Matchup::new(sim, attacker, dummy, self.health_attributes.clone(), self.probes.clone()))
    }

    fn id<I: Named>(&self, name: &str) -> I {
        id(&self.catalog, name)
    }

    fn spawn_fighter<G: Game>(
        &self,
        world: &mut World<'_, G>,
        kind: Option<&str>,
        team: Team,
        position: Vec3,
    ) -> Option<ActorId> {
        let rules = self.catalog.rules();
        let spawn = kind.map(|kind| Spawn::kind(self.id(kind))).unwrap_or_default();
        let actor = world.spawn(spawn.team(team).at(position, Angle::ZERO))?;
        let mut player_kinds =
            rules.game.player.0.iter().chain(self.mode.bots.iter().flat_map(|it| &it.kind.0));
        if kind.is_none_or(|kind| player_kinds.any(|it| it == kind)) {
            for set in &self.mode.ability_sets {
                world.grant(actor, Grant::set(self.id(set)));
            }
            let has_pawn = kind.is_some_and(|kind| rules.actors[kind].pawn.is_some());
            if let Some(pawn) = self.mode.pawn.as_ref().filter(|_| !has_pawn) {
                world.set_pawn(actor, self.id(pawn));
                world.respawn(actor);
            }
        }
        Some(actor)
    }

    /// Grants an ability through its item or ability set, if it has one, since those bring its
    /// ammunition and attributes.
    fn grant_ability<G: Game>(&self, world: &mut World<'_, G>, actor: ActorId, ability: AbilityId) {
        match (self.items.get(&ability), self.sets.get(&ability)) {
            (Some(&item), _) => {
                world.give_item(actor, item);
                world.equip(actor, item);
            }
            (None, Some(&set)) => _ = world.grant(actor, Grant::set(set)),
            (None, None) => _ = world.grant(actor, Grant::ability(ability)),
        }
    }
}

fn id<I: Named>(catalog: &Catalog, name: &str) -> I {
    catalog.id(name).expect("baking has checked the rules' names")
}

fn is_starting_up<G: Game>(actor: ActorView<'_, G>) -> bool {
    actor.animation().is_some() || actor.executions().any(|it| it.remaining.is_some())
}

//! Baking turns rules into tables. It never stops at an error, so that one run reports them all.

mod abilities;
mod actions;
mod ai;
mod attributes;
mod baker;
mod bodies;
mod boxes;
mod captures;
mod chains;
mod combat;
mod edge;
mod effects;
mod flow;
mod formulas;
mod game;
mod graph;
mod hit_values;
mod hits;
mod input;
mod items;
mod levels;
mod navmeshes;
mod numbers;
mod relationships;
mod seats;
mod short_paths;
mod source_readings;
mod standing;
mod tags;
mod timelines;
mod waits;

use std::sync::OnceLock;

use self::baker::Baker;
use super::names::CustomNames;
use super::{Features, Fingerprint, Query, Tables};
use crate::base::ids::*;
use crate::base::pad::Buttons;
use crate::data::rules::{self, Rules};
use crate::data::source::{KeyPath, Problem};

pub(crate) fn bake_query(rules: &Rules, query: &rules::Query) -> Result<Query, Vec<Problem>> {
    let custom = CustomNames::default();
    let mut baker = Baker::new(rules, &custom);
    baker.declare_tags();
    let query = baker.all_of(query);
    if baker.problems.is_empty() { Ok(query) } else { Err(baker.problems) }
}

pub(super) fn bake(mut rules: Rules, custom: &CustomNames) -> Result<Tables, Vec<Problem>> {
    rules.levels.values_mut().for_each(rules::Level::tidy);
    let mut baker = Baker::new(&rules, custom);
    baker.declare_names();
    if baker.too_many_definitions {
        return Err(baker.problems);
    }

    let settings = baker.settings();
    let limits = baker.limits();
    let curves = baker.named("curves", &rules.curves, Baker::curve);
    let mut attributes = baker.attributes();
    let mut effects = baker.named("effects", &rules.effects, Baker::effect);
    baker.default_body();
    baker.named_hits();
    let timelines = baker.named("timelines", &rules.timelines, Baker::timeline);
    let motions = baker.named("motions", &rules.motions, Baker::motion);
    let (mut abilities, cooldowns) = baker.abilities(&timelines);
    let relationships = baker.relationships(&mut abilities);
    let flow = baker.flow(&mut abilities);
    let failures = baker.failures(&rules.failures);
    let mut tags = baker.tags(&effects, &abilities);
    baker.link_effects(&mut effects, &attributes);
    baker.link_standing_effects(&mut effects, &mut attributes);
    baker.link_attributes(&mut attributes, &mut tags, &mut effects);
    let default_attributes = baker.default_attributes(&attributes);
    let ability_sets = baker.named("ability_sets", &rules.ability_sets, |baker, set| {
        baker.ability_set(set, &attributes)
    });
    let start_tables = baker.start_tables();
    let kinds = baker.kinds(&attributes, &default_attributes);
    let mut combat = baker.combat();
    let seats = baker.seats(&settings, &kinds);

    let Baker {
        names,
        mut captures,
        source_immunities,
        problems,
        longest_scan,
        value_uses,
        loadable_modes,
        unequips,
        ..
    } = baker;
    if !problems.is_empty() {
        return Err(problems);
    }
    navmeshes::assign(&mut combat, &kinds, &flow);
    let of_attackers = combat.reactions.iter_mut().filter(|it| it.attacker != Query::Always);
    of_attackers.zip(0..63).for_each(|(reaction, bit)| reaction.attacker_bit = Some(bit));
    let grants = ability_sets.values().flat_map(|it| &it.abilities);
    let inputs = grants
        .chain(effects.values().flat_map(|it| &it.grants_abilities))
        .filter_map(|it| it.input);
    let bound_buttons = inputs.fold(Buttons::default(), |all, it| all.union(it.into()));
    short_paths::find(&mut attributes, &mut effects);
    let longest_chain = chains::measure(&mut effects);
    source_readings::gather(&mut effects, &mut combat.hits, &mut captures);
    let mut hastened: super::Table<_, _> = cooldowns.values().map(|_| None).collect();
    for (id, ability) in abilities.iter() {
        if let Some(cooldown) = ability.cooldown.as_ref().filter(|it| it.rate.is_some()) {
            hastened[cooldown.id].get_or_insert(id);
        }
    }
    let commands = || abilities.values().flat_map(|it| &it.command);
    let uses = Features {
        auras: effects.values().any(|it| it.aura.is_some()),
        shields: effects.values().any(|it| it.absorbs.is_some()),
        effect_events: effects.values().any(|it| !it.on_event.is_empty()),
        resistances: effects.values().any(|it| it.resists.is_some()),
        taunts: effects.values().any(|it| it.forces_target),
        forced_walks: effects.values().any(|it| it.forces_walk.is_some()),
        time_rates: effects.values().any(|it| it.time_rate.is_some()),
        shared_pads: kinds.values().any(|it| it.shares_pad),
        chords: commands().any(|it| it.window > 0),
        negative_edges: commands().any(|it| it.negative_edge),
        cooldown_rates: hastened.values().any(Option::is_some),
        unequips,
        loadable_modes: loadable_modes.into_iter().collect(),
        hastened,
    };
    rules.tags.sort();
    rules.tags.dedup();
    let written = rules.limits;
    rules.limits = written.for_fingerprint();
    let fingerprint = Fingerprint::of(&rules).map_err(|error| {
        vec![Problem { path: KeyPath::default(), message: error.to_string(), help: None }]
    })?;
    rules.limits = written;
    Ok(Tables {
        rules,
        fingerprint,
        sources: Vec::new(),
        table_files: Vec::new(),
        value_uses,
        longest_scan,
        warnings: OnceLock::new(),
        names,
        custom: custom.clone(),
        settings,
        limits,
        reserved: written.reserved(),
        tags,
        attributes,
        default_attributes,
        curves,
        captures: captures.all,
        source_immunities,
        effects,
        longest_chain,
        bound_buttons,
        abilities,
        cooldowns,
        uses,
        timelines,
        motions,
        ability_sets,
        failures,
        relationships,
        start_tables,
        kinds,
        combat,
        flow,
        seats,
    })
}

impl Baker<'_> {
    /// Gives every name its id, so that definitions can refer to each other in any order.
    fn declare_names(&mut self) {
        let rules = self.rules;
        self.declare_tags();
        self.declare_attributes();
        self.declare_buttons();
        self.declare_waits();
        self.declare::<AttributeSetId, _>("attribute_sets", &rules.attribute_sets);
        self.declare::<TableId, _>("tables", &rules.tables);
        self.declare::<CurveId, _>("curves", &rules.curves);
        self.declare::<EffectId, _>("effects", &rules.effects);
        self.declare::<AbilityId, _>("abilities", &rules.abilities);
        self.declare::<TimelineId, _>("timelines", &rules.timelines);
        self.declare::<MotionId, _>("motions", &rules.motions);
        self.declare::<AbilitySetId, _>("ability_sets", &rules.ability_sets);
        self.declare::<RelationshipsId, _>("relationships", &rules.relationships);
        self.declare::<KindId, _>("actors", &rules.actors);
        self.declare::<HitId, _>("hits", &rules.hits);
        self.declare::<LevelId, _>("levels", &rules.levels);
        self.declare::<ModeId, _>("modes", &rules.modes);
        self.declare::<PawnId, _>("pawns", &rules.pawns);
        self.declare::<ItemId, _>("items", &rules.items);
        self.declare::<CommandId, _>("commands", &rules.commands);
    }
}

//! Warnings about actors and modes that start with more than `[limits]` allows.

use std::iter::Sum;

use super::Linter;
use crate::base::ids::{AbilitySetId, EffectId, ItemId, KindId, PawnId};
use crate::data::catalog::{AbilityGrant, AbilitySet, DurationPolicy, Table, Tables};
use crate::data::rules::Policy;
use crate::data::source::{KeyPath, Problem};

/// How many grants, lasting effects and endless passives a definition puts on one actor.
#[derive(Clone, Copy, Default)]
struct Needs([usize; 3]);

impl Needs {
    fn zip(self, other: Self, join: fn(usize, usize) -> usize) -> Self {
        Self(std::array::from_fn(|it| join(self.0[it], other.0[it])))
    }

    fn of_grants(tables: &Tables, grants: &[AbilityGrant]) -> Self {
        let abilities = grants.iter().map(|it| &tables.abilities[it.ability]);
        let passives = abilities.filter(|it| {
            it.policy == Policy::OnSpawn && it.duration == Some(DurationPolicy::Infinite)
        });
        Self([grants.len(), 0, passives.count()])
    }
}

impl Sum for Needs {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, it| sum.zip(it, usize::saturating_add))
    }
}

impl Linter<'_> {
    pub(super) fn check_room(&mut self) {
        let tables = self.tables;
        let effects: Table<EffectId, Needs> = (tables.effects.values())
            .map(|it| {
                let own = Needs([0, usize::from(it.duration != DurationPolicy::Instant), 0]);
                [own, Needs::of_grants(tables, &it.grants_abilities)].into_iter().sum()
            })
            .collect();
        let of_set = |set: &AbilitySet| {
            set.effects
                .iter()
                .map(|&it| effects[it])
                .chain([Needs::of_grants(tables, &set.abilities)])
                .sum()
        };
        let sets: Table<AbilitySetId, Needs> = tables.ability_sets.values().map(of_set).collect();
        let with_sets = |ids: &[AbilitySetId], more: Option<Needs>| {
            ids.iter().map(|&it| sets[it]).chain(more).sum::<Needs>()
        };
        let largest =
            |all: &mut dyn Iterator<Item = Needs>| all.reduce(|a, b| a.zip(b, usize::max));
        let items: Table<ItemId, Needs> =
            tables.flow.items.values().map(|it| with_sets(&it.ability_sets, None)).collect();
        let pawns: Table<PawnId, Needs> = (tables.flow.pawns.values())
            .map(|it| {
                with_sets(&it.ability_sets, largest(&mut it.items.iter().map(|&it| items[it])))
            })
            .collect();
        let kinds: Table<KindId, Needs> = tables
            .kinds
            .values()
            .map(|it| with_sets(&it.ability_sets, it.pawn.map(|it| pawns[it])))
            .collect();

        // Each level includes the one before, so only the first that overflows is reported.
        let before = self.found.len();
        sets.iter().for_each(|(id, &it)| self.require_room(self.path("ability_sets", id, &[]), it));
        if self.found.len() == before {
            items.iter().for_each(|(id, &it)| self.require_room(self.path("items", id, &[]), it));
            pawns.iter().for_each(|(id, &it)| self.require_room(self.path("pawns", id, &[]), it));
            kinds.iter().for_each(|(id, &it)| self.require_room(self.path("actors", id, &[]), it));
        }
        let parts_fit = self.found.len() == before;

        // A mode gives its pawn only to the kinds that name none.
        let [with_pawn, without_pawn] = [true, false].map(|has_pawn| {
            let players = tables.settings.player_kinds.iter().copied();
            largest(
                &mut players
                    .filter(|&it| tables.kinds[it].pawn.is_some() == has_pawn)
                    .map(|it| kinds[it]),
            )
        });
        let without_pawn = without_pawn.or(with_pawn.is_none().then(Needs::default));
        for (id, mode) in tables.flow.modes.iter() {
            let plus_pawn = |needs| [needs].into_iter().chain(mode.pawn.map(|it| pawns[it])).sum();
            let bots = mode.bots.iter().flat_map(|it| &it.0).map(|&it| {
                if tables.kinds[it].pawn.is_some() { kinds[it] } else { plus_pawn(kinds[it]) }
            });
            let seat = largest(
                &mut [with_pawn, without_pawn.map(plus_pawn)].into_iter().flatten().chain(bots),
            );
            if parts_fit {
                self.require_room(self.path("modes", id, &[]), with_sets(&mode.ability_sets, seat));
            }
            let seats =
                mode.bots.as_ref().map_or(0, |it| it.1).max(*tables.settings.players.start());
            let actors = mode.actors.len() + usize::from(seats);
            self.require_limit(
                self.path("modes", id, &[]),
                actors,
                "actors",
                ("actors", tables.limits.actors),
            );
        }
    }

    fn require_room(&mut self, path: KeyPath, Needs([grants, effects, passives]): Needs) {
        let limits = self.tables.limits;
        self.require_limit(
            path.clone(),
            grants,
            "abilities on one actor",
            ("grants", limits.grants),
        );
        self.require_limit(
            path.clone(),
            effects,
            "lasting effects on one actor",
            ("effects", limits.effects),
        );
        self.require_limit(
            path,
            passives,
            "passives running at once",
            ("executions", limits.executions),
        );
    }

    fn require_limit(
        &mut self,
        path: KeyPath,
        needed: usize,
        what: &str,
        (key, limit): (&str, u16),
    ) {
        if needed > usize::from(limit) {
            let message = format!("this needs {needed} {what}, and `limits.{key}` allows {limit}");
            self.found.push(Problem { path, message, help: None });
        }
    }
}

//! Baking relationship tables.
//!
//! The `ability` query of an entry is its subject. Each ability lists the subjects that it matches,
//! and a step looks those up in the actor's table, so a table's length costs next to nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::baker::Baker;
use crate::base::ids::{AbilityId, RelationshipsId, TagId};
use crate::data::catalog::{Ability, Query, SubjectId, Table, TagRules};
use crate::data::rules::{NetPolicy, Relationship};

/// How many query tests count as one derived entry, since a test costs far less than an entry.
const TESTS_PER_LINK: usize = 32;

type Relationships = Table<RelationshipsId, Vec<(SubjectId, TagRules)>>;

impl<'r> Baker<'r> {
    pub(super) fn relationships(
        &mut self,
        abilities: &mut Table<AbilityId, Ability>,
    ) -> Relationships {
        let mut subjects = BTreeMap::new();
        let tables = self.named("relationships", &self.rules.relationships, |baker, table| {
            let mut by_subject = BTreeMap::<_, Vec<_>>::new();
            for (subject, rules) in baker.items(table, Self::relationship) {
                let next = SubjectId(subjects.len() as u32);
                by_subject.entry(*subjects.entry(subject).or_insert(next)).or_default().push(rules);
            }
            by_subject.into_iter().map(|(subject, all)| (subject, joined(&all))).collect()
        });

        let tests: usize = subjects.keys().map(Query::size).sum();
        let mut known = BTreeMap::<Vec<TagId>, Arc<[SubjectId]>>::new();
        for ability in abilities.values_mut().filter(|_| tests > 0) {
            let matched = known.entry(ability.tags.clone()).or_insert_with_key(|tags| {
                let cost = (tests * tags.len().max(1)).div_ceil(TESTS_PER_LINK);
                let fits = self.at("relationships", |baker| baker.derive(cost));
                let matched =
                    subjects.iter().take_while(|_| fits).filter(|it| it.0.matches(&tags[..]));
                let matched: BTreeSet<_> = matched.map(|it| *it.1).collect();
                self.at("relationships", |baker| baker.derive(matched.len()));
                matched.into_iter().collect()
            });
            ability.subjects = Arc::clone(matched);
        }
        self.check_local_abilities(abilities, &tables);
        tables
    }

    fn relationship(&mut self, entry: &'r Relationship) -> Option<(Query, TagRules)> {
        if entry.ability.is_none() {
            self.error(
                "a relationship needs `ability`, the tags of the abilities that it applies to",
            );
        }
        let rules = TagRules {
            requires: self.requires_and_blocked_by(
                ["requires", "blocked_by"],
                &entry.requires,
                &entry.blocked_by,
            ),
            cancels: self.selection("cancels", &entry.cancels),
            blocks: self.selection("blocks", &entry.blocks),
        };
        Some((self.selection("ability", &entry.ability), rules))
    }

    fn check_local_abilities(
        &mut self,
        abilities: &Table<AbilityId, Ability>,
        tables: &Relationships,
    ) {
        let acts = |it: &TagRules| it.cancels != Query::Never || it.blocks != Query::Never;
        let acting: BTreeSet<_> =
            tables.values().flatten().filter(|it| acts(&it.1)).map(|it| it.0).collect();
        for (id, ability) in abilities.iter().filter(|it| it.1.net == NetPolicy::LocalOnly) {
            if ability.subjects.iter().any(|it| acting.contains(it)) {
                let name = self.names.name(id).to_owned();
                let message = "a `local_only` ability may only raise cues, and a relationship \
                    gives this one `cancels` or `blocks`";
                self.at("abilities", |baker| baker.require(false, &name, message));
            }
        }
    }
}

fn joined(all: &[TagRules]) -> TagRules {
    TagRules {
        requires: Query::all(all.iter().map(|it| it.requires.clone())),
        cancels: Query::any(all.iter().map(|it| it.cancels.clone())),
        blocks: Query::any(all.iter().map(|it| it.blocks.clone())),
    }
}

//! A scenario's `combos`. The combo lab tries each in its own match, apart from the scenario's.

use std::collections::BTreeMap;

use super::files::problem_at;
use super::format;
use super::resolver::Resolver;
use crate::api::Game;
use crate::data::source::{Diagnostics, KeyPath, Problem};
use crate::lab::{Lab, Matchup};

pub(super) struct Combos<G: Game> {
    labs: BTreeMap<Matchup, Lab<G>>,
    entries: Vec<(KeyPath, Matchup, format::Combo)>,
}

fn first_message(faults: &Diagnostics) -> String {
    let fault = faults.iter().next();
    let help = fault.and_then(|it| it.help()).map(|it| format!("; {it}"));
    format!("{}{}", fault.map_or("", |it| it.message()), help.unwrap_or_default())
}

impl<G: Game> Combos<G> {
    pub fn read(resolver: &mut Resolver<'_>, table: &format::Table) -> Self {
        let mut combos = Self { labs: BTreeMap::new(), entries: Vec::new() };
        resolver.each("combos", &table.combos, |resolver, entry| {
            let format::Combo { actor, against, mode, meter, bursts, .. } = entry.clone();
            let matchup =
                Matchup { actor, against, mode: mode.or(table.mode.clone()), meter, bursts };
            if !combos.labs.contains_key(&matchup) {
                match Lab::new(resolver.catalog, &matchup) {
                    Ok(lab) => _ = combos.labs.insert(matchup.clone(), lab),
                    Err(faults) => return resolver.fault(first_message(&faults)),
                }
            }
            if let Err(faults) = combos.labs[&matchup].check_notation(&entry.notation) {
                resolver.at("notation", |it| it.fault(first_message(&faults)));
            }
            combos.entries.push((resolver.path.clone(), matchup, entry.clone()));
        });
        combos
    }

    pub fn failures(&self) -> Vec<Problem> {
        let mut failures = Vec::new();
        for (path, matchup, expected) in &self.entries {
            let mut fail = |key, message| failures.push(problem_at(path, key, message));
            let trial = match self.labs[matchup].try_combo(&expected.notation) {
                Ok(trial) => trial,
                Err(faults) => {
                    fail("notation", first_message(&faults));
                    continue;
                }
            };
            match (&trial.drop, expected.connects.unwrap_or(true)) {
                (Some(drop), true) => {
                    let name = trial.steps.get(drop.step).map_or("", |it| &it.name);
                    fail(
                        "notation",
                        format!(
                            "the combo drops at move {}: {name} {}",
                            drop.step + 1,
                            drop.reason
                        ),
                    );
                    continue;
                }
                (None, false) => {
                    fail("connects", "expected the combo to drop, but it connects".to_owned())
                }
                _ => {}
            }
            let (hits, damage) = (trial.combo.hits, trial.combo.damage);
            if let Some(wanted) = expected.hits.filter(|&it| it != hits) {
                fail("hits", format!("hits: expected {wanted}, found {hits}"));
            }
            if let Some(wanted) = expected.damage.filter(|it| it.snap() != damage.snap()) {
                fail("damage", format!("damage: expected {wanted}, found {}", damage.snap()));
            }
        }
        failures
    }
}

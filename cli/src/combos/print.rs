//! Combos and findings as text.

use std::fmt;

use rollgas::lab::{Combo, Findings, Trial};

use super::{ComboChange, ComboReport, CombosReport};
use crate::printable;

fn count(count: impl Into<u32>, unit: &str) -> String {
    match count.into() {
        1 => format!("1 {unit}"),
        count => format!("{count} {unit}s"),
    }
}

fn hits(combo: &Combo) -> String {
    let is_blocked = combo.scene.split(' ').any(|it| it == "guarding");
    count(combo.hits, if is_blocked { "blocked hit" } else { "hit" })
}

/// Such as "3 hits, 150 damage, costs 25 Meter, +4 afterwards".
fn figures(combo: &Combo) -> String {
    let mut parts = vec![hits(combo), format!("{} damage", combo.damage.snap())];
    parts.extend(combo.kills.then(|| "kills from full health".to_owned()));
    parts.extend(
        combo.cost.iter().map(|(name, it)| format!("costs {} {}", it.snap(), printable(name))),
    );
    parts.extend(combo.advantage.map(|it| format!("{it:+} afterwards")));
    parts.join(", ")
}

impl fmt::Display for ComboReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Trial { combo, steps, drop, .. } = &self.trial;
        let width = steps.iter().map(|it| printable(&it.name).chars().count()).max().unwrap_or(0);
        // A long loop that drops early would otherwise bury the drop under its remaining moves.
        let reached = steps.iter().take_while(|it| it.frame.or(it.window).is_some()).count();
        let shown = if steps.len() - reached > 4 { reached + 1 } else { steps.len() };
        for step in &steps[..shown] {
            let kind = if step.is_cancel { "cancel" } else { "link" };
            let timing = match (step.frame, step.window) {
                (Some(frame), Some(window)) => {
                    format!("frame {frame:>4}, {kind} with a window of {}", count(window, "frame"))
                }
                (Some(frame), None) => format!("frame {frame:>4}"),
                (None, Some(_)) => "drops".to_owned(),
                (None, None) => "not reached".to_owned(),
            };
            writeln!(f, "{:width$}  {timing}", printable(&step.name))?;
        }
        if shown < steps.len() {
            writeln!(f, "... and {} more moves that were not reached", steps.len() - shown)?;
        }
        if !self.trial.is_exhaustive {
            writeln!(f, "There were too many timings to try them all, so a better one may exist.")?;
        }
        match drop {
            None if combo.gap > 0.into() => {
                write!(f, "Connects, from a gap of {} m: {}.", combo.gap, figures(combo))
            }
            None => write!(f, "Connects: {}.", figures(combo)),
            Some(drop) => {
                let name = steps.get(drop.step).map_or("", |it| &it.name);
                let why = printable(&format!("{name} {}", drop.reason));
                write!(f, "Drops at move {}, after {}: {why}.", drop.step + 1, hits(combo))
            }
        }
    }
}

impl fmt::Display for CombosReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Findings {
            combos,
            infinites,
            block_infinites,
            complete,
            cut_short,
            bounds,
            situations,
            frames,
            ..
        } = &self.findings;
        if let Some(changes) = &self.changes {
            changes.iter().try_for_each(|it| writeln!(f, "{it}"))?;
            writeln!(f, "{} to the best combos.\n", count(changes.len() as u32, "change"))?;
        } else if !self.checks_infinites && !combos.is_empty() {
            let title = if infinites.is_empty() {
                "The best"
            } else {
                "With an infinite, none is the best. Some"
            };
            writeln!(f, "{title} combos of {}:\n  Damage  Hits  Combo", printable(&self.actor))?;
            for Combo { damage, hits, notation, cost, .. } in combos {
                let cost: String =
                    cost.iter().map(|(name, it)| format!("  ({} {name})", it.snap())).collect();
                writeln!(
                    f,
                    "  {:>6}  {hits:>4}  {}",
                    damage.snap().to_string(),
                    printable(&format!("{notation}{cost}"))
                )?;
            }
            writeln!(f)?;
        }
        let kills = combos.iter().filter(|it| it.kills).collect();
        let lists: [(_, Vec<_>); 3] = [
            ("Infinites", infinites.iter().collect()),
            ("Block strings that loop with no gap", block_infinites.iter().collect()),
            ("Other combos that kill from full health", kills),
        ];
        for (title, list) in lists {
            let nothing = if *complete { " none" } else { " not known" };
            writeln!(f, "{title}:{}", if list.is_empty() { nothing } else { "" })?;
            list.iter().try_for_each(|it| writeln!(f, "  {}", printable(&it.notation)))?;
        }
        if !self.exported.is_empty() {
            writeln!(f, "Wrote {}.", count(self.exported.len() as u32, "scenario"))?;
        }
        for notation in &self.not_exported {
            writeln!(
                f,
                "No scenario was written for this, as its timing was not found again: {}",
                printable(notation)
            )?;
        }
        let work = format!("{situations} situations, {frames} frames");
        match cut_short {
            Some(why) => {
                write!(f, "\nThe search is NOT complete: {} ({work}). Its bounds:", printable(why))?
            }
            None => write!(f, "\nThe search is complete ({work}), within these bounds:")?,
        }
        bounds.iter().try_for_each(|it| write!(f, "\n  - {}", printable(it)))
    }
}

impl fmt::Display for ComboChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let any = self.after.as_ref().or(self.before.as_ref());
        let what = if self.is_infinite {
            "an infinite".to_owned()
        } else {
            format!("from {}", any.map_or("", |it| &it.starter))
        };
        write!(f, "{}", printable(&format!("{}, {what}", self.actor)))?;
        for (label, combo) in [("before", &self.before), ("after ", &self.after)] {
            let text = match combo {
                Some(it) if self.is_infinite => it.notation.clone(),
                Some(it) => format!(
                    "{} ({}, {} damage)",
                    it.notation,
                    count(it.hits, "hit"),
                    it.damage.snap()
                ),
                None => "not found".to_owned(),
            };
            write!(f, "\n  {label}  {}", printable(&text))?;
        }
        Ok(())
    }
}

//! `rollgas combo` and `rollgas combos`

mod export;
mod print;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::value_parser;
use rollgas::lab::{Combo, Findings, Lab, Matchup, SearchOptions, Trial};
use rollgas::math::Num;
use rollgas::{Catalog, Diagnostics, Game};
use serde::Serialize;

use crate::writer::check_folder;
use crate::{Report, Status, load_game};

const MILLION: u64 = 1_000_000;

/// Who attacks whom, for [`combo`] and [`combos`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct MatchupArgs {
    /// The attacker's kind, from `[actors]` [default: the first player's kind]
    #[arg(long, value_name = "KIND")]
    pub actor: Option<String>,
    /// The victim's kind, from `[actors]` [default: the first player's kind]
    #[arg(long, value_name = "KIND")]
    pub against: Option<String>,
    /// The mode from which the fighters get their pawn and abilities [default: the game's default
    /// mode]
    #[arg(long)]
    pub mode: Option<String>,
    /// The attacker's starting amount of each attribute that its moves cost, such as super meter
    /// [default: full]
    #[arg(long, value_name = "N")]
    pub meter: Option<Num>,
    /// Also let the victim escape with moves that have a cost or a cooldown of over 2 seconds, such
    /// as a burst
    #[arg(long)]
    pub bursts: bool,
}

/// The arguments of [`combo`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct ComboArgs {
    /// A rules file or folder, or the name of a built-in game
    pub game: String,
    /// The combo, written as inputs or as ability names, such as "2M, 5H xx 236L"
    pub notation: String,
    /// The two fighters.
    #[command(flatten)]
    pub matchup: MatchupArgs,
}

/// The arguments of [`combos`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct CombosArgs {
    /// A rules file or folder, or the name of a built-in game
    pub game: String,
    /// The two fighters.
    #[command(flatten)]
    pub matchup: MatchupArgs,
    /// Exit with status 1 if there is an infinite combo, or if the search stops before it is
    /// complete
    #[arg(long)]
    pub infinite: bool,
    /// Write a scenario test for each result into this folder
    #[arg(long, value_name = "DIR")]
    pub export: Option<PathBuf>,
    /// Let --export overwrite files that an earlier export did not write
    #[arg(long, requires = "export")]
    pub force: bool,
    /// Compare with this earlier version of the game, and show how each character's best combos
    /// changed
    #[arg(long, value_name = "OTHER")]
    pub against_rules: Option<String>,
    /// Also try whiffed moves, walking back, and any number of moves between two hits
    #[arg(long)]
    pub thorough: bool,
    /// Stop the search after it has simulated N million frames [default: 200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub budget: Option<u32>,
    /// How many threads to use. This does not affect the results [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub threads: Option<u16>,
}

/// The result of trying a combo.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ComboReport {
    /// Whether the combo connects, its hits and damage, and the timing of each move.
    #[serde(flatten)]
    pub trial: Trial,
}

/// What a search found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CombosReport {
    /// The attacker's kind.
    pub actor: String,
    /// The combos and infinites, and whether the search was complete.
    #[serde(flatten)]
    pub findings: Findings,
    /// What has changed since the `--against-rules` game, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<ComboChange>>,
    /// The paths of the scenarios that `--export` wrote.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exported: Vec<String>,
    /// The notation of each result that `--export` skipped, because no timing was found that makes
    /// it connect.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_exported: Vec<String>,
    #[serde(skip)]
    checks_infinites: bool,
}

/// A combo that a patch has changed, added or removed. It is either an infinite, or the best combo
/// from one opening move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ComboChange {
    /// The attacker's kind.
    pub actor: String,
    /// Whether the change is to an infinite.
    pub is_infinite: bool,
    /// The combo in the earlier game. `None` if there was none.
    pub before: Option<Combo>,
    /// The combo in the later game. `None` if there is none.
    pub after: Option<Combo>,
}

impl MatchupArgs {
    fn of(&self, actor: Option<&String>) -> Matchup {
        let mut matchup = Matchup::default();
        (matchup.actor, matchup.against) = (actor.cloned(), self.against.clone());
        (matchup.mode, matchup.meter, matchup.bursts) =
            (self.mode.clone(), self.meter, self.bursts);
        matchup
    }
}

/// Tries a combo, and finds its timing.
///
/// # Errors
/// The rules have errors, or the notation cannot be parsed.
pub fn combo<G: Game>(args: &ComboArgs) -> Result<ComboReport, Diagnostics> {
    let lab =
        Lab::<G>::new(&load_game::<G>(&args.game)?, &args.matchup.of(args.matchup.actor.as_ref()))?;
    Ok(ComboReport { trial: lab.try_combo(&args.notation)? })
}

/// Searches for the best combos and for infinites. `progress` is called with the number of
/// situations explored, and the number found so far.
///
/// # Errors
/// The rules of either game have errors, or the scenarios cannot be written.
pub fn combos<G: Game>(
    args: &CombosArgs,
    mut progress: impl FnMut(usize, usize),
) -> Result<CombosReport, Diagnostics> {
    let game = load_game::<G>(&args.game)?;
    let earlier = args.against_rules.as_deref().map(load_game::<G>).transpose()?;
    args.export.as_deref().map(check_folder).transpose()?;
    let mut options = SearchOptions::default();
    options.thorough = args.thorough;
    options.budget = args.budget.map_or(options.budget, |it| u64::from(it) * MILLION);
    options.threads = args.threads.map_or(options.threads, usize::from);
    let mut search = |game: &Catalog, actor: Option<&String>| {
        let lab = Lab::<G>::new(game, &args.matchup.of(actor))?;
        let findings = lab.search(&options, |it| {
            progress(it.explored, it.found);
            ControlFlow::Continue(())
        });
        Ok::<_, Diagnostics>((lab, findings))
    };

    let players = &game.rules().game.player.0;
    let actor = args.matchup.actor.as_ref().or(players.first());
    let (lab, mut findings) = search(&game, actor)?;
    let mut changes = earlier.as_ref().map(|_| Vec::new());
    if let Some((earlier, changes)) = earlier.as_ref().zip(changes.as_mut()) {
        let mut kinds: Vec<_> =
            args.matchup.actor.as_ref().map_or(players.iter().collect(), |it| vec![it]);
        let mut seen = BTreeSet::new();
        kinds.retain(|&it| seen.insert(it));
        for kind in kinds {
            let after =
                if Some(kind) == actor { findings.clone() } else { search(&game, Some(kind))?.1 };
            let before = earlier
                .rules()
                .actors
                .contains_key(kind)
                .then(|| search(earlier, Some(kind)))
                .transpose()?;
            let before = before.map(|it| it.1).unwrap_or_default();
            let cut_short = after.cut_short.as_ref().or(before.cut_short.as_ref());
            if let Some(why) = cut_short.filter(|_| findings.complete) {
                (findings.complete, findings.cut_short) =
                    (false, Some(format!("for {kind}, {why}")));
            }
            changes.extend(compare(kind, before, after));
        }
    }
    let actor = actor.cloned().unwrap_or_default();
    let [exported, not_exported] = match &args.export {
        Some(folder) => export::write(folder, args, &game, &actor, &lab, &findings)?,
        None => Default::default(),
    };
    Ok(CombosReport {
        actor,
        findings,
        changes,
        exported,
        not_exported,
        checks_infinites: args.infinite,
    })
}

fn compare(actor: &str, before: Findings, after: Findings) -> Vec<ComboChange> {
    // With an infinite there is no best combo to compare.
    let has_best = before.infinites.is_empty() && after.infinites.is_empty();
    let mut pairs = BTreeMap::<_, [Option<Combo>; 2]>::new();
    for (side, findings) in [before, after].into_iter().enumerate() {
        for combo in findings.infinites.into_iter().chain(findings.block_infinites) {
            let key = (false, String::new(), combo.notation.clone());
            pairs.entry(key).or_default()[side] = Some(combo);
        }
        for combo in findings.best.into_iter().filter(|_| has_best) {
            let key = (true, combo.scene.clone(), combo.starter.clone());
            pairs.entry(key).or_default()[side] = Some(combo);
        }
    }
    let figures =
        |it: &Option<Combo>| it.as_ref().map(|it| (it.notation.clone(), it.hits, it.damage));
    let changed =
        pairs.into_iter().filter(|(_, [before, after])| figures(before) != figures(after));
    changed
        .map(|((is_finite, ..), [before, after])| ComboChange {
            actor: actor.to_owned(),
            is_infinite: !is_finite,
            before,
            after,
        })
        .collect()
}

impl Report for ComboReport {
    fn status(&self) -> Status {
        if self.trial.connects { Status::Success } else { Status::Failed }
    }
}

impl Report for CombosReport {
    fn status(&self) -> Status {
        let Findings { infinites, block_infinites, complete, .. } = &self.findings;
        let is_clean = infinites.is_empty() && block_infinites.is_empty() && *complete;
        if is_clean || !self.checks_infinites { Status::Success } else { Status::Failed }
    }
}

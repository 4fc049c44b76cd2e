//! Finding out why a written combo drops.

use std::cmp::Reverse;

use super::bout::{Bout, Choice, Entry, Victim};
use super::explore::{Explorer, LONGEST_WAIT, Plan, is_in_move};
use super::graph::{Graph, NodeId};
use super::moves::MoveId;
use super::stage::{ATTACKER, Stage, VICTIM};
use super::step::Step;
use crate::api::Game;
use crate::base::ids::{AbilityId, Frames};
use crate::base::refusal::Reason;
use crate::data::rules::MovePart;
use crate::sim::combat::CombatReader;
use crate::state::{Body, Combo, Playback};

/// How many of the timings that reach the last working move are examined.
const MOST_TRIED: usize = 32;
const BUDGET_FOR_EACH: u64 = 200_000;

/// Returns the step that drops, the reason, and how many frames late it is. `done` is the number of
/// steps that worked.
pub(super) fn explain<G: Game>(
    stage: &Stage<G>,
    steps: &[Step],
    graph: &Graph,
    done: usize,
) -> (usize, String, Option<Frames>) {
    let is_attack = |it: &Step| !it.whiffs && it.moves.iter().any(|&it| stage.moves[it].is_attack);
    let attack =
        (done..steps.len() - 1).find(|&it| is_attack(&steps[it])).unwrap_or(steps.len() - 2);
    let mut nodes: Vec<_> =
        graph.nodes().filter(|&it| graph[it].progress.steps_done() == done).collect();
    nodes.sort_by_key(|&it| Reverse(graph[it].progress.hits));
    nodes.truncate(MOST_TRIED);

    let mut explorer = Explorer::new(stage, Plan::Written(steps));
    explorer.is_patient = true;
    let lateness = nodes.iter().filter(|&&it| graph[it].progress.hits > 0).filter_map(|&node| {
        let (free_at, escape) = time_to_act(&mut explorer.bout, graph, node)?;
        graph.go_to(&mut explorer.bout, node);
        let (links, _) = explorer.explore(graph[node].progress, BUDGET_FOR_EACH);
        let lands_at = links
            .iter()
            .filter(|it| it.progress.steps_done() > attack)
            .map(|it| it.frames)
            .min()?;
        Some((lands_at.checked_sub(free_at).filter(|&it| it > 0)?, escape))
    });
    let late = lateness.min();
    let (step, reason) = match nodes.first() {
        Some(&node) => watch(&mut explorer.bout, steps, graph, node, attack),
        None => (attack, None),
    };
    match (reason, late) {
        (Some(reason), _) => (step, reason, None),
        (None, Some((frames, escape))) => {
            let way_out =
                escape.map(|it| format!(": the victim escapes with {}", stage.catalog().name(it)));
            let unit = if frames == 1 { "frame" } else { "frames" };
            (
                attack,
                format!("is {frames} {unit} too slow{}", way_out.unwrap_or_default()),
                Some(Frames(frames)),
            )
        }
        (None, None) => (attack, "is out of range".to_owned(), None),
    }
}

/// The frames until the victim can act if it is not hit again, and the ability that it escapes
/// with.
fn time_to_act<G: Game>(
    bout: &mut Bout<'_, G>,
    graph: &Graph,
    node: NodeId,
) -> Option<(u32, Option<AbilityId>)> {
    graph.go_to(bout, node);
    (0..LONGEST_WAIT).find_map(|frame| {
        let played = bout.step(Entry::Assumed(None), Victim::Resists, |_| {});
        played.is_over.then_some((frame, played.escape))
    })
}

/// Starts each step up to `attack` as soon as it can. Gives the step that fails, with any reason
/// other than time and distance.
fn watch<G: Game>(
    bout: &mut Bout<'_, G>,
    steps: &[Step],
    graph: &Graph,
    node: NodeId,
    attack: usize,
) -> (usize, Option<String>) {
    let (moves, catalog, progress) =
        (&bout.stage.moves, bout.stage.catalog(), graph[node].progress);
    graph.go_to(bout, node);
    let (mut next, mut before) = (usize::from(progress.step), bout.sim.compact_snapshot());
    let (mut reason, mut shortage) =
        ("is not granted to this attacker at that point".to_owned(), None);
    let mut refused_cancel = None::<String>;
    for frame in 0..LONGEST_WAIT / 2 {
        let (step, mut choice) = (&steps[next], None);
        let lacks_charge = |id: MoveId| {
            moves[id].charge.is_some_and(|(index, frames)| {
                u32::from(progress.charges[index]) + frame < u32::from(frames)
            })
        };
        before.copy_words(&bout.sim.state);
        bout.step(Entry::Assumed(None), Victim::Idles, |reader| {
            let is_in_time = reader.state.actor(VICTIM).is_stunned(reader.state.now())
                || !reader.is_free(VICTIM);
            let is_wanted = |id| next <= attack && step.moves.contains(&id);
            moves.for_each_at_hand(reader, ATTACKER, is_wanted, |id, refusal| match refusal {
                None if step.is_cancel && !is_in_move(moves, reader) => {
                    let why = refused_cancel.as_ref().map(|it| format!(": {it}"));
                    reason = format!("cannot cancel the move before it{}", why.unwrap_or_default());
                }
                None if lacks_charge(id) => {
                    shortage = Some((next, Some("has no time to charge".to_owned())))
                }
                None => (choice, shortage) = (Some(id), shortage.take().filter(|_| !is_in_time)),
                Some(refusal) if refusal.reason == Reason::Stunned => {}
                Some(refusal) => {
                    let why = catalog.explain(moves[id].ability, &refusal);
                    reason = format!("cannot start: {why}");
                    refused_cancel = Some(why);
                    // A meter may fill again later, which would look like a slow link.
                    if refusal.reason == Reason::Cost && shortage.is_none() {
                        shortage = Some((next, Some(reason.clone())));
                    }
                }
            });
        });
        if let Some(id) = choice {
            bout.sim.state.restore(&before);
            bout.step(Entry::Assumed(Some(Choice::Start(id))), Victim::Idles, |_| {});
            if !bout.has_started(id) {
                return (next, Some("loses to another move with the same input".to_owned()));
            }
            next += 1;
        }
        let reader = bout.sim.reader();
        if next > attack
            && (bout.hits().next().is_some()
                || reader.move_part(ATTACKER) == Some(MovePart::Active))
        {
            return shortage.unwrap_or((attack, immunity(bout, reader)));
        }
    }
    shortage.unwrap_or(if next > attack { (attack, None) } else { (next, Some(reason)) })
}

/// Why the active attack would pass through the victim at any range.
fn immunity<G: Game>(bout: &Bout<'_, G>, reader: CombatReader<'_>) -> Option<String> {
    let (combat, flags) = (&reader.catalog.combat, reader.body(VICTIM)?.flags);
    let swings = reader
        .state
        .first::<Playback>(ATTACKER)
        .iter()
        .flat_map(|it| &reader.catalog.section(it).moves.hits)
        .map(|it| it.1)
        .next();
    let hit = &combat.hits[swings.or(reader.state.projectiles.last().map(|it| it.hit))?];
    let spent = reader.state.first::<Combo>(VICTIM).map_or(0, |it| it.juggle_spent);
    let left = combat.juggle_points.saturating_sub(spent);
    Some(if bout.hits().next().is_some() {
        return None;
    } else if (flags.has(Body::LAUNCHED) || (flags.has(Body::DOWN) && hit.hits_downed))
        && hit.juggle_cost > left
    {
        format!("has no juggle points: it costs {}, and {left} are left", hit.juggle_cost)
    } else if flags.has(Body::DOWN) && !hit.hits_downed {
        "comes when the victim is on the ground".to_owned()
    } else if hit.throw && (flags.has(Body::STUNNED) || flags.has(Body::AIRBORNE)) {
        "is a throw, which cannot take a victim who is stunned or in the air".to_owned()
    } else if reader.state.matches(VICTIM, &combat.invulnerable) {
        "passes through a victim who is invulnerable".to_owned()
    } else {
        return None;
    })
}

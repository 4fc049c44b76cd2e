//! How the cost of a frame grows: each figure is a ratio of two times from one run.

#![expect(clippy::float_arithmetic, reason = "no simulation is here")]

use std::hint::black_box;

use rollgas::rules::Rules;

use crate::clock::{Figure, ROUNDS, SIZES, best_times};
use crate::matches;
use crate::peer::{DEPTH, Peer};
use crate::workload::WARM_UP_FRAMES;
use crate::{footprint, ours, scenery};

pub fn idle_against_busy(actors: u16, runs: u32) -> Figure {
    let mut busy = ours::busy(ours::rules(actors), actors);
    busy.play(WARM_UP_FRAMES);
    let games: [&mut dyn Peer; 2] = [&mut ours::idle(actors), &mut busy];
    let times = best_times(2, ROUNDS, 12 * runs, |game| games[game].step());
    times[0] / times[1]
}

pub fn standing_against_fighting(actors: u16, runs: u32) -> Figure {
    let mut games = [matches::bystanders(actors), matches::horde(actors)];
    let times = best_times(2, ROUNDS, 4 * runs, |game| games[game].step());
    times[0] / times[1]
}

pub fn ten_times_the_actors() -> (Figure, Figure) {
    let mut hordes = [1000, 10_000].map(matches::horde);
    hordes.iter_mut().for_each(|horde| horde.play(DEPTH));
    let mut largest = [0; 2];
    let times = best_times(2, 30, 2, |horde| {
        hordes[horde].rollback_frame();
        largest[horde] = hordes[horde].take_snapshot().max(largest[horde]);
    });
    (times[1] / times[0], largest[1] as Figure / largest[0] as Figure)
}

pub fn ten_times_the_rules() -> [Figure; 2] {
    let (actors, runs) = SIZES[1];
    let mut roomy = ours::rules(10 * actors);
    // These are ten times what rules that cap only their actors set aside.
    let it = &mut roomy.limits;
    (it.effects, it.executions, it.grants, it.projectiles, it.victims) = (320, 80, 640, 2560, 640);
    let rules = [ours::rules(actors), tenfold(ours::rules(actors)), roomy];
    let mut games = rules.map(|rules| ours::busy(rules, actors));
    games.iter_mut().for_each(|game| game.play(WARM_UP_FRAMES));
    let times = best_times(3, ROUNDS, runs, |game| games[game].rollback_frame());
    [times[1] / times[0], times[2] / times[0]]
}

/// Times the rollback frames of whole matches, since their frames differ.
pub fn larger_levels() -> [Figure; 3] {
    let games = [
        matches::keep(),
        matches::keep_with(scenery::wider_keep),
        matches::keep_with(scenery::finer_keep),
        matches::viking_with(|it| scenery::far_walls(it, 0)),
        matches::viking_with(|it| scenery::far_walls(it, 4096)),
    ];
    let times = best_times(games.len(), 5, 1, |game| {
        let mut peer = games[game].peer();
        peer.play(DEPTH);
        (DEPTH..600).for_each(|_| peer.rollback_frame());
    });
    [times[1] / times[0], times[2] / times[0], times[4] / times[3]]
}

/// The rules, with nine more of each tag, attribute, effect and ability, which nobody has.
fn tenfold(mut rules: Rules) -> Rules {
    let original = rules.clone();
    for copy in 1..10 {
        let renamed = |name: &String| format!("{name}{copy}");
        let attributes = original.attributes.keys().map(|it| (renamed(it), Default::default()));
        rules.attribute_sets.insert(format!("Set{copy}"), attributes.collect());
        rules.tags.extend(original.tags.iter().map(renamed));
        rules.effects.extend(original.effects.iter().map(|it| (renamed(it.0), it.1.clone())));
        rules.abilities.extend(original.abilities.iter().map(|it| (renamed(it.0), it.1.clone())));
    }
    rules
}

pub fn ten_times_the_sleepers() -> Figure {
    let games = [500, 5000].map(|count| (count, matches::among_sleepers(count)));
    let mut peers = games.each_ref().map(|it| it.1.peer());
    let mut times = [0.0; 2];
    peers.iter_mut().for_each(|peer| peer.play(2 * DEPTH));
    // The two fights are the same, so each round compares the same frames.
    for _ in 0..14 {
        let round = best_times(2, 4, 9, |game| peers[game].rollback_frame());
        times = [times[0] + round[0], times[1] + round[1]];
    }
    for (peer, (count, _)) in peers.iter().zip(games) {
        assert!(peer.sim.sleeping_bodies() >= count as usize, "the fight has left its clearing");
    }
    times[1] / times[0]
}

pub fn ten_times_the_pile() -> Figure {
    let mut piles = [2000, 20_000].map(matches::pile);
    let times = best_times(2, 4, 4, |pile| piles[pile].step(&[]));
    times[1] / times[0]
}

/// Recording a match of idle actors over playing it, and the replay.
pub fn recording() -> (Figure, Vec<u8>) {
    let mut replay = Vec::new();
    let times = best_times(2, 3, 1, |records| {
        let mut sim = footprint::idle_match();
        if records == 1 {
            replay = footprint::record(sim);
        } else {
            (0..footprint::IDLE_FRAMES).for_each(|_| sim.step(&[]));
            black_box(sim.checksum());
        }
    });
    (times[1] / times[0], replay)
}

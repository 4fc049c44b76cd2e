//! Match flow between peers.

use std::time::Duration;

use rollgas::ledger::{Change, Ledger};
use rollgas::netplay::{Conditions, Event, Netplay, Seat, Session, SimulatedNetwork};

use crate::deathmatch::{deathmatch, restless};
use crate::*;

const TICK: Duration = Duration::from_nanos(16_666_667);

struct Peer {
    sim: Simulation,
    netplay: Netplay,
    events: Vec<Event>,
}

/// Plays a peer for each player and then a spectator, showing `observe` each after each tick.
fn play_online(
    start: &Simulation,
    frames: u32,
    link: Conditions,
    pad: impl Fn(Frame, Player) -> Pad,
    mut observe: impl FnMut(usize, &Simulation),
) -> Vec<Peer> {
    let (network, players) = (SimulatedNetwork::new(link, 1), start.setup().player_count());
    let peer = |address| {
        let seats =
            (0..players).map(|at| if at == address { Seat::Local } else { Seat::Remote(at) });
        let session = match address {
            0 => Session::players(seats).spectator(players),
            _ if address < players => Session::players(seats),
            _ => Session::watching(0),
        };
        let netplay = Netplay::new(start, session, network.transport(address)).unwrap();
        let netplay = netplay.until(move |sim| sim.frame().0 >= frames);
        Peer { sim: start.clone(), netplay, events: Vec::new() }
    };
    let mut peers: Vec<_> = (0..=players).map(peer).collect();
    while !peers.iter().all(|peer| peer.netplay.is_finished()) {
        assert!(network.now() < TICK * frames * 20, "the match hangs");
        for (index, Peer { sim, netplay, events }) in peers.iter_mut().enumerate() {
            let local = netplay.local_players().iter();
            let inputs: Vec<_> = local.map(|&it| pad(netplay.input_frame(), it).into()).collect();
            events.extend(netplay.advance(sim, &inputs).unwrap());
            observe(index, sim);
        }
        network.advance(TICK);
    }
    peers
}

fn announced(peer: &Peer) -> Vec<(Frame, MatchResult)> {
    let decisions = peer.events.iter().filter_map(|event| match *event {
        Event::Decided { result, frame, .. } => Some((frame, result)),
        _ => None,
    });
    decisions.collect()
}

const TO_ONE_KILL: &str = "phases = [\"Playing\"]\nend_phase = \"Over\"\nscore_limit = 1";

#[test]
fn a_predicted_winning_kill_is_taken_back_whole_and_never_announced() {
    let start = simulation(&[DUEL, TO_ONE_KILL], Setup::players(2));
    let (fire, over) = (id(&start, "Fire"), id(&start, "Phase.Over"));
    // Player 1 steps half a metre aside just before the second shot, and shoots back much later.
    let pad = |frame: Frame, player: Player| match (player.0, frame.0) {
        (0, 10 | 30) | (1, 60 | 62) => Pad::default().holding(fire),
        (1, 26..=30) => Pad::default().stick(0, 127),
        (1, 40..=44) => Pad::default().stick(0, -127),
        (1, 45) => Pad::default().stick(-127, 0),
        _ => Pad::default(),
    };
    let mut seen = Vec::new();
    let link = Conditions::default().latency(TICK * 7);
    let peers = play_online(&start, 80, link, pad, |peer, sim| {
        let (view, dead) = (sim.view(), player(sim, 1).is_dead());
        let score = view.scores().next().unwrap().1;
        if peer == 0 && sim.frame().0 < 60 {
            seen.push((score, dead, view.kill_feed().count(), view.result()));
        }
    });
    seen.dedup();
    let (open, won) = ((0, false, 0, None), (1, true, 1, Some(MatchResult::Won(Team(0)))));
    assert_eq!(seen, [open, won, open]);
    let is_cancelled =
        |it: &Event| matches!(it, Event::Notice(it) if it.change == Change::Cancelled);
    assert_eq!(peers[0].events.iter().filter(|it| is_cancelled(it)).count(), 1);
    for peer in &peers {
        assert_eq!(announced(peer), [(Frame(63), MatchResult::Won(Team(1)))]);
        assert_eq!(peer.netplay.result(), Some(MatchResult::Won(Team(1))));
        assert!(peer.sim.view().game_actor().has(over));
    }
}

#[test]
fn a_ledger_in_a_loop_of_ones_own_holds_the_result_until_its_frame_is_final() {
    let mut sim = simulation(&[DUEL, "time_limit = 3"], Setup::players(2));
    let mut ledger = Ledger::new([], 0);
    let next_mode = id(&sim, "Duel");
    for _ in 0..4 {
        sim.step_with(&[], |world| {
            if world.frame() == Frame(2) {
                world.load_mode(Some(next_mode));
            }
        });
        ledger.record(&sim);
    }
    ledger.settle(Frame(2));
    assert_eq!(ledger.result(), None);
    ledger.settle(Frame(4));
    assert_eq!((ledger.result(), ledger.decided_on()), (Some(MatchResult::Draw), Some(Frame(2))));
    assert_eq!(sim.view().result(), None);
    ledger.clear();
    assert_eq!(ledger.result(), None);
}

#[test]
fn seven_hundred_rounds_a_minute_are_700_shots_at_any_latency() {
    let catalog = deathmatch(
        r#"
        items.Belt = { ability_sets = ["Belt"], stats = { "Magazine.Rifle" = 1000 } }
        ability_sets.Belt.abilities = [{ ability = "FireRifle", input = "Fire" }]
        pawns.Gunner.items = ["Belt"]
        modes.Range = { pawn = "Gunner", teams = 1 }"#,
    );
    let start = Simulation::new(catalog, Setup::players(2).mode("Range")).unwrap();
    let (fire, shot) = (id(&start, "Fire"), id(&start, "Cue.Shot.Rifle"));
    // The stick keeps changing, so that the others keep rolling back.
    let pad = |frame: Frame, player: Player| match player.0 {
        0 => Pad::default().holding(fire).stick((frame.0 / 20) as i8, 0),
        _ => Pad::default(),
    };
    for latency in [0, 60, 250] {
        let link = Conditions::default().latency(Duration::from_millis(latency)).loss_percent(5);
        for peer in play_online(&start, 3600, link, pad, |_, _| {}) {
            let is_shot = |event: &&Event| {
                matches!(event, Event::Notice(it) if matches!(it.change, Change::Started { .. })
                    && matches!(it.output, Output::Cue(cue) if cue.tag == shot))
            };
            assert_eq!(peer.events.iter().filter(is_shot).count(), 700, "at {latency} ms");
            assert_eq!(player(&peer.sim, 0).stat(id(&start, "Magazine.Rifle")), 300);
        }
    }
}

#[test]
fn four_peers_and_a_spectator_see_the_same_phases_and_end_on_one_checksum() {
    let catalog = deathmatch("");
    let start = Simulation::new(catalog.clone(), Setup::players(4)).unwrap();
    let pad = |frame, player| restless(&catalog, frame, player);
    let link = Conditions::default().latency(5 * TICK).jitter(TICK).loss_percent(10);
    let mut watches = vec![(PhaseWatch::prefix(id(&start, "Phase")), Vec::new()); 5];
    let peers = play_online(&start, 700, link, pad, |peer, sim| {
        let (watch, heard) = &mut watches[peer];
        watch.poll(sim.view(), |change| heard.push(change));
    });
    let mut straight = start.clone();
    Play::frames(700).inputs(pad).run(&mut straight, |_| {});
    let [warmup, playing] = ["Phase.Warmup", "Phase.Playing"].map(|it| id(&start, it));
    use PhaseChange::{Ended, Started};
    for (peer, (_, heard)) in peers.iter().zip(watches) {
        assert_eq!(peer.sim.checksum(), straight.checksum());
        assert_eq!(heard, [Started(warmup), Ended(warmup), Started(playing)]);
    }
    assert!(peers[..4].iter().all(|peer| peer.netplay.stats().rollbacks() > 20));
}

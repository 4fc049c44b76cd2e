//! Phases in turn, and those who watch them.

use crate::*;

#[test]
fn a_mode_runs_its_phases_in_turn_and_a_child_leaves_its_parent_running() {
    scenario(&[
        DUEL,
        r#"
        phases = ["Warmup", "Playing"]
        [scenario]
        steps = [
          { frame = 12, actor = "game", activate = "SuddenDeath" },
          { frame = 14, actor = "game", activate = "Over" },
          { frame = 16, actor = "game", end = "Over" },
        ]
        expect = [
          { frame = 0, actor = "game", running = ["Warmup"] },
          { frame = 9, actor = "game", running = ["Warmup"] },
          { frame = 10, actor = "game", running = ["Playing"], lacks = ["Phase.Warmup"] },
          { frame = 12, actor = "game", running = ["Playing", "SuddenDeath"] },
          { frame = 14, actor = "game", running = ["Over"], lacks = ["Phase.Playing"] },
          { frame = 17, actor = "game", running = ["Warmup"] },
        ]"#,
    ]);
}

#[test]
fn two_phases_with_one_tag_run_together() {
    scenario(&[r#"
        [abilities.Storm]
        phase = "Phase.Playing"
        duration = 5
        [scenario]
        steps = [{ frame = 0, actor = "game", activate = "Playing" }, { frame = 1, actor = "game", activate = "Storm" }]
        expect = [
          { frame = 1, actor = "game", running = ["Playing", "Storm"] },
          { frame = 6, actor = "game", running = ["Playing"], has = ["Phase.Playing"] },
        ]"#]);
}

#[test]
fn game_code_cannot_give_a_player_a_button_for_a_phase() {
    let rules = "[abilities.Late]\nphase = \"Phase.Over\"\nduration = 9\nnet = \"server_only\"";
    for phase in ["Over", "Late"] {
        let mut sim = simulation(&[rules], Setup::players(1));
        let (actor, phase, button) = (player(&sim, 0).id(), id(&sim, phase), id(&sim, "Fire"));
        let script = Play::frames(3)
            .at(0, |world| _ = world.grant(actor, Grant::ability(phase).input(button)))
            .inputs(
                |frame, _| {
                    if frame.0 == 1 { Pad::default().holding(button) } else { Pad::default() }
                },
            );
        play(&mut sim, &script);
        assert!(!player(&sim, 0).is_running(phase) && sim.view().phases().next().is_none());
    }
}

fn poll(watch: &mut PhaseWatch, sim: &Simulation) -> Vec<String> {
    let mut heard = Vec::new();
    watch.poll(sim.view(), |change| {
        heard.push(match change {
            PhaseChange::Started(tag) => format!("+{}", sim.catalog().name(tag)),
            PhaseChange::Ended(tag) => format!("-{}", sim.catalog().name(tag)),
            other => panic!("{other:?}"),
        });
    });
    heard
}

fn start(sim: &mut Simulation, phase: &str) {
    let phase = id(sim, phase);
    sim.step_with(&[], |world| world.activate(ActorId::GAME, phase));
}

#[test]
fn a_watch_matches_exactly_or_by_prefix_and_hears_at_once_of_what_is_running() {
    let mut sim = simulation(&[], Setup::players(0));
    let playing = id(&sim, "Phase.Playing");
    start(&mut sim, "Playing");
    start(&mut sim, "SuddenDeath");
    let (mut exact, mut prefix) = (PhaseWatch::exact(playing), PhaseWatch::prefix(playing));
    assert_eq!(poll(&mut exact, &sim), ["+Phase.Playing"]);
    assert_eq!(poll(&mut prefix, &sim), ["+Phase.Playing", "+Phase.Playing.SuddenDeath"]);
    assert!(poll(&mut prefix, &sim).is_empty());

    start(&mut sim, "Over");
    assert_eq!(poll(&mut exact, &sim), ["-Phase.Playing"]);
    assert_eq!(poll(&mut prefix, &sim), ["-Phase.Playing.SuddenDeath", "-Phase.Playing"]);
}

#[test]
fn a_watch_follows_a_rollback() {
    let mut sim = simulation(&[], Setup::players(0));
    let mut watch = PhaseWatch::prefix(id(&sim, "Phase"));
    start(&mut sim, "Playing");
    let before = sim.snapshot();
    poll(&mut watch, &sim);
    start(&mut sim, "Over");
    assert_eq!(poll(&mut watch, &sim), ["-Phase.Playing", "+Phase.Over"]);
    sim.restore(&before).unwrap();
    sim.step(&[]);
    assert_eq!(poll(&mut watch, &sim), ["-Phase.Over", "+Phase.Playing"]);
}

#[test]
fn a_watch_hears_of_a_phase_that_lasts_less_than_a_frame() {
    let mut sim = simulation(&["[abilities.Blink]\nphase = \"Phase.Over\""], Setup::players(0));
    let mut watch = PhaseWatch::prefix(id(&sim, "Phase"));
    poll(&mut watch, &sim);
    start(&mut sim, "Blink");
    assert_eq!(poll(&mut watch, &sim), ["+Phase.Over", "-Phase.Over"]);
}

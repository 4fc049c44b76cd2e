//! Choosing, loading and changing modes.

use crate::*;

const MODES: &str = r#"
    [ability_sets.Rich]
    effects = ["Purse"]
    [effects.Purse]
    duration = "infinite"
    modifiers = [{ attribute = "Coins", value = 7 }]
    [actors.Crate]
    body = {}

    [modes.Slow]
    load_time = 10
    pawn = "Trooper"
    ability_sets = ["Rich"]
    phases = ["Playing"]
    bots = { kind = "Bot", fill = 3 }
    actors = [{ kind = "Crate", position = [5, 0, 5] }]

    [modes.Plain]
    pawn = "Trooper"
    phases = ["Warmup"]
"#;

#[test]
fn the_callers_choice_comes_before_the_default_and_a_lone_mode_needs_neither() {
    let mode = |catalog: &Catalog, setup| {
        let sim = Simulation::new(catalog.clone(), setup).unwrap();
        sim.view().mode().map(|it| catalog.name(it).to_owned())
    };
    let rules = RULES.replace("game = {", "game = { default_mode = \"Plain\",") + MODES;
    let with_default = Catalog::parse(&rules).unwrap();
    assert_eq!(mode(&with_default, Setup::players(1).mode("Slow")).unwrap(), "Slow");
    assert_eq!(mode(&with_default, Setup::players(1)).unwrap(), "Plain");
    assert_eq!(mode(&catalog(&[DUEL]), Setup::players(1)).unwrap(), "Duel");
    assert_eq!(mode(&catalog(&[MODES]), Setup::players(1)), None);

    let error = Simulation::new(with_default, Setup::players(1).mode("Slo")).err().unwrap();
    assert!(error.to_string().contains("`Slow`"), "{error}");
}

#[test]
fn nobody_has_a_body_or_acts_until_the_mode_has_loaded() {
    scenario(&[
        MODES,
        r#"
        [scenario]
        players = 1
        mode = "Slow"
        steps = [
          { frame = 3, actor = "player0", press = "Wave" },
          { frame = 5, actor = "player0", release = "Wave" },
          { frame = 10, actor = "player0", press = "Wave" },
        ]
        expect = [
          { frame = 9, actor = "player0", running = [], abilities = ["Wave", "Radio"], attributes = { Coins = 0 } },
          { frame = 9, actor = "game", running = [] },
          { frame = 10, actor = "player0", running = ["Wave"], attributes = { Coins = 7 } },
          { frame = 10, actor = "game", running = ["Playing"] },
        ]"#,
    ]);
}

#[test]
fn each_load_state_is_reported_and_can_be_asked_for_at_any_time() {
    let mut sim = simulation(&[MODES], Setup::players(1));
    assert_eq!(sim.view().load_state(), LoadState::Unloaded);
    let slow = id(&sim, "Slow");
    let script = Play::frames(8)
        .at(1, |world| world.load_mode(Some(slow)))
        .at(20, |world| world.load_mode(None));
    let mut changes = Vec::new();
    for (state, actors) in
        [(LoadState::Loading, 1), (LoadState::Loaded, 4), (LoadState::Unloaded, 1)]
    {
        changes.extend(play(&mut sim, &script).into_iter().filter_map(|(frame, it)| match it {
            Output::Mode { state, .. } => Some((frame, state)),
            _ => None,
        }));
        assert_eq!((sim.view().load_state(), sim.view().actors().count()), (state, actors));
    }
    let expected = [(2, LoadState::Loading), (12, LoadState::Loaded), (21, LoadState::Unloaded)];
    assert_eq!(changes, expected);
}

#[test]
fn a_change_of_mode_takes_back_sets_phases_scores_and_deaths() {
    scenario(&[
        MODES,
        r#"
        [scenario]
        players = 2
        mode = "Slow"
        steps = [
          { frame = 12, actor = "player1", apply = "Slay", source = "player0" },
          { frame = 15, actor = "game", load_mode = "Plain" },
        ]
        expect = [
          { frame = 15, actor = "player0", score = 1, attributes = { Coins = 7 } },
          { frame = 15, actor = "player1", dead = true },
          { frame = 16, actor = "player0", score = 0, attributes = { Coins = 0 } },
          { frame = 16, actor = "player1", dead = false, abilities = ["Wave", "Radio", "Fire", "Death"] },
          { frame = 16, actor = "game", running = ["Warmup"] },
        ]"#,
    ]);
}

#[test]
fn no_phase_that_the_old_mode_asked_for_starts_in_the_new() {
    // The match is decided on frame 2, as the restart is asked for.
    for (end_phase, on_end) in [
        ("end_phase = 'Over'", ""),
        ("", "{ activate = 'Over' }"),
        ("", "{ event = 'Phase.Over' }"),
    ] {
        let rules = format!(
            r#"
            phases = ["First"]
            time_limit = 3
            {end_phase}
            [abilities.First]
            phase = "Phase.Warmup"
            duration = 10
            on_end = [{on_end}]
            [abilities.Called]
            phase = "Phase.Over"
            duration = "infinite"
            triggers = [{{ event = "Phase.Over" }}]
            [scenario]
            steps = [{{ frame = 2, actor = "game", load_mode = "Duel" }}]
            expect = [{{ frame = 5, actor = "game", running = ["First"] }}]"#
        );
        scenario(&[DUEL, &rules]);
    }
}

//! Players who leave and join.

use crate::*;

const ABSENT: &str = "[seats]\nempty = 'absent'";
const RESPAWNS: &str = "respawn_time = 20\nspawn_effects = ['Reset']";

/// A soldier that can die without its pawn, and that an AI can play.
const VETERAN: &str = r#"
    [ability_sets.Mortal]
    abilities = [{ ability = "Death" }]
    [actors.Veteran]
    ability_sets = ["Own", "Mortal"]
    ai = { think = 1, sight = 50, moves = [{ button = "Wave", within = 50 }] }
"#;

/// A play in which player 1's seat is empty on these frames.
fn away<'a>(frames: u32, empty: std::ops::Range<u32>) -> Play<'a> {
    Play::frames(frames).inputs(move |frame, seat| match seat.0 == 1 && empty.contains(&frame.0) {
        true => Pad::disconnected(),
        false => Pad::default(),
    })
}

fn frames_of(outputs: &[(u32, Output)], is_wanted: impl Fn(&Output) -> bool) -> Vec<u32> {
    outputs.iter().filter(|it| is_wanted(&it.1)).map(|it| it.0).collect()
}

#[test]
fn rules_see_each_departure_and_arrival_once() {
    let hooks = r#"
        [effects.Tip]
        modifiers = [{ attribute = "Coins", value = 1 }]
        [effects.Toll]
        modifiers = [{ attribute = "Coins", value = 100 }]
        [seats]
        on_join = [{ apply = "Tip" }]
        on_leave = [{ apply = "Toll" }]
    "#;
    for empty in ["empty = 'idle'", "empty = 'absent'"] {
        scenario(&[
            DUEL,
            hooks,
            empty,
            r#"
            [scenario]
            players = 2
            steps = [
              { frame = 0, actor = "player1", connected = false },
              { frame = 4, actor = "player1", connected = true },
              { frame = 8, actor = "player1", connected = false },
            ]
            expect = [
              { frame = 0, actor = "player1", attributes = { Coins = 100 } },
              { frame = 3, actor = "player1", attributes = { Coins = 100 } },
              { frame = 4, actor = "player1", attributes = { Coins = 101 } },
              { frame = 20, actor = "player1", attributes = { Coins = 201 } },
              { frame = 20, actor = "player0", attributes = { Coins = 0 } },
            ]"#,
        ]);
    }
}

#[test]
fn an_idle_seat_stays_to_be_shot_and_an_absent_one_does_not() {
    for (seats, health) in [("", 50), (ABSENT, 100)] {
        let steps = format!(
            r#"
            [scenario]
            players = 2
            steps = [
              {{ frame = 1, actor = "player1", connected = false }},
              {{ frame = 3, actor = "player0", press = "Fire" }},
            ]
            expect = [{{ frame = 9, actor = "player1", attributes = {{ Health = {health} }} }}]"#
        );
        scenario(&[DUEL, seats, &steps]);
    }
}

#[test]
fn a_seat_that_starts_empty_gets_its_body_when_it_is_taken() {
    for loading in ["", "load_time = 3"] {
        let mut sim = simulation(&[DUEL, loading, ABSENT], Setup::players(2));
        let mut outputs = play(&mut sim, &away(10, 0..10));
        let seat = player(&sim, 1);
        assert!(seat.is_seat_empty() && !seat.is_ready() && seat.body().is_none());
        outputs.extend(play(&mut sim, &away(1, 0..10)));
        let seat = player(&sim, 1);
        assert!(!seat.is_seat_empty() && seat.is_ready());
        assert_eq!(seat.body().unwrap().position.x, 10.into());
        assert_eq!(
            frames_of(&outputs, |it| matches!(it, Output::Seat { is_taken: false, .. })),
            [0]
        );
        assert_eq!(
            frames_of(&outputs, |it| matches!(it, Output::Seat { is_taken: true, .. })),
            [10]
        );
    }
}

#[test]
fn an_ai_plays_an_empty_seat_until_its_player_is_back() {
    let rules = RULES.replace(r#"player = "Soldier""#, r#"player = "Veteran""#);
    let catalog = Catalog::parse(&format!("{rules}{DUEL}{VETERAN}[seats]\nempty = 'ai'")).unwrap();
    let mut sim = Simulation::new(catalog, Setup::players(2)).unwrap();
    let place = |sim: &Simulation, seat| player(sim, seat).body().unwrap().position;
    let outputs = play(&mut sim, &away(30, 5..30));
    // The AI chooses on the frame of the leaving, for the next one.
    let waves = frames_of(&outputs, |it| matches!(it, Output::Activation { result: Ok(_), .. }));
    assert_eq!(waves, [6]);
    assert!(player(&sim, 1).is_running(id(&sim, "Wave")) && player(&sim, 1).is_seat_empty());
    let left_at = place(&sim, 1);
    let outputs = play(&mut sim, &away(120, 5..30));
    assert_eq!(frames_of(&outputs, |it| matches!(it, Output::Activation { .. })), [0; 0]);
    assert_eq!((place(&sim, 0).x, place(&sim, 1)), (0.into(), left_at));
    assert_eq!(player(&sim, 1).pad(), Pad::default());
}

/// The blow lands on frame 5, so the death starts on frame 6 and the respawn is due on frame 26.
#[test]
fn leaving_neither_dodges_a_death_nor_repeats_it_nor_shortens_the_wait() {
    for kind in ["Soldier", "Veteran"] {
        for (empty, back) in [(5..6, 26), (5..60, 60), (6..8, 26), (8..20, 26), (15..60, 60)] {
            let setup = Setup::players(2).kind(Player(1), kind);
            let mut sim = simulation(&[DUEL, RESPAWNS, VETERAN, ABSENT], setup);
            let fire = Pad::default().holding(id(&sim, "Fire"));
            let case = format!("{kind}, away {empty:?}");
            let shots = Play::frames(70).inputs(|frame, seat| match (frame.0, seat.0) {
                (1 | 5, 0) => fire,
                (frame, 1) if empty.contains(&frame) => Pad::disconnected(),
                _ => Pad::default(),
            });
            let outputs = play(&mut sim, &shots);
            let stage = |wanted| {
                frames_of(
                    &outputs,
                    |it| matches!(it, Output::Death { stage, .. } if *stage == wanted),
                )
            };
            assert_eq!(
                [stage(DeathStage::Started), stage(DeathStage::Finished)],
                [[6], [11]],
                "{case}"
            );
            let spawns = frames_of(&outputs, |it| {
                matches!(it, Output::Pawn { stage: PawnStage::Spawned, .. })
            });
            assert_eq!(spawns, [back], "{case}");
            assert_eq!(
                sim.view().scores().collect::<Vec<_>>(),
                [(Team(0), 1), (Team(1), 0)],
                "{case}"
            );
            assert!(!player(&sim, 1).is_dead(), "{case}");
        }
    }
}

#[test]
fn with_no_respawn_time_rejoining_revives_only_a_player_whom_the_rules_have_respawned() {
    for is_respawned in [false, true] {
        let mut sim = simulation(&[DUEL, "spawn_effects = ['Reset']", ABSENT], Setup::players(2));
        let (fire, seat) = (Pad::default().holding(id(&sim, "Fire")), player(&sim, 1).id());
        let shots = Play::frames(40).inputs(move |frame, seat| match (frame.0, seat.0) {
            (1 | 5, 0) => fire,
            (15..30, 1) => Pad::disconnected(),
            _ => Pad::default(),
        });
        play(
            &mut sim,
            &if is_respawned { shots.at(20, move |it| it.respawn(seat)) } else { shots },
        );
        assert_eq!(player(&sim, 1).is_dead(), !is_respawned);
    }
}

#[test]
fn no_action_or_new_mode_gives_an_absent_player_a_body() {
    let mut sim = simulation(&[DUEL, RESPAWNS, ABSENT], Setup::players(2));
    let (seat, mode) = (player(&sim, 1).id(), id::<ModeId>(&sim, "Duel"));
    let script = away(12, 1..99).at(3, |it| it.respawn(seat)).at(6, |it| it.load_mode(Some(mode)));
    play(&mut sim.clone(), &script);
    script.run(&mut sim, |sim| assert_eq!(player(sim, 1).body().is_some(), sim.frame().0 == 1));
}

#[test]
fn an_absent_player_keeps_its_points_but_is_never_the_best() {
    scenario(&[
        DUEL,
        "time_limit = 10",
        ABSENT,
        r#"
        [commands]
        Judge.actions = [{ score_best = "target.Health" }]
        Cheer.actions = [{ add_score = true, amount = 2 }]
        [scenario]
        players = 2
        steps = [
          { frame = 0, actor = "player0", set_base = { Health = 10 } },
          { frame = 0, actor = "player1", command = "Cheer" },
          { frame = 1, actor = "player1", connected = false },
          { frame = 2, actor = "player0", command = "Judge" },
        ]
        expect = [
          { frame = 2, actor = "player0", score = 1 },
          { frame = 9, actor = "player1", score = 2, result = "won" },
        ]"#,
    ]);
}

#[test]
fn full_tables_keep_nobody_from_leaving_or_joining() {
    scenario(&[
        DUEL,
        "spawn_effects = ['Protect']",
        r#"
        [limits]
        requests = 1
        effects = 1
        executions = 1
        [seats]
        empty = "absent"
        on_leave = [{ apply = "Protect" }, { apply = "Protect" }, { apply = "Protect" }]
        [scenario]
        players = 2
        steps = [
          { frame = 1, actor = "player1", connected = false },
          { frame = 2, actor = "player0", press = "Fire" },
          { frame = 3, actor = "player1", connected = true },
          { frame = 40, actor = "player1", press = "Fire" },
        ]
        expect = [
          { frame = 2, actor = "player1", abilities = ["Wave", "Radio"] },
          { frame = 3, actor = "player1", position = [10, 0, 0], abilities = ["Wave", "Radio", "Fire", "Death"] },
          { frame = 15, actor = "player1", has = ["State.Protected"] },
          { frame = 40, actor = "player0", attributes = { Health = 50 } },
        ]"#,
    ]);
}

#[test]
fn with_no_body_to_lose_an_absent_player_only_stops() {
    scenario(&[
        ABSENT,
        r#"
        [scenario]
        players = 1
        steps = [
          { frame = 1, actor = "player0", connected = false },
          { frame = 5, actor = "player0", connected = true, press = "Wave" },
        ]
        expect = [{ frame = 5, actor = "player0", running = ["Wave"] }]"#,
    ]);
}

#[test]
fn a_player_who_waits_for_a_first_body_hits_nobody() {
    scenario(&[
        DUEL,
        "load_time = 9",
        r#"
        [hits.Blast]
        sphere.radius = 3
        apply = "Wound"
        [seats]
        on_leave = [{ hit = "Blast" }]
        [scenario]
        players = 1
        actors.passer = { position = [1, 0, 0], team = 5 }
        steps = [{ frame = 1, actor = "player0", connected = false }]
        expect = [{ frame = 5, actor = "passer", attributes = { Health = 100 } }]"#,
    ]);
}

//! From running out of health to the respawn.

use crate::*;

const RESPAWNS: &str = "respawn_time = 20\nspawn_effects = [\"Reset\", \"Protect\"]";

#[test]
fn the_dead_get_no_more_actions_and_only_survivors_go_on() {
    scenario(&[
        DUEL,
        r#"
        [scenario]
        players = 2
        steps = [
          { frame = 0, actor = "player0", press = "Wave", activate = "Radio" },
          { frame = 2, actor = "player0", apply = "Slay", source = "player1" },
          { frame = 3, actor = "player0", press = "Fire", stick = [127, 0] },
          { frame = 4, actor = "player0", end = "Radio" },
          { frame = 5, actor = "player0", activate = "Radio" },
        ]
        expect = [
          { frame = 2, actor = "player0", running = ["Radio"], ended = { Wave = "replaced" } },
          { frame = 3, actor = "player0", dead = true, results = { Death = "ok", Fire = "blocked" }, messages = ["Message.Kill"] },
          { frame = 5, actor = "player0", running = ["Death", "Radio"], position = [0, 0, 0] },
          { frame = 5, actor = "player1", attributes = { Health = 100 }, score = 1 },
        ]"#,
    ]);
}

#[test]
fn neither_a_stun_nor_a_survivor_keeps_death_from_starting() {
    scenario(&[
        DUEL,
        r#"
        [abilities.Trance]
        tags = ["Ability.Passive"]
        duration = "infinite"
        group = "blocking"
        blocks = { none = ["Ability.Passive"] }
        [scenario]
        players = 1
        actors.player0.abilities = ["Trance"]
        steps = [
          { frame = 0, actor = "player0", activate = "Trance" },
          { frame = 1, actor = "player0", apply = "Slay", freeze = 30, bar = 30 },
        ]
        expect = [{ frame = 2, actor = "player0", running = ["Trance", "Death"] }]"#,
    ]);
}

#[test]
fn only_the_respawn_ends_it() {
    scenario(&[
        DUEL,
        RESPAWNS,
        r#"
        [scenario]
        players = 2
        steps = [
          { frame = 0, actor = "player1", apply = "Slay" },
          { frame = 2, actor = "player1", cancel = "Death" },
          { frame = 3, actor = "player1", end = "Death" },
          { frame = 4, actor = "player1", revoke = "Body", apply = "Reset" },
        ]
        expect = [
          { frame = 3, actor = "player1", warnings = ["invalid_request"] },
          { frame = 20, actor = "player1", dead = true },
          { frame = 21, actor = "player1", dead = false, ended = { Death = "completed" }, position = [10, 0, 0] },
        ]"#,
    ]);
}

#[test]
fn its_own_actions_cannot_end_it() {
    scenario(&[
        DUEL,
        r#"
        [[abilities.Death.on_activate]]
        end = true
        [scenario]
        players = 2
        steps = [{ frame = 0, actor = "player1", apply = "Slay" }]
        expect = [{ frame = 1, actor = "player1", running = ["Death"], warnings = ["invalid_request"] }]"#,
    ]);
}

#[test]
fn a_respawn_resets_and_protects_for_a_while() {
    scenario(&[
        DUEL,
        RESPAWNS,
        r#"
        [scenario]
        players = 2
        steps = [
          { frame = 0, actor = "player1", apply = "Slay" },
          { frame = 31, actor = "player0", activate = "Fire" },
          { frame = 32, actor = "player0", activate = "Fire" },
        ]
        expect = [
          { frame = 21, actor = "player1", attributes = { Health = 100 }, has = ["State.Protected"] },
          { frame = 31, actor = "player1", attributes = { Health = 100 } },
          { frame = 32, actor = "player1", attributes = { Health = 50 } },
        ]"#,
    ]);
}

#[test]
fn a_lethal_hit_on_the_frame_of_a_respawn_does_not_kill_the_new_body() {
    for step in ["respawn = true", "load_mode = \"Duel\""] {
        let steps =
            format!(r#"steps = [{{ frame = 1, actor = "player0", apply = "Slay", {step} }}]"#);
        scenario(&[
            DUEL,
            RESPAWNS,
            r#"
            [scenario]
            players = 1
            actors.player0.abilities = ["Death"]
            expect = [{ frame = 3, actor = "player0", dead = false, attributes = { Health = 100 } }]"#,
            &steps,
        ]);
    }
}

#[test]
fn two_players_can_kill_each_other_on_one_frame() {
    scenario(&[
        DUEL,
        r#"
        [scenario]
        players = 2
        actors = { player0.attributes.Health = 50, player1.attributes.Health = 50 }
        steps = [{ frame = 1, actor = "player0", press = "Fire" }, { frame = 1, actor = "player1", press = "Fire" }]
        expect = [
          { frame = 2, actor = "player0", dead = true, score = 1 },
          { frame = 2, actor = "player1", dead = true, score = 1 },
        ]"#,
    ]);
}

#[test]
fn a_death_names_its_killer_and_finishes_once_however_it_is_cut_short() {
    type Cut = fn(&mut World<'_, ()>, ActorId);
    let cuts: [(Cut, u32); 4] = [
        (|_, _| {}, 7),
        (|world, bot| world.respawn(bot), 3),
        (|world, bot| world.despawn(bot), 3),
        (|world, _| world.load_mode(None), 4),
    ];
    for (cut, finished_on) in cuts {
        let bots = r#"bots = { kind = "Bot", fill = 2 }"#;
        let mut sim = simulation(&[DUEL, RESPAWNS, bots], Setup::players(1));
        let (killer, bot) = (player(&sim, 0).id(), sim.view().actors().last().unwrap().id());
        let slay = id(&sim, "Slay");
        let script = Play::frames(30)
            .at(1, |world| world.apply_with(bot, slay, &Payload::source(killer)))
            .at(3, |world| cut(world, bot));
        let deaths = play(&mut sim, &script).into_iter().filter_map(|(frame, it)| match it {
            Output::Death { actor, killer, stage, .. } => Some((frame, actor, killer, stage)),
            _ => None,
        });
        let expected = [(2, DeathStage::Started), (finished_on, DeathStage::Finished)];
        let expected = expected.map(|(frame, stage)| (frame, bot, Some(killer), stage));
        assert_eq!(deaths.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn an_actor_without_a_seat_leaves_when_its_death_has_finished_and_scores_nothing() {
    scenario(&[
        DUEL,
        r#"
        [scenario]
        players = 1
        actors.rat = { abilities = ["Death"], position = [3, 0, 0] }
        steps = [{ frame = 1, actor = "rat", apply = "Slay", source = "player0" }]
        expect = [
          { frame = 7, actor = "rat", dead = true },
          { frame = 8, actor = "rat", exists = false },
          { frame = 8, actor = "player0", score = 0 },
        ]"#,
    ]);
}

#[test]
fn survivors_that_fill_the_table_make_room_for_it() {
    scenario(&[
        r#"
        [limits]
        executions = 2
        [abilities.Hum]
        tags = ["Ability.Passive"]
        duration = "infinite""#,
        DUEL,
        r#"
        [scenario]
        players = 1
        actors.player0.abilities = ["Hum"]
        steps = [
          { frame = 0, actor = "player0", activate = "Radio" },
          { frame = 1, actor = "player0", activate = "Hum" },
          { frame = 2, actor = "player0", apply = "Slay" },
        ]
        expect = [{ frame = 3, actor = "player0", running = ["Radio", "Death"] }]"#,
    ]);
}

#[test]
fn a_revival_starts_the_passives_that_death_ended() {
    scenario(&[
        DUEL,
        r#"
        [abilities.Aura]
        policy = "on_spawn"
        duration = "infinite"
        [abilities.Rise]
        tags = ["Ability.Passive"]
        on_activate = [{ revive = true }, { apply = "Reset" }]
        [scenario]
        players = 1
        actors.player0.abilities = ["Aura", "Rise"]
        steps = [
          { frame = 2, actor = "player0", apply = "Slay" },
          { frame = 10, actor = "player0", activate = "Rise" },
        ]
        expect = [
          { frame = 1, actor = "player0", running = ["Aura"] },
          { frame = 9, actor = "player0", running = ["Death"] },
          { frame = 11, actor = "player0", running = ["Aura"] },
        ]"#,
    ]);
}

//! Teams, scores and the result.

use crate::*;

fn teams(mode: &str, setup: Setup) -> Vec<u8> {
    let sim = simulation(&[DUEL, r#"bots = { kind = "Bot", fill = 5 }"#, mode], setup);
    sim.view().actors().filter_map(|it| Some(it.team()?.0)).collect()
}

#[test]
fn players_and_then_bots_join_the_smallest_team_unless_they_have_chosen() {
    assert_eq!(teams("teams = 2", Setup::players(2)), [0, 1, 0, 1, 0]);
    assert_eq!(teams("", Setup::players(2)), [0, 1, 2, 3, 4]);
    let friends = Setup::players(2).team(Player(0), Team(1)).team(Player(1), Team(1));
    assert_eq!(teams("teams = 2", friends), [1, 1, 0, 0, 0]);
    assert_eq!(teams("", Setup::players(6)), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn friendly_fire_is_a_setting_of_the_mode() {
    for (setting, health) in [("", 100), ("friendly_fire = 0.5", 75)] {
        let expect = format!(
            r#"expect = [{{ frame = 1, actor = "player1", attributes = {{ Health = {health} }} }}]"#
        );
        let steps = r#"steps = [{ frame = 1, actor = "player0", press = "Fire" }]"#;
        scenario(&[DUEL, "teams = 1", setting, "[scenario]\nplayers = 2", steps, &expect]);
    }
}

#[test]
fn killing_oneself_or_a_team_mate_scores_nothing() {
    scenario(&[
        DUEL,
        r#"
        teams = 2
        kill_score = 10
        [scenario]
        players = 4
        steps = [
          { frame = 1, actor = "player2", apply = "Slay", source = "player0" },
          { frame = 1, actor = "player1", apply = "Slay", source = "player1" },
          { frame = 3, actor = "player3", apply = "Slay", source = "player0" },
        ]
        expect = [
          { frame = 2, actor = "player0", score = 0 },
          { frame = 2, actor = "player1", score = 0 },
          { frame = 4, actor = "player2", score = 10 },
        ]"#,
    ]);
}

const TO_ONE_KILL: &str = r#"
    phases = ["Playing"]
    end_phase = "Over"
    score_limit = 1
    respawn_time = 8
    [scenario]
    players = 2
"#;

#[test]
fn the_score_limit_decides_the_match_for_good() {
    scenario(&[
        DUEL,
        TO_ONE_KILL,
        r#"
        steps = [
          { frame = 1, actor = "player1", apply = "Slay", source = "player0" },
          { frame = 2, actor = "player0", apply = "Slay", source = "player1" },
        ]
        expect = [
          { frame = 1, actor = "player0", result = "none" },
          { frame = 2, actor = "player0", result = "won" },
          { frame = 3, actor = "game", running = ["Over"] },
          { frame = 20, actor = "player1", result = "lost", score = 0, dead = true },
        ]"#,
    ]);
}

#[test]
fn reaching_the_limit_together_is_a_draw() {
    scenario(&[
        DUEL,
        TO_ONE_KILL,
        r#"
        steps = [
          { frame = 1, actor = "player1", apply = "Slay", source = "player0" },
          { frame = 1, actor = "player0", apply = "Slay", source = "player1" },
        ]
        expect = [{ frame = 2, actor = "player0", result = "draw" }]"#,
    ]);
}

#[test]
fn kills_and_the_clock_count_only_while_the_mode_is_scoring() {
    let mode = r#"
        phases = ["Warmup", "Playing"]
        scoring = ["Phase.Playing"]
        time_limit = 20
        respawn_time = 3
        spawn_effects = ["Reset"]"#;
    let draw = (&[1][..], MatchResult::Draw, 0);
    for (kills_on, result, kills) in [draw, (&[1, 15], MatchResult::Won(Team(0)), 1)] {
        let mut sim = simulation(&[DUEL, mode], Setup::players(2));
        let ([killer, victim], slay) = ([0, 1].map(|it| player(&sim, it).id()), id(&sim, "Slay"));
        let script = Play::frames(40).script(|world| {
            if kills_on.contains(&world.frame().0) {
                world.apply_with(victim, slay, &Payload::source(killer));
            }
        });
        let mut outputs = play(&mut sim, &script);
        outputs.retain(|it| matches!(it.1, Output::Decided(_)));
        // Frames 10 to 29 are the twenty that count.
        assert_eq!(outputs, [(29, Output::Decided(result))]);
        let [killer, victim] = [0, 1].map(|it| player(&sim, it).life().unwrap());
        assert_eq!([killer.kills, victim.deaths], [kills; 2]);
    }
}

#[test]
fn an_action_on_the_players_reaches_the_bots_too() {
    let rules = r#"
        bots = { kind = "Bot", fill = 3 }
        phases = ["Doom"]
        [abilities.Doom]
        phase = "Phase.Over"
        duration = "infinite"
        on_activate = [{ apply = "Slay", to = "players" }]"#;
    let mut sim = simulation(&[DUEL, rules], Setup::players(1));
    play(&mut sim, &Play::frames(2));
    assert_eq!(sim.view().actors().filter(|it| it.is_dead()).count(), 3);
}

#[test]
fn a_lethal_blow_on_the_last_frame_is_in_time_and_the_next_is_not() {
    scenario(&[
        DUEL,
        r#"
        time_limit = 20
        [scenario]
        players = 3
        steps = [
          { frame = 19, actor = "player1", apply = "Slay", source = "player0" },
          { frame = 20, actor = "player0", apply = "Slay", source = "player2" },
        ]
        expect = [
          { frame = 20, actor = "player0", result = "won" },
          { frame = 21, actor = "player2", score = 0 },
        ]"#,
    ]);
}

#[test]
fn no_round_starts_after_the_one_that_wins_the_match() {
    scenario(&[
        DUEL,
        r#"
        phases = ["Round"]
        end_phase = "Over"
        score_limit = 2
        [abilities.Round]
        phase = "Phase.Playing"
        duration = 10
        on_end = [{ score_best = "target.Coins" }]
        [scenario]
        players = 2
        actors.player0.attributes.Coins = 1
        expect = [
          { frame = 10, actor = "game", results = { Round = "ok" } },
          { frame = 20, actor = "game", results = { Round = [] } },
          { frame = 20, actor = "player0", result = "won" },
          { frame = 21, actor = "game", running = ["Over"] },
        ]"#,
    ]);
}

#[test]
fn a_turret_scores_for_its_team_and_a_monster_for_nobody() {
    scenario(&[
        DUEL,
        r#"
        score_limit = 1
        [scenario]
        players = 3
        actors = { turret.team = 0, monster.team = 9 }
        steps = [
          { frame = 1, actor = "player2", apply = "Slay", source = "monster" },
          { frame = 3, actor = "player1", apply = "Slay", source = "turret" },
        ]
        expect = [
          { frame = 3, actor = "player0", score = 0, result = "none" },
          { frame = 4, actor = "player0", score = 1, result = "won" },
        ]"#,
    ]);
}

//! Training, its reloads, and the inspector.

use std::fs;

use eframe::egui::Event;

use super::*;

fn training(rules: &str) -> Screen {
    Screen::open(&["--game", rules, "--view", "training"])
}

#[test]
fn the_meter_measures_a_move_on_hit_and_on_block() {
    let mut screen = training(RULES);
    screen.tap(Key::J);
    assert!(screen.shows("Startup 4, active 3, recovery 7") && screen.shows("Advantage +5"));
    assert!(screen.shows("· Punch"), "the input history");
    screen.press("Guard");
    screen.tap(Key::J);
    assert!(screen.shows("Advantage -2"));
    assert_eq!(screen.health(), [100, 90]);
}

#[test]
fn a_probe_for_a_backstab_is_not_the_start_of_the_active_frames() {
    let folder = tempfile::tempdir().unwrap();
    let probe = "hits = [{ frames = [1, 1], sphere = { radius = 1 }, from = { behind = 90 } }, ";
    let path = folder.path().join("probing.toml");
    fs::write(&path, include_str!("rules.toml").replace("hits = [", probe)).unwrap();
    let mut screen = training(path.to_str().unwrap());
    screen.tap(Key::J);
    assert!(screen.shows("Startup 4, active 3, recovery 7"));
}

#[test]
fn steps_and_saved_states_come_back_to_the_same_bytes() {
    let mut screen = training(RULES);
    screen.tap(Key::J);
    screen.click("Pause");
    let (frame, checksum) = (screen.sim().frame().0, screen.sim().checksum());
    screen.click("Back");
    assert_eq!(screen.sim().frame().0, frame - 1);
    screen.click("Step");
    assert_eq!(screen.sim().checksum(), checksum);

    screen.click("Save");
    screen.click("Restart");
    screen.tap(Key::J);
    screen.tap(Key::J);
    screen.click("Pause");
    assert_eq!(screen.health(), [100, 80]);
    screen.click("Load");
    assert_eq!((screen.health(), screen.sim().checksum()), ([100, 90], checksum));
}

#[test]
fn the_dummy_plays_back_what_was_recorded() {
    let mut screen = training(RULES);
    screen.click("Record");
    screen.tap(Key::J);
    assert_eq!(screen.health(), [90, 100]);
    screen.click("Play back");
    screen.0.run_steps(3);
    assert_eq!(screen.health(), [80, 100]);
}

#[test]
fn the_dummy_plays_on_after_a_reload_goes_back_to_before_its_recording() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rules) = (folder.path().join("boxing.toml"), include_str!("rules.toml"));
    fs::write(&path, rules).unwrap();
    let mut screen = training(path.to_str().unwrap());
    screen.tap(Key::K);
    screen.0.run_steps(40);
    screen.click("Record");
    screen.tap(Key::J);
    screen.click("Play back");

    fs::write(&path, rules.replace("-10", "-1")).unwrap();
    screen.0.step();
    assert_eq!(screen.health(), [100, 100]);
    screen.0.run_steps(16);
    assert!(matches!(screen.health(), [90..100, 100]), "{:?}", screen.health());
}

#[test]
fn a_held_key_pauses_once_and_steps_on_every_repeat() {
    let mut screen = training(RULES);
    screen.tap(Key::J);
    (0..2).for_each(|_| screen.0.key_down(Key::Space));
    screen.0.step();
    assert!(screen.shows("Resume"));

    let frame = screen.sim().frame().0;
    let (key, modifiers) = (Key::Comma, Modifiers::NONE);
    let press = Event::Key { key, modifiers, pressed: true, repeat: false, physical_key: None };
    screen.0.input_mut().events.extend([press.clone(), press.clone(), press]);
    screen.0.step();
    assert_eq!(screen.sim().frame().0, frame - 3);
}

#[test]
fn the_dummy_is_offered_no_guard_in_a_game_without_one() {
    let screen = training("deathmatch");
    assert!(screen.shows("Stand") && !screen.shows("Guard"));
}

#[test]
fn saved_rules_replay_the_last_inputs_and_broken_ones_leave_the_old_running() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rules) = (folder.path().join("boxing.toml"), include_str!("rules.toml"));
    fs::write(&path, rules).unwrap();
    let mut screen = training(folder.path().to_str().unwrap());
    screen.tap(Key::J);
    screen.0.run_steps(8);
    assert_eq!(screen.health(), [100, 90]);

    // The new button renumbers the others.
    let harder = rules.replace("-10", "-25").replace("hitstun = 15", "hitstun = 17");
    fs::write(&path, harder.replace(r#""Punch", "Guard"]"#, r#""Punch", "Guard", "Bow"]"#))
        .unwrap();
    screen.0.step();
    assert_eq!(screen.health(), [100, 100], "it has gone back to before the punch");
    screen.0.run_steps(5);
    assert_eq!(screen.health(), [100, 75]);
    assert!(screen.shows("Reloaded") && screen.shows("Advantage +7"));

    fs::write(&path, rules.replace("length = 13", "lenght = 13")).unwrap();
    screen.0.run_steps(2);
    let line = 1 + rules.lines().position(|line| line == "length = 13").unwrap();
    assert!(screen.shows(&format!("boxing.toml:{line}")));
    screen.tap(Key::J);
    assert_eq!(screen.health(), [100, 50]);

    fs::write(&path, rules).unwrap();
    screen.0.run_steps(20);
    assert_eq!(screen.health(), [100, 80]);
    assert!(!screen.shows("boxing.toml:"));
}

#[test]
fn the_inspector_shows_who_grants_a_tag_and_changes_no_checksum() {
    let mut screen = training(RULES);
    screen.press("Guard");
    screen.click("Pause");
    let checksum = screen.sim().checksum();
    screen.click("Inspector");
    assert!(screen.shows("2 of 60000"), "the table of actors");
    screen.click("player1");
    assert!(screen.shows("ability Guard") && screen.shows("for a release"));
    assert_eq!(screen.sim().checksum(), checksum);
}

#[test]
fn a_found_combo_is_listed_and_played_back_and_restart_leaves_it() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "tags = ['Busy']
        game = { players = [2, 2], player = 'Boxer', buttons = ['Light'], bars = ['Health'] }
        combat = { immobile_tag = 'Busy', stun_decay = 1 }
        attributes.Health = { base = 100, max = 100 }
        effects.Hurt.modifiers = [{ attribute = 'Health', value = -10 }]
        ability_sets.Moves.abilities = [{ ability = 'Jab', input = 'Light' }]
        actors.Boxer = { ability_sets = ['Moves'], body.speed = 0 }
        abilities.Jab = { timeline = 'Jab', owned_tags = ['Busy'] }
        [[timelines.Jab.sections]]
        name = 'Jab'
        length = 10
        hits = [{ frames = [4, 4], sphere.radius = 1, apply = 'Hurt', hitstun = 12 }]";
    fs::write(folder.path().join("game.toml"), rules).unwrap();
    let mut screen = training(folder.path().to_str().unwrap());
    screen.click("Find combos");
    // Decay takes the hitstun from 12 to 10, which no longer covers the jab's 10 frames.
    while screen.shows("Searching") {
        screen.0.step();
    }
    screen.click("30: Jab, Jab, Jab");
    screen.0.run_steps(3);
    assert_eq!(screen.health(), [100, 70]);
    screen.click("Restart");
    assert_eq!(screen.health(), [100, 100]);
}

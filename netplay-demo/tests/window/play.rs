//! Fights: on one keyboard, over the simulated link and over UDP.

use std::net::UdpSocket;

use netplay_demo::{PeerOptions, Place};

use super::*;

#[test]
fn two_people_fight_on_one_keyboard() {
    let mut screen = Screen::open(&["--game", RULES, "--view", "play"]);
    screen.click("A second player");
    screen.tap(Key::J);
    screen.tap(Key::J);
    screen.tap(Key::Num1);
    assert_eq!(screen.health(), [90, 80]);

    screen.0.key_down(Key::Num2);
    screen.tap(Key::J);
    assert_eq!(screen.health(), [90, 80], "it was guarded");
    screen.click("Restart");
    assert_eq!(screen.health(), [100, 100]);
}

#[test]
fn a_bot_fights_back_and_plays_for_a_person_only_until_a_key_is_pressed() {
    let mut screen = Screen::open(&["--game", RULES, "--view", "play"]);
    assert!(screen.shows("A bot plays until you do"));
    screen.tap(Key::K);
    assert!(!screen.shows("A bot plays until you do"));
    screen.click("Restart");
    screen.0.run_steps(30);
    assert!(matches!(screen.health(), [..100, 100]), "{:?}", screen.health());
}

#[test]
fn a_bot_takes_over_again_in_each_new_view() {
    let mut screen = Screen::open(&["--game", RULES, "--view", "training"]);
    for view in ["Rollback", "Play"] {
        screen.tap(Key::K);
        assert!(screen.shows("You have the controls"));
        screen.click(view);
        assert!(screen.shows("A bot plays until you do") && !screen.shows("You have the controls"));
        screen.0.run_steps(30);
        assert!(screen.health()[1] < 100, "{view}: {:?}", screen.health());
    }
}

#[test]
fn peers_roll_back_until_they_are_put_in_lockstep() {
    let mut screen = Screen::open(&["--game", RULES, "--frame", "300"]);
    let without_rollbacks =
        |screen: &Screen| screen.0.query_all_by_label("Rollbacks, by depth: 0").count();
    assert_eq!(without_rollbacks(&screen), 0);
    assert_eq!(screen.0.query_all_by_label_contains("Checksums agree").count(), 2);

    screen.click("Lockstep");
    screen.click("Resume");
    screen.0.run_steps(16);
    assert_eq!(without_rollbacks(&screen), 2);
    assert_eq!(screen.0.query_all_by_label_contains("Checksums agree").count(), 2);
    // It goes on from where it was. A frame's input takes 80 ms and the delay covers 17, so four
    // seconds give far fewer than 240 frames.
    let slow = screen.sim().frame().0;
    assert!((310..450).contains(&slow), "{slow}");

    let latency = screen.0.get_by_role_and_label(Role::Slider, "Latency").rect().left_center();
    screen.0.drag_at(latency);
    screen.0.drop_at(latency);
    screen.0.run_steps(16);
    assert!(screen.sim().frame().0 > slow + 130, "{slow} to {}", screen.sim().frame());
}

#[test]
fn mispredicted_shots_are_counted_as_cancelled_cues() {
    let screen = Screen::open(&["--game", "deathmatch", "--frame", "900"]);
    assert_eq!(screen.0.query_all_by_label_contains("Cancelled cues").count(), 2);
    assert!(screen.0.query_all_by_label("Cancelled cues: 0").count() < 2);
}

#[test]
fn two_windows_fight_over_udp() {
    let sockets = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let [a, b] = sockets.map(|socket| socket.local_addr().unwrap().port().to_string());
    let mut first = Screen::open(&["--game", RULES, "--view", "play"]);
    first.click("A peer over UDP");
    first.fill("My port", "none");
    first.click("Connect");
    assert!(first.shows("give a number from 1 to 65535"));
    first.fill("My port", &a);
    first.fill("Peer", &format!("127.0.0.1:{b}"));
    first.click("Connect");

    let there = Place::At(format!("127.0.0.1:{a}").parse().unwrap());
    let mut options = PeerOptions::new(b.parse().unwrap(), [there, Place::Here]);
    options.play.game = RULES.into();
    let mut second = Screen::of(Window::for_peer(&options).unwrap());
    for (key, health) in [(None, [100, 100]), (Some(Key::J), [90, 100])] {
        key.into_iter().for_each(|key| second.0.key_down(key));
        let until = second.sim().frame().0 + 60;
        for _ in 0..2000 {
            if second.sim().frame().0 < until {
                first.0.step();
                second.0.step();
            }
        }
        assert_eq!([first.health(), second.health()], [health; 2]);
    }
    assert!(first.shows("Checksums agree") && second.shows("Checksums agree"));
}

#[test]
fn every_view_shows_every_game_and_rules_with_next_to_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let bare = [("none", "game.players = [0, 0]"), ("bodiless", "attributes.Mana.base = 3")];
    let bare = bare.map(|(name, text)| {
        let path = folder.path().join(format!("{name}.toml"));
        std::fs::write(&path, text).unwrap();
        path.display().to_string()
    });
    for game in rollgas_games::names().map(str::to_owned).chain(bare) {
        let mut screen = Screen::open(&["--game", &game, "--frame", "420", "--inspect"]);
        assert!(screen.shows("fingerprint"), "{game}");
        for view in ["Training", "Replay"] {
            screen.click(view);
            assert!(screen.sim().frame().0 > 0, "{game} in {view}");
        }
    }
}

#[test]
fn keys_go_by_position_and_are_let_go_with_the_focus() {
    use eframe::egui::{Event, Modifiers};
    let mut screen = Screen::open(&["--game", RULES, "--view", "training"]);
    let pad_after = |screen: &mut Screen, event| {
        screen.0.event(event);
        screen.0.run_steps(2);
        screen.sim().view().input(rollgas::Player(0)).unwrap().pad
    };
    // On AZERTY, the key in the place of A has Q on it.
    let (key, physical_key, modifiers) = (Key::Q, Some(Key::A), Modifiers::NONE);
    let press = Event::Key { key, physical_key, pressed: true, repeat: false, modifiers };
    let resting = pad_after(&mut screen, Event::WindowFocused(true));
    assert_eq!((resting.move_x, pad_after(&mut screen, press).move_x), (0, -127));
    assert_eq!(pad_after(&mut screen, Event::WindowFocused(false)), resting);
}

#[test]
fn rules_open_by_their_path_and_a_full_table_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("crowded.toml");
    std::fs::write(
        &rules,
        "limits.actors = 2\nactors.Rock = {}\nmodes.M.actors = [{ kind = 'Rock' }]",
    )
    .unwrap();
    let mut screen = Screen::open(&["--view", "play"]);
    screen.0.get_by_value("duel").click();
    screen.0.run_steps(2);
    screen.fill("Rules file or folder", rules.to_str().unwrap());
    assert!(screen.shows("raise limits.actors"));
}

//! Saving a match, opening it and scrubbing through it.

use std::fs;

use rollgas::netplay::Ending;
use rollgas::replay::{Recorder, Replay};
use rollgas::{Catalog, Frame, Pad, Setup};

use super::*;

impl Screen {
    /// Clicks the scrub bar at `share` of its length, from 0 to 1.
    #[expect(clippy::disallowed_types, reason = "a place on screen")]
    pub fn scrub_to(&mut self, share: f32) {
        let at = self.0.get_by_role(Role::Slider).rect().lerp_inside([share, 0.5]);
        self.0.drag_at(at);
        self.0.drop_at(at);
        self.0.run_steps(2);
    }
}

#[test]
fn a_replays_commands_are_played_and_a_disputed_ending_is_told() {
    let catalog = Catalog::load(COOP).unwrap();
    let mut sim = Simulation::new(catalog, Setup::players(2)).unwrap();
    let mut recorder = Recorder::new(Vec::new(), &sim).unwrap();
    let inputs = [Pad::default().into(); 2];
    for frame in 0..210 {
        if frame == 100 {
            sim.command(Player(1), "Deposit Sum=7".parse().unwrap()).unwrap();
        }
        sim.step(&inputs);
        recorder.record(&inputs, &sim).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.replay").display().to_string();
    fs::write(&path, recorder.finish_as(Ending::Disputed).unwrap()).unwrap();

    let mut screen = Screen::open(&[&path, "--frame", "0"]);
    assert!(screen.shows("Verified") && screen.shows("Nobody wins: no majority"));
    for (share, gold) in [(1.0, 7), (0.2, 0), (0.55, 7)] {
        screen.scrub_to(share);
        assert_eq!(screen.gold(1), gold);
    }
}

#[test]
fn a_match_is_saved_opened_and_scrubbed_both_ways() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bout.replay").display().to_string();
    let mut played = Screen::open(&["--view", "play", "--frame", "1000"]);
    let last = played.sim().checksum();
    played.click("Replay");
    played.fill("File", &path);
    played.click("Save");
    assert!(played.shows("Saved"));
    played.click("Save");
    assert!(played.shows("cannot write"), "it replaces no file");

    let replay = Replay::load(&path).unwrap();
    let mut screen = Screen::open(&[&path]);
    assert!(screen.shows("Verified"));
    screen.scrub_to(1.0);
    assert_eq!(screen.sim().checksum(), last);
    screen.click("Resume");
    assert!(screen.sim().frame().0 < 60, "at its end, it resumes from its start");
    for (share, about) in [(0.25, 250), (0.75, 750), (0.0, 0)] {
        screen.scrub_to(share);
        let Frame(frame) = screen.sim().frame();
        assert!(frame.abs_diff(about) < 10, "{frame}");
        let mut straight = replay.play::<()>().unwrap();
        (0..frame).for_each(|_| assert!(straight.step()));
        assert_eq!(screen.sim().checksum(), straight.simulation().checksum());
    }

    let whole = fs::read(&path).unwrap();
    fs::write(&path, &whole[..whole.len() - 40]).unwrap();
    screen.click("Open");
    assert!(screen.shows("Only the intact part"));
    fs::write(&path, "not a replay").unwrap();
    screen.click("Open");
    assert!(screen.shows("cannot play"));
}

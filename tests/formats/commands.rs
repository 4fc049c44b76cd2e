//! Players' commands and a match's ending, in replays, reports and input logs.

use rollgas::replay::{Ending, Recorder, Replay, Report};
use rollgas::testing::Play;
use rollgas::*;

use crate::forge::Forgery;
use crate::game::value;

/// Ten frames a second, so a replay has a part after every tenth.
const RULES: &str = r#"
    game.tick_rate = 10
    attributes.Gold = {}
    effects.Earn.modifiers = [{ attribute = "Gold", value = "caller.Sum" }]
    commands.Sell = { values.Price = [1, 99], actions = [{ apply = "Earn", caller.Sum = "caller.Price" }] }
    commands.Nod = {}
"#;
const HEADER: &str = "frame,player,move_x,move_y,buttons,player_command\n";
const ROWS: &str = "0,0,0,0,,Sell Price=1\n0,1,0,0,,\n9,1,5,0,,Sell Price=20\n10,0,0,0,,Nod\n\
    10,1,5,0,,Sell Price=40\n24,0,0,0,,Sell Price=2\n";

fn start() -> Simulation {
    Simulation::new(Catalog::parse(RULES).unwrap(), Setup::players(2)).unwrap()
}

fn parse(text: &str) -> Result<InputLog, Diagnostics> {
    InputLog::parse(&SourceFile::new("log.csv", text), start().catalog())
}

/// Plays a log, and calls `record` with each frame's inputs and the match after it.
fn play(rows: &str, mut record: impl FnMut(&[Input], &Simulation)) {
    let log = parse(&format!("{HEADER}{rows}")).unwrap();
    Play::log(&log).run(&mut start(), |sim| {
        record(&log.inputs(Frame(sim.frame().0 - 1)).collect::<Vec<_>>(), sim);
    });
}

fn recorder(rows: &str) -> Recorder<Vec<u8>> {
    let mut recorder = Recorder::new(Vec::new(), &start()).unwrap();
    play(rows, |inputs, sim| recorder.record(inputs, sim).unwrap());
    recorder
}

fn replay(rows: &str) -> Replay {
    Replay::from_bytes(&recorder(rows).finish().unwrap()).unwrap()
}

#[test]
fn every_way_of_recording_keeps_them() {
    let mut of_snapshots = Recorder::new(Vec::new(), &start()).unwrap();
    let mut report = Report::new(&start(), &start().snapshot()).unwrap();
    play(ROWS, |inputs, sim| {
        of_snapshots.record_snapshot(inputs, &sim.snapshot()).unwrap();
        report.push(inputs, &sim.snapshot()).unwrap();
    });
    let bytes = of_snapshots.finish().unwrap();
    assert_eq!(bytes, recorder(ROWS).finish().unwrap());
    for bytes in [bytes, report.finish().unwrap()] {
        let replay = Replay::from_bytes(&bytes).unwrap();
        assert_eq!(replay.input_log().to_csv(start().catalog()), format!("{HEADER}{ROWS}"));
        let mut playback = replay.play::<()>().unwrap();
        for (frame, gold) in [(25, ["3", "60"]), (10, ["1", "20"]), (11, ["1", "60"])] {
            playback.seek(Frame(frame));
            assert_eq!([0, 1].map(|it| value(playback.simulation(), it, "Gold")), gold);
        }
        assert_eq!(playback.deviation(), None);
    }
}

#[test]
fn a_log_of_a_late_recording_counts_from_its_first_frame() {
    let mut recorder = None::<Recorder<Vec<u8>>>;
    play(ROWS, |inputs, sim| match &mut recorder {
        Some(recorder) => recorder.record(inputs, sim).unwrap(),
        None if sim.frame().0 == 20 => recorder = Some(Recorder::new(Vec::new(), sim).unwrap()),
        None => {}
    });
    let log = Replay::from_bytes(&recorder.unwrap().finish().unwrap()).unwrap().input_log();
    let given: Vec<_> = (0..5).map(|it| log.commands(Frame(it)).count()).collect();
    assert_eq!(given, [0, 0, 0, 0, 1]);
}

#[test]
fn a_comparison_names_the_command_whether_or_not_it_changed_the_state() {
    let cases =
        [("Price=40", "Price=41", "player 1", "Sell Price=41"), ("Nod", "", "player 0", "none")];
    for (old, new, subject, second) in cases {
        let found = replay(ROWS).compare::<()>(&replay(&ROWS.replace(old, new))).unwrap();
        let first = &found.differences[0];
        assert_eq!(found.frame, Some(Frame(10)));
        assert_eq!([&first.subject, &first.field, &first.second], [subject, "command", second]);
    }
}

#[test]
fn a_replay_that_has_lost_its_commands_does_not_verify() {
    let mut file = Forgery::open(&recorder(ROWS).finish().unwrap());
    file.parts.retain(|it| it.0 != b'C');
    let replay = Replay::from_bytes(&file.seal()).unwrap();
    let mut playback = replay.play::<()>().unwrap();
    while playback.step() {}
    assert!(playback.deviation().is_some());
}

#[test]
fn a_replay_keeps_its_ending_and_an_unknown_one_is_not_agreed() {
    assert_eq!(replay(ROWS).ending(), None);
    use Ending::*;
    for ending in [Agreed, Disputed, NoResult, Dropped, Isolated, Desynced, HostLeft] {
        let bytes = recorder(ROWS).finish_as(ending).unwrap();
        let read = Replay::from_bytes(&bytes).unwrap();
        assert_eq!((read.ending(), read.damage(), read.frames().end.0), (Some(ending), None, 25));
        let mut file = Forgery::open(&bytes);
        *file.part(b'e') = b"forfeit".to_vec();
        assert_eq!(Replay::from_bytes(&file.seal()).unwrap().ending(), Some(Disputed));
    }
}

#[test]
fn a_faulty_command_in_a_log_is_named() {
    for (text, why) in [
        (format!("{HEADER}0,0,0,0,,Sel"), "did you mean `Sell`?"),
        (format!("{HEADER}0,0,0,0,,Sell Price=100"), "from 1 to 99"),
        (format!("{HEADER}0,0,0,0,,Nod\n0,0,0,0,,Sell Price=1"), "other input for frame 0"),
        (format!("{}0,0,0,0,,Nod", HEADER.replace("player_", "")), "name it `player_command`"),
    ] {
        let error = parse(&text).unwrap_err().to_string();
        assert!(error.contains(why), "{text}: {error}");
    }
}

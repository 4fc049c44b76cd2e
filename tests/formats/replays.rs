use std::cell::RefCell;
use std::io::{self, Write};

use rollgas::math::RandomStream;
use rollgas::replay::{Deviation, Recorder, Replay};
use rollgas::*;

use crate::forge::Forgery;
use crate::game::*;

fn verdict<G: Game>(file: &[u8]) -> (bool, Option<String>) {
    let replay = Replay::from_bytes(file).unwrap();
    let mut playback = replay.play::<G>().unwrap();
    while playback.step() {}
    (playback.is_same_version(), playback.deviation().as_ref().map(Deviation::to_string))
}

#[test]
fn a_replay_plays_the_match_again_with_nothing_but_its_file() {
    let replay = Replay::from_bytes(&record(64)).unwrap();
    assert_eq!((replay.frames(), replay.damage()), (Frame(0)..Frame(64), None));
    assert_eq!((replay.simulation_version(), replay.game_version()), (SIMULATION_VERSION, 1));
    let mut playback = replay.play::<Market>().unwrap();
    while playback.step() {
        assert_eq!(playback.inputs(), inputs(Frame(playback.simulation().frame().0 - 1)));
    }
    let sim = playback.simulation();
    assert_eq!((playback.deviation(), sim.checksum()), (None, played(64).checksum()));
    // Three rolls, three burns, and 64 coins at a rate of 3.
    assert_eq!([value(sim, 0, "Stamina"), value(sim, 1, "Health")], ["70", "85"]);
    assert_eq!(player(sim, 1).state().coins, 192);
    assert_eq!(replay.input_log().pad(Frame(30), Player(0)), inputs(Frame(30))[0].pad);
}

#[test]
fn the_bytes_depend_on_the_match_alone() {
    let mut sim = market::<1>(&format!("# Another peer's copy.\n{RULES}"));
    let mut recorder = Recorder::new(Vec::new(), &sim).unwrap();
    for frame in (0..25).map(Frame) {
        let before = sim.snapshot();
        sim.step(&inputs(Frame(12)));
        sim.restore(&before).unwrap();
        sim.step(&inputs(frame));
        recorder.record_snapshot(&inputs(frame), &sim.snapshot()).unwrap();
    }
    assert_eq!(recorder.finish().unwrap(), record(25));
    assert_eq!(Forgery::open(&record(25)).seal(), record(25));
}

#[test]
fn rules_with_every_key_survive_recording() {
    for rules in [include_str!("../kit/every_key.toml"), include_str!("../netplay/moves.toml")] {
        let sim = Simulation::new(Catalog::parse(rules).unwrap(), Setup::players(2)).unwrap();
        let file = Recorder::new(Vec::new(), &sim).unwrap().finish().unwrap();
        let catalog = Replay::from_bytes(&file).unwrap().catalog::<()>().unwrap();
        assert_eq!(catalog.rules(), sim.catalog().rules());
    }
}

/// A disk that keeps only what was flushed, and has room for so many bytes.
struct Disk<'a> {
    cached: Vec<u8>,
    kept: &'a RefCell<Vec<u8>>,
    room: usize,
}

impl Write for Disk<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.room = self.room.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
        self.cached.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.kept.borrow_mut().append(&mut self.cached);
        Ok(())
    }
}

#[test]
fn a_crash_loses_less_than_a_second() {
    let (kept, mut sim) = (RefCell::default(), start());
    let disk = Disk { cached: Vec::new(), kept: &kept, room: usize::MAX };
    let mut recorder = Recorder::new(disk, &sim).unwrap();
    let on_disk = || Replay::from_bytes(&kept.borrow()).unwrap();
    for frame in 0..37 {
        assert_eq!(on_disk().frames().end, Frame(frame / 10 * 10));
        sim.step(&inputs(Frame(frame)));
        recorder.record(&inputs(Frame(frame)), &sim).unwrap();
    }
    drop(recorder);
    assert_eq!(on_disk().frames().end, Frame(37));
    assert!(on_disk().damage().unwrap().contains("before its end mark"));
}

#[test]
fn a_full_disk_or_a_skipped_frame_is_an_error_and_spoils_nothing() {
    let (kept, mut sim) = (RefCell::default(), start());
    let disk = Disk { cached: Vec::new(), kept: &kept, room: record(20).len() };
    let mut recorder = Recorder::new(disk, &sim).unwrap();
    let skipped = recorder.record(&inputs(Frame(1)), &played(2)).unwrap_err();
    assert!(skipped.to_string().contains("frame 0 is the next to record"), "{skipped}");
    let failed = (0..40).map(Frame).find(|&frame| {
        sim.step(&inputs(frame));
        matches!(recorder.record(&inputs(frame), &sim), Err(FileError::Io(_)))
    });
    assert_eq!(failed, Some(Frame(29)));
    assert!(recorder.finish().is_err());
    assert_eq!(Replay::from_bytes(&kept.borrow()).unwrap().frames().end, Frame(20));
}

#[test]
fn a_file_cut_or_changed_anywhere_plays_to_its_last_whole_part_and_says_so() {
    let file = record(30);
    // Without its end mark of 17 bytes, a shorter match's file is how this one begins.
    let ends = [0, 10, 20, 30].map(|frames| (record(frames).len() - 17, Frame(frames)));
    for place in 0..file.len() {
        let mut changed = file.clone();
        changed[place] ^= 0x10;
        let whole = ends.iter().rfind(|(end, _)| *end <= place).map(|it| it.1);
        for bytes in [&file[..place], &changed] {
            let replay = Replay::from_bytes(bytes).ok();
            assert_eq!(replay.as_ref().map(|it| it.frames().end), whole, "byte {place}");
            assert!(replay.is_none_or(|it| it.damage().is_some()), "byte {place}");
        }
    }
    assert_eq!(verdict::<Market>(&file[..file.len() - 20]), (true, None));
}

#[test]
fn a_doctored_match_is_caught_within_its_second() {
    let cheat = record_with(50, |world| {
        world.state_mut().takings[0] += u32::from(world.frame() == Frame(34));
    });
    assert_eq!(verdict::<Market>(&cheat), (true, Some("within frames 30 to 39".into())));
}

#[test]
fn another_version_opens_and_says_whether_its_results_differ() {
    let file = record(50);
    assert_eq!(verdict::<Market<2>>(&file), (false, None));
    assert_eq!(verdict::<Market<3>>(&file), (false, Some("within frames 20 to 29".into())));

    // An older simulation laid its state out otherwise, so none of its checksums hold.
    let mut old = Forgery::open(&file);
    old.part(b'H')[..4].fill(0);
    old.parts.iter_mut().filter(|part| part.0 == b'I').for_each(|part| part.1[4] ^= 1);
    assert_eq!(verdict::<Market>(&old.seal()), (false, None));
    old.part(b'I')[12] ^= 1;
    assert_eq!(verdict::<Market>(&old.seal()), (false, Some("within frames 0 to 9".into())));

    let error = Replay::from_bytes(&file).unwrap().play::<()>().unwrap_err().to_string();
    assert!(error.contains("own input has 1 bytes there and 0 here"), "{error}");
}

#[test]
fn a_replay_can_start_in_the_middle_of_a_match() {
    let mut sim = played(14);
    let mut recorder = Recorder::new(Vec::new(), &sim).unwrap();
    for frame in (14..40).map(Frame) {
        sim.step(&inputs(frame));
        recorder.record(&inputs(frame), &sim).unwrap();
    }
    let file = recorder.finish().unwrap();
    assert_eq!(Replay::from_bytes(&file).unwrap().frames(), Frame(14)..Frame(40));
    assert_eq!(verdict::<Market>(&file), (true, None));
}

#[test]
fn seeking_goes_both_ways() {
    let replay = Replay::from_bytes(&record(20_000)).unwrap();
    let mut playback = replay.play::<Market>().unwrap();
    for (wanted, reached) in [(700, 700), (3, 3), (99_999, 20_000), (513, 513), (0, 0)] {
        playback.seek(Frame(wanted));
        assert_eq!(playback.simulation().checksum(), played(reached).checksum());
    }
    assert_eq!(playback.deviation(), None);
}

#[test]
fn what_is_past_a_limit_foreign_or_newer_is_refused_by_name() {
    let refusal = |bytes: &[u8]| Replay::from_bytes(bytes).unwrap_err().to_string();
    let file = Forgery::open(&record(10));
    let edited = |edit: fn(&mut Forgery)| {
        let mut file = file.clone();
        edit(&mut file);
        file.seal()
    };
    let cases = [
        (file.seal_claiming(|_| 300 << 20), "at most 536870912 unpacked bytes"),
        (edited(|it| it.part(b'I')[3] = 1), "at most 5184000 frames"),
        (
            edited(|it| it.opening[9] = 3),
            "later release of rollgas: it is in format 3, and this build reads up to 2",
        ),
        (
            edited(|it| it.parts.insert(2, (b'X', vec![1]))),
            "later release of rollgas: its part `X` is unknown here",
        ),
        (edited(|it| _ = it.opening.remove(4)), "copied as if it were text"),
        (b"frame,player".to_vec(), "not a rollgas replay"),
        (Vec::new(), "it is empty"),
        (start().snapshot().to_bytes().unwrap(), "this is a snapshot, not a replay"),
    ];
    for (bytes, expected) in cases {
        assert!(refusal(&bytes).contains(expected), "{}", refusal(&bytes));
    }
    let extended = edited(|it| {
        it.part(b'H').push(7);
        it.parts.insert(2, (b'x', vec![1]));
    });
    assert_eq!(verdict::<Market>(&extended), (true, None));
}

#[test]
fn forged_parts_never_panic() {
    let report = crate::diffs::report(10..14, |_| {});
    let honest = Replay::from_bytes(&report).unwrap();
    let (mut dice, mut opened) = (RandomStream::new(1, 0, 0), 0);
    for file in [record(25), report].map(|it| Forgery::open(&it)) {
        for _ in 0..120 {
            let mut file = file.clone();
            let which = dice.below(file.parts.len() as u32 - 1) as usize;
            let part = &mut file.parts[which].1;
            let place = dice.below(part.len().min(80) as u32) as usize;
            match dice.below(4) {
                0 => part.truncate(place),
                1 => part[place] = 0xff,
                _ => part[place] ^= 1 << dice.below(8),
            }
            let Ok(replay) = Replay::from_bytes(&file.seal()) else { continue };
            opened += 1;
            _ = (replay.input_log(), replay.recorded_state(Frame(12)));
            _ = replay.compare::<Market>(&honest);
        }
    }
    assert!(opened > 120, "only {opened} got as far as being played");
}

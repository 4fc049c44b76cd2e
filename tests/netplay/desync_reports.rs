//! Replays and desync reports, from a session's confirmed frames.

use rollgas::{
    Frame, Frames,
    netplay::{Event, Session},
    replay::{Recorder, Replay},
};

use crate::{game::*, harness::*};

#[test]
fn players_and_a_spectator_record_the_same_bytes_through_a_disconnect() {
    let sim = game(3);
    let list = |it: Session<u8>, at| if at == 0 { it.spectator(9) } else { it };
    let mut test = TestMatch::configured(&sim, mashing(&sim, 1), 200, bad_link(), 0, list);
    test.join(9, Session::watching(0), 0);
    test.peers.swap(2, 3);
    let mut recorders = [(); 3].map(|()| Recorder::new(Vec::new(), &sim).unwrap());
    while !test.peers.iter().all(|peer| peer.netplay.is_finished()) {
        test.tick();
        for (peer, recorder) in test.peers.iter().zip(&mut recorders) {
            for frame in peer.netplay.just_confirmed() {
                recorder.record_snapshot(frame.inputs, frame.snapshot).unwrap();
            }
        }
        if test.peers[0].sim.frame() > Frame(120) {
            test.peers.truncate(3);
        }
    }
    let files = recorders.map(|recorder| recorder.finish().unwrap());
    assert!(files.iter().all(|file| *file == files[0]));

    let replay = Replay::from_bytes(&files[0]).unwrap();
    let mut playback = replay.play::<()>().unwrap();
    while playback.step() {}
    assert_eq!(playback.deviation(), None);
    assert_eq!(playback.simulation().checksum(), test.peers[0].sim.checksum());
}

/// The reports that both peers write when player 1's peer goes wrong on `frame`.
fn reports(frame: u32, ticks_of_lag: u32, window: u32, delay: u32) -> [Replay; 2] {
    let sim = game(2);
    let configure = |it: Session<u8>, _| it.max_prediction(Frames(window));
    let link = lag(ticks_of_lag).loss_percent(25);
    let mut test =
        TestMatch::configured(&sim, holding(&sim, &[]), frame + 200, link, delay, configure);
    test.alter(1, |netplay| netplay.with_fault(fault_on(frame)));
    test.peers[1].audit = None;
    let mut files = [None, None];
    while files.contains(&None) {
        assert!(!test.peers.iter().all(|peer| peer.netplay.is_finished()), "no desync was seen");
        test.tick();
        for (peer, file) in test.peers.iter_mut().zip(&mut files) {
            if let Some(Event::Desync { frame, .. }) = peer.events.pop() {
                *file = Some(peer.netplay.desync_report(&peer.sim, frame).unwrap());
            }
        }
    }
    files.map(|file| Replay::from_bytes(&file.unwrap()).unwrap())
}

#[test]
fn two_reports_name_the_first_frame_and_the_field_however_late_the_news_comes() {
    for (frame, lag, window, delay) in [(0, 3, 8, 0), (150, 3, 0, 0), (150, 45, 32, 16)] {
        let [ours, theirs] = reports(frame, lag, window, delay);
        let said = ours.compare::<()>(&theirs).unwrap().to_string();
        let expected = format!("frame {frame}, player 1, Stamina: 100000 against 41");
        assert!(said.contains(&expected), "{said}");
    }
}

#[test]
fn a_report_on_a_frame_that_is_forgotten_or_not_final_is_refused() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, holding(&sim, &[]), 300, lag(4));
    test.run_to(200);
    let Peer { netplay, sim, .. } = &test.peers[0];
    for (frame, is_kept) in [(10, false), (100, true), (199, false)] {
        assert_eq!(netplay.desync_report(sim, Frame(frame)).is_ok(), is_kept, "frame {frame}");
    }
}

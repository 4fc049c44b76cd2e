//! Input delay that changes during a match.

use std::{cell::Cell, rc::Rc};

use rollgas::{ButtonId, Frames, Pad};

use crate::{game::*, harness::*};

#[test]
fn no_tap_is_lost_or_doubled_while_the_delay_goes_up_and_down() {
    let sim = game(2);
    let swing: ButtonId = sim.catalog().id("Swing").unwrap();
    for period in [3, 4, 7] {
        let tick = Rc::new(Cell::new(0));
        let now = tick.clone();
        let script: Script = Rc::new(move |_, _| match now.get() % period {
            1 => Pad::default().holding(swing),
            _ => Pad::default(),
        });
        let mut test = TestMatch::new(&sim, script, 500, lag(2));
        test.run_to(10);
        let mut taps = 0;
        for delay in [8, 0, 16, 3] {
            test.peers[0].netplay.set_input_delay(Frames(delay)).unwrap();
            for _ in 0..84 {
                tick.set(tick.get() + 1);
                taps += usize::from(tick.get() % period == 1);
                test.tick();
            }
            assert_eq!(test.peers[0].netplay.input_delay(), Frames(delay));
        }
        test.finish_in_sync();
        let pads: Vec<_> = test.peers[1].confirmed().iter().map(|it| it.0[0].pad).collect();
        let presses = pads.windows(2).filter(|it| it[0] == Pad::default() && it[1] != it[0]);
        assert_eq!(presses.count(), taps);
    }
}

#[test]
fn a_delay_that_follows_the_ping_covers_the_way_there_within_its_bounds() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, holding(&sim, &[]), 9999, lag(1));
    test.peers[0].netplay.set_input_delay_by_ping(Frames(2)..=Frames(6)).unwrap();
    for (ticks, delay) in [(1, 2), (5, 5), (9, 6), (1, 2)] {
        test.set_links(&[0], &[1], lag(ticks));
        test.run_for(200);
        let found = test.peers[0].netplay.input_delay().0;
        // It stays put within a frame of the ping, so that jitter does not move it.
        assert!(
            (2..=6).contains(&found) && found.abs_diff(delay) <= u32::from(ticks == 5),
            "{found} at {ticks}"
        );
    }
}

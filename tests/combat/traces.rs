//! Fights of `viking`, as a person reads them and as a presentation is told of them.

use rollgas::ledger::{Change, Ledger};
use rollgas::math::{Angle, Num};
use rollgas::testing::{Kind, Play, Trace};
use rollgas::*;

use crate::{at, players, snapshot, viking};

/// Two vikings within reach of each other on frame 40, when neither is new enough to be spared.
fn face_to_face() -> Simulation {
    let mut sim = viking::start(Setup::players(2));
    let [_, second] = players(sim.view());
    let place = at(Num::ratio(-3, 10), 0, 0);
    let approach = Play::frames(40).at(0, move |world| world.place(second, place, Angle::HALF));
    approach.run(&mut sim, |_| {});
    sim
}

/// Each tap is a frame, a player and a button.
fn tapping(sim: &Simulation, frames: u32, taps: &[(u32, u8, &str)]) -> Play<'static> {
    let pad = |button| Pad::default().holding(sim.catalog().id(button).unwrap());
    let taps: Vec<_> = taps.iter().map(|it| ((Frame(it.0), Player(it.1)), pad(it.2))).collect();
    Play::frames(frames).inputs(move |frame, player| {
        taps.iter().find(|it| it.0 == (frame, player)).map_or(Pad::default(), |it| it.1)
    })
}

fn trace(sim: &Simulation) -> Trace {
    Trace::new(sim).kinds([Kind::Ability, Kind::Section, Kind::Hit, Kind::Attribute, Kind::Cue])
}

const SWING: (u32, u8, &str) = (40, 0, "Light");
const PARRY: (u32, u8, &str) = (45, 1, "Parry");

#[test]
fn a_combo_that_lands() {
    let mut sim = face_to_face();
    let play = tapping(&sim, 95, &[SWING, (57, 0, "Light"), (82, 0, "Light")]);
    snapshot("trace_viking_combo", trace(&sim).play(&mut sim, &play));
}

#[test]
fn a_poison_that_goes_on_through_a_roll() {
    let mut sim = face_to_face();
    let ([first, second], frostbite) =
        (players(sim.view()), sim.catalog().id("Frostbite").unwrap());
    let play = tapping(&sim, 125, &[(65, 1, "Roll")])
        .at(40, move |world| world.apply_with(second, frostbite, &Payload::source(first)));
    let shown = ["Frostbite", "Health", "Roll", "State.Frostbitten", "State.Invulnerable"];
    let trace = shown.into_iter().fold(Trace::new(&sim), Trace::prefix);
    snapshot("trace_viking_poison", trace.play(&mut sim, &play));
}

#[test]
fn a_hit_that_was_really_parried() {
    let mut sim = face_to_face();
    let (guess, truth) = (tapping(&sim, 12, &[SWING]), tapping(&sim, 12, &[SWING, PARRY]));
    snapshot("trace_mispredicted_hit", trace(&sim).predict(&sim, &guess).play(&mut sim, &truth));
}

#[test]
fn the_ledger_cancels_the_hits_cue_and_starts_the_parrys() {
    let mut sim = face_to_face();
    let (start, mut ledger) = (sim.snapshot(), Ledger::new([Player(0)], 64));
    // Frames 40 to 53, of which the first five are confirmed.
    let mut told = |taps| {
        sim.restore(&start).unwrap();
        tapping(&sim, 14, taps).run(&mut sim, |sim| ledger.record(sim));
        let notices = ledger.settle(Frame(45)).iter().map(|notice| {
            let Output::Cue(cue) = notice.output else { panic!("{notice:?}") };
            (sim.catalog().name(cue.tag).to_owned(), notice.frame.0, notice.change)
        });
        notices.collect::<Vec<_>>()
    };
    let started =
        |cue: &str, frame| (cue.to_owned(), frame, Change::Started { late: Frames(53 - frame) });

    assert_eq!(told(&[SWING]), [started("Cue.Swing", 46), started("Cue.Hit", 49)]);
    // The swing was heard in both, so nothing more is said of it.
    let cancelled = ("Cue.Hit".to_owned(), 49, Change::Cancelled);
    assert_eq!(
        told(&[SWING, PARRY]),
        [cancelled, started("Cue.Parry", 49), started("Cue.Open", 50)]
    );
}

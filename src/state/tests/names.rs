//! How each kind of field reads in a state's text, and so in a desync report.

use super::*;
use crate::base::math::{Angle, Vec3};
use crate::base::pad::Buttons;
use crate::state::fields::{Any, Labelled, PlusOne};

#[test]
fn each_kind_of_field_reads_as_a_person_would_say_it() {
    let catalog = Catalog::parse(RULES).unwrap();
    let actor = |slot, generation| ActorId { slot, generation };
    let mut values = Values::zeroed();
    assert!(values.set(ValueKey::HELD, 3.into()) && values.set(ValueKey::POINT[1], 4.into()));
    let flags = [("READY", Actor::READY), ("READS_STICK", Actor::READS_STICK)];
    let asks = [("GRANT", ChangeRequest::GRANT), ("REVOKE", ChangeRequest::REVOKE)];
    let point = Vec3::new(1.into(), 2.into(), 3.into());
    let cases: &[(&dyn Field, &str)] = &[
        (&[7, NEVER], "[7, never]"),
        (&point, "[1, 2, 3]"),
        (&Angle::from_degrees(90.into()), "90"),
        (&[TagId(1), TagId(3)], "[B, number 3]"),
        (&Any(&EffectId(0)), "Aegis"),
        (&[CooldownId(0), CooldownId(1)], "[Rest, Swing]"),
        (&BodyId(2), "2"),
        (&[ActorId::NONE, ActorId::GAME, actor(2, 3)], "[none, game, player 1]"),
        // Generations 1 to 3 went to the game and the two players.
        (&[actor(3, 4), actor(3, 9)], "[actor 1 (slot 3), actor 6 (slot 3)]"),
        (&actor(2, 9), "actor 6 (slot 2)"),
        (&ExecutionHandle::default(), "none"),
        (&ExecutionHandle { actor: actor(1, 2), serial: Serial(5) }, "#5 of player 0"),
        (&[Buttons(0), Buttons(3)], "[none, X|Y]"),
        (&values, "held = 3|point.y = 4"),
        (&[ValueKey::caller(CallerId(0)), ValueKey::capture(2)], "[caller.Size, capture 2]"),
        (&[ValueKey::PAID, ValueKey(11)], "[paid for a hit, key 11]"),
        (&Labelled(Flags(0b1_0101), &flags), "ready|reads_stick|bit 4"),
        (&[Labelled(Op(1), &asks), Labelled(Op(7), &asks)], "[revoke, 7]"),
        (&[PlusOne(0), PlusOne(3)], "[none, 2]"),
    ];
    for (field, text) in cases {
        assert_eq!(field.show(Naming { catalog: &catalog.0, players: 2 }), *text);
    }
}

#[test]
fn a_snapshot_says_its_frame_size_and_checksum_and_can_be_copied_over_another() {
    let mut sim = played();
    let mut snapshot = sim.snapshot();
    sim.step(&[]);
    snapshot.clone_from(&sim.snapshot());
    let (bytes, checksum) = (snapshot.state_bytes().len(), sim.checksum());
    assert_eq!(format!("{snapshot:?}"), format!("Snapshot(frame 3, {bytes} bytes, {checksum})"));
    assert_eq!(Checksum(0xAB).to_string(), "00000000000000ab");
}

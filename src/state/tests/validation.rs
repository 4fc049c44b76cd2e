//! Each thing that the simulation takes on trust is checked.

use super::*;

/// The table and the kind of the fault that `damage` makes.
fn fault(damage: fn(&mut State)) -> (&'static str, FaultKind) {
    let mut sim = played();
    let catalog = sim.catalog().clone();
    sim.state.validate(&catalog.0).unwrap();
    damage(&mut sim.state);
    let Fault { unit, kind } = sim.state.validate(&catalog.0).unwrap_err();
    (unit.schema().name, kind)
}

fn first<T: Row>(state: &mut State) -> &mut T {
    &mut state.rows_mut(HERO)[0]
}

#[test]
fn ranges_keys_and_lengths_follow_from_the_declarations() {
    let out_of_range = fault(|it| first::<ActiveEffect>(it).effect = EffectId::at(1));
    assert_eq!(out_of_range, ("effect", FaultKind::Range("effect")));
    assert_eq!(
        fault(|it| it.rows_mut::<AttributeValue>(HERO).swap(0, 1)),
        ("attribute", FaultKind::Key)
    );
    let twice = fault(|it| it.push(HERO, it.rows::<ActiveCooldown>(HERO)[0]));
    assert_eq!(twice, ("cooldown", FaultKind::Key));
    let too_many = fault(|it| it.push(HERO, it.rows::<Playback>(HERO)[0]));
    assert_eq!(too_many, ("timeline", FaultKind::TooMany { count: 2, most: 1 }));
}

#[test]
fn rows_must_agree_with_the_rules_and_with_each_other() {
    type Damage = fn(&mut State);
    let cases: [(&str, Damage); 13] = [
        ("effect", |it| first::<ActiveEffect>(it).stacks = 3),
        ("modifier", |it| first::<HeldModifier>(it).index = 2),
        ("value", |it| first::<KeptValue>(it).keeper = Serial(99)),
        ("wait", |it| first::<ActiveWait>(it).index = 3),
        ("timeline", |it| first::<Playback>(it).section = 2),
        ("timeline", |it| first::<Playback>(it).position = 10 * Playback::UNIT),
        ("timeline", |it| first::<Playback>(it).windows = 2),
        ("running", |it| first::<Execution>(it).grant = Serial(99)),
        ("tag", |it| first::<TagCount>(it).loose = 9),
        ("actor", |it| it.actor_mut(HERO).last_serial = Serial(1)),
        ("actor", |it| it.actor_mut(Slot(4)).set_player(Player(0))),
        ("actor", |it| it.write::<owner::Gas>().header().spawns = 3),
        ("actor", |it| it.clear::<Follower>(RIVAL)),
    ];
    for (number, (table, damage)) in cases.into_iter().enumerate() {
        assert_eq!(fault(damage), (table, FaultKind::Inconsistent), "case {number}");
    }
}

//! `[limits]` set aside enough for the fullest state.

use super::*;

#[test]
fn the_fullest_state_fits_without_allocating() {
    let sim = played();
    let (catalog, user) =
        (&sim.catalog().0, UserWords { global: 3, per_actor: 5, ..UserWords::default() });
    let (sizes, zeros) = (Sizes::new(catalog, catalog.limits, user), vec![Word(0); 1 << 12]);
    let [mut state, oldest] = [(); 2].map(|()| State::new(catalog, user));
    let mut copy = Snapshot::compact(&state, sim.catalog(), sim.layout);
    copy.make_room_for(&state);
    let mut journal = Journal::new(&state, oldest, 2);
    let allocated = allocation_counter::measure(|| {
        while state.allocate(catalog.limits.actors).is_some() {}
        // Row by row, so that every block outgrows its place many times.
        for rows in 1..=128 {
            for unit in state.slots().flat_map(Unit::lists).chain(Unit::tables().skip(1)) {
                let most = match unit.schema().name {
                    "follower" => catalog.limits.effects.into(),
                    _ => (unit.schema().limit.1)(&sizes),
                };
                state.replace(unit, &zeros[..most.min(rows) * unit.schema().row_words]);
            }
            state.commit();
            journal.record(&mut state);
        }
        copy.make_room_for(&state);
        copy.copy(&state);
        journal.rewind(&mut state, 0);
        state.restore(&copy);
    });
    assert_eq!((allocated.count_total, state.actors.len()), (0, 8));
}

#[test]
fn with_no_limits_a_match_starts_small() {
    let catalog = Catalog::parse("attributes.Health.base = 1").unwrap();
    let allocated = allocation_counter::measure(|| _ = Simulation::new(catalog, Setup::players(2)));
    assert!(allocated.bytes_max < 64 << 10, "{}", allocated.bytes_max);
}

//! The room that is set aside is enough for the fullest state, and no more.

use super::*;
use crate::state::grants::GrantRun;

const USER: UserWords = UserWords { global: 3, per_actor: 5 };

/// Every list at the bound that `RULES` gives it, in the middle of a step.
fn fill_every_list(state: &mut State, slot: Slot) {
    // One effect and one execution more than the limits, while each replaces another.
    let (effects, executions, grants, victims) = (4, 5, 5, 6);
    fill::<Execution>(state, slot, executions);
    fill::<ActiveWait>(state, slot, 3 * executions);
    fill::<ActiveEffect>(state, slot, effects);
    fill::<HeldModifier>(state, slot, 3 * effects);
    fill::<Follower>(state, slot, effects);
    fill::<KeptValue>(state, slot, 16 * (effects + executions));
    fill::<Binding>(state, slot, grants);
    fill::<GrantRun>(state, slot, grants + 2);
    fill::<SetGrant>(state, slot, grants);
    fill::<ActiveCooldown>(state, slot, grants);
    fill::<Holding>(state, slot, grants + 3);
    fill::<AttributeValue>(state, slot, 3);
    fill::<TagCount>(state, slot, 3);
    fill::<Stat>(state, slot, 3);
    fill::<Victim>(state, slot, victims);
    fill::<Combo>(state, slot, victims);
    fill::<Press>(state, slot, 32);
    fill::<StickMove>(state, slot, 24);
    fill::<Playback>(state, slot, 1);
    fill::<Body>(state, slot, 1);
    fill::<Life>(state, slot, 1);
    fill::<UserWord>(state, slot, USER.per_actor);
}

#[test]
fn the_fullest_state_fits_without_allocating() {
    let (sim, slots) = (played(), 8);
    let catalog = &sim.catalog().0;
    let mut state = State::new(catalog, USER);
    let mut copy = state.snapshot(sim.layout).clone();
    let allocated = allocation_counter::measure(|| {
        state.ensure_slot(Slot::at(slots - 1));
        state.slots().for_each(|slot| fill_every_list(&mut state, slot));
        state.projectiles.resize(256, Zeroable::zeroed());
        state.matches.resize(1, Zeroable::zeroed());
        state.scores.resize(256, Zeroable::zeroed());
        state.kills.resize(8, Zeroable::zeroed());
        macro_rules! fill_queues {
            ($($queue:ident)*) => { $(while state.$queue.push(Zeroable::zeroed()) {})* };
        }
        fill_queues!(changes ends triggers activations signals commits hits effects events);
        // The first block must move past all the others, when they all come to follow it.
        [Slot(6), Slot(7)].into_iter().for_each(|slot| state.clear::<Follower>(slot));
        fill::<Follower>(&mut state, Slot::GAME, 4 + slots);
        state.save(&mut copy.words);
    });
    assert_eq!(allocated.count_total, 0);

    let (full, followed) = (state.actor(HERO).block.used(), state.actor(Slot::GAME).block.used());
    assert_eq!(State::block_room(catalog, USER), followed);
    assert_eq!(State::heap_room(catalog, USER), (slots * full + followed) as u64);
    assert_eq!(copy.words.capacity() - copy.words.len(), state.heap_room - state.heap.len());
}

#[test]
fn every_actor_of_a_large_match_is_found_on_its_rosters_without_allocating() {
    let catalog = Catalog::parse("limits.actors = 320").unwrap();
    let (mut state, chosen) = (State::new(&catalog.0, USER), [0, 1, 63, 64, 127, 256, 320]);
    assert_eq!(allocation_counter::measure(|| state.ensure_slot(Slot(320))).count_total, 0);
    let roster = Roster::of::<Life>();
    assert!(!state.any_on(roster));
    chosen.iter().for_each(|&slot| state.push(Slot(slot), Life::zeroed()));
    assert!(state.any_on(roster));
    assert_eq!(state.on(roster).collect::<Vec<_>>(), chosen.map(Slot));
    // One that is on both of two rosters is found as one on either is.
    [63, 65].iter().for_each(|&slot| state.push(Slot(slot), Body::zeroed()));
    state.actors[1].level = 1;
    for from in 0..=321 {
        let next = [0, 63, 64, 65, 127, 256, 320].into_iter().find(|&slot| slot >= from);
        let found = state.next_on([roster, Roster::of::<Body>()], from.into(), |it| it.level == 0);
        assert_eq!(found, next.map(Slot));
    }
}

#[test]
fn a_queue_has_its_room_and_a_reserve_even_while_it_is_served() {
    let mut queue = Queue::new(5);
    let allocated = allocation_counter::measure(|| {
        assert_eq!((0..99).filter(|&item| queue.push(item)).count(), 5);
        assert_eq!((5..99).filter(|&item| queue.push_reserved(item)).count(), 5);
        assert!(queue.claim());
        assert_eq!((10..99).filter(|&item| queue.push(item)).count(), 5);
    });
    assert_eq!(allocated.count_total, 0);
    assert_eq!([9, 10].map(|index| queue.claimed(index)), [Some(&9), None]);
    // Whichever side of the claim they are taken from, the others stay on theirs.
    assert_eq!([10, 9, 99].map(|item| queue.take(|&it| it == item)), [Some(10), Some(9), None]);
    queue.promote(11);
    assert_eq!(queue.waiting(), [13, 11, 12, 14]);
    queue.release();
    assert_eq!(queue.all(), [13, 11, 12, 14]);
    assert!(!Queue::<u8>::new(5).claim());
}

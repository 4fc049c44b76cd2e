//! Each thing that `validate` asks, just within what is allowed and just past it.

use super::*;
use crate::base::math::Vec3;
use crate::base::pad::Buttons;
use crate::state::grants::GrantRun;

struct Bench {
    sim: Simulation,
    sound: Snapshot,
}

impl Bench {
    fn new() -> Self {
        let sim = played();
        Self { sound: sim.snapshot(), sim }
    }

    fn user(&self) -> UserWords {
        UserWords { global: 0, per_actor: 0 }
    }

    fn fault(&mut self, edit: impl FnOnce(&mut State)) -> Option<String> {
        self.sim.restore(&self.sound).unwrap();
        edit(&mut self.sim.state);
        self.sim.state.validate(&self.sim.catalog().0, self.user(), 2).err()
    }

    #[track_caller]
    fn allows(&mut self, edit: impl FnOnce(&mut State)) {
        assert_eq!(self.fault(edit), None);
    }

    #[track_caller]
    fn refuses(&mut self, words: &str, edit: impl FnOnce(&mut State)) {
        let fault = self.fault(edit).expect("a fault");
        assert!(fault.contains(words), "{fault}");
    }

    #[track_caller]
    fn counts<T: Row>(&mut self, most: usize, what: &str) {
        let words = format!("player 0: it has too many {what}");
        let fault = self.fault(|it| fill::<T>(it, HERO, most));
        assert_ne!(fault.as_ref(), Some(&words));
        self.refuses(&words, |it| fill::<T>(it, HERO, most + 1));
    }
}

/// The hero's last row of a kind.
fn last<T: Row>(state: &mut State) -> &mut T {
    state.rows_mut(HERO).last_mut().unwrap()
}

fn repeat<T: Row>(state: &mut State) {
    fill::<T>(state, HERO, state.count::<T>(HERO) + 1);
}

#[test]
fn the_header_and_the_slots() {
    let mut bench = Bench::new();
    bench.allows(|it| it.header.frame = LAST_FRAME);
    bench.refuses("frame is past", |it| it.header.frame = LAST_FRAME + 1);
    bench.refuses("number of players", |it| it.header.players = 3);
    bench.refuses("own state has the wrong size", |it| it.user.push(0));
    bench.refuses("own state has the wrong size", repeat::<UserWord>);
    bench.refuses("has no actor", |it| it.free(RIVAL));
    bench.refuses("has no actor", |it| it.actors[0].id.generation = 2);
    bench.allows(|it| it.header.first_free = 3);
    bench.refuses("first free slot", |it| it.header.first_free = 4);
    bench.refuses("wrong slot", |it| it.actors[3].level = 1);
    bench.refuses("wrong slot", |it| it.ensure_slot(Slot(5)));
    bench.refuses("wrong slot", |it| it.actors[4].id.slot = 3);
    bench.refuses("wrong slot", |it| it.actors[4].id.generation = 0);
    bench.refuses("wrong slot", |it| it.actors[4].set_player(Player(3)));
    bench.refuses("wrong slot", |it| it.actors[2].set_player(Player(0)));
    bench.refuses("clock is ahead", |it| it.actors[1].clock.frozen_until = 3);
    bench.refuses("rosters disagree", |it| it.actors[4].effects_due = 5);
    bench.allows(|it| it.put_actor(Slot(4), Actor { effects_due: 5, ..it.actors[4] }));
}

#[test]
fn the_heap() {
    let mut bench = Bench::new();
    bench.refuses("whole rows", |it| it.actors[4].block.ends.fill(1));
    bench.refuses("whole rows", |it| it.actors[4].block.ends[LISTS - 1] = 0);
    bench.refuses("outside the heap", |it| it.actors[4].block.room = 1);
    bench.refuses("outside the heap", |it| it.actors[4].block.start = it.heap.len() as u32);
    bench.refuses("overlap", |it| it.actors[4].block.start = it.actors[0].block.start);
    bench.refuses("holes are miscounted", |it| it.header.holes += 1);
    // An empty block overlaps nothing, wherever it says that it is.
    bench.allows(|it| {
        it.clear::<AttributeValue>(Slot(4));
        it.pack(true);
        it.actors[4].block.start = 1;
    });
}

#[test]
fn the_length_of_each_list() {
    let mut bench = Bench::new();
    bench.counts::<ActiveEffect>(3, "effects");
    bench.counts::<Execution>(4, "running abilities");
    bench.counts::<Binding>(5, "abilities");
    bench.counts::<SetGrant>(5, "receipts");
    bench.counts::<ActiveCooldown>(5, "cooldowns");
    bench.counts::<Body>(1, "bodies");
    bench.counts::<Life>(1, "lives");
    bench.counts::<Victim>(6, "victims");
    bench.counts::<Combo>(6, "combos");
    bench.counts::<Playback>(1, "timelines");
    bench.counts::<StickMove>(24, "stick moves");
    bench.refuses("terms are miscounted", |it| last::<GrantRun>(it).grants += 1);
    bench.refuses("terms are miscounted", |it| it.push(HERO, GrantRun::zeroed()));

    let hold = |sets, items: &'static [u16]| {
        move |state: &mut State| {
            fill::<Holding>(state, HERO, sets);
            for &item in items {
                state.push(HERO, Holding { item: Some(ItemId(item)).into(), ..Holding::zeroed() });
            }
        }
    };
    bench.allows(hold(5, &[0, 1, 2]));
    bench.refuses("holds too much", hold(6, &[0, 1, 2]));
    bench.refuses("holds too much", hold(0, &[1, 1]));
}

#[test]
fn serials() {
    let mut bench = Bench::new();
    bench.allows(|it| it.actors[1].last_serial = Serial(0xF000_0000));
    bench.refuses("have run out", |it| it.actors[1].last_serial = Serial(0xF000_0001));
    bench.refuses("share a serial", repeat::<SetGrant>);
    bench.refuses("never given out", |it| it.actors[1].last_serial.0 -= 1);
    bench.refuses("never given out", |it| last::<SetGrant>(it).serial = Serial::NONE);
}

#[test]
fn attributes_tags_and_stats() {
    let mut bench = Bench::new();
    let stat = |tag, count| Stat { tag: TagId(tag), count, spare: 0 };
    bench.refuses("out of order", repeat::<AttributeValue>);
    bench.refuses("out of order", repeat::<TagCount>);
    bench.refuses("out of order", |it| (0..2).for_each(|_| it.push(HERO, stat(0, 1))));
    bench.allows(|it| (0..2).for_each(|tag| it.push(HERO, stat(tag, 1))));
    bench.refuses("middle of a change", |it| last::<AttributeValue>(it).grants = 0);
    bench.refuses("middle of a change", |it| {
        last::<AttributeValue>(it).flags = AttributeValue::MARKED;
    });
    bench.refuses("tag is miscounted", |it| it.push(HERO, stat(0, 0)));
    bench.refuses("tag is miscounted", |it| last::<TagCount>(it).count = 0);
    bench.allows(|it| last::<TagCount>(it).loose = 1);
    bench.refuses("tag is miscounted", |it| last::<TagCount>(it).loose = 2);
}

#[test]
fn effects_and_what_they_keep() {
    let mut bench = Bench::new();
    bench.allows(|it| last::<ActiveEffect>(it).stacks = 2);
    for stacks in [0, 3] {
        bench.refuses("number of stacks", |it| last::<ActiveEffect>(it).stacks = stacks);
    }
    bench.refuses("to no effect", repeat::<HeldModifier>);
    bench.refuses("to no effect", |it| last::<HeldModifier>(it).index = 3);
    bench.refuses("to no effect", |it| last::<HeldModifier>(it).attribute = AttributeId(0));
    bench.allows(|it| fill::<KeptValue>(it, HERO, 16));
    bench.refuses("kept for nothing", |it| fill::<KeptValue>(it, HERO, 17));
    bench.allows(|it| last::<KeptValue>(it).keeper = last::<Execution>(it).serial);
    bench.refuses("kept for nothing", |it| last::<KeptValue>(it).keeper = Serial(99));
    bench.refuses("follow a source", |it| it.rows_mut::<Follower>(RIVAL)[0].effects = 2);
    bench.refuses("follow a source", |it| it.clear::<Follower>(RIVAL));
    bench.allows(|it| {
        it.clear::<Follower>(RIVAL);
        last::<ActiveEffect>(it).source = ActorId { slot: 3, generation: 4 };
    });
}

#[test]
fn abilities_and_their_waits() {
    let mut bench = Bench::new();
    let combo = |grant, next_section| {
        move |state: &mut State| {
            let grant = state.grants(HERO).nth(grant).unwrap();
            state.store_grant(HERO, Grant { next_section, ..grant });
        }
    };
    bench.allows(combo(1, 1));
    bench.refuses("past its last section", combo(1, 2));
    bench.refuses("past its last section", combo(0, 1));
    bench.refuses("without its grant", |it| last::<Execution>(it).ability = AbilityId(0));
    bench.allows(|it| it.actors[1].abilities_due = 9);
    bench.refuses("would be missed", |it| it.actors[1].abilities_due = 10);
    bench.refuses("runs are out of order", |it| it.rows_mut::<Execution>(HERO).reverse());
    bench.refuses("cooldown runs twice", repeat::<ActiveCooldown>);
    bench.refuses("a wait belongs", repeat::<ActiveWait>);
    bench.refuses("a wait belongs", |it| last::<ActiveWait>(it).index = 3);
    bench.refuses("a wait belongs", |it| last::<ActiveWait>(it).flags = ActiveWait::DUE);
}

#[test]
fn a_timeline() {
    let mut bench = Bench::new();
    let (end, outside) = (9 * Playback::UNIT, "outside its sections");
    bench.refuses("without its ability", |it| last::<Playback>(it).execution = Serial(99));
    bench.refuses(outside, |it| last::<Playback>(it).section = 2);
    bench.allows(|it| {
        *last(it) = Playback { before: end, position: end, windows: 1, jump: 2, ..*last(it) };
    });
    bench.refuses(outside, |it| last::<Playback>(it).before = end);
    bench.refuses(outside, |it| last::<Playback>(it).position = end + 1);
    bench.refuses(outside, |it| last::<Playback>(it).windows = 2);
    bench.refuses(outside, |it| last::<Playback>(it).jump = 3);
}

#[test]
fn input() {
    let mut bench = Bench::new();
    let press = |all: [u32; 2]| {
        move |it: &mut State| {
            all.into_iter()
                .for_each(|bits| it.push(HERO, Press { time: 0, buttons: Buttons(bits) }));
        }
    };
    bench.allows(press([1, 2]));
    bench.refuses("not of one button", press([1, 1]));
    bench.refuses("not of one button", press([1, 6]));
    let stick = |direction| {
        move |it: &mut State| it.push(HERO, StickMove { direction, ..StickMove::zeroed() })
    };
    for (within, past) in [(1, 0), (9, 10)] {
        bench.allows(stick(within));
        bench.refuses("no direction", stick(past));
    }
}

#[test]
fn the_match_and_the_queues() {
    let mut bench = Bench::new();
    let score = |team| Score { team: Team(team), ..Score::zeroed() };
    bench.allows(|it| it.scores.extend([0, 1].map(score)));
    bench.refuses("scores are out", |it| it.scores.extend([1, 1].map(score)));
    bench.allows(|it| it.matches.push(Match { winner: 256, ..Match::zeroed() }));
    bench.refuses("no team", |it| it.matches.push(Match { winner: 257, ..Match::zeroed() }));
    let shot = |spent| Projectile { spent, ..Projectile::zeroed() };
    bench.allows(|it| it.projectiles.push(shot(0)));
    bench.refuses("still flies", |it| it.projectiles.push(shot(1)));

    let asked = ActivationRequest { section: 1, ..ActivationRequest::zeroed() };
    bench.refuses("names a section", |it| it.triggers.items.push(asked));
    bench.refuses("names a section", |it| it.activations.items.push(asked));

    let change = |op, set: Option<u16>, ability: Option<u16>| {
        let (set, ability) = (set.map(AbilitySetId).into(), ability.map(AbilityId).into());
        move |it: &mut State| {
            it.changes.items.push(ChangeRequest { op, set, ability, ..ChangeRequest::zeroed() });
        }
    };
    bench.allows(change(ChangeRequest::GRANT, Some(0), None));
    bench.allows(change(ChangeRequest::GRANT, None, Some(0)));
    bench.allows(change(ChangeRequest::DESPAWN, None, None));
    bench.refuses("a set or an ability", change(ChangeRequest::GRANT, None, None));
    bench.refuses("a set or an ability", change(ChangeRequest::GRANT, Some(0), Some(0)));
    bench.refuses("waiting change set is out", change(ChangeRequest::GRANT, Some(1), None));

    let effect = |op, effect| {
        let request = EffectRequest { op, effect: EffectId(effect), ..EffectRequest::zeroed() };
        move |it: &mut State| it.effects.items.push(request)
    };
    bench.allows(effect(EffectRequest::APPLY, 0));
    bench.allows(effect(EffectRequest::REMOVE_TAGGED, 1));
    bench.refuses("the rules lack", effect(EffectRequest::APPLY, 1));
}

#[test]
fn the_range_of_each_kind_of_field() {
    let mut bench = Bench::new();
    let wild = Num::from_bits(i64::MIN);
    bench.allows(|it| last::<AttributeValue>(it).base = Num::MIN);
    bench.refuses("player 0: base is out", |it| last::<AttributeValue>(it).base = wild);
    bench.refuses("kind is out", |it| it.actors[4].kind = Some(KindId(1)).into());
    bench.refuses("cooldown is out", |it| last::<ActiveCooldown>(it).cooldown = CooldownId(2));
    bench.refuses("body body is out", |it| {
        it.push(HERO, Body { definition: BodyId(9), ..Body::zeroed() });
    });
    bench.refuses("body position is out", |it| {
        it.push(HERO, Body { position: Vec3 { z: wild, ..Vec3::ZERO }, ..Body::zeroed() });
    });
    bench.refuses("waiting event values is out", |it| {
        it.events.items.push(EventRequest::zeroed());
        it.events.items[0].context.values.numbers[15] = wild;
    });
}

#[test]
fn the_sizes_of_the_sections() {
    let mut bench = Bench::new();
    let mut loads = |edit: &dyn Fn(&mut State), damage: &dyn Fn(&mut Vec<u64>)| {
        _ = bench.fault(edit);
        let Snapshot { layout, mut words } = bench.sim.snapshot();
        damage(&mut words);
        let loaded = State::checked(&bench.sim.catalog().0, bench.user(), layout, words);
        loaded.map_err(|fault| assert_eq!(fault, "the sizes of its tables are wrong")).is_ok()
    };
    for (more, fits) in [(0, true), (1, false)] {
        assert_eq!(loads(&|it| it.kills.resize(8 + more, Kill::zeroed()), &|_| {}), fits);
        assert_eq!(loads(&|it| it.ends.items.resize(9 + more, Zeroable::zeroed()), &|_| {}), fits);
    }
    // Half of a record more in the kills, in the ends, and in the length that pads the others out.
    for section in [7, 9, 17] {
        assert!(!loads(&|_| {}, &|words| {
            bytemuck::cast_slice_mut::<_, u32>(words)[section] += 1;
            words.push(0);
        }));
    }
    assert!(!loads(&|_| {}, &|words| words.push(0)));
    assert!(!loads(&|_| {}, &|words| words.truncate(3)));
}

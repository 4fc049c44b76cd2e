//! Checking a state that came from a file, for everything that the simulation takes on trust.
//!
//! A state that passes may still be one that no match could reach, with a tag that nothing
//! granted. But stepping and viewing it will not panic, hang or allocate.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::Zeroable;

use super::*;
use crate::base::pad::Buttons;

/// An actor's serials would wrap soon after this, and then two things could share one.
const LAST_SERIAL: Serial = Serial(0xF000_0000);

/// The result of a check. An error describes the first fault found.
pub(super) type Checked = Result<(), String>;

pub(super) fn ensure(holds: bool, fault: &str) -> Checked {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

pub(super) fn all_differ<T: Ord>(mut keys: impl Iterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    keys.all(|key| seen.insert(key))
}

impl State {
    /// Decodes `words` into a state, and checks it.
    pub fn checked(
        catalog: &Tables,
        user: UserWords,
        layout: Layout,
        words: Vec<u64>,
    ) -> Result<Self, String> {
        let mut state = Self::new(catalog, user);
        ensure(state.has_room_for(&words), "the sizes of its tables are wrong")?;
        state.restore(&Snapshot { layout, words });
        state.validate(catalog, user, layout.players).map(|()| state)
    }

    pub fn validate(&self, catalog: &Tables, user: UserWords, players: u8) -> Checked {
        ensure(self.user.len() == user.global, "the game's own state has the wrong size")?;
        self.check_header(players)?;
        self.check_heap()?;
        let naming = Naming { catalog, players: players.into() };
        for slot in self.slots().filter(|&slot| !self.actor(slot).is_free()) {
            let owner = Owner { state: self, catalog, slot };
            owner.check(user).map_err(|it| format!("{}: {it}", self.id(slot).show(naming)))?;
        }
        let mut fields = FieldCheck::new(catalog);
        self.visit_tables(&mut fields);
        fields.result?;
        self.check_followers(catalog)?;
        ensure(self.rosters_agree(), "the rosters disagree with the actors")?;
        self.check_match()?;
        self.check_requests(catalog)
    }

    fn check_header(&self, players: u8) -> Checked {
        let header = self.header;
        ensure(header.frame <= LAST_FRAME, "the frame is past the last")?;
        ensure(header.players == u16::from(players), "the number of players is wrong")?;
        let taken = self.actors.iter().take_while(|actor| !actor.is_free()).count();
        ensure(
            taken > usize::from(players) && self.id(Slot::GAME) == ActorId::GAME,
            "the game or a player has no actor",
        )?;
        ensure(usize::from(header.first_free) <= taken, "the first free slot is wrong")?;
        for (index, actor) in self.actors.iter().enumerate() {
            let fits = match actor.is_free() {
                true => *actor == Actor::zeroed() && index + 1 < self.actors.len(),
                false => usize::from(actor.id.slot) == index && actor.id.generation != 0,
            };
            let seat = index.checked_sub(1).filter(|&seat| seat < usize::from(players));
            let seated = actor.player().map(|player| player.0.into()) == seat;
            ensure(fits && seated, "an actor is in the wrong slot")?;
        }
        Ok(())
    }

    fn check_heap(&self) -> Checked {
        let mut places = Vec::new();
        for block in self.actors.iter().map(|actor| &actor.block) {
            let whole = |(list, words)| block.list(list).len().is_multiple_of(words);
            let sound = block.ends.is_sorted() && ROW_WORDS.into_iter().enumerate().all(whole);
            ensure(sound, "a list is not of whole rows")?;
            let (start, end) = (block.start.into(), u64::from(block.start) + u64::from(block.room));
            let fits = block.used() <= usize::from(block.room) && end <= self.heap.len() as u64;
            ensure(fits, "a list lies outside the heap")?;
            places.extend((start < end).then_some((start, end)));
        }
        places.sort_unstable();
        ensure(places.is_sorted_by(|a, b| a.1 <= b.0), "two lists overlap")?;
        let owned: u64 = places.iter().map(|(start, end)| end - start).sum();
        let whole = owned + u64::from(self.header.holes) == self.heap.len() as u64;
        ensure(whole, "the heap's holes are miscounted")
    }

    fn check_followers(&self, catalog: &Tables) -> Checked {
        let (mut owed, mut listed) = (BTreeMap::new(), Vec::new());
        for slot in self.slots() {
            for row in self.rows::<ActiveEffect>(slot) {
                let effect = &catalog.effects[row.effect];
                if effect.holds_modifiers()
                    && effect.modifiers.iter().any(|it| it.follows_source)
                    && self.slot(row.source).is_some()
                {
                    *owed.entry((row.source, self.id(slot))).or_insert(0) += 1;
                }
            }
            let followers = self.rows::<Follower>(slot).iter();
            listed.extend(followers.map(|it| ((self.id(slot), it.actor), it.effects)));
        }
        listed.sort_unstable();
        ensure(owed.into_iter().eq(listed), "the effects that follow a source are miscounted")
    }

    fn check_match(&self) -> Checked {
        ensure(self.scores.is_sorted_by(|a, b| a.team < b.team), "the scores are out of order")?;
        let numbered = |it: &Match| usize::from(it.winner) <= TEAMS;
        ensure(self.matches.iter().all(numbered), "the winner is no team")?;
        ensure(self.projectiles.iter().all(|it| it.spent == 0), "a spent projectile still flies")
    }

    fn check_requests(&self, catalog: &Tables) -> Checked {
        for request in self.triggers.waiting().iter().chain(self.activations.waiting()) {
            // Only input asks for a section, and its requests never wait for another frame.
            ensure(request.section == 0, "a waiting activation names a section")?;
        }
        for request in self.changes.waiting() {
            let one = request.set.get().is_some() != request.ability.get().is_some();
            let fits = request.op != ChangeRequest::GRANT || one;
            ensure(fits, "a waiting grant must name a set or an ability")?;
        }
        for request in self.effects.waiting() {
            let known = request.op != EffectRequest::APPLY || request.effect.is_valid(catalog);
            ensure(known, "a waiting request names an effect that the rules lack")?;
        }
        Ok(())
    }
}

/// Checks each field by its type alone.
struct FieldCheck<'a> {
    catalog: &'a Tables,
    result: Checked,
}

impl<'a> FieldCheck<'a> {
    fn new(catalog: &'a Tables) -> Self {
        Self { catalog, result: Ok(()) }
    }
}

impl Visitor for FieldCheck<'_> {
    fn table<T: Record>(&mut self, name: &'static str, _: &[&str], records: &[T]) {
        for record in records {
            record.each_field(&mut |field_name, field| {
                if self.result.is_ok() && !field.is_valid(self.catalog) {
                    let place = format!("{name} {field_name}");
                    self.result = Err(format!("{} is out of range", place.trim_start()));
                }
            });
        }
    }
}

/// One live actor, whose lists are known to lie in the heap.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    pub state: &'a State,
    pub catalog: &'a Tables,
    pub slot: Slot,
}

impl<'a> Owner<'a> {
    pub fn rows<T: Row>(self) -> std::slice::Iter<'a, T> {
        self.state.rows(self.slot).iter()
    }

    pub fn at_most<T: Row>(self, most: impl Into<usize>, what: &str) -> Checked {
        ensure(self.rows::<T>().len() <= most.into(), &format!("it has too many {what}"))
    }

    fn check(self, user: UserWords) -> Checked {
        let mut fields = FieldCheck::new(self.catalog);
        fields.table("", &[], &[*self.state.actor(self.slot)]);
        self.state.visit_lists(self.slot, &mut fields);
        fields.result?;
        ensure(
            self.rows::<UserWord>().len() == user.per_actor,
            "its own state has the wrong size",
        )?;
        let now = self.state.now();
        ensure(self.state.local_time(self.slot) <= now, "its clock is ahead of the world's")?;
        self.check_counts()?;
        self.check_serials()?;
        self.check_attributes_and_tags()?;
        self.check_effects()?;
        self.check_abilities()?;
        self.check_input()
    }

    /// Checks each list's length against the bounds from which the heap's capacity is worked out.
    fn check_counts(self) -> Checked {
        let limits = self.catalog.limits;
        self.at_most::<ActiveEffect>(limits.effects, "effects")?;
        self.at_most::<Execution>(limits.executions, "running abilities")?;
        self.at_most::<Binding>(limits.grants, "abilities")?;
        let runs = self.rows::<grants::GrantRun>().map(|run| u64::from(run.grants));
        let covered = runs.clone().sum::<u64>() == self.rows::<Binding>().len() as u64;
        ensure(covered && runs.min() != Some(0), "its abilities' terms are miscounted")?;
        self.at_most::<SetGrant>(limits.grants, "receipts")?;
        self.at_most::<ActiveCooldown>(limits.grants, "cooldowns")?;
        self.at_most::<Body>(1usize, "bodies")?;
        self.at_most::<Life>(1usize, "lives")?;
        self.at_most::<Victim>(limits.victims, "victims")?;
        self.at_most::<Combo>(limits.victims, "combos")?;
        let items = self.rows::<Holding>().filter_map(|it| it.item.get());
        let sets = self.rows::<Holding>().len() - items.clone().count();
        ensure(all_differ(items) && sets <= usize::from(limits.grants), "it holds too much")?;
        self.at_most::<Playback>(1usize, "timelines")?;
        self.at_most::<StickMove>(STICK_HISTORY, "stick moves")
    }

    fn check_serials(self) -> Checked {
        let last = self.state.actor(self.slot).last_serial;
        ensure(last <= LAST_SERIAL, "its serials have run out")?;
        let mut serials = (self.rows::<ActiveEffect>().map(|it| it.serial))
            .chain(self.rows::<Execution>().map(|it| it.serial))
            .chain(self.rows::<Binding>().map(|it| it.serial))
            .chain(self.rows::<SetGrant>().map(|it| it.serial));
        ensure(all_differ(serials.clone()), "two things share a serial")?;
        ensure(serials.all(|it| it != Serial::NONE && it <= last), "a serial was never given out")
    }

    fn check_attributes_and_tags(self) -> Checked {
        let attributes =
            self.rows::<AttributeValue>().is_sorted_by(|a, b| a.attribute < b.attribute);
        let tags = self.rows::<TagCount>().is_sorted_by(|a, b| a.tag < b.tag);
        let stats = self.rows::<Stat>().is_sorted_by(|a, b| a.tag < b.tag);
        ensure(attributes && tags && stats, "its attributes, tags or stats are out of order")?;
        let settled = |it: &AttributeValue| it.grants > 0 && !it.flags.has(AttributeValue::MARKED);
        ensure(self.rows().all(settled), "an attribute is in the middle of a change")?;
        let counted = |it: &TagCount| it.count >= u32::from(it.loose.max(1));
        let stats = self.rows::<Stat>().all(|it| it.count > 0);
        ensure(self.rows().all(counted) && stats, "a tag is miscounted")
    }

    fn check_effects(self) -> Checked {
        let Self { state, catalog, slot } = self;
        for row in self.rows::<ActiveEffect>() {
            let limit = catalog.effects[row.effect].stacking.as_ref().map_or(1, |it| it.limit);
            ensure((1..=limit).contains(&row.stacks), "an effect has a wrong number of stacks")?;
        }
        let has_origin = |held: &HeldModifier| {
            let effect = state.effect(slot, held.effect).map(|it| &catalog.effects[it.effect]);
            let modifier = effect.and_then(|it| it.modifiers.get(usize::from(held.index)));
            modifier.is_some_and(|it| it.attribute == held.attribute)
        };
        let once = all_differ(self.rows::<HeldModifier>().map(|it| (it.effect, it.index)));
        ensure(self.rows().all(has_origin) && once, "a modifier belongs to no effect")?;

        let mut counts = BTreeMap::new();
        self.rows::<KeptValue>().for_each(|it| *counts.entry(it.keeper).or_insert(0) += 1);
        let kept = counts.into_iter().all(|(keeper, count)| {
            count <= VALUE_SLOTS
                && (state.effect(slot, keeper).is_some() || state.execution(slot, keeper).is_some())
        });
        ensure(kept, "a value is kept for nothing")
    }

    fn check_abilities(self) -> Checked {
        let Self { state, catalog, slot } = self;
        let ability_of = |serial| Some(&catalog.abilities[state.execution(slot, serial)?.ability]);
        for grant in state.grants(slot) {
            let timeline = catalog.abilities[grant.ability].timeline;
            let sections = timeline.map_or(1, |it| catalog.timelines[it].sections.len());
            ensure(usize::from(grant.next_section) < sections, "a combo is past its last section")?;
        }
        for execution in self.rows::<Execution>() {
            let its_own =
                |it: &Binding| (it.serial, it.ability) == (execution.grant, execution.ability);
            ensure(self.rows().any(its_own), "an ability runs without its grant")?;
            let is_expected = state.actor(slot).abilities_due <= execution.due();
            ensure(is_expected, "an ability's end would be missed")?;
        }
        ensure(self.rows::<Execution>().is_sorted_by_key(|it| it.serial), "runs are out of order")?;
        let cooldowns = self.rows::<ActiveCooldown>().map(|it| it.cooldown);
        ensure(all_differ(cooldowns), "a cooldown runs twice")?;
        let waits = |row: &ActiveWait| {
            ability_of(row.execution).is_some_and(|it| usize::from(row.index) < it.waits.len())
                && !row.flags.has(ActiveWait::DUE)
        };
        let once = all_differ(self.rows::<ActiveWait>().map(|it| (it.execution, it.index)));
        ensure(self.rows().all(waits) && once, "a wait belongs to no running ability")?;

        for playback in self.rows::<Playback>() {
            let timeline = ability_of(playback.execution).and_then(|it| it.timeline);
            ensure(timeline == Some(playback.timeline), "a timeline plays without its ability")?;
            let sections = &catalog.timelines[playback.timeline].sections;
            let within = sections.get(usize::from(playback.section)).is_some_and(|section| {
                let end = u32::from(section.length) * Playback::UNIT;
                playback.before <= playback.position
                    && playback.position <= end
                    && u64::from(playback.windows) >> section.windows.len() == 0
            });
            let lands = usize::from(playback.jump) <= sections.len();
            ensure(within && lands, "a timeline is outside its sections")?;
        }
        Ok(())
    }

    fn check_input(self) -> Checked {
        let mut pressed = Buttons::default();
        for press in self.rows::<Press>() {
            let is_new = press.buttons.0.is_power_of_two() && !pressed.intersects(press.buttons);
            ensure(is_new, "a buffered press is not of one button")?;
            pressed = pressed.union(press.buttons);
        }
        let on_pad = self.rows::<StickMove>().all(|it| (1..=9).contains(&it.direction));
        ensure(on_pad, "a stick move has no direction")
    }
}

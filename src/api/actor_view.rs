//! `ActorView`: reading one actor's attributes, tags, effects and abilities.

use std::fmt;
use std::marker::PhantomData;

use super::world_abilities::activation;
use super::{Game, Payload, TagQuery, views};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::base::pad::Pad;
use crate::base::refusal::Refusal;
use crate::sim::combat::CombatReader;
use crate::sim::gas::Call;
use crate::state::{
    ActiveEffect, ActiveWait, Actor, AttributeValue, Execution, Grant, HeldModifier, NEVER,
    Playback, Row, Stat, TagCount,
};

/// Read-only access to one actor: its attributes, tags, effects, abilities and body.
///
/// Get one from [`View::actor`](crate::View::actor) or [`View::player`](crate::View::player).
pub struct ActorView<'a, G: Game = ()> {
    pub(crate) reader: CombatReader<'a>,
    pub(crate) slot: Slot,
    game: PhantomData<G>,
}

impl<G: Game> Clone for ActorView<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for ActorView<'_, G> {}

fn until(deadline: u32, now: u32) -> Option<Frames> {
    (deadline != NEVER).then_some(Frames(deadline.saturating_sub(now)))
}

impl<'a, G: Game> ActorView<'a, G> {
    pub(crate) fn new(reader: CombatReader<'a>, slot: Slot) -> Self {
        Self { reader, slot, game: PhantomData }
    }

    fn row(self) -> &'a Actor {
        self.reader.state.actor(self.slot)
    }

    pub(super) fn rows<T: Row>(self) -> std::slice::Iter<'a, T> {
        self.reader.state.rows(self.slot).iter()
    }

    /// The actor's id.
    pub fn id(self) -> ActorId {
        self.row().id
    }

    /// The kind that the actor was spawned as.
    pub fn kind(self) -> Option<KindId> {
        self.row().kind.get()
    }

    /// The actor's level.
    pub fn level(self) -> u16 {
        self.row().level
    }

    /// The player that controls the actor.
    pub fn player(self) -> Option<Player> {
        self.row().player()
    }

    /// The actor's team.
    pub fn team(self) -> Option<Team> {
        self.row().team()
    }

    /// The buttons and sticks that the actor's player or AI is holding.
    pub fn pad(self) -> Pad {
        self.row().pad
    }

    /// Your game's [`ActorState`](Game::ActorState) for this actor.
    pub fn state(self) -> &'a G::ActorState {
        super::user_state::read(self.reader.state.rows(self.slot))
    }

    /// Whether the actor takes input. An actor that was spawned `unready` does not, until
    /// `World::set_ready` is called.
    pub fn is_ready(self) -> bool {
        self.row().flags.has(Actor::READY)
    }

    /// Whether this is the actor of a player who was disconnected on the last frame.
    pub fn is_seat_empty(self) -> bool {
        self.row().flags.has(Actor::VACANT)
    }

    /// Whether the actor is in hitstop on [`View::frame`](crate::View::frame).
    pub fn is_frozen(self) -> bool {
        self.row().clock.is_frozen(self.reader.state.now())
    }

    /// Whether the actor is in hitstop, hitstun or blockstun on
    /// [`View::frame`](crate::View::frame).
    pub fn is_stunned(self) -> bool {
        self.row().is_stunned(self.reader.state.now())
    }

    /// An attribute's current value, with its buffs and debuffs. It is zero if the actor lacks the
    /// attribute.
    pub fn attribute(self, attribute: AttributeId) -> Num {
        self.reader.state.current(self.slot, attribute)
    }

    /// An attribute's base value, without buffs and debuffs. It is zero if the actor lacks the
    /// attribute.
    pub fn base(self, attribute: AttributeId) -> Num {
        self.reader.state.attribute(self.slot, attribute).map_or(Num::ZERO, |row| row.base)
    }

    /// Every attribute that the actor has.
    pub fn attributes(self) -> impl Iterator<Item = views::Attribute> {
        self.rows().map(|&AttributeValue { attribute, base, current, .. }| views::Attribute {
            attribute,
            base,
            current,
        })
    }

    /// The buffs and debuffs on an attribute: the modifiers that turn its base value into its
    /// current value.
    pub fn modifiers(self, attribute: AttributeId) -> impl Iterator<Item = views::Modifier> {
        self.rows::<HeldModifier>().filter(move |held| held.attribute == attribute).filter_map(
            move |held| {
                let (effect, modifier) = self.reader.modifier_origin(self.slot, held)?;
                Some(views::Modifier {
                    effect: effect.effect,
                    handle: EffectHandle { actor: self.id(), serial: effect.serial },
                    op: modifier.op,
                    value: held.value,
                    stacks: effect.stacks,
                    counts: self.reader.modifier_counts(self.slot, &effect, modifier),
                })
            },
        )
    }

    /// Whether the actor has this tag or a descendant of it. An actor with `State.Stunned` also has
    /// `State`.
    pub fn has(self, tag: TagId) -> bool {
        self.reader.state.has_tag(self.slot, self.reader.catalog.subtree(tag))
    }

    /// Whether the actor has exactly this tag. Its descendants do not count.
    pub fn has_exact(self, tag: TagId) -> bool {
        self.tags().any(|held| held.tag == tag)
    }

    /// How many sources give the actor this tag or a descendant of it.
    pub fn tag_count(self, tag: TagId) -> u32 {
        let range = self.reader.catalog.subtree(tag);
        self.tags()
            .filter(|held| range.contains(held.tag))
            .map(|held| held.count)
            .fold(0, u32::saturating_add)
    }

    /// Whether the actor's tags match the query.
    pub fn matches(self, query: &TagQuery) -> bool {
        query.0.matches(self.reader.state.tags(self.slot))
    }

    /// The actor's tags. Parent tags that they only imply are not listed.
    pub fn tags(self) -> impl Iterator<Item = views::Tag> {
        self.rows().map(|&TagCount { tag, count, loose }| views::Tag { tag, count, loose })
    }

    /// The count of a stat tag, which is a counter such as ammunition.
    pub fn stat(self, tag: TagId) -> u32 {
        self.reader.state.stat(self.slot, tag)
    }

    /// Every stat tag above zero, with its count.
    pub fn stats(self) -> impl Iterator<Item = (TagId, u32)> {
        self.rows().map(|stat: &Stat| (stat.tag, stat.count))
    }

    /// The actor's lasting effects, oldest first.
    pub fn effects(self) -> impl Iterator<Item = views::Effect> {
        self.rows().map(move |row: &ActiveEffect| views::Effect {
            handle: EffectHandle { actor: self.id(), serial: row.serial },
            effect: row.effect,
            source: row.source,
            causer: row.causer.some(),
            ability: row.ability.get(),
            level: row.level,
            stacks: row.stacks,
            in_force: row.is_in_force(),
            shield: self.reader.shield(self.slot, row),
            aura_radius: self.reader.catalog.effects[row.effect].aura.as_ref().map(|aura| {
                self.reader
                    .length(&aura.radius, &Call::of(&self.reader.effect_context(self.slot, row)))
            }),
            duration: until(row.duration, 0),
            remaining: until(
                row.ends,
                self.reader.state.time_on(self.slot, self.reader.catalog.effects[row.effect].clock),
            ),
        })
    }

    /// The total that the actor's shields can still absorb. Inhibited shields do not count.
    pub fn shield(self) -> Num {
        self.effects().filter(|it| it.in_force).filter_map(|it| it.shield).sum()
    }

    /// The actor whose `spawn` action made this one.
    pub fn summoner(self) -> Option<ActorId> {
        self.row().summoner.some()
    }

    /// How many stacks of an effect the actor has, summed over all instances of the effect.
    pub fn stacks(self, effect: EffectId) -> u32 {
        self.rows::<ActiveEffect>()
            .filter(|row| row.effect == effect)
            .map(|row| u32::from(row.stacks))
            .sum()
    }

    /// The abilities that the actor has, in the order that they were granted.
    pub fn abilities(self) -> impl Iterator<Item = views::Ability> {
        self.rows::<Grant>().filter(|it| it.is_usable()).map(move |grant| views::Ability {
            ability: grant.ability,
            level: self.reader.grant_level(self.slot, grant),
            input: grant.input.get(),
            source: grant.source,
        })
    }

    /// The actor's running abilities, oldest first.
    pub fn executions(self) -> impl Iterator<Item = views::Execution> {
        self.rows().map(move |row: &Execution| views::Execution {
            handle: ExecutionHandle { actor: self.id(), serial: row.serial },
            ability: row.ability,
            level: row.level,
            target: row.target.some(),
            point: self.reader.execution_context(self.slot, row).values.point(),
            instigator: row.instigator.some(),
            started: Frame(row.started),
            remaining: until(row.ends, self.reader.state.local_time(self.slot)),
            committed: row.flags.has(Execution::COMMITTED),
            cancellable: row.is_cancellable(),
            group: row.group(),
        })
    }

    /// Whether an ability is running.
    pub fn is_running(self, ability: AbilityId) -> bool {
        self.rows().any(|row: &Execution| row.ability == ability)
    }

    /// What the actor's running abilities are waiting for.
    pub fn waits(self) -> impl Iterator<Item = views::Wait> {
        let now = self.reader.state.local_time(self.slot);
        self.rows().map(move |row: &ActiveWait| views::Wait {
            execution: ExecutionHandle { actor: self.id(), serial: row.execution },
            index: row.index,
            elapsed: Frames(now.saturating_sub(row.since)),
            remaining: until(row.deadline, now),
        })
    }

    /// An ability's charges and remaining cooldown. `None` if the rules give it no cooldown.
    pub fn cooldown(self, ability: AbilityId) -> Option<views::Cooldown> {
        let cooldown = self.reader.catalog.abilities.get(ability)?.cooldown.as_ref()?;
        let level = self.reader.level_of(self.slot, ability).unwrap_or(self.level());
        let call = Call::for_actor(self.id(), level);
        let charges = self.reader.charges(cooldown, &call);
        let Some((left, length)) = self.reader.recharge(self.slot, cooldown) else {
            return Some(views::Cooldown { charges, remaining: Frames(0), length: Frames(0) });
        };
        let missing = left.div_ceil(length).min(charges.into());
        let [remaining, length] = [left - (missing - 1) * length, length]
            .map(|it| self.reader.at_rate(cooldown, it, &call));
        Some(views::Cooldown { charges: charges - missing as u8, remaining, length })
    }

    /// Why the ability could not start in the current state, or `None` if it could.
    ///
    /// [`Catalog::explain`](crate::Catalog::explain) turns the refusal into text.
    pub fn why_not(self, ability: AbilityId) -> Option<Refusal> {
        self.why_not_with(ability, &Payload::default())
    }

    /// Like [`why_not`](Self::why_not), with the payload's target and caller values.
    pub fn why_not_with(self, ability: AbilityId, payload: &Payload) -> Option<Refusal> {
        self.reader.why_not(activation(self.id(), ability, payload))
    }

    /// The timeline section that the actor is playing, and its progress. Use it to pose the model.
    pub fn animation(self) -> Option<views::Animation<'a>> {
        let playback = self.rows::<Playback>().next()?;
        let section = self.reader.catalog.section(playback);
        let frames = |position: u32| Num::from_count(position) / Num::from_count(Playback::UNIT);
        Some(views::Animation {
            execution: ExecutionHandle { actor: self.id(), serial: playback.execution },
            ability: self.reader.state.execution(self.slot, playback.execution)?.ability,
            timeline: playback.timeline,
            section: &section.name,
            animation: &section.animation,
            frame: playback.frame(),
            length: Frames(section.length.into()),
            previous: frames(if playback.flags.has(Playback::MOVED) {
                playback.before
            } else {
                playback.position
            }),
            position: frames(playback.position),
            rate: self.reader.play_rate(self.slot, playback),
        })
    }

    /// The looping sounds and visuals that should be playing on the actor: the cues of its effects
    /// and running abilities.
    pub fn cues(self) -> impl Iterator<Item = views::LastingCue> {
        let catalog = self.reader.catalog;
        let of_effects = self
            .effects()
            .filter(|it| it.in_force)
            .map(|it| (&catalog.effects[it.effect].cues, it.source, it.ability));
        let of_abilities = self
            .executions()
            .map(move |it| (&catalog.abilities[it.ability].cues, self.id(), Some(it.ability)));
        of_effects.chain(of_abilities).flat_map(|(cues, source, ability)| {
            cues.iter().map(move |&tag| views::LastingCue { tag, source, ability })
        })
    }
}

impl<G: Game> fmt::Debug for ActorView<'_, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ActorView({:?})", self.id())
    }
}

//! What a step did, as one flat record that any language can declare.

use rollgas::math::Vec3;
use rollgas::{ActorId, EffectChange, Output, Refusal, Warning};

use crate::detail::RollgasDetail;
use crate::host::{RollgasSim, view};
use crate::memory::put_list;
use crate::standing::winner;
use crate::status::{RollgasStatus, guard};
use crate::values::*;

/// What an output reports, and which of its fields beside `actor` that fills.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum RollgasOutputType {
    /// A value that this version of the header does not define.
    #[default]
    Other = 0,
    /// `ability` started as `handle`; or `detail` refused it, with the failure `tag` of a cost.
    Activation = 1,
    /// `ability` paid after its start; or `detail` and `tag` say why not.
    Commit = 2,
    /// `ability` was offered a target that is not valid: `detail`.
    TargetRefused = 3,
    /// `ability`, which ran as `handle`, ended because of `detail`.
    Ended = 4,
    /// `ability` began section `number`, from 0, of the timeline `id`.
    Section = 5,
    /// The effect `id` from `source` landed, as `handle` if it lasts; or `detail` refused it.
    Effect = 6,
    /// `detail` happened to the effect `id`, which is `handle`. For STACKS it now has `number`.
    EffectChanged = 7,
    /// `source` changed the attribute `id` from `old_value` to `value`.
    Attribute = 8,
    /// `tag` was ADDED or REMOVED.
    Tag = 9,
    /// The count of the stat `tag` went from `old_number` to `number`.
    Stat = 10,
    /// The event `tag` came from `source`, with `value`.
    Event = 11,
    /// The cue `tag` was EXECUTED, ADDED or REMOVED, with `source`, `ability`, `value` and `point`.
    Cue = 12,
    /// The message `tag`, with `source`, `ability`, the effect `id`, `value` and `point`.
    Message = 13,
    /// The ability set `id`, or one ability, was granted as `handle`; or `detail` refused it.
    Granted = 14,
    /// The grant `handle` of the ability set `id` was taken back.
    Revoked = 15,
    /// An actor of the kind `id` joined.
    Spawned = 16,
    /// The actor left.
    Despawned = 17,
    /// The hit `id` of `source`'s `ability` touched it at `point`. `detail` is the outcome, `tag`
    /// the reaction, `part` the hurtbox, and `number` the hits of the combo.
    Hit = 18,
    /// The thing `source` was ADDED to its focus, or REMOVED.
    Focus = 19,
    /// It used the thing `source`; or `detail` says why not.
    Interaction = 20,
    /// The mode `id` has got to `detail`. There is no actor.
    Mode = 21,
    /// Its pawn has got to `detail`.
    Pawn = 22,
    /// Its death has STARTED or FINISHED; `source` is the killer.
    Death = 23,
    /// It equipped the item `id`.
    Equipped = 24,
    /// `team` now has the score `number`. There is no actor.
    Score = 25,
    /// `team` has won; -1 is a draw. There is no actor.
    Decided = 26,
    /// Something could not be done in full: `detail`, and the `id` of a missing caller value.
    Warning = 27,
    /// A player took its seat (ADDED) or left it (REMOVED).
    Seat = 28,
    /// Its player's command `id` was carried out, or refused for REQUIREMENTS. A character has no `id`.
    Command = 29,
    /// It took off the item `id`.
    Unequipped = 30,
}

/// One thing that happened. The fields that its type does not name are zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RollgasOutput {
    pub r#type: RollgasOutputType,
    pub detail: RollgasDetail,
    /// The actor that the output is about.
    pub actor: RollgasActorId,
    pub source: RollgasActorId,
    pub ability: RollgasId,
    pub tag: RollgasId,
    pub id: RollgasId,
    pub team: i16,
    /// Whether `point` is given. A cue without one is simply on its actor.
    pub has_point: bool,
    pub reserved: u8,
    pub handle: RollgasHandle,
    pub number: i64,
    pub old_number: i64,
    pub value: RollgasNum,
    pub old_value: RollgasNum,
    pub point: RollgasVec3,
    /// The first of the tags of the hurtbox that a hit touched.
    pub part: RollgasId,
    pub reserved_2: u32,
}

impl RollgasOutput {
    fn new(r#type: RollgasOutputType, actor: ActorId) -> Self {
        Self { r#type, actor: actor.to_bits(), ..Self::default() }
    }

    fn by(self, source: ActorId) -> Self {
        Self { source: source.to_bits(), ..self }
    }

    fn with(self, detail: impl Into<RollgasDetail>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    fn gained(self, gained: bool) -> Self {
        self.with(if gained { RollgasDetail::Added } else { RollgasDetail::Removed })
    }

    fn refused(self, refusal: Option<Refusal>) -> Self {
        refusal.map_or(self, |it| Self { tag: maybe_id(it.failure_tag), ..self.with(it.reason) })
    }

    fn unless(self, refusal: Option<impl Into<RollgasDetail>>) -> Self {
        refusal.map_or(self, |it| self.with(it))
    }

    fn at(self, point: Option<Vec3>) -> Self {
        Self { has_point: point.is_some(), point: point.unwrap_or_default().into(), ..self }
    }
}

impl From<Output> for RollgasOutput {
    fn from(output: Output) -> Self {
        use RollgasOutputType as Type;
        let new = Self::new;
        match output {
            Output::Activation { actor, ability, result, .. } => Self {
                ability: id(ability),
                handle: result.map_or(0, handle),
                ..new(Type::Activation, actor).refused(result.err())
            },
            Output::Commit { actor, ability, result, .. } => {
                Self { ability: id(ability), ..new(Type::Commit, actor).refused(result.err()) }
            }
            Output::TargetRefused { actor, ability, refusal, .. } => Self {
                ability: id(ability),
                ..new(Type::TargetRefused, actor).refused(Some(refusal))
            },
            Output::Ended { execution, ability, reason, .. } => Self {
                ability: id(ability),
                handle: handle(execution),
                ..new(Type::Ended, execution.actor()).with(reason)
            },
            Output::Section { actor, ability, timeline, section, .. } => Self {
                ability: id(ability),
                id: id(timeline),
                number: section.into(),
                ..new(Type::Section, actor)
            },
            Output::Effect { target, source, effect, result, .. } => Self {
                id: id(effect),
                handle: result.ok().flatten().map_or(0, handle),
                ..new(Type::Effect, target).by(source).unless(result.err())
            },
            Output::EffectChanged { handle: changed, effect, change, .. } => Self {
                id: id(effect),
                handle: handle(changed),
                number: if let EffectChange::Stacks(stacks) = change { stacks.into() } else { 0 },
                ..new(Type::EffectChanged, changed.actor()).with(change)
            },
            Output::Attribute { actor, attribute, old, new: value, instigator, .. } => Self {
                id: id(attribute),
                old_value: old.to_bits(),
                value: value.to_bits(),
                ..new(Type::Attribute, actor).by(instigator)
            },
            Output::Tag { actor, tag, gained, .. } => {
                Self { tag: id(tag), ..new(Type::Tag, actor).gained(gained) }
            }
            Output::Stat { actor, tag, old, new: count, .. } => Self {
                tag: id(tag),
                old_number: old.into(),
                number: count.into(),
                ..new(Type::Stat, actor)
            },
            Output::Event { actor, tag, instigator, magnitude, .. } => Self {
                tag: id(tag),
                value: magnitude.to_bits(),
                ..new(Type::Event, actor).by(instigator)
            },
            Output::Cue(cue) => Self {
                tag: id(cue.tag),
                ability: maybe_id(cue.ability),
                value: cue.magnitude.to_bits(),
                ..new(Type::Cue, cue.target).by(cue.source).with(cue.kind).at(cue.point)
            },
            Output::Message(message) => Self {
                tag: id(message.tag),
                ability: maybe_id(message.ability),
                id: maybe_id(message.effect),
                value: message.magnitude.to_bits(),
                ..new(Type::Message, message.target).by(message.source).at(message.point)
            },
            Output::Granted { receipt, set, result, .. } => Self {
                id: maybe_id(set),
                handle: handle(receipt),
                ..new(Type::Granted, receipt.actor()).unless(result.err())
            },
            Output::Revoked { receipt, set, .. } => Self {
                id: maybe_id(set),
                handle: handle(receipt),
                ..new(Type::Revoked, receipt.actor())
            },
            Output::Spawned { actor, kind, .. } => {
                Self { id: maybe_id(kind), ..new(Type::Spawned, actor) }
            }
            Output::Despawned { actor, .. } => new(Type::Despawned, actor),
            Output::Hit(hit) => Self {
                ability: maybe_id(hit.ability),
                id: maybe_id(hit.hit),
                tag: maybe_id(hit.reaction),
                part: maybe_id(hit.part),
                number: hit.combo.into(),
                ..new(Type::Hit, hit.victim).by(hit.attacker).with(hit.outcome).at(Some(hit.point))
            },
            Output::Focus { actor, target, gained, .. } => {
                new(Type::Focus, actor).by(target).gained(gained)
            }
            Output::Interaction { actor, result, .. } => {
                new(Type::Interaction, actor).by(result.unwrap_or_default()).unless(result.err())
            }
            Output::Mode { mode, state, .. } => {
                Self { id: id(mode), ..new(Type::Mode, ActorId::NONE).with(state) }
            }
            Output::Pawn { actor, stage, .. } => new(Type::Pawn, actor).with(stage),
            Output::Death { actor, killer, stage, .. } => {
                new(Type::Death, actor).by(killer.unwrap_or_default()).with(stage)
            }
            Output::Equipped { actor, item, .. } => {
                Self { id: id(item), ..new(Type::Equipped, actor) }
            }
            Output::Unequipped { actor, item, .. } => {
                Self { id: id(item), ..new(Type::Unequipped, actor) }
            }
            Output::Seat { actor, is_taken, .. } => new(Type::Seat, actor).gained(is_taken),
            Output::Command { actor, command, is_accepted, .. } => {
                let refusal = (!is_accepted).then_some(RollgasDetail::Requirements);
                Self { id: maybe_id(command), ..new(Type::Command, actor).unless(refusal) }
            }
            Output::Score { team, score, .. } => Self {
                team: team.0.into(),
                number: score.into(),
                ..new(Type::Score, ActorId::NONE)
            },
            Output::Decided(result) => {
                Self { team: winner(result) as i16, ..new(Type::Decided, ActorId::NONE) }
            }
            Output::Warning { actor, warning, .. } => Self {
                id: if let Warning::MissingCallerValue(value) = warning { id(value) } else { 0 },
                ..new(Type::Warning, actor).with(warning)
            },
            _ => Self::default(),
        }
    }
}

/// What the last step did, in order. A frame that is played again reports again, so take sounds and
/// sparks from a ledger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_outputs(
    sim: Option<&RollgasSim>,
    out: *mut RollgasOutput,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = view(sim)?.outputs().iter().map(|&it| RollgasOutput::from(it));
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

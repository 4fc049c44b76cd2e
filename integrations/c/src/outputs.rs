//! What a step did, as one flat record that any language can declare.

use rollgas::math::Vec3;
use rollgas::{ActorId, EffectChange, Output, Refusal, Warning};

use crate::detail::RollgasDetail;
use crate::host::{RollgasSim, view};
use crate::memory::put_list;
use crate::standing::winner;
use crate::status::{RollgasStatus, guard};
use crate::values::*;

/// The type of an output, which decides the fields that it uses. The output is about `actor`,
/// unless its type says otherwise.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum RollgasOutputType {
    /// A value that this version of the header does not define.
    #[default]
    Other = 0,
    /// `ability` started, as `handle`. If it was refused, `detail` says why, and `tag` is the
    /// failure tag of a cost that could not be paid.
    Activation = 1,
    /// `ability` committed (paid its costs) after it had started. If it could not, `detail` and
    /// `tag` say why.
    Commit = 2,
    /// `ability` was given a target that is not valid. `detail` says why.
    TargetRefused = 3,
    /// `ability`, which ran as `handle`, ended because of `detail`.
    Ended = 4,
    /// `ability` began a section of the timeline `id`. `number` is the section's index, from 0.
    Section = 5,
    /// The effect `id` from `source` was applied, and is `handle` if it lasts. If it was refused,
    /// `detail` says why.
    Effect = 6,
    /// The lasting effect `handle`, of the definition `id`, changed. `detail` says how. For STACKS,
    /// `number` is the new count.
    EffectChanged = 7,
    /// `source` changed the attribute `id` from `old_value` to `value`.
    Attribute = 8,
    /// `tag` was ADDED or REMOVED.
    Tag = 9,
    /// The count of the stat `tag` went from `old_number` to `number`.
    Stat = 10,
    /// The actor received the event `tag` from `source`, with the magnitude `value`.
    Event = 11,
    /// The cue `tag` was EXECUTED, ADDED or REMOVED, with `source`, `ability`, `value` and `point`.
    Cue = 12,
    /// The message `tag` was sent, with `source`, `ability`, the effect `id`, `value` and `point`.
    Message = 13,
    /// The ability set `id`, or one ability, was granted as `handle`. If it was refused, `detail`
    /// says why.
    Granted = 14,
    /// The grant `handle` of the ability set `id` was revoked.
    Revoked = 15,
    /// The actor was spawned, with the kind `id`.
    Spawned = 16,
    /// The actor was despawned.
    Despawned = 17,
    /// The hit `id` of `source`'s `ability` touched the actor at `point`. `detail` is the outcome,
    /// `tag` is the reaction, `part` is the hurtbox's tag, and `number` is the combo's hit count.
    Hit = 18,
    /// The interactable `source` became the one that the actor would use (ADDED), or stopped being
    /// that (REMOVED).
    Focus = 19,
    /// The actor used the interactable `source`. If it could not, `detail` says why.
    Interaction = 20,
    /// The mode `id` reached the loading stage `detail`. There is no actor.
    Mode = 21,
    /// The actor's pawn reached the stage `detail`.
    Pawn = 22,
    /// The actor's death has STARTED or FINISHED. `source` is the killer.
    Death = 23,
    /// The actor equipped the item `id`.
    Equipped = 24,
    /// `team` now has the score `number`. There is no actor.
    Score = 25,
    /// `team` has won, or it is -1 for a draw. There is no actor.
    Decided = 26,
    /// Something could not be done in full. `detail` says why. For a missing caller value, `id` is
    /// that value's id.
    Warning = 27,
    /// A player took this actor's seat (ADDED) or left it (REMOVED).
    Seat = 28,
    /// The command `id` of the actor's player was carried out, or was refused with REQUIREMENTS. A
    /// command that brings in a saved character has no `id`.
    Command = 29,
    /// The actor unequipped the item `id`.
    Unequipped = 30,
}

/// One thing that happened during a step. The fields that its type does not use are zero.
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
    /// Whether `point` is set. A cue with no point plays on its actor.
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

/// Lists what the last step did, in order. A re-simulated frame reports its outputs again, so play
/// sounds and visual effects from a ledger's notices instead.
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

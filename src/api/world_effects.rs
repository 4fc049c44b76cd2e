//! The `World` methods for effects, attributes, tags, events, cues and messages.

use bytemuck::Zeroable;

use super::{Game, Payload, Spec, TagQuery, World};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::base::refusal::EffectRefusal;
use crate::sim::outputs::{CueKind, Limit, Warning};
use crate::state::{Context, EffectRequest};

impl<G: Game> World<'_, G> {
    /// Requests that an actor apply an effect to itself.
    pub fn apply(&mut self, target: ActorId, effect: EffectId) {
        self.apply_with(target, effect, &Payload::default());
    }

    /// Requests that an effect be applied to `target`. If the payload has no source, the target is
    /// also the source.
    pub fn apply_with(&mut self, target: ActorId, effect: EffectId, payload: &Payload) {
        let mut payload = *payload;
        payload.context.source = payload.context.source.some().unwrap_or(target);
        let spec = self.spec(effect, &payload);
        self.apply_spec(target, &spec);
    }

    /// Makes a [`Spec`], which captures the values that an effect reads from its source as they are
    /// now. Apply it later with [`apply_spec`](Self::apply_spec).
    pub fn spec(&mut self, effect: EffectId, payload: &Payload) -> Spec {
        if !self.catalog().has_id(effect) {
            return Spec(EffectRequest { effect, ..EffectRequest::zeroed() });
        }
        let mut spec = self.engine.make_spec(effect, &payload.context);
        if payload.tied {
            self.engine.tie_to(payload.context.execution_handle(), None);
            spec.flags.set(EffectRequest::TIED, true);
        }
        if payload.overfull {
            spec.flags.set(EffectRequest::OVERFULL, true);
        }
        Spec(spec)
    }

    /// Requests that a spec be applied. One spec can be applied many times.
    pub fn apply_spec(&mut self, target: ActorId, spec: &Spec) {
        let request = EffectRequest {
            op: EffectRequest::APPLY,
            serial: Serial::NONE,
            context: Context { target, ..spec.0.context },
            ..spec.0
        };
        let catalog = self.catalog();
        let was_made = spec.0.context != Context::zeroed();
        if was_made
            && catalog.has_id(request.effect)
            && request.context.ability.get().is_none_or(|it| catalog.has_id(it))
        {
            self.engine.request_effect(&request);
        } else {
            self.engine.refuse_effect(&request, EffectRefusal::InvalidRequest);
        }
    }

    /// Requests that one lasting effect be removed, with all its stacks.
    pub fn remove_effect(&mut self, handle: EffectHandle) {
        let request = EffectRequest::new(EffectRequest::REMOVE_ONE, handle.actor);
        self.engine.request_effect(&EffectRequest { serial: handle.serial, ..request });
    }

    /// Requests that some of a lasting effect's stacks be removed. The effect's timers keep
    /// running. Removing the last stack removes the effect.
    pub fn remove_stacks(&mut self, handle: EffectHandle, stacks: u16) {
        let request = EffectRequest::new(EffectRequest::REMOVE_ONE, handle.actor);
        let request = EffectRequest { serial: handle.serial, ..request };
        self.engine.request_removal(request, Some(stacks.into()));
    }

    /// Requests that every instance of an effect be removed.
    pub fn remove_effects(&mut self, actor: ActorId, effect: EffectId) {
        if self.locate(actor, effect).is_some() {
            self.engine.request_effect(&EffectRequest {
                effect,
                ..EffectRequest::new(EffectRequest::REMOVE_EFFECT, actor)
            });
        }
    }

    /// Requests that the effects which have or grant a tag be removed.
    pub fn remove_effects_tagged(&mut self, actor: ActorId, tag: TagId) {
        if self.locate(actor, tag).is_some() {
            self.engine.request_effect(&EffectRequest {
                tag,
                ..EffectRequest::new(EffectRequest::REMOVE_TAGGED, actor)
            });
        }
    }

    /// Requests that the effects which match a query be removed. The query tests each effect's own
    /// tags together with those that it grants.
    pub fn remove_effects_matching(&mut self, actor: ActorId, tags: &TagQuery) {
        self.with_actor(actor, |engine, slot| {
            engine.request_removal_of(slot, &tags.0, None, actor)
        });
    }

    /// Sets an attribute's base value, clamped to its bounds. The attribute's veto does not apply.
    ///
    /// A meta or derived attribute cannot be set, and neither can one that the actor lacks. Trying
    /// gives a warning.
    pub fn set_base(&mut self, actor: ActorId, attribute: AttributeId, value: Num) {
        let Some(slot) = self.locate(actor, attribute) else { return };
        let definition = &self.engine.catalog.attributes[attribute];
        let is_settable = definition.meta.is_none() && definition.derived.is_none();
        match is_settable && self.engine.state.attribute(slot, attribute).is_some() {
            true => self.engine.set_base(slot, attribute, value.tidy_product(), actor),
            false => self.engine.warn(actor, Warning::InvalidRequest),
        }
    }

    /// Adds one count of a loose tag, which is a tag that you add and remove yourself.
    pub fn add_tag(&mut self, actor: ActorId, tag: TagId) {
        if let Some(slot) = self.locate(actor, tag) {
            self.engine.add_loose_tag(slot, tag);
        }
    }

    /// Removes one count of a loose tag. It never removes a tag that an effect or an ability
    /// grants.
    pub fn remove_tag(&mut self, actor: ActorId, tag: TagId) {
        if let Some(slot) = self.locate(actor, tag) {
            self.engine.remove_loose_tag(slot, tag);
        }
    }

    /// Adds `change` to a stat tag's count. The count never goes below zero.
    pub fn add_stat(&mut self, actor: ActorId, tag: TagId, change: i32) {
        if let Some(slot) = self.locate(actor, tag) {
            self.engine.add_stat(slot, tag, change);
        }
    }

    /// Requests that an event be sent to an actor. It can trigger abilities and fire waits.
    pub fn send_event(&mut self, actor: ActorId, tag: TagId, payload: &Payload) {
        if self.locate(actor, tag).is_some() {
            match payload.overfull {
                true => self.engine.warn(actor, Warning::Full(Limit::Values)),
                false => {
                    self.engine.send_event(actor, tag, &payload.context, payload.magnitude_value());
                }
            }
        }
    }

    /// Raises a cue on an actor, to play a sound or a visual effect. Under rollback it is confirmed
    /// or cancelled like a cue from the rules.
    pub fn cue(&mut self, target: ActorId, tag: TagId, payload: &Payload) {
        if self.locate(target, tag).is_some() {
            self.engine.raise_cue(
                tag,
                CueKind::Executed,
                target,
                &payload.context,
                payload.magnitude_value(),
            );
        }
    }

    /// Sends your presentation code a message about an actor, such as for a HUD.
    pub fn message(&mut self, target: ActorId, tag: TagId, payload: &Payload) {
        if self.locate(target, tag).is_some() {
            self.engine.send_message(
                tag,
                target,
                &payload.context,
                None,
                payload.magnitude_value(),
            );
        }
    }
}

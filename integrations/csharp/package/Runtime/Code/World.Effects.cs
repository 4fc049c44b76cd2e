using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Requests that an effect be applied to an actor. If the payload has no source, the actor
        /// itself is the source.
        /// </summary>
        public void Apply(ActorId actor, EffectId effect, in Payload payload = default)
        {
            RollgasPayload raw = payload.Raw;
            Native.rollgas_world_apply(Pointer, actor.Value, effect.Value, &raw, SizeOf<RollgasPayload>()).Check();
        }

        /// <summary>Requests that one lasting effect be removed, with all its stacks.</summary>
        public void RemoveEffect(Handle effect) => Native.rollgas_world_remove_effect(Pointer, effect.Value).Check();

        /// <summary>Requests that some of a lasting effect's stacks be removed.</summary>
        public void RemoveStacks(Handle effect, int stacks) =>
            Native.rollgas_world_remove_stacks(Pointer, effect.Value, Unsigned(stacks, nameof(stacks))).Check();

        /// <summary>Requests that every instance of an effect be removed.</summary>
        public void RemoveEffects(ActorId actor, EffectId effect) =>
            Native.rollgas_world_remove_effects(Pointer, actor.Value, effect.Value).Check();

        /// <summary>Requests that the effects which have or grant a tag be removed.</summary>
        public void RemoveEffects(ActorId actor, TagId tag) =>
            Native.rollgas_world_remove_effects_tagged(Pointer, actor.Value, tag.Value).Check();

        /// <summary>Sets an attribute's base value, within its bounds.</summary>
        public void SetBase(ActorId actor, AttributeId attribute, Num value) =>
            Native.rollgas_world_set_base(Pointer, actor.Value, attribute.Value, value.Bits).Check();

        /// <summary>
        /// Adds one count of a loose tag, which is a tag that you add and remove yourself.
        /// </summary>
        public void AddTag(ActorId actor, TagId tag) => Native.rollgas_world_add_tag(Pointer, actor.Value, tag.Value).Check();

        /// <summary>
        /// Removes one count of a loose tag. It never removes a count that an effect or an ability
        /// grants.
        /// </summary>
        public void RemoveTag(ActorId actor, TagId tag) =>
            Native.rollgas_world_remove_tag(Pointer, actor.Value, tag.Value).Check();

        /// <summary>
        /// Adds to a stat tag's count, or subtracts from it. The count never goes below zero.
        /// </summary>
        public void AddStat(ActorId actor, TagId tag, int change) =>
            Native.rollgas_world_add_stat(Pointer, actor.Value, tag.Value, change).Check();

        /// <summary>Requests that an event be sent to an actor.</summary>
        public void SendEvent(ActorId actor, TagId tag, in Payload payload = default)
        {
            RollgasPayload raw = payload.Raw;
            Native.rollgas_world_send_event(Pointer, actor.Value, tag.Value, &raw, SizeOf<RollgasPayload>()).Check();
        }

        /// <summary>Raises a cue on an actor. It is confirmed or cancelled like those of the rules.</summary>
        public void Cue(ActorId actor, TagId tag, in Payload payload = default)
        {
            RollgasPayload raw = payload.Raw;
            Native.rollgas_world_cue(Pointer, actor.Value, tag.Value, &raw, SizeOf<RollgasPayload>()).Check();
        }

        /// <summary>
        /// Sends a message about an actor to your presentation code, such as the HUD.
        /// </summary>
        public void Message(ActorId actor, TagId tag, in Payload payload = default)
        {
            RollgasPayload raw = payload.Raw;
            Native.rollgas_world_message(Pointer, actor.Value, tag.Value, &raw, SizeOf<RollgasPayload>()).Check();
        }
    }
}

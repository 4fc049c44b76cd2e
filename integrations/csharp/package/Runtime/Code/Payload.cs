using System;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>
    /// The context that goes with an effect, an event, a cue, a hit or an activation. A property
    /// that has its default value is unset.
    /// </summary>
    public unsafe struct Payload
    {
        private const int MostCallerValues = 8;

        internal RollgasPayload Raw;

        /// <summary>An effect's source, or an event's instigator.</summary>
        public ActorId Source { readonly get => new ActorId(Raw.source); set => Raw.source = value.Value; }

        /// <summary>The actor that an ability is aimed at.</summary>
        public ActorId Target { readonly get => new ActorId(Raw.target); set => Raw.target = value.Value; }

        /// <summary>The actor that delivered the effect, such as a turret.</summary>
        public ActorId Causer { readonly get => new ActorId(Raw.causer); set => Raw.causer = value.Value; }

        /// <summary>
        /// The handle of a running ability to tie this to. Its owner becomes the source, and a
        /// lasting effect is removed when the ability ends.
        /// </summary>
        public Handle TiedTo { readonly get => new Handle(Raw.tied_to); set => Raw.tied_to = value.Value; }

        /// <summary>The level, up to 65,535.</summary>
        public int Level { readonly get => Raw.level; set => Raw.level = checked((ushort)value); }

        /// <summary>
        /// The magnitude of a cue, a message or an event. Formulas read an event's as
        /// <c>event.magnitude</c>.
        /// </summary>
        public Num Magnitude { readonly get => new Num(Raw.magnitude); set => Raw.magnitude = value.Bits; }

        /// <summary>The point where it happened or is aimed.</summary>
        public Vec3? Point
        {
            readonly get => Raw.has_point == 0 ? (Vec3?)null : new Vec3(Raw.point);
            set => (Raw.point, Raw.has_point) = (value.GetValueOrDefault().Raw, Calls.Byte(value.HasValue));
        }

        /// <summary>
        /// Returns this payload with a value for <c>caller.Name</c>. A payload holds up to eight.
        /// </summary>
        public readonly Payload WithCaller(CallerValueId name, Num value)
        {
            Payload with = this;
            for (int slot = 0; slot < MostCallerValues; slot++)
            {
                if (with.Raw.caller_names[slot] == 0 || with.Raw.caller_names[slot] == name.Value)
                {
                    with.Raw.caller_names[slot] = name.Value;
                    with.Raw.caller_values[slot] = value.Bits;
                    return with;
                }
            }
            throw new InvalidOperationException($"A payload has room for {MostCallerValues} caller values.");
        }
    }
}

using System;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>What comes with an effect, an event, a cue, a hit or an activation. A default value is not given.</summary>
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

        /// <summary>A running ability, whose owner is then the source. A lasting effect is removed when it ends.</summary>
        public Handle TiedTo { readonly get => new Handle(Raw.tied_to); set => Raw.tied_to = value.Value; }

        /// <summary>The level, up to 65,535.</summary>
        public int Level { readonly get => Raw.level; set => Raw.level = checked((ushort)value); }

        /// <summary><c>event.magnitude</c>, or a cue's or a message's.</summary>
        public Num Magnitude { readonly get => new Num(Raw.magnitude); set => Raw.magnitude = value.Bits; }

        /// <summary>Where it happened or is aimed.</summary>
        public Vec3? Point
        {
            readonly get => Raw.has_point == 0 ? (Vec3?)null : new Vec3(Raw.point);
            set => (Raw.point, Raw.has_point) = (value.GetValueOrDefault().Raw, Calls.Byte(value.HasValue));
        }

        /// <summary>This payload with a value for <c>caller.Name</c>. It can have eight.</summary>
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

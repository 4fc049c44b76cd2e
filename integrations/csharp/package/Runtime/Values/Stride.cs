using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>How far a body wants to move on one frame.</summary>
    public struct Stride
    {
        internal Stride(in RollgasStride raw) =>
            (Position, Walk, RootMotion, Pushback, Flight, Facing, Frozen) = (
                new Vec3(raw.position), new Vec3(raw.walk), new Vec3(raw.root_motion), new Vec3(raw.pushback),
                new Vec3(raw.flight), new Angle(raw.facing), raw.frozen != 0);

        /// <summary>The position of the body's feet before the move.</summary>
        public Vec3 Position { get; set; }

        /// <summary>Movement from the stick.</summary>
        public Vec3 Walk { get; set; }

        /// <summary>Movement from a timeline.</summary>
        public Vec3 RootMotion { get; set; }

        /// <summary>Pushback from hits and from overlapping bodies.</summary>
        public Vec3 Pushback { get; set; }

        /// <summary>Movement from jumps, launches and gravity.</summary>
        public Vec3 Flight { get; set; }

        /// <summary>The body's facing, after this frame's turn.</summary>
        public Angle Facing { get; set; }

        /// <summary>Whether the body is in hitstop, when every movement is zero.</summary>
        public bool Frozen { get; set; }

        /// <summary>The whole move: the sum of the four parts.</summary>
        public readonly Vec3 Total => Walk + RootMotion + Pushback + Flight;

        internal readonly RollgasStride Raw => new RollgasStride
        {
            position = Position.Raw,
            walk = Walk.Raw,
            root_motion = RootMotion.Raw,
            pushback = Pushback.Raw,
            flight = Flight.Raw,
            facing = Facing.Bits,
            frozen = Calls.Byte(Frozen),
        };
    }

    /// <summary>Where a body ends up after one frame's move.</summary>
    public readonly struct Footing
    {
        internal readonly RollgasFooting Raw;

        /// <summary>A body with its feet at <paramref name="position"/>.</summary>
        public Footing(Vec3 position, Angle facing, bool grounded, TagId surface = default) =>
            Raw = new RollgasFooting { position = position.Raw, facing = facing.Bits, grounded = Calls.Byte(grounded), surface = surface.Value };

        internal Footing(in RollgasFooting raw) => Raw = raw;

        /// <summary>The position of the body's feet.</summary>
        public Vec3 Position => new Vec3(Raw.position);

        /// <summary>The body's facing.</summary>
        public Angle Facing => new Angle(Raw.facing);

        /// <summary>Whether the body stands on something. If not, it starts to fall.</summary>
        public bool Grounded => Raw.grounded != 0;

        /// <summary>The tag of what the body stands on, or none.</summary>
        public TagId Surface => new TagId(Raw.surface);
    }
}

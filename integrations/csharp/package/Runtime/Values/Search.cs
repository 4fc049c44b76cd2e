using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>Whose bodies a search finds, from the point of view of its actor.</summary>
    public enum SearchSide
    {
        /// <summary>Every body.</summary>
        Any = (int)Native.ROLLGAS_SIDE_ANY,

        /// <summary>All but the actor's own.</summary>
        Others = (int)Native.ROLLGAS_SIDE_OTHERS,

        /// <summary>Those that are not on its team.</summary>
        Enemies = (int)Native.ROLLGAS_SIDE_ENEMIES,

        /// <summary>The actor itself and its team.</summary>
        Allies = (int)Native.ROLLGAS_SIDE_ALLIES,
    }

    /// <summary>Which bodies to look for, and from where. The dead are found too.</summary>
    public struct Search
    {
        /// <summary>The centre of the search, or the start of a ray.</summary>
        public Vec3 From { get; set; }

        /// <summary>How far to look, in metres.</summary>
        public Num Range { get; set; }

        /// <summary>The width in degrees of an arc about <see cref="Facing"/>, or 0 for all around.</summary>
        public Num Arc { get; set; }

        /// <summary>The middle of the arc.</summary>
        public Angle Facing { get; set; }

        /// <summary>Whose bodies to find.</summary>
        public SearchSide Side { get; set; }

        /// <summary>The actor from whose point of view <see cref="Side"/> is meant.</summary>
        public ActorId Actor { get; set; }

        internal readonly RollgasSearch Raw => new RollgasSearch
        {
            from = From.Raw,
            range = Range.Bits,
            arc = Arc.Bits,
            facing = Facing.Bits,
            side = (uint)Side,
            actor = Actor.Value,
        };
    }
}

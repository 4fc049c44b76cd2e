using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>Whose bodies a search finds, from the point of view of its actor.</summary>
    public enum SearchSide
    {
        /// <summary>Every body.</summary>
        Any = (int)Native.ROLLGAS_SIDE_ANY,

        /// <summary>Every body except the actor's own.</summary>
        Others = (int)Native.ROLLGAS_SIDE_OTHERS,

        /// <summary>The bodies that are not on the actor's team.</summary>
        Enemies = (int)Native.ROLLGAS_SIDE_ENEMIES,

        /// <summary>The actor itself and its team.</summary>
        Allies = (int)Native.ROLLGAS_SIDE_ALLIES,
    }

    /// <summary>Which bodies to search for, and from where. Dead bodies are found too.</summary>
    public struct Search
    {
        /// <summary>The centre of the search, or the start of a ray.</summary>
        public Vec3 From { get; set; }

        /// <summary>How far to look, in metres.</summary>
        public Num Range { get; set; }

        /// <summary>
        /// The width in degrees of an arc centred on <see cref="Facing"/>, or 0 to search all
        /// around.
        /// </summary>
        public Num Arc { get; set; }

        /// <summary>The middle of the arc.</summary>
        public Angle Facing { get; set; }

        /// <summary>Whose bodies to find.</summary>
        public SearchSide Side { get; set; }

        /// <summary>The actor that <see cref="Side"/> is relative to.</summary>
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

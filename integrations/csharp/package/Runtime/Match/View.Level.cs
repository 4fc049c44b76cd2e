using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    public abstract unsafe partial class View
    {
        /// <summary>The match's level, or none if it has no level.</summary>
        public LevelId Level
        {
            get
            {
                uint level;
                Native.rollgas_level(Handle, &level).Check();
                return new LevelId(level);
            }
        }

        /// <summary>Lists the level's triangles and boxes, and the rules' <c>walls</c>.</summary>
        public ReadOnlySpan<Solid> Solids(Span<Solid> buffer = default) =>
            Lists.Read(buffer, Handle, static (sim, list) =>
                Native.rollgas_solids(sim, (RollgasSolid*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>Lists the level's trigger volumes.</summary>
        public ReadOnlySpan<LevelVolume> Volumes(Span<LevelVolume> buffer = default) =>
            Lists.Read(buffer, Handle, static (sim, list) =>
                Native.rollgas_volumes(sim, (RollgasVolume*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>
        /// Casts a ray along <paramref name="direction"/>, and returns the first wall or matching
        /// body within the search's range. Returns null if it hits nothing.
        /// </summary>
        public RayHit? Raycast(in Search search, Vec3 direction)
        {
            RollgasSearch wanted = search.Raw;
            RollgasVec3 along = direction.Raw;
            RollgasRayHit hit;
            RollgasStatus status = Native.rollgas_raycast(Handle, &wanted, SizeOf<RollgasSearch>(), &along, &hit, SizeOf<RollgasRayHit>());
            return status.IsPresent() ? new RayHit(hit) : (RayHit?)null;
        }

        /// <summary>The nearest bodies whose feet are in range, nearest first: as many as fit in <paramref name="nearest"/>, up to 256.</summary>
        public ReadOnlySpan<NearBody> Nearest(in Search search, Span<NearBody> nearest) =>
            nearest.IsEmpty ? nearest : Lists.Read(nearest, (Handle, Search: search.Raw), static (it, list) =>
                Native.rollgas_nearest(it.Handle, &it.Search, SizeOf<RollgasSearch>(), (RollgasFound*)list.Data, list.Size, list.Capacity, list.Count));
    }
}

using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>
    /// A saved state of a match. Create a few at the start, and reuse them with
    /// <see cref="Simulation.Save"/>.
    /// </summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        private readonly SnapshotHandle handle;

        /// <summary>A snapshot of the present state.</summary>
        public Snapshot(View sim)
        {
            RollgasSnapshot* made;
            Native.rollgas_snapshot_new(NotNull(sim, nameof(sim)).Intact, &made).Check();
            handle = new SnapshotHandle(made);
        }

        private Snapshot(RollgasSnapshot* made) => handle = new SnapshotHandle(made);

        internal SnapshotHandle Handle => NativeHandle.Open(handle, nameof(Snapshot));

        /// <summary>
        /// Reads the bytes of <see cref="ToBytes"/> back into a snapshot that
        /// <paramref name="sim"/> can restore. They are validated, so they may come from an
        /// untrusted source.
        /// </summary>
        public static Snapshot FromBytes(Simulation sim, ReadOnlySpan<byte> bytes)
        {
            RollgasSnapshot* made;
            fixed (byte* first = bytes)
            {
                Native.rollgas_snapshot_from_bytes(NotNull(sim, nameof(sim)).Handle, first, (nuint)bytes.Length, &made).Check();
            }
            return new Snapshot(made);
        }

        /// <summary>
        /// Serialises the snapshot, for a file or another process. This is too slow to do on every
        /// frame.
        /// </summary>
        public byte[] ToBytes() =>
            Lists.Bytes(Handle, static (it, list) => Native.rollgas_snapshot_to_bytes(it, (byte*)list.Data, list.Capacity, list.Count));

        /// <inheritdoc/>
        public void Dispose() => handle.Dispose();
    }
}

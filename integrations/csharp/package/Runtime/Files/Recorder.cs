using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>
    /// Records a replay of a match that you step yourself. A <see cref="Netplay"/> records its own.
    /// </summary>
    public sealed unsafe class Recorder : IDisposable
    {
        private readonly RecorderHandle handle;

        /// <summary>Starts a replay from the match's present state.</summary>
        public Recorder(Simulation sim)
        {
            RollgasRecorder* made;
            handle = Own(Native.rollgas_recorder_new(NotNull(sim, nameof(sim)).Intact, &made), new RecorderHandle(made) { Code = sim.Handle.Code });
        }

        private RecorderHandle Handle => NativeHandle.Open(handle, nameof(Recorder));

        /// <summary>Adds the frame that <see cref="Simulation.Step"/> has just played, with its pads and commands.</summary>
        public void Record(Simulation sim) => Native.rollgas_recorder_record(Handle, NotNull(sim, nameof(sim)).Intact).Check();

        /// <summary>
        /// Adds a confirmed frame, for use in your own rollback loop. Pass the snapshot taken after
        /// that frame.
        /// </summary>
        public void Record(ReadOnlySpan<Pad> pads, Snapshot after)
        {
            fixed (Pad* first = pads)
            {
                Native.rollgas_recorder_record_snapshot(
                    Handle, (RollgasPad*)first, SizeOf<Pad>(), (nuint)pads.Length, NotNull(after, nameof(after)).Handle).Check();
            }
        }

        /// <summary>Ends the recording, and returns the bytes of the replay file.</summary>
        public byte[] Finish()
        {
            RollgasBytes* made;
            return Take(Native.rollgas_recorder_finish(Handle, &made), made);
        }

        /// <inheritdoc/>
        public void Dispose() => handle.Dispose();
    }
}

using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>
    /// Tracks the cues and messages already shown, so that a rollback does not play them twice. It is for
    /// netcode of your own, since a <see cref="Netplay"/> has one.
    /// </summary>
    public sealed unsafe class Ledger : IDisposable
    {
        private readonly LedgerHandle handle;
        private Notice[] notices = new Notice[64];

        /// <summary>A ledger for one match.</summary>
        /// <param name="localPlayers">The players who sit at this peer.</param>
        /// <param name="capacity">The unconfirmed cues to set memory aside for. The ledger grows past that.</param>
        public Ledger(ReadOnlySpan<int> localPlayers, int capacity = 1024)
        {
            RollgasLedger* made;
            fixed (int* local = localPlayers)
            {
                Native.rollgas_ledger_new((uint*)local, (nuint)localPlayers.Length, Unsigned(capacity, nameof(capacity)), &made).Check();
            }
            handle = new LedgerHandle(made);
        }

        /// <summary>
        /// Gets how many times a cue or a message was dropped because over a million were
        /// unconfirmed.
        /// </summary>
        public long Overflowed
        {
            get
            {
                ulong count;
                Native.rollgas_ledger_overflowed(Handle, &count).Check();
                return (long)count;
            }
        }

        private LedgerHandle Handle => NativeHandle.Open(handle, nameof(Ledger));

        /// <summary>
        /// Records the cues and messages of the last step. Call it after every step, including
        /// those that re-simulate a frame. A restore needs no call.
        /// </summary>
        public void Record(View sim) => Native.rollgas_ledger_record(Handle, NotNull(sim, nameof(sim)).Handle).Check();

        /// <summary>
        /// Works out the notices. Call it once per tick, after any rollback has caught up with the
        /// present.
        /// </summary>
        /// <param name="unconfirmed">The first frame that is not final. Offline, that is the simulation's frame.</param>
        /// <returns>Cancellations first, then the rest in the order raised. The next call overwrites them.</returns>
        public ReadOnlySpan<Notice> Settle(int unconfirmed)
        {
            Native.rollgas_ledger_settle(Handle, Unsigned(unconfirmed, nameof(unconfirmed))).Check();
            return Notices();
        }

        /// <summary>Settles the ledger at the end of a match, treating every recorded frame as final.</summary>
        public ReadOnlySpan<Notice> Finish()
        {
            Native.rollgas_ledger_finish(Handle).Check();
            return Notices();
        }

        /// <inheritdoc/>
        public void Dispose() => handle.Dispose();

        private ReadOnlySpan<Notice> Notices() =>
            Lists.Reuse(ref notices, Handle, static (it, list) =>
                Native.rollgas_ledger_notices(it, (RollgasNotice*)list.Data, list.Size, list.Capacity, list.Count));
    }
}

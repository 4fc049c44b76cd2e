using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>One match. Use it from one thread at a time.</summary>
    public sealed unsafe class Simulation : View, IDisposable
    {
        private readonly SimHandle handle;

        /// <summary>A match on its first frame.</summary>
        /// <exception cref="RollgasException">The set-up does not suit the rules.</exception>
        public Simulation(Rules rules, Setup setup)
        {
            Rules = NotNull(rules, nameof(rules));
            using SetupHandle native = NotNull(setup, nameof(setup)).Build();
            RollgasSim* made;
            handle = Own(Native.rollgas_sim_new(rules.Handle, native, &made), new SimHandle(made));
        }

        internal Simulation(Rules rules, SimHandle handle) => (Rules, this.handle) = (rules, handle);

        /// <inheritdoc/>
        public override Rules Rules { get; }

        internal override SimHandle Handle => NativeHandle.Open(handle, nameof(Simulation));

        /// <summary>Plays one frame, with a pad for each player, in order.</summary>
        public void Step(ReadOnlySpan<Pad> pads)
        {
            fixed (Pad* first = pads)
            {
                Native.rollgas_step(Handle, (RollgasPad*)first, SizeOf<Pad>(), (nuint)pads.Length).Check();
            }
        }

        /// <summary>Queues one of the rules' commands, such as <c>"Buy Slot=2"</c>. A step carries out each player's oldest.</summary>
        /// <remarks>Under a <see cref="Netplay"/>, give it once, for a local player. In your own rollback loop, give it before each playing of its frame.</remarks>
        public void Command(int player, string command)
        {
            fixed (byte* words = Utf8.Briefly(command, nameof(command)))
            {
                Native.rollgas_command(Handle, Unsigned(player, nameof(player)), words).Check();
            }
        }

        /// <summary>Copies the state into a snapshot.</summary>
        public void Save(Snapshot snapshot) => Native.rollgas_save(Handle, NotNull(snapshot, nameof(snapshot)).Handle).Check();

        /// <summary>Goes back, or forward, to a saved state. The outputs are then empty.</summary>
        public void Restore(Snapshot snapshot) => Native.rollgas_restore(Handle, NotNull(snapshot, nameof(snapshot)).Handle).Check();

        /// <inheritdoc/>
        public void Dispose() => handle.Dispose();
    }
}

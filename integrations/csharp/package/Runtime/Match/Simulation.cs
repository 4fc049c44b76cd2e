using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>One match. Use it from one thread at a time.</summary>
    public sealed unsafe class Simulation : View, IDisposable
    {
        private readonly SimHandle handle;
        private Rules rules;
        private bool ownsRules;

        /// <summary>A match on its first frame.</summary>
        /// <exception cref="RollgasException">The set-up does not suit the rules.</exception>
        public Simulation(Rules rules, Setup setup)
        {
            this.rules = NotNull(rules, nameof(rules));
            using SetupHandle native = NotNull(setup, nameof(setup)).Build();
            RollgasSim* made;
            handle = Own(Native.rollgas_sim_new(rules.Handle, native, &made), new SimHandle(made) { Code = rules.Code });
        }

        internal Simulation(Rules rules, SimHandle handle) => (this.rules, this.handle) = (rules, handle);

        /// <summary>The rules that the match was made from. Once those are disposed, it is a copy that is disposed with the match.</summary>
        public override Rules Rules
        {
            get
            {
                if (rules.IsDisposed)
                {
                    (rules, ownsRules) = (Rules.Of(Handle), true);
                }
                return rules;
            }
        }

        internal Fault Fault { get; } = new Fault("The match's state is wrong until a snapshot is restored");

        internal override SimHandle Handle => NativeHandle.Open(handle, nameof(Simulation));

        internal override SimHandle Intact => Fault.Guard(Handle);

        /// <summary>Plays one frame, with a pad for each player, in order.</summary>
        /// <exception cref="InvalidOperationException">Game code threw in an earlier step, and no snapshot has been restored since.</exception>
        public void Step(ReadOnlySpan<Pad> pads)
        {
            fixed (Pad* first = pads)
            {
                Fault.Watch(Native.rollgas_step(Intact, (RollgasPad*)first, SizeOf<Pad>(), (nuint)pads.Length)).Check();
            }
        }

        /// <summary>
        /// Queues one of the rules' commands for a player, such as <c>"Buy Slot=2"</c>. Each step
        /// carries out the oldest queued command of each player.
        /// </summary>
        /// <remarks>
        /// With a <see cref="Netplay"/>, queue it once, for a local player. In your own rollback
        /// loop, treat it as input: queue it again each time that its frame is re-simulated.
        /// </remarks>
        public void Command(int player, string command)
        {
            fixed (byte* words = Utf8.Briefly(command, nameof(command)))
            {
                Native.rollgas_command(Handle, Unsigned(player, nameof(player)), words).Check();
            }
        }

        /// <summary>Copies the state into a snapshot.</summary>
        public void Save(Snapshot snapshot) => Native.rollgas_save(Intact, NotNull(snapshot, nameof(snapshot)).Handle).Check();

        /// <summary>
        /// Restores a saved state, whether earlier or later than the present. This clears the
        /// outputs.
        /// </summary>
        public void Restore(Snapshot snapshot)
        {
            Fault.Watch(Native.rollgas_restore(Handle, NotNull(snapshot, nameof(snapshot)).Handle)).Check();
            Fault.Clear();
        }

        /// <inheritdoc/>
        public void Dispose()
        {
            if (ownsRules)
            {
                rules.Dispose();
            }
            handle.Dispose();
        }
    }
}

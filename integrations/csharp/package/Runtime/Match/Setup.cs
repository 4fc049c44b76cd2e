using System.Collections.Generic;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>
    /// A match's set-up: its players, seed and mode. Every peer must start from the same one. It is
    /// checked when a match is created from it.
    /// </summary>
    public sealed class Setup
    {
        /// <summary>A set-up with the rules' own mode, kinds and teams.</summary>
        public Setup(int players, ulong seed = 0) => (Players, Seed) = (players, seed);

        /// <summary>The number of seats.</summary>
        public int Players { get; }

        /// <summary>The seed of the match's random numbers.</summary>
        public ulong Seed { get; }

        /// <summary>A mode in place of the game's default.</summary>
        public string? Mode { get; set; }

        /// <summary>Kinds of actor, such as characters, by player. Players count from 0.</summary>
        public IDictionary<int, string> Kinds { get; } = new Dictionary<int, string>();

        /// <summary>Teams, from 0 to 254, by player.</summary>
        public IDictionary<int, int> Teams { get; } = new Dictionary<int, int>();

        internal unsafe SetupHandle Build()
        {
            RollgasSetup* made;
            SetupHandle setup = Own(Native.rollgas_setup_new(Unsigned(Players, nameof(Players)), Seed, &made), new SetupHandle(made));
            using var pins = new Pins();
            if (Mode != null)
            {
                Native.rollgas_setup_mode(setup, pins.Text(Mode, nameof(Mode))).Check();
            }
            foreach ((int player, string kind) in Kinds)
            {
                Native.rollgas_setup_kind(setup, Unsigned(player, nameof(Kinds)), pins.Text(kind, nameof(Kinds))).Check();
            }
            foreach ((int player, int team) in Teams)
            {
                Native.rollgas_setup_team(setup, Unsigned(player, nameof(Teams)), Unsigned(team, nameof(Teams))).Check();
            }
            return setup;
        }
    }
}

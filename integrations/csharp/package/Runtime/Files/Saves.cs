using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>
    /// A save of a whole match. Unlike a snapshot, it still loads after the rules change.
    /// </summary>
    public static unsafe class SaveGame
    {
        /// <summary>Saves the match as it is now.</summary>
        public static byte[] Write(View sim)
        {
            RollgasBytes* made;
            return Take(Native.rollgas_savegame_write(NotNull(sim, nameof(sim)).Intact, &made), made);
        }

        /// <summary>
        /// Creates a match from a save. The save is validated, so it may come from an untrusted
        /// source.
        /// </summary>
        /// <param name="rules">The current rules.</param>
        /// <param name="save">What <see cref="Write"/> gave.</param>
        /// <param name="changes">A line for each thing that the load changed to suit the rules.</param>
        /// <param name="renames">A TOML file that maps old names to current ones.</param>
        public static Simulation Load(Rules rules, ReadOnlySpan<byte> save, out string[] changes, SourceFile? renames = null)
        {
            using var pins = new Pins();
            RollgasFile file = renames?.Pin(pins) ?? default;
            RollgasBytes* changed = null;
            RollgasSim* made = null;
            fixed (byte* first = save)
            {
                RollgasStatus status = Native.rollgas_savegame_load(
                    NotNull(rules, nameof(rules)).Handle, first, (nuint)save.Length, renames == null ? null : &file, &changed, &made);
                var sim = new SimHandle(made) { Code = rules.Code }; // Its finalizer frees it if a callback threw.
                changes = TakeLines(status, changed);
                return new Simulation(rules, sim);
            }
        }
    }

    /// <summary>
    /// One player's actor, saved to bring into another match. It is stored with names in place of
    /// ids.
    /// </summary>
    public static unsafe class Character
    {
        /// <summary>Saves a player's actor.</summary>
        public static byte[] Write(View sim, int player)
        {
            RollgasBytes* made;
            return Take(Native.rollgas_character_write(NotNull(sim, nameof(sim)).Intact, Unsigned(player, nameof(player)), &made), made);
        }

        /// <summary>
        /// Brings a saved character into the match, by queuing it as a player's command. The rules
        /// need <c>seats.characters = true</c>. Online, call it before the first tick.
        /// </summary>
        /// <returns>A line for each thing that was changed to suit the rules.</returns>
        public static string[] Bring(Simulation sim, int player, ReadOnlySpan<byte> character, SourceFile? renames = null)
        {
            using var pins = new Pins();
            RollgasFile file = renames?.Pin(pins) ?? default;
            RollgasBytes* changed = null;
            fixed (byte* first = character)
            {
                RollgasStatus status = Native.rollgas_character_bring(
                    NotNull(sim, nameof(sim)).Handle, Unsigned(player, nameof(player)), first, (nuint)character.Length,
                    renames == null ? null : &file, &changed);
                return TakeLines(status, changed);
            }
        }
    }
}

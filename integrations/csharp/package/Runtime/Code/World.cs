using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>
    /// Write access to the match during a step, for your game code. It is valid only during the
    /// callback that receives it.
    /// </summary>
    /// <remarks>
    /// Every request is queued until its phase of the frame, and reports its result as an output.
    /// If it names an actor that is gone, that output is a refusal or a warning, and nothing
    /// changes.
    /// </remarks>
    public sealed unsafe partial class World : View
    {
        private readonly Loan loan;

        internal World(Loan loan) => this.loan = loan;

        /// <inheritdoc/>
        public override Rules Rules => loan.Rules;

        internal override SimHandle Handle => loan.Sim;

        private RollgasWorld* Pointer => loan.WorldPointer;

        /// <summary>Replaces the game's own state for the match.</summary>
        public void SetState<T>(T state) where T : unmanaged =>
            Native.rollgas_world_set_state(Pointer, &state, Handle.Code.StateSize<T>()).Check();

        /// <summary>Replaces the game's own state for one actor.</summary>
        public void SetState<T>(ActorId actor, T state) where T : unmanaged =>
            Native.rollgas_world_set_actor_state(Pointer, actor.Value, &state, Handle.Code.ActorStateSize<T>()).Check();

        /// <summary>
        /// Draws a random number from 0 to <paramref name="count"/> - 1, from an actor's own random
        /// stream. The stream rolls back with the match.
        /// </summary>
        public int Random(ActorId actor, int count)
        {
            uint drawn;
            Native.rollgas_world_random(Pointer, actor.Value, Unsigned(count, nameof(count)), &drawn).Check();
            return (int)drawn;
        }
    }
}

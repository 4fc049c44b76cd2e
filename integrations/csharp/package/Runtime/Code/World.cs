using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>The match inside a step, which game code may change. It lasts for one callback.</summary>
    /// <remarks>
    /// A request waits for its phase of the frame, and answers with an output. Naming an actor that is gone
    /// gives a refusal or a warning there, and changes nothing.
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

        /// <summary>Draws a number below <paramref name="count"/> from an actor's own random stream, which rolls back.</summary>
        public int Random(ActorId actor, int count)
        {
            uint drawn;
            Native.rollgas_world_random(Pointer, actor.Value, Unsigned(count, nameof(count)), &drawn).Check();
            return (int)drawn;
        }
    }
}

using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>Reads a match. Reading never changes a checksum.</summary>
    /// <remarks>
    /// A method that returns a list writes it into <c>buffer</c>, without allocating. If the list
    /// does not fit, or there is no buffer, it goes into a new array instead. Either way the result
    /// is the whole list.
    /// </remarks>
    public abstract unsafe partial class View
    {
        private protected View() { }

        /// <summary>The rules that the match is played under.</summary>
        public abstract Rules Rules { get; }

        /// <summary>
        /// Gets the frame that the next step plays, which is also the number of frames played so
        /// far.
        /// </summary>
        public int Frame
        {
            get
            {
                uint frame;
                Native.rollgas_frame(Handle, &frame).Check();
                return (int)frame;
            }
        }

        /// <summary>The match's phase, clock and result.</summary>
        public Standing Standing
        {
            get
            {
                RollgasStanding raw;
                Native.rollgas_standing(Handle, &raw, SizeOf<RollgasStanding>()).Check();
                return new Standing(raw);
            }
        }

        /// <summary>
        /// A hash of the whole state, which <c>rollgas run</c> prints in hexadecimal. Game code
        /// cannot read it from a callback.
        /// </summary>
        public ulong Checksum
        {
            get
            {
                ulong checksum;
                Native.rollgas_checksum(Handle, &checksum).Check();
                return checksum;
            }
        }

        internal abstract SimHandle Handle { get; }

        /// <summary>The handle for a call that copies the state or plays on from it. It throws if a step was cut short.</summary>
        internal virtual SimHandle Intact => Handle;

        /// <summary>A view of one actor. Reading it throws if the actor is not in the match then.</summary>
        public ActorView Actor(ActorId actor) => new ActorView(this, actor);

        /// <summary>A view of a player's actor. Players count from 0.</summary>
        public ActorView Player(int player)
        {
            // The players' actors come first, so the list need not be read any further.
            int count = player >= 0 && player < byte.MaxValue ? player + 1 : throw new ArgumentOutOfRangeException(nameof(player));
            RollgasActor* actors = stackalloc RollgasActor[count];
            nuint all;
            RollgasStatus status = Native.rollgas_actors(Handle, actors, SizeOf<RollgasActor>(), (nuint)count, &all);
            if (status != RollgasStatus.TooSmall)
            {
                status.Check();
            }
            return all >= (nuint)count && actors[player].player == player
                ? Actor(new ActorId(actors[player].id))
                : throw new ArgumentOutOfRangeException(nameof(player), player, "The match has no such player.");
        }

        /// <summary>The game's own state for the match. See <see cref="GameCode.WithState"/>.</summary>
        /// <exception cref="ArgumentException">The state has another size.</exception>
        public T State<T>() where T : unmanaged
        {
            T state;
            Native.rollgas_state(Handle, &state, Handle.Code.StateSize<T>()).Check();
            return state;
        }

        /// <summary>Whether an actor is in the match, and has not been despawned or rolled back.</summary>
        public bool Contains(ActorId actor)
        {
            RollgasActor raw;
            RollgasStatus status = Native.rollgas_actor(Handle, actor.Value, &raw, SizeOf<RollgasActor>());
            return status != RollgasStatus.UnknownActor && status.IsPresent();
        }

        /// <summary>
        /// Lists every actor except the game actor, which represents the match itself. The players'
        /// actors come first, in player order.
        /// </summary>
        public ReadOnlySpan<ActorInfo> Actors(Span<ActorInfo> buffer = default) =>
            Lists.Read(buffer, Handle, static (sim, list) =>
                Native.rollgas_actors(sim, (RollgasActor*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>Lists the projectiles and areas, oldest first.</summary>
        public ReadOnlySpan<Projectile> Projectiles(Span<Projectile> buffer = default) =>
            Lists.Read(buffer, Handle, static (sim, list) =>
                Native.rollgas_projectiles(sim, (RollgasProjectile*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>Lists each team's score, in team order.</summary>
        public ReadOnlySpan<Score> Scores(Span<Score> buffer = default) =>
            Lists.Read(buffer, Handle, static (sim, list) =>
                Native.rollgas_scores(sim, (RollgasScore*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>
        /// What the last step did, in order. A re-simulated frame reports its outputs again, so
        /// play sounds and visual effects from notices instead.
        /// </summary>
        public ReadOnlySpan<Output> Outputs(Span<Output> buffer = default) =>
            Lists.Read(buffer, Handle, static (sim, list) =>
                Native.rollgas_outputs(sim, (RollgasOutput*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>Lists the last eight deaths, oldest first.</summary>
        public ReadOnlySpan<Kill> KillFeed(Span<Kill> buffer = default) =>
            Lists.Read(buffer, Handle, static (sim, list) =>
                Native.rollgas_kill_feed(sim, (RollgasKill*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>Lists the match's running phases, outermost first.</summary>
        public ReadOnlySpan<Phase> Phases(Span<Phase> buffer = default) =>
            Lists.Read(buffer, Handle, static (sim, list) =>
                Native.rollgas_phases(sim, (RollgasPhase*)list.Data, list.Size, list.Capacity, list.Count));
    }
}

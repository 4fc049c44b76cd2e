using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>
    /// One peer's side of a running session. It steps and restores its <see cref="Simulation"/>, so
    /// do not do either yourself. Use it from one thread at a time. Disposing it tells the other
    /// peers that this one has left.
    /// </summary>
    public sealed unsafe partial class Netplay : IDisposable
    {
        private readonly NetplayHandle handle;
        private readonly NetplayCallbacks callbacks;
        private readonly Fault fault = new Fault("The session has failed");
        private NetEvent[] events = new NetEvent[16];
        private Notice[] notices = new Notice[128];
        private int noticeCount;

        private Netplay(Simulation sim, RollgasStatus status, RollgasNetplay* made, NetplayCallbacks? callbacks = null)
        {
            this.callbacks = callbacks ?? new NetplayCallbacks();
            handle = Own(status, new NetplayHandle(made) { Callbacks = this.callbacks });
            Simulation = sim;
            this.callbacks.Rules.Remember(sim.Rules);
        }

        /// <summary>The match, as this peer predicts it. Disposing the session does not dispose it.</summary>
        public Simulation Simulation { get; private set; }

        /// <summary>
        /// The last tick's changes to cues and messages. Play sounds and visual effects from these.
        /// </summary>
        public ReadOnlySpan<Notice> Notices => notices.AsSpan(0, noticeCount);

        private NetplayHandle Handle => NativeHandle.Open(handle, nameof(Netplay));

        private NetplayHandle Running => fault.Guard(Handle);

        // With no game code to skip, a transport's exception leaves the frames right, and worth keeping.
        private bool HasGameCode => callbacks.Rules.Code != BoundCode.None;

        private NetplayHandle Recorded => HasGameCode ? Running : Handle;

        /// <summary>Starts a session over UDP.</summary>
        /// <param name="sim">The match. Every peer must use the same rules and set-up.</param>
        /// <param name="session">The seats and settings.</param>
        /// <param name="port">The port to bind; 0 takes any that is free.</param>
        /// <param name="listen">
        /// The IP address to bind. Without it, the socket binds only to loopback, unless the
        /// session lists a peer on another machine. So a host that waits for unknown peers must
        /// pass <c>"0.0.0.0"</c>.
        /// </param>
        public static Netplay OverUdp(Simulation sim, Session session, int port, string? listen = null)
        {
            ushort local = port >= 0 && port <= ushort.MaxValue ? (ushort)port : throw new ArgumentOutOfRangeException(nameof(port));
            using SessionHandle native = NotNull(session, nameof(session)).Build();
            using var pins = new Pins();
            byte* address = listen == null ? null : pins.Text(listen, nameof(listen));
            RollgasNetplay* made;
            return new Netplay(sim, Native.rollgas_netplay_udp(NotNull(sim, nameof(sim)).Intact, native, address, local, &made), made);
        }

        /// <summary>Starts a session over a transport of your own.</summary>
        public static Netplay Over(Simulation sim, Session session, Transport transport)
        {
            using SessionHandle native = NotNull(session, nameof(session)).Build();
            var callbacks = new NetplayCallbacks(NotNull(transport, nameof(transport)));
            try
            {
                RollgasTransport raw = callbacks.Transport;
                RollgasNetplay* made;
                return new Netplay(sim, Native.rollgas_netplay_new(NotNull(sim, nameof(sim)).Intact, native, &raw, &made), made, callbacks);
            }
            catch
            {
                callbacks.Dispose();
                throw;
            }
        }

        /// <summary>A session with every player local and no network. It has the same events, notices and replay as one online.</summary>
        public static Netplay Offline(Simulation sim)
        {
            RollgasNetplay* made;
            return new Netplay(sim, Native.rollgas_netplay_offline(NotNull(sim, nameof(sim)).Intact, &made), made);
        }

        /// <summary>
        /// Starts a sync test: a session with every player local, which rolls back
        /// <paramref name="distance"/> frames on every tick. A tick throws if a frame then plays
        /// differently, such as when game code keeps state outside the match.
        /// </summary>
        public static Netplay SyncTest(Simulation sim, int distance)
        {
            RollgasNetplay* made;
            return new Netplay(sim, Native.rollgas_netplay_sync_test(NotNull(sim, nameof(sim)).Intact, Unsigned(distance, nameof(distance)), &made), made);
        }

        /// <summary>
        /// Ends the match after the first frame for which <paramref name="isOver"/> returns true.
        /// That function must read nothing but its view.
        /// </summary>
        public Netplay Until(Func<View, bool> isOver)
        {
            NotNull(isOver, nameof(isOver));
            Native.rollgas_netplay_until(Handle, NetplayCallbacks.EndEntry, callbacks.User).Check();
            callbacks.End = isOver;
            return this;
        }

        /// <summary>
        /// Ends the match once it has played this many frames. This replaces any earlier end
        /// condition.
        /// </summary>
        public Netplay UntilFrame(int frame)
        {
            Native.rollgas_netplay_until_frame(Handle, Unsigned(frame, nameof(frame))).Check();
            return this;
        }

        /// <summary>
        /// Plays one tick: receives packets, rolls back any misprediction, steps if it can, and
        /// sends packets.
        /// </summary>
        /// <param name="pads">One for each local player, in order. A spectator has none.</param>
        /// <returns>The tick's events. The next tick overwrites them, as it does the <see cref="Notices"/>.</returns>
        /// <exception cref="RollgasException">Unless its status is <see cref="Status.Argument"/>, the session cannot go on.</exception>
        /// <exception cref="InvalidOperationException">A callback threw on an earlier tick, which ended the session.</exception>
        public ReadOnlySpan<NetEvent> Advance(ReadOnlySpan<Pad> pads)
        {
            fixed (Pad* first = pads)
            {
                return Ticked(Native.rollgas_netplay_advance(Running, Simulation.Intact, (RollgasPad*)first, SizeOf<Pad>(), (nuint)pads.Length));
            }
        }

        /// <summary>Plays one tick at a peer that has one player.</summary>
        public ReadOnlySpan<NetEvent> Advance(Pad pad) => Advance(new ReadOnlySpan<Pad>(&pad, 1));

        /// <summary>
        /// Keeps the connections alive without stepping, such as during a pause. The other peers
        /// stall.
        /// </summary>
        public ReadOnlySpan<NetEvent> Wait() => Ticked(Native.rollgas_netplay_wait(Running, Simulation.Intact));

        /// <summary>
        /// Leaves this match and starts a new one from <paramref name="sim"/>, with the peers that
        /// are still connected. Every peer must call it.
        /// </summary>
        public void Rematch(Simulation sim)
        {
            fault.Watch(Native.rollgas_netplay_rematch(Running, NotNull(sim, nameof(sim)).Intact)).Check();
            Simulation = sim;
            callbacks.Rules.Remember(sim.Rules);
        }

        /// <summary>
        /// Sets the input delay to <paramref name="frames"/>. If you also pass
        /// <paramref name="most"/>, the delay follows the ping between the two.
        /// </summary>
        public void SetInputDelay(int frames, int? most = null) =>
            Native.rollgas_netplay_set_input_delay(Handle, Unsigned(frames, nameof(frames)), Unsigned(most ?? frames, nameof(most))).Check();

        /// <summary>
        /// Lets the peer with this key join or watch. Call it in answer to a request, or beforehand
        /// to invite the peer.
        /// </summary>
        public void Admit(PublicKey key) => Native.rollgas_netplay_admit(Handle, (RollgasKey*)&key).Check();

        /// <summary>Turns away the peer with this key.</summary>
        public void Refuse(PublicKey key) => Native.rollgas_netplay_refuse(Handle, (RollgasKey*)&key).Check();

        /// <summary>
        /// Frees the seat of a player who has left, so that someone else can be admitted to it.
        /// Until then, the seat is kept for that player's key.
        /// </summary>
        public void ReleaseSeat(int player) => Native.rollgas_netplay_release_seat(Handle, Unsigned(player, nameof(player))).Check();

        /// <summary>Votes to kick a remote player's peer.</summary>
        public void Disconnect(int player) => Native.rollgas_netplay_disconnect(Handle, Unsigned(player, nameof(player))).Check();

        /// <summary>
        /// Tells the other peers that this one has left. If the transport throws, they time out
        /// instead.
        /// </summary>
        public void Dispose()
        {
            handle.Dispose();
            Callbacks.Forget();
        }

        private ReadOnlySpan<NetEvent> Ticked(RollgasStatus status)
        {
            noticeCount = 0;
            if (HasGameCode)
            {
                Simulation.Fault.Watch(status);
            }
            fault.Watch(status).Check();
            noticeCount = Lists.Reuse(ref notices, Handle, static (it, list) =>
                Native.rollgas_netplay_notices(it, (RollgasNotice*)list.Data, list.Size, list.Capacity, list.Count)).Length;
            return Lists.Reuse(ref events, Handle, static (it, list) =>
                Native.rollgas_netplay_events(it, (RollgasEvent*)list.Data, list.Size, list.Capacity, list.Count));
        }
    }
}

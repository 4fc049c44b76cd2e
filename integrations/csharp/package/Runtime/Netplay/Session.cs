using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>Where another peer is: <c>"host:port"</c> over UDP, or its number on a <see cref="Transport"/>.</summary>
    public sealed class PeerAddress
    {
        private readonly string text;

        private PeerAddress(string text) => this.text = text;

        /// <summary>A peer on UDP. Its host's name is looked up as the session starts, which can block.</summary>
        public static implicit operator PeerAddress(string address) => new PeerAddress(NotNull(address, nameof(address)));

        /// <summary>A peer on a transport of your own.</summary>
        public static implicit operator PeerAddress(ulong peer) => new PeerAddress(peer.ToString(CultureInfo.InvariantCulture));

        /// <inheritdoc/>
        public override string ToString() => text;
    }

    /// <summary>Who has one seat of a match.</summary>
    public sealed class Seat
    {
        private Seat(string text) => Text = text;

        /// <summary>A player at this peer.</summary>
        public static Seat Local { get; } = new Seat("local");

        /// <summary>An empty seat, which a player may join later.</summary>
        public static Seat Empty { get; } = new Seat("empty");

        internal string Text { get; }

        /// <summary>A player at another peer.</summary>
        public static Seat Remote(PeerAddress address)
        {
            string text = NotNull(address, nameof(address)).ToString();
            return text == Local.Text || text == Empty.Text ? throw new ArgumentException($"\"{text}\" is not a peer's address.", nameof(address)) : new Seat(text);
        }
    }

    /// <summary>
    /// The seats and settings of an online match. Peers must agree on the seats, and each picks its own
    /// settings. A null setting has its default. All are checked when a <see cref="Netplay"/> is made.
    /// </summary>
    public sealed unsafe class Session
    {
        private readonly Maker make;

        private Session(Maker make) => this.make = make;

        private delegate RollgasStatus Maker(Pins pins, RollgasSession** made);

        /// <summary>
        /// The number of frames by which local input is delayed. The default is 0.
        /// </summary>
        public int? InputDelay { get; set; }

        /// <summary>
        /// Makes the input delay follow the ping, from <see cref="InputDelay"/> up to this many
        /// frames.
        /// </summary>
        public int? MaxInputDelay { get; set; }

        /// <summary>
        /// The most frames to run on predicted input before stalling. The default is 8, and 0 is
        /// lockstep.
        /// </summary>
        public int? MaxPrediction { get; set; }

        /// <summary>
        /// The number of confirmed states to keep for desync reports. The default is 120.
        /// </summary>
        public int? History { get; set; }

        /// <summary>Rounds the stick to this many steps each way. The default is 127, and 1 gives eight directions.</summary>
        public int? StickSteps { get; set; }

        /// <summary>Whether to skip an occasional tick while this peer is ahead of another. The default is true.</summary>
        public bool? Pacing { get; set; }

        /// <summary>How long to wait for every peer to answer. The default is 30 s.</summary>
        public TimeSpan? HandshakeTimeout { get; set; }

        /// <summary>
        /// How long a peer must be silent to raise <see cref="NetEventType.Interrupted"/>. The
        /// default is 0.5 s.
        /// </summary>
        public TimeSpan? InterruptTimeout { get; set; }

        /// <summary>
        /// How long a peer must be silent before this one votes to drop it. The default is 15 s.
        /// </summary>
        public TimeSpan? DisconnectTimeout { get; set; }

        /// <summary>
        /// For co-op: drops any peer that is silent for this long and plays on, even if only a
        /// minority of the seats remain. It replaces the disconnect timeout.
        /// </summary>
        public TimeSpan? PlayOnAfter { get; set; }

        /// <summary>For testing: delays every packet that this peer sends by this long.</summary>
        public TimeSpan? Latency { get; set; }

        /// <summary>
        /// For testing: sends each of this peer's packets up to this much sooner or later.
        /// </summary>
        public TimeSpan? Jitter { get; set; }

        /// <summary>
        /// For testing: drops this percentage of the packets that this peer sends.
        /// </summary>
        public int? LossPercent { get; set; }

        /// <summary>
        /// This peer's secret. A peer needs the same secret to rejoin its seats. By default a new
        /// one is generated.
        /// </summary>
        public Secret? Identity { get; set; }

        /// <summary>
        /// A secret that your lobby gives to every peer. The session then answers only peers that
        /// have it.
        /// </summary>
        public Secret? LobbyKey { get; set; }

        /// <summary>
        /// Reserves remote or empty seats, by player. Only the peer with that key can take the
        /// seat.
        /// </summary>
        public IDictionary<int, PublicKey> Reserved { get; } = new Dictionary<int, PublicKey>();

        /// <summary>Spectators that are sent the confirmed frames, and need not be admitted.</summary>
        public IList<PeerAddress> Spectators { get; } = new List<PeerAddress>();

        /// <summary>
        /// Creates a session for a new match, with a seat for each player, in order.
        /// </summary>
        public static Session Players(params Seat[] seats)
        {
            string[] texts = NotNull(seats, nameof(seats)).Select(it => NotNull(it, nameof(seats)).Text).ToArray();
            return new Session((pins, made) => Native.rollgas_session_players(pins.Texts(texts, nameof(seats)), (nuint)texts.Length, made));
        }

        /// <summary>Asks for a seat in a match that is under way, at the first of <paramref name="peers"/> that answers.</summary>
        /// <remarks>The simulation needs only the right rules, since the session replaces its contents with the match.</remarks>
        public static Session Joining(int player, params PeerAddress[] peers) => Joining(new[] { player }, peers);

        /// <summary>Asks for several seats.</summary>
        public static Session Joining(IEnumerable<int> players, params PeerAddress[] peers)
        {
            uint[] seats = NotNull(players, nameof(players)).Select(it => Unsigned(it, nameof(players))).ToArray();
            string[] texts = NotNull(peers, nameof(peers)).Select(it => NotNull(it, nameof(peers)).ToString()).ToArray();
            return new Session((pins, made) =>
            {
                fixed (uint* first = seats)
                {
                    return Native.rollgas_session_joining(first, (nuint)seats.Length, pins.Texts(texts, nameof(peers)), (nuint)texts.Length, made);
                }
            });
        }

        /// <summary>Watches the match at <paramref name="host"/>: from the present if <paramref name="live"/>, or else from its start.</summary>
        /// <remarks>To watch from the start, the simulation needs the match's exact <see cref="Setup"/>. Live, it needs only the rules.</remarks>
        public static Session Watching(PeerAddress host, bool live = false)
        {
            string text = NotNull(host, nameof(host)).ToString();
            return new Session((pins, made) => Native.rollgas_session_watching(pins.Text(text, nameof(host)), Byte(live), made));
        }

        internal SessionHandle Build()
        {
            using var pins = new Pins();
            RollgasSession* made;
            SessionHandle session = Own(make(pins, &made), new SessionHandle(made));
            SetNumbers(session);
            RollgasKey key;
            if (Identity != null)
            {
                key = Identity.Raw;
                Native.rollgas_session_identity(session, &key).Check();
            }
            if (LobbyKey != null)
            {
                key = LobbyKey.Raw;
                Native.rollgas_session_lobby_key(session, &key).Check();
            }
            foreach ((int player, PublicKey owner) in Reserved)
            {
                key = owner.Raw;
                Native.rollgas_session_reserve(session, Unsigned(player, nameof(Reserved)), &key).Check();
            }
            foreach (PeerAddress spectator in Spectators)
            {
                Native.rollgas_session_spectator(session, pins.Text(NotNull(spectator, nameof(Spectators)).ToString(), nameof(Spectators))).Check();
            }
            return session;
        }

        private void SetNumbers(SessionHandle session)
        {
            void Set(uint setting, double? value, string name)
            {
                if (value is double number)
                {
                    uint whole = number >= 0 && number <= uint.MaxValue ? (uint)number : throw new ArgumentOutOfRangeException(name);
                    Native.rollgas_session_set(session, setting, whole).Check();
                }
            }
            Set(Native.ROLLGAS_SETTING_INPUT_DELAY, InputDelay, nameof(InputDelay));
            Set(Native.ROLLGAS_SETTING_MAX_INPUT_DELAY, MaxInputDelay, nameof(MaxInputDelay));
            Set(Native.ROLLGAS_SETTING_MAX_PREDICTION, MaxPrediction, nameof(MaxPrediction));
            Set(Native.ROLLGAS_SETTING_HISTORY, History, nameof(History));
            Set(Native.ROLLGAS_SETTING_STICK_STEPS, StickSteps, nameof(StickSteps));
            Set(Native.ROLLGAS_SETTING_PACING, Pacing is bool paces ? Byte(paces) : (double?)null, nameof(Pacing));
            Set(Native.ROLLGAS_SETTING_HANDSHAKE_TIMEOUT_MS, HandshakeTimeout?.TotalMilliseconds, nameof(HandshakeTimeout));
            Set(Native.ROLLGAS_SETTING_INTERRUPT_TIMEOUT_MS, InterruptTimeout?.TotalMilliseconds, nameof(InterruptTimeout));
            Set(Native.ROLLGAS_SETTING_DISCONNECT_TIMEOUT_MS, DisconnectTimeout?.TotalMilliseconds, nameof(DisconnectTimeout));
            Set(Native.ROLLGAS_SETTING_PLAY_ON_AFTER_MS, PlayOnAfter?.TotalMilliseconds, nameof(PlayOnAfter));
            Set(Native.ROLLGAS_SETTING_LATENCY_MS, Latency?.TotalMilliseconds, nameof(Latency));
            Set(Native.ROLLGAS_SETTING_JITTER_MS, Jitter?.TotalMilliseconds, nameof(Jitter));
            Set(Native.ROLLGAS_SETTING_LOSS_PERCENT, LossPercent, nameof(LossPercent));
        }
    }
}

using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>
    /// A recorded match, with its rules and set-up. The file is validated, so it may come from an
    /// untrusted source.
    /// </summary>
    public sealed unsafe class Replay : IDisposable
    {
        private readonly ReplayHandle handle;

        private Replay(RollgasStatus status, RollgasReplay* made) => handle = Own(status, new ReplayHandle(made));

        /// <summary>Summary information from the replay's file.</summary>
        public ReplayInfo Info
        {
            get
            {
                RollgasReplayInfo raw;
                Native.rollgas_replay_info(Handle, &raw, SizeOf<RollgasReplayInfo>()).Check();
                return new ReplayInfo(raw);
            }
        }

        private ReplayHandle Handle => NativeHandle.Open(handle, nameof(Replay));

        /// <summary>Loads a replay from a file.</summary>
        public static Replay Load(string path)
        {
            Library.CheckVersion();
            using var pins = new Pins();
            RollgasReplay* made;
            return new Replay(Native.rollgas_replay_load(pins.Text(path, nameof(path)), &made), made);
        }

        /// <summary>Loads a replay from the bytes of a file.</summary>
        public static Replay FromBytes(ReadOnlySpan<byte> bytes)
        {
            Library.CheckVersion();
            RollgasReplay* made;
            fixed (byte* first = bytes)
            {
                return new Replay(Native.rollgas_replay_from_bytes(first, (nuint)bytes.Length, &made), made);
            }
        }

        /// <summary>
        /// Makes an input log of the replay's pads and commands. Its frame 0 is the replay's first
        /// frame.
        /// </summary>
        public InputLog ToLog()
        {
            RollgasLog* made;
            Native.rollgas_replay_log(Handle, &made).Check();
            return new InputLog(made);
        }

        /// <summary>
        /// Starts playback with the rules that are stored in the replay. Look ids up in the
        /// playback's <see cref="Playback.Rules"/>.
        /// </summary>
        public Playback Play(GameCode? code = null)
        {
            using Binding? binding = code?.Bind();
            using var none = new CodeHandle(null);
            RollgasPlayback* made;
            var playback = new Playback(Native.rollgas_replay_play(Handle, binding?.Handle ?? none, &made), made, binding?.Rules.Code ?? BoundCode.None);
            binding?.Rules.Remember(playback.Rules);
            return playback;
        }

        /// <summary>
        /// Starts playback with your own copy of the rules, as a server must before it accepts a
        /// result.
        /// </summary>
        /// <exception cref="RollgasException">The match was played under other rules, or starts from a saved state.</exception>
        public Playback PlayUnder(Rules rules)
        {
            RollgasPlayback* made;
            return new Playback(Native.rollgas_replay_play_under(Handle, NotNull(rules, nameof(rules)).Handle, &made), made, rules.Code);
        }

        /// <summary>Frees the replay. Its playbacks keep working.</summary>
        public void Dispose() => handle.Dispose();
    }

    /// <summary>
    /// A replay that is being played. It is also a view of the match at the current frame.
    /// </summary>
    public sealed unsafe class Playback : View, IDisposable
    {
        private readonly PlaybackHandle handle;
        private readonly SimHandle sim;
        private readonly Fault fault = new Fault("The playback cannot go on");

        internal Playback(RollgasStatus status, RollgasPlayback* made, BoundCode code)
        {
            handle = Own(status, new PlaybackHandle(made) { Code = code });
            RollgasSim* borrowed;
            Native.rollgas_playback_sim(handle, &borrowed).Check();
            sim = new SimHandle(borrowed) { Whole = handle, Code = code };
            Rules = Rules.Of(sim);
        }

        /// <summary>
        /// The replay's rules, whose ids may differ from those in your current rules. They are
        /// disposed with the playback.
        /// </summary>
        public override Rules Rules { get; }

        /// <summary>How playback compares with what was recorded.</summary>
        public PlaybackInfo Info
        {
            get
            {
                RollgasPlaybackInfo raw;
                Native.rollgas_playback_info(Open, &raw, SizeOf<RollgasPlaybackInfo>()).Check();
                return new PlaybackInfo(raw);
            }
        }

        internal override SimHandle Handle => NativeHandle.Open(sim, nameof(Playback));

        internal override SimHandle Intact => fault.Guard(Handle);

        private PlaybackHandle Open => sim.IsDisposed ? throw new ObjectDisposedException(nameof(Playback)) : fault.Guard(handle);

        /// <summary>Plays the next frame. Returns false at the end of the replay.</summary>
        public bool Step() => fault.Watch(Native.rollgas_playback_step(Open)).IsPresent();

        /// <summary>
        /// Seeks back or forward so that <paramref name="frame"/> is the next to play, or as near
        /// to it as the replay allows.
        /// </summary>
        public void Seek(int frame) => fault.Watch(Native.rollgas_playback_seek(Open, Unsigned(frame, nameof(frame)))).Check();

        /// <summary>Plays to the end, and says whether the file is whole and every frame agreed with the recorded checksums.</summary>
        public bool Verify()
        {
            while (Step()) { }
            return Info.Verified;
        }

        /// <inheritdoc/>
        public void Dispose()
        {
            Rules.Dispose();
            sim.Dispose();
        }
    }
}

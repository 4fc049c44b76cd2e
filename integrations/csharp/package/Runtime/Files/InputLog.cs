using System;
using System.Text;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>Every player's pad and commands on every frame of a match, as <c>rollgas run</c> plays them.</summary>
    public sealed unsafe class InputLog : IDisposable
    {
        private readonly LogHandle handle;

        /// <summary>An empty log.</summary>
        public InputLog(int players)
        {
            RollgasLog* made;
            Native.rollgas_log_new(Unsigned(players, nameof(players)), &made).Check();
            handle = new LogHandle(made);
        }

        internal InputLog(RollgasLog* made) => handle = new LogHandle(made);

        /// <summary>Gets the number of frames in the log.</summary>
        public int Frames
        {
            get
            {
                uint frames;
                Native.rollgas_log_frames(Handle, &frames).Check();
                return (int)frames;
            }
        }

        private LogHandle Handle => NativeHandle.Open(handle, nameof(InputLog));

        /// <summary>
        /// Loads an input log from a CSV file. Its button names are looked up in
        /// <paramref name="rules"/>.
        /// </summary>
        public static InputLog Load(Rules rules, string path)
        {
            RollgasLog* made;
            fixed (byte* name = Utf8.Briefly(path, nameof(path)))
            {
                Native.rollgas_log_load(NotNull(rules, nameof(rules)).Handle, name, &made).Check();
            }
            return new InputLog(made);
        }

        /// <summary>Each player's pad on one frame. A frame past the end gives the last frame's pads.</summary>
        public ReadOnlySpan<Pad> Pads(int frame, Span<Pad> buffer = default) =>
            Lists.Read(buffer, (Handle, Frame: Unsigned(frame, nameof(frame))), static (it, list) =>
                Native.rollgas_log_pads(it.Handle, it.Frame, (RollgasPad*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>Queues the log's commands for the frame that <paramref name="sim"/> plays next.</summary>
        public void GiveCommands(Simulation sim) => Native.rollgas_log_give_commands(Handle, NotNull(sim, nameof(sim)).Handle).Check();

        /// <summary>Adds a frame, with a pad for each player. Online, add only frames that are final.</summary>
        public void Push(ReadOnlySpan<Pad> pads)
        {
            fixed (Pad* first = pads)
            {
                Native.rollgas_log_push(Handle, (RollgasPad*)first, SizeOf<Pad>(), (nuint)pads.Length).Check();
            }
        }

        /// <summary>Gives a player a command on the frame that was last pushed.</summary>
        public void SetCommand(int player, string command)
        {
            fixed (byte* words = Utf8.Briefly(command, nameof(command)))
            {
                Native.rollgas_log_set_command(Handle, Unsigned(player, nameof(player)), words).Check();
            }
        }

        /// <summary>The log as the text of a CSV file.</summary>
        public string ToCsv(Rules rules) =>
            Encoding.UTF8.GetString(Lists.Bytes((Log: Handle, Rules: NotNull(rules, nameof(rules)).Handle), static (it, list) =>
                Native.rollgas_log_to_csv(it.Log, it.Rules, (byte*)list.Data, list.Capacity, list.Count)));

        /// <inheritdoc/>
        public void Dispose() => handle.Dispose();
    }
}

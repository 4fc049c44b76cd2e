using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;

namespace Rollgas.Peer
{
    /// <summary>One peer of a match over UDP, with no window. Its flags are those of <c>netplay-demo peer</c>.</summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            try
            {
                Play(new Flags(
                    arguments, "--game", "--local-port", "--seed", "--mode", "--frames", "--latency-ms", "--loss",
                    "--players", "--join", "--via", "--admit", "--record"));
                return 0;
            }
            catch (Exception error) when (error is RollgasException or ArgumentException or InvalidOperationException or IOException or UnauthorizedAccessException)
            {
                Console.Error.WriteLine($"error: {error.Message}");
                return 1;
            }
        }

        private static void Play(Flags flags)
        {
            using Rules rules = Rules.Load(flags.Text("--game"));
            int players = flags.Has("--join") ? Math.Max(2, (int)flags.Number("--join", 254) + 1) : flags.Texts("--players").Count;
            var setup = new Setup(players, flags.Has("--seed") ? flags.Number("--seed", ulong.MaxValue) : 0)
            {
                Mode = flags.Has("--mode") ? flags.Text("--mode") : null,
            };
            using var sim = new Simulation(rules, setup);
            using Netplay netplay = Netplay.OverUdp(sim, MakeSession(flags), flags.Int("--local-port"));
            netplay.UntilFrame(flags.Int("--frames"));

            ButtonId[] buttons = rules.Ids<ButtonId>();
            int[] local = netplay.LocalPlayers().ToArray();
            var pads = new Pad[local.Length];
            var clock = Stopwatch.StartNew();
            for (TimeSpan due = default; !netplay.IsFinished; due = AwaitTick(clock, due, rules.TicksPerSecond))
            {
                for (int index = 0; index < pads.Length; index++)
                {
                    pads[index] = Pattern(local[index], netplay.Info.InputFrame, buttons);
                }
                foreach (NetEvent happened in netplay.Advance(pads))
                {
                    Handle(netplay, happened, flags.Has("--admit"));
                }
            }

            if (flags.Has("--record"))
            {
                File.WriteAllBytes(flags.Text("--record"), netplay.Replay());
            }
            Console.WriteLine($"frame {sim.Frame}\nrollbacks {netplay.Info.Rollbacks}\nchecksum {sim.Checksum:x16}");
        }

        private static Session MakeSession(Flags flags)
        {
            Session session = flags.Has("--join")
                ? Session.Joining(flags.Int("--join"), flags.Texts("--via").Select(it => (PeerAddress)it).ToArray())
                : Session.Players(flags.Texts("--players").Select(it => it switch
                {
                    "localhost" => Seat.Local,
                    "empty" => Seat.Empty,
                    _ => Seat.Remote(it),
                }).ToArray());
            session.Latency = TimeSpan.FromMilliseconds(flags.Has("--latency-ms") ? flags.Int("--latency-ms") : 0);
            session.LossPercent = flags.Has("--loss") ? flags.Int("--loss") : 0;
            return session;
        }

        private static void Handle(Netplay netplay, NetEvent happened, bool admits)
        {
            switch (happened.Type)
            {
                case NetEventType.JoinRequested when admits:
                    netplay.Admit(happened.Key);
                    break;
                case NetEventType.JoinRequested:
                    netplay.Refuse(happened.Key);
                    break;
                case NetEventType.Joined:
                    Console.WriteLine($"player {happened.Player} joined on frame {happened.Frame}");
                    break;
                case NetEventType.Disconnected:
                    Console.WriteLine($"player {happened.Player} left on frame {happened.Frame}");
                    break;
                case NetEventType.Desync:
                    throw new InvalidOperationException($"desync with player {happened.Player} on frame {happened.Frame}");
                case NetEventType.Abandoned:
                    throw new InvalidOperationException($"this peer cannot play on: {happened.Ending}");
            }
        }

        /// <summary>Turns the stick every 20 frames, and taps each button in turn.</summary>
        private static Pad Pattern(int player, int frame, ButtonId[] buttons)
        {
            Angle heading = Angle.FromDegrees(135 * (frame / 20) + 70 * player);
            Pad pad = default(Pad).WithStick(heading.Cos.ToFloat(), heading.Sin.ToFloat());
            return buttons.Length == 0 ? pad : pad.Holding(buttons[(frame / 13 + player) % buttons.Length], frame % 13 < 4);
        }

        /// <summary>Sleeps until the tick after the one that was due, and gives its time. After a long hitch it does not race to catch up.</summary>
        private static TimeSpan AwaitTick(Stopwatch clock, TimeSpan due, int ticksPerSecond)
        {
            TimeSpan next = due + TimeSpan.FromSeconds(1) / ticksPerSecond, now = clock.Elapsed;
            if (next > now)
            {
                Thread.Sleep(next - now);
            }
            return now - next > TimeSpan.FromSeconds(0.1) ? now : next;
        }
    }
}

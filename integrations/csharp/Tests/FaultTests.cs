using System;
using static Rollgas.Tests.Assert;

namespace Rollgas.Tests
{
    /// <summary>Nothing builds on a step that an exception cut short.</summary>
    internal static class FaultTests
    {
        [Test]
        private static void ASessionFailsForGood()
        {
            using var game = new Counter();
            using var start = new Snapshot(game.Sim);
            using var fresh = new Simulation(game.Rules, new Setup(1));
            using Netplay netplay = Netplay.Offline(game.Sim);
            Throws<RollgasException>(() => netplay.Advance(new Pad[2]));
            netplay.Advance(default(Pad));
            game.Break(() => netplay.Advance(default(Pad)));
            Equal((2, 1), (game.Sim.Frame, game.Sim.State<int>()));
            game.Refuses(() => SaveGame.Write(game.Sim));
            game.Sim.Restore(start);
            game.Refuses(
                () => netplay.Advance(default(Pad)),
                () => netplay.Wait(),
                () => netplay.Replay(),
                () => netplay.DesyncReport(0),
                () => netplay.Rematch(fresh));
        }

        [Test]
        private static void AMatchFailsUntilItIsRestored()
        {
            using var game = new Counter();
            Simulation sim = game.Sim;
            using var start = new Snapshot(sim);
            using var recorder = new Recorder(sim);
            game.Break(() => sim.Step(new Pad[1]));
            game.Refuses(
                () => sim.Step(new Pad[1]),
                () => sim.Save(start),
                () => new Snapshot(sim).Dispose(),
                () => recorder.Record(sim),
                () => new Recorder(sim).Dispose(),
                () => Character.Write(sim, 0),
                () => Netplay.Offline(sim).Dispose());
            sim.Restore(start);
            sim.Step(new Pad[1]);
            recorder.Record(sim);
            using Replay replay = Replay.FromBytes(recorder.Finish());
            using Playback playback = replay.PlayUnder(game.Rules);
            That(playback.Verify() && playback.State<int>() == 1);
        }

        [Test]
        private static void APlaybackFailsForGood()
        {
            using var game = new Counter();
            using Netplay netplay = Netplay.Offline(game.Sim);
            netplay.Advance(default(Pad));
            netplay.Advance(default(Pad));
            using Replay replay = Replay.FromBytes(netplay.Replay());
            foreach (Action<Playback> play in new Action<Playback>[] { it => it.Step(), it => it.Seek(2) })
            {
                using Playback playback = replay.PlayUnder(game.Rules);
                game.Break(() => play(playback));
                game.Refuses(() => playback.Step(), () => playback.Seek(0), () => playback.Verify(), () => SaveGame.Write(playback));
            }
        }

        /// <summary>A match whose hook counts the frames, unless it is told to throw.</summary>
        private sealed class Counter : IDisposable
        {
            private readonly FormatException error = new FormatException("lost count");
            private bool isBroken;

            internal Counter()
            {
                Rules = Rules.Parse(Bout.Bare, new GameCode().WithState<int>().OnBefore(world => world.SetState(isBroken ? throw error : world.State<int>() + 1)));
                Sim = new Simulation(Rules, new Setup(1));
            }

            internal Rules Rules { get; }
            internal Simulation Sim { get; }

            internal void Break(Action step)
            {
                isBroken = true;
                That(Throws<FormatException>(step) == error);
                isBroken = false;
            }

            internal void Refuses(params Action[] calls) =>
                Array.ForEach(calls, call => That(Throws<InvalidOperationException>(call, "FormatException: lost count").InnerException == error));

            public void Dispose()
            {
                Sim.Dispose();
                Rules.Dispose();
            }
        }
    }
}

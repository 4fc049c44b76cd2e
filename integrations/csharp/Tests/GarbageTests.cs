using System;
using static Rollgas.Tests.Assert;

namespace Rollgas.Tests
{
    internal static class GarbageTests
    {
        private const int Frames = 300;

        private static object? kept;

        [Test]
        private static void TheMeasureSeesOneSmallObject() => That(BytesOver(frame => kept = frame == 2 * Frames - 1 ? new object() : kept) > 0);

        [Test]
        private static void ARollbackLoopMakesNone()
        {
            using var bout = new Bout();
            using var snapshot = new Snapshot(bout.Sim);
            using var ledger = new Ledger(new[] { 0, 1 });
            using var recorder = new Recorder(bout.Sim);
            var (pads, screen, notices) = (new Pad[2], new Screen(), 0);
            Equal(0, BytesOver(frame =>
            {
                (pads[0], pads[1]) = (Bout.Scripted(0, frame), Bout.Scripted(1, frame));
                bout.Sim.Save(snapshot);
                for (int run = 0; run < 2; run++)
                {
                    bout.Sim.Restore(snapshot);
                    bout.Sim.Command(0, "Buy Count=1");
                    bout.Sim.Step(pads);
                    ledger.Record(bout.Sim);
                }
                recorder.Record(bout.Sim);
                notices += ledger.Settle(bout.Sim.Frame).Length;
                screen.Draw(bout.Sim);
            }));
            That(notices > 0 && screen.AnimatedFrames > 0);
        }

        [Test]
        private static void APeerOnUdpMakesNone()
        {
            using Bout first = new Bout(), second = new Bout();
            using Netplay host = Netplay.OverUdp(first.Sim, Session.Players(Seat.Local, Seat.Empty), port: 0);
            using Netplay guest = Netplay.OverUdp(second.Sim, Session.Joining(1, $"127.0.0.1:{host.Info.Port}"), port: 0, listen: "127.0.0.1");
            host.Admit(guest.Identity.PublicKey);
            var screen = new Screen();
            Equal(0, BytesOver(frame =>
            {
                host.Advance(Bout.Scripted(0, frame));
                guest.Advance(Bout.Scripted(1, frame));
                screen.Draw(host.Simulation);
                System.Threading.Thread.Sleep(1);
            }));
            That(host.Peer(1)?.FramesCompared > Frames / 2 && screen.AnimatedFrames > 0);
        }

        [Test]
        private static void CallbacksMakeNone()
        {
            // The favour is given back, so that the code goes on running.
            int calculations = 0;
            using Rules rules = GameCodeTests.Load(GameCodeTests.Code(_ => calculations++)
                .OnAfter(world => world.SetState(world.Player(0).Id, 0))
                .Controller((actor, stride) => actor.Slide(stride)));
            using var network = new Network();
            (Network.Peer first, _) = network.AddTwo(rules);
            first.Netplay.Until(view => view.Standing.Decided);
            Equal(0, BytesOver(_ => network.Run(1)));
            That(first.Netplay.Info.Rollbacks > 0 && calculations > 2 * 2 * Frames / 40 - 4);
        }

        /// <summary>The bytes that this thread allocates over some frames, after as many to warm up.</summary>
        private static long BytesOver(Action<int> play)
        {
            long before = 0;
            for (int frame = 0; frame < 2 * Frames; frame++)
            {
                before = frame == Frames ? GC.GetAllocatedBytesForCurrentThread() : before;
                play(frame);
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        /// <summary>Reads what a renderer and a HUD would.</summary>
        private sealed class Screen
        {
            private readonly ActorInfo[] actors = new ActorInfo[8];
            private readonly Output[] outputs = new Output[64];
            private readonly AbilityId punch = Bout.Rules.Id<AbilityId>("Punch");

            internal int AnimatedFrames { get; private set; }

            internal void Draw(View view)
            {
                _ = (view.Standing, view.Checksum);
                view.Outputs(outputs);
                view.Projectiles(stackalloc Projectile[8]);
                view.Scores(stackalloc Score[4]);
                foreach (ActorInfo info in view.Actors(actors))
                {
                    Draw(view.Actor(info.Id));
                    _ = view.Rules.Name(info.Kind);
                }
            }

            private void Draw(ActorView actor)
            {
                if (actor.Body is Body body)
                {
                    _ = (Axes.Unity.Position(body, 0.5f), Axes.Unity.Yaw(body, 0.5f, ModelFront.PlusZ));
                }
                AnimatedFrames += actor.Animation?.Section == "Jab" ? 1 : 0;
                _ = (actor.Attribute(Bout.Health), actor.Cooldown(punch), actor.WhyNot(punch), actor.Prompt, actor.Life);
                actor.Tags(stackalloc TagCount[8]);
                actor.Effects(stackalloc ActiveEffect[8]);
                actor.Boxes(stackalloc BodyBox[8]);
            }
        }
    }
}

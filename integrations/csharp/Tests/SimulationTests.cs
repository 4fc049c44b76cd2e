using System;
using System.IO;
using static Rollgas.Tests.Assert;

namespace Rollgas.Tests
{
    internal static class SimulationTests
    {
        [Test]
        private static void APunchLandsOnItsThirdFrameAndFreezesBoth()
        {
            using var bout = new Bout();
            AbilityId punch = Bout.Rules.Id<AbilityId>("Punch");
            That(bout.First.Animation == null);
            bout.Play(1, Bout.Punch);
            Output started = bout.Output(OutputType.Activation);
            That(started.Actor == bout.First.Id && started.Ability == punch && started.Detail == Detail.None);
            bout.Play(2);

            AnimationInfo playing = bout.First.Animation!.Value;
            Equal(("Jab", "突き_é", 3, 10, started.Handle), (playing.Section, playing.Animation, playing.Frame, playing.Length, playing.Execution));
            Equal((Num)1, playing.Position - playing.Previous);
            Output hurt = bout.Output(OutputType.Attribute);
            That(hurt.IdAs<AttributeId>() == Bout.Health && hurt.OldValue == 100 && hurt.Value == Num.Ratio(175, 2));
            Equal(87.5f, bout.Second.Attribute(Bout.Health).ToFloat());
            Equal(Num.Ratio(175, 2), bout.Second.Attributes()[0].Base);
            Equal(30 - 3, bout.First.Cooldown(punch)?.Remaining);
            That(bout.First.Cooldown(Bout.Rules.Id<AbilityId>("Throw")) == null);
            Equal(new Vec3(Num.Ratio(1, 2), 1, 0), bout.First.Hitboxes()[0].Position);
            BodyBox arm = bout.First.Boxes()[0];
            That(arm.Kind == BoxKind.Hurt && arm.Part == Bout.Tag("Part.Arm") && arm.Factor == Num.Ratio(1, 2));

            bout.Play(1);
            ActorInfo victim = bout.Second.Info;
            Equal((true, true, true, false, (int?)1), (victim.Ready, victim.Frozen, victim.Stunned, victim.Dead, victim.Player));
            Equal(Stun.Hit, bout.Second.Body?.Stun);
            Equal(3, bout.First.Animation?.Frame);
        }

        [Test]
        private static void ListsGiveWhatLasts()
        {
            using var bout = new Bout();
            bout.Play(2, Bout.Throw);
            ActiveEffect glow = bout.First.Effects()[0];
            That(glow.Duration == 20 && glow.Remaining == 18 && glow.InForce && glow.Source == bout.First.Id);
            That(bout.First.Has(Bout.Tag("State")) && !bout.Second.Has(Bout.Tag("State")));
            Equal(Bout.Tag("State.Glowing"), bout.First.Tags()[0].Tag);
            Equal(3u, bout.First.Stats()[0].Count);
            Equal(Bout.Tag("Cue.Glow"), bout.First.LastingCues()[0].Tag);
            Equal(0, bout.Second.Effects().Length);
        }

        [Test]
        private static void AListUsesTheBufferOnlyIfItFits()
        {
            using var bout = new Bout();
            ActorInfo[] small = new ActorInfo[1], large = new ActorInfo[5];
            Equal(bout.Second.Id, bout.Sim.Actors(small)[1].Id);
            That(bout.Sim.Actors(large) == large.AsSpan(0, 2));
        }

        [Test]
        private static void ADeathScoresAndTheBodyComesBack()
        {
            using var bout = new Bout(new Setup(2) { Mode = "TwoFalls", Kinds = { [1] = "Dummy" }, Teams = { [0] = 5 } });
            That(bout.Sim.Standing.TimeLeft == null && bout.Sim.Standing.Winner == null);
            Equal(Bout.Rules.Id<ActorKindId>("Dummy"), bout.Second.Info.Kind);
            bout.Play(20, Bout.Punch);
            That(bout.Second.Body == null && bout.Second.Info.Dead);
            Equal((5, 1), (bout.Sim.Scores()[^1].Team, bout.Sim.Scores()[^1].Value));
            bout.Play(40);
            That(bout.Second.Body != null && !bout.Second.Info.Dead);
            bout.Play(20, Bout.Punch);
            That(bout.Sim.Standing.Decided && bout.Sim.Standing.Winner == 5);
        }

        [Test]
        private static void ARestoredSnapshotPlaysOnAlike()
        {
            using Bout bout = new Bout(), other = new Bout();
            using var snapshot = new Snapshot(bout.Sim);
            bout.Play(1, Bout.Punch);
            bout.Sim.Save(snapshot);
            bout.Play(5);
            byte[] bytes = snapshot.ToBytes();
            Throws<RollgasException>(() => Snapshot.FromBytes(other.Sim, bytes.AsSpan(1)));
            using Snapshot read = Snapshot.FromBytes(other.Sim, bytes);
            other.Sim.Restore(read);
            That(other.Sim.Frame == 1 && other.Sim.Checksum != bout.Sim.Checksum);
            other.Play(5);
            Equal(bout.Sim.Checksum, other.Sim.Checksum);
        }

        [Test]
        private static void ALedgerCancelsAMispredictedCue()
        {
            using var bout = new Bout();
            using var ledger = new Ledger(new[] { 0 });
            using var start = new Snapshot(bout.Sim);
            void PlayEight(Pad first)
            {
                bout.Sim.Restore(start);
                for (int frame = 0; frame < 8; frame++)
                {
                    bout.Play(1, frame == 0 ? first : default);
                    ledger.Record(bout.Sim);
                }
            }
            PlayEight(Bout.Punch);
            Notice started = ledger.Settle(0)[0];
            Equal((Change.Started, 2, 7 - 2, Bout.Tag("Cue.Hit")), (started.Change, started.Frame, started.Late, started.Tag));
            PlayEight(default);
            Notice cancelled = ledger.Finish()[0];
            Equal((Change.Cancelled, started.Id, 0L), (cancelled.Change, cancelled.Id, ledger.Overflowed));
        }

        [Test]
        private static void ALogKeepsPadsAndCommands()
        {
            Pad pad = Bout.Throw.WithStick(-5 / 127f, 7 / 127f).WithAim(Angle.FromDegrees(90), Angle.FromDegrees(45)).WithKeys(Directions.Up);
            using var written = new InputLog(2);
            written.Push(new[] { pad, Pad.Disconnected });
            written.SetCommand(0, "Buy Count=2");
            string path = Path.GetTempFileName(), csv = written.ToCsv(Bout.Rules);
            That(csv.Contains("\n0,0,-5,7,Throw,90,45,up", StringComparison.Ordinal), csv);
            File.WriteAllText(path, csv);
            using InputLog read = InputLog.Load(Bout.Rules, path);
            File.Delete(path);
            That(read.Frames == 1 && read.Pads(0)[0] == pad && read.Pads(0)[1].IsDisconnected);

            using var bout = new Bout();
            read.GiveCommands(bout.Sim);
            bout.Sim.Step(read.Pads(0));
            Equal(3u + 2, bout.First.Stats()[0].Count);
        }

        [Test]
        private static void MistakesAreExceptionsAndChangeNothing()
        {
            using var bout = new Bout();
            ulong before = bout.Sim.Checksum;
            Fails(Status.Argument, "1 pads for 2 players", () => bout.Sim.Step(new Pad[1]));
            Fails(Status.Argument, "from 1 to 5", () => bout.Sim.Command(0, "Buy Count=6"));
            Fails(Status.UnknownActor, "no actor 0", () => _ = bout.Sim.Actor(default).Body);
            Fails(Status.Setup, "unknown mode `Sudden`", () => new Bout(new Setup(2) { Mode = "Sudden" }).Dispose());
            Throws<ArgumentOutOfRangeException>(() => bout.Sim.Command(-1, "Buy Count=1"));
            Throws<ArgumentOutOfRangeException>(() => bout.Sim.Player(2), "no such player");
            Throws<ArgumentNullException>(() => bout.Sim.Restore(null!));
            Throws<InvalidOperationException>(() => _ = default(ActorView).Info);
            That(bout.Sim.Contains(bout.First.Id) && !bout.Sim.Contains(default));
            Equal(before, bout.Sim.Checksum);
        }

        [Test]
        private static void UseAfterDisposeNamesTheObject()
        {
            using var bout = new Bout();
            var (recorder, snapshot, ledger, log) = (new Recorder(bout.Sim), new Snapshot(bout.Sim), new Ledger(default), new InputLog(2));
            foreach (IDisposable twice in new IDisposable[] { recorder, snapshot, ledger, log, recorder, snapshot, ledger, log })
            {
                twice.Dispose();
            }
            Throws<ObjectDisposedException>(() => recorder.Finish(), "Recorder");
            Throws<ObjectDisposedException>(() => bout.Sim.Restore(snapshot), "Snapshot");
            Throws<ObjectDisposedException>(() => ledger.Record(bout.Sim), "Ledger");
            Throws<ObjectDisposedException>(() => log.Push(new Pad[2]), "InputLog");
            bout.Dispose();
            Throws<ObjectDisposedException>(() => bout.Play(1), "Simulation");
            Throws<ObjectDisposedException>(() => _ = bout.First.Body, "Simulation");
        }
    }
}

using System;
using System.IO;
using static Rollgas.Tests.Assert;

namespace Rollgas.Tests
{
    internal static class FileTests
    {
        [Test]
        private static void ARecordedMatchPlaysBackAndSeeks()
        {
            using var bout = new Bout();
            using Recorder stepped = new Recorder(bout.Sim), confirmed = new Recorder(bout.Sim);
            using var snapshot = new Snapshot(bout.Sim);
            var checksums = new ulong[130];
            for (int frame = 0; frame < checksums.Length; frame++)
            {
                Pad[] pads = { Bout.Scripted(0, frame), Bout.Scripted(1, frame) };
                bout.Sim.Step(pads);
                bout.Sim.Save(snapshot);
                stepped.Record(bout.Sim);
                confirmed.Record(pads, snapshot);
                checksums[frame] = bout.Sim.Checksum;
            }
            string path = Path.GetTempFileName();
            File.WriteAllBytes(path, stepped.Finish());
            Replay[] replays = { Replay.Load(path), Replay.FromBytes(confirmed.Finish()) };
            File.Delete(path);
            foreach (Replay replay in replays)
            {
                Equal((Bout.Rules.Fingerprint, 130, 2), (replay.Info.Fingerprint, replay.Info.EndFrame, replay.Info.Players));
                using InputLog log = replay.ToLog();
                Equal(Bout.Scripted(1, 33), log.Pads(33)[1]);
                using Rules other = Rules.Parse(Bout.Bare);
                Throws<RollgasException>(() => replay.PlayUnder(other));
                Playback playback = replay.Play();
                replay.Dispose();
                That(playback.Verify() && playback.Checksum == checksums[^1] && !playback.Step());
                playback.Seek(3);
                Equal(checksums[2], playback.Checksum);
                Equal(Num.Ratio(175, 2), playback.Player(1).Attribute(playback.Rules.Id<AttributeId>("Health")));
                playback.Dispose();
                Throws<ObjectDisposedException>(() => _ = playback.Frame, "Playback");
            }
            Fails(Status.File, "", () => Replay.FromBytes(new byte[40]));
        }

        [Test]
        private static void AReplayThatWasCutShortDoesNotVerify()
        {
            using var bout = new Bout();
            using Netplay netplay = Netplay.Offline(bout.Sim);
            for (int frame = 0; frame < 900; frame++)
            {
                netplay.Advance(new[] { Bout.Scripted(0, frame), Bout.Scripted(1, frame) });
            }
            byte[] file = netplay.Replay();
            foreach (int cut in new[] { 0, 1, 20 })
            {
                using Replay replay = Replay.FromBytes(file.AsSpan(0, file.Length - cut));
                using Playback playback = replay.PlayUnder(Bout.Rules);
                Equal((cut > 0, cut == 0), (replay.Info.Damaged, playback.Verify()));
            }
        }

        [Test]
        private static void ASaveLoadsUnderAPatch()
        {
            using Rules old = Rules.Parse("attributes = { Mana.base = 40, Luck.base = 7 }"), patched = Rules.Parse("attributes.Magic.base = 100");
            using var sim = new Simulation(old, new Setup(1));
            byte[] save = SaveGame.Write(sim);
            using Simulation same = SaveGame.Load(old, save, out string[] none);
            That(same.Checksum == sim.Checksum && none.Length == 0);
            using Simulation loaded = SaveGame.Load(patched, save, out string[] changes, new SourceFile("renames.toml", "attributes.Mana = 'Magic'"));
            Equal((Num)40, loaded.Player(0).Attribute(patched.Id<AttributeId>("Magic")));
            That(Array.IndexOf(changes, "player 0: attribute `Luck` no longer exists") >= 0, string.Join("; ", changes));
            Fails(Status.File, "", () => SaveGame.Load(old, save.AsSpan(0, 20), out _));
            Fails(Status.File, "", () => Character.Bring(sim, 0, save));
        }

        [Test]
        private static void GameCodeUpgradesItsOwnSavedState()
        {
            using Rules old = Rules.Parse(Bout.Bare, new GameCode(1).WithState<int>().OnStart(world => world.SetState(21)));
            using var sim = new Simulation(old, new Setup(1));
            byte[] save = SaveGame.Write(sim);
            int Load(StateUpgrade upgrade)
            {
                using Rules rules = Rules.Parse(Bout.Bare, new GameCode(2).WithState<int>().Upgrade(upgrade));
                using Simulation loaded = SaveGame.Load(rules, save, out _);
                return loaded.State<int>();
            }
            Equal(42, Load((isActor, version, saved, state) => isActor || (version == 1 && BitConverter.TryWriteBytes(state, 2 * saved[0]))));
            Fails(Status.File, "", () => Load((_, _, _, _) => false));
            Throws<FormatException>(() => Load((_, _, _, _) => throw new FormatException()));
        }
    }
}

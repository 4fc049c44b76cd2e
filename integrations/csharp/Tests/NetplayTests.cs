using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading;
using static Rollgas.Tests.Assert;
using Peer = Rollgas.Tests.Network.Peer;

namespace Rollgas.Tests
{
    internal static class NetplayTests
    {
        [Test]
        private static void PeersEndOnAStraightRunsChecksumAndCues()
        {
            using var straight = new Bout();
            int cues = 0;
            for (int frame = 0; frame < 200; frame++)
            {
                straight.Play(1, Bout.Scripted(0, frame), Bout.Scripted(1, frame));
                cues += Array.FindAll(straight.Sim.Outputs().ToArray(), it => it.Type == OutputType.Cue).Length;
            }

            using var network = new Network();
            (Peer first, Peer second) = network.AddTwo();
            first.Netplay.UntilFrame(200);
            second.Netplay.Until(view => view.Frame >= 200);
            network.Run(400);
            foreach (Peer peer in new[] { first, second })
            {
                NetplayInfo info = peer.Netplay.Info;
                That(info.Finished && info.Rollbacks > 0 && info.Ending == Ending.NoResult && cues > 10);
                Equal((straight.Sim.Checksum, straight.Sim.Checksum), (peer.Sim.Checksum, peer.Netplay.Checksum(199)!.Value));
                Equal(cues, peer.NoticesByChange[(int)Change.Confirmed]);
                Equal(cues, peer.NoticesByChange[(int)Change.Started] - peer.NoticesByChange[(int)Change.Cancelled]);
            }
            That(first.Netplay.Checksum(200) == null && first.Netplay.Peer(0) == null);
            int? ping = first.Netplay.Peer(1)?.PingMs;
            That(ping >= 2 * 3 * 1000 / 60 - 1 && ping < 140, $"3 ticks each way gave a ping of {ping}");

            using Replay replay = Replay.FromBytes(first.Netplay.Replay());
            using Playback playback = replay.PlayUnder(Bout.Rules);
            That(playback.Verify() && playback.Checksum == straight.Sim.Checksum);

            using Bout next = new Bout(), also = new Bout();
            first.Netplay.Rematch(next.Sim);
            second.Netplay.Rematch(also.Sim);
            network.Run(100);
            That(next.Sim.Frame > 50 && first.Netplay.Checksum(40) is ulong sum && sum == second.Netplay.Checksum(40));
        }

        [Test]
        private static void ANewcomerWaitsToBeAdmittedAndBringsACharacter()
        {
            using var home = new Bout();
            home.Sim.Command(0, "Buy Count=4");
            home.Play(1);

            using var network = new Network();
            Secret friend = Secret.FromBytes(Secret.Generate().ToBytes());
            Peer host = network.Add(Session.Players(Seat.Local, Seat.Empty));
            network.Run(50);
            Session joining = Session.Joining(1, 0);
            joining.Identity = friend;
            Peer guest = network.Add(joining, seed: 99);
            Equal(0, Character.Bring(guest.Sim, 1, Character.Write(home.Sim, 0)).Length);
            network.Run(100);
            NetEvent asked = host.Event(NetEventType.JoinRequested);
            That(asked.Key == friend.PublicKey && asked.Player == 1 && !asked.IsReturning);
            That(guest.Events.Count == 0 && host.Sim.Player(1).Info.SeatEmpty);

            host.Netplay.Admit(PublicKey.FromBytes(asked.Key.ToBytes()));
            network.Run(150);
            Equal(host.Event(NetEventType.Joined).Frame, guest.Event(NetEventType.Joined).Frame);
            That(host.Netplay.SeatOwner(1) == guest.Netplay.Identity.PublicKey && friend.PublicKey != host.Netplay.Identity.PublicKey);
            guest.Sim.Command(1, "Buy Count=1");
            network.Run(30);
            Equal(3u + 4 + 1, host.Sim.Player(1).Stats()[0].Count);

            // The seat is kept for the friend who left, until it is released.
            guest.Dispose();
            network.Run(30);
            Equal(1, host.Event(NetEventType.Disconnected).Player);
            Equal(friend.PublicKey, host.Netplay.SeatOwner(1));
            host.Netplay.ReleaseSeat(1);
            Peer stranger = network.Add(Session.Joining(1, 0));
            network.Run(60);
            host.Netplay.Refuse(host.Events.FindLast(it => it.Type == NetEventType.JoinRequested).Key);
            Fails(Status.NotAdmitted, "", () => network.Run(60));
            That(stranger.Events.Count == 0);
        }

        [Test]
        private static void ASilentPeerIsDroppedAfterTheTimeoutWhileASpectatorWatches()
        {
            using var network = new Network();
            Session session = Session.Players(Seat.Local, Seat.Remote(1));
            (session.DisconnectTimeout, session.InputDelay) = (TimeSpan.FromSeconds(2), 2);
            session.Spectators.Add(2);
            Peer host = network.Add(session), other = network.Add(Session.Players(Seat.Remote(0), Seat.Local));
            Peer spectator = network.Add(Session.Watching(0));
            network.Run(100);
            Equal(2, host.Netplay.Info.InputDelay);
            That(spectator.Sim.Frame > 30 && spectator.Sim.Checksum == host.Netplay.Checksum(spectator.Sim.Frame - 1));

            other.IsSilent = true;
            network.Run(100);
            That(host.Event(NetEventType.Interrupted).Player == 1 && !host.Sim.Player(1).Info.SeatEmpty);
            host.Netplay.SetInputDelay(0);
            network.Run(100);
            That(host.Event(NetEventType.Disconnected).Player == 1 && host.Sim.Player(1).Info.SeatEmpty);
        }

        [Test]
        private static void AFailedHandshakeSaysWhy()
        {
            static void Meet(Action<Session, Session> change, ulong seed = 7)
            {
                using var network = new Network();
                Session first = Session.Players(Seat.Local, Seat.Remote(1)), second = Session.Players(Seat.Remote(0), Seat.Local);
                first.HandshakeTimeout = TimeSpan.FromSeconds(1);
                change(first, second);
                network.Add(first);
                network.Add(second, seed: seed);
                network.Run(100);
            }
            Meet((first, second) =>
            {
                (first.LobbyKey, second.Identity) = (second.LobbyKey = Secret.Generate(), Secret.Generate());
                first.Reserved[1] = second.Identity.PublicKey;
            });
            Fails(Status.Refused, "the seed is", () => Meet((_, _) => { }, seed: 8));
            Fails(Status.NoAnswer, "", () => Meet((first, _) => first.LobbyKey = Secret.Generate()));
            Fails(Status.Argument, "16", () => Meet((first, _) => first.InputDelay = 17));
            Throws<ArgumentOutOfRangeException>(() => Meet((first, _) => first.Latency = TimeSpan.FromSeconds(-1)), "Latency");
            Throws<ArgumentException>(() => Secret.FromBytes(new byte[31]), "32 bytes");
        }

        [Test]
        private static void ADesyncIsReportedOnItsFrame()
        {
            static Rules Cheating(int gain) => Rules.Load("Tests/rules.toml", new GameCode().WithState<long>().OnAfter(world =>
                world.SetState<long>(world.Frame >= 50 ? gain : 0)));
            using Rules honest = Cheating(0), dishonest = Cheating(1);
            using var network = new Network();
            Peer first = network.Add(Session.Players(Seat.Local, Seat.Remote(1)), rules: honest);
            network.Add(Session.Players(Seat.Remote(0), Seat.Local), rules: dishonest);
            network.Run(140);
            NetEvent desync = first.Event(NetEventType.Desync);
            That(desync.Frame == 50 && desync.Player == 1 && first.Netplay.DesyncReport(desync.Frame).Length > 0);
        }

        [Test]
        private static void AWaitingPeerStallsTheOtherAndCanThrowItOut()
        {
            using var network = new Network();
            (Peer first, Peer second) = network.AddTwo();
            network.Run(60);
            first.IsSilent = true;
            for (int tick = 0; tick < 120; tick++)
            {
                first.Netplay.Wait();
                network.Run(1);
            }
            That(second.Sim.Frame <= first.Sim.Frame + 8 && !second.Events.Exists(it => it.Type == NetEventType.Interrupted));
            first.IsSilent = false;
            first.Netplay.Disconnect(1);
            network.Run(120);
            Equal(1, first.Event(NetEventType.Disconnected).Player);
        }

        [Test]
        private static void ATransportsExceptionComesOutOfAdvanceButNotOutOfDispose()
        {
            using var network = new Network();
            (Peer first, Peer second) = network.AddTwo();
            network.Run(60);
            var broken = new IOException("the relay has gone");
            first.OnSend = second.OnSend = () => throw broken;
            That(Throws<IOException>(first.Tick) == broken);
            first.OnSend = null;
            Throws<InvalidOperationException>(first.Tick, "the relay has gone");
            using Replay replay = Replay.FromBytes(first.Netplay.Replay());
            That(replay.Info.EndFrame > 0);
            second.Netplay.Dispose();
            That(second.Sim.Frame > 0);
            Throws<ObjectDisposedException>(second.Tick, "Netplay");
        }

        [Test]
        private static void OnlyALiveSpectatorMayHaveAnotherSetUp()
        {
            static int Watch(bool live)
            {
                using var network = new Network();
                Session session = Session.Players(Seat.Local, Seat.Remote(1));
                session.Spectators.Add(2);
                network.Add(session);
                network.Add(Session.Players(Seat.Remote(0), Seat.Local));
                Peer spectator = network.Add(Session.Watching(0, live), seed: 8);
                network.Run(150);
                return spectator.Sim.Frame;
            }
            That(Watch(live: true) > 30);
            Fails(Status.Refused, "seed", () => Watch(live: false));
        }

        [Test]
        private static void ASessionMayBeDisposedFromItsOwnCallback()
        {
            using var network = new Network();
            (Peer first, _) = network.AddTwo();
            network.Run(60);
            first.OnSend = first.Dispose;
            Throws<ObjectDisposedException>(first.Tick, "Netplay");
        }

        [Test]
        private static void AForgottenSessionIsCollectedWithoutCallingItsTransport()
        {
            var sends = new StrongBox<int>();
            WeakReference? forgotten = null;
            // Mono scans stacks conservatively, so the session is made on a thread that then ends.
            var thread = new Thread(() =>
            {
                var network = new Network();
                (Peer first, _) = network.AddTwo();
                network.Run(60);
                first.OnSend = () => sends.Value++;
                forgotten = new WeakReference(first, trackResurrection: true);
            });
            thread.Start();
            thread.Join();
            That(Collector.Collects(forgotten!) && sends.Value == 0);
        }

        [Test]
        private static void AnOfflineSessionDecidesAndFinishes()
        {
            using var bout = new Bout(new Setup(2) { Mode = "TwoFalls", Kinds = { [1] = "Dummy" }, Teams = { [0] = 5 } });
            using Netplay netplay = Netplay.Offline(bout.Sim).Until(view => view.Standing.Decided);
            Fails(Status.Argument, "2", () => netplay.Advance(Bout.Punch));
            int? winner = null;
            for (int tick = 0; tick < 200 && !netplay.IsFinished; tick++)
            {
                foreach (NetEvent happened in netplay.Advance(new[] { tick % 60 == 0 ? Bout.Punch : default, default }))
                {
                    winner = happened.Type == NetEventType.Decided ? happened.Winner : winner;
                }
            }
            Equal(((int?)5, Ending.Agreed, true), (winner, netplay.Info.Ending, netplay.IsFinished));
        }
    }

    internal static class Collector
    {
        internal static bool Collects(WeakReference reference)
        {
            for (int round = 0; round < 10 && reference.IsAlive; round++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
            return !reference.IsAlive;
        }
    }
}

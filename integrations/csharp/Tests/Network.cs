using System;
using System.Collections.Generic;

namespace Rollgas.Tests
{
    /// <summary>A network in memory with its own clock. It delays each datagram by 3 ticks, loses every 17th, and makes no garbage.</summary>
    internal sealed class Network : IDisposable
    {
        private readonly List<Peer> peers = new List<Peer>();
        private int tick;
        private int sent;

        /// <summary>A new peer, whose address is the number of those before it.</summary>
        internal Peer Add(Session session, int players = 2, ulong seed = 7, Rules? rules = null)
        {
            peers.Add(new Peer(this, (ulong)peers.Count, new Simulation(rules ?? Bout.Rules, new Setup(players, seed)), session));
            return peers[^1];
        }

        internal (Peer, Peer) AddTwo(Rules? rules = null) =>
            (Add(Session.Players(Seat.Local, Seat.Remote(1)), rules: rules), Add(Session.Players(Seat.Remote(0), Seat.Local), rules: rules));

        internal void Run(int ticks)
        {
            for (int end = tick + ticks; tick < end; tick++)
            {
                foreach (Peer peer in peers)
                {
                    peer.Tick();
                }
            }
        }

        public void Dispose() => peers.ForEach(it => it.Dispose());

        internal sealed class Peer : Transport, IDisposable
        {
            private const int Slots = 256;

            private readonly Network network;
            private readonly ulong address;
            private readonly byte[] bytes = new byte[Slots * MaxDatagram];
            private readonly (ulong From, int Length, int Due)[] inbox = new (ulong, int, int)[Slots];
            private int first;
            private int end;

            internal Peer(Network network, ulong address, Simulation sim, Session session)
            {
                (this.network, this.address) = (network, address);
                Netplay = Netplay.Over(sim, session, this);
            }

            public override bool HasSharedAddresses => true;
            public override TimeSpan? Now => TimeSpan.FromTicks(network.tick * TimeSpan.TicksPerSecond / 60);

            internal Netplay Netplay { get; }
            internal Simulation Sim => Netplay.Simulation;
            internal List<NetEvent> Events { get; } = new List<NetEvent>(64);
            internal int[] NoticesByChange { get; } = new int[5];
            internal bool IsSilent { get; set; }
            internal Action? OnSend { get; set; }

            internal NetEvent Event(NetEventType type) =>
                Events.Exists(it => it.Type == type) ? Events.Find(it => it.Type == type) : throw new InvalidOperationException($"no {type} at {address}");

            internal void Tick()
            {
                if (IsSilent)
                {
                    return;
                }
                ReadOnlySpan<int> local = Netplay.LocalPlayers(stackalloc int[4]);
                Span<Pad> pads = stackalloc Pad[local.Length];
                for (int index = 0; index < local.Length; index++)
                {
                    pads[index] = Bout.Scripted(local[index], Netplay.Info.InputFrame);
                }
                foreach (NetEvent happened in Netplay.Advance(pads))
                {
                    Events.Add(happened);
                }
                foreach (Notice notice in Netplay.Notices)
                {
                    NoticesByChange[(int)notice.Change]++;
                }
            }

            public override void Send(ulong peer, ReadOnlySpan<byte> datagram)
            {
                OnSend?.Invoke();
                Peer? to = (int)peer < network.peers.Count ? network.peers[(int)peer] : null;
                if (to != null && ++network.sent % 17 != 0 && to.end - to.first < Slots)
                {
                    datagram.CopyTo(to.bytes.AsSpan(to.end % Slots * MaxDatagram, MaxDatagram));
                    to.inbox[to.end++ % Slots] = (address, datagram.Length, network.tick + 3);
                }
            }

            public override int Receive(out ulong peer, Span<byte> buffer)
            {
                (ulong from, int length, int due) = inbox[first % Slots];
                peer = from;
                if (first == end || due > network.tick)
                {
                    return 0;
                }
                bytes.AsSpan(first++ % Slots * MaxDatagram, length).CopyTo(buffer);
                return length;
            }

            public void Dispose()
            {
                IsSilent = true;
                Netplay.Dispose();
                Sim.Dispose();
            }
        }
    }
}

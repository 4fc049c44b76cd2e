using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    public sealed unsafe partial class Netplay
    {
        /// <summary>The state of the session, and its statistics for this match.</summary>
        public NetplayInfo Info
        {
            get
            {
                RollgasNetplayInfo raw;
                Native.rollgas_netplay_info(Handle, &raw, SizeOf<RollgasNetplayInfo>()).Check();
                return new NetplayInfo(raw);
            }
        }

        /// <summary>Whether the match is over at this peer.</summary>
        public bool IsFinished => Info.Finished;

        /// <summary>
        /// This peer's secret. To rejoin its seats later, assign it to
        /// <see cref="Session.Identity"/>.
        /// </summary>
        public Secret Identity
        {
            get
            {
                RollgasKey secret;
                Native.rollgas_netplay_identity(Handle, &secret).Check();
                return new Secret(secret);
            }
        }

        /// <summary>Lists the players at this peer, in order.</summary>
        public ReadOnlySpan<int> LocalPlayers(Span<int> buffer = default) =>
            Lists.Read(buffer, Handle, static (it, list) =>
                Native.rollgas_netplay_local_players(it, (uint*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>The link to a remote player's peer; null for a local player or an empty seat.</summary>
        public PeerInfo? Peer(int player)
        {
            RollgasPeerInfo raw;
            RollgasStatus status = Native.rollgas_netplay_peer(Handle, Unsigned(player, nameof(player)), &raw, SizeOf<RollgasPeerInfo>());
            return status.IsPresent() ? new PeerInfo(raw) : (PeerInfo?)null;
        }

        /// <summary>
        /// The key of the peer that has a seat, or that the seat is kept for. It is null if there
        /// is none.
        /// </summary>
        public PublicKey? SeatOwner(int player)
        {
            RollgasKey key;
            return Native.rollgas_netplay_seat_owner(Handle, Unsigned(player, nameof(player)), &key).IsPresent() ? new PublicKey(key) : (PublicKey?)null;
        }

        /// <summary>
        /// The checksum after a confirmed frame, or null if the frame is not confirmed or is no
        /// longer in the history.
        /// </summary>
        public ulong? Checksum(int frame)
        {
            ulong checksum;
            return Native.rollgas_netplay_checksum(Handle, Unsigned(frame, nameof(frame)), &checksum).IsPresent() ? checksum : (ulong?)null;
        }

        /// <summary>
        /// Makes a replay of every confirmed frame, which <c>rollgas replay</c> can verify. To do
        /// so, it simulates the whole match again.
        /// </summary>
        public byte[] Replay()
        {
            RollgasBytes* made;
            return Take(Native.rollgas_netplay_replay(Recorded, Simulation.Handle, &made), made);
        }

        /// <summary>
        /// Makes a report on the frames around a desync, for <c>rollgas diff</c>. Call it on the
        /// tick that reports the desync.
        /// </summary>
        public byte[] DesyncReport(int frame)
        {
            RollgasBytes* made;
            return Take(Native.rollgas_netplay_desync_report(Recorded, Simulation.Handle, Unsigned(frame, nameof(frame)), &made), made);
        }
    }
}

using System;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>
    /// Your own transport, which carries datagrams over Steam sockets, a relay or anything else. It
    /// may lose, duplicate and reorder them, and the session encrypts them. Its methods must not
    /// block. An exception ends the session.
    /// </summary>
    public abstract class Transport
    {
        /// <summary>The longest datagram that a session sends, in bytes.</summary>
        public const int MaxDatagram = (int)Native.ROLLGAS_MAX_DATAGRAM;

        /// <summary>
        /// Whether a peer's number is the same at every peer, as with Steam ids. Peers can then
        /// tell each other how to reach a peer that joins. Otherwise, the peer that admitted it
        /// relays its inputs.
        /// </summary>
        public virtual bool HasSharedAddresses => false;

        /// <summary>
        /// The time, for ping and timeouts. Override it to give a test its own clock. Null uses the
        /// system's clock. It must be either always null or never null.
        /// </summary>
        public virtual TimeSpan? Now => null;

        /// <summary>Sends one datagram, or drops it if it cannot go just now.</summary>
        public abstract void Send(ulong peer, ReadOnlySpan<byte> datagram);

        /// <summary>Copies the next waiting datagram into <paramref name="buffer"/>, cut to fit.</summary>
        /// <returns>Its length, or 0 if none is waiting.</returns>
        public abstract int Receive(out ulong peer, Span<byte> buffer);
    }
}

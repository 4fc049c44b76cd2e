using System;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>
    /// Carries datagrams over Steam sockets, a relay or anything else. They may be lost, repeated and
    /// reordered, and the session encrypts them. No method may block. An exception ends the session.
    /// </summary>
    public abstract class Transport
    {
        /// <summary>The longest datagram that a session sends, in bytes.</summary>
        public const int MaxDatagram = (int)Native.ROLLGAS_MAX_DATAGRAM;

        /// <summary>
        /// Whether every peer has the same number for a peer, as with Steam ids. Peers can then introduce a
        /// newcomer to each other. Otherwise its inputs go by way of the peer that admitted it.
        /// </summary>
        public virtual bool HasSharedAddresses => false;

        /// <summary>A test's own clock, for ping and timeouts. It must be null always or never; null is the system's.</summary>
        public virtual TimeSpan? Now => null;

        /// <summary>Sends one datagram, or drops it if it cannot go just now.</summary>
        public abstract void Send(ulong peer, ReadOnlySpan<byte> datagram);

        /// <summary>Copies the next waiting datagram into <paramref name="buffer"/>, cut to fit.</summary>
        /// <returns>Its length, or 0 if none is waiting.</returns>
        public abstract int Receive(out ulong peer, Span<byte> buffer);
    }
}

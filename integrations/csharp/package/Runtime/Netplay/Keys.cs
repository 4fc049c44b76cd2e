using System;
using System.Linq;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>32 secret bytes: a peer's identity, or a lobby's key. Whoever has an identity can take its seats.</summary>
    public sealed unsafe class Secret
    {
        internal readonly RollgasKey Raw;

        internal Secret(in RollgasKey raw) => Raw = raw;

        /// <summary>The key by which others know the holder of this identity.</summary>
        public PublicKey PublicKey
        {
            get
            {
                RollgasKey secret = Raw, key;
                Native.rollgas_key_public(&secret, &key).Check();
                return new PublicKey(key);
            }
        }

        /// <summary>A new, random secret.</summary>
        public static Secret Generate()
        {
            RollgasKey secret;
            Native.rollgas_key_generate(&secret).Check();
            return new Secret(secret);
        }

        /// <summary>Reads what <see cref="ToBytes"/> gave.</summary>
        public static Secret FromBytes(ReadOnlySpan<byte> bytes) => new Secret(PublicKey.FromBytes(bytes).Raw);

        /// <summary>The bytes, to store or to give to a lobby's players.</summary>
        public byte[] ToBytes() => new PublicKey(Raw).ToBytes();
    }

    /// <summary>A peer's public key. Other peers know the holder of an identity by this.</summary>
    public readonly unsafe struct PublicKey : IEquatable<PublicKey>
    {
        internal readonly RollgasKey Raw;

        internal PublicKey(in RollgasKey raw) => Raw = raw;

        /// <summary>Reads what <see cref="ToBytes"/> gave.</summary>
        public static PublicKey FromBytes(ReadOnlySpan<byte> bytes)
        {
            if (bytes.Length != sizeof(RollgasKey))
            {
                throw new ArgumentException($"A key has {sizeof(RollgasKey)} bytes, not {bytes.Length}.", nameof(bytes));
            }
            RollgasKey key = default;
            bytes.CopyTo(Bytes(&key));
            return new PublicKey(key);
        }

        /// <summary>The 32 bytes.</summary>
        public byte[] ToBytes()
        {
            RollgasKey key = Raw;
            return Bytes(&key).ToArray();
        }

#pragma warning disable CS1591 // These mean what they always do.
        public static bool operator ==(PublicKey left, PublicKey right) => Bytes((RollgasKey*)&left).SequenceEqual(Bytes((RollgasKey*)&right));
        public static bool operator !=(PublicKey left, PublicKey right) => !(left == right);
        public bool Equals(PublicKey other) => this == other;
        public override bool Equals(object? obj) => obj is PublicKey other && this == other;
        public override int GetHashCode() => HashCode.Combine(Raw.bytes[0], Raw.bytes[1], Raw.bytes[2], Raw.bytes[3]);
        public override string ToString() => string.Concat(ToBytes().Select(it => FormattableString.Invariant($"{it:x2}")));
#pragma warning restore CS1591

        private static Span<byte> Bytes(RollgasKey* key) => new Span<byte>(key, sizeof(RollgasKey));
    }
}

using System;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>
    /// A position or a velocity, in metres, with y up. <see cref="Axes"/> converts it for an
    /// engine.
    /// </summary>
    public readonly struct Vec3 : IEquatable<Vec3>
    {
        /// <summary>A vector in the library's axes.</summary>
        public Vec3(Num x, Num y, Num z) => (X, Y, Z) = (x, y, z);

        internal Vec3(in RollgasVec3 raw) : this(new Num(raw.x), new Num(raw.y), new Num(raw.z)) { }

        /// <summary>The horizontal axis that is positive when the stick is pushed right.</summary>
        public Num X { get; }

        /// <summary>Up.</summary>
        public Num Y { get; }

        /// <summary>The horizontal axis that is positive when the stick is pushed up.</summary>
        public Num Z { get; }

        internal RollgasVec3 Raw => new RollgasVec3 { x = X.Bits, y = Y.Bits, z = Z.Bits };

#pragma warning disable CS1591 // These mean what they always do.
        public static Vec3 operator +(Vec3 left, Vec3 right) => new Vec3(left.X + right.X, left.Y + right.Y, left.Z + right.Z);
        public static Vec3 operator -(Vec3 left, Vec3 right) => new Vec3(left.X - right.X, left.Y - right.Y, left.Z - right.Z);
        public static Vec3 operator *(Vec3 vector, Num factor) => new Vec3(vector.X * factor, vector.Y * factor, vector.Z * factor);
        public static bool operator ==(Vec3 left, Vec3 right) => left.Equals(right);
        public static bool operator !=(Vec3 left, Vec3 right) => !left.Equals(right);
        public bool Equals(Vec3 other) => X == other.X && Y == other.Y && Z == other.Z;
        public override bool Equals(object? obj) => obj is Vec3 other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(X.Bits, Y.Bits, Z.Bits);
        public override string ToString() => $"({X}, {Y}, {Z})";
#pragma warning restore CS1591
    }
}

using System;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>An angle in 65,536ths of a circle. A heading of 0 is along x, and a quarter turn is along z.</summary>
    public readonly struct Angle : IEquatable<Angle>
    {
        private const double Circle = 65536;

        internal Angle(ushort bits) => Bits = bits;

        /// <summary>This angle in 65,536ths of a circle.</summary>
        public ushort Bits { get; }

        /// <summary>The angle in degrees, from 0 up to 360. Use it only for drawing.</summary>
        public float Degrees => (float)(Bits * (360 / Circle));

        /// <summary>The angle in radians, from 0 up to 2π. Use it only for drawing.</summary>
        public float Radians => (float)(Bits * (2 * Math.PI / Circle));

        /// <summary>The sine, which is the same on every machine.</summary>
        public Num Sin => new Num(Native.rollgas_angle_sin(Bits));

        /// <summary>The cosine, which is the same on every machine.</summary>
        public Num Cos => new Num(Native.rollgas_angle_cos(Bits));

        /// <summary>The angle of a vector. A heading is <c>Atan2(z, x)</c>.</summary>
        public static Angle Atan2(Num y, Num x) => new Angle(Native.rollgas_angle_atan2(y.Bits, x.Bits));

        /// <summary>Creates an angle from a number of 65,536ths of a circle.</summary>
        public static Angle FromBits(ushort bits) => new Angle(bits);

        /// <summary>
        /// Rounds degrees to the nearest angle, for a pad's aim. Game code should use
        /// <see cref="FromBits"/>.
        /// </summary>
        public static Angle FromDegrees(double degrees) =>
            double.IsFinite(degrees)
                ? new Angle(unchecked((ushort)(int)Math.Round(degrees % 360 * (Circle / 360))))
                : throw new ArgumentOutOfRangeException(nameof(degrees), degrees, "An angle must be finite.");

        /// <summary>
        /// Interpolates between two angles the shorter way round, with <paramref name="share"/>
        /// from 0 to 1. Use it only for drawing.
        /// </summary>
        public static Angle Lerp(Angle from, Angle to, float share) =>
            new Angle(unchecked((ushort)(from.Bits + (int)Math.Round((short)(to.Bits - from.Bits) * share))));

#pragma warning disable CS1591 // These mean what they always do, and sums wrap around the circle.
        public static Angle operator +(Angle left, Angle right) => new Angle(unchecked((ushort)(left.Bits + right.Bits)));
        public static Angle operator -(Angle left, Angle right) => new Angle(unchecked((ushort)(left.Bits - right.Bits)));
        public static Angle operator -(Angle angle) => default(Angle) - angle;
        public static bool operator ==(Angle left, Angle right) => left.Bits == right.Bits;
        public static bool operator !=(Angle left, Angle right) => left.Bits != right.Bits;
        public bool Equals(Angle other) => this == other;
        public override bool Equals(object? obj) => obj is Angle other && this == other;
        public override int GetHashCode() => Bits;
        public override string ToString() => FormattableString.Invariant($"{Degrees:0.###}°");
#pragma warning restore CS1591
    }
}

using System;
using System.Globalization;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>
    /// A fixed-point number with 32 fractional bits. Its arithmetic is the library's: the same on every
    /// machine, rounded toward zero, and saturating.
    /// </summary>
    public readonly struct Num : IEquatable<Num>, IComparable<Num>
    {
        private const long Unit = 1L << 32;

        internal Num(long bits) => Bits = bits;

        /// <summary>This number in steps of 2⁻³².</summary>
        public long Bits { get; }

        /// <summary>The number <paramref name="bits"/> × 2⁻³².</summary>
        public static Num FromBits(long bits) => new Num(Math.Max(bits, -long.MaxValue));

        /// <summary>The nearest number to a fraction, such as 3/2 for 1.5.</summary>
        public static Num Ratio(int numerator, int denominator)
        {
            if (denominator == 0)
            {
                return new Num(Math.Sign(numerator) * long.MaxValue);
            }
            ulong dividend = (ulong)Math.Abs((long)numerator) << 32, divisor = (ulong)Math.Abs((long)denominator);
            return Signed((dividend + divisor / 2) / divisor, numerator < 0 != denominator < 0);
        }

        /// <summary>The nearest number, for data that is made once, such as a level. Never use it in game code.</summary>
        public static Num FromDouble(double value) =>
            Math.Abs(value) < 1L << 31
                ? new Num((long)Math.Round(value * Unit))
                : throw new ArgumentOutOfRangeException(nameof(value), value, "A number must be within ±2³¹.");

        /// <summary>The square root; 0 for a negative number.</summary>
        public Num Sqrt() => new Num(Native.rollgas_num_sqrt(Bits));

        /// <summary>The whole part, rounded toward zero.</summary>
        public int ToInt() => (int)(Bits / Unit);

        /// <summary>Converts to a float. Use it only for drawing.</summary>
        public float ToFloat() => (float)ToDouble();

        /// <summary>Converts to a double. Use it only for drawing.</summary>
        public double ToDouble() => (double)Bits / Unit;

        /// <summary>A whole number.</summary>
        public static implicit operator Num(int value) => FromBits(value * Unit);

        /// <summary>The negative.</summary>
        public static Num operator -(Num value) => new Num(-value.Bits);

        /// <summary>The sum.</summary>
        public static Num operator +(Num left, Num right)
        {
            long sum = unchecked(left.Bits + right.Bits);
            return ((left.Bits ^ sum) & (right.Bits ^ sum)) < 0 ? Signed(ulong.MaxValue, left.Bits < 0) : FromBits(sum);
        }

        /// <summary>The difference.</summary>
        public static Num operator -(Num left, Num right)
        {
            long rest = unchecked(left.Bits - right.Bits);
            return ((left.Bits ^ right.Bits) & (left.Bits ^ rest)) < 0 ? Signed(ulong.MaxValue, left.Bits < 0) : FromBits(rest);
        }

        /// <summary>The product.</summary>
        public static Num operator *(Num left, Num right) => new Num(Native.rollgas_num_mul(left.Bits, right.Bits));

        /// <summary>The quotient. Dividing by zero gives the largest number of the dividend's sign.</summary>
        public static Num operator /(Num left, Num right) => new Num(Native.rollgas_num_div(left.Bits, right.Bits));

#pragma warning disable CS1591 // Comparisons mean what they always do.
        public static bool operator ==(Num left, Num right) => left.Bits == right.Bits;
        public static bool operator !=(Num left, Num right) => left.Bits != right.Bits;
        public static bool operator <(Num left, Num right) => left.Bits < right.Bits;
        public static bool operator >(Num left, Num right) => left.Bits > right.Bits;
        public static bool operator <=(Num left, Num right) => left.Bits <= right.Bits;
        public static bool operator >=(Num left, Num right) => left.Bits >= right.Bits;
        public int CompareTo(Num other) => Bits.CompareTo(other.Bits);
        public bool Equals(Num other) => this == other;
        public override bool Equals(object? obj) => obj is Num other && this == other;
        public override int GetHashCode() => Bits.GetHashCode();
        public override string ToString() => ToDouble().ToString("0.######", CultureInfo.InvariantCulture);
#pragma warning restore CS1591

        // The range is the same on both sides of zero, so that a mirrored match plays alike.
        private static Num Signed(ulong magnitude, bool isNegative) => new Num((long)Math.Min(magnitude, long.MaxValue) * (isNegative ? -1 : 1));
    }
}

using System;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>Direction keys, which the rules' <c>socd</c> turns into a stick.</summary>
    [Flags]
    public enum Directions
    {
        /// <summary>No key is down, so the stick counts.</summary>
        None = 0,

        /// <summary>Toward −x.</summary>
        Left = 1,

        /// <summary>Toward +x.</summary>
        Right = 2,

        /// <summary>The stick's down.</summary>
        Down = 4,

        /// <summary>The stick's up.</summary>
        Up = 8,
    }

    /// <summary>
    /// One player's input for one frame, in 12 bytes. The default value is neutral.
    /// </summary>
    public readonly struct Pad : IEquatable<Pad>
    {
        internal readonly RollgasPad Raw;

        internal Pad(in RollgasPad raw) => Raw = raw;

        /// <summary>The pad of a player who has left: neutral, and marked so.</summary>
        public static Pad Disconnected => new Pad(new RollgasPad { disconnected = 1 });

        /// <summary>Whether the player has left.</summary>
        public bool IsDisconnected => Raw.disconnected != 0;

        /// <summary>The stick, from −127 (left) to 127.</summary>
        public int MoveX => Raw.move_x;

        /// <summary>The stick, from −127 (down) to 127.</summary>
        public int MoveY => Raw.move_y;

        /// <summary>The direction keys that are down.</summary>
        public Directions Keys => (Directions)Raw.keys;

        /// <summary>The heading of the player's aim.</summary>
        public Angle AimYaw => new Angle(Raw.aim_yaw);

        /// <summary>How far up the player aims.</summary>
        public Angle AimPitch => new Angle(Raw.aim_pitch);

        /// <summary>Whether a button is down.</summary>
        public bool Holds(ButtonId button) => (Raw.buttons & Bit(button)) != 0;

        /// <summary>This pad with a button down, or up. The simulation works out the presses.</summary>
        public Pad Holding(ButtonId button, bool isDown = true)
        {
            RollgasPad raw = Raw;
            raw.buttons = isDown ? raw.buttons | Bit(button) : raw.buttons & ~Bit(button);
            return new Pad(raw);
        }

        /// <summary>This pad with the stick at −1 to 1 on each axis. Right and up are positive.</summary>
        public Pad WithStick(float x, float y)
        {
            RollgasPad raw = Raw;
            (raw.move_x, raw.move_y) = (Axis(x), Axis(y));
            return new Pad(raw);
        }

        /// <summary>This pad with direction keys in place of the stick.</summary>
        public Pad WithKeys(Directions keys)
        {
            RollgasPad raw = Raw;
            raw.keys = (uint)keys < 16 ? (byte)keys : throw new ArgumentOutOfRangeException(nameof(keys));
            return new Pad(raw);
        }

        /// <summary>This pad with an aim. A positive <paramref name="pitch"/> is up.</summary>
        public Pad WithAim(Angle yaw, Angle pitch = default)
        {
            RollgasPad raw = Raw;
            (raw.aim_yaw, raw.aim_pitch) = (yaw.Bits, pitch.Bits);
            return new Pad(raw);
        }

#pragma warning disable CS1591 // These mean what they always do.
        public static bool operator ==(Pad left, Pad right) => left.Equals(right);
        public static bool operator !=(Pad left, Pad right) => !left.Equals(right);
        public bool Equals(Pad other) =>
            Raw.buttons == other.Raw.buttons && AimYaw == other.AimYaw && AimPitch == other.AimPitch &&
            MoveX == other.MoveX && MoveY == other.MoveY && Keys == other.Keys && IsDisconnected == other.IsDisconnected;
        public override bool Equals(object? obj) => obj is Pad other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(Raw.buttons, Raw.aim_yaw, Raw.aim_pitch, MoveX, MoveY, Raw.keys);
#pragma warning restore CS1591

        private static uint Bit(ButtonId button) =>
            button.IsNone
                ? throw new ArgumentException("The button's id is not set. Look it up with Rules.Id.", nameof(button))
                : 1u << (int)(button.Value - 1);

        private static sbyte Axis(float value) => float.IsNaN(value) ? (sbyte)0 : (sbyte)MathF.Round(Math.Clamp(value, -1, 1) * 127);
    }
}

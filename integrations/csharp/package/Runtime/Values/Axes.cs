using System;
using System.Numerics;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>The way that a model looks when it is not turned, in the engine's axes.</summary>
    public enum ModelFront
    {
        /// <summary>Along +x.</summary>
        PlusX,

        /// <summary>Along +z: Unity's forward, and the front of a glTF model.</summary>
        PlusZ,

        /// <summary>Along −z: Godot's forward.</summary>
        MinusZ,
    }

    /// <summary>Converts places and headings between the library's axes and an engine's.</summary>
    public sealed unsafe class Axes
    {
        private static readonly Angle QuarterTurn = Angle.FromBits(1 << 14);

        private readonly uint axes;

        private Axes(uint axes) => this.axes = axes;

        /// <summary>Left-handed with y up, as the library is.</summary>
        public static Axes Unity { get; } = new Axes(Native.ROLLGAS_AXES_UNITY);

        /// <summary>Right-handed with y up, as Godot, MonoGame and glTF are: z is negated.</summary>
        public static Axes RightHanded { get; } = new Axes(Native.ROLLGAS_AXES_RIGHT_HANDED);

        /// <summary>A place or a velocity in the engine's axes.</summary>
        public Vector3 Position(Vec3 place)
        {
            Vec3 converted = Convert(place);
            return new Vector3(converted.X.ToFloat(), converted.Y.ToFloat(), converted.Z.ToFloat());
        }

        /// <summary>Where to draw a body when <paramref name="share"/> of the next tick has passed.</summary>
        public Vector3 Position(in Body body, float share) =>
            Vector3.Lerp(Position(body.Teleported ? body.Position : body.Previous), Position(body.Position), share);

        /// <summary>An engine's place in the library's axes, for data that is made once, such as a level.</summary>
        public Vec3 ToRollgas(Vector3 place) =>
            Convert(new Vec3(Num.FromDouble(place.X), Num.FromDouble(place.Y), Num.FromDouble(place.Z)));

        /// <summary>The turn about the engine's y axis that makes a model look along a heading.</summary>
        public Angle Yaw(Angle heading, ModelFront front) => Convert(heading) + Offset(front);

        /// <summary>The turn to draw a body with when <paramref name="share"/> of the next tick has passed.</summary>
        public Angle Yaw(in Body body, float share, ModelFront front) =>
            Yaw(body.Teleported ? body.Facing : Angle.Lerp(body.PreviousFacing, body.Facing, share), front);

        /// <summary>The heading of something with this turn about y, such as the camera that a pad aims with.</summary>
        public Angle Heading(Angle yaw, ModelFront front) => Convert(yaw - Offset(front));

        // In either engine, a positive turn about y takes +z to +x.
        private static Angle Offset(ModelFront front) => front switch
        {
            ModelFront.PlusX => default,
            ModelFront.PlusZ => QuarterTurn,
            ModelFront.MinusZ => -QuarterTurn,
            _ => throw new ArgumentOutOfRangeException(nameof(front)),
        };

        // For these axes, each conversion is its own inverse.
        private Vec3 Convert(Vec3 place)
        {
            RollgasVec3 given = place.Raw, converted;
            Native.rollgas_axes_position(axes, &given, &converted).Check();
            return new Vec3(converted);
        }

        private Angle Convert(Angle heading)
        {
            ushort yaw;
            Native.rollgas_axes_yaw(axes, heading.Bits, &yaw).Check();
            return new Angle(yaw);
        }
    }
}

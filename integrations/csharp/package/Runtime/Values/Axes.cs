using System;
using System.Numerics;
using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>
    /// The direction that a model faces when it is not rotated, in the engine's axes.
    /// </summary>
    public enum ModelFront
    {
        /// <summary>Along +x.</summary>
        PlusX,

        /// <summary>Along +z: Unity's forward, and the front of a glTF model.</summary>
        PlusZ,

        /// <summary>Along −z: Godot's forward.</summary>
        MinusZ,
    }

    /// <summary>
    /// Converts positions and headings between the library's axes and an engine's.
    /// </summary>
    public sealed unsafe class Axes
    {
        private static readonly Angle QuarterTurn = Angle.FromBits(1 << 14);

        private readonly uint axes;

        private Axes(uint axes) => this.axes = axes;

        /// <summary>Left-handed with y up, as the library is.</summary>
        public static Axes Unity { get; } = new Axes(Native.ROLLGAS_AXES_UNITY);

        /// <summary>Right-handed with y up, as Godot, MonoGame and glTF are: z is negated.</summary>
        public static Axes RightHanded { get; } = new Axes(Native.ROLLGAS_AXES_RIGHT_HANDED);

        /// <summary>Converts a position or a velocity to the engine's axes.</summary>
        public Vector3 Position(Vec3 place)
        {
            Vec3 converted = Convert(place);
            return new Vector3(converted.X.ToFloat(), converted.Y.ToFloat(), converted.Z.ToFloat());
        }

        /// <summary>
        /// The position to draw a body at, interpolated by <paramref name="share"/>: the fraction
        /// of the next tick that has passed, from 0 to 1.
        /// </summary>
        public Vector3 Position(in Body body, float share) =>
            Vector3.Lerp(Position(body.Teleported ? body.Position : body.Previous), Position(body.Position), share);

        /// <summary>
        /// Converts an engine's position to the library's axes. Use it only for data that is made
        /// once, such as a level.
        /// </summary>
        public Vec3 ToRollgas(Vector3 place) =>
            Convert(new Vec3(Num.FromDouble(place.X), Num.FromDouble(place.Y), Num.FromDouble(place.Z)));

        /// <summary>
        /// The rotation about the engine's y axis that makes a model face along a heading.
        /// </summary>
        public Angle Yaw(Angle heading, ModelFront front) => Convert(heading) + Offset(front);

        /// <summary>
        /// The rotation about y to draw a body with, interpolated by <paramref name="share"/>: the
        /// fraction of the next tick that has passed, from 0 to 1.
        /// </summary>
        public Angle Yaw(in Body body, float share, ModelFront front) =>
            Yaw(body.Teleported ? body.Facing : Angle.Lerp(body.PreviousFacing, body.Facing, share), front);

        /// <summary>
        /// Converts a rotation about the engine's y axis to a heading, such as a camera's for a
        /// pad's aim.
        /// </summary>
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

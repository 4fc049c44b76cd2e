#if UNITY_2021_2_OR_NEWER
using UnityEngine;

namespace Rollgas
{
    /// <summary>
    /// Converts the library's values to Unity's types. The two use the same axes.
    /// </summary>
    public static class UnityConversions
    {
        /// <summary>Converts a position or a velocity.</summary>
        public static Vector3 ToUnity(this Vec3 vector) => new Vector3(vector.X.ToFloat(), vector.Y.ToFloat(), vector.Z.ToFloat());

        /// <summary>The rotation that points a transform's forward along a heading.</summary>
        public static Quaternion ToUnity(this Angle heading) => Quaternion.Euler(0, Axes.Unity.Yaw(heading, ModelFront.PlusZ).Degrees, 0);

        /// <summary>
        /// Puts a transform at a body's feet, interpolated by <paramref name="share"/>: the
        /// fraction of the next tick that has passed, from 0 to 1.
        /// </summary>
        public static void Follow(this Transform transform, in Body body, float share)
        {
            System.Numerics.Vector3 feet = Axes.Unity.Position(body, share);
            Angle yaw = Axes.Unity.Yaw(body, share, ModelFront.PlusZ);
            transform.SetPositionAndRotation(new Vector3(feet.X, feet.Y, feet.Z), Quaternion.Euler(0, yaw.Degrees, 0));
        }
    }
}
#endif

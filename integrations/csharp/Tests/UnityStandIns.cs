using System;
using System.Collections.Generic;

// As much of Unity's API as the package and its sample use, so that they compile and run without Unity.
namespace UnityEngine
{
#pragma warning disable CA1051, CA1711, CA1710, CA1822, IDE1006 // The names and shapes are Unity's.
    public enum KeyCode { Space }

    public enum PrimitiveType { Capsule, Cube }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeField : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    public class MonoBehaviour { }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public struct Quaternion
    {
        public Vector3 eulerAngles;

        public static Quaternion Euler(float x, float y, float z) => new Quaternion { eulerAngles = new Vector3(x, y, z) };
    }

    public sealed class TextAsset
    {
        public string name = "";
        public byte[] bytes = Array.Empty<byte>();
    }

    public sealed class GameObject
    {
        public GameObject(string name) => transform = new Transform(this);

        public Transform transform { get; }
        public bool activeSelf { get; private set; } = true;

        public static GameObject CreatePrimitive(PrimitiveType type) => new GameObject("");
        public void SetActive(bool value) => activeSelf = value;
    }

    public sealed class Transform
    {
        internal Transform(GameObject owner) => gameObject = owner;

        public GameObject gameObject { get; }
        public Vector3 position { get; private set; }
        public Quaternion rotation { get; private set; }
        public Vector3 localPosition { get; set; }
        public Vector3 localScale { get; set; }

        public void SetParent(Transform parent, bool worldPositionStays) { }
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);
    }

    public static class Application
    {
        public static bool runInBackground { get; set; }
    }

    public static class Time
    {
        public static float unscaledDeltaTime => 1 / 50f;
    }

    public static class Input
    {
        internal static float Vertical { get; set; }
        internal static bool IsSpaceDown { get; set; }

        public static float GetAxisRaw(string axisName) => axisName == "Vertical" ? Vertical : 0;
        public static bool GetKey(KeyCode key) => IsSpaceDown;
    }

    public static class GUILayout
    {
        internal static List<string> Labels { get; } = new List<string>();
        internal static string? Clicked { get; set; }

        public static void Label(string text) => Labels.Add(text);
        public static bool Button(string text) => text == Clicked;
    }
}

using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Rollgas.Interop
{
    /// <summary>Checks, once for each type, that a game's state would hash alike on every machine.</summary>
    internal static class PlainData<T> where T : unmanaged
    {
        private static readonly string? Fault = PlainData.Fault(typeof(T), (int)Calls.SizeOf<T>());

        internal static nuint Size =>
            Fault == null ? Calls.SizeOf<T>() : throw new ArgumentException($"{typeof(T).Name} cannot be a game's state: {Fault}.");
    }

    internal static class PlainData
    {
        internal static string? Fault(Type type, int size)
        {
            string? fault = null;
            int used = BytesUsed(type, "it", ref fault);
            return fault ?? (used == size ? null : $"its fields have {used} bytes and it has {size}; put the largest first, and fill the padding with a field");
        }

        private static int BytesUsed(Type type, string name, ref string? fault)
        {
            if (type == typeof(float) || type == typeof(double) || type == typeof(IntPtr) || type == typeof(UIntPtr) || type.IsPointer)
            {
                fault ??= $"{name} is a {type.Name}, which can differ between machines";
                return 0;
            }
            if (type.IsPrimitive)
            {
                return type == typeof(bool) ? sizeof(bool) : type == typeof(char) ? sizeof(char) : Marshal.SizeOf(type);
            }
            if (type.IsAutoLayout && !type.IsEnum)
            {
                fault ??= $"{name} is a {type.Name}, whose fields each runtime may order differently";
            }
            int used = 0;
            foreach (FieldInfo field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
            {
                FixedBufferAttribute? array = field.GetCustomAttributes<FixedBufferAttribute>().FirstOrDefault();
                used += (array?.Length ?? 1) * BytesUsed(array?.ElementType ?? field.FieldType, field.Name, ref fault);
            }
            return used;
        }
    }
}

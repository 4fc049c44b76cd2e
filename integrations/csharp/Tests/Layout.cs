using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Rollgas.Interop;

namespace Rollgas.Tests
{
    /// <summary>Prints how this runtime sees each declaration, as C++ assertions about rollgas.h.</summary>
    internal static class Layout
    {
        private const BindingFlags Any = BindingFlags.Static | BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        internal static void Write(TextWriter output)
        {
            output.WriteLine("#include \"layout.hpp\"");
            foreach (Type record in typeof(Native).Assembly.GetTypes().Where(IsRecord))
            {
                output.WriteLine($"static_assert(sizeof({record.Name}) == {Marshal.SizeOf(record)});");
                foreach (FieldInfo field in record.GetFields())
                {
                    output.WriteLine($"static_assert(offsetof({record.Name}, {field.Name}) == {Marshal.OffsetOf(record, field.Name)});");
                    if (!field.FieldType.IsNested)
                    {
                        output.WriteLine($"static_assert(code<decltype({record.Name}::{field.Name})>() == {Code(field.FieldType)});");
                    }
                }
            }
            foreach (MethodInfo function in typeof(Native).GetMethods(Any).Where(it => it.Attributes.HasFlag(MethodAttributes.PinvokeImpl)))
            {
                output.WriteLine($"static_assert(has_signature(&{function.Name}, {Signature(function)}));");
            }
            foreach (Type callback in typeof(Native).GetNestedTypes(Any))
            {
                output.WriteLine($"static_assert(has_signature({callback.Name}(), {Signature(callback.GetMethod("Invoke")!)}));");
            }
        }

        // An opaque type has no fields.
        private static bool IsRecord(Type type) =>
            type.IsValueType && !type.IsEnum && type.Name.StartsWith("Rollgas", StringComparison.Ordinal) && type.GetFields().Length > 0;

        private static string Signature(MethodInfo function) =>
            "{" + string.Join(", ", function.GetParameters().Select(it => it.ParameterType).Prepend(function.ReturnType).Select(Code)) + "}";

        /// <summary>As <c>code</c> in layout.hpp. The marshaller makes a bool four bytes, which no C bool has.</summary>
        private static int Code(Type type)
        {
            if (type == typeof(void))
            {
                return 0;
            }
            if (type.IsPointer || !type.IsValueType)
            {
                return 1;
            }
            Type plain = type.IsEnum ? Enum.GetUnderlyingType(type) : type;
            bool isSigned = plain == typeof(sbyte) || plain == typeof(short) || plain == typeof(int) || plain == typeof(long);
            return Marshal.SizeOf(plain) * (isSigned ? -10 : 10);
        }
    }
}

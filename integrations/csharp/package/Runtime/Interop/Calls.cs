using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Rollgas.Interop
{
    /// <summary>Checks what goes into a native call, and what comes out.</summary>
    internal static unsafe class Calls
    {
        /// <summary>Throws what a callback threw during the call, or else the library's error.</summary>
        internal static void Check(this RollgasStatus status) => _ = status.IsPresent();

        /// <summary>As <see cref="Check"/>, and false if there is no such thing now.</summary>
        internal static bool IsPresent(this RollgasStatus status)
        {
            Callbacks.Rethrow();
            return status >= 0
                ? status == RollgasStatus.Ok
                : throw new RollgasException((Status)status, Marshal.PtrToStringUTF8((IntPtr)Native.rollgas_error_message()));
        }

        /// <summary>The object that a call made. If a callback threw during the call, the object is freed.</summary>
        internal static T Own<T>(RollgasStatus status, T made) where T : NativeHandle
        {
            try
            {
                status.Check();
                return made;
            }
            catch
            {
                made.Dispose();
                Callbacks.Forget();
                throw;
            }
        }

        /// <summary>Copies and frees the bytes that a call made.</summary>
        internal static byte[] Take(RollgasStatus status, RollgasBytes* made)
        {
            using BytesHandle bytes = Own(status, new BytesHandle(made));
            byte* data;
            nuint length;
            Native.rollgas_bytes_data(bytes, &data, &length).Check();
            return new ReadOnlySpan<byte>(data, checked((int)length)).ToArray();
        }

        internal static string[] TakeLines(RollgasStatus status, RollgasBytes* made) =>
            Encoding.UTF8.GetString(Take(status, made)).Split('\n', StringSplitOptions.RemoveEmptyEntries);

        internal static T NotNull<T>(T? argument, string name) where T : class =>
            argument ?? throw new ArgumentNullException(name);

        internal static uint Unsigned(int argument, string name) =>
            argument >= 0 ? (uint)argument : throw new ArgumentOutOfRangeException(name, argument, "It cannot be negative.");

        internal static byte Byte(bool value) => value ? (byte)1 : (byte)0;

        internal static nuint SizeOf<T>() where T : unmanaged => (nuint)sizeof(T);
    }
}

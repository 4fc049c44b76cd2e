using System;
using System.Text;

namespace Rollgas.Interop
{
    internal static class Utf8
    {
        // Mono's ArrayPool makes garbage, so each thread keeps one array.
        [ThreadStatic]
        private static byte[]? scratch;

        /// <summary>A string as UTF-8 with a NUL after it. This thread's next call overwrites it.</summary>
        internal static byte[] Briefly(string text, string name)
        {
            int most = Encoding.UTF8.GetMaxByteCount(WithoutNul(text, name).Length) + 1;
            if (scratch == null || scratch.Length < most)
            {
                scratch = new byte[Math.Max(most, 256)];
            }
            scratch[Encoding.UTF8.GetBytes(text, 0, text.Length, scratch, 0)] = 0;
            return scratch;
        }

        internal static unsafe ReadOnlySpan<byte> Bytes(RollgasText text) =>
            new ReadOnlySpan<byte>(text.data, checked((int)text.length));

        internal static string WithoutNul(string text, string name) =>
            Calls.NotNull(text, name).AsSpan().IndexOf('\0') >= 0
                ? throw new ArgumentException("The text contains a NUL character, where the library would truncate it.", name)
                : text;
    }
}

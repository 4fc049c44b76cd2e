using System;

namespace Rollgas.Interop
{
    /// <summary>The <c>out, size, capacity, count</c> of a native call that writes a list.</summary>
    internal unsafe struct ListOut
    {
        internal void* Data;
        internal nuint Size;
        internal nuint Capacity;
        internal nuint* Count;
    }

    /// <summary>
    /// Makes a native call that writes a list. Its other arguments are passed in, since a closure
    /// would allocate.
    /// </summary>
    internal delegate RollgasStatus ListCall<TArguments>(TArguments arguments, ListOut list);

    internal static unsafe class Lists
    {
        /// <summary>Reads a list into <paramref name="buffer"/> if it fits, and otherwise into a new array.</summary>
        internal static Span<T> Read<T, TArguments>(Span<T> buffer, TArguments arguments, ListCall<TArguments> call)
            where T : unmanaged
        {
            int count = Fill(buffer, arguments, call);
            if (count > buffer.Length)
            {
                buffer = new T[count];
                count = Fill(buffer, arguments, call);
            }
            return buffer.Slice(0, count);
        }

        /// <summary>Reads a list into an array that is kept for the next time, and grows if it must.</summary>
        internal static Span<T> Reuse<T, TArguments>(ref T[] kept, TArguments arguments, ListCall<TArguments> call)
            where T : unmanaged
        {
            int count = Fill<T, TArguments>(kept, arguments, call);
            if (count > kept.Length)
            {
                kept = new T[2 * count];
                count = Fill<T, TArguments>(kept, arguments, call);
            }
            return kept.AsSpan(0, count);
        }

        internal static byte[] Bytes<TArguments>(TArguments arguments, ListCall<TArguments> call) =>
            Read(Span<byte>.Empty, arguments, call).ToArray();

        /// <summary>Gives the length of the whole list, which may be more than was written.</summary>
        private static int Fill<T, TArguments>(Span<T> buffer, TArguments arguments, ListCall<TArguments> call)
            where T : unmanaged
        {
            nuint count = 0;
            fixed (T* data = buffer)
            {
                var list = new ListOut { Data = data, Size = (nuint)sizeof(T), Capacity = (nuint)buffer.Length, Count = &count };
                RollgasStatus status = call(arguments, list);
                if (status != RollgasStatus.TooSmall)
                {
                    status.Check();
                }
            }
            return checked((int)count);
        }
    }
}

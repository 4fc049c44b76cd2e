using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Rollgas.Interop
{
    /// <summary>
    /// Has an ahead-of-time compiler make a native entry for a static method. Mono and IL2CPP know the
    /// attribute by its name, so it need not be Unity's.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>What every callback needs. An exception must not unwind through Rust, so it waits here until the native call returns.</summary>
    internal static unsafe class Callbacks
    {
        // The runtime frees a native entry along with its delegate.
        private static readonly List<Delegate> Kept = new List<Delegate>();

        [ThreadStatic]
        private static ExceptionDispatchInfo? thrown;

        /// <summary>Whether a callback has thrown during this native call. Later ones then run none of the user's code.</summary>
        internal static bool HasFailed => thrown != null;

        internal static Exception? Thrown => thrown?.SourceException;

        internal static void Keep(Exception error) => thrown ??= ExceptionDispatchInfo.Capture(error);

        internal static void Forget() => thrown = null;

        internal static void Rethrow()
        {
            if (thrown is ExceptionDispatchInfo error)
            {
                Forget();
                error.Throw();
            }
        }

        /// <summary>A native pointer to a static method, which is good for as long as the program runs.</summary>
        internal static void* Entry<T>(T method) where T : Delegate
        {
            lock (Kept)
            {
                Kept.Add(method);
            }
            return (void*)Marshal.GetFunctionPointerForDelegate(method);
        }

        /// <summary>The object behind a callback's user data; null if the handle is weak and the object has gone.</summary>
        internal static T? Target<T>(void* user) where T : class => (T?)GCHandle.FromIntPtr((IntPtr)user).Target;
    }
}

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Rollgas.Interop
{
    /// <summary>One registered function of a game, or a cost's two.</summary>
    internal sealed class Function
    {
        internal GameAction? Act;
        internal GameCheck? Check;
        internal Delegate? Other;
        internal int Values;
    }

    /// <summary>What a game's callback gets as its user data.</summary>
    internal sealed class BoundFunction
    {
        internal readonly Function Function;
        internal readonly KnownRules Rules;

        internal BoundFunction(Function function, KnownRules rules) => (Function, Rules) = (function, rules);
    }

    /// <summary>
    /// A game's code on the native side. Its functions stay alive until the library says that it has freed
    /// the last rules, match and session that could call them.
    /// </summary>
    internal sealed unsafe class Binding : IDisposable
    {
        private static readonly void* ReleaseEntry = Callbacks.Entry<Native.RollgasRelease>(Release);

        private readonly List<GCHandle> held = new List<GCHandle>();

        internal Binding(uint version, nuint stateSize, nuint actorStateSize)
        {
            RollgasCode* made;
            Handle = Calls.Own(Native.rollgas_code_new(version, stateSize, actorStateSize, &made), new CodeHandle(made));
            Native.rollgas_code_on_release(Handle, ReleaseEntry, Hold(held)).Check();
        }

        internal CodeHandle Handle { get; }

        internal KnownRules Rules { get; } = new KnownRules();

        internal void* UserData(Function function) => Hold(new BoundFunction(function, Rules));

        public void Dispose() => Handle.Dispose();

        [MonoPInvokeCallback(typeof(Native.RollgasRelease))]
        private static void Release(void* user)
        {
            foreach (GCHandle handle in Callbacks.Target<List<GCHandle>>(user)!)
            {
                handle.Free();
            }
        }

        private void* Hold(object target)
        {
            held.Add(GCHandle.Alloc(target));
            return (void*)GCHandle.ToIntPtr(held[^1]);
        }
    }
}

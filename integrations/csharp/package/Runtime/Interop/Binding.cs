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
    /// A game's code on the native side. It lets go of the functions when the library says that it has freed
    /// the last rules, match and session that could call them.
    /// </summary>
    internal sealed unsafe class Binding : IDisposable
    {
        private static readonly void* ReleaseEntry = Callbacks.Entry<Native.RollgasRelease>(Release);

        private readonly List<GCHandle> held = new List<GCHandle>();

        internal Binding(uint version, nuint stateSize, nuint actorStateSize)
        {
            Rules = new KnownRules(new BoundCode(stateSize, actorStateSize));
            RollgasCode* made;
            Handle = Calls.Own(Native.rollgas_code_new(version, stateSize, actorStateSize, &made), new CodeHandle(made));
            Native.rollgas_code_on_release(Handle, ReleaseEntry, Hold(held, GCHandleType.Normal)).Check();
            Hold(Rules.Code, GCHandleType.Weak);
        }

        internal CodeHandle Handle { get; }

        internal KnownRules Rules { get; }

        internal void* UserData(Function function)
        {
            var bound = new BoundFunction(function, Rules);
            Rules.Code.Functions.Add(bound);
            return Hold(bound, GCHandleType.Weak);
        }

        public void Dispose() => Handle.Dispose();

        [MonoPInvokeCallback(typeof(Native.RollgasRelease))]
        private static void Release(void* user)
        {
            foreach (GCHandle handle in Callbacks.Target<List<GCHandle>>(user)!)
            {
                (handle.Target as BoundCode)?.Functions.Clear();
                handle.Free();
            }
        }

        private void* Hold(object target, GCHandleType type)
        {
            held.Add(GCHandle.Alloc(target, type));
            return (void*)GCHandle.ToIntPtr(held[^1]);
        }
    }
}

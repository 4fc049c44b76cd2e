using System;

namespace Rollgas.Interop
{
    /// <summary>The exception that cut a step short. The rest of that step ran without the game's code, so its state is wrong.</summary>
    internal sealed class Fault
    {
        private readonly string consequence;
        private Exception? first;

        internal Fault(string consequence) => this.consequence = consequence;

        /// <summary>Notes what a callback threw during the call that gave <paramref name="status"/>.</summary>
        internal RollgasStatus Watch(RollgasStatus status)
        {
            first ??= Callbacks.Thrown;
            return status;
        }

        internal void Clear() => first = null;

        /// <summary>This handle, for a call that must not build on a wrong state.</summary>
        internal T Guard<T>(T handle) where T : NativeHandle =>
            first == null
                ? handle
                : throw new InvalidOperationException($"{consequence}, because a callback threw {first.GetType().Name}: {first.Message}", first);
    }
}

using System;
using System.Collections.Generic;

namespace Rollgas.Interop
{
    /// <summary>
    /// A game's code under one set of rules. The library has only weak references to it, since a callback
    /// often refers to the owner of the rules. So each handle that can run the code must keep it.
    /// </summary>
    internal sealed class BoundCode
    {
        internal static readonly BoundCode None = new BoundCode(0, 0);

        private readonly nuint stateSize;
        private readonly nuint actorStateSize;

        internal BoundCode(nuint stateSize, nuint actorStateSize) => (this.stateSize, this.actorStateSize) = (stateSize, actorStateSize);

        internal List<BoundFunction> Functions { get; } = new List<BoundFunction>();

        internal nuint StateSize<T>() where T : unmanaged => Exactly<T>(stateSize, "the match's", nameof(GameCode.WithState));

        internal nuint ActorStateSize<T>() where T : unmanaged => Exactly<T>(actorStateSize, "an actor's", nameof(GameCode.WithActorState));

        // The library would copy a part of the state for a smaller type.
        private static nuint Exactly<T>(nuint size, string whose, string declaration) where T : unmanaged =>
            PlainData<T>.Size == size
                ? size
                : throw new ArgumentException(
                    $"{typeof(T).Name} has {PlainData<T>.Size} bytes, and {whose} state has {size}. Use the type that GameCode.{declaration} was given.");
    }
}

using System;

namespace Rollgas
{
    /// <summary>The id of a definition in the rules, such as a <see cref="TagId"/>. Ids change when the rules do.</summary>
    public interface IDefinitionId
    {
        /// <summary>Counts from 1 within each kind of definition; 0 is none.</summary>
        uint Value { get; }

        /// <summary>The library's number for this kind of definition.</summary>
        uint Kind { get; }
    }

    /// <summary>
    /// The id of an actor. The default value is none. If a rollback undoes an actor's spawn,
    /// another actor may get its id.
    /// </summary>
    public readonly struct ActorId : IEquatable<ActorId>
    {
        internal ActorId(uint value) => Value = value;

        /// <summary>The id as one number.</summary>
        public uint Value { get; }

        /// <summary>Whether this is nobody.</summary>
        public bool IsNone => Value == 0;

#pragma warning disable CS1591 // These mean what they always do.
        public static bool operator ==(ActorId left, ActorId right) => left.Equals(right);
        public static bool operator !=(ActorId left, ActorId right) => !left.Equals(right);
        public bool Equals(ActorId other) => Value == other.Value;
        public override bool Equals(object? obj) => obj is ActorId other && Equals(other);
        public override int GetHashCode() => unchecked((int)Value);
        public override string ToString() => $"actor {Value}";
#pragma warning restore CS1591
    }

    /// <summary>
    /// Identifies one run of an ability, one lasting effect or one grant. The default value is
    /// none.
    /// </summary>
    public readonly struct Handle : IEquatable<Handle>
    {
        internal Handle(ulong value) => Value = value;

        /// <summary>The handle as one number.</summary>
        public ulong Value { get; }

        /// <summary>Whether this is none.</summary>
        public bool IsNone => Value == 0;

#pragma warning disable CS1591 // These mean what they always do.
        public static bool operator ==(Handle left, Handle right) => left.Equals(right);
        public static bool operator !=(Handle left, Handle right) => !left.Equals(right);
        public bool Equals(Handle other) => Value == other.Value;
        public override bool Equals(object? obj) => obj is Handle other && Equals(other);
        public override int GetHashCode() => Value.GetHashCode();
        public override string ToString() => $"handle {Value}";
#pragma warning restore CS1591
    }

    public readonly partial struct Output
    {
        /// <summary><see cref="Id"/> as the kind of id that this output's <see cref="Type"/> documents.</summary>
        public T IdAs<T>() where T : unmanaged, IDefinitionId => Rules.FromValue<T>(Id);
    }
}

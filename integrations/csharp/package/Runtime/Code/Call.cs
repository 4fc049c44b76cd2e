using Rollgas.Interop;

namespace Rollgas
{
    /// <summary>
    /// The context that is passed to your action, check, cost or calculation. The actors in it may
    /// have been despawned.
    /// </summary>
    public readonly unsafe ref struct Call
    {
        private readonly RollgasCall raw;
        private readonly Loan? loan;

        internal Call(RollgasCall* raw, Loan loan)
        {
            this.raw = *raw;
            this.loan = loan;
        }

        /// <summary>The ability's owner, or the effect's source.</summary>
        public ActorId Source => new ActorId(raw.source);

        /// <summary>
        /// For an action, the actor that it is done to. Otherwise the effect's or the ability's
        /// target, or the ability's owner if it has no target.
        /// </summary>
        public ActorId Target => new ActorId(raw.target);

        /// <summary>The actor that sent the event that triggered the ability.</summary>
        public ActorId Instigator => new ActorId(raw.instigator);

        /// <summary>The actor that delivered the effect, such as a turret.</summary>
        public ActorId Causer => new ActorId(raw.causer);

        /// <summary>The ability, or none.</summary>
        public AbilityId Ability => new AbilityId(raw.ability);

        /// <summary>
        /// The handle of this run of <see cref="Ability"/>, which may already have ended.
        /// </summary>
        public Handle Execution => new Handle(raw.execution);

        /// <summary>The ability's or the effect's level.</summary>
        public int Level => (int)raw.level;

        /// <summary>The action's or the cost's <c>amount</c>.</summary>
        public Num Amount => new Num(raw.amount);

        /// <summary>The magnitude of the event that triggered the ability.</summary>
        public Num EventMagnitude => new Num(raw.event_magnitude);

        /// <summary>Where the hit landed, or where the ability is aimed.</summary>
        public Vec3? Point => raw.has_point == 0 ? (Vec3?)null : new Vec3(raw.point);

        /// <summary>The value that the call has for <c>caller.Name</c>, or null.</summary>
        public Num? Caller(CallerValueId name)
        {
            RollgasCall call = raw;
            long bits;
            return loan != null && Native.rollgas_call_caller(loan.Sim, &call, name.Value, &bits).IsPresent() ? new Num(bits) : (Num?)null;
        }
    }
}

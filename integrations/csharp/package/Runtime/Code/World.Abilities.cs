using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Requests that an actor be granted an ability. Returns a receipt for
        /// <see cref="Revoke"/>.
        /// </summary>
        public Handle Grant(ActorId actor, AbilityId ability, int level = 1, ButtonId button = default)
        {
            ulong receipt;
            Native.rollgas_world_grant(Pointer, actor.Value, ability.Value, Unsigned(level, nameof(level)), button.Value, &receipt).Check();
            return new Handle(receipt);
        }

        /// <summary>
        /// Requests that an actor be granted an ability set. The actor gets either all of it or
        /// none of it.
        /// </summary>
        public Handle Grant(ActorId actor, AbilitySetId set, int level = 1)
        {
            ulong receipt;
            Native.rollgas_world_grant_set(Pointer, actor.Value, set.Value, Unsigned(level, nameof(level)), &receipt).Check();
            return new Handle(receipt);
        }

        /// <summary>
        /// Requests that a grant be revoked. This removes exactly what that grant gave.
        /// </summary>
        public void Revoke(Handle receipt) => Native.rollgas_world_revoke(Pointer, receipt.Value).Check();

        /// <summary>Requests that an ability start.</summary>
        public void Activate(ActorId actor, AbilityId ability, in Payload payload = default)
        {
            RollgasPayload raw = payload.Raw;
            Native.rollgas_world_activate(Pointer, actor.Value, ability.Value, &raw, SizeOf<RollgasPayload>()).Check();
        }

        /// <summary>
        /// Requests that a running ability commit: pay its costs and start its cooldown.
        /// </summary>
        public void Commit(Handle execution) => Native.rollgas_world_commit(Pointer, execution.Value).Check();

        /// <summary>Requests that a running ability end as completed.</summary>
        public void End(Handle execution) => Native.rollgas_world_end(Pointer, execution.Value).Check();

        /// <summary>
        /// Requests that a running ability be cancelled. This does nothing to one that cannot be
        /// cancelled.
        /// </summary>
        public void Cancel(Handle execution) => Native.rollgas_world_cancel(Pointer, execution.Value).Check();

        /// <summary>
        /// Interrupts an actor, as a hit does. This cancels the ability whose timeline is playing,
        /// and any channel, unless they cannot be cancelled.
        /// </summary>
        public void Interrupt(ActorId actor) => Native.rollgas_world_interrupt(Pointer, actor.Value).Check();

        /// <summary>
        /// Requests that an actor's abilities be aimed at <paramref name="target"/>. This affects
        /// those that are waiting for a target, and those that have not committed yet.
        /// </summary>
        public void AimAt(ActorId actor, ActorId target) =>
            Native.rollgas_world_aim_at(Pointer, actor.Value, target.Value).Check();

        /// <summary>
        /// Requests that an actor's abilities be aimed at <paramref name="point"/>. This affects
        /// those that are waiting for a target, and those that have not committed yet.
        /// </summary>
        public void AimAt(ActorId actor, Vec3 point)
        {
            RollgasVec3 raw = point.Raw;
            Native.rollgas_world_aim_at_point(Pointer, actor.Value, &raw).Check();
        }

        /// <summary>
        /// Requests that a named hit be delivered from the payload's source, in the way that its
        /// definition says, such as by a projectile or a ray.
        /// </summary>
        public void Deliver(HitId hit, in Payload payload = default)
        {
            RollgasPayload raw = payload.Raw;
            Native.rollgas_world_deliver(Pointer, hit.Value, &raw, SizeOf<RollgasPayload>()).Check();
        }

        /// <summary>
        /// Requests that a named hit from the payload's source be resolved on an actor. Use it when
        /// your own physics has found the contact.
        /// </summary>
        public void Hit(ActorId actor, HitId hit, in Payload payload = default)
        {
            RollgasPayload raw = payload.Raw;
            Native.rollgas_world_hit(Pointer, actor.Value, hit.Value, &raw, SizeOf<RollgasPayload>()).Check();
        }
    }
}

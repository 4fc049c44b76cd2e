using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    public sealed unsafe partial class World
    {
        /// <summary>Requests that an actor be given an ability, and gives a receipt to revoke.</summary>
        public Handle Grant(ActorId actor, AbilityId ability, int level = 1, ButtonId button = default)
        {
            ulong receipt;
            Native.rollgas_world_grant(Pointer, actor.Value, ability.Value, Unsigned(level, nameof(level)), button.Value, &receipt).Check();
            return new Handle(receipt);
        }

        /// <summary>Requests that an actor be given all of an ability set, or none of it.</summary>
        public Handle Grant(ActorId actor, AbilitySetId set, int level = 1)
        {
            ulong receipt;
            Native.rollgas_world_grant_set(Pointer, actor.Value, set.Value, Unsigned(level, nameof(level)), &receipt).Check();
            return new Handle(receipt);
        }

        /// <summary>Requests that exactly what a grant gave be taken back.</summary>
        public void Revoke(Handle receipt) => Native.rollgas_world_revoke(Pointer, receipt.Value).Check();

        /// <summary>Requests that an ability start.</summary>
        public void Activate(ActorId actor, AbilityId ability, in Payload payload = default)
        {
            RollgasPayload raw = payload.Raw;
            Native.rollgas_world_activate(Pointer, actor.Value, ability.Value, &raw, SizeOf<RollgasPayload>()).Check();
        }

        /// <summary>Requests that a running ability pay and start its cooldown.</summary>
        public void Commit(Handle execution) => Native.rollgas_world_commit(Pointer, execution.Value).Check();

        /// <summary>Requests that a running ability end as completed.</summary>
        public void End(Handle execution) => Native.rollgas_world_end(Pointer, execution.Value).Check();

        /// <summary>Requests that a running ability be cancelled, unless it cannot be.</summary>
        public void Cancel(Handle execution) => Native.rollgas_world_cancel(Pointer, execution.Value).Check();

        /// <summary>Cancels the ability whose timeline is playing, as a hit does.</summary>
        public void Interrupt(ActorId actor) => Native.rollgas_world_interrupt(Pointer, actor.Value).Check();

        /// <summary>Requests that the abilities which wait for a target take this actor.</summary>
        public void AimAt(ActorId actor, ActorId target) =>
            Native.rollgas_world_aim_at(Pointer, actor.Value, target.Value).Check();

        /// <summary>Requests that the abilities which wait for a target take this place.</summary>
        public void AimAt(ActorId actor, Vec3 point)
        {
            RollgasVec3 raw = point.Raw;
            Native.rollgas_world_aim_at_point(Pointer, actor.Value, &raw).Check();
        }

        /// <summary>Requests a named hit from the payload's source, delivered as its definition says.</summary>
        public void Deliver(HitId hit, in Payload payload = default)
        {
            RollgasPayload raw = payload.Raw;
            Native.rollgas_world_deliver(Pointer, hit.Value, &raw, SizeOf<RollgasPayload>()).Check();
        }

        /// <summary>Requests that a named hit from the payload's source, which your own physics found, be resolved on an actor.</summary>
        public void Hit(ActorId actor, HitId hit, in Payload payload = default)
        {
            RollgasPayload raw = payload.Raw;
            Native.rollgas_world_hit(Pointer, actor.Value, hit.Value, &raw, SizeOf<RollgasPayload>()).Check();
        }
    }
}

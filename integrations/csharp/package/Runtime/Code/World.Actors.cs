using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Spawns an actor, with a body if you pass a <paramref name="position"/>. Returns null if
        /// there is no room.
        /// </summary>
        public ActorId? Spawn(ActorKindId kind, Vec3? position = null, Angle facing = default, int? team = null, ActorId summoner = default)
        {
            RollgasVec3 place = position.GetValueOrDefault().Raw;
            uint actor;
            RollgasStatus status = Native.rollgas_world_spawn(
                Pointer, kind.Value, position.HasValue ? &place : null, facing.Bits, Team(team), summoner.Value, &actor);
            return status.IsPresent() ? new ActorId(actor) : (ActorId?)null;
        }

        /// <summary>
        /// Requests that an actor be despawned. The game actor and the players' actors cannot be.
        /// </summary>
        public void Despawn(ActorId actor) => Native.rollgas_world_despawn(Pointer, actor.Value).Check();

        /// <summary>Requests a new body for an actor, dead or alive, at a spawn point.</summary>
        public void Respawn(ActorId actor) => Native.rollgas_world_respawn(Pointer, actor.Value).Check();

        /// <summary>Sets whether an actor accepts input.</summary>
        public void SetReady(ActorId actor, bool isReady) =>
            Native.rollgas_world_set_ready(Pointer, actor.Value, Byte(isReady)).Check();

        /// <summary>Sets an actor's team. Null is no team.</summary>
        public void SetTeam(ActorId actor, int? team) => Native.rollgas_world_set_team(Pointer, actor.Value, Team(team)).Check();

        /// <summary>
        /// Sets an actor's input, as a bot would. The actor holds that pad until you set another.
        /// </summary>
        public void SetPad(ActorId actor, Pad pad)
        {
            RollgasPad raw = pad.Raw;
            Native.rollgas_world_set_pad(Pointer, actor.Value, &raw, SizeOf<RollgasPad>()).Check();
        }

        /// <summary>
        /// Puts an actor in hitstop, which stops its own clock for the next
        /// <paramref name="frames"/>.
        /// </summary>
        public void Freeze(ActorId actor, int frames) =>
            Native.rollgas_world_freeze(Pointer, actor.Value, Unsigned(frames, nameof(frames))).Check();

        /// <summary>
        /// Stops an actor from starting abilities for <paramref name="frames"/>, as a stun does.
        /// Its activations are refused as stunned. The time runs on the actor's own clock, so
        /// hitstop pauses it.
        /// </summary>
        public void Bar(ActorId actor, int frames) =>
            Native.rollgas_world_bar(Pointer, actor.Value, Unsigned(frames, nameof(frames))).Check();

        /// <summary>Teleports an actor at once. An actor with no body is given one.</summary>
        public void Place(ActorId actor, Vec3 position, Angle facing)
        {
            RollgasVec3 raw = position.Raw;
            Native.rollgas_world_place(Pointer, actor.Value, &raw, facing.Bits).Check();
        }

        /// <summary>Removes an actor's body, and everything that its pawn gave it.</summary>
        public void RemoveBody(ActorId actor) => Native.rollgas_world_remove_body(Pointer, actor.Value).Check();

        /// <summary>
        /// Sets an actor's pawn, which defines its body, abilities and items. A body that is
        /// already in play keeps its old pawn until it respawns.
        /// </summary>
        public void SetPawn(ActorId actor, PawnId pawn) =>
            Native.rollgas_world_set_pawn(Pointer, actor.Value, pawn.Value).Check();

        /// <summary>
        /// Gives an actor an item, or refills the item if the actor already carries it.
        /// </summary>
        public void GiveItem(ActorId actor, ItemId item) =>
            Native.rollgas_world_give_item(Pointer, actor.Value, item.Value).Check();

        /// <summary>Requests that a carried item be equipped.</summary>
        public void Equip(ActorId actor, ItemId item) => Native.rollgas_world_equip(Pointer, actor.Value, item.Value).Check();

        /// <summary>Requests that a carried item be unequipped.</summary>
        public void Unequip(ActorId actor, ItemId item) =>
            Native.rollgas_world_unequip(Pointer, actor.Value, item.Value).Check();

        /// <summary>Adds to a team's score, while a mode is loaded and the match is undecided.</summary>
        public void AddScore(int team, int points) =>
            Native.rollgas_world_add_score(Pointer, Unsigned(team, nameof(team)), points).Check();

        /// <summary>
        /// Requests a change to another mode at the start of the next frame. The default id is no
        /// mode.
        /// </summary>
        public void LoadMode(ModeId mode) => Native.rollgas_world_load_mode(Pointer, mode.Value).Check();

        private static int Team(int? team) => team is int number ? (int)Unsigned(number, nameof(team)) : -1;
    }
}

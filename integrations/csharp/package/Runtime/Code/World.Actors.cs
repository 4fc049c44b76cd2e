using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    public sealed unsafe partial class World
    {
        /// <summary>Adds an actor, with a body if it has a <paramref name="position"/>. It gives null if there is no room.</summary>
        public ActorId? Spawn(ActorKindId kind, Vec3? position = null, Angle facing = default, int? team = null, ActorId summoner = default)
        {
            RollgasVec3 place = position.GetValueOrDefault().Raw;
            uint actor;
            RollgasStatus status = Native.rollgas_world_spawn(
                Pointer, kind.Value, position.HasValue ? &place : null, facing.Bits, Team(team), summoner.Value, &actor);
            return status.IsPresent() ? new ActorId(actor) : (ActorId?)null;
        }

        /// <summary>Requests that an actor leave the match. The game's and the players' actors cannot.</summary>
        public void Despawn(ActorId actor) => Native.rollgas_world_despawn(Pointer, actor.Value).Check();

        /// <summary>Requests a new body for an actor, dead or alive, at a spawn point.</summary>
        public void Respawn(ActorId actor) => Native.rollgas_world_respawn(Pointer, actor.Value).Check();

        /// <summary>Says whether an actor takes input.</summary>
        public void SetReady(ActorId actor, bool isReady) =>
            Native.rollgas_world_set_ready(Pointer, actor.Value, Byte(isReady)).Check();

        /// <summary>Moves an actor to a team, or to none.</summary>
        public void SetTeam(ActorId actor, int? team) => Native.rollgas_world_set_team(Pointer, actor.Value, Team(team)).Check();

        /// <summary>Holds a pad for an actor, as a bot would, until it is set again.</summary>
        public void SetPad(ActorId actor, Pad pad)
        {
            RollgasPad raw = pad.Raw;
            Native.rollgas_world_set_pad(Pointer, actor.Value, &raw, SizeOf<RollgasPad>()).Check();
        }

        /// <summary>Stops an actor's own clock, as hitstop does.</summary>
        public void Freeze(ActorId actor, int frames) =>
            Native.rollgas_world_freeze(Pointer, actor.Value, Unsigned(frames, nameof(frames))).Check();

        /// <summary>Refuses an actor's activations as stunned, for so many frames of its own time.</summary>
        public void Bar(ActorId actor, int frames) =>
            Native.rollgas_world_bar(Pointer, actor.Value, Unsigned(frames, nameof(frames))).Check();

        /// <summary>Puts an actor somewhere at once. If it has no body it gets one.</summary>
        public void Place(ActorId actor, Vec3 position, Angle facing)
        {
            RollgasVec3 raw = position.Raw;
            Native.rollgas_world_place(Pointer, actor.Value, &raw, facing.Bits).Check();
        }

        /// <summary>Takes away an actor's body, with all that its pawn brought.</summary>
        public void RemoveBody(ActorId actor) => Native.rollgas_world_remove_body(Pointer, actor.Value).Check();

        /// <summary>Gives an actor its pawn. A body that is in play keeps its own until it respawns.</summary>
        public void SetPawn(ActorId actor, PawnId pawn) =>
            Native.rollgas_world_set_pawn(Pointer, actor.Value, pawn.Value).Check();

        /// <summary>Gives an item, or refills one that is carried.</summary>
        public void GiveItem(ActorId actor, ItemId item) =>
            Native.rollgas_world_give_item(Pointer, actor.Value, item.Value).Check();

        /// <summary>Requests that a carried item be equipped.</summary>
        public void Equip(ActorId actor, ItemId item) => Native.rollgas_world_equip(Pointer, actor.Value, item.Value).Check();

        /// <summary>Requests that a carried item be taken off.</summary>
        public void Unequip(ActorId actor, ItemId item) =>
            Native.rollgas_world_unequip(Pointer, actor.Value, item.Value).Check();

        /// <summary>Adds to a team's score, while a mode is loaded and the match is undecided.</summary>
        public void AddScore(int team, int points) =>
            Native.rollgas_world_add_score(Pointer, Unsigned(team, nameof(team)), points).Check();

        /// <summary>Requests a change to another mode, or to none, as the next frame begins.</summary>
        public void LoadMode(ModeId mode) => Native.rollgas_world_load_mode(Pointer, mode.Value).Check();

        private static int Team(int? team) => team is int number ? (int)Unsigned(number, nameof(team)) : -1;
    }
}

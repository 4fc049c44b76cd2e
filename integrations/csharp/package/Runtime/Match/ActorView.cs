using System;
using Rollgas.Interop;
using static Rollgas.Interop.Calls;

namespace Rollgas
{
    /// <summary>
    /// Reads one actor, as it is at the time of each call. Methods that return a list use their
    /// buffer as those of <see cref="View"/> do.
    /// </summary>
    public readonly unsafe partial struct ActorView
    {
        private readonly View view;

        internal ActorView(View view, ActorId id) => (this.view, Id) = (view, id);

        /// <summary>The actor.</summary>
        public ActorId Id { get; }

        /// <summary>Its kind, player and team, and whether it can act.</summary>
        public ActorInfo Info
        {
            get
            {
                RollgasActor raw;
                Native.rollgas_actor(Sim, Id.Value, &raw, SizeOf<RollgasActor>()).Check();
                return new ActorInfo(raw);
            }
        }

        /// <summary>Its body, or null if it has none, as while it waits to respawn.</summary>
        public Body? Body
        {
            get
            {
                RollgasBody raw;
                return Native.rollgas_body(Sim, Id.Value, &raw, SizeOf<RollgasBody>()).IsPresent() ? new Body(raw) : (Body?)null;
            }
        }

        /// <summary>Its animation, or null if none of its abilities is playing a timeline.</summary>
        public AnimationInfo? Animation
        {
            get
            {
                RollgasAnimation raw;
                bool isPlaying = Native.rollgas_animation(Sim, Id.Value, &raw, SizeOf<RollgasAnimation>()).IsPresent();
                return Decoded(isPlaying ? new AnimationInfo(raw, view.Rules.Strings) : (AnimationInfo?)null);
            }
        }

        private SimHandle Sim => (view ?? throw new InvalidOperationException("Get an ActorView from View.Actor.")).Handle;

        /// <summary>
        /// Gets an attribute's current value, or 0 if the actor does not have the attribute.
        /// </summary>
        public Num Attribute(AttributeId attribute)
        {
            long bits;
            Native.rollgas_attribute(Sim, Id.Value, attribute.Value, &bits).Check();
            return new Num(bits);
        }

        /// <summary>The game's own state for this actor. See <see cref="GameCode.WithActorState"/>.</summary>
        public T State<T>() where T : unmanaged
        {
            T state;
            Native.rollgas_actor_state(Sim, Id.Value, &state, Sim.Code.ActorStateSize<T>()).Check();
            return state;
        }

        /// <summary>
        /// Whether the actor has this tag or one below it, as <c>State.Stunned</c> is below
        /// <c>State</c>.
        /// </summary>
        public bool Has(TagId tag)
        {
            byte has;
            Native.rollgas_has_tag(Sim, Id.Value, tag.Value, &has).Check();
            return has != 0;
        }

        /// <summary>An ability's cooldown, or null if the rules give it none.</summary>
        public Cooldown? Cooldown(AbilityId ability)
        {
            RollgasCooldown raw;
            RollgasStatus status = Native.rollgas_cooldown(Sim, Id.Value, ability.Value, &raw, SizeOf<RollgasCooldown>());
            return status.IsPresent() ? new Cooldown(raw) : (Cooldown?)null;
        }

        /// <summary>Every attribute that it has.</summary>
        public ReadOnlySpan<AttributeValue> Attributes(Span<AttributeValue> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_attributes(it.Sim, it.Id.Value, (RollgasAttribute*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>The tags that it holds, without their parents.</summary>
        public ReadOnlySpan<TagCount> Tags(Span<TagCount> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_tags(it.Sim, it.Id.Value, (RollgasTag*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>Its stat tags that are above zero, such as ammunition.</summary>
        public ReadOnlySpan<TagCount> Stats(Span<TagCount> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_stats(it.Sim, it.Id.Value, (RollgasTag*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>Its lasting effects, oldest first.</summary>
        public ReadOnlySpan<ActiveEffect> Effects(Span<ActiveEffect> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_effects(it.Sim, it.Id.Value, (RollgasEffect*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>
        /// The lasting cues that are playing on the actor. Use it to start their sounds and visuals
        /// when you missed their start, such as after joining a running match.
        /// </summary>
        public ReadOnlySpan<LastingCue> LastingCues(Span<LastingCue> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_lasting_cues(it.Sim, it.Id.Value, (RollgasLastingCue*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>Its hurtboxes on this frame, then its pushbox, and then any throw boxes of its own.</summary>
        public ReadOnlySpan<BodyBox> Boxes(Span<BodyBox> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_boxes(it.Sim, it.Id.Value, (RollgasBox*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>
        /// The hitboxes that are active on this frame in the timeline section that the actor is
        /// playing.
        /// </summary>
        public ReadOnlySpan<Shape> Hitboxes(Span<Shape> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_hitboxes(it.Sim, it.Id.Value, (RollgasShape*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>
        /// The navmesh for the size of the actor's body. There is one only for a body that an
        /// <c>ai</c> can walk with.
        /// </summary>
        public ReadOnlySpan<NavPolygon> Navmesh(Span<NavPolygon> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_navmesh(it.Sim, it.Id.Value, (RollgasNavPolygon*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>The next few corners of the path that its AI is following.</summary>
        public ReadOnlySpan<Vec3> Path(Span<Vec3> buffer = default) =>
            Lists.Read(buffer, this, static (it, list) =>
                Native.rollgas_path(it.Sim, it.Id.Value, (RollgasVec3*)list.Data, list.Size, list.Capacity, list.Count));

        /// <summary>
        /// Runs the built-in character controller, and returns where the actor's body would end up.
        /// Nothing is moved. Returns null if the actor has no body.
        /// </summary>
        public Footing? Slide(in Stride stride)
        {
            RollgasStride given = stride.Raw;
            RollgasFooting raw;
            RollgasStatus status = Native.rollgas_slide(Sim, Id.Value, &given, SizeOf<RollgasStride>(), &raw, SizeOf<RollgasFooting>());
            return status.IsPresent() ? new Footing(raw) : (Footing?)null;
        }

        /// <summary>Keeps the native match, which holds a record's text, from being finalized until that is decoded.</summary>
        private T Decoded<T>(T record)
        {
            GC.KeepAlive(view);
            return record;
        }
    }
}

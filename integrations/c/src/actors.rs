//! Reading actors: what a renderer and a HUD need.

use rollgas::{ActorId, ActorView, Named, bytemuck::Pod, views};

use crate::host::{Hooks, RollgasSim, view};
use crate::memory::{put, put_list, put_record};
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::*;

pub(crate) fn find(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
) -> Fallible<ActorView<'_, Hooks>> {
    view(sim)?.actor(ActorId::from_bits(actor)).ok_or_else(|| {
        RollgasStatus::UnknownActor.because(format_args!("the match has no actor {actor}"))
    })
}

pub(crate) fn named<I: Named + Pod>(sim: Option<&RollgasSim>, id: RollgasId) -> Fallible<I> {
    known(view(sim)?.catalog(), id)
}

/// Something in the match: a player, a bot, a door or a pickup.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasActor {
    pub id: RollgasActorId,
    pub kind: RollgasId,
    /// The player who controls the actor, or -1.
    pub player: i32,
    /// The actor's team, or -1.
    pub team: i32,
    pub level: u32,
    /// Whether the actor accepts input.
    pub ready: bool,
    /// Whether the actor's clock is stopped, as in hitstop.
    pub frozen: bool,
    /// Whether the actor is frozen, or in hitstun or blockstun.
    pub stunned: bool,
    /// Whether the actor has the game's `dead_tag`.
    pub dead: bool,
    /// The actor whose `spawn` action made this one, or 0.
    pub summoner: RollgasActorId,
    /// Whether this is a player's actor whose seat is empty, because the player is away.
    pub seat_empty: bool,
    pub reserved: [u8; 3],
}

impl From<ActorView<'_, Hooks>> for RollgasActor {
    fn from(actor: ActorView<'_, Hooks>) -> Self {
        Self {
            id: actor.id().to_bits(),
            kind: maybe_id(actor.kind()),
            player: actor.player().map_or(-1, |it| it.0.into()),
            team: actor.team().map_or(-1, |it| it.0.into()),
            level: actor.level().into(),
            ready: actor.is_ready(),
            frozen: actor.is_frozen(),
            stunned: actor.is_stunned(),
            dead: actor.is_dead(),
            summoner: maybe_actor(actor.summoner()),
            seat_empty: actor.is_seat_empty(),
            reserved: [0; 3],
        }
    }
}

/// The kind of stun that a body is in.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum RollgasStun {
    None = 0,
    Other = 1,
    Hit = 2,
    Block = 3,
    Launched = 4,
    Down = 5,
}

/// An actor's body, as an upright cylinder. Draw it by interpolating from `previous` to `position`,
/// unless it was `teleported`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasBody {
    /// The position of the body's feet.
    pub position: RollgasVec3,
    /// The position one step ago.
    pub previous: RollgasVec3,
    /// The velocity in the air, in metres per frame. It is zero on the ground.
    pub velocity: RollgasVec3,
    pub radius: RollgasNum,
    /// The current height, which crouching lowers.
    pub height: RollgasNum,
    pub facing: RollgasAngle,
    pub previous_facing: RollgasAngle,
    pub stun: RollgasStun,
    /// The lock-on target, or 0.
    pub lock: RollgasActorId,
    pub teleported: bool,
    pub airborne: bool,
    pub crouching: bool,
    /// Whether the body is a ghost: it neither pushes nor is pushed, and hits pass through it.
    pub ghost: bool,
    /// Whether the body is off the stage, like a partner who waits to be tagged in. Do not draw it.
    pub benched: bool,
    pub reserved: [u8; 7],
    /// Where to draw the reticle, while there is a `lock`.
    pub lock_point: RollgasVec3,
    /// The tag of the part that is locked on to, or 0.
    pub lock_part: RollgasId,
    /// The actor whose grab holds this body, or 0.
    pub held_by: RollgasActorId,
    /// The interactable that this actor would use now, or 0.
    pub focus: RollgasActorId,
    /// In a side-on game, the direction that is to the right on screen.
    pub axis: RollgasAngle,
    pub reserved_2: u16,
}

impl From<views::Body> for RollgasBody {
    fn from(body: views::Body) -> Self {
        Self {
            position: body.position.into(),
            previous: body.previous.into(),
            velocity: body.velocity.into(),
            radius: body.radius.to_bits(),
            height: body.height.to_bits(),
            facing: body.facing.to_bits(),
            previous_facing: body.previous_facing.to_bits(),
            stun: match body.stun {
                None => RollgasStun::None,
                Some(views::Stun::Hit) => RollgasStun::Hit,
                Some(views::Stun::Block) => RollgasStun::Block,
                Some(views::Stun::Launched) => RollgasStun::Launched,
                Some(views::Stun::Down) => RollgasStun::Down,
                Some(_) => RollgasStun::Other,
            },
            lock: maybe_actor(body.lock),
            teleported: body.teleported,
            airborne: body.airborne,
            crouching: body.crouching,
            ghost: body.ghost,
            benched: body.benched,
            reserved: [0; 7],
            lock_point: body.lock_point.unwrap_or_default().into(),
            lock_part: maybe_id(body.lock_part),
            held_by: maybe_actor(body.held_by),
            focus: maybe_actor(body.focus),
            axis: body.axis.to_bits(),
            reserved_2: 0,
        }
    }
}

/// The timeline section that an actor is playing. Set your animation clip's time from this on every
/// frame, and do not let the clip play by itself.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasAnimation {
    /// The section's name.
    pub section: RollgasText,
    /// The section's `animation`: the clip to show.
    pub animation: RollgasText,
    /// The handle of this run of the ability. A new handle means that the ability started again.
    pub execution: RollgasHandle,
    /// How many frames of the section have been played.
    pub position: RollgasNum,
    /// The value of `position` one step ago. Blend from this to `position`.
    pub previous: RollgasNum,
    /// The play rate. Hitstop does not change it.
    pub rate: RollgasNum,
    pub ability: RollgasId,
    pub timeline: RollgasId,
    /// The current frame of the section, counted from 1.
    pub frame: u32,
    /// The section's length in frames.
    pub length: u32,
}

impl From<views::Animation<'_>> for RollgasAnimation {
    fn from(playing: views::Animation<'_>) -> Self {
        Self {
            section: playing.section.into(),
            animation: playing.animation.into(),
            execution: handle(playing.execution),
            position: playing.position.to_bits(),
            previous: playing.previous.to_bits(),
            rate: playing.rate.to_bits(),
            ability: id(playing.ability),
            timeline: id(playing.timeline),
            frame: playing.frame.into(),
            length: playing.length.0,
        }
    }
}

/// One attribute of one actor.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasAttribute {
    /// The base value, which instant and periodic effects change.
    pub base: RollgasNum,
    /// The base value with every active modifier applied.
    pub current: RollgasNum,
    pub attribute: RollgasId,
    pub reserved: u32,
}

/// One tag that an actor holds.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasTag {
    pub tag: RollgasId,
    /// The number of sources that grant the tag.
    pub count: u32,
}

/// An effect with a duration that is on an actor, such as a buff or a poison.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasEffect {
    pub handle: RollgasHandle,
    pub effect: RollgasId,
    /// The actor that last applied the effect.
    pub source: RollgasActorId,
    /// The effect's full duration in frames, or ROLLGAS_FOREVER.
    pub duration: u32,
    /// The frames left, or ROLLGAS_FOREVER.
    pub remaining: u32,
    pub level: u32,
    pub stacks: u16,
    /// False while the effect is inhibited, which means that its `ongoing_requires` has switched it
    /// off.
    pub in_force: bool,
    pub reserved: u8,
    /// How much more the effect can absorb, if it is a shield.
    pub shield: RollgasNum,
    /// How far the effect reaches, if it is an aura.
    pub aura_radius: RollgasNum,
}

/// An ability's cooldown.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasCooldown {
    /// The number of charges that are ready.
    pub charges: u32,
    /// The frames until the next charge is ready; 0 when all are.
    pub remaining: u32,
    /// The full cooldown of the charge that is recovering; 0 when all are ready.
    pub length: u32,
}

/// A cue that an effect or a running ability keeps playing.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasLastingCue {
    pub tag: RollgasId,
    pub source: RollgasActorId,
    pub ability: RollgasId,
}

/// Lists every actor except the game actor, which represents the match itself. The players' actors
/// come first, in player order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_actors(
    sim: Option<&RollgasSim>,
    out: *mut RollgasActor,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = view(sim)?.actors().map(RollgasActor::from);
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Reads one actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_actor(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasActor,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let record = Some(find(sim, actor)?.into());
        unsafe { put_record(out, size, record) }
    })
}

/// Reads an actor's body. Returns ABSENT if it has none, such as while it waits to respawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_body(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasBody,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let record = find(sim, actor)?.body().map(RollgasBody::from);
        unsafe { put_record(out, size, record) }
    })
}

/// Reads an actor's animation. Returns ABSENT if none of its abilities is playing a timeline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_animation(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasAnimation,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let record = find(sim, actor)?.animation().map(RollgasAnimation::from);
        unsafe { put_record(out, size, record) }
    })
}

/// Gets an attribute's current value, or 0 if the actor does not have the attribute.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_attribute(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    attribute: RollgasId,
    out: *mut RollgasNum,
) -> RollgasStatus {
    guard(|| unsafe { put(out, find(sim, actor)?.attribute(named(sim, attribute)?).to_bits()) })
}

/// Lists an actor's attributes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_attributes(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasAttribute,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.attributes().map(|it| RollgasAttribute {
            base: it.base.to_bits(),
            current: it.current.to_bits(),
            attribute: id(it.attribute),
            reserved: 0,
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Gets whether an actor has this tag or one below it, as `State.Stunned` is below `State`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_has_tag(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    tag: RollgasId,
    out: *mut bool,
) -> RollgasStatus {
    guard(|| unsafe { put(out, find(sim, actor)?.has(named(sim, tag)?)) })
}

/// Lists an actor's tags, without their parent tags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_tags(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasTag,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records =
            find(sim, actor)?.tags().map(|it| RollgasTag { tag: id(it.tag), count: it.count });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Lists an actor's stat tags (counters, such as ammunition) that are above zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_stats(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasTag,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records =
            find(sim, actor)?.stats().map(|(tag, count)| RollgasTag { tag: id(tag), count });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Lists an actor's lasting effects, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_effects(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasEffect,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.effects().map(|it| RollgasEffect {
            handle: handle(it.handle),
            effect: id(it.effect),
            source: it.source.to_bits(),
            duration: frames_or_forever(it.duration),
            remaining: frames_or_forever(it.remaining),
            level: it.level.into(),
            stacks: it.stacks,
            in_force: it.in_force,
            reserved: 0,
            shield: it.shield.unwrap_or_default().to_bits(),
            aura_radius: it.aura_radius.unwrap_or_default().to_bits(),
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Reads an ability's cooldown. Returns ABSENT if the ability has none in the rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_cooldown(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    ability: RollgasId,
    out: *mut RollgasCooldown,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let record = find(sim, actor)?.cooldown(named(sim, ability)?).map(|it| RollgasCooldown {
            charges: it.charges.into(),
            remaining: it.remaining.0,
            length: it.length.0,
        });
        unsafe { put_record(out, size, record) }
    })
}

/// Lists the lasting cues that are playing on an actor. Use it to start their sounds and visuals
/// when you missed their start, such as after joining a running match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_lasting_cues(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasLastingCue,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.cues().map(|it| RollgasLastingCue {
            tag: id(it.tag),
            source: it.source.to_bits(),
            ability: maybe_id(it.ability),
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

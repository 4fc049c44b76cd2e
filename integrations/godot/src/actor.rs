//! Reads one actor.

use godot::prelude::*;
use rollgas::math::Num;
use rollgas::{ActorId, ActorView, Catalog};

use crate::convert::{
    actor_number, id, name, player_number, record, seconds, seconds_or_infinity, vector, yaw,
};
use crate::stage::SharedStage;

/// A read-only view of one actor, which always shows the present frame. Times are in seconds. Once
/// the actor is gone, every method returns zero, false or an empty value. A name that is not in the
/// rules is logged as an error.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct RollgasActor {
    stage: SharedStage,
    id: ActorId,
}

#[godot_api]
impl RollgasActor {
    /// The actor's id, by which cues and other actors refer to it.
    #[func]
    fn get_id(&self) -> i64 {
        actor_number(self.id)
    }

    /// Whether the actor is still in the match.
    #[func]
    fn exists(&self) -> bool {
        self.read(|_, _| true)
    }

    /// The actor's kind, which is empty if it has none.
    #[func]
    fn get_kind(&self) -> StringName {
        self.read(|actor, catalog| name(catalog, actor.kind()))
    }

    /// The player who controls the actor, or -1.
    #[func]
    fn get_player(&self) -> i32 {
        player_number(self.read(|actor, _| actor.player()))
    }

    /// The actor's team, or -1.
    #[func]
    fn get_team(&self) -> i32 {
        self.read(|actor, _| actor.team()).map_or(-1, |it| it.0.into())
    }

    /// The actor's level.
    #[func]
    fn get_level(&self) -> i64 {
        self.read(|actor, _| actor.level().into())
    }

    /// Whether the actor holds the rules' `dead_tag`.
    #[func]
    fn is_dead(&self) -> bool {
        self.read(|actor, _| actor.is_dead())
    }

    /// Whether this is a player's actor whose seat is empty, because the player is away.
    #[func]
    fn is_seat_empty(&self) -> bool {
        self.read(|actor, _| actor.is_seat_empty())
    }

    /// How fast the actor's clock runs: 1, less in slow motion, and 0 in hitstop.
    #[func]
    fn get_time_rate(&self) -> f64 {
        self.read(|actor, _| if actor.is_frozen() { 0.0 } else { actor.time_rate().to_f64() })
    }

    /// An attribute's current value.
    #[func]
    fn get_attribute(&self, attribute: StringName) -> f64 {
        self.find(|actor, catalog| Some(actor.attribute(id(catalog, &attribute)?).to_f64()))
    }

    /// The bars in the rules' `game.bars` whose attributes the actor has. Each has an `attribute`,
    /// a `value` and a `max`. With no upper bound, `max` is `INF`.
    #[func]
    fn get_bars(&self) -> Array<VarDictionary> {
        self.read(|actor, catalog| {
            let records = actor.bars().map(|it| {
                record! {
                    attribute: name(catalog, Some(it.attribute)),
                    value: it.value.to_f64(),
                    max: it.max.map_or(f64::INFINITY, Num::to_f64),
                }
            });
            records.collect()
        })
    }

    /// Whether the actor holds this tag or one below it.
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        self.find(|actor, catalog| Some(actor.has(id(catalog, &tag)?)))
    }

    /// The tags that the actor holds, without their parents.
    #[func]
    fn get_tags(&self) -> PackedStringArray {
        self.read(|actor, catalog| {
            actor.tags().map(|it| GString::from(catalog.name(it.tag))).collect()
        })
    }

    /// A stat tag's count, such as ammunition.
    #[func]
    fn get_stat(&self, tag: StringName) -> i64 {
        self.find(|actor, catalog| Some(actor.stat(id(catalog, &tag)?).into()))
    }

    /// The lasting effects, oldest first, each with its `name`, `source`, `stacks`, `in_force`,
    /// `shield`, `duration` and `remaining`. An infinite one's times are `INF`.
    #[func]
    fn get_effects(&self) -> Array<VarDictionary> {
        self.read(|actor, catalog| {
            let records = actor.effects().map(|it| {
                record! {
                    name: name(catalog, Some(it.effect)),
                    source: actor_number(it.source),
                    stacks: it.stacks,
                    in_force: it.in_force,
                    shield: it.shield.map_or(0.0, Num::to_f64),
                    duration: seconds_or_infinity(catalog, it.duration),
                    remaining: seconds_or_infinity(catalog, it.remaining),
                }
            });
            records.collect()
        })
    }

    /// The abilities, each with its `name`, `level` and `button`, and whether it `is_running`.
    #[func]
    fn get_abilities(&self) -> Array<VarDictionary> {
        self.read(|actor, catalog| {
            let records = actor.abilities().map(|it| {
                record! {
                    name: name(catalog, Some(it.ability)),
                    level: it.level,
                    button: name(catalog, it.input),
                    is_running: actor.is_running(it.ability),
                }
            });
            records.collect()
        })
    }

    /// An ability's cooldown: the number of `charges` that are ready, the seconds `remaining` until
    /// the next one, and the full `length` of that wait. It is empty if the ability has no
    /// cooldown.
    #[func]
    fn get_cooldown(&self, ability: StringName) -> VarDictionary {
        self.find(|actor, catalog| {
            let cooldown = actor.cooldown(id(catalog, &ability)?)?;
            Some(record! {
                charges: cooldown.charges,
                remaining: seconds(catalog, cooldown.remaining),
                length: seconds(catalog, cooldown.length),
            })
        })
    }

    /// Why an ability could not start now. This is the rules' text for that failure if they have
    /// one, and otherwise an explanation meant for a designer. It is empty if the ability could
    /// start.
    #[func]
    fn why_not(&self, ability: StringName) -> String {
        self.find(|actor, catalog| {
            let ability = id(catalog, &ability)?;
            let refusal = actor.why_not(ability)?;
            let text = catalog.failure_text(ability, &refusal);
            Some(text.map_or_else(|| catalog.explain(ability, &refusal), str::to_owned))
        })
    }

    /// The items, each with its `name`, `equipped`, `magazine`, `reserve` and `reload`. A number
    /// that does not apply is -1.
    #[func]
    fn get_items(&self) -> Array<VarDictionary> {
        self.read(|actor, catalog| {
            let records = actor.items().map(|it| {
                record! {
                    name: name(catalog, Some(it.item)),
                    equipped: it.equipped,
                    magazine: it.magazine.map_or(-1, i64::from),
                    reserve: it.reserve.map_or(-1, i64::from),
                    reload: it.reload.map_or(-1.0, Num::to_f64),
                }
            });
            records.collect()
        })
    }

    /// The actor's `kills`, `deaths`, `killer` and `respawns_in`. The last is in seconds, and is
    /// `INF` unless the actor is waiting to respawn. The dictionary is empty for an actor that
    /// takes no part in the mode.
    #[func]
    fn get_life(&self) -> VarDictionary {
        self.find(|actor, catalog| {
            let life = actor.life()?;
            Some(record! {
                kills: life.kills,
                deaths: life.deaths,
                killer: actor_number(life.killer),
                respawns_in: seconds_or_infinity(catalog, life.respawns_in),
            })
        })
    }

    /// The combos that the actor is being hit by, each with its `attacker` and `hits`.
    #[func]
    fn get_combos(&self) -> Array<VarDictionary> {
        self.read(|actor, _| {
            let combos = actor.combos();
            combos
                .map(|it| record! { attacker: actor_number(it.attacker), hits: it.hits })
                .collect()
        })
    }

    /// The interaction prompt. `thing` is the id of the interactable that the actor would use now,
    /// and `name`, `icon`, `description` and `action` are what to show for it.
    #[func]
    fn get_prompt(&self) -> VarDictionary {
        self.find(|actor, _| {
            let prompt = actor.prompt()?;
            Some(record! {
                thing: actor_number(prompt.thing),
                name: prompt.name,
                icon: prompt.icon,
                description: prompt.description,
                action: prompt.action,
            })
        })
    }

    /// The tags of the lasting cues on the actor. A peer that joins late gets no signals for them.
    #[func]
    fn get_cues(&self) -> PackedStringArray {
        self.read(|actor, catalog| {
            actor.cues().map(|it| GString::from(catalog.name(it.tag))).collect()
        })
    }

    /// Where the actor's feet are on this frame.
    #[func]
    fn get_position(&self) -> Vector3 {
        self.find(|actor, _| Some(vector(actor.body()?.position)))
    }

    /// The direction that the actor faces on this frame.
    #[func]
    fn get_forward(&self) -> Vector3 {
        self.find(|actor, _| Some(vector(actor.body()?.facing.direction())))
    }

    /// The body's `position`, `previous`, `yaw`, `previous_yaw`, `radius`, `height`, `teleported`,
    /// `airborne`, `crouching`, `stunned`, `benched` and `lock`. It is empty without a body. A yaw
    /// is the `rotation.y` of a model that faces +x.
    #[func]
    fn get_body(&self) -> VarDictionary {
        self.find(|actor, _| {
            let body = actor.body()?;
            Some(record! {
                position: vector(body.position),
                previous: vector(body.previous),
                yaw: yaw(body.facing),
                previous_yaw: yaw(body.previous_facing),
                radius: body.radius.to_f64(),
                height: body.height.to_f64(),
                teleported: body.teleported,
                airborne: body.airborne,
                crouching: body.crouching,
                stunned: body.stun.is_some(),
                benched: body.benched,
                lock: actor_number(body.lock),
            })
        })
    }

    /// The timeline section that is playing: its `animation`, `section`, `ability` and `length`.
    /// `position` is the time played so far, and `previous` is that time one frame ago. Times are
    /// in seconds. The dictionary is empty if no section is playing.
    #[func]
    fn get_animation(&self) -> VarDictionary {
        self.find(|actor, catalog| {
            let (playing, rate) = (actor.animation()?, f64::from(catalog.ticks_per_second().0));
            Some(record! {
                animation: StringName::from(playing.animation),
                section: StringName::from(playing.section),
                ability: name(catalog, Some(playing.ability)),
                length: seconds(catalog, playing.length),
                previous: playing.previous.to_f64() / rate,
                position: playing.position.to_f64() / rate,
            })
        })
    }
}

impl RollgasActor {
    pub fn new(stage: SharedStage, id: ActorId) -> Gd<Self> {
        Gd::from_object(Self { stage, id })
    }

    fn read<T: Default>(&self, read: impl FnOnce(ActorView<'_>, &Catalog) -> T) -> T {
        let stage = self.stage.borrow();
        let view = stage.sim().view();
        view.actor(self.id).map(|it| read(it, view.catalog())).unwrap_or_default()
    }

    fn find<T: Default>(&self, read: impl FnOnce(ActorView<'_>, &Catalog) -> Option<T>) -> T {
        self.read(read).unwrap_or_default()
    }
}

//! The fields of a save game's records.
//!
//! The quoted names are the file format, and never change. When the state's layout changes, update
//! the fields on the right. A field that is added reads as zero from older files.

use bytemuck::Zeroable;

use super::archive::{FieldArchive, Saved};
use super::field_text::FieldText;
use crate::base::ids::*;
use crate::base::math::Num;
use crate::data::rules::{Group, Operation};
use crate::state::*;

macro_rules! fields {
    ($archive:ident, $record:expr; $($name:literal $($field:ident).+),* $(,)?) => {
        $($archive.field($name, &mut $record.$($field).+);)*
    };
}

macro_rules! labels {
    ($type:ty: $($name:literal $label:ident),* $(,)?) => { &[$(($name, <$type>::$label)),*] };
}

macro_rules! saved {
    ($($type:ty { $($fields:tt)* } $([$($flags:tt)*])?;)*) => {$(
        impl Saved for $type {
            fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
                fields!(archive, self; $($fields)*);
                $(archive.flags(&mut self.flags, labels!(Self: $($flags)*));)?
            }
        }
    )*};
}

saved! {
    Header { "frame" frame, "seed" seed, "generation" generation, "players" players };

    AttributeValue { "attribute" attribute, "" current, "base" base, "grants" grants }
        ["empty" EMPTY, "full" FULL];
    TagCount { "tag" tag, "count" loose };
    Stat { "tag" tag, "" count };
    KeptValue { "key" key, "keeper" keeper, "" value };
    SetGrant { "set" set, "serial" serial, "tied to" tie.actor, "tie" tie.serial };
    Grant {
        "ability" ability, "serial" serial, "input" input, "level" level, "giver" giver,
        "source" source, "next section" next_section,
    } [
        "retired" RETIRED, "finish on removal" FINISH_ON_REMOVAL, "keep on removal" KEEP_ON_REMOVAL,
        "chained" CHAINED,
    ];
    ActiveEffect {
        "effect" effect, "serial" serial, "stacks" stacks, "level" level, "ends" ends,
        "duration" duration, "next run" next_run, "source" source, "causer" causer,
        "from ability" ability, "tie" tie,
    } ["in force" IN_FORCE, "tied to source" TIED_TO_SOURCE];
    ActiveWait { "run" execution, "index" index, "since" since, "deadline" deadline }
        ["spent" SPENT];
    Playback {
        "run" execution, "section" section, "before" before, "position" position,
        "windows" windows, "jump" jump,
    } ["moved" MOVED, "finished" FINISHED, "hit" HIT, "blocked" BLOCKED];
    Press { "buttons" buttons, "time" time };
    StickMove { "direction" direction, "since" since, "held for" held_for, "pressed" pressed };

    Body {
        "body" definition, "position" position, "previous" previous, "velocity" velocity,
        "facing" facing, "previous facing" previous_facing, "push" push, "push frames" push_frames,
        "pushed by" pushed_by, "knockdown" knockdown, "lock" lock, "focus" focus, "threat" threat,
        "threat lead" threat_lead, "hold" hold,
    } [
        "airborne" AIRBORNE, "crouching" CROUCHING, "hitstun" HITSTUN, "blockstun" BLOCKSTUN,
        "down" DOWN, "has focus" HAS_FOCUS, "launched" LAUNCHED, "teleported" TELEPORTED,
        "struck" STRUCK, "reaching" REACHING,
    ];
    Victim { "victim" victim, "group" group };
    Combo {
        "attacker" attacker, "hits" hits, "moves" moves, "last move" last_move, "penalty" penalty,
        "juggle spent" juggle_spent,
    };
    Life {
        "seat" seat, "pawn" pawn, "stage" stage, "death" death, "died" died, "killer" killer,
        "kills" kills, "deaths" deaths,
    } [
        "seated" SEATED, "of mode" OF_MODE, "death finished" DEATH_FINISHED,
        "respawning" RESPAWNING, "reviving" REVIVING, "dealt team" DEALT_TEAM,
    ];
    Holding { "item" item, "serial" receipt } [
        "from mode" FROM_MODE, "from pawn" FROM_PAWN, "from item" FROM_ITEM, "equipped" EQUIPPED,
        "wanted" WANTED,
    ];
    Match {
        "mode" mode, "next mode" next_mode, "loads at" loads_at, "clock" clock, "winner" winner,
        "next phase" next_phase,
    } ["loaded" LOADED, "decided" DECIDED, "changing" CHANGING];
    Kill { "frame" frame, "killer" killer, "victim" victim };

    Running { "actor" handle.actor, "run" handle.serial, "ability" ability };
    RuleGrant<GrantedAbility> {
        "ability" thing.ability, "giver" giver, "input" thing.input, "level" thing.level,
    };
    RuleGrant<EffectId> { "effect" thing, "giver" giver };
    RuleGrant<AttributeId> { "attribute" thing, "giver" giver };
    RuleGrant<TagId> { "tag" thing, "giver" giver };
}

impl Saved for Actor {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        fields!(archive, self;
            "id" id, "kind" kind, "level" level, "last serial" last_serial, "draws" draws,
            "tied to" tie.actor, "tie" tie.serial, "barred until" barred_until, "lag" clock.lag,
            "frozen after" clock.frozen_after, "frozen until" clock.frozen_until,
            "buttons" pad.buttons, "move x" pad.move_x, "move y" pad.move_y, "keys" pad.keys,
            "aim yaw" pad.aim_yaw, "aim pitch" pad.aim_pitch, "disconnected" pad.disconnected,
            "held" held, "pressed" pressed,
        );
        let labels = labels!(Self:
            "ready" READY, "reads stick" READS_STICK, "reads holds" READS_HOLDS,
            "faces left" FACES_LEFT,
        );
        archive.flags(&mut self.flags, labels);
        let team = serialize_value(archive, "team", self.team());
        self.set_team(team);
    }
}

/// Writes or reads a value that its record exposes through methods, and returns it.
fn serialize_value<T: FieldText>(
    archive: &mut FieldArchive<'_, '_>,
    name: &str,
    mut value: T,
) -> T {
    archive.field(name, &mut value);
    value
}

/// Something that the rules grant an actor through its kind, an ability set or an effect.
#[derive(Clone, Copy, PartialEq, Zeroable)]
pub(super) struct RuleGrant<T> {
    /// The serial of the granting set's receipt or effect; `Serial::NONE` for the actor's kind.
    pub giver: Serial,
    pub thing: T,
}

#[derive(Clone, Copy, PartialEq, Zeroable)]
pub(super) struct GrantedAbility {
    pub ability: AbilityId,
    pub input: Maybe<ButtonId>,
    /// The ability's level; zero means the level of the set or effect that grants it.
    pub level: u16,
}

/// An active effect, and which clock its times are on.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct SavedEffect {
    pub row: ActiveEffect,
    pub on_actor_clock: u8,
}

impl Saved for SavedEffect {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        self.row.serialize(archive);
        fields!(archive, self; "on actor clock" on_actor_clock);
    }
}

/// A held modifier, identified by its attribute and operation, since a patch may reorder an
/// effect's modifiers.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct SavedModifier {
    pub effect: Serial,
    pub attribute: AttributeId,
    pub op: Op,
    /// How many earlier modifiers of the effect have the same attribute and operation.
    pub nth: u16,
    pub value: Num,
}

impl SavedModifier {
    pub const fn op(op: Operation) -> Op {
        Op(op as u16)
    }
}

impl Saved for SavedModifier {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        fields!(archive, self; "attribute" attribute, "keeper" effect, "nth" nth, "" value);
        let ops = [
            ("add", Operation::Add),
            ("multiply", Operation::Multiply),
            ("divide", Operation::Divide),
            ("compound", Operation::Compound),
            ("add final", Operation::AddFinal),
            ("override", Operation::Override),
        ];
        archive.choice("op", &mut self.op, &ops.map(|(label, op)| (label, Self::op(op))));
    }
}

/// A running cooldown. A shared cooldown is saved once for each ability that shares it.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct SavedCooldown {
    pub ability: AbilityId,
    pub row: ActiveCooldown,
}

impl Saved for SavedCooldown {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        fields!(archive, self; "ability" ability, "recharged" row.recharged, "length" row.length);
        archive
            .flags(&mut self.row.flags, labels!(ActiveCooldown: "on actor clock" ON_ACTOR_CLOCK));
    }
}

/// A running ability, with a hash of the structure of its timeline and waits.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct SavedExecution {
    pub row: Execution,
    pub structure_hash: u64,
}

impl Saved for SavedExecution {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        const GROUPS: [Group; 3] = [Group::Independent, Group::Replaceable, Group::Blocking];
        let mut group =
            Op(GROUPS.iter().position(|it| *it == self.row.group()).unwrap_or(0) as u16);
        fields!(archive, self;
            "ability" row.ability, "serial" row.serial, "grant" row.grant, "level" row.level,
            "started" row.started, "ends" row.ends, "next payment" row.next_payment,
            "target" row.target, "instigator" row.instigator, "shape" structure_hash,
        );
        let labels = labels!(Execution:
            "committed" COMMITTED, "cancellable" CANCELLABLE, "paid for hit" PAID_FOR_HIT,
            "has ties" HAS_TIES, "ties others" TIES_OTHERS,
        );
        archive.flags(&mut self.row.flags, labels);
        let labels = [("independent", Op(0)), ("replaceable", Op(1)), ("blocking", Op(2))];
        archive.choice("group", &mut group, &labels);
        self.row.set_group(GROUPS[usize::from(group.0)]);
    }
}

impl Saved for Score {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        self.team = Team(serialize_value(archive, "team", self.team.0));
        fields!(archive, self; "" points);
    }
}

impl Saved for Context {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        fields!(archive, self;
            "source" source, "target" target, "instigator" instigator, "causer" causer,
            "run" execution, "from ability" ability, "level" level,
        );
        archive.values(&mut self.values);
    }
}

impl Saved for Projectile {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        fields!(archive, self;
            "hit" hit, "serial" serial, "position" position, "previous" previous,
            "velocity" velocity, "facing" facing, "age" age, "pierced" pierced, "side" team,
        );
        self.context.serialize(archive);
    }
}

impl Saved for ChangeRequest {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        let asks = labels!(Self: "despawn" DESPAWN, "grant" GRANT, "revoke" REVOKE);
        archive.choice("ask", &mut self.op, asks);
        fields!(archive, self;
            "actor" actor, "source" source, "set" set, "ability" ability, "input" input,
            "level" level, "receipt" receipt, "tied to" tie.actor, "tie" tie.serial,
        );
    }
}

impl Saved for EndRequest {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        self.running.serialize(archive);
        fields!(archive, self; "cancel" cancel);
    }
}

impl Saved for CommitRequest {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        self.running.serialize(archive);
    }
}

impl Saved for ActivationRequest {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        fields!(archive, self; "ability" ability, "grant" grant, "buttons" buttons);
        let labels = labels!(Self:
            "from input" FROM_INPUT, "from trigger" FROM_TRIGGER, "retry" RETRY, "command" COMMAND,
            "overfull" OVERFULL, "on spawn" ON_SPAWN,
        );
        archive.flags(&mut self.flags, labels);
        self.context.serialize(archive);
    }
}

impl Saved for SignalRequest {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        let asks = labels!(Self:
            "confirm" CONFIRM, "cancel" CANCEL, "target actor" TARGET_ACTOR,
            "target point" TARGET_POINT,
        );
        archive.choice("ask", &mut self.op, asks);
        fields!(archive, self; "actor" actor, "target" target, "point" point);
    }
}

impl Saved for EffectRequest {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        let asks = labels!(Self:
            "remove one" REMOVE_ONE, "apply" APPLY, "remove effect" REMOVE_EFFECT,
            "remove tagged" REMOVE_TAGGED,
        );
        archive.choice("ask", &mut self.op, asks);
        match self.op {
            Self::APPLY | Self::REMOVE_EFFECT => archive.field("effect", &mut self.effect),
            Self::REMOVE_TAGGED => archive.field("tag", &mut self.tag),
            _ => {}
        }
        fields!(archive, self; "serial" serial, "source matches" source_matches);
        archive.flags(&mut self.flags, labels!(Self: "tied" TIED, "overfull" OVERFULL));
        self.context.serialize(archive);
    }
}

impl Saved for HitRequest {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        let asks = labels!(Self: "deliver" DELIVER, "land" LAND, "swing" SWING);
        archive.choice("ask", &mut self.op, asks);
        fields!(archive, self; "hit" hit, "origin" origin);
        self.context.serialize(archive);
    }
}

impl Saved for EventRequest {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>) {
        fields!(archive, self; "tag" tag, "actor" actor);
        self.context.serialize(archive);
    }
}

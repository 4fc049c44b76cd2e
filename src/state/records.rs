//! Every field of every record, listed once for naming and for validation.
//!
//! Each record is taken apart with no `..`, so a new field does not compile until it is here.

use super::fields::{Any, Field, Labelled, PlusOne};
use super::*;
use crate::base::pad::Pad;

pub(crate) trait Record {
    fn each_field(&self, visit: &mut dyn FnMut(&'static str, &dyn Field));
}

/// A field's name may be followed by its flags or choices, by another name to show, or by both in
/// brackets. It may instead be marked `nested`, `plus_one`, `any` if the simulation copes with any
/// value, or `apart` if other code shows and checks it.
macro_rules! records {
    ($($record:ident { $($field:ident $(: $how:tt)?),* $(,)? })*) => {$(
        impl Record for $record {
            fn each_field(&self, visit: &mut dyn FnMut(&'static str, &dyn Field)) {
                let Self { $($field),* } = self;
                $(records!(@visit visit, $field $(, $how)?);)*
            }
        }
    )*};
    (@visit $visit:ident, $field:ident) => { $visit(stringify!($field), $field) };
    (@visit $visit:ident, $field:ident, nested) => { $field.each_field($visit) };
    (@visit $visit:ident, $field:ident, $name:literal) => { $visit($name, $field) };
    (@visit $visit:ident, $field:ident, any) => { $visit(stringify!($field), &Any($field)) };
    (@visit $visit:ident, $field:ident, apart) => { _ = $field };
    (@visit $visit:ident, $field:ident, plus_one) => {
        $visit(stringify!($field), &PlusOne((*$field).into()))
    };
    (@visit $visit:ident, $field:ident, ($name:literal, [$($label:ident),*])) => {
        $visit($name, &Labelled(*$field, &[$((stringify!($label), Self::$label)),*]))
    };
    (@visit $visit:ident, $field:ident, [$($label:ident),*]) => {
        $visit(stringify!($field), &Labelled(*$field, &[$((stringify!($label), Self::$label)),*]))
    };
}

records! {
    Header { seed, frame, holes: apart, generation, first_free, players, spare }
    Pad { buttons, aim_yaw, aim_pitch, move_x, move_y, keys, disconnected }
    LocalClock { lag, frozen_after, frozen_until }
    Actor {
        id: apart, kind, level, player: plus_one, team: plus_one,
        flags: [READY, RECHECK, READS_STICK, FACES_LEFT, READS_HOLDS], relationships, pad: nested,
        held, pressed, clock: nested, barred_until, effects_due, abilities_due, last_serial, draws,
        tie, spare, block: apart,
    }

    AttributeValue { current: "", base, attribute, flags: [MARKED, EMPTY, FULL], grants }
    TagCount { tag, count, loose }
    Stat { tag, count, spare }
    ActiveEffect {
        serial, effect, stacks, flags: [IN_FORCE, TIED_TO_SOURCE], ends, duration, next_run,
        source, causer, ability, level, tie, spare,
    }
    HeldModifier { effect, index, attribute, value }
    KeptValue { keeper, key, value, spare }
    Follower { actor, effects }
    Grant {
        serial, ability, input, level, next_section, giver, source,
        flags: [RETIRED, FINISH_ON_REMOVAL, KEEP_ON_REMOVAL, CHAINED],
    }
    SetGrant { serial, set, tie, spare }
    ActiveCooldown { cooldown, recharged, length, flags: [ON_ACTOR_CLOCK] }
    Execution {
        serial, ability, grant, level, started, ends, next_payment, target, instigator,
        flags: [COMMITTED, CANCELLABLE, PAID_FOR_HIT, HAS_TIES, REPLACEABLE, BLOCKING, TIES_OTHERS],
        spare,
    }
    ActiveWait { execution, index, since, deadline, flags: [DUE, SPENT] }
    Playback {
        execution, timeline, section, before, position, windows, jump: plus_one,
        flags: [MOVED, FINISHED, HIT, BLOCKED],
    }
    Press { buttons, time }
    StickMove { direction, since, held_for, pressed }
    Body {
        position, previous, velocity, facing, previous_facing, definition: "body",
        flags: [
            AIRBORNE, CROUCHING, HITSTUN, BLOCKSTUN, DOWN, HAS_FOCUS, LAUNCHED, TELEPORTED, STRUCK,
            REACHING
        ],
        push, push_frames, pushed_by, knockdown, lock, focus, threat, threat_lead, hold,
    }
    Victim { victim, group }
    Combo { attacker, hits, moves, last_move, penalty, juggle_spent, spare }
    Life {
        seat, pawn, stage, death, died, killer, kills, deaths,
        flags: [SEATED, OF_MODE, DEATH_FINISHED, RESPAWNING, REVIVING, DEALT_TEAM],
    }
    Holding { item, receipt, flags: [FROM_MODE, FROM_PAWN, FROM_ITEM, EQUIPPED, WANTED] }

    Projectile {
        hit, serial, position, previous, velocity, facing, age, team: plus_one, pierced, spent,
        context: nested, spare,
    }
    Match {
        mode, next_mode, flags: [LOADED, DECIDED, CHANGING], loads_at, clock, winner: plus_one,
        next_phase, spare,
    }
    Score { team, points, spare }
    Kill { frame, killer, victim, spare }

    Context { source, target, instigator, causer, execution, ability: "from_ability", level, values }
    Running { handle, ability: any, spare: "running_spare" }
    ChangeRequest {
        op: ("ask", [GRANT, REVOKE, DESPAWN]), actor, source, set, ability, input, level, receipt, tie,
        spare,
    }
    EndRequest { running: nested, cancel }
    CommitRequest { running: nested, spare }
    ActivationRequest {
        ability, grant, section: plus_one, buttons,
        flags: [FROM_INPUT, FROM_TRIGGER, RETRY, COMMAND, OVERFULL, ON_SPAWN], context: nested,
        spare,
    }
    SignalRequest {
        op: ("ask", [CONFIRM, CANCEL, TARGET_ACTOR, TARGET_POINT]), actor, target, point, spare,
    }
    EffectRequest {
        op: ("ask", [APPLY, REMOVE_ONE, REMOVE_EFFECT, REMOVE_TAGGED]), effect: any, tag: any, serial,
        flags: [TIED, OVERFULL], source_matches, context: nested,
    }
    HitRequest { op: ("ask", [DELIVER, LAND, SWING]), hit, origin, context: nested }
    EventRequest { tag, actor, context: nested, spare }
}

/// Receives each table of a state, under the name that reports show for it.
pub(crate) trait Visitor {
    /// `keys` are the fields that tell one record from another. With no keys, a record's index
    /// does.
    fn table<T: Record>(&mut self, name: &'static str, keys: &[&str], records: &[T]);
}

impl State {
    /// Visits one actor's lists, except the game's own state.
    pub fn visit_lists(&self, slot: Slot, visitor: &mut impl Visitor) {
        macro_rules! lists {
            ($($row:ident $name:literal $keys:tt,)*) => {
                $(visitor.table($name, &$keys, self.rows::<$row>(slot));)*
            };
        }
        lists! {
            AttributeValue "" ["attribute"],
            TagCount "tag" ["tag"],
            Stat "stat" ["tag"],
            ActiveEffect "effect" ["effect", "serial"],
            HeldModifier "modifier" ["attribute", "effect", "index"],
            KeptValue "value" ["key", "keeper"],
            Follower "follower" ["actor"],
            SetGrant "receipt" ["serial"],
        }
        visitor.table("ability", &["ability", "serial"], &self.grants(slot).collect::<Vec<_>>());
        lists! {
            ActiveCooldown "cooldown" ["cooldown"],
            Execution "running" ["ability", "serial"],
            Playback "timeline" ["timeline"],
            ActiveWait "wait" ["execution", "index"],
            Press "press" ["buttons"],
            StickMove "stick move" [],
            Body "body" [],
            Victim "struck" ["victim", "group"],
            Combo "combo" ["attacker"],
            Life "life" [],
            Holding "holding" ["item", "receipt"],
        }
    }

    /// Visits the tables that belong to no actor, except the header and the game's own state.
    pub fn visit_tables(&self, visitor: &mut impl Visitor) {
        let Self {
            changes,
            ends,
            triggers,
            activations,
            signals,
            commits,
            hits,
            effects,
            events,
            ..
        } = self;
        visitor.table("match", &[], &self.matches);
        visitor.table("score", &["team"], &self.scores);
        visitor.table("kill", &[], &self.kills);
        visitor.table("projectile", &["hit", "source", "serial"], &self.projectiles);
        visitor.table("waiting change", &[], changes.waiting());
        visitor.table("waiting end", &[], ends.waiting());
        visitor.table("waiting trigger", &[], triggers.waiting());
        visitor.table("waiting activation", &[], activations.waiting());
        visitor.table("waiting signal", &[], signals.waiting());
        visitor.table("waiting commit", &[], commits.waiting());
        visitor.table("waiting hit", &[], hits.waiting());
        visitor.table("waiting effect", &[], effects.waiting());
        visitor.table("waiting event", &[], events.waiting());
    }
}

//! A cue or a message, as a signal carries it.

use godot::prelude::*;
use rollgas::ledger::{Change, Notice};
use rollgas::{CueKind, Frames, Output, View};

use crate::convert::{actor_number, name, seconds, vector};

/// A cue or a message that the rules raised.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct RollgasCue {
    /// Identifies this cue in every signal about it. Use it as the key of its sound or particles.
    #[var]
    id: i64,
    /// Its name, such as `Cue.Hit`.
    #[var]
    tag: StringName,
    /// `EXECUTED`, `ADDED`, `REMOVED` or `MESSAGE`.
    #[var]
    kind: i32,
    /// The id of the actor that caused it.
    #[var]
    source: i64,
    /// The id of the actor that it plays on.
    #[var]
    target: i64,
    /// The ability that caused it, if one did.
    #[var]
    ability: StringName,
    /// Its strength, such as the damage dealt.
    #[var]
    magnitude: f64,
    /// Where it plays: at its own point, or else at its target's feet.
    #[var]
    position: Vector3,
    /// False if it has no point, and its target has no body.
    #[var]
    has_position: bool,
    /// The frame that raised it.
    #[var]
    frame: i64,
    /// For a cue that has just started, the seconds since it was raised. Skip that far into its
    /// sound or animation.
    #[var]
    late: f64,
}

#[godot_api]
impl RollgasCue {
    /// The cue plays once.
    #[constant]
    const EXECUTED: i32 = 0;
    /// A lasting cue begins.
    #[constant]
    const ADDED: i32 = 1;
    /// A lasting cue ends.
    #[constant]
    const REMOVED: i32 = 2;
    /// A fact for the HUD, such as an elimination.
    #[constant]
    const MESSAGE: i32 = 3;

    /// Whether the cue's tag is `parent` or lies below it, as `Cue.Hit.Heavy` lies below `Cue.Hit`.
    #[func]
    fn matches(&self, parent: StringName) -> bool {
        let tag = self.tag.to_string();
        let rest = tag.strip_prefix(&parent.to_string());
        rest.is_some_and(|it| it.is_empty() || it.starts_with('.'))
    }
}

impl RollgasCue {
    pub fn of(notice: &Notice, view: View<'_>) -> Option<Gd<Self>> {
        let (kind, tag, source, target, ability, magnitude, point) = match notice.output {
            Output::Cue(it) => {
                let kind = match it.kind {
                    CueKind::Added => Self::ADDED,
                    CueKind::Removed => Self::REMOVED,
                    _ => Self::EXECUTED,
                };
                (kind, it.tag, it.source, it.target, it.ability, it.magnitude, it.point)
            }
            Output::Message(it) => {
                (Self::MESSAGE, it.tag, it.source, it.target, it.ability, it.magnitude, it.point)
            }
            _ => return None,
        };
        let position = point.or_else(|| Some(view.actor(target)?.body()?.position));
        let late = if let Change::Started { late } = notice.change { late } else { Frames(0) };
        Some(Gd::from_object(Self {
            id: notice.id.0.cast_signed(),
            tag: name(view.catalog(), Some(tag)),
            kind,
            source: actor_number(source),
            target: actor_number(target),
            ability: name(view.catalog(), ability),
            magnitude: magnitude.to_f64(),
            position: position.map(vector).unwrap_or_default(),
            has_position: position.is_some(),
            frame: notice.frame.0.into(),
            late: seconds(view.catalog(), late),
        }))
    }
}

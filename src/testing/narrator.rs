//! Describes outputs as text.

use std::collections::BTreeMap;
use std::fmt;

use crate::api::{Game, Simulation};
use crate::base::ids::{AbilityId, AbilitySetId, ActorId, Frame};
use crate::base::math::{Num, Vec3};
use crate::base::refusal::{EffectRefusal, Refusal};
use crate::data::catalog::Catalog;
use crate::data::rules::Outcome;
use crate::data::source::escape;
use crate::sim::outputs::{
    Cue, CueKind, DeathStage, EffectChange, Hit, InteractionRefusal, Message, Output, Warning,
};

/// A kind of [`Output`], to filter a [`Trace`](super::Trace) by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Activations, commits, refused targets and ends.
    Ability,
    /// Sections of timelines.
    Section,
    /// Effects that are applied, refused, changed or removed.
    Effect,
    /// Changes of attributes.
    Attribute,
    /// Tags gained and lost.
    Tag,
    /// Changes of stat tags.
    Stat,
    /// Events.
    Event,
    /// Cues.
    Cue,
    /// Messages.
    Message,
    /// Grants and revokes.
    Grant,
    /// Spawns and despawns.
    Actor,
    /// Hits, and freezes such as their hitstop.
    Hit,
    /// Warnings.
    Warning,
    /// Focus and interaction.
    Interaction,
    /// Modes, pawns and items.
    Setup,
    /// Deaths, scores, the result, players who join or leave, and their commands.
    Match,
}

/// One output, with names in place of ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub kind: Kind,
    pub actor: String,
    /// The other actor involved, such as an attacker or an effect's source.
    pub other: Option<String>,
    /// The name of the ability, effect, attribute or tag that the output is about.
    pub name: String,
    /// The line's text after the actor's name.
    pub text: String,
}

/// Describes each output in one line of text, with names in place of ids.
///
/// The game actor is called `game`, and the players are `player0`, `player1` and so on. Other
/// actors are `actor1`, `actor2` and so on, in the order in which they spawned. Use
/// [`name`](Self::name) to rename one. Control characters are escaped.
#[derive(Clone, Debug)]
pub struct Narrator {
    catalog: Catalog,
    players: u16,
    names: BTreeMap<ActorId, String>,
}

impl Narrator {
    /// Makes a narrator for `sim`'s match.
    pub fn new<G: Game>(sim: &Simulation<G>) -> Self {
        let players = sim.setup().player_count().into();
        Self { catalog: sim.catalog().clone(), players, names: BTreeMap::new() }
    }

    /// Gives an actor a name.
    #[must_use]
    pub fn name(mut self, actor: ActorId, name: &str) -> Self {
        self.names.insert(actor, escape(name));
        self
    }

    /// Returns the name that descriptions use for an actor.
    pub fn actor(&self, actor: ActorId) -> String {
        match (self.names.get(&actor), actor) {
            (Some(name), _) => name.clone(),
            (_, ActorId::NONE) => "nobody".to_owned(),
            (_, ActorId::GAME) => "game".to_owned(),
            _ if (1..=self.players).contains(&actor.slot) => format!("player{}", actor.slot - 1),
            _ => format!(
                "actor{}",
                actor.spawn_number().unwrap_or(0).wrapping_sub(u32::from(self.players) + 1)
            ),
        }
    }

    /// Describes an output in one line, such as `player0 Health 100 -> 75 by player1`.
    pub fn describe(&self, output: &Output) -> String {
        self.line(output).to_string()
    }

    /// A narrator with the same actor names, for a match under `catalog`. Returns `None` if this
    /// one already has those rules.
    pub(super) fn for_other_rules(&self, catalog: &Catalog) -> Option<Self> {
        let differs = catalog.fingerprint() != self.catalog.fingerprint();
        differs.then(|| Self { catalog: catalog.clone(), ..self.clone() })
    }

    pub(super) fn freeze(&self, actor: ActorId, last: Frame) -> Line {
        LineBuilder { narrator: self, actor, kind: Kind::Hit, name: String::new() }
            .text("is frozen through frame ", last)
    }

    pub(super) fn line(&self, output: &Output) -> Line {
        let catalog = &self.catalog;
        let set_name = |set: Option<AbilitySetId>| set.map_or("an ability", |it| catalog.name(it));
        let refused = |ability, refusal: &Refusal| {
            format!(": {} ({})", refusal.reason, catalog.explain(ability, refusal))
        };
        let about = |actor, kind, name: &str| LineBuilder {
            narrator: self,
            actor,
            kind,
            name: name.into(),
        };
        let ability = |actor, id: AbilityId| about(actor, Kind::Ability, catalog.name(id));

        match *output {
            Output::Activation { actor, ability: id, result, .. } => match result {
                Ok(_) => ability(actor, id).text("starts ", ""),
                Err(refusal) => ability(actor, id).text("cannot start ", refused(id, &refusal)),
            },
            Output::Commit { actor, ability: id, result, .. } => match result {
                Ok(()) => ability(actor, id).text("commits ", ""),
                Err(refusal) => ability(actor, id).text("cannot commit ", refused(id, &refusal)),
            },
            Output::TargetRefused { actor, ability: id, refusal, .. } => {
                ability(actor, id).text("cannot aim ", refused(id, &refusal))
            }
            Output::Ended { execution, ability: id, reason, .. } => {
                ability(execution.actor(), id).text("ends ", format!(": {}", snake_case(reason)))
            }
            Output::Section { actor, ability, timeline, section, .. } => {
                let sections = catalog.0.timelines.get(timeline).map(|it| &it.sections);
                let section = sections.and_then(|it| it.get(usize::from(section)));
                let name = section.map_or("?", |it| &it.name);
                let colon = if name.is_empty() { "" } else { ": " };
                about(actor, Kind::Section, catalog.name(ability))
                    .text("plays ", format!("{colon}{name}"))
            }
            Output::Effect { target, source, effect, result, .. } => {
                let effect = about(target, Kind::Effect, catalog.name(effect));
                match result {
                    Ok(_) => effect.text_with_actor("gets ", "", "from", source),
                    Err(EffectRefusal::Immune(through)) => {
                        let why = format!(": immune ({})", catalog.name(through));
                        effect.text_with_actor("refuses ", why, "from", source)
                    }
                    Err(why) => effect.text_with_actor(
                        "refuses ",
                        format!(": {}", why.name()),
                        "from",
                        source,
                    ),
                }
            }
            Output::EffectChanged { handle, effect, change, .. } => {
                let change = match change {
                    EffectChange::Stacks(stacks) => format!(" stacks to {stacks}"),
                    change => format!(" {}", snake_case(change)),
                };
                about(handle.actor(), Kind::Effect, catalog.name(effect)).text("", change)
            }
            Output::Attribute { actor, attribute, old, new, instigator, .. } => {
                let attribute = about(actor, Kind::Attribute, catalog.name(attribute));
                // Four decimal places are shown, unless that would hide the change.
                let [old, new] =
                    if old.snap() == new.snap() { [old, new] } else { [old.snap(), new.snap()] };
                attribute.text_with_actor("", format!(" {old} -> {new}"), "by", instigator)
            }
            Output::Tag { actor, tag, gained, .. } => {
                about(actor, Kind::Tag, catalog.name(tag)).text(if gained { "+" } else { "-" }, "")
            }
            Output::Stat { actor, tag, old, new, .. } => {
                about(actor, Kind::Stat, catalog.name(tag)).text("", format!(" {old} -> {new}"))
            }
            Output::Event { actor, tag, instigator, magnitude, .. } => {
                let event = about(actor, Kind::Event, catalog.name(tag));
                event.text_with_actor("event ", amount(magnitude, None), "from", instigator)
            }
            Output::Cue(Cue { tag, kind, source, target, magnitude, point, .. }) => {
                let verb = match kind {
                    CueKind::Executed => "cue ",
                    CueKind::Added => "starts cue ",
                    CueKind::Removed => "stops cue ",
                };
                let cue = about(target, Kind::Cue, catalog.name(tag));
                cue.text_with_actor(verb, amount(magnitude, point), "from", source)
            }
            Output::Message(Message { tag, source, target, magnitude, point, .. }) => {
                let message = about(target, Kind::Message, catalog.name(tag));
                message.text_with_actor("message ", amount(magnitude, point), "from", source)
            }
            Output::Granted { receipt, set, result, .. } => {
                let grant = about(receipt.actor(), Kind::Grant, set_name(set));
                match result {
                    Ok(()) => grant.text("is granted ", ""),
                    Err(why) => grant.text("is not granted ", format!(": {}", snake_case(why))),
                }
            }
            Output::Revoked { receipt, set, .. } => {
                about(receipt.actor(), Kind::Grant, set_name(set)).text("loses ", "")
            }
            Output::Spawned { actor, kind: Some(kind), .. } => {
                about(actor, Kind::Actor, catalog.name(kind)).text("spawns as ", "")
            }
            Output::Spawned { actor, .. } => about(actor, Kind::Actor, "").text("spawns", ""),
            Output::Despawned { actor, .. } => about(actor, Kind::Actor, "").text("despawns", ""),
            Output::Warning { actor, warning, .. } => {
                let detail = match warning {
                    Warning::MissingCallerValue(name) => format!(" ({})", catalog.name(name)),
                    Warning::Full(limit) => format!(" ({})", snake_case(limit)),
                    _ => String::new(),
                };
                about(actor, Kind::Warning, &snake_case(warning)).text("warning ", detail)
            }
            Output::Hit(Hit {
                attacker,
                victim,
                ability,
                hit,
                outcome,
                reaction,
                part,
                combo,
                ..
            }) => {
                let name = hit.map(|it| catalog.name(it)).or(ability.map(|it| catalog.name(it)));
                let verb = match outcome {
                    Outcome::Block => "blocks ",
                    Outcome::Deflect => "deflects ",
                    Outcome::Armor => "withstands ",
                    _ => "is hit by ",
                };
                let reaction =
                    part.into_iter().chain(reaction).map(|tag| format!(" ({})", catalog.name(tag)));
                let notes = reaction.chain((combo > 1).then(|| format!(" (combo {combo})")));
                about(victim, Kind::Hit, name.unwrap_or("a hit")).text_with_actor(
                    verb,
                    notes.collect::<String>(),
                    "from",
                    attacker,
                )
            }
            Output::Focus { actor, target, gained, .. } => about(actor, Kind::Interaction, "")
                .text_with_actor(
                    if gained { "gains focus" } else { "loses focus" },
                    "",
                    "on",
                    target,
                ),
            Output::Interaction { actor, result, .. } => {
                let builder = about(actor, Kind::Interaction, "");
                match result {
                    Ok(thing) => builder.text_with_actor("interacts", "", "with", thing),
                    Err(InteractionRefusal::Taken(thing)) => {
                        builder.text_with_actor("is too late", "", "for", thing)
                    }
                    Err(InteractionRefusal::NothingThere) => {
                        builder.text("reaches for nothing", "")
                    }
                }
            }
            Output::Mode { mode, state, .. } => {
                about(ActorId::GAME, Kind::Setup, catalog.name(mode))
                    .text("mode ", format!(" is {}", snake_case(state)))
            }
            Output::Pawn { actor, stage, .. } => {
                about(actor, Kind::Setup, "").text("pawn ", snake_case(stage))
            }
            Output::Equipped { actor, item, .. } => {
                about(actor, Kind::Setup, catalog.name(item)).text("equips ", "")
            }
            Output::Unequipped { actor, item, .. } => {
                about(actor, Kind::Setup, catalog.name(item)).text("unequips ", "")
            }
            Output::Seat { actor, is_taken, .. } => {
                about(actor, Kind::Match, "").text(if is_taken { "joins" } else { "leaves" }, "")
            }
            Output::Command { actor, command, is_accepted, .. } => {
                let name = command.map_or("a character", |it| catalog.name(it));
                about(actor, Kind::Match, name)
                    .text("chooses ", if is_accepted { "" } else { ", which is refused" })
            }
            Output::Death { actor, killer, stage, .. } => {
                match (about(actor, Kind::Match, ""), stage, killer) {
                    (builder, DeathStage::Started, Some(killer)) if killer != actor => {
                        builder.text_with_actor("is killed", "", "by", killer)
                    }
                    (builder, DeathStage::Started, _) => builder.text("dies", ""),
                    (builder, DeathStage::Finished, _) => builder.text("has finished dying", ""),
                }
            }
            Output::Score { team, score, .. } => {
                about(ActorId::GAME, Kind::Match, "").text("", format!("team {team} has {score}"))
            }
            Output::Decided(result) => {
                about(ActorId::GAME, Kind::Match, "").text("is decided: ", result)
            }
        }
    }
}

/// A `Line` whose actor and kind are known, but not yet its text.
struct LineBuilder<'a> {
    narrator: &'a Narrator,
    actor: ActorId,
    kind: Kind,
    name: String,
}

impl LineBuilder<'_> {
    fn text(self, before: &str, after: impl fmt::Display) -> Line {
        self.text_with_actor(before, after, "", ActorId::NONE)
    }

    /// Finishes the line with `link` and the other actor's name, unless that is nobody or the
    /// line's own actor.
    fn text_with_actor(
        self,
        before: &str,
        after: impl fmt::Display,
        link: &str,
        other: ActorId,
    ) -> Line {
        let Self { narrator, actor, kind, name } = self;
        let other = other.some().filter(|&it| it != actor).map(|it| narrator.actor(it));
        let tail = other.as_ref().map(|other| format!(" {link} {other}")).unwrap_or_default();
        let text = escape(&format!("{before}{name}{after}{tail}"));
        Line { kind, actor: narrator.actor(actor), other, name, text }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.actor, self.text)
    }
}

fn amount(magnitude: Num, point: Option<Vec3>) -> String {
    let magnitude = (magnitude != Num::ZERO).then(|| format!(" {}", magnitude.snap()));
    let point = point.map(|at| format!(" at [{}, {}, {}]", at.x.snap(), at.y.snap(), at.z.snap()));
    magnitude.into_iter().chain(point).collect()
}

/// The name of an enum's variant, as rule files would spell it.
pub(crate) fn snake_case(variant: impl fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars().take_while(char::is_ascii_alphanumeric) {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

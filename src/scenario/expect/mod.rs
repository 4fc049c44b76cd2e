//! Turns a scenario's expectations into checks.
//!
//! Each check reads one thing as text, which is compared with the expected text and shown if it
//! differs. Equal numbers, and only those, have equal text.

mod combat;

use super::format::Expect;
use super::resolver::Resolver;
use crate::api::{ActorView, Game, View};
use crate::base::ids::{AbilityId, ActorId, AttributeId, Frame, KindId, TagId};
use crate::base::math::Num;
use crate::base::refusal::{EffectRefusal, Reason};
use crate::data::catalog::{Catalog, Named};
use crate::data::rules::{ByName, OneOrMany};
use crate::data::source::{KeyPath, Problem};
use crate::sim::outputs::{CueKind, Output};
use crate::testing::snake_case;

const ENDS: &[&str] = &[
    "completed",
    "cancelled",
    "replaced",
    "retriggered",
    "interrupted",
    "commit_failed",
    "revoked",
    "despawned",
];
const EFFECT_RESULTS: &[&str] = &[
    "ok",
    "invalid_request",
    "immune",
    "requirements",
    "vetoed",
    "check",
    "chance",
    "overflow",
    "capacity",
    "too_deep",
];
const WARNINGS: &[&str] = &["missing_caller_value", "invalid_request", "full", "infinite_value"];

type Probe<G> = Box<dyn Fn(View<'_, G>) -> String + Send + Sync>;

/// One expected value, checked at the end of a frame.
pub(super) struct Check<G: Game> {
    pub frame: Frame,
    path: KeyPath,
    subject: String,
    expected: String,
    probe: Probe<G>,
}

impl<G: Game> Check<G> {
    pub fn read_all(resolver: &mut Resolver<'_>, expectations: &[Expect]) -> Vec<Self> {
        let mut checks = Vec::new();
        resolver.each("expect", expectations, |resolver, expect| {
            if !resolver.covers(expect.frame) {
                return;
            }
            let (frame, actor) = resolver.frame_and_actor(expect.frame, &expect.actor);
            let name = expect.actor.as_deref().unwrap_or_default();
            let mut builder = CheckBuilder { frame, actor, name, list: Vec::new() };
            builder.of_actor(resolver, expect);
            builder.of_abilities(resolver, expect);
            builder.of_outputs(resolver, expect);
            builder.of_body(resolver, expect);
            builder.of_hits(resolver, expect);
            builder.of_match(resolver, expect);
            if builder.list.is_empty() {
                let help = "add what to expect, such as `attributes` or `running`".to_owned();
                resolver.empty_entries.push(resolver.problem("this expects nothing", Some(help)));
            }
            checks.append(&mut builder.list);
        });
        checks.sort_by_key(|check| check.frame);
        checks
    }

    pub fn failure(&self, view: View<'_, G>) -> Option<Problem> {
        let Self { frame, path, subject, expected, probe } = self;
        let found = probe(view);
        (found != *expected).then(|| Problem {
            path: path.clone(),
            message: format!("frame {frame}, {subject}: expected {expected}, found {found}"),
            help: None,
        })
    }
}

/// Collects the checks of one `expect` entry.
struct CheckBuilder<'a, G: Game> {
    frame: Frame,
    actor: ActorId,
    name: &'a str,
    list: Vec<Check<G>>,
}

impl<G: Game> CheckBuilder<'_, G> {
    fn add(&mut self, resolver: &Resolver<'_>, what: &str, expected: String, probe: Probe<G>) {
        let (path, subject) = (resolver.path.clone(), format!("{}, {what}", self.name));
        self.list.push(Check { frame: self.frame, path, subject, expected, probe });
    }

    /// Checks a value read from the actor. The check fails if the actor has despawned.
    fn state(
        &mut self,
        resolver: &Resolver<'_>,
        what: &str,
        expected: impl ToString,
        read: impl Fn(ActorView<'_, G>, &Catalog) -> String + Send + Sync + 'static,
    ) {
        let actor = self.actor;
        let probe = move |view: View<'_, G>| {
            view.actor(actor).map_or("no such actor".to_owned(), |it| read(it, view.catalog()))
        };
        self.add(resolver, what, expected.to_string(), Box::new(probe));
    }

    /// Checks the value under `key`, if one was given.
    fn value(
        &mut self,
        resolver: &mut Resolver<'_>,
        key: &str,
        expected: Option<impl ToString>,
        read: fn(ActorView<'_, G>, &Catalog) -> String,
    ) {
        resolver.at(key, |resolver| expected.map(|it| self.state(resolver, key, it, read)));
    }

    /// Checks a value for each name in the table under `key`.
    fn table<I: Named + Send + Sync + 'static>(
        &mut self,
        resolver: &mut Resolver<'_>,
        key: &str,
        expected: &ByName<impl ToString>,
        read: fn(ActorView<'_, G>, I) -> Option<String>,
    ) {
        resolver.entries(key, expected, |resolver, id: I, expected| {
            let what = format!("{key}.{}", resolver.catalog.name(id));
            self.state(resolver, &what, expected.to_string(), move |it, _| or_none(read(it, id)));
        });
    }

    /// A value matches what is expected exactly, or when it is rounded to four decimal places.
    fn attributes(
        &mut self,
        resolver: &mut Resolver<'_>,
        key: &str,
        expected: &ByName<Num>,
        read: fn(ActorView<'_, G>, AttributeId) -> Num,
    ) {
        resolver.entries(key, expected, |resolver, id: AttributeId, &expected| {
            let what = format!("{key}.{}", resolver.catalog.name(id));
            self.state(resolver, &what, expected.to_string(), move |it, _| {
                let found = read(it, id);
                or_none(attribute(it, id, if found.snap() == expected { expected } else { found }))
            });
        });
    }

    fn of_actor(&mut self, resolver: &mut Resolver<'_>, expect: &Expect) {
        let actor = self.actor;
        if let Some(exists) = expect.exists {
            let probe = Box::new(move |view: View<'_, G>| view.actor(actor).is_some().to_string());
            resolver.at("exists", |it| self.add(it, "exists", exists.to_string(), probe));
        }
        resolver.optional_id::<KindId>("kind", &expect.kind);
        self.value(resolver, "kind", expect.kind.as_ref(), |it, catalog| {
            or_none(it.kind().map(|kind| catalog.name(kind)))
        });
        self.value(resolver, "level", expect.level, |it, _| it.level().to_string());
        self.value(resolver, "team", expect.team, |it, _| or_none(it.team()));
        self.value(resolver, "stunned", expect.stunned, |it, _| it.is_stunned().to_string());
        self.value(resolver, "frozen", expect.frozen, |it, _| it.is_frozen().to_string());

        self.attributes(resolver, "attributes", &expect.attributes, |it, id| it.attribute(id));
        self.attributes(resolver, "base", &expect.base, |it, id| it.base(id));
        self.table(resolver, "stats", &expect.stats, |it, id| Some(it.stat(id).to_string()));
        self.table(resolver, "stacks", &expect.stacks, |it, id| Some(it.stacks(id).to_string()));
        self.value(resolver, "shield", expect.shield, |it, _| it.shield().to_string());
        self.table(resolver, "levels", &expect.levels, |it, id| {
            it.abilities()
                .filter(|it| it.ability == id)
                .map(|it| it.level)
                .max()
                .map(|it| it.to_string())
        });

        for (key, names, wanted) in [("has", &expect.has, true), ("lacks", &expect.lacks, false)] {
            resolver.each(key, names, |resolver, name| {
                let Some(tag) = resolver.id(name) else { return };
                let expected = format!("{}{name}", if wanted { "" } else { "no " });
                self.state(resolver, "tags", expected.clone(), move |it, catalog| {
                    match it.has(tag) == wanted {
                        true => expected.clone(),
                        false => set(it.tags().map(|held| catalog.name(held.tag))),
                    }
                });
            });
        }
        let cues = set_of::<TagId>(resolver, "lasting_cues", &expect.lasting_cues);
        self.value(resolver, "lasting_cues", cues, |it, catalog| {
            set(it.cues().map(|cue| catalog.name(cue.tag)))
        });
    }

    fn of_abilities(&mut self, resolver: &mut Resolver<'_>, expect: &Expect) {
        let granted = set_of::<AbilityId>(resolver, "abilities", &expect.abilities);
        self.value(resolver, "abilities", granted, |it, catalog| {
            set(it.abilities().map(|it| catalog.name(it.ability)))
        });
        let running = set_of::<AbilityId>(resolver, "running", &expect.running);
        self.value(resolver, "running", running, |it, catalog| {
            set(it.executions().map(|it| catalog.name(it.ability)))
        });
        self.table(resolver, "section", &expect.section, |it, ability: AbilityId| {
            it.animation().filter(|it| it.ability == ability).map(|it| it.section.to_owned())
        });
        self.table(resolver, "cooldown", &expect.cooldown, |it, ability| {
            it.cooldown(ability).map(|it| it.remaining.to_string())
        });
        self.table(resolver, "charges", &expect.charges, |it, ability| {
            it.cooldown(ability).map(|it| it.charges.to_string())
        });
    }

    fn of_outputs(&mut self, resolver: &mut Resolver<'_>, expect: &Expect) {
        let reasons: Vec<_> = ["ok"].into_iter().chain(Reason::ALL.map(Reason::name)).collect();
        self.results(resolver, "results", &expect.results, &reasons, |output| match *output {
            Output::Activation { actor, ability, result, .. } => {
                Some((actor, ability, result.map_or_else(|it| it.reason.name(), |_| "ok").into()))
            }
            _ => None,
        });
        self.results(resolver, "commits", &expect.commits, &reasons, |output| match *output {
            Output::Commit { actor, ability, result, .. } => {
                Some((actor, ability, result.map_or_else(|it| it.reason.name(), |()| "ok").into()))
            }
            _ => None,
        });
        self.results(resolver, "ended", &expect.ended, ENDS, |output| match *output {
            Output::Ended { execution, ability, reason, .. } => {
                Some((execution.actor(), ability, snake_case(reason)))
            }
            _ => None,
        });
        let expected = &expect.effect_results;
        self.results(
            resolver,
            "effect_results",
            expected,
            EFFECT_RESULTS,
            |output| match *output {
                Output::Effect { target, effect, result, .. } => {
                    Some((target, effect, result.map_or_else(EffectRefusal::name, |_| "ok").into()))
                }
                _ => None,
            },
        );

        let cues = set_of::<TagId>(resolver, "cues", &expect.cues);
        self.raised(resolver, "cues", cues, |output, catalog| match *output {
            Output::Cue(cue) if cue.kind != CueKind::Removed => {
                Some((cue.target, catalog.name(cue.tag).into()))
            }
            _ => None,
        });
        let messages = set_of::<TagId>(resolver, "messages", &expect.messages);
        self.raised(resolver, "messages", messages, |output, catalog| match *output {
            Output::Message(message) => Some((message.target, catalog.name(message.tag).into())),
            _ => None,
        });
        let events = set_of::<TagId>(resolver, "events", &expect.events);
        self.raised(resolver, "events", events, |output, catalog| match *output {
            Output::Event { actor, tag, .. } => Some((actor, catalog.name(tag).into())),
            _ => None,
        });
        let warnings = expect.warnings.as_ref();
        resolver.each("warnings", warnings.map_or(&[], Vec::as_slice), |resolver, name| {
            check_word(resolver, "warning", name, WARNINGS);
        });
        self.raised(resolver, "warnings", warnings.map(set), |output, _| match *output {
            Output::Warning { actor, warning, .. } => Some((actor, snake_case(warning))),
            _ => None,
        });
    }

    /// Checks this frame's results for each name: one word for all of them, or a list in order.
    fn results<I: Named + PartialEq + Send + Sync + 'static>(
        &mut self,
        resolver: &mut Resolver<'_>,
        key: &str,
        expected: &ByName<OneOrMany<String>>,
        words: &[&str],
        pick: fn(&Output) -> Option<(ActorId, I, String)>,
    ) {
        let actor = self.actor;
        resolver.entries(key, expected, |resolver, id: I, OneOrMany(expected)| {
            expected.iter().for_each(|word| check_word(resolver, "result", word, words));
            let is_one_word = expected.len() == 1;
            let probe = move |view: View<'_, G>| {
                let picked = view.outputs().iter().filter_map(pick);
                let own = picked.filter(|it| it.0 == actor && it.1 == id);
                let mut found: Vec<_> = own.map(|(.., word)| word).collect();
                if is_one_word {
                    found.dedup();
                }
                sequence(&found)
            };
            let what = format!("{key}.{}", resolver.catalog.name(id));
            self.add(resolver, &what, sequence(expected), Box::new(probe));
        });
    }

    /// Checks that the outputs which `pick` selects for the actor on this frame are exactly the
    /// expected ones.
    fn raised(
        &mut self,
        resolver: &mut Resolver<'_>,
        key: &str,
        expected: Option<String>,
        pick: fn(&Output, &Catalog) -> Option<(ActorId, String)>,
    ) {
        let actor = self.actor;
        let probe = move |view: View<'_, G>| {
            let picked = view.outputs().iter().filter_map(|output| pick(output, view.catalog()));
            set(picked.filter(|(on, _)| *on == actor).map(|(_, name)| name))
        };
        resolver
            .at(key, |resolver| expected.map(|it| self.add(resolver, key, it, Box::new(probe))));
    }
}

/// Formats an attribute's value, or returns `None` if the actor lacks it. A view reads a missing
/// attribute as zero, which would let `Health = 0` pass by accident.
fn attribute<G: Game>(actor: ActorView<'_, G>, id: AttributeId, value: Num) -> Option<String> {
    let is_meta = actor.reader.host.catalog().is_meta(id);
    (is_meta || actor.attributes().any(|it| it.attribute == id)).then(|| value.to_string())
}

fn check_word(resolver: &mut Resolver<'_>, kind: &str, word: &str, words: &[&str]) {
    if !words.contains(&word) {
        resolver.unknown(kind, word, words.iter().copied());
    }
}

fn set_of<I: Named>(
    resolver: &mut Resolver<'_>,
    key: &str,
    names: &Option<Vec<String>>,
) -> Option<String> {
    names.as_ref().inspect(|names| drop(resolver.ids::<I>(key, names))).map(set)
}

/// Formats names as a sorted list, so that their order does not matter. Duplicates are kept.
fn set(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    names.sort();
    format!("[{}]", names.join(", "))
}

fn sequence(words: &[String]) -> String {
    if words.is_empty() { "none".to_owned() } else { words.join(" then ") }
}

fn or_none(value: Option<impl ToString>) -> String {
    value.map_or("none".to_owned(), |value| value.to_string())
}

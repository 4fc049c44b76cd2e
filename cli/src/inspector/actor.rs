//! The page about one actor.

use rollgas::rules::{self, Commit, Operation, Signal};
use rollgas::views::{self, TagSource};
use rollgas::{ActorId, ActorView, Catalog, Frames, Game};

use super::{Inspector, Page, Row, Section, Tone};
use crate::printable;

struct ActorPage<'a, G: Game> {
    inspector: &'a Inspector,
    catalog: &'a Catalog,
    actor: ActorView<'a, G>,
}

pub(super) fn page<G: Game>(
    inspector: &Inspector,
    catalog: &Catalog,
    actor: ActorView<'_, G>,
) -> Page {
    let it = ActorPage { inspector, catalog, actor };
    let kind = actor.kind().map(|kind| format!(", {}", catalog.name(kind))).unwrap_or_default();
    let team = actor.team().map(|team| format!(", team {team}")).unwrap_or_default();
    let attributes = actor.attributes().filter(|it| !catalog.is_meta(it.attribute));
    let stats = actor.stats().map(|(tag, count)| Row::new(catalog.name(tag), count));
    Page {
        title: printable(&format!("{}{kind}{team}", inspector.name(actor.id()))),
        sections: vec![
            Section::new("Attributes", attributes.map(|row| it.attribute(row)).chain(stats)),
            Section::new("Tags", actor.tags().map(|row| it.tag(row))),
            Section::new("Effects", actor.effects().map(|row| it.effect(row))),
            Section::new("Running", actor.executions().map(|row| it.execution(row))),
            Section::new("Waits", actor.waits().filter_map(|row| it.wait(row))),
            Section::new("Cooldowns", actor.abilities().filter_map(|row| it.cooldown(row))),
            Section::new("Recent results", inspector.results(actor.id())),
            Section::new("Abilities", actor.abilities().map(|row| it.ability(row))),
        ],
    }
}

fn left(time: Frames) -> String {
    format!("{time} frame{} left", if time.0 == 1 { "" } else { "s" })
}

impl<G: Game> ActorPage<'_, G> {
    fn attribute(&self, it: views::Attribute) -> Row {
        let modifiers = self.actor.modifiers(it.attribute).map(|it| {
            let op = match it.op {
                Operation::Add => "add",
                Operation::Multiply => "multiply",
                Operation::Divide => "divide",
                Operation::Compound => "compound",
                Operation::AddFinal => "add_final",
                Operation::Override => "override",
                _ => "modify",
            };
            let stacks = if it.stacks > 1 { format!(", {} stacks", it.stacks) } else { "".into() };
            let idle = if it.counts { "" } else { ", not in force" };
            format!("{op} {} from {}{stacks}{idle}", it.value, self.catalog.name(it.effect))
        });
        let modifiers: Vec<_> = modifiers.collect();
        let is_modified = !modifiers.is_empty() || it.base != it.current;
        let base = is_modified.then(|| format!("base {}", it.base));
        Row::new(self.catalog.name(it.attribute), it.current)
            .detailed(base.into_iter().chain(modifiers))
    }

    fn tag(&self, it: views::Tag) -> Row {
        let sources = self.actor.tag_sources(it.tag).map(|source| {
            Some(match source {
                TagSource::Effect(id) => format!("effect {}", self.catalog.name(id)),
                TagSource::Ability(id) => format!("ability {}", self.catalog.name(id)),
                TagSource::Window(id) => format!("window of {}", self.catalog.name(id)),
                TagSource::Body => "its body".to_owned(),
                _ => "loose".to_owned(),
            })
        });
        Row::listing(self.catalog.name(it.tag), sources)
    }

    fn effect(&self, it: views::Effect) -> Row {
        let parts = [
            Some(it.remaining.map_or("infinite".to_owned(), left)),
            (it.stacks > 1).then(|| format!("{} stacks", it.stacks)),
            self.other("from", Some(it.source)),
            (!it.in_force).then(|| "inhibited".to_owned()),
        ];
        let gauge = it.remaining.zip(it.duration).map(|(left, whole)| [left.0, whole.0]);
        Row { gauge, ..Row::listing(self.catalog.name(it.effect), parts) }
            .toned(Tone::Faint, !it.in_force)
    }

    fn execution(&self, it: views::Execution) -> Row {
        let playing = self.actor.animation().filter(|playing| playing.execution == it.handle);
        let progress = match playing {
            Some(at) => format!("{}, frame {} of {}", at.section, at.frame, at.length),
            None => it.remaining.map_or(format!("since frame {}", it.started), left),
        };
        let unpaid = (!it.committed).then(|| "not committed".to_owned());
        let parts = [Some(progress), self.other("at", it.target), unpaid];
        let gauge = playing.map(|at| [at.frame.into(), at.length.0]);
        Row { gauge, ..Row::listing(self.catalog.name(it.ability), parts) }
    }

    fn wait(&self, it: views::Wait) -> Option<Row> {
        let running = self.actor.executions().find(|running| running.handle == it.execution)?;
        let name = self.catalog.name(running.ability);
        let ability = self.catalog.rules().abilities.get(name)?;
        let own = usize::from(it.index).checked_sub((ability.commit == Commit::OnConfirm).into());
        let what = match own.map(|index| ability.waits.get(index)) {
            Some(Some(wait)) => describe_wait(wait),
            Some(None) => "a cancel".to_owned(),
            None => "a confirm".to_owned(),
        };
        Some(Row::listing(name, [Some(format!("for {what}")), it.remaining.map(left)]))
    }

    fn cooldown(&self, it: views::Ability) -> Option<Row> {
        let cooldown = self.actor.cooldown(it.ability).filter(|it| it.remaining.0 > 0)?;
        let charges = (cooldown.charges > 0).then(|| format!("{} ready", cooldown.charges));
        let row =
            Row::listing(self.catalog.name(it.ability), [Some(left(cooldown.remaining)), charges]);
        Some(Row { gauge: Some([cooldown.remaining.0, cooldown.length.0]), ..row })
    }

    fn ability(&self, it: views::Ability) -> Row {
        let refusal = self.actor.why_not(it.ability);
        let state =
            refusal.map_or("ready".to_owned(), |why| self.catalog.explain(it.ability, &why));
        let button = it.input.map(|button| format!(" [{}]", self.catalog.name(button)));
        Row::new(format!("{}{}", self.catalog.name(it.ability), button.unwrap_or_default()), state)
            .toned(Tone::Faint, refusal.is_some())
    }

    fn other(&self, link: &str, actor: Option<ActorId>) -> Option<String> {
        let other = actor?.some().filter(|&it| it != self.actor.id())?;
        Some(format!("{link} {}", self.inspector.name(other)))
    }
}

fn describe_wait(wait: &rules::Wait) -> String {
    if let Some(name) = wait.event.as_ref().or(wait.attribute.as_ref()) {
        return name.clone();
    }
    if let Some(query) = &wait.tags {
        return format!("tags {}", describe_query(query));
    }
    match wait.on {
        Some(Signal::Press) => "a press",
        Some(Signal::Release) => "a release",
        Some(Signal::Confirm) => "a confirm",
        Some(Signal::Cancel) => "a cancel",
        Some(Signal::Target) => "a target",
        Some(Signal::TimelineEnd) => "its section's end",
        Some(_) => "a signal",
        None => "a delay",
    }
    .to_owned()
}

fn describe_query(query: &rules::Query) -> String {
    match query {
        rules::Query::Tag(tag) => tag.clone(),
        rules::Query::List(list) => list.iter().map(describe_query).collect::<Vec<_>>().join(" "),
        rules::Query::Conditions(it) => {
            let parts = [("all", &it.all), ("any", &it.any), ("none", &it.none)].into_iter();
            let parts = parts.filter_map(|(key, it)| Some((key, describe_query(it.as_ref()?))));
            let parts = parts.chain(it.exact.as_ref().map(|tags| ("exact", tags.join(" "))));
            parts.map(|(key, tags)| format!("{key}({tags})")).collect::<Vec<_>>().join(" ")
        }
        _ => "that match".to_owned(),
    }
}

//! Collects what is needed to draw each actor: name, colour and pose.

use eframe::egui::{Color32, Vec2, vec2};
use rollgas::math::Num;
use rollgas::rules::{Hit, Value};
use rollgas::views::{Bar, Body};
use rollgas::{ActorId, ActorView, Catalog, Game, Team, View};

use super::{Stage, labels, sparks};
use crate::window::{sessions, theme};

/// One body, ready to paint.
pub struct DrawnActor<'a, G: Game> {
    pub actor: ActorView<'a, G>,
    pub body: Body,
    pub name: String,
    pub colour: Color32,
    pub is_own: bool,
    pub guarding: bool,
    pub invulnerable: bool,
    /// Whether this is a pickup or other interactable that is unavailable just now.
    pub spent: bool,
    pub attack: Option<AttackPose>,
    /// The match time in seconds, for idle animation.
    pub seconds: f32,
}

/// An attack in progress.
#[derive(Clone, Copy)]
pub struct AttackPose {
    /// Where the attack reaches, in metres forward and up.
    pub reach: Vec2,
    /// The limb's extension: from 0 down to -1 in startup, 1 while active, and back to 0 in
    /// recovery.
    pub extension: f32,
}

/// The actors on the stage, in painting order: interactables, the dead, the living, and attackers on top.
pub fn of<'a, G: Game>(stage: &Stage<'a, G>) -> Vec<DrawnActor<'a, G>> {
    let (view, catalog) = (stage.view(), stage.sim.catalog());
    let combat = &catalog.rules().combat;
    let drawn = |actor: ActorView<'a, G>| {
        let holds = |tag: &Option<String>| {
            tag.as_ref().and_then(|it| catalog.id(it).ok()).is_some_and(|it| actor.has(it))
        };
        let flash = sparks::flash(view, stage.sparks, actor.id());
        let kind = actor.kind().and_then(|kind| catalog.rules().actors.get(catalog.name(kind)));
        let available = kind.and_then(|it| it.interaction.as_ref()?.available.clone());
        Some(DrawnActor {
            actor,
            body: actor.body().filter(|it| !it.benched)?,
            name: labels::name(view, actor.id()),
            colour: own_colour(catalog, actor)
                .unwrap_or(colour(actor))
                .lerp_to_gamma(Color32::WHITE, flash),
            is_own: stage.own.is_some() && actor.player() == stage.own,
            guarding: holds(&combat.guard_tag),
            invulnerable: holds(&combat.invulnerable_tag),
            spent: available
                .and_then(|query| catalog.query(query).ok())
                .is_some_and(|query| !actor.matches(&query)),
            attack: attack(catalog, actor),
            seconds: view.frame().0 as f32 / catalog.ticks_per_second().0 as f32,
        })
    };
    let mut drawn_actors: Vec<_> = view.actors().filter_map(drawn).collect();
    drawn_actors.sort_by_key(|it| (!it.body.ghost, !it.actor.is_dead(), it.attack.is_some()));
    drawn_actors
}

pub fn colour<G: Game>(actor: ActorView<'_, G>) -> Color32 {
    let side = actor.team().or(actor.player().map(|player| Team(player.0)));
    side.map_or(theme::VIOLET, team_colour)
}

/// The `data.colour` of an actor's kind, such as `"#7dffb0"`.
pub fn own_colour<G: Game>(catalog: &Catalog, actor: ActorView<'_, G>) -> Option<Color32> {
    Color32::from_hex(catalog.data(actor.kind()?, "colour")?).ok()
}

pub fn team_colour(team: Team) -> Color32 {
    theme::SIDES[usize::from(team.0) % theme::SIDES.len()]
}

pub fn colour_of<G: Game>(view: View<'_, G>, actor: ActorId) -> Color32 {
    view.actor(actor)
        .map_or(theme::FAINT, |it| own_colour(view.catalog(), it).unwrap_or(colour(it)))
}

/// How full a bar is. `None` if it has no maximum.
pub fn fraction(bar: &Bar) -> Option<f32> {
    bar.max.filter(|&max| max > Num::ZERO).map(|max| (bar.value / max).to_f32())
}

fn attack<G: Game>(catalog: &Catalog, actor: ActorView<'_, G>) -> Option<AttackPose> {
    let (playing, body) = (actor.animation()?, actor.body()?);
    let section = sessions::section(catalog, &playing)?;
    let ahead = vec2(0.5, 0.62) * body.height.to_f32();
    let hits = sessions::main_hits(section)
        .filter_map(|it| Some((it.frames?, reach(it).unwrap_or(ahead))));
    // A hit that an action delivers, such as a projectile, is posed as a short attack.
    let sent = section.actions.iter().filter(|it| it.hit.is_some()).filter_map(|it| it.frame);
    let main_hits = hits.chain(sent.map(|frame| ([frame, frame.saturating_add(5)], ahead)));
    let coming = main_hits.clone().filter(|it| it.0[1] >= playing.frame).min_by_key(|it| it.0);
    let (frames, reach) = coming.or(main_hits.max_by_key(|it| it.0))?;
    let ([first, last], now) = (frames.map(f32::from), f32::from(playing.frame));
    let extension = if now < first {
        -now / (first - 1.0).max(1.0)
    } else if now <= last {
        1.0
    } else {
        0.95 * (1.0 - ((now - last) / (playing.length.0 as f32 - last).max(1.0)).min(1.0).powi(2))
    };
    Some(AttackPose { reach, extension })
}

fn reach(hit: &Hit) -> Option<Vec2> {
    let (at, beyond) = (hit.cuboid.as_ref().map(|it| (it.offset, it.size[0] * Num::ratio(2, 5))))
        .or(hit.sphere.as_ref().map(|it| match it.radius {
            Value::Number(radius) => (it.offset, radius),
            _ => (it.offset, Num::ZERO),
        }))
        .or(hit.capsule.as_ref().map(|it| (it.to, Num::ZERO)))?;
    Some(vec2((at[0] + beyond).to_f32(), at[1].to_f32()))
}

//! The kinds of match that the window can run. Nothing here draws.

mod combos;
mod dummy;
mod frame_meter;
mod history;
mod local;
mod pair;
mod peer;
mod remote;
mod source;
mod sparks;
mod training;
mod viewer;

use rollgas::math::Angle;
use rollgas::rules::{Body, Hit, Section};
use rollgas::views::Animation;
use rollgas::{ActorView, Catalog, Game, Pad, Player, Simulation};

pub use self::{
    combos::ComboList,
    dummy::DummyMode,
    frame_meter::{FrameMeter, FrameState},
    history::MatchHistory,
    local::Local,
    pair::{LinkSettings, Pair},
    peer::Peer,
    remote::Remote,
    source::GameSource,
    sparks::{Spark, Sparks},
    training::Training,
    viewer::Viewer,
};
use crate::Error;

/// The pads of the human players.
pub type HeldPads = [(Player, Pad)];

pub enum Session<G: Game> {
    Empty,
    Local(Box<Local<G>>),
    Pair(Box<Pair<G>>),
    Remote(Box<Remote<G>>),
    Training(Box<Training<G>>),
    Viewer(Box<Viewer<G>>),
}

impl<G: Game> Session<G> {
    /// The match so far; over a network, its confirmed frames.
    pub fn history(&self) -> Option<&MatchHistory<G>> {
        match self {
            Self::Empty => None,
            Self::Local(it) => Some(&it.history),
            Self::Pair(it) => Some(&it.confirmed),
            Self::Remote(it) => Some(&it.confirmed),
            Self::Training(it) => Some(&it.history),
            Self::Viewer(it) => Some(&it.history),
        }
    }

    pub fn simulation(&self) -> Option<&Simulation<G>> {
        match self {
            Self::Pair(it) => Some(it.peers[0].simulation()),
            Self::Remote(it) => Some(it.peer.simulation()),
            _ => self.history().map(MatchHistory::simulation),
        }
    }

    /// The players under human control. `two` says whether a second person is playing.
    pub fn people(&self, two: bool) -> Vec<Player> {
        let players = self.simulation().map_or(0, |sim| sim.setup().player_count());
        match self {
            Self::Empty | Self::Viewer(_) => Vec::new(),
            Self::Local(_) | Self::Pair(_) => {
                (0..players.min(1 + u8::from(two))).map(Player).collect()
            }
            Self::Remote(it) => it.peer.netplay().local_players().iter().copied().take(2).collect(),
            Self::Training(it) => it.person().into_iter().collect(),
        }
    }

    /// Whether the session can pause. A match over UDP cannot, as the other peer would not wait.
    pub fn can_pause(&self) -> bool {
        !matches!(self, Self::Remote(_) | Self::Empty)
    }

    /// Plays one tick. Returns false when there is no more to play.
    pub fn tick(&mut self, held: &HeldPads, link: &LinkSettings) -> Result<bool, Error> {
        match self {
            Self::Empty => {}
            Self::Local(it) => it.tick(held),
            Self::Pair(it) => it.tick(held, link)?,
            Self::Remote(it) => it.tick(held)?,
            Self::Training(it) => it.tick(held),
            Self::Viewer(it) => return Ok(it.history.step()),
        }
        Ok(true)
    }

    /// Plays until `frames` have been played, with nobody at the controls.
    pub fn play_to(&mut self, frames: u32, link: &LinkSettings) -> Result<(), Error> {
        while self.simulation().is_some_and(|sim| sim.frame().0 < frames) && self.tick(&[], link)? {
        }
        Ok(())
    }

    pub fn can_step_back(&self) -> bool {
        matches!(self, Self::Training(_) | Self::Viewer(_))
    }

    pub fn step_back(&mut self) -> bool {
        match self {
            Self::Training(it) => it.seek(it.history.position().saturating_sub(1)),
            Self::Viewer(it) => it.history.seek(it.history.position().saturating_sub(1)),
            _ => return false,
        }
        true
    }
}

/// Whether a pad does no more than aim.
pub fn is_idle(mut pad: Pad) -> bool {
    (pad.aim_yaw, pad.aim_pitch) = (Angle::ZERO, Angle::ZERO);
    pad == Pad::default()
}

fn pad_of(held: &HeldPads, player: Player) -> Option<Pad> {
    held.iter().find(|it| it.0 == player).map(|it| it.1)
}

/// The rules' definition of the timeline section that is playing.
pub fn section<'a>(catalog: &'a Catalog, playing: &Animation<'_>) -> Option<&'a Section> {
    let timeline = catalog.rules().timelines.get(catalog.name(playing.timeline))?;
    timeline.sections.iter().find(|section| section.name == playing.section)
}

/// The rules' definition of an actor's body: its pawn's, or else its kind's.
pub fn body_rules<'a, G: Game>(catalog: &'a Catalog, actor: ActorView<'_, G>) -> Option<&'a Body> {
    let rules = catalog.rules();
    let pawn = actor.life().and_then(|it| Some(&rules.pawns.get(catalog.name(it.pawn?))?.body));
    pawn.or_else(|| rules.actors.get(catalog.name(actor.kind()?))?.body.as_ref())
}

/// A section's hits, without those that only test for a special case such as a backstab.
pub fn main_hits(section: &Section) -> impl Iterator<Item = &Hit> + Clone {
    let is_plain = |hit: &Hit| hit.target_requires.is_none() && hit.from.is_none();
    let has_plain = section.hits.iter().any(is_plain);
    section.hits.iter().filter(move |hit| is_plain(hit) || !has_plain)
}

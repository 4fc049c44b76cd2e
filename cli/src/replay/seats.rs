//! Who played a replay's match: what a server must judge besides the result.

use std::fmt;

use rollgas::{Game, Player, Simulation};
use serde::Serialize;

use crate::printable;

/// The text shows a player's latest absences; the JSON has them all.
const ABSENCES_SHOWN: usize = 4;

/// One player of a replay.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SeatReport {
    /// The player's number.
    pub player: u8,
    /// The kind of actor that the player was.
    pub kind: Option<String>,
    /// The player's team when the match was decided, or else at its end.
    pub team: Option<u8>,
    /// The game's own set-up for the player, if it has any.
    pub setup: Option<String>,
    /// Each time that the player was away, in order.
    pub absences: Vec<Absence>,
}

/// A time for which a player was away.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Absence {
    /// The first frame without the player.
    pub left: u32,
    /// The frame on which the player was back, if ever.
    pub returned: Option<u32>,
}

/// Follows a match's seats, its mode and the frame of its result.
pub(super) struct Seats {
    pub all: Vec<SeatReport>,
    pub mode: Option<String>,
    pub decided_on: Option<u32>,
}

impl Seats {
    pub fn new<G: Game>(start: &Simulation<G>) -> Self {
        let view = start.view();
        let seat = |(player, actor): (u8, rollgas::ActorView<'_, G>)| SeatReport {
            player,
            kind: actor.kind().map(|it| start.catalog().name(it).to_owned()),
            team: actor.team().map(|it| it.0),
            setup: view
                .player_setup(Player(player))
                .filter(|it| size_of_val(*it) > 0)
                .map(|it| format!("{it:?}")),
            absences: Vec::new(),
        };
        let all: Vec<_> = (0..).zip(view.players()).map(seat).collect();
        let mode = view.mode().map(|it| start.catalog().name(it).to_owned());
        Self { all, mode, decided_on: None }
    }

    /// Notes the frame that `sim` has just played.
    pub fn follow<G: Game>(&mut self, sim: &Simulation<G>) {
        let (view, frame) = (sim.view(), sim.frame().0 - 1);
        self.decided_on = view.result().and(self.decided_on.or(Some(frame)));
        let is_open = self.decided_on.is_none_or(|it| it == frame);
        for (seat, actor) in self.all.iter_mut().zip(view.players()) {
            let is_away =
                view.input(Player(seat.player)).is_some_and(|it| it.pad.is_disconnected());
            match seat.absences.last_mut().filter(|it| it.returned.is_none()) {
                None if is_away => seat.absences.push(Absence { left: frame, returned: None }),
                Some(absence) if !is_away => absence.returned = Some(frame),
                _ => {}
            }
            seat.team = if is_open { actor.team().map(|it| it.0) } else { seat.team };
        }
    }
}

impl fmt::Display for SeatReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(self.kind.as_deref().unwrap_or("no kind")))?;
        self.team.iter().try_for_each(|team| write!(f, ", team {team}"))?;
        self.setup.iter().try_for_each(|setup| write!(f, ", {}", printable(setup)))?;
        let earlier = self.absences.len().saturating_sub(ABSENCES_SHOWN);
        if earlier > 0 {
            write!(f, ", away {earlier} times and then")?;
        }
        self.absences[earlier..].iter().try_for_each(|Absence { left, returned }| {
            write!(f, ", left on frame {left}")?;
            returned.iter().try_for_each(|frame| write!(f, ", back on frame {frame}"))
        })
    }
}

//! The players of a replay's match. A server needs these to judge whether the match was fair.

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
    /// The player's kind when the match was decided, or else at its end.
    pub kind: Option<String>,
    /// The player's team when the match was decided, or else at its end.
    pub team: Option<u8>,
    /// The game's own set-up for the player, if it has any.
    pub setup: Option<String>,
    /// Each time that the player was away, in order.
    pub absences: Vec<Absence>,
    /// The frames on which the player brought in a saved character. A character's values cannot be
    /// verified.
    pub characters: Vec<u32>,
}

/// A period during which a player's seat was empty.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Absence {
    /// The first frame without the player. It is 0 for a seat that started empty.
    pub left: u32,
    /// The frame on which the player joined or came back. `None` if they never did.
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
            characters: Vec::new(),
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
            let is_away = actor.is_seat_empty();
            match seat.absences.last_mut().filter(|it| it.returned.is_none()) {
                None if is_away => seat.absences.push(Absence { left: frame, returned: None }),
                Some(absence) if !is_away => absence.returned = Some(frame),
                _ => {}
            }
            if is_open {
                seat.team = actor.team().map(|it| it.0);
                let kind = actor.kind().map(|it| sim.catalog().name(it));
                if seat.kind.as_deref() != kind {
                    seat.kind = kind.map(str::to_owned);
                }
            }
        }
        let is_taken = sim.catalog().rules().seats.characters;
        for (player, _) in sim.commands().iter().filter(|it| is_taken && it.1.name().is_none()) {
            self.all[usize::from(player.0)].characters.push(frame);
        }
    }
}

impl fmt::Display for SeatReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(self.kind.as_deref().unwrap_or("no kind")))?;
        self.team.iter().try_for_each(|team| write!(f, ", team {team}"))?;
        self.setup.iter().try_for_each(|setup| write!(f, ", {}", printable(setup)))?;
        self.characters
            .last()
            .iter()
            .try_for_each(|it| write!(f, ", own character on frame {it}"))?;
        let earlier = self.absences.len().saturating_sub(ABSENCES_SHOWN);
        if earlier > 0 {
            write!(f, ", away {earlier} times and then")?;
        }
        self.absences[earlier..].iter().try_for_each(|Absence { left, returned }| {
            match (left, returned) {
                (0, None) => write!(f, ", never joined"),
                (0, Some(frame)) => write!(f, ", joined on frame {frame}"),
                (_, None) => write!(f, ", left on frame {left}"),
                (_, Some(frame)) => write!(f, ", left on frame {left}, back on frame {frame}"),
            }
        })
    }
}

//! Turns a route into the pad input that a player would really enter. Each motion and charge goes
//! on the frames before its move.

use super::bout::{Choice, Controls, started};
use super::graph::Route;
use super::moves::Moves;
use crate::base::pad::Buttons;
use crate::data::catalog::Directions;

#[derive(Clone, Debug, Default)]
pub(super) struct Fingering {
    /// The frames before the first move starts.
    pub lead_in: Vec<Controls>,
    pub controls: Vec<Controls>,
}

#[derive(Clone, Copy)]
struct Need {
    stick: Directions,
    buttons: Buttons,
    /// Whether a move is entered on this frame, so that a later move's motion must go round it.
    is_taken: bool,
}

impl Fingering {
    /// Builds the input for a route. It may not work, so the caller must check it by playing it.
    pub fn of(route: &Route, moves: &Moves) -> Self {
        let starts = || {
            route
                .choices
                .iter()
                .filter_map(|it| Some((it.frame as usize, &moves[started(Some(it.choice))?])))
        };
        let lead = |(frame, it): (usize, &super::moves::Move)| {
            (it.delay as usize + it.motion.len() + it.charge.map_or(0, |it| it.1.into()))
                .saturating_sub(frame)
        };
        let lead = starts().map(lead).max().unwrap_or(0);
        let free = Need { stick: Directions::ANY, buttons: Buttons(0), is_taken: false };
        let mut needs = vec![free; lead + route.frames as usize];
        for timed in &route.choices {
            let at = lead + timed.frame as usize;
            match timed.choice {
                Choice::Walk(direction) => needs[at].stick = Directions::only(direction),
                Choice::Hold => needs[at].buttons = needs[at.saturating_sub(1)].buttons,
                Choice::Start(id) => {
                    let (it, press) = (&moves[id], at - moves[id].delay as usize);
                    needs[press..=at]
                        .iter_mut()
                        .for_each(|need| need.buttons = need.buttons.union(it.buttons));
                    (needs[press].stick, needs[press].is_taken) = (it.directions, true);
                }
            }
        }
        for (frame, it) in starts() {
            let mut earlier = needs[..lead + frame - it.delay as usize].iter_mut().rev();
            for &step in it.motion.iter().rev() {
                if let Some(need) = earlier.find(|it| !it.is_taken || it.stick.and(step).is_some())
                {
                    (need.stick, need.is_taken) = (need.stick.and(step).unwrap_or(step), true);
                }
            }
            if let Some(((_, frames), &held)) = it.charge.zip(it.motion.first()) {
                for need in earlier.take(frames.into()) {
                    need.stick = need.stick.and(held).unwrap_or(need.stick);
                }
            }
        }
        let mut lead_in: Vec<_> = needs
            .iter()
            .map(|it| Controls { direction: it.stick.quietest(), buttons: it.buttons })
            .collect();
        Self { controls: lead_in.split_off(lead), lead_in }
    }
}

//! Baking AIs.

use std::ops::Range;

use super::baker::Baker;
use super::formulas::Scope;
use crate::base::math::Num;
use crate::data::catalog::{Ai, AiMove, Tactics};
use crate::data::rules;

/// The most moves of one AI in all its phases, and the most buttons in one string.
const MAX_MOVES: usize = 1000;

impl<'r> Baker<'r> {
    pub(super) fn ai(&mut self, ai: &'r rules::Ai) -> Ai {
        let mut moves = Vec::new();
        let usual = Tactics {
            think: self.optional("think", &ai.think, Self::period).unwrap_or(15),
            approach: ai.approach.unwrap_or(Num::ratio(3, 2)),
            retreat: ai.retreat,
            strafe: ai.strafe,
            moves: self.ai_moves(&ai.moves, &mut moves),
        };
        self.check_tactics(&usual);
        let phases = self.list("phases", &ai.phases, |b, phase| {
            b.require(phase.requires.is_some(), "requires", "a phase needs `requires`");
            let tactics = Tactics {
                think: b.optional("think", &phase.think, Self::period).unwrap_or(usual.think),
                approach: phase.approach.unwrap_or(usual.approach),
                retreat: phase.retreat.unwrap_or(usual.retreat),
                strafe: phase.strafe.unwrap_or(usual.strafe),
                moves: phase
                    .moves
                    .as_ref()
                    .map_or(usual.moves.clone(), |it| b.ai_moves(it, &mut moves)),
            };
            b.check_tactics(&tactics);
            Some((b.requirement("requires", &phase.requires), tactics))
        });
        self.at_most("moves", moves.len(), MAX_MOVES);
        self.require(
            ai.leash.is_some() || ai.home_event.is_none(),
            "home_event",
            "`home_event` needs a `leash`",
        );
        let manoeuvres = (phases.iter().map(|it| &it.1).chain([&usual]))
            .any(|it| it.retreat > Num::ZERO || it.strafe > Num::ZERO);
        Ai {
            needs_mind: ai.memory.is_some()
                || ai.leash.is_some()
                || ai.hearing > Num::ZERO
                || moves.iter().any(|it| !it.then.is_empty())
                || manoeuvres,
            sight: self.size_or("sight", ai.sight, Num::from_int(15)),
            sight_arc: self.arc("sight_arc", ai.sight_arc),
            hearing: self.length("hearing", ai.hearing),
            memory: self.optional("memory", &ai.memory, Self::frames),
            leash: ai.leash.map(|it| self.size("leash", it)),
            home_event: self.maybe_id("home_event", &ai.home_event),
            wanders: ai.wanders,
            aim_error: self.length("aim_error", ai.aim_error),
            usual,
            phases,
            moves,
        }
    }

    fn check_tactics(&mut self, tactics: &Tactics) {
        self.length("approach", tactics.approach);
        self.length("retreat", tactics.retreat);
        let fault = "`retreat` must be no more than `approach`, or the AI would keep walking back \
            and forth";
        self.require(tactics.retreat <= tactics.approach.max(Num::ZERO), "retreat", fault);
        let is_chance = (Num::ZERO..=Num::ONE).contains(&tactics.strafe);
        self.require(is_chance, "strafe", "`strafe` is a chance, from 0 to 1");
    }

    /// Adds moves to `all`, and returns where they are there.
    fn ai_moves(&mut self, moves: &'r [rules::AiMove], all: &mut Vec<AiMove>) -> Range<usize> {
        let first = all.len();
        all.extend(self.list("moves", moves, |b, it| {
            let is_in_order = it.beyond.zip(it.within).is_none_or(|(least, most)| least <= most);
            b.require(is_in_order, "beyond", "`beyond` must be no more than `within`");
            b.at_most("then", it.then.len(), MAX_MOVES);
            Some(AiMove {
                hold: b.time_u16("hold", &it.hold).unwrap_or(1).max(1),
                then: b.ids("then", &it.then),
                chance: b.value_or("chance", &it.chance, Scope::Now, Num::ONE),
                weight: b.maybe_value("weight", &it.weight, Scope::Now),
                beyond: it.beyond.map(|it| b.length("beyond", it)),
                within: it.within.map(|it| b.size("within", it)),
                requires: b.requirement("requires", &it.requires),
                button: b.id_at("button", &it.button)?,
            })
        }));
        first..all.len()
    }
}

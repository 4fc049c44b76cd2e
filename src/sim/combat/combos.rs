//! Combos: counting moves and hits, and the scaling and juggle points that follow from them.

use bytemuck::Zeroable;

use super::{Combat, CombatReader};
use crate::base::ids::{ExecutionHandle, Serial, Slot};
use crate::base::math::Num;
use crate::data::catalog::{Hit, HitValues};
use crate::sim::outputs::Limit;
use crate::sim::scratch::Contact;
use crate::state::{Body, Combo, Context, EarlierMove, Row, State};

impl CombatReader<'_> {
    /// The number, plus one, of the team that a hit's combo belongs to; zero if it is the
    /// attacker's own.
    fn combo_team(self, hit: &Context) -> u8 {
        let team = self.catalog.combat.team_combos.then(|| self.source_team(hit));
        team.flatten().map_or(0, |it| it.0.wrapping_add(1))
    }

    /// The combo on a victim that a hit would add to.
    pub(super) fn combo(self, victim: Slot, hit: &Context) -> Option<Combo> {
        let team = self.combo_team(hit);
        self.state.find(victim, |it: &Combo| {
            it.attacker == hit.source || (team != 0 && it.team_plus_one == team)
        })
    }

    /// Whether a hit belongs to a move that the combo has counted.
    pub(super) fn has_counted(self, victim: Slot, combo: &Combo, hit: &Context) -> bool {
        let earlier = EarlierMove { attacker: hit.source, execution: hit.execution };
        hit.execution != Serial::NONE
            && ((hit.source, hit.execution) == (combo.attacker, combo.last_move)
                || self.state.rows(victim).contains(&earlier))
    }
}

impl Combat<'_> {
    /// Adds a hit to the combo. Returns its damage scaling, the number of earlier moves, and the
    /// hits so far.
    pub(super) fn extend_combo(&mut self, contact: &Contact, hit: &Hit) -> (Num, u16, u16) {
        let (victim, attacker, table) =
            (contact.victim, contact.context.source, &self.catalog.combat.scaling);
        let Some(body) = self.reader().body(victim) else { return (Num::ONE, 0, 1) };
        let is_juggled = body.flags.has(Body::LAUNCHED) || body.flags.has(Body::DOWN);
        let running = self.reader().combo(victim, &contact.context);
        let mut combo = running.unwrap_or(Combo {
            attacker,
            penalty: hit.starter_penalty,
            skip: hit.starter_skip,
            team_plus_one: self.reader().combo_team(&contact.context),
            ..Combo::zeroed()
        });
        let latest = combo.attacker;
        if !self.reader().has_counted(victim, &combo, &contact.context) {
            if combo.last_move != Serial::NONE && self.has_room_on::<EarlierMove>(victim) {
                self.write()
                    .push(victim, EarlierMove { attacker: latest, execution: combo.last_move });
            }
            (combo.attacker, combo.last_move, combo.moves) =
                (attacker, contact.context.execution, combo.moves.saturating_add(1));
            combo.juggle_spent =
                combo.juggle_spent.saturating_add(if is_juggled { hit.juggle_cost } else { 0 });
        }
        combo.hits = combo.hits.saturating_add(1);
        self.write()
            .remove(victim, |it: &Combo| it.attacker == latest || it.attacker == combo.attacker);
        if (running.is_some() || hit.layers(contact.defence.cases).any(HitValues::may_stun))
            && self.has_room_on::<Combo>(victim)
        {
            self.write().push(victim, combo);
        }
        let earlier = combo.moves.saturating_sub(1);
        let place = if earlier == 0 { 0 } else { usize::from(earlier) + usize::from(combo.skip) };
        let listed = table.get(place).or(table.last()).copied().unwrap_or(Num::ONE);
        let lowest = table.iter().copied().min().unwrap_or_default();
        let scaling = if earlier == 0 { listed } else { (listed - combo.penalty).max(lowest) };
        (scaling.max(hit.min_scaling), earlier, combo.hits)
    }

    /// Whether one of a victim's lists that `limits.victims` caps has room for another row.
    fn has_room_on<T: Row>(&mut self, victim: Slot) -> bool {
        let fits = self.state.count::<T>(victim) < usize::from(self.catalog.limits.victims);
        let actor = self.state.id(victim);
        self.expect_room(fits, actor, Limit::Victims);
        fits
    }

    /// Forgets the earlier moves of a combo that cannot hit again.
    pub(super) fn forget_finished_moves(&mut self, victim: Slot) {
        // A formula for a stun may have come to nothing.
        if self.reader().body(victim).is_some_and(|it| !it.flags.has(Body::STUNNED)) {
            self.write().clear::<Combo>(victim);
            self.write().clear::<EarlierMove>(victim);
        }
        let is_finished = |state: &State, it: &EarlierMove| {
            let handle = ExecutionHandle { actor: it.attacker, serial: it.execution };
            let flying = state.projectiles.iter().map(|it| &it.context);
            let mut pending = flying.chain(state.hits.all().iter().map(|it| &it.context));
            !state.is_running(handle) && !pending.any(|it| it.execution_handle() == handle)
        };
        while let Some(finished) = self.state.find(victim, |it| is_finished(&self.state, it)) {
            self.write().remove(victim, |it: &EarlierMove| *it == finished);
        }
    }
}

//! Baking a hit's values, and the `when` cases that override them for some victims.

use super::actions::ActionSite;
use super::baker::Baker;
use super::formulas::Scope;
use crate::base::math::Num;
use crate::data::catalog::{Formula, HitCase, HitValues, MAX_CASES};
use crate::data::rules::{self, Time, Value};

/// Bakes the keys that hits and cases have in common. `$keys` may be either.
macro_rules! hit_values {
    ($baker:ident, $keys:ident, $pushback:expr, $site:ident) => {{
        let (b, keys) = (&mut *$baker, $keys);
        let mut time = |key, time| b.optional(key, time, |b, it| b.timer(it, Scope::Repeatable));
        HitValues {
            hitstop: time("hitstop", &keys.hitstop),
            blockstop: time("blockstop", &keys.blockstop),
            attacker_hitstop: time("attacker_hitstop", &keys.attacker_hitstop),
            hitstun: time("hitstun", &keys.hitstun),
            blockstun: time("blockstun", &keys.blockstun),
            untechable: time("untechable", &keys.untechable),
            crumple: time("crumple", &keys.crumple),
            knockdown: b.short_time("knockdown", &keys.knockdown),
            wall_splat: b.short_time("wall_splat", &keys.wall_splat),
            pushback: $pushback.and_then(|it| b.signed_value("pushback", it, Scope::Repeatable)),
            block_pushback: (keys.block_pushback.as_ref())
                .and_then(|it| b.signed_value("block_pushback", it, Scope::Repeatable)),
            launch: keys.launch.as_ref().and_then(|it| b.lengths("launch", it, Scope::Repeatable)),
            wall_bounce: (keys.wall_bounce.as_ref())
                .and_then(|it| b.lengths("wall_bounce", it, Scope::Repeatable)),
            gravity: b.positive_value("gravity", &keys.gravity),
            ground_bounce: b.positive_value("ground_bounce", &keys.ground_bounce),
            apply: b.maybe_id("apply", &keys.apply),
            chip: b.maybe_id("chip", &keys.chip),
            on_hit: b.actions("on_hit", &keys.on_hit, $site),
            on_block: b.actions("on_block", &keys.on_block, $site),
            caller: b.caller_values("caller", &keys.caller),
        }
    }};
}

impl<'r> Baker<'r> {
    pub(super) fn hit_values(&mut self, hit: &'r rules::Hit, site: ActionSite<'r>) -> HitValues {
        hit_values!(self, hit, Some(&hit.pushback), site)
    }

    pub(super) fn hit_cases(&mut self, hit: &'r rules::Hit, site: ActionSite<'r>) -> Vec<HitCase> {
        self.at_most("when", hit.when.len(), MAX_CASES);
        self.list("when", &hit.when[..hit.when.len().min(MAX_CASES)], |baker, case| {
            let has_query = case.victim.is_some() || case.part.is_some();
            if case.against.0.is_empty() && !has_query && case.condition.is_none() {
                baker.error("a case needs `against`, `victim`, `part` or `if`");
            }
            let values = hit_values!(baker, case, case.pushback.as_ref(), site);
            baker.value_uses.note_setter(&baker.path, &values.caller, Vec::new());
            Some(HitCase {
                against: case.against.0.clone(),
                victim: baker.requirement("victim", &case.victim),
                part: baker.requirement("part", &case.part),
                condition: baker.maybe_value("if", &case.condition, Scope::Repeatable),
                values,
            })
        })
    }

    /// Bakes a time that the state stores in a `u16`.
    fn short_time(&mut self, key: &str, time: &'r Option<Time>) -> Option<Formula> {
        let frames = self.optional(key, time, |baker, it| baker.timer(it, Scope::Repeatable))?;
        self.at_most(key, frames.whole().unwrap_or(0) as usize, u16::MAX.into());
        Some(frames)
    }

    fn positive_value(&mut self, key: &str, value: &'r Option<Value>) -> Option<Formula> {
        let formula = self.signed_value(key, value.as_ref()?, Scope::Repeatable)?;
        let is_positive = formula.constant().is_none_or(|it| it > Num::ZERO);
        self.require(is_positive, key, &format!("`{key}` must be more than 0")).then_some(formula)
    }

    /// Bakes a length or a speed that may be negative, or a formula.
    pub(super) fn signed_value(
        &mut self,
        key: &str,
        value: &Value,
        scope: Scope,
    ) -> Option<Formula> {
        let formula = self.at(key, |baker| baker.value(value, scope))?;
        formula.constant().map(|it| self.signed(key, it));
        Some(formula)
    }

    pub(super) fn lengths<const N: usize>(
        &mut self,
        key: &str,
        values: &[Value; N],
        scope: Scope,
    ) -> Option<[Formula; N]> {
        let parts = values.each_ref().map(|it| self.signed_value(key, it, scope));
        parts.iter().all(Option::is_some).then(|| parts.map(Option::unwrap_or_default))
    }
}

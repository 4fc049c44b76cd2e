//! Hits that a game's own physics has found.

use super::Combat;
use crate::base::ids::{HitId, ValueKey};
use crate::base::math::Num;
use crate::sim::outputs::Limit;
use crate::sim::scratch::Contact;
use crate::state::{Context, HitGroup, HitRequest, Playback, Victim};

impl Combat<'_> {
    /// Lands a hit on the context's target at once, for a preview.
    pub fn land_now(&mut self, hit: HitId, context: &Context) {
        let (attack, mut contacts) = (self.attack(hit, context, context.source), Vec::new());
        self.land_directly(&attack, None, &mut contacts);
        self.resolve_hits(&mut contacts);
    }

    pub(super) fn collect_external_hit(
        &mut self,
        request: &HitRequest,
        contacts: &mut Vec<Contact>,
    ) {
        let (given, earlier) = (&request.context, contacts.len());
        let playing = self.state.slot(given.source).and_then(|slot| {
            let playback =
                self.state.find(slot, |it: &Playback| it.execution == given.execution)?;
            Some((slot, playback, self.state.execution(slot, playback.execution)?))
        });
        let (mut context, mut swing) = (*given, None);
        if let Some((slot, playback, execution)) =
            playing.filter(|_| request.op == HitRequest::SWING)
        {
            let (victim, group) = (given.target, HitGroup::of_named(request.hit));
            let is_same = |it: &Contact| {
                (it.context.source, it.context.target, it.swing)
                    == (given.source, victim, Some(group))
            };
            if !playback.flags.has(Playback::MOVED)
                || self.state.rows(slot).contains(&Victim { victim, group })
                || contacts.iter().any(is_same)
            {
                return;
            }
            let own = self.reader().execution_context(slot, &execution);
            (context, swing) =
                (Context { target: victim, causer: given.causer, ..own }, Some(group));
            let fitted = given.values.iter().all(|(key, value)| context.values.set(key, value));
            self.expect_room(fitted, given.source, Limit::Values);
        }
        let Some(attack) = self.requested_attack(request, &context) else { return };
        self.land_directly(&attack, swing, contacts);
        if let Some(contact) = contacts.get_mut(earlier) {
            contact.material *= given.values.get(ValueKey::MATERIAL).unwrap_or(Num::ONE);
        }
    }
}

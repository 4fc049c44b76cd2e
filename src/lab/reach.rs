//! Finding a distance from which an attack hits, if the usual gaps are all too near or too far.

use super::bout::{Bout, Choice, Entry, Victim};
use super::moves::{MoveId, Role};
use super::scene::{Scene, Start};
use super::stage::Stage;
use crate::api::Game;
use crate::base::math::Num;

/// Gaps are tried in quarters of a metre, up to this many.
const FARTHEST: i32 = 60;
const LONGEST_STARTUP: u32 = 180;

/// The stage's gaps, and one more for each attack that hits from none of them.
pub(super) fn gaps<G: Game>(stage: &Stage<G>) -> Vec<Num> {
    let (mut bout, mut gaps) = (Bout::new(stage), stage.gaps.clone());
    for (id, _) in
        stage.own_moves().filter(|(_, it)| it.is_attack && it.role == Role::Starts && !it.needs_air)
    {
        if !gaps.iter().any(|&gap| hits_from(&mut bout, id, gap)) {
            gaps.extend(
                (1..=FARTHEST)
                    .map(|it| Num::ratio(it, 4))
                    .find(|&gap| hits_from(&mut bout, id, gap)),
            );
        }
    }
    gaps.sort();
    gaps
}

fn hits_from<G: Game>(bout: &mut Bout<'_, G>, id: MoveId, gap: Num) -> bool {
    bout.begin(Start { scene: Scene::default(), gap }, &[]);
    for frame in 0..LONGEST_STARTUP {
        let choice = (frame == 0).then_some(Choice::Start(id));
        let played = bout.step(Entry::Assumed(choice), Victim::Waits, |_| {});
        if played.hits > 0 || (frame > 0 && played.was_neutral && !bout.has_projectile()) {
            return played.hits > 0;
        }
    }
    false
}

//! Decides whether cues from two runs of a frame are the same cue, and when a cue may be shown.

use crate::api::{Game, Simulation};
use crate::base::ids::{ActorId, Player, TagId};
use crate::data::rules::NetPolicy;
use crate::sim::outputs::{CueKind, Output};

/// The fields that identify a cue across rollbacks. Frame, position, magnitude and ability are left
/// out, because a correction may change them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CueIdentity {
    tag: TagId,
    /// The kind of cue, or `None` for a message.
    cue: Option<CueKind>,
    source: ActorId,
    target: ActorId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ShowWhen {
    Predicted,
    Confirmed,
}

/// The identity of `output`, and when to show it. `None` if the peer of the `local` players never
/// shows it.
pub(super) fn of<G: Game>(
    output: &Output,
    sim: &Simulation<G>,
    local: &[Player],
) -> Option<(CueIdentity, ShowWhen)> {
    let (tag, cue, source, target, ability) = match output {
        Output::Cue(it) => (it.tag, Some(it.kind), it.source, it.target, it.ability),
        Output::Message(it) => (it.tag, None, it.source, it.target, it.ability),
        _ => return None,
    };
    let is_ours = || {
        sim.view()
            .actor(source)
            .and_then(|owner| owner.player())
            .is_some_and(|it| local.contains(&it))
    };
    let show_when =
        match ability.map(|ability| sim.catalog().net_policy(ability)).unwrap_or_default() {
            NetPolicy::LocalPredicted | NetPolicy::ServerInitiated => ShowWhen::Predicted,
            NetPolicy::ServerOnly => ShowWhen::Confirmed,
            NetPolicy::LocalOnly => is_ours().then_some(ShowWhen::Predicted)?,
        };
    Some((CueIdentity { tag, cue, source, target }, show_when))
}

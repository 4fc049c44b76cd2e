//! Measures rollgas beside its alternatives. `docs/performance.md` gives the method.

#![expect(missing_docs, reason = "only `bevy/` uses this crate, and most names say it all")]

mod by_hand;
mod clock;
mod counts;
mod flat;
mod footprint;
mod growth;
mod matches;
mod ours;
pub mod parts;
pub mod peer;
mod scenery;
mod sessions;
mod table;
pub mod workload;

use std::process::ExitCode;

/// Makes a peer that plays the workload with the given number of actors.
pub type PeerFactory = fn(u16) -> Box<dyn workload::WorkloadPeer>;

/// Runs the benchmark program. With no argument, it prints the tables.
pub fn main(bevy: Option<PeerFactory>) -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let done = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => {
            table::print(bevy);
            Ok(())
        }
        ["check"] => counts::check(),
        ["pin"] => counts::pin(),
        ["count", case] => counts::count(case).map(|count| println!("{count}")),
        ["play", case] => counts::play(case),
        ["peaks", ref case @ ..] => footprint::play(case),
        _ => Err("usage: rollgas-bench [check | pin | count CASE | play CASE]".to_owned()),
    };
    done.inspect_err(|fault| eprintln!("error: {fault}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::peer::{DEPTH, Peer};
    use crate::workload::WorkloadPeer;

    #[test]
    fn the_peers_agree_on_every_frame_and_use_every_tag() {
        let mut ours = ours::busy(ours::rules(6), 6);
        let others: [&mut dyn WorkloadPeer; 2] =
            [&mut flat::Flat::new(6), &mut by_hand::ByHand::new(6)];
        let mut others = others.map(|peer| {
            peer.play(DEPTH);
            peer
        });
        ours.play(DEPTH);
        let mut tags = 0;
        for frame in 0..1000 {
            ours.rollback_frame();
            for peer in &mut others {
                peer.rollback_frame();
                assert_eq!(peer.values(), ours.values(), "after {frame} frames");
            }
            tags |= ours.values()[0].1;
        }
        assert_eq!(tags, 0b11111);
    }
}

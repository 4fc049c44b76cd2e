//! A game's own GGRS loop behind the guard, against a dishonest peer. The input is as for `packets`.

use std::time::Duration;

use rollgas::ledger::Ledger;
use rollgas::netplay::ggrs::{P2PSession, PlayerType, SessionBuilder, SessionState};
use rollgas::netplay::*;
use rollgas::{Frames, Player, Setup, Simulation};

use crate::brawl::pads;
use crate::packets::{CATALOG, EDIT_BYTES, PACKETS, apply};
use crate::play::accepted;
use crate::{Target, forger, samples};

const TICK: Duration = Duration::from_millis(16);
const TICKS: usize = 90;

type Ggrs = P2PSession<GgrsConfig<(), u8>>;

pub const GUARD: Target = Target {
    run: |input, _| {
        let (&choice, edits) = input.split_first()?;
        let (edits, mut sent) = (edits.as_chunks::<EDIT_BYTES>().0.to_vec(), 0);
        let link = Conditions::default().latency(TICK * u32::from(choice % 4)).loss_percent(5);
        let network = SimulatedNetwork::new(link, choice.into());
        let session = |seats| Session::players(seats).disconnect_timeout(TICK * 30);

        let mut sim = Simulation::new(CATALOG.clone(), Setup::players(2)).unwrap();
        let (ledger, seats) = (Ledger::new([Player(0)], 256), [Seat::Local, Seat::Remote(1)]);
        let (mut driver, socket) =
            Driver::over(&sim, ledger, Frames(8), session(seats), network.transport(0)).unwrap();
        let mut ggrs = SessionBuilder::new()
            .with_sparse_saving_mode(choice & 4 != 0)
            .add_player(PlayerType::Local, 0)
            .and_then(|it| it.add_player(PlayerType::Remote(1), 1)?.start_p2p_session(socket))
            .unwrap();

        let peer =
            Netplay::new(&sim, session([Seat::Remote(0), Seat::Local]), network.transport(1));
        let mut peer = Some(peer.unwrap().with_forgery(move |body| {
            // There is one forger, so every edit is its own.
            let source = |edit: [u8; EDIT_BYTES]| usize::from(edit[0]) % (2 * forger::PEERS);
            edits.iter().for_each(|&edit| apply(edit, source(edit), sent, body));
            sent += 1;
        }));
        let mut peers_sim = sim.clone();
        for tick in 0..TICKS {
            let leaves = choice & 8 != 0 && tick == TICKS / 2;
            peer.take_if(|it| leaves || forger::step(&mut peers_sim, it, tick).is_none());
            step(&mut sim, &mut driver, &mut ggrs, tick)?;
            network.advance(TICK);
        }
        (driver.unconfirmed().0 > 10).then_some(())
    },
    ..PACKETS
};

fn step(sim: &mut Simulation, driver: &mut Driver, ggrs: &mut Ggrs, tick: usize) -> Option<()> {
    ggrs.poll_remote_clients();
    if ggrs.current_state() == SessionState::Running {
        if tick.is_multiple_of(7) {
            accepted(sim.command(Player(0), samples::command(sim, tick / 7)))?;
        }
        ggrs.add_local_input(0, GgrsInput(pads(sim)[0])).unwrap();
        let requests = ggrs.advance_frame().unwrap();
        accepted(driver.serve(sim, requests, ggrs.confirmed_frame()))?;
    }
    accepted(driver.events()).map(drop)
}

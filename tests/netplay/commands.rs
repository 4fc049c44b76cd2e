//! Commands arrive once, in order, on one frame for all.

use rollgas::{
    Player,
    ledger::Change,
    netplay::{NetError, Session},
    replay::Replay,
};

use crate::{game::*, harness::*};

#[test]
fn a_burst_of_commands_on_a_bad_link_is_played_once_and_in_order_by_all() {
    let sim = game(3);
    for window in [0, 8] {
        let configure = |it: Session<u8>, at| {
            let it = it.max_prediction(rollgas::Frames(window));
            if at == 0 { it.spectator(9) } else { it }
        };
        let link = bad_link().loss_percent(25);
        let mut test = TestMatch::configured(&sim, holding(&sim, &[]), 120, link, 2, configure);
        test.join(9, Session::watching(0), 0);
        for number in 0..40 {
            (0..3)
                .for_each(|at| test.peers[at].sim.command(Player(at as u8), mark(number)).unwrap());
            test.run_for(number as u32 % 3);
        }
        test.finish_in_sync();
        for peer in &test.peers {
            for player in (0..3).map(Player) {
                let played = peer.audit().commands.iter().filter(|it| it.1 == player);
                assert!(played.map(|it| it.2.clone()).eq((0..40).map(mark)));
            }
            // A guessed command would show a cue that is then taken back.
            let cues = peer.notices_about("Cue.Loot");
            assert_eq!(cues.iter().filter(|it| it.1 == Change::Confirmed).count(), 120);
            assert!(cues.iter().all(|it| it.1 != Change::Cancelled));
        }
        let peer = &test.peers[1];
        let log = Replay::from_bytes(&peer.netplay.replay(&peer.sim).unwrap()).unwrap().input_log();
        let (frame, player, command) = peer.audit().commands[7].clone();
        assert!(log.commands(frame).any(|it| it == (player, command.clone())));
    }
}

#[test]
fn a_command_for_another_peers_player_is_an_error_and_the_match_goes_on() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, holding(&sim, &[]), 40, lag(1));
    test.peers[0].sim.command(Player(1), mark(1)).unwrap();
    let error = test.peers[0].tick(&test.script).unwrap_err();
    assert!(matches!(error, NetError::NotLocal { player: Player(1), .. }));
    test.finish_in_sync();
    assert_eq!(test.peers[0].audit().commands, []);
}

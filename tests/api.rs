//! Promises of the public API that no one feature's tests hold.

use std::error::Error;

use rollgas::{Catalog, Player, Setup, Simulation, Team};

/// A private field can take `Send` or `Sync` away, which breaks users' programs but not ours.
#[test]
fn what_engines_keep_in_resources_crosses_threads() {
    fn shared<T: Send + Sync + 'static>() {}
    fn error<T: Error + Send + Sync + 'static>() {}

    shared::<(Catalog, Setup, Simulation, rollgas::Snapshot, rollgas::Output)>();
    shared::<(rollgas::InputLog, rollgas::TagQuery, rollgas::rules::Rules)>();
    shared::<(rollgas::ledger::Ledger, rollgas::save::SaveGame)>();
    shared::<(rollgas::replay::Replay, rollgas::replay::Recorder<Vec<u8>>)>();
    error::<rollgas::Diagnostics>();
    error::<rollgas::FileError>();
    error::<rollgas::RestoreError>();
    error::<rollgas::SetupError>();
    error::<rollgas::UnknownName>();
    #[cfg(feature = "netplay")]
    {
        shared::<(rollgas::netplay::Driver, rollgas::netplay::Event)>();
        error::<rollgas::netplay::NetError>();
    }
}

#[test]
fn the_highest_team_is_kept_and_the_next_is_refused() {
    let catalog = Catalog::parse("actors.Hero = {}\ngame.player = 'Hero'").unwrap();
    let on = |team| Simulation::new(catalog.clone(), Setup::players(2).team(Player(1), Team(team)));
    assert_eq!(on(254).unwrap().view().player(Player(1)).unwrap().team(), Some(Team(254)));
    assert_eq!(on(255).unwrap_err().to_string(), "player 1 is on team 255, and the highest is 254");
}

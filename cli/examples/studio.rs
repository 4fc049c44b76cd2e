//! A studio's own `rollgas` program: every command, with rules that call the studio's Rust.
//!
//! `cargo run -p rollgas-cli --example studio -- test cli/examples/studio.toml`

use std::error::Error;
use std::process::ExitCode;

use rollgas::{Catalog, Game, Registry};

struct Studio;

impl Game for Studio {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }

    fn register(registry: &mut Registry<Self>) {
        registry.calculation("Mitigated", |_, _, _, [damage, armor]| {
            damage * damage / (damage + armor)
        });
    }
}

fn main() -> ExitCode {
    rollgas_cli::main::<Studio>()
}

#[test]
fn the_commands_know_the_studios_calculation() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/studio.toml");
    let mut args = rollgas_cli::TestArgs::default();
    args.paths.push(path.into());
    assert_eq!(rollgas_cli::test::<Studio>(&args).unwrap().passed, 1);

    let mut args = rollgas_cli::CheckArgs::default();
    args.game = path.into();
    assert_eq!(rollgas_cli::check::<Studio>(&args).unwrap().effects, 1);
    assert!(rollgas_cli::check::<()>(&args).unwrap_err().to_string().contains("Mitigated"));
}

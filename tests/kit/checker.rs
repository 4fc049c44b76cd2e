use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rollgas::math::Angle;
use rollgas::testing::{Divergence, Play, check_rollback};
use rollgas::{ActorId, Catalog, Frame, Game, Pad, Payload, Player, Setup, Simulation, World};

const RULES: &str = r#"
    tags = ["Cue.Seen"]
    game = { buttons = ["Roll", "Taunt"], player = "Hero" }
    attributes.Stamina = { base = 100 }
    abilities.Roll = { duration = 5, costs = [{ attribute = "Stamina", amount = 10 }] }
    ability_sets.Moves.abilities = [{ ability = "Roll", input = "Roll" }]
    actors.Hero.ability_sets = ["Moves"]
"#;

const BUTTON: u8 = 0;
const STICK: u8 = 1;
const AIM: u8 = 2;
const EXTRA: u8 = 3;
const FIRST_FRAME: u8 = 4;
const AS_CUE: u8 = 5;

/// Remembers, outside the state, that it once saw something; and acts on that from frame 20.
#[derive(Default)]
struct Leaky<const SEES: u8>(AtomicBool);

impl<const SEES: u8> Game for Leaky<SEES> {
    type State = u32;
    type ActorState = ();
    type Input = u16;
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self::default())
    }

    fn before(&self, world: &mut World<'_, Self>) {
        let input = world.view().input(Player(1)).unwrap();
        let sees = match SEES {
            BUTTON | AS_CUE => input.pad.buttons.contains(world.catalog().id("Taunt").unwrap()),
            STICK => input.pad.move_y != 0,
            AIM => input.pad.aim_pitch != Angle::ZERO,
            EXTRA => input.extra != 0,
            _ => world.frame() == Frame(0),
        };
        if (self.0.fetch_or(sees, Relaxed) || sees) && world.frame() >= Frame(20) {
            match SEES {
                AS_CUE => {
                    let tag = world.catalog().id("Cue.Seen").unwrap();
                    world.cue(ActorId::GAME, tag, &Payload::default());
                }
                _ => *world.state_mut() = 7,
            }
        }
    }
}

fn start<G: Game>() -> (Simulation<G>, Play<'static, G>) {
    let catalog = Catalog::parse(RULES).unwrap();
    let roll = Pad::default().holding(catalog.id("Roll").unwrap());
    let play = Play::frames(30)
        .inputs(move |frame, _| if frame.0 % 10 == 0 { roll } else { Pad::default() });
    (Simulation::with_game(catalog, Setup::players(2)).unwrap(), play)
}

fn divergence<G: Game>() -> Divergence {
    let (mut sim, play) = start::<G>();
    check_rollback(&mut sim, &play).unwrap_err()
}

#[test]
fn a_sound_game_passes_and_is_left_at_the_end_of_the_play() {
    let (mut sim, play) = start::<()>();
    let roll = sim.catalog().id("Roll").unwrap();
    let hero = sim.view().player(Player(0)).unwrap().id();
    check_rollback(&mut sim, &play.at(5, move |world| world.activate(hero, roll))).unwrap();

    let stamina = sim.catalog().id("Stamina").unwrap();
    let left: Vec<_> = sim.view().players().map(|it| it.attribute(stamina).to_int()).collect();
    assert_eq!((sim.frame(), left), (Frame(30), vec![60, 70]));
}

#[test]
fn playing_the_right_inputs_again_misses_the_leak() {
    let (mut sim, play) = start::<Leaky<BUTTON>>();
    let first = sim.snapshot();
    let mut runs = [Vec::new(), Vec::new()];
    for checksums in &mut runs {
        sim.restore(&first).unwrap();
        play.run(&mut sim, |sim| checksums.push(sim.checksum()));
    }
    assert_eq!(runs[0], runs[1]);
}

#[test]
fn a_leak_from_any_part_of_a_wrong_input_is_caught() {
    for found in [
        divergence::<Leaky<BUTTON>>(),
        divergence::<Leaky<STICK>>(),
        divergence::<Leaky<AIM>>(),
        divergence::<Leaky<EXTRA>>(),
    ] {
        let text = found.to_string();
        assert_eq!(found.frame(), Frame(20));
        assert!(text.starts_with("frame 20 differs after a rollback of depth"), "{text}");
        assert!(text.ends_with("the game's state: 7, but 0 in a straight run"), "{text}");
    }
}

#[test]
fn a_leak_that_only_reaches_the_outputs_is_caught() {
    let text = divergence::<Leaky<AS_CUE>>().to_string();
    assert!(text.contains("output 0 is `game cue Cue.Seen`, but `player0 starts Roll`"), "{text}");
}

#[test]
fn what_a_new_simulation_would_not_know_is_caught() {
    assert_eq!(
        divergence::<Leaky<FIRST_FRAME>>().to_string(),
        "frame 20 differs after a restore into a new simulation: \
         the game's state: 0, but 7 in a straight run"
    );
}

#[test]
fn a_script_that_keeps_state_is_caught() {
    let (mut sim, play) = start::<()>();
    let (done, tag) = (AtomicBool::new(false), sim.catalog().id("Cue.Seen").unwrap());
    let once = |world: &mut World<'_>| {
        if !done.swap(true, Relaxed) {
            world.add_tag(ActorId::GAME, tag);
        }
    };
    assert_eq!(check_rollback(&mut sim, &play.at(3, once)).unwrap_err().frame(), Frame(3));
}

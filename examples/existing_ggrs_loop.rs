//! The ability system inside a game that already has its own state and its own GGRS loop.
//!
//! The game keeps one more field in what it saves, and makes one more call in each of the three
//! arms of its loop. A sync test stands in for the network: it rolls back on every frame.

use std::error::Error;
use std::net::SocketAddr;

use ggrs::{GgrsRequest, PredictRepeatLast, SessionBuilder};
use rollgas::{AttributeId, ButtonId, Catalog, Pad, Setup, Simulation, Snapshot};

const RULES: &str = r#"
game = { buttons = ["Boost"], player = "Kart" }
actors.Kart.ability_sets = ["Driving"]
attributes.Speed = { base = 1 }
ability_sets.Driving.abilities = [{ ability = "Boost", input = "Boost" }]
abilities.Boost = { policy = "while_held", cooldown = 30, on_commit = [{ apply = "Turbo" }] }
effects.Turbo = { duration = 10, modifiers = [{ attribute = "Speed", value = 2 }] }
"#;

struct Config;

impl ggrs::Config for Config {
    /// Whether the button is down; never whether it has just been pressed.
    type Input = bool;
    type InputPredictor = PredictRepeatLast;
    type State = Saved;
    type Address = SocketAddr;
}

#[derive(Clone)]
struct Saved {
    distances: [i32; 2],
    /// `None` only while it is being saved into again.
    abilities: Option<Snapshot>,
}

struct Race {
    distances: [i32; 2],
    abilities: Simulation,
    boost: ButtonId,
    speed: AttributeId,
}

impl Race {
    fn serve(&mut self, request: GgrsRequest<Config>) -> Result<(), Box<dyn Error>> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                // A snapshot is allocated once for each of GGRS's cells, and then saved into.
                let old = cell.data().map(|mut it| it.as_mut_dangerous().abilities.take());
                let mut abilities = old.flatten().unwrap_or_else(|| self.abilities.snapshot());
                self.abilities.save(&mut abilities);
                let [first, second] = self.distances.map(|it| u128::from(it.cast_unsigned()));
                let checksum = first << 96 | second << 64 | u128::from(abilities.checksum().0);
                let saved = Saved { distances: self.distances, abilities: Some(abilities) };
                cell.save(frame, Some(saved), Some(checksum));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                let saved = cell.data().ok_or("nothing was saved")?;
                self.distances = saved.distances;
                self.abilities.restore(saved.abilities.as_ref().ok_or("nothing was saved")?)?;
            }
            GgrsRequest::AdvanceFrame { inputs } => self.advance([inputs[0].0, inputs[1].0]),
        }
        Ok(())
    }

    fn advance(&mut self, boosting: [bool; 2]) {
        let pad = |down| if down { Pad::default().holding(self.boost) } else { Pad::default() };
        self.abilities.step(&boosting.map(|down| pad(down).into()));
        for (distance, kart) in self.distances.iter_mut().zip(self.abilities.view().players()) {
            *distance += kart.attribute(self.speed).to_int();
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let catalog = Catalog::parse(RULES)?;
    let (boost, speed) = (catalog.id("Boost")?, catalog.id("Speed")?);
    let abilities = Simulation::new(catalog, Setup::players(2))?;
    let mut race = Race { distances: [0; 2], abilities, boost, speed };

    let mut session =
        SessionBuilder::<Config>::new().with_check_distance(7).start_synctest_session()?;
    for frame in 0..90 {
        session.add_local_input(0, true)?;
        session.add_local_input(1, frame == 45)?;
        for request in session.advance_frame()? {
            race.serve(request)?;
        }
    }
    println!("after 90 frames the karts have gone {:?}", race.distances);

    // Each boost adds 2 for 10 frames. One kart had three of them, and the other one.
    assert_eq!(race.distances, [90 + 3 * 20, 90 + 20]);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}

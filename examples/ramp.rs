//! A game that has its own character controller, and leaves the rest of combat to the library.
//!
//! A knight walks up a ramp and lunges at a guard near the top. `move_body` is all the code there
//! is: walking, root motion and pushback come to it as one stride, and it says where that ends.

use std::error::Error;

use rollgas::math::{Angle, Num, Vec3};
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

const RULES: &str = r#"
game = { buttons = ["Lunge"], player = "Knight" }
actors.Knight = { body.speed = 6, ability_sets = ["Sword"] }
ability_sets.Sword.abilities = [{ ability = "Lunge", input = "Lunge" }]
abilities.Lunge.timeline = "Lunge"
attributes.Health.base = 100
effects.Wound.modifiers = [{ attribute = "Health", value = -25 }]

[[timelines.Lunge.sections]]
length = 20
root_motion = [{ frames = [1, 10], by = [1, 0, 0] }]
hits = [{ frames = [6, 8], sphere = { offset = [1, 1, 0], radius = 0.2 }, apply = "Wound", hitstop = 10, hitstun = 20, pushback = 2 }]
"#;

struct Hill;

/// The ground rises by a half for each metre from x = 0, to a plateau 4 high.
fn ground(x: Num) -> Num {
    (x * Num::HALF).clamp(Num::ZERO, 4.into())
}

impl Game for Hill {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }

    fn start(&self, world: &mut World<'_, Self>) {
        for (seat, x, facing) in [(0, 0, Angle::ZERO), (1, 7, Angle::HALF)] {
            let Some(knight) = world.view().player(Player(seat)).map(ActorView::id) else {
                continue;
            };
            world.place(knight, Vec3::new(x.into(), ground(x.into()), Num::ZERO), facing);
        }
    }

    fn move_body(&self, _: View<'_, Self>, _: ActorId, stride: &Stride) -> Option<Footing> {
        let wanted = stride.position + stride.total();
        // Feet keep to the slope, uphill and down, unless a jump or a launch has lifted them.
        let stands = stride.position.y == ground(stride.position.x) && stride.flight == Vec3::ZERO;
        let grounded = stands || wanted.y <= ground(wanted.x);
        let y = if grounded { ground(wanted.x) } else { wanted.y };
        Some(Footing::new(Vec3 { y, ..wanted }, stride.facing, grounded))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let catalog = Catalog::parse_for::<Hill>(&[SourceFile::new("hill.toml", RULES)])?;
    let (lunge, health) = (catalog.id("Lunge")?, catalog.id("Health")?);
    let mut sim = Simulation::<Hill>::with_game(catalog, Setup::players(2))?;
    let play = Play::frames(90).inputs(|frame, player| match (player.0, frame.0) {
        (0, ..50) => Pad::default().stick(127, 0),
        (0, 50) => Pad::default().holding(lunge),
        _ => Pad::default(),
    });
    check_rollback(&mut sim.clone(), &play)?;

    let mut frames = Vec::new();
    play.run(&mut sim, |sim| {
        let knights = sim.view().players().filter_map(|it| {
            let feet = it.body()?.position;
            Some(format!("({}, {}) with {}", feet.x.snap(), feet.y.snap(), it.attribute(health)))
        });
        frames.push(knights.collect::<Vec<_>>().join("; "));
    });
    for (frame, what, expected) in [
        (49, "has walked 5 metres, uphill", "(5, 2.5) with 100; (7, 3.5) with 100"),
        (55, "lunges, and hits", "(5.6, 2.8) with 100; (7, 3.5) with 75"),
        (65, "is still in hitstop", "(5.6, 2.8) with 100; (7, 3.5) with 75"),
        (89, "has pushed the guard on to the plateau", "(6, 3) with 100; (9, 4) with 75"),
    ] {
        println!("frame {frame}: the knight {what}: {}", frames[frame]);
        assert_eq!(frames[frame], expected);
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}

//! A game with its own movement and collision, which uses only the ability system.
//!
//! Two mages stand on a line and throw bolts. The rules say what a bolt costs and does; the code
//! below moves things and finds the hits. All that it changes is in the state, so it rolls back.

use std::error::Error;

use rollgas::bytemuck::{Pod, Zeroable};
use rollgas::math::Num;
use rollgas::*;
use serde::{Deserialize, Serialize};

const RULES: &str = r#"
tags = ["Cue.Impact"]
game = { buttons = ["Cast"], player = "Mage" }

[actors]
Mage = { attribute_sets = ["Vitals"], ability_sets = ["Spells"] }
Bolt = { attributes = { Speed = 0.5 } }

[attributes]
Speed = { base = 0.125 }

[attribute_sets.Vitals]
Health = { base = 100, min = 0 }
Mana = { base = 50, min = 0 }

[ability_sets.Spells]
abilities = [{ ability = "Frostbolt", input = "Cast" }]

[abilities.Frostbolt]
policy = "while_held"
costs = [{ attribute = "Mana", amount = 20 }]
cooldown = "0.5s"
on_commit = [{ custom = "Launch" }]

[effects.Frostbite]
modifiers = [{ attribute = "Health", value = -30 }]
on_apply = [{ apply = "Chill" }]

[effects.Chill]
duration = "2s"
stacking = { limit = 1 }
modifiers = [{ attribute = "Speed", op = "multiply", value = 0.5 }]
"#;

/// The ids that the code needs, looked up once.
struct Duel {
    bolt: KindId,
    speed: AttributeId,
    frostbite: EffectId,
    impact: TagId,
}

/// What this game adds to each actor.
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
struct Body {
    x: Num,
    /// 1 or -1.
    facing: i32,
    /// Who threw it, if it is a bolt.
    caster: ActorId,
}

const ARENA: Num = Num::from_int(20);

impl Duel {
    fn launch(&self, world: &mut World<'_, Self>, call: &Call<'_>) {
        let Some(&from) = world.view().actor(call.source()).map(ActorView::state) else { return };
        if let Some(body) = world.spawn(self.bolt).and_then(|bolt| world.actor_state_mut(bolt)) {
            *body = Body { caster: call.source(), ..from };
        }
    }

    fn advance(&self, world: &mut World<'_, Self>, id: ActorId) {
        let Some(actor) = world.view().actor(id) else { return };
        let push = match actor.player() {
            Some(_) => actor.pad().axes()[0],
            None => actor.state().facing.into(),
        };
        let stride = push * actor.attribute(self.speed);
        if let Some(body) = world.actor_state_mut(id) {
            body.x = (body.x + stride).clamp(-ARENA, ARENA);
        }
    }

    fn collide(&self, world: &mut World<'_, Self>, id: ActorId) {
        let view = world.view();
        let bolt = view.actor(id).filter(|it| it.kind() == Some(self.bolt));
        let Some(&Body { x, caster, .. }) = bolt.map(ActorView::state) else { return };
        let touched = |it: &ActorView<'_, Self>| (it.state().x - x).abs() <= Num::HALF;
        let victim = view.players().filter(touched).map(ActorView::id).find(|&it| it != caster);
        if let Some(victim) = victim {
            let from = Payload::source(caster).causer(id);
            world.apply_with(victim, self.frostbite, &from);
            world.cue(victim, self.impact, &from);
        }
        if victim.is_some() || x.abs() == ARENA {
            world.despawn(id);
        }
    }
}

impl Game for Duel {
    type State = ();
    type ActorState = Body;
    type Input = ();
    type PlayerSetup = ();

    fn new(catalog: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self {
            bolt: catalog.id("Bolt")?,
            speed: catalog.id("Speed")?,
            frostbite: catalog.id("Frostbite")?,
            impact: catalog.id("Cue.Impact")?,
        })
    }

    fn register(registry: &mut Registry<Self>) {
        registry.action("Launch", Self::launch);
    }

    fn start(&self, world: &mut World<'_, Self>) {
        let mut facing = -1;
        world.for_each_actor(|world, mage| {
            facing = -facing;
            if let Some(body) = world.actor_state_mut(mage) {
                *body = Body { x: (-5 * facing).into(), facing, caster: ActorId::NONE };
            }
        });
    }

    /// Everything moves before anything collides, so that no player wins by coming first.
    fn physics(&self, world: &mut World<'_, Self>) {
        world.for_each_actor(|world, actor| self.advance(world, actor));
        world.for_each_actor(|world, actor| self.collide(world, actor));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let catalog = Catalog::parse_for::<Duel>(&[SourceFile::new("duel.toml", RULES)])?;
    let (cast, health) = (catalog.id("Cast")?, catalog.id("Health")?);
    let mut sim = Simulation::<Duel>::with_game(catalog, Setup::players(2))?;

    // One mage holds the button. The other stands for a second, and then runs away.
    let mut impacts = Vec::new();
    for frame in 0..100 {
        let stick = if frame < 60 { 0 } else { 127 };
        sim.step(&[Pad::default().holding(cast).into(), Pad::default().stick(stick, 0).into()]);
        impacts
            .extend(sim.outputs().iter().filter(|it| matches!(it, Output::Cue(_))).map(|_| frame));
    }
    let victim = sim.view().player(Player(1)).ok_or("no such player")?;
    let (left, x) = (victim.attribute(health), victim.state().x);
    println!("hit on frames {impacts:?}; the victim has {left} health, and is at {x}");

    // There is mana for two bolts, 30 frames apart. Each needs 19 moves to come within reach.
    assert_eq!((impacts, left), (vec![18, 48], 40.into()));
    // The chilled mage has run for 40 frames, at half of an eighth of a metre each.
    assert_eq!(x, Num::ratio(15, 2));
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}

//! A game that asks for things at random, from every hook, with good, stale and made-up ids.

use std::error::Error;

use rollgas::bytemuck::{Pod, Zeroable, cast};
use rollgas::math::{RandomStream, Vec3};
use rollgas::*;
use serde::{Deserialize, Serialize};

/// The abilities that nothing but the monkey asks for.
pub const COUNTED: [&str; 4] = ["Beam", "Curse", "Roll", "Summon"];

pub struct Monkey {
    counted: [AbilityId; 4],
    sets: [AbilitySetId; 2],
    effects: [EffectId; 2],
    events: [TagId; 3],
    loose: [TagId; 2],
    spells: TagQuery,
    minion: KindId,
}

/// What it has seen, most of which soon goes stale, and what it has asked for.
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Memory {
    actors: [ActorId; 4],
    executions: [ExecutionHandle; 4],
    receipts: [Receipt; 4],
    pub activations: u32,
    pub grants: u32,
}

/// Player 0's input: the seed of this frame's mischief, or zero for none.
pub type Whim = u64;

struct Dice(RandomStream);

impl Dice {
    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.0.below(from.len() as u32) as usize]
    }

    /// One time in ten, an id of no rules at all.
    fn id<T: Pod>(&mut self, from: &[T]) -> T {
        if self.0.below(10) == 0 { cast(self.pick(&[100, u16::MAX])) } else { self.pick(from) }
    }

    /// One time in ten, a guess that is often near enough to be somebody's.
    fn handle<T: Pod>(&mut self, from: &[T], actor: ActorId) -> T {
        let guess = [actor.to_bits(), self.0.below(200)];
        if self.0.below(10) == 0 { cast(guess) } else { self.pick(from) }
    }

    fn actor(&mut self, view: View<'_, Monkey>) -> ActorId {
        match self.0.below(12) {
            0 => ActorId::from_bits(self.0.next_u32() & 0x0007_0007),
            1..5 => self.pick(&view.state().actors),
            _ => view.player(Player(self.pick(&[0, 1]))).unwrap().id(),
        }
    }
}

impl Monkey {
    fn play(&self, world: &mut World<'_, Self>, hook: u64) {
        let whim = world.view().input(Player(0)).unwrap().extra;
        let mut dice = Dice(RandomStream::new(whim, hook, 0));
        for _ in 0..if whim == 0 { 0 } else { dice.pick(&[0, 1, 1, 2, 6]) } {
            self.ask(world, &mut dice);
        }
    }

    fn ask(&self, world: &mut World<'_, Self>, dice: &mut Dice) {
        let memory = *world.view().state();
        let [actor, other] = [(); 2].map(|()| dice.actor(world.view()));
        let (ability, execution) = (dice.id(&self.counted), dice.handle(&memory.executions, actor));
        let (payload, place) = (Payload::source(other).target(other), dice.pick(&[0, 1, 2, 3]));
        match dice.0.below(40) {
            0..12 => {
                world.state_mut().activations += 1;
                world.activate_with(actor, ability, &payload);
            }
            12..15 => {
                let grant = match dice.0.below(5) {
                    0 => Grant::ability(ability).input(dice.pick(&[cast(7_u16), cast(99_u16)])),
                    1 => Grant::ability(ability).tied_to(execution),
                    _ => Grant::set(dice.id(&self.sets)),
                };
                world.state_mut().grants += 1;
                world.state_mut().receipts[place] = world.grant(actor, grant);
            }
            15 | 16 => world.revoke(dice.handle(&memory.receipts, actor)),
            17 => world.revoke_set(actor, dice.id(&self.sets)),
            18 => world.cancel(execution),
            19 => world.cancel((actor, ability)),
            20 => world.end(execution),
            21 => world.commit(execution),
            22 => world.cancel_matching(actor, &self.spells),
            23 => world.cancel_all_but(actor, &self.spells),
            24 => {
                world.state_mut().actors[place] =
                    world.spawn(dice.id(&[self.minion])).unwrap_or(actor)
            }
            25 => world.despawn(actor),
            26..29 => world.apply(actor, dice.id(&self.effects)),
            29 => world.send_event(actor, dice.id(&self.events), &payload),
            30 => world.add_tag(actor, dice.id(&self.loose)),
            31 | 32 => self.loose.iter().for_each(|&tag| world.remove_tag(actor, tag)),
            33 => world.aim_at(actor, other),
            34 => world.aim_at_point(actor, Vec3::ZERO),
            35 => world.freeze(actor, Frames(dice.0.below(4))),
            36 => world.interrupt(actor),
            37 => world.set_ready(actor, dice.0.below(8) > 0),
            38 => world.pay_for_hit((actor, ability)),
            _ => {
                _ = world.view().actor(actor).map(|it| (it.why_not(ability), it.cooldown(ability)))
            }
        }
    }
}

impl Game for Monkey {
    type State = Memory;
    /// The execution that a minion is tied to.
    type ActorState = ExecutionHandle;
    type Input = Whim;
    type PlayerSetup = ();

    fn new(catalog: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self {
            counted: COUNTED.map(|name| catalog.id(name).unwrap()),
            sets: [catalog.id("Kit")?, catalog.id("Guns")?],
            effects: [catalog.id("Refill")?, catalog.id("Lesson")?],
            events: ["Event.Ping", "Event.Pong", "Event.Die"].map(|name| catalog.id(name).unwrap()),
            loose: [catalog.id("Loose.Mute")?, catalog.id("Loose.Mark")?],
            spells: catalog.query("Kind.Spell")?,
            minion: catalog.id("Minion")?,
        })
    }

    fn register(registry: &mut Registry<Self>) {
        registry.action("Summon", |game, world, call| {
            let tie = call.execution().unwrap();
            if let Some(minion) = world.spawn(Spawn::kind(game.minion).tied_to(tie)) {
                *world.actor_state_mut(minion).unwrap() = tie;
                world.state_mut().actors[0] = minion;
            }
        });
    }

    fn before(&self, world: &mut World<'_, Self>) {
        self.play(world, 0);
    }

    fn physics(&self, world: &mut World<'_, Self>) {
        self.play(world, 1);
    }

    fn after(&self, world: &mut World<'_, Self>) {
        world.for_each_output(|world, output| {
            if let Output::Activation { result: Ok(execution), .. } = output {
                let seen = &mut world.state_mut().executions;
                seen.rotate_right(1);
                seen[0] = execution;
            }
        });
        self.play(world, 2);
    }
}

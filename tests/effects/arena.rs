//! A match of three players that a test drives by name. Every frame is played twice: straight,
//! and after a misprediction and a restore.

use std::fmt::Display;

use rollgas::math::Num;
use rollgas::{
    ActorId, ActorView, Catalog, CueKind, EffectHandle, Game, Named, Output, Payload, Player,
    Setup, Simulation, SourceFile, Warning, World,
};

pub const A: Player = Player(0);
pub const B: Player = Player(1);
pub const C: Player = Player(2);

type Request<G> = Box<dyn Fn(&mut World<'_, G>)>;

pub struct Arena<G: Game = ()> {
    pub sim: Simulation<G>,
    rolled_back: Simulation<G>,
    requests: Vec<Request<G>>,
    log: Vec<(u32, Output)>,
}

pub fn num(number: impl Display) -> Num {
    number.to_string().parse().unwrap()
}

/// The text of the errors that the rules bake with.
#[track_caller]
pub fn faults(rules: &str) -> Vec<String> {
    let errors = Catalog::parse(rules).expect_err("the rules should be refused");
    errors.iter().map(|error| error.message().to_owned()).collect()
}

#[track_caller]
pub fn arena(rules: &str) -> Arena {
    Arena::of(&[SourceFile::new("rules.toml", rules)])
}

impl<G: Game> Arena<G> {
    #[track_caller]
    pub fn of(files: &[SourceFile]) -> Self {
        let catalog = Catalog::parse_for::<G>(files).unwrap_or_else(|errors| panic!("{errors}"));
        let sim = Simulation::with_game(catalog, Setup::players(3).seed(7)).unwrap();
        Self { rolled_back: sim.clone(), sim, requests: Vec::new(), log: Vec::new() }
    }

    #[track_caller]
    pub fn id<I: Named>(&self, name: &str) -> I {
        self.sim.catalog().id(name).unwrap()
    }

    pub fn view(&self, player: Player) -> ActorView<'_, G> {
        self.sim.view().player(player).unwrap()
    }

    pub fn actor(&self, player: Player) -> ActorId {
        self.view(player).id()
    }

    /// The handle of a player's oldest effect.
    pub fn handle(&self, player: Player) -> EffectHandle {
        self.view(player).effects().next().unwrap().handle
    }

    /// Plays up to `frame`, so that the next requests are made on it.
    #[track_caller]
    pub fn on(&mut self, frame: u32) -> &mut Self {
        assert!(self.sim.frame().0 <= frame, "frame {frame} has been played");
        while self.sim.frame().0 < frame {
            self.step();
        }
        self
    }

    /// Plays to the end of `frame`.
    #[track_caller]
    pub fn after(&mut self, frame: u32) -> &mut Self {
        self.on(frame + 1)
    }

    fn step(&mut self) {
        let (frame, requests) = (self.sim.frame().0, std::mem::take(&mut self.requests));
        let script = |world: &mut World<'_, G>| requests.iter().for_each(|ask| ask(world));
        let saved = self.rolled_back.snapshot();
        self.rolled_back.step(&[]);
        self.rolled_back.step_with(&[], script);
        if !requests.is_empty() {
            let (catalog, setup) = (self.sim.catalog().clone(), self.sim.setup().clone());
            self.rolled_back = Simulation::with_game(catalog, setup).unwrap();
        }
        self.rolled_back.restore(&saved).unwrap();
        self.rolled_back.step_with(&[], script);
        self.sim.step_with(&[], script);
        assert_eq!(self.rolled_back.outputs(), self.sim.outputs(), "frame {frame}");
        assert_eq!(self.rolled_back.checksum(), self.sim.checksum(), "frame {frame}");
        self.log.extend(self.sim.outputs().iter().map(|&output| (frame, output)));
    }

    pub fn ask(&mut self, request: impl Fn(&mut World<'_, G>) + 'static) -> &mut Self {
        self.requests.push(Box::new(request));
        self
    }

    /// Calls one of the world's methods with a player's actor and a name's id.
    #[track_caller]
    fn ask_by_name<I: Named + 'static>(
        &mut self,
        player: Player,
        name: &str,
        request: impl Fn(&mut World<'_, G>, ActorId, I) + 'static,
    ) -> &mut Self {
        let (actor, id) = (self.actor(player), self.id(name));
        self.ask(move |world| request(world, actor, id))
    }

    pub fn apply(&mut self, target: Player, effect: &str) -> &mut Self {
        self.apply_with(target, effect, Payload::default())
    }

    pub fn apply_from(&mut self, source: Player, target: Player, effect: &str) -> &mut Self {
        self.apply_with(target, effect, Payload::source(self.actor(source)))
    }

    /// Applies an effect with `caller.X` set.
    pub fn apply_x(&mut self, target: Player, effect: &str, x: impl Display) -> &mut Self {
        self.apply_with(target, effect, Payload::default().caller(self.id("X"), num(x)))
    }

    pub fn apply_with(&mut self, target: Player, effect: &str, payload: Payload) -> &mut Self {
        self.ask_by_name(target, effect, move |world, actor, id| {
            world.apply_with(actor, id, &payload);
        })
    }

    pub fn remove(&mut self, target: Player, effect: &str) -> &mut Self {
        self.ask_by_name(target, effect, |world, actor, id| world.remove_effects(actor, id))
    }

    pub fn tag(&mut self, target: Player, tag: &str) -> &mut Self {
        self.ask_by_name(target, tag, |world, actor, id| world.add_tag(actor, id))
    }

    pub fn untag(&mut self, target: Player, tag: &str) -> &mut Self {
        self.ask_by_name(target, tag, |world, actor, id| world.remove_tag(actor, id))
    }

    pub fn activate(&mut self, owner: Player, ability: &str) -> &mut Self {
        self.ask_by_name(owner, ability, |world, actor, id| world.activate(actor, id))
    }

    pub fn set(&mut self, target: Player, attribute: &str, base: impl Display) -> &mut Self {
        let base = num(base);
        self.ask_by_name(target, attribute, move |world, actor, id| world.set_base(actor, id, base))
    }

    #[track_caller]
    pub fn is(&mut self, player: Player, attribute: &str, value: impl Display) -> &mut Self {
        assert_eq!(self.view(player).attribute(self.id(attribute)), num(value), "{attribute}");
        self
    }

    #[track_caller]
    pub fn base_is(&mut self, player: Player, attribute: &str, value: impl Display) -> &mut Self {
        assert_eq!(self.view(player).base(self.id(attribute)), num(value), "base {attribute}");
        self
    }

    #[track_caller]
    pub fn stacks(&mut self, player: Player, effect: &str, stacks: u32) -> &mut Self {
        assert_eq!(self.view(player).stacks(self.id(effect)), stacks, "stacks of {effect}");
        self
    }

    #[track_caller]
    pub fn counts(&mut self, player: Player, tag: &str, count: u32) -> &mut Self {
        assert_eq!(self.view(player).tag_count(self.id(tag)), count, "count of {tag}");
        self
    }

    /// Checks every change that the attribute has had, as `(frame, new value)`.
    #[track_caller]
    pub fn changed(&mut self, player: Player, name: &str, values: &[(u32, i32)]) -> &mut Self {
        let wanted = (self.actor(player), self.id(name));
        let changes = self.outputs(|output| match output {
            Output::Attribute { actor, attribute, new, .. } if (actor, attribute) == wanted => {
                Some(new)
            }
            _ => None,
        });
        let expected: Vec<_> = values.iter().map(|&(frame, value)| (frame, num(value))).collect();
        assert_eq!(changes, expected, "changes of {name}");
        self
    }

    /// Checks the result of every request for the effect so far.
    #[track_caller]
    pub fn results(&mut self, name: &str, expected: &[&str]) -> &mut Self {
        let results = self.outputs(|output| match output {
            Output::Effect { effect, result, .. } if effect == self.id(name) => {
                Some(result.map_or_else(|refusal| refusal.name(), |_| "ok"))
            }
            _ => None,
        });
        assert_eq!(results.into_iter().map(|it| it.1).collect::<Vec<_>>(), expected, "{name}");
        self
    }

    pub fn cues(&self) -> Vec<(u32, CueKind)> {
        self.outputs(|output| match output {
            Output::Cue(cue) => Some(cue.kind),
            _ => None,
        })
    }

    pub fn warnings(&self) -> Vec<(u32, Warning)> {
        self.outputs(|output| match output {
            Output::Warning { warning, .. } => Some(warning),
            _ => None,
        })
    }

    /// What `pick` makes of the outputs so far, each with its frame.
    pub fn outputs<T>(&self, pick: impl Fn(Output) -> Option<T>) -> Vec<(u32, T)> {
        self.log.iter().filter_map(|&(frame, output)| Some((frame, pick(output)?))).collect()
    }
}

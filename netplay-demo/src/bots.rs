//! Seeded stand-ins for people. They know no game: they walk up to each other and try buttons.
//!
//! They play a match offline first, and the peers then play the log of it. So the pads come from
//! outside the simulation, as people's do, and one seed gives one match on any link.

use rollgas::math::RandomStream;
use rollgas::netplay::MAX_INPUT_DELAY;
use rollgas::{ButtonId, Frames, Game, Input, InputLog, Pad, Player, Simulation, View};

const DEFAULT_SECONDS: u32 = 180;
/// Far from the streams of the game's actors.
const FIRST_STREAM: u64 = 0xB07 << 48;

struct Bot {
    player: Player,
    random: RandomStream,
    pad: Pad,
    /// The frames on which it lets go of its button, and next makes up its mind.
    release: u32,
    decide: u32,
}

/// The bots' match from `start`, of at most `limit` frames.
pub(crate) fn play<G: Game>(start: &Simulation<G>, limit: Option<Frames>) -> InputLog {
    let (mut sim, setup, catalog) = (start.clone(), start.setup(), start.catalog());
    let buttons: Vec<ButtonId> = catalog.ids().collect();
    let bot = |at: u8| Bot {
        player: Player(at),
        random: RandomStream::new(setup.seed_value(), FIRST_STREAM + u64::from(at), 0),
        pad: Pad::default(),
        release: 0,
        // Input delay makes the first frames neutral.
        decide: MAX_INPUT_DELAY,
    };
    let mut bots: Vec<_> = (0..setup.player_count()).map(bot).collect();
    let mut log = InputLog::new(setup.player_count());
    let limit = limit.unwrap_or(Frames(DEFAULT_SECONDS * catalog.ticks_per_second().0));
    while log.frames() < limit {
        let inputs: Vec<Input<G::Input>> =
            bots.iter_mut().map(|bot| bot.pad(sim.view(), &buttons).into()).collect();
        log.push(inputs.iter().map(|input| input.pad));
        sim.step(&inputs);
    }
    log
}

impl Bot {
    fn pad<G: Game>(&mut self, view: View<'_, G>, buttons: &[ButtonId]) -> Pad {
        let now = view.frame().0;
        if now >= self.decide {
            self.pad = self.choose(view, buttons);
            self.release = now + 2 + self.random.below(12);
            self.decide = self.release + 1 + self.random.below(8);
        } else if now >= self.release {
            self.pad.buttons = Default::default();
        }
        self.pad
    }

    fn choose<G: Game>(&mut self, view: View<'_, G>, buttons: &[ButtonId]) -> Pad {
        let _ = (view, self.player);
        let [x, y, ..] = self.random.next_u32().to_le_bytes().map(|byte| (byte as i8).max(-127));
        let pad = Pad::default().stick(x, y);
        let button = buttons.get(self.random.below(buttons.len() as u32 + 1) as usize);
        button.map_or(pad, |&button| pad.holding(button))
    }
}

//! Seeded bots that can play any game: they walk up to each other and press random buttons.
//!
//! The bots play a match offline first, and peers then play its input log. So the pads come from
//! outside the simulation, as a person's do, and a seed gives the same match on any network.

use rollgas::math::{Angle, Num, RandomStream, Vec3};
use rollgas::netplay::{MAX_INPUT_DELAY, Sticks};
use rollgas::{ButtonId, Frames, Game, Input, InputLog, Pad, Player, Simulation, View};

/// The longest that bots play a match which has no result.
const MAX_SECONDS: u32 = 300;
/// Within this many metres of an enemy, a bot presses buttons more often.
const ATTACK_RANGE: Num = Num::from_int(2);
/// The first bot's random stream, chosen to be far from those of the game's actors.
const FIRST_STREAM: u64 = 0xB07 << 48;

/// One bot, which chooses a pad frame by frame.
#[derive(Clone, Debug)]
pub struct Bot {
    player: Player,
    random: RandomStream,
    pad: Pad,
    /// The frame on which the bot releases its button.
    release: u32,
    /// The frame on which the bot chooses its next pad.
    decide: u32,
}

/// Records bots playing from `start`, for `limit` frames or else until a second after the result.
pub fn bot_match<G: Game>(start: &Simulation<G>, limit: Option<Frames>) -> InputLog {
    bot_match_with(start, limit, Sticks::EXACT)
}

/// Like [`bot_match`], but rounds the sticks as a session would, so that the log plays the same
/// match online.
pub fn bot_match_with<G: Game>(
    start: &Simulation<G>,
    limit: Option<Frames>,
    sticks: Sticks,
) -> InputLog {
    let (mut sim, setup, catalog) = (start.clone(), start.setup(), start.catalog());
    let bot = |at| Bot::new(setup.seed_value(), Player(at));
    let mut bots: Vec<_> = (0..setup.player_count()).map(bot).collect();
    let mut log = InputLog::new(setup.player_count());
    let second = catalog.ticks_per_second().0;
    let mut end = limit.unwrap_or(Frames(MAX_SECONDS * second));
    while log.frames() < end {
        let inputs: Vec<Input<G::Input>> =
            bots.iter_mut().map(|bot| sticks.round(bot.pad(sim.view())).into()).collect();
        log.push(inputs.iter().map(|input| input.pad));
        sim.step(&inputs);
        if limit.is_none() && sim.view().result().is_some() {
            end = end.min(Frames(log.frames().0 + second));
        }
    }
    log
}

impl Bot {
    /// Makes the bot that controls `player`.
    pub fn new(seed: u64, player: Player) -> Self {
        Self {
            player,
            random: RandomStream::new(seed, FIRST_STREAM + u64::from(player.0), 0),
            pad: Pad::default(),
            release: 0,
            // Input delay makes the first frames neutral.
            decide: MAX_INPUT_DELAY.0,
        }
    }

    /// Chooses the bot's pad for the next frame.
    pub fn pad<G: Game>(&mut self, view: View<'_, G>) -> Pad {
        let now = view.frame().0;
        if now >= self.decide {
            self.pad = self.choose(view);
            self.release = now + 2 + self.random.below(12);
            self.decide = self.release + 1 + self.random.below(8);
        } else if now >= self.release {
            self.pad.buttons = Default::default();
        }
        self.pad
    }

    fn choose<G: Game>(&mut self, view: View<'_, G>) -> Pad {
        let buttons: Vec<ButtonId> = view.catalog().ids().collect();
        let offset = self.offset_to_enemy(view);
        let aim_error = Angle::from_degrees(self.random.range((-10).into(), 10.into()));
        let anywhere = Angle::from_bits(self.random.next_u32() as u16);
        let aim = offset.and_then(Vec3::heading).map_or(anywhere, |heading| heading + aim_error);
        let is_close = offset.is_none_or(|offset| offset.length() < ATTACK_RANGE);
        // An occasional random step gets the bot around walls.
        let walk = if self.random.below(5) == 0 { anywhere } else { aim };
        let walk = if stick_follows_aim(view) { walk - aim + Angle::QUARTER } else { walk };
        let [x, y] = [walk.cos(), walk.sin()].map(|it| (it * Num::from(127)).to_int() as i8);
        let mut pad = Pad::default().stick(x, y);
        pad.aim_yaw = aim;
        if buttons.is_empty() || self.random.below(4) >= if is_close { 3 } else { 1 } {
            return pad;
        }
        // Games tend to list their attacks first, so the lower of two draws favours those.
        let [first, second] = [(); 2].map(|()| self.random.below(buttons.len() as u32));
        pad.holding(buttons[first.min(second) as usize])
    }

    fn offset_to_enemy<G: Game>(&self, view: View<'_, G>) -> Option<Vec3> {
        let own = view.player(self.player)?;
        let from = own.body()?.position;
        let enemies = view.actors().filter(|it| {
            it.id() != own.id() && !it.is_dead() && (it.team().is_none() || it.team() != own.team())
        });
        let bodies = enemies.filter_map(|it| it.body()).filter(|body| !body.ghost);
        bodies.map(|body| body.position - from).min_by_key(|offset| offset.length_squared())
    }
}

fn stick_follows_aim<G: Game>(view: View<'_, G>) -> bool {
    let rules = view.catalog().rules();
    let of_kinds = rules.actors.values().filter_map(|kind| kind.body.as_ref());
    rules.pawns.values().map(|pawn| &pawn.body).chain(of_kinds).any(|body| body.stick_follows_aim)
}

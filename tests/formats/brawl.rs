//! Busy matches of the sample games, with pads that depend on nothing but the state.

use rollgas::math::{Angle, Num, RandomStream, Vec3};
use rollgas::*;

/// Each game, with a mode and a number of players.
pub const MATCHES: [(&str, &str, u8); 8] = [
    ("duel", "Versus", 2),
    ("viking", "Brawl", 4),
    ("viking", "Raid", 2),
    ("deathmatch", "TeamDeathmatch", 4),
    ("deathmatch", "FreeForAll", 8),
    ("heroes", "Skirmish", 4),
    ("duel", "Tag", 2),
    ("viking", "Keep", 4),
];

/// Everyone makes for the nearest enemy and tries buttons.
pub fn pads<G: Game>(sim: &Simulation<G>) -> Vec<Input<G::Input>> {
    let (view, rules) = (sim.view(), sim.catalog().rules());
    let buttons: Vec<ButtonId> = sim.catalog().ids().collect();
    let stick_follows_aim = rules.pawns.values().any(|pawn| pawn.body.stick_follows_aim);
    let pad = |own: ActorView<'_, G>| {
        let (beat, stream) = (view.frame().0 / 9, own.id().to_bits().into());
        let mut dice = RandomStream::new(7, stream, beat.wrapping_mul(8));
        let enemies = view.actors().filter(|it| it.team() != own.team() && !it.is_dead());
        let ways = enemies.filter_map(|it| {
            Some(it.body().filter(|it| !it.ghost)?.position - own.body()?.position)
        });
        let anywhere = Angle::from_bits(dice.next_u32() as u16);
        let aim =
            ways.min_by_key(|way| way.length_squared()).and_then(Vec3::heading).unwrap_or(anywhere);
        let walk = if dice.below(4) == 0 { anywhere } else { aim };
        let walk = if stick_follows_aim { walk - aim + Angle::QUARTER } else { walk };
        let [x, y] = [walk.cos(), walk.sin()].map(|it| (it * Num::from(127)).to_int() as i8);
        let mut pad = Pad::default().stick(x, y);
        pad.aim_yaw = aim;
        // Games list their attacks first, and the lower of two draws favours those.
        let [first, second] = [(); 2].map(|()| dice.below(buttons.len() as u32 + 2) as usize);
        let button = buttons.get(first.min(second)).filter(|_| view.frame().0 % 9 < 6);
        button.map_or(pad, |&button| pad.holding(button)).into()
    };
    view.players().map(pad).collect()
}

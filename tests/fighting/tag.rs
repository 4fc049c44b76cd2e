//! `duel`'s tag mode, where a test must reach a partner, which a scenario cannot name.

use rollgas::math::Num;
use rollgas::*;

struct TagMatch(Simulation);

impl TagMatch {
    /// A match in which the fight has begun.
    fn start() -> Self {
        let catalog = Catalog::load("games/duel").unwrap();
        let mut it = Self(Simulation::new(catalog, Setup::players(2).mode("Tag")).unwrap());
        it.wait(70);
        it
    }

    fn wait(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.0.step(&[]));
    }

    /// The second player's fighter, and its one partner.
    fn team(&self) -> [ActorId; 2] {
        let (view, player) = (self.0.view(), self.0.view().player(Player(1)).unwrap().id());
        let partners: Vec<_> = view.actors().filter(|it| it.summoner() == Some(player)).collect();
        assert_eq!(partners.len(), 1);
        [player, partners[0].id()]
    }

    fn knock_out(&mut self, fighter: ActorId) {
        let health = self.0.catalog().id("Health").unwrap();
        self.0.step_with(&[], |world| world.set_base(fighter, health, Num::ZERO));
        self.wait(60);
    }

    fn is_benched(&self, fighter: ActorId) -> bool {
        self.0.view().actor(fighter).unwrap().body().unwrap().benched
    }
}

#[test]
fn a_team_loses_once_both_have_fallen_in_either_order() {
    for order in [[0, 1], [1, 0]] {
        let mut game = TagMatch::start();
        let team = game.team();
        let [first, last] = order.map(|it| team[it]);
        game.knock_out(first);
        assert!(game.is_benched(first) && !game.is_benched(last));
        assert_eq!(game.0.view().result(), None);
        game.knock_out(last);
        let scores: Vec<_> = game.0.view().scores().filter(|it| it.1 > 0).collect();
        assert_eq!(scores, [(Team(0), 1)]);
        assert!(game.0.view().result().is_some());
    }
}

#[test]
fn a_rematch_starts_with_the_player_in_play_and_a_new_partner() {
    let mut game = TagMatch::start();
    let fallen = game.team();
    fallen.into_iter().for_each(|it| game.knock_out(it));
    game.wait(5 * 60);
    let [player, partner] = game.team();
    assert_ne!(partner, fallen[1]);
    assert!(!game.is_benched(player) && game.is_benched(partner));
    assert!(game.0.view().actors().all(|it| !it.is_dead()));
}

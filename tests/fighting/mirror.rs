//! A duel with the players swapped and x mirrored is the same duel in a mirror.

use std::collections::BTreeSet;

use rollgas::math::{Angle, Num, RandomStream, Vec3};
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

const LEFT: Player = Player(0);
const RIGHT: Player = Player(1);
const VIEWS: [Seen; 2] = [Seen::Directly, Seen::InMirror];
const RIVALS: Matchup = ("Versus", ["Ember", "Granite"]);
const STAGE_END: Num = Num::from_int(5);

/// A mode, and the kinds of the left and the right player.
type Matchup = (&'static str, [&'static str; 2]);

/// The side from which a match is seen.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Directly,
    InMirror,
}

impl Seen {
    fn player(self, player: Player) -> Player {
        if self == Self::InMirror { Player(1 - player.0) } else { player }
    }

    fn point(self, point: Vec3) -> Vec3 {
        if self == Self::InMirror { Vec3::new(-point.x, point.y, point.z) } else { point }
    }

    fn angle(self, angle: Angle) -> Angle {
        if self == Self::InMirror { Angle::HALF - angle } else { angle }
    }

    fn start(self, catalog: &Catalog, (mode, [left, right]): Matchup) -> Simulation {
        let setup = Setup::players(2).kind(self.player(LEFT), left).kind(self.player(RIGHT), right);
        Simulation::new(catalog.clone(), setup.mode(mode)).unwrap()
    }

    fn pad(self, log: &InputLog, frame: Frame, player: Player) -> Pad {
        let pad = log.pad(frame, self.player(player));
        if self == Self::InMirror { pad.stick(-pad.move_x, pad.move_y) } else { pad }
    }

    /// A player's fighter, and then its partner.
    fn team(self, view: View<'_>, player: Player) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
        let own = view.player(self.player(player)).unwrap();
        let partners = view.actors().filter(|it| it.id() != own.id() && it.team() == own.team());
        [own].into_iter().chain(partners).map(|it| self.fighter(view, it)).collect()
    }

    /// All that can be seen of one fighter, with exact numbers.
    fn fighter(
        self,
        view: View<'_>,
        it: ActorView<'_>,
    ) -> impl PartialEq + std::fmt::Debug + use<> {
        let body = it.body().map(|body| {
            let place = (self.point(body.position), self.angle(body.facing));
            (place, self.point(body.velocity), body.height, body.stun)
        });
        let shots = view.projectiles().filter(|shot| shot.owner == it.id());
        let hits = view.outputs().iter().filter_map(|output| match output {
            Output::Hit(hit) if hit.attacker == it.id() => {
                Some((hit.ability, hit.outcome, hit.reaction, hit.combo, self.point(hit.point)))
            }
            _ => None,
        });
        (
            body,
            (it.is_frozen(), it.is_stunned(), it.is_dead()),
            it.animation().map(|now| (now.ability, now.section.to_owned(), now.position)),
            it.attributes().collect::<Vec<_>>(),
            it.tags().collect::<Vec<_>>(),
            it.executions().map(|run| (run.ability, run.started)).collect::<Vec<_>>(),
            it.effects().map(|held| (held.effect, held.remaining)).collect::<Vec<_>>(),
            shots.map(|shot| (shot.hit, self.point(shot.position))).collect::<Vec<_>>(),
            hits.collect::<Vec<_>>(),
            view.scores().find(|score| Some(score.0) == it.team()).map(|score| score.1),
            view.phases().collect::<Vec<_>>(),
        )
    }
}

fn duel() -> Catalog {
    Catalog::load("games/duel").unwrap()
}

/// Nobody is outside the stage, and the living do not overlap.
fn assert_apart(view: View<'_>) {
    let [a, b] = [LEFT, RIGHT].map(|it| view.player(it).unwrap());
    let Some((one, other)) = a.body().zip(b.body()) else { return };
    for body in [one, other] {
        assert!(body.position.x.abs() + body.radius <= STAGE_END, "{}: {body:?}", view.frame());
    }
    let overlap = one.radius + other.radius - (one.position.x - other.position.x).abs();
    let top = |body: views::Body| body.position.y + body.height;
    let level = one.position.y < top(other) && other.position.y < top(one);
    let solid = level && !a.is_dead() && !b.is_dead();
    assert!(!solid || overlap.snap() <= Num::ZERO, "{}: overlap of {overlap}", view.frame());
}

/// Plays both matches side by side, and gives the abilities that made contact.
fn assert_mirrored(catalog: &Catalog, kinds: Matchup, log: &InputLog) -> BTreeSet<String> {
    let mut matches = VIEWS.map(|seen| (seen, seen.start(catalog, kinds)));
    let mut landed = BTreeSet::new();
    for frame in (0..log.frames().0).map(Frame) {
        let [direct, mirrored] = matches.each_mut().map(|(seen, sim)| {
            sim.step(&[LEFT, RIGHT].map(|player| seen.pad(log, frame, player).into()));
            [LEFT, RIGHT].map(|player| seen.team(sim.view(), player))
        });
        assert_eq!(direct, mirrored, "on frame {frame}");
        let view = matches[0].1.view();
        if kinds.0 != "Tag" {
            assert_apart(view);
        }
        for output in view.outputs() {
            match output {
                Output::Hit(hit) => landed.extend(hit.ability.map(|it| catalog.name(it).into())),
                Output::Warning { .. } => panic!("on frame {frame}: {output:?}"),
                _ => {}
            }
        }
    }
    landed
}

fn assert_both_roll_back(catalog: &Catalog, kinds: Matchup, log: &InputLog) {
    for seen in VIEWS {
        let play = Play::log(log).inputs(|frame, player| seen.pad(log, frame, player));
        check_rollback(&mut seen.start(catalog, kinds), &play).unwrap();
    }
}

/// Two players who keep entering whole commands, mostly toward each other.
fn brawl(catalog: &Catalog, kinds: Matchup, seed: u64, frames: u32) -> InputLog {
    const MOTIONS: &[&[u8]] = &[
        &[5],
        &[2],
        &[6, 6, 6, 6, 6, 6],
        &[6, 5, 6],
        &[9, 9, 5, 5, 5, 5, 5, 5, 5],
        &[2, 3, 6],
        &[2, 1, 4],
        &[6, 2, 3],
        &[2, 3, 6, 2, 3, 6],
        &[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 9],
    ];
    let mut sim = Seen::Directly.start(catalog, kinds);
    let buttons: Vec<ButtonId> = catalog.ids().collect();
    let (mut random, mut log) = (RandomStream::new(seed, 0, 0), InputLog::new(2));
    let mut plans: [Vec<Pad>; 2] = Default::default();
    for _ in 0..frames {
        let pads = [LEFT, RIGHT].map(|player| {
            let plan = &mut plans[usize::from(player.0)];
            if plan.is_empty() {
                let body = sim.view().player(player).unwrap().body();
                let ahead =
                    if body.is_some_and(|it| it.facing == Angle::HALF) { -127 } else { 127 };
                let motion = MOTIONS[random.below(MOTIONS.len() as u32) as usize];
                for direction in motion.iter().rev().map(|it| it.cast_signed() - 1) {
                    let (x, y) = (direction % 3 - 1, direction / 3 - 1);
                    plan.extend([Pad::default().stick(x * ahead, y * 127); 3]);
                }
                plan[0] = plan[0].holding(buttons[random.below(buttons.len() as u32) as usize]);
            }
            plan.pop().unwrap()
        });
        sim.step(&pads.map(Into::into));
        log.push(pads);
    }
    log
}

#[test]
fn a_seeded_brawl_is_mirrored() {
    let (catalog, mut landed) = (duel(), BTreeSet::new());
    for (seed, kinds) in
        [(1, RIVALS), (2, ("Versus", ["Granite"; 2])), (3, ("Versus", ["Ember"; 2]))]
    {
        landed.extend(assert_mirrored(&catalog, kinds, &brawl(&catalog, kinds, seed, 5000)));
    }
    assert!(landed.len() >= 12, "too few moves made contact: {landed:?}");
}

#[test]
fn a_tag_match_is_mirrored() {
    let (catalog, kinds) = (duel(), ("Tag", RIVALS.1));
    let landed = assert_mirrored(&catalog, kinds, &brawl(&catalog, kinds, 4, 4000));
    assert!(landed.contains("Assist") && landed.contains("TagIn"), "{landed:?}");
}

#[test]
fn a_seeded_brawl_and_its_mirror_roll_back() {
    let catalog = duel();
    assert_both_roll_back(&catalog, RIVALS, &brawl(&catalog, RIVALS, 1, 1500));
}

#[test]
#[ignore = "needs DUEL_LOG, the path of a two-player input log"]
fn a_recorded_match_is_mirrored() {
    let catalog = duel();
    let log = InputLog::load(std::env::var("DUEL_LOG").unwrap(), &catalog).unwrap();
    let landed = assert_mirrored(&catalog, RIVALS, &log);
    assert_both_roll_back(&catalog, RIVALS, &log);
    assert!(landed.len() >= 5, "too few moves made contact: {landed:?}");
    println!("{} frames mirrored; {} different moves made contact", log.frames(), landed.len());
}

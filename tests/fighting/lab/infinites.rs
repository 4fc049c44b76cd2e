//! Planted infinites, each with a twin that is one frame slower; and loops that come to an end.

use std::error::Error;

use rollgas::{Game, Output, Player, World};

use super::*;

const ARENA: &str = "arena = { min = [-3, 0, -1], max = [3, 10, 1] }";

/// Checks that the rules have just this infinite, that it can be tried as it is written, and that
/// its inputs play in a plain simulation. Their twin must have none.
#[track_caller]
fn planted(game: impl Fn(bool) -> String, notation: &str) {
    let lab = lab(&game(false));
    let infinites = search(&lab).infinites;
    assert_eq!(notations(&infinites), [notation]);
    assert!(lab.try_combo(notation).unwrap().connects);

    let (mut sim, pads) = lab.playback(&infinites[0]);
    pads.iter().for_each(|row| sim.step(&row.map(Into::into)));
    let combo = sim.view().player(Player(1)).unwrap().combos().next().unwrap();
    assert!(combo.hits > 10 && combo.hits == infinites[0].hits);

    assert_eq!(notations(&search(&super::lab(&game(true))).infinites), [""; 0]);
}

fn twin(attack: Attack<'_>, is_slower: bool) -> Attack<'_> {
    if is_slower { attack.slower() } else { attack }
}

#[test]
fn a_link() {
    planted(|is_slower| rules(&[twin(JAB, is_slower)], 0, ""), "Jab, (Jab) xN");
}

#[test]
fn a_cancel_loop() {
    // Each cancels on the frame after its hit, so the other's hit comes `startup` frames later.
    // The loop may be written from either move.
    let attack = |name| Attack {
        name,
        length: 30,
        hit: "hitstun = 5",
        section: "windows = [{ frames = [5, 7], on = ['hit'], tags = ['Cancel'] }]",
        ..JAB
    };
    planted(
        |is_slower| rules(&[attack("Left"), twin(attack("Right"), is_slower)], 0, ""),
        "Right, (xx Left xx Right) xN",
    );
}

#[test]
fn a_loop_in_the_corner_alone() {
    // A projectile pushes its victim out of reach, but a corner does not push its owner.
    let spark = "[hits.Spark]
        projectile = { offset = [0.6, 1, 0], radius = 0.1, speed = 1, lifetime = 2 }
        apply = 'Hurt'
        hitstun = 11
        pushback = 1";
    let shot = Attack {
        name: "Shot",
        hit: "",
        section: "actions = [{ frame = 4, hit = 'Spark' }]",
        ..JAB
    };
    planted(
        |is_slower| rules(&[twin(shot, is_slower)], 0, &format!("{ARENA}\n{spark}")),
        "corner: Shot, (Shot) xN",
    );
}

#[test]
fn a_juggle() {
    // At 12 m/s under a gravity of 144, a victim is back at the height of the hit after 11 frames. One who
    // was hit on the ground has landed by then.
    let launcher =
        Attack { name: "Lift", length: 11, hit: "launch = [0, 12], juggle_cost = 0", ..JAB };
    planted(
        |is_slower| {
            rules(&[twin(launcher, is_slower)], 0, "").replace("gravity = 36", "gravity = 144")
        },
        "airborne: Lift, (Lift) xN",
    );
}

#[test]
fn a_loop_that_needs_a_step_forward() {
    // Two frames are to spare, and walking for both makes up the pushback.
    let jab = Attack { hit: "hitstun = 13, pushback = 0.2", ..JAB };
    planted(|is_slower| rules(&[twin(jab, is_slower)], 6, ""), "Jab, (walk, Jab) xN");
}

#[test]
fn a_loop_that_pushback_decay_juggle_points_or_meter_ends_is_no_infinite() {
    let costly = Attack { ability: "costs = [{ attribute = 'Meter', amount = 10 }]", ..JAB };
    let cases = [
        // The 14th push of 7.5 mm takes the victim past 0.1 m.
        (Attack { hit: "hitstun = 11, pushback = 0.0075", ..JAB }, "", 14),
        // The sixth hit has a hitstun of 10.
        (Attack { hit: "hitstun = 15", ..JAB }, "stun_decay = 1", 6),
        // The launch is free, and then each hit costs one of 3 points.
        (Attack { hit: "launch = [0, 3]", ..JAB }, "juggle_points = 3", 4),
        (costly, "", 10),
    ];
    for (attack, more, hits) in cases {
        let found = search(&lab(&rules(&[attack], 0, more)));
        assert_eq!((found.infinites.len(), found.combos[0].hits), (0, hits), "{}", attack.hit);
    }
    let with_30 = lab_with(&rules(&[costly], 0, ""), |it| it.meter = Some(30.into()));
    let best = &search(&with_30).combos[0];
    assert_eq!((best.hits, best.cost["Meter"]), (3, 30.into()));

    let refunded = Attack { hit: "hitstun = 11, on_hit = [{ apply = 'Gain' }]", ..costly };
    assert_eq!(search(&lab(&rules(&[refunded], 0, ""))).infinites.len(), 1);
}

#[test]
fn a_block_string_that_loops_with_no_gap() {
    for (hit, expected) in [
        ("blockstun = 11, guard = 'low'", &["guarding: Jab, (Jab) xN"][..]),
        ("blockstun = 10", &[]),
    ] {
        let found = search(&lab(&rules(&[Attack { hit, ..JAB }], 0, "hold_back_to_guard = true")));
        assert_eq!((&notations(&found.block_infinites)[..], found.infinites.len()), (expected, 0));
    }
}

#[test]
fn a_victim_takes_a_free_escape_and_a_burst_only_if_asked() {
    let game = |cost| {
        let burst = format!(
            "[abilities.Burst]\nignores_stun = true\non_activate = [{{ recover = true }}]\n{cost}"
        );
        rules(&[JAB], 0, &burst)
            .replace("'Light' },", "'Light' }, { ability = 'Burst', input = 'Heavy' }")
    };
    let costly = game("costs = [{ attribute = 'Meter', amount = 100 }]");
    let labs = [
        lab(&game("")),
        lab(&game("cooldown = '60s'")),
        lab(&costly),
        lab_with(&costly, |it| it.bursts = true),
    ];
    assert_eq!(labs.each_ref().map(|it| search(it).infinites.len()), [0, 1, 1, 0]);
    let drop = labs[0].try_combo("Jab, Jab").unwrap().drop.unwrap();
    assert!(drop.reason.ends_with("the victim escapes with Burst"), "{}", drop.reason);
}

#[test]
fn an_enemy_that_can_be_kept_staggered_until_it_dies() {
    // The hits do not stun. Each one breaks the Ogre's poise once that is worn, since it gets back
    // only 10, and its stagger lasts for the 11 frames after the hit. Stamina pays for ten hits.
    let game = |health| {
        let ogre = format!(
            "[attribute_sets.Ogre]
            Poise = {{ base = 50, min = 0, on_empty = 'Broken' }}
            [effects.Shake]
            modifiers = [{{ attribute = 'Poise', value = -10 }}]
            [effects.Steady]
            modifiers = [{{ attribute = 'Poise', op = 'override', value = 10 }}]
            [abilities.Stagger]
            triggers = [{{ event = 'Broken' }}]
            retrigger = true
            duration = 11
            owned_tags = ['Busy']
            on_activate = [{{ apply = 'Steady' }}]
            [ability_sets.Ogre]
            abilities = [{{ ability = 'Stagger' }}]
            [actors.Ogre]
            attribute_sets = ['Ogre']
            ability_sets = ['Ogre']
            attributes.Health = {health}
            body.width = 0.8
            ai = {{ sight = 5 }}"
        );
        let (hit, ability) = (
            "on_hit = [{ apply = 'Shake', to = 'target' }]",
            "costs = [{ attribute = 'Meter', amount = 10 }]",
        );
        let text = rules(&[Attack { hit, ability, ..JAB }], 0, &ogre).replace("side_on = true", "");
        search(&lab_with(&text, |it| it.against = Some("Ogre".into()))).combos.remove(0)
    };
    let [weak, strong] = [100, 101].map(game);
    assert_eq!(
        (&weak.scene[..], weak.hits, weak.kills, strong.kills),
        ("worn Poise", 10, true, false)
    );
}

/// A game whose own code adds a frame to each stun.
struct Stunner;

impl Game for Stunner {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }

    fn after(&self, world: &mut World<'_, Self>) {
        world.for_each_output(|world, output| {
            if let Output::Hit(hit) = output {
                world.bar(hit.victim, rollgas::Frames(12));
            }
        });
    }
}

#[test]
fn the_games_own_code_takes_part() {
    let catalog = Catalog::parse(&rules(&[JAB.slower()], 0, "")).unwrap();
    let lab = Lab::<Stunner>::new(&catalog, &Matchup::default()).unwrap();
    let found = lab.search(&SearchOptions::default(), |_| ControlFlow::Continue(()));
    assert_eq!(notations(&found.infinites), ["Jab, (Jab) xN"]);
}

#[test]
fn any_number_of_threads_gives_the_same_results_also_when_the_budget_runs_out() {
    let hit = "hitstun = 14, pushback = 0.05";
    let attacks = [Attack { hit, ..JAB }, Attack { name: "Kick", hit, ..JAB.slower() }];
    let lab = lab(&rules(&attacks, 3, &format!("stun_decay = 1\n{ARENA}")));
    for (budget, is_complete) in [(3000, false), (1_000_000, true)] {
        let [one, five] = [1, 5]
            .map(|threads| search_with(&lab, |it| (it.threads, it.budget) = (threads, budget)));
        assert_eq!(format!("{one:?}"), format!("{five:?}"));
        assert!(one.complete == is_complete && one.combos[0].hits >= 2);
    }
}

#[test]
fn a_victim_who_is_held_for_ever_leaves_a_search_incomplete() {
    let jab = Attack { hit: "hitstun = 5000, pushback = 1", ability: "cooldown = 5000", ..JAB };
    assert!(!search_with(&lab(&rules(&[jab], 0, "")), |_| {}).complete);
}

#[test]
fn an_attack_is_tried_from_where_it_hits_and_a_search_in_which_none_does_is_incomplete() {
    let game = |x| rules(&[JAB], 0, "").replace("offset = [0.25,", &format!("offset = [{x},"));
    assert_eq!(notations(&search(&lab(&game(5))).infinites), ["Jab, (Jab) xN"]);
    let found = search_with(&lab(&game(-5)), |_| {});
    assert!(!found.complete && found.bounds.contains(&"these attacks never hit: Jab".to_owned()));
}

#[test]
fn a_long_combo_is_written_with_its_repeats_counted() {
    let costly = Attack { ability: "costs = [{ attribute = 'Meter', amount = 0.25 }]", ..JAB };
    let lab = lab(&rules(&[costly], 0, "").replace("side_on = true", ""));
    assert_eq!(notations(&search(&lab).combos), ["(Jab) x400"]);
    assert_eq!(lab.try_combo("(Jab) x400").unwrap().combo.hits, 400);
}

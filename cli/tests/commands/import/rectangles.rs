//! An imported `.air` file plays as a plain test of its rectangles says that it should.
//!
//! Nothing here shares code with the importer, or geometry with the engine.

use std::collections::BTreeMap;
use std::fs;

use rollgas::math::{Angle, Num, Vec3};
use rollgas::{AbilityId, ActorId, Catalog, Output, Setup, Simulation, Spawn, Team};

use super::Imported;

/// A power of two, so that edges which meet in pixels meet exactly in metres.
const PIXELS_IN_A_METRE: i32 = 64;
/// One sweep of distances. Victims stand inside each other, so a crowd costs the square of its size.
const VICTIMS_AT_ONCE: usize = 41;
/// Fighters pass through each other, so that every victim stays at its distance.
const FIGHTERS: &str = r#"
tags = ["Unpushed"]
combat.pass_through_tag = "Unpushed"
actors.Fighter.tags = ["Unpushed"]
"#;

/// Two opposite corners in pixels: x, y, x, y.
type Rectangle = [i32; 4];

#[derive(Clone, Default)]
struct Tick {
    hits: Vec<Rectangle>,
    hurts: Vec<Rectangle>,
}

/// Each action's ticks. It reads only well-formed files.
fn read_air(text: &str) -> BTreeMap<i32, Vec<Tick>> {
    let mut actions = BTreeMap::<_, Vec<_>>::new();
    let (mut action, mut heading) = (0, String::new());
    let mut lists = BTreeMap::<String, Vec<Rectangle>>::new();
    for line in text.to_lowercase().lines().map(|it| it.split(';').next().unwrap().trim()) {
        let number = |field: &str| field.trim().parse::<i32>().unwrap();
        if let Some(rest) = line.strip_prefix("[begin action") {
            action = number(rest.trim_end_matches(']'));
            lists.clear();
        } else if let Some((name, _)) = line.split_once(':') {
            heading = name.to_owned();
            lists.insert(heading.clone(), Vec::new());
        } else if let Some((_, corners)) = line.split_once('=') {
            let corners: Vec<_> = corners.split(',').map(number).collect();
            lists.get_mut(&heading).unwrap().push(corners.try_into().unwrap());
        } else if let Some(duration) = line.split(',').nth(4) {
            let [hits, hurts] = ["clsn1", "clsn2"].map(|kind| {
                let default = lists.get(&format!("{kind}default")).cloned();
                lists.remove(kind).or(default).unwrap_or_default()
            });
            // A duration of -1 is for ever, of which one tick is enough.
            let ticks = number(duration).unsigned_abs() as usize;
            actions.entry(action).or_default().extend(vec![Tick { hits, hurts }; ticks]);
        }
    }
    actions
}

/// Whether a hitbox overlaps a hurtbox of a victim who faces the attacker from `distance` away.
fn overlaps(hit: Rectangle, hurt: Rectangle, distance: i32) -> bool {
    let share = |a: i32, b: i32, c: i32, d: i32| a.min(b).max(c.min(d)) < a.max(b).min(c.max(d));
    share(hit[0], hit[2], distance - hurt[0], distance - hurt[2])
        && share(hit[1], hit[3], hurt[1], hurt[3])
}

/// The ticks on which a blow lands. Each run of ticks with hitboxes lands at most once.
fn expected_contacts(attack: &[Tick], victim: &[Tick], distance: i32) -> Vec<usize> {
    let (mut contacts, mut is_spent) = (Vec::new(), false);
    for (tick, (ours, theirs)) in attack.iter().zip(victim).enumerate() {
        let touches = |&hit| theirs.hurts.iter().any(|&hurt| overlaps(hit, hurt, distance));
        is_spent &= !ours.hits.is_empty();
        if !is_spent && ours.hits.iter().any(touches) {
            contacts.push(tick);
            is_spent = true;
        }
    }
    contacts
}

/// A victim, who is on tick `tick` of its animation when the attack first has a hitbox.
#[derive(Clone, Copy, Debug)]
struct Case {
    tick: usize,
    distance: i32,
}

/// Each different set of hurtboxes, from behind the attacker to beyond its reach.
fn cases(animation: &[Tick]) -> Vec<Case> {
    let changes = |&tick: &usize| tick == 0 || animation[tick].hurts != animation[tick - 1].hurts;
    let sweep = |tick| (-60..=180).step_by(6).map(move |distance| Case { tick, distance });
    (0..animation.len()).filter(changes).flat_map(sweep).collect()
}

/// Plays one attack against these cases at once. Gives each one's contacts, as ticks after `startup`.
fn played_contacts(
    catalog: &Catalog,
    [attack, animation]: [i32; 2],
    (startup, rest): (usize, usize),
    cases: &[Case],
) -> Vec<Vec<usize>> {
    let ability = |action| catalog.id::<AbilityId>(&format!("Play{action}")).unwrap();
    let (attack, animation) = (ability(attack), ability(animation));
    let mut sim = Simulation::new(catalog.clone(), Setup::players(0)).unwrap();
    let (mut attacker, mut victims) = (None, Vec::<ActorId>::new());
    sim.step_with(&[], |world| {
        let mut fighter = |team, pixels, facing, ability: AbilityId| {
            let place = Vec3::new(Num::ratio(pixels, PIXELS_IN_A_METRE), Num::ZERO, Num::ZERO);
            let spawn = Spawn::kind(catalog.id("Fighter").unwrap()).team(Team(team));
            let actor = world.spawn(spawn.at(place, facing)).unwrap();
            world.grant(actor, ability);
            actor
        };
        attacker = Some(fighter(0, 0, Angle::ZERO, attack));
        victims.extend(cases.iter().map(|it| fighter(1, it.distance, Angle::HALF, animation)));
    });

    let attacker = attacker.unwrap();
    let first_active = cases.iter().map(|it| it.tick).fold(startup, usize::max);
    let mut contacts = vec![Vec::new(); cases.len()];
    for frame in 0..first_active + rest {
        sim.step_with(&[], |world| {
            if frame + startup == first_active {
                world.activate(attacker, attack);
            }
            for (case, &victim) in cases.iter().zip(&victims) {
                if frame + case.tick == first_active {
                    world.activate(victim, animation);
                }
            }
        });
        for output in sim.view().outputs() {
            match output {
                Output::Hit(hit) if hit.attacker == attacker => {
                    let case = victims.iter().position(|&it| it == hit.victim).unwrap();
                    contacts[case].push(frame.checked_sub(first_active).expect("hit too early"));
                }
                Output::Warning { .. } => panic!("{output:?}"),
                _ => {}
            }
        }
    }
    contacts
}

#[test]
#[ignore = "`.ci/slow/kfm-boxes` runs it, on the file that AIR_FILE names"]
fn every_attack_meets_every_animation_as_their_rectangles_do() {
    let text = fs::read_to_string(std::env::var("AIR_FILE").unwrap()).unwrap();
    let actions = read_air(&text);
    let imported =
        Imported::new(&format!("a.air --scale {}", Num::ratio(1, PIXELS_IN_A_METRE)), &text);
    let abilities =
        actions.keys().map(|it| format!("abilities.Play{it}.timeline = \"Action{it}\"\n"));
    let own = FIGHTERS.to_owned() + &abilities.collect::<String>();
    fs::write(imported.dir.0.path().join("own.toml"), own).unwrap();
    let catalog = Catalog::load(imported.dir.0.path()).unwrap();

    // A debug build has time for only a sample: every so many pairs.
    let every: usize = std::env::var("AIR_EVERY").map_or(1, |it| it.parse().unwrap());
    let mut is_sampled = (0..every).cycle().map(|it| it == 0);
    let (mut pairs, mut hits, mut misses) = (0, 0, 0);
    for (&attack, attack_ticks) in &actions {
        let Some(startup) = attack_ticks.iter().position(|it| !it.hits.is_empty()) else {
            continue;
        };
        // The tick after the last hitbox shows that nothing lands late.
        let last = attack_ticks.iter().rposition(|it| !it.hits.is_empty()).unwrap();
        let rest = &attack_ticks[startup..attack_ticks.len().min(last + 2)];
        for (&animation, ticks) in actions.iter().filter(|_| is_sampled.next().unwrap()) {
            let cases = cases(ticks);
            let played = cases.chunks(VICTIMS_AT_ONCE).flat_map(|cases| {
                played_contacts(&catalog, [attack, animation], (startup, rest.len()), cases)
            });
            for (case, mut played) in cases.iter().zip(played) {
                // Once its animation is over, a victim has its body's own shape again.
                played.retain(|tick| case.tick + tick < ticks.len());
                let expected = expected_contacts(rest, &ticks[case.tick..], case.distance);
                assert_eq!(played, expected, "action {attack} against {animation}, {case:?}");
                *(if expected.is_empty() { &mut misses } else { &mut hits }) += 1;
            }
            pairs += 1;
        }
    }
    assert!(hits > 0 && misses > 0, "the sweep must have both hits and misses");
    println!("{pairs} pairs agree: {hits} exchanges hit and {misses} miss");
}

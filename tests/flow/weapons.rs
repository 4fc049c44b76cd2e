//! The deathmatch's weapons and pickups, and what its HUD shows.

use rollgas::math::{Angle, Num, Vec3};

use crate::deathmatch::deathmatch;
use crate::*;

/// Two players in the open, 10 m apart and already past their first draw by frame 13.
const RANGE: &str = r#"
    [modes.Range]
    pawn = "Trooper"
    fixed_spawns = true
    spawn_points = [{ position = [-5, 0, 9] }, { position = [5, 0, 9] }]
    phases = ["Warmup"]
    time_limit = 1000
    respawn_time = 180
    spawn_effects = ["Reset"]
    actors = [{ kind = "LauncherPickup", position = [0, 0, -9] }]
"#;

#[track_caller]
fn on_the_range(text: &str) {
    let head = "[scenario]\nrules = \"games/deathmatch\"\nmode = \"Range\"";
    let file = SourceFile::new("range.toml", format!("{RANGE}{head}{text}"));
    if let Err(faults) = Scenario::<()>::parse(&file).and_then(|it| it.run()) {
        panic!("{faults}");
    }
}

#[test]
fn the_shooters_rules_hold() {
    let files = rollgas::scenario::find("tests/scenarios/shooter").unwrap();
    assert_eq!(files.len(), 3);
    for file in files {
        Scenario::<()>::load(file).and_then(|it| it.run()).unwrap_or_else(|it| panic!("{it}"));
    }
}

#[test]
fn only_the_weapon_in_hand_grants_its_abilities_and_a_pistol_fires_once_for_each_press() {
    on_the_range(
        r#"
        steps = [
          { frame = 20, actor = "player0", press = "Switch" },
          { frame = 40, actor = "player0", press = "Fire" },
        ]
        expect = [
          { frame = 19, actor = "player0", equipped = "Rifle", abilities = ["Switch", "Dash", "Focus", "Death", "DrawRifle", "FireRifle", "ReloadRifle"] },
          { frame = 20, actor = "player0", equipped = "Pistol", abilities = ["Switch", "Dash", "Focus", "Death", "DrawPistol", "FirePistol", "ReloadPistol"] },
          { frame = 90, actor = "player0", stats = { "Magazine.Pistol" = 11, "Magazine.Rifle" = 30 } },
          { frame = 90, actor = "player1", attributes = { Health = 75 } },
        ]"#,
    );
}

#[test]
fn a_reload_counts_what_was_picked_up_on_the_way() {
    on_the_range(
        r#"
        steps = [
          { frame = 1, actor = "player0", add_stat = { "Magazine.Rifle" = -25 } },
          { frame = 20, actor = "player0", press = "Reload" },
          { frame = 40, actor = "player0", give = "Rifle" },
          { frame = 1, actor = "player1", add_stat = { "Magazine.Rifle" = -25, "Reserve.Rifle" = -88 } },
          { frame = 20, actor = "player1", press = "Reload" },
          { frame = 40, actor = "player1", add_stat = { "Reserve.Rifle" = 88 } },
        ]
        expect = [
          { frame = 95, actor = "player0", stats = { "Magazine.Rifle" = 30, "Reserve.Rifle" = 90 } },
          { frame = 95, actor = "player1", stats = { "Magazine.Rifle" = 30, "Reserve.Rifle" = 65 } },
        ]"#,
    );
}

#[test]
fn a_shot_to_the_head_does_double() {
    // From 1.4 m up and 9.6 m away, 1.5 degrees comes to 1.65 m.
    on_the_range(
        r#"
        steps = [
          { frame = 0, actor = "player0", equip = "Pistol", aim = [0, 1.5] },
          { frame = 20, actor = "player0", press = "Fire" },
        ]
        expect = [{ frame = 20, actor = "player1", attributes = { Health = 50 } }]"#,
    );
}

#[test]
fn a_rifle_does_less_at_a_distance() {
    // The ray meets the body at 21 m, half-way down the curve from 1 to 0.5.
    let mut sim = range();
    let [shooter, victim] = [0, 1].map(|it| player(&sim, it).id());
    let at = |x: &str| Vec3::new(x.parse().unwrap(), Num::ZERO, 9.into());
    let (fire, cone) = (id(&sim, "FireRifle"), id(&sim, "Cone"));
    let script = Play::frames(21)
        .at(0, |world| {
            world.place(shooter, at("-11"), Angle::ZERO);
            world.place(victim, at("10.4"), Angle::ZERO);
            world.set_base(shooter, cone, Num::ZERO);
        })
        .at(20, |world| world.activate(shooter, fire));
    play(&mut sim, &script);
    assert_eq!(player(&sim, 1).attribute(id(&sim, "Health")), Num::from(100 - 9));
}

#[test]
fn focus_locks_on_until_a_while_after_it_is_let_go() {
    on_the_range(
        r#"
        steps = [
          { frame = 1, actor = "player1", press = "Focus" },
          { frame = 2, actor = "player1", release = "Focus" },
          { frame = 3, actor = "player1", press = "Focus" },
          { frame = 4, actor = "player1", release = "Focus" },
        ]
        expect = [
          { frame = 183, actor = "player1", lock = "player0", facing = 180 },
          { frame = 185, actor = "player1", lock = "none", facing = 0 },
        ]"#,
    );
}

#[test]
fn one_of_two_gets_a_pickup_and_loses_it_with_the_body() {
    on_the_range(
        r#"
        steps = [
          { frame = 1, actor = "player0", position = [-0.9, 0, -9] },
          { frame = 1, actor = "player1", position = [0.5, 0, -9] },
          { frame = 3, actor = "player1", add_stat = { "Reserve.Rifle" = 50 } },
          { frame = 5, actor = "player1", respawn = true },
        ]
        expect = [
          { frame = 4, actor = "player0", equipped = "Rifle" },
          { frame = 4, actor = "player1", equipped = "Launcher", stats = { "Magazine.Launcher" = 2 } },
          { frame = 6, actor = "player1", equipped = "Rifle", stats = { "Magazine.Launcher" = 0, "Reserve.Rifle" = 90 } },
        ]"#,
    );
}

#[test]
fn a_rocket_splashes_those_near_where_it_stops_unless_a_wall_shelters_them() {
    // The rocket stops at [-10, 1.2, 5], on a wall that is a metre thick. The feet of `near` are
    // 2 m from there, where the curve gives 0.85 of 90.
    on_the_range(
        r#"
        actors.near = { kind = "Soldier", position = [-10.96, 0, 6.28] }
        actors.behind = { kind = "Soldier", position = [-8.5, 0, 5] }
        actors.far = { kind = "Soldier", position = [-12, 0, 10] }
        steps = [
          { frame = 0, actor = "player0", position = [-13, 0, 5], give = "Launcher" },
          { frame = 1, actor = "player0", equip = "Launcher" },
          { frame = 20, actor = "player0", press = "Fire" },
        ]
        expect = [
          { frame = 25, actor = "near", attributes = { Health = 100 } },
          { frame = 40, actor = "near", attributes = { Health = 23.5 } },
          { frame = 40, actor = "behind", attributes = { Health = 100 } },
          { frame = 40, actor = "far", attributes = { Health = 100 } },
          { frame = 40, actor = "player0", attributes = { Health = 100 } },
        ]"#,
    );
}

fn range() -> Simulation {
    Simulation::new(deathmatch(RANGE), Setup::players(2).mode("Range")).unwrap()
}

#[test]
fn the_view_has_all_that_a_hud_shows() {
    let mut sim = range();
    let [shooter, victim] = [0, 1].map(|it| player(&sim, it).id());
    let [fire, reload, dash] = ["FireRifle", "ReloadRifle", "Dash"].map(|it| id(&sim, it));
    let health = id(&sim, "Health");
    let script = Play::frames(75)
        .at(0, |world| world.set_base(victim, health, 1.into()))
        .at(20, |world| world.activate(shooter, fire))
        .at(30, |world| world.activate(shooter, reload))
        .at(70, |world| world.activate(shooter, dash));
    play(&mut sim, &script);

    let (view, shooter_view) = (sim.view(), player(&sim, 0));
    let bar = shooter_view.bars().next().unwrap();
    assert_eq!((bar.attribute, bar.value, bar.max), (health, 100.into(), Some(100.into())));
    let rifle = shooter_view.equipped().unwrap();
    assert_eq!(
        (rifle.item, rifle.magazine, rifle.reserve),
        (id(&sim, "Rifle"), Some(29), Some(90))
    );
    assert_eq!(rifle.reload, Some(Num::HALF));
    assert_eq!(shooter_view.items().count(), 2);
    assert_eq!(shooter_view.cooldown(dash).unwrap().remaining, Frames(85));
    assert_eq!(view.scores().collect::<Vec<_>>(), [(Team(0), 1), (Team(1), 0)]);
    let phase = view.phases().next().unwrap();
    assert_eq!(phase.tag, id(&sim, "Phase.Warmup"));
    assert_eq!((phase.elapsed, phase.remaining), (Frames(75), Some(Frames(225))));
    assert_eq!(view.time_left(), Some(Frames(925)));
    let feed: Vec<_> = view.kill_feed().map(|it| (it.frame, it.killer, it.victim)).collect();
    assert_eq!(feed, [(Frame(21), Some(shooter), victim)]);
    let life = player(&sim, 1).life().unwrap();
    assert_eq!((life.killer, life.respawns_in), (Some(shooter), Some(Frames(21 + 180 - 75))));
}

/// Where player 0's rifle rounds stop, with its heat held at `heat`.
fn impacts(heat: i32, other_fires: bool) -> Vec<Vec3> {
    let mut sim = range();
    let (shooter, attribute) = (player(&sim, 0).id(), id(&sim, "Heat"));
    let (fire, impact) = (id(&sim, "Fire"), id(&sim, "Cue.Impact"));
    let script = Play::frames(120)
        .script(|world| {
            world.place(shooter, Vec3::new((-16).into(), 2.into(), 2.into()), Angle::ZERO);
            world.set_base(shooter, attribute, heat.into());
        })
        .inputs(|_, player| match player.0 == 0 || other_fires {
            true => Pad::default().holding(fire),
            false => Pad::default(),
        });
    let points = play(&mut sim, &script).into_iter().filter_map(|(_, output)| match output {
        Output::Cue(cue) if (cue.tag, cue.source) == (impact, shooter) => cue.point,
        _ => None,
    });
    points.collect()
}

#[test]
fn heat_widens_the_cone_and_one_shooter_never_moves_anothers_shots() {
    // The tangents of 0.5 and 6 degrees, in ten-thousandths, rounded up.
    for (heat, tangent) in [(0, 88), (100, 1052)] {
        let points = impacts(heat, false);
        let stray = |it: &Vec3| (it.z - Num::from(2)).abs() / (it.x + Num::from(16));
        let (widest, most) = (points.iter().map(stray).max().unwrap(), Num::ratio(tangent, 10_000));
        assert!(points.len() > 20 && widest <= most && widest > most * Num::HALF, "{widest}");
        assert_eq!(impacts(heat, true), points);
    }
}

//! What a HUD asks: a preview of an ability, and a definition's own data.

use rollgas::math::{Angle, Num, Vec3};
use rollgas::*;

use crate::simulation;

const RULES: &str = r#"
    [attributes]
    Health = { base = 100, min = 0 }
    Mana = { base = 50 }
    Power = { base = 10 }
    Damage = { drains = ["Health"] }

    [effects]
    Hurt.modifiers = [{ attribute = "Damage", value = "caller.N + source.Power" }]
    Roll.modifiers = [{ attribute = "Damage", value = "random(10, 30)" }]
    Burn = { duration = 20, period = 10, modifiers = [{ attribute = "Damage", value = 2 }] }
    Barrier = { duration = 99, absorbs = { attribute = "Damage", amount = 8 } }

    [hits]
    Ball = { projectile = { radius = 0.2, speed = 5, lifetime = 60, splash = "Blast" }, apply = "Hurt", caller.N = 5 }
    Blast = { sphere.radius = 2, apply = "Burn" }

    [abilities.Fireball]
    costs = [{ attribute = "Mana", amount = "20 * level" }]
    cooldown = "2s"
    cooldown_rate = 2
    on_commit = [{ hit = "Ball" }]

    [abilities.Beam]
    duration = 30
    channel = 10
    on_pulse = [{ apply = "Hurt", to = "target", caller.N = 30 }]

    [abilities.Gamble]
    on_commit = [{ apply = "Roll", to = "target" }]
"#;

/// A caster with every ability, and a victim with a shield of 8.
fn duel() -> (Simulation, ActorId, ActorId) {
    let mut sim = simulation::<()>(RULES, 0);
    let (catalog, mut actors) = (sim.catalog().clone(), Vec::new());
    sim.step_with(&[], |world| {
        let at =
            |x| Spawn::default().at(Vec3::new(Num::from_int(x), Num::ZERO, Num::ZERO), Angle::ZERO);
        actors.extend([0, 30].map(|x| world.spawn(at(x)).unwrap()));
        catalog.ids::<AbilityId>().for_each(|it| _ = world.grant(actors[0], it));
        world.apply(actors[1], catalog.id("Barrier").unwrap());
    });
    (sim, actors[0], actors[1])
}

fn preview(sim: &Simulation, [caster, victim]: [ActorId; 2], name: &str) -> views::Preview {
    sim.preview(caster, sim.catalog().id(name).unwrap(), &Payload::default().target(victim))
        .unwrap()
}

fn damage(preview: &views::Preview) -> [Num; 3] {
    let [only] = preview.amounts[..] else { panic!("{preview:?}") };
    [only.amount, only.absorbed, only.dealt]
}

#[test]
fn a_preview_adds_up_the_hit_its_splash_and_every_tick() {
    let (sim, caster, victim) = duel();
    let fireball = preview(&sim, [caster, victim], "Fireball");
    assert_eq!(damage(&fireball), [15 + 3 * 2, 8, 13].map(Num::from_int));
    assert_eq!(fireball.costs.iter().map(|it| it.amount).collect::<Vec<_>>(), [Num::from_int(20)]);
    assert_eq!((fireball.refusal, fireball.cooldown), (None, Some(Frames(60))));
    let changes: Vec<_> = fireball.changes.iter().map(|it| (it.actor, it.new.to_int())).collect();
    assert_eq!(changes, [(caster, 30), (victim, 87)]);
    let left: Vec<_> =
        fireball.effects.iter().map(|it| (sim.catalog().name(it.effect), it.duration)).collect();
    assert_eq!(left, [("Burn", Some(Frames(20)))]);
}

#[test]
fn a_preview_counts_each_pulse_and_leaves_overkill_out() {
    let (sim, caster, victim) = duel();
    assert_eq!(damage(&preview(&sim, [caster, victim], "Beam")), [120, 8, 100].map(Num::from_int));
}

#[test]
fn a_preview_changes_nothing_and_gives_no_draw_away() {
    let (sim, caster, victim) = duel();
    let before = sim.snapshot().to_bytes().unwrap();
    assert_eq!(damage(&preview(&sim, [caster, victim], "Gamble"))[0], Num::from_int(20));
    assert_eq!(sim.snapshot().to_bytes().unwrap(), before);
}

#[test]
fn an_ability_that_cannot_start_still_has_a_preview_and_one_that_is_lacking_has_none() {
    let (mut sim, caster, victim) = duel();
    let fireball = sim.catalog().id("Fireball").unwrap();
    sim.step_with(&[], |world| world.activate(caster, fireball));
    let waiting = preview(&sim, [caster, victim], "Fireball");
    assert_eq!(waiting.refusal.map(|it| it.reason), Some(Reason::Cooldown));
    assert_eq!(damage(&waiting)[0], Num::from_int(21));
    assert_eq!(sim.preview(victim, fireball, &Payload::default()), None);
}

#[test]
fn a_definitions_own_data_is_kept_and_is_no_part_of_the_fingerprint() {
    let described =
        format!("{RULES}\ndata = {{ name = 'Dés', icon = 7, scale = 1.5, hidden = true }}");
    let [plain, described] = [RULES, &described].map(|it| Catalog::parse(it).unwrap());
    assert_eq!(plain.fingerprint(), described.fingerprint());
    let gamble: AbilityId = described.id("Gamble").unwrap();
    let read = ["name", "icon", "scale", "hidden", "other"].map(|key| described.data(gamble, key));
    assert_eq!(read, [Some("Dés"), Some("7"), Some("1.5"), Some("true"), None]);
}

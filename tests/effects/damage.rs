//! Damage and healing, made of nothing but rules.

use rollgas::{Output, Payload};

use crate::arena::*;

const RULES: &str = "
    tags = ['Immune', 'God', 'Damage.Fire', 'Damage.SelfDestruct', 'Hurt', 'Healed', 'Died', 'Dead']
    game.player = ['Fighter', 'Fighter', 'Turret']
    actors.Fighter = { attribute_sets = ['Health', 'Combat'], ability_sets = ['Mortal'] }
    actors.Turret.attribute_sets = ['Combat']
    ability_sets.Mortal.abilities = [{ ability = 'Die' }]
    abilities.Die = { triggers = [{ event = 'Died' }], duration = 5, owned_tags = ['Dead'] }

    [attribute_sets.Combat]
    BaseDamage.base = 40
    BaseHeal.base = 25

    [attribute_sets.Health]
    MaxHealth.base = 100
    Health = { base = 'MaxHealth', min = 0, max = 'MaxHealth', hidden = true, on_empty = 'Died' }
    Shield = { min = 0, max = 50 }
    Healing = { fills = ['Health', 'Shield'], message = 'Healed' }
    [attribute_sets.Health.Damage]
    drains = ['Shield', 'Health']
    hidden = true
    message = 'Hurt'
    veto = [{ target = { any = ['Immune', 'God'] }, unless = ['Damage.SelfDestruct'] }]

    [effects.Shot]
    tags = ['Damage.Fire']
    executions = [{ attribute = 'Damage', value = 'source.BaseDamage * hit.falloff * hit.material * hit.team' }]
    [effects.Burn]
    duration = 30
    period = 10
    executions = [{ attribute = 'Damage', value = 5 }]
    [effects.Kill]
    tags = ['Damage.SelfDestruct']
    executions = [{ attribute = 'Damage', value = 'target.MaxHealth + target.Shield' }]
    [effects.Heal]
    modifiers = [{ attribute = 'Healing', value = 'source.BaseHeal' }]
";

fn hit(it: &Arena, falloff: &str, material: &str, team: i32) -> Payload {
    Payload::source(it.actor(C)).hit(num(10), num(falloff), num(material), num(team))
}

#[test]
fn damage_is_base_times_falloff_times_material_times_the_team_rule() {
    let mut it = arena(RULES);
    let (enemy, friend) = (hit(&it, "0.7", "1.5", 1), hit(&it, "1", "2", 0));
    it.apply_with(A, "Shot", enemy).apply_with(B, "Shot", friend).after(0);
    it.is(A, "Health", 58).is(A, "Damage", 0).is(B, "Health", 100);
}

#[test]
fn a_formula_can_read_a_falloff_curve_at_the_hits_distance() {
    let mut it = arena(&format!(
        "{RULES}
         [curves]
         Rifle = [[5, 1], [25, 0.2]]
         [effects.Round]
         executions = [{{ attribute = 'Damage', value = 'source.BaseDamage * curve(Rifle, hit.distance)' }}]"
    ));
    let at_ten_metres = hit(&it, "1", "1", 1);
    it.apply_with(A, "Round", at_ten_metres).after(0).is(A, "Health", 68);
}

#[test]
fn damage_drains_the_shield_first_and_spare_healing_fills_it() {
    let mut it = arena(RULES);
    it.set(A, "Shield", 30).apply_from(C, A, "Shot").after(0);
    it.is(A, "Shield", 0).is(A, "Health", 90);
    it.apply_from(C, A, "Heal").after(1).is(A, "Health", 100).is(A, "Shield", 15);
    it.apply_from(C, A, "Heal").apply_from(C, A, "Heal").after(2).is(A, "Shield", 50);
}

#[test]
fn negative_damage_does_not_heal_and_an_actor_without_health_takes_none() {
    let mut it = arena(RULES);
    it.apply(A, "Shot").apply(C, "Shot").set(B, "BaseDamage", -40).apply_from(B, A, "Shot");
    it.after(0).changed(A, "Health", &[(0, 60)]).changed(C, "Health", &[]);
}

#[test]
fn a_veto_stops_damage_but_not_healing_or_self_destruction() {
    for tag in ["Immune", "God"] {
        let mut it = arena(RULES);
        it.apply(A, "Shot").on(1).tag(A, tag).apply(A, "Shot").apply(A, "Heal");
        it.on(2).apply(A, "Kill").after(2).results("Shot", &["ok", "vetoed"]);
        it.changed(A, "Health", &[(0, 60), (1, 85), (2, 0)]);
    }
}

#[test]
fn a_veto_skips_the_runs_of_a_periodic_effect_that_fall_under_it() {
    let mut it = arena(RULES);
    it.tag(A, "Immune").apply(A, "Burn").on(15).untag(A, "Immune").after(40);
    it.changed(A, "Health", &[(20, 95), (30, 90)]);
}

#[test]
fn out_of_health_fires_once_until_health_returns_and_names_the_killer() {
    let mut it = arena(RULES);
    for _ in 0..4 {
        it.apply_from(C, A, "Shot");
    }
    it.after(0).counts(A, "Dead", 0).after(1).counts(A, "Dead", 1);
    it.apply_from(B, A, "Shot").on(9).apply(A, "Heal").on(10).apply_from(B, A, "Shot").after(12);
    let deaths = it.outputs(|output| match output {
        Output::Event { instigator, .. } => Some(instigator),
        _ => None,
    });
    assert_eq!(deaths, [(0, it.actor(C)), (10, it.actor(B))]);
}

#[test]
fn a_full_attribute_sends_its_event_once_until_it_falls() {
    let mut it = arena("tags = ['Full']\nattributes.Meter = { max = 10, on_full = 'Full' }");
    for (frame, value) in [(0, 9), (1, 12), (2, 15), (3, 9), (4, 10)] {
        it.on(frame).set(A, "Meter", value);
    }
    let events = it.after(5).outputs(|it| matches!(it, Output::Event { .. }).then_some(()));
    assert_eq!(events, [(1, ()), (4, ())]);
}

#[test]
fn a_damage_message_carries_instigator_target_tags_and_amount() {
    let mut it = arena(RULES);
    it.set(A, "Shield", 30).apply_from(C, A, "Shot").after(0);
    let messages = it.outputs(|output| match output {
        Output::Message(it) => Some(it),
        _ => None,
    });
    let [(0, message)] = messages[..] else { panic!("{messages:?}") };
    assert_eq!(
        (message.tag, message.source, message.target, message.magnitude),
        (it.id("Hurt"), it.actor(C), it.actor(A), num(40))
    );
    assert_eq!(it.sim.catalog().effect_tags(message.effect.unwrap()), [it.id("Damage.Fire")]);
}

#[test]
fn an_ordinary_modifier_cannot_touch_a_hidden_attribute() {
    let errors = faults(&format!(
        "{RULES}\n[effects.Cheat]\nmodifiers = [{{ attribute = 'Health', value = 1 }}]"
    ));
    assert_eq!(errors, ["`Health` is hidden: only `executions` and meta attributes may change it"]);
}

#[test]
fn a_meta_attributes_event_lets_thorns_answer_the_attacker() {
    let mut it = arena(
        "tags = ['Hurt']
         game.player = ['Bush', 'Plain', 'Plain']
         actors = { Bush.ability_sets = ['Thorns'], Plain = {} }
         ability_sets.Thorns.abilities = [{ ability = 'Prick' }]
         attributes = { Health.base = 100, Damage = { drains = ['Health'], event = 'Hurt' } }
         effects.Hit.modifiers = [{ attribute = 'Damage', value = 'caller.X' }]
         abilities.Prick.triggers = [{ event = 'Hurt' }]
         abilities.Prick.on_activate = [{ apply = 'Hit', to = 'instigator', caller.X = 'event.magnitude / 4' }]",
    );
    let blow = Payload::source(it.actor(B)).caller(it.id("X"), num(20));
    it.apply_with(A, "Hit", blow).after(5);
    it.changed(A, "Health", &[(0, 80)]).changed(B, "Health", &[(1, 95)]);
}

#[test]
fn executions_see_what_the_modifiers_did_and_the_cue_has_the_first_magnitude() {
    let mut it = arena(
        "tags = ['Cue']
         attributes = { Armor.base = 10, Health.base = 100 }
         effects.Rend.cues = ['Cue']
         effects.Rend.modifiers = [{ attribute = 'Armor', value = -4 }]
         effects.Rend.executions = [{ attribute = 'Health', value = 'target.Armor - 30' }]",
    );
    it.apply(A, "Rend").after(0).is(A, "Health", 76);
    let magnitudes = it.outputs(|output| match output {
        Output::Cue(cue) => Some(cue.magnitude),
        _ => None,
    });
    assert_eq!(magnitudes, [(0, num(-4))]);
}

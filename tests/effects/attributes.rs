//! Bounds, sets, starting values, derived values and change outputs.

use rollgas::{AbilitySetId, KindId, Output, Payload, SourceFile, Spawn, Warning};

use crate::arena::*;

const HEALTH: &str = "
    attributes.MaxHealth.base = 100
    attributes.Health = { base = 'MaxHealth', min = 0, max = 'MaxHealth' }
    effects.Change.modifiers = [{ attribute = 'Health', value = 'caller.X' }]
    effects.Cap = { duration = 10, modifiers = [{ attribute = 'MaxHealth', value = 'caller.X' }] }
";

#[test]
fn a_lower_maximum_pulls_health_down_and_a_higher_one_does_not_heal() {
    let mut it = arena(HEALTH);
    it.apply_x(A, "Cap", -40).apply_x(B, "Cap", 40).after(20);
    it.changed(A, "Health", &[(0, 60)]).base_is(A, "Health", 60).changed(B, "Health", &[]);
}

#[test]
fn nothing_is_banked_beyond_a_bound() {
    let mut it = arena(HEALTH);
    it.apply_x(A, "Change", 50).apply_x(A, "Change", -10);
    it.apply_x(B, "Change", -500).apply_x(B, "Change", 30);
    it.after(0).is(A, "Health", 90).is(B, "Health", 30);
}

#[test]
fn a_bonus_and_a_penalty_that_end_together_never_move_the_bound() {
    let mut it = arena(HEALTH);
    it.apply_x(A, "Cap", 50).apply_x(A, "Cap", -50).after(20).changed(A, "Health", &[]);
}

#[test]
fn effects_that_end_together_on_two_actors_move_a_bound_alike_whichever_is_first() {
    for (giver, taker) in [(A, B), (B, A)] {
        let mut it = arena(&format!(
            "{HEALTH}
             attributes.Aura.base = 0
             effects.Glow = {{ duration = 10, modifiers = [{{ attribute = 'Aura', value = 50 }}] }}
             effects.Link = {{ duration = 'infinite', modifiers = [
                 {{ attribute = 'MaxHealth', value = 'source.Aura', snapshot = false }}] }}"
        ));
        it.apply(giver, "Glow").apply_from(giver, taker, "Link").apply_x(taker, "Cap", -50);
        it.after(20).is(taker, "MaxHealth", 100).changed(taker, "Health", &[]);
    }
}

#[test]
fn the_minimum_wins_when_bounds_cross() {
    arena(HEALTH).apply_x(A, "Cap", -300).after(0).is(A, "MaxHealth", -200).is(A, "Health", 0);
}

#[test]
fn a_derived_attribute_follows_attributes_tags_and_stats() {
    let mut it = arena(
        "tags = ['Form.Bear', 'Kills']
         attributes.Armor.derived = 'Bulk + if(has(target, Form), 100, 0) + stat(target, Kills)'
         attributes.Bulk.derived = 'Strength * 2'
         attributes.Strength.base = 10
         effects.Might = { duration = 5, modifiers = [{ attribute = 'Strength', value = 5 }] }
         effects.Kill.on_apply = [{ add_stat = 'Kills', amount = 3 }]",
    );
    it.is(A, "Armor", 20).apply(A, "Might").on(7).tag(A, "Form.Bear").on(8).apply(A, "Kill");
    it.after(8).changed(A, "Armor", &[(0, 30), (5, 20), (7, 120), (8, 123)]);
}

#[test]
fn a_value_that_follows_one_source_by_two_ways_changes_once() {
    let mut it = arena("attributes = { A.derived = 'Z + M', M.derived = 'Z * 10', Z.base = 1 }");
    it.set(A, "Z", 2).after(0).changed(A, "A", &[(0, 22)]);
}

#[test]
fn an_actor_has_only_the_attributes_of_its_sets() {
    let mut it = arena(
        "game.player = ['Mage', 'Peasant', 'Peasant']
         actors = { Mage.attribute_sets = ['Magic'], Peasant = {} }
         attributes.Wit.derived = '1 + Mana'
         attribute_sets.Magic.Mana.base = 30
         ability_sets.Wand.attribute_sets = ['Magic']
         effects.Sip.modifiers = [{ attribute = 'Mana', value = 5 }]",
    );
    assert_eq!([A, B].map(|player| it.view(player).attributes().count()), [2, 1]);
    it.apply(A, "Sip").apply(B, "Sip").after(0).is(A, "Mana", 35).is(B, "Mana", 0);

    let (actors, wand) = ([it.actor(A), it.actor(B)], it.id::<AbilitySetId>("Wand"));
    it.ask(move |world| actors.iter().for_each(|&actor| _ = world.grant(actor, wand)));
    it.after(1).is(A, "Mana", 35).is(B, "Mana", 30).is(B, "Wit", 31);
    it.ask(move |world| actors.iter().for_each(|&actor| world.revoke_set(actor, wand)));
    it.after(2).is(A, "Mana", 35).is(B, "Wit", 1);
    assert_eq!(it.view(B).attributes().count(), 1);
}

#[test]
fn starting_values_come_from_a_table_or_a_curve_by_level() {
    let rules = "
        game.player = ['Squire', 'Knight', 'Monk']
        attributes.MaxHealth.base = 1
        attributes.Health = { base = 'MaxHealth', max = 'MaxHealth' }
        attributes.Power.base = 'curve(Growth, level)'
        curves.Growth = [[1, 10], [5, 50]]
        tables.Csv.file = 'stats.csv'
        tables.Toml.values.MaxHealth = [[1, 100], [5, 300]]
        actors.Squire = { table = 'Csv', level = 2 }
        actors.Knight = { table = 'Toml', level = 2, attributes.Power = 'level * 7' }
        actors.Monk = { table = 'Csv', level = 9 }";
    let csv = "\u{feff}Level,maxhealth\r\n5,300\r\n1,100\r\n";
    let mut it =
        Arena::<()>::of(&[SourceFile::new("rules.toml", rules), SourceFile::new("stats.csv", csv)]);
    it.is(A, "Health", 150).is(A, "Power", 20).is(B, "Health", 150).is(B, "Power", 14);
    it.is(C, "Health", 300).is(C, "Power", 50);

    let (squire, health) = (it.id::<KindId>("Squire"), it.id("Health"));
    it.ask(move |world| _ = world.spawn(Spawn::kind(squire).level(4))).after(0);
    assert_eq!(it.sim.view().actors().last().unwrap().attribute(health), num(250));
}

#[test]
fn a_change_gives_old_new_and_instigator_and_a_late_listener_reads_the_rest() {
    let mut it = arena(HEALTH);
    let curse = Payload::source(it.actor(B)).caller(it.id("X"), num(-40));
    it.apply_with(A, "Cap", curse).after(0);
    let changes = it.outputs(|output| match output {
        Output::Attribute { attribute, old, new, instigator, .. } => {
            Some((it.sim.catalog().name(attribute), old, new, instigator))
        }
        _ => None,
    });
    let change = |name| (0, (name, num(100), num(60), it.actor(B)));
    assert_eq!(changes, [change("MaxHealth"), change("Health")]);
    let present: Vec<_> = it.view(A).attributes().map(|it| (it.base, it.current)).collect();
    assert_eq!(present, [(num(60), num(60)), (num(100), num(60))]);
}

#[test]
fn setting_a_base_that_cannot_be_set_is_reported() {
    let mut it = arena(
        "attributes = { Half.derived = 'Whole / 2', Whole.base = 8, Hurt.drains = ['Whole'] }
         attribute_sets.Magic.Mana = {}",
    );
    it.set(A, "Half", 1).set(A, "Hurt", 1).set(A, "Mana", 1).after(0).is(A, "Half", 4);
    assert_eq!(it.warnings(), [(0, Warning::InvalidRequest); 3]);
}

#[test]
fn a_result_that_is_too_large_is_reported_and_not_applied() {
    let mut it = arena(
        "attributes.V.base = 2000000000
         effects.Grow.modifiers = [{ attribute = 'V', op = 'multiply', value = 'caller.X' }]",
    );
    it.apply_x(A, "Grow", 1000).apply_x(B, "Grow", -1000).after(0);
    let values = [A, B].map(|player| it.view(player).attribute(it.id("V")).to_int());
    assert_eq!(values, [2_000_000_000; 2]);
    assert_eq!(it.warnings(), [(0, Warning::InfiniteValue); 2]);
}

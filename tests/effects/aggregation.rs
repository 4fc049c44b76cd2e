//! How modifiers meet: held ones in one formula, instant ones in turn.

use crate::arena::*;

/// An attribute `V`, and one infinite and one instant effect for each operation, by `caller.X`.
fn operations(definition: &str) -> Arena {
    let effects = ["add", "multiply", "divide", "compound", "add_final", "override"].map(|op| {
        let modifiers = format!("modifiers = [{{ attribute = 'V', op = '{op}', value = 'caller.X' }}]");
        format!("effects.{op} = {{ duration = 'infinite', {modifiers} }}\neffects.{op}_now = {{ {modifiers} }}\n")
    });
    arena(&format!("attributes.V = {{ {definition} }}\n{}", effects.concat()))
}

#[track_caller]
fn gives(base: i32, modifiers: &[(&str, &str)], expected: &str) {
    let mut arena = operations(&format!("base = {base}"));
    for (op, value) in modifiers {
        arena.apply_x(A, op, value);
    }
    arena.after(0).is(A, "V", expected);
}

#[test]
fn a_held_modifier_leaves_the_base_alone() {
    let mut it = arena(
        "attributes.Speed.base = 600
         effects.Haste = { duration = 30, modifiers = [{ attribute = 'Speed', value = 50 }] }",
    );
    it.apply(A, "Haste").after(29).is(A, "Speed", 650).base_is(A, "Speed", 600);
    it.after(40).changed(A, "Speed", &[(0, 650), (30, 600)]);
}

#[test]
fn held_multipliers_sum() {
    gives(500, &[("multiply", "1.1")], "550");
    gives(500, &[("multiply", "1.1"); 2], "600");
    gives(100, &[("multiply", "1.5"); 2], "200");
    gives(100, &[("multiply", "0.5"); 2], "0");
    gives(100, &[("multiply", "0.5"); 3], "-50");
    gives(100, &[("multiply", "1.1"), ("multiply", "0.5")], "60");
    gives(100, &[("multiply", "5"); 2], "900");
}

#[test]
fn held_divisors_sum_and_a_sum_of_zero_counts_as_one() {
    gives(90, &[("divide", "2"); 2], "30");
    gives(100, &[("divide", "0.5"); 2], "100");
    gives(100, &[("divide", "0.8"); 5], "100");
    gives(100, &[("divide", "3")], "33.3333333333");
}

#[test]
fn compound_modifiers_are_a_true_product() {
    gives(100, &[("compound", "1.5"); 2], "225");
}

#[test]
fn held_modifiers_give_the_same_in_any_order() {
    let mut all = [
        ("add", "20"),
        ("multiply", "1.5"),
        ("divide", "2"),
        ("compound", "2"),
        ("add_final", "10"),
    ];
    for _ in 0..5 {
        all.rotate_left(1);
        gives(100, &all, "190");
        gives(100, &[all[4], all[3], all[2], all[1], all[0]], "190");
    }
}

#[test]
fn the_latest_override_wins_until_it_is_removed() {
    let mut it = operations("base = 100");
    it.apply_x(A, "override", 7).apply_x(A, "add", 50).apply_x(A, "override", 9);
    it.after(0).is(A, "V", 9);
    let latest = it.view(A).effects().last().unwrap().handle;
    it.ask(move |world| world.remove_effect(latest)).after(1).is(A, "V", 7);
    it.remove(A, "override").after(2).is(A, "V", 150);
}

#[test]
fn only_the_strongest_slow_counts_beside_every_bonus() {
    let mut it = arena(
        "attributes.Speed = { base = 600, strongest_penalty_only = true }
         effects.Mud = { duration = 120, modifiers = [{ attribute = 'Speed', value = -100 }] }
         effects.Ice = { duration = 60, modifiers = [{ attribute = 'Speed', value = -200 }] }
         effects.Boots = { duration = 'infinite', modifiers = [{ attribute = 'Speed', value = 50 }] }",
    );
    it.apply(A, "Boots").apply(A, "Ice").apply(A, "Mud").after(130);
    it.changed(A, "Speed", &[(0, 650), (0, 450), (60, 550), (120, 650)]);
}

#[test]
fn the_strongest_slow_is_found_across_operations() {
    let mut it = operations("base = 600, strongest_penalty_only = true");
    it.apply_x(A, "add", -100).apply_x(A, "multiply", "0.9").after(0).is(A, "V", 500);
    it.apply_x(A, "divide", 2).after(1).is(A, "V", 300);
}

#[test]
fn a_bound_clamps_the_result_and_not_the_modifiers() {
    let mut it = operations("base = 600, min = 150, max = 1000");
    it.apply_x(A, "add", 500).after(0).is(A, "V", 1000);
    it.apply_x(A, "add", -200).after(1).is(A, "V", 900);
}

#[test]
fn removing_a_clamped_buff_gives_back_the_old_value() {
    let mut it = operations("base = 100, min = 0, max = 300");
    it.apply_x(A, "add", 500).on(1).remove(A, "add").after(1);
    it.changed(A, "V", &[(0, 300), (1, 100)]);
}

#[test]
fn instant_modifiers_reach_the_base_in_the_order_listed() {
    let (add, double) =
        ("{ attribute = 'V', value = 10 }", "{ attribute = 'V', op = 'multiply', value = 2 }");
    let more = "{ attribute = 'V', op = 'multiply', value = 1.5 }";
    for (first, second, base) in [(more, more, 225), (add, double, 220), (double, add, 210)] {
        arena(&format!("attributes.V.base = 100\neffects.E.modifiers = [{first}, {second}]"))
            .apply(A, "E")
            .after(0)
            .base_is(A, "V", base);
    }
}

#[test]
fn every_operation_has_an_instant_form() {
    gives(100, &[("add_now", "-10")], "90");
    gives(100, &[("add_final_now", "5")], "105");
    gives(100, &[("compound_now", "1.5")], "150");
    gives(100, &[("divide_now", "8")], "12.5");
    gives(100, &[("divide_now", "0")], "100");
    gives(100, &[("override_now", "3")], "3");
}

#[test]
fn held_modifiers_work_on_a_changed_base() {
    let mut it = operations("base = 100");
    it.apply_x(A, "multiply", 2).apply_x(A, "add_now", -30).after(0);
    it.base_is(A, "V", 70).is(A, "V", 140);
}

#[test]
fn every_whole_percentage_is_exact() {
    let mut it = operations("base = 100");
    for percent in 1..=300 {
        let factor = format!("{}.{:02}", percent / 100, percent % 100);
        it.remove(A, "multiply").apply_x(A, "multiply", &factor);
        it.set(B, "V", 100).apply_x(B, "multiply_now", &factor);
        it.after(percent).is(A, "V", percent).is(B, "V", percent);
    }
}

#[test]
fn a_modifier_counts_while_the_target_matches_and_if_the_source_did() {
    let mut it = arena(
        "tags = ['Wet', 'Mage']
         attributes.V.base = 0
         effects.Shock = { duration = 'infinite', modifiers = [
             { attribute = 'V', value = 1, target_requires = ['Wet'] },
             { attribute = 'V', value = 10, source_requires = ['Mage'] },
         ] }
         effects.Zap.modifiers = [
             { attribute = 'V', value = 100, target_requires = ['Wet'] },
             { attribute = 'V', value = 1000, source_requires = { none = ['Mage'] } },
         ]",
    );
    it.tag(B, "Mage").apply_from(B, A, "Shock").apply_from(A, C, "Shock").after(0);
    it.is(A, "V", 10).is(C, "V", 0);
    it.tag(A, "Wet").apply_from(B, A, "Zap").untag(B, "Mage").after(1).is(A, "V", 111);
    it.untag(A, "Wet").apply_from(B, A, "Zap").after(2).is(A, "V", 1110);
}

//! Rules that chase their own tails are refused or bounded, whatever they are called.

use rollgas::{ActorView, Output};

use crate::arena::*;

/// The rules under each way of naming `$0`, `$1` and `$2`, which also orders their definitions.
fn namings(rules: &str) -> impl Iterator<Item = ([&'static str; 3], String)> {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    orders.into_iter().map(move |order| {
        let names = order.map(|index| ["P", "Q", "R"][index]);
        let renamed = rules.replace("$0", names[0]).replace("$1", names[1]).replace("$2", names[2]);
        let mut lines: Vec<_> = renamed.lines().map(str::trim).collect();
        lines.sort_unstable();
        (names, lines.join("\n"))
    })
}

fn in_force(actor: ActorView<'_>) -> Vec<bool> {
    actor.effects().map(|effect| effect.in_force).collect()
}

#[test]
fn attributes_that_follow_each_other_are_refused() {
    let live = "duration = 9, modifiers = [{ snapshot = false, attribute";
    let cycles = [
        "attributes.$0.max = '$0 + 1'".to_owned(),
        "attributes = { $0.derived = '$1', $1.max = '$2', $2.min = '$0' }".to_owned(),
        "attributes = { $0.base = '$1', $1.base = '$0', $2.derived = '$0' }".to_owned(),
        format!(
            "attributes = {{ $0 = {{}}, $1 = {{}} }}
             effects.$0 = {{ {live} = '$0', value = 'source.$1' }}] }}
             effects.$1 = {{ {live} = '$1', value = 'target.$0' }}] }}"
        ),
    ];
    for (_, rules) in cycles.iter().flat_map(|cycle| namings(cycle)) {
        let errors = faults(&rules);
        assert!(errors.len() == 1 && errors[0].contains("in a cycle"), "{rules}\n{errors:?}");
    }
}

#[test]
fn two_actors_can_follow_each_others_base() {
    let mut it = arena(
        "attributes.Power.base = 10
         effects.Bond = { duration = 9, modifiers = [
             { attribute = 'Power', value = 'base(source.Power) / 2', snapshot = false }] }",
    );
    it.apply_from(A, B, "Bond").apply_from(B, A, "Bond").on(1).set(A, "Power", 20).after(1);
    it.is(A, "Power", 25).is(B, "Power", 20);
}

#[test]
fn a_chain_of_derived_values_starts_and_follows_alike_under_any_names() {
    let chain = "attributes = { $0.base = 1, $1.derived = '$0 * 2', $2 = { base = '$1 + 1', max = '$1 * 2' } }";
    for ([first, _, last], rules) in namings(chain) {
        arena(&rules).is(A, last, 3).set(A, first, "0.5").after(0).changed(A, last, &[(0, 2)]);
    }
}

#[test]
fn of_effects_that_inhibit_each_other_the_oldest_wins() {
    let rivals = "tags = ['$0', '$1', '$2', 'Off']
        effects.$0 = { duration = 20, grants_tags = ['$0'], ongoing_requires.none = ['$1', '$2', 'Off'] }
        effects.$1 = { duration = 30, grants_tags = ['$1'], ongoing_requires.none = ['$0', '$2', 'Off'] }
        effects.$2 = { duration = 40, grants_tags = ['$2'], ongoing_requires.none = ['$0', '$1', 'Off'] }";
    for ([first, second, third], rules) in namings(rivals) {
        let mut it = arena(&rules);
        it.apply(A, first).apply(A, second).apply(A, third).on(5).tag(A, "Off");
        assert_eq!(in_force(it.after(5).view(A)), [false; 3]);
        assert_eq!(in_force(it.untag(A, "Off").after(6).view(A)), [true, false, false]);
        assert_eq!(in_force(it.after(20).view(A)), [true, false]);
    }
}

#[test]
fn an_effect_that_inhibits_itself_ends_up_off_and_stays_quiet() {
    let mut it = arena(
        "tags = ['On']
         effects.Other.duration = 99
         effects.E = { duration = 99, grants_tags = ['On'], ongoing_requires.none = ['On'] }",
    );
    it.apply(A, "Other").apply(A, "Other").apply(A, "E").after(20).counts(A, "On", 0);
    let changes = it.outputs(|output| match output {
        Output::Tag { gained, .. } => Some(gained),
        _ => None,
    });
    assert_eq!(changes, [(0, true), (0, false)]);
}

#[test]
fn a_ring_with_no_answer_comes_to_the_same_rest_under_any_names() {
    let ring = "tags = ['$0', '$1', '$2']
        effects.$0 = { duration = 99, grants_tags = ['$0'], ongoing_requires.none = ['$1'] }
        effects.$1 = { duration = 99, grants_tags = ['$1'], ongoing_requires.none = ['$2'] }
        effects.$2 = { duration = 99, grants_tags = ['$2'], ongoing_requires.none = ['$0'] }";
    for ([first, second, third], rules) in namings(ring) {
        let mut it = arena(&rules);
        it.apply(A, first).apply(A, second).apply(A, third);
        // They land as 110. Three passes give 011, 001 and 100; the fourth may switch nothing on.
        assert_eq!(in_force(it.after(9).view(A)), [true, false, false]);
    }
}

#[test]
fn a_long_chain_of_requirements_resolves_in_one_frame() {
    let link = |n: usize| {
        format!(
            "effects.E{n} = {{ duration = 99, ongoing_requires = ['T{n}'], grants_tags = ['T{}'] }}\n",
            n + 1
        )
    };
    let tags: Vec<_> = (0..=12).map(|n| format!("T{n}")).collect();
    let mut it = arena(&format!(
        "tags = {tags:?}
         effects.Last = {{ duration = 99, ongoing_requires = ['T12'] }}
         {}",
        (0..12).map(link).collect::<String>()
    ));
    // Each link is younger than the one that it feeds, so a pass moves the chain by only one.
    it.apply(A, "Last");
    (0..12).rev().for_each(|n| _ = it.apply(A, &format!("E{n}")));
    assert_eq!(in_force(it.on(1).tag(A, "T0").after(1).view(A)), [true; 13]);
    assert_eq!(in_force(it.untag(A, "T0").after(2).view(A)), [false; 13]);
}

#[test]
fn effects_that_apply_each_other_stop_after_eight_links() {
    let ping_pong = "attributes.V = {}
        effects.$0 = { modifiers = [{ attribute = 'V', value = 1 }], on_apply = [{ apply = '$1' }] }
        effects.$1 = { modifiers = [{ attribute = 'V', value = 10 }], on_apply = [{ apply = '$0' }] }";
    for ([first, ..], rules) in namings(ping_pong) {
        let mut it = arena(&rules);
        it.apply(A, first).after(5).is(A, "V", 44);
        it.results(first, &["ok", "ok", "ok", "ok", "too_deep"]);
    }
}

#[test]
fn runaway_effects_stay_within_the_limits() {
    let again = "[{ apply = 'E' }, { apply = 'E', to = 'players' }]";
    let runaways = [
        format!("on_apply = {again}"),
        format!("duration = 0, on_expire = {again}"),
        format!("duration = 9, period = 1, on_tick = {again}"),
        format!("duration = 9, tags = ['T'], removes = ['T'], on_remove = {again}"),
        format!("duration = 9, grants_tags = ['T'], remove_when = ['T'], on_remove = {again}"),
        "duration = 9, stacking = { limit = 1, overflow.apply = ['E', 'E'] }".to_owned(),
    ];
    for keys in runaways {
        let mut it = arena(&format!(
            "tags = ['T']\nlimits = {{ effects = 4, requests = 16 }}\neffects.E = {{ {keys} }}"
        ));
        it.apply(A, "E").apply(A, "E").after(5);
        assert!(it.sim.view().actors().all(|actor| actor.effects().count() <= 4), "{keys}");
    }
}

#[test]
fn a_removal_that_tags_an_earlier_actor_is_answered_within_the_frame() {
    let mut it = arena(
        "tags = ['Cut', 'Go']
         game.player = 'Hero'
         actors.Hero.ability_sets = ['Moves']
         ability_sets.Moves.abilities = [{ ability = 'Snip' }]
         abilities.Snip = { duration = 9, waits = [{ delay = 2, actions = [{ add_tag = 'Cut' }] }] }
         effects.Rope = { duration = 99, remove_when = ['Cut'], on_remove = [{ add_tag = 'Cut', to = 'source' }] }",
    );
    it.apply_from(B, C, "Rope").apply_from(A, B, "Rope").apply(A, "Rope").activate(C, "Snip");
    it.after(1).stacks(A, "Rope", 1).after(2).stacks(A, "Rope", 0).stacks(B, "Rope", 0);
}

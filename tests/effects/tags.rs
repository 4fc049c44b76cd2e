//! Counted and nested tags, queries, and stat tags.

use rollgas::{Catalog, Output, TagId};

use crate::arena::*;

const STATES: &str = "
    tags = ['State.Stun', 'State.Burn', 'Ammo']
    effects.Stun = { duration = 'caller.X', grants_tags = ['State.Stun'] }
    effects.Burn = { duration = 90, grants_tags = ['State.Burn'] }
    effects.Reload.on_apply = [{ set_stat = 'Ammo', amount = 30 }]
";

fn stun_changes(it: &Arena) -> Vec<(u32, bool)> {
    it.outputs(|output| match output {
        Output::Tag { tag, gained, .. } if tag == it.id("State.Stun") => Some(gained),
        _ => None,
    })
}

#[test]
fn tags_are_counted_for_their_parents_too_and_report_one_gain_and_one_loss() {
    let mut it = arena(STATES);
    it.apply_x(A, "Stun", 30).apply_x(A, "Stun", 60).apply(A, "Burn");
    for (frame, stun, state) in [(29, 2, 3), (30, 1, 2), (59, 1, 2), (60, 0, 1), (90, 0, 0)] {
        it.after(frame).counts(A, "State.Stun", stun).counts(A, "State", state);
    }
    assert_eq!(stun_changes(&it), [(0, true), (60, false)]);
}

#[test]
fn two_grants_that_end_together_leave_no_tag() {
    let mut it = arena(STATES);
    it.apply_x(A, "Stun", 60).apply_x(A, "Stun", 60).after(70).counts(A, "State", 0);
    assert_eq!(stun_changes(&it), [(0, true), (60, false)]);
}

#[test]
fn removing_a_loose_tag_never_takes_a_granted_one() {
    let mut it = arena(STATES);
    it.apply_x(A, "Stun", 5).tag(A, "State.Stun").tag(A, "State.Stun").after(0);
    it.counts(A, "State.Stun", 3).untag(A, "State").after(1).counts(A, "State.Stun", 3);
    for _ in 0..4 {
        it.untag(A, "State.Stun");
    }
    it.after(2).counts(A, "State.Stun", 1).after(5).counts(A, "State.Stun", 0);
    it.tag(A, "State.Stun").after(6).counts(A, "State.Stun", 1);
}

#[test]
fn a_child_matches_its_parent_but_not_exactly_and_never_the_reverse() {
    let mut it = arena(STATES);
    it.tag(A, "State.Stun").tag(B, "State").after(0);
    let (state, stun) = (it.id("State"), it.id("State.Stun"));
    assert!(it.view(A).has(state) && !it.view(A).has_exact(state) && it.view(A).has_exact(stun));
    assert!(it.view(B).has_exact(state) && !it.view(B).has(stun));
}

#[test]
fn queries_nest() {
    let cases = [
        ("'A'", true),
        ("['A.X', 'B']", true),
        ("['A', 'C']", false),
        ("{ any = ['C', 'B'] }", true),
        ("{ none = ['C', 'B'] }", false),
        ("{ all = ['A'], none = ['C'] }", true),
        ("{ any = [{ all = ['A', 'C'] }, { none = ['A.Y'] }] }", true),
        ("{ none = [{ all = ['A', 'C'] }] }", true),
        ("{ any = [['A', 'C'], 'A.Y'] }", false),
        ("{ exact = ['A.X', 'B'] }", true),
        ("{ exact = ['A'] }", false),
        ("{ none = [{ exact = ['A'] }] }", true),
        ("{ all = [] }", true),
        ("{ none = [] }", true),
        ("{ any = [] }", false),
        ("{}", false),
    ];
    for (query, matches) in cases {
        println!("{query}");
        let mut it =
            arena(&format!("tags = ['A.X', 'A.Y', 'B', 'C']\neffects.E.apply_requires = {query}"));
        it.tag(A, "A.X").tag(A, "B").apply(A, "E").after(0);
        it.results("E", &[if matches { "ok" } else { "requirements" }]);
    }
}

#[test]
fn a_stat_counts_apart_from_tags_and_stops_at_zero() {
    let mut it = arena(STATES);
    let (actor, ammo) = (it.actor(A), it.id("Ammo"));
    it.apply(A, "Reload").on(1).ask(move |world| world.add_stat(actor, ammo, -4)).after(1);
    assert_eq!((it.view(A).stat(ammo), it.view(A).has(ammo)), (26, false));
    it.ask(move |world| (0..2).for_each(|_| world.add_stat(actor, ammo, -99))).after(2);
    let changes = it.outputs(|output| match output {
        Output::Stat { old, new, .. } => Some((old, new)),
        _ => None,
    });
    assert_eq!(changes, [(0, (0, 30)), (1, (30, 26)), (2, (26, 0))]);
}

#[test]
fn tags_are_numbered_segment_by_segment_so_that_a_subtree_is_one_run() {
    let catalog = Catalog::parse("tags = ['AB', 'A_.X', 'A.Z', 'A0', 'A.B.C', 'A.Z']").unwrap();
    let names: Vec<_> = catalog.ids::<TagId>().map(|tag| catalog.name(tag)).collect();
    assert_eq!(names, ["A", "A.B", "A.B.C", "A.Z", "A0", "AB", "A_", "A_.X"]);
    let parent = catalog.id("A").unwrap();
    let below: Vec<_> = catalog.ids().filter(|&tag| catalog.tag_matches(tag, parent)).collect();
    assert_eq!(below, catalog.ids::<TagId>().take(4).collect::<Vec<_>>());
}

//! What lets an effect land, stay in force and stay at all.

use rollgas::CueKind::{Added, Removed};
use rollgas::rules::Conditions;
use rollgas::rules::Definition;
use rollgas::{EffectRefusal, EndReason, Output, Spawn, Warning};

use crate::arena::*;

fn buff(keys: &str) -> Arena {
    arena(&format!(
        "tags = ['Silenced', 'Shielded', 'Buffed', 'Cue']
         attributes.V.base = 100
         effects.Buff = {{ duration = 120, {keys}, modifiers = [{{ attribute = 'V', value = 20 }}] }}"
    ))
}

#[test]
fn an_inhibited_effect_gives_up_its_modifiers_tags_and_cues_while_its_clock_runs() {
    let mut it =
        buff("ongoing_requires.none = ['Silenced'], grants_tags = ['Buffed'], cues = ['Cue']");
    it.apply(A, "Buff").on(30).tag(A, "Silenced").after(30).counts(A, "Buffed", 0);
    it.on(60).untag(A, "Silenced").after(60).counts(A, "Buffed", 1).after(130);
    it.changed(A, "V", &[(0, 120), (30, 100), (60, 120), (120, 100)]);
    assert_eq!(it.cues(), [(0, Added), (30, Removed), (60, Added), (120, Removed)]);
}

#[test]
fn an_effect_can_land_and_end_inhibited_without_a_trace() {
    let mut it = buff("ongoing_requires = ['Shielded'], cues = ['Cue']");
    it.apply(A, "Buff").after(0).stacks(A, "Buff", 1).after(130).changed(A, "V", &[]);
    assert_eq!(it.cues(), []);
}

#[test]
fn a_requirement_to_apply_is_checked_once_and_a_refusal_changes_nothing() {
    let mut it = buff("apply_requires.none = ['Shielded']");
    it.tag(A, "Shielded").apply(A, "Buff").apply(B, "Buff");
    it.on(1).untag(A, "Shielded").tag(B, "Shielded").after(119);
    it.results("Buff", &["requirements", "ok"]).changed(A, "V", &[]).is(B, "V", 120);
}

#[test]
fn a_removal_requirement_removes_for_good_and_refuses_meanwhile() {
    let mut it = buff("remove_when = ['Silenced', 'Shielded']");
    it.apply(A, "Buff").on(1).tag(A, "Silenced").on(2).tag(A, "Shielded").on(3).apply(A, "Buff");
    it.on(4).untag(A, "Silenced").after(9);
    it.changed(A, "V", &[(0, 120), (2, 100)]).results("Buff", &["ok", "requirements"]);
}

#[test]
fn an_empty_removal_requirement_is_none() {
    buff("remove_when = []").apply(A, "Buff").after(5).is(A, "V", 120);
}

const AILMENTS: &str = "
    tags = ['Poison.Weak', 'Magic']
    effects.Is = { duration = 'infinite', tags = ['Poison.Weak', 'Magic'] }
    effects.Grants = { duration = 'infinite', grants_tags = ['Poison'] }
    effects.Neither.duration = 'infinite'
    effects.Cure.removes = ['Poison']
    effects.Antidote.on_apply = [{ apply = 'Is' }, { remove_tagged = ['Poison'] }, { remove_tagged = 'Poison' }]
    effects.Ward = { duration = 10, immune_to = ['Poison'], ongoing_requires.none = ['Magic'] }
";

fn ailing() -> Arena {
    let mut it = arena(AILMENTS);
    it.apply(A, "Is").apply(A, "Grants").apply(A, "Neither");
    it
}

#[track_caller]
fn is_left(it: &mut Arena, [is, grants, neither]: [u32; 3]) {
    it.after(0).stacks(A, "Is", is).stacks(A, "Grants", grants).stacks(A, "Neither", neither);
    assert_eq!(it.warnings(), []);
}

#[test]
fn removal_by_tag_finds_own_and_granted_tags() {
    is_left(ailing().apply(A, "Cure"), [0, 0, 1]);
    is_left(ailing().apply(A, "Antidote"), [0, 0, 1]);
    let mut it = ailing();
    let (actor, poison) = (it.actor(A), it.id("Poison"));
    is_left(it.ask(move |world| world.remove_effects_tagged(actor, poison)), [0, 0, 1]);
}

#[test]
fn removal_by_query_takes_its_turn_among_the_frames_requests() {
    let mut it = ailing();
    let mundane = Conditions::with(|it| {
        (it.all, it.none) = (Some("Poison".into()), Some("Magic".into()));
    });
    let (actor, query) = (it.actor(A), it.sim.catalog().query(mundane).unwrap());
    it.apply(A, "Grants").ask(move |world| world.remove_effects_matching(actor, &query));
    is_left(it.apply(A, "Grants"), [1, 1, 1]);
}

#[test]
fn a_stale_handle_removes_nothing() {
    let mut it = arena(AILMENTS);
    let handle = it.apply(A, "Neither").after(0).handle(A);
    it.ask(move |world| world.remove_effect(handle)).apply(A, "Neither").after(1);
    it.ask(move |world| world.remove_effect(handle)).after(2).stacks(A, "Neither", 1);
    assert_eq!(it.warnings(), [(2, Warning::InvalidRequest)]);
}

#[test]
fn immunity_holds_while_its_effect_is_in_force_and_names_it() {
    let mut it = arena(AILMENTS);
    it.apply(A, "Ward").apply(A, "Is").apply(A, "Grants").after(0);
    let refusals = it.outputs(|output| match output {
        Output::Effect { result, .. } => result.err(),
        _ => None,
    });
    assert_eq!(refusals, [(0, EffectRefusal::Immune(it.id("Ward"))); 2]);
    it.tag(A, "Magic").on(2).apply(A, "Is").after(2).results("Is", &["immune", "ok"]);
}

#[test]
fn immunity_to_a_source_lets_others_through() {
    let mut it = arena(
        "tags = ['Boss']
         attributes.Health.base = 100
         effects.Ward = { duration = 9, immune_to_sources = ['Boss'] }
         effects.Hit.modifiers = [{ attribute = 'Health', value = -10 }]",
    );
    it.tag(B, "Boss").apply(A, "Ward").apply_from(B, A, "Hit").apply_from(C, A, "Hit");
    it.after(0).is(A, "Health", 90).results("Hit", &["immune", "ok"]);
}

#[test]
fn a_chance_lands_about_that_often_whatever_others_draw() {
    let run = |others_draw: bool| {
        let mut it = arena(
            "attributes.V = {}
             effects.E = { chance = 'caller.X', modifiers = [{ attribute = 'V', value = 1 }] }",
        );
        for frame in 0..20 {
            for _ in 0..50 {
                it.apply_x(A, "E", "0.25");
                if others_draw {
                    it.apply_x(B, "E", 0).apply_x(C, "E", 1);
                }
            }
            it.after(frame);
        }
        [A, B, C].map(|player| it.view(player).attribute(it.id("V")).to_int())
    };
    // Four standard deviations of 1,000 draws at a quarter are 55.
    let [landed, ..] = run(false);
    assert!((195..=305).contains(&landed), "{landed}");
    assert_eq!(run(true), [landed, 0, 1000]);
}

#[test]
fn an_effect_on_an_actor_that_has_gone_is_refused() {
    let mut it = arena(AILMENTS);
    it.ask(|world| _ = world.spawn(Spawn::default())).after(0);
    let (gone, effect) = (it.sim.view().actors().last().unwrap().id(), it.id("Is"));
    it.ask(move |world| {
        world.apply(gone, effect);
        world.despawn(gone);
    });
    it.after(1).results("Is", &["invalid_request"]);
}

#[test]
fn inhibiting_an_effect_cancels_every_run_of_the_ability_that_it_grants() {
    let mut it = arena(
        "tags = ['Silenced']
         abilities.Chant = { duration = 'infinite', instancing = 'per_execution' }
         effects.Gift = { duration = 'infinite', grants_abilities = [{ ability = 'Chant' }], \
                          ongoing_requires.none = ['Silenced'] }",
    );
    it.apply(A, "Gift").on(1).activate(A, "Chant").activate(A, "Chant").activate(A, "Chant");
    it.on(5).tag(A, "Silenced").after(5);
    let ends = it.outputs(|output| match output {
        Output::Ended { reason, .. } => Some(reason),
        _ => None,
    });
    assert_eq!(ends, [(5, EndReason::Revoked); 3]);
    assert_eq!(it.view(A).abilities().count(), 0);
    assert_eq!(it.untag(A, "Silenced").after(6).view(A).abilities().count(), 1);
}

#[test]
fn a_granted_ability_is_cancelled_left_to_finish_or_kept() {
    for (policy, runs_on, stays) in [("cancel", 0, 0), ("finish", 1, 0), ("keep", 1, 1)] {
        let mut it = arena(&format!(
            "abilities.Chant.duration = 20
             effects.Gift.duration = 10
             effects.Gift.grants_abilities = [{{ ability = 'Chant', on_removal = '{policy}' }}]"
        ));
        it.apply(A, "Gift").on(1).activate(A, "Chant");
        assert_eq!(it.after(10).view(A).executions().count(), runs_on, "{policy}");
        assert_eq!(it.after(30).view(A).abilities().count(), stays, "{policy}");
    }
}

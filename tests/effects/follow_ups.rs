//! What an effect does on landing, on each run, on expiry and on early removal.

use rollgas::{CueKind, EffectChange, Output, Payload};

use crate::arena::*;

const BOMB: &str = "
    tags = ['Cue']
    attributes = { Landed = {}, Ticks = {}, Expired = {}, Removed = {}, Power.base = 1 }
    effects.Landed.modifiers = [{ attribute = 'Landed', value = 'caller.X * level' }]
    effects.Tick.modifiers = [{ attribute = 'Ticks', value = 'caller.X' }]
    effects.Expired.modifiers = [{ attribute = 'Expired', value = 'caller.X + source.Power' }]
    effects.Removed.modifiers = [{ attribute = 'Removed', value = 'caller.X' }]
    [effects.Bomb]
    duration = 10
    period = 10
    cues = ['Cue']
    on_apply = [{ apply = 'Landed' }]
    on_tick = [{ apply = 'Tick', to = 'source', caller.X = 'caller.X / 5' }]
    on_expire = [{ apply = 'Expired' }]
    on_remove = [{ apply = 'Removed', if = 'caller.X > 1' }]
";

#[test]
fn follow_ups_land_on_the_same_frame_with_the_specs_source_level_and_values() {
    let mut it = arena(BOMB);
    let payload = Payload::source(it.actor(B)).level(3).caller(it.id("X"), num(5));
    it.apply_with(A, "Bomb", payload).on(5).set(B, "Power", 2).after(20);
    it.changed(A, "Landed", &[(0, 15)]).changed(B, "Ticks", &[(0, 1), (10, 2)]);
    it.changed(A, "Expired", &[(10, 7)]).changed(A, "Removed", &[]);
}

#[test]
fn early_removal_has_its_own_follow_ups() {
    let mut it = arena(BOMB);
    it.apply_x(A, "Bomb", 5).apply_x(B, "Bomb", 1).on(4).remove(A, "Bomb").remove(B, "Bomb");
    it.after(20).changed(A, "Removed", &[(4, 5)]).changed(A, "Expired", &[]);
    it.changed(B, "Removed", &[]);
}

#[test]
fn an_effect_removed_on_its_last_frame_ends_once() {
    let mut it = arena(BOMB);
    it.apply_x(A, "Bomb", 5).on(10).remove(A, "Bomb").remove(A, "Bomb").after(20);
    let changes = it.outputs(|output| match output {
        Output::EffectChanged { change, .. } => Some(change),
        _ => None,
    });
    assert_eq!(changes, [(10, EffectChange::Removed)]);
    assert_eq!(it.cues(), [(0, CueKind::Added), (0, CueKind::Executed), (10, CueKind::Removed)]);
}

#[test]
fn an_effect_tied_to_an_ability_knows_it_and_goes_with_it_once() {
    let mut it = arena(
        "tags = ['Cue']
         game.player = 'Hero'
         actors.Hero.ability_sets = ['Moves']
         ability_sets.Moves.abilities = [{ ability = 'Sprint' }]
         abilities.Sprint = { duration = 10, on_activate = [{ apply = 'Wind', tied = true }] }
         effects.Wind = { duration = 10, cues = ['Cue'] }",
    );
    it.activate(A, "Sprint").after(0);
    assert_eq!(it.view(A).effects().next().unwrap().ability, Some(it.id("Sprint")));
    assert_eq!(it.after(20).cues(), [(0, CueKind::Added), (10, CueKind::Removed)]);
}

#[test]
fn every_request_has_one_result_even_when_the_queue_is_full() {
    let mut it = arena("limits.requests = 2\neffects.E = {}");
    it.apply(A, "E").apply(B, "E").apply(C, "E").after(1).results("E", &["capacity", "ok", "ok"]);
}

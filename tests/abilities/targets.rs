//! Sources and targets.

use std::error::Error;

use rollgas::math::{Num, Vec3};
use rollgas::*;

use crate::{player, scenario, scenario_for, simulation};

/// Actors stand on a line, at their attribute `X`. There is a wall at -1.
struct Line(AttributeId);

impl Game for Line {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(catalog: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self(catalog.id("X")?))
    }

    fn position(&self, view: View<'_, Self>, actor: ActorId) -> Option<Vec3> {
        Some(Vec3::new(view.actor(actor)?.attribute(self.0), Num::ZERO, Num::ZERO))
    }

    fn wall_distance(&self, _: View<'_, Self>, from: Vec3, to: Vec3) -> Option<Num> {
        (to.x < -Num::ONE).then_some(from.x + Num::ONE)
    }
}

#[test]
fn a_target_must_be_there_in_range_in_sight_alive_and_on_the_right_side() {
    scenario_for::<Line>(
        r#"
        tags = ["Dead"]
        game.dead_tag = "Dead"
        attributes.X = { base = 0 }
        abilities.Hex.target = { required = true, range = 5, team = "enemies", alive = true, line_of_sight = true }
        abilities.Heal.target = { team = "allies" }
        [scenario.actors]
        a = { abilities = ["Hex", "Heal"], team = 0 }
        friend.team = 0
        edge = { attributes.X = 5, team = 1 }
        far.attributes.X = 5.001
        hidden.attributes.X = -2
        corpse.tags = ["Dead"]
        [scenario]
        steps = [
          { frame = 0, actor = "a", activate = "Hex", target = "edge" },
          { frame = 1, actor = "a", activate = "Hex" },
          { frame = 1, actor = "a", activate = "Hex", target = "friend" },
          { frame = 1, actor = "a", activate = "Hex", target = "far" },
          { frame = 1, actor = "a", activate = "Hex", target = "hidden" },
          { frame = 1, actor = "a", activate = "Hex", target = "corpse" },
          { frame = 2, actor = "edge", despawn = true },
          { frame = 2, actor = "a", activate = "Hex", target = "edge" },
          { frame = 3, actor = "a", activate = "Heal", target = "a" },
          { frame = 3, actor = "a", activate = "Heal", target = "friend" },
          { frame = 3, actor = "a", activate = "Heal", target = "far" },
        ]
        expect = [
          { frame = 0, actor = "a", results.Hex = "ok" },
          { frame = 1, actor = "a", results.Hex = "target" },
          { frame = 2, actor = "a", results.Hex = "target" },
          { frame = 3, actor = "a", results.Heal = ["ok", "ok", "target"] },
        ]
    "#,
    );
}

#[test]
fn an_aimed_spell_takes_only_a_point_in_range_and_checks_it_again_when_it_commits() {
    scenario_for::<Line>(
        r#"
        tags = ["Aimed", "No"]
        attributes.X = { base = 0 }
        failures.target.cue = "No"
        [abilities.Meteor]
        commit = "on_confirm"
        duration = "infinite"
        target.range = 5
        waits = [{ on = "target", repeat = true, actions = [{ add_stat = "Aimed" }] }]
        [scenario]
        actors = { a.abilities = ["Meteor"], walker.abilities = ["Meteor"] }
        steps = [
          { frame = 0, actor = "a", activate = "Meteor", aim_at_point = [3, 0, 4] },
          { frame = 1, actor = "a", aim_at_point = [4, 0, 4], confirm = true },
          { frame = 0, actor = "walker", activate = "Meteor", aim_at_point = [5, 0, 0] },
          { frame = 1, actor = "walker", set_base.X = -0.5, confirm = true },
        ]
        expect = [
          { frame = 1, actor = "a", cues = ["No"], stats.Aimed = 1, commits.Meteor = "ok" },
          { frame = 1, actor = "walker", commits.Meteor = "target", running = [] },
        ]
    "#,
    );
}

#[test]
fn a_channel_ends_when_its_target_stops_being_valid() {
    scenario(
        r#"
        tags = ["Hidden"]
        abilities.Drain = { duration = "infinite", channel = 3, target_blocked_by = ["Hidden"] }
        [scenario]
        actors = { a.abilities = ["Drain"], b = {} }
        steps = [{ frame = 0, actor = "a", activate = "Drain", target = "b" }, { frame = 4, actor = "b", add_tag = "Hidden" }]
        expect = [{ frame = 5, actor = "a", running = ["Drain"] }, { frame = 6, actor = "a", commits.Drain = "tags", running = [] }]
    "#,
    );
}

#[test]
fn the_source_and_the_target_of_an_event_have_their_own_requirements() {
    scenario(
        r#"
        tags = ["Go", "Good", "Bad"]
        [abilities.Answer]
        triggers = [{ event = "Go" }]
        source_requires = ["Good"]
        source_blocked_by = ["Bad"]
        target_requires = ["Good"]
        target_blocked_by = ["Bad"]
        [scenario]
        actors = { a.abilities = ["Answer"], good.tags = ["Good"], both.tags = ["Good", "Bad"], plain = {} }
        steps = [
          { frame = 0, actor = "a", event = "Go", source = "good", target = "good" },
          { frame = 0, actor = "a", event = "Go", source = "plain", target = "good" },
          { frame = 0, actor = "a", event = "Go", source = "both", target = "good" },
          { frame = 0, actor = "a", event = "Go", source = "good", target = "plain" },
          { frame = 0, actor = "a", event = "Go", source = "good", target = "both" },
          { frame = 1, actor = "a", activate = "Answer" },
        ]
        expect = [{ frame = 1, actor = "a", results.Answer = ["ok", "tags", "tags", "tags", "tags", "ok"] }]
    "#,
    );
}

const METEOR: &str = r#"
    tags = ["Go"]
    combat.walls = [{ min = [2, 0, -1], max = [3, 3, 1] }]
    attributes.Mana = { base = 9 }
    hits.Impact.sphere.radius = 1
    [abilities.Meteor]
    commit = "on_confirm"
    duration = "infinite"
    costs = [{ attribute = "Mana" }]
    target = { point = true, range = 10, line_of_sight = true }
    waits = [{ event = "Go", repeat = true }]
    on_commit = [{ hit = "Impact", at_point = true }, { end = true }]
    [abilities.Careless]
    on_commit = [{ hit = "Impact", at_point = true }]
    [scenario.actors]
    a = { abilities = ["Meteor", "Careless"], position = [0, 0, 0] }
    beside.position = [0, 0, -1]
    open.position = [0, 0, 8]
    hidden.position = [5, 0, 0]
    far.position = [0, 0, 30]
    [scenario]
"#;

#[test]
fn an_area_spell_lands_on_its_point_or_its_target_and_never_on_the_origin() {
    scenario(&format!(
        "{METEOR}{}",
        r#"
        steps = [
          { frame = 0, actor = "a", activate = "Meteor", aim_at_point = [5, 0, 0], confirm = true },
          { frame = 1, actor = "a", activate = "Careless" },
          { frame = 2, actor = "a", activate = "Meteor", aim_at = "open", confirm = true },
          { frame = 3, actor = "a", activate = "Meteor", target = "open", point = [0, 0, 30] },
        ]
        expect = [
          { frame = 0, actor = "a", commits.Meteor = "target", attributes.Mana = 9, hits = [] },
          { frame = 1, actor = "a", results.Careless = "ok", hits = [] },
          { frame = 2, actor = "a", attributes.Mana = 8, hits = ["open"] },
          { frame = 3, actor = "a", results.Meteor = "target" },
        ]
    "#
    ));
}

#[test]
fn an_event_moves_the_aim_only_to_a_valid_point_that_is_not_the_owners_wound() {
    scenario(&format!(
        "{METEOR}{}",
        r#"
        steps = [
          { frame = 0, actor = "a", activate = "Meteor", point = [0, 0, -1] },
          { frame = 1, actor = "a", event = "Go", point = [0, 0, 8] },
          { frame = 2, actor = "a", event = "Go", point = [0, 0, 30] },
          { frame = 3, actor = "a", event = "Go", point = [5, 0, 0] },
          { frame = 4, actor = "a", event = "Go", point = [0, 1, 0], target = "a" },
          { frame = 5, actor = "a", confirm = true },
        ]
        expect = [{ frame = 5, actor = "a", hits = ["open"] }]
    "#
    ));
}

#[test]
fn the_view_gives_the_aim_and_a_summon_has_the_level_that_was_asked_for() {
    let mut sim = simulation::<()>(
        r#"
        actors.Wolf = {}
        abilities.Call = { duration = 9, on_commit = [{ spawn = "Wolf", level = 4 }] }
    "#,
        1,
    );
    let (hero, call) = (player(&sim, 0).id(), sim.catalog().id("Call").unwrap());
    let den = Vec3::new(3.into(), Num::ZERO, 4.into());
    sim.step_with(&[], |world| {
        world.grant(hero, Grant::ability(call));
        world.activate_with(hero, call, &Payload::default().point(den));
    });
    assert_eq!(player(&sim, 0).executions().next().unwrap().point, Some(den));
    assert_eq!(sim.view().actors().last().unwrap().level(), 4);
}

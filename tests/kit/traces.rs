use rollgas::testing::{Kind, Narrator, Play, Trace};
use rollgas::{
    Catalog, Frame, Frames, Grant, Pad, Payload, Player, Setup, Simulation, SourceFile, Spawn,
};

const RULES: &str = r#"
    tags = ["State.Attacking", "State.CancelWindow", "State.Poisoned", "Cue.Bubbles"]
    game = { buttons = ["Light"], player = "Fighter" }
    actors.Fighter.ability_sets = ["Sword"]
    ability_sets.Sword.abilities = [{ ability = "Slash", input = "Light" }]

    [attributes]
    Health = { base = 100 }
    Speed = { base = 10 }
    Stamina = { base = 100 }

    [effects.Poison]
    duration = 90
    period = 30
    modifiers = [{ attribute = "Health", value = -10 }]
    grants_tags = ["State.Poisoned"]
    cues = ["Cue.Bubbles"]

    [effects.Weary]
    duration = 5
    modifiers = [{ attribute = "Stamina", value = -5 }, { attribute = "Speed", value = -5 }]
    grants_tags = ["State.Poisoned", "State.Attacking"]

    [abilities.Slash]
    timeline = "Slash"
    costs = [{ attribute = "Stamina", amount = 20 }]
    owned_tags = ["State.Attacking"]
    retrigger = true
    cancel_window = { during = "State.Attacking", needs = "State.CancelWindow" }

    [timelines.Slash]
    sections = [
      { name = "First", length = 20, windows = [{ frames = [11, 20], tags = ["State.CancelWindow"] }] },
      { name = "Second", length = 20, windows = [{ frames = [11, 20], tags = ["State.CancelWindow"] }] },
      { name = "Third", length = 30 },
    ]
"#;

fn start(more_rules: &str) -> Simulation {
    let files = [SourceFile::new("a.toml", RULES), SourceFile::new("b.toml", more_rules)];
    Simulation::new(Catalog::parse_for::<()>(&files).unwrap(), Setup::players(2)).unwrap()
}

/// Player 0 taps Light on these frames.
fn taps(sim: &Simulation, frames: u32, taps: &'static [u32]) -> Play<'static> {
    let light = Pad::default().holding(sim.catalog().id("Light").unwrap());
    let tapping = |frame: Frame, player| player == Player(0) && taps.contains(&frame.0);
    Play::frames(frames).inputs(move |frame, player| match tapping(frame, player) {
        true => light,
        false => Pad::default(),
    })
}

/// Player 0 applies an effect to player 1 on frame 2.
fn afflict(sim: &Simulation, play: Play<'static>, effect: &str) -> Play<'static> {
    let [source, target] = [0, 1].map(|it| sim.view().player(Player(it)).unwrap().id());
    let effect = sim.catalog().id(effect).unwrap();
    play.at(2, move |world| world.apply_with(target, effect, &Payload::source(source)))
}

fn busy(mut sim: Simulation) -> Trace {
    let play = afflict(&sim, afflict(&sim, taps(&sim, 100, &[0, 12, 24]), "Poison"), "Weary");
    Trace::new(&sim).play(&mut sim, &play)
}

fn snapshot(name: &str, trace: &Trace) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, trace));
}

#[test]
fn a_combo() {
    let mut sim = start("");
    let play = taps(&sim, 60, &[0, 5, 12, 24]);
    snapshot("trace_combo", &Trace::new(&sim).play(&mut sim, &play));
}

#[test]
fn a_poison() {
    let mut sim = start("");
    let play = afflict(&sim, Play::frames(100), "Poison");
    snapshot("trace_poison", &Trace::new(&sim).play(&mut sim, &play));
}

#[test]
fn unrelated_definitions_move_every_id_and_change_no_trace() {
    let more = r#"
        tags = ["A.A", "Cue.A", "State.A", "State.Bold", "State.Numb", "Z"]
        attributes = { Armor = { base = 1 }, Spirit = { base = "Stamina", max = "Armor" } }
        effects = { Ache = { duration = 1 }, Rest = {} }
        abilities = { Aim = { owned_tags = ["State.A"], blocks = ["Z"], cooldown = 3 } }
        timelines.Aim.sections = [{ name = "Aim", length = 1 }]
    "#;
    assert_eq!(busy(start(more)).to_string(), busy(start("")).to_string());
}

#[test]
fn filters_of_one_sort_widen_and_of_different_sorts_narrow() {
    let health = busy(start("")).kinds([Kind::Attribute]).prefix("Hea").to_string();
    let tick = |(frame, old)| {
        format!("frame {frame}\n    player1 Health {old} -> {} by player0\n", old - 10)
    };
    assert_eq!(health, [(2, 100), (32, 90), (62, 80), (92, 70)].map(tick).concat());

    let sections = || busy(start("")).kinds([Kind::Section]).actor("player1");
    assert_eq!(sections().to_string(), "");
    assert_eq!(sections().actor("player0").to_string().matches("plays Slash").count(), 3);
}

#[test]
fn a_correction_marks_what_it_undid_and_what_it_added() {
    let mut sim = start("");
    let (guess, truth) = (taps(&sim, 4, &[1]), taps(&sim, 4, &[3]));
    let (guess, truth) = (afflict(&sim, guess, "Poison"), afflict(&sim, truth, "Poison"));
    let trace = Trace::new(&sim).kinds([Kind::Ability, Kind::Effect]);
    assert_eq!(
        trace.predict(&sim, &guess).play(&mut sim, &truth).to_string(),
        "frame 1 (predicted)\n  x player0 starts Slash\n\
         frame 2 (predicted)\n    player1 gets Poison from player0\n\
         rollback to frame 0\n\
         frame 2\n    player1 gets Poison from player0\n\
         frame 3\n  ! player0 starts Slash\n"
    );
}

#[test]
fn spawned_actors_are_numbered_or_named_and_names_are_escaped() {
    let mut sim = start("");
    let mut second = None;
    sim.step_with(&[], |world| {
        second = world.spawn(Spawn::default()).and(world.spawn(Spawn::default()))
    });
    let say = |narrator: Narrator| -> Vec<_> {
        sim.outputs().iter().map(|output| narrator.describe(output)).collect()
    };
    assert_eq!(say(Narrator::new(&sim)), ["actor1 spawns", "actor2 spawns"]);
    let named = Narrator::new(&sim).name(second.unwrap(), "a\n\u{1b}");
    assert_eq!(say(named), ["actor1 spawns", r"a\n\u{1b} spawns"]);
}

#[test]
fn a_freeze_is_told_once_and_again_if_it_grows() {
    let mut sim = start("");
    let actor = sim.view().player(Player(0)).unwrap().id();
    let mut trace = Trace::new(&sim).kinds([Kind::Hit]);
    for frames in [0, 4, 0, 1, 3, 0, 0, 0, 0] {
        sim.step_with(&[], |world| world.freeze(actor, Frames(frames)));
        trace.record(&sim);
    }
    assert_eq!(
        trace.to_string(),
        "frame 1\n    player0 is frozen through frame 5\n\
         frame 4\n    player0 is frozen through frame 7\n"
    );
}

#[test]
fn a_section_with_no_name_has_no_colon() {
    let mut sim =
        start("abilities.Bow.timeline = 'Bow'\ntimelines.Bow.sections = [{ length = 2 }]");
    let (actor, bow) =
        (sim.view().player(Player(0)).unwrap().id(), sim.catalog().id("Bow").unwrap());
    sim.step_with(&[], |world| {
        world.grant(actor, Grant::ability(bow));
    });
    sim.step_with(&[], |world| world.activate(actor, bow));
    let mut trace = Trace::new(&sim).kinds([Kind::Section]);
    trace.record(&sim);
    assert_eq!(trace.to_string(), "frame 1\n    player0 plays Bow\n");
}

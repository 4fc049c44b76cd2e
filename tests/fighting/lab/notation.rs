//! Trying combos as players write them.

use rollgas::SourceFile;
use rollgas::lab::Trial;
use rollgas::scenario::Scenario;

use super::*;

fn duel(actor: &str) -> Lab {
    let mut matchup = Matchup::default();
    matchup.actor = Some(actor.to_owned());
    Lab::new(&Catalog::load("games/duel").unwrap(), &matchup).unwrap()
}

fn moves(trial: &Trial) -> Vec<&str> {
    trial.steps.iter().map(|it| &it.name[..]).collect()
}

#[track_caller]
fn drop_of(lab: &Lab, notation: &str) -> (usize, String) {
    let drop = lab.try_combo(notation).unwrap().drop.unwrap();
    (drop.step, drop.reason)
}

#[test]
fn a_link_has_as_many_frames_as_the_advantage_leaves_and_a_cancel_as_its_window_does() {
    // The jab is +7, so a startup of 5 leaves three frames. The kick cancels on its frames 6 to 9, but
    // the third hit must come within 6 frames of its own on frame 5, and has a startup of 4.
    let jab = Attack { hit: "hitstun = 14", ..JAB };
    let section = "windows = [{ frames = [6, 9], tags = ['Cancel'] }]";
    let kick = Attack { name: "Kick", hit: "hitstun = 7", section, ..JAB.slower() };
    let lab = lab(&rules(&[jab, kick], 0, ""));
    let trial = lab.try_combo("Jab, Kick xx Jab").unwrap();
    let steps: Vec<_> = trial.steps.iter().map(|it| (it.frame, it.window, it.is_cancel)).collect();
    assert_eq!(
        steps,
        [(Some(0), None, false), (Some(10), Some(3), false), (Some(15), Some(3), true)]
    );
    let Combo { hits, damage, advantage, .. } = trial.combo;
    assert_eq!((trial.connects, hits, damage, advantage), (true, 3, 30.into(), Some(7)));
    let why = "cannot cancel the move before it: outside the window Cancel";
    assert_eq!(drop_of(&lab, "Jab xx Kick"), (1, why.into()));
}

#[test]
fn a_drop_says_where_and_why() {
    let slow = Attack { name: "Slow", ..JAB.slower().slower() };
    let shove = Attack { name: "Shove", hit: "hitstun = 20, pushback = 0.3", ..JAB };
    let lab = lab(&rules(&[JAB, slow, shove], 6, ""));
    assert_eq!(drop_of(&lab, "Jab, Jab, Slow, Jab"), (2, "is 2 frames too slow".into()));
    assert_eq!(drop_of(&lab, "Shove, Jab"), (1, "is out of range".into()));
    assert!(lab.try_combo("Shove, walk, Jab").unwrap().connects);

    let lift = Attack { length: 20, hit: "launch = [0, 6], juggle_cost = 8", ..JAB };
    let costly =
        Attack { name: "Super", ability: "costs = [{ attribute = 'Meter', amount = 60 }]", ..JAB };
    let lab = super::lab(&rules(&[lift, costly], 0, ""));
    assert_eq!(
        drop_of(&lab, "Jab x3"),
        (2, "has no juggle points: it costs 8, and 7 are left".into())
    );
    let (step, reason) = drop_of(&lab, "Super, Super");
    assert!(
        step == 1 && reason.starts_with("cannot start") && reason.contains("Meter"),
        "{reason}"
    );
}

#[test]
fn inputs_and_names_mean_the_same_moves() {
    let ember = duel("Ember");
    let spellings =
        ["2M xx 236L", "cr.M xx 236Light", "2Medium>fireball", "2Mxx236L", "LowKick, dl.Fireball"];
    let typed =
        ["2M -> 236L", "2M=>236L", "2M＞236L", "2M→236L", "standing\u{a0}midscreen: 2M，236L"];
    for trial in spellings.iter().chain(&typed).map(|it| ember.try_combo(it).unwrap()) {
        assert_eq!((moves(&trial), trial.combo.damage), (vec!["LowKick", "Fireball"], 120.into()));
    }
    // 90 and 60 in full, and then each of the super's three hits at 80%.
    let trial = ember.try_combo("j.H, 5M xx 236236H").unwrap();
    assert_eq!(
        (moves(&trial), trial.combo.damage),
        (vec!["AirSmash", "Palm", "Inferno"], 390.into())
    );
    assert_eq!(trial.combo.cost["Meter"], 100.into());
    // A counter hit adds two frames to Palm's +6, which lets a startup of 8 link.
    assert_eq!(drop_of(&ember, "5M, 2M"), (1, "is 2 frames too slow".into()));
    assert_eq!(ember.try_combo("CH 5M, 2M").unwrap().steps[1].window, Some(1));
    assert_eq!(moves(&ember.try_combo("66, 5L").unwrap()), ["Dash", "Jab"]);
}

#[test]
fn a_charge_is_held_before_the_combo_and_is_lost_to_a_move_that_lets_go() {
    let granite = duel("Granite");
    let trial = granite.try_combo("2M xx [4]6M").unwrap();
    assert!(trial.connects);
    let is_back = |it: &&rollgas::lab::Held| [1, 4, 7].contains(&it.direction);
    assert!(trial.combo.inputs.iter().take_while(is_back).map(|it| it.frames.0).sum::<u32>() >= 45);
    assert_eq!(drop_of(&granite, "5M xx [2]8H"), (1, "has no time to charge".into()));
}

#[test]
fn a_notation_that_cannot_be_read_says_why() {
    let lab = lab(&rules(&[JAB], 0, ""));
    let deep = "(".repeat(9) + "Jab";
    let cases = [
        ("632H", "`632H` is none of the attacker's moves; it has "),
        ("Jab, Jba", "`Jba` is none of the attacker's moves; did you mean `Jab`?"),
        (" , ", "has no moves"),
        ("Jab xx", "`xx` has no move after it"),
        ("→Jab", "directions as digits"),
        ("Jab xx →Jab", "directions as digits"),
        ("(Jab", "is not closed"),
        ("Jab)", "has no `(`"),
        ("x3", "follow a move"),
        ("(Jab x200) x99999999999", "at most 2000 moves"),
        (&deep, "at most 8 deep"),
        ("corner: Jab", "no scene `corner`"),
        ("cornr: Jab", "corner"),
        ("crouching airborne: Jab", "one pose"),
    ];
    for (notation, words) in cases {
        let message = lab.try_combo(notation).unwrap_err().to_string();
        assert!(message.contains(words), "{notation}: {message}");
    }
}

#[test]
fn a_patch_that_breaks_a_scenarios_combo_fails_it() {
    let run = |jab, keys: &str| {
        let text = rules(&[jab], 0, "") + "[[scenario.combos]]\nnotation = 'Jab x3'\n" + keys;
        Scenario::<()>::parse(&SourceFile::new("staple.toml", &text))?.run()
    };
    run(JAB, "hits = 3\ndamage = 30").unwrap();
    run(JAB.slower(), "connects = false").unwrap();
    let faults = [
        (JAB.slower(), "", "drops at move 2: Jab is 1 frame too slow"),
        (JAB, "damage = 20", "damage: expected 20, found 30"),
        (JAB, "connects = false", "expected the combo to drop"),
        (JAB, "actor = 'Figher'", "Fighter"),
    ];
    for (jab, keys, words) in faults {
        let message = run(jab, keys).unwrap_err().to_string();
        assert!(message.contains(words) && message.contains("staple.toml"), "{message}");
    }
}

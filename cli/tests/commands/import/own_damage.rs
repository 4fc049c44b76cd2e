//! Imported boxes meet hand-written damage by name, through a section's `based_on`.

use std::fs;

use rollgas::math::Num;

use crate::TestDir;

/// Two blows, on frames 4 and 7, that reach 1.3 m.
const ART: &str = "\
[Begin Action 200]
200,0, 0,0, 3
Clsn1: 1
 Clsn1[0] = 20,-70, 65,-60
200,1, 0,0, 1
200,2, 0,0, 2
Clsn1: 1
 Clsn1[0] = 20,-70, 65,-60
200,3, 0,0, 1
200,4, 0,0, 5
";

const OWN: &str = r#"attributes.Health.base = 100
effects.Hurt.modifiers = [{ attribute = "Health", value = "-caller.Damage" }]
templates.hits.Light = { apply = "Hurt", hitstun = 12, caller.Damage = 10 }
abilities.Jab.timeline = "Jab"

[[timelines.Jab.sections]]
based_on = "Action200"
hits = [
  { group = "2", caller.Damage = 25 },
  { based_on = "Light" },
]
"#;

fn import(dir: &TestDir, art: &str) {
    fs::write(dir.0.path().join("art.air"), art).unwrap();
    dir.json("import art.air --output game/art.toml", 0);
}

/// Checks the health, after each of these frames, of a victim whose near side is `gap` away.
#[track_caller]
fn plays(dir: &TestDir, gap: &str, healths: &[(u32, u32)]) {
    let expect = |(frame, health): &(u32, u32)| {
        format!("{{ frame = {frame}, actor = 'b', attributes.Health = {health} }},")
    };
    let position = gap.parse::<Num>().unwrap() + Num::ratio(4, 10);
    let scenario = format!(
        "[scenario]\nrules = 'game'\nactors.a = {{ position = [0, 0, 0], abilities = ['Jab'] }}\n\
         actors.b.position = [{position}, 0, 0]\n\
         steps = [{{ frame = 1, actor = 'a', activate = 'Jab' }}]\nexpect = [{}]",
        healths.iter().map(expect).collect::<String>()
    );
    fs::write(dir.0.path().join("play.toml"), scenario).unwrap();
    dir.json("test play.toml", 0);
}

#[test]
fn new_art_changes_the_timing_and_the_reach_and_keeps_the_damage() {
    let dir = TestDir::with(&[("game/own.toml", OWN)]);
    import(&dir, ART);
    plays(&dir, "1.2", &[(3, 100), (4, 90), (6, 90), (7, 65)]);
    plays(&dir, "1.4", &[(12, 100)]);

    import(&dir, &ART.replace("0,0, 3", "0,0, 5").replace("65,-60", "75,-60"));
    plays(&dir, "1.4", &[(5, 100), (6, 90), (8, 90), (9, 65)]);
    assert_eq!(fs::read_to_string(dir.0.path().join("game/own.toml")).unwrap(), OWN);
}

#[test]
fn art_that_loses_what_the_damage_names_is_an_error_at_that_name() {
    let dir = TestDir::with(&[("game/own.toml", OWN)]);
    let one_blow = ART.replace("200,2, 0,0, 2\n", "");
    let no_blow = "[Begin Action 200]\n200,0, 0,0, 3";
    for (art, line, message) in [
        (&ART.replace("Action 200", "Action 201")[..], 7, "unknown timeline `Action200`"),
        (&one_blow, 9, "`Action200` has no hit in the group `2` for these values"),
        (no_blow, 10, "`Action200` has no hit for these values"),
    ] {
        import(&dir, art);
        let report = dir.json("check game", 2);
        let errors = report["errors"].as_array().unwrap();
        let error = errors.iter().find(|it| it["message"] == message).expect(message);
        assert!(error["file"].as_str().unwrap().ends_with("own.toml"), "{report}");
        assert_eq!(error["line"], line, "{report}");
    }
}

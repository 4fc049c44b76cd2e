//! An import replaces its own work, and never a person's.

use std::fs;

use super::Imported;

const AGAIN: &str = "import a.csv --output out.toml";

#[test]
fn an_unedited_import_is_replaced_whatever_its_line_endings() {
    let imported = Imported::new("a.csv", "Name,1\nPower,10\n");
    let [source, output] = ["a.csv", "out.toml"].map(|it| imported.dir.0.path().join(it));
    fs::write(&output, fs::read_to_string(&output).unwrap().replace('\n', "\r\n")).unwrap();
    fs::write(source, "Name,1\nPower,20\n").unwrap();
    imported.dir.json(AGAIN, 0);
    assert_eq!(imported.rules(), "[curves]\nPower = [[1, 20]]\n");
}

#[test]
fn what_a_person_wrote_or_edited_is_kept() {
    let imported = Imported::new("a.csv", "Name,1\nPower,10\n");
    let output = imported.dir.0.path().join("out.toml");
    let text = fs::read_to_string(&output).unwrap();
    for (theirs, why) in [
        (text.replace("[1, 10]", "[1, 11]"), "has been edited"),
        (format!("{text}# Ask Ana.\n"), "has been edited"),
        (format!("# Ask Ana.\n{text}"), "has been edited"),
        (text.replacen('\n', " Ask Ana.\n", 1), "has been edited"),
        (imported.rules(), "no import wrote it"),
    ] {
        fs::write(&output, &theirs).unwrap();
        imported.dir.fails(AGAIN, 2, why);
        assert_eq!(fs::read_to_string(&output).unwrap(), theirs);
    }
    imported.dir.fails("import a.csv --output a.csv", 2, "being read");
}

#[test]
fn a_failed_import_keeps_the_last_good_one() {
    let imported = Imported::new("a.csv", "Name,1\nPower,10\n");
    fs::write(imported.dir.0.path().join("a.csv"), "Name,1\nPower,ten\n").unwrap();
    imported.dir.fails(AGAIN, 2, "a.csv:2");
    assert_eq!(imported.rules(), "[curves]\nPower = [[1, 10]]\n");
}

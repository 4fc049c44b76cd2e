//! A file is read right, or the message names the cause.

use std::fs;

use rollgas::{Catalog, Player, Setup, Simulation, SourceFile};

use crate::{TestDir, case};

fn rules(file: &str) -> String {
    format!(
        "game.player = 'K'\nattributes.Power = {{}}\nactors.K.table = 'T'\ntables.T.file = '{file}'"
    )
}

fn power(catalog: Catalog) -> i32 {
    let power = catalog.id("Power").unwrap();
    let sim = Simulation::new(catalog, Setup::players(1)).unwrap();
    sim.view().player(Player(0)).unwrap().attribute(power).to_int()
}

fn table(text: &str) -> Result<i32, String> {
    let files = [SourceFile::new("a.toml", rules("t.csv")), SourceFile::new("t.csv", text)];
    Catalog::parse_for::<()>(&files).map(power).map_err(|it| it.to_string())
}

#[test]
fn ditto_marks_swallow_no_rows() {
    let dir = TestDir::with(&[("log.csv", &case("ditto-marks.csv"))]);
    dir.json("new game", 0);
    dir.fails("run game --inputs log.csv", 2, "turns the rows down to line 7");
    assert!(table("notes,level,Power\n\",1,5\n\",2,6").unwrap_err().contains("turns the rows"));
    assert_eq!(table("level,Power,notes\n1,5,\"weak, slow,\nand, to be fair, cheap\""), Ok(5));
}

#[test]
fn a_column_with_a_unit_is_not_passed_over() {
    for text in [
        "level,Power (%)\n1,50%",
        "level,Power (%)\n1,high",
        "level,Power [W]\n1,5",
        "level,Powr\n1,5 %",
    ] {
        assert!(table(text).unwrap_err().contains("unknown attribute `Pow"), "{text}");
    }
    assert_eq!(table("level,Power,Power (notes)\n1,5,low"), Ok(5));
    for (column, meant) in
        [("aim_yaw (deg)", "aim_yaw"), ("Pitch°", "aim_pitch"), ("aim-yaw-deg", "aim_yaw")]
    {
        let log = format!("frame,player,move_x,move_y,buttons,{column}\n0,0,0,0,,90");
        let dir = TestDir::with(&[("a.toml", "tags = []"), ("log.csv", &log)]);
        dir.fails("run a.toml --inputs log.csv", 2, &format!("did you mean `{meant}`"));
    }
}

#[test]
fn other_cells_show_what_groups_thousands() {
    for text in [
        "level,Power\n1,\"1,250\"\n2,\"2,500.5\"",
        "level;Power\n1;1.250\n2;2.500,5",
        "level,Power\n1,\"1,250\"\n2,\"1,000,000\"",
    ] {
        assert_eq!(table(text), Ok(1250), "{text}");
    }
    assert!(table("level,Power\n1,\"1,250\"").unwrap_err().contains("thousands separator or"));
}

#[test]
fn errors_in_rows_come_in_the_order_of_the_rows() {
    let errors = table(&format!("level,Power\n1,5\n{}", "2,x\n".repeat(10))).unwrap_err();
    let places: Vec<_> =
        (3..=12).map(|line| errors.find(&format!("t.csv:{line}:")).unwrap()).collect();
    assert!(places.is_sorted(), "{errors}");
}

#[test]
fn names_may_be_in_any_script_and_accents_are_always_joined() {
    let catalog = Catalog::parse(
        r#"
        tags = ["स्थिति.स्तब्ध", "สถานะ.มึนงง้", "Cafe\u0301"]
        attributes."शक्ति".base = "has(target, स्थिति.स्तब्ध) + has(target, Café)"
        attributes.Twice.base = "2 * शक्ति"
        "#,
    );
    assert!(catalog.unwrap().id::<rollgas::TagId>("Cafe\u{301}").is_ok());
    let twice = Catalog::parse(r#"effects = { "é" = {}, "e\u0301" = {} }"#).unwrap_err();
    assert!(twice.to_string().contains("defined twice"));
}

#[test]
fn a_table_is_found_however_its_accents_were_typed() {
    for (written, on_disk) in
        [("e\u{301}/é.csv", "e\u{301}/e\u{301}.csv"), ("e\u{301}.csv", "é.csv")]
    {
        let dir = TestDir::with(&[("a.toml", &rules(written)), (on_disk, "level,Power\n1,5")]);
        assert_eq!(power(Catalog::load(dir.0.path()).unwrap()), 5);
    }
}

#[test]
fn a_tables_path_may_have_dots_but_stays_in_the_game() {
    let text = "level,Power\n1,5";
    for written in ["../data/t.csv", "./../data/./t.csv", r"..\data\t.csv"] {
        let dir =
            TestDir::with(&[("game/rules/a.toml", &rules(written)), ("game/data/t.csv", text)]);
        assert_eq!(power(Catalog::load(dir.0.path().join("game")).unwrap()), 5);
        let files = [
            SourceFile::new("rules/a.toml", rules(written)),
            SourceFile::new("./data/t.csv", text),
        ];
        assert_eq!(power(Catalog::parse_for::<()>(&files).unwrap()), 5);
    }
    let dir = TestDir::with(&[("secret.csv", text)]);
    let secret = dir.0.path().join("secret.csv");
    fs::create_dir(dir.0.path().join("game")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&secret, dir.0.path().join("game/link.csv")).unwrap();
    for written in ["../secret.csv", "../absent.csv", secret.to_str().unwrap()]
        .into_iter()
        .chain(cfg!(unix).then_some("link.csv"))
    {
        dir.put("game/a.toml", rules(written).as_bytes());
        dir.fails("check game", 2, "outside the game's folder");
        dir.fails("check game/a.toml", 2, "outside the game's folder");
    }
}

#[test]
fn deep_toml_needs_little_stack() {
    let keys = "a.".repeat(70);
    let nested = |open: &str| format!("x = {}1 ?", open.repeat(70));
    for text in [
        case("deep-with-a-syntax-error.toml"),
        nested(&format!("{{{keys}a = ")),
        nested(&format!("{{ ] {keys}a =\n")),
        nested("["),
    ] {
        let thread = std::thread::Builder::new().stack_size(256 << 10);
        assert!(thread.spawn(move || Catalog::parse(&text).is_err()).unwrap().join().unwrap());
    }
}

//! Values that come from spreadsheets.

use std::fs;

use rollgas::replay::{Comparison, Recorder, Replay};
use rollgas::{AbilityId, Catalog, Diagnostics, Setup, Simulation, SourceFile};

/// Each `‹…›` is a value that the sheets give.
const GAME: &str = r#"
tags = ["Stat.Ammo"]
attributes = { Health = { base = 100 }, Mana = { base = 50 } }

[effects.Harm]
modifiers = [{ attribute = "Health", value = "-caller.Damage" }]

[effects.Burn]
modifiers = [{ attribute = "Health"‹, value = -2.5› }, { attribute = "Mana"‹, value = "-level * 2"› }]
‹duration = "3s"›
‹period = 30›

[abilities.Bolt]
costs = [{ attribute = "Mana"‹, amount = 1250› }, { stat = "Stat.Ammo"‹, amount = 2› }]
on_activate = [{ hit = "Bolt" }]
‹cooldown = "1.5s"›

[abilities.Jab]
timeline = "Jab"
‹retrigger = true›
‹cooldown = 20›

[hits.Bolt]
apply = "Harm"
projectile = { lifetime = 60‹, speed = 12.5, radius = 0.25› }
‹caller.Damage = 40›

[[timelines.Jab.sections]]
name = "One"
hits = [{ sphere.radius = 1, apply = "Harm"‹, frames = [4, 6], caller.Damage = 7, block_pushback = 0.5› }]
‹length = 12›

[[timelines.Jab.sections]]
name = "Two"
hits = [{ sphere.radius = 1, apply = "Harm"‹, frames = [5, 5], caller.Damage = 9› }]
‹length = 18›

[curves]
‹Power = [[1, 10], [2.5, 20], [5, 50]]›
‹Armor = [[1, 0.5], [5, 2]]›
"#;

const SHEETS: [(&str, &str); 5] = [
    (
        "abilities",
        "name,cooldown,costs.Mana,\"costs.\"\"Stat.Ammo\"\"\",retrigger,notes\n\
         Bolt,1.5s,1250,2,,the opener\nJab,20,,,true,\n",
    ),
    (
        "effects",
        "name,duration,period,modifiers.Health,modifiers[1].value\nBurn,3s,30,-2.5,-level * 2\n",
    ),
    ("hits", "name,caller.Damage,projectile.speed,projectile.radius\nBolt,40,12.5,0.25\n"),
    (
        "timelines",
        "name,length,hits.frames,hits.caller.Damage,hits[0].block_pushback\n\
         Jab.sections.One,12,\"[4, 6]\",7,0.5\nJab.sections[1],18,\"[5, 5]\",9,\n",
    ),
    ("curves", "name,1,2.5,5\nPower,10,20,50\nArmor,0.5,,2\n"),
];

fn in_toml() -> Catalog {
    Catalog::parse(&GAME.replace(['‹', '›'], "")).unwrap()
}

/// The game's files, with the sheet for one table replaced.
fn files(table: &str, sheet: &str) -> Vec<SourceFile> {
    let names =
        SHEETS.map(|(it, _)| format!("[[sheets]]\nfile = 'data/{it}.csv'\nfills = '{it}'\n"));
    let shape: String = GAME.split(['‹', '›']).step_by(2).collect();
    let sheets = SHEETS.map(|(it, usual)| {
        SourceFile::new(format!("data/{it}.csv"), if it == table { sheet } else { usual })
    });
    let toml =
        [SourceFile::new("game.toml", shape), SourceFile::new("sheets.toml", names.concat())];
    toml.into_iter().chain(sheets).collect()
}

fn with_sheet(table: &str, sheet: &str) -> Result<Catalog, Diagnostics> {
    Catalog::parse_for::<()>(&files(table, sheet))
}

/// Each fault as `file:line:column: message`.
fn places(faults: &Diagnostics) -> Vec<String> {
    let place = |it: &rollgas::Diagnostic| {
        let [line, column] = [it.line(), it.column()].map(Option::unwrap_or_default);
        format!("{}:{line}:{column}: {}", it.file().unwrap_or_default(), it.message())
    };
    faults.iter().map(place).collect()
}

#[test]
fn sheets_give_the_rules_that_toml_would_from_memory_and_from_disk() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("data")).unwrap();
    for file in files("", "") {
        fs::write(folder.path().join(file.name()), file.text()).unwrap();
    }
    for catalog in [with_sheet("", ""), Catalog::load(folder.path())].map(Result::unwrap) {
        assert_eq!(catalog.rules(), in_toml().rules());
        assert_eq!(catalog.fingerprint(), in_toml().fingerprint());
    }
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    for (table, sheet) in [
        (
            "abilities",
            "Balance, patch 2\r\n\r\nRetrigger;NAME; Cool Down ;COSTS.MANA;costs[1];# owner\r\n\
             TRUE;Jab;20,0;;;Ann\r\n;;;;;\r\n;Spells;;;;\r\n;# Old;9;9;9;\r\n;Bolt;1.5s;1 250;2;\r\n",
        ),
        (
            "hits",
            "name\tProjectile.Radius\tProjectile.Speed\tCaller.Damage\nBolt\t0,25\t12,5\t4E+01\n",
        ),
        ("curves", "name;5;2,5;1\nArmor;2;;0,5\nPower;50;20;10\n"),
        ("curves", "x,Power,Armor,Notes\n5,50,2,cap\n1,10,0.5,\n2.5,20,,\n"),
        ("curves", "Armor,Level,Power\n0.5,1,10\n,2.5,20\n2,5,50\n"),
    ] {
        assert_eq!(with_sheet(table, sheet).unwrap().rules(), in_toml().rules(), "{sheet}");
    }
}

#[test]
fn a_fault_names_its_cell() {
    for (table, sheet, expected) in [
        ("abilities", "name,cooldown\nBlot,1\n", "2:1: no rule file defines `Blot`"),
        ("abilities", "name,cooldown\n,1\n", "2:1: this row has no name"),
        ("abilities", "name,coldown\nBolt,1\nJab,2\n", "1:6: unknown key `coldown`"),
        ("abilities", "name,costs..Mana\nBolt,1\n", "1:6: `costs..Mana` is not a key"),
        ("abilities", "name,notes,retrigger\nBolt,\"a, b\",1.5\n", "2:13: expected true or false"),
        (
            "abilities",
            "name,costs.Rage\nBolt,1\n",
            "2:6: `abilities.Bolt.costs` has no item `Rage`",
        ),
        ("abilities", "name,costs.Mana\nJab,1\n", "2:5: `abilities.Jab.costs` has no item `Mana`"),
        ("abilities", "name,timeline.x\nJab,1\n", "2:5: `abilities.Jab.timeline` is the text"),
        (
            "abilities",
            "name;cooldown\nBolt;1.250\n",
            "2:6: `1.250` could have a thousands separator",
        ),
        ("abilities", "name,cooldown\nBolt,1/2/2026\n", "2:6: `1/2/2026` looks like a date"),
        ("abilities", "name,cooldown\nBolt,(5.00)\n", "2:6: `(5.00)` may be a negative number"),
        ("abilities", "name,cooldown\nBolt,25%\n", "2:6: `25%` is a percentage"),
        ("abilities", "name,cooldown\nBolt,\"[1, \"\n", "2:6: `[1,`: "),
        ("abilities", "name,cooldown\nBolt,1,2\n", "2:1: cell 3, `2`, has no name"),
        (
            "abilities",
            "name,notes,cooldown\nBolt,\",1\nJab,\",2\n",
            "2:1: a quote on this row turns",
        ),
        ("abilities", "ability,cooldown\nBolt,1\n", "0:0: no header with the column `name`"),
        ("abilities", "name,cooldown\n", "1:1: the sheet has no rows"),
        ("abilities", "name,cooldown\nBolt,#REF!\n", "2:6: this cell holds the spreadsheet"),
        ("curves", "name,1,#DIV/0!\nPower,1,2\n", "1:8: `#DIV/0!` is not a number"),
        ("curves", "name,1,high\nPower,1,2\n", "1:8: `high` is not a number"),
        ("curves", "x,Power\n1,10\n2,lots\n", "3:3: `lots` is not a number"),
        // Baking finds these.
        ("abilities", "name,cooldown\nJab,1\nBolt,source.Hast\n", "3:6: unknown attribute `Hast`"),
        (
            "effects",
            "name,modifiers.Mana,modifiers.Health\nBurn,\"curve(Pwer, 1)\",1\n",
            "2:6: unknown curve `Pwer`",
        ),
    ] {
        let found = places(&with_sheet(table, sheet).unwrap_err());
        let expected = format!("data/{table}.csv:{expected}");
        assert!(
            matches!(&found[..], [only] if only.starts_with(&expected)),
            "{expected}\n{found:#?}"
        );
    }
}

#[test]
fn the_games_own_data_is_kept_as_it_was_typed() {
    for cell in ["007", "(5)", "25%", "TRUE", "1/2/2026"] {
        let catalog = with_sheet("abilities", &format!("name,data.code\nBolt,{cell}\n")).unwrap();
        assert_eq!(catalog.data(catalog.id::<AbilityId>("Bolt").unwrap(), "code"), Some(cell));
    }
}

#[test]
fn a_table_from_unreal_is_pointed_to_the_importer() {
    let faults = with_sheet("curves", "---,1,2\nPower,10,20\n").unwrap_err();
    assert!(faults.to_string().contains("rollgas import"), "{faults}");
}

#[test]
fn a_value_given_twice_names_both_places() {
    for (table, sheet, expected) in [
        (
            "effects",
            "name,modifiers.Health\nHarm,-5\n",
            "2:6: `effects.Harm.modifiers[0].value` is defined twice: here, and at game.toml:6",
        ),
        (
            "abilities",
            "name,cooldown\nJab,1\nJab,2\n",
            "3:5: `abilities.Jab.cooldown` is defined twice: here, and at data/abilities.csv:2",
        ),
        (
            "curves",
            "name,1\nPower,1\nPower,2\n",
            "3:1: `curves.Power` is defined twice: here, and at data/curves.csv:2",
        ),
    ] {
        let found = places(&with_sheet(table, sheet).unwrap_err());
        assert_eq!(found, [format!("data/{table}.csv:{expected}")]);
    }
}

#[test]
fn a_warning_names_its_cell() {
    let sheet = "name,play_rate,sections.One.length,sections.One.hits.frames,sections.Two.length,\
                 sections.Two.hits.frames\nJab,500,12,\"[4, 6]\",18,\"[5, 5]\"\n";
    let found = places(with_sheet("timelines", sheet).unwrap().warnings().unwrap());
    assert!(found.iter().any(|it| it.starts_with("data/timelines.csv:2:5: ")), "{found:#?}");
}

#[test]
fn a_sheet_must_be_in_the_game_and_fill_a_table() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("game");
    fs::create_dir(&game).unwrap();
    fs::write(folder.path().join("outside.csv"), "name,cooldown\nJab,1\n").unwrap();
    for (sheet, expected) in [
        ("file = '../outside.csv', fills = 'abilities'", "outside the game's folder"),
        ("file = 'absent.csv', fills = 'abilities'", "cannot read"),
        ("file = 'absent.csv', fills = 'abilites'", "did you mean `abilities`?"),
        ("file = 'absent.csv'", "`fills` is missing"),
    ] {
        fs::write(game.join("a.toml"), format!("sheets = [{{ {sheet} }}]\n[abilities.Jab]"))
            .unwrap();
        let faults = Catalog::load(&game).unwrap_err();
        assert_eq!(faults.iter().map(|it| it.line()).collect::<Vec<_>>(), [Some(1)], "{faults}");
        assert!(faults.to_string().contains(expected), "{faults}");
    }
}

#[test]
fn a_replay_carries_the_values_without_the_files() {
    let sim = Simulation::new(with_sheet("", "").unwrap(), Setup::players(1)).unwrap();
    let bytes = Recorder::new(Vec::new(), &sim).unwrap().finish().unwrap();
    let recorded = Replay::from_bytes(&bytes).unwrap().catalog::<()>().unwrap();
    assert_eq!(recorded.rules(), in_toml().rules());
}

#[test]
fn a_changed_cell_is_a_changed_value() {
    let patched = with_sheet("hits", &SHEETS[2].1.replace("40", "35")).unwrap();
    let changes = Comparison::of_rules(with_sheet("", "").unwrap().rules(), patched.rules());
    let changes: Vec<_> = changes.differences.iter().map(ToString::to_string).collect();
    assert_eq!(changes, ["hits.Bolt, caller.Damage: 40 against 35"]);
}

#[test]
fn the_manuals_example_gives_its_values() {
    let page = include_str!("../../docs/rules.md").split("## Sheets").nth(1).unwrap();
    let blocks = page.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap().1);
    let names = ["game.toml", "abilities.csv", "moves.csv", "curves.csv"].into_iter();
    let files: Vec<_> = names.zip(blocks).map(|(name, text)| SourceFile::new(name, text)).collect();
    let catalog = Catalog::parse_for::<()>(&files).unwrap();
    let rules = catalog.rules();
    assert_eq!(rules.abilities["Smash"].costs[0].amount, Some(20.into()));
    assert_eq!(rules.abilities["Dodge"].cooldown, Some(90.into()));
    assert_eq!(rules.timelines["Smash"].sections[0].hits[0].frames, Some([8, 10]));
    // Halfway from 10 at level 1 to 50 at level 5.
    assert_eq!(catalog.curve(catalog.id("Power").unwrap(), 3.into()), 30.into());
}

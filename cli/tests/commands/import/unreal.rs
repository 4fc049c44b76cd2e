//! Unreal's tables and tag lists.

use std::fs;

use serde_json::json;

use super::{Imported, refused, ways_to_save};

const ENEMIES: &str = "---,Health,Mesh,Speed\nImp,30,/Game/Imp,1.25\nOgre,\"400.000000\",None,\n";

#[test]
fn a_curve_table_gives_a_curve_for_each_row() {
    let imported = Imported::new("a.CSV", ",5,1,2.5\nHero.Power,50,10,\nUnused,,,\nFlat,-1,-1,-1");
    assert_eq!(
        imported.rules(),
        "[curves]\n\"Hero.Power\" = [[1, 10], [5, 50]]\nFlat = [[1, -1], [2.5, -1], [5, -1]]\n"
    );
    assert_eq!(imported.left_out(), ["3: row `Unused`"]);
    assert_eq!(imported.report["kind"], "curves");
    assert_eq!(imported.report["names"], json!(["Hero.Power", "Flat"]));
}

#[test]
fn attribute_meta_data_gives_attributes_with_no_bounds() {
    let table = "---,BaseValue,MinValue,MaxValue\nGame.HeroSet.Health,150,0,1\nMana,-2.5,0,1\n";
    let imported = Imported::new("a.csv", table);
    imported.passes(
        r#"actors.a = {}
        expect = [{ frame = 0, actor = "a", attributes = { Health = 150, Mana = -2.5 } }]"#,
    );
    assert_eq!(imported.left_out(), ["1: column `MinValue`", "1: column `MaxValue`"]);
    let items = Imported::new("a.csv", "Name,BaseValue,Weight\nSword,100,3\n");
    assert_eq!(items.report["kind"], "actors");
    let noted = Imported::new("a.csv", "---,BaseValue,DerivedAttributeInfo,Notes\nMana,5,,Blue\n");
    assert_eq!(noted.rules(), "[attributes]\nMana = { base = 5 }\n");
}

#[test]
fn a_data_table_gives_a_kind_for_each_row() {
    let imported = Imported::new("a.csv", ENEMIES);
    imported.passes(
        r#"actors = { a = { kind = "Imp" }, b = { kind = "Ogre" } }
        expect = [
          { frame = 0, actor = "a", attributes = { Health = 30, Speed = 1.25 } },
          { frame = 0, actor = "b", attributes = { Health = 400, Speed = 0 } },
        ]"#,
    );
    assert_eq!(
        imported.dir.run("import a.csv -o out.toml").stdout,
        "Wrote 2 actors to out.toml\nLeft out:\n  \
         line 2: column `Mesh`: `/Game/Imp` is not a plain number\n"
    );
}

#[test]
fn other_rules_can_declare_the_attributes() {
    let imported = Imported::new("a.csv --no-attributes", ENEMIES);
    let own = "attributes = { Health = { min = 0 }, Speed = {} }";
    fs::write(imported.dir.0.path().join("own.toml"), own).unwrap();
    assert_eq!(imported.dir.json("check .", 0)["attributes"], 2);
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = Imported::new("a.csv", ENEMIES).rules();
    let by_spreadsheets = [
        &b"sep=;\nEnemies;;;\n;;;\nName;Health;Mesh;Speed\nImp;30;a;1,250\nOgre;400,0;b;\n"[..],
        b"\tName\tHealth\tMesh\tSpeed\t\n\tImp\t30\tcaf\xE9\t1.25\t\n\n\tOgre\t4E+02\tb\t\t\n",
        b"Name, \"Health\", Mesh, Speed\nImp, 30,\"a,\nb\", 1.250\nOgre, 400, b,\n",
    ];
    for bytes in ways_to_save(ENEMIES).iter().map(Vec::as_slice).chain(by_spreadsheets) {
        assert_eq!(Imported::new("a.csv", bytes).rules(), clean);
    }
}

#[test]
fn a_name_stays_a_name() {
    let imported = Imported::new("a.csv", "Name,\"a = 1\n[b]\"\n\"火 \"\"x\"\"\\]\n#\",7\n");
    imported.passes(
        r#"actors.a = { kind = "火 \"x\"\\]\n#" }
        expect = [{ frame = 0, actor = "a", attributes = { "a = 1\n[b]" = 7 } }]"#,
    );
}

#[test]
fn a_broken_table_gets_its_line_and_the_cause() {
    for (table, line, cause) in [
        (&b"Name,1,2\n\nA,1,x\n"[..], 3, "column `2`: `x` is not a plain number"),
        (b"Name,1,2,x\nA,1,2,3\n", 1, "`x` is not a plain number"),
        (b"Name,HP\nA,1\nB,#N/A\nC,3\n", 3, "column `HP`: `#N/A` is not a plain number"),
        (b"Name,1\nA,3000000000\n", 2, "too large"),
        (b"Name,1,1.0\nA,1,2\n", 1, "two columns have the key 1"),
        (b"Name,HP\nA,\"1,250\"\n", 2, "write `1250` or `1,2500`"),
        (b"Name;HP\nA;1.250\n", 2, "thousands separator or"),
        (b"Name,HP\nA,1\nA,2\n", 3, "the first is on line 2"),
        (b"Name,HP,HP\nA,1,2\n", 1, "a second column is named `HP`"),
        (b"Name,BaseValue\nA.HP,1\nB.HP,2\n", 3, "a second attribute is named `HP`"),
        (b"Name,HP,MP\nA,1\n", 2, "the header has 3 cells, but this row has 2"),
        (b"Name,HP\nA,1,5\n", 2, "cell 3, `5`, has no header"),
        (b"Name,HP\n,1\n", 2, "the row has no name"),
        (b"Name,HP,Note\nA,1,\"oops\nB,2,\n", 2, "never closed"),
        (b"Name,HP\nCaf\xE9,1\n", 2, "not UTF-8"),
        (b"Name,HP\n", 1, "no rows"),
    ] {
        refused("a.csv", table, &[&format!("a.csv:{line}"), cause]);
    }
    refused("a.csv", format!("Name,{}\nA,1", "x".repeat(129)), &["a.csv:1", "128 bytes"]);
    refused("a.csv", "", &["no table"]);
    refused("a.csv", ",".repeat(500_000), &["500000 cells"]);
}

const TAGS: &str = r#"[/Script/GameplayTags.GameplayTagsSettings]
+GameplayTagList=(Tag="Cleared")
!GameplayTagList=ClearArray
+CommonlyReplicatedTags=Only.A.Setting
+CommonlyReplicatedTags=Another
;+GameplayTagList=(Tag="Commented")
+GameplayTagList=(DevComment="not \",Tag=\"This\")",Tag="State.Dead")
gameplaytaglist = ( Tag = État.Brûlé )
+GameplayTagList=(Tag="Weapon.AK-47",DevComment="")
+GameplayTagList=(Tag="Removed")
-GameplayTagList=(Tag="Removed")
+RestrictedGameplayTagList=(bAllowNonRestrictedChildren=True,Tag="Core")
+GameplayTagList=(Tag="State.Dead")
"#;

#[test]
fn a_tag_list_gives_the_tags_that_its_lines_leave() {
    for bytes in ways_to_save(TAGS) {
        let imported = Imported::new("a.ini", bytes);
        assert_eq!(
            imported.rules(),
            "tags = [\n  \"Core\",\n  \"State.Dead\",\n  \"État.Brûlé\",\n]\n"
        );
        let left_out = [
            "4: `CommonlyReplicatedTags`",
            "7: each `DevComment`",
            "9: tag `Weapon.AK-47`",
            "12: each `bAllowNonRestrictedChildren`",
        ];
        assert_eq!(imported.left_out(), left_out);
    }
    // In Shift-JIS this comment ends with the byte of a backslash.
    let legacy = Imported::new("a.ini", b"+GameplayTagList=(Tag=\"A\",DevComment=\"\x94\x5C\")");
    assert_eq!(legacy.report["names"], json!(["A"]));
}

#[test]
fn a_broken_tag_list_gets_its_line_and_the_cause() {
    for (entry, cause) in [
        ("+GameplayTagList=(Tag=\"A", "never closed"),
        ("+GameplayTagList=(Tag=\"A\"", "expected an entry like"),
        ("+GameplayTagList=(DevComment=\"\")", "needs one `Tag"),
        ("+GameplayTagL", "expected `Key=Value`"),
    ] {
        refused("a.ini", format!("[Tags]\n{entry}\n"), &["a.ini:2", cause]);
    }
    refused("a.ini", "[Audio]\nVolume=3\n", &["GameplayTagList"]);
}

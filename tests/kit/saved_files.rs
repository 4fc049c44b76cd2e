//! Rules and attribute tables, as people and spreadsheets save them.

use rollgas::{Catalog, Diagnostics, Fingerprint, SourceFile};

fn table(csv: &str) -> Result<Fingerprint, Diagnostics> {
    let rules = "attributes = { Health = {}, MaxMana = {} }\ntables.Stats.file = 'stats.csv'";
    let files = [SourceFile::new("rules.toml", rules), SourceFile::new("stats.csv", csv)];
    Catalog::parse_for::<()>(&files).map(|catalog| catalog.fingerprint())
}

#[test]
fn a_table_with_notes_or_headers_in_words_reads_the_same() {
    let clean = table("level,Health,MaxMana\n1,100,2.5\n5,200,4").unwrap();
    for csv in [
        "Level,max mana,HEALTH\n5,4,200\n1,2.5,100",
        "level;Notes;Health;Max_Mana\n1;;100;2,5\n5;checked;200;4",
    ] {
        assert_eq!(table(csv), Ok(clean), "{csv}");
    }
}

#[test]
fn a_table_that_would_lose_values_is_refused() {
    for (csv, cause) in [
        ("level,Health\n", "no numbers"),
        ("level,Helth\n1,100", "did you mean `Health`?"),
        ("level,Health,MaxMana\n1,n/a,1\n2,#REF!,1", "stats.csv:3: column `Health`"),
    ] {
        let error = table(csv).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_accent_typed_either_way_is_one_name() {
    let rules =
        |name: &str| Catalog::parse(&format!("game.player = '{name}'\nactors.'Héros' = {{}}"));
    assert_eq!(rules("He\u{301}ros").unwrap().fingerprint(), rules("Héros").unwrap().fingerprint());
}

#[test]
fn what_pasting_or_a_failed_export_leaves_is_named() {
    for (text, cause) in
        [("```toml\ntags = []\n```", "Markdown fence"), ("tags =\u{a0}[]", "no-break")]
    {
        assert!(Catalog::parse(text).unwrap_err().to_string().contains(cause), "{text}");
    }
    let empty = tempfile::NamedTempFile::new().unwrap();
    assert!(Catalog::load(empty.path()).unwrap_err().to_string().contains("holds no rules"));
}

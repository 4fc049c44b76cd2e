use rollgas::{Catalog, SourceFile};

#[test]
fn every_faulty_combat_key_is_reported_on_its_line_in_one_run() {
    let file = SourceFile::new("errors.toml", include_str!("errors.toml"));
    let faults = Catalog::parse_for::<()>(&[file]).unwrap_err();
    let lines = faults.iter().map(|fault| {
        let help = fault.help().map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{}: {}{help}\n", fault.line().unwrap(), fault.message())
    });
    crate::snapshot("combat_errors", lines.collect::<String>());
}

#[test]
fn scaling_cannot_be_negative() {
    for key in
        ["combat.scaling = [1, -0.5]", "hits.A.starter_penalty = -1", "hits.A.min_scaling = -1"]
    {
        let faults = Catalog::parse(key).map(drop).unwrap_err().to_string();
        assert!(faults.contains("it cannot be negative"), "{faults}");
    }
}

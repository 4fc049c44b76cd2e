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

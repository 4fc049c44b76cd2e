//! The level in `docs/import.md` imports as the page shows.

use std::fs;

use super::Imported;

#[test]
fn the_manuals_level_gives_the_report_and_the_rules_that_it_shows() {
    let page = fs::read_to_string("../docs/import.md").unwrap();
    let (_, section) = page.split_once("\n## Levels\n").unwrap();
    let mut blocks =
        section.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap().1);
    let [model, console, rules] = [(); 3].map(|()| blocks.next().unwrap());

    let imported = Imported::new("yard.obj", model);
    assert_eq!(imported.rules(), rules);
    let (command, report) = console.strip_prefix("$ rollgas ").unwrap().split_once('\n').unwrap();
    assert_eq!(imported.dir.run(command).stdout, report);
}

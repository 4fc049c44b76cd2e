//! Every TOML example in the manual bakes, and every scenario in it passes.

use std::fs;
use std::path::{Path, PathBuf};

use rollgas::scenario::Scenario;
use rollgas::{Catalog, Diagnostics, SourceFile};

fn pages(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = entries.flat_map(|path| if path.is_dir() { pages(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect()
}

/// Each block marked plain `toml`, after enough blank lines to keep the page's line numbers.
fn examples(page: &str) -> Vec<String> {
    let mut examples = Vec::new();
    let mut lines = page.lines().zip(1..);
    while let Some((line, number)) = lines.next() {
        let Some(language) = line.trim().strip_prefix("```") else { continue };
        let body = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
        let body = body.collect::<Vec<_>>().join("\n");
        if language == "toml" {
            examples.push("\n".repeat(number) + &body);
        }
    }
    examples
}

fn run(page: &Path, example: &str) -> Result<(), Diagnostics> {
    let file = SourceFile::new(page.display().to_string(), example);
    let starts_scenario = |line: &str| line.trim_start_matches([' ', '[']).starts_with("scenario");
    match example.lines().any(starts_scenario) {
        true => Scenario::<()>::parse(&file)?.run(),
        false => Catalog::parse_for::<()>(&[file]).map(drop),
    }
}

#[test]
fn the_manuals_examples_work() {
    let readme = Some(PathBuf::from("README.md")).filter(|path| path.exists());
    let (mut count, mut faults) = (0, Vec::new());
    for page in pages(Path::new("docs")).into_iter().chain(readme) {
        for example in examples(&fs::read_to_string(&page).unwrap()) {
            count += 1;
            faults.extend(run(&page, &example).err().map(|fault| fault.to_string()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(count > 0, "no examples were found");
}

#[test]
fn a_broken_example_is_caught_on_its_line_and_a_fragment_is_not() {
    let page = "# Title\n```toml,fragment\nx = 1\n```\n\n```toml\ntags = []\ny = 1\n```\n";
    let [example] = &examples(page)[..] else { panic!("one example") };
    let faults = run(Path::new("page.md"), example).unwrap_err();
    assert_eq!(faults.iter().map(|fault| fault.line()).collect::<Vec<_>>(), [Some(8)]);
}

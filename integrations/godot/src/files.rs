//! Reads a game's files through Godot, since in an exported game they are not on disk.

use godot::classes::{ClassDb, FileAccess, file_access::ModeFlags};
use godot::prelude::*;
use rollgas::{Diagnostics, SourceFile};

/// Links can make a circle of folders.
const MAX_DEPTH: usize = 16;

/// `DirAccess` is not among the few classes that the bindings are built with.
fn dir_access<T: FromGodot>(method: &str, path: &str) -> T {
    ClassDb::singleton().class_call_static("DirAccess", method, &[path.to_variant()]).to()
}

fn has_ending(path: &str, ending: &str) -> bool {
    path.to_lowercase().ends_with(ending)
}

fn is_folder(path: &str) -> bool {
    dir_access("dir_exists_absolute", path)
}

fn walk(folder: &str, depth: usize, found: &mut Vec<String>) {
    let list = |method| {
        let names = dir_access::<PackedStringArray>(method, folder).to_vec().into_iter();
        let visible = names.filter(|it| !it.begins_with("."));
        visible.map(|it| GString::from(folder).path_join(&it).to_string())
    };
    found.extend(
        list("get_files_at").filter(|it| has_ending(it, ".toml") || has_ending(it, ".csv")),
    );
    if depth < MAX_DEPTH {
        list("get_directories_at").for_each(|it| walk(&it, depth + 1, found));
    }
}

/// The TOML and CSV files under a folder; or a file, and the CSV files that it could name.
pub fn list(path: &str) -> Vec<String> {
    let mut found = Vec::new();
    if is_folder(path) {
        walk(path, 0, &mut found);
    } else if FileAccess::file_exists(path) {
        walk(&GString::from(path).get_base_dir().to_string(), 0, &mut found);
        found.retain(|it| has_ending(it, ".csv"));
        found.push(path.to_owned());
    }
    found.sort();
    found
}

fn read_one(path: &str) -> Result<SourceFile, Diagnostics> {
    let unreadable = || format!("cannot read `{path}`: {:?}", FileAccess::get_open_error());
    let file = FileAccess::open(path, ModeFlags::READ);
    let mut file = file.ok_or_else(|| Diagnostics::single(unreadable()))?;
    let length = file.get_length().min(SourceFile::MAX_BYTES + 1);
    SourceFile::from_bytes(path, file.get_buffer(length as i64).as_slice())
}

/// The rule files at `path`, and the tables that they may name.
pub fn read(path: &str) -> Result<Vec<SourceFile>, Diagnostics> {
    let (tables, toml): (Vec<_>, Vec<_>) =
        list(path).into_iter().partition(|it| has_ending(it, ".csv"));
    if toml.is_empty() {
        return Err(Diagnostics::single(format!("there are no .toml files at `{path}`")));
    }
    let mut files = toml.iter().map(|it| read_one(it)).collect::<Result<Vec<_>, _>>()?;
    if is_folder(path) {
        files = SourceFile::without_scenarios(path, files)?;
    }
    if files.iter().all(|file| file.text().trim().is_empty()) {
        return Err(Diagnostics::single(format!("`{path}` holds no rules")));
    }
    for table in tables {
        match read_one(&table) {
            Ok(file) => files.push(file),
            // A CSV file that no rule names, such as a log of inputs, may be anything.
            Err(_) if !is_mentioned(&table, &files) => {}
            Err(fault) => return Err(fault),
        }
    }
    Ok(files)
}

fn is_mentioned(path: &str, files: &[SourceFile]) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    files.iter().any(|it| it.text().contains(name))
}

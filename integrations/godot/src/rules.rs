//! Loading rules, and reporting their faults.

use std::collections::BTreeSet;

use godot::global::{PrintLevel, PrintRecord, PrintSource, print_custom};
use godot::prelude::*;
use rollgas::{ButtonId, Catalog, Diagnostic, Diagnostics, KindId, ModeId, Named};

use crate::convert::{Fallible, record};
use crate::files;

/// A game's rules, checked and baked. Any number of matches may share them.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct RollgasRules {
    loaded: Result<Catalog, Diagnostics>,
}

#[godot_api]
impl RollgasRules {
    /// Loads rules from a TOML file, or from every TOML file under a folder except scenario files.
    /// It never returns null, so check `is_valid`.
    #[func]
    fn load(path: GString) -> Gd<Self> {
        let loaded = files::read(&path.to_string()).and_then(|it| Catalog::parse_for::<()>(&it));
        Gd::from_object(Self { loaded })
    }

    /// Loads rules from TOML text.
    #[func]
    fn parse(text: GString) -> Gd<Self> {
        Gd::from_object(Self { loaded: Catalog::parse(&text.to_string()) })
    }

    /// Every TOML and CSV file that `load` would look at.
    #[func]
    fn list_files(path: GString) -> PackedStringArray {
        files::list(&path.to_string()).iter().map(GString::from).collect()
    }

    /// Whether the rules have no errors.
    #[func]
    fn is_valid(&self) -> bool {
        self.loaded.is_ok()
    }

    /// The errors, each with its `message`, `help`, `file`, `line` and `column`. Lines count from
    /// 1, and 0 means none.
    #[func]
    fn get_errors(&self) -> Array<VarDictionary> {
        self.errors().map(describe).collect()
    }

    /// The warnings, in the form of `get_errors`.
    #[func]
    fn get_warnings(&self) -> Array<VarDictionary> {
        self.warnings().map(describe).collect()
    }

    /// Prints the errors and the warnings to the output, each with its file and line.
    #[func]
    fn report(&self) {
        self.errors().for_each(|it| print(PrintLevel::Error, it));
        self.warnings().for_each(|it| print(PrintLevel::Warn, it));
    }

    /// The files that the rules were made from.
    #[func]
    fn get_files(&self) -> PackedStringArray {
        let names: BTreeSet<_> = self.loaded.iter().flat_map(Catalog::file_names).collect();
        names.into_iter().map(GString::from).collect()
    }

    /// The ticks in a second, or 0 if the rules have errors.
    #[func]
    fn get_tick_rate(&self) -> i64 {
        self.loaded.as_ref().map_or(0, |it| it.ticks_per_second().0.into())
    }

    /// A hash of the rules, on which peers must agree.
    #[func]
    fn get_fingerprint(&self) -> String {
        self.loaded.as_ref().map(|it| it.fingerprint().to_string()).unwrap_or_default()
    }

    /// The names of the buttons.
    #[func]
    fn get_buttons(&self) -> PackedStringArray {
        self.names::<ButtonId>()
    }

    /// The names of the kinds of actor.
    #[func]
    fn get_kinds(&self) -> PackedStringArray {
        self.names::<KindId>()
    }

    /// The names of the modes.
    #[func]
    fn get_modes(&self) -> PackedStringArray {
        self.names::<ModeId>()
    }
}

impl RollgasRules {
    pub fn catalog(&self) -> Fallible<Catalog> {
        self.loaded.clone().map_err(|faults| {
            let first = faults.iter().next().map(one_line).unwrap_or_default();
            format!("the rules have errors: {first}").into()
        })
    }

    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.loaded.as_ref().err().into_iter().flat_map(Diagnostics::iter)
    }

    fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.loaded.iter().filter_map(Catalog::warnings).flat_map(Diagnostics::iter)
    }

    fn names<I: Named>(&self) -> PackedStringArray {
        let catalogs = self.loaded.iter();
        catalogs.flat_map(|it| it.ids::<I>().map(|id| GString::from(it.name(id)))).collect()
    }
}

fn describe(fault: &Diagnostic) -> VarDictionary {
    record! {
        message: fault.message(),
        help: fault.help().unwrap_or_default(),
        file: fault.file().unwrap_or_default(),
        line: fault.line().unwrap_or(0) as i64,
        column: fault.column().unwrap_or(0) as i64,
    }
}

fn with_help(fault: &Diagnostic) -> String {
    let message = fault.message();
    fault.help().map_or_else(|| message.to_owned(), |help| format!("{message}; {help}"))
}

fn one_line(fault: &Diagnostic) -> String {
    match (fault.file(), fault.line()) {
        (Some(file), Some(line)) => format!("{file}:{line}: {}", with_help(fault)),
        (Some(file), None) => format!("{file}: {}", with_help(fault)),
        (None, _) => with_help(fault),
    }
}

/// The rule's file is given as the error's source, so the editor shows it and not a line of Rust.
fn print(level: PrintLevel, fault: &Diagnostic) {
    let source = PrintSource {
        function: fault.key().unwrap_or("rules"),
        file: fault.file().unwrap_or("rollgas"),
        line: fault.line().unwrap_or(0) as u32,
    };
    let (message, source) = (&with_help(fault), Some(source));
    print_custom(PrintRecord { level, message, rationale: None, source, editor_notify: false });
}

//! Loading rules, and the names in them.

use std::ffi::c_char;

use rollgas::{
    AbilityId, AbilitySetId, AttributeId, ButtonId, CallerId, Catalog, CommandId, Diagnostics,
    EffectId, HitId, ItemId, KindId, LevelId, ModeId, PawnId, SourceFile, TagId, TimelineId,
};

use crate::bytes::RollgasBytes;
use crate::code::RollgasCode;
use crate::memory::{array, create, put, put_record, required, text};
use crate::reentry::free;
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::{self, RollgasId, RollgasText, known};

/// A game's rules. They never change, and any number of matches may share them.
pub struct RollgasRules(pub(crate) Catalog);

/// The kind of definition that a name refers to: one of ROLLGAS_NAME_*.
pub type RollgasNameKind = u32;

pub const ROLLGAS_NAME_TAG: RollgasNameKind = 1;
pub const ROLLGAS_NAME_ATTRIBUTE: RollgasNameKind = 2;
pub const ROLLGAS_NAME_EFFECT: RollgasNameKind = 3;
pub const ROLLGAS_NAME_ABILITY: RollgasNameKind = 4;
pub const ROLLGAS_NAME_ABILITY_SET: RollgasNameKind = 5;
pub const ROLLGAS_NAME_TIMELINE: RollgasNameKind = 6;
pub const ROLLGAS_NAME_ACTOR_KIND: RollgasNameKind = 7;
pub const ROLLGAS_NAME_BUTTON: RollgasNameKind = 8;
pub const ROLLGAS_NAME_HIT: RollgasNameKind = 9;
pub const ROLLGAS_NAME_MODE: RollgasNameKind = 10;
pub const ROLLGAS_NAME_PAWN: RollgasNameKind = 11;
pub const ROLLGAS_NAME_ITEM: RollgasNameKind = 12;
pub const ROLLGAS_NAME_CALLER_VALUE: RollgasNameKind = 13;
pub const ROLLGAS_NAME_COMMAND: RollgasNameKind = 14;
pub const ROLLGAS_NAME_LEVEL: RollgasNameKind = 15;

/// Calls a function that is generic over an id, with the id that `$kind` stands for.
macro_rules! for_kind {
    ($kind:expr, $function:ident $arguments:tt) => {
        match $kind {
            ROLLGAS_NAME_TAG => $function::<TagId> $arguments,
            ROLLGAS_NAME_ATTRIBUTE => $function::<AttributeId> $arguments,
            ROLLGAS_NAME_EFFECT => $function::<EffectId> $arguments,
            ROLLGAS_NAME_ABILITY => $function::<AbilityId> $arguments,
            ROLLGAS_NAME_ABILITY_SET => $function::<AbilitySetId> $arguments,
            ROLLGAS_NAME_TIMELINE => $function::<TimelineId> $arguments,
            ROLLGAS_NAME_ACTOR_KIND => $function::<KindId> $arguments,
            ROLLGAS_NAME_BUTTON => $function::<ButtonId> $arguments,
            ROLLGAS_NAME_HIT => $function::<HitId> $arguments,
            ROLLGAS_NAME_MODE => $function::<ModeId> $arguments,
            ROLLGAS_NAME_PAWN => $function::<PawnId> $arguments,
            ROLLGAS_NAME_ITEM => $function::<ItemId> $arguments,
            ROLLGAS_NAME_CALLER_VALUE => $function::<CallerId> $arguments,
            ROLLGAS_NAME_COMMAND => $function::<CommandId> $arguments,
            ROLLGAS_NAME_LEVEL => $function::<LevelId> $arguments,
            kind => Err(RollgasStatus::Argument
                .because(format_args!("`kind` is {kind}, which is not a ROLLGAS_NAME_*"))),
        }
    };
}

trait Id: rollgas::Named + rollgas::bytemuck::Pod {}

impl<I: rollgas::Named + rollgas::bytemuck::Pod> Id for I {}

pub(crate) fn source_error(faults: Diagnostics) -> RollgasStatus {
    RollgasStatus::Source.because(faults)
}

/// A file that is already in memory. This record will never gain fields.
#[repr(C)]
pub struct RollgasFile {
    /// The file's path. Errors show it, and the rules refer to a CSV table by it.
    pub name: *const c_char,
    /// The file's contents, in UTF-8, or in UTF-16 with a byte-order mark.
    pub bytes: *const u8,
    pub length: usize,
}

impl RollgasFile {
    pub(crate) unsafe fn read(&self) -> Fallible<SourceFile> {
        let (name, bytes) =
            unsafe { (text(self.name, "name")?, array(self.bytes, self.length, "bytes")?) };
        SourceFile::from_bytes(name, bytes).map_err(source_error)
    }
}

unsafe fn read_files(files: *const RollgasFile, count: usize) -> Fallible<Vec<SourceFile>> {
    let files = unsafe { array(files, count, "files") }?.iter().map(|file| unsafe { file.read() });
    SourceFile::without_scenarios("files", files.collect::<Fallible<_>>()?).map_err(source_error)
}

/// Summary information about a game's rules.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasRulesInfo {
    /// A hash of the rules. Peers must agree on it.
    pub fingerprint: u64,
    /// The number of steps to play each second.
    pub ticks_per_second: u32,
    /// The number of warnings about the rules. rollgas_rules_warnings gives them.
    pub warnings: u32,
}

/// Loads rules from a TOML file, or from every TOML file under a folder except scenario files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_rules_load(
    path: *const c_char,
    out: *mut *mut RollgasRules,
) -> RollgasStatus {
    unsafe {
        create(out, || Catalog::load(text(path, "path")?).map(RollgasRules).map_err(source_error))
    }
}

/// Loads TOML files and the CSV tables that they name from memory, such as an engine's archive.
/// Scenarios among the files are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_rules_parse(
    files: *const RollgasFile,
    count: usize,
    out: *mut *mut RollgasRules,
) -> RollgasStatus {
    let make = || {
        let files = unsafe { read_files(files, count) }?;
        Catalog::parse_for::<()>(&files).map(RollgasRules).map_err(source_error)
    };
    unsafe { create(out, make) }
}

/// Like rollgas_rules_load, with your game's own code. Every match with these rules runs that code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_rules_load_with(
    path: *const c_char,
    code: Option<&RollgasCode>,
    out: *mut *mut RollgasRules,
) -> RollgasStatus {
    let make = || {
        let path = unsafe { text(path, "path") }?;
        required(code, "code")?.build().load(path.as_ref()).map(RollgasRules).map_err(source_error)
    };
    unsafe { create(out, make) }
}

/// Like rollgas_rules_parse, with your game's own code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_rules_parse_with(
    files: *const RollgasFile,
    count: usize,
    code: Option<&RollgasCode>,
    out: *mut *mut RollgasRules,
) -> RollgasStatus {
    let make = || {
        let files = unsafe { read_files(files, count) }?;
        required(code, "code")?.build().parse(&files).map(RollgasRules).map_err(source_error)
    };
    unsafe { create(out, make) }
}

/// Gets the warnings about the rules, as text. It is empty if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_rules_warnings(
    rules: Option<&RollgasRules>,
    out: *mut *mut RollgasBytes,
) -> RollgasStatus {
    let make = || {
        let text = required(rules, "rules")?.0.warnings().map(|it| it.to_string());
        Ok(RollgasBytes(text.unwrap_or_default().into_bytes()))
    };
    unsafe { create(out, make) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_rules_free(rules: Option<Box<RollgasRules>>) {
    free(rules);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_rules_info(
    rules: Option<&RollgasRules>,
    out: *mut RollgasRulesInfo,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let catalog = &required(rules, "rules")?.0;
        let info = RollgasRulesInfo {
            fingerprint: catalog.fingerprint().0,
            ticks_per_second: catalog.ticks_per_second().0,
            warnings: catalog.warnings().map_or(0, |it| it.iter().count() as u32),
        };
        unsafe { put_record(out, size, Some(info)) }
    })
}

/// Looks up the id of a name. Look ids up once, not on every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_id(
    rules: Option<&RollgasRules>,
    kind: RollgasNameKind,
    name: *const c_char,
    out: *mut RollgasId,
) -> RollgasStatus {
    fn find<I: Id>(catalog: &Catalog, name: &str) -> Fallible<RollgasId> {
        catalog.id::<I>(name).map(values::id).map_err(|it| RollgasStatus::UnknownName.because(it))
    }
    guard(|| unsafe {
        let (catalog, name) = (&required(rules, "rules")?.0, text(name, "name")?);
        put(out, for_kind!(kind, find(catalog, name))?)
    })
}

/// Looks up the name of an id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_name(
    rules: Option<&RollgasRules>,
    kind: RollgasNameKind,
    id: RollgasId,
    out: *mut RollgasText,
) -> RollgasStatus {
    fn name<I: Id>(catalog: &Catalog, id: RollgasId) -> Fallible<RollgasText> {
        Ok(catalog.name(known::<I>(catalog, id)?).into())
    }
    guard(|| unsafe { put(out, for_kind!(kind, name(&required(rules, "rules")?.0, id))?) })
}

/// Gets one entry of a definition's `data` table, such as its "icon". If there is no such key, this
/// gives empty text and returns ABSENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_data(
    rules: Option<&RollgasRules>,
    kind: RollgasNameKind,
    id: RollgasId,
    key: *const c_char,
    out: *mut RollgasText,
) -> RollgasStatus {
    fn entry<'a, I: Id>(
        catalog: &'a Catalog,
        id: RollgasId,
        key: &str,
    ) -> Fallible<Option<&'a str>> {
        Ok(catalog.data(known::<I>(catalog, id)?, key))
    }
    guard(|| {
        let (catalog, key) = (&required(rules, "rules")?.0, unsafe { text(key, "key") }?);
        let entry = for_kind!(kind, entry(catalog, id, key))?;
        unsafe { put(out, entry.unwrap_or_default().into()) }?;
        entry.map(drop).ok_or(RollgasStatus::Absent)
    })
}

/// Gets the number of names of one kind, which is also the highest id of that kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_name_count(
    rules: Option<&RollgasRules>,
    kind: RollgasNameKind,
    out: *mut u32,
) -> RollgasStatus {
    fn count<I: Id>(catalog: &Catalog) -> Fallible<u32> {
        Ok(catalog.ids::<I>().len() as u32)
    }
    guard(|| unsafe { put(out, for_kind!(kind, count(&required(rules, "rules")?.0))?) })
}

/// Whether `tag` is `parent` or lies below it, as `Cue.Hit.Heavy` lies below `Cue.Hit`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_tag_matches(
    rules: Option<&RollgasRules>,
    tag: RollgasId,
    parent: RollgasId,
    out: *mut bool,
) -> RollgasStatus {
    guard(|| {
        let catalog = &required(rules, "rules")?.0;
        unsafe { put(out, catalog.tag_matches(known(catalog, tag)?, known(catalog, parent)?)) }
    })
}

//! `rollgas import`
//!
//! An importer turns one format into TOML text, and notes what it leaves out. This module picks
//! the importer, and checks and writes the text.

mod animation;
#[expect(
    clippy::disallowed_types,
    clippy::float_arithmetic,
    reason = "models hold floats, and what leaves this module is rounded decimals"
)]
mod model;
mod progress;
mod report;
mod rules_text;
mod scale;
mod source;
mod unreal;

use std::path::{Path, PathBuf};

use rollgas::math::Num;
use rollgas::{Catalog, Diagnostics, SourceFile};

use self::model::ClipOptions;
use self::progress::Progress;
use self::report::Omissions;
pub use self::report::{ImportReport, LeftOut};
use self::scale::Scale;
use self::source::{Text, fault_in};
use crate::printable;
use crate::writer::{Content, Writer, sealed, write_files};

const DEFAULT_TICK_RATE: u16 = 60;

/// The arguments of [`import`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct ImportArgs {
    /// A level or a model (.obj, .glb, .gltf), sprite animations (.air, .aseprite, .ase), or an
    /// Unreal table (.csv) or tag list (.ini)
    pub file: PathBuf,
    /// The rules file to write. A file that a person wrote or edited is never replaced
    #[arg(long, short)]
    pub output: PathBuf,
    /// Metres per unit of a model [default: 1], or per pixel of a sprite [default: 0.02]
    #[arg(long, value_name = "METRES")]
    pub scale: Option<Num>,
    /// For Aseprite and --animations: the game's frames per second [default: 60]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub tick_rate: Option<u16>,
    /// For a DataTable: do not declare its attributes. Use this if your own rules declare them
    #[arg(long)]
    pub no_attributes: bool,
    /// For glTF: import each animation clip as a timeline, instead of importing a level
    #[arg(long)]
    pub animations: bool,
    /// With --animations: a node that a hitbox or hurtbox can follow, such as a sword. May be
    /// repeated
    #[arg(long = "bone", value_name = "NAME", requires = "animations")]
    pub bones: Vec<String>,
    /// With --animations: a clip to import. May be repeated [default: all]
    #[arg(long = "clip", value_name = "NAME", requires = "animations")]
    pub clips: Vec<String>,
    /// With --animations: the node whose movement becomes root motion [default: the skin's root
    /// joint]
    #[arg(long, value_name = "NAME", requires = "animations")]
    pub root: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Air,
    Aseprite,
    Gltf,
    Obj,
    UnrealTable,
    UnrealTags,
}

const EXTENSIONS: [(&str, Format); 8] = [
    ("air", Format::Air),
    ("aseprite", Format::Aseprite),
    ("ase", Format::Aseprite),
    ("glb", Format::Gltf),
    ("gltf", Format::Gltf),
    ("obj", Format::Obj),
    ("csv", Format::UnrealTable),
    ("ini", Format::UnrealTags),
];

impl Format {
    fn of(path: &Path) -> Result<Self, Diagnostics> {
        let extension = path.extension().unwrap_or_default();
        let found = EXTENSIONS.iter().find(|it| extension.eq_ignore_ascii_case(it.0));
        found.map(|it| it.1).ok_or_else(|| {
            let known = EXTENSIONS.map(|it| format!(".{}", it.0)).join(", ");
            fault_in(path, format!("the file's extension must be one of {known}"))
        })
    }
}

/// Turns a file from another tool into a file of rules.
///
/// # Errors
/// The file cannot be read, is damaged or is past a limit; or the output file was written or edited
/// by a person.
pub fn import(args: &ImportArgs) -> Result<ImportReport, Diagnostics> {
    let (path, format) = (args.file.as_path(), Format::of(&args.file)?);
    check_flags(args, format)?;
    let is_model = matches!(format, Format::Gltf | Format::Obj);
    let scale = Scale::new(args.scale.or(is_model.then_some(Num::ONE)))?;
    let claim = Writer::new(false).reading([path]).claim(&args.output, Content::Imported)?;
    let mut omissions = Omissions::default();
    let progress = Progress::start("Reading");
    let rules = match format {
        Format::Air => animation::air(&Text::load(path)?, scale, &mut omissions)?,
        Format::Aseprite => animation::aseprite(path, scale, args.tick_rate, &mut omissions)?,
        Format::Gltf if args.animations => {
            let options = ClipOptions {
                clips: &args.clips,
                bones: &args.bones,
                root: args.root.as_deref(),
                tick_rate: args.tick_rate.unwrap_or(DEFAULT_TICK_RATE),
            };
            model::clips(path, scale, &options, &mut omissions, &progress)?
        }
        Format::Gltf => model::gltf_level(path, scale, &mut omissions, &progress)?,
        Format::Obj => model::obj_level(path, scale, &mut omissions, &progress)?,
        Format::UnrealTable => unreal::table(&Text::load(path)?, &mut omissions)?,
        Format::UnrealTags => unreal::tags(&Text::load(path)?, &mut omissions)?,
    };
    progress.stage("Checking the rules");
    check_bakes(path, &rules.text(true))?;

    let source = printable(&path.file_name().unwrap_or_default().to_string_lossy());
    let text = format!(
        "# From `{source}`. Keep your own rules in another file: once this one is edited,\n\
         # no import will replace it.\n\n{}",
        rules.text(!args.no_attributes)
    );
    write_files([(claim, sealed(&text))])?;
    Ok(ImportReport::new(path, &args.output, &rules, omissions))
}

/// Refuses a flag that belongs to another format, since whoever gave it expects it to work.
fn check_flags(args: &ImportArgs, format: Format) -> Result<(), Diagnostics> {
    let flags = [
        ("--tick-rate", args.tick_rate.is_some(), format == Format::Aseprite || args.animations),
        ("--animations", args.animations, format == Format::Gltf),
        ("--no-attributes", args.no_attributes, format == Format::UnrealTable),
    ];
    match flags.into_iter().find(|&(_, is_given, applies)| is_given && !applies) {
        Some((flag, ..)) => {
            Err(fault_in(&args.file, format!("`{flag}` does not apply to this kind of file")))
        }
        None => Ok(()),
    }
}

/// Checks that the rules load, so that the importers need not repeat each of the library's limits.
fn check_bakes(path: &Path, rules: &str) -> Result<(), Diagnostics> {
    let baked = Catalog::parse_for::<()>(&[SourceFile::new("the imported rules", rules)]);
    baked.map(drop).map_err(|faults| {
        let mut all = fault_in(path, "the rules made from it do not load, so nothing was written");
        all.extend(faults);
        all
    })
}

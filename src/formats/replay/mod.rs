//! Replays and desync reports: recording them, playing them and comparing them.
//!
//! ```
//! use rollgas::replay::{Recorder, Replay};
//! use rollgas::{Catalog, Pad, Setup, Simulation};
//!
//! let mut sim = Simulation::new(Catalog::parse("game.buttons = ['Jump']")?, Setup::players(1))?;
//! let mut recorder = Recorder::new(Vec::new(), &sim)?;
//! for x in 0..100 {
//!     let inputs = [Pad::default().stick(x, 0).into()];
//!     sim.step(&inputs);
//!     recorder.record(&inputs, &sim)?;
//! }
//! let replay = Replay::from_bytes(&recorder.finish()?)?;
//!
//! let mut playback = replay.play::<()>()?;
//! while playback.step() {}
//! assert_eq!(playback.deviation(), None);
//! assert_eq!(playback.simulation().checksum(), sim.checksum());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
mod checkpoint;
mod compare;
mod ending;
mod header;
mod inputs;
mod playback;
mod read;
mod recorder;
mod report;

pub use self::{
    budget::Budget,
    ending::Ending,
    playback::{Deviation, Playback},
    read::Replay,
    recorder::Recorder,
    report::Report,
};
pub use super::comparison::Comparison;

const HEADER: u8 = b'H';
const RULES: u8 = b'R';
/// Some frames' inputs, and a checkpoint after the last.
const INPUTS: u8 = b'I';
/// The state at the latest checkpoint, by name.
const NAMED_STATE: u8 = b'n';
/// The commands of the frames in the next `INPUTS`.
const COMMANDS: u8 = b'C';
/// The name of the match's `Ending`.
const ENDING: u8 = b'e';

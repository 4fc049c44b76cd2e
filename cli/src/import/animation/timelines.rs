//! Writing poses as timelines of one section.

use std::collections::BTreeMap;

use toml_writer::ToTomlKey;

use super::pose::{Pose, Rect, Then};
use crate::import::report::Omissions;
use crate::import::rules_text::RulesText;
use crate::import::scale::Scale;

/// The longest section in rules.
const MAX_LENGTH: u32 = 60_000;
/// The most timelines and boxes in the output. It keeps the output within what rules may hold.
const MAX_WRITTEN: usize = 30_000;
/// The most pictures and boxes that are read. It bounds the time, as a small file can repeat them.
const MAX_READ: usize = 2_000_000;

pub(super) struct Timelines<'a> {
    pub rules: RulesText,
    pub omissions: &'a mut Omissions,
    scale: Scale,
    read: usize,
    written: usize,
}

impl<'a> Timelines<'a> {
    pub fn new(scale: Scale, omissions: &'a mut Omissions) -> Self {
        Self { rules: RulesText::new("timelines", ""), omissions, scale, read: 0, written: 0 }
    }

    /// Adds a timeline of at least one pose, or says which limit it passes.
    pub fn add(
        &mut self,
        name: &str,
        line: Option<usize>,
        poses: impl IntoIterator<Item = Pose>,
        then: Then,
    ) -> Result<(), String> {
        let mut section = Section::default();
        for pose in poses {
            let hurtboxes = pose.hurtboxes.as_ref().map_or(0, |it| it.len());
            self.charge(1 + pose.hits.len() + hurtboxes + pose.pushboxes.len())?;
            let room = MAX_LENGTH - section.length;
            if room > 0 {
                section.show(&pose, pose.frames.min(room));
            }
            if self.written + section.size() > MAX_WRITTEN {
                return Err(format!(
                    "an import may write at most {MAX_WRITTEN} timelines and boxes"
                ));
            }
            if pose.frames > room {
                let why = format!("a section may last at most {MAX_LENGTH} frames");
                self.omissions.note(line, format!("the end of `{name}`"), why);
                break;
            }
        }
        self.written += section.size();
        self.rules.define(name, &section.text(name, then, self.scale)?);
        Ok(())
    }

    /// Counts pictures or boxes that have been looked at.
    pub fn charge(&mut self, count: usize) -> Result<(), String> {
        self.read += count;
        match self.read > MAX_READ {
            true => {
                Err(format!("the animations may show at most {MAX_READ} pictures and boxes in all"))
            }
            false => Ok(()),
        }
    }
}

#[derive(Default)]
struct Section {
    length: u32,
    hurtboxes: Entries,
    pushboxes: Entries,
    hits: Entries,
}

impl Section {
    fn show(&mut self, pose: &Pose, duration: u32) {
        let frames = [self.length + 1, self.length + duration];
        self.length += duration;
        match pose.hurtboxes.as_deref() {
            Some([]) => self.hurtboxes.add(None, frames),
            boxes => self.hurtboxes.add_all(boxes.unwrap_or_default(), frames),
        }
        self.pushboxes.add_all(&pose.pushboxes, frames);
        self.hits.add_all(&pose.hits, frames);
    }

    fn size(&self) -> usize {
        1 + self.hurtboxes.list.len() + self.pushboxes.list.len() + self.hits.list.len()
    }

    fn text(&self, name: &str, then: Then, scale: Scale) -> Result<String, String> {
        let (name, length) = (name.to_toml_key(), self.length);
        let mut text = format!("\n[[timelines.{name}.sections]]\nlength = {length}\n");
        text += match then {
            Then::End => "",
            Then::Hold => "then = \"hold\"\n",
            Then::Loop => "then = \"loop\"\n",
        };
        text += &self.hurtboxes.text("hurtboxes", scale, |_| String::new())?;
        text += &self.pushboxes.text("pushboxes", scale, |_| String::new())?;
        // A blow lasts until a frame with no hitbox.
        let (mut blow, mut blow_ends) = (0, 0);
        text += &self.hits.text("hits", scale, |[first, last]| {
            blow += u32::from(blow == 0 || first > blow_ends + 1);
            blow_ends = blow_ends.max(last);
            format!(", group = \"{blow}\"")
        })?;
        Ok(text)
    }
}

/// One of a section's lists, in order of first frame. A box that stays put is one entry.
#[derive(Default)]
struct Entries {
    list: Vec<([u32; 2], Option<Rect>)>,
    /// Where in `list` each shape last appears.
    latest: BTreeMap<Option<Rect>, usize>,
}

impl Entries {
    fn add(&mut self, shape: Option<Rect>, [first, last]: [u32; 2]) {
        match self.latest.get(&shape).map(|&at| &mut self.list[at].0[1]) {
            Some(end) if *end + 1 >= first => *end = last,
            _ => {
                self.latest.insert(shape, self.list.len());
                self.list.push(([first, last], shape));
            }
        }
    }

    fn add_all(&mut self, boxes: &[Rect], frames: [u32; 2]) {
        boxes.iter().for_each(|&rect| self.add(Some(rect), frames));
    }

    fn text(
        &self,
        key: &str,
        scale: Scale,
        mut more_keys: impl FnMut([u32; 2]) -> String,
    ) -> Result<String, String> {
        if self.list.is_empty() {
            return Ok(String::new());
        }
        let mut text = format!("{key} = [\n");
        for &(frames, shape) in &self.list {
            let shape = shape.map_or(Ok(String::new()), |rect| box_key(rect, scale))?;
            text += &format!("  {{ frames = {frames:?}{shape}{} }},\n", more_keys(frames));
        }
        Ok(text + "]\n")
    }
}

fn box_key(rect: Rect, scale: Scale) -> Result<String, String> {
    // Both edges are whole pixels from one origin, so their sum is even.
    let [x, y] = [rect.x, rect.y].map(|[low, high]| scale.halves((low + high) / 2));
    let [width, height] = [rect.x, rect.y].map(|[low, high]| scale.halves(high - low));
    Ok(format!(", box = {{ offset = [{}, {}, 0], size = [{}, {}, 1] }}", x?, y?, width?, height?))
}

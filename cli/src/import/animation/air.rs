//! MUGEN's and Ikemen's `.air` files.

use std::collections::BTreeMap;
use std::iter::Peekable;

use rollgas::Diagnostics;

use super::pose::{Boxes, Pose, Rect, Then};
use super::timelines::Timelines;
use crate::import::report::Omissions;
use crate::import::rules_text::RulesText;
use crate::import::scale::Scale;
use crate::import::source::Text;

const FOR_EVER: i32 = -1;
const HIT: usize = 0;
const HURT: usize = 1;

/// Imports each action as the timeline `Action` and its number.
pub(in crate::import) fn air(
    text: &Text,
    scale: Scale,
    omissions: &mut Omissions,
) -> Result<RulesText, Diagnostics> {
    let lines = text.lines().map(|(number, written)| Line::new(number, written));
    let mut lines = lines.filter(|it| !it.text.is_empty()).peekable();
    let mut timelines = Timelines::new(scale, omissions);
    let mut first_lines = BTreeMap::new();
    while let Some(heading) = lines.next() {
        let (line, fault) = (heading.number, |why| text.fault_at(heading.number, why));
        let Some(number) = heading.action_number().map_err(fault)? else {
            timelines.omissions.note(line, heading.quoted(), "it is outside any action");
            continue;
        };
        let name = format!("Action{number}");
        let first = *first_lines.entry(number).or_insert(line);
        if first != line {
            let why = format!("the action on line {first} has the same number");
            timelines.omissions.note(line, format!("a second `{name}`"), why);
            while lines.next_if(|it| !it.is_heading()).is_some() {}
            continue;
        }
        let action = Action::read(text, &mut lines, timelines.omissions)?;
        let then = action.then(&name, timelines.omissions);
        match action.poses.is_empty() {
            true => timelines.omissions.note(line, format!("`{name}`"), "it has no frames"),
            false => timelines.add(&name, Some(line), action.poses, then).map_err(fault)?,
        }
    }
    match timelines.rules.names.is_empty() {
        true => Err(text.fault("it has no `[Begin Action N]` with frames below it")),
        false => Ok(timelines.rules),
    }
}

struct Line<'a> {
    number: usize,
    /// Without its comment.
    written: &'a str,
    /// The same, in lower case.
    text: String,
}

impl<'a> Line<'a> {
    fn new(number: usize, written: &'a str) -> Self {
        let written = written.split(';').next().unwrap_or_default().trim();
        Self { number, written, text: written.to_ascii_lowercase() }
    }

    fn quoted(&self) -> String {
        format!("`{}`", self.written)
    }

    fn is_heading(&self) -> bool {
        self.text.starts_with('[')
    }

    fn is_box(&self) -> bool {
        self.text.starts_with("clsn") && self.text.contains(['[', '='])
    }

    /// The number in `[Begin Action 200]`, or `None` for another line.
    fn action_number(&self) -> Result<Option<i32>, String> {
        let rest = self.text.strip_prefix('[').and_then(|it| it.trim().strip_prefix("begin"));
        let Some(rest) = rest else { return Ok(None) };
        let number = rest.trim().strip_prefix("action").and_then(|it| it.split_once(']'));
        whole_number(number.ok_or("expected a heading like `[Begin Action 200]`")?.0).map(Some)
    }

    /// The last of `group, image, x, y, duration`. Later fields only change the picture.
    fn duration(&self) -> Result<i32, String> {
        let duration = self.written.split(',').nth(4);
        whole_number(duration.ok_or("an element needs five numbers: group, image, x, y, duration")?)
    }

    /// From `Clsn2Default: 3`: the kind of box, whether they are the default, and how many follow.
    fn box_heading(&self) -> Result<(usize, bool, usize), String> {
        const EXPECTED: &str = "expected `Clsn1: N`, `Clsn2: N` or the same with `Default`";
        let (name, count) = self.text.split_once(':').ok_or(EXPECTED)?;
        let (kind, is_default) = match name.replace([' ', '\t'], "").as_str() {
            "clsn1" => (HIT, false),
            "clsn1default" => (HIT, true),
            "clsn2" => (HURT, false),
            "clsn2default" => (HURT, true),
            _ => return Err(EXPECTED.into()),
        };
        Ok((kind, is_default, whole_number(count)?.try_into().map_err(|_| EXPECTED)?))
    }

    /// From `Clsn2[0] = -10, 0, 19, -80`: two corners, in half pixels.
    fn corners(&self) -> Result<[i64; 4], String> {
        const EXPECTED: &str = "a box needs four numbers, as in `Clsn2[0] = -10, 0, 19, -80`";
        let mut fields = self.written.split_once('=').ok_or(EXPECTED)?.1.split(',');
        let mut next = || whole_number(fields.next().ok_or(EXPECTED)?).map(|it| 2 * i64::from(it));
        Ok([next()?, next()?, next()?, next()?])
    }
}

fn whole_number(field: &str) -> Result<i32, String> {
    field.trim().parse().map_err(|_| format!("expected a whole number, not `{}`", field.trim()))
}

#[derive(Default)]
struct Action {
    poses: Vec<Pose>,
    length: u64,
    holds: bool,
    /// The line of a `Loopstart`, and the frames before the element that it marks.
    loop_start: Option<(usize, u64)>,
}

impl Action {
    /// Reads as far as the next heading.
    fn read<'a>(
        text: &Text,
        lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
        omissions: &mut Omissions,
    ) -> Result<Self, Diagnostics> {
        let mut action = Self::default();
        let (mut defaults, mut boxes) = <([Boxes; 2], [Boxes; 2])>::default();
        let mut loop_line = None;
        while let Some(line) = lines.next_if(|it| !it.is_heading()) {
            let fault = |why| text.fault_at(line.number, why);
            if line.text.starts_with(|it: char| it.is_ascii_digit() || it == '-') {
                let duration = line.duration().map_err(fault)?;
                if let Some(marked) = loop_line.take() {
                    action.loop_start = Some((marked, action.length));
                }
                let shown = std::mem::replace(&mut boxes, defaults.clone());
                if let Err(why) = action.add(duration, shown) {
                    omissions.note(line.number, "an element", why);
                }
            } else if line.is_box() {
                omissions.note(
                    line.number,
                    "a box",
                    "it is beyond the count in its `Clsn` heading, or has none",
                );
            } else if line.text.starts_with("clsn") {
                let (kind, is_default, count) = line.box_heading().map_err(fault)?;
                boxes[kind] = read_boxes(text, lines, (line.number, count), omissions)?;
                if is_default {
                    defaults[kind] = boxes[kind].clone();
                }
            } else if line.text.starts_with("loopstart") {
                loop_line = Some(line.number);
            } else if !line.text.starts_with("interpolate") {
                omissions.note(line.number, line.quoted(), "it is not an element or a box");
            }
        }
        Ok(action)
    }

    /// Adds an element, or says why it never shows.
    fn add(&mut self, duration: i32, [hits, hurtboxes]: [Boxes; 2]) -> Result<(), &'static str> {
        if self.holds {
            return Err("an earlier element has a duration of -1");
        }
        if duration <= 0 && duration != FOR_EVER {
            return Err("its duration is 0 or negative");
        }
        let frames = duration.unsigned_abs();
        self.holds = duration == FOR_EVER;
        self.length += u64::from(frames);
        self.poses.push(Pose { frames, hits, hurtboxes: Some(hurtboxes), pushboxes: [].into() });
        Ok(())
    }

    fn then(&self, name: &str, omissions: &mut Omissions) -> Then {
        match self.loop_start {
            _ if self.holds => Then::Hold,
            None => Then::End,
            Some((_, 0)) => Then::Loop,
            // Looping the whole section would repeat a start that the file plays once.
            Some((line, before)) => {
                let what = format!("the loop of `{name}` from frame {}", before + 1);
                omissions.note(
                    line,
                    what,
                    "only a whole section can loop, so this one holds its last frame",
                );
                Then::Hold
            }
        }
    }
}

/// Reads the boxes that a heading on `heading_line` announces.
fn read_boxes<'a>(
    text: &Text,
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
    (heading_line, count): (usize, usize),
    omissions: &mut Omissions,
) -> Result<Boxes, Diagnostics> {
    let mut boxes = Vec::new();
    for found in 0..count {
        let Some(line) = lines.next_if(Line::is_box) else {
            let what = format!("{} of {count} boxes", count - found);
            omissions.note(heading_line, what, "fewer boxes follow the heading than it says");
            break;
        };
        match Rect::from_corners(line.corners().map_err(|why| text.fault_at(line.number, why))?) {
            Some(rect) => boxes.push(rect),
            None => omissions.note(line.number, "a box", "it has no area"),
        }
    }
    Ok(boxes.into())
}

//! Draws each move's boxes frame by frame, as a picture or as a page.

mod outline;
mod strip;

use std::path::Path;

use rollgas::Diagnostics;

use self::strip::{Layer, Strip, WIDTH};
use super::MoveData;
use super::measure::Measured;
use crate::printable;
use crate::writer::DRAWING_MARK;

const MARGIN: i64 = 16;
const KEY_HEIGHT: i64 = 28;
const HEADING_HEIGHT: i64 = 48;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Picture,
    Page,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, Diagnostics> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Picture),
            Some("html" | "htm") => Ok(Self::Page),
            _ => Err(Diagnostics::single(format!(
                "cannot draw `{}`: end its name with .svg for a picture, or .html for a page",
                path.display()
            ))),
        }
    }

    pub fn draw(self, game: &str, moves: &[Measured]) -> String {
        let drawing = match self {
            Self::Picture => picture(moves),
            Self::Page => page(game, moves),
        };
        format!("{DRAWING_MARK}\n{drawing}")
    }
}

fn picture(moves: &[Measured]) -> String {
    let (mut elements, mut y) = (key(), KEY_HEIGHT);
    for Measured { data, trace } in moves {
        let strip = Strip::of(trace);
        elements += &format!(
            "<text y=\"{}\" font-size=\"16\" font-weight=\"bold\">{}</text>\n\
             <text y=\"{}\">{}</text>\n<g transform=\"translate(0 {})\">\n{}</g>\n",
            y + 20,
            title(data),
            y + 38,
            escaped(&data.summary()),
            y + HEADING_HEIGHT,
            strip.elements,
        );
        y += HEADING_HEIGHT + strip.height;
    }
    let elements = format!(
        "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         <g transform=\"translate({MARGIN} {MARGIN})\">\n{elements}</g>\n"
    );
    svg(WIDTH + 2 * MARGIN, y + 2 * MARGIN, &elements)
}

fn page(game: &str, moves: &[Measured]) -> String {
    let (game, mut links, mut sections) = (escaped(game), String::new(), String::new());
    for (index, Measured { data, trace }) in moves.iter().enumerate() {
        let (title, strip) = (title(data), Strip::of(trace));
        links += &format!("<li><a href=\"#move{index}\">{title}</a></li>\n");
        sections += &format!(
            "<h2 id=\"move{index}\">{title}</h2>\n<p>{}</p>\n{}",
            escaped(&data.summary()),
            svg(WIDTH, strip.height, &strip.elements),
        );
    }
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <title>Frames of {game}</title>\n\
         <style>body {{ font-family: sans-serif }} ul {{ columns: 14em }} \
         body > svg {{ max-width: 100%; height: auto }}</style>\n\
         <h1>Frames of {game}</h1>\n<ul>\n{links}</ul>\n{}{sections}</html>\n",
        svg(WIDTH, KEY_HEIGHT, &key()),
    )
}

fn svg(width: i64, height: i64, elements: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"12\">\n\
         {elements}</svg>\n"
    )
}

/// Says what each colour means.
fn key() -> String {
    let entry = |(layer, x): (Layer, i64)| {
        let (name, colour) = layer.key();
        format!(
            "<rect x=\"{x}\" width=\"14\" height=\"14\" fill=\"{colour}\"/>\
             <text x=\"{}\" y=\"12\">{name}</text>\n",
            x + 20
        )
    };
    Layer::ALL.into_iter().zip((0..).step_by(110)).map(entry).collect()
}

fn title(data: &MoveData) -> String {
    escaped(&data.actor.as_ref().map_or(data.name.clone(), |it| format!("{it}: {}", data.name)))
}

/// Escapes a user's text for use inside an element, including two characters that XML forbids.
fn escaped(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

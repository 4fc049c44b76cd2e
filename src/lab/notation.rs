//! Reading combos as players write them: `corner: j.H, 2M xx 236L`.

use super::move_names;
use super::moves::{MoveId, Role};
use super::scene::{Pose, Scene};
use super::stage::Stage;
use super::step::Step;
use crate::api::Game;
use crate::base::ids::AbilityId;
use crate::data::source::{Diagnostics, did_you_mean, join_accents};

const MAX_BYTES: usize = 64 << 10;
const MAX_STEPS: usize = 2000;
const MAX_DEPTH: usize = 8;
/// How often a loop that is written `xN` is played.
pub(super) const TURNS: usize = 10;

pub(super) struct Notation {
    pub scene: Scene,
    /// The last step has no moves, and holds only the walking after the last move's start.
    pub steps: Vec<Step>,
}

struct Parser<'a, G: Game> {
    stage: &'a Stage<G>,
    steps: Vec<Step>,
    /// The modifiers read since the last move, such as `xx` or `walk`. They apply to the next move.
    next: Step,
    /// The index of the first step in each open bracket. `repeatable` is that of the last move or
    /// closed bracket, which a count such as `x3` repeats.
    open: Vec<usize>,
    repeatable: Option<usize>,
}

impl Notation {
    pub fn parse<G: Game>(stage: &Stage<G>, text: &str) -> Result<Self, Diagnostics> {
        if text.len() > MAX_BYTES {
            return Err(Diagnostics::single(format!(
                "a combo has at most {MAX_BYTES} bytes of text"
            )));
        }
        let text = join_accents(text);
        let (scene, moves) = text.split_once(':').unwrap_or(("", &text));
        let mut spaced = String::new();
        let awaits_move = |text: &str| {
            let last = text.split_whitespace().next_back();
            last.is_none_or(|it| [",", "(", "xx", "XX"].contains(&it))
        };
        for letter in moves.replace("->", ">").replace("=>", ">").chars() {
            match letter {
                // Here an arrow is a direction, and skipping it would give another move.
                '→' if awaits_move(&spaced) => {
                    return Err(Diagnostics::single("write directions as digits, such as `6H`"));
                }
                ',' | '>' | '~' | '→' | ';' | '，' | '＞' => spaced += " , ",
                '(' | ')' => spaced.extend([' ', letter, ' ']),
                _ => spaced.push(letter),
            }
        }
        let spaced = spaced.split('+').map(str::trim).collect::<Vec<_>>().join("+");
        let mut words = spaced.split_whitespace().peekable();
        let mut scene: Vec<_> = scene.split(',').flat_map(str::split_whitespace).collect();
        // Players write a counter hit with no colon.
        scene.extend(
            words.next_if(|&it| it == "CH" && stage.catalog().id::<AbilityId>(it).is_err()),
        );
        let mut parser = Parser {
            stage,
            steps: Vec::new(),
            next: Step::default(),
            open: Vec::new(),
            repeatable: None,
        };
        words.try_for_each(|word| parser.read(word))?;
        Ok(Self { scene: parse_scene(stage, &scene)?, steps: parser.finish()? })
    }
}

fn parse_scene<G: Game>(stage: &Stage<G>, words: &[&str]) -> Result<Scene, Diagnostics> {
    const WORDS: [&str; 8] =
        ["midscreen", "corner", "standing", "crouching", "airborne", "ch", "guarding", "worn"];
    let (mut scene, mut poses, mut words) = (Scene::default(), Vec::new(), words.iter());
    while let Some(word) = words.next() {
        match &word.to_lowercase()[..] {
            "midscreen" => scene.in_corner = false,
            "corner" => scene.in_corner = true,
            "standing" => {}
            "crouching" => poses.push(Pose::Crouching),
            "airborne" => poses.push(Pose::Airborne),
            "ch" => poses.push(Pose::CounterHit),
            "guarding" => poses.push(Pose::Guarding),
            "worn" => {
                let attribute = stage.catalog().id(words.next().unwrap_or(&""));
                poses
                    .push(Pose::Worn(attribute.map_err(|it| Diagnostics::single(it.to_string()))?));
            }
            _ => return Err(Diagnostics::unknown("word for a scene", word, WORDS)),
        }
    }
    scene.pose = match poses[..] {
        [] => Pose::Standing,
        [pose] => pose,
        _ => {
            return Err(Diagnostics::single(
                "the scene gives the victim more than one pose; keep only one",
            ));
        }
    };
    let is_possible = |it: &Scene| {
        *it == scene || (scene.pose == Pose::CounterHit && it.in_corner == scene.in_corner)
    };
    if !stage.scenes().iter().any(is_possible) {
        let known: Vec<_> = stage
            .scenes()
            .iter()
            .skip(1)
            .map(|it| format!(", `{}`", it.words(stage.catalog())))
            .collect();
        let (wanted, known) = (scene.words(stage.catalog()), known.concat());
        return Err(Diagnostics::single(format!(
            "these rules have no scene `{wanted}`; they have `midscreen`{known}"
        )));
    }
    Ok(scene)
}

impl<G: Game> Parser<'_, G> {
    fn read(&mut self, word: &str) -> Result<(), Diagnostics> {
        if let Some(moves) = move_names::by_name(self.stage, word, false) {
            return self.add(moves);
        }
        let lower = word.to_lowercase();
        let count = lower
            .strip_prefix(['x', '×', '*'])
            .and_then(|it| if it == "n" { Some(TURNS) } else { it.parse().ok() });
        match &lower[..] {
            "," | "delay" | "dl" | "dl." | "wait" | "land" | "forward" => {}
            "xx" => self.next.is_cancel = true,
            "walk" | "microwalk" => self.next.walks[0] = true,
            "backwalk" | "back" => self.next.walks[1] = true,
            "whiff" => self.next.whiffs = true,
            "(" if self.open.len() == MAX_DEPTH => {
                return Err(Diagnostics::single(format!("brackets nest at most {MAX_DEPTH} deep")));
            }
            "(" => self.open.push(self.steps.len()),
            ")" => {
                self.repeatable = Some(
                    self.open
                        .pop()
                        .ok_or_else(|| Diagnostics::single("a `)` has no `(` before it"))?,
                )
            }
            _ => match count {
                Some(count) => self.repeat(count)?,
                None => self.read_move(word)?,
            },
        }
        Ok(())
    }

    fn read_move(&mut self, word: &str) -> Result<(), Diagnostics> {
        if let Some(moves) = move_names::by_name(self.stage, word, true) {
            return self.add(moves);
        }
        if let Some(inner) = word
            .strip_prefix('[')
            .and_then(|it| it.strip_suffix(']'))
            .filter(|it| !it.contains('['))
        {
            self.next.is_held = true;
            return self.read(inner);
        }
        let (prefix, rest) = word.split_once('.').unwrap_or_default();
        match &prefix.to_lowercase()[..] {
            "j" | "nj" | "jf" => {
                self.next.is_in_air = true;
                return self.read_rest(rest, "");
            }
            "dl" | "st" | "s" => return self.read_rest(rest, ""),
            "cr" => return self.read_rest(rest, "2"),
            _ => {}
        }
        match (&word.to_lowercase()[..], move_names::by_input(self.stage, word)) {
            (_, moves) if !moves.is_empty() => return self.add(moves),
            ("jc" | "jump", _) => return self.add(move_names::jumps(self.stage)),
            _ if word.contains("xx") => {
                return word
                    .replace("xx", " xx ")
                    .split_whitespace()
                    .try_for_each(|it| self.read(it));
            }
            ("6", _) => self.next.walks[0] = true,
            ("4", _) => self.next.walks[1] = true,
            _ => {
                let names = move_names::all(self.stage);
                let help = did_you_mean(word, names.iter().copied())
                    // The name that is nearest to an input such as `632H` means nothing.
                    .filter(|_| !word.starts_with(|it: char| it.is_ascii_digit()))
                    .unwrap_or_else(|| format!("it has {}", names.join(", ")));
                return Err(Diagnostics::single(format!(
                    "`{word}` is none of the attacker's moves; {help}"
                )));
            }
        }
        Ok(())
    }

    /// Reads what follows a prefix such as `j.`, which may not have another prefix of its kind.
    fn read_rest(&mut self, rest: &str, direction: &str) -> Result<(), Diagnostics> {
        if rest.matches('.').count() > MAX_DEPTH {
            return Err(Diagnostics::single(format!("`{rest}` has too many prefixes")));
        }
        match move_names::by_name(self.stage, rest, false).filter(|_| direction.is_empty()) {
            Some(moves) => self.add(moves),
            None => self.read_move(&format!("{direction}{rest}")),
        }
    }

    fn add(&mut self, moves: Vec<MoveId>) -> Result<(), Diagnostics> {
        if moves.is_empty() {
            return Err(Diagnostics::single("the attacker has no jump"));
        }
        let (all, jumps) = (&self.stage.moves, move_names::jumps(self.stage));
        let mut step = Step { moves, ..std::mem::take(&mut self.next) };
        // The same button may be one move on the ground and another in the air.
        if step.moves.iter().any(|&it| all[it].needs_air == step.is_in_air) {
            step.moves
                .retain(|&it| all[it].needs_air == step.is_in_air || all[it].role != Role::Starts);
        }
        self.repeatable = Some(self.steps.len());
        let follows_jump =
            self.steps.last().is_some_and(|it| it.moves.iter().any(|it| jumps.contains(it)));
        if (step.is_in_air || step.moves.iter().all(|&it| all[it].needs_air))
            && !follows_jump
            && !jumps.is_empty()
        {
            self.steps.push(Step {
                moves: jumps,
                is_implied: true,
                walks: step.walks,
                ..Step::default()
            });
        }
        self.steps.push(step);
        self.check_length(self.steps.len())
    }

    fn repeat(&mut self, count: usize) -> Result<(), Diagnostics> {
        let from = self.repeatable.take().filter(|_| count > 0);
        let from = from.ok_or_else(|| {
            Diagnostics::single("a count like `x3` must be at least 1, and follow a move or a `)`")
        })?;
        let turn = self.steps.split_off(from);
        self.check_length(turn.len().saturating_mul(count).saturating_add(from))?;
        self.steps.extend(turn.iter().cycle().take(turn.len() * count).cloned());
        Ok(())
    }

    fn check_length(&self, steps: usize) -> Result<(), Diagnostics> {
        match steps {
            ..=MAX_STEPS => Ok(()),
            _ => Err(Diagnostics::single(format!("a combo has at most {MAX_STEPS} moves"))),
        }
    }

    fn finish(mut self) -> Result<Vec<Step>, Diagnostics> {
        if !self.open.is_empty() {
            return Err(Diagnostics::single("a `(` is not closed"));
        }
        if self.next.is_cancel {
            return Err(Diagnostics::single("`xx` has no move after it"));
        }
        let first =
            self.steps.first_mut().ok_or_else(|| Diagnostics::single("the combo has no moves"))?;
        first.is_cancel = false;
        self.steps.push(self.next);
        Ok(self.steps)
    }
}

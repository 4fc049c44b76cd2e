//! Honest inputs, to be spoilt. Paths start from the project's root.

use std::fs;
use std::path::Path;

use rollgas::replay::{Recorder, Replay, Report};
use rollgas::save::{Character, Renames};
use rollgas::*;
use toml::Table;

use crate::brawl::{MATCHES, pads};
use crate::dice::Dice;
use crate::forge::Forgery;
use crate::play::{exercise, start};

pub const SMALL_RULES: &str = include_str!("../formats/rules.toml");
/// Put before other rules, these let a match take both kinds of `command`.
pub const COMMAND_RULES: &str = "commands.Mark.values.Number = [0, 9]\nseats.characters = true\n";
pub const LOG: &str = r#"Round one

frame,player,move_x,move_y,buttons,aim_yaw,keys,disconnected,raw,player_command
0,0,127,0,,90.5,,,,
0,1,-3,0,Block,,left|up,,,Mark Number=3
"7",0,0,0,Light|Roll,-360,,,,"{""attributes"":{""Meter"":5}}"
9,0,-127,0,,,,,0x000000000000000080000000,
12,1,0,0,,,,1,,
"#;
pub const GROWTH_RULES: &str = "attributes = { Health.base = 1, Might.base = 1 }\nlimits.actors = 4\n\
    game.player = 'Hero'\ntables.Growth.file = 'growth.csv'\nactors.Hero = { table = 'Growth', level = 7 }";
pub const GROWTH: &str =
    "Heroes\nlevel,Health,might,notes\n1,100,2.5,weak\n20,\"1200\",,\n10,550,9,\n";
pub const RENAMES: &str = "tags = { State = 'State.Dead', 'State.Dead' = 'State' }\n\
    [attributes]\nHealth = 'Meter'\nMeter = 'Health'\n[actors]\nEmber = 'Granite'\n";

fn read(path: &Path) -> Table {
    fs::read_to_string(path).unwrap().parse().unwrap()
}

/// The scenarios that hold their own rules.
pub fn scenarios() -> Vec<Table> {
    let all = scenario::find("tests/scenarios").unwrap();
    // A crowd would make each of the many runs slow.
    let small = all.iter().filter(|path| {
        path.metadata().unwrap().len() < 4000 || !path.starts_with("tests/scenarios/faults")
    });
    small.map(|path| read(path)).filter(|it| it["scenario"].get("rules").is_none()).collect()
}

/// The rules in those scenarios, and in the manual's examples.
pub fn small_rules() -> Vec<Table> {
    let mut documents = scenarios();
    documents.iter_mut().for_each(|document| _ = document.remove("scenario"));
    let mut pages: Vec<_> = fs::read_dir("docs").unwrap().map(|it| it.unwrap().path()).collect();
    pages.sort();
    for page in pages.iter().filter_map(|page| fs::read_to_string(page).ok()) {
        let blocks = page.split("```toml\n").skip(1).filter_map(|it| it.split("```").next());
        let rules = blocks.filter_map(|it| it.split("[scenario]").next());
        let whole = rules.filter(|it| Catalog::parse(it).ok().and_then(start).is_some());
        documents.extend(whole.map(|it| it.parse().unwrap()));
    }
    documents
}

pub fn games() -> Vec<Table> {
    let whole = |game| {
        let catalog = Catalog::load(format!("games/{game}")).unwrap();
        toml::to_string(catalog.rules()).unwrap().parse().unwrap()
    };
    ["duel", "viking", "deathmatch", "heroes"].map(whole).into()
}

pub fn sample((game, mode, players): (&str, &str, u8), frames: u32) -> Simulation {
    let catalog = Catalog::load(format!("games/{game}")).unwrap();
    let mut sim = Simulation::new(catalog, Setup::players(players).mode(mode)).unwrap();
    (0..frames).for_each(|_| sim.step(&pads(&sim)));
    sim
}

/// Each game at three moments.
pub fn moments() -> Vec<Simulation> {
    let of_match = |game| {
        let mut sim = sample(game, 200);
        [(); 3].map(|()| {
            exercise(&mut sim, 150, &mut Dice::new(1));
            sim.clone()
        })
    };
    // One mode of each game.
    [0, 2, 3, 5].map(|it| MATCHES[it]).into_iter().flat_map(of_match).collect()
}

/// Release 1's file of each sample game with this ending, and a match that it is for.
pub fn of_release_1(ending: &str) -> Vec<(Forgery, Simulation)> {
    let of_game = |game| {
        let read = |ending| fs::read(format!("tests/fixtures/v1/{game}.{ending}")).unwrap();
        let replay = Replay::from_bytes(&read("replay")).unwrap();
        (Forgery::open(&read(ending)), replay.play().unwrap().simulation().clone())
    };
    ["duel", "viking", "deathmatch"].map(of_game).into()
}

/// The rules in the manual's example of sheets, and the name and text of each sheet.
pub fn sheets() -> (&'static str, [(&'static str, &'static str); 3]) {
    let (_, section) = include_str!("../../docs/rules.md").split_once("\n## Sheets\n").unwrap();
    let mut blocks = section.split("```").skip(1).step_by(2);
    let mut next = || blocks.next().unwrap().split_once('\n').unwrap().1;
    (next(), ["abilities.csv", "moves.csv", "curves.csv"].map(|name| (name, next())))
}

pub fn small_match() -> Simulation {
    let catalog = Catalog::parse(&[COMMAND_RULES, SMALL_RULES].concat()).unwrap();
    Simulation::new(catalog, Setup::players(2)).unwrap()
}

/// The match that `LOG` is for, once its round has begun.
pub fn duel_with_commands() -> Simulation {
    let mut rules = games().swap_remove(0);
    rules.extend(COMMAND_RULES.parse::<Table>().unwrap());
    let catalog = Catalog::parse(&rules.to_string()).unwrap();
    let mut sim = Simulation::new(catalog, Setup::players(2)).unwrap();
    (0..200).for_each(|_| sim.step(&pads(&sim)));
    sim
}

/// The command that brings in this player as it is now.
pub fn character(sim: &Simulation, player: Player) -> Option<Command> {
    Some(Character::of(sim, player)?.under::<()>(sim.catalog(), &Renames::new()).ok()?.0)
}

/// A command of `COMMAND_RULES`. Every third is a character.
pub fn command(sim: &Simulation, number: usize) -> Command {
    let character = (number % 3 == 2).then(|| character(sim, Player(0))).flatten();
    character.unwrap_or_else(|| "Mark Number=3".parse().unwrap())
}

/// Two replays and two reports.
pub fn recordings() -> Vec<Vec<u8>> {
    let mut sim = small_match();
    let mut files = Vec::new();
    // The second pair starts from a snapshot.
    for _ in 0..2 {
        let mut recorder = Recorder::new(Vec::new(), &sim).unwrap();
        let mut report = Report::new(&sim, &sim.snapshot()).unwrap();
        for frame in 0..25 {
            if frame % 7 == 6 {
                sim.command(Player(1), command(&sim, frame / 7)).unwrap();
            }
            let inputs = pads(&sim);
            sim.step(&inputs);
            recorder.record(&inputs, &sim).unwrap();
            (frame < 3).then(|| report.push(&inputs, &sim.snapshot()).unwrap());
        }
        files.extend([recorder.finish().unwrap(), report.finish().unwrap()]);
    }
    files
}

//! One player's actor, brought into another match and taken home again.

use rollgas::math::Num;
use rollgas::replay::{Recorder, Replay};
use rollgas::save::{Character, Renames, SaveGame};
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::forge::Forgery;
use crate::game::{self, Market, inputs, player, value};

const RULES: &str = r#"
    tags = ["Arrows", "Souls", "Oath", "Novice", "State.Dead", "Event.Death"]
    game = { player = "Squire", buttons = ["Cast"], dead_tag = "State.Dead" }
    seats = { empty = "absent", characters = true }
    death.ability = "Death"

    [attributes]
    Vigour = { base = 10 }
    MaxHealth = { derived = "Vigour * 10" }
    Health = { base = 100, min = 0, max = "MaxHealth", on_empty = "Event.Death" }
    Luck = { base = 1 }

    [effects]
    Keen = { duration = "infinite", modifiers = [{ attribute = "Luck", value = 5 }] }
    Haste = { duration = 500, modifiers = [{ attribute = "Luck", value = 100 }] }
    Grow.modifiers = [{ attribute = "Vigour", value = 15 }]
    Feast.modifiers = [{ attribute = "Health", value = 120 }, { attribute = "Luck", value = "1 / 3" }]

    [abilities]
    Death.triggers = [{ event = "Event.Death" }]
    Shoot = {}
    Slash = {}
    Spark = { cooldown = 300 }
    Pray = {}

    [ability_sets]
    Mortal.abilities = [{ ability = "Death" }]
    Blade.abilities = [{ ability = "Slash" }]
    Archery = { abilities = [{ ability = "Shoot" }], effects = ["Keen"] }
    Magic.abilities = [{ ability = "Spark", input = "Cast" }]

    [items]
    Sword.ability_sets = ["Blade"]
    Bow = { ability_sets = ["Archery"], stats = { Arrows = 20 } }

    [pawns.Walker]
    body = {}
    items = ["Sword"]

    [actors]
    Squire = { ability_sets = ["Mortal"] }
    Knight = { level = 7, ability_sets = ["Mortal"], tags = ["Novice"], stats = { Souls = 5 } }

    [modes.World]
    pawn = "Walker"
    fixed_spawns = true
    spawn_points = [{ position = [0, 0, 0] }, { position = [9, 0, 0] }]

    [commands]
    Train.actions = [
      { give = "Bow" }, { equip = "Bow" }, { add_stat = "Arrows", amount = -17 }, { set_stat = "Souls", amount = 0 },
      { add_tag = "Oath" }, { remove_tag = "Novice" }, { grant = "Magic" }, { apply = "Grow" }, { apply = "Haste" },
    ]
    Eat.actions = [{ apply = "Feast" }]
    Rest.actions = [{ respawn = true }]
"#;

/// What the knight of `home` has, by the rules above. Its haste stays behind.
const KNIGHT: &str = "Knight 7, Health 220, Luck 6.3333, MaxHealth 250, Vigour 25, Arrows 3, Oath, \
    Sword, Bow, holds Bow, Death, Pray, Shoot, Spark";

fn start(rules: &str, setup: Setup) -> Simulation {
    Simulation::new(Catalog::parse(rules).unwrap_or_else(|it| panic!("{it}")), setup).unwrap()
}

fn play(sim: &mut Simulation, play: &Play<'_>) {
    check_rollback(sim, play).unwrap();
}

/// A match of one knight, who has trained, eaten and learned to pray.
fn home() -> Simulation {
    let mut sim = start(RULES, Setup::players(1).kind(Player(0), "Knight"));
    let (knight, pray) = (player(&sim, 0).id(), sim.catalog().id::<AbilityId>("Pray").unwrap());
    let script = Play::frames(5)
        .command(0, Player(0), "Train".parse().unwrap())
        .command(2, Player(0), "Eat".parse().unwrap())
        .at(3, |world| _ = world.grant(knight, pray));
    play(&mut sim, &script);
    sim
}

fn stored(sim: &Simulation, seat: u8) -> Character {
    Character::from_bytes(&Character::of(sim, Player(seat)).unwrap().to_bytes().unwrap()).unwrap()
}

/// The command that brings a character into `sim`, and the changes in words.
fn fit(character: &Character, sim: &Simulation, renames: &Renames) -> (Command, Vec<String>) {
    let (command, changes) = character.under::<()>(sim.catalog(), renames).unwrap();
    (command, changes.iter().map(ToString::to_string).collect())
}

fn bring(character: &Character, sim: &mut Simulation, renames: &Renames) -> Vec<String> {
    let (command, changes) = fit(character, sim, renames);
    sim.command(Player(0), command).unwrap();
    sim.step(&[]);
    changes
}

fn sheet(sim: &Simulation, seat: u8) -> String {
    let (actor, catalog) = (player(sim, seat), sim.catalog());
    let sorted = |mut all: Vec<String>| {
        all.sort();
        all
    };
    let attributes = actor.attributes().map(|it| {
        let text = it.current.to_string();
        format!("{} {}", catalog.name(it.attribute), &text[..text.len().min(6)])
    });
    let mut all = vec![format!("{} {}", catalog.name(actor.kind().unwrap()), actor.level())];
    all.extend(sorted(attributes.collect()));
    all.extend(actor.stats().map(|(tag, count)| format!("{} {count}", catalog.name(tag))));
    all.extend(actor.tags().map(|it| catalog.name(it.tag).to_owned()));
    all.extend(actor.items().map(|it| catalog.name(it.item).to_owned()));
    all.extend(actor.equipped().map(|it| format!("holds {}", catalog.name(it.item))));
    all.extend(sorted(actor.abilities().map(|it| catalog.name(it.ability).to_owned()).collect()));
    all.join(", ")
}

#[test]
fn it_comes_at_the_start_in_play_or_on_joining_and_goes_home_unchanged() {
    let character = stored(&home(), 0);
    for (loading, joins, frame) in [(0, 0, 0), (0, 0, 9), (0, 9, 9), (0, 9, 3), (4, 0, 0)] {
        let rules = RULES.replace("fixed_spawns", &format!("load_time = {loading}\nfixed_spawns"));
        let mut sim = start(&rules, Setup::players(2));
        let (command, changes) = fit(&character, &sim, &Renames::new());
        let script = Play::frames(12).command(frame, Player(1), command).inputs(|now, seat| {
            if seat.0 == 1 && now.0 < joins { Pad::disconnected() } else { Pad::default() }
        });
        play(&mut sim, &script);
        let case = format!("loading {loading}, joining on {joins}, brought on {frame}");
        assert_eq!((&sheet(&sim, 1)[..], changes), (KNIGHT, vec![]), "{case}");
        assert_eq!(player(&sim, 1).body().unwrap().position.x, 9.into(), "{case}");

        let mut again = start(RULES, Setup::players(1));
        bring(&stored(&sim, 1), &mut again, &Renames::new());
        assert_eq!(stored(&again, 0), character, "{case}");
        assert_eq!(
            player(&again, 0).base(again.catalog().id("Luck").unwrap()),
            Num::ONE + Num::ONE / Num::from(3)
        );
    }
}

#[test]
fn its_items_outlast_its_body_and_its_buttons_work() {
    let mut sim = start(RULES, Setup::players(1));
    bring(&stored(&home(), 0), &mut sim, &Renames::new());
    let cast = Pad::default().holding(sim.catalog().id("Cast").unwrap());
    let script = Play::frames(8).command(1, Player(0), "Rest".parse().unwrap()).inputs(
        |frame, _| match frame.0 {
            3 | 4 => Pad::disconnected(),
            7 => cast,
            _ => Pad::default(),
        },
    );
    play(&mut sim, &script);
    assert_eq!(sheet(&sim, 0), KNIGHT);
    assert!(player(&sim, 0).cooldown(sim.catalog().id("Spark").unwrap()).is_some());
}

#[test]
fn it_follows_renames_even_if_the_old_name_is_used_again() {
    let patch =
        RULES.replace("Luck", "Fortune").replace("Bow", "Longbow").replace("Knight", "Lord");
    let patch =
        patch.replace("Magic", "Sorcery").replace("[attributes]", "[attributes]\nLuck.base = 2");
    let renames = "attributes.Luck = 'Fortune'\nitems.Bow = 'Longbow'\nactors.Knight = 'Lord'\n\
        ability_sets.Magic = 'Sorcery'";
    let renames = Renames::parse(&SourceFile::new("renames.toml", renames)).unwrap();
    let expected = "Lord 7, Fortune 6.3333, Health 220, Luck 2, MaxHealth 250, Vigour 25, Arrows 3, \
        Oath, Sword, Longbow, holds Longbow, Death, Pray, Shoot, Spark";
    let mut character = stored(&home(), 0);
    // The second character was saved after the patch, so its `Luck` is the new one.
    for _ in 0..2 {
        let mut sim = start(&patch, Setup::players(1));
        assert_eq!(bring(&character, &mut sim, &renames), [""; 0]);
        assert_eq!(sheet(&sim, 0), expected);
        character = stored(&sim, 0);
    }
}

#[test]
fn what_the_rules_lack_is_reported_and_goes_home_again() {
    let patch = RULES.replace("Luck", "Wit").replace("Bow", "Sling").replace("Arrows", "Stones");
    let mut away = start(&patch.replace("Pray", "Sing"), Setup::players(1));
    let changes = bring(&stored(&home(), 0), &mut away, &Renames::new());
    let missing = ["ability `Pray`", "attribute `Luck`", "item `Bow`", "tag `Arrows`"];
    assert_eq!(changes, missing.map(|it| format!("character: {it} no longer exists")));
    let lesser = "Knight 7, Health 220, MaxHealth 250, Vigour 25, Wit 1, Oath, Sword, holds Sword, \
        Death, Slash, Spark";
    assert_eq!(sheet(&away, 0), lesser);

    let mut back = start(RULES, Setup::players(1));
    bring(&stored(&away, 0), &mut back, &Renames::new());
    let restored = "Knight 7, Health 220, Luck 1.3333, MaxHealth 250, Vigour 25, Arrows 3, Oath, \
        Sword, Bow, holds Sword, Death, Slash, Spark";
    assert_eq!(sheet(&back, 0), restored);
}

#[test]
fn a_patched_bound_applies_and_a_missing_kind_leaves_the_seats_own() {
    let mut sim = start(&RULES.replace("* 10", "* 4").replace("Knight", "Lord"), Setup::players(1));
    let changes = bring(&stored(&home(), 0), &mut sim, &Renames::new());
    assert!(
        matches!(&changes[..], [only] if only.contains("`Knight` no longer exists")),
        "{changes:?}"
    );
    assert!(sheet(&sim, 0).starts_with("Squire 7, Health 100, Luck 6.3333, MaxHealth 100,"));
}

#[test]
fn rules_that_take_no_characters_refuse_one() {
    let mut sim =
        start(&RULES.replace("characters = true", "characters = false"), Setup::players(1));
    let (command, _) = fit(&stored(&home(), 0), &sim, &Renames::new());
    let error = sim.command(Player(0), command.clone()).unwrap_err().to_string();
    assert!(error.contains("characters = true"), "{error}");
    play(&mut sim, &Play::frames(1).command(0, Player(0), command));
    assert!(matches!(sim.outputs()[..], [Output::Command { is_accepted: false, .. }]));
    assert!(sheet(&sim, 0).starts_with("Squire 1, Health 100"));
}

#[test]
fn replays_logs_snapshots_and_saves_hold_it() {
    let mut sim = start(RULES, Setup::players(1));
    let (fresh, mut recorder) = (sim.clone(), Recorder::new(Vec::new(), &sim).unwrap());
    bring(&stored(&home(), 0), &mut sim, &Renames::new());
    recorder.record(&[], &sim).unwrap();
    let replay = Replay::from_bytes(&recorder.finish().unwrap()).unwrap();

    let mut playback = replay.play::<()>().unwrap();
    while playback.step() {}
    let csv = SourceFile::new("log.csv", replay.input_log().to_csv(sim.catalog()));
    let (mut from_log, mut from_snapshot) = (fresh.clone(), fresh);
    play(&mut from_log, &Play::log(&InputLog::parse(&csv, sim.catalog()).unwrap()));
    let snapshot = from_snapshot.snapshot_from_bytes(&sim.snapshot().to_bytes().unwrap()).unwrap();
    from_snapshot.restore(&snapshot).unwrap();
    let (from_save, _) = SaveGame::of(&sim).loader::<()>(sim.catalog().clone()).load().unwrap();
    for copy in [playback.simulation(), &from_log, &from_snapshot, &from_save] {
        assert_eq!((copy.checksum(), stored(copy, 0)), (sim.checksum(), stored(&sim, 0)));
    }
}

#[test]
fn the_games_own_state_comes_too() {
    let rules = format!("seats.characters = true\n{}", game::RULES);
    let mut rich = game::market::<1>(&rules);
    (0..10).for_each(|frame| rich.step(&inputs(Frame(frame))));
    let bytes = Character::of(&rich, Player(1)).unwrap().to_bytes().unwrap();
    let (mut sim, character) = (game::market::<1>(&rules), Character::from_bytes(&bytes).unwrap());
    let (command, _) = character.under::<Market>(sim.catalog(), &Renames::new()).unwrap();
    sim.command(Player(0), command).unwrap();
    sim.step(&[]);
    assert_eq!(player(&sim, 0).state().coins, 30);
    assert_eq!(value(&sim, 0, "Stamina"), value(&rich, 1, "Stamina"));
    assert_eq!(Character::of(&sim, Player(2)), None);
}

#[test]
fn a_damaged_file_is_refused_and_a_forged_one_is_safe() {
    let sim = home();
    let bytes = stored(&sim, 0).to_bytes().unwrap();
    for place in 0..bytes.len() {
        let mut spoilt = bytes.clone();
        spoilt[place] ^= 0x10;
        assert!(Character::from_bytes(&spoilt).is_err(), "byte {place}");
        assert!(Character::from_bytes(&bytes[..place]).is_err(), "{place} bytes");
    }
    let save = SaveGame::of(&sim).to_bytes().unwrap();
    assert!(matches!(
        Character::from_bytes(&save),
        Err(FileError::Kind { found: FileKind::Save, .. })
    ));
    assert!(matches!(
        Replay::from_bytes(&bytes),
        Err(FileError::Kind { found: FileKind::Character, .. })
    ));

    let (file, mut accepted) = (Forgery::open(&bytes), 0);
    for place in 0..file.parts[0].1.len() {
        let mut forged = file.clone();
        forged.part(b'P')[place] ^= 1;
        let Ok(character) = Character::from_bytes(&forged.seal()) else { continue };
        let Ok((command, _)) = character.under::<()>(sim.catalog(), &Renames::new()) else {
            continue;
        };
        let (mut sim, script) = (sim.clone(), Play::frames(2).command(5, Player(0), command));
        let mut laws = testing::Laws::new(&sim);
        script.run(&mut sim, |sim| laws.check(sim).unwrap());
        accepted += 1;
    }
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn a_character_that_asks_for_too_much_keeps_the_laws() {
    let many = |entry: &str| vec![entry; 300].join(",");
    let texts = [
        r#"{"level":65535,"tags":{"Oath":127,"Novice":-128,"State.Dead":1},"stats":{"Souls":4294967295}}"#.to_owned(),
        r#"{"kind":"Knight","attributes":{"Health":"-5","MaxHealth":"9","Vigour":"2147483647"}}"#.to_owned(),
        format!(r#"{{"sets":[{}],"items":[{}],"equipped":"Bow"}}"#, many(r#"["Archery",0]"#), many(r#""Bow""#)),
        format!(r#"{{"abilities":[{}],"own":[1]}}"#, many(r#"{"name":"Death","input":"Cast","level":0}"#)),
    ];
    for text in texts {
        let mut sim =
            start(&format!("limits = {{ grants = 8, effects = 2 }}\n{RULES}"), Setup::players(1));
        play(&mut sim, &Play::frames(6).command(1, Player(0), text.parse().unwrap()));
        assert!(player(&sim, 0).abilities().count() <= 8 && player(&sim, 0).body().is_some());
        sim.snapshot_from_bytes(&sim.snapshot().to_bytes().unwrap()).unwrap();
    }
}

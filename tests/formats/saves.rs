use std::error::Error;
use std::marker::PhantomData;

use rollgas::bytemuck::{Pod, Zeroable};
use rollgas::save::{Renames, SaveGame};
use rollgas::*;
use serde::{Deserialize, Serialize};

use crate::game::*;
use crate::snapshots::{Pads, mashing, monkey};

fn stored<G: Game>(sim: &Simulation<G>) -> SaveGame {
    SaveGame::from_bytes(&SaveGame::of(sim).to_bytes().unwrap()).unwrap()
}

/// Every `stride` frames a second match is loaded from a save of the first. It must then give the
/// same outputs, and come to the same save.
pub fn check_saves_play_on<G: Game>(
    mut sim: Simulation<G>,
    pads: Pads<G>,
    frames: u32,
    stride: u32,
) {
    while sim.frame().0 < frames {
        let start = sim.frame();
        let (mut loaded, changes) = stored(&sim).loader::<G>(sim.catalog().clone()).load().unwrap();
        assert_eq!((changes, loaded.checksum()), (vec![], sim.checksum()));
        for _ in 0..stride {
            let inputs = pads(&sim);
            sim.step(&inputs);
            loaded.step(&inputs);
            assert_eq!(loaded.outputs(), sim.outputs(), "frame {}, saved on {start}", sim.frame());
        }
        let comparison = SaveGame::of(&sim).compare(&SaveGame::of(&loaded));
        assert!(comparison.is_same(), "saved on {start}: {comparison}");
    }
}

#[test]
fn under_the_same_rules_the_match_plays_on_as_it_would_have() {
    check_saves_play_on(monkey(), mashing, 900, 7);
    check_saves_play_on(start(), |sim| inputs(sim.frame()).to_vec(), 80, 3);
}

/// After frame 14. Player 0 rolled on 5, and has worn armour since 2. Player 1 has burnt since 12,
/// and been blessed with 15 more health since 10. A wolf is the bank's pet.
fn saved() -> (SaveGame, Receipt) {
    let (mut sim, mut receipt) = (start(), Receipt::default());
    for frame in 0..15 {
        sim.step_with(&inputs(Frame(frame)), |world| {
            let catalog = world.catalog();
            let [first, second] = [0, 1].map(|it| world.view().player(Player(it)).unwrap().id());
            if frame == 2 {
                receipt = world.grant(first, catalog.id::<AbilitySetId>("Armour").unwrap());
                world.add_tag(first, catalog.id("Mark.Chosen").unwrap());
                world.add_stat(first, catalog.id("Ammo").unwrap(), -2);
                world.state_mut().pet = world.spawn(catalog.id::<KindId>("Wolf").unwrap()).unwrap();
            } else if frame == 10 {
                let power = Payload::default().caller(catalog.id("Power").unwrap(), 15.into());
                world.apply_with(second, catalog.id("Blessing").unwrap(), &power);
            }
        });
    }
    (stored(&sim), receipt)
}

fn patched(edits: &[(&str, &str)]) -> Catalog {
    let edit = |rules: String, (old, new): &(&str, &str)| {
        assert!(rules.contains(old), "{old}");
        rules.replace(old, new)
    };
    Catalog::parse(&edits.iter().fold(RULES.to_owned(), edit)).unwrap()
}

fn load_with(edits: &[(&str, &str)], renames: Renames) -> (Simulation<Market>, Vec<String>) {
    let (sim, changes) = saved().0.loader(patched(edits)).renames(renames).load().unwrap();
    (sim, changes.iter().map(ToString::to_string).collect())
}

fn load(edits: &[(&str, &str)]) -> (Simulation<Market>, Vec<String>) {
    load_with(edits, Renames::new())
}

fn abilities<G: Game>(sim: &Simulation<G>, seat: u8) -> Vec<&str> {
    player(sim, seat).abilities().map(|it| sim.catalog().name(it.ability)).collect()
}

fn has<G: Game>(sim: &Simulation<G>, seat: u8, tag: &str) -> bool {
    player(sim, seat).has(sim.catalog().id(tag).unwrap())
}

fn idle_through<G: Game>(sim: &mut Simulation<G>, last: u32) {
    (sim.frame().0..=last).for_each(|_| sim.step(&[]));
}

#[test]
fn new_names_renumber_everything_and_change_nothing() {
    let (mut sim, changes) = load(&[
        ("tags = [\"State", "tags = [\"AAA\", \"State"),
        ("[effects]", "[effects]\nAche = {}"),
        ("[abilities]", "[abilities]\nAim.cooldown = 3"),
        ("[ability_sets]", "[ability_sets]\nAll = {}"),
        ("[actors]", "[actors]\nAnt = {}"),
        ("[\"Roll\", \"Torch\"]", "[\"Jump\", \"Torch\", \"Roll\"]"),
    ]);
    assert_eq!(changes, [""; 0]);
    assert_eq!([value(&sim, 0, "Stamina"), value(&sim, 0, "MaxHealth")], ["90", "120"]);
    assert_eq!(value(&sim, 1, "MaxHealth"), "115");
    assert_eq!(
        [abilities(&sim, 0), abilities(&sim, 1)],
        [["Roll", "Torch", "Bash"], ["Roll", "Torch", "Pray"]]
    );
    assert!(has(&sim, 0, "Mark.Chosen") && has(&sim, 1, "State.Burning"));
    assert_eq!(player(&sim, 0).stat(sim.catalog().id("Ammo").unwrap()), 4);
    assert_eq!(player(&sim, 1).state().coins, 15 * 3);
    let wolf = sim.view().actor(sim.view().state().pet).unwrap();
    assert_eq!(sim.catalog().name(wolf.kind().unwrap()), "Wolf");

    // The burn runs on 22, 32 and 42, and the roll is back on 25.
    let roll = sim.catalog().id("Roll").unwrap();
    idle_through(&mut sim, 23);
    assert!(player(&sim, 0).why_not(roll).is_some());
    idle_through(&mut sim, 24);
    assert!(player(&sim, 0).why_not(roll).is_none());
    idle_through(&mut sim, 60);
    assert_eq!([value(&sim, 1, "Health"), value(&sim, 1, "MaxHealth")], ["85", "100"]);
    assert_eq!(abilities(&sim, 1), ["Roll", "Torch"]);
}

#[test]
fn a_balance_patch_reaches_what_is_already_there() {
    let (mut sim, changes) = load(&[
        ("value = 20", "value = 25"),
        ("value = -5", "value = -7"),
        ("caller.Power", "2 * caller.Power"),
        ("cooldown = 20", "cooldown = 2"),
        ("duration = 50", "duration = 4"),
        ("base = 100, min = 0", "base = 100, min = 0, max = 80"),
    ]);
    // The load is before frame 15, so 2 frames of cooldown end on 17 and 4 of blessing on 19.
    assert_eq!(
        changes.iter().filter(|it| it.starts_with("player")).collect::<Vec<_>>(),
        [
            "player 0: attribute `MaxHealth` went from 120 to 125",
            "player 0: attribute `Stamina` went from 90 to 80",
            "player 0: attribute `Stamina` base went from 90 to 80",
            "player 0: cooldown `Roll` length went from 20 to 2",
            "player 0: cooldown `Roll` recharged went from 25 to 17",
            "player 0: effect `Plate` modifier MaxHealth went from 20 to 25",
            "player 1: attribute `MaxHealth` went from 115 to 130",
            "player 1: attribute `Stamina` went from 100 to 80",
            "player 1: attribute `Stamina` base went from 100 to 80",
            "player 1: effect `Blessing` duration went from 50 to 4",
            "player 1: effect `Blessing` ends went from 60 to 19",
            "player 1: effect `Blessing` modifier MaxHealth went from 15 to 30",
        ]
    );
    let values = [(0, "MaxHealth"), (1, "MaxHealth"), (0, "Stamina")];
    assert_eq!(values.map(|(seat, name)| value(&sim, seat, name)), ["125", "130", "80"]);
    idle_through(&mut sim, 16);
    assert!(player(&sim, 0).why_not(sim.catalog().id("Roll").unwrap()).is_none());
    idle_through(&mut sim, 22);
    assert_eq!([value(&sim, 1, "Health"), value(&sim, 1, "MaxHealth")], ["93", "100"]);
}

#[test]
fn what_no_longer_exists_is_reported_and_takes_its_grants_along() {
    let edits = [
        ("Blessing =", "Bliss ="),
        ("Armour =", "Mail ="),
        ("Wolf =", "Dog ="),
        ("Mark.Chosen", "Sign.Chosen"),
    ];
    let (sim, changes) = load(&edits);
    assert_eq!(
        changes,
        [
            "actor 3v4: kind of actor `Wolf` no longer exists",
            "player 0: ability set `Armour` no longer exists",
            "player 0: tag `Mark.Chosen` no longer exists",
            "player 0: ability `Bash` was taken away",
            "player 0: effect `Plate` was taken away",
            "player 0: attribute `MaxHealth` went from 120 to 100",
            "player 1: effect `Blessing` no longer exists",
            "player 1: ability `Pray` was taken away",
            "player 1: attribute `MaxHealth` went from 115 to 100",
        ]
    );
    assert_eq!([value(&sim, 0, "MaxHealth"), value(&sim, 1, "MaxHealth")], ["100", "100"]);
    assert!(!has(&sim, 1, "State.Blessed") && sim.view().actor(sim.view().state().pet).is_none());

    let table = "effects = { Blessing = 'Boon', Boon = 'Bliss' }\nability_sets.Armour = 'Mail'\n\
                 actors.Wolf = 'Dog'\ntags.Mark = 'Sign'";
    let renames = Renames::parse(&SourceFile::new("renames.toml", table)).unwrap();
    let (mut sim, changes) = load_with(&edits, renames);
    assert_eq!(changes, [""; 0]);
    assert_eq!([value(&sim, 0, "MaxHealth"), value(&sim, 1, "MaxHealth")], ["120", "115"]);
    assert!(has(&sim, 0, "Sign.Chosen"));
    sim.step_with(&[], |world| world.revoke(saved().1));
    assert_eq!(
        (value(&sim, 0, "MaxHealth"), abilities(&sim, 0)),
        ("100".into(), vec!["Roll", "Torch"])
    );
}

#[test]
fn a_bad_rename_table_is_refused_with_its_line() {
    for (text, fault) in
        [("\nefects.A = 'B'", "did you mean `effects`?"), ("[tags]\nA.B = 'C'", "quotes")]
    {
        let errors = Renames::parse(&SourceFile::new("renames.toml", text)).unwrap_err();
        assert!(errors.to_string().contains(fault), "{errors}");
        assert_eq!(errors.iter().next().unwrap().line(), Some(2));
    }
}

#[test]
fn a_rename_table_has_the_size_limit_of_rules() {
    let text = format!("tags = [{}]", "{},".repeat(200_001));
    let errors = Renames::parse(&SourceFile::new("renames.toml", text)).unwrap_err();
    assert!(errors.to_string().contains("200000 tables"), "{errors}");
}

#[test]
fn kinds_and_sets_give_what_they_now_list() {
    let (mut sim, changes) = load(&[
        ("base = 100, min = 0", "base = 100, min = 0, max = 'Lungs + Legs'"),
        ("[attributes]", "[attributes]\nLungs.base = 50\nLegs.base = 45"),
        ("{ ability = \"Torch\", input = \"Torch\" }", "{ ability = \"Bash\" }"),
        ("input = \"Roll\"", "input = \"Torch\""),
        ("effects = [\"Plate\"]", "effects = []"),
    ]);
    let of_first: Vec<_> = changes.iter().filter_map(|it| it.strip_prefix("player 0: ")).collect();
    assert_eq!(
        of_first,
        [
            "ability `Torch` was taken away",
            "effect `Plate` was taken away",
            "ability `Bash` was added",
            "attribute `Legs` was added",
            "attribute `Lungs` was added",
            "ability `Roll` input went from Roll to Torch",
            "attribute `MaxHealth` went from 120 to 100",
        ]
    );
    // Stamina is never held to half of its new bound.
    assert_eq!([value(&sim, 0, "Stamina"), value(&sim, 1, "Stamina")], ["90", "95"]);
    let torch = Pad::default().holding(sim.catalog().id("Torch").unwrap());
    sim.step(&[Pad::default().into(), torch.into()]);
    assert_eq!(value(&sim, 1, "Stamina"), "85");
}

const ARMOURY: &str = r#"
    tags = ["Open"]
    game = { default_mode = "Fight" }
    attributes.Grit.base = 10
    abilities.Swing = { timeline = "Swing", policy = "on_spawn", costs = [{ attribute = "Grit", amount = 1 }] }
    abilities.Shoot = {}
    abilities.Wave = {}
    timelines.Swing.sections = [{ name = "All", length = 20, windows = [{ frames = [3, 9], tags = ["Open"] }] }]
    ability_sets = { Sword.abilities = [{ ability = "Swing" }], Bow.abilities = [{ ability = "Shoot" }], Manners.abilities = [{ ability = "Wave" }] }
    items = { Sword.ability_sets = ["Sword"], Bow.ability_sets = ["Bow"] }
    pawns.Knight = { items = ["Sword", "Bow"], body = { height = 2 } }
    modes.Fight = { pawn = "Knight", spawn_points = [{ position = [4, 0, 1] }] }
"#;

fn armoury(old: &str, new: &str) -> (Simulation, Vec<String>) {
    let mut sim = Simulation::new(Catalog::parse(ARMOURY).unwrap(), Setup::players(1)).unwrap();
    idle_through(&mut sim, 4);
    assert!(has(&sim, 0, "Open") && ARMOURY.contains(old));
    let rules = Catalog::parse(&ARMOURY.replace(old, new)).unwrap();
    let (sim, changes) = stored(&sim).loader(rules).load().unwrap();
    (sim, changes.iter().map(ToString::to_string).collect())
}

#[test]
fn bodies_items_and_timelines_follow_their_new_definitions() {
    let (sim, changes) =
        armoury("body = { height = 2 }", "ability_sets = ['Manners'], body.height = 3");
    assert_eq!(
        changes,
        ["player 0: ability `Wave` was added", "player 0: ability set `Manners` was added"]
    );
    let body = player(&sim, 0).body().unwrap();
    assert_eq!([body.position.x, body.position.z, body.height], [4, 1, 3].map(Into::into));
    assert_eq!((abilities(&sim, 0), has(&sim, 0, "Open")), (vec!["Swing", "Wave"], true));

    let (mut sim, changes) = armoury("length = 20", "length = 10");
    assert_eq!(changes, ["player 0: ability `Swing` starts over"]);
    let open = [5, 6, 7].map(|last| {
        idle_through(&mut sim, last);
        has(&sim, 0, "Open")
    });
    assert_eq!((open, value(&sim, 0, "Grit")), ([false, false, true], "9".into()));

    let rules =
        ARMOURY.replace("Sword.ability_sets", "Axe.ability_sets").replace("[\"Sword\", ", "[");
    let (mut sim, changes) = armoury(ARMOURY, &rules);
    assert_eq!(
        changes,
        [
            "player 0: item `Sword` no longer exists",
            "player 0: ability `Swing` was taken away",
            "player 0: ability set `Sword` was taken away",
            "player 0: running ability `Swing` was taken away",
            "player 0: item `Bow` flags went from none to wanted"
        ]
    );
    sim.step(&[]);
    assert_eq!((abilities(&sim, 0), has(&sim, 0, "Open")), (vec!["Shoot"], false));
}

/// `Market`, after its purse has grown.
struct Bazaar<Own>(PhantomData<Own>);

#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
struct Wallet {
    gems: u16,
    coins: u16,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
struct Pouch {
    #[serde(default)]
    gems: u8,
    coins: u8,
}

impl<Own: Plain> Game for Bazaar<Own> {
    type State = Bank;
    type ActorState = Own;
    type Input = ();
    type PlayerSetup = u16;

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self(PhantomData))
    }
}

#[test]
fn a_changed_type_of_the_games_own_needs_a_conversion() {
    let save = saved().0;
    let (later, _) = save.loader::<Market<2>>(patched(&[])).load().unwrap();
    assert_eq!(later.view().state().takings, [0, 45]);

    // A field may move or narrow, and one with a default may be new.
    let (sim, changes) = save.loader::<Bazaar<Pouch>>(patched(&[])).load().unwrap();
    assert_eq!((player(&sim, 1).state().coins, player(&sim, 1).state().gems), (45, 0));
    assert!(changes.iter().all(|it| it.field == "gems"), "{changes:?}");

    // It has the old size, so only its fields give it away.
    let loader = save.loader::<Bazaar<Wallet>>(patched(&[]));
    assert!(loader.load().unwrap_err().to_string().contains("`ActorState` of version 1"));
    let loader =
        loader.convert_actor_state(|old| Some(Wallet { gems: 1, coins: old.field("coins")? }));
    let (sim, _) = loader.load().unwrap();
    assert_eq!((player(&sim, 1).state().coins, sim.view().player_setup(Player(1))), (45, Some(&3)));
}

#[test]
fn a_save_that_the_limits_cannot_hold_or_that_is_damaged_is_refused() {
    let save = saved().0;
    for (limit, fault) in
        [("effects = 1", "player 1 needs room for 2 effects"), ("actors = 2", "3 actors")]
    {
        let rules = patched(&[("[attributes]", &format!("limits.{limit}\n[attributes]"))]);
        let error = save.loader::<Market>(rules).load().unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
    let file = save.to_bytes().unwrap();
    for place in 0..file.len() {
        let mut flipped = file.clone();
        flipped[place] ^= 4;
        assert!(
            SaveGame::from_bytes(&file[..place]).is_err()
                && SaveGame::from_bytes(&flipped).is_err()
        );
    }
}

#[test]
fn two_saves_differ_by_name() {
    let (mut sim, mut tired) = (played(3), played(3));
    sim.step(&inputs(Frame(3)));
    tired.step_with(&inputs(Frame(3)), |world| {
        let actor = world.view().player(Player(1)).unwrap().id();
        world.apply(actor, world.catalog().id("Tire").unwrap());
        world.actor_state_mut(actor).unwrap().coins += 1;
    });
    assert_eq!(
        stored(&sim).compare(&stored(&tired)).to_string(),
        "frame 3, player 1, own state coins: 12 against 13\n\
         frame 3, player 1, Stamina: 100 against 99.5\n\
         frame 3, player 1, Stamina base: 100 against 99.5\n"
    );
}

#[test]
fn what_a_patch_leaves_out_comes_back_with_a_corrected_one() {
    const GOOD: &str = "tags = ['Gold']\ngame.player = 'Hero'\nactors.Hero = {}\n\
                        attributes.Luck.base = 1\nitems.Ring = {}";
    let mut sim = Simulation::new(Catalog::parse(GOOD).unwrap(), Setup::players(1)).unwrap();
    sim.step_with(&[], |world| {
        let (catalog, hero) = (world.catalog(), world.view().player(Player(0)).unwrap().id());
        world.set_base(hero, catalog.id("Luck").unwrap(), 7.into());
        world.add_stat(hero, catalog.id("Gold").unwrap(), 250);
        world.give_item(hero, catalog.id("Ring").unwrap());
    });
    let through = |sim: &Simulation, rules: &str| {
        let (mut sim, changes) = stored(sim).loader(Catalog::parse(rules).unwrap()).load().unwrap();
        sim.step(&[]);
        let changes = changes.iter().map(ToString::to_string);
        (sim, changes.filter(|it| it.starts_with("player")).collect::<Vec<_>>())
    };
    let misspelt = GOOD.replace("Luck", "Lukc").replace("Gold", "Glod").replace("Ring", "Rnig");
    let (sim, changes) = through(&sim, &misspelt);
    assert_eq!(changes.iter().filter(|it| it.ends_with("no longer exists")).count(), 3);

    // The player saves twice more before the correction arrives.
    let (sim, changes) = through(&through(&sim, &misspelt).0, GOOD);
    let (hero, catalog) = (player(&sim, 0), sim.catalog());
    assert_eq!((value(&sim, 0, "Luck"), hero.stat(catalog.id("Gold").unwrap())), ("7".into(), 250));
    assert_eq!(hero.equipped().map(|it| catalog.name(it.item)), Some("Ring"));
    for name in ["attribute `Luck`", "stat `Gold`", "item `Ring`"] {
        assert!(changes.contains(&format!("player 0: {name} was added")), "{changes:?}");
    }
}

#[test]
fn the_scenarios_of_patches_pass() {
    let files = scenario::find("tests/scenarios/patches").unwrap();
    assert!(files.len() >= 7);
    let run = |file| scenario::Scenario::<()>::load(file).and_then(|it| it.run());
    let failures: Vec<_> =
        files.iter().filter_map(|it| run(it).err()).map(|it| it.to_string()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

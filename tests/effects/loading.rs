//! From files or Rust to a catalog, and what its fingerprint tells apart.

use std::error::Error;
use std::fs;
use std::marker::PhantomData;

use rollgas::rules::{
    Attribute, Conditions, Definition, Effect, Modifier, Operation, Rules, Stacking, Time,
};
use rollgas::{
    AttributeId, Catalog, Checksum, EffectId, Game, Plain, Setup, Simulation, SourceFile, TagId,
};

use crate::arena::num;

const PARTS: [&str; 4] = [
    "tags = ['State.Wet']\n[attributes]\nHealth = { base = 'MaxHealth', max = 'MaxHealth' }",
    "tags = ['State.Burning']\nattributes.MaxHealth.base = 100.5",
    "[effects.Burn]
     duration = '0.5s'
     period = 10
     grants_tags = ['State.Burning']
     ongoing_requires = { none = ['State.Wet'] }
     stacking.limit = 3
     modifiers = [{ attribute = 'Health', value = -2 }]",
    "[effects.Wither]\nmodifiers = [{ attribute = 'MaxHealth', op = 'multiply', value = 0.9 }]",
];

fn parse(files: &[(&str, &str)]) -> Catalog {
    let files: Vec<_> = files.iter().map(|&(name, text)| SourceFile::new(name, text)).collect();
    Catalog::parse_for::<()>(&files).unwrap()
}

fn from_parts() -> Catalog {
    parse(&[("a.toml", PARTS[0]), ("b.toml", PARTS[1]), ("c.toml", PARTS[2]), ("d.toml", PARTS[3])])
}

/// All that a catalog shows of itself: its fingerprint, its numbering and a short match.
fn identity(catalog: &Catalog) -> (u64, Vec<&str>, Checksum) {
    let mut names: Vec<_> = catalog.ids::<TagId>().map(|id| catalog.name(id)).collect();
    names.extend(catalog.ids::<AttributeId>().map(|id| catalog.name(id)));
    names.extend(catalog.ids::<EffectId>().map(|id| catalog.name(id)));
    let mut sim = Simulation::new(catalog.clone(), Setup::players(1)).unwrap();
    sim.step_with(&[], |world| {
        world.for_each_actor(|world, actor| catalog.ids().for_each(|it| world.apply(actor, it)));
    });
    (catalog.fingerprint().0, names, sim.checksum())
}

#[test]
fn the_names_and_order_of_files_change_nothing() {
    let expected = from_parts();
    for turn in 0..4 {
        let name = |place: usize| ["z.toml", "m/n.toml", "a.toml", "B.toml"][(place + turn) % 4];
        let mut files: Vec<_> = (0..4).map(|place| (name(place), PARTS[place])).collect();
        files.rotate_left(turn);
        files.reverse();
        assert_eq!(identity(&parse(&files)), identity(&expected));
    }
}

#[test]
fn a_folder_loads_without_its_scenarios_however_its_files_were_saved() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("effects")).unwrap();
    let windows = |text: &str| format!("\u{feff}# A comment\r\n{}", text.replace('\n', "\r\n"));
    for (name, text) in
        ["x.toml", "a.toml", "effects/burn.toml", "effects/a.toml"].iter().zip(PARTS)
    {
        fs::write(folder.path().join(name), windows(text)).unwrap();
    }
    fs::write(folder.path().join("test.toml"), "[scenario]").unwrap();
    fs::create_dir(folder.path().join("tests")).unwrap();
    fs::write(folder.path().join("tests/a.toml"), "effects.Extra = {}\n[scenario]").unwrap();
    assert_eq!(identity(&Catalog::load(folder.path()).unwrap()), identity(&from_parts()));
    fs::rename(folder.path().join("tests"), folder.path().join("latest")).unwrap();
    assert!(Catalog::load(folder.path()).unwrap_err().to_string().contains("has rules and a"));
}

#[test]
fn rules_built_in_rust_are_the_same_as_their_toml() {
    let mut rules = Rules::default();
    rules.tags = vec!["State.Burning".into(), "State.Wet".into()];
    let health =
        Attribute::with(|it| (it.base, it.max) = ("MaxHealth".into(), Some("MaxHealth".into())));
    rules.attributes.insert("Health".into(), health);
    rules.attributes.insert("MaxHealth".into(), Attribute::with(|it| it.base = "100.5".into()));
    let burn = Effect::with(|it| {
        (it.duration, it.period) = (Some(Time::Seconds(num("0.5"))), Some(10.into()));
        it.grants_tags.push("State.Burning".into());
        it.ongoing_requires =
            Some(Conditions::with(|it| it.none = Some(["State.Wet"].into())).into());
        it.stacking = Some(Stacking::with(|it| it.limit = 3.into()));
        it.modifiers.push(Modifier::add("Health", -2));
    });
    let mut shrink = Modifier::add("MaxHealth", num("0.9"));
    shrink.op = Operation::Multiply;
    rules.effects.insert("Burn".into(), burn);
    rules.effects.insert("Wither".into(), Effect::with(|it| it.modifiers.push(shrink)));

    let (built, loaded) = (Catalog::bake(rules).unwrap(), from_parts());
    assert_eq!(built.rules(), loaded.rules());
    assert_eq!(identity(&built), identity(&loaded));
}

#[test]
fn rules_written_back_to_toml_bake_to_the_same() {
    let catalog = from_parts();
    let again = Catalog::parse(&toml::to_string(catalog.rules()).unwrap()).unwrap();
    assert_eq!(identity(&again), identity(&catalog));
}

#[test]
fn every_difference_in_the_rules_changes_the_fingerprint() {
    let variants = [
        "",
        "tags = ['E']",
        "effects.E = {}",
        "effects.F = {}",
        "abilities.E = {}",
        "attributes.E = {}",
        "attributes.E.base = 0.0001",
        "attributes.E.min = 0",
        "attributes.E.max = 0",
        "attributes.E.hidden = true",
        "attribute_sets.E = {}",
        "effects.E.duration = 0",
        "effects.E.chance = 0",
        "effects.E.apply_requires = {}",
        "effects.E.apply_requires.all = []",
        "effects.E.apply_requires.any = []",
        "effects.E = { duration = 1, stacking = {} }",
        "effects.E = { duration = 1, stacking.refresh_duration = false }",
        "effects.E = { duration = 1, period = 1 }",
        "effects.E = { duration = 1, period = 1, tick_on_apply = false }",
        "limits.actors = 65",
        "game.tick_rate = 30",
    ];
    let all = variants.map(|rules| Catalog::parse(rules).unwrap().fingerprint());
    for (index, fingerprint) in all.iter().enumerate() {
        assert!(!all[..index].contains(fingerprint), "{}", variants[index]);
    }
}

#[test]
fn keys_left_empty_or_at_their_defaults_do_not_change_the_fingerprint() {
    let spelt_out = "limits.actors = 64\ncurves = {}\nattributes.V = { base = 0, hidden = false }
                     effects.E = { clock = 'world', modifiers = [], tags = [] }";
    let [bare, spelt_out] = ["attributes.V = {}\neffects.E = {}", spelt_out].map(Catalog::parse);
    assert_eq!(bare.unwrap().fingerprint(), spelt_out.unwrap().fingerprint());
}

/// Saves and replays carry it. If this fails, a key was added whose default is hashed.
#[test]
fn the_fingerprint_of_existing_rules_never_changes() {
    let rules = Catalog::parse(include_str!("prediction.toml")).unwrap();
    assert_eq!(from_parts().fingerprint().to_string(), "14b4945bed3c169b");
    assert_eq!(rules.fingerprint().to_string(), "e2a2d8dc209220de");
}

struct Custom<const VERSION: u32, Own>(PhantomData<Own>);

impl<const VERSION: u32, Own: Plain> Game for Custom<VERSION, Own> {
    type State = ();
    type ActorState = Own;
    type Input = ();
    type PlayerSetup = ();
    const VERSION: u32 = VERSION;

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self(PhantomData))
    }
}

#[test]
fn a_snapshot_of_other_rules_or_another_layout_is_refused_and_changes_nothing() {
    fn snapshot<G: Game<PlayerSetup = ()>>(catalog: Catalog, players: u8) -> rollgas::Snapshot {
        Simulation::<G>::with_game(catalog, Setup::players(players)).unwrap().snapshot()
    }
    let catalog = from_parts();
    let mut stronger = catalog.rules().clone();
    stronger.effects.get_mut("Burn").unwrap().modifiers[0].value = Some((-3).into());
    let mut roomier = catalog.rules().clone();
    roomier.limits.effects = 33;
    let other_rules = |rules| {
        let other = Catalog::bake(rules).unwrap();
        let why = format!("other rules: {}, not {}", other.fingerprint(), catalog.fingerprint());
        (snapshot::<()>(other, 2), why)
    };
    let foreign = [
        other_rules(stronger),
        other_rules(roomier),
        (snapshot::<Custom<1, ()>>(catalog.clone(), 2), "version 1, not 0".into()),
        (snapshot::<Custom<0, u64>>(catalog.clone(), 2), "State` has 8 bytes, not 0".into()),
        (snapshot::<()>(catalog.clone(), 3), "players: 3, not 2".into()),
    ];

    let burn = catalog.id("Burn").unwrap();
    let mut sim = Simulation::new(catalog, Setup::players(2)).unwrap();
    sim.step_with(&[], |world| world.for_each_actor(|world, actor| world.apply(actor, burn)));
    let (before, outputs) = (sim.snapshot(), sim.outputs().to_vec());
    for (snapshot, why) in &foreign {
        let error = sim.restore(snapshot).unwrap_err().to_string();
        assert!(error.ends_with(why), "{error}");
        assert_eq!((&sim.snapshot(), sim.outputs()), (&before, &outputs[..]));
    }
}

//! The sample game, from warm-up to a winner.

use std::fmt::Write;
use std::fs;

use rollgas::math::{Angle, RandomStream};

use crate::*;

/// The game with more rules added. It takes no players too, so that bots can have it to themselves.
pub fn deathmatch(more: &str) -> Catalog {
    let paths = fs::read_dir("games/deathmatch").unwrap().map(|entry| entry.unwrap().path());
    let files = paths.filter(|path| path.is_file()).map(|path| {
        let text =
            fs::read_to_string(&path).unwrap().replace("players = [2, 8]", "players = [0, 8]");
        SourceFile::new(path.display().to_string(), text)
    });
    let files: Vec<_> = files.chain([SourceFile::new("more.toml", more)]).collect();
    Catalog::parse_for::<()>(&files).unwrap_or_else(|faults| panic!("{faults}"))
}

/// A player who changes stick, aim and buttons every 16 frames.
pub fn restless(catalog: &Catalog, frame: Frame, player: Player) -> Pad {
    let mut random = RandomStream::new((frame.0 / 16).into(), player.0.into(), 0);
    let [x, y, yaw, _] = random.next_u32().to_le_bytes();
    let mut pad = Pad::default().stick(x as i8, y as i8);
    pad.aim_yaw = Angle::from_bits(u16::from(yaw) << 8);
    catalog.ids::<ButtonId>().filter(|_| random.below(3) == 0).fold(pad, Pad::holding)
}

/// The lines that this frame adds to a kill feed.
fn feed(sim: &Simulation, text: &mut String) {
    let (view, catalog, frame) = (sim.view(), sim.catalog(), sim.frame().0 - 1);
    let name = |actor| {
        let actor = view.actor(actor).unwrap();
        let side = ["red", "blue"][usize::from(actor.team().unwrap().0)];
        format!("{side} {}", actor.life().unwrap().seat.unwrap() / 2 + 1)
    };
    for output in sim.outputs() {
        let line = match *output {
            Output::Activation { actor: ActorId::GAME, ability, .. } => {
                format!("-- {} --", catalog.name(ability))
            }
            Output::Death { actor, killer: Some(killer), stage: DeathStage::Started, .. } => {
                let weapon = view.actor(killer).unwrap().equipped().map(|it| catalog.name(it.item));
                let scores: Vec<_> = view.scores().map(|it| it.1.to_string()).collect();
                let (weapon, scores) = (format!("[{}]", weapon.unwrap_or("")), scores.join(":"));
                format!("{:6} {weapon:10} {:6}  {scores}", name(killer), name(actor))
            }
            Output::Decided(result) => format!("-- {result} --"),
            _ => continue,
        };
        writeln!(text, "{}:{:02}  {line}", frame / 3600, frame / 60 % 60).unwrap();
    }
}

#[test]
fn bots_play_from_warm_up_to_a_winner() {
    let mut sim = Simulation::new(deathmatch(""), Setup::players(0).seed(1)).unwrap();
    let (post_game, mut text) = (id(&sim, "Phase.PostGame"), String::new());
    while !sim.view().game_actor().has(post_game) {
        assert!(sim.frame().0 <= 125 * 60, "the time limit has passed");
        sim.step(&[]);
        feed(&sim, &mut text);
    }
    let Some(MatchResult::Won(winner)) = sim.view().result() else { panic!("{text}") };
    let members = sim.view().actors().filter(|it| it.team() == Some(winner));
    assert_eq!(members.map(|it| it.life().unwrap().kills).sum::<u16>(), 25);
    insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("deathmatch_feed", text);
    });
}

#[test]
fn a_whole_match_of_each_mode_never_allocates_or_warns() {
    let catalog = deathmatch("");
    for mode in ["TeamDeathmatch", "FreeForAll"] {
        let mut sim = Simulation::new(catalog.clone(), Setup::players(3).mode(mode)).unwrap();
        let (mut snapshot, mut warnings) = (sim.snapshot(), 0);
        let counted = allocation_counter::measure(|| {
            let mut frames_after = 0;
            while frames_after < 60 {
                sim.step(&[0, 1, 2].map(|it| restless(&catalog, sim.frame(), Player(it)).into()));
                warnings +=
                    sim.outputs().iter().filter(|it| matches!(it, Output::Warning { .. })).count();
                if sim.frame().0.is_multiple_of(16) {
                    sim.save(&mut snapshot);
                    sim.restore(&snapshot).unwrap();
                    assert_eq!(sim.checksum(), snapshot.checksum());
                }
                frames_after += u32::from(sim.view().result().is_some());
            }
        });
        assert_eq!((counted.count_total, warnings), (0, 0), "{mode}");
    }
}

#[test]
fn a_short_match_rolls_back_on_every_frame() {
    let catalog = deathmatch(
        r#"
        [modes.Short]
        pawn = "Trooper"
        bots = { kind = "Bot", fill = 4 }
        phases = ["Playing"]
        end_phase = "PostGame"
        time_limit = 580
        respawn_time = 100
        spawn_effects = ["Reset"]
        spawn_points = [{ position = [-4, 0, 8] }, { position = [0, 0, 8] }, { position = [4, 0, 8] }, { position = [0, 0, 11] }]
        actors = [{ kind = "LauncherPickup", position = [0, 0, 8] }, { kind = "ShotgunPickup", position = [4, 0, 8] }]"#,
    );
    let mut sim = Simulation::new(catalog.clone(), Setup::players(2).mode("Short")).unwrap();
    play(&mut sim, &Play::frames(600).inputs(|frame, player| restless(&catalog, frame, player)));
    assert!(sim.view().kill_feed().count() > 1 && sim.view().result().is_some());
}

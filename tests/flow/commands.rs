//! What players choose from menus.

use crate::*;

const SHOP: &str = r#"
    [effects.Pay]
    modifiers = [{ attribute = "Coins", value = "caller.Sum" }]
    [commands]
    Sell = { values = { Price = [-5, 50], Count = [1, 9] }, actions = [{ apply = "Pay", caller.Sum = "caller.Price * 10 + caller.Count" }] }
    Greet.actions = [{ activate = "Wave" }]
    Rise = { requires = "State.Dead", actions = [{ respawn = true }] }
    Claim = { actions = [
      { add_score = true, if = "has(game, Phase.Over) == 0" },
      { add_tag = "Phase.Over", to = "game" },
    ] }
"#;

fn command(text: &str) -> Command {
    text.parse().unwrap()
}

/// Each command of the last frame: its player, and whether it was accepted.
fn answers(sim: &Simulation) -> Vec<(u8, bool)> {
    let answer = |output: &Output| match *output {
        Output::Command { actor, is_accepted, .. } => {
            Some((sim.view().actor(actor)?.player()?.0, is_accepted))
        }
        _ => None,
    };
    sim.outputs().iter().filter_map(answer).collect()
}

#[test]
fn its_actions_read_its_values_on_its_frame_and_only_once() {
    scenario(&[
        DUEL,
        SHOP,
        r#"
        [scenario]
        players = 2
        steps = [
          { frame = 2, actor = "player1", command = "Sell Price=50 Count=3" },
          { frame = 3, actor = "player1", command = "Sell Count=9 Price=-5" },
          { frame = 3, actor = "player0", command = "Greet" },
        ]
        expect = [
          { frame = 1, actor = "player1", attributes = { Coins = 0 } },
          { frame = 2, actor = "player1", attributes = { Coins = 503 } },
          { frame = 3, actor = "player0", results = { Wave = "ok" }, attributes = { Coins = 0 } },
          { frame = 9, actor = "player1", attributes = { Coins = 462 } },
        ]"#,
    ]);
}

#[test]
fn of_two_players_on_one_frame_the_lower_goes_first() {
    let mut sim = simulation(&[DUEL, SHOP], Setup::players(2));
    sim.command(Player(1), command("Claim")).unwrap();
    sim.command(Player(0), command("Claim")).unwrap();
    sim.step(&[]);
    assert_eq!(answers(&sim), [(0, true), (1, true)]);
    assert_eq!(sim.view().scores().collect::<Vec<_>>(), [(Team(0), 1), (Team(1), 0)]);
}

#[test]
fn each_frame_takes_each_players_oldest() {
    let mut sim = simulation(&[DUEL, SHOP], Setup::players(2));
    for (seat, count) in [(0, 1), (0, 2), (1, 7), (0, 4)] {
        sim.command(Player(seat), command(&format!("Sell Price=0 Count={count}"))).unwrap();
    }
    let coins = [(); 4].map(|()| {
        sim.step(&[]);
        [0, 1].map(|it| player(&sim, it).attribute(id(&sim, "Coins")).to_int())
    });
    assert_eq!(coins, [[1, 7], [3, 7], [7, 7], [7, 7]]);
    assert_eq!(sim.commands(), []);
}

#[test]
fn neither_hitstop_nor_death_holds_one_up_but_its_requirement_does() {
    scenario(&[
        DUEL,
        "spawn_effects = ['Reset']",
        SHOP,
        r#"
        [scenario]
        players = 2
        steps = [
          { frame = 0, actor = "player0", position = [3, 0, 0], freeze = 10 },
          { frame = 1, actor = "player0", command = "Rise" },
          { frame = 2, actor = "player0", command = "Sell Price=1 Count=1" },
          { frame = 20, actor = "player0", apply = "Slay" },
          { frame = 22, actor = "player0", command = "Sell Price=2 Count=2" },
          { frame = 23, actor = "player0", command = "Greet" },
          { frame = 30, actor = "player0", command = "Rise" },
        ]
        expect = [
          { frame = 2, actor = "player0", frozen = true, position = [3, 0, 0], attributes = { Coins = 11 } },
          { frame = 22, actor = "player0", dead = true, attributes = { Coins = 33 } },
          { frame = 23, actor = "player0", results = { Wave = "blocked" } },
          { frame = 30, actor = "player0", dead = false, position = [0, 0, 0], attributes = { Health = 100 } },
        ]"#,
    ]);
}

#[test]
fn a_step_refuses_what_the_rules_do_not_allow_and_changes_nothing() {
    let wrong = ["Rise", "Steal", "Sell Price=51 Count=1", "Sell Price=1", "Greet Twice=1", "{}"];
    for text in wrong {
        let mut sim = simulation(&[DUEL, SHOP], Setup::players(2));
        let mut plain = sim.clone();
        play(&mut sim, &Play::frames(1).command(0, Player(1), command(text)));
        plain.step(&[]);
        assert_eq!((answers(&sim), sim.checksum()), (vec![(1, false)], plain.checksum()), "{text}");
    }
}

#[test]
fn the_queue_says_why_it_takes_no_command() {
    let mut sim = simulation(&[DUEL, SHOP], Setup::players(2));
    (0..256).for_each(|_| sim.command(Player(1), command("Greet")).unwrap());
    for (seat, text, why) in [
        (0, "Sel", "did you mean `Sell`?"),
        (0, "Sell Price=-6 Count=1", "`Sell` needs a `Price` from -5 to 50"),
        (0, "Sell Price=1", "`Sell` needs a `Count` from 1 to 9"),
        (0, "Sell Prise=1 Count=1", "no value `Prise`; did you mean `Price`?"),
        (0, "{}", "take no characters"),
        (2, "Greet", "no player 2"),
        (1, "Greet", "256 commands waiting"),
    ] {
        let error = sim.command(Player(seat), command(text)).unwrap_err().to_string();
        assert!(error.contains(why), "{text}: {error}");
    }
    sim.step(&[]);
    assert_eq!(answers(&sim), [(1, true)]);
}

#[test]
fn text_that_is_no_command_is_refused() {
    let nine: String = (0..9).map(|it| format!(" V{it}=1")).collect();
    for (text, why) in [
        ("", "is not a name"),
        ("=SUM(A1)", "is not a name"),
        (&"A".repeat(65), "up to 64 bytes"),
        ("Buy 2", "such as `Slot=2`"),
        ("Buy Slot=2147483648", "whole number"),
        ("Buy Slot=1 Slot=1", "given twice"),
        (&format!("Buy{nine}"), "at most 8 values"),
        ("{\"gold\":1}", "not a character"),
        (&" ".repeat(32_001), "the limit is 32000"),
    ] {
        let error = text.parse::<Command>().unwrap_err().to_string();
        assert!(error.contains(why), "{text}: {error}");
    }
}

#[test]
fn faulty_rules_and_steps_are_named() {
    for (text, why) in [
        ("commands.Buy.values.Slot = [2, 1]", "`[lowest, highest]`"),
        ("commands.'Buy now' = {}", "is not a name"),
        ("commands.Buy.actions = [{ change_kind = 'Solder' }]", "did you mean `Soldier`?"),
        ("seats.empty = 'ai'", "needs an `ai`"),
    ] {
        let error = Catalog::parse(&format!("{text}\n{RULES}")).unwrap_err().to_string();
        assert!(error.contains(why), "{text}: {error}");
    }
    for (steps, why) in [
        ("{ frame = 0, actor = 'game', command = 'Greet' }", "only a player"),
        ("{ frame = 0, actor = 'player0', command = 'Gret' }", "did you mean `Greet`?"),
        (&"{ frame = 0, actor = 'player0', command = 'Greet' },".repeat(2), "at most one"),
    ] {
        let expect = "expect = [{ frame = 0, actor = 'game', exists = true }]";
        let text = format!("{RULES}{SHOP}[scenario]\nplayers = 1\nsteps = [{steps}]\n{expect}");
        let error = Scenario::<()>::parse(&SourceFile::new("a.toml", text)).err().unwrap();
        assert!(error.to_string().contains(why), "{steps}: {error}");
    }
}

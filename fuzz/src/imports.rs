//! What is asked of every importer, and the targets for sprites and Unreal's files.

use rollgas_cli::{CheckArgs, ImportArgs, check, import};

use crate::aseprite_file::*;
use crate::dice::Dice;
use crate::play::{accepted, check_text};
use crate::texts::{mutate_text, saved_forms};
use crate::{Target, mutate, scratch};

/// Imports the input as the file `name`. What the import writes must pass `rollgas check`.
pub fn imports(name: &str, input: &[u8], mut args: ImportArgs, dice: &mut Dice) -> Option<()> {
    (args.file, args.output) = (scratch::file(name, input), scratch::path("out.toml"));
    args.scale = dice.one_in(8).then(|| dice.pick(&["0.0001", "0.3", "1000"]).parse().unwrap());
    let imported = import(&args).inspect_err(|faults| {
        // An importer names a fault in the user's file, and not in rules that the user never sees.
        assert!(!faults.to_string().contains("the imported rules:"), "{faults}");
        assert!(!args.output.exists());
    });
    check_text(accepted(imported)?);
    let mut game = CheckArgs::default();
    game.game = args.output.display().to_string();
    check::<()>(&game).unwrap();
    Some(())
}

/// The first example below this heading of `docs/import.md`.
pub fn example(heading: &str) -> &'static str {
    let (_, section) = include_str!("../../docs/import.md").split_once(heading).unwrap();
    section.split_once("```text\n").unwrap().1.split_once("```").unwrap().0
}

pub const AIR: Target = Target {
    seeds: || {
        let more = "[Begin Action 0] ; stand\nClsn2: 0\n0,0, 0,0, 0, H\nLoopstart\n\
            Interpolate Offset\nClsn1Default: 2\nClsn1[0] = 0,0, 2,-2\n0,1, 0,0, 2\n-1,0, 0,0, -1\n";
        let jab = example("\n## Animations\n");
        vec![jab.into(), [jab, more, jab].concat().into(), more.replace('\n', "\r").into()]
    },
    mutate: mutate_text,
    run: |input, dice| imports("a.air", input, ImportArgs::default(), dice),
};

pub const ASEPRITE: Target = Target {
    seeds: || {
        let directed = |direction| {
            let origin = slice("origin", &[[0, 4, 20, 4, 10, 1, 2]]);
            let tags = tags(&[("é", [0, 2], direction, 3), ("B", [1, 1], direction, 0)]);
            sprite(&[100, 200, 400], &[tags, slice("Slice 1", &[[0, 1, 1, 2, 2]]), origin])
        };
        let all = [FORWARD, REVERSE, PING_PONG, PING_PONG_REVERSE].map(directed);
        [vec![jab(), sprite(&[40; 2], &[])], all.into()].concat()
    },
    // Each part starts with its size, so a change that keeps the length gets furthest.
    mutate: |input, dice| {
        let mut changed = input.to_vec();
        mutate::words(changed.get_mut(dice.below(2)..).filter(|it| it.len() >= 8)?, dice);
        Some(changed)
    },
    run: |input, dice| {
        let mut args = ImportArgs::default();
        args.tick_rate = dice.one_in(4).then(|| *dice.pick(&[1, 1000]));
        imports("a.ase", input, args, dice)
    },
};

pub const CSV: Target = Target {
    seeds: || {
        let curves =
            "sep=,\nCurves\n\n,5,1,2.5\nHero.Power,50,10,\nUnused,,,\nFlat,-1,\"-1\",1e3\n";
        let attributes =
            "---,BaseValue,MinValue,bCanStack\nSet.Health,100.000000,0,False\nMana,,,\n";
        [example("# Importing\n"), curves, attributes].into_iter().flat_map(saved_forms).collect()
    },
    mutate: mutate_text,
    run: |input, dice| imports("a.csv", input, ImportArgs::default(), dice),
};

const TAG_LIST: &str = r#"[/Script/GameplayTags.GameplayTagsSettings]
!GameplayTagList=ClearArray
+GameplayTagRedirects=(OldTagName="A",NewTagName="B")
; A comment
+GameplayTagList=(DevComment="a \"quote\"",Tag="State.Dead")
gameplaytaglist = ( Tag = État.Brûlé )
+GameplayTagList=(Tag="Weapon.AK-47",DevComment="")
-GameplayTagList=(Tag="Removed")
+RestrictedGameplayTagList=(bAllowNonRestrictedChildren=True,Tag="Core")
"#;

pub const INI: Target = Target {
    seeds: || vec![TAG_LIST.into()],
    mutate: mutate_text,
    run: |input, dice| imports("a.ini", input, ImportArgs::default(), dice),
};

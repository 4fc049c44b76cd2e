use proptest::prelude::*;
use rollgas::math::Angle;
use rollgas::{Catalog, Diagnostics, Frame, Frames, InputLog, Pad, Player, SourceFile};

const HEADER: &str = "frame,player,move_x,move_y,buttons";

fn catalog() -> Catalog {
    let rules = r#"game = { buttons = ["Light", "Roll", "=A,\"1\""], aliases.Dodge = "Roll" }"#;
    Catalog::parse(rules).unwrap()
}

fn parse(text: &str) -> Result<InputLog, Diagnostics> {
    InputLog::parse(&SourceFile::new("log.csv", text), &catalog())
}

#[test]
fn a_row_holds_until_that_players_next() {
    let log = parse(&format!("{HEADER}\n2,0,127,-5,Light\n4,0,0,0,\n7,2,1,0,")).unwrap();
    let held = Pad::default().stick(127, -5).holding(catalog().id("Light").unwrap());
    let pads = [1, 2, 3, 4].map(|frame| log.pad(Frame(frame), Player(0)));
    assert_eq!(pads, [Pad::default(), held, held, Pad::default()]);
    assert_eq!((log.players(), log.frames()), (3, Frames(8)));
    let sticks: Vec<_> = log.inputs::<()>(Frame(7)).map(|input| input.pad.move_x).collect();
    assert_eq!(sticks, [0, 0, 1]);
}

#[test]
fn every_way_of_saving_a_log_reads_the_same() {
    let clean = parse(&format!("{HEADER}\n0,0,-5,0,Light|Roll\n1200,1,0,0,\n")).unwrap();
    for text in [
        "\u{feff}Buttons;Move Y;MOVE_X;Player;Frame\r\n;0;0;1;1.200\r\nroll | LIGHT;0;−5;0;0\r\n",
        "My match\n\nframe,player,move_x,move_y,buttons,note\n0,0,-5.0,0,Dodge|light,hi\n\"1,200\",1,0,0,,",
        "frame\tplayer\tmove_x\tmove_y\tbuttons\n0\t0\t-5\t0\tLight|Roll\n0\t0\t-5\t0\tRoll|Light\n1200\t1\t0\t0\t",
    ] {
        assert_eq!(parse(text).unwrap(), clean, "{text}");
    }
}

#[test]
fn each_fault_is_named_with_its_line() {
    let rows = [
        ("0,0,128,0,", "from -127 to 127"),
        ("0,0,0,0.5,", "`0.5` is not a whole number"),
        ("-1,0,0,0,", "from 0 to 5183999"),
        ("99999999999,0,0,0,", "from 0 to 5183999"),
        ("0,64,0,0,", "from 0 to 63"),
        ("0,0,0,0,Lihgt", "did you mean `Light`?"),
        ("0,,0,0,", "empty"),
    ];
    let body = rows.map(|(row, _)| row).join("\n");
    let report = parse(&format!("{HEADER}\n{body}\n5,0,1,0,\n5,0,2,0,")).unwrap_err();
    let causes = rows.iter().map(|(_, cause)| *cause).chain(["frame 5 on line 9"]);
    assert_eq!(report.len(), 8);
    for ((fault, cause), line) in report.iter().zip(causes).zip([2, 3, 4, 5, 6, 7, 8, 10]) {
        assert!(fault.to_string().contains(cause) && fault.line() == Some(line), "{fault}");
    }
    for (text, cause) in [
        (HEADER.to_owned(), "no rows"),
        ("frame,player,move_x,buttons\n0,0,0,".to_owned(), "no column `move_y`"),
        (format!("{HEADER},aim_yawn\n0,0,0,0,,9"), "did you mean `aim_yaw`?"),
        (format!("{HEADER},aim_yaw\n0,0,0,0,,16384"), "-360 to 360"),
        (format!("{HEADER},raw\n0,0,1,0,,0x000000000000000080000000"), "this row's pad"),
    ] {
        assert!(parse(&text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn csv_has_only_the_columns_it_needs_and_no_formulas() {
    let catalog = catalog();
    let mut aimed = Pad::default().holding(catalog.id("=A,\"1\"").unwrap());
    aimed.aim_yaw = -Angle::QUARTER;
    let mut log = InputLog::new(2);
    log.push([aimed]);
    (0..3).for_each(|_| log.push([aimed, Pad::disconnected()]));
    let cell = r#""'=A,""1""""#;
    let rows = format!("0,0,0,0,{cell},-90,\n0,1,0,0,,,\n1,1,0,0,,,1\n3,0,0,0,{cell},-90,\n");
    assert_eq!(log.to_csv(&catalog), format!("{HEADER},aim_yaw,disconnected\n{rows}"));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn any_pads_come_back_exactly(frames in prop::collection::vec(any::<([u8; 12], bool)>(), 1..20)) {
        let mut log = InputLog::new(3);
        for (bytes, plain) in frames {
            let any: Pad = rollgas::bytemuck::pod_read_unaligned(&bytes);
            let mut named = Pad::default().keys(plain, true, false, plain);
            (named.aim_yaw, named.aim_pitch) = (any.aim_yaw, any.aim_pitch);
            log.push([named, if plain { named } else { any }]);
        }
        prop_assert_eq!(parse(&log.to_csv(&catalog())), Ok(log));
    }
}

use proptest::prelude::*;

use super::*;

fn parse(text: &str) -> Result<CsvTable, Diagnostics> {
    CsvTable::parse(&SourceFile::new("log.csv", text), "frame")
}

fn last_number(text: &str) -> Result<Num, Diagnostics> {
    let table = parse(text)?;
    table.number(table.rows().last().unwrap(), 1)
}

#[test]
fn every_way_of_saving_a_table_reads_the_same() {
    for (text, lines) in [
        ("frame,move_x\n0,a\n5,\n", [2, 3]),
        ("sep=;\r\nFrame;Move X;;\r\n0;a;;\r\n;;;\r\n5;", [3, 5]),
        ("\"Frame data, 12\n\nMOVEX\tFRAME\n\n\n a \t0\n \n\t5\t\n\n", [6, 8]),
        (",\"frame\", \"move_x\"\n,\"0\n\", \"a\"\n,5,\"\"\n", [2, 4]),
    ] {
        let table = parse(text).unwrap();
        let [frame, x] = ["frame", "move_x"].map(|name| table.column(name).unwrap());
        let rows: Vec<_> = table.rows().map(|r| (r.line(), r.cell(frame), r.cell(x))).collect();
        assert_eq!(rows, [(lines[0], "0", "a"), (lines[1], "5", "")], "{text}");
        assert_eq!(table.columns().len(), 2);
    }
}

#[test]
fn a_broken_table_is_refused_with_its_lines() {
    for (text, lines, cause) in [
        ("time,x\n1,2", &[None][..], "column `frame`"),
        ("title\nframe,move_x,Move X", &[Some(2)], "two columns named `Move X`"),
        ("frame,x\n1\n\n1,2\n1,2,3", &[Some(2), Some(5)], "cell 3, `3`, has no name"),
        ("frame,x\n1,\"a\n2,b\n", &[Some(2)], "never closed"),
    ] {
        let report = parse(text).unwrap_err();
        assert_eq!(report.iter().map(Diagnostic::line).collect::<Vec<_>>(), lines);
        assert!(report.to_string().contains(cause), "{report}");
    }
}

#[test]
fn an_ambiguous_number_is_read_only_when_the_table_shows_its_meaning() {
    for text in ["frame,x\n0,1.125", "frame;x\n0;0,5\n1;1,125", "frame;x\n0;0.5\n1;1.125"] {
        assert_eq!(last_number(text), Ok(Num::ratio(9, 8)), "{text}");
    }
    assert_eq!(last_number("frame\tx\n0\t0,5\n1\t1.125"), Ok(Num::from_int(1125)));
    for text in ["frame,x\n\n0,\"1,125\"", "frame;x\n\n0;1.125", "frame\tx\n\n0\t1.125"] {
        let error = last_number(text).unwrap_err().to_string();
        assert!(error.contains("log.csv:3") && error.contains("column `x`"), "{error}");
        assert!(error.contains("write `1125` or"), "{error}");
    }
}

proptest! {
    #[test]
    fn any_text_gives_rows_in_order_or_placed_errors(body in "[01,;.\" \n\té−\u{feff}]{0,30}") {
        match parse(&format!("frame,x\n{body}")) {
            Ok(table) => {
                prop_assert!(table.rows().map(|row| row.line()).is_sorted_by(|a, b| a < b));
                for row in table.rows() {
                    if let Err(report) = table.number(row, 1) {
                        prop_assert_eq!(report.iter().next().unwrap().line(), Some(row.line()));
                    }
                }
            }
            Err(report) => prop_assert!(report.iter().all(|error| error.line() > Some(1))),
        }
    }
}

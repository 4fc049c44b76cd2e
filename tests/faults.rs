//! Cases in which two features meet. Each file opens with the rule that it tests.

use rollgas::scenario::{self, Scenario};

macro_rules! kinds {
    ($($test:ident: $folder:literal,)*) => {$(
        #[test]
        fn $test() {
            let files = scenario::find(concat!("tests/scenarios/faults/", $folder)).unwrap();
            let run = |file| Scenario::<()>::load(file)?.run();
            let faults: Vec<_> = files.iter().filter_map(|it| Some(run(it).err()?.to_string())).collect();
            assert!(faults.is_empty(), "{}", faults.join("\n\n"));
        }
    )*};
}

kinds! {
    effects: "effects",
    fighters: "fighters",
    full_tables: "full-tables",
    hits: "hits",
    input: "input",
    kits: "kits",
    lifecycle: "lifecycle",
    numbers: "numbers",
    space: "space",
}

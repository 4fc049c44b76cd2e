//! Faults in the tables of match flow.

use crate::*;

fn faults(rules: &str) -> String {
    Catalog::parse(rules).expect_err(rules).to_string()
}

#[test]
fn a_faulty_mode_pawn_or_item_is_refused_by_name() {
    for (rules, message) in [
        ("[modes.M]\npawn = \"Troper\"", "did you mean `Trooper`"),
        ("[modes.M]\nscore_limt = 3", "did you mean `score_limit`"),
        ("[modes.M]\nphases = [\"Wave\"]", "`Wave` is not a phase"),
        ("[modes.M]\nend_phase = \"Ovre\"", "did you mean `Over`"),
        ("[modes.M]\nteams = 0", "at least one team"),
        ("[modes.M]\nscore_limit = 0", "more than 0"),
        ("[modes.M]\ntime_limit = 0", "time_limit"),
        ("[modes.M]\nfriendly_fire = -1", "friendly_fire"),
        ("[modes.M]\nspawn_effects = [\"Rest\"]", "did you mean `Reset`"),
        ("[modes.M]\nbots = { kind = \"Bot\", fill = 65 }", "fill"),
        ("[limits]\nactors = 4\n[modes.M]\nbots = { kind = \"Bot\", fill = 5 }", "needs 5 actors"),
        ("[modes.M]\nactors = [{ kind = \"Bott\" }]", "did you mean `Bot`"),
        ("[modes.M]\nspawn_points = [{ team = 255 }]", "from 0 to 254"),
        ("[modes.M]\nteams = 2\nspawn_points = [{ team = 0 }]", "team 1 has no spawn point"),
        ("[pawns.P]\nitems = [\"Gun\"]", "unknown item `Gun`"),
        ("[items.Gun]\nmagazine = \"Rounds\"", "unknown tag `Rounds`"),
        ("[items.Gun]\nreload = \"Reload\"", "unknown ability `Reload`"),
        ("[items.next]", "cannot be called `next`"),
        ("[abilities.A]\non_activate = [{ load_mode = \"M\" }]", "unknown mode `M`"),
        (
            "[ability_sets.S]\nabilities = [{ ability = \"Over\", input = \"Fire\" }]",
            "a phase belongs",
        ),
    ] {
        let said = faults(&format!("{RULES}{rules}"));
        assert!(said.contains(message), "{rules}\n{said}");
    }
}

#[test]
fn a_death_that_could_fail_is_refused() {
    for (rules, message) in [
        (
            RULES.replace("Death.triggers", "Death.cooldown = 5\nDeath.triggers"),
            "cannot be refused",
        ),
        (
            RULES.replace("Death.triggers", "Death.blocked_by = [\"State\"]\nDeath.triggers"),
            "cannot be refused",
        ),
        (RULES.replace("dead_tag = \"State.Dead\",", ""), "needs a `dead_tag`"),
        ("[modes.M]\nrespawn_time = 5".to_owned(), "needs a `[death]` table"),
    ] {
        assert!(faults(&rules).contains(message), "{message}: {}", faults(&rules));
    }
}

#[test]
fn a_mode_that_can_never_score_gets_a_warning() {
    let warns = |tag| {
        let catalog = catalog(&[DUEL, &format!("scoring = ['{tag}']")]);
        format!("{:?}", catalog.warnings()).contains("nothing grants the required tag")
    };
    assert_eq!(["Message.Kill", "Phase.Playing"].map(warns), [true, false]);
}

//! The ability bar, statuses and tooltips. The values follow from the rules of `heroes`.

use super::*;

/// Bulwark, 4 m from a Cinder who stands still.
fn bulwark() -> Screen {
    let mut screen = Screen::open(&["--game", "heroes", "--view", "training"]);
    screen.0.run_steps(2);
    screen
}

impl Screen {
    #[track_caller]
    fn hover(&mut self, label: &str) {
        self.0.get_by_label_contains(label).hover();
        self.0.run_steps(2);
    }
}

#[test]
fn a_spell_shows_its_key_level_cooldown_and_status() {
    let mut screen = bulwark();
    assert!(screen.shows("Aegis, key K, level 1") && !screen.shows("ready in"));
    screen.tap(Key::Space);
    screen.0.key_down(Key::K);
    screen.tap(Key::Period);
    assert!(screen.shows("Aegis, key K, level 1, ready in 9 s"));
    screen.hover("Status: Aegis");
    assert!(screen.shows("bursts if it breaks") && screen.shows("From Bulwark, absorbs 100, 4 s"));
    screen.tap(Key::Space);
    screen.0.run_steps(16);
    assert!(screen.shows("Aegis, key K, level 1, ready in") && !screen.shows("Status: Aegis"));
}

#[test]
fn a_tooltip_previews_a_spell_on_the_nearest_enemy_and_changes_nothing() {
    let mut screen = bulwark();
    screen.tap(Key::Space);
    let before = screen.sim().checksum();
    screen.hover("Quake, key U");
    for line in [
        "Hurt and stun the enemies around you",
        "Level 1, 50 Mana, cooldown 8 s",
        "60 Damage to Cinder",
        "Stunned on Cinder, 1 s",
        "Cinder: Health 450 → 390",
    ] {
        assert!(screen.shows(line), "{line}");
    }
    assert_eq!(screen.sim().checksum(), before);
}

#[test]
fn a_key_goes_through_the_tooltips_and_then_closes_them() {
    let mut screen = bulwark();
    for line in
        ["40 Damage", "absorbs 100, 4 s", "Taunted on Cinder, 1.5 s", "60 Damage", "Bastion on"]
    {
        assert!(!screen.shows(line), "{line}");
        screen.tap(Key::F2);
        assert!(screen.shows(line), "{line}");
    }
    screen.tap(Key::F2);
    assert!(!screen.shows("Level 1"));
}

#[test]
fn each_person_has_a_bar_with_their_own_keys() {
    let mut screen = Screen::open(&["--game", "heroes", "--mode", "Training", "--view", "play"]);
    screen.click("A second player");
    assert!(screen.shows("Mace, key J") && screen.shows("Fireball, key 2, level 1, charges 2"));
    screen.tap(Key::Num2);
    assert!(screen.shows("Fireball, key 2, level 1, charges 1"));
}

#[test]
fn rules_that_name_no_ability_have_no_bar() {
    let screen = Screen::open(&["--game", RULES, "--view", "training"]);
    assert!(screen.shows("Move") && !screen.shows(", key J") && !screen.shows("Tooltips"));
}

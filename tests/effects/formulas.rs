//! Every operator and function, and how results are rounded.

use rollgas::Output;

use crate::arena::*;

fn with_formula(formula: &str) -> String {
    format!(
        "tags = ['State.Wet', 'Score']
         attributes = {{ V = {{}}, Seven.base = 7 }}
         curves.Ramp = [[0, 0], [10, 5]]
         effects.E.modifiers = [{{ attribute = 'V', op = 'override', value = '{formula}' }}]"
    )
}

#[test]
fn formulas_give_what_a_designer_would_work_out_by_hand() {
    let cases = [
        ("1 + 2 * 3 - 8 / 4", "5"),
        ("-(1 + 2) * -target.Seven", "21"),
        ("1 - 5 * 0.2", "0"),
        ("2 / 3", "0.6666666667"),
        ("-2 / 3", "-0.6666666667"),
        ("1 / 3 * 3", "1"),
        ("0.1 + 0.2 == 0.3", "1"),
        ("(1 < 2) + (2 <= 2) + (3 > 2) + (2 >= 3) + (1 != 1)", "3"),
        ("(1 && 0) + 2 * (0 || 5) + 4 * !0", "6"),
        ("floor(100 * 0.29)", "29"),
        ("ceil(100 * 0.07)", "7"),
        ("floor(-1.5) + 10 * ceil(-1.5)", "-12"),
        ("round(2.5) + 10 * round(-2.5)", "-27"),
        ("abs(-3) + min(4, 2, 9) + max(1, 10)", "15"),
        ("clamp(15, 0, 10) + clamp(-1, 2, 10)", "12"),
        ("if(level, 1, 2) + if(1 - 10 * 0.1, 10, 20)", "21"),
        ("curve(Ramp, 3) + curve(Ramp, -9) + curve(Ramp, 99)", "6.5"),
        ("has(target, State) + 2 * has(game, State) + stat(source, Score)", "1"),
        ("game.Seven", "7"),
        ("hit.falloff * hit.material * hit.team * hit.scaling * hit.factor + hit.distance", "1"),
        ("0 / 0", "0"),
        ("min(1 / 0, 99) + max(-1 / 0, -9)", "90"),
    ];
    for (formula, result) in cases {
        println!("{formula}");
        arena(&with_formula(formula)).tag(A, "State.Wet").apply(A, "E").after(0).is(A, "V", result);
    }
}

#[test]
fn random_numbers_cover_their_range_and_stay_in_it() {
    let mut it = arena(&with_formula("random(2, 5)"));
    for frame in 0..100 {
        it.apply(A, "E").after(frame);
    }
    let drawn = it.outputs(|output| match output {
        Output::Attribute { new, .. } => Some(new),
        _ => None,
    });
    assert!(drawn.iter().all(|(_, value)| (num(2)..=num(5)).contains(value)));
    assert!((2..5).all(|whole| drawn.iter().any(|(_, value)| value.to_int() == whole)));
}

#[test]
fn ten_tenths_leave_exactly_nothing() {
    let mut it = arena(
        "attributes.Health.base = 1
         effects.Chip = { duration = 9, period = 1, modifiers = [{ attribute = 'Health', value = -0.1 }] }",
    );
    it.apply(A, "Chip").after(9).is(A, "Health", 0);
}

//! The odds against known ones, and the roller against the odds.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::cases::read_cases;
use crate::{
    console::Console,
    engine::State,
    formula::{
        Value,
        dice::{Odds, Roll},
    },
};

fn dice(formula: &str) -> Value {
    State::default().rollable(formula).unwrap_or_else(|fault| panic!("{formula}: {fault}"))
}

fn odds(formula: &str) -> Odds {
    Odds::of(&dice(formula)).unwrap_or_else(|fault| panic!("{formula}: {fault}"))
}

fn chance(odds: &Odds, outcome: &str) -> f64 {
    odds.outcomes.iter().find(|(value, _)| value.to_string() == outcome).map_or(0.0, |(_, chance)| *chance)
}

const WITH_LET: [&str; 6] = [
    "let(r, 2d6, if(r >= 10, 'full', if(r >= 7, 'partial', 'miss')))",
    "let(r, 3d6, count(faces(r), it == 6) + max(faces(r)))",
    "let(a, 1d6, let(b, 1d6, if(a == b, a * 4, a + b)))",
    "sum(faces(3d6!kh2), it * it, it > 1, -1)",
    "1d6 > 3 and 6 / 1d3 > 2",
    "4d4r1!>=4min2dh1dl1cs>2",
];

#[test]
fn odds_match_the_cases() {
    for case in read_cases("dice-odds.json") {
        let formula = case["formula"].as_str().unwrap();
        let (odds, wanted) = (odds(formula), case["p"].as_object().unwrap());
        assert!((odds.mean().unwrap() - case["mean"].as_f64().unwrap()).abs() < 1e-9, "{formula}");
        let number = |value: &Value| value.number().unwrap().to_f64();
        assert_eq!(Some(number(&odds.outcomes[0].0)), case["min"].as_f64(), "{formula}");
        assert_eq!(odds.outcomes.last().map(|(value, _)| number(value)), case["max"].as_f64(), "{formula}");
        for (outcome, wanted) in wanted {
            let found =
                odds.outcomes.iter().find(|(value, _)| (number(value) - outcome.parse::<f64>().unwrap()).abs() < 1e-9);
            assert!(
                (found.map_or(0.0, |(_, chance)| *chance) - wanted.as_f64().unwrap()).abs() < 1e-9,
                "{formula}: {outcome}"
            );
        }
    }
}

#[test]
fn a_total_alone_comes_of_the_same_throws() {
    let selects = ["", "kh3", "kl3", "kh1", "dl1dh1", "kh0", "kh9", "dl2"];
    for formula in (1..=5).flat_map(|count| selects.map(|select| format!("{count}d6{select} - 2d4kl1"))) {
        let [mut one, mut other] = [(); 2].map(|()| ChaCha8Rng::seed_from_u64(1));
        for dice in std::iter::repeat_n(&dice(&formula), 20) {
            assert_eq!(Roll::total(dice, &mut one).unwrap(), Roll::new(dice, &mut other).unwrap().total, "{formula}");
        }
    }
}

#[test]
fn let_reads_one_roll_many_times() {
    let named = odds(WITH_LET[0]);
    assert!(
        (chance(&named, "full") - 6.0 / 36.0).abs() < 1e-12 && (chance(&named, "partial") - 15.0 / 36.0).abs() < 1e-12
    );
    assert!((chance(&odds(WITH_LET[1]), "9") - 1.0 / 216.0).abs() < 1e-12);
    assert_eq!(odds("let(r, 4d6, r - r)").outcomes.len(), 1);
}

#[test]
fn the_roller_agrees_with_the_odds_and_the_printed_formula_with_itself() {
    const ROLLS: usize = 2_000;
    let cases = read_cases("dice-odds.json");
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for formula in cases.iter().map(|case| case["formula"].as_str().unwrap()).chain(WITH_LET) {
        let (value, odds) = (dice(formula), odds(formula));
        assert_eq!(dice(&value.to_string()), value, "{formula} prints as {value}");
        let mut counts = vec![0; odds.outcomes.len()];
        for _ in 0..ROLLS {
            let total = Roll::new(&value, &mut rng).unwrap().total;
            let total = total.number().map_or(total, Value::from);
            counts[odds
                .outcomes
                .iter()
                .position(|(value, _)| *value == total)
                .unwrap_or_else(|| panic!("{formula} rolled {total}"))] += 1;
        }
        // Kolmogorov's bound, which a fair roller passes 9,999 times in 10,000.
        let (mut seen, mut expected) = (0.0, 0.0);
        for (count, (_, chance)) in counts.iter().zip(&odds.outcomes) {
            (seen, expected) = (seen + f64::from(*count) / ROLLS as f64, expected + chance);
            assert!((seen - expected).abs() < 2.23 / (ROLLS as f64).sqrt(), "{formula}");
        }
    }
}

#[test]
fn a_seed_gives_the_same_rolls_everywhere() {
    let mut console = Console::new(Some(7));
    let rolls = ["4d6kh3 + 2", "2d4r1!", "3dF"].map(|formula| console.roll(&dice(formula)).unwrap().to_string());
    assert_eq!(rolls, ["4d6kh3+2: [(1), 1, 2, 2] = 7", "2d4r1!: [2, 3] = 5", "3dF: [-1, 1, -1] = -1"]);
}

#[test]
fn explosions_stop_at_the_limit() {
    let roll = Console::new(Some(0)).roll(&dice("2d1!")).unwrap();
    assert_eq!((roll.total, roll.terms[0].dice.len()), (20.into(), 20));
    assert_eq!(odds("2d6!kh1").outcomes.last().unwrap().0, 6.into());
    assert_eq!(odds("2d6!!kh1").outcomes.last().unwrap().0, 60.into());
}

#[test]
fn odds_that_cannot_be_had_say_why() {
    for (formula, why) in [
        ("6 / (1d2 - 1)", "zero"),
        ("(1d3 - 2)d6", "number of dice"),
        ("1d1000000000", "too many"),
        ("1000d1000", "too many"),
    ] {
        assert!(Odds::of(&dice(formula)).unwrap_err().message().contains(why), "{formula}");
    }
    assert_eq!(odds("if(1d6 > 6, 1 / 0, 2)").outcomes[0].0, 2.into());
}

#[test]
fn any_text_is_a_value_or_an_error_with_its_letters_marked() {
    #[rustfmt::skip]
    let pieces = [
        "1", "0", "2.5", "99999999999", "d", "d6", "3d6", "dF", "d{", "}", "kh", "r", "!", "cs", "min", "max", "(", "(", ")", ")", "[", "]", ",", ".", "+", "-",
        "*", "/", "%", "^", "&", "<", "=", " ", " ", "'", "é", "敏", "x", "it", " and ", "not ", "if(", "let(x,", "sum(", "faces(", "round(", "text(", "date(",
        "mean(", "first(", "join(", "dice_times(", "#", "@",
    ];
    let (state, mut rng, mut values) = (State::default(), ChaCha8Rng::seed_from_u64(2), 0);
    for _ in 0..30_000 {
        let text: String = (0..rng.random_range(1..9)).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
        match state.evaluate(&text) {
            Value::Error(fault) => assert!(fault.span().is_none_or(|span| text.get(span.range()).is_some()), "{text}"),
            value => values += usize::from(Roll::new(&value, &mut rng).is_ok()),
        }
    }
    assert!(values > 500);
}

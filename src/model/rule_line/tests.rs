use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::*;
use crate::model::{Json, Member};

#[test]
fn lines_say_every_property() {
    for (line, wanted) in [
        ("guard + 2 as magic when worn", json!({"target": "guard", "value": 2, "type": "magic", "when": "worn"})),
        ("guard - load / 2 + 1", json!({"target": "guard", "value": "-load / 2 + 1"})),
        ("size: 'when large'", json!({"target": "size", "value": "'when large'"})),
        (
            "@two-handed.hit * 1.5 off",
            json!({"target": "@two-handed.hit", "op": "multiply", "value": 1.5, "active": false}),
        ),
        (
            "=pick & '_save' at least 1d6! as =kind",
            json!({"target": "=pick & '_save'", "op": "at_least", "value": "1d6!", "type": "=kind"}),
        ),
        (
            "id = priority + from when off priority -2",
            json!({"target": "id", "op": "set", "value": "priority + from", "when": "off", "priority": -2}),
        ),
        (
            r#"gear[old rope].kinds append ["a"] from gear named "Rope's end" id end tags a, b c extra {"note":1}"#,
            json!({"id": "end", "label": "Rope's end", "source": "gear", "target": "gear[old rope].kinds",
                "op": "append", "value": ["a"], "tags": ["a", "b c"], "note": 1}),
        ),
    ] {
        let parsed = RuleLine::parse(line).unwrap();
        assert_eq!(serde_json::to_value(Json::of(parsed.spec())).unwrap(), wanted);
        assert_eq!(parsed.to_string(), line);
    }
    assert_eq!(RuleLine::parse("guard+2 WHEN a AS b").unwrap().to_string(), "guard + 2 as b when a");
    assert!(RuleLine::parse("guard is 10 + might").unwrap().is_formula());
}

#[test]
fn faults_mark_their_letters() {
    for (line, marked, said) in [
        ("guard plus 2", "plus", "an operator must follow"),
        ("guard + 2 when", "", "before it gives a condition"),
        ("guard + 2 priority high", "high", "not a whole number"),
        ("guard + 2 as a as b", "as", "twice"),
        ("guard + 2 off wen x", "wen", "did you mean `when`"),
        ("guard + 2 named \"Ward", "\"Ward", "never closed"),
        ("guard is 2 when x", "when", "a formula has no"),
    ] {
        let fault = RuleLine::parse(line).unwrap_err();
        assert_eq!(fault.at.text(), Some(marked), "{line}");
        assert!(fault.to_string().contains(said), "{fault}");
    }
}

fn noise(chance: &mut ChaCha8Rng) -> String {
    const BITS: [&str; 36] = [
        " ", " ", " ", "a", "сила", "2", "1d6", "d", "+", "-", "=", ":", "&", "(", ")", "[", "]", "{", "\"", "'", "`",
        "\\", "\n", ",", ".", "@", "#", "×", "as", "when", "off", "is", "tags", "extra", "not", "true",
    ];
    (0..chance.random_range(0..7)).map(|_| BITS[chance.random_range(0..BITS.len())]).collect()
}

#[test]
fn any_modifier_reads_back_and_any_text_is_survived() {
    let chance = &mut ChaCha8Rng::seed_from_u64(4);
    let maybe = |chance: &mut ChaCha8Rng| chance.random_bool(0.4).then(|| noise(chance));
    for _ in 0..4000 {
        let spec = ModifierSpec {
            id: maybe(chance),
            label: maybe(chance),
            source: maybe(chance).map(Into::into),
            target: noise(chance).into(),
            op: Operation::ALL.get(chance.random_range(0..12)).copied(),
            amount: Json::of_formula(&noise(chance)),
            stacking_type: maybe(chance).map(Into::into),
            when: maybe(chance).map(|text| Json::of_formula(&text)),
            priority: chance.random_range(-1..2),
            active: chance.random_bool(0.2).then_some(false),
            tags: [maybe(chance), maybe(chance)].into_iter().flatten().collect(),
            unknown: maybe(chance).map(|key| Json::object(vec![Member::new(&key, true.into())])).unwrap_or_default(),
        };
        let line = RuleLine::Modifier(spec);
        let text = line.to_string();
        assert!(!text.contains('\n'));
        assert_eq!(RuleLine::parse(&text).ok(), Some(line), "{text}");

        let broken = format!("{}{}", &text[..text.floor_char_boundary(chance.random_range(0..40))], noise(chance));
        if let Err(fault) = RuleLine::parse(&broken) {
            assert!(fault.at.text().is_some(), "{broken}");
        }
    }
}

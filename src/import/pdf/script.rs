//! What a field's scripts say about it. Only Acrobat's stock calls are recognised, as text; nothing is run.

use hayro::hayro_syntax::object::{Dict, Object};

use super::widgets::text;

#[derive(Default)]
pub struct Script {
    /// The number of decimals, if the field is formatted as a number.
    pub decimals: Option<usize>,
    pub total: Option<Total>,
    /// It has a script that is neither of those.
    pub has_other: bool,
}

/// A field that is worked out from others, by their names.
pub struct Total {
    pub operation: Operation,
    pub fields: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Sum,
    Product,
    Average,
    Least,
    Greatest,
}

impl Script {
    /// From a widget and its ancestors.
    pub(super) fn of(lineage: &[Dict<'_>]) -> Self {
        let mut script = Self::default();
        for events in lineage.iter().filter_map(|node| node.get::<Dict>("AA")) {
            for code in events.keys().filter_map(|event| text(events.get::<Dict>(&*event)?.get::<Object>("JS")?)) {
                let code = code.trim().trim_end_matches(';');
                let call =
                    code.strip_suffix(')').filter(|call| !call.contains(';')).and_then(|call| call.split_once('('));
                match call {
                    Some(("AFNumber_Format", arguments)) => {
                        script.decimals = arguments.split(',').next().and_then(|first| first.trim().parse().ok());
                    }
                    Some(("AFNumber_Keystroke", _)) => {}
                    Some(("AFSimple_Calculate", arguments)) if let Some(total) = Total::parse(arguments) => {
                        script.total = Some(total);
                    }
                    _ => script.has_other |= !code.is_empty(),
                }
            }
        }
        script
    }
}

impl Total {
    /// `"SUM", new Array("a", "b")`, or `"SUM", "a, b"`.
    fn parse(arguments: &str) -> Option<Self> {
        let mut quoted = arguments.split('"').skip(1).step_by(2);
        let operation = match quoted.next()? {
            "SUM" => Operation::Sum,
            "PRD" => Operation::Product,
            "AVG" => Operation::Average,
            "MIN" => Operation::Least,
            "MAX" => Operation::Greatest,
            _ => return None,
        };
        let fields: Vec<_> = quoted.flat_map(|names| names.split(',')).map(|name| name.trim().to_owned()).collect();
        (!fields.is_empty()).then_some(Self { operation, fields })
    }
}

impl Operation {
    pub(super) fn formula(self, ids: &[&str]) -> String {
        match self {
            Self::Sum => ids.join(" + "),
            Self::Product => ids.join(" * "),
            Self::Average => format!("({}) / {}", ids.join(" + "), ids.len()),
            Self::Least => format!("min({})", ids.join(", ")),
            Self::Greatest => format!("max({})", ids.join(", ")),
        }
    }
}

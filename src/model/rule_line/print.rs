//! Writing a line that reads back as the same modifier.

use std::fmt;

use super::{IS, RuleLine, SIGNS, parse::Piece};
use crate::model::{Json, JsonKind, ModifierSpec};

impl fmt::Display for RuleLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spec = self.spec();
        f.write_str(&written(Piece::Target, &spec.target))?;
        if self.is_formula() {
            return write!(f, " {IS} {}", formula(&spec.amount));
        }
        let (sign, value) = spec.signed_value();
        write!(f, "{}{sign} {value}", if sign == ":" { "" } else { " " })?;
        let words = |text: &str| written(Piece::Words, text);
        let tags: Vec<_> = spec.tags.iter().map(|tag| written(Piece::Tag, tag)).collect();
        let clauses = [
            ("as", spec.stacking_type.as_ref().map(|word| words(word))),
            ("when", spec.when.as_ref().map(formula)),
            ("priority", (spec.priority != 0).then(|| spec.priority.to_string())),
            ("from", spec.source.as_ref().map(|field| written(Piece::Formula, field))),
            ("named", spec.label.as_ref().map(|label| quoted('"', label))),
            ("id", spec.id.as_deref().map(words)),
            ("tags", (!tags.is_empty()).then(|| tags.join(", "))),
            ("extra", (!spec.unknown.members().is_empty()).then(|| spec.unknown.to_string())),
        ];
        for (word, text) in clauses {
            text.map_or(Ok(()), |text| write!(f, " {word} {text}"))?;
        }
        f.write_str(if spec.active == Some(false) { " off" } else { "" })
    }
}

impl ModifierSpec {
    /// Its operator and value as its line has them.
    pub fn signed_value(&self) -> (&'static str, String) {
        let value = formula(&self.amount);
        let is_no_number = matches!(self.amount.kind, JsonKind::Bool(_)) || value.starts_with(['"', '\'', '[']);
        match value.strip_prefix('-') {
            Some(rest) if self.op.is_none() && is_bare(Piece::Formula, rest) => ("-", rest.to_owned()),
            _ if self.op.is_none() && is_no_number => (":", value),
            _ => (SIGNS.into_iter().find(|(_, op)| *op == self.op).map_or("+", |(sign, _)| sign), value),
        }
    }
}

fn formula(json: &Json) -> String {
    match &json.kind {
        JsonKind::Array(_) | JsonKind::Object(_) => json.to_string(),
        JsonKind::Text(text) if text.starts_with(['[', '{']) => quoted('`', text),
        _ => written(Piece::Formula, &json.formula_text()),
    }
}

fn written(piece: Piece, text: &str) -> String {
    match piece {
        _ if is_bare(piece, text) => text.to_owned(),
        Piece::Words | Piece::Tag => quoted('"', text),
        Piece::Target | Piece::Formula => quoted('`', text),
    }
}

/// Whether the text would be read whole, and no further, without quotes.
fn is_bare(piece: Piece, text: &str) -> bool {
    let starts_well = text.starts_with(|first: char| !first.is_whitespace() && !piece.is_quote(first));
    let ends_before = |next: &str| piece.length(&format!("{text}{next}")) == text.len();
    starts_well && !text.contains(['\n', '\r']) && ends_before(" off")
}

fn quoted(quote: char, text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r");
    format!("{quote}{}{quote}", escaped.replace(quote, &format!("\\{quote}")))
}

//! What may be typed at the cursor of a formula.

use std::{cmp::Reverse, ops::Range};

use indexmap::IndexSet;

use super::colour::pieces;
use crate::{
    app::{fuzzy, selection::example_cell},
    console::show,
    engine::{FieldId, ModProp, Place, Program, Prop, State},
    formula::{Token, TokenKind, Value, fold, same_text},
    model::{FieldKind, first_words},
};

const MOST_OFFERED: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Offer {
    /// What takes the place of the word at the cursor.
    pub text: String,
    /// A field's label, or how a function is written.
    pub about: String,
    /// Whose present value is shown beside it.
    pub cell: Option<(Place, Prop)>,
    pub value: String,
}

/// A text as far as its cursor.
pub struct Typed<'a> {
    text: &'a str,
    /// Without the word at the cursor.
    before: Vec<Token>,
    /// The name or tag that the cursor is in, or an empty stretch.
    pub word: Range<usize>,
    cursor: usize,
}

impl<'a> Typed<'a> {
    pub fn new(text: &'a str, cursor: usize) -> Self {
        let mut before: Vec<_> = pieces(text).into_iter().take_while(|token| token.bytes.start < cursor).collect();
        let is_word =
            |last: &mut Token| last.bytes.end >= cursor && matches!(last.kind, TokenKind::Name | TokenKind::Group);
        let word = before.pop_if(is_word).map_or(cursor..cursor, |word| word.bytes);
        Self { text, before, word, cursor }
    }

    fn said(&self, token: &Token) -> &'a str {
        &self.text[token.bytes.clone()]
    }

    pub fn start(&self) -> &'a str {
        &self.text[self.word.start..self.cursor]
    }

    /// Whether a field's name would make sense at the start of the word.
    pub fn wants_value(&self) -> bool {
        self.before.last().is_none_or(|last| match last.kind {
            TokenKind::Connective => !matches!(self.said(last), "as" | "named" | "id" | "tags" | "priority" | "off"),
            kind => matches!(kind, TokenKind::Sign | TokenKind::Open | TokenKind::Comma),
        })
    }

    /// The brackets that are open at the cursor, the innermost last: the word before each, and what is in it.
    fn calls(&self) -> Vec<(&'a str, &[Token])> {
        let mut open = Vec::new();
        for (at, token) in self.before.iter().enumerate() {
            match token.kind {
                TokenKind::Open => {
                    let name = at.checked_sub(1).map_or("", |name| self.said(&self.before[name]));
                    open.push((name, &self.before[at + 1..]));
                }
                TokenKind::Close => drop(open.pop()),
                _ => {}
            }
        }
        open
    }

    /// How the function whose arguments are being typed is written.
    pub fn usage(&self) -> Option<&'static str> {
        let usage = |name| Program::functions().find(|usage| same_text(function_name(usage), name));
        self.calls().into_iter().rev().find_map(|(name, _)| usage(name))
    }

    /// The best first. `field` is the one whose formula this is.
    pub fn offers(&self, state: &State, field: Option<FieldId>, is_path: bool) -> Vec<Offer> {
        let start = fold(self.start());
        let rank = |offer: &Offer| {
            let text = fold(&offer.text);
            let by_label = start.len() > 1 && offer.cell.is_some() && fold(&offer.about).contains(&*start);
            let score = fuzzy::find(&start, &text).map(|found| found.score).or(by_label.then_some(0))?;
            let length = if start.is_empty() { 0 } else { text.len() };
            Some((!text.starts_with(&*start), !by_label && !text.contains(&*start), Reverse(score), length))
        };
        let candidates = self.candidates(state, field, is_path).into_iter();
        let mut ranked: Vec<_> = candidates.filter_map(|offer| Some((rank(&offer)?, offer))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut seen = IndexSet::new();
        let offers = ranked.into_iter().map(|(_, offer)| offer).filter(|offer| seen.insert(offer.text.clone()));
        let valued = |offer: Offer| Offer { value: value(state, offer.cell).unwrap_or_default(), ..offer };
        offers.take(MOST_OFFERED).map(valued).collect()
    }

    fn candidates(&self, state: &State, field: Option<FieldId>, is_path: bool) -> Vec<Offer> {
        let (program, calls) = (state.program(), self.calls());
        let walked = calls.iter().rev().filter_map(|(name, inside)| {
            let walks = |usage: &str| same_text(function_name(usage), name) && usage.contains("(list,");
            let first = inside.first().filter(|_| Program::functions().any(walks))?;
            program.list(self.said(first)).ok()
        });
        let lists: Vec<_> = walked.chain(field.and_then(|field| list_of(program, field))).collect();
        match (self.start().chars().next(), self.before.last()) {
            (Some('@'), _) => tags(program).into_iter().map(|tag| plain(format!("@{tag}"), "tag")).collect(),
            (Some('#'), _) => {
                let rules = program.template.rules.modifiers.iter();
                let offer = |id, label: Option<&str>| plain(format!("#{id}"), label.unwrap_or("rule"));
                rules.filter_map(|rule| Some(offer(rule.id.as_ref()?, rule.label.as_deref()))).collect()
            }
            (_, Some(last)) if last.kind == TokenKind::Dot => self.members(state, &lists, field),
            _ if calls.last().is_some_and(|(name, inside)| same_text(name, "lookup") && inside.is_empty()) => {
                program.template.rules.tables.keys().map(|name| plain(name, "table")).collect()
            }
            _ if !self.wants_value() => Vec::new(),
            _ => {
                let columns = lists.iter().flat_map(|&list| program.columns(list));
                let fields = program.ids().filter(|&field| program[field].list.is_none());
                let fields = columns.chain(fields).filter(|&field| program[field].kind != FieldKind::Container);
                let functions = Program::functions().filter(|_| !is_path);
                let functions = functions.map(|usage| plain(format!("{}(", function_name(usage)), usage));
                let words = [
                    ("self", "this field", field.is_some()),
                    ("this", "this row", !lists.is_empty()),
                    ("parent", "the row around this one", !lists.is_empty()),
                    ("children", "the rows inside this one", !lists.is_empty()),
                    ("true", "", !is_path),
                    ("false", "", !is_path),
                ];
                let words = words.into_iter().filter(|word| word.2).map(|(word, about, _)| plain(word, about));
                fields.map(|field| of_field(program, field)).chain(functions).chain(words).collect()
            }
        }
    }

    /// What may follow the dot: a list's columns, and properties.
    fn members(&self, state: &State, lists: &[FieldId], own: Option<FieldId>) -> Vec<Offer> {
        let program = state.program();
        let in_path = self.before.iter().rev().take_while(|token| {
            matches!(token.kind, TokenKind::Name | TokenKind::Group | TokenKind::Dot | TokenKind::Bracketed)
        });
        let is_step = |token: &&Token| matches!(token.kind, TokenKind::Name | TokenKind::Group);
        let mut steps = in_path.filter(is_step).map(|token| self.said(token)).collect::<Vec<_>>().into_iter().rev();
        let Some(head) = steps.next() else { return Vec::new() };
        let first = match head {
            _ if head.starts_with('#') => return ModProp::ALL.map(|prop| plain(prop.name(), "property")).into(),
            "this" | "parent" | "children" | "it" => lists.first().copied(),
            "self" => own,
            _ => lists.iter().find_map(|&list| program.column(list, head)).or_else(|| program.find(head)),
        };
        let field = steps.fold(first, |field, step| program.column(field?, step));
        let list = field.filter(|&field| program[field].kind == FieldKind::List);
        let columns = list.into_iter().flat_map(|list| program.columns(list)).map(|column| of_field(program, column));
        let property = |(name, prop)| Offer {
            cell: field.filter(|_| list.is_none()).map(|field| (field.into(), prop)),
            ..plain(name, "property")
        };
        columns.chain(program.properties().filter(|(_, prop)| *prop != Prop::Value).map(property)).collect()
    }
}

/// The list whose columns a field's formulas can name.
pub fn list_of(program: &Program, field: FieldId) -> Option<FieldId> {
    program[field].list.or((program[field].kind == FieldKind::List).then_some(field))
}

fn function_name(usage: &str) -> &str {
    usage.split('(').next().unwrap_or_default()
}

fn plain(text: impl Into<String>, about: &str) -> Offer {
    Offer { text: text.into(), about: about.to_owned(), ..Offer::default() }
}

fn of_field(program: &Program, field: FieldId) -> Offer {
    Offer { cell: Some((field.into(), Prop::Value)), ..plain(&*program[field].id, &program[field].label) }
}

/// Those of fields, of library entries and of rules.
fn tags(program: &Program) -> IndexSet<&str> {
    let (entries, rules) = (program.template.library.rows.values().flatten(), &program.template.rules.modifiers);
    let written = entries.flat_map(|entry| &entry.tags).chain(rules.iter().flat_map(|rule| &rule.tags));
    let of_fields = program.ids().flat_map(|field| &program[field].tags).map(|tag| &**tag);
    of_fields.chain(written.map(String::as_str)).collect()
}

fn value(state: &State, cell: Option<(Place, Prop)>) -> Option<String> {
    let (place, prop) = cell.filter(|(place, _)| state.program()[place.field].kind.has_value())?;
    match state.property(example_cell(state, place)?, prop) {
        Value::Error(_) | Value::Blank => None,
        value => Some(first_words(&show(state, &value), 14)),
    }
}

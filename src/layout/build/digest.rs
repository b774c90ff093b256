//! What a sheet prints, as words in its layout's order: for text that has no boxes. Blanks are left out.

use super::{Builder, OnPaper, reading::Reading};
use crate::{
    engine::{FieldId, Place, State},
    formula::{RowId, Value},
    layout::{
        Layouter, Presentation,
        layouter::title,
        markdown::{Passage, passages},
        pages::check,
        sections::sections,
    },
    model::{
        Blanks, Diagnostic, FieldKind, PrintOptions, Sourced,
        layout::{Look, Node},
    },
};

/// A sheet in words. None of them is markup.
#[derive(Debug)]
pub struct Digest {
    pub title: String,
    pub parts: Vec<Said>,
    pub attribution: String,
    /// Values in error.
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub enum Said {
    Heading(String),
    /// A label and its value. A switch that is on has no value.
    Value(String, String),
    /// The same for one that the layout shows large.
    Stat(String, String),
    Prose(String, Vec<Passage>),
    Row {
        depth: usize,
        name: String,
        cells: Vec<Said>,
    },
}

impl Layouter {
    pub fn digest(
        &mut self,
        state: &State,
        presentation: &Presentation,
        asked: PrintOptions,
    ) -> Result<Digest, Diagnostic> {
        check(state, presentation, &asked)?;
        let options = asked.over(state.print_setup());
        let blank = (options.blanks == Blanks::All).then(|| state.blank_copy());
        let state = blank.as_ref().unwrap_or(state);
        let paper = OnPaper::new(&options, &sections(state.program(), &presentation.plan.nodes));
        let (mut builder, mut parts) = (self.on_paper(state, presentation, paper), Vec::new());
        builder.say_all(&presentation.plan.nodes, presentation.plan.name_field, &mut parts);
        let warnings = builder.warnings.into_iter().collect();
        Ok(Digest { title: title(state, presentation), parts, attribution: presentation.attribution.clone(), warnings })
    }
}

impl Builder<'_> {
    fn say_all(&mut self, nodes: &[Sourced<Node>], name: Option<FieldId>, parts: &mut Vec<Said>) {
        for node in self.shown(nodes) {
            let (place, start) = (node.field.as_ref().and_then(|id| self.find(id)), parts.len());
            let section = place.filter(|&place| matches!(self.kind(place), FieldKind::List | FieldKind::Container));
            match place {
                Some(list) if self.kind(list) == FieldKind::List => {
                    parts.extend(self.listed(list).into_iter().map(|row| self.say_row(node, row.id)));
                }
                Some(place) if section.is_none() => {
                    parts.extend((Some(place.field) != name).then(|| self.say(node, place)).flatten());
                }
                _ => self.say_all(&node.children, name, parts),
            }
            let title = node.title.clone().or_else(|| section.map(|place| label(self.state, node, place)));
            match (title, parts.get(start)) {
                (_, None | Some(Said::Heading(_))) | (None, _) => {}
                (Some(title), _) => parts.insert(start, Said::Heading(title)),
            }
        }
    }

    fn say_row(&mut self, list: &Node, row: RowId) -> Said {
        let (state, info) = (self.state, self.state.row(row));
        let (program, mut cells) = (state.program(), Vec::new());
        for node in &list.children {
            let Some(column) = node.field.as_ref().and_then(|id| program.column(info.list, id)) else { continue };
            let place = Place::in_row(column, row);
            let is_shown = column != program.name_column(info.list) && self.applies(node) && self.is_visible(place);
            if is_shown && self.read(place).has_news(state) {
                cells.extend(self.say(node, place));
            }
        }
        let place = state.row_place(row);
        let name = state.label(place) + if state.is_active(place) { "" } else { " (inactive)" };
        Said::Row { depth: info.depth, name, cells }
    }

    fn say(&mut self, node: &Node, place: Place) -> Option<Said> {
        let (reading, label) = (self.read(place), label(self.state, node, place));
        if let Some(fault) = reading.fault() {
            self.warn(place, fault.message());
        }
        let mut text = text(&reading);
        match (reading.kind, &reading.value) {
            (FieldKind::Media | FieldKind::Button, _) | (_, Value::Bool(false)) => return None,
            (_, Value::Bool(true)) => return Some(Said::Value(label, String::new())),
            _ if text.trim().is_empty() || text == "0 / 0" => return None,
            (FieldKind::Text, _) => return Some(Said::Prose(label, passages(&text))),
            _ => {}
        }
        let badge = node.badge.as_ref().and_then(|id| self.find_beside(place, id)).filter(|it| self.is_visible(*it));
        text.extend(badge.map(|it| self.state.text(it)).filter(|it| !it.is_empty()).map(|it| format!(" ({it})")));
        let marks = node.marks.iter().filter_map(|mark| self.find_beside(place, &mark.field));
        let is_on = |&mark: &Place| self.is_visible(mark) && self.read(mark).level(self.state) > 0.0;
        text.extend(marks.filter(is_on).map(|_| " ●"));
        Some(if node.look == Some(Look::Stat) { Said::Stat(label, text) } else { Said::Value(label, text) })
    }
}

/// A layout may hide a label that its boxes make needless, and words still need it.
fn label(state: &State, node: &Node, place: Place) -> String {
    node.label.clone().filter(|label| !label.trim().is_empty()).unwrap_or_else(|| state.label(place))
}

fn text(reading: &Reading) -> String {
    let value = reading.plain_text();
    reading.limit.as_ref().map_or_else(|| value.to_owned(), |limit| format!("{value} / {}", limit.text))
}

//! Which columns of a list get a place in its table, and how wide they are.

use super::{Builder, Scope, table::Listed};
use crate::{
    engine::{Place, Prop},
    layout::{Align, skin::Role},
    model::{
        FieldKind,
        layout::{LabelAt, Look, Node},
    },
};

/// The narrowest that a column of words gets before columns are moved under the row.
const LEAST_WORDS: f32 = 46.0;
const LEAST_FIRST: f32 = 84.0;
/// The most that a column of numbers is widened by in a roomy table.
const MOST_EASE: f32 = 14.0;
/// No column asks for more than this, however long its text.
const GREEDIEST: f32 = 200.0;

pub(super) struct Column<'n> {
    pub node: &'n Node,
    /// The column itself, in no row.
    pub place: Place,
    pub label: String,
    pub align: Align,
    pub width: f32,
    /// It is under its row only for want of room.
    pub is_crowded_out: bool,
}

pub(super) struct Columns<'n> {
    pub cells: Vec<Column<'n>>,
    /// Shown under the row: notes, details, and the columns for which there was no room.
    pub under: Vec<Column<'n>>,
}

/// What a column would like, and what it can make do with.
struct Want {
    least: f32,
    /// Its claim on the width that is left over.
    share: f32,
}

impl Builder<'_> {
    /// Sizes the columns to what the `sample` rows hold.
    pub(super) fn columns<'n>(
        &mut self,
        node: &'n Node,
        list: Place,
        sample: &[Listed],
        width: f32,
        scope: &Scope<'_>,
    ) -> Columns<'n> {
        let gap = self.style(Role::Row, scope).gap;
        let mut columns = Columns { cells: Vec::new(), under: Vec::new() };
        let mut wants: Vec<Want> = Vec::new();
        let mut left = width + gap;
        let program = self.state.program();
        for node in node.children.iter().map(|child| &child.value) {
            let Some(field) = node.field.as_ref().and_then(|name| program.column(list.field, name)) else { continue };
            if !self.applies(node) || program[field].kind == FieldKind::Button && self.screen.is_none() {
                continue;
            }
            let label = node.label.as_deref().unwrap_or(&program[field].label);
            let label = if node.label_at == Some(LabelAt::Hidden) { "" } else { label }.to_owned();
            let place = Place::from(field);
            let mut column = Column { node, place, label, align: Align::Start, width: 0.0, is_crowded_out: false };
            let is_hidden = match sample {
                [] => program.default(field, Prop::Visible).is_some_and(|visible| !visible.truthy()),
                rows => !rows.iter().any(|row| self.is_visible(Place::in_row(field, row.id))),
            };
            // A form is headed by its row's name. Marks are drawn only in that line.
            let is_heading = wants.is_empty() || field == program.name_column(list.field) || !node.marks.is_empty();
            if is_hidden || self.is_forms(list) && !is_heading || matches!(node.look, Some(Look::Note | Look::Detail)) {
                columns.under.push(column);
                continue;
            }
            let want = self.want(&mut column, wants.is_empty(), sample, scope);
            if want.least + gap > left && !wants.is_empty() {
                columns.under.push(Column { is_crowded_out: true, ..column });
                continue;
            }
            left -= want.least + gap;
            wants.push(want);
            columns.cells.push(column);
        }
        // Numbers and dots are packed tight only where the words need the room.
        let is_snug = |(column, want): &(&Column<'_>, &mut Want)| want.share == 0.0 && column.node.width.is_none();
        let spare = left - wants.iter().map(|want| want.share).sum::<f32>();
        let ease = (spare / wants.len() as f32).clamp(0.0, MOST_EASE);
        for (_, want) in columns.cells.iter().zip(&mut wants).filter(is_snug) {
            want.least += ease;
            left -= ease;
        }
        if let Some(first) = wants.first_mut().filter(|first| first.share == 0.0) {
            first.share = f32::MIN_POSITIVE;
        }
        let shares: f32 = wants.iter().map(|want| want.share).sum();
        for (column, want) in columns.cells.iter_mut().zip(wants) {
            column.width = want.least + left * (want.share / shares);
        }
        columns
    }

    fn want(&mut self, column: &mut Column<'_>, is_first: bool, sample: &[Listed], scope: &Scope<'_>) -> Want {
        let node = column.node;
        let scope = scope.enter(node).with("cell");
        let (header, style) = (self.style(Role::Header, &scope), self.style(Role::Value, &scope));
        let header_word = column.label.split_whitespace().map(|word| self.typesetter.measure(word, &header.text));
        let header_word = header_word.fold(0.0, f32::max) + 0.1;
        let (mut widest, mut has_numbers, mut has_words) = (0.0f32, false, false);
        let mut longest_word = String::new();
        for row in sample {
            let reading = self.read(Place { row: Some(row.id), ..column.place });
            let own = match node.look {
                Some(Look::Pips) if reading.pip_count().is_some() => self.pips_width(&reading, &scope.with("pips")),
                Some(Look::Mark) => 0.0,
                _ => self.value_width(&reading, &style, &scope),
            };
            widest = widest.max(own + row.indent() * f32::from(is_first));
            if let Some(word) = reading
                .text
                .split_whitespace()
                .max_by_key(|word| word.len())
                .filter(|word| word.len() > longest_word.len())
            {
                longest_word = word.into();
            }
            has_numbers |= reading.number().is_some();
            has_words |= reading.number().is_none() && !reading.text.is_empty() && !reading.is_error();
        }
        widest += node.marks.len() as f32 * 11.0;

        let kind = self.kind(column.place);
        let is_dot = matches!(node.look, Some(Look::Mark)) || kind == FieldKind::Button;
        let is_number = !matches!(node.look, Some(Look::Field | Look::Checklist)) && (has_numbers || !has_words);
        column.align = node.align.unwrap_or(match node.look {
            _ if is_dot => Align::Center,
            Some(Look::Pips) => Align::Start,
            _ if is_number => Align::End,
            _ => Align::Start,
        });
        match (node.width, node.share) {
            (Some(width), _) => Want { least: width, share: 0.0 },
            (None, Some(share)) => {
                // A layout's shares leave room enough on the paper that it was made for.
                let legible = (self.measure(&longest_word, &style) + 1.0).max(widest / 2.0).min(GREEDIEST / 2.0);
                let least = if scope.is_narrowed() { legible.max(header_word) } else { 0.0 };
                Want { least: least.max(LEAST_WORDS / 2.0), share: share * GREEDIEST / 2.0 }
            }
            _ if kind == FieldKind::Button => {
                let button = self.style(Role::Button, &scope);
                Want { least: self.measure(&column.label, &button) + 0.1, share: 0.0 }
            }
            _ if is_dot => Want { least: header_word.max(10.0), share: 0.0 },
            _ if is_number => Want { least: widest.clamp(18.0, GREEDIEST / 2.0).max(header_word), share: 0.0 },
            _ => {
                let floor = if is_first { LEAST_FIRST } else { LEAST_WORDS };
                // Room for whole words, and for long text in a few lines.
                let legible = (self.measure(&longest_word, &style) + 1.0).max(widest / 3.0).min(GREEDIEST / 2.0);
                let least = widest.clamp(floor * 0.7, floor).max(header_word).max(legible);
                Want { least, share: (widest.min(GREEDIEST) - least).max(0.0) + if is_first { 40.0 } else { 12.0 } }
            }
        }
    }
}

//! What is under a closed row of a table.

use super::{Builder, NARROWEST, Scope, columns::Column, reading::Reading};
use crate::{
    engine::Place,
    formula::RowId,
    layout::{
        block::Block,
        skin::Role,
        text::{Emphasis, Span},
    },
    model::{
        FieldKind,
        layout::{Look, Medium},
    },
};

/// Stands for a value that is to be written in.
const BLANK: &str = "____";

/// One line of labels and values.
#[derive(Default)]
struct Details {
    text: String,
    labels: Vec<Span>,
    /// What each cell has put in the text.
    sources: Vec<(Place, String)>,
}

impl Details {
    fn add(&mut self, label: &str, reading: &Reading) {
        self.text += if self.text.is_empty() { "" } else { " · " };
        let start = self.text.len();
        self.labels.extend(
            (!label.is_empty()).then(|| Span { range: start..start + label.len(), emphasis: Emphasis::Italic }),
        );
        self.text += label;
        if !reading.is_switch() {
            self.text += if label.is_empty() { "" } else { ": " };
            self.text += if reading.is_erased { BLANK } else { &reading.text };
            self.text.extend(reading.limit.iter().map(|limit| format!(" / {}", limit.text)));
        }
        self.sources.push((reading.place, self.text[start..].to_owned()));
    }
}

impl Builder<'_> {
    /// One line with the details that have a value, then the notes, then the buttons for which there was no room.
    pub(super) fn remarks(&mut self, columns: &[Column<'_>], row: RowId, width: f32, scope: &Scope<'_>) -> Vec<Block> {
        let scope = scope.with("cell");
        let (mut details, mut blocks, mut buttons) = (Details::default(), Vec::new(), Vec::new());
        for column in columns {
            let place = Place { row: Some(row), ..column.place };
            // What is only on screen is there to be edited, so it waits until the row is opened.
            if column.node.only == Some(Medium::Screen) && !column.is_crowded_out || !self.is_visible(place) {
                continue;
            }
            let marks = column.node.marks.iter().filter_map(|mark| self.find_beside(place, &mark.field));
            for mark in marks.filter(|mark| self.is_visible(*mark)).map(|mark| self.read(mark)) {
                if mark.has_news(self.state) {
                    details.add(&mark.label, &mark);
                }
            }
            let reading = self.read(place);
            if reading.kind == FieldKind::Button {
                buttons.extend(column.is_crowded_out.then_some((column, reading)));
                continue;
            }
            // A column of the table loses nothing by being moved here, not even a 0 or its default.
            if !(reading.has_news(self.state) || column.is_crowded_out && reading.has_content()) {
                continue;
            }
            self.take_note_of(&reading);
            if column.node.look == Some(Look::Note) {
                let scope = reading.scope(&scope.enter(column.node));
                let style = self.style(Role::Note, &scope.with("note"));
                let passages = self.passages_of(&reading, &style, width, None, &scope);
                blocks.push(Block::stack(width, 0.0, passages));
            } else {
                // A tick has nothing to show for itself but its label.
                let is_nameless = column.label.is_empty() && reading.is_switch();
                details.add(if is_nameless { &reading.label } else { &column.label }, &reading);
            }
        }
        if !details.text.is_empty() {
            let (style, width) = (self.style(Role::Note, &scope.with("detail")), width.max(NARROWEST));
            let paragraph = self.typesetter.set(&details.text, &details.labels, &style.text, width);
            details.sources.iter().for_each(|(place, text)| self.warn_of_letters(&paragraph, text, Some(*place)));
            blocks.insert(0, self.set_lines(paragraph, &style, width, None));
        }
        if !buttons.is_empty() {
            let across = ((width / 60.0) as usize).max(1);
            blocks.push(self.grid(&buttons, across, width, (4.0, 2.0), |builder, (column, reading), width| {
                let label = if column.label.is_empty() { &reading.label } else { &column.label };
                builder.button(reading, label, width, &reading.scope(&scope.enter(column.node)))
            }));
        }
        blocks
    }
}

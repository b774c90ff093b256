//! The rows of a list as cards.

use super::{Builder, Scope, reading::Reading};
use crate::{
    engine::{FieldId, Name, Place},
    formula::RowId,
    layout::{block::Block, skin::Role},
    model::{
        FieldKind,
        layout::{Look, Node},
    },
};

/// Columns with this tag are on cards, even if the list's table leaves them out.
const CARD_TAG: &str = "card";
/// A value of more letters than this gets the whole width of its card.
const LONGEST_FACT: usize = 30;
const FACT_WIDTH: f32 = 70.0;

impl Builder<'_> {
    /// A card of this size for each row, and further ones for a row that has too much to say.
    /// `table` is the list's node in the layout.
    pub fn cards(&mut self, list: FieldId, table: Option<&Node>, size: (f32, f32), scope: &Scope<'_>) -> Vec<Block> {
        let (columns, name) = (self.card_columns(list, table), self.state.program().name_column(list));
        let mut cards = Vec::new();
        let rows = if self.is_visible(list.into()) { self.listed(list.into()) } else { Vec::new() };
        for row in rows {
            let title = self.state.label(Place::in_row(list, row.id));
            let scope = Scope { in_panel: true, ..scope.with("card").blaming(Some(Place::in_row(name, row.id))) };
            cards.extend(self.boxes(size, |builder, width| {
                builder.framed(&title, width, &scope, |builder, width| builder.card(&columns, row.id, width, &scope))
            }));
        }
        cards
    }

    /// Those that the table prints and those with the tag, each with whether it is only a detail.
    fn card_columns(&self, list: FieldId, table: Option<&Node>) -> Vec<(FieldId, bool)> {
        let (program, tag) = (self.state.program(), Name::new(CARD_TAG));
        let printed = table.iter().flat_map(|table| &table.children).filter(|node| self.applies(node));
        let printed = printed.filter_map(|node| Some((program.column(list, node.field.as_ref()?)?, node.look)));
        let mut columns: Vec<_> = printed.map(|(column, look)| (column, look == Some(Look::Detail))).collect();
        for column in program.columns(list) {
            if (table.is_none() || program[column].tags.contains(&tag)) && columns.iter().all(|own| own.0 != column) {
                columns.push((column, true));
            }
        }
        columns.retain(|(column, _)| *column != program.name_column(list) && program[*column].kind.has_value());
        columns
    }

    /// Short facts side by side, then what is ticked, then the long texts, then lines to write on.
    fn card(&mut self, columns: &[(FieldId, bool)], row: RowId, width: f32, scope: &Scope<'_>) -> Block {
        let readings = columns.iter().map(|(column, is_detail)| (self.read(Place::in_row(*column, row)), *is_detail));
        let is_shown = |(reading, is_detail): &(Reading, bool)| {
            self.is_visible(reading.place) && (reading.has_news(self.state) || !is_detail && reading.has_content())
        };
        let readings = readings.filter(is_shown).map(|(reading, _)| (reading.place, card_look(&reading)));
        let readings: Vec<_> = readings.collect();
        let field = |builder: &mut Self, (place, look): &(Place, Look), width| {
            let node = Node { look: Some(*look), lines: Some(1), ..Node::default() };
            builder.field(&node, *place, width, true, scope)
        };
        let (gap, across) = (self.style(Role::Body, scope).gap, ((width / FACT_WIDTH) as usize).max(1));
        let mut parts = Vec::new();
        for (look, columns) in [(Look::Field, across), (Look::Mark, across), (Look::Pips, 1), (Look::Note, 1)] {
            let own: Vec<_> = readings.iter().copied().filter(|(_, own)| *own == look).collect();
            parts.extend((!own.is_empty()).then(|| self.grid(&own, columns, width, (2.0 * gap, gap), field)));
        }
        let writing = self.style(Role::Value, &scope.with("note"));
        let rules = Block::rules(width, writing.text.line_height(), writing.decor.underline, 0, 0).grow(Some(true));
        Block::stack(width, 0.0, vec![Block::stack(width, gap, parts), rules])
    }
}

fn card_look(reading: &Reading) -> Look {
    match reading.kind {
        _ if reading.is_switch() => Look::Mark,
        _ if reading.pip_count().is_some_and(|count| count > 0) => Look::Pips,
        FieldKind::Text | FieldKind::Media => Look::Note,
        _ if reading.text.chars().count() > LONGEST_FACT => Look::Note,
        _ => Look::Field,
    }
}

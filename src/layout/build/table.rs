//! A list as a ruled table.

use super::{
    Builder, NARROWEST, Scope,
    columns::{Column, Columns},
    group::indented,
    value::CONTROL,
};
use crate::{
    engine::{Place, Prop, RowOrigin},
    formula::{RowId, Value},
    layout::{
        Lettering, Part, Spot,
        block::{Across, Block, Keep},
        decor::Figure,
        geometry::Sides,
        skin::{Role, Style},
        spot::BlankRows,
    },
    model::{
        Blanks, FieldKind,
        layout::{Look, Node},
    },
};

/// On screen, a list longer than this is sized to its first rows, and built only near the view.
const LONG_LIST: usize = 80;
/// The blank rows of an empty list on paper.
const USUAL_ROWS: usize = 3;
/// On screen: before a row's cells, its switch; after them, its opener and its remove button.
const BEFORE: f32 = CONTROL + 1.0;
const AFTER: f32 = 2.0 * CONTROL + 3.0;
/// On screen: the room for the arrow that folds a row.
const FOLD: f32 = CONTROL;

/// A row, and how many rows it is inside.
#[derive(Clone, Copy)]
pub(super) struct Listed {
    pub id: RowId,
    pub depth: usize,
}

impl Listed {
    pub fn indent(self) -> f32 {
        self.depth.min(6) as f32 * 8.0
    }
}

struct Table<'a> {
    list: Place,
    columns: Columns<'a>,
    /// Inside a row's padding and between its controls.
    width: f32,
    scope: &'a Scope<'a>,
}

impl Builder<'_> {
    pub(super) fn table(&mut self, node: &Node, list: Place, width: f32, scope: &Scope<'_>) -> Block {
        let rows = self.listed(list);
        let on_screen = self.screen.is_some();
        let style = self.style(Role::Row, scope);
        let controls = if on_screen { BEFORE + AFTER } else { 0.0 };
        let inner = (width - style.padding.horizontal() - controls).max(NARROWEST);
        let sample = if on_screen { &rows[..rows.len().min(LONG_LIST)] } else { &rows };
        let table = Table { list, columns: self.columns(node, list, sample, inner, scope), width: inner, scope };
        let pitch = self.style(Role::Value, &scope.with("cell")).text.line_height() + style.padding.vertical();

        let header = self.header(&table, &style);
        let parts = if on_screen {
            let mut parts = self.rows_on_screen(&table, &rows, pitch, width);
            if let Some(rows) = parts.first_mut() {
                *rows = self.scrolling(node, std::mem::take(rows), scope);
            }
            parts
        } else {
            let mut parts: Vec<_> = rows.iter().enumerate().map(|(index, row)| self.row(&table, *row, index)).collect();
            let lines = node.lines.filter(|lines| *lines > 0 || self.paper.blanks != Blanks::All);
            let blank = lines.unwrap_or(if rows.is_empty() { USUAL_ROWS } else { 0 }).saturating_sub(rows.len());
            let needed = if rows.is_empty() { blank.min(2) } else { 0 };
            let rules = Block::rules(width, pitch, style.decor.underline, blank, needed).grow(node.grow);
            parts.push(rules.spot(self.blank_rows(&table, &style, pitch, width)));
            parts
        };
        match header {
            Some(header) => Block::headed(header.clone(), header, 0.0, parts),
            None => Block::stack(width, 0.0, parts),
        }
    }

    /// The visible rows. A row that is hidden or folded hides those inside it.
    pub(super) fn listed(&self, list: Place) -> Vec<Listed> {
        let (mut hidden_at, hidden) = (None, self.state.hidden_rows(list.field));
        let rows = self.state.rows(list.field).into_iter().map(|id| Listed { id, depth: self.state.row(id).depth });
        let is_listed = |row: &Listed| {
            if hidden_at.is_some_and(|depth| row.depth > depth) {
                return false;
            }
            let place = Place::in_row(list.field, row.id);
            let is_visible = !hidden.contains(&row.id);
            hidden_at = (!is_visible || self.is_row_folded(row.id)).then_some(row.depth);
            is_visible && !self.is_filtered_out(place)
        };
        rows.filter(is_listed).collect()
    }

    fn is_row_folded(&self, row: RowId) -> bool {
        !self.is_filtering() && self.screen.as_ref().is_some_and(|screen| screen.folded_rows.contains(&row))
    }

    /// On screen, the arrow before the name of a row that holds others.
    fn fold_arrow(&self, list: Place, row: RowId, scope: &Scope<'_>) -> Option<Block> {
        if self.screen.is_none() || self.is_filtering() || self.state.row(row).children.is_empty() {
            return None;
        }
        let (color, open) = (self.style(Role::Hint, scope).color, !self.is_row_folded(row));
        let figure = if open { Figure::Chevron(color) } else { Figure::Closed(color) };
        let spot = Spot::new(Part::RowFold { row, open }, list, self.state.label(Place::in_row(list.field, row)));
        Some(Block::figure(FOLD - 2.0, FOLD - 2.0, figure).with_baseline(FOLD - 3.2).spot(spot))
    }

    /// Where the cells of further rows would be, on the ruled lines under a printed table.
    fn blank_rows(&self, table: &Table<'_>, row: &Style, pitch: f32, width: f32) -> Spot {
        let (style, mut left) = (self.style(Role::Value, &table.scope.with("cell")), row.padding.left);
        let cells = table.columns.cells.iter().map(|column| {
            let across = left / width..(left + column.width) / width;
            left += column.width + row.gap;
            (column.place.field, across, column.align)
        });
        let rows = BlankRows { list: table.list.field, pitch: pitch / width, cells: cells.collect() };
        Spot {
            part: Part::BlankRows(rows.into()),
            lettering: Some(Lettering::of(&style)),
            ..Spot::group(String::new())
        }
    }

    /// A table of one column needs none.
    fn header(&mut self, table: &Table<'_>, row: &Style) -> Option<Block> {
        let cells = &table.columns.cells;
        if cells.len() < 2 || cells.iter().all(|column| column.label.is_empty()) {
            return None;
        }
        let style = self.style(Role::Header, table.scope);
        let labels = cells.iter().map(|column| {
            let own = style.clone().aligned(Some(column.align));
            let longest = super::longest_word(&column.label);
            let own = self.fitted(longest, &own, column.width + own.padding.horizontal());
            let label = self.lines(&column.label, &[], &own, column.width, None, table.scope).sink(1.0);
            label.spot(Spot::new(Part::Label, column.place, &column.label))
        });
        let labels = Block::row(table.width, row.gap, Across::Stretch, labels.collect());
        let (before, after) = if self.screen.is_some() { (BEFORE, AFTER) } else { (0.0, 0.0) };
        let padding = Sides { left: row.padding.left + before, right: row.padding.right + after, ..style.padding };
        Some(labels.boxed(&style.decor, padding))
    }

    /// Rows far from the view are stood in for by space of the height they last had.
    fn rows_on_screen(&mut self, table: &Table<'_>, rows: &[Listed], pitch: f32, width: f32) -> Vec<Block> {
        let Some(screen) = &mut self.screen else { return Vec::new() };
        let mut y = screen.list_tops.get(screen.lists).copied().unwrap_or(0.0);
        let wanted = if rows.len() > LONG_LIST { screen.wanted.clone() } else { f32::MIN..f32::MAX };
        screen.lists += 1;

        let (mut blocks, mut skipped) = (Vec::new(), 0.0);
        for (index, row) in rows.iter().enumerate() {
            let known = self.screen.as_ref().and_then(|screen| screen.row_heights.get(&row.id).copied());
            let guess = known.unwrap_or(pitch);
            // Tab comes into a list at one of its ends, from however far.
            let is_end = index == 0 || index + 1 == rows.len();
            if !is_end && (y + guess < wanted.start || y > wanted.end) {
                skipped += guess;
                y += guess;
                self.screen.iter_mut().for_each(|screen| screen.skipped_rows = true);
                continue;
            }
            let block = self.row(table, *row, index);
            y += block.height;
            if let Some(screen) = &mut self.screen {
                screen.row_heights.insert(row.id, block.height);
            }
            blocks.extend((skipped > 0.0).then(|| Block::space(width, std::mem::take(&mut skipped))));
            blocks.push(block);
        }
        blocks.push(Block::space(width, skipped));

        let label = self.state.label(table.list);
        if rows.is_empty() {
            let hint = self.style(Role::Hint, table.scope);
            let words = if self.is_filtering() { "No row matches" } else { "Nothing here yet" };
            blocks.push(self.text(words, &hint, width - 4.0, table.scope).padded(Sides::all(2.0)));
        }
        let mut parts = vec![Block::stack(width, 0.0, blocks).spot(Spot::new(Part::Rows, table.list, &label))];
        if !self.state.is_locked(table.list) {
            let style = self.style(Role::Control, table.scope);
            let own = (self.measure("+ Add", &style) + 0.1).min(width);
            parts.push(self.text("+ Add", &style, own, table.scope).spot(Spot::new(Part::AddRow, table.list, label)));
        }
        parts
    }

    fn row(&mut self, table: &Table<'_>, row: Listed, index: usize) -> Block {
        let place = Place::in_row(table.list.field, row.id);
        let is_active = self.state.is_active(place);
        let scope = table.scope.with_if("even", index % 2 == 1).with_if("inactive", !is_active);
        let style = self.style(Role::Row, &scope);
        // Nesting and what is under the row line up with its first words, past any dots and numbers.
        let lead = table.columns.cells.iter().position(|column| column.node.look == Some(Look::Field)).unwrap_or(0);
        let margin: f32 = table.columns.cells[..lead].iter().map(|column| column.width + style.gap).sum();
        // On screen, inner rows start past the arrow of the row that they are in.
        let inset = row.indent() * if self.screen.is_some() { 2.0 } else { 1.0 };
        let mut arrow = self.fold_arrow(table.list, row.id, &scope);
        let cells = table.columns.cells.iter().enumerate().map(|(position, column)| {
            let indent = if position == lead { inset.min(column.width / 2.0) } else { 0.0 };
            let scope = scope.enter(column.node).with("cell").with_if("first", position == lead);
            let width = column.width - indent;
            let cell = match arrow.take_if(|_| position == lead) {
                Some(arrow) => {
                    let name = self.cell(column, row.id, (width - FOLD).max(NARROWEST), &scope);
                    Block::row(width, 2.0, Across::Baseline, vec![arrow, name])
                }
                None => self.cell(column, row.id, width, &scope),
            };
            indented(cell, indent)
        });
        let mut parts = vec![Block::row(table.width, style.gap, Across::Baseline, cells.collect()).sticky()];

        let is_open =
            self.is_forms(table.list) || self.screen.as_ref().is_some_and(|screen| screen.open_rows.contains(&row.id));
        let indent = (margin + inset).min(table.width / 2.0);
        let under = match is_open {
            true => self.opened(table, row.id, table.width - indent, &scope),
            false => self.remarks(&table.columns.under, row.id, table.width - indent, &scope),
        };
        parts.extend(under.into_iter().map(|block| indented(block, indent)));
        let mut block = Block::stack(table.width, 0.0, parts);
        let name = self.state.label(place);
        if self.screen.is_some() {
            block = self.with_controls(block, table, row.id, &name, is_open, &scope);
        }
        block.boxed(&style.decor, style.padding).keep(Keep::IfShort).spot(Spot::new(
            Part::Row(row.id),
            table.list,
            name,
        ))
    }

    fn cell(&mut self, column: &Column<'_>, row: RowId, width: f32, scope: &Scope<'_>) -> Block {
        let place = Place { row: Some(row), ..column.place };
        if !self.is_visible(place) {
            return Block::space(width, 0.0);
        }
        let reading = self.read(place);
        let scope = reading.scope(scope);
        let (mut parts, left) = self.marks(column.node, place, width, &scope);
        parts.push(match column.node.look {
            _ if reading.kind == FieldKind::Button => self.button(&reading, &column.label, left, &scope),
            _ if reading.kind == FieldKind::Media => self.file_in_line(&reading, left, &scope),
            Some(Look::Mark) => self.mark(&reading, column.node.shape, &scope).aligned(left, column.align),
            Some(Look::Pips) if reading.pip_count().is_some() => {
                let scope = scope.with("pips");
                let own = self.pips_width(&reading, &scope).min(left);
                let pips = if reading.pip_count() == Some(0) {
                    Block::space(own, 0.0)
                } else {
                    self.pips(&reading, column.node.shape, own, &scope)
                };
                pips.aligned(left, column.align)
            }
            _ => {
                let style = self.style(Role::Value, &scope).aligned(Some(column.align));
                self.value(&reading, &style, left, &scope)
            }
        });
        if parts.len() == 1 { parts.remove(0) } else { Block::row(width, 4.0, Across::Baseline, parts) }
    }

    /// What is under an open row: every other column, to be edited.
    fn opened(&mut self, table: &Table<'_>, row: RowId, width: f32, scope: &Scope<'_>) -> Vec<Block> {
        let in_row = table.columns.under.iter().map(|column| (column, Place { row: Some(row), ..column.place }));
        let (notes, details): (Vec<_>, Vec<_>) = in_row
            .filter(|(_, place)| self.is_visible(*place))
            .partition(|(column, _)| column.node.look == Some(Look::Note));
        let edit = |builder: &mut Self, (column, place): &(&Column<'_>, Place), width: f32| {
            let look = column.node.look.filter(|look| *look == Look::Note);
            let node = Node { look, lines: Some(1), ..Node::default() };
            builder.field(&node, *place, width, true, &scope.enter(column.node))
        };
        let mut blocks = vec![self.grid(&details, ((width / 92.0) as usize).max(1), width, (8.0, 3.0), edit)];
        blocks.extend(notes.iter().map(|note| edit(self, note, width)));
        vec![Block::stack(width, 3.0, blocks).padded(Sides::symmetric(3.0, 0.0))]
    }

    fn with_controls(
        &mut self,
        row: Block,
        table: &Table<'_>,
        id: RowId,
        name: &str,
        is_open: bool,
        scope: &Scope<'_>,
    ) -> Block {
        let place = Place::in_row(table.list.field, id);
        let is_on = self.state.switch(place, Prop::Active).map_or_else(|| self.state.is_active(place), Value::truthy);
        let is_removable = self.state.row(id).origin == RowOrigin::Own && !self.state.is_locked(table.list);
        let spot = |part| Spot::new(part, table.list, name);
        let switch =
            self.dot(f32::from(is_on), None, &scope.with("switch")).spot(spot(Part::RowActive { row: id, on: is_on }));
        let color = self.style(Role::Hint, scope).color;
        let control = |shown: bool, figure, part| match shown {
            true => Block::figure(CONTROL, CONTROL - 2.0, figure).with_baseline(CONTROL - 3.2).spot(spot(part)),
            false => Block::space(CONTROL, 0.0),
        };
        let arrow = if is_open { Figure::Chevron(color) } else { Figure::Closed(color) };
        let has_more = !table.columns.under.is_empty() && !self.is_forms(table.list);
        let opener = control(has_more, arrow, Part::RowDetails { row: id, open: is_open });
        let remover = control(is_removable, Figure::Cross(color), Part::RemoveRow(id));
        let gap = (BEFORE - switch.width).max(0.0);
        let parts = vec![switch, indented(row, gap), indented(opener, AFTER - 2.0 * CONTROL), remover];
        Block::row(table.width + BEFORE + AFTER, 0.0, Across::Baseline, parts)
    }
}

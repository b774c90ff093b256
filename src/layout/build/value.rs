//! A value as text, a mark or pips, with the controls that it has on screen.

use super::{Builder, NARROWEST, Scope, group::indented, reading::Reading};
use crate::{
    layout::{
        Align, Color, Lettering, Part, Spot,
        block::{Across, Block},
        decor::Figure,
        geometry::Sides,
        icons::Pip,
        skin::{Role, Style},
    },
    model::{FieldKind, layout::Shape},
};

/// The side of a small control: a step button, the arrow of a list.
pub(super) const CONTROL: f32 = 10.0;
const DIE_GAP: f32 = 1.0;
/// Pips are set in groups of this many, to be counted at a glance.
const PIP_GROUP: usize = 5;
/// How much larger than a dot an icon is, to be made out.
const ICON_SCALE: f32 = 1.6;
/// The width of a number that is written in by hand, in sizes of the type.
const HANDWRITING: f32 = 2.2;

impl Builder<'_> {
    /// A value in its style's box, `width` wide in all.
    pub(super) fn value(&mut self, reading: &Reading, style: &Style, width: f32, scope: &Scope<'_>) -> Block {
        if !self.has_die(reading) || width < 2.0 * CONTROL {
            return self.bare_value(reading, style, width, scope);
        }
        let die = Block::space(CONTROL, CONTROL).with_baseline(CONTROL / 2.0 + style.text.size * 0.3);
        let die = die.spot(Spot::new(Part::Die, reading.place, &reading.label));
        let value = self.bare_value(reading, style, width - CONTROL - DIE_GAP, scope);
        Block::row(width, DIE_GAP, Across::Baseline, vec![value, die])
    }

    fn bare_value(&mut self, reading: &Reading, style: &Style, width: f32, scope: &Scope<'_>) -> Block {
        self.take_note_of(reading);
        let inner = (width - style.padding.horizontal()).max(NARROWEST);
        if reading.is_switch() {
            let mark = self.mark(reading, None, &scope.with("switch"));
            let strut = self.lines("", &[], style, 0.0, None, scope);
            let x = (inner - mark.width) * style.align.fraction(false);
            return Block::row(inner, x - strut.width, Across::Middle, vec![strut, mark])
                .boxed(&style.decor, style.padding);
        }
        let spot =
            Spot { lettering: Some(Lettering::of(style)), ..Spot::new(Part::Value, reading.place, &reading.label) };
        if reading.limit.is_some() || self.has_steps(reading) {
            return self.amount(reading, style, inner, spot, scope).boxed(&style.decor, style.padding);
        }
        let block = if self.has_arrow(reading) {
            self.drop_down(&reading.text, style, inner, scope)
        } else {
            self.lines(&reading.text, &[], style, inner, None, scope)
        };
        block.boxed(&style.decor, style.padding).spot(spot)
    }

    /// Text with the arrow of a list on its right, on screen and where there is room.
    pub(super) fn drop_down(&mut self, text: &str, style: &Style, width: f32, scope: &Scope<'_>) -> Block {
        if self.screen.is_none() || width < CONTROL * 2.0 {
            return self.lines(text, &[], style, width, None, scope);
        }
        let text = self.lines(text, &[], style, width - CONTROL, None, scope);
        let color = self.style(Role::Hint, scope).color;
        let arrow = Block::figure(CONTROL * 0.7, style.text.line_height(), Figure::Chevron(color));
        Block::row(width, CONTROL * 0.3, Across::Middle, vec![text, arrow])
    }

    /// The width at which [`Self::value`] takes one line.
    pub(super) fn value_width(&mut self, reading: &Reading, style: &Style, scope: &Scope<'_>) -> f32 {
        if reading.is_switch() {
            return self.style(Role::Mark, &scope.with("switch")).text.size + style.padding.horizontal();
        }
        let limit = reading
            .limit
            .as_ref()
            .map_or(0.0, |limit| self.limit_width(&limit.text, &limit_style(style)) + style.text.size * 0.2);
        let steps = if self.has_steps(reading) { 2.0 * (CONTROL + style.text.size * 0.2) } else { 0.0 };
        let die = if self.has_die(reading) { CONTROL + DIE_GAP } else { 0.0 };
        let arrow = if self.has_arrow(reading) { CONTROL } else { 0.0 };
        self.measure(&reading.text, style).max(least_width(reading, style)) + limit + steps + arrow + die + 0.1
    }

    /// `− 12 / 20 +`. Where that is too wide, the steps go first, and then the maximum moves under the value.
    fn amount(&mut self, reading: &Reading, style: &Style, width: f32, spot: Spot, scope: &Scope<'_>) -> Block {
        let gap = style.text.size * 0.2;
        let own = self.typesetter.measure(&reading.text, &style.text).max(least_width(reading, style)).min(width);
        let mut parts = vec![self.lines(&reading.text, &[], style, own, None, scope).spot(spot)];
        if let Some(limit) = &reading.limit {
            let (text, small) = (format!("/ {}", limit.text), limit_style(style));
            let own = self.limit_width(&limit.text, &small).min(width);
            let spot = Spot::new(Part::Max, reading.place, &reading.label);
            parts.push(self.lines(&text, &[], &small, own, None, scope).spot(spot));
        }
        let span = |parts: &[Block]| parts.iter().map(|part| part.width + gap).sum::<f32>() - gap;
        if span(&parts) > width {
            return Block::stack(width, 0.0, parts.into_iter().map(|part| part.aligned(width, style.align)).collect());
        }
        if self.has_steps(reading) && span(&parts) + 2.0 * (CONTROL + gap) <= width {
            let color = self.style(Role::Control, scope).color;
            let step = |figure: fn(Color) -> Figure, by: i8| {
                let block =
                    Block::figure(CONTROL, CONTROL, figure(color)).with_baseline(CONTROL / 2.0 + style.text.size * 0.3);
                block.spot(Spot::new(Part::Step(by), reading.place, &reading.label))
            };
            parts.insert(0, step(Figure::Minus, -1));
            parts.push(step(Figure::Plus, 1));
        }
        Block::row(span(&parts), gap, Across::Baseline, parts).aligned(width, style.align)
    }

    fn limit_width(&mut self, limit: &str, style: &Style) -> f32 {
        let to_write_in = if limit.is_empty() { style.text.size * HANDWRITING } else { 0.0 };
        self.typesetter.measure(&format!("/ {limit}"), &style.text) + to_write_in
    }

    /// A field as one dot.
    pub(super) fn mark(&mut self, reading: &Reading, shape: Option<Shape>, scope: &Scope<'_>) -> Block {
        self.take_note_of(reading);
        let part = if reading.is_switch() { Part::Check(reading.value.truthy()) } else { Part::Mark };
        let block = if reading.is_error() {
            let style = self.style(Role::Value, scope).aligned(Some(Align::Center));
            let size = self.style(Role::Mark, scope).text.size;
            self.lines("!", &[], &style, size, None, scope).boxed(&style.decor, Sides::default())
        } else {
            self.dot(reading.level(self.state), shape, scope)
        };
        block.spot(Spot::new(part, reading.place, &reading.label))
    }

    /// Empty at 0, half full below 1, full at 1, and ringed from 2.
    pub(super) fn dot(&self, level: f32, shape: Option<Shape>, scope: &Scope<'_>) -> Block {
        let Style { mut decor, color, text, .. } = self.style(Role::Mark, scope);
        decor.shape = shape.unwrap_or(decor.shape);
        let size = text.size;
        let is_tick_box = decor.shape == Shape::Rectangle && !scope.words.contains(&"pips");
        let inset = |by: f32, figure| Block::figure(size - 2.0 * by, size - 2.0 * by, figure).padded(Sides::all(by));
        let block = match level {
            ..=0.0 => Block::space(size, size),
            _ if is_tick_box => inset(0.0, Figure::Tick(color)),
            ..1.0 => inset(0.3, Figure::Half(color)),
            ..2.0 => inset(0.3, Figure::Spot(decor.shape, color)),
            _ => inset(0.0, Figure::Ringed(decor.shape, color)),
        };
        self.inked(block).boxed(&decor, Sides::default()).with_baseline(size / 2.0 + 2.8)
    }

    fn pip_style(&self, reading: &Reading, scope: &Scope<'_>) -> Style {
        let mut style = self.style(Role::Mark, scope);
        style.text.size *= if reading.icon.is_some() { ICON_SCALE } else { 1.0 };
        style
    }

    pub(super) fn pips_width(&self, reading: &Reading, scope: &Scope<'_>) -> f32 {
        let style = self.pip_style(reading, scope);
        let count = reading.pip_count().unwrap_or(0).max(1);
        let gaps = count - 1 + (count - 1) / PIP_GROUP;
        count as f32 * style.text.size + gaps as f32 * style.gap + 0.1
    }

    /// A dot for each point, in as many rows as it takes.
    pub(super) fn pips(&mut self, reading: &Reading, shape: Option<Shape>, width: f32, scope: &Scope<'_>) -> Block {
        self.take_note_of(reading);
        let style = self.pip_style(reading, scope);
        let count = reading.pip_count().unwrap_or(0);
        if count == 0 && reading.limit.as_ref().is_some_and(|limit| limit.text.is_empty()) {
            let line = self.style(Role::Value, &scope.with("note"));
            let spot = Spot::new(Part::Value, reading.place, &reading.label);
            let rule = Block::rules(width, style.text.size * 1.3, line.decor.underline, 1, 1);
            return rule.spot(Spot { lettering: Some(Lettering::of(&line)), ..spot });
        }
        if count == 0 {
            let style = self.style(Role::Hint, scope).aligned(Some(Align::Center));
            return self.lines("–", &[], &style, width, None, scope);
        }
        let filled = reading.number().unwrap_or(0.0);
        let (mut rows, mut row, mut x) = (Vec::new(), Vec::new(), 0.0);
        for number in 1..=count {
            let before = if x > 0.0 && (number - 1) % PIP_GROUP == 0 { style.gap } else { 0.0 };
            let wraps = x > 0.0 && x + before + style.text.size > width;
            if wraps {
                rows.push(std::mem::take(&mut row));
            }
            let (start, before) = if wraps { (0.0, 0.0) } else { (x, before) };
            x = start + before + style.text.size + style.gap;
            let spot = Spot::new(Part::Pip { number, filled: filled >= number as f32 }, reading.place, &reading.label);
            let (level, size) = ((filled + 1.0 - number as f32).min(1.0), style.text.size);
            let dot = match reading.icon {
                Some(icon) => {
                    let pip = Pip { icon, level, ink: style.color, paper: style.decor.fill.unwrap_or(Color::WHITE) };
                    Block::figure(size, size, Figure::Icon(pip)).with_baseline(size / 2.0 + 2.8)
                }
                None => self.dot(level, shape, scope),
            };
            row.push(indented(dot.spot(spot), before));
        }
        rows.push(row);
        let rows = rows.into_iter().map(|row| Block::row(width, style.gap, Across::Baseline, row));
        Block::stack(width, style.gap, rows.collect())
    }

    /// Keeps what the footer and the warnings have to say about a value.
    pub(super) fn take_note_of(&mut self, reading: &Reading) {
        self.has_overrides |= reading.is_overridden;
        if let Some(fault) = reading.fault().filter(|_| self.screen.is_none()) {
            self.warn(reading.place, &format!("is printed as an error: {}", fault.message()));
        }
    }

    fn has_steps(&self, reading: &Reading) -> bool {
        self.screen.is_some() && reading.kind == FieldKind::Counter && reading.is_input
    }

    /// A click on an input edits it, so rolling it takes a control of its own.
    fn has_die(&self, reading: &Reading) -> bool {
        self.screen.is_some() && reading.is_input && !reading.is_switch() && self.state.roll_of(reading.place).is_some()
    }

    fn has_arrow(&self, reading: &Reading) -> bool {
        self.screen.is_some() && reading.has_choices() && reading.is_input
    }
}

fn least_width(reading: &Reading, style: &Style) -> f32 {
    style.text.size * if reading.is_erased { HANDWRITING } else { 0.6 }
}

/// A maximum beside a large value is set smaller.
fn limit_style(value: &Style) -> Style {
    let mut style = value.clone().aligned(Some(Align::Start));
    style.text.size = value.text.size.min((value.text.size * 0.6).max(10.0));
    style
}

//! Boxes that show nothing but a value, over a background that has the lines and labels. They never grow.

use super::{Builder, NARROWEST, Overflow, Scope, reading::Reading};
use crate::{
    engine::{Address, Place, Prop, State},
    formula::{Value, same_text},
    layout::{
        Align, Color, FormBox, Lettering, Part, Spot, Stroke,
        block::{Across, Block},
        decor::{Decor, Figure},
        geometry::Sides,
        markdown::passages,
        skin::{Role, Style},
    },
    model::{
        Blanks, FieldKind, JsonPath,
        layout::{Node, Shape},
    },
};

/// Text is not made smaller than this to fit.
const SMALLEST: f32 = 5.0;
const LEADING: f32 = 1.15;
const USUAL_SIZE: f32 = 10.0;
/// Between a box's sides and its text.
const INSET: f32 = 2.0;
const OVERFLOW_WIDTH: f32 = 480.0;
/// On screen an empty box would not be seen without it.
const SCREEN_EDGE: Stroke = Stroke { width: 0.4, color: Color { r: 150, g: 180, b: 225 } };

/// What a bare box shows.
pub(crate) enum Shown {
    Cell(Place, Prop),
    Formula(Value),
    /// A row that the list does not have, or something invisible.
    Nothing,
}

impl Shown {
    pub fn by(node: &Node, state: &State) -> Self {
        let program = state.program();
        let Some(path) = node.field.as_ref().or(node.value.as_ref()) else { return Self::Nothing };
        if let Some(number) = node.row {
            let cell = path.split_once('.').and_then(|(list, column)| {
                let list = program.find(list)?;
                Some(Place::in_row(program.column(list, column)?, state.shown_rows(list).nth(number.checked_sub(1)?)?))
            });
            return cell.map_or(Self::Nothing, |place| Self::Cell(place, Prop::Value));
        }
        match state.address(path) {
            Ok(Address::Cell(place, prop)) if program[place.field].kind.has_value() => Self::Cell(place, prop),
            _ => Self::Formula(state.evaluate(path)),
        }
    }
}

impl Builder<'_> {
    pub(super) fn bare(&mut self, node: &Node, width: f32, scope: &Scope<'_>) -> Block {
        let shown = Shown::by(node, self.state);
        let cell = if let Shown::Cell(place, _) = shown { Some(place) } else { None };
        let is_hidden = |cell: Place| !self.is_visible(cell) || cell.row.is_some() && !self.state.is_shown(cell);
        let shown = if cell.is_some_and(is_hidden) { Shown::Nothing } else { shown };
        let (place, reading) = match shown {
            Shown::Cell(place, Prop::Value) => (Some(place), Some(self.read_in_box(node, place))),
            Shown::Cell(place, Prop::Max) => (Some(place), None),
            _ => (None, None),
        };
        let value = match (shown, &reading) {
            (_, Some(reading)) => reading.value.clone(),
            // Of a blank sheet's formulas, only fixed words are printed.
            _ if self.paper.blanks == Blanks::All
                && !node.value.as_ref().is_some_and(|it| it.starts_with(['\'', '"'])) =>
            {
                if node.tick {
                    Value::Bool(false)
                } else {
                    Value::Blank
                }
            }
            (Shown::Cell(place, prop), _) => self.state.property(place, prop),
            (Shown::Formula(value), _) => value,
            (Shown::Nothing, _) => Value::Blank,
        };
        let label =
            place.map(|place| self.state.subject_label(place.into())).or(node.label.clone()).or(node.form_name.clone());
        let label = label.or(node.value.as_deref().cloned()).unwrap_or_default();
        if let (Value::Error(fault), None) = (&value, &self.screen) {
            self.warnings.insert(format!("{label}: is printed as an error: {}", fault.message()));
        }
        let scope = reading.as_ref().map_or_else(|| scope.clone(), |own| own.scope(scope)).with("bare");
        let style = self.bare_style(node, &scope);
        if let Some((cell, row)) = cell.zip(node.row).filter(|_| node.is_last_row) {
            self.carry_rows_over(cell, row, &scope);
        }
        let mut spot = Spot { place, ..Spot::group(label.clone()) };
        let mut form = FormBox { name: node.form_name.clone(), ..FormBox::default() };

        let is_switch = reading.as_ref().map_or(matches!(value, Value::Bool(_)), Reading::is_switch);
        let block = if (is_switch || node.tick || node.option.is_some()) && !matches!(value, Value::Error(_)) {
            let is_on;
            (spot.part, is_on) = self.ticked(node, reading.as_ref(), &value, &mut spot.label);
            self.tick_box(node, is_on, &style, width)
        } else {
            form.text = match (&reading, &value) {
                (_, Value::Error(_)) => "error".into(),
                (Some(reading), _) => self.bare_text(reading),
                (None, _) => self.state.format(&value, ""),
            };
            let wraps = node.wrap.unwrap_or(reading.as_ref().is_some_and(|own| own.kind == FieldKind::Text));
            let height = node.height.unwrap_or(style.text.line_height() * if wraps { 3.2 } else { 1.2 });
            form.cells = node.cells.filter(|cells| form.text.chars().count() <= *cells);
            let (text, size) = match form.cells {
                Some(cells) => self.comb(&form.text, cells, &style, (width, height), &scope),
                None => self.squeezed(&label, &form.text, wraps, &style, (width, height), &scope),
            };
            spot.part = if place.is_some() && reading.is_none() { Part::Max } else { Part::Value };
            spot.lettering = Some(Lettering { size, multiline: wraps, ..Lettering::of(&style) });
            text.boxed(&style.decor, Sides::default())
        };
        let block = block.spot(Spot { form: Some(form.into()), ..spot });
        match place {
            Some(place) => block.spot(Spot::new(Part::Field, place, label)).of_node(&node.path),
            None => block.of_node(&node.path),
        }
    }

    /// The words that a form comes with are often its labels, and stay on a blank sheet.
    fn read_in_box(&self, node: &Node, place: Place) -> Reading {
        let is_blank_form = self.paper.blanks == Blanks::All && node.form_name.is_some();
        let preset = is_blank_form.then(|| Reading::new(self.state, place));
        let is_words = |preset: &Reading| preset.kind == FieldKind::Basic && matches!(preset.value, Value::Text(_));
        preset.filter(is_words).unwrap_or_else(|| self.read(place))
    }

    /// The skin lends its face. Its box is left out, and so is an ink that is meant for dark paper.
    fn bare_style(&self, node: &Node, scope: &Scope<'_>) -> Style {
        let mut style = self.style(Role::Value, scope).aligned(node.align);
        let color = |code: &Option<String>| Color::from_hex(code.as_deref()?);
        let is_pale = [style.color.r, style.color.g, style.color.b].map(u32::from).iter().sum::<u32>() > 400;
        let ink = if is_pale && scope.words.contains(&"background") { Color::default() } else { style.color };
        let border = color(&node.border).map(|color| Stroke { width: 1.0, color });
        let border = border.or(self.screen.is_some().then_some(SCREEN_EDGE));
        style.decor =
            Decor { shape: node.shape.unwrap_or_default(), fill: color(&node.fill), border, ..Decor::default() };
        (style.color, style.padding) = (color(&node.color).unwrap_or(ink), Sides::default());
        let for_height = node.height.filter(|_| node.wrap != Some(true)).map(|height| (height * 0.45).min(16.0));
        style.text.size = node.size.unwrap_or(for_height.unwrap_or(0.0).max(USUAL_SIZE));
        style.text.leading = LEADING;
        style
    }

    fn bare_text(&self, reading: &Reading) -> String {
        // A form's blank stays blank, where a sheet would say 0.
        let is_untouched = reading.is_input && reading.is_number() && self.state.written(reading.place).is_none();
        let text = reading.plain_text();
        match reading.kind {
            FieldKind::Basic if is_untouched && !reading.value.truthy() => String::new(),
            FieldKind::Text => {
                let lines = passages(text).into_iter().map(|passage| match passage.marker {
                    Some(marker) => format!("{marker} {}", passage.text),
                    None => passage.text,
                });
                lines.collect::<Vec<_>>().join("\n")
            }
            _ => text.to_owned(),
        }
    }

    /// What a tick box is, and whether it is ticked. An option's box takes the option's label.
    fn ticked(&self, node: &Node, reading: Option<&Reading>, value: &Value, label: &mut String) -> (Part, bool) {
        let Some(reading) = reading else { return (Part::Check(value.truthy()), value.truthy()) };
        match &node.option {
            Some(id) if reading.has_choices() => {
                let chosen =
                    !reading.is_erased && self.state.chosen(reading.place).iter().any(|own| same_text(own, id));
                let offer = self.state.offers(reading.place).into_iter().find(|offer| same_text(&offer.id, id));
                *label = offer.map_or_else(|| id.clone(), |offer| offer.label);
                (Part::Option { id: id.clone(), chosen }, chosen)
            }
            Some(number) if let Ok(number) = number.parse::<usize>() => {
                let filled = reading.number().unwrap_or(0.0) >= number as f32;
                (Part::Pip { number, filled }, filled)
            }
            _ if reading.is_switch() => (Part::Check(value.truthy()), value.truthy()),
            _ => (Part::Mark, reading.level(self.state) > 0.0),
        }
    }

    fn tick_box(&self, node: &Node, is_on: bool, style: &Style, width: f32) -> Block {
        let (width, height) = node.height.map_or((width.min(USUAL_SIZE), USUAL_SIZE), |height| (width, height));
        let inset = |by: f32, figure| Block::figure(width - 2.0 * by, height - 2.0 * by, figure).padded(Sides::all(by));
        let mark = match node.shape {
            _ if !is_on => Block::space(width, height),
            None | Some(Shape::Rectangle) => inset(0.0, Figure::Tick(style.color)),
            Some(shape) => inset(width.min(height) * 0.2, Figure::Spot(shape, style.color)),
        };
        self.inked(mark).boxed(&style.decor, Sides::default())
    }

    /// On paper, sets a mark apart from its box, so that a fillable PDF can switch it.
    pub(super) fn inked(&self, mark: Block) -> Block {
        if self.screen.is_some() { mark } else { mark.spot(Spot { part: Part::Ink, ..Spot::group(String::new()) }) }
    }

    /// One letter in each of `cells` equal cells, and their size.
    fn comb(&mut self, text: &str, cells: usize, style: &Style, size: (f32, f32), scope: &Scope<'_>) -> (Block, f32) {
        let (cell, count) = (size.0 / cells as f32, text.chars().count());
        let before = ((cells - count) as f32 * style.align.fraction(false)).floor() * cell;
        let mut style = style.clone().aligned(Some(Align::Center));
        style.text.size = style.text.size.min(size.1 / LEADING).min(cell).max(1.0);
        let letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }.to_string());
        let letters = letters.map(|letter| self.lines(&letter, &[], &style, cell, None, scope));
        let row =
            Block::row(size.0, 0.0, Across::Baseline, [Block::space(before, 0.0)].into_iter().chain(letters).collect());
        (row.sink(0.5).exactly(size.1), style.text.size)
    }

    /// Text at the largest size, up to the style's, at which it fits, and that size.
    fn squeezed(
        &mut self,
        label: &str,
        text: &str,
        wraps: bool,
        style: &Style,
        (width, height): (f32, f32),
        scope: &Scope<'_>,
    ) -> (Block, f32) {
        let (inner, mut style) = ((width - 2.0 * INSET).max(NARROWEST), style.clone());
        let largest = style.text.size.min((height / 1.05).max(SMALLEST));
        let has_gaps = text.trim().contains(char::is_whitespace);
        let fits = |builder: &mut Self, text: &str, style: &Style| {
            let lines = builder.typesetter.set(text, &[], &style.text, inner).lines.len();
            // A single line gets a good deal smaller before it becomes two.
            let may_break = wraps || style.text.size <= SMALLEST || has_gaps && style.text.size <= largest * 0.7;
            lines == 1 || may_break && lines as f32 * style.text.line_height() <= height
        };
        style.text.size = largest;
        while style.text.size > SMALLEST && !fits(self, text, &style) {
            // In steps, so that the sizes that are tried stay in the cache.
            style.text.size = ((style.text.size * 0.93 * 4.0).floor() / 4.0).max(SMALLEST);
        }
        let mut shown = text.to_owned();
        if !fits(self, text, &style) {
            let mut ends: Vec<_> = text.match_indices(char::is_whitespace).map(|(at, _)| at).collect();
            let cut = |end: usize| format!("{}…", text[..end].trim_end());
            if !ends.first().is_some_and(|end| fits(self, &cut(*end), &style)) {
                ends = text.char_indices().map(|(at, _)| at).collect();
            }
            let end = ends[ends.partition_point(|end| fits(self, &cut(*end), &style)).saturating_sub(1)];
            shown = cut(end);
            self.carry_over(label, &text[end..], scope);
        }
        let block = self.lines(&shown, &[], &style, inner, None, scope).sink(if wraps { 0.0 } else { 0.5 });
        (block.padded(Sides::symmetric(0.0, (width - inner) / 2.0)).exactly(height), style.text.size)
    }

    /// Puts text on the overflow page. No line under the box points there, as it would cover the background's.
    fn carry_over(&mut self, label: &str, rest: &str, scope: &Scope<'_>) {
        if self.screen.is_none() {
            let rest = self.lines(rest.trim(), &[], &self.style(Role::Text, scope), OVERFLOW_WIDTH, None, scope);
            self.paper.overflow.push(Overflow { path: JsonPath::default(), name: label.to_owned(), rest });
        }
    }

    /// The same for the rows of a list that come after its last box.
    fn carry_rows_over(&mut self, cell: Place, after: usize, scope: &Scope<'_>) {
        let Some(list) = cell.row.map(|row| self.state.row(row).list) else { return };
        let rows = self.state.shown_rows(list).skip(after).map(|row| {
            let (name, own) =
                (self.state.label(Place::in_row(list, row)), self.read(Place::in_row(cell.field, row)).text);
            if own == name || own.is_empty() || !self.is_visible(Place::in_row(cell.field, row)) {
                name
            } else {
                format!("{name}: {own}")
            }
        });
        let rows: Vec<_> = rows.collect();
        if !rows.is_empty() {
            let label = format!("{}: {}", self.state.label(list), self.state.program()[cell.field].label);
            self.carry_over(&label, &rows.join("\n"), scope);
        }
    }
}

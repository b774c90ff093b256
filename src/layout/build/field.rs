//! One field in each of its looks.

use super::{Builder, NARROWEST, Scope, reading::Reading};
use crate::{
    engine::{Offer, Place},
    formula::same_text,
    layout::{
        Align, Part, Spot,
        block::{Across, Block, Keep},
        decor::Figure,
        geometry::Sides,
        skin::Role,
    },
    model::{
        FieldKind,
        layout::{LabelAt, Look, Node, Shape},
    },
};

/// Between the parts of a line.
const GAP: f32 = 4.0;
/// More letters without a space are an address, or of a script that has no spaces.
const LONGEST_WORD: usize = 20;

/// A field with what its node says about it.
struct Subject<'a> {
    node: &'a Node,
    reading: &'a Reading,
    label: &'a str,
    note: Option<String>,
    width: f32,
    scope: &'a Scope<'a>,
}

impl Builder<'_> {
    /// `labelled` is false where a panel's title already names a text or a picture.
    pub(super) fn field(&mut self, node: &Node, place: Place, width: f32, labelled: bool, scope: &Scope<'_>) -> Block {
        let reading = self.read(place);
        let look = node.look.filter(|look| *look != Look::Detail).unwrap_or(Look::Field);
        let scope = reading.scope(scope).with(look.word());
        let label = node.label.as_deref().unwrap_or(&reading.label);
        let is_named_above = !labelled && (look == Look::Note || reading.kind == FieldKind::Media);
        let it = Subject {
            node,
            note: self.note_of(node, place),
            reading: &reading,
            label: if is_named_above || node.label_at == Some(LabelAt::Hidden) { "" } else { label },
            width,
            scope: &scope,
        };
        match node.label_at.filter(|_| !it.label.is_empty()) {
            _ if reading.kind == FieldKind::Button => self.button(&reading, label, width, &scope).keep(Keep::IfShort),
            // A box has its label inside it.
            Some(LabelAt::Above | LabelAt::Below) if look == Look::Stat => self.in_look(&it, look),
            Some(at) => self.labelled_at(&it, look, at),
            None => self.in_look(&it, look),
        }
    }

    /// The field in its look, but with the label on a side of the node's choosing.
    fn labelled_at(&mut self, it: &Subject<'_>, look: Look, at: LabelAt) -> Block {
        let bare = |width| Subject { label: "", note: None, width, ..*it };
        if matches!(at, LabelAt::Above | LabelAt::Below) {
            let (label, body) = (self.label_and_note(it, it.width, it.node.align), self.in_look(&bare(it.width), look));
            let parts = match at {
                LabelAt::Above => label.map(Block::sticky).into_iter().chain([body]).collect(),
                _ => [body].into_iter().chain(label).collect(),
            };
            return Block::stack(it.width, 1.0, parts).keep(Keep::IfShort);
        }
        let style = self.style(Role::Label, it.scope);
        let own = match look {
            Look::Mark => it.width - GAP - self.style(Role::Mark, it.scope).text.size,
            _ => (self.measure(it.label, &style) + 0.1).min(it.width * 0.55),
        };
        let mut parts = Vec::from_iter(self.label_and_note(it, own, Some(Align::Start)));
        let body = self.in_look(&bare((it.width - own - GAP).max(NARROWEST)), look);
        parts.insert(if at == LabelAt::Left { parts.len() } else { 0 }, body);
        Block::row(it.width, GAP, Across::Baseline, parts).keep(Keep::IfShort)
    }

    fn in_look(&mut self, it: &Subject<'_>, look: Look) -> Block {
        let reading = it.reading;
        let block = match (reading.kind, look) {
            (FieldKind::Media, _) => self.picture(it),
            (_, Look::Note) => return self.note(it),
            (_, Look::Checklist) if reading.has_choices() => return self.checklist(it),
            (_, Look::Stat) => self.stat(it),
            (_, Look::Entry) => self.entry(it),
            (_, Look::Mark) => self.marked_label(it),
            (_, Look::Pips) if reading.pip_count().is_some() => self.pip_line(it),
            (_, Look::Pips | Look::Bar) => self.gauge(it),
            (_, Look::Line) => self.line(it),
            _ => self.blank_to_fill(it, look),
        };
        block.keep(Keep::IfShort)
    }

    /// The value on a line, and the label beneath it.
    fn blank_to_fill(&mut self, it: &Subject<'_>, look: Look) -> Block {
        let mut style = self.style(Role::Value, it.scope).aligned(it.node.align);
        if look == Look::Headline {
            style = self.fitted(&it.reading.text, &style, it.width);
        } else if it.scope.is_narrowed() {
            // Smaller type is better than a broken word.
            let words = it.reading.text.split_whitespace().filter(|word| word.chars().count() <= LONGEST_WORD);
            style = self.fitted(words.max_by_key(|word| word.chars().count()).unwrap_or_default(), &style, it.width);
        }
        let value = self.value(it.reading, &style, it.width, it.scope);
        let label = self.label_and_note(it, it.width, it.node.align);
        Block::stack(it.width, 0.0, [value].into_iter().chain(label).collect()).sink(1.0)
    }

    fn line(&mut self, it: &Subject<'_>) -> Block {
        let style = self.style(Role::Value, it.scope).aligned(it.node.align);
        let (mut parts, left) = self.marks(it.node, it.reading.place, it.width, it.scope);
        let label_style = self.style(Role::Label, it.scope);
        let spare = left - GAP - self.measure(it.label, &label_style);
        // What is typed in needs room to write.
        let least = match (it.reading.is_input, it.reading.is_number()) {
            (true, false) => spare,
            (true, true) => 22.0,
            (false, _) => 0.0,
        };
        let own = self.value_width(it.reading, &style, it.scope).max(least).min(spare.max(left * 0.55));
        parts.extend(self.label_and_note(it, left - own - GAP, None));
        let own = if it.label.is_empty() { left } else { own };
        parts.push(self.value(it.reading, &style, own, it.scope));
        Block::row(it.width, GAP, Across::Baseline, parts)
    }

    fn entry(&mut self, it: &Subject<'_>) -> Block {
        let style = self.style(Role::Value, it.scope).aligned(it.node.align);
        let (mut parts, left) = self.marks(it.node, it.reading.place, it.width, it.scope);
        let own = self.value_width(it.reading, &style, it.scope).max(style.text.size * 1.9).min(left / 2.0);
        parts.push(self.value(it.reading, &style, own, it.scope));
        parts.extend(self.label_and_note(it, left - own - GAP, None));
        Block::row(it.width, GAP, Across::Baseline, parts)
    }

    fn marked_label(&mut self, it: &Subject<'_>) -> Block {
        let (mut parts, left) = self.marks(it.node, it.reading.place, it.width, it.scope);
        let mark = self.mark(it.reading, it.node.shape, it.scope);
        let left = left - mark.width - GAP;
        parts.push(mark);
        parts.extend(self.label_and_note(it, left, None));
        Block::row(it.width, GAP, Across::Baseline, parts)
    }

    /// The node's marks, and the width that is left after them.
    pub(super) fn marks(&mut self, node: &Node, beside: Place, width: f32, scope: &Scope<'_>) -> (Vec<Block>, f32) {
        let places: Vec<_> =
            node.marks.iter().filter_map(|mark| Some((self.find_beside(beside, &mark.field)?, mark.shape))).collect();
        let blocks = places.into_iter().map(|(place, shape)| {
            let reading = self.read(place);
            let mark = self.mark(&reading, shape, &reading.scope(&scope.stateless()));
            if self.is_visible(place) { mark } else { Block::space(mark.width, 0.0) }
        });
        let blocks: Vec<_> = blocks.collect();
        let left = width - blocks.iter().map(|block| block.width + GAP).sum::<f32>();
        (blocks, left.max(NARROWEST))
    }

    /// The label, followed by the node's note if there is room, or else above it.
    fn label_and_note(&mut self, it: &Subject<'_>, width: f32, align: Option<Align>) -> Option<Block> {
        if it.label.is_empty() {
            return None;
        }
        let longest = super::longest_word(it.label);
        let style = self.fitted(longest, &self.style(Role::Label, it.scope).aligned(align), width);
        let spot = Spot::new(Part::Label, it.reading.place, it.label);
        let Some(note) = &it.note else { return Some(self.text(it.label, &style, width, it.scope).spot(spot)) };
        let note_style = self.style(Role::Note, &it.scope.stateless()).aligned(align);
        let own = self.measure(it.label, &style);
        let left = width - own - GAP * 0.7;
        let block = if style.align == Align::Start && self.measure(note, &note_style) <= left {
            let parts = vec![self.text(it.label, &style, own, it.scope), self.text(note, &note_style, left, it.scope)];
            Block::row(width, GAP * 0.7, Across::Baseline, parts)
        } else {
            let parts =
                vec![self.text(it.label, &style, width, it.scope), self.text(note, &note_style, width, it.scope)];
            Block::stack(width, 0.0, parts)
        };
        Some(block.spot(spot))
    }

    fn stat(&mut self, it: &Subject<'_>) -> Block {
        let mut frame = self.style(Role::Box, it.scope);
        frame.decor.shape = it.node.shape.unwrap_or(frame.decor.shape);
        let badge = it.node.badge.as_ref().and_then(|name| self.find_beside(it.reading.place, name));
        let badge = badge.filter(|place| self.is_visible(*place)).map(|place| self.badge(place, it.width, it.scope));
        let overlap = badge.as_ref().map_or(0.0, |badge| badge.height / 2.0);

        // Other shapes keep their proportions, and their content keeps clear of their corners.
        let height = it.node.height.unwrap_or(0.0) - overlap;
        let side = if height > 0.0 { height } else { 60.0 };
        let (width, height, clear) = match frame.decor.shape {
            Shape::Rectangle | Shape::Bevel => (it.width, height, Sides::default()),
            Shape::Shield => (side * 0.9, side, Sides { bottom: side * 0.12, ..Sides::symmetric(0.0, side * 0.1) }),
            Shape::Oval | Shape::Hexagon => (side, side, Sides::symmetric(side * 0.05, side * 0.08)),
            Shape::Diamond => (side * 1.2, side, Sides::symmetric(side * 0.1, side * 0.24)),
        };
        let width = width.min(it.width);
        let padding = Sides {
            top: frame.padding.top + clear.top,
            right: frame.padding.right + clear.right,
            bottom: frame.padding.bottom + clear.bottom + overlap * 0.7,
            left: frame.padding.left + clear.left,
        };
        let inner = (width - padding.horizontal()).max(NARROWEST);

        let style = self.style(Role::Value, it.scope).aligned(it.node.align);
        let style = self.fitted(&it.reading.text, &style, inner);
        let mut parts = vec![self.value(it.reading, &style, inner, it.scope)];
        let label = self.stat_label(it, inner);
        let is_above = it.node.label_at.map_or(badge.is_some(), |at| at == LabelAt::Above);
        parts.splice(if is_above { 0..0 } else { 1..1 }, label);
        let marks = self.marks(it.node, it.reading.place, inner, it.scope);
        if !marks.0.is_empty() {
            parts.push(Block::row(inner - marks.1 - GAP, GAP, Across::Middle, marks.0).aligned(inner, Align::Center));
        }
        let block = Block::stack(inner, frame.gap, parts).sink(0.5).boxed(&frame.decor, padding).at_least(height);
        let block = block.aligned(it.width, Align::Center);
        match badge {
            Some(badge) => Block::stack(it.width, -overlap, vec![block.grow(it.node.grow), badge]),
            None => block,
        }
    }

    /// A box is narrow: its label is made smaller before a word of it is broken.
    fn stat_label(&mut self, it: &Subject<'_>, width: f32) -> Option<Block> {
        let style = self.style(Role::Label, it.scope);
        let longest = Some(super::longest_word(it.label)).filter(|word| !word.is_empty())?;
        let style = self.fitted(longest, &style, width);
        let mut parts = vec![self.text(it.label, &style, width, it.scope)];
        let note_style = self.style(Role::Note, &it.scope.stateless());
        parts.extend(it.note.iter().map(|note| self.text(note, &note_style, width, it.scope)));
        Some(Block::stack(width, 0.0, parts).spot(Spot::new(Part::Label, it.reading.place, it.label)))
    }

    fn badge(&mut self, place: Place, width: f32, scope: &Scope<'_>) -> Block {
        let reading = self.read(place);
        let scope = reading.scope(&scope.stateless());
        let style = self.style(Role::Badge, &scope);
        let own = (self.value_width(&reading, &style, &scope) + 6.0).max(style.text.size * 2.7).min(width);
        self.value(&reading, &style, own, &scope).aligned(width, Align::Center)
    }

    fn note(&mut self, it: &Subject<'_>) -> Block {
        let label = self.label_and_note(it, it.width, None).map(Block::sticky);
        let text = self.writing(it.node, it.reading, it.width, it.scope);
        Block::stack(it.width, 0.0, label.into_iter().chain([text]).collect())
    }

    /// The label, then pips on its right if they fit; under it if not, or if the node aligns them.
    fn pip_line(&mut self, it: &Subject<'_>) -> Block {
        let style = self.style(Role::Label, it.scope);
        let wanted = self.pips_width(it.reading, it.scope);
        let left = it.width - wanted - GAP;
        if it.node.align.is_none() && !it.label.is_empty() && self.measure(it.label, &style) <= left {
            let label = self.label_and_note(it, left, None);
            let pips = self.pips(it.reading, it.node.shape, wanted, it.scope);
            return Block::row(it.width, GAP, Across::Baseline, label.into_iter().chain([pips]).collect());
        }
        let label = self.label_and_note(it, it.width, it.node.align);
        let pips = self.pips(it.reading, it.node.shape, wanted.min(it.width), it.scope);
        let pips = pips.aligned(it.width, it.node.align.unwrap_or_default());
        Block::stack(it.width, 1.5, label.into_iter().chain([pips]).collect())
    }

    /// A line, above a bar if there is a maximum.
    fn gauge(&mut self, it: &Subject<'_>) -> Block {
        let line = self.line(it);
        let Some(fraction) = it.reading.fraction() else { return line };
        let style = self.style(Role::Bar, it.scope);
        let level = Figure::Level { fraction, radius: style.decor.radius - 1.0, color: style.color };
        let bar = Block::figure(it.width - 2.4, style.text.size - 2.4, level).boxed(&style.decor, Sides::all(1.2));
        let bar = bar.spot(Spot::new(Part::Bar, it.reading.place, &it.reading.label));
        Block::stack(it.width, 1.5, vec![line, bar])
    }

    fn checklist(&mut self, it: &Subject<'_>) -> Block {
        let place = it.reading.place;
        let heading = self.caption(it.label, place, it.width, &it.scope.without("checklist")).map(Block::sticky);
        let (style, mut choices) = (self.style(Role::Label, it.scope), self.state.offers(place));
        let chosen = if it.reading.is_erased { Vec::new() } else { self.state.chosen(place) };
        // Modifiers can append what is not on offer.
        for id in &chosen {
            if !choices.iter().any(|choice| same_text(&choice.id, id)) {
                choices.push(Offer { id: id.as_str().into(), label: id.clone(), requirements: Vec::new() });
            }
        }
        let labels = choices.iter().map(|choice| (self.measure(&choice.label, &style), choice.label.as_str()));
        let (widest, longest) = labels.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let columns = it.node.columns.unwrap_or((it.width / (widest + 24.0)) as usize).max(1);
        let room = (it.width + GAP) / columns as f32 - 2.0 * GAP - self.style(Role::Mark, it.scope).text.size;
        let longest_word = super::longest_word(longest);
        let style = self.fitted(longest_word, &style, room);
        let grid = self.grid(&choices, columns, it.width, (GAP, 1.0), |builder, choice, width| {
            let chosen = chosen.iter().any(|id| same_text(id, &choice.id));
            let mark = builder.dot(f32::from(chosen), it.node.shape, it.scope);
            let label = builder.text(&choice.label, &style, width - mark.width - GAP, it.scope);
            let spot = Spot::new(Part::Option { id: choice.id.to_string(), chosen }, place, &choice.label);
            Block::row(width, GAP, Across::Baseline, vec![mark, label]).spot(spot)
        });
        let fault = it.reading.is_error().then(|| {
            let style = self.style(Role::Value, it.scope);
            self.value(it.reading, &style, it.width, it.scope)
        });
        Block::stack(it.width, 2.0, heading.into_iter().chain(fault).chain([grid]).collect())
    }

    fn picture(&mut self, it: &Subject<'_>) -> Block {
        let mut style = self.style(Role::Picture, it.scope);
        style.decor.shape = it.node.shape.unwrap_or(style.decor.shape);
        let inner = (it.width - style.padding.horizontal()).max(NARROWEST);
        let height = it.node.height.unwrap_or(it.width.min(140.0));
        let picture = self.picture_of(it.reading);
        // One that is named like a picture and is none has a fault to be told of.
        let name = &it.reading.text;
        let is_file =
            picture.is_err() && self.state.media(name).is_some() && image::ImageFormat::from_path(name).is_err();
        let content = match picture {
            Err(_) if is_file => {
                let style = self.style(Role::Note, it.scope).aligned(Some(Align::Center));
                let icon = Block::figure(inner, inner.min(height / 2.0).min(28.0), Figure::File(style.color));
                Block::stack(inner, 2.0, vec![icon, self.text(name, &style, inner, it.scope)]).sink(0.5)
            }
            Ok(Some(picture)) => Block::figure(inner, 0.0, Figure::Picture(picture)),
            Ok(None) => {
                let hint = self.style(Role::Label, &it.scope.with("stat"));
                self.text(it.label, &hint, inner, it.scope).sink(if self.screen.is_some() { 0.5 } else { 1.0 })
            }
            Err(problem) => {
                self.warn(it.reading.place, &problem);
                let style = self.style(Role::Note, &it.scope.with("error")).aligned(Some(Align::Center));
                self.text(&it.reading.text, &style, inner, it.scope).sink(0.5)
            }
        };
        let spot = Spot::new(if is_file { Part::File } else { Part::Media }, it.reading.place, &it.reading.label);
        content.boxed(&style.decor, style.padding).at_least(height).spot(spot)
    }

    /// A media field in a table: a small picture or icon, and the file's name.
    pub(super) fn file_in_line(&mut self, reading: &Reading, width: f32, scope: &Scope<'_>) -> Block {
        let (style, spot) = (self.style(Role::Value, scope), |part| Spot::new(part, reading.place, &reading.label));
        if self.state.media(&reading.text).is_none() {
            let words = if reading.text.is_empty() && self.screen.is_some() { "Attach…" } else { &reading.text };
            let hint = self.style(Role::Hint, scope);
            return self.text(words, &hint, width, scope).spot(spot(Part::Media));
        }
        let side = style.text.line_height();
        let figure = self.picture_of(reading).ok().flatten().map_or(Figure::File(style.color), Figure::Picture);
        let icon = Block::figure(side, side, figure).with_baseline(side * 0.8);
        let name = self.text(&reading.text, &style, (width - side - 2.0).max(NARROWEST), scope);
        Block::row(width, 2.0, Across::Baseline, vec![icon, name]).spot(spot(Part::File))
    }

    pub(super) fn button(&mut self, reading: &Reading, label: &str, width: f32, scope: &Scope<'_>) -> Block {
        let style = self.style(Role::Button, scope);
        self.text(label, &style, width, scope).sink(0.5).spot(Spot::new(Part::Button, reading.place, label))
    }
}

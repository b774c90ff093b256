//! Text of many lines: notes on ruled lines, Markdown, and a layout's fixed text.

use super::{Builder, NARROWEST, Scope, group::indented, reading::Reading};
use crate::{
    layout::{
        Lettering, Part, Spot, Stroke,
        block::{Across, Block},
        decor::Decor,
        markdown::passages,
        skin::{Role, Style},
    },
    model::{
        FieldKind,
        layout::{Look, Node},
    },
};

/// The lines of a text whose node does not say.
const USUAL_LINES: usize = 3;

impl Builder<'_> {
    /// A field's text on ruled lines, with blank ones after it to write on.
    pub(super) fn writing(&mut self, node: &Node, reading: &Reading, width: f32, scope: &Scope<'_>) -> Block {
        self.take_note_of(reading);
        let style = self.style(Role::Value, scope).aligned(node.align);
        let (rule, pitch) = (style.decor.underline, style.text.line_height());
        let inner = (width - style.padding.horizontal()).max(NARROWEST);
        let mut parts =
            if reading.text.is_empty() { Vec::new() } else { self.passages_of(reading, &style, inner, rule, scope) };
        let written = (parts.iter().map(|part| part.height).sum::<f32>() / pitch).round() as usize;
        let blank = node.lines.unwrap_or(USUAL_LINES).max(1).saturating_sub(written);
        let needed = if parts.is_empty() { blank.min(2) } else { 0 };
        parts.push(Block::rules(inner, pitch, rule, blank, needed).grow(node.grow));
        let lettering = Lettering { multiline: true, ..Lettering::of(&style) };
        let spot = Spot { lettering: Some(lettering), ..Spot::new(Part::Value, reading.place, &reading.label) };
        let decor = Decor { underline: None, ..style.decor };
        Block::stack(inner, 0.0, parts).boxed(&decor, style.padding).spot(spot)
    }

    /// Only a `text` field holds Markdown; other values are shown just as they are.
    pub(super) fn passages_of(
        &mut self,
        reading: &Reading,
        style: &Style,
        width: f32,
        rule: Option<Stroke>,
        scope: &Scope<'_>,
    ) -> Vec<Block> {
        match reading.kind {
            FieldKind::Text => self.markdown(&reading.text, style, width, rule, scope),
            _ => vec![self.lines(&reading.text, &[], style, width, rule, scope)],
        }
    }

    pub(super) fn fixed_text(&mut self, node: &Node, text: &str, width: f32, scope: &Scope<'_>) -> Block {
        let style = match node.look {
            Some(Look::Headline) => self.style(Role::Value, &scope.with("headline")),
            Some(Look::Field) => self.style(Role::Label, scope),
            Some(Look::Detail) => self.style(Role::Note, scope),
            _ => self.style(Role::Text, scope),
        };
        let style = style.aligned(node.align);
        let inner = (width - style.padding.horizontal()).max(NARROWEST);
        let parts = self.markdown(text, &style, inner, None, scope);
        let block = Block::stack(inner, 0.0, parts).boxed(&style.decor, style.padding);
        let is_heading =
            matches!(node.look, Some(Look::Headline | Look::Field)) || text.starts_with('#') && !text.contains('\n');
        if is_heading { block.sticky() } else { block }
    }

    fn markdown(
        &mut self,
        source: &str,
        style: &Style,
        width: f32,
        rule: Option<Stroke>,
        scope: &Scope<'_>,
    ) -> Vec<Block> {
        let mut heading = self.style(Role::Heading, scope).aligned(Some(style.align));
        heading.text.leading = (style.text.line_height() / heading.text.size).max(1.0);
        let step = style.text.size * 1.3;
        let mut blocks = Vec::new();
        let mut follows_paragraph = false;
        for passage in passages(source) {
            let is_paragraph = !passage.is_heading && passage.depth == 0;
            if is_paragraph && follows_paragraph {
                // On ruled paper the gap is a whole line, so that the lines stay evenly spaced.
                let pitch = style.text.line_height() * if rule.is_some() { 1.0 } else { 0.35 };
                blocks.push(Block::rules(width, pitch, rule, 1, 0));
            }
            follows_paragraph = is_paragraph;
            let indent = (step * passage.depth as f32).min(width / 2.0);
            let own = if passage.is_heading { &heading } else { style };
            let text = self.lines(&passage.text, &passage.spans, own, width - indent, rule, scope);
            blocks.push(match &passage.marker {
                Some(marker) => {
                    let fitted = self.fitted(marker, style, step.min(indent));
                    let marker = self.lines(marker, &[], &fitted, step.min(indent), rule, scope);
                    let before = indent - marker.width;
                    indented(Block::row(width - before, 0.0, Across::Baseline, vec![marker, text]), before)
                }
                None if passage.is_heading => indented(text, indent).sticky(),
                None => indented(text, indent),
            });
        }
        blocks
    }
}

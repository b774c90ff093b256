//! A plan, a skin and a sheet's values become blocks. The screen and paper share all of this.

mod bare;
mod cards;
mod choices;
mod columns;
mod digest;
mod field;
mod fitting;
mod free;
mod group;
mod prose;
mod reading;
mod remarks;
mod scroll;
mod table;
mod value;
mod wrap;

use std::{ops::Range, sync::Arc};

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Align, Skin, Stroke,
    block::Block,
    picture::Gallery,
    skin::{Role, Style},
    text::{Paragraph, Span, Typesetter},
};
use crate::{
    engine::{FieldId, Name, Place, Program, Prop, State},
    formula::RowId,
    layout::sections::Section,
    model::{
        Blanks, JsonPath, PrintOptions,
        layout::{Medium, Node},
    },
};

pub(crate) use bare::Shown;
pub use digest::{Digest, Said};
pub(super) use fitting::Overflow;
pub(super) use free::reach;

/// The least width that anything is given, however little there is.
const NARROWEST: f32 = 4.0;
/// The skin's colours for bars in text, in the order of [`Shade`](crate::formula::Shade).
const SHADES: [&str; 4] = ["good", "fair", "bad", "faint"];

pub(super) struct Builder<'a> {
    pub state: &'a State,
    pub skin: &'a Skin,
    pub typesetter: &'a mut Typesetter,
    pub gallery: &'a mut Gallery,
    /// `None` on paper.
    pub screen: Option<OnScreen<'a>>,
    pub paper: OnPaper,
    pub warnings: IndexSet<String>,
    /// Whether a value is marked as set by hand, so that the mark needs explaining.
    pub has_overrides: bool,
}

/// What only paper has.
#[derive(Default)]
pub(super) struct OnPaper {
    pub blanks: Blanks,
    /// The nodes of the sections that are left out.
    pub omitted: Vec<JsonPath>,
    pub overflow: Vec<Overflow>,
}

impl OnPaper {
    pub fn new(options: &PrintOptions, sections: &[Section]) -> Self {
        let omitted = sections.iter().filter(|section| section.is_omitted(options));
        Self { blanks: options.blanks, omitted: omitted.map(|it| it.node.path.clone()).collect(), overflow: Vec::new() }
    }

    /// Whether the template says that a field changes in play.
    pub fn is_pencilled(program: &Program, field: FieldId) -> bool {
        program[field].tags.contains(&Name::new("pencil"))
    }
}

/// What only the screen has: rows that open, and long lists that are measured in part.
pub(super) struct OnScreen<'a> {
    pub open_rows: &'a FxHashSet<RowId>,
    pub folded: &'a FxHashSet<String>,
    pub folded_rows: &'a FxHashSet<RowId>,
    pub forms: &'a FxHashSet<FieldId>,
    pub hidden: &'a FxHashSet<Place>,
    pub scrolled: &'a FxHashMap<String, f32>,
    /// The heights in the frame between which rows have to be built.
    pub wanted: Range<f32>,
    /// Where the rows of each list began in the last pass, in reading order.
    pub list_tops: &'a [f32],
    pub row_heights: &'a mut FxHashMap<RowId, f32>,
    /// How many lists have been built.
    pub lists: usize,
    pub skipped_rows: bool,
}

/// Where a box is, as far as a skin can tell.
#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    words: Vec<&'a str>,
    /// Those of the node and of its field.
    ids: [&'a str; 2],
    in_panel: bool,
    /// The field to blame for a letter that no font has.
    place: Option<Place>,
    /// The fraction of its usual width that the box lacks, on narrow paper.
    narrowed: f32,
}

impl<'a> Scope<'a> {
    pub fn new(medium: Medium) -> Self {
        Self::default().with(if medium == Medium::Screen { "screen" } else { "paper" })
    }

    pub fn with(&self, word: &'a str) -> Self {
        // A field's states often follow.
        let mut words = Vec::with_capacity(self.words.len() + 4);
        words.extend_from_slice(&self.words);
        words.push(word);
        Self { words, ..*self }
    }

    pub fn blaming(&self, place: Option<Place>) -> Self {
        Self { place, ..self.clone() }
    }

    fn with_if(&self, word: &'a str, applies: bool) -> Self {
        if applies { self.with(word) } else { self.clone() }
    }

    fn without(&self, word: &str) -> Self {
        let mut scope = self.clone();
        scope.words.retain(|own| *own != word);
        scope
    }

    /// For a neighbour of the field that this scope describes.
    fn stateless(&self) -> Self {
        let mut scope = self.clone();
        scope.words.retain(|word| !matches!(*word, "over" | "overridden" | "error" | "input"));
        scope
    }

    fn enter(&self, node: &'a Node) -> Self {
        let mut scope = self.clone();
        scope.words.extend(node.class.iter().flat_map(|classes| classes.split_whitespace()));
        scope.ids = [node.id.as_deref(), node.field.as_deref().map(String::as_str)].map(Option::unwrap_or_default);
        scope
    }
}

impl Builder<'_> {
    pub fn medium(&self) -> Medium {
        if self.screen.is_some() { Medium::Screen } else { Medium::Paper }
    }

    fn is_forms(&self, list: Place) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.forms.contains(&list.field))
    }

    fn is_filtering(&self) -> bool {
        self.screen.as_ref().is_some_and(|screen| !screen.hidden.is_empty())
    }

    fn is_filtered_out(&self, place: Place) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.hidden.contains(&place))
    }

    pub fn style(&self, role: Role, scope: &Scope<'_>) -> Style {
        self.skin.note(role, scope.place, &scope.words, &scope.ids);
        self.skin.style(role, &scope.words, &scope.ids)
    }

    /// Text in its style's box, `width` wide in all.
    pub fn text(&mut self, text: &str, style: &Style, width: f32, scope: &Scope<'_>) -> Block {
        let inner = width - style.padding.horizontal();
        self.lines(text, &[], style, inner, None, scope).boxed(&style.decor, style.padding)
    }

    /// Text without its box.
    fn lines(
        &mut self,
        text: &str,
        spans: &[Span],
        style: &Style,
        width: f32,
        rule: Option<Stroke>,
        scope: &Scope<'_>,
    ) -> Block {
        let width = width.max(NARROWEST);
        let paragraph = self.typesetter.set(text, spans, &style.text, width);
        self.warn_of_letters(&paragraph, text, scope.place);
        self.set_lines(paragraph, style, width, rule)
    }

    /// Names the field whose `text`, all or a part of the paragraph, has letters that no font has.
    fn warn_of_letters(&mut self, paragraph: &Paragraph, text: &str, place: Option<Place>) {
        let missing = paragraph.missing.iter().filter(|letter| text.contains(**letter));
        let letters: Vec<_> = missing.take(8).map(|c| format!("{c} (U+{:04X})", u32::from(*c))).collect();
        if letters.is_empty() {
            return;
        }
        let problem = format!("no font has {}; install one that does, or an empty box is printed", letters.join(", "));
        match place {
            Some(place) => self.warn(place, &problem),
            None => drop(self.warnings.insert(format!("\"{text}\": {problem}"))),
        }
    }

    fn set_lines(&self, paragraph: Arc<Paragraph>, style: &Style, width: f32, rule: Option<Stroke>) -> Block {
        let has_bars = paragraph.lines.iter().flat_map(|line| &line.runs).any(|(_, run)| run.shade.is_some());
        let block = Block::text(width, paragraph, style.align, style.color, rule);
        if has_bars { block.shaded(SHADES.map(|name| self.skin.color(name).unwrap_or(style.color))) } else { block }
    }

    /// The width of text in its style's box, on one line.
    pub fn measure(&mut self, text: &str, style: &Style) -> f32 {
        self.typesetter.measure(text, &style.text) + style.padding.horizontal()
    }

    /// The style, made up to two fifths smaller if that keeps `text` on one line.
    fn fitted(&mut self, text: &str, style: &Style, width: f32) -> Style {
        let room = width - style.padding.horizontal();
        let scale = (room / self.typesetter.measure(text, &style.text).max(1.0)).clamp(0.6, 1.0);
        let mut fitted = style.clone();
        if scale < 1.0 {
            // In steps, so that dragging the window's edge does not fill the cache.
            fitted.text.size = ((style.text.size * scale * 4.0).floor() / 4.0).max(1.0);
            if self.typesetter.measure(text, &fitted.text) <= room {
                fitted.text.leading = style.text.line_height() / fitted.text.size;
            }
        }
        fitted
    }

    fn warn(&mut self, place: Place, problem: &str) {
        self.warnings.insert(format!("{}: {problem}", self.state.path(place, Prop::Value)));
    }
}

impl Style {
    pub(super) fn aligned(mut self, align: Option<Align>) -> Self {
        self.align = align.unwrap_or(self.align);
        self
    }
}

fn longest_word(text: &str) -> &str {
    text.split_whitespace().max_by_key(|word| word.chars().count()).unwrap_or_default()
}

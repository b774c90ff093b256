//! What layout keeps between passes, and the sheet as one long frame for the screen.

use std::{ops::Range, sync::Arc};

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Color, Frame, Item, Part, Point, Presentation, Rect, Stroke,
    block::Block,
    build::{Builder, OnPaper, OnScreen, Scope, reach},
    decor::Decor,
    geometry::Sides,
    picture::Gallery,
    printing::Printer,
    skin::{Role, Style},
    text::Typesetter,
};
use crate::{
    engine::{FieldId, Place, State},
    formula::RowId,
    model::{
        layout::{Medium, Node},
        shortened,
    },
};

/// How far above and below the view the rows of long lists are built.
const OVERSCAN: f32 = 600.0;
/// The most letters of a name that go in a footer.
const LONGEST_NAME: usize = 80;
/// How far a boundless canvas goes on beyond what is on it.
const SPARE_CANVAS: f32 = 160.0;
const OVERRIDE_LEGEND: &str = "* set by hand";

/// Lays sheets out. Keep one for each open sheet: it remembers shaped text, pictures and row heights.
pub struct Layouter {
    typesetter: Typesetter,
    gallery: Gallery,
    list_tops: Vec<f32>,
    /// How many items and spots the last frame had, as the next will have about as many.
    room: (usize, usize),
    row_heights: FxHashMap<RowId, f32>,
}

/// The window's view of a sheet, in the sheet's points.
#[derive(Clone, Debug, PartialEq)]
pub struct Viewport {
    /// From 588 to 1100 suits the shipped layouts.
    pub width: f32,
    /// The heights in the frame that are scrolled into view.
    pub visible: Range<f32>,
    /// The rows that show all their columns.
    pub open_rows: FxHashSet<RowId>,
    /// The titles of the sections that show nothing else.
    pub folded: FxHashSet<String>,
    /// The rows whose inner rows are not shown.
    pub folded_rows: FxHashSet<RowId>,
    /// The lists that show a form for each row, and not a table.
    pub forms: FxHashSet<FieldId>,
    /// The fields and rows that a filter leaves out. While there are any, nothing is folded.
    pub hidden: Arc<FxHashSet<Place>>,
    /// How far down the boxes that scroll are, by their keys.
    pub scrolled: FxHashMap<String, f32>,
}

impl Viewport {
    /// A view of everything, with every row closed.
    pub fn new(width: f32) -> Self {
        let (open_rows, folded, folded_rows, forms, hidden, scrolled) = Default::default();
        Self { width, visible: 0.0..f32::INFINITY, open_rows, folded, folded_rows, forms, hidden, scrolled }
    }
}

/// A sheet on screen.
#[derive(Debug)]
pub struct Screen {
    pub frame: Frame,
    /// Letters that no font has, and pictures that cannot be shown, each with its field.
    pub warnings: Vec<String>,
    complete: Range<f32>,
}

impl Screen {
    /// Whether every row at these heights is in the frame. Lay out again after scrolling to where it is not.
    pub fn covers(&self, visible: &Range<f32>) -> bool {
        self.complete.start <= visible.start && visible.end <= self.complete.end
    }
}

impl Default for Layouter {
    fn default() -> Self {
        let typesetter = Typesetter::new(true);
        Self {
            typesetter,
            gallery: Gallery::default(),
            list_tops: Vec::new(),
            room: (0, 0),
            row_heights: FxHashMap::default(),
        }
    }
}

impl Layouter {
    /// The sheet as one frame, with its editing controls.
    pub fn screen(&mut self, state: &State, presentation: &Presentation, viewport: &Viewport) -> Screen {
        // Which rows are in view depends on where their list begins, which only a pass can tell.
        let mut passes_left = 3;
        loop {
            let screen = self.screen_pass(state, presentation, viewport);
            let lists = screen.frame.spots.iter().filter(|spot| spot.part == Part::Rows);
            let tops: Vec<_> = lists.map(|spot| spot.rect.y).collect();
            let guessed = std::mem::replace(&mut self.list_tops, tops);
            let is_near = |(top, guess): (&f32, &f32)| (top - guess).abs() < OVERSCAN / 4.0;
            let guessed_well =
                guessed.len() == self.list_tops.len() && self.list_tops.iter().zip(&guessed).all(is_near);
            passes_left -= 1;
            if guessed_well || screen.complete.start == f32::NEG_INFINITY || passes_left == 0 {
                self.typesetter.end_pass();
                return screen;
            }
        }
    }

    fn screen_pass(&mut self, state: &State, presentation: &Presentation, viewport: &Viewport) -> Screen {
        let widened = |by: f32| viewport.visible.start - by..viewport.visible.end + by;
        let mut builder = Builder {
            state,
            skin: presentation.skin(),
            typesetter: &mut self.typesetter,
            gallery: &mut self.gallery,
            screen: Some(OnScreen {
                open_rows: &viewport.open_rows,
                folded: &viewport.folded,
                folded_rows: &viewport.folded_rows,
                forms: &viewport.forms,
                hidden: &viewport.hidden,
                scrolled: &viewport.scrolled,
                wanted: widened(OVERSCAN),
                list_tops: &self.list_tops,
                row_heights: &mut self.row_heights,
                lists: 0,
                skipped_rows: false,
            }),
            paper: OnPaper::default(),
            warnings: IndexSet::new(),
            has_overrides: false,
        };
        let scope = Scope::new(Medium::Screen);
        let page = builder.style(Role::Page, &scope);
        let least = viewport.width.max(presentation.page_width());
        let width = (least - page.padding.horizontal()).max(1.0);
        let mut blocks = Vec::new();
        for node in builder.shown(&presentation.plan.nodes) {
            blocks.push(match (node.page, node.page_size()) {
                (None, _) => builder.node(node, width, &scope),
                (Some(_), None) => page_on_screen(&mut builder, presentation, node, width),
                // A page has margins of its own, and may reach into those of the sheet.
                (_, Some(_)) => page_on_screen(&mut builder, presentation, node, width).centred(width),
            });
        }
        let to_dos = viewport.hidden.is_empty().then(|| builder.open_choices(width, &scope)).into_iter().flatten();
        blocks.splice(blocks.len().min(1)..blocks.len().min(1), to_dos);
        blocks.extend(small_print(&mut builder, presentation, width, &scope));

        let beyond = blocks.iter().map(|block| block.width - width).fold(0.0, f32::max).floor();
        let sheet = Block::stack(width, page.gap, blocks);
        let mut frame = blank_frame(least + beyond, sheet.height + page.padding.vertical(), &page);
        frame.items.reserve(self.room.0);
        frame.spots.reserve(self.room.1);
        sheet.place(Point::new(page.padding.left, page.padding.top), 0.0, &mut frame);
        self.room = (frame.items.len(), frame.spots.len());
        let is_partial = builder.screen.is_some_and(|screen| screen.skipped_rows);
        let complete = widened(if is_partial { OVERSCAN * 0.75 } else { f32::INFINITY });
        Screen { frame, warnings: builder.warnings.into_iter().collect(), complete }
    }

    pub(super) fn on_paper<'a>(
        &'a mut self,
        state: &'a State,
        presentation: &'a Presentation,
        paper: OnPaper,
    ) -> Builder<'a> {
        Builder {
            state,
            skin: presentation.skin(),
            typesetter: &mut self.typesetter,
            gallery: &mut self.gallery,
            screen: None,
            paper,
            warnings: IndexSet::new(),
            has_overrides: false,
        }
    }

    pub(super) fn end_pass(&mut self) {
        self.typesetter.end_pass();
    }
}

/// A fixed page at its own size, with its edge drawn, or a canvas that fills `width` and has room to grow.
fn page_on_screen(builder: &mut Builder<'_>, presentation: &Presentation, node: &Node, width: f32) -> Block {
    let scope = Scope::new(Medium::Screen);
    let Some(size) = node.page_size() else {
        let canvas = builder.page(node, width.max(reach(node) + SPARE_CANVAS), None, &scope);
        let height = (canvas.height + SPARE_CANVAS).max(3.0 * SPARE_CANVAS);
        return canvas.at_least(height);
    };
    let title = title(builder.state, presentation);
    let mut printer = Printer { builder, presentation, title: &title };
    let margins = printer.room(printer.stock(size));
    let border = builder.skin.color("faint").map(|color| Stroke { width: 0.6, color });
    let page = builder.page(node, size.0, Some(margins), &scope);
    let height = size.1.max(page.height + if node.background.is_some() { 0.0 } else { margins.y / 2.0 });
    page.at_least(height).boxed(&Decor { border, ..Decor::default() }, Sides::default())
}

/// The credit that the template asks for, and the meaning of the override mark if it is in use.
pub(super) fn small_print(
    builder: &mut Builder<'_>,
    presentation: &Presentation,
    width: f32,
    scope: &Scope<'_>,
) -> Option<Block> {
    let legend = if builder.has_overrides { OVERRIDE_LEGEND } else { "" };
    let text = format!("{legend}\n{}", presentation.attribution);
    let style = builder.style(Role::Footer, &scope.with("credit"));
    (!text.trim().is_empty()).then(|| builder.text(text.trim(), &style, width, scope))
}

pub(super) fn title(state: &State, presentation: &Presentation) -> String {
    let name = presentation.plan.name_field.map(|field| state.text(field));
    let name = name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| presentation.template_name.clone());
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    shortened(&name, LONGEST_NAME)
}

pub(super) fn blank_frame(width: f32, height: f32, page: &Style) -> Frame {
    let rect = Rect::new(0.0, 0.0, width, height);
    let fill = page.decor.fill.or(Some(Color::WHITE));
    let mut items = vec![Item::Rect { rect, radius: 0.0, fill, stroke: None }];
    Decor { fill: None, ..page.decor.clone() }.paint(rect, &mut items);
    Frame { width, height, items, ..Frame::default() }
}

//! What is around the body of a page: its margins, and the footer with the name and the number.

use super::{
    Align, Paper, Rect,
    block::{Across, Block},
    build::Scope,
    geometry::Sides,
    layouter::small_print,
    printing::Printer,
    skin::{Role, Style},
};
use crate::model::{Margins, PrintOptions, layout::Medium};

/// The least that margins must leave of a page, each way.
const LEAST_ROOM: f32 = 100.0;
/// On a page narrower than this, the small print goes under the name and the number, and not between them.
const WIDE_PAGE: f32 = 400.0;

/// A size of page, and its margins.
#[derive(Clone, Copy)]
pub(super) struct Stock {
    pub size: (f32, f32),
    margins: Sides,
}

impl Stock {
    /// Fails if the margins leave too little of the page.
    pub fn new(size: (f32, f32), margins: &Margins) -> Result<Self, String> {
        let [top, right, bottom, left] = margins.points();
        let stock = Self { size, margins: Sides { top, right, bottom, left } };
        let has_room = stock.inside().width.min(stock.inside().height) >= LEAST_ROOM;
        has_room.then_some(stock).ok_or_else(|| format!("margins of {margins} leave too little of this paper"))
    }

    pub fn inside(self) -> Rect {
        let inside = Rect::new(0.0, 0.0, self.size.0, self.size.1).shrink(self.margins);
        Rect { width: inside.width.max(20.0), ..inside }
    }
}

impl Printer<'_, '_> {
    pub fn page_style(&self) -> Style {
        self.builder.style(Role::Page, &Scope::new(Medium::Paper))
    }

    /// With the skin's margins.
    pub fn stock(&self, size: (f32, f32)) -> Stock {
        Stock { size, margins: self.page_style().padding }
    }

    pub fn chosen_stock(&mut self, size: (f32, f32), options: &PrintOptions) -> Stock {
        let Some(margins) = &options.margins else { return self.stock(size) };
        Stock::new(size, margins).unwrap_or_else(|problem| {
            self.builder.warnings.insert(format!("{problem}, so those of the skin are used"));
            self.stock(size)
        })
    }

    /// The part of a page that is inside the margins and above the footer.
    pub fn room(&mut self, stock: Stock) -> Rect {
        let (inside, footer) = (stock.inside(), self.footer(stock, 999, 999));
        Rect { height: (inside.height - footer.height - self.page_style().gap * 0.75).max(20.0), ..inside }
    }

    /// The small print, if it suits the foot of such a page.
    pub fn credit(&mut self, stock: Stock) -> Option<Block> {
        let (inside, usual) = (stock.inside(), self.stock(Paper::default().size()).inside());
        let width = inside.width * if inside.width < WIDE_PAGE { 1.0 } else { 0.7 };
        let credit = small_print(self.builder, self.presentation, width, &Scope::new(Medium::Paper))?;
        // By its area, so that what suits one size of page suits all but the smallest.
        let is_short = credit.height * width <= usual.height / 16.0 * usual.width * 0.7;
        (is_short && credit.height <= inside.height / 5.0).then_some(credit)
    }

    /// The name, the small print and the page number.
    pub fn footer(&mut self, stock: Stock, number: usize, count: usize) -> Block {
        const GAP: f32 = 6.0;
        let (mut credit, width) = (self.credit(stock), stock.inside().width);
        let middle = credit.take_if(|_| width >= WIDE_PAGE).unwrap_or_default();
        let scope = Scope::new(Medium::Paper);
        let style = self.builder.style(Role::Footer, &scope);
        let number_style = style.clone().aligned(Some(Align::End));
        let side = (width - middle.width) / 2.0 - GAP;
        let naming = scope.blaming(self.presentation.plan.name_field.map(Into::into));
        let name = self.builder.text(self.title, &style, side, &naming);
        let number = self.builder.text(&format!("Page {number} of {count}"), &number_style, side, &scope);
        let line = Block::row(width, GAP, Across::Baseline, vec![name, middle, number]);
        Block::stack(width, 2.0, [line].into_iter().chain(credit).collect())
    }
}

//! A sheet on paper: flowing nodes are paginated, a fixed page is one page, and a canvas is fitted or tiled.
//! What fixed boxes have no room for comes after those, and cards come last.

use super::{
    Align, BreakLine, Frame, Link, Point, Presentation, Rect, Target,
    block::{Across, Block},
    build::{Builder, Overflow, Scope, reach},
    footer::Stock,
    layouter::{blank_frame, small_print},
    page_breaks::{Breaks, Flow, Seams},
    paginate::{Page, paginate},
    skin::Role,
};
use crate::{
    engine::FieldId,
    model::{
        JsonPath, PrintOptions,
        layout::{Medium, Node},
    },
};

/// A page that would have to be smaller than this to fit goes on over further pages instead.
const LEAST_SCALE: f32 = 0.6;
/// A playing card, which cards are made smaller than only for more to go on a page, and then no smaller than this.
const CARD: (f32, f32) = (180.0, 252.0);
const LEAST_CARD: (f32, f32) = (160.0, 220.0);
/// Room for scissors.
const CARD_GAP: f32 = 6.0;

/// What starts on a page of its own.
enum Piece<'a> {
    /// Runs of flowing nodes, each of which asks for a new page.
    Chapters(Vec<Vec<Block>>),
    Page(&'a Node),
}

/// One page without its footer.
struct Leaf {
    stock: Stock,
    body: Block,
    /// Where the body goes, and the height that it is stretched to.
    at: Point,
    height: f32,
    scale: f32,
}

pub(super) struct Printer<'a, 'b> {
    pub builder: &'a mut Builder<'b>,
    pub presentation: &'a Presentation,
    pub title: &'a str,
}

impl<'a> Printer<'a, '_> {
    pub fn print(&mut self, options: &PrintOptions, cards: &[FieldId]) -> (Vec<Frame>, Vec<BreakLine>) {
        let (state, gap) = (self.builder.state, self.page_style().gap);
        let (stock, scale) =
            (self.chosen_stock(options.page_size(), options), f32::from(options.text_percent()) / 100.0);
        let (scope, width) = (Scope::new(Medium::Paper), stock.inside().width / scale);
        let wanted = options.breaks.get(self.presentation.layout_name()).map(|wanted| (state, wanted.clone()));
        let mut breaks = Breaks { wanted, pages_before: 0 };

        let (mut leaves, mut flows) = (Vec::<Leaf>::new(), Vec::new());
        let pieces = if options.cards_only { Vec::new() } else { self.pieces(width) };
        let cards: Vec<_> = cards.iter().flat_map(|list| self.cards(*list, stock, scale)).collect();
        // Which page a box that flows comes to is not known yet.
        let mut overflow = Vec::from_iter(self.builder.paper.overflow.drain(..).map(|rest| (None, rest)));
        for piece in self.with_small_print(pieces, !cards.is_empty(), stock, width) {
            match piece {
                Piece::Chapters(chapters) => {
                    let chapters = chapters.into_iter().map(|blocks| Block::stack(width, gap, blocks)).collect();
                    let (room, pages_before) = (self.room(stock), leaves.len());
                    let height = room.height / scale;
                    breaks.pages_before = pages_before;
                    let pages = paginate(chapters, height, gap, &mut breaks);
                    let seams = pages.iter().map(|page| Seams::of(page, height)).collect();
                    flows.push(Flow { pages_before, pages: seams, room, height });
                    leaves.extend(pages.into_iter().map(|page| Leaf::flowed(page, stock, room, scale)));
                }
                Piece::Page(node) => {
                    let number = leaves.len() + 1;
                    leaves.extend(match node.page_size() {
                        Some(size) => self.fixed(node, size, &scope),
                        None => self.boundless(node, options, &scope),
                    });
                    overflow.extend(self.builder.paper.overflow.drain(..).map(|rest| (Some(number), rest)));
                }
            }
        }
        let (before_overflow, paths) = (leaves.len(), Vec::from_iter(overflow.iter().map(|it| it.1.path.clone())));
        if let Some(stock) = overflow.first().map(|(number, _)| number.map_or(stock, |number| leaves[number - 1].stock))
        {
            leaves.extend(self.overflow_pages(overflow, stock));
        }
        leaves.extend(self.card_pages(cards, stock));

        let count = leaves.len();
        let mut frames: Vec<_> = (1..).zip(leaves).map(|(number, leaf)| self.frame(leaf, number, count)).collect();
        paths.iter().for_each(|path| self.point_to_overflow(path, &mut frames, before_overflow));
        let lines = flows.iter().flat_map(|flow| flow.lines(state, &frames)).collect();
        (frames, lines)
    }

    fn pieces(&mut self, width: f32) -> Vec<Piece<'a>> {
        let (scope, mut pieces) = (Scope::new(Medium::Paper).on_page(width), Vec::new());
        for node in self.builder.shown(&self.presentation.plan.nodes) {
            if node.page.is_some() {
                pieces.push(Piece::Page(node));
                continue;
            }
            let block = self.builder.node(node, width, &scope);
            match pieces.last_mut() {
                Some(Piece::Chapters(chapters)) => match chapters.last_mut().filter(|_| !node.new_page) {
                    Some(chapter) => chapter.push(block),
                    None => chapters.push(vec![block]),
                },
                _ => pieces.push(Piece::Chapters(vec![vec![block]])),
            }
        }
        pieces
    }

    /// Small print goes at the foot of every page, unless there is so much that it would crowd them.
    fn with_small_print(
        &mut self,
        mut pieces: Vec<Piece<'a>>,
        has_cards: bool,
        stock: Stock,
        width: f32,
    ) -> Vec<Piece<'a>> {
        let is_owed = (has_cards || !pieces.is_empty()) && self.credit(stock).is_none();
        let credit = small_print(self.builder, self.presentation, width, &Scope::new(Medium::Paper));
        match (credit.filter(|_| is_owed), pieces.last_mut()) {
            (None, _) => {}
            (Some(credit), Some(Piece::Chapters(chapters))) => {
                chapters.last_mut().into_iter().zip([credit]).for_each(|(last, credit)| last.push(credit));
            }
            (Some(credit), _) => pieces.push(Piece::Chapters(vec![vec![credit]])),
        }
        pieces
    }

    fn frame(&mut self, leaf: Leaf, number: usize, count: usize) -> Frame {
        let (width, height) = leaf.stock.size;
        let (mut frame, mut body) = (blank_frame(width, height, &self.page_style()), Frame::default());
        leaf.body.place(Point::default(), leaf.height, &mut body);
        frame.add(body, leaf.at, leaf.scale);
        // A background has a foot of its own. Credit that is owed goes in the margin under that.
        if frame.areas.iter().any(|area| area.has_background) {
            let style = self.builder.style(Role::Footer, &Scope::new(Medium::Paper).with("credit"));
            if !self.presentation.attribution.is_empty() && self.credit(leaf.stock).is_some() {
                let credit =
                    self.builder.text(&self.presentation.attribution, &style, width - 24.0, &Scope::new(Medium::Paper));
                credit.clone().place(Point::new(12.0, height - 6.0 - credit.height), 0.0, &mut frame);
            }
            return Frame { number, ..frame };
        }
        let (footer, inside) = (self.footer(leaf.stock, number, count), leaf.stock.inside());
        let at = Point::new(inside.x, inside.bottom() - footer.height);
        footer.place(at, 0.0, &mut frame);
        Frame { number, ..frame }
    }

    fn flowed(&mut self, body: Block, stock: Stock, scale: f32) -> Vec<Leaf> {
        let (room, gap) = (self.room(stock), self.page_style().gap);
        let pages = paginate(vec![body], room.height / scale, gap, &mut Breaks::default());
        pages.into_iter().map(|page| Leaf::flowed(page, stock, room, scale)).collect()
    }

    fn fixed(&mut self, node: &Node, size: (f32, f32), scope: &Scope<'_>) -> Vec<Leaf> {
        let stock = self.stock(size);
        let margins = self.room(stock);
        let body = self.builder.page(node, size.0, Some(margins), scope);
        // Only now is it known whether the footer has a mark to explain.
        let room = self.room(stock);
        let foot = if node.background.is_some() { size.1 } else { room.bottom() + self.page_style().gap / 2.0 };
        let scale = (foot / body.height).min(1.0);
        if scale < LEAST_SCALE {
            self.builder
                .warnings
                .insert("a fixed page holds far more than fits, and goes on over further pages".into());
            return self.tiled(body, stock);
        }
        vec![Leaf { stock, body, at: Point::new(size.0 * (1.0 - scale) / 2.0, 0.0), height: 0.0, scale }]
    }

    fn boundless(&mut self, node: &Node, options: &PrintOptions, scope: &Scope<'_>) -> Vec<Leaf> {
        let (body, (width, height)) = (self.builder.page(node, reach(node), None, scope), options.page_size());
        let is_turned = node.landscape && options.orientation.is_none();
        let stock = self.chosen_stock(if is_turned { (height, width) } else { (width, height) }, options);
        if node.tile {
            return self.tiled(body, stock);
        }
        let room = self.room(stock);
        let scale = (room.width / body.width).min(room.height / body.height).min(1.0);
        vec![Leaf { stock, body, at: room.at(0.0, 0.0), height: 0.0, scale }]
    }

    fn tiled(&mut self, body: Block, stock: Stock) -> Vec<Leaf> {
        let width = stock.inside().width;
        let strips = body.strips(width).into_iter().flat_map(|strip| {
            let scale = width / strip.width;
            self.flowed(strip, stock, scale)
        });
        strips.collect()
    }

    /// The rest of each box, under its name and the number of its page.
    fn overflow_pages(&mut self, overflow: Vec<(Option<usize>, Overflow)>, stock: Stock) -> Vec<Leaf> {
        let (scope, width) = (Scope::new(Medium::Paper), stock.inside().width);
        let (style, gap) = (self.builder.style(Role::Heading, &scope), self.page_style().gap);
        let entries = overflow.into_iter().map(|(number, Overflow { name, rest, .. })| {
            let from = number.map(|number| format!(" from page {number}")).unwrap_or_default();
            let heading = self.builder.text(&format!("{name}, continued{from}"), &style, width, &scope);
            let scale = (width / rest.width).min(1.0);
            Block::headed(heading.clone(), heading, 2.0, vec![rest.grow(Some(false)).scaled(scale)])
        });
        let body = Block::stack(width, 1.5 * gap, entries.collect());
        self.flowed(body, stock, 1.0)
    }

    /// Writes under a box on which page it goes on, as a link.
    fn point_to_overflow(&mut self, path: &JsonPath, frames: &mut [Frame], before_overflow: usize) {
        let box_in = |frame: &Frame| frame.nodes.iter().find(|node| node.path == *path).map(|node| node.rect);
        let (own, later) = frames.split_at_mut(before_overflow);
        let Some(number) = later.iter().find(|frame| box_in(frame).is_some()).map(|frame| frame.number) else { return };
        let Some((rect, frame)) = own.iter_mut().rev().find_map(|frame| Some((box_in(frame)?, frame))) else { return };
        let scope = Scope::new(Medium::Paper);
        let mut style = self.builder.style(Role::Note, &scope).aligned(Some(Align::End));
        (style.text.size, style.text.leading) = (5.2, 1.2);
        let mut words = [format!("continued on page {number}"), format!("p. {number}")].into_iter();
        let words = words.find(|words| self.builder.measure(words, &style) <= rect.width).unwrap_or(number.to_string());
        let pointer = self.builder.text(&words, &style, rect.width, &scope);
        let rect = Rect { y: rect.bottom(), height: pointer.height, ..rect };
        pointer.place(rect.at(0.0, 0.0), 0.0, frame);
        frame.links.push(Link { rect, target: Target::Page(number) });
    }

    /// How many cards go across and down a page, and their size.
    fn card_grid(&mut self, stock: Stock) -> ((usize, usize), (f32, f32)) {
        let room = self.room(stock);
        let along = |length: f32, least: f32, most: f32| {
            let count = ((length + CARD_GAP) / (least + CARD_GAP)).floor().max(1.0);
            (count as usize, ((length + CARD_GAP) / count - CARD_GAP).min(most))
        };
        // The footer may yet gain a line, to explain the mark of an override.
        let (across, down) = (along(room.width, LEAST_CARD.0, CARD.0), along(room.height - 6.0, LEAST_CARD.1, CARD.1));
        ((across.0, down.0), (across.1, down.1))
    }

    fn cards(&mut self, list: FieldId, stock: Stock, scale: f32) -> Vec<Block> {
        let ((_, (width, height)), program) = (self.card_grid(stock), self.builder.state.program());
        let (table, size) = (self.presentation.plan.table(program, list), (width / scale, height / scale));
        let cards = self.builder.cards(list, table, size, &Scope::new(Medium::Paper));
        if cards.is_empty() {
            self.builder.warnings.insert(format!("{}: has no rows, and so no cards", program[list].id));
        }
        cards.into_iter().map(|card| card.scaled(scale)).collect()
    }

    fn card_pages(&mut self, cards: Vec<Block>, stock: Stock) -> Vec<Leaf> {
        let (((across, down), (width, _)), room) = (self.card_grid(stock), self.room(stock));
        let width = (width + CARD_GAP) * across as f32 - CARD_GAP;
        let page = |cards: &[Block]| {
            let lines = cards.chunks(across).map(|line| Block::row(width, CARD_GAP, Across::Stretch, line.to_vec()));
            let body = Block::stack(width, CARD_GAP, lines.collect());
            let scale = (room.height / body.height).min(1.0);
            Leaf { stock, body, at: Point::new(room.x + (room.width - width) / 2.0, room.y), height: 0.0, scale }
        };
        cards.chunks(across * down).map(page).collect()
    }
}

impl Leaf {
    fn flowed(page: Page, stock: Stock, room: Rect, text_scale: f32) -> Self {
        let scale = text_scale * page.scale;
        Self { stock, body: page.body, at: room.at((1.0 - page.scale) / 2.0, 0.0), height: room.height / scale, scale }
    }
}

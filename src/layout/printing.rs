//! A sheet on paper: flowing nodes are paginated, a fixed page is one page, and a canvas is fitted or tiled.

use super::{
    Align, Frame, Paper, Point, Presentation, Rect,
    block::{Across, Block},
    build::{Builder, Scope, reach},
    layouter::{blank_frame, small_print},
    paginate::paginate,
    skin::{Role, Style},
};
use crate::model::layout::{Medium, Node};

/// A page that would have to be smaller than this to fit goes on over further pages instead.
const LEAST_SCALE: f32 = 0.6;

/// What starts on a page of its own.
enum Piece<'a> {
    /// Runs of flowing nodes, each of which asks for a new page.
    Chapters(Vec<Vec<Block>>),
    Page(&'a Node),
}

/// One page without its footer.
struct Leaf {
    size: (f32, f32),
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

impl Printer<'_, '_> {
    pub fn print(&mut self, paper: Paper) -> Vec<Frame> {
        let (scope, style) = (Scope::new(Medium::Paper), self.page_style());
        let width = self.inside(paper.size()).width;
        let mut pieces = Vec::new();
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

        // Small print goes at the foot of every page, unless there is so much that it would crowd them.
        let credit =
            small_print(self.builder, self.presentation, width, &scope).filter(|_| self.credit(paper.size()).is_none());
        if !matches!(pieces.last(), Some(Piece::Chapters(_))) && (credit.is_some() || pieces.is_empty()) {
            pieces.push(Piece::Chapters(vec![Vec::new()]));
        }
        if let Some(Piece::Chapters(chapters)) = pieces.last_mut() {
            chapters.last_mut().zip(credit).into_iter().for_each(|(last, credit)| last.push(credit));
        }

        let mut leaves = Vec::new();
        for piece in pieces {
            leaves.extend(match piece {
                Piece::Chapters(chapters) => {
                    let chapters = chapters.into_iter().map(|blocks| Block::stack(width, style.gap, blocks));
                    self.flowed(chapters.collect(), paper.size(), 1.0)
                }
                Piece::Page(node) => match node.page_size() {
                    Some(size) => self.fixed(node, size, &scope),
                    None => self.boundless(node, paper, &scope),
                },
            });
        }
        let count = leaves.len();
        let frames = leaves.into_iter().enumerate().map(|(index, leaf)| {
            let (mut frame, mut body) = (blank_frame(leaf.size.0, leaf.size.1, &style), Frame::default());
            leaf.body.place(Point::default(), leaf.height, &mut body);
            frame.add(body, leaf.at, leaf.scale);
            let (footer, inside) = (self.footer(leaf.size, index + 1, count), self.inside(leaf.size));
            let at = Point::new(inside.x, inside.bottom() - footer.height);
            footer.place(at, 0.0, &mut frame);
            frame
        });
        frames.collect()
    }

    /// The part of a page that is inside the margins and above the footer.
    pub fn room(&mut self, size: (f32, f32)) -> Rect {
        let (inside, footer) = (self.inside(size), self.footer(size, 999, 999));
        Rect { height: (inside.height - footer.height - self.page_style().gap * 0.75).max(20.0), ..inside }
    }

    fn flowed(&mut self, chapters: Vec<Block>, size: (f32, f32), scale: f32) -> Vec<Leaf> {
        let (room, gap) = (self.room(size), self.page_style().gap);
        let (at, height) = (room.at(0.0, 0.0), room.height / scale);
        paginate(chapters, height, gap).into_iter().map(|body| Leaf { size, body, at, height, scale }).collect()
    }

    fn fixed(&mut self, node: &Node, size: (f32, f32), scope: &Scope<'_>) -> Vec<Leaf> {
        let margins = self.room(size);
        let body = self.builder.page(node, size.0, Some(margins), scope);
        // Only now is it known whether the footer has a mark to explain.
        let room = self.room(size);
        let scale = ((room.bottom() + self.page_style().gap / 2.0) / body.height).min(1.0);
        if scale < LEAST_SCALE {
            self.builder
                .warnings
                .insert("a fixed page holds far more than fits, and goes on over further pages".into());
            return self.tiled(body, size);
        }
        vec![Leaf { size, body, at: Point::new(size.0 * (1.0 - scale) / 2.0, 0.0), height: 0.0, scale }]
    }

    fn boundless(&mut self, node: &Node, paper: Paper, scope: &Scope<'_>) -> Vec<Leaf> {
        let (body, (short, long)) = (self.builder.page(node, reach(node), None, scope), paper.size());
        let size = if node.landscape { (long, short) } else { (short, long) };
        if node.tile {
            return self.tiled(body, size);
        }
        let room = self.room(size);
        let scale = (room.width / body.width).min(room.height / body.height).min(1.0);
        vec![Leaf { size, body, at: room.at(0.0, 0.0), height: 0.0, scale }]
    }

    fn tiled(&mut self, body: Block, size: (f32, f32)) -> Vec<Leaf> {
        let width = self.inside(size).width;
        let strips = body.strips(width).into_iter().flat_map(|strip| {
            let scale = width / strip.width;
            self.flowed(vec![strip], size, scale)
        });
        strips.collect()
    }

    fn page_style(&self) -> Style {
        self.builder.style(Role::Page, &Scope::new(Medium::Paper))
    }

    fn inside(&self, (width, height): (f32, f32)) -> Rect {
        let inside = Rect::new(0.0, 0.0, width, height).shrink(self.page_style().padding);
        Rect { width: inside.width.max(20.0), ..inside }
    }

    /// The small print, if it suits the foot of a page of this size.
    fn credit(&mut self, size: (f32, f32)) -> Option<Block> {
        let (inside, usual) = (self.inside(size), self.inside(Paper::default().size()));
        let credit = small_print(self.builder, self.presentation, inside.width * 0.7, &Scope::new(Medium::Paper))?;
        // By its area, so that what suits one size of page suits them all.
        (credit.height * inside.width <= usual.height / 16.0 * usual.width).then_some(credit)
    }

    /// The name, the small print and the page number.
    fn footer(&mut self, size: (f32, f32), number: usize, count: usize) -> Block {
        const GAP: f32 = 6.0;
        let (middle, width) = (self.credit(size).unwrap_or_default(), self.inside(size).width);
        let scope = Scope::new(Medium::Paper);
        let style = self.builder.style(Role::Footer, &scope);
        let number_style = style.clone().aligned(Some(Align::End));
        let side = (width - middle.width) / 2.0 - GAP;
        let name = self.builder.text(self.title, &style, side, &scope);
        let number = self.builder.text(&format!("Page {number} of {count}"), &number_style, side, &scope);
        Block::row(width, GAP, Across::Baseline, vec![name, middle, number])
    }
}

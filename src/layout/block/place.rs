//! Turns blocks into a frame's items and spots.

use super::{Block, Content, Stack, Text};
use crate::layout::{Area, Frame, Item, Link, NodeBox, Part, Point, Rect, Spot, Target};

impl Block {
    /// Adds the block to `frame` at `at`, stretched to `height` if that is more than its own.
    pub fn place(self, at: Point, height: f32, frame: &mut Frame) {
        let Self { width, content, shell, .. } = self;
        let rect = Rect::new(at.x, at.y, width, height.max(self.height));
        frame.nodes.extend(shell.node.map(|path| NodeBox { path, rect, window: None }));
        let first_inner = frame.nodes.len();
        let spot = shell.spot.map(|spot| {
            frame.spots.push(Spot { rect, items: frame.items.len()..0, ..*spot });
            frame.spots.len() - 1
        });
        if let Some(decor) = &shell.decor {
            decor.paint(rect, &mut frame.items);
        }
        content.place(rect.shrink(shell.padding), shell.sink, frame);
        if let Some(index) = spot {
            frame.spots[index].items.end = frame.items.len();
            if matches!(frame.spots[index].part, Part::Scroll(_)) {
                frame.spots[index + 1..].iter_mut().for_each(|inner| inner.within = inner.within.or(Some(index)));
                frame.nodes[first_inner..].iter_mut().for_each(|inner| inner.window = inner.window.or(Some(rect)));
            }
        }
    }
}

impl Content {
    fn place(self, rect: Rect, sink: f32, frame: &mut Frame) {
        let spare = (rect.height - self.height()).max(0.0);
        match self {
            Self::Empty => {}
            Self::Figure(figure) => figure.paint(rect, &mut frame.items),
            Self::Text(text) => text.place(Rect { y: rect.y + spare * sink, ..rect }, frame),
            Self::Rules { pitch, stroke, .. } => {
                let Some(stroke) = stroke else { return };
                for line in 1..=((rect.height + 0.01) / pitch) as usize {
                    let y = rect.y + pitch * line as f32;
                    frame.items.push(Item::line(Point::new(rect.x, y), Point::new(rect.right(), y), stroke));
                }
            }
            Self::Stack(Stack { children, gap, .. }) => {
                let growing = children.iter().filter(|child| child.grows).count();
                let mut y = rect.y + if growing == 0 { spare * sink } else { 0.0 };
                for child in children {
                    let height = child.height + if child.grows { spare / growing as f32 } else { 0.0 };
                    child.place(Point::new(rect.x, y), height, frame);
                    y += height + gap;
                }
            }
            Self::Scaled(block, by) => {
                let mut inner = Frame::default();
                block.place(Point::default(), rect.height / by, &mut inner);
                frame.add(inner, rect.at(0.0, 0.0), by);
            }
            Self::Free(free) => {
                frame.areas.extend(free.area.map(|area| Area { rect, ..*area }));
                for cell in free.cells {
                    cell.block.place(Point::new(rect.x + cell.x, rect.y + cell.y), 0.0, frame);
                }
            }
            Self::Row { cells, stretch } => {
                let (top, height) = if stretch { (rect.y, rect.height) } else { (rect.y + spare * sink, 0.0) };
                for cell in cells {
                    cell.block.place(Point::new(rect.x + cell.x, top + cell.y), height, frame);
                }
            }
        }
    }
}

impl Text {
    fn place(self, rect: Rect, frame: &mut Frame) {
        let fraction = self.align.fraction(self.paragraph.right_to_left);
        let mut y = rect.y;
        for line in &self.paragraph.lines[self.lines] {
            let bottom = y + line.height;
            if let Some(rule) = self.rule {
                frame.items.push(Item::line(Point::new(rect.x, bottom), Point::new(rect.right(), bottom), rule));
            }
            let left = rect.x + (rect.width - line.width) * fraction;
            frame.items.extend(line.runs.iter().map(|(x, run)| Item::Text {
                origin: Point::new(left + x, y + line.baseline),
                run: run.clone(),
                color: run.shade.map_or(self.color, |shade| self.shades[shade as usize]),
            }));
            frame.links.extend(line.links.iter().map(|(across, address)| Link {
                rect: Rect::new(left + across.start, y, across.end - across.start, line.height),
                target: Target::Address(address.clone()),
            }));
            y = bottom;
        }
    }
}

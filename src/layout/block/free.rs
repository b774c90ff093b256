//! Blocks at places of their own. None is cut off or covered by one that has outgrown its box.

use super::{Block, Cell, Content, Room, Shell, Split};
use crate::layout::Area;

/// Positions are rounded when they are written, so boxes that touch may seem to overlap by this much.
const TOUCHING: f32 = 0.6;
/// The most of their distance that two boxes keep when one pushes the other down.
const KEPT_GAP: f32 = 4.0;

/// A block, and the box that it was given.
pub(in crate::layout) struct Pinned {
    pub x: f32,
    pub y: f32,
    pub bottom: f32,
    pub block: Block,
}

#[derive(Clone, Debug)]
pub(super) struct Free {
    pub cells: Vec<Cell>,
    pub area: Option<Box<Area>>,
}

impl Block {
    pub fn free(width: f32, members: Vec<Pinned>, area: Area) -> Self {
        Self::new(width, Content::Free(Free { cells: settle(members), area: Some(area.into()) }), Shell::default())
    }

    /// A free block with another behind its members, from its corner.
    pub fn over(mut self, behind: Self) -> Self {
        if let Content::Free(free) = &mut self.content {
            self.height = self.height.max(behind.height);
            free.cells.insert(0, Cell { x: 0.0, y: 0.0, block: behind });
        }
        self
    }

    /// A free block as strips, from the left, each with whole members only. One is wider than `width` only
    /// if a member is.
    pub fn strips(self, width: f32) -> Vec<Self> {
        let Content::Free(Free { mut cells, .. }) = self.content else { return vec![self] };
        let mut strips = Vec::new();
        while let Some(left) = cells.iter().map(|cell| cell.x).reduce(f32::min) {
            let belongs = |cell: &mut Cell| cell.x == left || cell.x + cell.block.width <= left + width + TOUCHING;
            let own: Vec<_> = cells.extract_if(.., belongs).map(|cell| Cell { x: cell.x - left, ..cell }).collect();
            let widest = own.iter().map(|cell| cell.x + cell.block.width).fold(width, f32::max);
            strips.push(Self::new(widest, Content::Free(Free { cells: raised(own), area: None }), Shell::default()));
        }
        strips
    }
}

/// Moves down whatever was meant to be under a block that is taller than its box.
fn settle(mut members: Vec<Pinned>) -> Vec<Cell> {
    let mut order: Vec<_> = (0..members.len()).collect();
    order.sort_by(|a, b| members[*a].y.total_cmp(&members[*b].y));
    for (done, &index) in order.iter().enumerate() {
        let own = &members[index];
        let is_over = |other: &&Pinned| {
            let shared = (own.x + own.block.width).min(other.x + other.block.width) - own.x.max(other.x);
            shared > TOUCHING && other.bottom <= own.y + TOUCHING
        };
        let over = order[..done].iter().map(|other| &members[*other]).filter(is_over);
        let clear = over.map(|other| other.y + other.block.height + (own.y - other.bottom).min(KEPT_GAP));
        members[index].y = clear.fold(own.y, f32::max);
    }
    members.into_iter().map(|Pinned { x, y, block, .. }| Cell { x, y, block }).collect()
}

/// Without the space above the first.
fn raised(mut cells: Vec<Cell>) -> Vec<Cell> {
    let top = cells.iter().map(|cell| cell.y).fold(f32::INFINITY, f32::min);
    cells.iter_mut().for_each(|cell| cell.y -= top);
    cells
}

impl Free {
    /// The members that cross the foot of the page are split, or go to the next with all that is lower.
    pub(super) fn split(self, room: Room) -> Split<Self> {
        let untouched = self.clone();
        let (mut head, mut tail) = (Vec::new(), Vec::<Pinned>::new());
        let mut cells = self.cells;
        cells.sort_by(|a, b| a.y.total_cmp(&b.y));
        for Cell { x, y, block } in cells {
            let bottom = y + block.height;
            match block.split(Room { height: room.height - y, at_top: room.at_top && y <= 0.0, ..room }) {
                Split::Fits(block) => head.push(Cell { x, y, block }),
                Split::Moves(block) => tail.push(Pinned { x, y, bottom, block }),
                Split::Parts(first, block) => {
                    tail.push(Pinned { x, y: y + first.height, bottom, block });
                    head.push(Cell { x, y, block: first });
                }
            }
        }
        let with = |cells| Self { cells, area: None };
        match (head.is_empty(), tail.is_empty()) {
            (_, true) => Split::Fits(with(head)),
            (true, _) if room.at_top => with(raised(untouched.cells)).split(room),
            (true, _) => Split::Moves(untouched),
            _ => Split::Parts(with(head), with(raised(settle(tail)))),
        }
    }
}

//! Boxes that keep their size on paper: what is in them shrinks to a floor, and then goes on elsewhere.

use super::{Builder, Scope};
use crate::{
    layout::{
        block::{Block, Room, Split},
        sections,
    },
    model::{Blanks, FieldKind, JsonPath, layout::Node},
};

/// The scales that are tried, in turn.
const SCALES: [f32; 7] = [1.0, 0.95, 0.9, 0.85, 0.8, 0.75, FLOOR];
const FLOOR: f32 = 0.7;
/// The room under a box that overflows, for the words that say where it goes on.
const POINTER: f32 = 6.5;
/// Heights are rounded when they are written.
const SLACK: f32 = 0.6;

/// What a fixed box had no room for.
pub(in crate::layout) struct Overflow {
    pub path: JsonPath,
    pub name: String,
    pub rest: Block,
}

impl Builder<'_> {
    /// A member of a fixed page. On screen it grows, so that all of it can be edited.
    pub(super) fn fixed_box(&mut self, node: &Node, width: f32, scope: &Scope<'_>) -> Block {
        let Some(height) = node.height.filter(|height| *height > 0.0 && self.screen.is_none()) else {
            return self.node(node, width, scope);
        };
        let build = |builder: &mut Self, width| builder.node(node, width, scope);
        if let Some(block) = self.shrunk((width, height), build) {
            return block;
        }
        let whole = build(self, width / FLOOR);
        let height = height.max(self.least_height(node, width / FLOOR, scope) * FLOOR);
        if whole.height * FLOOR <= height + SLACK {
            return whole.scaled(FLOOR);
        }
        let room = (height - POINTER) / FLOOR;
        match whole.split(Room { height: room, page: room, at_top: true }) {
            Split::Fits(all) | Split::Moves(all) => all.scaled(FLOOR),
            Split::Parts(head, rest) => {
                let name = rest.first_spot().map(|spot| spot.label.clone());
                let name = name.or_else(|| sections::name(self.state.program(), node)).unwrap_or_default();
                self.paper.overflow.push(Overflow { path: node.path.clone(), name, rest });
                Block::stack(width, 0.0, vec![head.at_least(room).scaled(FLOOR)]).at_least(height)
            }
        }
    }

    /// Boxes of one size, as many as it takes to hold what `build` makes for a width.
    pub(super) fn boxes(&mut self, size: (f32, f32), build: impl Fn(&mut Self, f32) -> Block + Copy) -> Vec<Block> {
        if let Some(block) = self.shrunk(size, build) {
            return vec![block];
        }
        let mut rest = build(self, size.0 / FLOOR);
        let (height, mut parts) = (size.1 / FLOOR, Vec::new());
        loop {
            match rest.split(Room { height, page: height, at_top: true }) {
                Split::Fits(last) | Split::Moves(last) => break parts.push(last),
                Split::Parts(head, tail) => (rest, ()) = (tail, parts.push(head)),
            }
        }
        parts.into_iter().map(|part| part.at_least(height).scaled(FLOOR)).collect()
    }

    /// The content at the greatest scale at which it fits, if there is one.
    fn shrunk(&mut self, (width, height): (f32, f32), build: impl Fn(&mut Self, f32) -> Block) -> Option<Block> {
        let carried = self.paper.overflow.len();
        for scale in SCALES {
            // Blank ruled lines give way before any text does.
            let room = (height + SLACK) / scale;
            let split = build(self, width / scale).split(Room { height: room, page: room, at_top: true });
            if let Split::Fits(block) = split
                && block.height <= room + 0.01
            {
                return Some(block.at_least(height / scale).scaled(scale));
            }
            self.paper.overflow.truncate(carried);
        }
        None
    }

    /// A box too low for its field even while that is empty is no reason to part the label from the value.
    fn least_height(&mut self, node: &Node, width: f32, scope: &Scope<'_>) -> f32 {
        let kind = node.field.as_ref().and_then(|name| self.find(name)).map(|place| self.kind(place));
        if !kind.is_some_and(FieldKind::has_value) {
            return 0.0;
        }
        let blanks = std::mem::replace(&mut self.paper.blanks, Blanks::All);
        let height = self.node(node, width, scope).height;
        self.paper.blanks = blanks;
        height
    }
}

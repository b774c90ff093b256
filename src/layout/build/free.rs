//! Groups whose members say where they are: a box in a flow, a fixed page, or a boundless canvas.

use super::{Builder, NARROWEST, Scope};
use crate::{
    layout::{
        Area, Rect,
        block::{Block, Pinned},
        decor::Figure,
        skin::Role,
    },
    model::layout::{Look, Node},
};

/// The width of a member that does not give one.
const USUAL_WIDTH: f32 = 160.0;
/// The height of a free box with nothing in it, so that there is room to drop something.
const EMPTY_HEIGHT: f32 = 60.0;

impl Builder<'_> {
    /// Members that would reach past `width` are drawn closer together, and narrower.
    pub(super) fn free(&mut self, node: &Node, width: f32, scope: &Scope<'_>) -> Block {
        let least = if node.children.is_empty() { EMPTY_HEIGHT } else { 0.0 };
        self.pinned(node, width, None, scope).at_least(least)
    }

    /// A fixed page or a boundless canvas, as tall as what is on it.
    pub fn page(&mut self, node: &Node, width: f32, margins: Option<Rect>, scope: &Scope<'_>) -> Block {
        let Some((name, size)) = node.background.as_ref().zip(node.page_size()) else {
            return self.pinned(node, width, margins, &scope.enter(node)).of_node(&node.path);
        };
        // A background brings margins of its own. One that cannot be shown was reported with the layout.
        let whole = Some(Rect::new(0.0, 0.0, size.0, size.1));
        let page = self.pinned(node, width, whole, &scope.enter(node).with("background"));
        let behind = match self.gallery.background(&self.state.program().template, name, node.background_page) {
            Some(background) => Block::figure(size.0, size.1, Figure::Background(background)),
            None => Block::space(size.0, size.1),
        };
        page.over(behind).of_node(&node.path)
    }

    fn pinned(&mut self, node: &Node, width: f32, margins: Option<Rect>, scope: &Scope<'_>) -> Block {
        let squeeze = if node.background.is_some() { 1.0 } else { (width / reach(node).max(1.0)).min(1.0) };
        let (gap, corner) = (self.style(Role::Group, scope).gap, margins.unwrap_or_default());
        let mut members = Vec::<Pinned>::new();
        for member in self.shown(&node.children) {
            let x = member.x.map_or(corner.x, |x| x * squeeze);
            let own = member.width.map_or(USUAL_WIDTH.min(width - x), |own| own * squeeze);
            let build = if margins.is_some() && member.look != Some(Look::Bare) { Self::fixed_box } else { Self::node };
            let block = build(self, member, own.max(NARROWEST), scope);
            // Without a place of its own, as when house rules add it, it goes under those before it.
            let under = || members.iter().map(|other| other.y + other.block.height + gap).fold(corner.y, f32::max);
            let y = member.y.unwrap_or_else(under);
            members.push(Pinned { x, y, bottom: y + member.height.unwrap_or(block.height), block });
        }
        Block::free(
            width,
            members,
            Area {
                path: node.path.clone(),
                rect: Rect::default(),
                squeeze,
                margins,
                has_background: node.background.is_some(),
            },
        )
    }
}

/// How far to the right the members of a free group go.
pub(in crate::layout) fn reach(group: &Node) -> f32 {
    let right = |member: &Node| member.x.unwrap_or(0.0) + member.width.unwrap_or(USUAL_WIDTH);
    group.children.iter().map(|member| right(member)).fold(0.0, f32::max)
}

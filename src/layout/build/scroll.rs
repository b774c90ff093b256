//! Nodes that have a greatest height on screen. On paper they grow like any other.

use super::{Builder, NARROWEST, Scope};
use crate::{
    layout::{Part, Scroll, Spot, block::Block},
    model::layout::Node,
};

impl Builder<'_> {
    /// The room for the scroll bar is kept even while all fits, so that nothing shifts when it comes.
    pub(super) fn beside_scroll_bar(&self, node: &Node, width: f32) -> f32 {
        if self.screen.is_some() && node.max_height.is_some() { (width - Scroll::GUTTER).max(NARROWEST) } else { width }
    }

    /// The content, in a box that scrolls if it is taller than its node allows.
    pub(super) fn scrolling(&self, node: &Node, content: Block, scope: &Scope<'_>) -> Block {
        let (Some(screen), Some(height)) = (&self.screen, node.max_height.filter(|most| content.height > *most + 0.5))
        else {
            return content;
        };
        let (key, most) = (key(node), content.height - height);
        let offset = screen.scrolled.get(&key).map_or(0.0, |offset| offset.clamp(0.0, most));
        let label = node.title.clone().or_else(|| scope.place.map(|place| self.state.label(place)));
        let spot = Spot { part: Part::Scroll(Scroll { key, offset, most }), ..Spot::group(label.unwrap_or_default()) };
        let width = content.width + Scroll::GUTTER;
        content.scrolled(width, height, offset, spot)
    }
}

/// A name that stays the same whatever is hidden around the node.
fn key(node: &Node) -> String {
    let own = [node.field.as_deref(), node.id.as_ref(), node.title.as_ref(), node.text.as_ref()];
    let around = || format!("[{}]", node.children.first().map(|first| key(first)).unwrap_or_default());
    own.into_iter().flatten().next().map_or_else(around, String::clone)
}

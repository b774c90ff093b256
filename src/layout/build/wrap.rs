//! On narrow paper, or in large type, panels that stand side by side go under each other instead.

use super::{Builder, Scope, group::share_out};
use crate::{
    layout::{
        block::{Across, Block},
        sections::holds_title,
    },
    model::layout::Node,
};

/// The width inside the margins of A4, for which any layout is good.
const USUAL_WIDTH: f32 = 530.0;
/// A panel makes do with this much less than its usual width.
const TOLERATED: f32 = 0.13;

impl Scope<'_> {
    /// For a page that has this width inside its margins.
    pub fn on_page(mut self, width: f32) -> Self {
        self.narrowed = (1.0 - width / USUAL_WIDTH).max(0.0);
        self
    }

    pub(super) fn is_narrowed(&self) -> bool {
        self.narrowed > TOLERATED
    }
}

impl Builder<'_> {
    /// A row as several, if its panels would be too narrow in one.
    pub(super) fn wrapped(&mut self, members: &[&Node], width: f32, gap: f32, scope: &Scope<'_>) -> Option<Block> {
        let panels = members.iter().filter(|member| holds_title(self.state.program(), member));
        if !scope.is_narrowed() || panels.count() < 2 {
            return None;
        }
        let usual = share_out(width / (1.0 - scope.narrowed) - gap * (members.len() - 1) as f32, members);
        let (mut lines, mut start) = (Vec::new(), 0);
        while start < members.len() {
            let scale = |end: usize| (width - gap * (end - start - 1) as f32) / usual[start..end].iter().sum::<f32>();
            let end = (start + 2..=members.len()).take_while(|end| scale(*end) >= 1.0 - TOLERATED).last();
            let end = end.unwrap_or(start + 1);
            let (scale, mut scope) = (scale(end), scope.clone());
            scope.narrowed = (1.0 - scale).max(0.0);
            let blocks = (start..end).map(|index| self.node(members[index], usual[index] * scale, &scope));
            lines.push(Block::row(width, gap, Across::Stretch, blocks.collect()));
            start = end;
        }
        Some(Block::stack(width, gap, lines))
    }
}

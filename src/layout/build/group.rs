//! Nodes in columns, rows, grids and panels.

use super::{Builder, NARROWEST, Scope, value::CONTROL};
use crate::{
    engine::Place,
    layout::{
        Align, Part, Spot,
        block::{Across, Block, Keep},
        decor::Figure,
        geometry::Sides,
        skin::{Role, Style},
    },
    model::{
        Blanks, FieldKind, Sourced,
        layout::{Flow, LabelAt, Look, Node},
    },
};

/// The space between lines of text and fields that are set like them.
const TIGHT_GAP: f32 = 1.0;

impl Builder<'_> {
    /// The nodes that appear, of these.
    pub fn shown<'n>(&self, nodes: &'n [Sourced<Node>]) -> Vec<&'n Node> {
        nodes.iter().map(|node| &node.value).filter(|node| self.is_shown(node)).collect()
    }

    fn is_shown(&self, node: &Node) -> bool {
        if !self.applies(node) || self.paper.omitted.contains(&node.path) {
            return false;
        }
        let has_members = || node.children.iter().any(|child| self.is_shown(child));
        match node.field.as_ref().map(|name| self.find(name)) {
            None if node.children.is_empty() && self.is_filtering() => false,
            None if node.choices => !self.listed_choices().is_empty(),
            None => node.children.is_empty() || node.background.is_some() && !self.is_filtering() || has_members(),
            Some(None) => false,
            Some(Some(place)) if self.kind(place) == FieldKind::Container => self.is_visible(place) && has_members(),
            Some(Some(place)) if self.kind(place) == FieldKind::Button && self.screen.is_none() => false,
            Some(Some(place)) => self.is_visible(place) && self.passes_filter(node, place),
        }
    }

    /// A field stays for the sake of its badge or its marks, which are shown nowhere else.
    fn passes_filter(&self, node: &Node, place: Place) -> bool {
        let badge = node.badge.iter().filter_map(|name| self.find_beside(place, name));
        let marks = node.marks.iter().filter_map(|mark| self.find_beside(place, &mark.field));
        [place].into_iter().chain(badge).chain(marks).any(|place| !self.is_filtered_out(place))
    }

    /// Whether the node's own conditions let it appear.
    pub(super) fn applies(&self, node: &Node) -> bool {
        // A blank sheet has room for what is otherwise printed only once it is filled in.
        let asks_for_itself = |when: &str| {
            node.field.as_ref().is_some_and(|id| when == id.as_str() || when == format!("count({}) > 0", id.value))
        };
        let is_blank = self.paper.blanks == Blanks::All;
        let on_paper =
            node.print_when.iter().filter(|when| self.screen.is_none() && !(is_blank && asks_for_itself(when)));
        let mut conditions = node.when.iter().chain(on_paper);
        node.only.is_none_or(|medium| medium == self.medium()) && conditions.all(|when| self.holds(when))
    }

    pub fn node(&mut self, node: &Node, width: f32, scope: &Scope<'_>) -> Block {
        let place = node.field.as_ref().and_then(|name| self.find(name));
        let scope = Scope { place, ..scope.enter(node) };
        let kind = place.map(|place| self.kind(place));
        let has_text = kind.is_some_and(|kind| kind.has_value() && kind != FieldKind::Media);
        if node.look == Some(Look::Bare) && (has_text || node.value.is_some()) {
            return self.bare(node, width, &scope);
        }
        let is_section = matches!(kind, Some(FieldKind::List | FieldKind::Container));
        let is_large = is_section || kind == Some(FieldKind::Media) || kind.is_some() && node.look == Some(Look::Note);
        let labelled = place.filter(|_| is_large && node.label_at != Some(LabelAt::Hidden));
        let own_label = labelled.map(|place| node.label.clone().unwrap_or_else(|| self.state.label(place)));

        let block = if node.panel || node.title.is_some() || is_section && !scope.in_panel {
            let title = node.title.clone().or(own_label).unwrap_or_default();
            self.panel(node, &title, width, &scope)
        } else {
            match own_label.filter(|label| is_section && !label.is_empty()) {
                Some(label) => {
                    let style = self.style(Role::Heading, &scope);
                    let heading = self.section_title(&label, &style, width, &scope).sticky();
                    let content = (!self.is_folded(&label)).then(|| self.content(node, width, true, &scope));
                    Block::stack(width, TIGHT_GAP, [heading].into_iter().chain(content).collect())
                }
                None => self.content(node, width, true, &scope),
            }
        };
        let mut block = block.at_least(node.height.unwrap_or(0.0)).grow(node.grow);
        if node.keep {
            block = block.keep(Keep::Whole);
        }
        let block = match place {
            Some(place) => block.spot(Spot::new(Part::Field, place, self.state.label(place))),
            None if node.id.is_none() && node.title.is_none() => block,
            None => block.spot(Spot::group(node.title.clone().unwrap_or_default())),
        };
        block.of_node(&node.path)
    }

    fn content(&mut self, node: &Node, width: f32, labelled: bool, scope: &Scope<'_>) -> Block {
        let width = self.beside_scroll_bar(node, width);
        let content = match (scope.place, &node.text) {
            (Some(place), _) => match self.kind(place) {
                // Only its rows scroll, under their headings.
                FieldKind::List => return self.table(node, place, width, scope),
                FieldKind::Container => self.group(node, width, scope),
                _ => self.field(node, place, width, labelled, scope),
            },
            (None, Some(text)) => self.fixed_text(node, text, width, scope),
            (None, None) if node.choices => self.choices(&self.listed_choices(), width, scope),
            (None, None) => self.group(node, width, scope),
        };
        self.scrolling(node, content, scope)
    }

    fn panel(&mut self, node: &Node, title: &str, width: f32, scope: &Scope<'_>) -> Block {
        let inside = Scope { in_panel: true, ..scope.clone() };
        let labelled = node.title.is_some() && node.label.is_some() || title.is_empty();
        self.framed(title, width, scope, |builder, width| {
            builder.content(node, width, labelled, &inside).grow(node.grow.filter(|grow| *grow))
        })
    }

    /// A panel around what `fill` makes for the width inside it.
    pub(super) fn framed(
        &mut self,
        title: &str,
        width: f32,
        scope: &Scope<'_>,
        fill: impl FnOnce(&mut Self, f32) -> Block,
    ) -> Block {
        let (frame, body) = (self.style(Role::Panel, scope), self.style(Role::Body, scope));
        let inner = (width - frame.padding.horizontal()).max(NARROWEST);
        let content = match self.is_folded(title) {
            true => Block::space(inner, 1.5),
            false => fill(self, (inner - body.padding.horizontal()).max(NARROWEST)).boxed(&body.decor, body.padding),
        };
        let block = if title.is_empty() {
            content
        } else {
            let style = self.style(Role::Title, scope);
            let heading = self.section_title(title, &style, inner, scope);
            let repeat = match self.screen {
                Some(_) => Block::default(),
                None => self.text(&format!("{title} (continued)"), &style, inner, scope),
            };
            Block::headed(heading, repeat, frame.gap, vec![content])
        };
        let block = block.boxed(&frame.decor, frame.padding).keep(Keep::IfShort);
        // A folded panel does not stretch to the height of its neighbours.
        if self.is_folded(title) { Block::stack(width, 0.0, vec![block]) } else { block }
    }

    fn is_folded(&self, title: &str) -> bool {
        !self.is_filtering() && self.screen.as_ref().is_some_and(|screen| screen.folded.contains(title))
    }

    /// On screen it ends in the arrow that folds its section.
    fn section_title(&mut self, title: &str, style: &Style, width: f32, scope: &Scope<'_>) -> Block {
        let labelled = |block: Block| match scope.place {
            Some(place) => block.spot(Spot::new(Part::Label, place, title)),
            None => block,
        };
        let inner = width - style.padding.horizontal();
        if self.screen.is_none() || inner < 4.0 * CONTROL {
            return labelled(self.text(title, style, width, scope));
        }
        let before = if style.align == Align::Center { CONTROL } else { 0.0 };
        let text = labelled(self.lines(title, &[], style, inner - before - CONTROL, None, scope));
        let open = !self.is_folded(title);
        let figure = if open { Figure::Chevron(style.color) } else { Figure::Closed(style.color) };
        let spot = Spot { part: Part::Fold { open }, ..Spot::group(title.to_owned()) };
        let arrow = Block::figure(CONTROL - 2.0, CONTROL - 2.0, figure).padded(Sides::symmetric(0.0, 1.0)).spot(spot);
        Block::row(inner, 0.0, Across::Middle, vec![indented(text, before), arrow]).boxed(&style.decor, style.padding)
    }

    fn group(&mut self, node: &Node, width: f32, scope: &Scope<'_>) -> Block {
        let members = self.shown(&node.children);
        let roomy = node.gap.unwrap_or_else(|| self.style(Role::Group, scope).gap);
        let usual = node.gap.unwrap_or_else(|| if scope.in_panel { self.style(Role::Body, scope).gap } else { roomy });
        let is_line =
            |node: &&Node| node.field.is_some() && matches!(node.look, Some(Look::Line | Look::Entry | Look::Mark));
        let down = node.gap.unwrap_or(if members.iter().all(is_line) { TIGHT_GAP } else { usual });
        let are_boxes = members.iter().all(|member| member.look == Some(Look::Stat));
        let across = if are_boxes { usual } else { roomy };
        match node.flow {
            Flow::Free => self.free(node, width, scope),
            Flow::Column => {
                let blocks = members.iter().map(|member| self.node(member, width, scope)).collect();
                Block::stack(width, down, blocks)
            }
            Flow::Row => {
                let gaps = members.len().saturating_sub(1) as f32;
                let across = across.min(width / 2.0 / gaps.max(1.0));
                if let Some(lines) = self.wrapped(&members, width, across, scope) {
                    return lines;
                }
                let widths = share_out(width - across * gaps, &members);
                let blocks = members.iter().zip(widths).map(|(member, width)| self.node(member, width, scope));
                Block::row(width, across, Across::Stretch, blocks.collect())
            }
            Flow::Grid => {
                // A value at the right of its cell must not seem to belong to the next label.
                let ends_in_value = |node: &&Node| {
                    matches!(node.look, Some(Look::Line | Look::Pips | Look::Bar)) && node.align.is_none()
                };
                let across =
                    if node.gap.is_none() && members.iter().any(ends_in_value) { 2.0 * across } else { across };
                let columns = node.columns.unwrap_or_else(|| suitable_columns(width + across, &members));
                self.grid(&members, columns, width, (across, down), |builder, member, width| {
                    builder.node(member, width, scope)
                })
            }
        }
    }

    /// Members in equal columns, filled row by row.
    pub(super) fn grid<T>(
        &mut self,
        members: &[T],
        columns: usize,
        width: f32,
        (across, down): (f32, f32),
        mut build: impl FnMut(&mut Self, &T, f32) -> Block,
    ) -> Block {
        let across = across.min(width / 2.0 / columns as f32);
        let cell = (width + across) / columns as f32 - across;
        let rows = members.chunks(columns).map(|row| {
            let blocks = row.iter().map(|member| build(self, member, cell)).collect();
            Block::row(width, across, Across::Stretch, blocks)
        });
        Block::stack(width, down, rows.collect())
    }

    /// A label with its spot, or nothing for an empty one.
    pub(super) fn caption(&mut self, label: &str, place: Place, width: f32, scope: &Scope<'_>) -> Option<Block> {
        let style = self.style(Role::Label, scope);
        (!label.is_empty()).then(|| self.text(label, &style, width, scope).spot(Spot::new(Part::Label, place, label)))
    }
}

/// Space on the left of a block.
pub(super) fn indented(block: Block, by: f32) -> Block {
    block.padded(Sides { left: by, ..Sides::default() })
}

/// Fixed widths first, shrunk if they would leave the others too little; the rest goes by shares.
pub(super) fn share_out(width: f32, members: &[&Node]) -> Vec<f32> {
    let fixed: f32 = members.iter().filter_map(|member| member.width).sum();
    let flexible = || members.iter().filter(|member| member.width.is_none());
    let shares: f32 = flexible().map(|member| member.share.unwrap_or(1.0)).sum();
    let reserved = (flexible().count() as f32 * 24.0).min(width / 2.0);
    let scale = ((width - reserved) / fixed.max(1.0)).min(1.0);
    let left = width - fixed * scale;
    let own =
        |member: &&Node| member.width.map_or_else(|| left * member.share.unwrap_or(1.0) / shares, |own| own * scale);
    members.iter().map(own).collect()
}

/// As many columns as the members' looks allow, but no more than gives rows of even length.
fn suitable_columns(width: f32, members: &[&Node]) -> usize {
    let least_width = |member: &&Node| match member.look {
        Some(Look::Stat) => 56.0,
        Some(Look::Mark | Look::Field) => 108.0,
        Some(Look::Line | Look::Entry) => 120.0,
        Some(Look::Checklist | Look::Note) => 400.0,
        _ => 165.0,
    };
    let most = ((width / members.iter().map(least_width).fold(1.0, f32::max)) as usize).max(1);
    match members {
        [] => 1,
        // Alone on a wide line, a value would be far from its label.
        [only] if only.look == Some(Look::Line) => most.div_ceil(2),
        _ => members.len().div_ceil(members.len().div_ceil(most)),
    }
}

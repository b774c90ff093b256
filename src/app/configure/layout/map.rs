//! Where a layout's nodes are on the sheet, in its points, and where a drop would put something.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::{
    arrange::{Side, Target},
    tree::{Item, parent},
};
use crate::{
    layout::{self, Area, Frame},
    model::{JsonPath, layout::Flow},
};

/// How near a group's edge a drop goes beside the group, and not into it.
const RIM: f32 = 3.0;
/// The widest end of a box in which a drop goes beside it.
const END: f32 = 48.0;

#[derive(Clone, Copy)]
pub struct Map<'a> {
    pub frame: &'a Frame,
    pub tree: &'a Item,
}

pub fn rect(rect: layout::Rect) -> Rect {
    Rect::from_min_size(pos2(rect.x, rect.y), vec2(rect.width, rect.height))
}

impl<'a> Map<'a> {
    pub fn rect(self, path: &JsonPath) -> Option<Rect> {
        self.frame.nodes.iter().find(|node| node.path == *path).map(|node| rect(node.rect))
    }

    pub fn rect_of(self, item: &Item) -> Option<Rect> {
        self.rect(item.origin.as_ref()?)
    }

    pub fn bounds(self, paths: &[JsonPath]) -> Option<Rect> {
        paths.iter().filter_map(|path| self.rect(path)).reduce(Rect::union)
    }

    pub fn area(self, group: &JsonPath) -> Option<&'a Area> {
        self.frame.areas.iter().find(|area| area.path == *group)
    }

    /// The free group that all of these are members of.
    pub fn area_around(self, paths: &[JsonPath]) -> Option<&'a Area> {
        let group = parent(paths.first()?);
        self.area(&group).filter(|_| paths.iter().all(|path| parent(path) == group))
    }

    pub fn is_page(self, path: &JsonPath) -> bool {
        self.tree.get(path).is_some_and(|item| item.has("page"))
    }

    pub fn is_boundless(self, area: &Area) -> bool {
        self.is_page(&area.path) && area.margins.is_none()
    }

    pub fn flow_around(self, path: &JsonPath) -> Flow {
        self.tree.get(&parent(path)).map_or(Flow::Column, Item::flow)
    }

    /// The members of a group that are shown.
    pub fn members(self, group: &JsonPath) -> Vec<(&'a JsonPath, Rect)> {
        let members = self.frame.nodes.iter().filter(|node| parent(&node.path) == *group);
        members.map(|node| (&node.path, rect(node.rect))).collect()
    }

    /// The innermost node at a point, but for those `apart` and what is in them.
    pub fn hit(self, point: Pos2, apart: &[JsonPath]) -> Option<&'a JsonPath> {
        let holds = |own| rect(own).expand(0.5).contains(point);
        let mut nodes = self.frame.nodes.iter().rev().filter(|node| holds(node.rect) && node.window.is_none_or(holds));
        nodes.find(|node| !apart.iter().any(|path| node.path.starts_with(path))).map(|node| &node.path)
    }

    /// The outermost nodes that are wholly in a band, and the fields that it touches.
    pub fn caught(self, band: Rect) -> Vec<JsonPath> {
        let is_leaf = |path| self.tree.get(path).is_some_and(|item| !item.holds_nodes());
        let caught = self.frame.nodes.iter().filter(|node| {
            let own = rect(node.rect);
            band.contains_rect(own) && !self.is_page(&node.path) || band.intersects(own) && is_leaf(&node.path)
        });
        outermost(&caught.map(|node| node.path.clone()).collect::<Vec<_>>())
    }

    /// Where `moved` would go if let go at a point. A free group's target has no boxes yet.
    /// Within their free group they pass over its flowing members, unless they are to go `inside`.
    pub fn target(self, point: Pos2, moved: &[JsonPath], inside: bool) -> Target {
        let (root, hit) = (JsonPath::default(), self.hit(point, moved));
        let pinned = |area: &Area| Target::Pinned(area.path.clone(), Vec::new());
        if let Some(area) = self.area_around(moved).filter(|_| !inside)
            && (hit.is_none() || rect(area.rect).contains(point))
        {
            return pinned(area);
        }
        let Some(hit) = hit.filter(|_| !moved.iter().any(|path| self.is_page(path))) else {
            return self.between(&root, point, moved);
        };
        let (own, around) = (self.rect(hit).unwrap_or(Rect::ZERO), self.area(&parent(hit)));
        let is_within = self.tree.get(hit).is_some_and(Item::holds_nodes) && own.shrink(RIM).contains(point);
        match (self.area(hit).filter(|area| is_within || area.margins.is_some()), around) {
            (Some(area), _) => pinned(area),
            _ if is_within => self.between(hit, point, moved),
            (_, Some(area)) => pinned(area),
            _ => Target::Beside(hit.clone(), side(own, point, self.flow_around(hit))),
        }
    }

    /// Next to the nearest member of a group.
    fn between(self, group: &JsonPath, point: Pos2, moved: &[JsonPath]) -> Target {
        let members = self.members(group).into_iter().filter(|(path, _)| !moved.contains(path));
        let nearest = members.min_by(|a, b| a.1.distance_sq_to_pos(point).total_cmp(&b.1.distance_sq_to_pos(point)));
        let Some((path, own)) = nearest else { return Target::EndOf(group.clone()) };
        let axis = usize::from(self.flow_around(path) == Flow::Column);
        Target::Beside(path.clone(), Side::of(axis, point[axis] > own.center()[axis]))
    }

    /// The line or box that shows where a target is.
    pub fn mark(self, target: &Target) -> Option<Rect> {
        match target {
            Target::Beside(other, side) => {
                let (mut line, axis) = (self.rect(other)?.expand(1.5), side.axis());
                let edge = if side.is_far() { line.max[axis] } else { line.min[axis] };
                (line.min[axis], line.max[axis]) = (edge, edge);
                Some(line)
            }
            Target::EndOf(group) => self.rect(group),
            Target::InLine { .. } | Target::Pinned(..) => None,
        }
    }

    /// Moves a box by the least that brings it inside an area. There is no end to the bottom of one.
    pub fn inside(self, area: &Area, own: Rect) -> Vec2 {
        let room = rect(area.rect);
        let right = if self.is_boundless(area) { 0.0 } else { (room.right() - own.right()).min(0.0) };
        vec2(right.max(room.left() - own.left()), (room.top() - own.top()).max(0.0))
    }
}

/// The side of a box that a point asks for: along its group's flow, unless it is near one of the other two.
fn side(own: Rect, point: Pos2, flow: Flow) -> Side {
    let reach = vec2((own.width() / 5.0).min(END), (own.height() / 4.0).min(END / 4.0));
    let is_at_end =
        |axis: usize| point[axis] < own.min[axis] + reach[axis] || point[axis] > own.max[axis] - reach[axis];
    let axis = match flow {
        Flow::Row => usize::from(is_at_end(1) && !is_at_end(0)),
        Flow::Column => usize::from(!is_at_end(0)),
        Flow::Grid | Flow::Free => 0,
    };
    Side::of(axis, point[axis] > own.center()[axis])
}

/// Without those that are inside others.
pub fn outermost(paths: &[JsonPath]) -> Vec<JsonPath> {
    let is_inner = |path: &JsonPath| paths.iter().any(|other| other != path && path.starts_with(other));
    paths.iter().filter(|path| !is_inner(path)).cloned().collect()
}

/// The box that an area's members line up in: a page's margins, or all of it.
pub fn usable(area: &Area) -> Rect {
    area.margins.map_or(rect(area.rect), |margins| rect(margins).translate(corner(area)))
}

pub fn corner(area: &Area) -> Vec2 {
    vec2(area.rect.x, area.rect.y)
}

//! Drawing a box to its neighbours' edges, to guides, or else to the grid.

use egui::{Rect, Vec2};

use super::{
    map::{self, Map},
    tree::length,
};
use crate::{
    layout::Area,
    model::{Json, JsonPath},
};

pub const GRID: f32 = 4.0;
/// The distance from a neighbour that a box also snaps to.
const GUTTER: f32 = 8.0;
pub const AXES: [&str; 2] = ["x", "y"];

/// What there is to snap to, for x and for y.
pub struct Lines {
    lines: [Vec<f32>; 2],
    /// Only for the near edge of a box, and only for its far edge.
    gutters: [[Vec<f32>; 2]; 2],
    corner: Vec2,
    reach: f32,
}

#[derive(Default)]
pub struct Snapped {
    pub by: Vec2,
    /// The line that was met, on each axis.
    pub met: [Option<f32>; 2],
}

/// An area's guides on one axis, from its corner.
pub fn guides(map: Map, area: &Area, axis: usize) -> Vec<f32> {
    let guides = map.tree.get(&area.path).and_then(|group| group.key("guides")?.get(AXES[axis]));
    guides.into_iter().flat_map(Json::as_list).filter_map(length).collect()
}

impl Lines {
    pub fn of(map: Map, area: &Area, moved: &[JsonPath], reach: f32) -> Self {
        let others = map.members(&area.path).into_iter().filter(|(path, _)| !moved.contains(path));
        let (others, corner): (Vec<_>, _) = (others.map(|(_, rect)| rect).collect(), map::corner(area));
        let lines = [0, 1].map(|axis| {
            let frame = (!map.is_boundless(area)).then(|| map::usable(area));
            let edges = others.iter().chain(&frame).flat_map(|rect| stops(*rect, axis));
            guides(map, area, axis).into_iter().map(|guide| guide + corner[axis]).chain(edges).collect()
        });
        let gutters = [0, 1].map(|axis| {
            let after = others.iter().map(|rect| rect.max[axis] + GUTTER).collect();
            [after, others.iter().map(|rect| rect.min[axis] - GUTTER).collect()]
        });
        Self { lines, gutters, corner, reach }
    }

    /// `grip` says which edge is held on each axis: -1 the near, 1 the far, 0 neither. Without one, all are.
    pub fn snap(&self, rect: Rect, grip: Option<Vec2>) -> Snapped {
        let mut snapped = Snapped::default();
        for axis in 0..2 {
            let held: &[usize] = match grip.map(|grip| grip[axis] as i8) {
                None => &[0, 1, 2],
                Some(-1) => &[0],
                Some(1) => &[2],
                Some(_) => continue,
            };
            let own = stops(rect, axis);
            let pairs = held.iter().flat_map(|&stop| {
                let gutters = self.gutters[axis][stop / 2].iter().filter(move |_| stop != 1);
                self.lines[axis].iter().chain(gutters).map(move |line| (*line, line - own[stop]))
            });
            let nearest = pairs.filter(|(_, by)| by.abs() <= self.reach).min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
            let from_corner = own[held[0]] - self.corner[axis];
            snapped.by[axis] = nearest.map_or((from_corner / GRID).round() * GRID - from_corner, |(_, by)| by);
            snapped.met[axis] = nearest.map(|(line, _)| line);
        }
        snapped
    }
}

/// The near edge, the middle and the far edge.
pub fn stops(rect: Rect, axis: usize) -> [f32; 3] {
    [rect.min[axis], rect.center()[axis], rect.max[axis]]
}

//! The small pictures that a counter's points can be drawn as.

use super::{Color, Item, Path, Point, Rect, Segment, Stroke, geometry::Sides};
use crate::model::CounterIcon;

/// Every outline can be seen whole from here, so that it can be filled in wedges.
const MIDDLE: Point = Point::new(0.5, 0.52);

/// One point of a counter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pip {
    pub icon: CounterIcon,
    /// Empty at 0 and full at 1; between those it holds a smaller copy of itself.
    pub level: f32,
    pub ink: Color,
    pub paper: Color,
}

impl Pip {
    pub fn paint(self, rect: Rect, items: &mut Vec<Item>) {
        let (rect, outline) = (rect.shrink(Sides::all(0.6)), outline(self.icon));
        let pen = |color| Some(Stroke { width: 0.6, color });
        let polygon = |rect: Rect, points: &[Point]| Path::polygon(points.iter().map(|at| rect.at(at.x, at.y)));
        if self.level > 0.0 {
            let rect = if self.level < 1.0 { rect.shrink(Sides::all(rect.width * 0.22)) } else { rect };
            if self.level < 1.0 {
                items.push(Item::Path { path: polygon(rect, &outline), fill: None, stroke: pen(self.ink) });
            }
            for wedge in wedges(&outline) {
                items.push(Item::Path { path: polygon(rect, &wedge), fill: Some(self.ink), stroke: None });
                // Smoothed edges would leave a pale seam between two wedges.
                let seam = [wedge[0], wedge[1]].map(|at| rect.at(at.x, at.y));
                items.push(Item::Path { path: Path::polyline(seam), fill: None, stroke: pen(self.ink) });
            }
        }
        items.push(Item::Path { path: polygon(rect, &outline), fill: None, stroke: pen(self.ink) });
        let detail = if self.level >= 1.0 { self.paper } else { self.ink };
        match self.icon {
            CounterIcon::Skull => items.extend([0.32, 0.68].map(|x| Item::Path {
                path: polygon(rect, &circle(x, 0.46, 0.12)),
                fill: Some(detail),
                stroke: None,
            })),
            CounterIcon::Coin => {
                items.push(Item::Path {
                    path: polygon(rect, &circle(0.5, 0.5, 0.28)),
                    fill: None,
                    stroke: pen(detail),
                });
            }
            _ => {}
        }
    }
}

/// Clockwise, in a square of side 1.
fn outline(icon: CounterIcon) -> Vec<Point> {
    // Two numbers make a straight line, and six a curve.
    let steps: &[&[f32]] = match icon {
        CounterIcon::Coin => return circle(0.5, 0.5, 0.47),
        CounterIcon::Star => {
            return (0..10u8)
                .map(|tip| around(0.5, 0.55, [0.53, 0.25][usize::from(tip % 2)], f32::from(tip) / 10.0))
                .collect();
        }
        CounterIcon::Heart => &[
            &[0.5, 0.26],
            &[0.62, -0.04, 1.0, 0.04, 1.0, 0.36],
            &[1.0, 0.58, 0.76, 0.76, 0.5, 0.96],
            &[0.24, 0.76, 0.0, 0.58, 0.0, 0.36],
            &[0.0, 0.04, 0.38, -0.04, 0.5, 0.26],
        ],
        CounterIcon::Drop => &[
            &[0.5, 0.0],
            &[0.66, 0.22, 0.86, 0.44, 0.86, 0.65],
            &[0.86, 1.11, 0.14, 1.11, 0.14, 0.65],
            &[0.14, 0.44, 0.34, 0.22, 0.5, 0.0],
        ],
        CounterIcon::Bolt => &[&[0.64, 0.0], &[0.58, 0.38], &[0.88, 0.38], &[0.36, 1.0], &[0.42, 0.62], &[0.12, 0.62]],
        CounterIcon::Skull => &[
            &[0.5, 0.02],
            &[0.98, 0.02, 1.08, 0.58, 0.76, 0.74],
            &[0.74, 0.98],
            &[0.26, 0.98],
            &[0.24, 0.74],
            &[-0.08, 0.58, 0.02, 0.02, 0.5, 0.02],
        ],
        CounterIcon::Shield => {
            &[&[0.5, 0.0], &[0.92, 0.14], &[0.92, 0.62, 0.8, 0.84, 0.5, 1.0], &[0.2, 0.84, 0.08, 0.62, 0.08, 0.14]]
        }
        CounterIcon::Flame => &[
            &[0.54, 0.0],
            &[0.66, 0.24, 0.88, 0.4, 0.88, 0.66],
            &[0.88, 1.11, 0.12, 1.11, 0.12, 0.66],
            &[0.2, 0.3],
            &[0.38, 0.39],
        ],
    };
    let segments = steps.iter().filter_map(|step| match **step {
        [x, y] => Some(Segment::Line(Point::new(x, y))),
        [a, b, c, d, x, y] => Some(Segment::Curve(Point::new(a, b), Point::new(c, d), Point::new(x, y))),
        _ => None,
    });
    Path(segments.chain([Segment::Close]).collect()).flatten()
}

fn circle(x: f32, y: f32, radius: f32) -> Vec<Point> {
    (0..24u8).map(|step| around(x, y, radius, f32::from(step) / 24.0)).collect()
}

/// The point that is this part of a turn from the top of a circle.
fn around(x: f32, y: f32, radius: f32, turn: f32) -> Point {
    let (sine, cosine) = (turn * std::f32::consts::TAU).sin_cos();
    Point::new(x + radius * sine, y - radius * cosine)
}

/// Above 0 where a path through the three points turns right.
fn turn(a: Point, b: Point, c: Point) -> f32 {
    (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x)
}

/// An outline in convex parts, which are all that a frame may fill. Each starts at the middle.
fn wedges(outline: &[Point]) -> Vec<Vec<Point>> {
    let mut wedges: Vec<Vec<Point>> = Vec::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let stays_convex =
            |wedge: &&mut Vec<Point>| turn(wedge[wedge.len() - 2], from, to) >= 0.0 && turn(to, MIDDLE, wedge[1]) > 0.0;
        match wedges.last_mut().filter(stays_convex) {
            Some(wedge) => wedge.push(to),
            None => wedges.push(vec![MIDDLE, from, to]),
        }
    }
    wedges
}

#[cfg(test)]
mod tests {
    use super::{CounterIcon::*, *};

    #[test]
    fn every_icon_is_filled_in_convex_parts() {
        for icon in [Star, Heart, Drop, Bolt, Skull, Coin, Shield, Flame] {
            for wedge in wedges(&outline(icon)) {
                let corner = |at: usize| wedge[at % wedge.len()];
                let is_convex = (0..wedge.len()).all(|at| turn(corner(at), corner(at + 1), corner(at + 2)) > -1e-6);
                assert!(is_convex, "{icon:?}: {wedge:?}");
            }
        }
    }
}

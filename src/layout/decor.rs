//! Everything drawn that is not text: the outlines of boxes, and small figures.

use std::sync::Arc;

use super::{Background, Color, Item, Path, Picture, Point, Rect, Segment, Stroke, geometry::Sides, icons::Pip};
use crate::model::layout::Shape;

/// How far along a tangent the control points of a quarter circle lie.
const KAPPA: f32 = 0.552_284_8;
/// From a border to its inner line.
const INNER_GAP: f32 = 1.9;

/// What is drawn behind a box's content.
#[derive(Clone, Debug, Default)]
pub(crate) struct Decor {
    pub shape: Shape,
    pub radius: f32,
    pub fill: Option<Color>,
    pub image: Option<Arc<Picture>>,
    pub border: Option<Stroke>,
    pub inner_border: Option<Color>,
    pub underline: Option<Stroke>,
    pub ornament: Option<Color>,
}

impl Decor {
    pub fn is_blank(&self) -> bool {
        let no_colors = self.fill.or(self.inner_border).or(self.ornament).is_none();
        no_colors && self.image.is_none() && self.border.or(self.underline).is_none()
    }

    pub fn paint(&self, rect: Rect, items: &mut Vec<Item>) {
        // A border stays inside its box, so that neighbours line up whatever their borders.
        let edge = rect.shrink(Sides::all(self.border.map_or(0.0, |border| border.width / 2.0)));
        if let Some(picture) = &self.image {
            items.extend(outline(self.shape, edge, self.radius, self.fill, None));
            items.push(Item::Image { rect, picture: picture.clone() });
        }
        let fill = self.fill.filter(|_| self.image.is_none());
        items.extend(outline(self.shape, edge, self.radius, fill, self.border));
        if let Some(color) = self.inner_border {
            let (inner, radius) = (edge.shrink(Sides::all(INNER_GAP)), self.radius - INNER_GAP * 0.6);
            items.extend(outline(self.shape, inner, radius, None, Some(Stroke { width: 0.4, color })));
        }
        if let Some(stroke) = self.underline {
            items.push(Item::line(rect.at(0.0, 1.0), rect.at(1.0, 1.0), stroke));
        }
        if let Some(color) = self.ornament {
            let Point { x, y } = edge.at(0.5, 1.0);
            for (offset, reach) in [(-7.0, 1.5), (0.0, 2.6), (7.0, 1.5)] {
                let around = Rect::new(x + offset - reach * 1.3, y - reach, reach * 2.6, reach * 2.0);
                items.extend(outline(Shape::Diamond, around, 0.0, Some(color), None));
            }
        }
    }
}

/// A small drawing that fits itself to its box.
#[derive(Clone, Debug)]
pub(crate) enum Figure {
    Tick(Color),
    Cross(Color),
    Plus(Color),
    Minus(Color),
    /// The arrow of a drop-down list.
    Chevron(Color),
    /// The same, pointing right: a row that can be opened.
    Closed(Color),
    /// A page with a turned corner.
    File(Color),
    /// A smaller shape in the middle of a mark.
    Spot(Shape, Color),
    /// A filled mark with a second outline around it.
    Ringed(Shape, Color),
    /// The left half of a round mark.
    Half(Color),
    Icon(Pip),
    /// The filled fraction of a bar.
    Level {
        fraction: f32,
        radius: f32,
        color: Color,
    },
    /// As large as fits, in proportion.
    Picture(Arc<Picture>),
    /// The same, on white paper.
    Background(Background),
}

impl Figure {
    pub fn paint(self, rect: Rect, items: &mut Vec<Item>) {
        let side = rect.width.min(rect.height);
        let square = centred(rect, side, side);
        let mut strokes = |color: Color, lines: &[&[(f32, f32)]]| {
            let stroke = Some(Stroke { width: (side * 0.12).clamp(0.6, 1.1), color });
            items.extend(lines.iter().map(|line| {
                let path = Path::polyline(line.iter().map(|&(x, y)| square.at(x, y)));
                Item::Path { path, fill: None, stroke }
            }));
        };
        match self {
            Self::Tick(color) => strokes(color, &[&[(0.22, 0.52), (0.43, 0.73), (0.79, 0.28)]]),
            Self::Cross(color) => strokes(color, &[&[(0.27, 0.27), (0.73, 0.73)], &[(0.73, 0.27), (0.27, 0.73)]]),
            Self::Plus(color) => strokes(color, &[&[(0.25, 0.5), (0.75, 0.5)], &[(0.5, 0.25), (0.5, 0.75)]]),
            Self::Minus(color) => strokes(color, &[&[(0.25, 0.5), (0.75, 0.5)]]),
            Self::Chevron(color) => strokes(color, &[&[(0.2, 0.38), (0.5, 0.68), (0.8, 0.38)]]),
            Self::Closed(color) => strokes(color, &[&[(0.38, 0.2), (0.68, 0.5), (0.38, 0.8)]]),
            Self::File(color) => {
                let page = [(0.6, 0.05), (0.17, 0.05), (0.17, 0.95), (0.83, 0.95), (0.83, 0.28), (0.6, 0.05)];
                let corner = [(0.6, 0.05), (0.6, 0.28), (0.83, 0.28)];
                strokes(color, &[&page, &corner, &[(0.32, 0.55), (0.68, 0.55)], &[(0.32, 0.73), (0.68, 0.73)]]);
            }
            Self::Spot(shape, color) => items.extend(outline(shape, square, side * 0.12, Some(color), None)),
            Self::Ringed(shape, color) => {
                let (ring, stroke) = (square.shrink(Sides::all(-1.1)), Stroke { width: 0.6, color });
                items.extend(outline(shape, square, side * 0.12, Some(color), None));
                items.extend(outline(shape, ring, side * 0.2, None, Some(stroke)));
            }
            Self::Half(color) => {
                let (near, far) = (0.5 - KAPPA / 2.0, 0.5 + KAPPA / 2.0);
                let path = Path(vec![
                    Segment::Move(square.at(0.5, 1.0)),
                    Segment::Curve(square.at(near, 1.0), square.at(0.0, far), square.at(0.0, 0.5)),
                    Segment::Curve(square.at(0.0, near), square.at(near, 0.0), square.at(0.5, 0.0)),
                    Segment::Close,
                ]);
                items.push(Item::Path { path, fill: Some(color), stroke: None });
            }
            Self::Icon(pip) => pip.paint(square, items),
            Self::Level { fraction, radius, color } if fraction > 0.0 => {
                let rect = Rect { width: rect.width * fraction.min(1.0), ..rect };
                items.extend(outline(Shape::Rectangle, rect, radius, Some(color), None));
            }
            Self::Level { .. } => {}
            Self::Background(background) => {
                items.extend(outline(Shape::Rectangle, rect, 0.0, Some(Color::WHITE), None));
                items.push(background.item(rect));
            }
            Self::Picture(picture) => {
                let [width, height] = picture.size().map(|pixels| pixels as f32);
                let scale = (rect.width / width).min(rect.height / height);
                items.push(Item::Image { rect: centred(rect, width * scale, height * scale), picture });
            }
        }
    }
}

fn centred(rect: Rect, width: f32, height: f32) -> Rect {
    let middle = rect.at(0.5, 0.5);
    Rect::new(middle.x - width / 2.0, middle.y - height / 2.0, width, height)
}

fn outline(shape: Shape, rect: Rect, radius: f32, fill: Option<Color>, stroke: Option<Stroke>) -> Option<Item> {
    if fill.is_none() && stroke.is_none() {
        return None;
    }
    let radius = radius.min(rect.width.min(rect.height) / 2.0).max(0.0);
    let at = |x, y| rect.at(x, y);
    let path = match shape {
        Shape::Bevel if radius > 0.0 => {
            let (x, y) = (radius / rect.width, radius / rect.height);
            let right = [(1.0 - x, 0.0), (1.0, y), (1.0, 1.0 - y), (1.0 - x, 1.0)];
            let left = right.map(|(x, y)| (1.0 - x, 1.0 - y));
            Path::polygon(right.into_iter().chain(left).map(|(x, y)| at(x, y)))
        }
        Shape::Rectangle | Shape::Bevel => return Some(Item::Rect { rect, radius, fill, stroke }),
        Shape::Oval => rounded(rect, rect.width / 2.0, rect.height / 2.0),
        Shape::Diamond => Path::polygon([at(0.5, 0.0), at(1.0, 0.5), at(0.5, 1.0), at(0.0, 0.5)]),
        Shape::Hexagon => {
            Path::polygon([at(0.5, 0.0), at(1.0, 0.22), at(1.0, 0.78), at(0.5, 1.0), at(0.0, 0.78), at(0.0, 0.22)])
        }
        Shape::Shield => Path(vec![
            Segment::Move(at(0.5, 0.0)),
            Segment::Line(at(1.0, 0.11)),
            Segment::Line(at(1.0, 0.48)),
            Segment::Curve(at(1.0, 0.75), at(0.78, 0.91), at(0.5, 1.0)),
            Segment::Curve(at(0.22, 0.91), at(0.0, 0.75), at(0.0, 0.48)),
            Segment::Line(at(0.0, 0.11)),
            Segment::Close,
        ]),
    };
    Some(Item::Path { path, fill, stroke })
}

/// An [`Item::Rect`] as a path.
pub(crate) fn rounded_rectangle(rect: Rect, radius: f32) -> Path {
    if radius > 0.0 {
        return rounded(rect, radius, radius);
    }
    Path::polygon([rect.at(0.0, 0.0), rect.at(1.0, 0.0), rect.at(1.0, 1.0), rect.at(0.0, 1.0)])
}

fn rounded(rect: Rect, across: f32, down: f32) -> Path {
    // Clockwise from the top right: each corner, and the ways from it to the two ends of its arc.
    let corners = [
        (rect.at(1.0, 0.0), (-across, 0.0), (0.0, down)),
        (rect.at(1.0, 1.0), (0.0, -down), (-across, 0.0)),
        (rect.at(0.0, 1.0), (across, 0.0), (0.0, -down)),
        (rect.at(0.0, 0.0), (0.0, down), (across, 0.0)),
    ];
    let mut segments = Vec::with_capacity(9);
    for (corner, from, to) in corners {
        let along = |(x, y): (f32, f32), part: f32| Point::new(corner.x + x * part, corner.y + y * part);
        let side = if from.0 == 0.0 { rect.height - 2.0 * down } else { rect.width - 2.0 * across };
        if segments.is_empty() {
            segments.push(Segment::Move(along(from, 1.0)));
        } else if side > 0.0 {
            segments.push(Segment::Line(along(from, 1.0)));
        }
        segments.push(Segment::Curve(along(from, 1.0 - KAPPA), along(to, 1.0 - KAPPA), along(to, 1.0)));
    }
    segments.push(Segment::Close);
    Path(segments)
}

//! What layout produces: a few kinds of positioned item, which the window and the PDF only draw.

use std::sync::Arc;

use super::{
    Area, Backdrop, Color, FormPage, Glyph, GlyphRun, Lettering, NodeBox, Part, Picture, Point, Rect, Scroll, Spot,
};

/// A page, or the whole of a sheet on screen.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub width: f32,
    pub height: f32,
    /// What to paint, back to front. The first item is the paper.
    pub items: Vec<Item>,
    /// What the boxes mean, in reading order. A spot comes before the spots inside it.
    pub spots: Vec<Spot>,
    /// Of a page that is fillable in a PDF.
    pub form: Option<FormPage>,
    /// The box of each node of the layout. One comes before those inside it.
    pub nodes: Vec<NodeBox>,
    pub areas: Vec<Area>,
    pub links: Vec<Link>,
    /// Of a page: its number in the whole printout, from 1.
    pub number: usize,
    /// Of a page: the titles of the sections that start on it, each with its height.
    pub bookmarks: Vec<(String, f32)>,
}

/// A box that leads somewhere when it is clicked in a PDF.
#[derive(Clone, Debug)]
pub struct Link {
    pub rect: Rect,
    pub target: Target,
}

#[derive(Clone, Debug)]
pub enum Target {
    Address(Arc<str>),
    /// By its number.
    Page(usize),
}

impl Frame {
    /// Adds all of another frame, scaled, with its corner at `at`.
    pub(super) fn add(&mut self, other: Self, at: Point, scale: f32) {
        let (to, first) = (Transform { at, scale }, self.items.len());
        self.items.extend(other.items.into_iter().map(|item| to.item(item)));
        self.spots.extend(other.spots.into_iter().map(|spot| Spot {
            rect: to.rect(spot.rect),
            items: spot.items.start + first..spot.items.end + first,
            lettering: spot.lettering.map(|own| Lettering { size: own.size * scale, ..own }),
            ..spot
        }));
        self.nodes.extend(other.nodes.into_iter().map(|node| NodeBox { rect: to.rect(node.rect), ..node }));
        self.links.extend(other.links.into_iter().map(|link| Link { rect: to.rect(link.rect), ..link }));
        self.areas.extend(other.areas.into_iter().map(|area| Area { rect: to.rect(area.rect), ..area }));
    }
}

#[derive(Clone, Copy)]
struct Transform {
    at: Point,
    scale: f32,
}

impl Transform {
    fn point(self, point: Point) -> Point {
        Point::new(self.at.x + point.x * self.scale, self.at.y + point.y * self.scale)
    }

    fn rect(self, rect: Rect) -> Rect {
        let corner = self.point(rect.at(0.0, 0.0));
        Rect::new(corner.x, corner.y, rect.width * self.scale, rect.height * self.scale)
    }

    fn item(self, item: Item) -> Item {
        let line = |stroke: Option<Stroke>| stroke.map(|own| Stroke { width: own.width * self.scale, ..own });
        match item {
            Item::Text { origin, run, color } => Item::Text { origin: self.point(origin), run: self.run(run), color },
            Item::Rect { rect, radius, fill, stroke } => {
                Item::Rect { rect: self.rect(rect), radius: radius * self.scale, fill, stroke: line(stroke) }
            }
            Item::Path { path, fill, stroke } => {
                let segments = path.0.into_iter().map(|segment| match segment {
                    Segment::Move(to) => Segment::Move(self.point(to)),
                    Segment::Line(to) => Segment::Line(self.point(to)),
                    Segment::Curve(a, b, to) => Segment::Curve(self.point(a), self.point(b), self.point(to)),
                    Segment::Close => Segment::Close,
                });
                Item::Path { path: Path(segments.collect()), fill, stroke: line(stroke) }
            }
            Item::Image { rect, picture } => Item::Image { rect: self.rect(rect), picture },
            Item::Backdrop { rect, backdrop } => Item::Backdrop { rect: self.rect(rect), backdrop },
        }
    }

    fn run(self, run: Arc<GlyphRun>) -> Arc<GlyphRun> {
        let by = self.scale;
        if by == 1.0 {
            return run;
        }
        let glyph = |own: &Glyph| Glyph { x: own.x * by, y: own.y * by, advance: own.advance * by, ..own.clone() };
        let (face, text, glyphs) = (run.face.clone(), run.text.clone(), run.glyphs.iter().map(glyph).collect());
        Arc::new(GlyphRun { face, size: run.size * by, width: run.width * by, glyphs, text, ..*run })
    }
}

impl Frame {
    /// The scrolling boxes around a spot that is [`Spot::within`] this one, the innermost first.
    pub fn scrollers(&self, within: Option<usize>) -> impl Iterator<Item = (&Spot, &Scroll)> {
        let spots = std::iter::successors(within, |index| self.spots[*index].within).map(|index| &self.spots[index]);
        spots.filter_map(|spot| if let Part::Scroll(scroll) = &spot.part { Some((spot, scroll)) } else { None })
    }
}

/// One thing to paint.
#[derive(Clone, Debug)]
pub enum Item {
    /// Shaped text. `origin` is the left end of its baseline.
    Text { origin: Point, run: Arc<GlyphRun>, color: Color },
    /// A rectangle with rounded corners. A stroke is centred on the edge.
    Rect { rect: Rect, radius: f32, fill: Option<Color>, stroke: Option<Stroke> },
    /// One outline or line. A filled path is always closed and convex.
    Path { path: Path, fill: Option<Color>, stroke: Option<Stroke> },
    /// A picture, stretched over `rect`.
    Image { rect: Rect, picture: Arc<Picture> },
    /// A page of another PDF, stretched over `rect`.
    Backdrop { rect: Rect, backdrop: Backdrop },
}

impl Item {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text { run, .. } = self { Some(&run.text) } else { None }
    }

    pub(crate) fn line(from: Point, to: Point, stroke: Stroke) -> Self {
        let path = Path(vec![Segment::Move(from), Segment::Line(to)]);
        Self::Path { path, fill: None, stroke: Some(stroke) }
    }

    /// A rectangle around the item, for skipping what is scrolled out of view.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Text { origin, run, .. } => Rect::new(origin.x, origin.y - run.size, run.width, run.size * 1.3),
            Self::Rect { rect, .. } | Self::Image { rect, .. } | Self::Backdrop { rect, .. } => *rect,
            Self::Path { path, .. } => path.bounds(),
        }
    }
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub width: f32,
    pub color: Color,
}

/// Lines and curves.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(pub Vec<Segment>);

/// One step of a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Segment {
    Move(Point),
    Line(Point),
    /// A cubic Bézier curve: two control points, then the end.
    Curve(Point, Point, Point),
    Close,
}

impl Path {
    pub(crate) fn polygon(corners: impl IntoIterator<Item = Point>) -> Self {
        let mut path = Self::polyline(corners);
        path.0.push(Segment::Close);
        path
    }

    pub(crate) fn polyline(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let start = points.next().map(Segment::Move);
        Self(start.into_iter().chain(points.map(Segment::Line)).collect())
    }

    pub fn is_closed(&self) -> bool {
        self.0.last() == Some(&Segment::Close)
    }

    /// The corners of a polygon that follows a path of one contour, for painters without curves.
    pub fn flatten(&self) -> Vec<Point> {
        const STEPS: u8 = 12;
        let mut points: Vec<Point> = Vec::new();
        for segment in &self.0 {
            match *segment {
                Segment::Move(point) | Segment::Line(point) => points.push(point),
                Segment::Curve(b, c, d) => {
                    let a = points.last().copied().unwrap_or(b);
                    points.extend((1..=STEPS).map(|step| {
                        let t = f32::from(step) / f32::from(STEPS);
                        let s = 1.0 - t;
                        let mix = |a: f32, b: f32, c: f32, d: f32| {
                            s * s * s * a + 3.0 * s * t * (s * b + t * c) + t * t * t * d
                        };
                        Point::new(mix(a.x, b.x, c.x, d.x), mix(a.y, b.y, c.y, d.y))
                    }));
                }
                Segment::Close if points.len() > 1 && points.first() == points.last() => {
                    points.pop();
                }
                Segment::Close => {}
            }
        }
        points
    }

    /// A rectangle around every point and control point.
    pub fn bounds(&self) -> Rect {
        let mut points = self
            .0
            .iter()
            .flat_map(|segment| match *segment {
                Segment::Move(point) | Segment::Line(point) => [Some(point), None, None],
                Segment::Curve(a, b, c) => [Some(a), Some(b), Some(c)],
                Segment::Close => [None; 3],
            })
            .flatten();
        let first = points.next().unwrap_or_default();
        let (low, high) = points.fold((first, first), |(low, high), Point { x, y }| {
            (Point::new(low.x.min(x), low.y.min(y)), Point::new(high.x.max(x), high.y.max(y)))
        });
        Rect::new(low.x, low.y, high.x - low.x, high.y - low.y)
    }
}

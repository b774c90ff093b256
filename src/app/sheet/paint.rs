//! A frame's items as egui shapes.

use std::ops::Range;

use egui::{
    Color32, ColorImage, Context, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, TextureHandle, TextureId,
    TextureOptions, Ui,
    emath::GuiRounding as _,
    epaint::{PathShape, RectShape, Shadow},
    pos2, vec2,
};
use image::{ImageBuffer, Rgba};
use rustc_hash::FxHashMap;

use super::{
    backdrops::Backdrops,
    glyphs::{Atlas, LARGEST, PHASES},
};
use crate::layout::{self, Frame, GlyphRun, Item, Part, Picture, Skin};

const PAGE_SHADOW: Shadow = Shadow { offset: [0, 2], blur: 14, spread: 0, color: Color32::from_black_alpha(56) };
/// How many pictures keep their textures while they are out of view.
const SPARE_PICTURES: usize = 16;

/// Where a frame lies in the window.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub origin: Pos2,
    pub scale: f32,
}

impl Placement {
    pub fn point(self, point: layout::Point) -> Pos2 {
        self.origin + vec2(point.x, point.y) * self.scale
    }

    pub fn rect(self, rect: layout::Rect) -> Rect {
        Rect::from_min_size(self.point(rect.at(0.0, 0.0)), vec2(rect.width, rect.height) * self.scale)
    }

    /// Where a spot that is `within` a scrolling box can be seen. At its sides, outlines and marks may stick out.
    pub fn clip(self, frame: &Frame, within: Option<usize>) -> Rect {
        let boxes = frame.scrollers(within).map(|(spot, _)| self.rect(spot.rect).expand2(vec2(8.0 * self.scale, 0.0)));
        boxes.fold(Rect::EVERYTHING, Rect::intersect)
    }
}

/// The colours of what is drawn over a sheet. They are the skin's, since the paper does not follow the theme.
#[derive(Clone, Copy)]
pub(super) struct Inks {
    pub text: Color32,
    pub field: Color32,
    /// The tint of what can be typed in or picked.
    pub well: Color32,
    pub accent: Color32,
    pub focus: Color32,
    pub error: Color32,
    pub error_fill: Color32,
}

impl Inks {
    pub fn of(skin: &Skin) -> Self {
        let role = |name| color(skin.color(name).unwrap_or_default());
        Self {
            text: role("ink"),
            field: role("field"),
            well: role("frame"),
            accent: role("accent"),
            focus: role("changed"),
            error: role("error"),
            error_fill: role("error_fill"),
        }
    }
}

/// The textures that painting needs.
#[derive(Default)]
pub(super) struct Paints {
    atlas: Atlas,
    backdrops: Backdrops,
    /// By picture and width in pixels, with the pass in which each was last painted.
    pictures: FxHashMap<(u64, u32), (TextureHandle, u64)>,
}

impl Paints {
    /// Frees what has piled up. Call it once a pass, before painting.
    pub fn trim(&mut self, ctx: &Context) {
        self.atlas.trim();
        self.backdrops.trim(ctx);
        if self.pictures.len() > SPARE_PICTURES {
            self.pictures.retain(|_, (_, pass)| *pass + 1 >= ctx.cumulative_pass_nr());
        }
    }

    /// Paints what is in view of a frame, on its shadow, but for the `hidden` items.
    pub fn frame(&mut self, ui: &Ui, frame: &Frame, at: Placement, hidden: &[Range<usize>]) {
        let (painter, paper) = (ui.painter(), at.rect(layout::Rect::new(0.0, 0.0, frame.width, frame.height)));
        let view = ui.clip_rect().expand(24.0 * at.scale);
        if !view.intersects(paper) {
            return;
        }
        painter.add(PAGE_SHADOW.as_shape(paper.intersect(view.expand(32.0)), 0));
        // Layout never covers text, so all of it can go last, in one mesh for each texture.
        let scrollers = frame.spots.iter().enumerate().filter(|(_, spot)| matches!(spot.part, Part::Scroll(_)));
        let scrollers = scrollers.map(|(index, spot)| (spot.items.clone(), at.clip(frame, Some(index))));
        let layers = [(0..frame.items.len(), Rect::EVERYTHING)].into_iter().chain(scrollers);
        let mut layers: Vec<_> =
            layers.map(|(items, clip)| (items, painter.with_clip_rect(clip), Vec::new())).collect();
        for (index, item) in frame.items.iter().enumerate() {
            if !view.intersects(at.rect(item.bounds())) || hidden.iter().any(|range| range.contains(&index)) {
                continue;
            }
            let Some((_, painter, text)) = layers.iter_mut().rfind(|(items, ..)| items.contains(&index)) else {
                continue;
            };
            match item {
                Item::Text { origin, run, color: ink } => {
                    self.run(painter, run, at.point(*origin), at.scale, color(*ink), text);
                }
                Item::Rect { rect, radius, fill, stroke } => {
                    let (fill, stroke) = (fill_of(*fill), stroke_of(*stroke, at.scale));
                    painter.add(RectShape::new(at.rect(*rect), radius * at.scale, fill, stroke, StrokeKind::Middle));
                }
                Item::Path { path, fill, stroke } => {
                    let points = corners(path, at);
                    let (fill, stroke) = (fill_of(*fill), stroke_of(*stroke, at.scale));
                    painter.add(match points[..] {
                        [] | [_] => Shape::Noop,
                        [from, to] => Shape::line_segment([from, to], stroke),
                        _ if stroke.is_empty() && is_pointed(&points) => unsmoothed(&points, fill),
                        _ if path.is_closed() => PathShape::convex_polygon(points, fill, stroke).into(),
                        _ => Shape::line(points, stroke),
                    });
                }
                Item::Backdrop { rect, backdrop } => {
                    let rect = at.rect(*rect).round_to_pixels(painter.pixels_per_point());
                    let shown = rect.size() * painter.pixels_per_point();
                    if let Some(texture) = self.backdrops.texture(ui.ctx(), backdrop, shown) {
                        painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
                    }
                }
                Item::Image { rect, picture } => {
                    let rect = at.rect(*rect);
                    let texture = self.picture(ui.ctx(), picture, rect.size() * painter.pixels_per_point());
                    painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
                }
            }
        }
        for (_, painter, text) in layers {
            painter.extend(text.into_iter().map(Shape::mesh));
        }
    }

    fn run(&mut self, painter: &Painter, run: &GlyphRun, at: Pos2, scale: f32, ink: Color32, text: &mut Vec<Mesh>) {
        let density = painter.pixels_per_point();
        let pixels = run.size * scale * density;
        // In steps, so that a slow pinch does not rasterise every glyph in every frame.
        let size = ((pixels * 8.0).round() / 8.0).min(LARGEST);
        let stretch = (pixels / LARGEST).max(1.0);
        let phases = f32::from(PHASES);
        for glyph in &run.glyphs {
            let x = ((at.x + glyph.x * scale) * density * phases).round() / phases;
            let y = (at.y * density).round() + (glyph.y * scale * density).round();
            let phase = ((x - x.floor()) * phases) as u8;
            let Some(sprite) = self.atlas.sprite(painter.ctx(), &run.face, glyph.id, size, phase) else { continue };
            let mesh = text.iter().position(|mesh| mesh.texture_id == sprite.texture).unwrap_or_else(|| {
                text.push(Mesh::with_texture(sprite.texture));
                text.len() - 1
            });
            let rect = Rect::from_min_size(pos2(x.floor(), y) + sprite.offset * stretch, sprite.size * stretch);
            text[mesh].add_rect_with_uv(rect / density, sprite.uv, ink);
        }
    }

    /// egui has no mipmaps, so a picture is halved here until it is near the size it is shown at.
    fn picture(&mut self, ctx: &Context, picture: &Picture, shown: egui::Vec2) -> TextureId {
        let [full_width, full_height] = picture.size();
        let (mut width, mut height) = (full_width, full_height);
        let most = ctx.input(|input| input.max_texture_side) as u32;
        while width.max(height) > most || (width / 2) as f32 >= shown.x.max(1.0) && (height / 2) as f32 >= shown.y {
            (width, height) = (width.div_ceil(2), height.div_ceil(2));
        }
        let load = || {
            let full = ImageBuffer::<Rgba<u8>, _>::from_raw(full_width, full_height, picture.rgba());
            let pixels = full.map(|full| image::imageops::thumbnail(&full, width, height));
            let pixels = pixels.unwrap_or_else(|| ImageBuffer::new(width, height));
            let image = ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &pixels);
            (ctx.load_texture("sheet picture", image, TextureOptions::LINEAR), 0)
        };
        let (texture, pass) = self.pictures.entry((picture.id(), width)).or_insert_with(load);
        *pass = ctx.cumulative_pass_nr();
        texture.id()
    }
}

/// egui mitres every corner, so two that all but coincide would throw out a spike.
fn corners(path: &layout::Path, at: Placement) -> Vec<Pos2> {
    let is_same = |a: Pos2, b: Pos2| a.distance_sq(b) < 0.04;
    let mut points: Vec<_> = path.flatten().into_iter().map(|point| at.point(point)).collect();
    points.dedup_by(|a, b| is_same(*a, *b));
    if let [first, _, .., last] = points[..]
        && path.is_closed()
        && is_same(first, last)
    {
        points.pop();
    }
    points
}

/// Whether a polygon has a corner under 60 degrees, whose smoothed edge egui would draw out into a spike.
fn is_pointed(points: &[Pos2]) -> bool {
    let towards = |from: usize, to: usize| (points[to % points.len()] - points[from % points.len()]).normalized();
    (0..points.len()).any(|at| towards(at + 1, at).dot(towards(at + 1, at + 2)) > 0.5)
}

fn unsmoothed(points: &[Pos2], fill: Color32) -> Shape {
    let mut mesh = Mesh::default();
    points.iter().for_each(|point| mesh.colored_vertex(*point, fill));
    (2..points.len() as u32).for_each(|last| mesh.add_triangle(0, last - 1, last));
    Shape::mesh(mesh)
}

fn color(color: layout::Color) -> Color32 {
    Color32::from_rgb(color.r, color.g, color.b)
}

fn fill_of(fill: Option<layout::Color>) -> Color32 {
    fill.map_or(Color32::TRANSPARENT, color)
}

fn stroke_of(stroke: Option<layout::Stroke>, scale: f32) -> Stroke {
    stroke.map_or(Stroke::NONE, |stroke| Stroke::new(stroke.width * scale, color(stroke.color)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::{Path, Point, Segment};

    #[test]
    fn an_outline_that_ends_a_hair_from_its_start_has_no_extra_corner() {
        let line = |x, y| Segment::Line(Point::new(x, y));
        let path = [Segment::Move(Point::default()), line(9.0, 0.0), line(9.0, 9.0), line(0.0, 1e-5), Segment::Close];
        assert_eq!(corners(&Path(path.into()), Placement { origin: Pos2::ZERO, scale: 1.0 }).len(), 3);
    }
}

//! Pages as one picture, from top to bottom.

use std::sync::Arc;

use image::{ExtendedColorType, ImageEncoder, ImageResult, RgbaImage, codecs::png::PngEncoder, imageops};
use rustc_hash::FxHashMap;
use vello_cpu::{
    Image, ImageSource, Pixmap, RenderContext, RenderSettings, Resources,
    color::{AlphaColor, Srgb},
    kurbo::{self, Affine, BezPath, Cap},
};

use crate::layout::{Color, Frame, Item, Pages, Path, Picture, Point, Segment, Stroke, rounded_rectangle};

/// Pixels to a point: 144 dpi.
const BEST_SCALE: f32 = 2.0;
/// Browsers and many viewers refuse a picture with a side over 32,767 pixels.
const LONGEST_SIDE: f32 = 32_000.0;
const MOST_PIXELS: f32 = 48e6;
/// Between pages, in points.
const GAP: f32 = 8.0;
const DESK: [u8; 4] = [128, 128, 128, 255];

pub(super) fn png(sheets: &[Pages], warnings: &mut Vec<String>) -> ImageResult<Vec<u8>> {
    let frames: Vec<_> = sheets.iter().flat_map(|sheet| &sheet.frames).collect();
    let largest = |side: fn(&Frame) -> f32| frames.iter().map(|frame| side(frame)).fold(1.0, f32::max);
    let grid = Grid::new(frames.len(), [largest(|frame| frame.width), largest(|frame| frame.height)]);
    if grid.scale < 1.0 {
        let (count, dpi) = (frames.len(), grid.scale * 72.0);
        warnings.push(format!("{count} pages fit one picture only at {dpi:.0} dpi; a PDF keeps them readable"));
    }
    let [width, height] = grid.size();
    let (mut pixels, mut painter) = (DESK.repeat(width * height), Painter::new(&grid));
    for (index, frame) in frames.into_iter().enumerate() {
        let ([left, top], page) = (grid.corner(index), painter.page(frame));
        for (y, line) in page.data_as_u8_slice().chunks_exact(grid.page[0] * 4).enumerate() {
            pixels[((top + y) * width + left) * 4..][..line.len()].copy_from_slice(line);
        }
    }
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes).write_image(&pixels, width as u32, height as u32, ExtendedColorType::Rgba8)?;
    Ok(bytes)
}

/// The top of a frame, scaled to this width: rows of opaque pixels, four bytes each.
pub(crate) fn thumbnail(mut frame: Frame, size: [usize; 2]) -> Vec<u8> {
    let scale = size[0] as f32 / frame.width;
    frame.items.retain(|item| item.bounds().y * scale < size[1] as f32);
    // The paper goes on below a short sheet.
    if let Some(Item::Rect { rect, .. }) = frame.items.first_mut() {
        rect.height = size[1] as f32 / scale;
    }
    Painter::new(&Grid { scale, page: size, gap: 0, across: 1, down: 1 }).page(&frame).data_as_u8_slice().to_vec()
}

/// Where the pages go, in pixels. They shrink to fit one column and, below 72 dpi, go on in another.
struct Grid {
    scale: f32,
    page: [usize; 2],
    gap: usize,
    across: usize,
    down: usize,
}

impl Grid {
    fn new(pages: usize, [width, height]: [f32; 2]) -> Self {
        let across = pages.max(1).div_ceil(((LONGEST_SIDE / (height + GAP)) as usize).max(1));
        let down = pages.max(1).div_ceil(across);
        let (wide, tall) = (across as f32 * (width + GAP), down as f32 * (height + GAP));
        let scale = BEST_SCALE.min(LONGEST_SIDE / wide.max(tall)).min((MOST_PIXELS / (wide * tall)).sqrt());
        let pixels = |points: f32| ((points * scale) as usize).max(1);
        Self { scale, page: [pixels(width), pixels(height)], gap: pixels(GAP), across, down }
    }

    fn size(&self) -> [usize; 2] {
        [self.across * (self.page[0] + self.gap) - self.gap, self.down * (self.page[1] + self.gap) - self.gap]
    }

    fn corner(&self, page: usize) -> [usize; 2] {
        [page / self.down * (self.page[0] + self.gap), page % self.down * (self.page[1] + self.gap)]
    }
}

struct Painter {
    context: RenderContext,
    scale: f32,
    /// Outlines by face, glyph and size.
    glyphs: FxHashMap<(u64, u16, u32), BezPath>,
    /// By id and size in pixels.
    pictures: FxHashMap<(u64, [u32; 2]), Arc<Pixmap>>,
}

impl Painter {
    fn new(grid: &Grid) -> Self {
        let settings = RenderSettings { num_threads: 0, ..Default::default() };
        let context = RenderContext::new_with(grid.page[0] as u16, grid.page[1] as u16, settings);
        Self { context, scale: grid.scale, glyphs: FxHashMap::default(), pictures: FxHashMap::default() }
    }

    fn page(&mut self, frame: &Frame) -> Pixmap {
        let mut pixmap = Pixmap::new(self.context.width(), self.context.height());
        self.context.reset();
        self.context.set_paint(ink(Color::WHITE));
        self.context.fill_rect(&kurbo::Rect::new(0.0, 0.0, pixmap.width().into(), pixmap.height().into()));
        frame.items.iter().for_each(|item| self.item(item));
        self.context.flush();
        self.context.render(&mut pixmap, &mut Resources::new());
        pixmap
    }

    fn item(&mut self, item: &Item) {
        let page = Affine::scale(self.scale.into());
        let at = |x: f32, y: f32| page * Affine::translate((f64::from(x), f64::from(y)));
        self.context.set_transform(page);
        match item {
            Item::Text { origin, run, color } => {
                self.context.set_paint(ink(*color));
                for glyph in &run.glyphs {
                    let outline = self.glyphs.entry((run.face.id(), glyph.id, run.size.to_bits()));
                    self.context.set_transform(at(origin.x + glyph.x, origin.y + glyph.y));
                    self.context.fill_path(outline.or_insert_with(|| bezier(&run.face.outline(glyph.id, run.size))));
                }
            }
            Item::Rect { rect, radius, fill, stroke } => self.path(&rounded_rectangle(*rect, *radius), *fill, *stroke),
            Item::Path { path, fill, stroke } => self.path(path, *fill, *stroke),
            Item::Backdrop { rect, backdrop } => {
                let [width, height] = [rect.width, rect.height].map(|points| ((points * self.scale) as u16).max(1));
                let mut pixmap = Pixmap::new(width, height);
                pixmap.data_as_u8_slice_mut().copy_from_slice(&backdrop.pixels([width, height]));
                self.context.set_transform(Affine::translate((at(rect.x, rect.y).translation()).round()));
                self.context
                    .set_paint(Image { image: ImageSource::Pixmap(pixmap.into()), sampler: Default::default() });
                self.context.fill_rect(&kurbo::Rect::new(0.0, 0.0, width.into(), height.into()));
            }
            Item::Image { rect, picture } => {
                let fit = |points: f32, own: u32| ((points * self.scale).ceil() as u32).clamp(1, own);
                let size = [fit(rect.width, picture.size()[0]), fit(rect.height, picture.size()[1])];
                let pixmap = self.pictures.entry((picture.id(), size)).or_insert_with(|| shrunk(picture, size).into());
                let [width, height] = size.map(f64::from);
                let stretch = Affine::scale_non_uniform(f64::from(rect.width) / width, f64::from(rect.height) / height);
                self.context.set_transform(at(rect.x, rect.y) * stretch);
                self.context
                    .set_paint(Image { image: ImageSource::Pixmap(pixmap.clone()), sampler: Default::default() });
                self.context.fill_rect(&kurbo::Rect::new(0.0, 0.0, width, height));
            }
        }
    }

    fn path(&mut self, path: &Path, fill: Option<Color>, stroke: Option<Stroke>) {
        let path = bezier(path);
        if let Some(fill) = fill {
            self.context.set_paint(ink(fill));
            self.context.fill_path(&path);
        }
        if let Some(stroke) = stroke {
            self.context.set_paint(ink(stroke.color));
            self.context.set_stroke(kurbo::Stroke::new(stroke.width.into()).with_caps(Cap::Butt));
            self.context.stroke_path(&path);
        }
    }
}

/// The renderer samples only the nearest pixels, so a large picture has to be averaged down first.
fn shrunk(picture: &Picture, [width, height]: [u32; 2]) -> Pixmap {
    let mut whole = RgbaImage::new(picture.size()[0], picture.size()[1]);
    whole.copy_from_slice(picture.rgba());
    for [red, green, blue, alpha] in whole.pixels_mut().map(|pixel| &mut pixel.0) {
        for channel in [red, green, blue] {
            *channel = (u16::from(*channel) * u16::from(*alpha) / 255) as u8;
        }
    }
    let mut pixmap = Pixmap::new(width as u16, height as u16);
    pixmap.data_as_u8_slice_mut().copy_from_slice(&imageops::thumbnail(&whole, width, height));
    pixmap
}

fn ink(color: Color) -> AlphaColor<Srgb> {
    AlphaColor::from_rgb8(color.r, color.g, color.b)
}

/// A path as the rasteriser takes it.
pub fn bezier(outline: &Path) -> BezPath {
    let at = |point: Point| (f64::from(point.x), f64::from(point.y));
    let mut path = BezPath::new();
    for segment in &outline.0 {
        match *segment {
            Segment::Move(to) => path.move_to(at(to)),
            Segment::Line(to) => path.line_to(at(to)),
            Segment::Curve(a, b, to) => path.curve_to(at(a), at(b), at(to)),
            Segment::Close => path.close_path(),
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_pages_fits_within_the_limits() {
        let grid = |pages| Grid::new(pages, [612.0, 792.0]);
        assert_eq!((grid(1).size(), grid(2).corner(1)), ([1224, 1584], [0, 1600]));
        assert_eq!([grid(40).across, grid(41).across], [1, 2]);
        for pages in [0, 20, 21, 40, 41, 500, 100_000] {
            let ([width, height], [left, top]) = (grid(pages).size(), grid(pages).corner(pages.max(1) - 1));
            assert!(width.max(height) < 32_767 && width * height < 50_000_000, "{pages}");
            assert!(left + grid(pages).page[0] <= width && top + grid(pages).page[1] <= height, "{pages}");
        }
    }
}

//! Glyph outlines as pixels, packed into textures. egui's own text cannot draw runs that were shaped elsewhere.

use egui::{Color32, ColorImage, Context, Rect, TextureHandle, TextureId, TextureOptions, Vec2, pos2, vec2};
use rustc_hash::FxHashMap;
use vello_cpu::kurbo::{Affine, Shape as _};

use crate::{
    export::bezier,
    layout::{Face, Path},
};

const SIDE: usize = 1024;
/// With more textures than this, most of what they hold is from sizes no longer shown.
const MOST_TEXTURES: usize = 3;
/// How many positions within a pixel a glyph is drawn for, so that letters are evenly spaced.
pub(super) const PHASES: u8 = 4;
/// The largest size in pixels that is rasterised; larger glyphs are stretched.
pub(super) const LARGEST: f32 = 400.0;

#[derive(Default)]
pub(super) struct Atlas {
    textures: Vec<TextureHandle>,
    /// The left and top of the free space on the current shelf, and the shelf's height.
    shelf: (usize, usize, usize),
    sprites: FxHashMap<Key, Option<Sprite>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    face: u64,
    glyph: u16,
    size: u32,
    phase: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Sprite {
    pub texture: TextureId,
    pub uv: Rect,
    /// From the glyph's origin to the top left corner, in pixels.
    pub offset: Vec2,
    pub size: Vec2,
}

impl Atlas {
    /// Call it before painting, while no sprite is in use.
    pub fn trim(&mut self) {
        if self.textures.len() > MOST_TEXTURES {
            *self = Self::default();
        }
    }

    /// `None` for a glyph without ink.
    pub fn sprite(&mut self, ctx: &Context, face: &Face, glyph: u16, size: f32, phase: u8) -> Option<Sprite> {
        let key = Key { face: face.id(), glyph, size: size.to_bits(), phase };
        if let Some(known) = self.sprites.get(&key) {
            return *known;
        }
        let drawn = rasterise(&face.outline(glyph, size), f64::from(phase) / f64::from(PHASES));
        let sprite = drawn.map(|(image, offset)| self.pack(ctx, image, offset));
        self.sprites.insert(key, sprite);
        sprite
    }

    fn pack(&mut self, ctx: &Context, image: ColorImage, offset: Vec2) -> Sprite {
        let [width, height] = image.resolution();
        let (mut x, mut y, mut tallest) = self.shelf;
        if x + width > SIDE {
            (x, y, tallest) = (0, y + tallest, 0);
        }
        if self.textures.is_empty() || y + height > SIDE {
            let blank = ColorImage::filled([SIDE, SIDE], Color32::TRANSPARENT);
            self.textures.push(ctx.load_texture("sheet glyphs", blank, TextureOptions::LINEAR));
            (x, y, tallest) = (0, 0, 0);
        }
        // A clear pixel between neighbours keeps them from bleeding into each other.
        self.shelf = (x + width + 1, y, tallest.max(height + 1));
        let last = self.textures.len() - 1;
        self.textures[last].set_partial([x, y], image, TextureOptions::LINEAR);
        let size = vec2(width as f32, height as f32);
        let uv = Rect::from_min_size(pos2(x as f32, y as f32), size) / SIDE as f32;
        Sprite { texture: self.textures[last].id(), uv, offset, size }
    }
}

/// White ink on nothing, to be tinted, and where it lies from the origin.
fn rasterise(outline: &Path, shift: f64) -> Option<(ColorImage, Vec2)> {
    let path = Affine::translate((shift, 0.0)) * bezier(outline);
    let bounds = path.bounding_box().expand();
    let fits = |length: f64| (1.0..=SIDE as f64).contains(&length).then_some(length as u16);
    let (width, height) = (fits(bounds.width())?, fits(bounds.height())?);

    let settings = vello_cpu::RenderSettings { num_threads: 0, ..Default::default() };
    let mut context = vello_cpu::RenderContext::new_with(width, height, settings);
    context.set_transform(Affine::translate((-bounds.x0, -bounds.y0)));
    context.fill_path(&path);
    context.flush();
    let mut pixmap = vello_cpu::Pixmap::new(width, height);
    context.render(&mut pixmap, &mut vello_cpu::Resources::new());

    // Unhinted stems thinner than a pixel look washed out unless partial coverage is darkened a little.
    let ink =
        |pixel: &[u8]| Color32::from_white_alpha(((f32::from(pixel[3]) / 255.0).powf(0.85) * 255.0).round() as u8);
    let pixels = pixmap.data_as_u8_slice().chunks_exact(4).map(ink).collect();
    Some((ColorImage::new([width.into(), height.into()], pixels), vec2(bounds.x0 as f32, bounds.y0 as f32)))
}

//! PDF pages as textures. They are drawn on other threads; until one is ready, the last size stands in.

use std::{
    sync::mpsc::{self, Receiver, TryRecvError},
    thread,
};

use egui::{ColorImage, Context, TextureHandle, TextureId, TextureOptions, Vec2};
use rustc_hash::FxHashMap;

use crate::layout::Backdrop;

const LONGEST_SIDE: usize = 4096;
/// How many pages keep their textures while they are out of view.
const SPARE: usize = 8;

#[derive(Default)]
pub(super) struct Backdrops(FxHashMap<(u64, usize), Drawn>);

#[derive(Default)]
struct Drawn {
    texture: Option<TextureHandle>,
    /// The size that was last asked for, in pixels.
    size: [u16; 2],
    coming: Option<Receiver<ColorImage>>,
    last_pass: u64,
}

impl Backdrops {
    pub fn trim(&mut self, ctx: &Context) {
        if self.0.len() > SPARE {
            self.0.retain(|_, drawn| drawn.last_pass + 1 >= ctx.cumulative_pass_nr());
        }
    }

    /// The best there is yet of a page that is shown at this many pixels.
    pub fn texture(&mut self, ctx: &Context, backdrop: &Backdrop, shown: Vec2) -> Option<TextureId> {
        let drawn = self.0.entry(backdrop.id()).or_default();
        match drawn.coming.as_ref().map(Receiver::try_recv) {
            Some(Ok(image)) => {
                drawn.texture = Some(ctx.load_texture("background", image, TextureOptions::LINEAR));
                drawn.coming = None;
            }
            Some(Err(TryRecvError::Disconnected)) => drawn.coming = None,
            Some(Err(TryRecvError::Empty)) | None => {}
        }
        let most = ctx.input(|input| input.max_texture_side).min(LONGEST_SIDE) as f32;
        let wanted = (shown * (most / shown.max_elem()).min(1.0)).round().max(Vec2::splat(1.0));
        let size = [wanted.x as u16, wanted.y as u16];
        // A page that is shown twice at once keeps the size of the first, or it would be drawn for ever.
        let is_first = std::mem::replace(&mut drawn.last_pass, ctx.cumulative_pass_nr()) != ctx.cumulative_pass_nr();
        if drawn.coming.is_none() && drawn.size != size && (is_first || drawn.texture.is_none()) {
            let ((sender, receiver), backdrop, ctx) = (mpsc::channel(), backdrop.clone(), ctx.clone());
            (drawn.size, drawn.coming) = (size, Some(receiver));
            thread::spawn(move || {
                let image = ColorImage::from_rgba_premultiplied(size.map(usize::from), &backdrop.pixels(size));
                // The sheet may have been closed meanwhile.
                let _ = sender.send(image);
                ctx.request_repaint();
            });
        }
        drawn.texture.as_ref().map(TextureHandle::id)
    }
}

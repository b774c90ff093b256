//! Every skin on offer, as a small picture of this very sheet.

use std::sync::Arc;

use egui::{
    Align2, ColorImage, Context, Image, Rect, Role, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui,
    WidgetInfo, vec2,
};

use super::words::label;
use crate::{
    app::{
        theme::{RADIUS, strong_font, tokens},
        widgets::{note, paint_state},
    },
    engine::{Program, State},
    export::thumbnail,
    formula::same_text,
    layout::{Layouter, Presentation, Skin, Viewport},
};

/// The part of the sheet that a tile shows, in points.
const SHOWN: [f32; 2] = [600.0, 420.0];
const PIXELS: [usize; 2] = [320, 224];
const INSET: f32 = 6.0;

#[derive(Default)]
pub struct Gallery {
    /// The program and the layout that the tiles are of.
    of: Option<(Arc<Program>, Option<String>)>,
    tiles: Vec<Tile>,
}

struct Tile {
    name: String,
    /// `None` for a skin that cannot be loaded.
    picture: Option<TextureHandle>,
    is_stale: bool,
}

impl Gallery {
    /// Returns the skin that was picked.
    pub fn show(&mut self, ui: &mut Ui, state: &State, chosen: &str, layouter: &mut Layouter) -> Option<String> {
        self.follow(state);
        // One a frame, so that the window stays alive.
        if let Some(tile) = self.tiles.iter_mut().find(|tile| tile.is_stale) {
            (tile.picture, tile.is_stale) = (picture(ui.ctx(), state, &tile.name, layouter), false);
            ui.ctx().request_repaint();
        }
        let across = ((ui.available_width() / 156.0) as usize).max(1);
        let (width, mut picked) = ((ui.available_width() / across as f32).floor(), None);
        for tiles in self.tiles.chunks(across) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                for tile in tiles {
                    if tile.show(ui, width, same_text(&tile.name, chosen)) {
                        picked = Some(tile.name.clone());
                    }
                }
            });
        }
        ui.add_space(4.0);
        note(ui, "Any skin fits any layout. To restyle one field, click it on the sheet.");
        picked
    }

    fn follow(&mut self, state: &State) {
        let is_current = |(program, layout): &(Arc<Program>, Option<String>)| {
            Arc::ptr_eq(program, state.program()) && layout.as_deref() == state.layout()
        };
        if self.of.as_ref().is_some_and(is_current) {
            return;
        }
        self.of = Some((state.program().clone(), state.layout().map(str::to_owned)));
        let old = |name: &str| self.tiles.iter().find(|tile| tile.name == name)?.picture.clone();
        let tiles = Skin::offered(state).into_iter().map(|name| Tile { picture: old(&name), name, is_stale: true });
        self.tiles = tiles.collect();
    }
}

fn picture(ctx: &Context, state: &State, name: &str, layouter: &mut Layouter) -> Option<TextureHandle> {
    let mut presentation = Presentation::of(state);
    presentation.wear(Skin::named(state, name, &mut Vec::new()).ok()?.into());
    let screen = layouter.screen(state, &presentation, &Viewport { visible: 0.0..SHOWN[1], ..Viewport::new(SHOWN[0]) });
    let image = ColorImage::from_rgba_premultiplied(PIXELS, &thumbnail(screen.frame, PIXELS));
    Some(ctx.load_texture("skin preview", image, TextureOptions::LINEAR))
}

impl Tile {
    /// True if it was clicked.
    fn show(&self, ui: &mut Ui, width: f32, is_chosen: bool) -> bool {
        let (tokens, name) = (tokens(ui), label(&self.name));
        let size = vec2(1.0, SHOWN[1] / SHOWN[0]) * (width - 2.0 * INSET);
        let (rect, response) = ui.allocate_exact_size(vec2(width, size.y + INSET + 26.0), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, is_chosen, format!("{name} skin")));
        paint_state(ui, &response, is_chosen);
        let paper = Rect::from_min_size(rect.min + vec2(INSET, INSET), size);
        match &self.picture {
            Some(picture) => Image::new(picture).corner_radius(RADIUS).paint_at(ui, paper),
            None => {
                let words = if self.is_stale { "" } else { "Cannot be loaded" };
                ui.painter().rect_filled(paper, RADIUS, tokens.bar);
                ui.painter().text(paper.center(), Align2::CENTER_CENTER, words, strong_font(11.5), tokens.text_faint);
            }
        }
        let (edge, ink) = match is_chosen {
            true => (Stroke::new(2.0, tokens.accent), tokens.accent),
            false => (Stroke::new(1.0, tokens.border), tokens.text),
        };
        ui.painter().rect_stroke(paper, RADIUS, edge, StrokeKind::Outside);
        let at = paper.left_bottom() + vec2(1.0, 13.0);
        ui.painter().with_clip_rect(rect.shrink(2.0)).text(at, Align2::LEFT_CENTER, name, strong_font(12.5), ink);
        response.clicked()
    }
}

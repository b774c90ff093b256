//! The window's frames without a display, for timing them.

use egui::{ClippedPrimitive, Context, Pos2, RawInput, Rect};

use super::{App, dialogs::NativeDialogs, launch::FIRST_SIZE, settings::Settings};
use crate::{
    document::Document,
    engine::{Edit, State},
};

pub(crate) struct Offscreen(App);

impl Offscreen {
    pub fn of(document: Document) -> Self {
        let mut app = App::new(&Context::default(), Settings::default(), Box::new(NativeDialogs));
        app.add_tab(Ok(document), "");
        let mut window = Self(app);
        // The first frames load fonts and size the panes.
        for _ in 0..5 {
            window.frame();
        }
        window
    }

    pub fn state(&self) -> &State {
        self.0.tabs[0].document.state()
    }

    pub fn apply(&mut self, edit: Edit) {
        self.0.tabs[0].apply(edit);
    }

    /// All that the processor does for a frame: it ends with the triangles for the graphics driver.
    pub fn frame(&mut self) -> Vec<ClippedPrimitive> {
        let (ctx, mut frame) = (self.0.ctx.clone(), eframe::Frame::_new_kittest());
        let input = RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, FIRST_SIZE)), ..Default::default() };
        let mut output = ctx.run_ui(input, |ui| eframe::App::ui(&mut self.0, ui, &mut frame));
        output.textures_delta.clear();
        ctx.tessellate(output.shapes, output.pixels_per_point)
    }
}

/// What the time to our first frame is set beside. Without a panel it draws nothing at all, and needs no shader.
pub(crate) fn open_empty_window(has_panel: bool) {
    let viewport = egui::ViewportBuilder::default().with_inner_size(FIRST_SIZE);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let draw = move |ui: &mut egui::Ui, _: &mut eframe::Frame| {
        has_panel.then(|| egui::CentralPanel::default().show(ui, |_| {}));
    };
    eframe::run_ui_native("Empty", options, draw).expect("the window cannot be opened");
}

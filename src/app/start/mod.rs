//! The start page: recent files, the user's templates, and the shipped games with their samples.

mod card;

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
};

use card::{Card, Chip};
use egui::{
    Align, CentralPanel, Context, Label, Layout, RichText, Role, ScrollArea, Sense, TextureHandle, Ui, UiBuilder,
    WidgetInfo, vec2,
};

use super::{
    command::Command,
    execute::Wish,
    files::file_name,
    launch::APP_ICON,
    theme::{Icon, ROW, strong_font, tokens},
    widgets::{button, glyph, icon_button, note, paint_state, primary_button, section},
};
use crate::{
    bundle::{installed, shipped},
    model::TemplateHead,
};

const WIDEST: f32 = 1320.0;
const GAP: f32 = 10.0;
const NARROWEST_FILE: f32 = 230.0;
const NARROWEST_CARD: f32 = 400.0;
const NARROWEST_WITH_SAMPLES: f32 = 460.0;

/// A template by its id or folder.
type Listed = (PathBuf, TemplateHead);

/// What is listed is read when it is first shown. No template is compiled for it.
#[derive(Default)]
pub struct StartPage {
    chips: OnceCell<Vec<Chip>>,
    shipped: OnceCell<Vec<Listed>>,
    installed: OnceCell<Vec<Listed>>,
    logo: OnceCell<TextureHandle>,
}

impl StartPage {
    fn shipped(&self) -> &[Listed] {
        self.shipped.get_or_init(shipped::templates)
    }

    fn installed(&self) -> &[Listed] {
        self.installed.get_or_init(installed::templates)
    }

    /// Has the user's templates read again.
    pub fn forget_installed(&mut self) {
        self.installed.take();
    }

    pub fn all_templates(&self) -> impl Iterator<Item = &Listed> {
        self.installed().iter().chain(self.shipped())
    }

    pub fn templates(&self) -> impl Iterator<Item = &TemplateHead> {
        self.shipped().iter().map(|(_, head)| head)
    }

    pub fn show(&self, ui: &mut Ui, recent: &[PathBuf], wishes: &mut Vec<Wish>) {
        // It stands on the colour that the window is cleared to, which spares a software renderer a pass over every pixel.
        CentralPanel::no_frame().show(ui, |ui| {
            ScrollArea::vertical().id_salt("start page").auto_shrink(false).show(ui, |ui| {
                let room = ui.available_rect_before_wrap();
                let margin = vec2(((room.width() - WIDEST) / 2.0).max(24.0), 20.0);
                ui.scope_builder(UiBuilder::new().max_rect(room.shrink2(margin)), |ui| {
                    self.masthead(ui, wishes);
                    recent_files(ui, recent, wishes);
                    self.games(ui, wishes);
                    ui.add_space(8.0);
                });
            });
        });
    }

    fn masthead(&self, ui: &mut Ui, wishes: &mut Vec<Wish>) {
        const ROOM_FOR_ONE_LINE: f32 = 1150.0;
        let logo = self.logo.get_or_init(|| texture(ui.ctx(), APP_ICON.width, &APP_ICON.rgba));
        let is_wide = ui.available_width() >= ROOM_FOR_ONE_LINE;
        ui.horizontal(|ui| {
            ui.add(egui::Image::new((logo.id(), vec2(52.0, 52.0))).alt_text("A twenty-sided die"));
            ui.add_space(6.0);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.label(RichText::new("Sheetwright").font(strong_font(25.0)));
                let promise = "Any game, any house rule, and every number can say why it is what it is.";
                ui.label(RichText::new(promise).size(13.5).color(tokens(ui).text_soft));
            });
            if is_wide {
                ui.add_space(32.0);
                ways_in(ui, wishes);
            }
        });
        if !is_wide {
            ui.add_space(6.0);
            ui.horizontal(|ui| ways_in(ui, wishes));
        }
    }

    fn games(&self, ui: &mut Ui, wishes: &mut Vec<Wish>) {
        let chips = self.chips.get_or_init(|| shipped::samples().filter_map(|it| Chip::new(ui.ctx(), it)).collect());
        let shelves = [
            ("Your games and house rules", self.installed(), NARROWEST_CARD),
            ("Try a sample, or make a new character", self.shipped(), NARROWEST_WITH_SAMPLES),
        ];
        for (heading, listed, narrowest) in shelves.into_iter().filter(|(_, listed, _)| !listed.is_empty()) {
            section(ui, heading);
            let (columns, width) = columns(ui, narrowest);
            for row in listed.chunks(columns) {
                let cards: Vec<_> = row.iter().map(|listed| Card::new(ui, listed, chips, width)).collect();
                let height = cards.iter().map(Card::height).fold(0.0, f32::max);
                let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
                for (index, card) in cards.into_iter().enumerate() {
                    let corner = row.min + vec2(index as f32 * (width + GAP), 0.0);
                    card.show(ui, egui::Rect::from_min_size(corner, vec2(width, height)), wishes);
                }
                ui.add_space(GAP - ui.spacing().item_spacing.y);
            }
        }
    }
}

fn texture(ctx: &Context, side: u32, rgba: &[u8]) -> TextureHandle {
    let image = egui::ColorImage::from_rgba_unmultiplied([side as usize; 2], rgba);
    ctx.load_texture("start page", image, egui::TextureOptions::LINEAR)
}

/// How many fit side by side, and how wide each then is.
fn columns(ui: &Ui, narrowest: f32) -> (usize, f32) {
    let room = ui.available_width() + GAP;
    let count = (room / (narrowest + GAP)).floor().max(1.0);
    (count as usize, (room / count - GAP).floor())
}

fn ways_in(ui: &mut Ui, wishes: &mut Vec<Wish>) {
    ui.spacing_mut().button_padding = vec2(14.0, 8.0);
    if primary_button(ui, "Open a character…").clicked() {
        wishes.push(Wish::Command(Command::Open));
    }
    if button(ui, Icon::PencilRuler, Command::NewGame.label()).clicked() {
        wishes.push(Wish::Command(Command::NewGame));
    }
    if button(ui, Icon::FolderOpen, "Open a template folder…").clicked() {
        wishes.push(Wish::Command(Command::OpenTemplate));
    }
}

fn recent_files(ui: &mut Ui, recent: &[PathBuf], wishes: &mut Vec<Wish>) {
    section(ui, "Recent");
    if recent.is_empty() {
        note(ui, "Characters that you open or save are listed here. You can also drop one on this window.");
    }
    let (columns, width) = columns(ui, NARROWEST_FILE);
    for row in recent.chunks(columns) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (index, path) in row.iter().enumerate() {
                ui.add_space(if index > 0 { GAP } else { 0.0 });
                recent_file(ui, path, width, wishes);
            }
        });
    }
}

fn recent_file(ui: &mut Ui, path: &Path, width: f32, wishes: &mut Vec<Wish>) {
    let name = file_name(path);
    let (rect, response) = ui.allocate_exact_size(vec2(width - ROW, ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {name}")));
    paint_state(ui, &response, false);
    let inside = UiBuilder::new().max_rect(rect.shrink2(vec2(6.0, 0.0))).layout(Layout::left_to_right(Align::Center));
    let mut line = ui.new_child(inside);
    line.spacing_mut().item_spacing.x = 6.0;
    line.shrink_clip_rect(rect);
    glyph(&mut line, Icon::FileText, 15.0, tokens(ui).accent);
    let folder = path.parent().map(file_name).unwrap_or_default();
    for text in [RichText::new(&name).font(strong_font(13.0)), RichText::new(folder).weak()] {
        line.add(Label::new(text).truncate().show_tooltip_when_elided(false));
    }
    wishes.extend(response.on_hover_text(path.to_string_lossy()).clicked().then(|| Wish::Open(path.to_owned())));
    if icon_button(ui, Icon::X, &format!("Take {name} off this list")).clicked() {
        wishes.push(Wish::Forget(path.to_owned()));
    }
}

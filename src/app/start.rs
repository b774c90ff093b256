//! The start page: samples, templates and recent files.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
};

use egui::{
    Align2, CentralPanel, Context, FontId, Frame, Label, Rect, RichText, Role, ScrollArea, Sense, Stroke, StrokeKind,
    TextureHandle, Ui, UiBuilder, WidgetInfo, text::LayoutJob, vec2,
};

use super::{
    command::Command,
    configure::Errand,
    execute::Wish,
    files::file_name,
    launch::app_icon,
    theme::{Icon, icon_font, strong_font, tokens},
    widgets::{button, glyph, icon_button, note, paint_focus, paint_state, primary_button, section},
};
use crate::{
    bundle::{Character, installed, shipped},
    document::Document,
    engine::State,
    layout::Picture,
    model::{FieldKind, TemplateHead},
};

const WIDEST: f32 = 880.0;
const GAP: f32 = 12.0;

/// A template by its id or folder.
type Listed = (PathBuf, TemplateHead);

/// What is listed is read when it is first shown.
#[derive(Default)]
pub struct StartPage {
    samples: OnceCell<Vec<Sample>>,
    templates: OnceCell<Vec<Listed>>,
    installed: OnceCell<Vec<Listed>>,
    logo: OnceCell<TextureHandle>,
}

struct Sample {
    file: &'static str,
    bytes: &'static [u8],
    title: String,
    summary: String,
    portrait: Option<TextureHandle>,
}

impl Sample {
    /// Sums a character up by its packages, which in most games are its people and its calling.
    fn new(ctx: &Context, (file, bytes): (&'static str, &'static [u8])) -> Self {
        let (title, summary, portrait) = match Document::from_bytes(file, bytes) {
            Ok(document) => {
                let (state, program) = (document.state(), document.state().program());
                let packages = state.places().into_iter().filter(|at| program[at.field].kind == FieldKind::Package);
                let names: Vec<_> = packages.map(|at| state.text(at)).filter(|name| !name.is_empty()).take(4).collect();
                let summary = format!("{}\n{}", names.join(" · "), program.template.head.name);
                (document.title(), summary.trim().to_owned(), portrait(ctx, state))
            }
            Err(problem) => (file.to_owned(), problem.message, None),
        };
        Self { file, bytes, title, summary, portrait }
    }
}

/// The first picture on a sheet, cut square.
fn portrait(ctx: &Context, state: &State) -> Option<TextureHandle> {
    const SIDE: u32 = 120;
    let picture = state.used_media().values().find_map(|bytes| Picture::decode(bytes).ok())?;
    let [width, height] = picture.size();
    let whole = image::DynamicImage::from(image::RgbaImage::from_raw(width, height, picture.rgba().to_vec())?);
    let side = width.min(height);
    let square = whole.crop_imm((width - side) / 2, (height - side) / 2, side, side).thumbnail_exact(SIDE, SIDE);
    Some(texture(ctx, SIDE, square.as_bytes()))
}

fn texture(ctx: &Context, side: u32, rgba: &[u8]) -> TextureHandle {
    let image = egui::ColorImage::from_rgba_unmultiplied([side as usize; 2], rgba);
    ctx.load_texture("start page", image, egui::TextureOptions::LINEAR)
}

impl StartPage {
    fn shipped(&self) -> &[Listed] {
        let head = |id: &str| Some((id.into(), Character::blank(Path::new(id)).ok()?.template.head.clone()));
        self.templates.get_or_init(|| shipped::template_ids().filter_map(head).collect())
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
        CentralPanel::no_frame().frame(Frame::new().fill(tokens(ui).surface)).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let room = ui.available_rect_before_wrap();
                let margin = vec2(((room.width() - WIDEST) / 2.0).max(32.0), (room.height() * 0.06).min(64.0));
                ui.scope_builder(UiBuilder::new().max_rect(room.shrink2(margin)), |ui| {
                    self.masthead(ui, wishes);
                    if !recent.is_empty() {
                        title(ui, "Recent");
                        recent.iter().for_each(|path| recent_file(ui, path, wishes));
                    }
                    self.gallery(ui, wishes);
                    if recent.is_empty() {
                        title(ui, "Recent");
                        note(
                            ui,
                            "Characters that you open or save are listed here. You can also drop one on this window.",
                        );
                    }
                    ui.add_space(24.0);
                });
            });
        });
    }

    fn masthead(&self, ui: &mut Ui, wishes: &mut Vec<Wish>) {
        let logo = self.logo.get_or_init(|| {
            let icon = app_icon();
            texture(ui.ctx(), icon.width, &icon.rgba)
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 16.0;
            ui.add(egui::Image::new((logo.id(), vec2(64.0, 64.0))).alt_text("A twenty-sided die"));
            ui.vertical(|ui| {
                ui.add_space(2.0);
                ui.label(RichText::new("Sheetwright").font(strong_font(28.0)));
                let promise = "Any game, any house rule, and every number can say why it is what it is.";
                ui.label(RichText::new(promise).size(14.0).color(tokens(ui).text_soft));
            });
        });
        ui.add_space(16.0);
        ui.horizontal(|ui| {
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
        });
    }

    fn gallery(&self, ui: &mut Ui, wishes: &mut Vec<Wish>) {
        if !self.installed().is_empty() {
            title(ui, "Your games and house rules");
            cards(ui, self.installed(), |ui, width, listed| {
                template_card(ui, width, listed, wishes);
                if corner_button(ui, 1, Icon::PencilRuler, &format!("Design {}", listed.1.name)) {
                    wishes.push(Wish::Template(Errand::Design(listed.0.clone())));
                }
            });
        }
        title(ui, "Try a sample character");
        let samples = self.samples.get_or_init(|| shipped::samples().map(|file| Sample::new(ui.ctx(), file)).collect());
        cards(ui, samples, |ui, width, Sample { file, bytes, title, summary, portrait }| {
            let emblem = portrait.as_ref().map_or(Emblem::Icon(Icon::User), Emblem::Picture);
            if card(ui, width, emblem, title, summary, &format!("Open sample {title}")) {
                wishes.push(Wish::OpenSample(file, bytes));
            }
        });
        title(ui, "Make a new character");
        cards(ui, self.shipped(), |ui, width, listed| template_card(ui, width, listed, wishes));
    }
}

fn template_card(ui: &mut Ui, width: f32, (template, head): &Listed, wishes: &mut Vec<Wish>) {
    let TemplateHead { name, description, .. } = head;
    let description = match &head.extends {
        _ if !description.is_empty() => description,
        Some(base) => &format!("House rules for {}", file_name(Path::new(&**base))),
        None => "A game of your own",
    };
    if card(ui, width, Emblem::Icon(Icon::ScrollText), name, description, &format!("New {name} character")) {
        wishes.push(Wish::NewCharacter(template.clone()));
    }
    if corner_button(ui, 0, Icon::Dices, &format!("New random {name} character")) {
        wishes.push(Wish::RandomCharacter(template.clone()));
    }
}

/// On the card that was drawn last, in this place from its right. True when clicked.
fn corner_button(ui: &mut Ui, place: u8, icon: Icon, name: &str) -> bool {
    let corner = ui.min_rect().right_top() + vec2(-31.0 - 26.0 * f32::from(place), 5.0);
    let corner = UiBuilder::new().max_rect(Rect::from_min_size(corner, vec2(26.0, 26.0)));
    icon_button(&mut ui.new_child(corner), icon, name).clicked()
}

fn title(ui: &mut Ui, text: &str) {
    ui.add_space(10.0);
    section(ui, text);
    ui.add_space(4.0);
}

fn cards<T>(ui: &mut Ui, items: &[T], mut draw: impl FnMut(&mut Ui, f32, &T)) {
    let width = ((ui.available_width() - GAP) / 2.0).floor();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        for row in items.chunks(2) {
            ui.horizontal(|ui| row.iter().for_each(|item| draw(ui, width, item)));
        }
    });
}

enum Emblem<'a> {
    Picture(&'a TextureHandle),
    Icon(Icon),
}

/// True when clicked.
fn card(ui: &mut Ui, width: f32, emblem: Emblem, title: &str, text: &str, name: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 84.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let (tokens, painter) = (tokens(ui), ui.painter());
    let border = Stroke::new(1.0, if response.hovered() { tokens.accent } else { tokens.border });
    painter.rect(rect, 8, tokens.raised, border, StrokeKind::Inside);
    let badge = Rect::from_center_size(rect.left_center() + vec2(42.0, 0.0), vec2(60.0, 60.0));
    painter.rect_filled(badge, 8, tokens.accent_wash);
    match emblem {
        Emblem::Picture(picture) => egui::Image::new(picture).corner_radius(8).paint_at(ui, badge),
        Emblem::Icon(icon) => {
            _ = painter.text(badge.center(), Align2::CENTER_CENTER, icon.unicode(), icon_font(28.0), tokens.accent)
        }
    }
    let lines = |text: &str, font, color, rows| {
        let mut job = LayoutJob::simple(text.to_owned(), font, color, width - 98.0);
        job.wrap.max_rows = rows;
        painter.layout_job(job)
    };
    let head = lines(title, strong_font(14.0), tokens.text, 1);
    let rest = lines(text, FontId::proportional(12.0), tokens.text_soft, 3);
    let top = rect.left_center() + vec2(86.0, -(head.size().y + 3.0 + rest.size().y) / 2.0);
    painter.galley(top + vec2(0.0, head.size().y + 3.0), rest, tokens.text);
    painter.galley(top, head, tokens.text);
    paint_focus(ui, &response);
    response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}

fn recent_file(ui: &mut Ui, path: &Path, wishes: &mut Vec<Wish>) {
    let name = file_name(path);
    ui.horizontal(|ui| {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - 34.0, 30.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {name}")));
        paint_state(ui, &response, false);
        let mut line = ui.new_child(UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 0.0))));
        glyph(&mut line, Icon::FileText, 15.0, tokens(ui).accent);
        line.add(Label::new(RichText::new(&name).font(strong_font(13.0))).truncate());
        line.add(Label::new(RichText::new(path.parent().unwrap_or(path).to_string_lossy()).weak()).truncate());
        wishes.extend(response.clicked().then(|| Wish::Open(path.to_owned())));
        if icon_button(ui, Icon::X, &format!("Take {name} off this list")).clicked() {
            wishes.push(Wish::Forget(path.to_owned()));
        }
    });
}

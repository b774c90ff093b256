//! A game's card: its name, a line about it, the ways to start on it, and its samples as chips.

use std::{path::Path, sync::Arc};

use egui::{
    Align, Align2, Context, FontId, Galley, Label, Layout, Rect, RichText, Role, Sense, Stroke, StrokeKind,
    TextureHandle, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};

use super::{Listed, texture};
use crate::{
    app::{
        configure::Errand,
        execute::Wish,
        files::file_name,
        theme::{Icon, RADIUS, ROW, icon_font, strong_font, tokens},
        widgets::{button, icon_button, paint_focus},
    },
    bundle::shipped::Glance,
    layout::Picture,
};

const PADDING: Vec2 = vec2(12.0, 9.0);
/// The height of the name's line and the description's.
const HEAD: f32 = ROW + 18.0;
const CHIP: f32 = 30.0;
const CHIP_GAP: f32 = 6.0;
/// The side of the picture in a chip.
const FACE: f32 = 24.0;
/// The width of the three buttons. The name gets the rest.
const BUTTONS: f32 = 136.0;

pub struct Chip {
    file: &'static str,
    bytes: &'static [u8],
    template: String,
    name: String,
    portrait: Option<TextureHandle>,
}

impl Chip {
    pub fn new(ctx: &Context, (file, bytes): (&'static str, &'static [u8])) -> Option<Self> {
        let Glance { template, name, picture } = Glance::at(file, bytes)?;
        Some(Self { file, bytes, template, name, portrait: picture.and_then(|bytes| portrait(ctx, &bytes)) })
    }

    /// True when clicked.
    fn show(&self, ui: &mut Ui, rect: Rect, name: Arc<Galley>) -> bool {
        let (response, tokens) = (ui.allocate_rect(rect, Sense::click()), tokens(ui));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open sample {}", self.name)));
        let border = Stroke::new(1.0, if response.hovered() { tokens.accent } else { tokens.border });
        ui.painter().rect(rect, RADIUS, tokens.surface, border, StrokeKind::Inside);
        let face = Rect::from_center_size(rect.left_center() + vec2(CHIP / 2.0, 0.0), Vec2::splat(FACE));
        if let Some(portrait) = &self.portrait {
            egui::Image::new(portrait).corner_radius(3).paint_at(ui, face);
        } else {
            ui.painter().rect_filled(face, 3, tokens.accent_wash);
            let user = Icon::User.unicode();
            ui.painter().text(face.center(), Align2::CENTER_CENTER, user, icon_font(14.0), tokens.accent);
        }
        ui.painter().galley(rect.left_center() + vec2(CHIP + 2.0, -name.size().y / 2.0), name, tokens.text);
        paint_focus(ui, &response);
        response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
    }
}

/// The picture, cut square.
fn portrait(ctx: &Context, bytes: &[u8]) -> Option<TextureHandle> {
    const SIDE: u32 = 2 * FACE as u32;
    let picture = Picture::decode(bytes).ok()?;
    let [width, height] = picture.size();
    let whole = image::DynamicImage::from(image::RgbaImage::from_raw(width, height, picture.rgba().to_vec())?);
    let side = width.min(height);
    let square = whole.crop_imm((width - side) / 2, (height - side) / 2, side, side).thumbnail_exact(SIDE, SIDE);
    Some(texture(ctx, SIDE, square.as_bytes()))
}

/// It is measured before it is drawn, so that the cards of a row can be of one height.
pub struct Card<'a> {
    listed: &'a Listed,
    /// Each with its name, and its box from the first one's corner.
    chips: Vec<(&'a Chip, Arc<Galley>, Rect)>,
}

impl<'a> Card<'a> {
    pub fn new(ui: &Ui, listed: &'a Listed, all: &'a [Chip], width: f32) -> Self {
        let mut next = egui::Pos2::ZERO;
        let placed = |chip: &'a Chip| {
            let name = ui.painter().layout_no_wrap(chip.name.clone(), FontId::proportional(12.0), tokens(ui).text);
            let size = vec2((CHIP + name.size().x + 10.0).ceil(), CHIP);
            if next.x > 0.0 && next.x + size.x > width - 2.0 * PADDING.x {
                next = egui::pos2(0.0, next.y + CHIP + CHIP_GAP);
            }
            let rect = Rect::from_min_size(next, size);
            next.x += size.x + CHIP_GAP;
            (chip, name, rect)
        };
        Self { listed, chips: all.iter().filter(|chip| Path::new(&chip.template) == listed.0).map(placed).collect() }
    }

    pub fn height(&self) -> f32 {
        2.0 * PADDING.y + HEAD + self.chips.last().map_or(0.0, |(.., rect)| CHIP_GAP + rect.bottom() + 2.0)
    }

    pub fn show(self, ui: &mut Ui, rect: Rect, wishes: &mut Vec<Wish>) {
        let ((template, head), tokens, inside) = (self.listed, tokens(ui), rect.shrink2(PADDING));
        ui.painter().rect(rect, 8, tokens.raised, Stroke::new(1.0, tokens.border), StrokeKind::Inside);
        let mut line = |offset: Vec2, size: Vec2| {
            let room = UiBuilder::new().max_rect(Rect::from_min_size(inside.min + offset, size));
            ui.new_child(room.layout(Layout::left_to_right(Align::Center)))
        };
        let (name, beside) = (&head.name, inside.width() - BUTTONS);
        line(Vec2::ZERO, vec2(beside, ROW)).add(Label::new(RichText::new(name).font(strong_font(15.0))).truncate());
        let description = match &head.extends {
            _ if !head.description.is_empty() => &head.description,
            Some(base) => &format!("House rules for {}", file_name(Path::new(&**base))),
            None => "A game of your own",
        };
        let description = RichText::new(description).size(12.0).color(tokens.text_soft);
        line(vec2(0.0, ROW), vec2(inside.width(), HEAD - ROW)).add(Label::new(description).truncate());

        let ui = &mut line(vec2(beside + 8.0, 0.0), vec2(BUTTONS, ROW));
        ui.spacing_mut().item_spacing.x = 4.0;
        if button(ui, Icon::Plus, "New").accessible_name(format!("New {name} character")).clicked() {
            wishes.push(Wish::NewCharacter(template.clone()));
        }
        if icon_button(ui, Icon::Dices, &format!("New random {name} character")).clicked() {
            wishes.push(Wish::RandomCharacter(template.clone()));
        }
        if icon_button(ui, Icon::PencilRuler, &format!("Design {name}")).clicked() {
            wishes.push(Wish::Template(Errand::Design(template.clone())));
        }
        for (chip, name, rect) in self.chips {
            if chip.show(ui, rect.translate(inside.min.to_vec2() + vec2(0.0, HEAD + CHIP_GAP)), name) {
                wishes.push(Wish::OpenSample(chip.file, chip.bytes));
            }
        }
    }
}

//! Picking a colour: by pointer, by arrow keys or by its code. egui's own picker takes no keys and names no part.

use egui::{
    Color32, EventFilter, Key, Mesh, Popup, PopupCloseBehavior, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    ecolor::{hsv_from_rgb, rgb_from_hsv},
    vec2,
};

use super::controls::word_box;
use crate::{
    app::{
        theme::{RADIUS, ROW, tokens},
        widgets::paint_focus,
    },
    layout::Color,
};

const WIDTH: f32 = 220.0;
/// How far an arrow key moves, as a fraction of the whole way.
const STEP: f32 = 0.02;

/// Hue, saturation and value, each from 0 to 1.
type Hsv = (f32, f32, f32);

/// A patch of colour that opens the picker. Without a colour it is struck through.
pub fn swatch(ui: &mut Ui, name: &str, color: Option<Color>) -> Option<Color> {
    let (rect, response) = ui.allocate_exact_size(vec2(38.0, ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, format!("Pick {name}")));
    let (tokens, patch) = (tokens(ui), rect.shrink(2.0));
    let edge = Stroke::new(1.0, if response.hovered() { tokens.accent } else { tokens.text_faint });
    ui.painter().rect(patch, RADIUS - 1, color.map_or(tokens.raised, paint), edge, StrokeKind::Inside);
    if color.is_none() {
        ui.painter().line_segment([patch.shrink(2.0).left_bottom(), patch.shrink(2.0).right_top()], edge);
    }
    paint_focus(ui, &response);
    let popup = Popup::from_toggle_button_response(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let picked = popup.show(|ui| picker(ui, color.unwrap_or(Color::WHITE), response.clicked()))?.inner;
    picked.filter(|picked| Some(*picked) != color)
}

pub fn code_box(ui: &mut Ui, name: &str, color: Color) -> Option<Color> {
    let read = |code: &str| Color::from_hex(&format!("#{}", code.trim_start_matches('#')));
    let fault = |code: &str| read(code).is_none().then(|| "Write it like `#7a2e1f`".to_owned());
    read(&word_box(ui, name, "", &color.hex(), fault)?)
}

fn picker(ui: &mut Ui, color: Color, is_new: bool) -> Option<Color> {
    ui.set_width(WIDTH);
    // A grey has no hue of its own, so the one that led to it is remembered.
    let id = ui.make_persistent_id("hsv");
    let known = ui.data(|data| data.get_temp::<Hsv>(id)).filter(|known| color_of(*known) == color);
    let (h, s, v) = known.unwrap_or_else(|| hsv_from_rgb([color.r, color.g, color.b].map(|c| f32::from(c) / 255.0)));
    let shade = plane(ui, "Shade", 150.0, vec2(s, 1.0 - v), is_new, |at| (h, at.x, 1.0 - at.y));
    let hue = plane(ui, "Hue", 18.0, vec2(h, 0.5), false, |at| (at.x, 1.0, 1.0));
    let moved = shade.or(hue.map(|(h, ..)| (h, s, v)));
    ui.data_mut(|data| *data.get_temp_mut_or_default(id) = moved.unwrap_or((h, s, v)));
    code_box(ui, "Colour code", color).or(moved.map(color_of))
}

/// A field of colours with a ring `at` fractions of its sides. Returns the colour that the ring is moved to.
fn plane(ui: &mut Ui, name: &str, height: f32, at: Vec2, takes_focus: bool, hsv: impl Fn(Vec2) -> Hsv) -> Option<Hsv> {
    const CELLS: u32 = 12;
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, height), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, at.x.into(), name));
    let mut mesh = Mesh::default();
    for (x, y) in (0..=CELLS).flat_map(|y| (0..=CELLS).map(move |x| (x, y))) {
        let (corner, index) = (vec2(x as f32, y as f32) / CELLS as f32, y * (CELLS + 1) + x);
        mesh.colored_vertex(rect.lerp_inside(corner), paint(color_of(hsv(corner))));
        if x < CELLS && y < CELLS {
            mesh.add_triangle(index, index + 1, index + CELLS + 1);
            mesh.add_triangle(index + 1, index + CELLS + 1, index + CELLS + 2);
        }
    }
    ui.painter().add(mesh);
    for (width, color) in [(3.5, Color32::BLACK), (2.0, Color32::WHITE)] {
        ui.painter().circle_stroke(rect.lerp_inside(at), 5.0, Stroke::new(width, color));
    }
    if takes_focus {
        response.request_focus();
    }
    let mut keyed = Vec2::ZERO;
    if response.has_focus() {
        ui.painter().rect_stroke(rect.expand(1.0), 2, Stroke::new(1.5, tokens(ui).accent), StrokeKind::Outside);
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let way = |more, less| ui.input(|input| input.num_presses(more) as f32 - input.num_presses(less) as f32);
        keyed = vec2(way(Key::ArrowRight, Key::ArrowLeft), way(Key::ArrowDown, Key::ArrowUp)) * STEP;
    }
    let pointed = response.interact_pointer_pos().map(|pos| (pos - rect.min) / rect.size());
    let to = pointed.or((keyed != Vec2::ZERO).then_some(at + keyed))?;
    Some(hsv(to.clamp(Vec2::ZERO, Vec2::splat(1.0))))
}

fn color_of(hsv: Hsv) -> Color {
    let [r, g, b] = rgb_from_hsv(hsv).map(|channel| (channel * 255.0).round() as u8);
    Color { r, g, b }
}

fn paint(Color { r, g, b }: Color) -> Color32 {
    Color32::from_rgb(r, g, b)
}

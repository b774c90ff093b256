//! The map: tokens to drag, aim at and send somewhere, with the reach of an ability.

use egui::{
    Align2, Color32, CursorIcon, EventFilter, FontId, Id, Key, PointerButton, Pos2, Rect, Response, Role, Sense, Shape,
    Stroke, Ui, UiBuilder, Vec2, WidgetInfo, pos2, vec2,
};

use super::{
    Deed, Hand,
    card::paint_token,
    standing::{Choice, Standing},
};
use crate::{
    app::{
        theme::{Icon, series, strong_font, tokens},
        widgets::{from_right, icon_button, in_display_order, paint_focus},
    },
    engine::Point,
    formula::{Num, Value},
    play::{Aim, Request, Target},
};

const TOKEN: f32 = 15.0;
/// In the game's units: the least that a fitted map shows.
const LEAST_SPAN: Vec2 = vec2(20.0, 9.0);
const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, Vec2::LEFT),
    (Key::ArrowRight, Vec2::RIGHT),
    (Key::ArrowUp, Vec2::DOWN),
    (Key::ArrowDown, Vec2::UP),
];

#[derive(Default)]
pub struct Map {
    /// The point in the middle and the screen's points to a unit, once they are chosen.
    view: Option<(Pos2, f32)>,
    /// It was moved or zoomed, and so no longer follows the tokens.
    is_held: bool,
    /// Where the armed ability would land.
    aim: Option<Pos2>,
}

/// Between the game's plane, whose y runs up, and the screen.
#[derive(Clone, Copy)]
struct Lens {
    rect: Rect,
    centre: Pos2,
    scale: f32,
}

impl Lens {
    fn screen(self, point: Pos2) -> Pos2 {
        self.rect.center() + (point - self.centre) * vec2(self.scale, -self.scale)
    }

    /// To the nearest half unit.
    fn plane(self, at: Pos2) -> Pos2 {
        ((self.centre + (at - self.rect.center()) / vec2(self.scale, -self.scale)) * 2.0).round() / 2.0
    }
}

fn flat(point: Point) -> Pos2 {
    pos2(point.x.to_f64() as f32, point.y.to_f64() as f32)
}

fn exact(point: Pos2) -> Point {
    let number = |value: f32| Num::parse(&format!("{value:.3}")).unwrap_or(Num::ZERO);
    Point { x: number(point.x), y: number(point.y) }
}

fn go(goal: Value) -> Request {
    Request::Go { goal, within: Num::ZERO }
}

impl Map {
    pub fn id() -> Id {
        Id::unique("simulation map")
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        standings: &[Standing],
        choices: &[Choice],
        hand: &Hand,
        deeds: &mut Vec<Deed>,
    ) {
        let rect = ui.available_rect_before_wrap();
        ui.shrink_clip_rect(rect);
        let ground = ui.interact(rect, Self::id(), Sense::click_and_drag());
        ground.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Map of the encounter"));
        let lens = self.lens(ui, &ground, standings);
        grid(ui, lens);

        let find = |ability: Option<_>| choices.iter().find(|choice| Some(choice.ability) == ability);
        let (armed, me) = (find(hand.armed), standings[hand.actor].place.map(flat));
        let has_moved = ground.contains_pointer() && ui.input(|input| input.pointer.delta() != Vec2::ZERO);
        let pointed = ui.input(|input| input.pointer.latest_pos()).map(|at| lens.plane(at));
        self.aim = armed.and(pointed.filter(|_| has_moved).or(self.aim).or(me));
        self.keys(ui, &ground, me, hand, deeds);
        if let Some((choice, me)) = armed.or(find(hand.hovered)).zip(me) {
            reach(ui, lens, choice, me, self.aim.or_else(|| landing(choice, standings, hand.actor)));
        }
        for standing in standings {
            if let Some((from, to)) = standing.place.zip(standing.heading) {
                heading(ui, lens.screen(flat(from)), lens.screen(flat(to)), series(ui, standing.tint));
            }
        }
        names(ui, lens, standings, hand.actor);
        // The selected token is the topmost.
        for actor in (0..standings.len()).filter(|&actor| actor != hand.actor).chain([hand.actor]) {
            token(ui, lens, actor, &standings[actor], hand, deeds);
        }

        if let Some(point) = pointed.map(exact) {
            match armed {
                Some(_) if ground.secondary_clicked() => deeds.push(Deed::Disarm),
                Some(_) if ground.clicked_by(PointerButton::Primary) => deeds.push(Deed::Aim(Target::Point(point))),
                None if ground.secondary_clicked() => deeds.push(Deed::Do(hand.actor, go(point.into()))),
                _ => {}
            }
        }
        let advice = match armed {
            Some(choice) => {
                format!("Click where {} is to land, or use the arrows and Enter. Esc cancels.", choice.label)
            }
            None => "Drag a token to place it, click one to aim at it, right-click to walk there.".to_owned(),
        };
        let color = if armed.is_some() { tokens(ui).accent } else { tokens(ui).text_faint };
        ui.painter().text(
            rect.left_bottom() + vec2(10.0, -8.0),
            Align2::LEFT_BOTTOM,
            advice,
            FontId::proportional(11.5),
            color,
        );
        self.buttons(ui, lens);
        paint_focus(ui, &ground);
    }

    fn lens(&mut self, ui: &Ui, ground: &Response, standings: &[Standing]) -> Lens {
        let (rect, places) = (ground.rect, standings.iter().filter_map(|it| it.place.map(flat)).collect::<Vec<_>>());
        let shows_all = |&(centre, scale): &(Pos2, f32)| {
            places.iter().all(|place| rect.shrink(TOKEN).contains(Lens { rect, centre, scale }.screen(*place)))
        };
        let (bounds, room) = (Rect::from_points(&places), (rect.size() - vec2(140.0, 100.0)).max(Vec2::splat(40.0)));
        let fitted = (bounds.center(), (room / (bounds.size() * 1.15).max(LEAST_SPAN)).min_elem());
        // It is fitted anew only when it must be, so that the ground seldom moves.
        let serves = |view: &(Pos2, f32)| self.is_held || (shows_all(view) && view.1 * 1.8 > fitted.1);
        let (mut centre, mut scale) = self.view.filter(serves).unwrap_or(fitted);
        let wheel = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        if ground.dragged_by(PointerButton::Primary) || (ground.contains_pointer() && wheel != 1.0) {
            centre -= ground.drag_delta() / vec2(scale, -scale);
            (scale, self.is_held) = ((scale * wheel).clamp(0.001, 400.0), true);
        }
        self.view = Some((centre, scale));
        Lens { rect, centre, scale }
    }

    /// The arrows move the aim or else the selected token; with Shift it walks.
    fn keys(&mut self, ui: &Ui, ground: &Response, me: Option<Pos2>, hand: &Hand, deeds: &mut Vec<Deed>) {
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(ground.id, arrows));
        let Some(me) = me.filter(|_| hand.has_keyboard) else { return };
        let presses = |(key, way): (Key, Vec2)| way * ui.input(|input| input.num_presses(key)) as f32;
        let way = ARROWS.into_iter().map(presses).fold(Vec2::ZERO, |all, way| all + way);
        match &mut self.aim {
            Some(aim) if ui.input(|input| input.key_pressed(Key::Enter)) => {
                deeds.push(Deed::Aim(Target::Point(exact(*aim))))
            }
            Some(aim) => *aim += way,
            None if way == Vec2::ZERO => {}
            None if ui.input(|input| input.modifiers.shift) => {
                deeds.push(Deed::Do(hand.actor, go(exact(me + way * 10.0).into())))
            }
            None => deeds.push(Deed::Do(hand.actor, Request::Place(exact(me + way)))),
        }
    }

    fn buttons(&mut self, ui: &mut Ui, lens: Lens) {
        let line = lens.rect.shrink(6.0).with_max_y(lens.rect.top() + 32.0);
        from_right(&mut ui.new_child(UiBuilder::new().max_rect(line)), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if icon_button(ui, Icon::Scan, "Fit the map to its tokens").clicked() {
                *self = Self::default();
            }
            for (icon, name, factor) in
                [(Icon::ZoomIn, "Zoom the map in", 1.4), (Icon::ZoomOut, "Zoom the map out", 1.0 / 1.4)]
            {
                if icon_button(ui, icon, name).clicked() {
                    (self.view, self.is_held) = (Some((lens.centre, (lens.scale * factor).clamp(0.001, 400.0))), true);
                }
            }
        });
    }
}

fn grid(ui: &Ui, lens: Lens) {
    let (tokens, rect) = (tokens(ui), lens.rect);
    let mut sizes = (0..30).flat_map(|power| [1f32, 5.0].map(|size| size * 10f32.powi(power)));
    let size = sizes.find(|size| size * lens.scale >= 14.0).unwrap_or(1.0);
    let (corner, most) = (lens.plane(rect.left_bottom()), (rect.size().max_elem() / 14.0) as usize + 3);
    for line in 0..most {
        let count = (corner / size).floor() + Vec2::splat(line as f32 - 1.0);
        let at = lens.screen(count * size);
        let stroke = |count: f32| {
            Stroke::new(1.0, tokens.text_faint.gamma_multiply(if count % 5.0 == 0.0 { 0.26 } else { 0.11 }))
        };
        ui.painter().vline(at.x, rect.y_range(), stroke(count.x));
        ui.painter().hline(rect.x_range(), at.y, stroke(count.y));
    }
    let words = format!("One square is {size}");
    ui.painter().text(
        rect.min + vec2(10.0, 10.0),
        Align2::LEFT_TOP,
        words,
        FontId::proportional(11.5),
        tokens.text_faint,
    );
}

/// Where an ability would land if it were used now.
fn landing(choice: &Choice, standings: &[Standing], actor: usize) -> Option<Pos2> {
    let me = &standings[actor];
    let distance = |other: &&Standing| me.place.zip(other.place).map(|(from, to)| from.distance(to));
    let target = match (choice.target, choice.reach?.aim) {
        (Target::Actor(target), _) => &standings[target],
        (_, Aim::Enemy | Aim::Point) => {
            standings.iter().filter(|it| it.tint != me.tint && !it.is_out).min_by_key(distance)?
        }
        _ => me,
    };
    target.place.map(flat)
}

fn reach(ui: &Ui, lens: Lens, choice: &Choice, me: Pos2, aim: Option<Pos2>) {
    let Some(reach) = choice.reach else { return };
    let (tokens, length) = (tokens(ui), |number: Num| number.to_f64() as f32);
    let disc = |centre, radius: f32, color: Color32, strength| {
        ui.painter().circle(lens.screen(centre), radius, color.gamma_multiply(strength), Stroke::new(1.5, color));
    };
    if let Some(range) = reach.range.filter(|_| reach.aim != Aim::Caster) {
        disc(me, length(range) * lens.scale, tokens.accent, 0.07);
    }
    if let Some(aim) = aim {
        let is_too_far = reach.range.is_some_and(|range| me.distance(aim) > length(range) + 0.005);
        let color = if is_too_far { tokens.error } else { tokens.warning };
        ui.painter().line_segment([lens.screen(me), lens.screen(aim)], Stroke::new(1.0, color));
        disc(aim, (length(reach.area) * lens.scale).max(5.0), color, 0.16);
    }
}

fn heading(ui: &Ui, from: Pos2, to: Pos2, color: Color32) {
    let length = from.distance(to);
    if length > TOKEN * 1.5 {
        // Dashes are made one by one, so those far out of sight are left out.
        let way = (to - from) / length;
        let (end, stroke) = (from + way * (length - TOKEN).min(4000.0), Stroke::new(2.0, color));
        ui.painter().extend(Shape::dashed_line(&[from, end - way * 6.0], stroke, 6.0, 5.0));
        let corners = vec![end, end - way * 9.0 + way.rot90() * 5.0, end - way * 9.0 - way.rot90() * 5.0];
        ui.painter().add(Shape::convex_polygon(corners, color, Stroke::NONE));
    }
}

/// Each goes beneath its token, unless another token or name is there.
fn names(ui: &Ui, lens: Lens, standings: &[Standing], first: usize) {
    let at = |standing: &Standing| standing.place.map(|place| lens.screen(flat(place)));
    let mut taken: Vec<_> =
        standings.iter().filter_map(at).map(|at| Rect::from_center_size(at, Vec2::splat(TOKEN * 2.0))).collect();
    for standing in [&standings[first]].into_iter().chain(standings) {
        let Some(at) = at(standing) else { continue };
        let name = ui.painter().layout_no_wrap(in_display_order(&standing.name), strong_font(11.5), tokens(ui).text);
        let rect = Align2::CENTER_TOP.anchor_size(at + vec2(0.0, TOKEN + 7.0), name.size());
        if !taken.iter().any(|other| other.intersects(rect)) {
            ui.painter().galley(rect.min, name, tokens(ui).text);
            taken.push(rect);
        }
    }
}

fn token(ui: &mut Ui, lens: Lens, actor: usize, standing: &Standing, hand: &Hand, deeds: &mut Vec<Deed>) {
    let Some(place) = standing.place else { return };
    let (tokens, mut at) = (tokens(ui), lens.screen(flat(place)));
    let rect = Rect::from_center_size(at, Vec2::splat(TOKEN * 2.0));
    // The map and the cards are the keyboard's way to it.
    let response =
        ui.interact(rect, Map::id().with(actor), Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Token of {}", standing.name)));
    let is_held = response.dragged_by(PointerButton::Primary) || response.drag_stopped_by(PointerButton::Primary);
    if let Some(held) = response.interact_pointer_pos().filter(|_| is_held).map(|at| lens.plane(lens.rect.clamp(at))) {
        ui.painter().circle_stroke(at, TOKEN, Stroke::new(1.0, tokens.text_faint));
        at = lens.screen(held);
        deeds.extend(response.drag_stopped().then(|| Deed::Do(actor, Request::Place(exact(held)))));
    } else if response.double_clicked() {
        deeds.push(Deed::Select(actor));
    } else if response.clicked() {
        let target = Some(actor).filter(|_| hand.target != Some(actor));
        deeds.push(if hand.armed.is_some() { Deed::Aim(Target::Actor(actor)) } else { Deed::Target(target) });
    } else if response.secondary_clicked() && actor != hand.actor {
        deeds.push(Deed::Do(hand.actor, Request::Go { goal: standing.name.as_str().into(), within: Num::ONE }));
    }
    let (painter, color) = (ui.painter(), series(ui, standing.tint));
    painter.circle_filled(at + vec2(0.0, 2.0), TOKEN + 2.0, tokens.shadow);
    painter.circle_filled(at, TOKEN + 2.0, tokens.raised);
    if actor == hand.actor {
        painter.circle_stroke(at, TOKEN + 3.0, Stroke::new(2.0, color));
    }
    for way in
        ARROWS.map(|(_, way)| (way + way.rot90()).normalized()).into_iter().filter(|_| hand.target == Some(actor))
    {
        painter.line_segment([at + way * (TOKEN + 3.0), at + way * (TOKEN + 12.0)], Stroke::new(2.5, tokens.error));
    }
    paint_token(ui, at, TOKEN, standing);
    let bars = [(standing.gauges.first(), color), (standing.cast.as_ref(), tokens.keyword)];
    for (line, (share, color)) in bars.into_iter().filter_map(|(it, color)| Some((it?.share?, color))).enumerate() {
        let bar = Rect::from_center_size(at - vec2(0.0, TOKEN + 10.0 + 6.0 * line as f32), vec2(38.0, 4.0));
        painter.rect_filled(bar, 2, tokens.border);
        painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 2, color);
    }
    response.on_hover_text(format!(
        "{} is at {}, {}. Double-click to select",
        standing.name,
        place.x.round(1),
        place.y.round(1)
    ));
}

//! Dragging a row to another place in its list.

use egui::{CursorIcon, Key, Rect, Response, Stroke, StrokeKind, Ui, vec2};

use super::Pass;
use crate::{
    app::sheet::{
        action::Action,
        control::Control,
        rows::{Landing, land},
    },
    formula::RowId,
    layout::Part,
};

/// How near the edge of the view the pointer scrolls it.
const EDGE: f32 = 28.0;

/// Shows where the row would land, and moves it there when it is let go.
pub(super) fn follow(ui: &Ui, pass: &mut Pass<'_>, control: &Control, row: RowId, response: &Response) {
    let is_dropped = response.drag_stopped() && !ui.input(|input| input.key_pressed(Key::Escape));
    let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged() || is_dropped) else { return };
    ui.set_cursor_icon(CursorIcon::Grabbing);
    ui.painter().rect_filled(response.rect, 3.0, pass.inks.focus.gamma_multiply(0.12));
    let view = ui.clip_rect().shrink(EDGE);
    let beyond = view.y_range().clamp(pointer.y) - pointer.y;
    if beyond != 0.0 {
        ui.scroll_with_delta(vec2(0.0, beyond.clamp(-EDGE, EDGE) / 2.0));
        ui.ctx().request_repaint();
    }

    let under = pass.scene.screen.frame.spots.iter().find_map(|spot| match spot.part {
        Part::Row(other) => Some((other, pass.at.rect(spot.rect))).filter(|(_, rect)| rect.contains(pointer)),
        _ => None,
    });
    let Some((other, rect)) = under else { return };
    let (landing, mark) = match (pointer.y - rect.top()) / rect.height() {
        ..0.3 => (Landing::Before, Rect::from_two_pos(rect.left_top(), rect.right_top())),
        ..0.7 => (Landing::Inside, rect),
        _ => (Landing::After, Rect::from_two_pos(rect.left_bottom(), rect.right_bottom())),
    };
    let Some(edit) = land(pass.state, row, landing, other) else { return };
    ui.painter().rect_stroke(mark.expand(1.0), 2.0, Stroke::new(2.0, pass.inks.focus), StrokeKind::Inside);
    if is_dropped {
        pass.actions.push((control.clone(), Action::Edit(edit)));
    }
}

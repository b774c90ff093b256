//! Dragging a row to another place in its list.

use egui::{CursorIcon, Key, Popup, PopupKind, Rect, Response, Stroke, StrokeKind, Ui, vec2};

use super::{Canvas, Pass};
use crate::{
    app::{
        sheet::{
            action::Action,
            capacity::{self, Fill},
            control::Control,
            rows::{Landing, land},
        },
        theme::tokens,
    },
    engine::{Edit, State},
    formula::RowId,
    layout::Part,
};

/// How near the edge of the view the pointer scrolls it.
const EDGE: f32 = 28.0;

/// How full the rows would be that the dragged one is about to land in.
pub(super) struct Prospect {
    /// The revision, the dragged row, and where it is.
    key: (u64, RowId, Landing, RowId),
    fills: Vec<Fill>,
}

impl Canvas {
    /// Shows where the row would land, and moves it there when it is let go.
    pub(super) fn follow_drag(
        &mut self,
        ui: &Ui,
        pass: &mut Pass<'_>,
        control: &Control,
        row: RowId,
        response: &Response,
    ) {
        let is_dropped = response.drag_stopped() && !ui.input(|input| input.key_pressed(Key::Escape));
        let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged() || is_dropped) else {
            return;
        };
        let (state, frame) = (pass.state, &pass.scene.screen.frame);
        ui.set_cursor_icon(CursorIcon::Grabbing);
        ui.painter().rect_filled(response.rect, 3.0, pass.inks.focus.gamma_multiply(0.12));
        let view = ui.clip_rect().y_range().shrink(EDGE.min(ui.clip_rect().height() / 8.0));
        let beyond = (pointer.y.min(view.max).max(view.min) - pointer.y).clamp(-EDGE, EDGE) / 2.0;
        match frame.scrollers(control.within).next() {
            _ if beyond == 0.0 => {}
            Some((_, scroll)) => _ = self.scroll_by(ui, scroll, -beyond / pass.at.scale),
            None => {
                ui.scroll_with_delta(vec2(0.0, beyond));
                ui.ctx().request_repaint();
            }
        }

        let is_under = |rect: Rect, within| rect.intersect(pass.at.clip(frame, within)).contains(pointer);
        let under = frame.spots.iter().find_map(|spot| match spot.part {
            Part::Row(other) => Some((other, pass.at.rect(spot.rect))).filter(|(_, rect)| is_under(*rect, spot.within)),
            _ => None,
        });
        let Some((other, rect)) = under else { return };
        let (landing, mark) = match (pointer.y - rect.top()) / rect.height() {
            0.3..0.7 if land(state, row, Landing::Inside, other).is_some() => (Landing::Inside, rect),
            ..0.5 => (Landing::Before, Rect::from_two_pos(rect.left_top(), rect.right_top())),
            _ => (Landing::After, Rect::from_two_pos(rect.left_bottom(), rect.right_bottom())),
        };
        let Some(edit) = land(state, row, landing, other) else { return };
        if is_dropped {
            // Whatever is to be said about it is said where it lands.
            let (y, height) = ((rect.top() - pass.at.origin.y) / pass.at.scale, rect.height() / pass.at.scale);
            let rect = crate::layout::Rect { y, height, ..control.rect };
            return pass.actions.push((Control { rect, ..control.clone() }, Action::Edit(edit)));
        }
        let key = (state.revision(), row, landing, other);
        self.landing.take_if(|known| known.key != key);
        let fills = &self.landing.get_or_insert_with(|| Prospect { key, fills: fills_after(state, row, edit) }).fills;
        let ink = if fills.iter().any(|fill| fill.is_over) { pass.inks.error } else { pass.inks.focus };
        ui.painter().rect_stroke(mark.expand(1.0), 2.0, Stroke::new(2.0, ink), StrokeKind::Inside);
        let anchor = Rect::from_center_size(pointer + vec2(24.0, 0.0), vec2(16.0, 32.0));
        let popup = Popup::new(pass.view.id.with("landing"), ui.ctx().clone(), anchor, ui.layer_id());
        popup.open(!fills.is_empty()).kind(PopupKind::Tooltip).interactable(false).width(320.0).show(|ui| {
            for fill in fills {
                let color = if fill.is_over { tokens(ui).error } else { tokens(ui).text };
                ui.add(egui::Label::new(egui::RichText::new(fill.to_string()).color(color)).extend());
            }
        });
    }
}

fn fills_after(state: &State, row: RowId, edit: Edit) -> Vec<Fill> {
    let mut after = state.clone();
    after.apply(Edit::Anyway(edit.into())).map(|_| capacity::around(&after, row)).unwrap_or_default()
}

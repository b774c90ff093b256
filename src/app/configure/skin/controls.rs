//! The controls that the desk's pages share. Each returns its new value in the frame in which it changes.

use std::ops::RangeInclusive;

use egui::{Align, DragValue, Key, Layout, Ui, vec2};

use crate::{
    app::{
        formula_box::{FormulaBox, Remark, Tone, entered},
        theme::ROW,
    },
    formula::Num,
    model::{Json, JsonKind},
};

/// A number to drag or type, in hundredths.
pub fn number(ui: &mut Ui, name: &str, old: f32, limits: RangeInclusive<f32>) -> Option<f32> {
    let (mut new, speed) = (old, ((limits.end() - limits.start()) / 400.0).min(0.1));
    let drag = DragValue::new(&mut new).range(limits).clamp_existing_to_range(false).update_while_editing(false);
    ui.add(drag.speed(speed).max_decimals(2).min_size(vec2(44.0, ROW))).accessible_name(name);
    ((new - old).abs() > 0.004).then_some(new)
}

pub fn number_json(number: f32) -> Json {
    Num::parse(&format!("{number:.2}")).map(JsonKind::Number).unwrap_or_default().into()
}

pub fn number_of(json: &Json) -> Option<f32> {
    Some(json.to_value().filter(|value| !value.is_blank())?.number().ok()?.to_f64() as f32)
}

/// A box for a name or a code. Its text is taken on Enter or on leaving it, unless it has a `fault`.
pub fn word_box(
    ui: &mut Ui,
    name: &str,
    hint: &str,
    current: &str,
    fault: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let id = ui.make_persistent_id(name);
    let draft = ui.data(|data| data.get_temp::<String>(id));
    let remarks = Vec::from_iter(draft.as_ref().and_then(|text| Some(Remark::new(Tone::Error, fault(text.trim())?))));
    let mut text = draft.unwrap_or_else(|| current.to_owned());
    let response = FormulaBox { id, name, hint, is_code: false, remarks: &remarks }.show(ui, &mut text);
    let is_done = (response.lost_focus() || entered(ui, &response))
        && !ui.input(|input| input.key_pressed(Key::Escape))
        && text.trim() != current
        && fault(text.trim()).is_none();
    match !is_done && response.has_focus() && text != current {
        true => ui.data_mut(|data| *data.get_temp_mut_or_default::<String>(id) = text.clone()),
        false => ui.data_mut(|data| data.remove::<String>(id)),
    }
    if response.changed() {
        ui.ctx().request_repaint();
    }
    is_done.then(|| text.trim().to_owned())
}

/// Why a colour, a font or a class cannot have this name.
pub fn word_fault(word: &str) -> Option<String> {
    let is_word = word.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '-'));
    (!is_word || word.is_empty() || word == "none").then(|| "Give one word, such as `gold`".to_owned())
}

/// A part of a line that leaves `spare` points free after it.
pub fn leaving<R>(ui: &mut Ui, spare: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(ui.available_width() - spare, ROW);
    let part = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Min), |ui| {
        ui.set_min_size(size);
        contents(ui)
    });
    part.inner
}

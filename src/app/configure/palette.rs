//! The kinds of field that can be added, each set up so that it works at once.

use egui::{Align2, DragAndDrop, FontId, Frame, Id, Order, Role, Sense, Ui, WidgetInfo, vec2};

use crate::{
    app::{
        theme::{Icon, icon_font, tokens},
        widgets::paint_state,
    },
    bundle::Amendment,
    document::restructure::{Position, free_id},
    engine::{FieldId, Program, Prop, State},
    model::{FieldKind, Json, Member},
};

#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    icon: Icon,
    help: &'static str,
    pub kind: FieldKind,
    /// Its keys beside `id` and `kind`.
    keys: &'static [(&'static str, &'static str)],
    /// By what follows its path.
    formulas: &'static [(&'static str, &'static str)],
}

const fn preset(name: &'static str, icon: Icon, kind: FieldKind, help: &'static str) -> Preset {
    Preset { name, icon, help, kind, keys: &[], formulas: &[] }
}

const fn typed(name: &'static str, icon: Icon, keys: &'static [(&str, &str)], help: &'static str) -> Preset {
    Preset { keys, ..preset(name, icon, FieldKind::Basic, help) }
}

pub static PRESETS: [Preset; 17] = [
    typed("Number", Icon::Hash, &[], "A number that the player types"),
    preset("Computed", Icon::Sigma, FieldKind::Summary, "Worked out from other fields by a formula"),
    typed("Text", Icon::TextCursorInput, &[("type", "text")], "A line of text"),
    typed("Yes or no", Icon::SquareCheck, &[("type", "bool")], "A box to tick"),
    typed("Dice", Icon::Dices, &[("type", "dice")], "Dice that the player types, and clicks to roll"),
    typed("Date", Icon::Calendar, &[("type", "date")], "A day of the calendar"),
    preset("Option", Icon::ListChecks, FieldKind::Option, "A choice among words, fields or rows"),
    Preset {
        formulas: &[(".min", "0")],
        ..preset("Counter", Icon::Diff, FieldKind::Counter, "A number that goes up and down in play")
    },
    Preset {
        keys: &[("show", "bar")],
        formulas: &[(".max", "10"), (".min", "0"), (".reset", "self.max")],
        ..preset("Health bar", Icon::HeartPulse, FieldKind::Counter, "A counter that starts full, drawn as a bar")
    },
    Preset {
        formulas: &[(".max", "10")],
        ..preset("Limit", Icon::Gauge, FieldKind::Tracker, "Tracks how much of a maximum is used, such as weight")
    },
    preset("List", Icon::Table, FieldKind::List, "Rows with columns, such as an inventory"),
    preset("Container", Icon::Folder, FieldKind::Container, "Holds fields that belong together"),
    Preset {
        formulas: &[(".roll", "1d20")],
        ..preset("Button", Icon::MousePointerClick, FieldKind::Button, "Rolls dice or runs an action")
    },
    preset("Package", Icon::Package, FieldKind::Package, "A pick from the library that brings rules and rows"),
    preset("Rich text", Icon::Type, FieldKind::Text, "Paragraphs, with headings and emphasis"),
    preset("Picture", Icon::Image, FieldKind::Media, "A picture or another file"),
    preset("Alias", Icon::Link, FieldKind::Alias, "Shows another field in a second place"),
];

impl Preset {
    /// The new field's path, and what makes it.
    pub fn make(&self, program: &Program, position: &Position) -> (String, Vec<Amendment>) {
        let id = free_id(program, position.list, self.name);
        let mut members = vec![Member::new("id", id.as_str().into())];
        members.extend((self.kind != FieldKind::Basic).then(|| Member::new("kind", Json::of(&self.kind))));
        members.extend(self.keys.iter().map(|&(key, word)| Member::new(key, word.into())));
        if self.kind == FieldKind::Alias {
            let first = program.ids().find(|&field| program[field].list.is_none() && program[field].kind.has_value());
            members.extend(first.map(|field| Member::new("of", Json::from(&*program[field].id))));
        }
        let path = position.path_of(program, &id);
        let formula = |&(end, text): &(&str, &str)| Amendment::Formula {
            path: format!("{path}{end}"),
            formula: Some(text.to_owned()),
        };
        let amendments = [position.adding(Json::object(members))].into_iter().chain(self.formulas.iter().map(formula));
        (path.clone(), amendments.collect())
    }
}

/// What is dragged from the palette or the outline. No amendment is made during a drag, so the handle holds.
#[derive(Clone, Copy, Debug)]
pub enum FieldDrag {
    New(&'static Preset),
    Existing(FieldId),
}

impl FieldDrag {
    /// The field's id (`list.column` for a column), and what creates it.
    pub fn make(&self, state: &State) -> (String, Vec<Amendment>) {
        match *self {
            Self::New(preset) => preset.make(state.program(), &Position::last()),
            Self::Existing(field) => (state.program().formula_path(field, Prop::Value), Vec::new()),
        }
    }
}

/// Returns the preset that was clicked. Screen readers say `verb` before each name.
pub fn palette(ui: &mut Ui, verb: &str) -> Option<&'static Preset> {
    let columns = (ui.available_width() / 92.0).clamp(1.0, 3.0) as usize;
    let (tokens, size) = (tokens(ui), vec2(ui.available_width() / columns as f32, 23.0));
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        ui.spacing_mut().interact_size.y = size.y;
        for row in PRESETS.chunks(columns) {
            ui.horizontal(|ui| {
                for preset in row {
                    let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
                    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {}", preset.name)));
                    paint_state(ui, &response, false);
                    let (painter, left) = (ui.painter(), rect.left_center() + vec2(5.0, 0.0));
                    painter.text(left, Align2::LEFT_CENTER, preset.icon.unicode(), icon_font(13.0), tokens.accent);
                    let font = FontId::proportional(12.5);
                    painter.text(left + vec2(19.0, 0.0), Align2::LEFT_CENTER, preset.name, font, tokens.text);
                    response.dnd_set_drag_payload(FieldDrag::New(preset));
                    clicked = clicked.or(response.on_hover_text(preset.help).clicked().then_some(preset));
                }
            });
        }
    });
    clicked
}

/// Names what is being dragged, beside the pointer.
pub fn show_dragged(ui: &Ui, program: &Program) {
    let Some((drag, pointer)) = DragAndDrop::payload::<FieldDrag>(ui.ctx()).zip(ui.ctx().pointer_latest_pos()) else {
        return;
    };
    let name = match *drag {
        FieldDrag::New(preset) => preset.name,
        FieldDrag::Existing(field) => program.ids().find(|&id| id == field).map_or("", |field| &program[field].label),
    };
    let area = egui::Area::new(Id::unique("dragged field")).order(Order::Tooltip).interactable(false);
    area.fixed_pos(pointer + vec2(14.0, 10.0)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(name).extend()));
    });
}

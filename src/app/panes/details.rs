//! The Inspector: what the selected field or row is, what it is linked to, and its switches.

use egui::{Button, Label, RichText, Ui, vec2};

use crate::{
    app::{
        raw, reading,
        selection::example_cell,
        tab::Request,
        theme::{Icon, strong_font, tokens},
        widgets::{and_more, button, empty, note, section, sentence, switch},
    },
    engine::{Dependence, Edit, Place, Prop, RowOrigin, State},
    formula::Value,
    model::{FieldKind, Json, first_words},
};

const MOST_LINKS: usize = 40;

/// What is known of a place at a revision.
#[derive(Default)]
pub struct Details(Option<((u64, Place), Facts)>);

struct Facts {
    /// Each with its name, and whether it is code.
    lines: Vec<(&'static str, String, bool)>,
    dependence: Dependence,
}

impl Details {
    pub fn show(&mut self, ui: &mut Ui, state: &State, selected: Option<Place>, requests: &mut Vec<Request>) {
        let Some(place) = selected.and_then(|place| example_cell(state, place)) else {
            let advice =
                "Click a field or a row to see what it is, and what depends on it. Raw view has the hidden ones.";
            return empty(ui, Icon::Crosshair, "Nothing selected", advice);
        };
        let key = (state.revision(), place);
        self.0.take_if(|(known, _)| *known != key);
        let (_, facts) = self
            .0
            .get_or_insert_with(|| (key, Facts { lines: lines(state, place), dependence: state.dependence(place) }));

        ui.add(Label::new(RichText::new(state.subject_label(place.into())).font(strong_font(15.0))).wrap());
        let (field, row) = (&state.program()[place.field], place.row.map(|row| state.row_place(row)));
        if !field.help.is_empty() && row != Some(place) {
            ui.add(Label::new(RichText::new(&field.help).color(tokens(ui).text_soft)).wrap());
        }
        ui.add_space(4.0);
        facts.lines.iter().for_each(|(name, text, is_code)| line(ui, name, text, *is_code));
        if let Some(row) = row.filter(|row| *row != place)
            && button(ui, Icon::Rows3, "Inspect its row").clicked()
        {
            requests.push(Request::Select(row));
        }
        if field.kind == FieldKind::Counter && !state.is_locked(place) && button(ui, Icon::RotateCcw, "Reset").clicked()
        {
            requests.push(Request::Edit(state.reset(place, Prop::Value)));
        }
        section(ui, "Switches");
        for (prop, name) in [(Prop::Active, "Active"), (Prop::Visible, "Visible"), (Prop::Locked, "Locked")] {
            requests.extend(toggle(ui, state, place, prop, name).map(Request::Edit));
        }
        let Dependence { sources, dependents } = &facts.dependence;
        requests.extend(links(ui, state, "Depends on", sources).map(Request::Select));
        requests.extend(links(ui, state, "Used by", dependents).map(Request::Select));
    }
}

fn lines(state: &State, place: Place) -> Vec<(&'static str, String, bool)> {
    let field = &state.program()[place.field];
    let row = place.row.filter(|_| field.kind == FieldKind::List);
    let word = |json: Json| json.as_text().unwrap_or_default().to_owned();
    let kind = match (row, field.value_type) {
        (Some(_), _) => format!("Row of {}", state.label(place.field)),
        (None, Some(value_type)) if field.kind == FieldKind::Basic => word(Json::of(&value_type)),
        _ => word(Json::of(&field.kind)),
    };
    let value = match reading::text(state, place) {
        _ if !field.kind.has_value() => String::new(),
        Ok(text) => first_words(&text, 120),
        Err(fault) => format!("Error: {}", fault.message()),
    };
    let origin = row.and_then(|row| match state.row(row).origin {
        RowOrigin::Own => Some("Added by you".to_owned()),
        RowOrigin::Granted => Some(format!("Granted by {}", state.granted_by(row)?)),
        RowOrigin::Derived(source) => Some(format!("Follows its row in {}", state.label(state.row(source).list))),
    });
    let flags = [(state.is_overridden(place), "Set by hand"), (field.required && row.is_none(), "Required")];
    let flags = flags.into_iter().filter(|(holds, _)| *holds).map(|(_, flag)| flag.to_owned());
    let complaints = state.complaints_at(place).into_iter().map(|complaint| sentence(&complaint.message));
    let tags: Vec<_> = state.tags_at(place).into_iter().map(|tag| format!("@{tag}")).collect();
    let lines = [
        ("Id", state.path(place, Prop::Value), true),
        ("Kind", sentence(&kind), false),
        ("Value", value, false),
        ("Tags", tags.join(" "), true),
        ("Formula", raw::formulas(state, place).join("\n"), true),
        ("State", origin.into_iter().chain(flags).chain(complaints).collect::<Vec<_>>().join("\n"), false),
        ("Note", state.note(place).unwrap_or_default().to_owned(), false),
    ];
    lines.into_iter().filter(|(_, text, _)| !text.is_empty()).collect()
}

fn line(ui: &mut Ui, name: &str, text: &str, is_code: bool) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui(vec2(56.0, 0.0), |ui| {
            ui.set_width(56.0);
            ui.label(RichText::new(name).size(12.5).color(tokens(ui).text_soft));
        });
        let text = if is_code { RichText::new(text).monospace().size(12.0) } else { RichText::new(text).size(12.5) };
        ui.add(Label::new(text).wrap().selectable(true));
    });
}

/// What the player or the template has asked for. A computed field is locked by its nature, which is no switch.
fn is_on(state: &State, place: Place, prop: Prop) -> bool {
    let program = state.program();
    match state.switch(place, prop) {
        Some(own) => own.truthy(),
        None if prop == Prop::Locked && program[place.field].kind.is_computed() => {
            program.default(place.field, prop).is_some_and(Value::truthy)
        }
        None => state.property(place, prop).truthy(),
    }
}

fn toggle(ui: &mut Ui, state: &State, place: Place, prop: Prop, name: &str) -> Option<Edit> {
    let on = is_on(state, place, prop);
    let is_overruled = state.switch(place, prop).is_some() && state.property(place, prop).truthy() != on;
    let is_clicked = ui.horizontal(|ui| {
        let is_clicked = switch(ui, on, tokens(ui).accent, name).clicked();
        ui.label(name);
        if is_overruled {
            note(ui, if on { "but something holds it off" } else { "but something holds it on" });
        }
        is_clicked
    });
    is_clicked.inner.then(|| {
        // Switching back stores nothing, so that the template decides again.
        let (clear, mut cleared) = (Edit::Set { place, prop, value: Value::Blank }, state.clone());
        let is_enough = cleared.apply(clear.clone()).is_ok() && is_on(&cleared, place, prop) != on;
        if is_enough { clear } else { Edit::Set { place, prop, value: (!on).into() } }
    })
}

/// Returns the place that was clicked.
fn links(ui: &mut Ui, state: &State, title: &str, places: &[Place]) -> Option<Place> {
    section(ui, title);
    if places.is_empty() {
        note(ui, "Nothing just now.");
    }
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        for place in places.iter().take(MOST_LINKS) {
            let label = state.subject_label((*place).into());
            let chip = Button::new(RichText::new(first_words(&label, 36)).size(12.0)).corner_radius(13);
            let chip = ui.add(chip).accessible_name(format!("{title} {label}"));
            clicked = clicked.or(chip.on_hover_text(state.path(*place, Prop::Value)).clicked().then_some(*place));
        }
    });
    and_more(ui, places.len(), MOST_LINKS);
    clicked
}

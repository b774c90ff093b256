//! Actions to start from, and the button that puts one on the sheet.

use serde_json::json;

use crate::{
    app::{
        configure::form::{KIND, Kind, SpecForm, offers::free_id},
        theme::Icon,
    },
    bundle::{Amendment, Part, field_path},
    engine::{FieldId, Program},
    model::{FieldKind, JsonPath},
    play::{Action, Click, Event},
};

pub static STARTERS: [Kind; 4] = [
    Kind { name: "Blank action", icon: Icon::Zap, new: r#"{"id": "$new_action"}"#, ..KIND },
    Kind {
        name: "Attack, with hit and damage",
        icon: Icon::Swords,
        new: r#"{"id": "$attack", "label": "Attack", "steps": [
            {"ask": "What must the roll reach?", "as": "needed", "type": "integer", "default": 10},
            {"roll": "1d20", "as": "to_hit", "label": "To hit"},
            {"if": "to_hit >= needed",
             "then": [{"roll": "1d6", "as": "dealt", "label": "Damage"}, {"say": "A hit, for {dealt} damage."}],
             "else": [{"say": "A miss."}]}]}"#,
        ..KIND
    },
    Kind {
        name: "Spend a resource",
        icon: Icon::Coins,
        new: r#"{"id": "$spend", "label": "Spend", "steps": [
            {"ask": "How much?", "as": "spent", "type": "integer", "min": 1, "default": 1},
            {"stop": "There is only {$number} left.", "when": "spent > $number"},
            {"change": "$number", "by": "-spent"}]}"#,
        ..KIND
    },
    Kind {
        name: "Rest",
        icon: Icon::Moon,
        new: r#"{"id": "$rest", "label": "Rest", "steps": [{"set": "$pool", "to": "$pool.max"}, {"say": "Rested."}]}"#,
        ..KIND
    },
];

/// The button field or column that runs an action.
pub fn button_of(program: &Program, action: &Action) -> Option<FieldId> {
    let clicked = action.bound_fields(|event| *event == Event::Click(Click::Plain));
    clicked.into_iter().find(|&field| program[field].kind == FieldKind::Button)
}

/// A button for the action of this form: on the sheet, or in each row of its list.
pub fn new_button(form: &SpecForm, action: &Action) -> Vec<Amendment> {
    let program = form.state.program();
    let is_taken = |id: &str| action.list.map_or_else(|| program.find(id), |list| program.column(list, id)).is_some();
    let id = free_id(&if is_taken(&action.id) { format!("{}_button", action.id) } else { action.id.clone() }, is_taken);
    let list = action.list.map(|list| &*program[list].id);
    let home = list.and_then(|list| field_path(program.template.json(&Part::Structure), None, list));
    let home = home.map_or_else(|| JsonPath::of("fields"), |list| list.key("columns"));
    let button = json!({"id": id, "kind": "button", "label": action.label}).into();
    let mut amendments = vec![Amendment::append(Part::Structure, home, button)];
    // Only a button with the action's own id finds it unaided.
    if id != action.id {
        let path = list.map_or_else(|| id.clone(), |list| format!("{list}.{id}"));
        amendments.push(Amendment::append(Part::Behaviour, form.at.key("on"), json!({"click": path}).into()));
    }
    amendments
}

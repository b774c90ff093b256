//! What a client is kept up to date with: the prompt and the vitals.

use crate::{
    console::value_json,
    engine::{FieldId, Prop, State},
    model::FieldKind,
};

#[derive(Default)]
pub struct Gauges {
    pub prompt: String,
    /// The JSON of `Char.Vitals`.
    pub vitals: String,
}

impl Gauges {
    /// From the fields tagged `prompt` and `vital`, or else the field `prompt` and all counters.
    pub fn of(state: &State) -> Self {
        let program = state.program();
        let fields = || program.ids().filter(|&id| program[id].list.is_none() && program[id].kind.has_value());
        let tagged = |tag: &'static str| fields().filter(move |&id| program[id].tags.iter().any(|own| **own == *tag));
        let mut vitals: Vec<FieldId> = tagged("vital").collect();
        if vitals.is_empty() {
            vitals.extend(fields().filter(|&id| program[id].kind == FieldKind::Counter));
        }
        let max = |id: FieldId| Some(state.property(id, Prop::Max)).filter(|max| !max.is_blank());

        let mut json = serde_json::Map::new();
        for &id in &vitals {
            json.insert(program[id].id.to_string(), value_json(state, &state.shown(id)));
            if let Some(max) = max(id) {
                json.entry(format!("max{}", program[id].id)).or_insert(value_json(state, &max));
            }
        }
        let summed_up = || {
            let amount = |&id: &FieldId| {
                let max = max(id).map(|max| format!("/{}", state.format(&max, ""))).unwrap_or_default();
                format!("{} {}{max}", state.label(id), state.text(id))
            };
            let shown = vitals.iter().filter(|&&id| state.is_visible(id) && state.is_active(id));
            shown.map(amount).collect::<Vec<_>>().join(", ") + ">"
        };
        let prompt = tagged("prompt").next().or_else(|| program.find("prompt"));
        Self {
            prompt: prompt.map_or_else(summed_up, |id| state.text(id)),
            vitals: serde_json::Value::Object(json).to_string(),
        }
    }
}

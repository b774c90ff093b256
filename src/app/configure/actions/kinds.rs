//! The keys of actions, situations, auto-fill guidance and the parts of time.

use super::step_kinds::{AGAIN, TRIGGERS};
use crate::{
    app::{
        configure::form::{
            Control::*,
            Held, KIND, Key, Kind, SpecForm, key,
            offers::{self, Offered},
        },
        theme::Icon,
    },
    engine::Prop,
    model::{FieldKind, ValueType},
};

const LABEL: Key = key("label", "Label", "Made from the id", Title);
const NEW_NAME: &str = "Type a name, then Enter";

pub static ACTION: Kind = Kind {
    usual: &[
        LABEL,
        key("for", "For", "The sheet as a whole", Among(rows_of)),
        key("when", "Offered when", "Always", Formula),
        key("on", "Started by", "Its button or menu line, unless more is added here.", Cards("Trigger", &TRIGGERS)),
        key("steps", "Steps", "", Steps),
    ],
    rare: &[
        key("help", "Help", "Shown on hovering", Text),
        key("id", "Id", "", Id),
        key("hidden", "Hidden", "Only triggers and other actions start it", Flag(false)),
        key("menu_only", "Menu only", "It has no button on its rows", Flag(false)),
        key("only", "Only for", "A row's id, its entry or a @tag", Message),
        key("takes", "Takes values", NEW_NAME, Map(None, Held::Plain)),
        key("ability", "Ability", "What is checked, paid and aimed before the steps run.", Object(&ABILITY)),
    ],
    ..KIND
};

static ABILITY: Kind = Kind {
    usual: &[
        key("aim", "Aim", "'self', 'enemy', 'ally', 'anyone' or 'point'", Formula),
        key("range", "Range", "Any distance", Formula),
        key("cast_time", "Cast time", "At once", Formula),
        key("costs", "Costs", "It is free.", Cards("Cost", &COST)),
    ],
    rare: &[
        key("area", "Area", "The radius round the aim", Formula),
        key("touches", "Touches", "'side', 'enemies', 'allies', 'others' or 'all'", Formula),
        key("needs", "Needs", "What must hold for it to be used.", Cards("Need", &NEED)),
        key("cooldowns", "Cooldowns", "Timers that must have run out.", Cards("Cooldown", &COOLDOWN)),
    ],
    new: r#"{"aim": "'self'"}"#,
    ..KIND
};

static COST: [Kind; 1] = [Kind {
    icon: Icon::Coins,
    says: &[("Pay", "amount"), ("from", "pay")],
    usual: &[key("pay", "Paid from", "", Formula), key("amount", "Amount", "", Formula)],
    new: r#"{"pay": "$number", "amount": 1}"#,
    ..KIND
}];

static NEED: [Kind; 1] = [Kind {
    icon: Icon::ShieldCheck,
    says: &[("Needs", "when"), ("or else", "reason")],
    usual: &[key("when", "Condition", "", Formula), key("reason", "Refusal", "", Message)],
    new: r#"{"when": "true", "reason": "Not now"}"#,
    ..KIND
}];

static COOLDOWN: [Kind; 1] = [Kind {
    icon: Icon::Timer,
    says: &[("Sets", "timer"), ("to", "time")],
    usual: &[
        key("timer", "Timer", "", Formula),
        key("time", "Time", "", Formula),
        key("at_start", "Runs", "From the start of the cast", Flag(false)),
    ],
    new: r#"{"timer": "$timer", "time": 1}"#,
    ..KIND
}];

pub static SITUATION: Kind = Kind {
    name: "Situation for a single roll",
    icon: Icon::ToggleLeft,
    usual: &[
        LABEL,
        key("when", "Offered when", "Always; the clicked field is target", Formula),
        key("add", "Adds", "A formula added to the roll", Formula),
        key("set", "Sets", "A property of the clicked field…", Map(Some(properties), Held::Plain)),
    ],
    rare: &[key("id", "Id", "", Id)],
    new: r#"{"id": "$new_situation", "add": 2}"#,
    ..KIND
};

const PATHS: &str = "Fields, list.columns or @tags, with commas";
const FILL: Key = key("fill", "Fill", PATHS, Paths);
const AMONG: Key = key("among", "Among", "All; or some, with commas", Values);
const COUNT: Key = key("count", "How many", "1", Formula);
const UNTIL: Key = key("until", "Until", "A tracker is full, or a condition", Formula);
const WHERE: Key = key("where", "Only those", "All", Formula);
const WEIGHT: Key = key("weight", "Likelihood", "1; 0 is never", Formula);
const WEIGHTS: Key = key("weights", "Likelihoods", "Type an id, then Enter", Map(None, Held::Formula));
const WHEN: Key = key("when", "Only when", "Always", Formula);
const ID: Key = key("id", "Id", "House rules find it by this", Id);

#[rustfmt::skip]
pub static FILLS: [Kind; 6] = [
    Kind { name: "Auto-fill: deal out values", icon: Icon::Shuffle, marks: &["fill", "deal"], says: &[("Deal to", "fill")],
        usual: &[FILL, key("deal", "Deal", "Values or dice, with commas", Values)], rare: &[WHERE, WEIGHT, WEIGHTS, WHEN, ID],
        new: r#"{"id": "$deal", "fill": "$number", "deal": [3, 2, 1]}"# },
    Kind { name: "Auto-fill: spend points", icon: Icon::Coins, marks: &["fill", "spend"], says: &[("Spend on", "fill")],
        usual: &[FILL, key("spend", "At a time", "", Number), COUNT, UNTIL, key("max", "At most", "No limit", Formula)],
        rare: &[key("value", "Starting from", "", Formula), WHERE, WEIGHT, WEIGHTS, WHEN, ID],
        new: r#"{"id": "$spend", "fill": "$number", "spend": 1, "count": 5}"# },
    Kind { name: "Auto-fill: roll a value", icon: Icon::Dices, marks: &["fill", "value"], says: &[("Roll", "fill")],
        usual: &[FILL, key("value", "Value", "A formula; its dice are rolled", Formula)], rare: &[WHERE, WHEN, ID],
        new: r#"{"id": "$roll", "fill": "$number", "value": "3d6"}"# },
    Kind { name: "Auto-fill: pick values, options or rows", icon: Icon::WandSparkles, marks: &["fill"], says: &[("Pick", "fill")],
        usual: &[key("fill", "Fill", "As for the others; * is all that is left", Paths), AMONG, COUNT, WHERE],
        rare: &[UNTIL, key("values", "New rows have", "Give a value…", Map(Some(offers::columns), Held::Formula)), WEIGHT,
            WEIGHTS, WHEN, ID],
        new: r#"{"id": "$pick", "fill": "*"}"# },
    Kind { name: "Auto-fill: make a choice", icon: Icon::ListChecks, marks: &["choice"], says: &[("Choose", "choice")],
        usual: &[key("choice", "Choice", "", Among(offers::choices)), AMONG, WHERE], rare: &[WEIGHT, WEIGHTS, WHEN, ID],
        new: r#"{"id": "$choose", "choice": "$choice"}"# },
    Kind { name: "Auto-fill: leave alone", icon: Icon::Hand, marks: &["leave"], says: &[("Leave", "leave")],
        usual: &[key("leave", "Leave", PATHS, Paths)], rare: &[WHEN, ID], new: r#"{"id": "$leave", "leave": "$field"}"# },
];

/// Each is a page of the desk.
#[rustfmt::skip]
pub static TIME: [(Icon, Key); 4] = [
    (Icon::Clock, key("clock", "Clock", "With a clock, time can pass: timers count down and effects run out.", Object(&CLOCK))),
    (Icon::Bell, key("events", "Events", "What actors send each other. Actions hear an event, and can alter it.", Cards("Event", &EVENT))),
    (Icon::Sparkles, key("effects", "Timed effects", "Lists whose rows run out.", Cards("List of effects", &EFFECTS))),
    (Icon::Swords, key("encounter", "Encounters", "The fields by which a sheet takes part in one.", Object(&ENCOUNTER))),
];

static CLOCK: Kind = Kind {
    usual: &[
        key("field", "Time is in", "", Among(offers::numbers)),
        key("unit", "Unit", "second", Text),
        key("timers", "Timers", "Add what counts down…", Several(timers)),
    ],
    rare: &[
        key("step", "Stride", "How often those who move do: 1", Formula),
        key("cast_left", "Cast time left", "No field", Among(offers::numbers)),
        key("casting", "Being cast", "No field", Among(valued)),
    ],
    new: r#"{"field": "$number"}"#,
    ..KIND
};

static EVENT: [Kind; 1] = [Kind {
    icon: Icon::Bell,
    says: &[("", "id"), ("with", "values")],
    usual: &[key("id", "Id", "", Id), key("values", "Values", NEW_NAME, Map(None, Held::Plain))],
    new: r#"{"id": "$new_event"}"#,
    ..KIND
}];

static EFFECTS: [Kind; 1] = [Kind {
    icon: Icon::Sparkles,
    says: &[("", "id"), ("lasts for", "left")],
    usual: &[
        key("id", "List", "", Among(offers::lists)),
        key("left", "Time left", "No column", Among(offers::columns)),
        key("again", "Given again", "It starts anew", Pick(AGAIN.split_at(1).1)),
    ],
    rare: &[
        key("charges", "Charges", "No column", Among(offers::columns)),
        key("age", "Age", "No column", Among(offers::columns)),
        key("caster", "Caster", "No column", Among(offers::columns)),
        key("keep", "When it ends", "It is switched off, not removed", Flag(false)),
    ],
    new: r#"{"id": "$list"}"#,
    ..KIND
}];

static ENCOUNTER: Kind = Kind {
    usual: &[
        key("x", "X", "No field", Among(offers::numbers)),
        key("y", "Y", "No field", Among(offers::numbers)),
        key("speed", "Speed", "No field", Among(valued)),
        key("side", "Side", "No field", Among(valued)),
        key("out", "Is out", "No field", Among(valued)),
        key("others", "The others", "No list", Among(linked_lists)),
    ],
    new: r#"{"speed": "$number"}"#,
    ..KIND
};

fn rows_of(form: &SpecForm) -> Offered {
    offers::lists(form).into_iter().map(|(id, label)| (id, format!("Each row of {label}"))).collect()
}

fn properties(form: &SpecForm) -> Offered {
    let properties = form.state.program().properties().filter(|(_, prop)| *prop != Prop::Value && !prop.is_derived());
    properties.map(|(name, _)| offers::named(name, None)).collect()
}

fn timers(form: &SpecForm) -> Offered {
    offers::fields_and_tags(form, |field| {
        matches!(field.kind, FieldKind::Basic | FieldKind::Counter)
            && matches!(field.value_type, None | Some(ValueType::Number | ValueType::Integer))
    })
}

fn valued(form: &SpecForm) -> Offered {
    offers::fields(form, |field| field.list.is_none() && field.kind.has_value())
}

fn linked_lists(form: &SpecForm) -> Offered {
    offers::fields(form, |field| field.linked)
}

//! Every kind of step, and of thing that starts an action: its key, its plain name, its icon and its lines.

use crate::{
    app::{
        configure::form::{
            Control::*,
            Held, KIND, Key, Kind, SpecForm, key,
            kit::ROW,
            offers::{self, Offered},
        },
        theme::Icon,
    },
    bundle::Part,
    formula::same_text,
    model::{FieldKind, Json},
};

const WHEN: Key = key("when", "Only when", "Always", Formula);
const AS: Key = key("as", "Call it", "A name for later steps", Name);
const QUESTION: Key = key("ask", "Question", "", Message);
const DEFAULT: Key = key("default", "Suggest", "Nothing", Formula);
const WHERE: Key = key("where", "Only those", "All", Formula);
const ACTOR: Key = key("actor", "On the sheet of", "This actor", Formula);
const FIELD: &str = "A field, a cell, a column or a @tag";
const BRACES: &str = "Words, with {formulas} in braces";
const INNER: Key = key("steps", "Do", "", Steps);

const TYPES: [(&str, &str); 3] = [("integer", "A whole number"), ("bool", "Yes or no"), ("text", "Text")];
pub const AGAIN: [(&str, &str); 5] = [
    ("refresh", "It starts anew"),
    ("refresh_own", "Anew from the same caster, else twice"),
    ("extend", "The times add up"),
    ("stack", "It is there twice"),
    ("ignore", "The old one stays"),
];

/// The headings of the menu of steps, each with the key of the first kind under it.
pub const HEADINGS: [(&str, &str); 4] =
    [("roll", "Roll and tell"), ("if", "Decide and repeat"), ("set", "Change the sheet"), ("wait", "Time and others")];

#[rustfmt::skip]
pub static STEPS: [Kind; 28] = [
    Kind { name: "Roll dice", icon: Icon::Dices, marks: &["roll"], says: &[("Roll", "roll"), ("as", "as")],
        usual: &[key("roll", "Dice", "", Formula), AS, key("label", "Label", BRACES, Message)], rare: &[WHEN],
        new: r#"{"roll": "1d20", "as": "result"}"# },
    Kind { name: "Work out a value", icon: Icon::Variable, marks: &["let"], says: &[("Let", "as"), ("be", "let")],
        usual: &[key("let", "Formula", "", Formula), AS], rare: &[WHEN], new: r#"{"let": 0, "as": "value"}"# },
    Kind { name: "Say something", icon: Icon::MessageSquare, marks: &["say"], says: &[("Say", "say"), ("in", "to")],
        usual: &[key("say", "Words", BRACES, Message), key("to", "In", "Output", Pick(&[("chat", "Chat")]))],
        rare: &[WHEN], new: r#"{"say": "Done."}"# },
    Kind { name: "Ask for a row or a field", icon: Icon::MessageCircleQuestionMark, marks: &["ask", "from"],
        says: &[("Ask", "ask"), ("from", "from"), ("as", "as")],
        usual: &[QUESTION, key("from", "From", "A list, some rows or a @tag", Formula), WHERE, AS],
        rare: &[DEFAULT, WHEN], new: r#"{"ask": "Which one?", "from": "$list", "as": "picked"}"# },
    Kind { name: "Ask for one of some words", icon: Icon::MessageCircleQuestionMark, marks: &["ask", "options"],
        says: &[("Ask", "ask"), ("of", "options"), ("as", "as")],
        usual: &[QUESTION, AS, key("options", "Answers", "", Cards("Answer", &ANSWER))], rare: &[DEFAULT, WHEN],
        new: r#"{"ask": "Which one?", "options": ["new_answer", "new_answer_2"], "as": "answer"}"# },
    Kind { name: "Ask for a value", icon: Icon::MessageCircleQuestionMark, marks: &["ask"],
        says: &[("Ask", "ask"), ("as", "as")],
        usual: &[QUESTION, key("type", "Answer", "A number", Pick(&TYPES)), AS, DEFAULT],
        rare: &[key("min", "At least", "No limit", Formula), key("max", "At most", "No limit", Formula), WHEN],
        new: r#"{"ask": "How much?", "as": "answer"}"# },

    Kind { name: "If… then… otherwise", icon: Icon::GitBranch, marks: &["if"], says: &[("If", "if")],
        usual: &[key("if", "Condition", "", Formula), key("then", "Then", "", Steps), key("else", "Otherwise", "", Steps)],
        rare: &[WHEN], new: r#"{"if": "true"}"# },
    Kind { name: "Branch by a number", icon: Icon::Split, marks: &["branch"], says: &[("Depending on", "branch")],
        usual: &[key("branch", "Number", "", Formula), key("bands", "Bands", "", Bands)], rare: &[WHEN],
        new: r#"{"branch": "2d6", "bands": [{"from": 10, "steps": []}, {"from": 7, "steps": []}, {"steps": []}]}"# },
    Kind { name: "For each", icon: Icon::ListOrdered, marks: &["each"],
        says: &[("For each", "as"), ("in", "each"), ("where", "where")],
        usual: &[key("each", "Of", "A list, some rows, values or a @tag", Formula), AS, WHERE, INNER], rare: &[WHEN],
        new: r#"{"each": "$list", "as": "item"}"# },
    Kind { name: "Repeat", icon: Icon::Repeat, marks: &["repeat"], says: &[("Repeat so many times:", "repeat")],
        usual: &[key("repeat", "Times", "", Formula), INNER], rare: &[WHEN], new: r#"{"repeat": 2}"# },
    Kind { name: "Do another action", icon: Icon::Play, marks: &["do"],
        says: &[("Do", "do"), ("for", "for"), ("with", "with"), ("after", "after"), ("as", "as")],
        usual: &[key("do", "Action", "", Among(actions))],
        rare: &[key("with", "With", "Give it a value…", Map(Some(taken), Held::Formula)),
            key("for", "For the row", "The same", Formula), AS, key("to", "Aimed at", "The same other", Formula), ACTOR,
            key("after", "After", "At once", Formula), WHEN],
        new: r#"{"do": "$action"}"# },
    Kind { name: "Refuse", icon: Icon::OctagonX, marks: &["stop"], says: &[("Refuse:", "stop")],
        usual: &[key("stop", "Reason", BRACES, Message), WHEN], rare: &[], new: r#"{"stop": "That cannot be done."}"# },

    Kind { name: "Set a value", icon: Icon::Equal, marks: &["set"], says: &[("Set", "set"), ("to", "to")],
        usual: &[key("set", "Field", FIELD, Formula), key("to", "To", "", Formula)], rare: &[WHEN],
        new: r#"{"set": "$number", "to": 0}"# },
    Kind { name: "Raise or lower a value", icon: Icon::Diff, marks: &["change"], says: &[("Change", "change"), ("by", "by")],
        usual: &[key("change", "Field", FIELD, Formula), key("by", "By", "", Formula)], rare: &[WHEN],
        new: r#"{"change": "$number", "by": -1}"# },
    Kind { name: "Reset a value", icon: Icon::RotateCcw, marks: &["reset"], says: &[("Reset", "reset")],
        usual: &[key("reset", "Field", FIELD, Formula)], rare: &[WHEN], new: r#"{"reset": "$field"}"# },
    Kind { name: "Add a row", icon: Icon::ListPlus, marks: &["add"],
        says: &[("Add to", "add"), ("the entry", "entry"), ("the row", "row"), ("with", "values"), ("as", "as")],
        usual: &[key("add", "List", "", Among(offers::lists)), key("entry", "Entry", "Its name, or a {formula}", Message),
            key("values", "Values", "Give a value…", Map(Some(offers::columns), Held::Formula))],
        rare: &[AS, key("row", "Own row", "A row with modifiers, written here and not in a library.", Object(&ROW[0])),
            ACTOR, key("again", "If it is there", "As its list says", Pick(&AGAIN)), WHEN],
        new: r#"{"add": "$list"}"# },
    Kind { name: "Remove rows", icon: Icon::ListMinus, marks: &["remove"], says: &[("Remove", "remove")],
        usual: &[key("remove", "Rows", "A row, or a list of rows", Formula)], rare: &[WHEN], new: r#"{"remove": "$list"}"# },
    Kind { name: "Apply a saved configuration", icon: Icon::Layers, marks: &["apply"], says: &[("Apply", "apply"), ("to", "list")],
        usual: &[key("apply", "Name", "", Formula), key("list", "List", "", Among(offers::lists))], rare: &[WHEN],
        new: r#"{"apply": "'Travel'", "list": "$list"}"# },
    Kind { name: "Remember values", icon: Icon::Bookmark, marks: &["remember"], says: &[("Remember", "fields"), ("as", "remember")],
        usual: &[key("remember", "Under the name", "", Message), key("fields", "Fields", "Add a field…", Several(kept))],
        rare: &[WHEN], new: r#"{"remember": "before", "fields": ["$field"]}"# },
    Kind { name: "Restore remembered values", icon: Icon::History, marks: &["restore"], says: &[("Restore", "restore")],
        usual: &[key("restore", "Name", "", Message)], rare: &[WHEN], new: r#"{"restore": "before"}"# },
    Kind { name: "Forget remembered values", icon: Icon::Eraser, marks: &["forget"], says: &[("Forget", "forget")],
        usual: &[key("forget", "Name", "", Message)], rare: &[WHEN], new: r#"{"forget": "before"}"# },

    Kind { name: "Let time pass", icon: Icon::Hourglass, marks: &["wait"], says: &[("Wait", "wait")],
        usual: &[key("wait", "How long", "", Formula)], rare: &[WHEN], new: r#"{"wait": 1}"# },
    Kind { name: "Send an event", icon: Icon::Send, marks: &["send"],
        says: &[("Send", "send"), ("to", "to"), ("with", "with"), ("as", "as")],
        usual: &[key("send", "Event", "", Among(events)), key("to", "To", "This actor", Formula),
            key("with", "With", "Give it a value…", Map(Some(carried), Held::Formula))],
        rare: &[AS, key("from", "In the name of", "This actor", Formula), WHEN], new: r#"{"send": "$event"}"# },
    Kind { name: "Cancel the event", icon: Icon::Ban, marks: &["cancel"], says: &[("Cancel the event", "cancel")],
        usual: &[key("cancel", "", "", Mark), WHEN], rare: &[], new: r#"{"cancel": true}"# },
    Kind { name: "Dispel effects", icon: Icon::Sparkles, marks: &["dispel"],
        says: &[("Dispel", "dispel"), ("tagged", "tag"), ("on", "actor")],
        usual: &[key("dispel", "Effects", "A row, or a list", Formula), key("tag", "With the tag", "Any", Message)],
        rare: &[ACTOR, WHEN], new: r#"{"dispel": "$effects"}"# },
    Kind { name: "Interrupt a cast", icon: Icon::ZapOff, marks: &["interrupt"], says: &[("Interrupt", "interrupt"), ("as", "as")],
        usual: &[key("interrupt", "Whose", "", Formula)], rare: &[AS, WHEN], new: r#"{"interrupt": "enemies()"}"# },
    Kind { name: "Head for a place", icon: Icon::Footprints, marks: &["move"], says: &[("Head for", "move"), ("to within", "within")],
        usual: &[key("move", "Goal", "An actor or a point", Formula), key("within", "To within", "0", Formula)],
        rare: &[WHEN], new: r#"{"move": "nearest(enemies())"}"# },
    Kind { name: "Be at a place at once", icon: Icon::MapPin, marks: &["place"], says: &[("Be at", "place")],
        usual: &[key("place", "Point", "", Formula)], rare: &[WHEN], new: r#"{"place": "point(0, 0)"}"# },
];

static ANSWER: [Kind; 1] = [Kind {
    icon: Icon::CircleDot,
    says: &[("", "label"), ("", "id")],
    usual: &[key("label", "Label", "Made from the id", Title), key("id", "Id", "Formulas read this", Id)],
    new: r#"{"id": "$new_answer"}"#,
    ..KIND
}];

/// A trigger whose one key names one of `offers`.
macro_rules! trigger {
    ($name:literal, $icon:ident, $key:literal, $says:literal, $label:literal, $offers:expr, $new:literal $(, $rare:expr)?) => {
        Kind {
            name: $name,
            icon: Icon::$icon,
            marks: &[$key],
            says: &[($says, $key), ("in order", "order")],
            usual: &[key($key, $label, "", Among($offers))],
            rare: &[$($rare)?],
            new: concat!("{\"", $key, "\": \"", $new, "\"}"),
        }
    };
}

const ORDER: Key = key("order", "Order", "0; lower ones run first", Number);

#[rustfmt::skip]
pub static TRIGGERS: [Kind; 18] = [
    trigger!("A click on a field", MousePointerClick, "click", "A click on", "Field", any_field, "$field"),
    trigger!("A Ctrl-click on a field", MousePointerClick, "ctrl_click", "A Ctrl-click on", "Field", any_field, "$field"),
    trigger!("An Alt-click on a field", MousePointerClick, "alt_click", "An Alt-click on", "Field", any_field, "$field"),
    trigger!("A value is changed", Pencil, "change", "A change of", "Field", any_field, "$field"),
    Kind { name: "An option is chosen", icon: Icon::ListChecks, marks: &["choose"], says: &[("Choosing", "option"), ("in", "choose")],
        usual: &[key("choose", "Field", "", Among(choosers)), key("option", "Option", "", Among(chosen))], rare: &[],
        new: r#"{"choose": "$chooser", "option": "$option"}"# },
    trigger!("A row is added", ListPlus, "add", "Adding a row to", "List", any_list, "$list"),
    trigger!("A row is removed", ListMinus, "remove", "Removing a row from", "List", any_list, "$list"),
    trigger!("It is a way to take an entry", Library, "take", "Taking an entry for", "List", any_list, "$list"),
    Kind { name: "Every so often", icon: Icon::Clock, marks: &["every"], says: &[("Every", "every"), ("in order", "order")],
        usual: &[key("every", "Interval", "", Formula)], rare: &[ORDER], new: r#"{"every": 1}"# },
    trigger!("A timer runs out", Timer, "timeout", "The end of the timer", "Timer", offers::timers, "$timer", ORDER),
    trigger!("An event arrives", Bell, "event", "Being sent", "Event", events, "$event", ORDER),
    trigger!("An event is sent", Send, "sent", "Sending", "Event", events, "$event", ORDER),
    trigger!("An effect is gained", Sparkles, "gain", "Gaining an effect in", "List", effects, "$effects", ORDER),
    trigger!("An effect runs out", Hourglass, "expire", "An effect running out in", "List", effects, "$effects", ORDER),
    trigger!("An effect is dispelled", Eraser, "dispel", "An effect dispelled in", "List", effects, "$effects", ORDER),
    trigger!("An ability is begun", Play, "start", "Beginning", "Ability", offers::abilities, "$ability", ORDER),
    trigger!("An ability is finished", Check, "finish", "Finishing", "Ability", offers::abilities, "$ability", ORDER),
    trigger!("An ability is interrupted", ZapOff, "interrupt", "The interruption of", "Ability", offers::abilities, "$ability", ORDER),
];

fn any_field(form: &SpecForm) -> Offered {
    offers::fields_and_tags(form, |field| field.kind != FieldKind::Container)
}

fn any_list(form: &SpecForm) -> Offered {
    offers::fields_and_tags(form, |field| field.kind == FieldKind::List)
}

fn choosers(form: &SpecForm) -> Offered {
    offers::fields_and_tags(form, |field| matches!(field.kind, FieldKind::Option | FieldKind::Package))
}

fn chosen(form: &SpecForm) -> Offered {
    let fields = form.state.program().fields_named(&form.written("choose")).unwrap_or_default();
    fields.first().map(|&field| offers::options(form, field)).unwrap_or_default()
}

fn kept(form: &SpecForm) -> Offered {
    offers::fields(form, |field| field.list.is_none() && (field.kind.has_value() || field.kind == FieldKind::List))
}

fn actions(form: &SpecForm) -> Offered {
    offers::declared(form, "actions")
}

fn events(form: &SpecForm) -> Offered {
    offers::declared(form, "events")
}

fn effects(form: &SpecForm) -> Offered {
    offers::declared(form, "effects")
}

/// The names under `key` in that item of `list` which the step's `verb` names.
fn names(form: &SpecForm, verb: &str, list: &str, key: &str) -> Offered {
    let (items, id) = (form.state.program().template.json(&Part::Behaviour).member(list), form.written(verb));
    let item = items.into_iter().flat_map(Json::as_list).find(|item| item.id().is_some_and(|own| same_text(own, &id)));
    let members = item.and_then(|item| item.get(key)).into_iter().flat_map(Json::members);
    members.map(|member| offers::named(&member.key, Some(&member.key))).collect()
}

fn taken(form: &SpecForm) -> Offered {
    names(form, "do", "actions", "takes")
}

fn carried(form: &SpecForm) -> Offered {
    names(form, "send", "events", "values")
}

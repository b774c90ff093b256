//! What packages, rows and options bring along: prerequisites, grants, choices and modifiers.

use egui::Ui;

use super::{Control::*, Held, KIND, Key, Kind, SpecForm, key, offers};
use crate::app::theme::Icon;

pub const MODIFIERS: Key = key("modifiers", "Modifiers", "", Modifiers);
pub const REQUIRES: Key =
    key("requires", "Prerequisites", "What a character should have first.", Cards("Prerequisite", &REQUIREMENT));
pub const GRANTS: Key = key("grants", "Grants", "Library entries that come with it.", Cards("Grant", &GRANT));
pub const CHOICES: Key = key("choices", "Choices", "What the player picks on taking it.", Cards("Choice", &CHOICE));
pub const WITH: Key = key("with", "Only with", "Any package", Among(offers::packages));
const OPTIONS: Key = key("options", "Options", "What can be picked.", Cards("Option", &OPTION));

static REQUIREMENT: [Kind; 1] = [Kind {
    icon: Icon::ShieldCheck,
    says: &[("Needs", "when"), ("—", "reason")],
    usual: &[key("when", "Condition", "", Formula), key("reason", "In words", "What the player reads", Text)],
    new: r#"{"when": "true"}"#,
    ..KIND
}];

static GRANT: [Kind; 1] = [Kind {
    icon: Icon::Gift,
    says: &[("", "entry"), ("in", "list")],
    usual: &[
        key("list", "List", "", Among(offers::lists)),
        key("entry", "Entry", "", Among(offers::entries)),
        key("when", "When", "Always", Formula),
    ],
    rare: &[
        key("values", "Values", "Replace a value…", Map(Some(offers::columns), Held::Cell)),
        key("id", "Row id", "That of the entry", Message),
    ],
    new: r#"{"list": "$stocked", "entry": "$entry"}"#,
    ..KIND
}];

static CHOICE: [Kind; 1] = [Kind {
    icon: Icon::ListChecks,
    says: &[("", "label"), ("as", "id"), ("pick", "count"), ("from", "from"), ("of", "options")],
    usual: &[
        key("label", "Label", "What the player is asked", Title),
        key("id", "Id", "Formulas read the pick by this", Id),
        key("count", "How many", "1", Formula),
        key("from", "From", "Its own options", Among(offers::tags_and_lists)),
        OPTIONS,
    ],
    new: r#"{"id": "$new_choice", "options": ["new_option"]}"#,
    ..KIND
}];

static OPTION: [Kind; 1] = [Kind {
    icon: Icon::CircleDot,
    says: &[("", "label"), ("", "id")],
    usual: &[key("label", "Label", "Made from the id", Title), key("id", "Id", "Characters store this", Id)],
    rare: &[WITH, MODIFIERS, GRANTS, REQUIRES],
    new: r#"{"id": "$new_option"}"#,
    ..KIND
}];

/// A row inside an entry, or one that a step adds.
pub static ROW: [Kind; 1] = [Kind {
    name: "Row",
    icon: Icon::Rows3,
    says: &[("", "name"), ("entry", "entry"), ("with", "values")],
    usual: &[
        key("entry", "Entry", "None: it stands alone", Among(offers::entries)),
        key("name", "Name", "That of the entry", Text),
        key("values", "Values", "Give a value…", Map(Some(offers::columns), Held::Cell)),
    ],
    rare: &[
        key("id", "Id", "Made from the name", Message),
        key("tags", "Tags", "Separated by commas", Words),
        key("active", "Starts", "Active", Flag(true)),
        MODIFIERS,
        GRANTS,
        CHOICES,
        key("rows", "Inner rows", "Rows that are added inside it.", Rows),
    ],
    new: r#"{"name": "New row"}"#,
    ..KIND
}];

impl SpecForm<'_> {
    /// The options of an option field, under a heading.
    pub fn options(&mut self, ui: &mut Ui) {
        self.key(ui, &OPTIONS);
    }
}

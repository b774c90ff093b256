//! Forms as data: a kind of object lists its keys, and each key says which control edits it.

use egui::{AtomExt as _, Button, RichText, Ui};

use super::{Line, SpecForm, form_line, line, offers::Offers, values::Held, written};
use crate::{
    app::{
        theme::{self, Icon, tokens},
        widgets::section,
    },
    model::{Json, first_words},
};

pub struct Kind {
    /// In plain words, with a capital.
    pub name: &'static str,
    pub icon: Icon,
    /// An object that has all these keys is of this kind, unless it is of an earlier one.
    pub marks: &'static [&'static str],
    /// Its summary: some words before each of these keys that it has.
    pub says: &'static [(&'static str, &'static str)],
    pub usual: &'static [Key],
    /// Behind "More", unless they are given.
    pub rare: &'static [Key],
    /// The JSON of a new one; see [`SpecForm::fresh`].
    pub new: &'static str,
}

/// What a kind leaves unsaid.
pub const KIND: Kind = Kind { name: "", icon: Icon::Box, marks: &[], says: &[], usual: &[], rare: &[], new: "{}" };

#[derive(Clone, Copy)]
pub struct Key {
    pub line: Line<'static>,
    pub control: Control,
}

pub const fn key(key: &'static str, label: &'static str, hint: &'static str, control: Control) -> Key {
    Key { line: line(key, label, hint), control }
}

#[derive(Clone, Copy)]
pub enum Control {
    /// Words that nothing else depends on.
    Text,
    /// Words that may be at fault, such as those with `{formulas}`.
    Message,
    Formula,
    /// What people call the object. Its id outlasts a change to this.
    Title,
    /// What the template calls the object.
    Id,
    /// A name that formulas use. It may be changed ahead of them.
    Name,
    Number,
    Words,
    /// One path, or several with commas.
    Paths,
    /// Plain values with commas.
    Values,
    /// With what it is unless given.
    Flag(bool),
    Pick(&'static [(&'static str, &'static str)]),
    Among(Offers),
    Several(Offers),
    /// An object whose keys are picked from these offers, or else typed.
    Map(Option<Offers>, Held),
    /// The values of a row: a line for each column of its list.
    Columns,
    /// A list of objects, each of one of these kinds, and what one is called.
    Cards(&'static str, &'static [Kind]),
    /// An object that may be left out.
    Object(&'static Kind),
    /// The rows inside a row.
    Rows,
    Modifiers,
    /// The step editor draws these two, as branches.
    Steps,
    Bands,
    /// It only says what kind of object this is.
    Mark,
}

impl Kind {
    pub fn of<'k>(kinds: &'k [Self], json: &Json) -> Option<&'k Self> {
        kinds.iter().find(|kind| kind.marks.iter().all(|mark| json.get(mark).is_some_and(|value| !value.is_null())))
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + use<> {
        self.usual.iter().chain(self.rare)
    }

    /// One line, with the values in backticks. Any condition comes last.
    pub fn summary(&self, json: &Json) -> String {
        let say = |&(words, key): &(&str, &str)| {
            let value = json.member(key)?;
            let is_mark = self.keys().any(|own| own.line.key == key && matches!(own.control, Control::Mark));
            let value = if is_mark { String::new() } else { format!("`{}`", brief(value).replace('`', "'")) };
            Some(format!("{words} {value}").trim().to_owned())
        };
        let when = self.says.iter().all(|(_, key)| *key != "when").then_some(&("when", "when"));
        self.says.iter().chain(when).filter_map(say).collect::<Vec<_>>().join(" ")
    }
}

fn brief(json: &Json) -> String {
    let item = |item: &Json| written(["label", "name", "id"].iter().find_map(|key| item.get(key)).unwrap_or(item));
    let members = json.members().iter().map(|member| format!("{}: {}", *member.key, written(&member.value)));
    let parts: Vec<_> = json.items().iter().map(item).chain(members).collect();
    first_words(&if parts.is_empty() { written(json) } else { parts.join(", ") }, 160)
}

impl SpecForm<'_> {
    /// All the lines of an object. A key that its kind does not know gets a plain box.
    pub fn kind(&mut self, ui: &mut Ui, kind: &Kind) {
        let (json, id) = (self.json(), ui.make_persistent_id(("more", &self.at)));
        let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
        // Nearly everything has an id, and it is seldom of interest.
        let is_given = |key: &Key| json.member(key.line.key).is_some() && !matches!(key.control, Control::Id);
        let mut shown: Vec<_> =
            kind.usual.iter().chain(kind.rare.iter().filter(|key| is_open || is_given(key))).collect();
        shown.sort_by_key(|key| key.control.is_section());
        let (lines, sections) = shown.split_at(shown.partition_point(|key| !key.control.is_section()));

        lines.iter().for_each(|key| self.key(ui, key));
        for member in json.members().iter().filter(|member| kind.keys().all(|key| *key.line.key != **member.key)) {
            self.plain(ui, line(&member.key, &member.key, ""));
        }
        sections.iter().for_each(|key| self.key(ui, key));

        let hidden: Vec<_> = kind.rare.iter().filter(|key| !is_given(key)).map(|key| key.line.label).collect();
        if !hidden.is_empty() && more(ui, is_open, &hidden, &self.subject) {
            ui.data_mut(|data| data.insert_temp(id, !is_open));
        }
    }

    pub fn key(&mut self, ui: &mut Ui, &Key { line, control }: &Key) {
        ui.push_id(line.key, |ui| match control {
            Control::Text => self.untried(ui, line),
            Control::Message => self.text(ui, line),
            Control::Formula => self.formula(ui, line),
            Control::Title => self.title(ui, line),
            Control::Id => self.id(ui, line),
            Control::Name => self.result_name(ui, line),
            Control::Number => self.number(ui, line),
            Control::Words => self.words(ui, line),
            Control::Paths => self.values(ui, line, true),
            Control::Values => self.values(ui, line, false),
            Control::Flag(usual) => self.flag(ui, line, usual),
            Control::Pick(choices) => self.pick(ui, line, choices),
            Control::Among(offers) => self.pick(ui, line, &offers(self)),
            Control::Several(offers) => self.several(ui, line, offers),
            Control::Map(names, held) => form_line(ui, line.label, |ui| self.map(ui, line, names, held)),
            Control::Columns => self.columns(ui, line),
            Control::Cards(noun, kinds) => self.cards(ui, line, noun, kinds),
            Control::Rows => self.cards(ui, line, "Inner row", &super::kit::ROW),
            Control::Object(kind) => self.object(ui, line, kind),
            Control::Modifiers => {
                section(ui, line.label);
                self.modifiers(ui);
            }
            Control::Steps | Control::Bands | Control::Mark => {}
        });
    }
}

impl Control {
    /// It has a heading of its own, and so comes after the plain lines.
    fn is_section(self) -> bool {
        matches!(self, Self::Columns | Self::Cards(..) | Self::Object(_) | Self::Rows | Self::Modifiers)
    }
}

/// True when clicked.
fn more(ui: &mut Ui, is_open: bool, hidden: &[&str], subject: &str) -> bool {
    let (icon, text, name) = match is_open {
        true => (Icon::ChevronUp, "Less".to_owned(), format!("Less of {subject}")),
        false => {
            (Icon::ChevronDown, format!("More: {}", hidden.join(", ").to_lowercase()), format!("More of {subject}"))
        }
    };
    let color = tokens(ui).accent;
    // Left to itself, egui would shorten the icon, and the words would widen the pane.
    let button =
        Button::new((theme::icon(icon).color(color), RichText::new(text).size(12.0).color(color).atom_shrink(true)));
    ui.add(button.frame_when_inactive(false).truncate()).accessible_name(name).clicked()
}

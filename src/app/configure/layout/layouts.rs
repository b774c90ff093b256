//! A template's several layouts: switching, making, renaming and deleting them.

use egui::{Button, Key, Popup, RichText, TextEdit, Ui, vec2};
use serde_json::json;

use super::{LayoutEditor, Step};
use crate::{
    app::{
        bar::{item, layout_title, roomy},
        command::Command,
        execute::Wish,
        forms::FormFile,
        prompt::{Verdict, body, buttons, focus_first, heading, modal},
        theme::{self, Icon, tokens},
        widgets::left_by,
    },
    bundle::{Amendment, Part},
    engine::{Edit, State},
    formula::same_text,
    layout::{Draft, Presentation},
    model::{Json, JsonPath, first_words, numbered},
};

/// A layout that waits for its name.
pub struct Naming {
    purpose: Purpose,
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Flowing,
    Fixed,
    Boundless,
    Duplicate,
    Rename,
}

impl Purpose {
    const ALL: [Self; 5] = [Self::Flowing, Self::Fixed, Self::Boundless, Self::Duplicate, Self::Rename];

    /// Its title, what it is for, and the name that it suggests.
    fn words(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Self::Flowing => (
                "New flowing layout",
                "Rows and columns that fit any window and paper. It starts with every field.",
                Some("sheet"),
            ),
            Self::Fixed => (
                "New fixed page",
                "Boxes stay where you put them, and print page for page. Fields wait under the page until you place them.",
                Some("page"),
            ),
            Self::Boundless => (
                "New boundless canvas",
                "It grows with what you put on it, and is fitted or tiled on paper. Fields wait under it until you place them.",
                Some("canvas"),
            ),
            Self::Duplicate => ("Duplicate the layout", "The copy is shown, and this one stays as it is.", None),
            Self::Rename => {
                ("Rename the layout", "Other characters that ask for it by its old name have to choose it again.", None)
            }
        }
    }
}

impl LayoutEditor {
    fn shown_name(&self) -> &str {
        self.name.as_deref().unwrap_or(Draft::DERIVED_LAYOUT)
    }

    pub(super) fn layouts_menu(&mut self, ui: &mut Ui, state: &State, wishes: &mut Vec<Wish>) {
        let (current, usual) = (self.shown_name().to_owned(), usual(state));
        let arrow = theme::icon(Icon::ChevronDown).size(13.0).color(tokens(ui).text_faint);
        let face = (
            theme::icon(Icon::LayoutTemplate).color(tokens(ui).text_soft),
            first_words(&layout_title(state, &current), 16),
            arrow,
        );
        let button = ui.add(Button::new(face)).accessible_name("Layouts");
        let contents = |ui: &mut Ui| {
            for name in Presentation::layouts(state.program()) {
                if item(
                    ui,
                    &layout_title(state, name),
                    if same_text(name, usual) { "usual" } else { "" },
                    name == current,
                )
                .clicked()
                {
                    wishes.push(Wish::Layout(name.to_owned()));
                }
            }
            let is_written = self.name.is_some();
            let offer = |ui: &mut Ui, name: &str, is_enabled| {
                ui.add_enabled_ui(is_enabled, |ui| item(ui, name, "", false)).inner.clicked()
            };
            for purpose in Purpose::ALL {
                let (name, _, suggested) = purpose.words();
                if purpose == Purpose::Duplicate && offer(ui, FormFile::Layout.label(), true) {
                    wishes.push(Wish::Command(Command::Form(FormFile::Layout)));
                }
                if matches!(purpose, Purpose::Flowing | Purpose::Duplicate) {
                    ui.separator();
                }
                if offer(ui, &format!("{name}…"), is_written || purpose != Purpose::Rename) {
                    let text = if purpose == Purpose::Rename {
                        current.clone()
                    } else {
                        free_name(state, suggested.unwrap_or(&current))
                    };
                    self.naming = Some(Naming { purpose, text });
                }
            }
            if offer(ui, "Make it the usual layout", !same_text(&current, usual)) {
                self.step(format!("Make {current} the usual layout"), showing(state, &current, &current, Vec::new()));
            }
            if offer(ui, "Delete the layout", is_written) {
                let other = Presentation::layouts(state.program())
                    .find(|name| *name != current)
                    .unwrap_or(Draft::DERIVED_LAYOUT);
                let next = if same_text(&current, usual) { other } else { usual };
                self.step(
                    format!("Delete the layout {current}"),
                    showing(state, next, next, vec![whole(&current, None)]),
                );
            }
        };
        Popup::menu(&button).show(|ui| roomy(ui, 230.0, contents));
    }

    pub(super) fn step(&mut self, title: String, edit: Edit) {
        self.steps.push(Step { title, edit, picked: Some(Vec::new()) });
    }

    pub(super) fn ask_for_name(&mut self, ui: &Ui, state: &State) {
        let Some(mut naming) = self.naming.take() else { return };
        let ((title, purpose, _), is_renaming) = (naming.purpose.words(), naming.purpose == Purpose::Rename);
        let verdict = modal(ui, "layout name", vec2(400.0, 220.0), |ui| {
            heading(ui, title);
            body(ui, purpose);
            ui.add_space(6.0);
            let mut input = TextEdit::singleline(&mut naming.text).desired_width(f32::INFINITY).show(ui);
            let response = (*input.response).clone().accessible_name("Layout name");
            let is_entered = left_by(ui, &response, Key::Enter);
            let had_focus = response.has_focus();
            focus_first(ui, &response);
            if !had_focus && response.has_focus() {
                let ends = [0, naming.text.chars().count()].map(egui::text::CCursor::new);
                input.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
                input.state.store(ui.ctx(), response.id);
            }
            let objection = objection(state, naming.text.trim());
            let is_unchanged = is_renaming && naming.text.trim() == self.shown_name();
            if let Some(objection) = objection.filter(|_| !is_unchanged) {
                ui.label(RichText::new(objection).size(12.0).color(tokens(ui).error));
            }
            match buttons(ui, if is_renaming { "Rename" } else { "Create" }, &[("Cancel", Verdict::Cancel)])
                .or(is_entered.then_some(Verdict::Yes))
            {
                Some(Verdict::Yes) if is_unchanged => Some(Verdict::Cancel),
                Some(Verdict::Yes) if objection.is_some() => None,
                verdict => verdict,
            }
        });
        match verdict {
            Some(Verdict::Yes) => self.step(title.to_owned(), self.named(state, naming.purpose, naming.text.trim())),
            Some(_) => {}
            None => self.naming = Some(naming),
        }
    }

    fn named(&self, state: &State, purpose: Purpose, name: &str) -> Edit {
        let json = match purpose {
            Purpose::Flowing => Presentation::derived_draft(state.program()).json,
            Purpose::Fixed => json!({"children": [{"page": "letter", "children": []}]}).into(),
            Purpose::Boundless => json!({"children": [{"page": "boundless", "children": []}]}).into(),
            Purpose::Duplicate | Purpose::Rename => {
                // Its old title would hide the new name.
                let mut tree = self.tree.clone();
                tree.set("name", None);
                tree.written().0
            }
        };
        let (mut amendments, mut usual) = (vec![whole(name, Some(json))], usual(state));
        if matches!(purpose, Purpose::Duplicate | Purpose::Rename) {
            let (from, to) = (Part::Layout(self.shown_name().to_owned()), Part::Layout(name.to_owned()));
            amendments.insert(0, Amendment::Copy { from, to });
        }
        if purpose == Purpose::Rename {
            amendments.push(whole(self.shown_name(), None));
        }
        // A template's first layout is the usual one.
        if state.program().template.layouts.is_empty()
            || purpose == Purpose::Rename && same_text(usual, self.shown_name())
        {
            usual = name;
        }
        showing(state, name, usual, amendments)
    }
}

fn objection(state: &State, name: &str) -> Option<&'static str> {
    if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter)) {
        return Some("Use letters, digits, spaces, - and _.");
    }
    is_taken(state, name).then_some("There is a layout of this name already.")
}

fn is_taken(state: &State, name: &str) -> bool {
    Presentation::layouts(state.program()).any(|other| same_text(other, name))
}

pub fn free_name(state: &State, stem: &str) -> String {
    let mut names = numbered(stem, ' ');
    names.find(|name| !is_taken(state, name)).unwrap_or_default()
}

fn usual(state: &State) -> &str {
    let asked = state.program().template.head.layout.as_deref();
    asked.or_else(|| Presentation::layouts(state.program()).next()).unwrap_or_default()
}

pub(super) fn whole(name: &str, value: Option<Json>) -> Amendment {
    Amendment::Put { part: Part::Layout(name.to_owned()), at: JsonPath::default(), value }
}

/// Amendments that write the derived layout out under a name. That takes its place.
pub fn writing_out(state: &State, name: &str, amendments: Vec<Amendment>) -> Edit {
    let usual = usual(state);
    showing(state, name, if same_text(usual, Draft::DERIVED_LAYOUT) { name } else { usual }, amendments)
}

/// Amendments after which the sheet is shown in one layout, and the template's usual one is another or the same.
fn showing(state: &State, shown: &str, usual: &str, mut amendments: Vec<Amendment>) -> Edit {
    let template = &state.program().template;
    // Unless it is named, the usual layout is the first by name, which one more or less may change.
    let is_plain = template.layouts.is_empty() && template.head.layout.is_none();
    if !is_plain && template.head.layout.as_deref() != Some(usual) {
        amendments.push(Amendment::Put { part: Part::Head, at: JsonPath::of("layout"), value: Some(usual.into()) });
    }
    let layout = (!same_text(shown, usual)).then(|| shown.to_owned());
    let skin = state.skin().filter(|skin| Some(*skin) != template.head.skin.as_deref()).map(str::to_owned);
    Edit::Batch(vec![Edit::Amend(amendments), Edit::Present { layout, skin }])
}

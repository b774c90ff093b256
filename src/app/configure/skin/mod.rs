//! The skin desk: a gallery of skins, and the colours, fonts and style rules of the chosen one.
//!
//! A skin is judged by eye, so its controls are dragged rather than typed in. While the pointer is down, a change
//! is only tried on the sheet; letting go makes it one step of the history.

mod colors;
mod controls;
mod fonts;
mod gallery;
mod header;
mod picker;
mod restyling;
mod rule;
mod selectors;
mod words;

use std::sync::Arc;

use egui::{Frame, Margin, Panel, ScrollArea, Ui};
use indexmap::IndexSet;

use crate::{
    app::{
        execute::Wish,
        files::Purpose,
        tab::{Request, Tab},
        theme::tokens,
        widgets::{problem, segments},
    },
    bundle::Loaded,
    engine::{Program, State},
    layout::{Layouter, Skin, skin::Faint},
    model::{Json, JsonPath, JsonStep},
};
use restyling::Change;
pub use restyling::Restyling;

#[derive(Default)]
pub struct SkinDesk {
    page: Page,
    worn: Option<Worn>,
    /// What is being dragged, and the skin that it would make.
    trial: Option<(Vec<Change>, Outfit)>,
    /// Made when it is first needed, as it has to find the computer's fonts.
    layouter: Option<Layouter>,
    gallery: gallery::Gallery,
    styles: selectors::Styles,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Gallery,
    Colors,
    Fonts,
    Styles,
}

/// The sheet's skin, until the template or the choice changes.
struct Worn {
    program: Arc<Program>,
    name: String,
    outfit: Loaded<Outfit>,
}

/// A style file, and what it comes to.
struct Outfit {
    style: Json,
    skin: Arc<Skin>,
    faint: Vec<Faint>,
}

/// What a page shows, and what is changed on it in this frame.
struct Editor<'a> {
    style: &'a Json,
    skin: &'a Skin,
    changes: Vec<Change>,
}

pub fn show(ui: &mut Ui, tab: &mut Tab, _: &mut Vec<Request>, wishes: &mut Vec<Wish>) {
    let (id, selected) = (tab.id, tab.selected().map(|place| place.field));
    let (desk, state) = (&mut tab.inspector.skin, tab.document.state());
    if desk.styles.follow(state, selected) {
        desk.page = Page::Styles;
    }
    let worn = match desk.worn.take().filter(|worn| worn.is_of(state)) {
        Some(worn) => worn,
        None => Worn::of(state),
    };
    let trial = desk.trial.take();
    let outfit = trial.as_ref().map(|(_, outfit)| outfit).or(worn.outfit.as_ref().ok());
    let mut editor = outfit.map(Outfit::editor);

    let (pane, mut asked) = (Frame::new().fill(tokens(ui).surface), Vec::new());
    let inset = pane.inner_margin(Margin::symmetric(12, 8));
    let widest = (ui.available_width() * 0.5).max(340.0);
    Panel::right("skin desk").frame(pane).default_size(368.0).size_range(340.0..=widest).show(ui, |ui| {
        ui.push_id(id, |ui| {
            inset.show(ui, |ui| {
                header::show(ui, state, &worn.name, &mut asked);
                let width = ((ui.available_width() - 4.0) / 4.0).floor();
                desk.page = segments(ui, desk.page, &Page::ALL, width).unwrap_or(desk.page);
            });
            // At the bottom and always there, so that a new warning neither moves nor renumbers what is being dragged.
            if let Some(outfit) = outfit {
                let frame = if outfit.faint.is_empty() { inset } else { inset.fill(tokens(ui).warning_wash) };
                Panel::bottom("contrast").frame(frame).show(ui, |ui| colors::warnings(ui, &outfit.skin, &outfit.faint));
            }
            ScrollArea::vertical().id_salt(desk.page as u8).auto_shrink(false).show(ui, |ui| {
                inset.show(ui, |ui| {
                    worn.outfit.as_ref().err().into_iter().for_each(|error| problem(ui, error));
                    let layouter = desk.layouter.get_or_insert_default();
                    match (desk.page, &mut editor) {
                        (Page::Gallery, _) | (_, None) => {
                            asked.extend(desk.gallery.show(ui, state, &worn.name, layouter).map(Wish::Skin));
                        }
                        (Page::Colors, Some(editor)) => editor.colors(ui),
                        (Page::Fonts, Some(editor)) => editor.fonts(ui),
                        (Page::Styles, Some(editor)) => {
                            // Not the trial's rules, as a new one could move what is being dragged.
                            worn.outfit.iter().for_each(|own| desk.styles.show(ui, state, layouter, &own.editor()));
                            let rule = desk.styles.rule();
                            if editor.rule(ui, rule, desk.styles.example().as_ref()) {
                                asked.push(Wish::Ask(Purpose::SkinPicture(id, rule.to_owned())));
                            }
                        }
                    }
                });
            });
        });
    });

    let changes = editor.map(|editor| editor.changes).unwrap_or_default();
    desk.trial = worn.tried(trial, changes);
    tab.view.trial_skin = desk.trial.as_ref().map(|(_, outfit)| outfit.skin.clone());
    if let Some((changes, outfit)) = desk.trial.take_if(|_| !ui.input(|input| input.pointer.any_down())) {
        if worn.outfit.as_ref().is_ok_and(|old| old.style != outfit.style) {
            let title = changes.last().map(|change| change.title.clone()).unwrap_or_default();
            wishes.push(Wish::Restyle(title, Restyling::Changes(changes)));
        }
        ui.ctx().request_repaint();
    }
    wishes.append(&mut asked);
    desk.worn = Some(worn);
}

impl SkinDesk {
    /// Shows the page, and the rule, that holds this place of the style file.
    pub fn reveal(&mut self, at: &JsonPath) {
        match &at.0[..] {
            [JsonStep::Key(key), JsonStep::Key(rule), ..] if &**key == "styles" => {
                self.page = Page::Styles;
                self.styles.choose(rule);
            }
            [JsonStep::Key(key), ..] if &**key == "colors" => self.page = Page::Colors,
            [JsonStep::Key(key), ..] if &**key == "fonts" => self.page = Page::Fonts,
            _ => {}
        }
    }
}

impl Page {
    const ALL: [(Self, &str); 4] =
        [(Self::Gallery, "Gallery"), (Self::Colors, "Colours"), (Self::Fonts, "Fonts"), (Self::Styles, "Styles")];
}

/// The name of the skin that a sheet asks for.
fn chosen(state: &State) -> &str {
    state.skin().unwrap_or(Skin::DEFAULT)
}

impl Worn {
    fn of(state: &State) -> Self {
        let name = chosen(state);
        let load = || Ok(Outfit::new(Skin::files(state, name)?.style, Skin::named(state, name, &mut Vec::new())?));
        Self { program: state.program().clone(), name: name.to_owned(), outfit: load() }
    }

    fn is_of(&self, state: &State) -> bool {
        Arc::ptr_eq(&self.program, state.program()) && self.name == chosen(state)
    }

    /// A trial with further changes.
    fn tried(&self, trial: Option<(Vec<Change>, Outfit)>, new: Vec<Change>) -> Option<(Vec<Change>, Outfit)> {
        let (Ok(own), false) = (&self.outfit, new.is_empty()) else { return trial };
        let mut changes = trial.map(|(changes, _)| changes).unwrap_or_default();
        changes.retain(|old| new.iter().all(|new| new.at != old.at));
        changes.extend(new);
        let mut style = own.style.clone();
        changes.iter().for_each(|change| change.make(&mut style));
        let skin = own.skin.restyled(&style);
        Some((changes, Outfit::new(style, skin)))
    }
}

impl Outfit {
    fn new(style: Json, skin: Skin) -> Self {
        Self { style, faint: skin.faint_text(), skin: skin.into() }
    }

    fn editor(&self) -> Editor<'_> {
        Editor { style: &self.style, skin: &self.skin, changes: Vec::new() }
    }
}

impl<'a> Editor<'a> {
    /// What the skin's own file says.
    fn own(&self, at: &JsonPath) -> Option<&'a Json> {
        self.style.find(at).filter(|json| !json.is_null())
    }

    /// The names under `colors`, `fonts` or `styles`, with those that every skin starts from.
    fn names(&self, section: &str) -> IndexSet<&'a str> {
        let members = [Skin::base(), self.style].into_iter().filter_map(|file| file.get(section));
        members.flat_map(Json::members).map(|member| &**member.key).collect()
    }

    /// Whether a style rule names this colour or font.
    fn uses(&self, name: &str) -> bool {
        let rules = self.style.get("styles").into_iter().flat_map(Json::members);
        rules.flat_map(|rule| rule.value.members()).any(|key| key.value.as_text() == Some(name))
    }

    fn put(&mut self, title: String, at: JsonPath, value: Option<Json>) {
        self.changes.push(Change { title, at, value });
    }
}

//! The choices that packages and rows ask for, made and still to be made.

use egui::{Button, Label, RichText, Stroke, TextEdit, Ui};
use rustc_hash::{FxHashMap, FxHashSet};

use super::library::{Shelf, shelves};
use crate::{
    app::{
        selection::Bookmark,
        tab::Request,
        theme::{self, Icon, strong_font, tokens},
        widgets::{button, empty, glyph, note, section},
    },
    engine::{Edit, Name, Offer, OpenChoice, Requirement, State, matching},
};

/// A choice among more than this has a search box, and shows this many until it is used.
const MOST_OFFERS: usize = 24;

type ChoiceKey = (Bookmark, Name);

#[derive(Default)]
pub struct Choices {
    revision: Option<u64>,
    all: Vec<(ChoiceKey, OpenChoice)>,
    /// The blank package fields for which the sheet qualifies. Only found while the page is shown.
    blanks: Option<Vec<Shelf>>,
    /// Those that have been open since the page was turned to. They stay on top, and do not jump away when made.
    on_top: FxHashSet<ChoiceKey>,
    searches: FxHashMap<ChoiceKey, String>,
    /// The first offer is to get the keyboard.
    pub wants_focus: bool,
}

impl Choices {
    pub fn refresh(&mut self, state: &State, is_shown: bool) {
        if self.revision.replace(state.revision()) != Some(state.revision()) {
            let keyed = |choice: OpenChoice| ((Bookmark::new(state, choice.holder), choice.id.clone()), choice);
            (self.all, self.blanks) = (state.choices().into_iter().map(keyed).collect(), None);
        }
        if !is_shown {
            self.on_top.clear();
        }
    }

    pub fn to_do(&self) -> usize {
        self.all.iter().filter(|(_, choice)| !choice.is_complete()).count()
    }

    /// Returns the package field whose library is wanted.
    pub fn show(&mut self, ui: &mut Ui, state: &State, requests: &mut Vec<Request>) -> Option<Bookmark> {
        let mut wants_focus = std::mem::take(&mut self.wants_focus);
        let is_blank = |shelf: &Shelf| {
            let is_due = || state.is_active(shelf.place) && state.offers(shelf.place).iter().any(Offer::is_qualified);
            !shelf.is_list && shelf.held(state).is_empty() && is_due()
        };
        let blanks = self.blanks.get_or_insert_with(|| shelves(state).into_iter().filter(is_blank).collect());
        if self.all.is_empty() && blanks.is_empty() {
            let advice = "When something on the sheet leaves you a choice, it is listed here.";
            empty(ui, Icon::ListChecks, "Nothing to choose", advice);
            return None;
        }
        ui.add_space(-12.0);
        let wanted = blank_packages(ui, state, blanks);
        self.on_top.extend(self.all.iter().filter(|(_, choice)| !choice.is_complete()).map(|(key, _)| key.clone()));
        for (title, is_on_top) in [("To choose", true), ("Chosen", false)] {
            let group = self.all.iter().filter(|(key, _)| self.on_top.contains(key) == is_on_top);
            for (index, (key, choice)) in group.enumerate() {
                if index == 0 {
                    section(ui, title);
                }
                let search = self.searches.entry(key.clone()).or_default();
                ui.push_id(key, |ui| one(ui, choice, is_on_top, search, &mut wants_focus, requests));
                ui.add_space(8.0);
            }
        }
        wanted
    }
}

fn blank_packages(ui: &mut Ui, state: &State, blanks: &[Shelf]) -> Option<Bookmark> {
    if blanks.is_empty() {
        return None;
    }
    section(ui, "Still blank");
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let mut offer = |shelf: &Shelf| {
            button(ui, Icon::LibraryBig, &shelf.label).accessible_name(format!("Browse {}", shelf.label)).clicked()
        };
        blanks.iter().filter(|shelf| offer(shelf)).last().map(|shelf| Bookmark::new(state, shelf.place))
    };
    ui.horizontal_wrapped(buttons).inner
}

fn one(
    ui: &mut Ui,
    choice: &OpenChoice,
    is_on_top: bool,
    search: &mut String,
    wants_focus: &mut bool,
    requests: &mut Vec<Request>,
) {
    let tokens = tokens(ui);
    let (icon, color) =
        if choice.is_complete() { (Icon::CircleCheck, tokens.good) } else { (Icon::CircleDashed, tokens.warning) };
    ui.horizontal_top(|ui| {
        glyph(ui, icon, 15.0, color);
        ui.vertical(|ui| {
            ui.add(Label::new(RichText::new(&choice.label).font(strong_font(13.0))).wrap());
            note(ui, &format!("{} · {} of {} chosen", choice.owner, choice.picked.len(), choice.count));
            let is_long = choice.offers.len() > MOST_OFFERS;
            // A finished choice shows only its picks; dropping one brings the rest back.
            let shown = if choice.is_complete() && (choice.count > 1 || is_long || !is_on_top) {
                choice.picked.iter().collect()
            } else if is_long {
                searched(ui, choice, search, requests)
            } else {
                choice.offers.iter().collect()
            };
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                for offer in &shown {
                    let chip = chip(ui, choice, offer);
                    if std::mem::take(wants_focus) {
                        chip.request_focus();
                    }
                    requests.extend(chip.clicked().then(|| toggle(choice, offer)));
                }
            });
            if is_long && !choice.is_complete() && shown.len() < choice.offers.len() {
                note(ui, &format!("{} of {} shown. Type to find the others.", shown.len(), choice.offers.len()));
            }
        });
    });
}

/// The picks, then the first offers that match. Enter takes the first of those.
fn searched<'a>(
    ui: &mut Ui,
    choice: &'a OpenChoice,
    search: &mut String,
    requests: &mut Vec<Request>,
) -> Vec<&'a Offer> {
    let edit = TextEdit::singleline(search).hint_text("Search").desired_width(f32::INFINITY).return_key(None);
    let input = ui.add(edit).accessible_name(format!("Search {}", choice.label));
    let others = choice.offers.iter().filter(|offer| !choice.picked.contains(offer));
    let matches = matching(others, search, |offer| [&offer.label, ""]);
    if input.has_focus() && !search.trim().is_empty() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        requests.extend(matches.first().map(|offer| toggle(choice, offer)).inspect(|_| search.clear()));
    }
    choice.picked.iter().chain(matches.into_iter().take(MOST_OFFERS)).collect()
}

fn chip(ui: &mut Ui, choice: &OpenChoice, offer: &Offer) -> egui::Response {
    let (tokens, is_picked) = (tokens(ui), choice.picked.contains(offer));
    let (text, name) = (RichText::new(&offer.label).size(12.0), format!("{}: {}", choice.label, offer.label));
    let lacks = Requirement::lacking(&offer.requirements);
    let button = match lacks {
        Some(_) => Button::new((theme::icon(Icon::TriangleAlert).size(12.0).color(tokens.warning), text)),
        None => Button::new(text),
    };
    let button = if is_picked { button.selected(true).stroke(Stroke::new(1.0, tokens.accent)) } else { button };
    let response = ui.add(button.wrap_mode(egui::TextWrapMode::Extend));
    // A pick has the accent's outline already.
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, 6.0, Stroke::new(1.5, tokens.text), egui::StrokeKind::Outside);
    }
    match lacks {
        Some(lacks) => response.accessible_name(format!("{name}. {lacks}")).on_hover_text(lacks),
        None => response.accessible_name(name),
    }
}

/// In a choice of one, a new pick takes the place of the old.
fn toggle(choice: &OpenChoice, offer: &Offer) -> Request {
    let kept = choice.picked.iter().filter(|picked| *picked != offer && choice.count > 1);
    let picks = kept.chain((!choice.picked.contains(offer)).then_some(offer)).map(|picked| picked.id.to_string());
    Request::Edit(Edit::Choose { holder: choice.holder, choice: choice.id.clone(), picks: picks.collect() })
}

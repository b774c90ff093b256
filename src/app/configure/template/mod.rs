//! The template desk: what the template says of itself, its layers, and the house rules that lie on top.

mod errands;
mod naming;
pub mod preview;
mod sharing;
mod swapping;

use std::sync::Arc;

use egui::{CentralPanel, Frame, Label, Margin, RichText, ScrollArea, Ui};
pub use errands::{Dialog, Errand, FileFor};

use super::{
    form::{SpecForm, card, line},
    where_kept,
};
use crate::{
    app::{
        bar::{layout_title, spelled},
        command::Command,
        execute::Wish,
        files::Purpose,
        tab::{Request, Tab, TabId},
        theme::{Icon, strong_font, tokens},
        widgets::{
            and_more, banner, button, empty, from_right, glyph, icon_button, note, primary_button, section, sentence,
            with_code,
        },
    },
    bundle::{HouseRule, Layer, Origin, Part, Piece},
    document::Document,
    engine::State,
    layout::{Presentation, Skin},
    model::{JsonPath, first_words},
};

const MOST_SHOWN: usize = 200;

#[derive(Default)]
pub struct TemplateDesk {
    facts: Option<Arc<Facts>>,
}

/// What takes reading files to tell.
struct Facts {
    revision: u64,
    /// One for each layer.
    titles: Vec<String>,
    rules: Vec<HouseRule>,
    pieces: Vec<Piece>,
    skins: Vec<String>,
    is_custom: bool,
}

impl Facts {
    fn of(document: &Document) -> Self {
        let template = document.template();
        Self {
            revision: document.state().revision(),
            titles: template.layers.iter().map(Layer::title).collect(),
            rules: template.house_rules(),
            pieces: document.pieces(),
            skins: Skin::offered(document.state()),
            is_custom: template.is_custom(),
        }
    }
}

pub fn show(ui: &mut Ui, tab: &mut Tab, requests: &mut Vec<Request>, wishes: &mut Vec<Wish>) {
    let (document, state) = (&tab.document, tab.document.state());
    let known = &mut tab.inspector.template.facts;
    known.take_if(|facts| facts.revision != state.revision());
    let facts = known.get_or_insert_with(|| Facts::of(document).into()).clone();
    let (drafts, subject) = (&mut tab.inspector.drafts, "Template".to_owned());
    let mut form = SpecForm { state, part: Part::Head, at: JsonPath::default(), subject, drafts, requests };
    CentralPanel::no_frame().frame(Frame::new().fill(tokens(ui).surface)).show(ui, |ui| {
        let area = ScrollArea::vertical().id_salt(("template", tab.id)).auto_shrink(false);
        area.content_margin(Margin::symmetric(24, 8)).show(ui, |ui| {
            ui.set_max_width(ui.available_width().min(1240.0));
            let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 32.0);
            ui.columns_const(|[left, right]| {
                (left.spacing_mut().item_spacing.x, right.spacing_mut().item_spacing.x) = (gap, gap);
                left.vertical(|ui| {
                    about(ui, &mut form, &facts);
                    layers(ui, document, &facts, wishes);
                });
                right.vertical(|ui| {
                    sharing(ui, document, &facts, wishes);
                    single_layers(ui, tab.id, &facts, wishes);
                    house_rules(ui, document, &facts, wishes);
                });
            });
        });
    });
}

fn about(ui: &mut Ui, form: &mut SpecForm, facts: &Facts) {
    let program = form.state.program().clone();
    let head = &program.template.head;
    let or = |inherited: &str, advice: &str| first_words(if inherited.is_empty() { advice } else { inherited }, 48);
    section(ui, "About this template");
    form.text(ui, line("name", "Name", &head.name));
    form.text(ui, line("description", "Description", &or(&head.description, "A sentence for the start page")));
    form.text(ui, line("version", "Version", "Such as 1.2; older sheets are offered the newer"));
    form.text(ui, line("attribution", "Credit", &or(&head.attribution, "Whose game it is; this is printed")));
    let choice = |name: &str| (name.to_owned(), layout_title(form.state, name));
    let layouts: Vec<_> = Presentation::layouts(&program).map(choice).collect();
    form.pick(ui, line("layout", "Usual layout", "The first one"), &layouts);
    let skins: Vec<_> = facts.skins.iter().map(|name| (name.clone(), spelled(name))).collect();
    form.pick(ui, line("skin", "Usual skin", "Automatic"), &skins);
}

fn layers(ui: &mut Ui, document: &Document, facts: &Facts, wishes: &mut Vec<Wish>) {
    let template = document.template();
    section(ui, "Layers, the topmost first");
    if template.amendable().is_none() && !template.has_own() {
        layer(ui, Icon::User, "This character's house rules", "None yet", true);
    }
    for (index, (own, title)) in template.layers.iter().zip(&facts.titles).enumerate().rev() {
        let (icon, title, place) = match &own.origin {
            Origin::Shipped(_) => (Icon::ScrollText, &**title, "Comes with Sheetwright".to_owned()),
            Origin::Folder(folder) => (Icon::Folder, &**title, folder.display().to_string()),
            Origin::Bundled(_) => (Icon::Package, &**title, "A copy that came inside the file".to_owned()),
            Origin::Character => (Icon::User, "This character's house rules", "Kept in its file".to_owned()),
        };
        layer(ui, icon, title, &place, template.amendable().unwrap_or(template.layers.len()) == index);
    }
    note(ui, &where_kept(document.state()));
    if document.has_unsaved_template() && button(ui, Icon::Save, "Save the template").clicked() {
        wishes.push(Wish::Template(Errand::SaveTemplate));
    }
}

fn layer(ui: &mut Ui, icon: Icon, title: &str, place: &str, takes_changes: bool) {
    let tokens = tokens(ui);
    card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal(|ui| {
            glyph(ui, icon, 16.0, if takes_changes { tokens.accent } else { tokens.text_faint });
            from_right(ui, |ui| {
                if takes_changes {
                    ui.label(RichText::new("Changes go here").font(strong_font(11.5)).color(tokens.accent));
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(title).font(strong_font(13.0))).truncate());
                });
            });
        });
        ui.add(Label::new(RichText::new(place).size(11.5).color(tokens.text_faint)).truncate());
    });
}

fn sharing(ui: &mut Ui, document: &Document, facts: &Facts, wishes: &mut Vec<Wish>) {
    let has_own = document.template().has_own();
    section(ui, "Share with the table");
    let advice = match (has_own, facts.is_custom) {
        (true, _) => "Only this character has these house rules. Give them a name, and others can use them.",
        (false, true) => "Players open the one file, or drop it on their window, to install and use this template.",
        (false, false) => "Every Sheetwright has this template. Change something, and you can share your house rules.",
    };
    banner(ui, if has_own { tokens(ui).accent_wash } else { tokens(ui).bar }, |ui| {
        ui.add(Label::new(RichText::new(advice).color(tokens(ui).text_soft)).wrap());
        if has_own {
            save_button(ui, wishes);
        } else if facts.is_custom {
            ui.horizontal_wrapped(|ui| {
                for (icon, command) in [(Icon::Send, Command::SendTemplate), (Icon::Users, Command::ApplyTemplate)] {
                    wishes.extend(button(ui, icon, command.label()).clicked().then_some(Wish::Command(command)));
                }
            });
        }
    });
}

pub fn save_button(ui: &mut Ui, wishes: &mut Vec<Wish>) {
    if primary_button(ui, Command::SaveHouseRules.label()).clicked() {
        wishes.push(Wish::Command(Command::SaveHouseRules));
    }
}

/// For the banner that says where changes are kept.
pub fn offer_to_save(ui: &mut Ui, state: &State, requests: &mut Vec<Request>) {
    if state.program().template.has_own() && button(ui, Icon::Save, "Save these as house rules…").clicked() {
        requests.push(Request::Command(Command::SaveHouseRules));
    }
}

fn single_layers(ui: &mut Ui, tab: TabId, facts: &Facts, wishes: &mut Vec<Wish>) {
    section(ui, "One layer at a time");
    note(ui, "Take rules, a layout, a skin or other layers from elsewhere, or write one of these to a file:");
    ui.horizontal_wrapped(|ui| {
        for piece in &facts.pieces {
            let words =
                (crate::app::theme::icon(Icon::FileDown).color(tokens(ui).text_soft), sentence(&piece.to_string()));
            let export = egui::Button::new(words).wrap_mode(egui::TextWrapMode::Extend);
            if ui.add(export).accessible_name(format!("Export the {piece}")).clicked() {
                wishes.push(Wish::Ask(Purpose::Template(FileFor::Export(tab, piece.clone()))));
            }
        }
    });
    if button(ui, Icon::Layers, Command::SwapLayers.label()).clicked() {
        wishes.push(Wish::Command(Command::SwapLayers));
    }
}

fn house_rules(ui: &mut Ui, document: &Document, facts: &Facts, wishes: &mut Vec<Wish>) {
    let template = document.template();
    match template.house_layer().map(|layer| &layer.origin) {
        Some(Origin::Folder(_)) => section(ui, &format!("What {} changes", template.head.name)),
        None if template.amendable().is_some() => return,
        _ => section(ui, "This character's house rules"),
    }
    if facts.rules.is_empty() {
        empty(ui, Icon::Scale, "Nothing is changed", "What you change at any desk is listed here.");
    }
    for (index, rule) in facts.rules.iter().enumerate().take(MOST_SHOWN) {
        let line = |ui: &mut Ui| {
            ui.vertical(|ui| {
                ui.set_width(ui.available_width() - 36.0);
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.add_space(4.0);
                ui.add(Label::new(with_code(&rule.title, 13.0, tokens(ui).text)).wrap());
                if !rule.detail.is_empty() {
                    let detail = RichText::new(&rule.detail).monospace().size(11.5).color(tokens(ui).text_soft);
                    ui.add(Label::new(detail).wrap());
                }
            });
            icon_button(ui, Icon::Undo2, &format!("Revert: {}", rule.title.replace('`', ""))).clicked()
        };
        if ui.push_id(index, |ui| card(ui, |ui| ui.horizontal_top(line).inner)).inner {
            wishes.push(Wish::Template(Errand::Revert(rule.clone())));
        }
    }
    and_more(ui, facts.rules.len(), MOST_SHOWN);
}

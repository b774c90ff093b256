//! The desks of Configure mode, one for each thing that a designer works on.

use egui::{Frame, Margin, Panel, Ui};

use super::{actions, library, rules, skin, tables, template};
use crate::app::{
    command::Command,
    execute::Wish,
    tab::{Request, Tab},
    theme::tokens,
    widgets::{from_right, page_tab},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Desk {
    /// Fields, and where they stand.
    #[default]
    Sheet,
    Rules,
    Tables,
    Library,
    Actions,
    Skin,
    /// The template as a whole, and its layers.
    Template,
}

impl Desk {
    pub const ALL: [Self; 7] =
        [Self::Sheet, Self::Rules, Self::Tables, Self::Library, Self::Actions, Self::Skin, Self::Template];

    pub fn label(self) -> &'static str {
        match self {
            Self::Sheet => "Fields & layout",
            Self::Rules => "Rules",
            Self::Tables => "Tables",
            Self::Library => "Libraries",
            Self::Actions => "Behaviour",
            Self::Skin => "Skin",
            Self::Template => "Template",
        }
    }

    /// Whether the sheet fills what its panels leave free.
    pub fn shows_sheet(self) -> bool {
        matches!(self, Self::Sheet | Self::Rules | Self::Skin)
    }

    /// Adds its panels. Those of [`Self::Sheet`] are the workspace's own.
    pub fn show(self, ui: &mut Ui, tab: &mut Tab, requests: &mut Vec<Request>, wishes: &mut Vec<Wish>) {
        match self {
            Self::Sheet => {}
            Self::Rules => rules::show(ui, tab, requests),
            Self::Tables => tables::show(ui, tab, requests),
            Self::Library => library::show(ui, tab, requests),
            Self::Actions => actions::show(ui, tab, requests),
            Self::Skin => skin::show(ui, tab, requests, wishes),
            Self::Template => template::show(ui, tab, requests, wishes),
        }
    }
}

pub fn desk_bar(ui: &mut Ui, current: Desk, has_house_rules: bool, wishes: &mut Vec<Wish>) {
    let frame = Frame::new().fill(tokens(ui).surface).inner_margin(Margin::symmetric(4, 0));
    Panel::top("desks").frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            for desk in Desk::ALL {
                if page_tab(ui, desk.label(), 0, tokens(ui).accent, desk == current).clicked() {
                    wishes.push(Wish::Command(Command::Desk(desk)));
                }
            }
            if has_house_rules && current != Desk::Template {
                from_right(ui, |ui| {
                    ui.add_space(6.0);
                    template::save_button(ui, wishes);
                });
            }
        });
    });
}

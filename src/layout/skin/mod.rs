//! Skins: colours, fonts and borders, chosen by what a box is and not by where it is.

mod contrast;
mod load;
mod probe;
mod resolve;
mod selector;

use std::sync::Arc;

use indexmap::IndexMap;

use super::{
    Align, Color, Picture, Stroke,
    decor::Decor,
    geometry::Sides,
    text::{Font, TextStyle},
};
use crate::model::layout::Shape;

pub(crate) use contrast::Faint;
pub(crate) use load::SkinFiles;
pub(super) use resolve::choose_from;
pub(crate) use selector::{Drawn, STATES, Selector};

/// A skin, ready for use.
#[derive(Clone, Debug)]
pub struct Skin {
    colors: IndexMap<String, Color>,
    /// For each role, its rules from the weakest to the strongest.
    rules: [Vec<Rule>; Role::ALL.len()],
    /// By the names that its rules give them.
    pictures: IndexMap<String, Arc<Picture>>,
    probe: Option<probe::Probe>,
}

macro_rules! roles {
    ($($role:ident $name:literal)*) => {
        /// What a box is for: the first word of a selector.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Role { $($role),* }

        impl Role {
            pub const ALL: &[(Self, &str)] = &[$((Self::$role, $name)),*];

            pub fn word(self) -> &'static str {
                Self::ALL[self as usize].1
            }
        }
    };
}

roles! {
    Page "page" Text "text" Heading "heading" Group "group" Panel "panel" Title "title" Body "body"
    Label "label" Value "value" Note "note" Box "box" Badge "badge" Mark "mark" Bar "bar"
    Header "header" Row "row" Picture "picture" Button "button" Control "control" Hint "hint"
    Footer "footer"
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub selector: Selector,
    /// Its key under `styles`, which may hold further selectors.
    pub key: String,
    /// It is the skin's own, and not of the one that all start from.
    pub is_own: bool,
    patch: Patch,
}

/// A style rule with its names looked up. The inner `None` of a colour is `none`.
#[derive(Clone, Debug, Default)]
struct Patch {
    font: Option<Arc<Font>>,
    size: Option<f32>,
    leading: Option<f32>,
    color: Option<Color>,
    align: Option<Align>,
    fill: Option<Option<Color>>,
    image: Option<Arc<Picture>>,
    border: Option<Option<Color>>,
    border_width: Option<f32>,
    inner_border: Option<Option<Color>>,
    underline: Option<Option<Color>>,
    ornament: Option<Option<Color>>,
    shape: Option<Shape>,
    radius: Option<f32>,
    padding: Option<Sides>,
    gap: Option<f32>,
}

/// How one box looks.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub text: TextStyle,
    pub color: Color,
    pub align: Align,
    pub decor: Decor,
    pub padding: Sides,
    pub gap: f32,
}

impl Skin {
    /// A colour role. Every skin has `paper`, `panel`, `field`, `ink`, `quiet`, `faint`, `accent`,
    /// `on_accent`, `frame`, `rule`, `tint`, `changed`, `error` and `error_fill`.
    pub fn color(&self, role: &str) -> Option<Color> {
        self.colors.get(role).copied()
    }

    pub(crate) fn colors(&self) -> impl Iterator<Item = (&str, Color)> {
        self.colors.iter().map(|(role, color)| (role.as_str(), *color))
    }

    /// The rules of a role that reach a box, the strongest first. Those of [`Role::Text`] reach any box.
    pub(crate) fn rules_for<'a>(&'a self, role: Role, drawn: &'a Drawn) -> impl Iterator<Item = &'a Rule> {
        self.rules[role as usize].iter().rev().filter(|rule| rule.selector.reaches(&drawn.words, &drawn.ids))
    }

    /// The style of a box that has these looks, kinds, states and classes, and one of these ids.
    pub(crate) fn style(&self, role: Role, words: &[&str], ids: &[&str]) -> Style {
        let matching = |role: Role| {
            self.rules[role as usize].iter().filter(|rule| rule.selector.reaches(words, ids)).map(|rule| &rule.patch)
        };
        let own: smallvec::SmallVec<[&Patch; 8]> = matching(role).collect();
        // The `text` role lends its type to every other role, but not its box.
        let lent: smallvec::SmallVec<[&Patch; 4]> = matching(Role::Text).collect();
        macro_rules! own {
            ($key:ident) => {
                own.iter().rev().find_map(|patch| patch.$key.as_ref()).cloned()
            };
        }
        macro_rules! inherited {
            ($key:ident) => {
                own!($key).or_else(|| lent.iter().rev().find_map(|patch| patch.$key.clone()))
            };
        }
        let width = own!(border_width).unwrap_or(0.5);
        let stroke = |color: Option<Option<Color>>| color.flatten().map(|color| Stroke { width, color });
        Style {
            text: TextStyle {
                font: inherited!(font).unwrap_or_default(),
                size: inherited!(size).unwrap_or(9.0),
                leading: inherited!(leading).unwrap_or(1.25),
            },
            color: inherited!(color).unwrap_or_default(),
            align: own!(align).unwrap_or_default(),
            decor: Decor {
                shape: own!(shape).unwrap_or_default(),
                radius: own!(radius).unwrap_or(0.0),
                fill: own!(fill).flatten(),
                image: own!(image),
                border: stroke(own!(border)),
                inner_border: own!(inner_border).flatten(),
                underline: stroke(own!(underline)),
                ornament: own!(ornament).flatten(),
            },
            padding: own!(padding).unwrap_or_default(),
            gap: own!(gap).unwrap_or(0.0),
        }
    }
}

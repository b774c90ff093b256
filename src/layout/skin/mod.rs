//! Skins: colours, fonts and borders, chosen by what a box is and not by where it is.

mod load;
mod resolve;

use std::sync::Arc;

use indexmap::IndexMap;

use super::{
    Align, Color, Picture, Stroke,
    decor::Decor,
    geometry::Sides,
    text::{Font, TextStyle},
};
use crate::model::layout::Shape;

pub(super) use resolve::choose_from;

/// A skin, ready for use.
#[derive(Debug)]
pub struct Skin {
    colors: IndexMap<String, Color>,
    /// For each role, its rules from the weakest to the strongest.
    rules: [Vec<Rule>; Role::ALL.len()],
}

macro_rules! roles {
    ($($role:ident $name:literal)*) => {
        /// What a box is for: the first word of a selector.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Role { $($role),* }

        impl Role {
            const ALL: &[(Self, &str)] = &[$((Self::$role, $name)),*];
        }
    };
}

roles! {
    Page "page" Text "text" Heading "heading" Group "group" Panel "panel" Title "title" Body "body"
    Label "label" Value "value" Note "note" Box "box" Badge "badge" Mark "mark" Bar "bar"
    Header "header" Row "row" Picture "picture" Button "button" Control "control" Hint "hint"
    Footer "footer"
}

/// Selector words that say how a field is doing. They outrank the others, and later ones outrank
/// earlier ones, so that no class can hide an error.
const STATES: [&str; 4] = ["over", "overridden", "inactive", "error"];

#[derive(Debug)]
struct Rule {
    /// Looks, kinds, states and classes that must all apply.
    words: Vec<String>,
    id: Option<String>,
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

    /// The style of a box that has these looks, kinds, states and classes, and one of these ids.
    pub(crate) fn style(&self, role: Role, words: &[&str], ids: &[&str]) -> Style {
        let matching = |role: Role| {
            let rules = self.rules[role as usize].iter().filter(|rule| {
                rule.words.iter().all(|word| words.contains(&word.as_str()))
                    && rule.id.as_ref().is_none_or(|id| ids.iter().any(|own| own.eq_ignore_ascii_case(id)))
            });
            rules.map(|rule| &rule.patch)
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

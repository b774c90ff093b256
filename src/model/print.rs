//! All that can be chosen about a printout. See `docs/printing.md`.

use std::{collections::BTreeMap, ops::RangeInclusive};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Json, Margins, PageRanges, Paper, is_default};

/// How a sheet is printed. A character saves the lasting choices; the others hold for one printout.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct PrintOptions {
    /// `Letter`, `Legal`, `A4`, `A5`, or a size such as `6x9in`.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "Option<String>")]
    pub paper: Option<Paper>,
    #[serde(skip_serializing_if = "is_default")]
    pub orientation: Option<Orientation>,
    /// One, two or four lengths, such as `15mm`, in place of the skin's.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "Option<String>")]
    pub margins: Option<Margins>,
    /// In percent, from 50 to 200.
    #[serde(skip_serializing_if = "is_default")]
    pub text_size: Option<u16>,
    /// The sections that are left out, by title or id.
    #[serde(skip_serializing_if = "is_default")]
    pub omit: Vec<String>,
    /// The lists whose rows follow the sheet as cards.
    #[serde(skip_serializing_if = "is_default")]
    pub cards: Vec<String>,
    /// The page breaks that were moved, by the name of their layout.
    #[serde(skip_serializing_if = "is_default")]
    pub breaks: BTreeMap<String, Vec<PageBreak>>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,

    /// A character keeps its layout and skin under keys of their own, since they hold on screen too.
    #[serde(skip)]
    pub layout: Option<String>,
    #[serde(skip)]
    pub skin: Option<String>,
    /// If there are any, the only sections that are printed.
    #[serde(skip)]
    pub sections: Vec<String>,
    #[serde(skip)]
    pub cards_only: bool,
    #[serde(skip)]
    pub pages: Option<PageRanges>,
    #[serde(skip)]
    pub blanks: Blanks,
    /// In a PDF, the values are form fields.
    #[serde(skip)]
    pub fillable: bool,
    /// What is left unsaid is as usual, and not as the character has saved it.
    #[serde(skip)]
    pub ignores_saved: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    #[default]
    Portrait,
    Landscape,
}

/// Which values are left for a pencil.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blanks {
    #[default]
    None,
    /// Those of the fields that have the tag `pencil`.
    Pencil,
    All,
}

/// A page break that was put in its place by hand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct PageBreak {
    /// What starts the next page: the path of a field or row, or the title of a panel. Without it, nothing does.
    #[serde(skip_serializing_if = "is_default")]
    pub before: Option<String>,
    /// If it was moved down: the page that is made smaller, where need be, to hold all that is above the break.
    #[serde(skip_serializing_if = "is_default")]
    pub fit_on_page: Option<usize>,
}

impl PrintOptions {
    pub const TEXT_SIZES: RangeInclusive<u16> = 50..=200;

    /// These, with what they leave unsaid taken from `saved`.
    pub fn over(mut self, saved: &Self) -> Self {
        if self.ignores_saved {
            return self;
        }
        self.paper = self.paper.or(saved.paper);
        self.orientation = self.orientation.or(saved.orientation);
        self.margins = self.margins.or_else(|| saved.margins.clone());
        self.text_size = self.text_size.or(saved.text_size);
        if self.omit.is_empty() && self.sections.is_empty() {
            self.omit.clone_from(&saved.omit);
        }
        if self.cards.is_empty() {
            self.cards.clone_from(&saved.cards);
        }
        if self.breaks.is_empty() {
            self.breaks.clone_from(&saved.breaks);
        }
        self
    }

    /// The width and height of the paper as it is turned, in points.
    pub fn page_size(&self) -> (f32, f32) {
        let (width, height) = self.paper.unwrap_or_default().size();
        match self.orientation {
            Some(Orientation::Landscape) => (width.max(height), width.min(height)),
            _ => (width, height),
        }
    }

    pub fn text_percent(&self) -> u16 {
        self.text_size.unwrap_or(100).clamp(*Self::TEXT_SIZES.start(), *Self::TEXT_SIZES.end())
    }
}

impl From<Paper> for PrintOptions {
    fn from(paper: Paper) -> Self {
        Self { paper: Some(paper), ..Self::default() }
    }
}

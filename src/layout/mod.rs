//! Fields, a layout and a skin become positioned boxes. The window and the PDF only draw them.
//!
//! ```text
//! template ─ plan ─┐
//! skin ────────────┼─ build ─ blocks ─┬─ place ──────────── Screen
//! state ───────────┘                  └─ paginate ─ place ─ Pages
//! ```
//!
//! Make a [`Presentation`] when a template is loaded or changed, and keep a [`Layouter`] for each sheet.
//! [`Layouter::screen`] and [`Layouter::print`] give [`Frame`]s: [`Item`]s to paint, and [`Spot`]s
//! that say which field each box shows.

mod background;
mod block;
mod build;
mod check;
mod decor;
mod fillable;
mod fonts;
mod footer;
pub mod form_flags;
mod frame;
#[cfg(test)]
mod free_tests;
mod geometry;
mod icons;
mod layouter;
mod markdown;
mod node_box;
mod original;
mod page_breaks;
mod pages;
mod paginate;
#[cfg(test)]
mod paper_tests;
mod picture;
mod plan;
mod presentation;
mod printing;
mod sections;
mod seed;
pub(crate) mod skin;
mod spot;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use crate::model::Paper;
pub use crate::model::layout::Align;
pub(crate) use background::{Background, BackgroundFile};
pub(crate) use build::Shown;
pub use build::{Digest, Said};
pub(crate) use check::check_presentation;
pub(crate) use decor::rounded_rectangle;
pub use fillable::{
    FormBox, FormPage, Input, MARK_PART, MAX_PART, PATH_KEY, SEED_KEY, TEMPLATE_KEY, Widget, has_choices, is_computed,
    name_of,
};
pub(crate) use fonts::installed_families;
pub use fonts::{Face, SANS_FONT};
pub use frame::{Frame, Item, Link, Path, Segment, Stroke, Target};
pub use geometry::{Color, Point, Rect};
pub use layouter::{Layouter, Screen, Viewport};
pub use markdown::Passage;
pub use node_box::{Area, NodeBox};
pub use original::{Backdrop, Original, OriginalError};
pub(crate) use original::{Copier, guarded};
pub use page_breaks::{BreakLine, Stop};
pub use pages::Pages;
pub(crate) use pages::lists;
pub use picture::Picture;
pub use plan::Draft;
pub use presentation::Presentation;
pub use skin::Skin;
pub use spot::{Lettering, Part, Scroll, Spot};
pub(crate) use text::addresses;
pub use text::{Glyph, GlyphRun};

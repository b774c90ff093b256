//! `skins/NAME/skin.json`: how a sheet looks, whatever its layout. See `docs/skins.md`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::layout::Shape;

/// The numbers that each key takes.
pub mod limits {
    use std::ops::RangeInclusive;

    pub const WEIGHT: RangeInclusive<f32> = 100.0..=900.0;
    pub const TRACKING: RangeInclusive<f32> = -0.1..=1.0;
    pub const SIZE: RangeInclusive<f32> = 3.0..=96.0;
    pub const LEADING: RangeInclusive<f32> = 0.8..=3.0;
    pub const BORDER_WIDTH: RangeInclusive<f32> = 0.1..=12.0;
    pub const RADIUS: RangeInclusive<f32> = 0.0..=100.0;
    pub const GAP: RangeInclusive<f32> = 0.0..=72.0;
    pub const PADDING: RangeInclusive<f32> = 0.0..=144.0;
}

/// A skin's style file. What it leaves out comes from the `plain` skin.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SkinFile {
    /// The version of the file format.
    pub format: Option<u32>,
    /// For people who read the file; menus go by the folder.
    #[serde(rename = "name")]
    _name: Option<String>,
    /// Colour roles, each `#rgb` or `#rrggbb`.
    pub colors: IndexMap<String, String>,
    /// Font roles.
    pub fonts: IndexMap<String, FontRole>,
    /// Styles by selector, such as `value`, `value.stat` or `box#ac`.
    pub styles: IndexMap<String, StyleRule>,
}

/// A named font.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FontRole {
    /// `serif`, `sans`, or the name of an installed family.
    pub family: Option<String>,
    /// From 100 (thin) to 900 (black).
    pub weight: Option<u16>,
    /// Sets it in italics.
    pub italic: bool,
    pub caps: Caps,
    /// Extra space between letters, as a fraction of the size.
    pub tracking: f32,
}

/// How lower-case letters are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Caps {
    #[default]
    None,
    Small,
    Upper,
}

/// What one selector sets. A colour is a role, a hex code, or `none`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StyleRule {
    /// A name from `fonts`.
    pub font: Option<String>,
    /// The size of text, or the height of a mark or bar, in points.
    pub size: Option<f32>,
    /// The height of a line, as a multiple of the size.
    pub leading: Option<f32>,
    /// The colour of text, or of what fills a mark or bar.
    pub color: Option<String>,
    pub align: Option<super::layout::Align>,
    /// The colour of the background.
    pub fill: Option<String>,
    /// A picture in the skin's folder, stretched over the box.
    pub image: Option<String>,
    /// The colour of the outline.
    pub border: Option<String>,
    /// The width of the outline and the underline, in points.
    pub border_width: Option<f32>,
    /// A second, fine line inside the border.
    pub inner_border: Option<String>,
    /// A line along the bottom, and the ruled lines for writing on.
    pub underline: Option<String>,
    /// Small diamonds on the border.
    pub ornament: Option<String>,
    pub shape: Option<Shape>,
    /// The size of a rounded or cut corner.
    pub radius: Option<f32>,
    /// One, two or four lengths, as in CSS.
    pub padding: Option<Vec<f32>>,
    /// The space between what is inside, in points.
    pub gap: Option<f32>,
}

//! `skins/NAME/skin.json`: how a sheet looks, whatever its layout. See `docs/skins.md`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::layout::Shape;

/// A skin's style file. What it leaves out comes from the `plain` skin.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SkinFile {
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
    pub weight: Option<u16>,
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
    pub font: Option<String>,
    pub size: Option<f32>,
    /// The height of a line, as a multiple of the size.
    pub leading: Option<f32>,
    pub color: Option<String>,
    pub align: Option<super::layout::Align>,
    pub fill: Option<String>,
    /// A picture in the skin's folder, stretched over the box.
    pub image: Option<String>,
    pub border: Option<String>,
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
    pub gap: Option<f32>,
}

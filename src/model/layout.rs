//! `layouts/*.json`: where fields go. See `docs/layouts.md`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{JsonPath, Sourced};

/// One arrangement of a template's fields.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LayoutFile {
    /// What menus call it, in place of its file's name.
    pub name: Option<String>,
    /// The field that names the sheet in page footers. `name` unless given.
    pub name_field: Option<Sourced<String>>,
    /// Fields, containers, `list.column`s, `list.*`s and `@tag`s that are left out on purpose.
    pub omit: Vec<Sourced<String>>,
    /// The same for what need not be placed, because it belongs on the screen only.
    pub screen_only: Vec<Sourced<String>>,
    pub children: Vec<Sourced<Node>>,
}

/// A field, a piece of fixed text, or a group of further nodes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Node {
    /// The field shown. It comes first, so that a bare string stands for it.
    pub field: Option<Sourced<String>>,
    /// What house rules and skins call this node.
    pub id: Option<String>,
    /// Fixed text, in Markdown.
    pub text: Option<String>,
    /// A path or formula that is shown in a bare box, in place of a `field`.
    pub value: Option<Sourced<String>>,
    /// With a `value` like `list.column`: which row, counted from 1.
    pub row: Option<usize>,
    /// Shows what has been picked in the choices of packages and rows.
    pub choices: bool,
    /// A group's members, or the columns of a list.
    pub children: Vec<Sourced<Node>>,
    pub flow: Flow,
    /// How many columns a grid has. Without it, as many as suit the width.
    pub columns: Option<usize>,
    /// Puts the node in a panel with this title.
    pub title: Option<String>,
    /// Puts the node in a panel even without a title.
    pub panel: bool,
    /// Makes a node at the top of a layout a free group that is a page of its own, or a boundless canvas.
    pub page: Option<Page>,
    /// Turns a page, or the paper that a canvas is printed on, on its side.
    pub landscape: bool,
    /// Prints a boundless canvas at full size on as many pages as it takes, instead of fitting it on one.
    pub tile: bool,
    /// Lines in a free group that its members snap to while it is edited.
    pub guides: Guides,
    /// A PDF or picture in the template's `backgrounds` folder that lies behind a fixed page.
    pub background: Option<Sourced<String>>,
    /// Which page of that PDF. 1 unless given.
    pub background_page: Option<usize>,

    /// For a group, the look of the fields inside it.
    pub look: Option<Look>,
    /// Replaces the field's label. An empty one hides it.
    pub label: Option<String>,
    /// Where the label is, in place of where the look has it.
    pub label_at: Option<LabelAt>,
    /// Quiet words after the label.
    pub note: Option<String>,
    /// A formula whose text is added to the note; `self` is the field. On a group it holds for those inside.
    pub remark: Option<Sourced<String>>,
    /// Fields drawn as dots before the value.
    pub marks: Vec<Mark>,
    /// A field drawn small on the lower edge of a `stat`.
    pub badge: Option<Sourced<String>>,
    pub shape: Option<Shape>,
    pub align: Option<Align>,
    /// Words that skins can select, separated by spaces. They hold for everything inside.
    pub class: Option<String>,

    /// Of a bare box: the size of its text, as long as that fits.
    pub size: Option<f32>,
    /// Of a bare box: the colour of its text or mark, like `#7a2e1f`.
    pub color: Option<String>,
    /// Of a bare box, which is transparent without it.
    pub fill: Option<String>,
    /// Of a bare box: the colour of a line around it.
    pub border: Option<String>,
    /// Whether a bare box holds several lines, from its top. That of a `text` field does.
    pub wrap: Option<bool>,
    /// Makes a bare box a comb of this many cells, with one letter in each.
    pub cells: Option<usize>,
    /// Makes a bare box one that is ticked while this option is chosen, or while a number is at least this.
    pub option: Option<String>,
    /// Makes a bare box one that is ticked while its value is more than nothing.
    pub tick: bool,
    /// What a bare box is called in a fillable PDF, going out and coming in.
    pub form_name: Option<String>,

    /// In a free group, the distance from its left edge.
    pub x: Option<f32>,
    /// In a free group, the distance from its top.
    pub y: Option<f32>,
    /// A fixed width in a row, table or free group.
    pub width: Option<f32>,
    /// Its share of the width that is left. 1 unless given.
    pub share: Option<f32>,
    /// The least height.
    pub height: Option<f32>,
    /// On screen, the greatest height of what is inside it; the rest is scrolled to.
    pub max_height: Option<f32>,
    /// The least number of ruled lines of a text, or of rows of a list on paper.
    pub lines: Option<usize>,
    pub gap: Option<f32>,
    /// Takes the height that its column or page has to spare. Unless it says, a group does if a member does.
    pub grow: Option<bool>,

    pub only: Option<Medium>,
    /// A formula; the node is left out while it is false.
    pub when: Option<Sourced<String>>,
    /// The same, on paper only.
    pub print_when: Option<Sourced<String>>,
    /// Starts a page. For nodes at the top of a layout.
    pub new_page: bool,
    /// Moves to the next page whole instead of being split.
    pub keep: bool,

    /// Where it is in its layout.
    #[serde(skip)]
    pub path: JsonPath,
    /// No box has a later `row` of its `value`.
    #[serde(skip)]
    pub is_last_row: bool,
}

impl Node {
    /// The width and height of a fixed page. Its own `width` and `height` stand in for the paper's.
    pub fn page_size(&self) -> Option<(f32, f32)> {
        let (short, long) = self.page?.size()?;
        let (width, height) = if self.landscape { (long, short) } else { (short, long) };
        Some((self.width.unwrap_or(width), self.height.unwrap_or(height)))
    }
}

/// The size of a fixed page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Page {
    Letter,
    Legal,
    A4,
    A5,
    /// A canvas as large as what is on it.
    Boundless,
}

impl Page {
    /// Width and height in points, upright.
    pub fn size(self) -> Option<(f32, f32)> {
        match self {
            Self::Letter => Some((612.0, 792.0)),
            Self::Legal => Some((612.0, 1008.0)),
            Self::A4 => Some((595.276, 841.89)),
            Self::A5 => Some((419.528, 595.276)),
            Self::Boundless => None,
        }
    }
}

/// The positions of a free group's guides.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Guides {
    /// Of those that run down.
    pub x: Vec<f32>,
    /// Of those that run across.
    pub y: Vec<f32>,
}

/// Where a label is, seen from its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LabelAt {
    Above,
    Below,
    Left,
    Right,
    Hidden,
}

/// A field drawn as a dot beside another. A bare string stands for its `field`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Mark {
    pub field: Sourced<String>,
    pub shape: Option<Shape>,
}

/// How a group arranges its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Flow {
    #[default]
    Column,
    Row,
    Grid,
    /// Each member is at its own `x` and `y`.
    Free,
}

/// How a field is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Look {
    /// The value on a line, with its label beneath.
    Field,
    /// Like `field`, and large: a name.
    Headline,
    /// The label on the left and the value on the right.
    Line,
    /// Marks, the value, then the label.
    Entry,
    /// A large value in a box.
    Stat,
    /// The label above text of many lines. In a list, a line under the row.
    Note,
    /// A dot that is empty, half full, full or ringed.
    Mark,
    /// A box to tick for each point of a counter or tracker.
    Pips,
    /// A counter or tracker as a bar.
    Bar,
    /// Every choice of an option, each with a box to tick.
    Checklist,
    /// In a list: named in a line under the row, and only if it has a value.
    Detail,
    /// Only the value, in a transparent box that keeps its size: for a page with a background.
    Bare,
}

impl Look {
    /// What a skin's selectors call it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Field => "field",
            Self::Headline => "headline",
            Self::Line => "line",
            Self::Entry => "entry",
            Self::Stat => "stat",
            Self::Note => "note",
            Self::Mark => "mark",
            Self::Pips => "pips",
            Self::Bar => "bar",
            Self::Checklist => "checklist",
            Self::Detail => "detail",
            Self::Bare => "bare",
        }
    }
}

/// The outline of a box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    #[default]
    Rectangle,
    /// A rectangle with its corners cut off.
    Bevel,
    Oval,
    Hexagon,
    Diamond,
    Shield,
}

/// Where text sits in its box. `start` is the right for right-to-left text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    #[default]
    Start,
    Center,
    End,
}

/// What a sheet is laid out for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Medium {
    Screen,
    Paper,
}

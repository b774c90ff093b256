//! `layouts/*.json`: where fields go. See `docs/layouts.md`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Sourced;

/// One arrangement of a template's fields.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LayoutFile {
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

    /// For a group, the look of the fields inside it.
    pub look: Option<Look>,
    /// Replaces the field's label. An empty one hides it.
    pub label: Option<String>,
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

    /// A fixed width in a row or table.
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
}

/// A field drawn as a dot beside another. A bare string stands for its `field`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Mark {
    pub field: Sourced<String>,
    pub shape: Option<Shape>,
}

/// How a group arranges its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Flow {
    #[default]
    Column,
    Row,
    Grid,
}

/// How a field is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Medium {
    Screen,
    Paper,
}

//! What can be done to the selected nodes. Each tool is declared once, for the toolbar, the menu and the keys.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::{LayoutEditor, arrange::Side, tree::parent};
use crate::{app::theme::Icon, model::layout::Flow};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    SelectOuter,
    SelectInner,
    SelectNext(bool),
    SelectAll,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Remove,
    /// Later if true. At the end of its group a node leaves it.
    Reorder(bool),
    /// By these many points.
    Nudge(Side, f32),
    Stretch(Side, f32),
    Group(Flow),
    Panel,
    Ungroup,
    Reflow(Flow),
    /// An axis, and on it the near edge (0), the middle or the far edge (2).
    Align(usize, usize),
    Distribute(usize),
    SameSize(usize),
    AddText,
    AddSpace,
    AddChoices,
    AddPage,
    AddGuide(usize),
}

impl Tool {
    pub const SELECTING: [Self; 5] =
        [Self::SelectOuter, Self::SelectInner, Self::SelectNext(false), Self::SelectNext(true), Self::SelectAll];
    pub const EDITING: [Self; 7] =
        [Self::Cut, Self::Copy, Self::Paste, Self::Duplicate, Self::Remove, Self::Reorder(false), Self::Reorder(true)];
    pub const GROUPING: [Self; 6] = [
        Self::Group(Flow::Row),
        Self::Group(Flow::Column),
        Self::Group(Flow::Grid),
        Self::Panel,
        Self::Ungroup,
        Self::Reflow(Flow::Free),
    ];
    pub const ALIGNING: [Self; 10] = [
        Self::Align(0, 0),
        Self::Align(0, 1),
        Self::Align(0, 2),
        Self::Align(1, 0),
        Self::Align(1, 1),
        Self::Align(1, 2),
        Self::Distribute(0),
        Self::Distribute(1),
        Self::SameSize(0),
        Self::SameSize(1),
    ];
    pub const ADDING: [Self; 6] =
        [Self::AddText, Self::AddSpace, Self::AddChoices, Self::AddPage, Self::AddGuide(0), Self::AddGuide(1)];

    pub fn face(self) -> (Icon, &'static str) {
        match self {
            Self::SelectOuter => (Icon::CornerLeftUp, "Select the group around"),
            Self::SelectInner => (Icon::CornerRightDown, "Select the first inside"),
            Self::SelectNext(false) => (Icon::ArrowLeft, "Select the previous"),
            Self::SelectNext(true) => (Icon::ArrowRight, "Select the next"),
            Self::SelectAll => (Icon::SquareDashed, "Select all in the group"),
            Self::Cut => (Icon::Scissors, "Cut"),
            Self::Copy => (Icon::Copy, "Copy"),
            Self::Paste => (Icon::ClipboardPaste, "Paste"),
            Self::Duplicate => (Icon::CopyPlus, "Duplicate the box"),
            Self::Remove => (Icon::Trash2, "Remove from the layout"),
            Self::Reorder(false) => (Icon::ArrowUp, "Move earlier"),
            Self::Reorder(true) => (Icon::ArrowDown, "Move later"),
            Self::Nudge(..) => (Icon::Move, "Move"),
            Self::Stretch(..) => (Icon::Move, "Resize"),
            Self::Group(Flow::Row) => (Icon::Columns3, "Group in a row"),
            Self::Group(Flow::Grid) => (Icon::LayoutGrid, "Group in a grid"),
            Self::Group(_) => (Icon::Rows3, "Group in a column"),
            Self::Panel => (Icon::PanelTop, "Group in a panel"),
            Self::Ungroup => (Icon::Ungroup, "Ungroup"),
            Self::Reflow(Flow::Free) => (Icon::Move, "Place freely"),
            Self::Reflow(_) => (Icon::Rows3, "Change the flow"),
            Self::Align(0, 0) => (Icon::AlignStartVertical, "Align left edges"),
            Self::Align(0, 1) => (Icon::AlignCenterVertical, "Align centres"),
            Self::Align(0, _) => (Icon::AlignEndVertical, "Align right edges"),
            Self::Align(_, 0) => (Icon::AlignStartHorizontal, "Align tops"),
            Self::Align(_, 1) => (Icon::AlignCenterHorizontal, "Align middles"),
            Self::Align(..) => (Icon::AlignEndHorizontal, "Align bottoms"),
            Self::Distribute(0) => (Icon::AlignHorizontalSpaceBetween, "Distribute across"),
            Self::Distribute(_) => (Icon::AlignVerticalSpaceBetween, "Distribute down"),
            Self::SameSize(0) => (Icon::MoveHorizontal, "Make the same width"),
            Self::SameSize(_) => (Icon::MoveVertical, "Make the same height"),
            Self::AddText => (Icon::Type, "Add fixed text"),
            Self::AddSpace => (Icon::SquareDashed, "Add space"),
            Self::AddChoices => (Icon::ListChecks, "Add the list of choices"),
            Self::AddPage => (Icon::FilePlus, "Add a fixed page"),
            Self::AddGuide(0) => (Icon::SeparatorVertical, "Add a vertical guide"),
            Self::AddGuide(_) => (Icon::SeparatorHorizontal, "Add a horizontal guide"),
        }
    }

    /// Nothing is typed on the sheet in Configure, so plain letters will do.
    pub fn keys(self) -> Option<KeyboardShortcut> {
        let (modifiers, key) = match self {
            Self::SelectOuter => (Modifiers::ALT, Key::ArrowUp),
            Self::SelectInner => (Modifiers::ALT, Key::ArrowDown),
            Self::SelectNext(false) => (Modifiers::ALT, Key::ArrowLeft),
            Self::SelectNext(true) => (Modifiers::ALT, Key::ArrowRight),
            Self::SelectAll => (Modifiers::COMMAND, Key::A),
            Self::Cut => (Modifiers::COMMAND, Key::X),
            Self::Copy => (Modifiers::COMMAND, Key::C),
            Self::Paste => (Modifiers::COMMAND, Key::V),
            Self::Duplicate => (Modifiers::COMMAND, Key::D),
            Self::Remove => (Modifiers::NONE, Key::Delete),
            Self::Group(Flow::Row) => (Modifiers::NONE, Key::R),
            Self::Group(Flow::Column) => (Modifiers::NONE, Key::C),
            Self::Group(Flow::Grid) => (Modifiers::NONE, Key::G),
            Self::Panel => (Modifiers::NONE, Key::P),
            Self::Ungroup => (Modifiers::NONE, Key::U),
            Self::Reflow(Flow::Free) => (Modifiers::NONE, Key::F),
            Self::AddText => (Modifiers::NONE, Key::T),
            _ => return None,
        };
        Some(KeyboardShortcut::new(modifiers, key))
    }
}

impl LayoutEditor {
    pub(super) fn allows(&self, tool: Tool) -> bool {
        let items = || self.picked.iter().filter_map(|path| self.tree.get(path));
        let (count, has_page) = (self.picked.len(), items().any(|item| item.has("page")));
        let is_one_group = count == 1 && items().all(|item| item.holds_nodes());
        let is_free = |path| self.tree.get(path).is_some_and(|group| group.flow() == Flow::Free);
        let group = self.picked.first().map(parent);
        let are_pinned =
            group.as_ref().is_some_and(|group| is_free(group) && self.picked.iter().all(|path| parent(path) == *group));
        let is_free_group = is_one_group && is_free(&self.picked[0]);
        match tool {
            Tool::SelectInner | Tool::SelectAll | Tool::Paste => true,
            Tool::AddText | Tool::AddSpace | Tool::AddChoices | Tool::AddPage => true,
            Tool::Group(_) | Tool::Panel => count > 0 && !has_page,
            Tool::Ungroup => is_one_group && !has_page,
            Tool::Reflow(Flow::Free) => count > 0 && !has_page && !is_free_group && (!are_pinned || is_one_group),
            Tool::Reflow(_) => is_one_group,
            Tool::Nudge(..) | Tool::Align(..) => are_pinned,
            Tool::SameSize(_) => are_pinned && count > 1,
            Tool::Distribute(_) => are_pinned && count > 2,
            Tool::AddGuide(_) => {
                are_pinned || is_free_group || count == 0 && self.tree.children.iter().any(|top| top.has("page"))
            }
            _ => count > 0,
        }
    }
}

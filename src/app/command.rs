//! Everything that a menu, a button or a shortcut can ask for, each with its name and keys.

use egui::{InputState, Key, KeyboardShortcut, Modifiers, ThemePreference};

use super::tab::Mode;
use crate::layout::Paper;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    StartPage,
    Open,
    OpenTemplate,
    Save,
    SaveAs,
    ExportPdf,
    ExportPng,
    ExportCsv,
    Paper(Paper),
    CloseTab,
    Quit,
    Undo,
    Redo,
    Mode(Mode),
    ZoomIn,
    ZoomOut,
    ZoomReset,
    ToggleOutline,
    ToggleSide,
    ToggleBottom,
    Theme(ThemePreference),
    NextTab,
    PreviousTab,
    FindField,
    AddModifier,
    LinkCharacter,
    ShowChoices,
    ShowProblems,
    Console,
    Shortcuts,
    About,
}

impl Command {
    /// Those with a shortcut, in the order in which Help lists them.
    pub const KEYED: [Self; 25] = [
        Self::StartPage,
        Self::Open,
        Self::OpenTemplate,
        Self::Save,
        Self::SaveAs,
        Self::ExportPdf,
        Self::CloseTab,
        Self::Quit,
        Self::Undo,
        Self::Redo,
        Self::NextTab,
        Self::PreviousTab,
        Self::Mode(Mode::Configure),
        Self::Mode(Mode::Use),
        Self::Mode(Mode::Print),
        Self::ZoomIn,
        Self::ZoomOut,
        Self::ZoomReset,
        Self::ToggleOutline,
        Self::ToggleSide,
        Self::ToggleBottom,
        Self::FindField,
        Self::AddModifier,
        Self::Console,
        Self::Shortcuts,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::StartPage => "New character…",
            Self::Open => "Open…",
            Self::OpenTemplate => "Open template folder…",
            Self::Save => "Save",
            Self::SaveAs => "Save as…",
            Self::ExportPdf => "Export PDF…",
            Self::ExportPng => "Export PNG…",
            Self::ExportCsv => "Export CSV…",
            Self::Paper(paper) => paper.name(),
            Self::CloseTab => "Close tab",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Mode(Mode::Configure) => "Configure",
            Self::Mode(Mode::Use) => "Use",
            Self::Mode(Mode::Print) => "View/Print",
            Self::ZoomIn => "Zoom in",
            Self::ZoomOut => "Zoom out",
            Self::ZoomReset => "Reset zoom",
            Self::ToggleOutline => "Outline pane",
            Self::ToggleSide => "Side pane",
            Self::ToggleBottom => "Bottom pane",
            Self::Theme(ThemePreference::System) => "Follow the system",
            Self::Theme(ThemePreference::Light) => "Light",
            Self::Theme(ThemePreference::Dark) => "Dark",
            Self::NextTab => "Next tab",
            Self::PreviousTab => "Previous tab",
            Self::FindField => "Find a field",
            Self::AddModifier => "Add a modifier…",
            Self::LinkCharacter => "Link a character…",
            Self::ShowChoices => "Show choices",
            Self::ShowProblems => "Show problems",
            Self::Console => "Go to the console",
            Self::Shortcuts => "Keyboard shortcuts",
            Self::About => "About Sheetwright",
        }
    }

    /// The first is the one that menus show.
    pub fn shortcuts(self) -> Vec<KeyboardShortcut> {
        let command = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let shifted = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
        match self {
            Self::StartPage => vec![command(Key::N)],
            Self::Open => vec![command(Key::O)],
            Self::OpenTemplate => vec![shifted(Key::O)],
            Self::Save => vec![command(Key::S)],
            Self::SaveAs => vec![shifted(Key::S)],
            Self::ExportPdf => vec![command(Key::P)],
            Self::CloseTab => vec![command(Key::W)],
            Self::Quit => vec![command(Key::Q)],
            Self::Undo => vec![command(Key::Z)],
            Self::Redo => vec![shifted(Key::Z), command(Key::Y)],
            Self::Mode(Mode::Configure) => vec![command(Key::Num1)],
            Self::Mode(Mode::Use) => vec![command(Key::Num2)],
            Self::Mode(Mode::Print) => vec![command(Key::Num3)],
            Self::ZoomIn => vec![command(Key::Plus), command(Key::Equals)],
            Self::ZoomOut => vec![command(Key::Minus)],
            Self::ZoomReset => vec![command(Key::Num0)],
            Self::ToggleOutline => vec![shifted(Key::B)],
            Self::ToggleSide => vec![command(Key::B)],
            Self::ToggleBottom => vec![command(Key::J)],
            Self::NextTab => vec![command(Key::PageDown)],
            Self::PreviousTab => vec![command(Key::PageUp)],
            Self::FindField => vec![command(Key::F)],
            Self::AddModifier => vec![command(Key::M)],
            Self::Console => vec![command(Key::L)],
            Self::Shortcuts => vec![KeyboardShortcut::new(Modifiers::NONE, Key::F1)],
            _ => Vec::new(),
        }
    }

    /// Takes the keys of a command out of the input. While `typing`, Undo and Redo are left to the text.
    pub fn pressed(input: &mut InputState, typing: bool) -> Option<Self> {
        let offered = Self::KEYED.into_iter().filter(|command| !(typing && matches!(command, Self::Undo | Self::Redo)));
        let mut keys: Vec<_> =
            offered.flat_map(|command| command.shortcuts().into_iter().map(move |keys| (command, keys))).collect();
        // egui lets Ctrl+Shift+S pass for Ctrl+S, so the longer one must be asked first.
        keys.sort_by_key(|(_, keys)| !keys.modifiers.shift);
        keys.into_iter().find(|(_, keys)| input.consume_shortcut(keys)).map(|(command, _)| command)
    }
}

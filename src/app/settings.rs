//! What the window remembers between runs. The sizes of its panes are in egui's own memory.

use std::path::{Path, PathBuf};

use egui::ThemePreference;
use serde::{Deserialize, Serialize};

use super::keymap::Keymap;
use crate::layout::Paper;

const KEY: &str = "settings";
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Settings {
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub theme: ThemePreference,
    /// Until the user decides, the outline is shown only in a window that has room for it.
    outline_open: Option<bool>,
    pub side_open: bool,
    pub bottom_open: bool,
    paper: String,
    pub keymap: Keymap,
    /// The ids or formulas that the party view shows.
    pub party_columns: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let (recent, theme, paper) = (Vec::new(), ThemePreference::System, String::new());
        Self {
            recent,
            theme,
            outline_open: None,
            side_open: true,
            bottom_open: true,
            paper,
            keymap: Keymap::default(),
            party_columns: Vec::new(),
        }
    }
}

impl Settings {
    pub fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        storage.and_then(|storage| eframe::get_value(storage, KEY)).unwrap_or_default()
    }

    pub fn store(&self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, KEY, self);
    }

    pub fn is_outline_open(&self, ctx: &egui::Context) -> bool {
        self.outline_open.unwrap_or_else(|| ctx.content_rect().width() >= 1240.0)
    }

    pub fn set_outline_open(&mut self, open: bool) {
        self.outline_open = Some(open);
    }

    pub fn paper(&self) -> Paper {
        self.paper.parse().unwrap_or_default()
    }

    pub fn set_paper(&mut self, paper: Paper) {
        paper.name().clone_into(&mut self.paper);
    }

    pub fn remember(&mut self, path: &Path) {
        // A name that is not Unicode cannot be stored, and would take the other settings with it.
        if path.to_str().is_some() {
            self.forget(path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MOST_RECENT);
        }
    }

    pub fn forget(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
    }
}

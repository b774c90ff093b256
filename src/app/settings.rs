//! What the window remembers between runs. The sizes of its panes are in egui's own memory.

use std::{
    fs,
    path::{Path, PathBuf},
};

use egui::ThemePreference;
use serde::{Deserialize, Serialize};

use super::keymap::Keymap;
use crate::{
    bundle::{Loaded, Stamp, copy_aside, decode, installed::data_folder, read_file, write_with_folders},
    layout::Paper,
    model::{Diagnostic, Location},
};

/// Where earlier versions kept them, in eframe's own file.
const KEY: &str = "settings";
const MOST_DECLINED: usize = 200;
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
    /// Each stands for a file and a version of its template that is not to be offered again.
    declined: Vec<Stamp>,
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
            declined: Vec::new(),
        }
    }
}

impl Settings {
    pub fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        let own = file().and_then(|file| read(&file).ok().flatten());
        own.or_else(|| eframe::get_value(storage?, KEY)).unwrap_or_default()
    }

    /// Settings are not worth a message if they cannot be written. A damaged file is replaced only once it is copied.
    pub fn store(&self) {
        let (Some(file), Ok(text)) = (file(), serde_json::to_string_pretty(self)) else { return };
        if read(&file).map_or_else(|_| copy_aside(&file).is_ok(), |stored| stored.as_ref() != Some(self)) {
            let _ = write_with_folders(&file, text.as_bytes());
        }
    }

    pub fn decline(&mut self, file: Option<&Path>, update: Stamp) {
        self.declined.insert(0, offer(file, update));
        self.declined.truncate(MOST_DECLINED);
    }

    pub fn has_declined(&self, file: Option<&Path>, update: Stamp) -> bool {
        self.declined.contains(&offer(file, update))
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

fn offer(file: Option<&Path>, update: Stamp) -> Stamp {
    Stamp::of(format!("{update} {}", file.unwrap_or(Path::new("")).display()).as_bytes())
}

fn file() -> Option<PathBuf> {
    Some(data_folder()?.join("settings.json"))
}

fn read(file: &Path) -> Loaded<Option<Settings>> {
    let damaged = |error| Diagnostic::warning(&Location::file(file.display()), format!("it is damaged: {error}"));
    file.exists().then(|| serde_json::from_str(&decode(&read_file(file)?)).map_err(damaged)).transpose()
}

/// Copies the files of settings that cannot be read, before anything is written over them, and says so.
pub fn set_damaged_aside(storage: Option<&dyn eframe::Storage>) -> Vec<Diagnostic> {
    let own = file().and_then(|file| Some((read(&file).err()?, file)));
    // eframe starts afresh if it cannot read its file, and tells nobody.
    let is_blank =
        storage.is_some_and(|storage| ["egui", "window", KEY].iter().all(|key| storage.get_string(key).is_none()));
    let panes = eframe::storage_dir("sheetwright").map(|folder| folder.join("app.ron"));
    let panes = panes.filter(|file| is_blank && fs::metadata(file).is_ok_and(|file| file.len() > 2)).map(|file| {
        (
            Diagnostic::warning(&Location::file(file.display()), "the sizes of the window and its panes are damaged"),
            file,
        )
    });
    let keep = |(problem, file): (Diagnostic, PathBuf)| match copy_aside(&file) {
        Ok(copy) => {
            problem.hint(format!("the usual ones count now; the file is kept as {}", super::files::file_name(&copy)))
        }
        Err(_) => problem.hint("the usual ones count now"),
    };
    own.into_iter().chain(panes).map(keep).collect()
}

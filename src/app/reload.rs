//! Watching the folders of open sheets, and reloading what is edited there.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use egui::{Context, Frame, Margin, Panel, Ui};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{
    App,
    tab::{Tab, TabId},
    theme::tokens,
    widgets,
};
use crate::engine::Program;

/// An editor saves in several steps, and a file must not be read between them.
const QUIET: Duration = Duration::from_millis(120);
/// As in `skins/dusk/pictures`.
const DEEPEST: usize = 3;

#[derive(Default)]
pub struct Watch {
    /// The program and the skin of each tab when `folders` were found.
    tabs: Vec<(TabId, Arc<Program>, Option<String>)>,
    folders: Vec<PathBuf>,
    watcher: Option<RecommendedWatcher>,
    is_due: Arc<AtomicBool>,
}

impl Watch {
    /// True if the tabs have come to use other folders.
    fn follow(&mut self, tabs: &[Tab]) -> bool {
        let is_same = |((id, program, skin), tab): (&(TabId, Arc<Program>, Option<String>), &Tab)| {
            let state = tab.document.state();
            *id == tab.id && Arc::ptr_eq(program, state.program()) && skin.as_deref() == state.skin()
        };
        if self.tabs.len() == tabs.len() && self.tabs.iter().zip(tabs).all(is_same) {
            return false;
        }
        let states = tabs.iter().map(|tab| (tab.id, tab.document.state()));
        self.tabs = states.map(|(id, state)| (id, state.program().clone(), state.skin().map(str::to_owned))).collect();
        let folders = tabs.iter().flat_map(|tab| tab.document.watched_folders());
        // Each is listed as often as it is used, so that a sheet which comes back to one is reloaded.
        let folders: Vec<_> = folders.map(|folder| super::files::full(&folder)).collect();
        std::mem::replace(&mut self.folders, folders) != self.folders
    }

    /// Watches anew, as folders may have come, gone or been replaced.
    fn restart(&mut self, ctx: &Context) -> notify::Result<()> {
        self.watcher = None;
        if self.folders.is_empty() {
            return Ok(());
        }
        let ((sender, events), folders) = (mpsc::channel(), self.folders.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let is_ours = |path: &PathBuf| folders.iter().any(|folder| path.starts_with(folder));
            // Reloading reads the files, which must not call for another reload.
            if event.is_ok_and(|it| it.need_rescan() || (!it.kind.is_access() && it.paths.iter().any(is_ours))) {
                let _ = sender.send(());
            }
        })?;
        for folder in &self.folders {
            let inner = ["layouts", "libraries", "skins"].map(|inner| with_inner(folder.join(inner), DEEPEST));
            // The folder around it tells of one that is put in its place; not every user may look there.
            folder.parent().into_iter().for_each(|around| drop(watcher.watch(around, RecursiveMode::NonRecursive)));
            for path in inner.into_iter().flatten().chain([folder.clone()]).filter(|path| path.is_dir()) {
                watcher.watch(&path, RecursiveMode::NonRecursive)?;
            }
        }
        let (is_due, ctx) = (self.is_due.clone(), ctx.clone());
        thread::spawn(move || {
            while events.recv().is_ok() {
                while events.recv_timeout(QUIET).is_ok() {}
                is_due.store(true, Ordering::Release);
                ctx.request_repaint();
            }
        });
        self.watcher = Some(watcher);
        Ok(())
    }
}

fn with_inner(folder: PathBuf, levels: usize) -> Vec<PathBuf> {
    let entries = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let inner = entries.filter(|path| levels > 1 && Path::is_dir(path));
    inner.flat_map(|path| with_inner(path, levels - 1)).chain([folder]).collect()
}

impl App {
    pub(super) fn follow_files(&mut self) {
        let Some(watch) = &mut self.watch else { return };
        // A question or a preview holds handles that a reload would end.
        if !self.prompts.is_empty() || self.tabs.iter().any(|tab| tab.modifier_form.is_some()) {
            return;
        }
        if watch.follow(&self.tabs) | watch.is_due.swap(false, Ordering::Acquire) {
            if let Err(error) = watch.restart(&self.ctx) {
                let status = format!("Files edited elsewhere are reloaded only on saving: {error}");
                self.tabs.iter_mut().for_each(|tab| tab.report(status.clone()));
            }
            self.reload_all();
            self.ctx.request_repaint();
        }
    }

    pub(super) fn reload_all(&mut self) {
        self.start.forget_installed();
        self.tabs.iter_mut().for_each(Tab::reload);
    }
}

impl Tab {
    pub fn reload(&mut self) {
        self.care.update = None;
        if self.document.is_behind_files() && !self.settle() {
            return;
        }
        let had_problems = self.document.reload_problems().next().is_some();
        let files = self.document.reload();
        if !files.is_empty() {
            self.inspector.drafts.clear();
            self.report(format!("Reloaded {}", files.join(", ")));
        }
        // A broken file changes nothing else that they would notice.
        if had_problems || self.document.reload_problems().next().is_some() {
            self.problems = Default::default();
        }
    }
}

/// Says that a file cannot be reloaded, or clashes with an unsaved change.
pub fn banner(ui: &mut Ui, tab: &Tab) {
    let Some(problem) = tab.document.reload_problems().next() else { return };
    let fill = if problem.is_error() { tokens(ui).error_wash } else { tokens(ui).warning_wash };
    Panel::top("reload").frame(Frame::new().fill(fill).inner_margin(Margin::symmetric(12, 8))).show(ui, |ui| {
        widgets::problem(ui, problem);
        if problem.is_error() {
            widgets::note(ui, "The sheet runs on the last good files until this is mended.");
        }
    });
}

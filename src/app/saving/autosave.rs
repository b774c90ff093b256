//! Deciding when each tab is autosaved. Only a change starts the clock, so an idle window does nothing.

use std::time::{Duration, Instant};

use egui::Event;
use rustc_hash::FxHashMap;

use crate::{
    app::{
        App,
        prompt::Prompt,
        tab::{Tab, TabId},
    },
    bundle::autosaves,
    document::{Autosaver, Job},
    engine::Edit,
};

/// From a change to its autosave. The rest of the five seconds that a crash may cost is for the disk.
const DELAY: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_secs(15);

pub struct Keeper {
    saver: Autosaver,
    pub delay: Duration,
    tabs: FxHashMap<TabId, Kept>,
}

#[derive(Default)]
struct Kept {
    /// The sheet's revision when it was last looked at, if it was unsaved.
    unsaved_at: Option<u64>,
    has_file: bool,
    due: Option<Instant>,
}

impl Keeper {
    pub(super) fn adopt(&mut self, tab: TabId, slot: autosaves::Slot) {
        self.saver.send(tab.0, Job::Adopt(slot));
        self.tabs.entry(tab).or_default().has_file = true;
    }
}

impl Tab {
    /// What stands in an open editor, as the edits that leaving it would make.
    fn typed(&self) -> Vec<Edit> {
        let amendments = Some(self.inspector.drafts.valid()).filter(|amendments| !amendments.is_empty());
        self.view.pending(self.document.state()).into_iter().chain(amendments.map(Edit::Amend)).collect()
    }
}

impl App {
    /// Turns autosave on, and tells of what the last run has left: unsaved work, and damaged settings.
    pub(in crate::app) fn start_keeping(&mut self, storage: Option<&dyn eframe::Storage>) {
        let damaged = crate::app::settings::set_damaged_aside(storage);
        if !damaged.is_empty() {
            self.prompts.push_back(Prompt::Problems("Some settings could not be read".to_owned(), damaged));
        }
        let ctx = self.ctx.clone();
        let saver = autosaves::folder().map(|folder| Autosaver::new(folder, move || ctx.request_repaint()));
        self.keeper = saver.map(|saver| Keeper { saver, delay: DELAY, tabs: FxHashMap::default() });
        self.offer_recovery(false);
    }

    pub(in crate::app) fn autosave(&mut self) {
        let Some(Keeper { saver, delay, tabs: known }) = &mut self.keeper else { return };
        let is_typing = |event: &Event| {
            matches!(event, Event::Text(_) | Event::Paste(_) | Event::Cut | Event::Ime(_) | Event::Key { .. })
        };
        // A hidden window may not be woken in time.
        let (is_typing, is_left) = self
            .ctx
            .input(|input| (input.events.iter().any(is_typing), input.events.contains(&Event::WindowFocused(false))));
        let now = Instant::now();
        for (closed, _) in known.extract_if(|id, _| self.tabs.iter().all(|tab| tab.id != *id)) {
            saver.send(closed.0, Job::Remove);
        }
        for (id, done) in saver.reports() {
            let Some(tab) = self.tabs.iter_mut().find(|tab| tab.id.0 == id) else { continue };
            if done.is_err() {
                known.entry(tab.id).or_default().due.get_or_insert(now + RETRY);
            }
            tab.care.autosave_problem = done.err();
            self.ctx.request_repaint();
        }
        for tab in &self.tabs {
            let kept = known.entry(tab.id).or_default();
            let unsaved_at = tab.document.is_unsaved().then(|| tab.document.state().revision());
            let has_changed = std::mem::replace(&mut kept.unsaved_at, unsaved_at) != unsaved_at;
            if has_changed || (is_typing && Some(tab.id) == self.active) {
                // After a save the autosave goes at once, or a crash would offer it.
                let due = if has_changed && unsaved_at.is_none() { now } else { now + *delay };
                kept.due = Some(kept.due.map_or(due, |known| known.min(due)));
            }
            if kept.due.take_if(|due| *due <= now || is_left).is_some() {
                let typed = tab.typed();
                let has_work = unsaved_at.is_some() || !typed.is_empty();
                match (has_work, std::mem::replace(&mut kept.has_file, has_work)) {
                    (true, _) => saver.send(tab.id.0, Job::Write(tab.document.snapshot(typed).into())),
                    (false, true) => saver.send(tab.id.0, Job::Remove),
                    (false, false) => {}
                }
            }
            kept.due.into_iter().for_each(|due| self.ctx.request_repaint_after(due - now));
        }
    }
}

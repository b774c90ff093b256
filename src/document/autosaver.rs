//! The thread that writes autosaves. It sleeps until it is handed something.

use std::{
    collections::hash_map::Entry,
    path::PathBuf,
    sync::mpsc::{self, Receiver, Sender},
    thread::{self, JoinHandle},
};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Snapshot;
use crate::bundle::{Loaded, autosaves::Slot, versions};

/// What is to become of the autosave of one sheet.
pub enum Job {
    Write(Box<Snapshot>),
    /// The sheet was recovered from this one, and goes on in it.
    Adopt(Slot),
    Remove,
}

/// Dropping it finishes the jobs that it has, and leaves the autosaves as they then are.
pub struct Autosaver {
    jobs: Option<Sender<(u64, Job)>>,
    reports: Receiver<(u64, Loaded<()>)>,
    thread: Option<JoinHandle<()>>,
}

impl Autosaver {
    /// `wake` is called when there is a report.
    pub fn new(folder: PathBuf, wake: impl Fn() + Send + 'static) -> Self {
        let ((jobs, waiting), (report, reports)) = (mpsc::channel(), mpsc::channel());
        let work = move || {
            let (mut slots, mut failing) = (FxHashMap::<u64, Slot>::default(), Vec::new());
            while let Ok(first) = waiting.recv() {
                // On a slow disk jobs pile up, and only the last for each sheet matters.
                let mut latest = IndexMap::new();
                for (sheet, job) in [first].into_iter().chain(waiting.try_iter()) {
                    match job {
                        Job::Adopt(slot) => drop(slots.insert(sheet, slot)),
                        Job::Write(snapshot) => drop(latest.insert(sheet, Some(snapshot))),
                        Job::Remove => drop(latest.insert(sheet, None)),
                    }
                }
                for (sheet, snapshot) in latest {
                    let done = match (snapshot, slots.entry(sheet)) {
                        (Some(snapshot), slot) => snapshot.into_bytes().and_then(|bytes| match slot {
                            Entry::Occupied(slot) => slot.get().write(&bytes),
                            Entry::Vacant(slot) => slot.insert(Slot::new(&folder)?).write(&bytes),
                        }),
                        (None, Entry::Occupied(slot)) => {
                            slot.remove().remove();
                            Ok(())
                        }
                        (None, Entry::Vacant(_)) => Ok(()),
                    };
                    let was_failing = failing.extract_if(.., |known| *known == sheet).count() > 0;
                    failing.extend(done.is_err().then_some(sheet));
                    if (was_failing || done.is_err()) && report.send((sheet, done)).is_ok() {
                        wake();
                    }
                }
            }
        };
        thread::spawn(versions::forget_abandoned);
        Self { jobs: Some(jobs), reports, thread: Some(thread::spawn(work)) }
    }

    pub fn send(&self, sheet: u64, job: Job) {
        self.jobs.iter().zip([job]).for_each(|(jobs, job)| drop(jobs.send((sheet, job))));
    }

    /// Each failure, and the first success after one.
    pub fn reports(&self) -> impl Iterator<Item = (u64, Loaded<()>)> {
        self.reports.try_iter()
    }
}

impl Drop for Autosaver {
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().into_iter().for_each(|thread| drop(thread.join()));
    }
}

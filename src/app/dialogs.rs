//! Asking the system for a file's name, or to open a file, without stopping the window.

use std::{
    io,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::{Duration, Instant},
};

pub trait Dialogs {
    /// Returns at once; the answer may come at any time.
    fn ask(&mut self, question: Question, reply: Reply);

    /// Hands a file to the program that the system has for its kind.
    fn launch(&mut self, path: &Path) -> io::Result<()>;
}

/// Kinds of file, each with its extensions.
pub type Filters = &'static [(&'static str, &'static [&'static str])];

#[derive(Clone, Debug)]
pub struct Question {
    pub title: &'static str,
    pub wanted: Wanted,
    pub filters: Filters,
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Files,
    File,
    Folder,
    /// A file to write, with a name to start from.
    NewFile(String),
}

#[derive(Clone, Debug)]
pub enum Answer {
    /// Empty if the dialog was cancelled.
    Paths(Vec<PathBuf>),
    /// This computer has nothing to show a dialog with.
    Unavailable,
}

pub struct Reply(Sender<Answer>, egui::Context);

impl Reply {
    pub fn channel(ctx: &egui::Context) -> (Self, Receiver<Answer>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender, ctx.clone()), receiver)
    }

    pub fn send(self, answer: Answer) {
        // The window may have closed meanwhile.
        let _ = self.0.send(answer);
    }
}

/// The window is woken even if the dialog's thread dies without an answer.
impl Drop for Reply {
    fn drop(&mut self) {
        self.1.request_repaint();
    }
}

pub struct NativeDialogs;

impl Dialogs for NativeDialogs {
    fn ask(&mut self, question: Question, reply: Reply) {
        thread::spawn(move || reply.send(show(question)));
    }

    fn launch(&mut self, path: &Path) -> io::Result<()> {
        open::that_detached(path)
    }
}

fn show(question: Question) -> Answer {
    /// rfd reports a missing backend as a cancelled dialog, but nobody cancels this fast.
    const TOO_SOON: Duration = Duration::from_millis(300);
    let mut dialog = rfd::FileDialog::new().set_title(question.title);
    for (name, extensions) in question.filters {
        dialog = dialog.add_filter(*name, extensions);
    }
    if let Some(folder) = question.folder.filter(|folder| folder.is_dir()) {
        dialog = dialog.set_directory(folder);
    }
    let asked = Instant::now();
    let paths = match question.wanted {
        Wanted::Files => dialog.pick_files().unwrap_or_default(),
        Wanted::File => Vec::from_iter(dialog.pick_file()),
        Wanted::Folder => Vec::from_iter(dialog.pick_folder()),
        Wanted::NewFile(name) => Vec::from_iter(dialog.set_file_name(name).save_file()),
    };
    if paths.is_empty() && asked.elapsed() < TOO_SOON { Answer::Unavailable } else { Answer::Paths(paths) }
}

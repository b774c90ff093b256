//! Opening a file that a sheet keeps: another program is given a private copy, once the user has agreed.

use std::{fs, io, path::Path};

use egui::Ui;
use tempfile::TempDir;

use super::{
    App,
    files::{Purpose, file_stem_for},
    prompt::{Verdict, body, buttons, heading},
    tab::TabId,
};
use crate::model::{Diagnostic, Location};

/// The kinds of file that are only read. A sheet may come from anyone, and to open a program is to run it.
const DOCUMENTS: &str = "pdf txt md rtf csv tsv json epub odt ods odp odg docx xlsx pptx png jpg jpeg gif webp bmp tif \
    tiff avif heic mp3 ogg opus flac wav m4a mp4 webm mkv mov zip sheet";

pub struct Attachment {
    pub tab: TabId,
    /// What the sheet keeps it as.
    pub name: String,
}

impl Attachment {
    /// A name without folders for its copy; `None` unless it is a document.
    fn copy_name(&self) -> Option<String> {
        let (stem, extension) = self.name.rsplit_once('.')?;
        let is_document = DOCUMENTS.split(' ').any(|known| known.eq_ignore_ascii_case(extension));
        is_document.then(|| format!("{}.{extension}", file_stem_for(stem)))
    }

    /// [`Verdict::Yes`] is to open it, and [`Verdict::No`] to save a copy.
    pub fn ask(&self, ui: &mut Ui) -> Option<Verdict> {
        if self.copy_name().is_none() {
            heading(ui, &format!("{} is not opened from here", self.name));
            body(ui, "It is no known kind of document, picture or recording, so it could be a program.");
            let verdict = buttons(ui, "Save a copy…", &[("Cancel", Verdict::Cancel)]);
            return verdict.map(|verdict| if verdict == Verdict::Yes { Verdict::No } else { verdict });
        }
        heading(ui, &format!("Open {}?", self.name));
        body(
            ui,
            "Another program gets a temporary copy, and changes to that are not kept. Open it only if you trust whoever made this sheet.",
        );
        buttons(ui, "Open", &[("Cancel", Verdict::Cancel), ("Save a copy…", Verdict::No)])
    }
}

impl App {
    pub(super) fn follow_attachment(&mut self, file: Attachment, verdict: Verdict) {
        let bytes = self.tab(file.tab).and_then(|tab| tab.document.state().media(&file.name)).cloned();
        match (verdict, file.copy_name(), bytes) {
            (Verdict::No, ..) => self.ask(Purpose::Extract(file.tab, file.name)),
            (Verdict::Yes, Some(name), Some(bytes)) => {
                if let Err(error) = self.launch_copy(Path::new(&name), &bytes) {
                    let problem = Diagnostic::error(&Location::default(), error.to_string());
                    self.fail(format!("{} cannot be opened", file.name), problem.hint("save a copy, and open that"));
                }
            }
            _ => {}
        }
    }

    pub(super) fn launch_copy(&mut self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        let folder = private_folder()?;
        let path = folder.path().join(name);
        fs::write(&path, bytes)?;
        self.dialogs.launch(&path)?;
        self.copies.push(folder);
        Ok(())
    }
}

fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("sheetwright-").tempdir()
}

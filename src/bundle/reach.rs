//! Which files may be read on the word of another file, which may come from anyone.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{Loaded, disk, read_file};
use crate::model::{Diagnostic, Location};

/// Where the names in a script, a scenario or a sheet may lead.
#[derive(Clone, Debug, PartialEq)]
pub enum Reach {
    /// They are the user's own.
    Anywhere,
    /// Into this folder, and those inside it.
    Within(PathBuf),
    Nowhere,
}

impl Reach {
    /// The file or folder that a name means, starting from `folder`.
    pub fn find(&self, folder: &Path, name: &str) -> Loaded<PathBuf> {
        let refuse = |cause: String| Err(Diagnostic::error(&Location::default(), cause));
        check_local(name, &Location::default())?;
        let path = folder.join(name);
        match self {
            Self::Within(fence) if !lies_inside(fence, &path) => {
                refuse(format!("`{name}` is outside the folder `{}`, and is not read", fence.display()))
            }
            Self::Nowhere => refuse(format!("`{name}` is not read: no file can be named here")),
            // A pipe or a device may never come to an end.
            _ if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) => {
                refuse(format!("`{name}` is no ordinary file"))
            }
            _ => Ok(path),
        }
    }

    /// The same for a console line, whose names start from the folder that it is kept to, else the working one.
    pub fn typed(&self, name: &str) -> Loaded<PathBuf> {
        match self {
            Self::Anywhere => Ok(name.into()),
            Self::Within(folder) if !self.find(Path::new(""), name).is_ok_and(|path| path.exists()) => {
                self.find(folder, name)
            }
            _ => self.find(Path::new(""), name),
        }
    }
}

/// Reads a file that belongs to a folder, such as a template's layout or a skin's picture.
pub fn read_inside(folder: &Path, name: &str) -> Loaded<Vec<u8>> {
    let path = folder.join(name);
    let refuse = |cause: &str| Diagnostic::error(&Location::file(path.display()), cause);
    if !lies_inside(folder, &path) {
        return Err(refuse("it leads out of its folder, and is not read").hint("put a copy of the file in its place"));
    }
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(refuse("it is no ordinary file"));
    }
    read_file(&path)
}

/// Whether a path stays in a folder and out of its hidden files, once links are followed. It need not exist.
pub(super) fn lies_inside(folder: &Path, path: &Path) -> bool {
    let real = |path: &Path| fs::canonicalize(Path::new(".").join(path)).ok();
    let found = path.ancestors().find_map(|start| Some(real(start)?.join(path.strip_prefix(start).ok()?)));
    let is_plain = |inner: &Path| inner.iter().all(|step| !step.to_string_lossy().starts_with('.'));
    match real(folder) {
        Some(folder) => found.is_some_and(|found| found.strip_prefix(folder).is_ok_and(is_plain)),
        None => path.strip_prefix(folder).is_ok_and(is_plain),
    }
}

/// On Windows, merely to look for `\\host\share` is to call that host.
pub(super) fn check_local(name: &str, at: &Location) -> Loaded<()> {
    let name = name.trim().replace('\\', "/");
    let is_drive = name.starts_with("//?/") && name.as_bytes().get(5) == Some(&b':');
    if (name.starts_with("//") && !is_drive) || name.starts_with("/??/") {
        let error = Diagnostic::error(at, format!("`{name}` is on another computer, and is not looked for"));
        return Err(error.hint("copy it to this one"));
    }
    Ok(())
}

/// Whether a name from a file stays inside the folder it is joined to, and names nothing hidden.
pub(super) fn is_visible(name: &str) -> bool {
    disk::stays_inside(name) && name.split('/').all(|step| !step.starts_with('.'))
}

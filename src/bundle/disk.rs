//! Reading and writing whole files, with errors that say what to do.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Component, Path, PathBuf},
};

use super::Loaded;
use crate::model::{Diagnostic, Location};

pub fn read_file(path: &Path) -> Loaded<Vec<u8>> {
    fs::read(path).map_err(|error| io_error(path, "read", &error))
}

/// Writes beside the file, syncs, then renames: whatever happens, the file is whole, old or new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Loaded<()> {
    let write = || {
        // Through a link, the file it leads to is replaced, and the link stays.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&path).ok();
        match &old {
            Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
            // A device or a pipe must not be replaced by a file.
            Some(old) if !old.is_file() => return fs::write(&path, bytes),
            _ => {}
        }
        let folder = folder_of(&path);
        let mut file = tempfile::Builder::new()
            .prefix(".saving-")
            .make_in(folder, |path| fs::File::options().write(true).create_new(true).open(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        // Not every system can sync a folder, and the file is in place either way.
        let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    };
    write().map_err(|error| io_error(path, "write", &error))
}

/// The same, after making the folders that it lies in.
pub(super) fn write_with_folders(path: &Path, bytes: &[u8]) -> Loaded<()> {
    fs::create_dir_all(folder_of(path)).map_err(|error| io_error(path, "write", &error))?;
    write_atomically(path, bytes)
}

pub(super) fn io_error(path: &Path, verb: &str, error: &io::Error) -> Diagnostic {
    let (cause, hint) = match (error.kind(), verb) {
        (ErrorKind::NotFound, "write") => ("its folder does not exist", "make the folder, or choose another"),
        (ErrorKind::NotFound, _) => ("there is no such file", "check the name and the folder"),
        (ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem, _) => {
            ("permission is denied", "check the permissions of the file and its folder, or choose another")
        }
        (ErrorKind::IsADirectory, _) => ("it is a folder", "name a file"),
        (ErrorKind::StorageFull, _) => ("the disk is full", "free some space, or choose another disk"),
        _ => return Diagnostic::error(&Location::file(path.display()), format!("cannot {verb} it: {error}")),
    };
    Diagnostic::error(&Location::file(path.display()), format!("cannot {verb} it: {cause}")).hint(hint)
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The way from one folder to a file or folder, as a reference that starts with `./` or `../`.
pub fn reference_from(folder: &Path, to: &Path) -> String {
    let full =
        |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into());
    let (folder, to) = (full(folder), full(to));
    let shared = folder.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return to.display().to_string();
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let steps: Vec<_> = up.chain(to.components().skip(shared).map(|step| step.as_os_str().to_string_lossy())).collect();
    format!("{}{}", if folder.components().count() == shared { "./" } else { "" }, steps.join("/"))
}

/// A reference joined to its folder, without the `.` steps that would clutter messages.
pub(super) fn follow(folder: &Path, reference: &str) -> PathBuf {
    let path = folder.join(reference.replace('\\', "/"));
    let path: PathBuf = path.components().filter(|step| *step != Component::CurDir).collect();
    if path.as_os_str().is_empty() { ".".into() } else { path }
}

/// Whether a name from a file stays inside the folder it is joined to.
pub(super) fn stays_inside(name: &str) -> bool {
    !name.is_empty()
        && !name.contains('\\')
        && Path::new(name).components().all(|step| matches!(step, Component::Normal(_)))
}

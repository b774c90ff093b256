//! Reading and writing whole files, with errors that say what to do.

use std::{
    fmt, fs,
    io::{self, ErrorKind, Read, Write},
    path::{Component, Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use super::Loaded;
use crate::{
    limits::LARGEST_FILE,
    model::{Diagnostic, Location, numbered},
};

pub fn read_file(path: &Path) -> Loaded<Vec<u8>> {
    let read = || {
        let (file, mut bytes) = (fs::File::open(path)?, Vec::new());
        let size = file.metadata()?.len();
        if size > LARGEST_FILE {
            return Ok(None);
        }
        bytes.try_reserve_exact(size as usize)?;
        // A pipe does not tell its size.
        let mut file = file.take(LARGEST_FILE);
        file.read_to_end(&mut bytes)?;
        let is_whole = file.limit() > 0 || file.into_inner().read(&mut [0])? == 0;
        Ok(is_whole.then_some(bytes))
    };
    read().map_err(|error| io_error(path, "read", &error))?.ok_or_else(|| {
        Diagnostic::error(&Location::file(path.display()), format!("it is larger than {} MiB", LARGEST_FILE >> 20))
            .hint("that is the most that Sheetwright opens")
    })
}

/// Tells one content of a file from another. It is the same in every run and version (FNV-1a).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Stamp(u64);

impl Stamp {
    pub fn of<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> Self {
        let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        Self(bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix))
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Writes beside the file, syncs, then renames: whatever happens, the file is whole, old or new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Loaded<()> {
    Staged::new(path, bytes)?.commit()
}

/// The same, after making the folders that it lies in.
pub fn write_with_folders(path: &Path, bytes: &[u8]) -> Loaded<()> {
    make_folders_for(path)?;
    write_atomically(path, bytes)
}

pub(super) fn make_folders_for(path: &Path) -> Loaded<()> {
    let new: Vec<_> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    fs::create_dir_all(folder_of(path)).map_err(|error| io_error(path, "write", &error))?;
    new.into_iter().for_each(sync_folder_of);
    Ok(())
}

const TEMPORARY: &str = ".saving-";

/// New contents that are safely on the disk, beside the file that they are for. Dropping it takes them away.
pub(super) struct Staged<'a> {
    named: PathBuf,
    /// Through a link, the file it leads to is replaced, and the link stays.
    target: PathBuf,
    contents: Contents<'a>,
}

enum Contents<'a> {
    Beside(TempPath),
    /// A device or a pipe must not be replaced by a file.
    ForDevice(&'a [u8]),
}

impl<'a> Staged<'a> {
    pub fn new(path: &Path, bytes: &'a [u8]) -> Loaded<Self> {
        let target = real_path(path);
        let write = || {
            let old = fs::metadata(path).ok();
            match &old {
                Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
                Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
                Some(old) if !old.is_file() => return Ok(Contents::ForDevice(bytes)),
                _ => {}
            }
            let create = |path: &Path| fs::File::options().write(true).create_new(true).open(path);
            let made = tempfile::Builder::new().prefix(TEMPORARY).make_in(folder_of(&target), create);
            let (mut file, temporary) = made?.into_parts();
            old.iter().for_each(|old| take_after(&file, old));
            file.write_all(bytes)?;
            file.sync_all()?;
            Ok(Contents::Beside(temporary))
        };
        let contents = write().map_err(|error: io::Error| io_error(path, "write", &error))?;
        Ok(Self { named: path.to_owned(), target, contents })
    }

    pub fn commit(self) -> Loaded<()> {
        let done = match self.contents {
            Contents::Beside(temporary) => temporary.persist(&self.target).map_err(|failure| failure.error),
            Contents::ForDevice(bytes) => fs::write(&self.named, bytes),
        };
        done.map(|()| sync_folder_of(&self.target)).map_err(|error| io_error(&self.named, "write", &error))
    }
}

/// Gives a file the owner, group and permissions of another, as far as the user and the file system can.
fn take_after(file: &fs::File, old: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
    }
    let _ = file.set_permissions(old.permissions());
}

/// Not every system can sync a folder, and the file is in place either way.
fn sync_folder_of(path: &Path) {
    let _ = fs::File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

/// Removes the temporary files that killed saves left in a folder. A young one may be another program's, still at work.
pub(super) fn sweep(folder: &Path) {
    const LONGEST_SAVE: Duration = Duration::from_secs(600);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_str().is_some_and(|name| name.starts_with(TEMPORARY));
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if is_ours && age().is_some_and(|age| age > LONGEST_SAVE) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Keeps a damaged file for good, as `NAME.damaged` beside it, and returns that path.
pub fn copy_aside(path: &Path) -> Loaded<PathBuf> {
    let bytes = read_file(path)?;
    let is_free = |copy: &PathBuf| !copy.exists() || fs::read(copy).is_ok_and(|kept| kept == bytes);
    let copy = numbered("damaged", '-').map(|ending| path.with_added_extension(ending)).find(is_free);
    let copy = copy.unwrap_or_default();
    write_atomically(&copy, &bytes).map(|()| copy)
}

/// The one spelling of a file's path, past every link, whether or not the file is there.
pub fn real_path(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    fs::canonicalize(path).unwrap_or_else(|_| {
        let step = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
        let end = std::iter::successors(Some(path.to_owned()), step).take(MOST_LINKS).last().unwrap_or_default();
        match fs::canonicalize(folder_of(&end)).ok().zip(end.file_name()) {
            Some((folder, name)) => folder.join(name),
            None => std::path::absolute(&end).unwrap_or_else(|_| end.clone()),
        }
    })
}

pub(super) fn io_error(path: &Path, verb: &str, error: &io::Error) -> Diagnostic {
    let (cause, hint) = match (error.kind(), verb) {
        (ErrorKind::NotFound, "write") => ("its folder does not exist", "make the folder, or choose another"),
        (ErrorKind::NotFound, _) => ("there is no such file", "check the name and the folder"),
        (ErrorKind::ReadOnlyFilesystem, _) => ("the disk is read-only", "choose another disk"),
        (ErrorKind::PermissionDenied, _) => {
            ("permission is denied", "check the permissions of the file and its folder, or choose another")
        }
        (ErrorKind::IsADirectory, _) => ("it is a folder", "name a file"),
        (ErrorKind::StorageFull, _) => ("the disk is full", "free some space, or choose another disk"),
        (ErrorKind::QuotaExceeded, _) => ("your share of the disk is full", "free some space, or choose another disk"),
        (ErrorKind::FileTooLarge, "write") => ("the disk takes no file this large", "choose another disk"),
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

/// Whatever its case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

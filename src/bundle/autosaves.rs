//! The folder of autosaves. Each has a lock that its window holds, so one that can be locked was left by a crash.

use std::{
    cmp::Reverse,
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use jiff::Timestamp;

use super::{Loaded, disk, installed::data_folder, versions::modified};

const DISCARDED: &str = "discarded";
const MOST_DISCARDED: usize = 20;

pub fn folder() -> Option<PathBuf> {
    Some(data_folder()?.join("autosave"))
}

/// The place of one sheet's autosave, which no other running copy touches. Dropping it leaves the file.
pub struct Slot {
    file: PathBuf,
    _lock: File,
}

impl Slot {
    pub fn new(folder: &Path) -> Loaded<Self> {
        let name = format!("{}-{:08x}.sheet", Timestamp::now().as_second(), rand::random::<u32>());
        let file = folder.join(name);
        disk::make_folders_for(&file)?;
        Self::take(&file).map_err(|error| disk::io_error(folder, "write", &error.into()))
    }

    fn take(file: &Path) -> Result<Self, TryLockError> {
        let lock = File::options().append(true).create(true).open(file.with_extension("lock"));
        let lock = lock.map_err(TryLockError::Error)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(TryLockError::WouldBlock),
            // Where the file system has no locks, an autosave without one is better than none.
            _ => Ok(Self { file: file.to_owned(), _lock: lock }),
        }
    }

    /// Those that no running copy holds, the latest first. They are held from now on.
    pub fn abandoned(folder: &Path) -> Vec<Self> {
        disk::sweep(folder);
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let files = files.filter(|file| file.extension().is_some_and(|ending| ending == "sheet"));
        let mut slots: Vec<_> = files.filter_map(|file| Self::take(&file).ok()).collect();
        // Its window may have closed between the listing and the locking.
        slots.extract_if(.., |slot| !slot.file.exists()).for_each(Self::remove);
        slots.sort_by_cached_key(|slot| Reverse(slot.written()));
        slots
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn written(&self) -> Option<Timestamp> {
        modified(&self.file)
    }

    pub fn write(&self, bytes: &[u8]) -> Loaded<()> {
        disk::write_with_folders(&self.file, bytes)
    }

    pub fn remove(self) {
        for file in [self.file.clone(), self.file.with_extension("lock")] {
            let _ = fs::remove_file(file);
        }
    }

    /// Moves it among the last few that were discarded, in case that was a slip.
    pub fn discard(self) -> Loaded<()> {
        let bin = disk::folder_of(&self.file).join(DISCARDED);
        let kept = bin.join(format!("{}.sheet", Timestamp::now().as_nanosecond()));
        disk::make_folders_for(&kept)?;
        fs::rename(&self.file, kept).map_err(|error| disk::io_error(&self.file, "move", &error))?;
        let mut all: Vec<_> = fs::read_dir(bin).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        all.sort();
        all.iter().rev().skip(MOST_DISCARDED).for_each(|old| drop(fs::remove_file(old)));
        self.remove();
        Ok(())
    }
}

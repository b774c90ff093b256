//! Earlier versions of saved files, kept in the user's data folder and thinned as they age.

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
};

use jiff::Timestamp;

use super::{
    Loaded, archive,
    disk::{Stamp, real_path, write_with_folders},
    installed::{data_folder, folder_name},
    layer::Files,
    read_file,
};
use crate::model::{Diagnostic, Location};

const MINUTE: i64 = 60_000;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

/// This many are kept whatever their age.
const LATEST: usize = 10;
/// Of those up to an age, one is kept for each period. Older ones go.
const PERIODS: [(i64, i64); 4] = [(HOUR, 10 * MINUTE), (DAY, HOUR), (30 * DAY, DAY), (5 * 365 * DAY, 30 * DAY)];
/// The versions of one file take no more room, unless the [`FEWEST`] do.
const ROOM: u64 = 200 << 20;
const FEWEST: usize = 3;
/// Beside the versions, it says what they are versions of.
const ORIGINAL: &str = "original.txt";

#[derive(Clone, Debug)]
pub struct Version {
    pub file: PathBuf,
    pub saved: Timestamp,
    pub size: u64,
}

impl Version {
    /// The files of a template's version.
    pub fn template_files(&self) -> Loaded<Files> {
        archive::unpack(&self.file.display().to_string(), &read_file(&self.file)?)
    }
}

fn home() -> Option<PathBuf> {
    Some(data_folder()?.join("versions"))
}

fn shelf(original: &Path) -> Option<PathBuf> {
    let path = real_path(original);
    let name = folder_name(&path.file_name()?.to_string_lossy());
    Some(home()?.join(format!("{name}-{}", Stamp::of(path.as_os_str().as_encoded_bytes()))))
}

/// Those of a character's file or a template's folder, the latest first.
pub fn of(original: &Path) -> Vec<Version> {
    shelf(original).map(|shelf| on(&shelf)).unwrap_or_default()
}

fn on(shelf: &Path) -> Vec<Version> {
    let version = |entry: fs::DirEntry| {
        let file = entry.path();
        let saved = Timestamp::from_millisecond(file.file_stem()?.to_str()?.parse().ok()?).ok()?;
        Some(Version { file, saved, size: entry.metadata().ok()?.len() })
    };
    let mut versions: Vec<_> = fs::read_dir(shelf).into_iter().flatten().flatten().filter_map(version).collect();
    versions.sort_by_key(|version| Reverse(version.saved));
    versions
}

/// Keeps a character's file as it is now.
pub fn keep_file(path: &Path) -> Loaded<()> {
    if path.is_file() { keep(path, &read_file(path)?, modified(path)) } else { Ok(()) }
}

/// Keeps what a template's folder holds.
pub(super) fn keep_template(folder: &Path, files: &Files) -> Loaded<()> {
    let saved = files.keys().filter_map(|name| modified(&folder.join(name))).max();
    keep(folder, &archive::pack(&folder.display().to_string(), files)?, saved)
}

pub(super) fn modified(path: &Path) -> Option<Timestamp> {
    Timestamp::try_from(fs::metadata(path).ok()?.modified().ok()?).ok()
}

fn keep(original: &Path, bytes: &[u8], saved: Option<Timestamp>) -> Loaded<()> {
    let nowhere = || Diagnostic::error(&Location::default(), "this user has no data folder to keep versions in");
    let (shelf, now) = (shelf(original).ok_or_else(nowhere)?, Timestamp::now());
    let latest = on(&shelf).into_iter().next();
    if bytes.is_empty() || latest.as_ref().is_some_and(|it| fs::read(&it.file).is_ok_and(|kept| kept == bytes)) {
        return Ok(());
    }
    if latest.is_none() {
        write_with_folders(&shelf.join(ORIGINAL), real_path(original).to_string_lossy().as_bytes())?;
    }
    // A file from another computer may carry any date, and must still count as the latest.
    let earliest = latest.map_or(0, |latest| latest.saved.as_millisecond() + 1);
    let saved = saved.unwrap_or(now).min(now).as_millisecond().max(earliest);
    let ending = match (original.is_dir(), archive::is_zip(bytes)) {
        (true, _) => "zip",
        (false, true) => "sheet",
        (false, false) => "json",
    };
    write_with_folders(&shelf.join(format!("{saved}.{ending}")), bytes)?;
    super::disk::sweep(&shelf);
    outlived(&on(&shelf), now).into_iter().for_each(|version| drop(fs::remove_file(&version.file)));
    Ok(())
}

/// Those to drop, of versions with the latest first. Of each period the last one stays.
fn outlived(versions: &[Version], now: Timestamp) -> Vec<&Version> {
    let (mut kept, mut room, mut last_period) = (0, ROOM, None);
    let goes = |version: &&Version| {
        let saved = version.saved.as_millisecond();
        let period = PERIODS.into_iter().find(|(age, _)| now.as_millisecond() - saved < *age);
        let period = period.map(|(_, length)| (length, saved / length));
        let is_wanted = kept < LATEST || (period.is_some() && period != last_period);
        let stays = is_wanted && (version.size <= room || kept < FEWEST);
        if stays {
            (kept, room, last_period) = (kept + 1, room.saturating_sub(version.size), period);
        }
        !stays
    };
    versions.iter().filter(goes).collect()
}

/// Drops the versions of files that are gone, and were last saved over a year ago.
pub fn forget_abandoned() {
    let long_ago = Timestamp::now().as_millisecond() - 365 * DAY;
    for shelf in home().and_then(|home| fs::read_dir(home).ok()).into_iter().flatten().flatten() {
        let shelf = shelf.path();
        let is_gone = fs::read_to_string(shelf.join(ORIGINAL)).is_ok_and(|original| !Path::new(&original).exists());
        if is_gone && on(&shelf).first().is_some_and(|latest| latest.saved.as_millisecond() < long_ago) {
            let _ = fs::remove_dir_all(shelf);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is left of saves at these times, thinned after each.
    fn after(saves: impl Iterator<Item = i64>, size: u64) -> Vec<i64> {
        let mut versions = Vec::new();
        for saved in saves.map(|time| Timestamp::from_millisecond(time).unwrap()) {
            versions.insert(0, Version { file: PathBuf::new(), saved, size });
            let gone: Vec<_> = outlived(&versions, saved).iter().map(|version| version.saved).collect();
            versions.retain(|version| !gone.contains(&version.saved));
        }
        versions.iter().map(|version| version.saved.as_millisecond()).collect()
    }

    #[test]
    fn years_of_saves_leave_a_few_from_every_age() {
        let end = 6 * 365 * DAY;
        let years = (0..end - 2 * DAY).step_by(DAY as usize / 2);
        let kept = after(years.chain((end - 2 * DAY..=end).step_by(2 * MINUTE as usize)), 1000);
        let ages: Vec<_> = kept.iter().map(|saved| end - saved).collect();
        assert!(ages.len() <= 135, "{}", ages.len());
        assert_eq!(ages[LATEST - 1], 18 * MINUTE);
        for (age, within) in [(40 * MINUTE, 10 * MINUTE), (9 * HOUR, HOUR), (20 * DAY, DAY), (1700 * DAY, 30 * DAY)] {
            assert!(ages.iter().any(|kept| (kept - age).abs() <= within), "nothing is {age} old");
        }
        assert!(ages.iter().all(|age| *age < 5 * 365 * DAY));
    }

    #[test]
    fn large_files_keep_fewer_and_old_ones_their_latest() {
        assert_eq!(after((0..50).map(|day| day * DAY), 30 << 20).len(), 6);
        assert_eq!(after((0..50).map(|day| day * DAY), 300 << 20), [49 * DAY, 48 * DAY, 47 * DAY]);
        assert_eq!(after((0..12).map(|time| time * 9 * 365 * DAY), 1).len(), LATEST);
    }
}

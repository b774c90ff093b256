//! The zip inside a `.sheet` or a `.sheetpack`.

use std::{
    io::{self, Cursor, Read, Write},
    sync::Arc,
};

use zip::{ZipArchive, ZipWriter, result::ZipError, write::SimpleFileOptions};

use super::{Loaded, disk::stays_inside, extent::Tally, layer::Files};
use crate::{
    limits::MOST_FILES,
    model::{Diagnostic, Location},
};

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK")
}

fn damaged(name: &str, error: impl Into<ZipError>) -> Diagnostic {
    Diagnostic::error(&Location::file(name), format!("the file cannot be unpacked: {}", error.into()))
        .hint("it may have been cut short on its way here; it was left untouched")
}

/// Goes by the sizes that the zip claims, so that too much is refused before any of it is unpacked.
fn open<'a>(name: &str, bytes: &'a [u8]) -> Loaded<ZipArchive<Cursor<&'a [u8]>>> {
    let mut tally = Tally::default();
    // Even the list of entries takes several times its size once it is read.
    if listed_entries(bytes) > 10 * MOST_FILES {
        (0..=MOST_FILES).try_for_each(|_| tally.add(name, 0))?;
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
    for index in 0..archive.len() {
        tally.add(name, archive.by_index_raw(index).map_err(|error| damaged(name, error))?.size())?;
    }
    Ok(archive)
}

/// At least as many as there are. Only a zip of more than 65,535 has the end record that makes it worth counting.
fn listed_entries(bytes: &[u8]) -> usize {
    let marks = |bytes: &[u8], mark: &[u8]| bytes.windows(4).filter(|window| *window == mark).count();
    let end = &bytes[bytes.len().saturating_sub(1 << 17)..];
    if marks(end, b"PK\x06\x07") > 0 { marks(bytes, b"PK\x01\x02") } else { 0 }
}

/// An entry's name with one `/` between its steps. `None` if it could lead out of a folder.
fn tidy(name: &str) -> Option<String> {
    let steps: Vec<_> = name.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).collect();
    let is_inside = !name.starts_with(['/', '\\']) && steps.iter().all(|step| stays_inside(step));
    (is_inside && *steps.first()? != "__MACOSX").then(|| steps.join("/"))
}

/// Reads an entry straight into its place, and no further than its claimed size.
fn contents(entry: &mut impl Read, size: u64) -> io::Result<Arc<[u8]>> {
    let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, size as usize).collect();
    entry.read_exact(Arc::make_mut(&mut bytes))?;
    // Only at its end is an entry's checksum tested.
    if entry.read(&mut [0])? > 0 {
        return Err(io::Error::other("an entry is larger than it claims"));
    }
    Ok(bytes)
}

pub fn unpack(name: &str, bytes: &[u8]) -> Loaded<Files> {
    let (mut archive, mut files) = (open(name, bytes)?, Files::new());
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(|error| damaged(name, error))?;
        let file = tidy(&entry.name().map_err(|error| damaged(name, error))?);
        if let Some(file) = file.filter(|_| !entry.is_dir()) {
            let size = entry.size();
            files.insert(file, contents(&mut entry, size).map_err(|error| damaged(name, error))?);
        }
    }
    Ok(files)
}

/// The same files always give the same bytes: entries are in name order and carry no time.
pub fn pack(name: &str, files: &Files) -> Loaded<Vec<u8>> {
    // What could not be opened again must not replace a file that can.
    Tally::of(name, files).map_err(|problem| problem.hint("remove some attached files, and save again"))?;
    let write = || {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, contents) in files {
            writer.start_file(name, SimpleFileOptions::default())?;
            writer.write_all(contents)?;
        }
        Ok(writer.finish()?.into_inner())
    };
    write().map_err(|error: ZipError| Diagnostic::error(&Location::file(name), format!("cannot pack it: {error}")))
}

//! The zip inside a `.sheet` or a `.sheetpack`.

use std::io::{Cursor, Read, Write};

use zip::{ZipArchive, ZipWriter, result::ZipError, write::SimpleFileOptions};

use super::{Loaded, disk::stays_inside, layer::Files};
use crate::model::{Diagnostic, Location};

/// All files together may unpack to no more, whatever sizes the zip claims.
const LARGEST: u64 = 512 << 20;

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK")
}

pub fn unpack(name: &str, bytes: &[u8]) -> Loaded<Files> {
    let at = Location::file(name);
    let damaged = |error: ZipError| {
        Diagnostic::error(&at, format!("the sheet cannot be unpacked: {error}"))
            .hint("it may have been cut short on its way here; it was left untouched")
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut files, mut room) = (Files::new(), LARGEST);
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        let name = entry.name().map_err(damaged)?.replace('\\', "/");
        let name = name.trim_start_matches("./");
        if entry.is_dir() || !stays_inside(name) || name.starts_with("__MACOSX/") {
            continue;
        }
        let mut contents = Vec::new();
        entry.by_ref().take(room + 1).read_to_end(&mut contents).map_err(|error| damaged(error.into()))?;
        let too_large = || Diagnostic::error(&at, format!("the sheet unpacks to more than {} MiB", LARGEST >> 20));
        room = room.checked_sub(contents.len() as u64).ok_or_else(too_large)?;
        files.insert(name.to_owned(), contents.into());
    }
    Ok(files)
}

/// The same files always give the same bytes: entries are in name order and carry no time.
pub fn pack(name: &str, files: &Files) -> Loaded<Vec<u8>> {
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

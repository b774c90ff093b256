//! Measuring files before they are parsed, as a parsed file takes many times its size.

use super::{Layer, Loaded, layer::Files};
use crate::{
    limits::{LARGEST_FILE, LARGEST_JSON, MOST_FILES, MOST_JSON_VALUES, MOST_LAYERS},
    model::{Diagnostic, Location},
};

/// Counts the files of one folder or zip.
#[derive(Default)]
pub(super) struct Tally {
    files: usize,
    bytes: u64,
}

impl Tally {
    pub fn add(&mut self, holder: &str, bytes: u64) -> Loaded<()> {
        (self.files, self.bytes) = (self.files + 1, self.bytes.saturating_add(bytes));
        let cause = if self.files > MOST_FILES {
            format!("it holds more than {MOST_FILES} files")
        } else if self.bytes > LARGEST_FILE {
            format!("its files come to more than {} MiB", LARGEST_FILE >> 20)
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(&Location::file(holder), cause).hint("that is the most that Sheetwright opens"))
    }

    pub fn of(holder: &str, files: &Files) -> Loaded<Self> {
        let mut tally = Self::default();
        files.values().try_for_each(|bytes| tally.add(holder, bytes.len() as u64)).map(|()| tally)
    }
}

/// Comes before decoding, which makes a copy.
pub fn check_json_size(name: &str, bytes: usize) -> Loaded<()> {
    if bytes <= LARGEST_JSON {
        return Ok(());
    }
    Err(Diagnostic::error(&Location::file(name), format!("it is more than {} MiB of JSON", LARGEST_JSON >> 20))
        .hint("that is the most that Sheetwright opens; a .sheet has more room for attached files"))
}

/// Refuses JSON files that are too much together.
pub(super) fn check_json<'a>(name: &str, files: impl Iterator<Item = &'a [u8]> + Clone) -> Loaded<()> {
    let length = files.clone().map(<[u8]>::len).sum();
    check_json_size(name, length)?;
    if length > MOST_JSON_VALUES && holds_too_many(files) {
        let cause = format!("it holds more than {MOST_JSON_VALUES} JSON values");
        return Err(Diagnostic::error(&Location::file(name), cause).hint("that is the most that Sheetwright opens"));
    }
    Ok(())
}

/// A comma or an opening bracket stands before each value. Those in texts count too, which no real file notices.
fn holds_too_many<'a>(files: impl Iterator<Item = &'a [u8]>) -> bool {
    let marks = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(matches!(byte, b',' | b'[' | b'{'))).sum::<u8>();
    let mut count = 0;
    files.flat_map(|file| file.chunks(128)).any(|chunk| {
        count += usize::from(marks(chunk));
        count > MOST_JSON_VALUES
    })
}

/// Refuses a chain of templates that is too long or too large. A character's own layer may lie on top.
pub(super) fn check_chain(layers: &[Layer]) -> Loaded<()> {
    let mut templates = layers.iter().filter(|layer| layer.origin != super::Origin::Character);
    let name = templates.clone().next_back().map(Layer::name).unwrap_or_default();
    if templates.nth(MOST_LAYERS).is_some() {
        let cause = format!("more than {MOST_LAYERS} templates extend each other");
        return Err(Diagnostic::error(&Location::file(name), cause).hint("merge some of them"));
    }
    let (files, mut tally) = (layers.iter().flat_map(|layer| &layer.files), Tally::default());
    files.clone().try_for_each(|(_, bytes)| tally.add(&name, bytes.len() as u64))?;
    let is_json = |file: &str| file.rsplit('.').next().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    check_json(&name, files.filter(|(file, _)| is_json(file)).map(|(_, bytes)| &**bytes))
}

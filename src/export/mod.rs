//! Sheets as files for other programs: pages as a PDF or a picture, and values as a table.

mod bulk;
mod csv;
mod markdown;
mod pdf;
mod png;
mod results;

use std::path::Path;

pub use bulk::{Bulk, Destination, Exported, Input};
pub use markdown::markdown;
pub use png::bezier;
pub(crate) use png::thumbnail;

use crate::{
    bundle::{Loaded, write_atomically},
    engine::State,
    layout::Pages,
    model::{Diagnostic, Location},
    sim::Results,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pages(PageFormat),
    Csv,
    Markdown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageFormat {
    Pdf,
    Png,
}

impl Format {
    pub const PDF: Self = Self::Pages(PageFormat::Pdf);
    pub const PNG: Self = Self::Pages(PageFormat::Png);
    pub const ALL: [Self; 4] = [Self::PDF, Self::PNG, Self::Csv, Self::Markdown];

    pub fn extension(self) -> &'static str {
        match self {
            Self::PDF => "pdf",
            Self::PNG => "png",
            Self::Csv => "csv",
            Self::Markdown => "md",
        }
    }
}

/// Writes the pages of every sheet to one file, and returns its flaws.
pub fn write_pages(sheets: &[Pages], format: PageFormat, path: &Path) -> Loaded<Vec<Diagnostic>> {
    let mut warnings = Vec::new();
    let bytes = match format {
        _ if sheets.iter().all(|sheet| sheet.frames.is_empty()) => Err("there is nothing to print".to_owned()),
        PageFormat::Pdf => pdf::pdf(sheets).map_err(|cause| cause.to_string()),
        PageFormat::Png => png::png(sheets, &mut warnings).map_err(|cause| cause.to_string()),
    };
    write(path, bytes, warnings)
}

/// Writes a row for each sheet, and returns the values that are in error.
pub fn write_values(sheets: &[&State], path: &Path) -> Loaded<Vec<Diagnostic>> {
    let mut warnings = Vec::new();
    let bytes = csv::csv(sheets, &mut warnings).map_err(|cause| cause.to_string());
    write(path, bytes, warnings)
}

fn write_text(text: &str, path: &Path) -> Loaded<Vec<Diagnostic>> {
    write(path, Ok(text.into()), Vec::new())
}

/// Writes a row for each run or, of a sweep, for each combination.
pub fn write_results(results: &Results, path: &Path) -> Loaded<()> {
    write(path, results::csv(results).map_err(|cause| cause.to_string()), Vec::new()).map(drop)
}

fn write(path: &Path, bytes: Result<Vec<u8>, String>, warnings: Vec<String>) -> Loaded<Vec<Diagnostic>> {
    let at = Location::file(path.display());
    write_atomically(path, &bytes.map_err(|cause| Diagnostic::error(&at, cause))?)?;
    Ok(warnings.into_iter().map(|warning| Diagnostic::warning(&at, warning)).collect())
}

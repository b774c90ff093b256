//! `export`: sheets as PDF, PNG or CSV.

use std::{
    fs,
    path::{Path, PathBuf, is_separator},
};

use rustc_hash::FxHashSet;

use super::{
    output::{Failure, report},
    print::PrintArguments,
};
use crate::{
    bundle::Loaded,
    document::Document,
    export::{self, Format, PageFormat},
    layout::{Layouter, Pages},
    model::{Diagnostic, Location},
};

#[derive(clap::Args)]
pub struct ExportArguments {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A .pdf, .png or .csv for all the files, or a folder for one PDF each
    #[arg(short, long, value_name = "OUT", value_parser = destination)]
    output: Destination,
    #[command(flatten)]
    print: PrintArguments,
}

#[derive(Clone)]
enum Destination {
    File(Format, PathBuf),
    Folder(PathBuf),
}

fn destination(text: &str) -> Result<Destination, String> {
    let path = PathBuf::from(text);
    match path.extension() {
        _ if path.is_dir() || text.ends_with(is_separator) => Ok(Destination::Folder(path)),
        None => Ok(Destination::Folder(path)),
        Some(extension) => {
            match Format::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension())) {
                Some(format) => Ok(Destination::File(format, path)),
                None => Err(format!(
                    "a .{} cannot be exported; name a .pdf, .png or .csv, or a folder ending in /",
                    extension.display()
                )),
            }
        }
    }
}

pub fn export(arguments: &ExportArguments) -> Result<(), Failure> {
    // One for all files, so that they share fonts and shaped labels.
    let mut layouter = Layouter::default();
    let mut failed = false;
    let mut note = |problem: Diagnostic| {
        report(&problem);
        failed = true;
    };
    match &arguments.output {
        Destination::File(Format::Csv, path) => {
            let documents: Vec<_> =
                arguments.files.iter().flat_map(|file| Document::open(file).map_err(&mut note)).collect();
            documents.iter().flat_map(Document::file_problems).for_each(report);
            if documents.len() == arguments.files.len() {
                export::write_values(&Vec::from_iter(documents.iter().map(Document::state)), path)?
                    .iter()
                    .for_each(report);
            }
        }
        Destination::File(Format::Pages(format), path) => {
            let sheets = arguments.files.iter().map(|file| lay_out(file, arguments, &mut layouter).map_err(&mut note));
            let sheets: Vec<_> = sheets.flatten().collect();
            if sheets.len() == arguments.files.len() {
                write(&sheets, *format, path)?;
            }
        }
        Destination::Folder(folder) => {
            let mut taken = FxHashSet::default();
            for file in &arguments.files {
                let path = folder.join(free_name(file, &mut taken));
                let written = lay_out(file, arguments, &mut layouter).and_then(|pages| {
                    fs::create_dir_all(folder).map_err(|cause| {
                        Diagnostic::error(
                            &Location::file(folder.display()),
                            format!("the folder cannot be made: {cause}"),
                        )
                    })?;
                    write(&[pages], PageFormat::Pdf, &path)
                });
                written.unwrap_or_else(&mut note);
            }
        }
    }
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

fn lay_out(file: &Path, arguments: &ExportArguments, layouter: &mut Layouter) -> Loaded<Pages> {
    let document = Document::open(file)?;
    let pages = layouter.print(document.state(), &arguments.print.options())?;
    document.file_problems().chain(&pages.problems).for_each(report);
    for warning in &pages.warnings {
        report(&Diagnostic::warning(&Location::file(file.display()), warning));
    }
    Ok(pages)
}

fn write(sheets: &[Pages], format: PageFormat, path: &Path) -> Loaded<()> {
    export::write_pages(sheets, format, path).map(|warnings| warnings.iter().for_each(report))
}

/// `mira.pdf`, or `mira-2.pdf` for a second file called that.
fn free_name(file: &Path, taken: &mut FxHashSet<String>) -> String {
    let stem = if file.is_file() { file.file_stem() } else { file.file_name() };
    let stem = stem.map_or("sheet".into(), |stem| stem.to_string_lossy());
    let mut name = format!("{stem}.pdf");
    for copy in 2.. {
        // Some file systems take no notice of case.
        if taken.insert(name.to_lowercase()) {
            break;
        }
        name = format!("{stem}-{copy}.pdf");
    }
    name
}

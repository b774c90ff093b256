//! `export`: sheets, or a form for each row of a table, as PDF, PNG, CSV or Markdown.

use std::path::{Path, PathBuf, is_separator};

use indicatif::{ProgressBar, ProgressStyle};

use super::{
    open,
    output::{Failure, report},
    print::PrintArguments,
};
use crate::{
    bundle::{Character, read_file},
    export::{Bulk, Destination, Exported, Format, Input},
    import::{
        find_conversion,
        table::{Forms, Table, TableOptions},
    },
    model::{Diagnostic, Location},
};

#[derive(clap::Args)]
pub struct ExportArguments {
    /// Characters, or tables with a row for each form
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A .pdf, .png, .csv or .md for all the sheets, or a folder for one file each
    #[arg(short, long, value_name = "OUT", value_parser = destination)]
    output: (Destination, Option<Format>),
    /// What a folder gets: pdf, png, csv or md
    #[arg(long, value_parser = format, default_value = "pdf")]
    format: Format,
    /// The template, or the partly filled character, that each row of a table fills
    #[arg(long, value_name = "T")]
    template: Option<PathBuf>,
    /// A conversion that links the fields of --form, or else a table's columns, in place of their names
    #[arg(long, value_name = "C")]
    conversion: Option<PathBuf>,
    /// Print on the pages of this fillable PDF, in place of a layout
    #[arg(long, value_name = "PDF", conflicts_with = "layout")]
    form: Option<PathBuf>,
    #[command(flatten)]
    print: PrintArguments,
    #[command(flatten)]
    table: TableOptions,
}

fn format(word: &str) -> Result<Format, String> {
    let found = Format::ALL.into_iter().find(|format| word.eq_ignore_ascii_case(format.extension()));
    found
        .ok_or_else(|| format!("a .{word} cannot be exported; name a .md, .pdf, .png or .csv, or a folder ending in /"))
}

fn destination(text: &str) -> Result<(Destination, Option<Format>), String> {
    let path = PathBuf::from(text);
    match path.extension().filter(|_| !path.is_dir() && !text.ends_with(is_separator)) {
        None => Ok((Destination::Folder(path), None)),
        Some(extension) => Ok((Destination::File(path.clone()), Some(format(&extension.to_string_lossy())?))),
    }
}

pub fn export(arguments: &ExportArguments) -> Result<(), Failure> {
    let (destination, format) = arguments.output.clone();
    let (mut inputs, mut warnings) = (Vec::new(), Vec::new());
    let stationery = arguments.form.as_deref().map(|form| {
        if let Destination::File(output) = &destination {
            check_input(form, output)?;
        }
        let conversion = arguments.conversion.as_deref().map(|name| find_conversion(name, &mut warnings));
        crate::import::pdf::Stationery::open(form, conversion.transpose()?)
    });
    let stationery = stationery.transpose()?;
    warnings.iter().for_each(report);
    for file in &arguments.files {
        if let Destination::File(output) = &destination {
            check_input(file, output)?;
        }
        match Table::is_at(file) {
            true => inputs.extend(Input::rows(forms(file, arguments)?)),
            false => inputs.push(Input::File(file.clone())),
        }
    }
    let total = inputs.len();
    // It draws only on a terminal.
    let bar = if total > 1 { ProgressBar::new(total as u64) } else { ProgressBar::hidden() };
    ProgressStyle::with_template("{wide_bar} {pos}/{len} sheets, {eta} left")
        .into_iter()
        .for_each(|it| bar.set_style(it));
    let bulk = Bulk {
        format: format.unwrap_or(arguments.format),
        destination,
        options: arguments.print.options(),
        usual_paper: Default::default(),
        stationery,
    };
    let Exported { written, problems } = bulk.run(inputs, &|| {
        bar.inc(1);
        true
    });
    bar.finish_and_clear();
    problems.iter().for_each(report);
    match written {
        _ if written == total => Ok(()),
        0 => Err(Failure::Reported),
        _ => {
            Err(Diagnostic::error(&Location::default(), format!("only {written} of {total} sheets were exported"))
                .into())
        }
    }
}

/// A mistyped name must not replace a good file by one that lacks a sheet.
fn check_input(file: &Path, output: &Path) -> Result<(), Diagnostic> {
    match file.canonicalize() {
        Ok(file) if output.canonicalize().is_ok_and(|output| output == file) => Err(Input::overwritten(output)),
        Err(_) if Character::is_file(file) => read_file(file).map(drop),
        _ => Ok(()),
    }
}

fn forms(file: &Path, arguments: &ExportArguments) -> Result<Forms, Failure> {
    let (table, mut warnings) =
        (Table::read(&file.display().to_string(), &read_file(file)?, &arguments.table)?, Vec::new());
    let conversion = arguments.conversion.as_deref().filter(|_| arguments.form.is_none());
    let conversion = conversion.map(|name| find_conversion(name, &mut warnings)).transpose()?;
    let conversion = conversion.or_else(|| table.recognised());
    let own = conversion.as_ref().and_then(|it| it.template.as_ref()).map(|template| Path::new(&template.value));
    let template = arguments.template.as_deref().or(own).ok_or_else(|| {
        Diagnostic::error(&Location::file(file.display()), "the rows of a table need a template to fill")
            .hint("name one with --template")
    })?;
    let forms = Forms::new(&table, open(template)?.state(), conversion)?;
    warnings.iter().chain(&forms.notes).for_each(report);
    Ok(forms)
}

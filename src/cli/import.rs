//! `import`: another program's file into characters or a library.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;

use super::{
    Options, check_free, forms, open,
    output::{Failure, report, say},
};
use crate::{
    bundle::{Character, folder_of, has_extension, read_file, write_atomically},
    document::{Document, adapted},
    engine::State,
    formula::{did_you_mean, slug},
    import::{
        self, Imported, Made, find_conversion, pdf, read_source,
        table::{Table, TableOptions},
    },
    model::{Diagnostic, Json, Location, counted},
};

#[derive(clap::Args)]
pub struct ImportArguments {
    /// Another program's file, a PDF, or a character of another template
    source: PathBuf,
    /// A .json or a .sheet; for several characters, or for the template that a PDF becomes, a folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The id, folder or .sheetpack of the template to import into, or a character to add to
    #[arg(long, value_name = "T")]
    template: Option<PathBuf>,
    /// A conversion's file or id, in place of the one that recognises the source
    #[arg(long, value_name = "C")]
    conversion: Option<PathBuf>,
    /// Of several characters, only the one with this name; it can be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Of a fillable PDF: write a conversion that binds its fields to the template's, as far as names tell
    #[arg(long, requires = "template", conflicts_with = "conversion")]
    bind: bool,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    /// The list that the rows of a table or a JSON list are for; the one that its columns fit best unless given
    #[arg(long, conflicts_with = "conversion")]
    list: Option<String>,
    #[command(flatten)]
    table: TableOptions,
}

pub fn import(arguments: &ImportArguments, options: Options) -> Result<(), Failure> {
    let template = arguments.template.as_deref().map(open).transpose()?;
    if let Some(path) = template.as_ref().filter(|sheet| sheet.is_locked()).and_then(Document::path) {
        let error = Diagnostic::error(&Location::file(path.display()), "the character is locked");
        return Err(error.hint("unlock it before adding to it").into());
    }
    let (onto, mut warnings) = (template.as_ref().map(Document::state), Vec::new());
    let is_form = arguments.bind || pdf::is_named(&arguments.source);
    let imported = match (is_form.then(|| pdf::Form::open(&arguments.source)).transpose()?, onto) {
        (Some(form), _) if let Some(name) = &arguments.conversion => {
            forms::converted(&form, name, onto, &mut warnings).map_err(Failure::from)
        }
        (Some(form), None) if is_folder(&arguments.output) => {
            return forms::write_template(form, &arguments.output, options);
        }
        (Some(form), Some(onto)) if arguments.bind => {
            make_room(&arguments.output, arguments.force)?;
            return forms::write_binding(form, onto, &arguments.output, options);
        }
        (Some(form), _) => forms::filled(form, onto).map_err(Failure::from),
        (None, _) => imported(arguments, onto, &mut warnings),
    };
    warnings.iter().for_each(report);
    let Imported { by, made, log } = imported?;
    log.iter().for_each(report);
    let (what, files) = match &made {
        Made::Library(library) => write_library(library, arguments)?,
        Made::Characters(states) => write_characters(states, arguments)?,
    };
    if options.json {
        let log: Vec<_> = log.iter().map(Diagnostic::to_string).collect();
        return say(json!({ "conversion": by, "files": files, "log": log }));
    }
    let by = by.map(|name| format!(" ({name})")).unwrap_or_default();
    say(format_args!("Wrote {what} to {}{by}", arguments.output.display()))
}

fn imported(
    arguments: &ImportArguments,
    onto: Option<&State>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Imported, Failure> {
    let path = &arguments.source;
    let conversion = arguments.conversion.as_deref().map(|name| find_conversion(name, warnings)).transpose()?;
    let is_onto_character = arguments.template.as_deref().is_some_and(Character::is_file);
    if Table::is_at(path) {
        check_apart(&arguments.output, path, "the source")?;
        let table = Table::read(&path.display().to_string(), &read_file(path)?, &arguments.table)?;
        warnings.extend(table.notes.iter().cloned());
        return Ok(table.import(conversion, onto, arguments.list.as_deref(), is_onto_character)?);
    }
    let is_sheet = has_extension(path, "sheet");
    let mut source = if is_sheet { Json::default() } else { read_source(path, warnings)? };
    let is_ours = is_sheet || ["template", "values"].iter().all(|key| source.get(key).is_some());
    if !is_ours || (conversion.is_some() && !is_sheet) {
        check_apart(&arguments.output, path, "the source")?;
        let is_guessed = conversion.is_none() && (arguments.list.is_some() || import::recognise(&source).is_none());
        if let Some(onto) = onto.filter(|_| is_guessed) {
            return Ok(import::by_names(&source, onto, arguments.list.as_deref(), is_onto_character)?);
        }
        return Ok(import::import(&source, conversion, onto)?);
    }
    if let Some(character) = arguments.template.as_deref().filter(|_| is_onto_character && conversion.is_none()) {
        check_apart(&arguments.output, character, "that character with another")?;
    }
    let old = match (Document::open(path), onto) {
        (Ok(old), _) => old,
        // Without its own template it has no labels, and its ids have to do.
        (Err(_), Some(onto)) if !is_sheet => {
            source.take(&crate::model::JsonPath::of("house_rules"));
            let content = crate::bundle::read(&source, warnings)?;
            let media = Character::media_of(&content)?;
            let state = State::new(onto.program().clone(), content, media, &mut Vec::new());
            let mut log = Vec::new();
            return Ok(Imported { by: None, made: Made::Characters(vec![adapted(&state, onto, &mut log)]), log });
        }
        (Err(problem), _) => return Err(problem.into()),
    };
    if conversion.is_some() {
        return Ok(import::import(&Json::of(&old.state().content()), conversion, onto)?);
    }
    let mut log = Vec::new();
    let state = adapted(old.state(), onto.unwrap_or(old.state()), &mut log);
    Ok(Imported { by: None, made: Made::Characters(vec![state]), log })
}

fn write_library(library: &Json, arguments: &ImportArguments) -> Result<(String, Vec<PathBuf>), Failure> {
    let mut file = arguments.output.clone();
    if is_folder(&file) {
        file = file.join(arguments.source.file_name().unwrap_or_default()).with_extension("json");
    }
    if has_extension(&file, "sheet") {
        let error =
            Diagnostic::error(&Location::file(file.display()), "this source becomes a library, not a character");
        return Err(error.hint("write it to a .json").into());
    }
    if !arguments.only.is_empty() {
        let error = Diagnostic::error(&Location::file(arguments.source.display()), "this source becomes a library");
        return Err(error.hint("--only picks among characters; leave it out").into());
    }
    check_apart(&file, &arguments.source, "the source")?;
    arguments
        .template
        .iter()
        .try_for_each(|character| check_apart(&file, character, "that character with a library"))?;
    make_room(&file, arguments.force)?;
    write_atomically(&file, library.to_text().as_bytes())?;
    let shelves = library.get("rows").map_or(&[][..], Json::members);
    let shelves: Vec<_> =
        shelves.iter().map(|it| format!("{} for `{}`", counted(it.value.items().len(), "row"), *it.key)).collect();
    Ok((format!("a library of {}", shelves.join(" and ")), vec![file]))
}

fn write_characters(states: &[State], arguments: &ImportArguments) -> Result<(String, Vec<PathBuf>), Failure> {
    let (output, at) = (&arguments.output, Location::file(arguments.source.display()));
    let names: Vec<_> = states.iter().map(|state| state.name()).collect();
    if let Some(missing) = arguments.only.iter().find(|only| names.iter().all(|name| slug(name) != slug(only))) {
        let error = Diagnostic::error(&at, format!("no character in it is named `{missing}`"));
        return Err(error.maybe_hint(did_you_mean(missing, &names)).into());
    }
    let is_wanted =
        |name: &str| arguments.only.is_empty() || arguments.only.iter().any(|only| slug(only) == slug(name));
    let states: Vec<_> =
        states.iter().zip(&names).filter(|(_, name)| is_wanted(name)).map(|(it, _)| it.clone()).collect();
    let files = match states.len() {
        _ if is_folder(output) => Imported::files(&states, output, |_| false),
        1 => vec![output.clone()],
        count => {
            let error = Diagnostic::error(&at, format!("it holds {count} characters, and a file holds one"));
            return Err(error.hint("give -o a folder, or pick one with --only NAME").into());
        }
    };
    files.iter().try_for_each(|file| make_room(file, arguments.force))?;
    for (state, file) in states.iter().zip(&files) {
        Imported::character(state).save(file)?;
    }
    Ok((counted(files.len(), "character"), files))
}

/// Not even `--force` puts one kind of file in the place of another that the import has read.
fn check_apart(output: &Path, input: &Path, what: &str) -> Result<(), Failure> {
    if fs::canonicalize(output).is_ok_and(|output| fs::canonicalize(input).is_ok_and(|input| input == output)) {
        let error = Diagnostic::error(&Location::file(output.display()), format!("this would replace {what}"));
        return Err(error.hint("give -o another name").into());
    }
    Ok(())
}

fn is_folder(output: &Path) -> bool {
    output.is_dir() || output.extension().is_none()
}

fn make_room(file: &Path, force: bool) -> Result<(), Failure> {
    check_free(file, force)?;
    let cannot = |error| {
        Diagnostic::error(&Location::file(folder_of(file).display()), format!("cannot make the folder: {error}"))
    };
    Ok(fs::create_dir_all(folder_of(file)).map_err(cannot)?)
}

//! The lines that arrange lists, move rows between characters, load libraries, and search.

use super::{Reply, Words};
use crate::{
    bundle::{LibraryFile, Loaded, Reach, read_file},
    document::Document,
    engine::{Address, Direction, Edit, FieldId, Place, Prop, Refusal, State},
    formula::{Fault, RowId, Value, did_you_mean, same_text},
    model::{Diagnostic, FieldKind, SavedSearch},
};

const USAGES: [&str; 21] = [
    "sort LIST COLUMN [up|down]",
    "move LIST[ROW] before ROW",
    "move LIST[ROW] into ROW",
    "move LIST[ROW] last",
    "configuration save LIST NAME",
    "configuration apply LIST NAME",
    "configuration delete LIST NAME",
    "configuration list LIST",
    "copy LIST[ROW]...",
    "paste LIST TEXT",
    "library add FILE",
    "library remove NAME",
    "library list",
    "browse FIELD [WORDS]",
    "note PATH [TEXT]",
    "find QUERY",
    "search save NAME QUERY",
    "search filter NAME QUERY",
    "search run NAME",
    "search delete NAME",
    "search list",
];

fn verb_of(usage: &'static str) -> &'static str {
    usage.split(' ').next().unwrap_or_default()
}

/// The first words of these lines.
pub(super) fn verbs() -> impl Iterator<Item = &'static str> + Clone {
    let is_first = |(index, usage): &(usize, &'static str)| *index == 0 || verb_of(USAGES[index - 1]) != verb_of(usage);
    USAGES.into_iter().enumerate().filter(is_first).map(|(_, usage)| verb_of(usage))
}

enum Line {
    Answer(Value),
    Change(Edit),
    /// With what is kept but does not work.
    Paste(Edit, Vec<Diagnostic>),
    Miswritten,
}

/// Runs the line, if it is one of these.
pub(super) fn run(document: &mut Document, line: Words, reach: &Reach) -> Option<Loaded<Reply>> {
    let (verb, rest) = line.split();
    let verb = verbs().find(|known| known.eq_ignore_ascii_case(verb.text()))?;
    Some(read(document.state(), verb, rest, reach).and_then(|read| match read {
        Line::Answer(value) => Ok(Reply::Value(value)),
        Line::Change(edit) => apply(document, edit, Vec::new(), rest),
        Line::Paste(edit, problems) => apply(document, edit, problems, rest),
        Line::Miswritten => {
            let usages = USAGES.into_iter().filter(|usage| verb_of(usage) == verb).map(|usage| format!("`{usage}`"));
            let hint = format!("write {}", usages.collect::<Vec<_>>().join(" or "));
            Err(Diagnostic::error(&line.at(), format!("`{verb}` is not written so")).hint(hint))
        }
    }))
}

fn apply(document: &mut Document, edit: Edit, mut problems: Vec<Diagnostic>, words: Words) -> Loaded<Reply> {
    let library = if let Edit::AddLibrary(library) = &edit { Some(library.name.clone()) } else { None };
    let logged = document.changes().len();
    document.apply(edit).map_err(|refusal| match refusal {
        Refusal::Invalid(problem) if library.is_some() && !problem.at.range().is_empty() => problem,
        Refusal::Invalid(problem) => Diagnostic { at: words.at(), ..problem },
        other => Diagnostic::error(&words.at(), other.to_string()),
    })?;
    problems.extend(library.iter().flat_map(|name| document.state().library_problems(name)).cloned());
    let done = document.changes().get(logged).map_or("Nothing changed", |change| &change.text);
    // A script prints values but not what was done, and these must not pass unseen.
    Ok(match problems.is_empty() {
        true => Reply::Done(done.to_owned()),
        false => {
            Reply::Value(problems.iter().fold(done.to_owned(), |text, problem| format!("{text}\n{problem}")).into())
        }
    })
}

fn read(state: &State, verb: &str, words: Words, reach: &Reach) -> Loaded<Line> {
    let (first, rest) = words.split();
    let (second, third) = split_name(rest);
    let (word, has_rest, has_third) =
        (first.text().to_ascii_lowercase(), !rest.text().is_empty(), !third.text().is_empty());
    Ok(match (verb, &*word) {
        (_, "") => Line::Miswritten,
        ("sort", _) if has_rest => sort(state, list(state, first)?, second, third)?,
        ("move", _) => move_row(state, row(state, first)?, second, third)?,
        ("configuration", "list") if has_rest => names(state.configurations(list(state, rest)?)),
        ("configuration", "save" | "apply" | "delete") if has_third => {
            let (list, name) = (list(state, second)?, unquoted(third));
            Line::Change(match &*word {
                "save" => Edit::SaveConfiguration { list, name },
                "apply" => Edit::ApplyConfiguration { list, name },
                _ => Edit::DeleteConfiguration { list, name },
            })
        }
        ("copy", _) => copy(state, words)?,
        ("paste", _) if has_rest => {
            let place = place(state, first)?;
            let paste = state.paste_rows(state.behind(place, Prop::Value).0.field, place.row, rest.text());
            let paste = paste.map_err(|problem| Diagnostic { at: rest.at(), ..problem })?;
            Line::Paste(paste.edit, paste.problems)
        }
        ("library", "add") if has_rest => {
            let file = unquoted(rest);
            Line::Change(Edit::AddLibrary(LibraryFile::new(&file, read_file(&reach.typed(&file)?)?)?))
        }
        ("library", "remove") if has_rest => Line::Change(Edit::RemoveLibrary(unquoted(rest))),
        ("library", "list") if !has_rest => names(state.libraries()),
        ("browse", _) => browse(state, first, rest)?,
        ("note", _) if has_rest => {
            let text = if rest.text() == "null" { String::new() } else { unquoted(rest) };
            Line::Change(Edit::Note { place: place(state, first)?, text })
        }
        ("note", _) => Line::Answer(state.note(place(state, first)?).map(Value::from).unwrap_or_default()),
        ("find", _) => find(state, words.text(), words)?,
        ("search", "list") if !has_rest => names(state.saved_searches().keys().map(String::as_str)),
        ("search", "save" | "filter") if has_third => {
            find(state, third.text(), third)?;
            let search = SavedSearch { query: third.text().to_owned(), filter: word == "filter", ..Default::default() };
            Line::Change(Edit::SaveSearch { name: unquoted(second), search: Some(search) })
        }
        ("search", "delete") if has_rest => Line::Change(Edit::SaveSearch { name: unquoted(rest), search: None }),
        ("search", "run") if has_rest => {
            let (saved, name) = (state.saved_searches(), unquoted(rest));
            let found = saved.iter().find(|(known, _)| same_text(known, &name)).ok_or_else(|| {
                Fault::new(format!("no search is saved as `{name}`")).maybe_hint(did_you_mean(&name, saved.keys()))
            });
            find(state, &rest.blame(found)?.1.query, rest)?
        }
        _ => Line::Miswritten,
    })
}

/// The first word, or the words in the quotes that it opens, and the rest.
fn split_name(words: Words) -> (Words, Words) {
    match words.text().strip_prefix('"').and_then(|inner| inner.find('"')) {
        Some(length) => {
            let end = words.start + length + 2;
            (Words { end, ..words }, Words { start: end, ..words }.trimmed())
        }
        None => words.split(),
    }
}

fn unquoted(words: Words) -> String {
    serde_json::from_str(words.text()).unwrap_or_else(|_| match words.text().strip_prefix('"') {
        // A path may have backslashes that are no escapes.
        Some(inner) => inner.strip_suffix('"').unwrap_or(words.text()).to_owned(),
        None => words.text().to_owned(),
    })
}

fn names<'a>(names: impl Iterator<Item = &'a str>) -> Line {
    Line::Answer(names.map(Value::from).collect())
}

fn place(state: &State, path: Words) -> Loaded<Place> {
    match path.blame(state.address(path.text()))? {
        Address::Cell(place, Prop::Value) => Ok(place),
        _ => Err(Diagnostic::error(&path.at(), "a field, a cell or a row must stand here")),
    }
}

fn list(state: &State, name: Words) -> Loaded<FieldId> {
    name.blame(state.program().list(name.text()))
}

fn row(state: &State, path: Words) -> Loaded<RowId> {
    let place = place(state, path)?;
    let row = place.row.filter(|&row| state.row(row).list == place.field);
    row.ok_or_else(|| Diagnostic::error(&path.at(), "this is not a row").hint("write `LIST[ROW]`"))
}

fn sort(state: &State, list: FieldId, column: Words, way: Words) -> Loaded<Line> {
    let program = state.program();
    let found = program.column(list, column.text()).ok_or_else(|| {
        let hint = did_you_mean(column.text(), program.columns(list).into_iter().map(|column| &program[column].id));
        Fault::new(format!("`{}` has no column named `{}`", program[list].id, column.text())).maybe_hint(hint)
    });
    let direction = match &*way.text().to_ascii_lowercase() {
        "" | "up" => Direction::Up,
        "down" => Direction::Down,
        _ => return Ok(Line::Miswritten),
    };
    Ok(Line::Change(Edit::Sort { list, column: column.blame(found)?, direction }))
}

fn move_row(state: &State, row: RowId, way: Words, other: Words) -> Loaded<Line> {
    let found = || other.blame(state.find_row(state.row(row).list, &unquoted(other))).map(Some);
    Ok(match (&*way.text().to_ascii_lowercase(), other.text().is_empty()) {
        ("before", false) => Line::Change(Edit::PutBefore { row, next: found()? }),
        ("into", false) => Line::Change(Edit::MoveRow { row, parent: found()?, index: usize::MAX }),
        ("last", true) => Line::Change(Edit::PutBefore { row, next: None }),
        _ => Line::Miswritten,
    })
}

/// It is printed as one line, which `paste` takes as it is.
fn copy(state: &State, paths: Words) -> Loaded<Line> {
    let (mut rows, mut left) = (Vec::new(), paths);
    while !left.text().is_empty() {
        let (path, rest) = left.split();
        match state.program().list(path.text()) {
            Ok(list) => rows.extend(state.rows(list)),
            Err(_) => rows.push(row(state, path)?),
        }
        left = rest;
    }
    let text = paths.blame(state.copy_rows(&rows))?;
    Ok(Line::Answer(text.lines().map(str::trim_start).collect::<String>().into()))
}

fn browse(state: &State, path: Words, words: Words) -> Loaded<Line> {
    let place = place(state, path)?;
    let kind = state.program()[state.behind(place, Prop::Value).0.field].kind;
    if !matches!(kind, FieldKind::List | FieldKind::Package | FieldKind::Option) {
        return Err(Diagnostic::error(&path.at(), "only a list, a package or an option has things to pick from"));
    }
    let lines = state.browse(place, words.text()).into_iter().map(|listing| match &*listing.digest() {
        "" => listing.name,
        digest => format!("{}: {digest}", listing.name),
    });
    Ok(Line::Answer(lines.collect::<Vec<_>>().join("\n").into()))
}

fn find(state: &State, query: &str, words: Words) -> Loaded<Line> {
    let places = words.blame(state.search(query))?.places.into_iter();
    Ok(Line::Answer(places.map(|place| state.path(place, Prop::Value).into()).collect()))
}

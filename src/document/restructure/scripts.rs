//! Which of a template's tests and scenarios follow a rename, and their new text.

use std::path::Path;

use crate::{
    bundle::{Amendment, Character, FileKind, Layer, Template, decode, read_file, retype, shipped},
    engine::{FieldId, Program, Renaming},
    formula::{is_word_char, same_text},
    model::Json,
    play::step_scope,
};

/// The files of the layer that takes amendments, and for each whether all its sheets are known to be of this template.
fn scripts(template: &Template) -> impl Iterator<Item = (&Layer, &str, bool)> {
    template.amendable().map(|index| &template.layers[index]).into_iter().flat_map(move |layer| {
        let tests = layer.files_in("tests").map(move |file| {
            let joins_a_file =
                |line: &str| matches!(line.split_whitespace().collect::<Vec<_>>()[..], ["join", _, _, ..]);
            (layer, file, !decode(&layer.files[file]).lines().any(joins_a_file))
        });
        tests.chain(layer.files_in("scenarios").map(move |file| {
            let actors = |json: Json| {
                json.get("actors").is_some_and(|all| all.items().iter().all(|it| is_own(it, template, layer)))
            };
            (layer, file, scenario(layer, file).is_some_and(actors))
        }))
    })
}

fn scenario(layer: &Layer, file: &str) -> Option<Json> {
    FileKind::Scenario.parse(file, &layer.files[file], &mut Vec::new()).ok()
}

fn is_own(actor: &Json, template: &Template, layer: &Layer) -> bool {
    let is_named = |name: &str| same_text(name, &template.head.id) || Path::new(name) == Path::new("..");
    let is_it = |bytes: &[u8], folder: Option<&Path>| {
        Character::from_bytes("", bytes, folder).is_ok_and(|found| found.template.head.id == template.head.id)
    };
    let Some(name) = actor.get("sheet").or_else(|| actor.get("content")?.get("template")).and_then(Json::as_text)
    else {
        return true;
    };
    let file = layer.folder().map(|folder| folder.join("scenarios").join(name));
    is_named(name)
        || shipped::samples().any(|(file, bytes)| file.strip_suffix(".json") == Some(name) && is_it(bytes, None))
        || file.is_some_and(|file| read_file(&file).is_ok_and(|bytes| is_it(&bytes, file.parent())))
}

fn has_word(layer: &Layer, file: &str, id: &str) -> bool {
    decode(&layer.files[file]).split(|letter| !is_word_char(letter)).any(|word| same_text(word, id))
}

/// Those that have a field's id and do not follow it, as one of their actors may be of another template.
pub fn left_behind(program: &Program, field: FieldId) -> Vec<&str> {
    let left = scripts(&program.template)
        .filter(|(layer, file, follows)| !follows && has_word(layer, file, &program[field].id));
    left.map(|(_, file, _)| file).collect()
}

pub(super) fn amendments(program: &Program, ids: &[(FieldId, String)]) -> Vec<Amendment> {
    let (mut renaming, scope) = (Renaming::new(program, ids), step_scope(None, None));
    let rewrite = |(layer, file, _): (&Layer, &str, bool)| {
        let text = decode(&layer.files[file]);
        let new = match scenario(layer, file).filter(|_| file.starts_with("scenarios")) {
            Some(old) => {
                let mut new = old.clone();
                renaming.scenario(&mut new, &scope);
                retype(&text, &old, &new).ok()?
            }
            None => renaming.script(&text, &scope),
        };
        (new != text).then(|| Amendment::File { name: file.to_owned(), bytes: Some(new.into_bytes().into()) })
    };
    scripts(&program.template).filter(|(.., follows)| *follows).filter_map(rewrite).collect()
}

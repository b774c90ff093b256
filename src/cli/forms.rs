//! What `import` does with a PDF.

use std::path::Path;

use serde_json::json;

use super::{
    Options,
    output::{Failure, report, say},
};
use crate::{
    bundle::{Loaded, folder_of, reference_from, write_atomically},
    document::Document,
    engine::State,
    import::{Imported, Made, find_conversion, import, pdf::Form},
    model::{Diagnostic, Json, Location, counted},
};

pub(super) fn write_template(form: Form, folder: &Path, options: Options) -> Result<(), Failure> {
    let form = form.find_labels();
    let (layer, log) = form.as_template()?;
    layer.write_new(folder)?;
    log.iter().for_each(report);
    if options.json {
        let log: Vec<_> = log.iter().map(Diagnostic::to_string).collect();
        return say(json!({ "conversion": null, "files": [folder], "log": log }));
    }
    let (fields, pages) = (counted(form.fields.len(), "field"), counted(form.original.pages().len(), "page"));
    say(format_args!("Wrote a template of {fields} on {pages} to {}", folder.display()))
}

/// Writes the matches that names suggest. Every other field is listed under `print`, to be filled in.
pub(super) fn write_binding(form: Form, state: &State, file: &Path, options: Options) -> Result<(), Failure> {
    form.require_fields()?;
    let form = form.find_labels();
    let mut conversion = form.conversion(&form.suggested(state.program()), state);
    if let Some(folder) = state.program().template.layers.last().and_then(|layer| layer.folder()) {
        conversion.template = Some(reference_from(folder_of(file), folder).into());
    }
    let links = conversion.links.iter().flat_map(|link| link.links.iter().chain([link]));
    let linked: Vec<_> = links.flat_map(|link| &link.from).map(|from| from.value.clone()).collect();
    for field in form.fields.iter().filter(|field| !linked.contains(&field.name)) {
        conversion.print.entry(field.name.clone()).or_default();
    }
    // Names often mean nothing, so each gets its label as a comment.
    let mut text = Json::of(&conversion).to_text();
    for field in &form.fields {
        let line = format!("\n    {}: ", json!(field.name));
        text = text.replacen(&line, &format!("\n    // {}{line}", field.label), 1);
    }
    write_atomically(file, text.as_bytes())?;
    if options.json {
        return say(json!({ "conversion": null, "files": [file], "log": [] }));
    }
    say(format_args!("Linked {} of {} in {}", linked.len(), counted(form.fields.len(), "field"), file.display()))
}

/// A filled form as a character of this template, or of the one that it was exported from.
pub(super) fn filled(form: Form, onto: Option<&State>) -> Loaded<Imported> {
    let own = if onto.is_none() { form.own_template() } else { None };
    let onto = onto.or(own.as_ref().map(Document::state)).ok_or_else(|| {
        Diagnostic::error(&Location::file(&form.file), "to become a character, this PDF needs a template")
            .hint("name one with --template, or give -o a folder to make one of the PDF")
    })?;
    let filled = form.read_into(onto)?;
    Ok(Imported { by: None, made: Made::Characters(vec![filled.state]), log: filled.notes })
}

/// A filled form through a conversion.
pub(super) fn converted(
    form: &Form,
    name: &Path,
    onto: Option<&State>,
    warnings: &mut Vec<Diagnostic>,
) -> Loaded<Imported> {
    form.require_fields()?;
    let conversion = find_conversion(name, warnings)?;
    let own = conversion
        .template
        .as_ref()
        .filter(|_| onto.is_none())
        .map(|own| Document::open(Path::new(&own.value)))
        .transpose()?;
    let onto = onto.or(own.as_ref().map(Document::state));
    let values = onto.map_or_else(|| form.values(), |onto| form.values_for(&conversion, onto.program()));
    import(&values, Some(conversion), onto)
}

//! Reading a conversion file, and refusing one that could work on no source.

use super::compile::{compile, table};
use crate::{
    bundle::{FileKind, Loaded, read},
    model::{Conversion, Diagnostic, Json, JsonKind, Link, Location, Sourced},
};

/// `name` is what messages call the file.
pub fn parse_conversion(name: &str, bytes: &[u8], warnings: &mut Vec<Diagnostic>) -> Loaded<Conversion> {
    let json = FileKind::Conversion.parse(name, bytes, warnings)?;
    if json.get("links").is_none() {
        return Err(Diagnostic::error(&Location::file(name), "this is no conversion: it has no `links`")
            .hint(r#"a conversion starts like {"template": "my-game", "links": [{"from": "Name", "to": "name"}]}"#));
    }
    let conversion: Conversion = read(&json, warnings)?;
    conversion.tables.values().try_for_each(check_pairs)?;
    conversion.recognise.iter().chain(conversion.named.values()).try_for_each(|it| check_formula(it, &conversion))?;
    let written = json.get("links").map_or(&[][..], Json::as_list);
    check_links(&conversion.links, written, &conversion).map(|()| conversion)
}

fn check_formula(formula: &Sourced<String>, conversion: &Conversion) -> Loaded<()> {
    compile(formula, conversion).map(drop).map_err(|fault| Diagnostic::from_fault(&formula.at, &fault))
}

fn check_pairs(pairs: &Json) -> Loaded<()> {
    if !matches!(pairs.kind, JsonKind::Object(_)) {
        return Err(Diagnostic::error(&pairs.at, "expected an object in { }").hint(r#"write {"theirs": "ours"}"#));
    }
    match pairs.members().iter().find(|pair| pair.value.to_value().is_none()) {
        Some(pair) => Err(Diagnostic::error(&pair.value.at, "expected a plain value or a list, found an object")),
        None => Ok(()),
    }
}

fn check_links(links: &[Link], written: &[Json], conversion: &Conversion) -> Loaded<()> {
    for (link, json) in links.iter().zip(written) {
        if link.to.trim().is_empty() {
            return Err(Diagnostic::error(&json.at, "a link needs a `to`").hint("name the field that gets the value"));
        }
        if link.from.is_empty() && link.formula.is_none() && link.each.is_none() && link.links.is_empty() {
            let hint = "give it a `from` or a `formula`; for a list, the `links` of its columns";
            return Err(Diagnostic::error(&json.at, format!("the link to `{}` takes nothing", *link.to)).hint(hint));
        }
        match &link.map.kind {
            JsonKind::Null => {}
            JsonKind::Text(name) => {
                _ = table(conversion, name).map_err(|it| Diagnostic::from_fault(&link.map.at, &it))?
            }
            _ => check_pairs(&link.map)?,
        }
        let own = [&link.formula, &link.each, &link.filter, &link.entry, &link.id, &link.tags, &link.key, &link.inside];
        let of_modifiers = link.modifiers.iter().flat_map(|it| {
            [it.each.as_ref(), Some(&it.target), Some(&it.value), it.op.as_ref(), it.when.as_ref()]
                .into_iter()
                .flatten()
        });
        let to = Some(&link.to).filter(|to| to.starts_with('='));
        own.into_iter().flatten().chain(of_modifiers).chain(to).try_for_each(|it| check_formula(it, conversion))?;
        check_links(&link.links, json.get("links").map_or(&[][..], Json::as_list), conversion)?;
    }
    Ok(())
}

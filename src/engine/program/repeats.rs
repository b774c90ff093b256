//! What is written once and compiled many times, so that a small file could fill the memory.

use rustc_hash::FxHashMap;

use super::{Catalogue, Schema};
use crate::{
    bundle::{Loaded, Template},
    formula::{fold, is_word_char},
    limits::{MOST_INCLUDES, MOST_REPEATED},
    model::{
        Diagnostic, FieldKind, GrantSpec, Json, JsonKind, Location, ModifierSpec, PackageSpec, RequirementSpec, Sourced,
    },
};

/// What each part counts for beside its formulas.
const PART: usize = 32;
/// What `@tag` in a formula counts for, for each field that has the tag.
const READ: usize = 8;
/// Tags of no more fields than this are not worth a search through every text.
const FEW: usize = 32;

/// Refuses a template whose packages and tag formulas would compile to too much.
pub(super) fn check(template: &Template, schema: &Schema, catalogue: &Catalogue) -> Loaded<()> {
    let mut total = 0_usize;
    let mut count = |bytes: usize, times: usize, at: &Location| {
        total = total.saturating_add(bytes.saturating_mul(times));
        if total <= MOST_REPEATED {
            return Ok(());
        }
        let cause = format!("packages and tag formulas come to more than {} MiB", MOST_REPEATED >> 20);
        Err(Diagnostic::error(at, cause).hint("each counts once for every package or field that it serves"))
    };
    let mut tagged = FxHashMap::<&str, usize>::default();
    schema.ids().flat_map(|field| &schema[field].tags).for_each(|tag| *tagged.entry(tag).or_default() += 1);
    let fields_of = |text: &str| {
        let tags = text.split('@').skip(1).filter_map(|rest| rest.split(|c| !is_word_char(c)).next());
        tags.filter_map(|tag| tagged.get(&*fold(tag))).sum::<usize>()
    };
    for formula in template.rules.formulas.members().iter().filter(|formula| formula.key.starts_with('@')) {
        let own = PART + length(&formula.value) + READ * formula.value.as_text().map_or(0, fields_of);
        count(own, fields_of(&formula.key), &formula.key.at)?;
    }
    if tagged.values().any(|&fields| fields > FEW) {
        for part in template.parts() {
            each_text(template.json(part), &mut |text, at| count(READ, fields_of(text), at))?;
        }
    }
    let packages = &template.library.packages;
    let sizes: Vec<_> = packages.iter().map(size).collect();
    let all_fields = schema.ids().filter(|&field| schema[field].kind == FieldKind::Package).count();
    for (index, package) in packages.iter().enumerate() {
        let fields = if package.field.is_some() { catalogue.package_fields[index].len() } else { all_fields };
        let parts = catalogue.parts(packages, index);
        if parts.len() > MOST_INCLUDES + 1 {
            let cause = format!("the package `{}` includes more than {MOST_INCLUDES} others", package.id.value);
            return Err(Diagnostic::error(&package.id.at, cause).hint("those that they include count too"));
        }
        count(parts.into_iter().map(|part| sizes[part]).sum(), fields.max(1), &package.id.at)?;
    }
    Ok(())
}

/// Leaves out the targets of modifiers, in which a tag stays a tag.
fn each_text(json: &Json, visit: &mut impl FnMut(&str, &Location) -> Loaded<()>) -> Loaded<()> {
    match &json.kind {
        JsonKind::Text(text) => visit(text, &json.at),
        JsonKind::Array(items) => items.iter().try_for_each(|item| each_text(item, visit)),
        _ => json.members().iter().filter(|it| &**it.key != "target").try_for_each(|it| each_text(&it.value, visit)),
    }
}

fn length(formula: &Json) -> usize {
    formula.as_text().map_or(formula.at.range().len(), str::len)
}

fn size(package: &PackageSpec) -> usize {
    let choices = package.choices.iter().map(|choice| {
        let options = choice.options.iter().map(|it| kit_size(&it.modifiers, &it.grants, &it.requires));
        PART + choice.count.as_ref().map_or(0, length) + options.sum::<usize>()
    });
    kit_size(&package.modifiers, &package.grants, &package.requires) + choices.sum::<usize>() + package.includes.len()
}

fn kit_size(modifiers: &[Sourced<ModifierSpec>], grants: &[GrantSpec], requires: &[RequirementSpec]) -> usize {
    let modifiers = modifiers.iter().map(|modifier| modifier.at.range().len());
    let grants = grants.iter().map(|grant| grant.when.as_ref().map_or(0, length) + length(&grant.values));
    let requires = requires.iter().map(|requirement| length(&requirement.when));
    PART + modifiers.chain(grants).chain(requires).map(|bytes| PART + bytes).sum::<usize>()
}

//! What is written once and compiled many times, so that a small file could fill the memory.

use super::{Catalogue, Schema};
use crate::{
    bundle::{Loaded, Template},
    formula::Outcome,
    limits::{MOST_INCLUDES, MOST_REPEATED},
    model::{Diagnostic, FieldKind, GrantSpec, Json, Location, ModifierSpec, PackageSpec, RequirementSpec, Sourced},
};

/// What each part counts for beside its formulas.
const PART: usize = 32;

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
    for formula in template.rules.formulas.members() {
        if let Some(tag) = formula.key.strip_prefix('@').and_then(|path| path.split('.').next()) {
            let fields = schema.tagged_anywhere(tag).map_or(0, |fields| fields.len());
            count(PART + length(&formula.value), fields, &formula.key.at)?;
        }
    }
    let packages = &template.library.packages;
    let sizes: Vec<_> = packages.iter().map(size).collect();
    let all_fields = schema.ids().filter(|&field| schema[field].kind == FieldKind::Package).count();
    for (index, package) in packages.iter().enumerate() {
        let fields = if package.field.is_some() { catalogue.package_fields[index].len() } else { all_fields };
        let parts = parts(packages, index, |id| catalogue.package(id))?;
        count(parts.into_iter().map(|part| sizes[part]).sum(), fields.max(1), &package.id.at)?;
    }
    Ok(())
}

/// A package and all that it includes, each once.
fn parts(packages: &[PackageSpec], index: usize, find: impl Fn(&str) -> Outcome<usize>) -> Loaded<Vec<usize>> {
    let (mut parts, mut open) = (Vec::new(), vec![index]);
    while let Some(part) = open.pop() {
        if parts.contains(&part) {
            continue;
        }
        if parts.len() > MOST_INCLUDES {
            let id = &packages[index].id;
            let cause = format!("the package `{}` includes more than {MOST_INCLUDES} others", id.value);
            return Err(Diagnostic::error(&id.at, cause).hint("those that they include count too"));
        }
        parts.push(part);
        open.extend(packages[part].includes.iter().filter_map(|id| find(id).ok()));
    }
    Ok(parts)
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

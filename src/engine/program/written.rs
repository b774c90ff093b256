//! What the names in a formula can mean, told from where it is written in the template.

use super::{Path, Program, Scope, Sigil, calls};
use crate::{
    bundle::Part,
    engine::FieldId,
    formula::{Function, same_text},
    model::{ChoiceSpec, Diagnostic, Json, JsonPath, JsonStep, ModifierSpec, PackageSpec, Sourced},
};

impl Program {
    /// How each function is written: `floor(x)`.
    pub fn functions() -> impl Iterator<Item = &'static str> {
        Function::all().map(|function| function.usage()).chain(calls::usages())
    }

    /// The field that a place in a part belongs to: for a library entry its list, for a package where it is chosen.
    pub fn field_at(&self, part: &Part, at: &JsonPath) -> Option<FieldId> {
        match (part, &at.0[..]) {
            (Part::Library, [_, JsonStep::Key(list), ..]) => self.find(list),
            (Part::Library, [_, JsonStep::Index(package), ..]) => {
                let meant = self.catalogue.package_fields.get(*package)?.first();
                meant.or(self.package_fields.first()).copied()
            }
            // A row that a step adds to a list.
            (Part::Behaviour, steps) => {
                let row = steps.iter().position(|step| *step == JsonStep::Key("row".into()))?;
                let step = self.template.json(part).find(&JsonPath(steps[..row].to_vec()))?;
                self.list(step.member("add")?.as_text()?).ok()
            }
            (Part::Structure, steps) => {
                let (mut json, mut field, mut list) = (self.template.json(part), None, None);
                for pair in steps.chunks(2) {
                    let [JsonStep::Key(key), JsonStep::Index(index)] = pair else { break };
                    match &**key {
                        "columns" => list = field,
                        "fields" => {}
                        _ => break,
                    }
                    json = json.member(key)?.as_list().get(*index)?;
                    field = json.id().and_then(|id| list.map_or(self.find(id), |list| self.column(list, id)));
                }
                field
            }
            _ => None,
        }
    }

    /// The fields and columns that a target or a formula's key names outright: by their ids, or by a tag.
    pub fn fields_aimed_at(&self, path: &str) -> Vec<FieldId> {
        let Ok(path) = Path::parse(path.trim().trim_start_matches('=')) else { return Vec::new() };
        let member = path.members.first().map_or("", |member| &member.text);
        match path.sigil {
            Sigil::None => self.cell(&path, None).iter().map(|cell| cell.field).collect(),
            Sigil::Modifier => Vec::new(),
            Sigil::Tag => self.tagged_anywhere(&path.head.text).unwrap_or_else(|_| {
                self.ids().filter(|&field| self[field].list.is_some() && same_text(&self[field].id, member)).collect()
            }),
        }
    }

    /// What is wrong with a formula that the rules are to hold under this path.
    pub fn check_formula_for(&self, path: &Sourced<String>, formula: &Json) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        let mut builder = self.builder(&mut problems);
        let cells = builder.formula_cells(path).map_err(|fault| fault.in_formula(&path.as_str().into()));
        if let Some(&(field, _)) = builder.report(&path.at, cells).unwrap_or_default().first() {
            let faults = formula.as_text().map(|text| self.check_formula(field, text)).unwrap_or_default();
            problems.extend(faults.iter().map(|fault| Diagnostic::from_fault(&formula.at, fault)));
        }
        problems
    }

    /// What is wrong with a modifier that is to stand in this list of a part.
    pub fn check_modifier_at(&self, spec: &ModifierSpec, part: &Part, list: &JsonPath) -> Vec<Diagnostic> {
        let Some(field) = self.field_at(part, list) else { return self.check_modifier(spec, None) };
        let (mut problems, library) = (Vec::new(), &self.template.library);
        let owned = Scope { list: self[field].list, source: Some(field), ..Scope::default() };
        let in_row = Scope { list: Some(field), ..Scope::default() };
        let (scope, choices): (_, Vec<&ChoiceSpec>) = match (part, &list.0[..]) {
            (Part::Library, [_, JsonStep::Key(rows), JsonStep::Index(entry), ..]) => {
                let entry = library.rows.get(&**rows).and_then(|entries| entries.get(*entry));
                (in_row, entry.into_iter().flat_map(|entry| &entry.choices).collect())
            }
            (Part::Library, [_, JsonStep::Index(package), ..]) => {
                (owned, kin(&library.packages, *package).into_iter().flat_map(|package| &package.choices).collect())
            }
            (Part::Behaviour, _) => (in_row, Vec::new()),
            _ => (owned, Vec::new()),
        };
        let choices = self.builder(&mut Vec::new()).choice_heads(choices);
        self.builder(&mut problems).kit(&[spec.clone().into()], &[], &[], Scope { choices: &choices, ..scope });
        problems
    }
}

/// A package, and then those that it is joined with through `includes`, whose choices it can name.
fn kin(packages: &[PackageSpec], index: usize) -> Vec<&PackageSpec> {
    let includes = |outer: &PackageSpec, inner: &PackageSpec| outer.includes.iter().any(|id| same_text(id, &inner.id));
    let (mut found, mut done): (Vec<_>, _) = (packages.get(index).into_iter().collect(), 0);
    while let Some(&known) = found.get(done) {
        let is_new = |other: &&PackageSpec| found.iter().all(|own| own.id != other.id);
        let joined = packages.iter().filter(|other| includes(known, other) || includes(other, known));
        let new: Vec<_> = joined.filter(is_new).collect();
        found.extend(new);
        done += 1;
    }
    found
}

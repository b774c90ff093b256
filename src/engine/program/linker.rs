//! Putting a program together: each formula, rule, package and entry goes to its field.

use std::sync::Arc;

use super::{
    Builder, Catalogue, Entry, Field, Kit, Logic, Modifier, Package, Path, Program, RowPick, Schema, Scope, Sigil,
    label_from, tags,
};
use crate::{
    bundle::{Loaded, Template},
    engine::{FieldId, Name, Prop},
    formula::{Fault, Outcome, Value, did_you_mean},
    model::{Diagnostic, FieldKind, FieldSpec, Json, JsonKind, Library, Member, ModifierSpec, Sourced},
};

pub fn link(template: Arc<Template>) -> Loaded<Program> {
    let mut problems = template.warnings.clone();
    let (schema, specs) = Schema::new(&template, &mut problems)?;
    let catalogue = Catalogue::new(&template.library, &schema, &mut problems);
    super::repeats::check(&template, &schema, &catalogue)?;
    let mut logic: Vec<Logic> = schema.ids().map(|_| Default::default()).collect();
    let mut builder = Builder {
        schema: &schema,
        catalogue: &catalogue,
        problems: &mut problems,
        rank: Some(0),
        entry: None,
        shared: Default::default(),
    };

    let defaults: Vec<_> =
        schema.ids().zip(&specs).filter_map(|(field, spec)| Some((field, spec.as_ref()?.default.clone()?))).collect();
    for (field, spec) in schema.ids().zip(specs) {
        spec.iter().for_each(|spec| builder.field(field, spec, &template.library, &mut logic[field.index()]));
        if let Some(source) = schema[field].follows {
            logic[source.index()].followers.push(field);
        }
    }
    builder.formulas(&template.rules.formulas, &mut logic);
    let codes = builder.codes(&template.rules.codes);
    let mut rules = Vec::new();
    for (owner, rule) in template.rules.modifiers.iter().filter_map(|spec| builder.rule(spec)) {
        owner.map_or(&mut rules, |owner| &mut logic[owner.index()].rules).push(rule);
    }
    schema.ids().zip(&mut logic).for_each(|(field, logic)| logic.is_direct = is_direct(&schema[field], logic));
    let lists: Vec<_> = schema.ids().filter(|&field| schema[field].kind == FieldKind::List).collect();
    for &list in &lists {
        let holders = schema.columns(list).into_iter().filter(|column| logic[column.index()].is_holder());
        logic[list.index()].holders = holders.collect();
    }
    // A package is compiled for each field it fits, and would report its faults as often.
    let mut seen = rustc_hash::FxHashSet::default();
    problems.retain(|problem| seen.insert(problem.to_string()));
    let mut program = Program {
        stacks: template.rules.stacks.iter().map(|word| Name::new(word)).collect(),
        multipliers: template.rules.multipliers,
        enforced: schema.ids().filter(|&field| schema[field].enforced).collect(),
        package_fields: schema.ids().filter(|&field| schema[field].kind == FieldKind::Package).collect(),
        lists,
        template,
        schema,
        catalogue,
        logic,
        rules,
        codes,
        problems,
    };
    for (field, default) in defaults {
        let word = default
            .as_text()
            .map(str::trim)
            .filter(|word| !word.is_empty() && program[field].kind == FieldKind::Package);
        let unknown = word.and_then(|word| program.package(field, word).err());
        program.problems.extend(unknown.map(|fault| Diagnostic::from_fault(&default.at, &fault)));
    }
    Ok(program)
}

fn is_direct(field: &Field, logic: &Logic) -> bool {
    // Whether a field that is no column is active has a cell of its own.
    let is_always_active =
        field.parent.is_none() && logic.formula(Prop::Active).is_none() && logic.default(Prop::Active).is_none();
    matches!(field.kind, FieldKind::Basic | FieldKind::Counter | FieldKind::Summary)
        && (field.list.is_none() || is_always_active)
        && field.reads_linked.is_none()
}

impl Builder<'_> {
    fn field(&mut self, field: FieldId, spec: &FieldSpec, library: &Library, logic: &mut Logic) {
        let (schema, scope) = (self.schema, self.schema.scope_of(field));
        let path = |prop| move || schema.formula_path(field, prop);
        let flags = [(Prop::Active, spec.active), (Prop::Visible, spec.visible), (Prop::Locked, spec.locked)];
        logic.defaults.extend(flags.into_iter().filter_map(|(prop, flag)| Some((prop, flag?.into()))));
        if let Some(default) = &spec.default {
            let value = match spec.kind {
                FieldKind::List => {
                    Err(Fault::new("a list has no `default`").hint("a package or an option can grant rows"))
                }
                _ => schema.accept_json(field, default),
            }
            .map_err(|fault| fault.arose_in(path(Prop::Value)));
            self.report(&default.at, value.as_ref().map_err(Fault::clone));
            logic.defaults.reserve_exact(1);
            logic.defaults.push((Prop::Value, value.into()));
        }
        for (name, json) in &spec.properties {
            let declared = schema.property(name).filter(|prop| matches!(prop, Prop::Declared(_))).ok_or_else(|| {
                Fault::new(format!("the property `{name}` is not declared"))
                    .hint("declare it under `properties` at the top of the structure")
                    .maybe_hint(did_you_mean(name, schema.properties.iter().map(|(name, _)| name)))
            });
            logic.defaults.extend(self.report(&json.at, declared).zip(json.to_value()));
        }
        if spec.required && !schema[field].required {
            let warning =
                Diagnostic::warning(&spec.id.at, format!("`{}` holds no value, so `required` is ignored", *spec.id));
            self.problems.push(warning.hint("require the field that holds it"));
        }
        if let Some(roll) = &spec.roll {
            logic.formulas.push((Prop::Roll, self.formula(roll, scope, path(Prop::Roll))));
        }
        logic.linked = schema[field].reads_linked.as_ref().map(|text| schema.compile(text, Scope::default()).0.into());
        let owned = Scope { subject: None, source: Some(field), ..scope };
        match spec.kind {
            FieldKind::Option => {
                logic.options =
                    schema[field].chooser.iter().flat_map(|c| self.options(&spec.options, c, owned)).collect();
            }
            FieldKind::Package => logic.packages = self.packages(field, library, owned),
            FieldKind::List => {
                let source = Scope { list: schema[field].follows, ..Scope::default() };
                logic.filter =
                    spec.filter.as_ref().map(|filter| self.formula(filter, source, path(Prop::Value)).into());
                logic.entries =
                    (0..self.catalogue.entries(field).len()).map(|index| self.entry(field, index)).collect();
            }
            _ => {}
        }
    }

    /// A formula under a tag serves each tagged field that has none of its own.
    fn formulas(&mut self, formulas: &Json, logic: &mut [Logic]) {
        if !matches!(formulas.kind, JsonKind::Object(_) | JsonKind::Null) {
            self.problems.push(Diagnostic::error(&formulas.at, "expected an object from path to formula"));
        }
        let (by_tag, own): (Vec<&Member>, Vec<&Member>) =
            formulas.members().iter().partition(|m| m.key.starts_with('@'));
        let mut given = rustc_hash::FxHashSet::default();
        for member in own.into_iter().chain(by_tag.into_iter().rev()) {
            let cells = self.formula_cells(&member.key).map_err(|fault| fault.in_formula(&member.key.value));
            for (field, prop) in self.report(&member.key.at, cells).unwrap_or_default() {
                let formulas = &mut logic[field.index()].formulas;
                if member.key.starts_with('@') && formulas.iter().any(|(known, _)| *known == prop) {
                    continue;
                }
                if !given.insert((field, prop)) {
                    let cause = format!("`{}` has two formulas, and the last one counts", *member.key);
                    self.problems.push(Diagnostic::warning(&member.key.at, cause));
                }
                let schema = self.schema;
                formulas.retain(|(known, _)| *known != prop);
                formulas.reserve_exact(1);
                formulas.push((
                    prop,
                    self.formula(&member.value, schema.scope_of(field), || schema.formula_path(field, prop)),
                ));
            }
        }
    }

    pub(super) fn formula_cells(&self, key: &str) -> Outcome<Vec<(FieldId, Prop)>> {
        let (schema, path) = (self.schema, Path::parse(key)?);
        if path.sigil == Sigil::Tag {
            let fields = schema.tagged_anywhere(&path.head.text)?.into_iter();
            return fields.map(|field| Ok((field, schema.last_prop(field, &path.members)?))).collect();
        }
        let cell = schema.behind(schema.cell(&path, None)?)?;
        if cell.row != RowPick::Any {
            return Err(
                Fault::new("a formula is for a whole column").hint("for one row, use a modifier with \"op\": \"set\"")
            );
        }
        if schema[cell.field].kind != FieldKind::Counter || cell.prop != Prop::Value {
            let unfit = |_| Fault::new(format!("`{key}` cannot have a formula"));
            schema.check_target(cell.field, cell.prop).map_err(unfit)?;
        }
        Ok(vec![(cell.field, cell.prop)])
    }

    /// A rule with the field, column or list that owns it.
    pub(super) fn rule(&mut self, spec: &Arc<Sourced<ModifierSpec>>) -> Option<(Option<FieldId>, Arc<Modifier>)> {
        let Some(source) = &spec.source else { return Some((None, self.modifier(spec, Scope::default()))) };
        let schema = self.schema;
        let owner = schema.cell_path(source, None, None).and_then(|cell| schema.behind(cell)).and_then(|cell| {
            let whole = cell.row == RowPick::Any && cell.prop == Prop::Value;
            whole.then_some(cell.field).ok_or_else(|| Fault::new("a `source` is a field, a list or a column"))
        });
        let owner = self.report(&source.at, owner)?;
        let scope = match schema[owner].kind {
            FieldKind::List => Scope { list: Some(owner), ..Scope::default() },
            _ => Scope { list: schema[owner].list, source: Some(owner), ..Scope::default() },
        };
        Some((Some(owner), self.modifier(spec, scope)))
    }

    fn packages(&mut self, field: FieldId, library: &Library, scope: Scope) -> Vec<Arc<Package>> {
        let included: rustc_hash::FxHashSet<_> =
            library.packages.iter().flat_map(|package| &package.includes).map(|id| Name::new(id)).collect();
        let mut packages = Vec::new();
        for (index, spec) in library.packages.iter().enumerate() {
            let meant = self.catalogue.package_fields[index].contains(&field);
            if !meant && spec.field.is_some() {
                continue;
            }
            let offered = meant || !included.contains(&Name::new(&spec.id));
            let reported = self.problems.len();
            let parts = self.catalogue.parts(&library.packages, index);
            for id in parts.iter().flat_map(|&part| &library.packages[part].includes) {
                self.report(&id.at, self.catalogue.package(id));
            }
            let parts = || parts.iter().map(|&part| &library.packages[part]);
            let choices = self.choice_heads(parts().flat_map(|part| &part.choices));
            let inside = Scope { choices: &choices, ..scope };
            let name =
                |part: &crate::model::PackageSpec| part.name.as_deref().map_or_else(|| label_from(&part.id), Arc::from);
            let parts = parts()
                .map(|part| {
                    let requires = self.prerequisites(&part.requires, &part.id, scope);
                    (name(part), Kit { requires, ..self.kit(&part.modifiers, &part.grants, &part.choices, inside) })
                })
                .collect();
            let with = self.with(spec.with.as_ref());
            packages.push(Arc::new(Package { id: spec.id.as_str().into(), name: name(spec), offered, with, parts }));
            // What is only ever included is judged where it is included.
            if !offered {
                self.problems.truncate(reported);
            }
        }
        packages
    }

    fn entry(&mut self, list: FieldId, index: usize) -> Arc<Entry> {
        let (id, spec) = &self.catalogue.entries(list)[index];
        self.entry = Some((list, index));
        let name: Arc<str> = spec.name.as_deref().unwrap_or_default().into();
        let mut values = self.row_values(list, &spec.values);
        values.push((self.schema.name_column(list), Value::Text(name.clone())));
        let choices = self.choice_heads(&spec.choices);
        let scope = Scope { list: Some(list), choices: &choices, ..Scope::default() };
        let requires = self.prerequisites(&spec.requires, id, Scope::default());
        let kit = Kit { requires, ..self.kit(&spec.modifiers, &spec.grants, &spec.choices, scope) };
        self.entry = None;
        let with = self.with(spec.with.as_ref());
        Arc::new(Entry {
            id: id.clone(),
            key: Name::new(id),
            name,
            spec: spec.clone(),
            tags: tags(&spec.tags),
            values,
            with,
            kit,
        })
    }
}

//! Reading a template's fields, properties, tables and named dice into a [`Schema`].

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{NAME, Schema, tags};
use crate::{
    bundle::{Loaded, Template, blame},
    engine::{
        FieldId, Name, Prop,
        program::field::{Aliased, ChoiceSource, Chooser, Field, OptionHead, RowPick, label_from},
    },
    formula::{Fault, Outcome, Table, Value, check_id, did_you_mean, parse, same_text},
    limits::LONGEST_LINEAGE,
    model::{CounterLook, Diagnostic, FieldKind, FieldSpec, Json, OptionSpec, Sourced, ValueType},
};

impl Schema {
    /// Also gives the spec of each field; the `name` column that a list leaves out has none.
    pub(in crate::engine::program) fn new<'a>(
        template: &'a Template,
        problems: &mut Vec<Diagnostic>,
    ) -> Loaded<(Self, Vec<Option<&'a FieldSpec>>)> {
        let (mut schema, mut specs) = (Self::default(), Vec::new());
        schema.declare_properties(template)?;
        schema.read_tables(template, problems);
        let rows = template.library.rows.values().flatten().flat_map(|row| &row.choices);
        let choices = template.library.packages.iter().flat_map(|package| &package.choices).chain(rows);
        schema.choices = choices.map(|choice| Name::new(&choice.id)).collect();
        schema.fields.reserve(template.structure.fields.len());
        schema.by_id.reserve(template.structure.fields.len());
        for spec in &template.structure.fields {
            let field = schema.add(spec, None, None, &mut specs)?;
            schema.roots.push(field);
        }
        let described = || (0..).map(FieldId).zip(&specs).filter_map(|(field, spec)| Some((field, (*spec)?)));
        for (field, spec) in described().filter(|(_, spec)| spec.kind == FieldKind::List) {
            schema.follow(field, spec)?;
        }
        let is_too_far = |list| schema[list].follows.is_some() && schema.lineage(list).nth(LONGEST_LINEAGE).is_some();
        if let Some((_, spec)) = described().find(|(field, _)| is_too_far(*field)) {
            let cause = format!("more than {LONGEST_LINEAGE} lists are derived one from the other");
            return Err(Diagnostic::error(&spec.id.at, cause));
        }
        for (field, spec) in described().filter(|(_, spec)| spec.kind == FieldKind::Option) {
            let chooser = schema.chooser(spec.from.as_ref(), &spec.options, spec.multiple, problems);
            schema.fields[field.index()].chooser = Some(chooser.into());
        }
        let aliases = described().filter(|(_, spec)| spec.kind == FieldKind::Alias);
        for (field, spec, aliased) in aliases.map(|(f, spec)| (f, spec, schema.alias(f, &specs))).collect::<Vec<_>>() {
            let at = spec.of.as_ref().map_or(&spec.id.at, |of| &of.at);
            problems.extend(aliased.as_ref().err().map(|fault| Diagnostic::from_fault(at, fault)));
            schema.fields[field.index()].alias = Some(aliased);
        }
        schema.name_dice(template, problems);
        Ok((schema, specs))
    }

    fn declare_properties(&mut self, template: &Template) -> Loaded<()> {
        for (name, default) in &template.structure.properties {
            let refuse = |fault| Diagnostic::from_fault(&default.at, &fault);
            check_id(name).map_err(refuse)?;
            if self.property(name).is_some() || self.properties.len() >= usize::from(u16::MAX) {
                return Err(refuse(Fault::new(format!("every field has the property `{name}` already"))));
            }
            let plain = || refuse(Fault::new("a property's default is a number, text, or true or false"));
            self.properties.push((name.as_str().into(), default.to_value().ok_or_else(plain)?));
        }
        Ok(())
    }

    fn name_dice(&mut self, template: &Template, problems: &mut Vec<Diagnostic>) {
        for (name, dice) in &template.behaviour.dice {
            let checked = check_id(name).and_then(|()| match parse(dice)?.is_bare_dice() {
                _ if self.find(name).is_some() => Err(Fault::new(format!("`{name}` is the id of a field"))),
                true => Ok(()),
                false => Err(Fault::new("named dice are only dice and numbers").hint("for more, use a summary field")),
            });
            match checked {
                Ok(()) => drop(self.dice.insert(Name::new(name), dice.as_str().into())),
                Err(fault) => problems.push(Diagnostic::from_fault(&dice.at, &fault)),
            }
        }
    }

    fn read_tables(&mut self, template: &Template, problems: &mut Vec<Diagnostic>) {
        for (name, entries) in &template.rules.tables {
            let entry = |(key, value): (&String, &Json)| {
                let unclear =
                    crate::formula::loose::written_number(key, None).err().filter(|fault| fault.advice().is_some());
                problems.extend(unclear.map(|fault| Diagnostic::from_fault(&value.at, &fault)));
                let value = value.to_value().unwrap_or_else(|| {
                    let fault = Fault::new(format!("the entry `{key}` of the table `{name}` is an object"))
                        .hint("a table holds one value for each key; use a table for each column");
                    problems.push(Diagnostic::from_fault(&value.at, &fault));
                    Value::Error(fault)
                });
                (key.clone(), value)
            };
            self.tables.insert(Name::new(name), Table::new(name, entries.iter().map(entry).collect()).into());
        }
    }

    fn add<'a>(
        &mut self,
        spec: &'a FieldSpec,
        parent: Option<FieldId>,
        list: Option<FieldId>,
        specs: &mut Vec<Option<&'a FieldSpec>>,
    ) -> Loaded<FieldId> {
        let field = self.push(spec, parent, list)?;
        specs.push(Some(spec));
        let refuse =
            |cause: &str, hint: &str| Err(Diagnostic::error(&spec.id.at, format!("`{}` {cause}", *spec.id)).hint(hint));
        let (children, parent, list) = match spec.kind {
            FieldKind::List if list.is_some() => {
                return refuse("is a list inside a list", "rows can hold rows instead");
            }
            FieldKind::List if spec.fields.is_empty() => (&spec.columns, None, Some(field)),
            _ if !spec.columns.is_empty() => {
                return refuse("has `columns` but is no list", r#"give it "kind": "list""#);
            }
            FieldKind::Container => (&spec.fields, Some(field), list),
            _ if !spec.fields.is_empty() => {
                return refuse(
                    "has `fields` but is no container",
                    r#"give it "kind": "container"; a list has `columns`"#,
                );
            }
            _ => return Ok(field),
        };
        if spec.kind == FieldKind::List && spec.from.is_none() && !declares_name(children) {
            let name = FieldSpec { id: NAME.to_owned().into(), ..FieldSpec::default() };
            let column = self.push(&name, None, list)?;
            specs.push(None);
            self.fields[field.index()].children.push(column);
        }
        for child in children {
            let child = self.add(child, parent, list, specs)?;
            self.fields[field.index()].children.push(child);
        }
        Ok(field)
    }

    fn push(&mut self, spec: &FieldSpec, parent: Option<FieldId>, list: Option<FieldId>) -> Loaded<FieldId> {
        blame(&spec.id.at, check_id(&spec.id))?;
        let field = FieldId(self.fields.len() as u32);
        let names = list.map_or(&mut self.by_id, |list| &mut self.fields[list.index()].columns);
        if names.insert(Name::new(&spec.id), field).is_some() {
            let error = Diagnostic::error(&spec.id.at, format!("the id `{}` is used twice", *spec.id));
            return Err(error.hint("ids are unique across the sheet, whatever their case; rename one"));
        }
        let usual_type = match spec.kind {
            FieldKind::Basic if list.is_some() && same_text(&spec.id, NAME) => Some(ValueType::Text),
            FieldKind::Basic | FieldKind::Counter | FieldKind::Tracker => Some(ValueType::Number),
            FieldKind::Text | FieldKind::Media => Some(ValueType::Text),
            _ => None,
        };
        let in_linked_list = list.is_some_and(|list| self[list].linked);
        self.fields.push(Field {
            id: spec.id.as_str().into(),
            label: spec.label.as_deref().map_or_else(|| label_from(&spec.id), Arc::from),
            kind: spec.kind,
            value_type: match spec.kind {
                FieldKind::Basic | FieldKind::Summary | FieldKind::Counter => spec.value_type.or(usual_type),
                _ => usual_type,
            },
            formerly: spec.formerly.clone(),
            help: spec.help.clone(),
            format: spec.format.clone(),
            round: spec.round,
            show: if spec.icon.is_some() { CounterLook::Icons } else { spec.show },
            icon: spec.icon.or((spec.show == CounterLook::Icons).then(Default::default)),
            max_height: spec.max_height.clone(),
            enforced: spec.enforced && spec.kind == FieldKind::Tracker,
            required: spec.required
                && !matches!(spec.kind, FieldKind::Alias | FieldKind::Container | FieldKind::Button),
            tags: tags(&spec.tags),
            parent,
            list,
            children: Vec::new(),
            follows: None,
            linked: spec.linked && spec.kind == FieldKind::List,
            reads_linked: spec
                .of
                .as_ref()
                .filter(|_| in_linked_list && spec.kind != FieldKind::Alias)
                .map(|of| of.value.clone()),
            chooser: None,
            alias: None,
            columns: FxHashMap::default(),
        });
        for tag in &self.fields[field.index()].tags {
            let tagged = self.by_tag.entry(tag.clone()).or_default();
            tagged.extend((tagged.last() != Some(&field)).then_some(field));
        }
        Ok(field)
    }

    fn follow(&mut self, list: FieldId, spec: &FieldSpec) -> Loaded<()> {
        let Some(from) = &spec.from else { return Ok(()) };
        let source = blame(&from.at, self.list(from))?;
        if self.lineage(source).any(|above| above == list) {
            return Err(Diagnostic::error(&from.at, format!("the list `{}` is derived from itself", *spec.id)));
        }
        self.fields[list.index()].follows = Some(source);
        Ok(())
    }

    pub(in crate::engine::program) fn chooser(
        &self,
        from: Option<&Sourced<String>>,
        options: &[OptionSpec],
        multiple: bool,
        problems: &mut Vec<Diagnostic>,
    ) -> Chooser {
        let head = |option: &OptionSpec| {
            let field = self.find(&option.id);
            let usual =
                || field.filter(|_| from.is_some()).map_or_else(|| label_from(&option.id), |f| self[f].label.clone());
            OptionHead {
                id: option.id.as_str().into(),
                label: option.label.as_deref().map_or_else(usual, Arc::from),
                field,
            }
        };
        let mut chooser = Chooser { from: ChoiceSource::Words, options: options.iter().map(head).collect(), multiple };
        let Some(from) = from else { return chooser };
        let Some(tag) = from.trim().strip_prefix('@') else {
            let source = match from.trim().rsplit_once('.').filter(|(_, last)| same_text(last, "configurations")) {
                Some(_) if multiple => Err(Fault::new("only one configuration can be chosen at a time")),
                Some((list, _)) => self.list(list).map(ChoiceSource::Configurations),
                None => self.list(from).map(ChoiceSource::Rows),
            };
            match source {
                Ok(from) => chooser = Chooser { from, options: Vec::new(), multiple },
                Err(fault) => problems.push(Diagnostic::from_fault(&from.at, &fault)),
            }
            return chooser;
        };
        let tagged = self.tagged(tag).unwrap_or_else(|fault| {
            problems.push(Diagnostic::from_fault(&from.at, &fault));
            Vec::new()
        });
        chooser.from = ChoiceSource::Fields;
        for (option, head) in options.iter().zip(&chooser.options) {
            if !head.field.is_some_and(|field| tagged.contains(&field)) {
                let error = Diagnostic::error(&option.id.at, format!("`{}` is no field tagged `{tag}`", head.id));
                problems.push(error.maybe_hint(did_you_mean(&head.id, tagged.iter().map(|&field| &self[field].id))));
            }
        }
        if options.is_empty() {
            let head = |field: FieldId| OptionHead {
                id: self[field].id.clone(),
                label: self[field].label.clone(),
                field: Some(field),
            };
            chooser.options = tagged.into_iter().map(head).collect();
        }
        chooser
    }

    fn alias(&self, alias: FieldId, specs: &[Option<&FieldSpec>]) -> Outcome<Aliased> {
        let (mut found, mut trail) = (Aliased { field: alias, row: RowPick::Own, prop: Prop::Value }, Vec::new());
        while self[found.field].kind == FieldKind::Alias && !found.prop.is_own() {
            let id = self[found.field].id.to_string();
            if trail.contains(&id) {
                return Err(Fault::looped(&trail));
            }
            if trail.len() == LONGEST_LINEAGE {
                return Err(Fault::new(format!("more than {LONGEST_LINEAGE} aliases stand for each other")));
            }
            let missing = || Fault::new(format!("the alias `{id}` does not say what it is `of`"));
            let of = specs[found.field.index()].and_then(|spec| spec.of.as_ref()).ok_or_else(missing)?;
            let next = self.cell_path(of, self[found.field].list, Some(found.field))?;
            if next.row == RowPick::Any && self[next.field].list.is_some() {
                return Err(
                    Fault::new(format!("`{}` is a whole column", of.value)).hint("name one row: list[row].column")
                );
            }
            let row = if next.row == RowPick::Own { found.row } else { next.row };
            found = Aliased {
                field: next.field,
                row,
                prop: if found.prop == Prop::Value { next.prop } else { found.prop },
            };
            trail.push(id);
        }
        Ok(found)
    }
}

fn declares_name(columns: &[FieldSpec]) -> bool {
    columns.iter().any(|column| same_text(&column.id, NAME) || declares_name(&column.fields))
}

//! Renaming in a template's structure, rules, library, layouts and skins.

use super::{Renaming, change_keys, change_texts, items, items_under, members, members_under, text_under, under};
use crate::{
    engine::{
        FieldId,
        program::{Scope, mentions::Reading},
    },
    formula::same_text,
    model::{ChoiceSpec, FieldKind, Json},
};

impl<'a> Renaming<'a> {
    pub fn structure(&mut self, structure: &mut Json) {
        items_under(structure, "fields").iter_mut().for_each(|spec| self.field(spec, None));
    }

    fn field(&mut self, spec: &mut Json, list: Option<FieldId>) {
        let id = spec.id().unwrap_or_default();
        let Some(field) = list.map_or_else(|| self.old.find(id), |list| self.old.column(list, id)) else { return };
        self.plain_ids(if spec.as_text().is_some() { Some(&mut *spec) } else { under(spec, "id") }, list);
        let scope = self.old.scope_of(field);
        self.formula(under(spec, "roll"), scope);
        under(spec, "default").into_iter().for_each(|default| self.value(default, field));
        self.chooser(spec, Scope { subject: None, source: Some(field), ..scope }, self.holds_ids(field));
        self.formula(under(spec, "where"), Scope { list: self.old[field].follows, ..Scope::default() });
        // The `of` of a linked column is read on another sheet, whose template may be any.
        if self.old[field].kind == FieldKind::Alias {
            self.read(under(spec, "of"), Reading::Alias(field));
        }
        items_under(spec, "fields").iter_mut().for_each(|inner| self.field(inner, list));
        items_under(spec, "columns").iter_mut().for_each(|column| self.field(column, Some(field)));
    }

    pub fn rules(&mut self, rules: &mut Json) {
        for formula in members_under(rules, "formulas") {
            let cells = self.program.builder(&mut Vec::new()).formula_cells(&formula.key).unwrap_or_default();
            let Some(&(field, _)) = cells.first() else { continue };
            self.formula(Some(&mut formula.value), self.old.scope_of(field));
            if self.holds_fields(&formula.key, None) {
                self.quoted_ids(Some(&mut formula.value), &[]);
            }
        }
        under(rules, "formulas").into_iter().for_each(|formulas| self.path_keys(formulas));
        items_under(rules, "codes").iter_mut().for_each(|code| self.formula(under(code, "value"), Scope::default()));
        for rule in items_under(rules, "modifiers") {
            let source = text_under(rule, "source").and_then(|source| self.old.cell_path(source, None, None).ok());
            let scope = match source.and_then(|cell| self.old.behind(cell).ok()).map(|cell| cell.field) {
                Some(list) if self.old[list].kind == FieldKind::List => Scope { list: Some(list), ..Scope::default() },
                source => Scope { list: source.and_then(|field| self.old[field].list), source, ..Scope::default() },
            };
            self.modifier(rule, scope);
            self.path(under(rule, "source"));
        }
    }

    pub fn library(&mut self, library: &mut Json) {
        let program = self.program;
        for (index, package) in items_under(library, "packages").iter_mut().enumerate() {
            // One that is only included is read where it is included.
            let fields = &program.catalogue.package_fields;
            let includes_it = |&outer: &usize| !fields[outer].is_empty() && self.package_parts(outer).contains(&index);
            let outer = [index].into_iter().chain(0..fields.len()).find(includes_it).unwrap_or(index);
            let source = fields[outer].first().or(program.package_fields.first()).copied();
            let outside = Scope { list: source.and_then(|field| self.old[field].list), source, ..Scope::default() };
            let choices = self.choice_heads(self.package_choices(outer));
            self.kit(package, Scope { choices: &choices, ..outside }, outside);
            self.package_for(package, &fields[index]);
        }
        for shelf in members_under(library, "rows") {
            if let Ok(list) = self.old.list(&shelf.key) {
                items(&mut shelf.value).iter_mut().for_each(|entry| self.row(entry, list));
            }
        }
        under(library, "rows").into_iter().for_each(|rows| change_keys(rows, |key, _| self.id(None, key)));
    }

    /// A bare id names every package field and column that has it.
    fn package_for(&mut self, package: &mut Json, fields: &[FieldId]) {
        match fields {
            &[field] if text_under(package, "for").is_some_and(|id| same_text(id, &self.old[field].id)) => {
                change_texts(under(package, "for"), |_, _| self.new_id(field));
            }
            _ => self.path(under(package, "for")),
        }
    }

    /// A package and all that it includes.
    fn package_parts(&self, package: usize) -> Vec<usize> {
        self.program.catalogue.parts(&self.program.template.library.packages, package)
    }

    pub(super) fn package_choices(&self, package: usize) -> Vec<&'a ChoiceSpec> {
        let packages = &self.program.template.library.packages;
        self.package_parts(package).into_iter().flat_map(|part| &packages[part].choices).collect()
    }

    pub fn layout(&mut self, layout: &mut Json) {
        for key in ["name_field", "omit", "screen_only"] {
            change_texts(under(layout, key), |text, at| match text.strip_suffix(".*") {
                Some(list) => self.id(None, list).map(|list| list + ".*"),
                None => self.text(text, at, Reading::Path(None)),
            });
        }
        self.nodes(layout, None);
    }

    /// Those in a layout or a node. `list` is the list whose columns they are.
    fn nodes(&mut self, holder: &mut Json, list: Option<FieldId>) {
        for node in items_under(holder, "children") {
            let is_only_id =
                ["field", "text", "value", "choices", "children"].iter().all(|key| node.get(key).is_none());
            let key = if is_only_id { "id" } else { "field" };
            let id = node.as_text().or(text_under(node, key)).unwrap_or_default();
            let field = list.map_or_else(|| self.old.find(id), |list| self.old.column(list, id));
            self.plain_ids(if node.as_text().is_some() { Some(&mut *node) } else { under(node, key) }, list);
            self.plain_ids(under(node, "badge"), list);
            for mark in items_under(node, "marks") {
                self.plain_ids(if mark.as_text().is_some() { Some(&mut *mark) } else { under(mark, "field") }, list);
            }
            ["when", "print_when", "value"]
                .into_iter()
                .for_each(|key| self.formula(under(node, key), Scope::default()));
            let subject = field.or(self.old.roots.first().copied());
            self.formula(under(node, "remark"), subject.map(|field| self.old.scope_of(field)).unwrap_or_default());
            self.nodes(node, field.filter(|&field| self.old[field].kind == FieldKind::List));
        }
    }

    /// `#id` also selects layout nodes, and columns in any list. While it still does, the new selector is added to it.
    pub fn skin(&mut self, skin: &mut Json) {
        fn has_node(json: &Json, id: &str) -> bool {
            let children = json.get("children").map_or(&[][..], Json::as_list);
            children
                .iter()
                .any(|node| text_under(node, "id").is_some_and(|own| same_text(own, id)) || has_node(node, id))
        }
        let selectors = |selector: &str| -> Option<String> {
            let (role, id) = selector.split_once('#').map(|(role, id)| (role, id.trim()))?;
            let new =
                self.old.ids().filter(|&field| same_text(&self.old[field].id, id)).find_map(|it| self.new_id(it))?;
            let is_still_used = self.new.ids().any(|field| same_text(&self.new[field].id, id))
                || self.program.template.layouts.values().any(|layout| has_node(layout, id));
            Some(if is_still_used { format!("{selector}, {}#{new}", role.trim()) } else { format!("{role}#{new}") })
        };
        for style in under(skin, "styles").map(members).unwrap_or_default() {
            let parts = style.key.split(',').map(|part| selectors(part).unwrap_or_else(|| part.to_owned()));
            style.key.value = parts.collect::<Vec<_>>().join(",").into();
        }
    }
}

//! A layout made complete: every name checked, every field given a place and a look.

mod bare;
mod complete;
mod derive;
mod draft;
mod looks;

pub use draft::Draft;

use super::skin::choose_from;
use crate::{
    bundle::{Template, read},
    engine::{FieldId, Program},
    model::{
        Diagnostic, FieldKind, Location, Sourced,
        layout::{LayoutFile, Medium, Node},
    },
};

/// Where every field of a template goes. It holds as long as the template does, whatever the values.
#[derive(Debug)]
pub(crate) struct Plan {
    pub nodes: Vec<Sourced<Node>>,
    /// The field that names the sheet.
    pub name_field: Option<FieldId>,
    pub draft: Draft,
}

impl Plan {
    /// The layout of that name, or else the template's first. Faults that leave the rest
    /// usable are added to `problems`.
    pub fn new(program: &Program, name: Option<&str>, problems: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let template = &program.template;
        let first = template.layouts.keys().next().map_or(Draft::DERIVED_LAYOUT, String::as_str);
        let name = name.unwrap_or(first);
        match template.layouts.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((name, json)) => {
                let draft = Draft { name: Some(name.clone()), json: json.clone(), derived: Vec::new() };
                Ok(complete::complete(program, read(json, problems)?, draft, problems))
            }
            None if name.eq_ignore_ascii_case(Draft::DERIVED_LAYOUT) => Ok(Self::derived(program, problems)),
            None => {
                let message = format!("the template `{}` has no layout named `{name}`", template.head.id);
                Err(Diagnostic::error(&Location::default(), message).maybe_hint(choose_from(name, names(template))))
            }
        }
    }

    pub fn derived(program: &Program, problems: &mut Vec<Diagnostic>) -> Self {
        let mut children = derive::sheet(program);
        empty_containers(&mut children);
        let written: Vec<_> = children.iter().map(|node| draft::written(node)).collect();
        let draft = Draft { json: serde_json::json!({"children": written}).into(), ..Draft::default() };
        complete::complete(program, LayoutFile { children, ..LayoutFile::default() }, draft, problems)
    }

    /// The first node that prints this list.
    pub fn table(&self, program: &Program, list: FieldId) -> Option<&Node> {
        let mut open = Vec::from_iter(self.nodes.iter().rev());
        while let Some(node) = open.pop() {
            match node.field.as_ref().and_then(|name| program.find(name)) {
                _ if node.only == Some(Medium::Screen) => {}
                Some(field) if field == list => return Some(node),
                Some(field) if program[field].kind == FieldKind::List => {}
                _ => open.extend(node.children.iter().rev()),
            }
        }
        None
    }

    /// The fields that it shows, in reading order. Columns are left to their lists.
    pub fn fields(&self, program: &Program) -> Vec<FieldId> {
        let (mut fields, mut open) = (Vec::new(), Vec::from_iter(self.nodes.iter().rev()));
        while let Some(node) = open.pop() {
            let names = node.marks.iter().map(|mark| &mark.field).chain(&node.field).chain(&node.badge);
            fields.extend(names.filter_map(|name| program.find(name)));
            let field = node.field.as_ref().and_then(|name| program.find(name));
            if field.is_none_or(|field| program[field].kind != FieldKind::List) {
                open.extend(node.children.iter().rev());
            }
        }
        fields
    }
}

/// A bare container comes to the same, and once it is written out it still takes in the fields that it gains.
fn empty_containers(nodes: &mut [Sourced<Node>]) {
    for Sourced { value: node, .. } in nodes {
        if node.field.is_some() { node.children.clear() } else { empty_containers(&mut node.children) }
    }
}

/// The layouts that a template can be shown in.
pub(crate) fn names(template: &Template) -> impl Iterator<Item = &str> + Clone {
    let derived = (!template.layouts.contains_key(Draft::DERIVED_LAYOUT)).then_some(Draft::DERIVED_LAYOUT);
    template.layouts.keys().map(String::as_str).chain(derived)
}

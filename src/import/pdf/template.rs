//! A form as a template: its pages as backgrounds, and a field in a bare box for each of its own.

use std::{path::Path, sync::Arc};

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::{
    form::{FieldBox, Form, FormField, Kind},
    naming,
};
use crate::{
    bundle::{Layer, Loaded, Origin, backgrounds, installed::folder_name},
    engine::accept_as,
    formula::same_text,
    layout::{Align, Color},
    model::{Diagnostic, FORMAT, Json, Location, ValueType, counted, layout::Page},
};

const LAYOUT: &str = "form";

impl Form {
    /// The file's name, without its folder and ending.
    pub fn title(&self) -> String {
        Path::new(&self.file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The same as a name for files.
    pub(super) fn id(&self) -> String {
        Some(folder_name(&self.title())).filter(|id| !id.is_empty()).unwrap_or_else(|| "form".into())
    }

    /// The pages without fields, values or scripts.
    pub fn artwork(&self) -> Loaded<Arc<[u8]>> {
        let artwork = self.original.artwork().map(Arc::from);
        artwork.map_err(|cause| Diagnostic::error(&Location::file(&self.file), cause.to_string()).hint(cause.hint()))
    }

    /// The files of a template, and what the form has that it lacks. The form must have its labels.
    pub fn as_template(&self) -> Loaded<(Layer, Vec<Diagnostic>)> {
        let (mut ids, background) = (naming::ids(&self.fields), format!("{}.pdf", self.id()));
        // A sheet is called after its `name`.
        let position = |wanted: &str| ids.iter().position(|id| id == wanted);
        if let Some(index) = ["name", "character_name", "character"].into_iter().find_map(position) {
            ids[index] = "name".to_owned();
        }
        let formulas = self.formulas(&ids);
        let is_summed = |field: &FormField| {
            let totals = self.fields.iter().filter_map(|other| other.script.total.as_ref());
            totals.flat_map(|total| &total.fields).any(|name| is_within(&field.name, name))
        };
        let fields = self.fields.iter().zip(&ids);
        let specs = fields.map(|(field, id)| spec(field, id, formulas.contains_key(id), is_summed(field)));
        let specs: Vec<_> = specs.collect();
        let pages = self.pages(&background, |index, own| {
            let option = (self.fields[index].kind == Kind::Radio).then_some(&own.state);
            Some(json!({"field": ids[index], "option": option}))
        });
        let mut files = vec![
            (
                "template.json".to_owned(),
                json!({"format": FORMAT, "id": self.id(), "name": self.title(), "skin": "plain"}),
            ),
            ("structure.json".to_owned(), json!({"fields": specs})),
            (format!("layouts/{LAYOUT}.json"), json!({"children": pages})),
        ];
        let scripted = self.fields.iter().zip(&ids);
        let scripted = scripted.filter(|(field, id)| {
            field.script.has_other || field.script.total.is_some() && !formulas.contains_key(*id)
        });
        let scripted: Vec<_> = scripted.map(|(_, id)| id.as_str()).collect();
        let mut notes = self.notes.clone();
        if !scripted.is_empty() {
            let (count, first) = (counted(scripted.len(), "field"), scripted[..scripted.len().min(8)].join(", "));
            let note = format!("the scripts of {count} were neither run nor kept: {first}");
            notes.push(Diagnostic::warning(&Location::file(&self.file), note).hint("give them formulas in Configure"));
        }
        files.extend((!formulas.is_empty()).then(|| ("rules.json".to_owned(), json!({"formulas": formulas}))));
        let mut layer = layer(self.id(), files);
        layer.files.insert(format!("{}/{background}", backgrounds::FOLDER), self.artwork()?);
        Ok((layer, notes))
    }

    /// The totals whose parts are all there, by id.
    fn formulas(&self, ids: &[String]) -> IndexMap<String, String> {
        let formula = |(field, own): (&FormField, &String)| {
            let (total, mut parts) = (field.script.total.as_ref()?, Vec::new());
            for name in &total.fields {
                let named = self.fields.iter().zip(ids).filter(|(part, id)| is_within(&part.name, name) && *id != own);
                let named: Vec<_> = named.collect();
                (!named.is_empty() && named.iter().all(|(part, _)| is_number(part))).then_some(())?;
                parts.extend(named.into_iter().map(|(_, id)| id.as_str()));
            }
            Some((own.clone(), total.operation.formula(&parts)))
        };
        self.fields.iter().zip(ids).filter_map(formula).collect()
    }

    /// A layout's pages. `shows` says what a box of the field with this index shows, if it is to be there.
    pub(super) fn pages(
        &self,
        background: &str,
        mut shows: impl FnMut(usize, &FieldBox) -> Option<Value>,
    ) -> Vec<Value> {
        let boxes =
            self.fields.iter().enumerate().flat_map(|(index, field)| field.boxes.iter().map(move |own| (index, own)));
        let mut boxes: Vec<_> = boxes.collect();
        boxes.sort_by_key(|(_, own)| own.order);
        let pages = self.original.pages().enumerate().map(|(page, backdrop)| {
            let own = boxes.iter().filter(|(_, own)| own.page == page);
            let nodes =
                own.filter_map(|(index, own)| Some(merged(shows(*index, own)?, node(&self.fields[*index], own))));
            let keys =
                json!({"background": background, "background_page": page + 1, "children": nodes.collect::<Vec<_>>()});
            merged(paper(backdrop.size()), keys)
        });
        pages.collect()
    }
}

fn layer(name: String, files: Vec<(String, Value)>) -> Layer {
    let files = files.into_iter().map(|(file, json)| (file, Json::from(json).to_text().into_bytes().into()));
    Layer { origin: Origin::Bundled(name), files: files.collect() }
}

/// A script's name for a field also stands for those below it.
fn is_within(field: &str, name: &str) -> bool {
    field.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn is_number(field: &FormField) -> bool {
    matches!(field.kind, Kind::Text { .. }) && accept_as(ValueType::Number, field.text().as_str().into()).is_ok()
}

fn spec(field: &FormField, id: &str, is_total: bool, is_summed: bool) -> Value {
    let decimals = field.script.decimals.filter(|decimals| (1..=10).contains(decimals));
    let format = decimals.map(|decimals| format!("0.{}", "0".repeat(decimals)));
    let default = (!field.values.is_empty()).then(|| field.value());
    let options = |listed: Vec<(&String, &String)>| {
        let mut options = Vec::<(&String, &String)>::new();
        // What is chosen need not be on offer.
        for (id, label) in listed.into_iter().chain(field.values.iter().map(|value| (value, value))) {
            options.extend(options.iter().all(|(other, _)| !same_text(other, id)).then_some((id, label)));
        }
        let option =
            |(id, label): (&String, &String)| json!({"id": id, "label": if label.is_empty() { id } else { label }});
        options.into_iter().map(option).collect::<Vec<_>>()
    };
    let own = match &field.kind {
        _ if is_total => json!({"kind": "summary", "format": format}),
        Kind::Text { .. } if (is_summed || field.script.decimals.is_some()) && is_number(field) => {
            let number = accept_as(ValueType::Number, field.text().as_str().into()).unwrap_or_default();
            json!({"type": "number", "format": format, "default": Json::from(&number)})
        }
        Kind::Text { .. } => json!({"type": "text", "default": default}),
        Kind::Check => json!({"type": "bool", "default": default}),
        Kind::Radio => {
            let listed = field.boxes.iter().map(|own| (&own.state, &own.state_label)).collect();
            json!({"kind": "option", "options": options(listed), "default": default})
        }
        Kind::Choice { options: listed, is_multiple } => {
            let listed = listed.iter().map(|(id, label)| (id, label)).collect();
            json!({"kind": "option", "multiple": is_multiple.then_some(true), "options": options(listed), "default": default})
        }
    };
    let help = Some(&field.tooltip).filter(|tip| ![&field.label, &field.name, &String::new()].contains(tip));
    let (locked, required) =
        ((field.is_read_only && !is_total && default.is_some()).then_some(true), field.is_required.then_some(true));
    let rest = json!({"help": help, "locked": locked, "required": required});
    merged(merged(json!({"id": id, "label": field.label}), own), rest)
}

/// Where a box is and how it looks.
fn node(field: &FormField, own: &FieldBox) -> Value {
    let (wraps, cells) = match field.kind {
        Kind::Text { wraps, cells } => (wraps, cells),
        Kind::Choice { is_multiple, .. } => (is_multiple, None),
        Kind::Check | Kind::Radio => (false, None),
    };
    let is_switch = matches!(field.kind, Kind::Check | Kind::Radio);
    let align = match own.align {
        Align::Start => None,
        Align::Center => Some("center"),
        Align::End => Some("end"),
    };
    json!({
        "x": points(own.rect.x), "y": points(own.rect.y),
        "width": points(own.rect.width), "height": points(own.rect.height),
        "size": own.size.filter(|_| !is_switch).map(points), "align": align.filter(|_| !is_switch),
        "wrap": wraps.then_some(true), "cells": cells, "shape": own.is_round.then_some("oval"),
        "color": own.color.filter(|color| *color != Color::default()).map(Color::hex),
        "fill": own.fill.map(Color::hex), "border": own.border.map(Color::hex),
        "when": own.is_hidden.then_some("false"),
        "form_name": field.name,
    })
}

/// The keys that give a page this size.
pub fn paper((width, height): (f32, f32)) -> Value {
    let upright = (width.min(height), width.max(height));
    let is_near = |(short, long): (f32, f32)| (short - upright.0).abs() < 0.01 && (long - upright.1).abs() < 0.01;
    let papers = [("letter", Page::Letter), ("legal", Page::Legal), ("a4", Page::A4), ("a5", Page::A5)];
    match papers.into_iter().find(|(_, paper)| paper.size().is_some_and(is_near)) {
        Some((name, _)) => {
            json!({"page": name, "landscape": (width > height).then_some(true), "width": null, "height": null})
        }
        None => json!({"page": "letter", "landscape": null, "width": points(width), "height": points(height)}),
    }
}

fn points(length: f32) -> f64 {
    (f64::from(length) * 100.0).round() / 100.0
}

/// The keys of two objects, but for those that say nothing.
fn merged(first: Value, second: Value) -> Value {
    let keys =
        [first, second].into_iter().flat_map(|keys| if let Value::Object(keys) = keys { keys } else { Map::new() });
    Value::Object(keys.filter(|(_, value)| !value.is_null()).collect())
}

//! Rows to text for the clipboard, and text to rows of any list of any template.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{Edit, Refusal, Step, Undo};
use crate::{
    bundle::{Loaded, parse_json, read},
    engine::{FieldId, State, sheet::written_out},
    formula::{Fault, Outcome, RowId, same_text},
    limits::DEEPEST_ROW,
    model::{Clipping, Diagnostic, FORMAT, FieldKind, Json, Location, Member, RowSpec, Sourced},
};

const SOURCE: &str = "clipboard";

/// Rows that are ready to be pasted.
pub struct Paste {
    pub edit: Edit,
    /// What the list has no place for, or cannot work out. It is all kept with the rows.
    pub problems: Vec<Diagnostic>,
}

impl State {
    pub(super) fn clipped(&self, row: RowId) -> RowSpec {
        self.sheet.clipped(row, &|cell| self.giving_grant(cell))
    }

    /// Rows of one list, with all that is in them, as JSON. One that is inside another of them is copied once.
    pub fn copy_rows(&self, rows: &[RowId]) -> Outcome<String> {
        rows.iter().try_for_each(|&row| self.check_present(Some(row)))?;
        let list = self.row(*rows.first().ok_or_else(|| Fault::new("there are no rows to copy"))?).list;
        if rows.iter().any(|&row| self.row(row).list != list) {
            return Err(Fault::new("the rows to copy must be of one list"));
        }
        let program = self.program();
        let mut clipping = Clipping {
            format: FORMAT,
            template: program.template.head.id.clone(),
            list: program[list].id.to_string(),
            ..Clipping::default()
        };
        let chosen: rustc_hash::FxHashSet<RowId> = rows.iter().copied().collect();
        for &row in self.sheet.order(list) {
            let mut around = std::iter::successors(self.row(row).parent, |&row| self.row(row).parent);
            let is_inside = around.any(|above| chosen.contains(&above));
            if chosen.contains(&row) && !is_inside {
                clipping.rows.push(self.clipped(row).into());
            }
            let sources = self.sheet.sources(row);
            if let Some(entry) = sources.last().and_then(|row| self.sheet.entry(row))
                && (is_inside || chosen.contains(&row))
            {
                clipping.entries.insert(entry.id.to_string(), entry.spec.value.clone());
            }
        }
        let mut open: Vec<&Sourced<RowSpec>> = clipping.rows.iter().collect();
        while let Some(row) = open.pop() {
            for name in row.values.members().iter().filter_map(|member| member.value.as_text()) {
                let encoded = self.media(name).map(|bytes| (name.to_owned(), BASE64_STANDARD.encode(bytes).into()));
                clipping.media.extend(encoded);
            }
            open.extend(&row.rows);
        }
        Ok(Json::of(&clipping).to_text())
    }

    /// A row as a library entry of its own: with its entry written into it, and without what only a character has.
    pub fn row_as_entry(&self, row: RowId) -> RowSpec {
        fn for_library(mut spec: RowSpec) -> RowSpec {
            let values = spec.values.members().iter().filter(|member| !member.key.contains(['#', '.']));
            let values: Vec<_> = values.cloned().collect();
            spec.values = if values.is_empty() { Json::default() } else { Json::object(values) };
            spec.rows = spec.rows.into_iter().map(|inner| for_library(inner.value).into()).collect();
            RowSpec { id: None, sheet: None, chosen: Default::default(), ..spec }
        }
        let spec = self.clipped(row);
        let entry = spec.entry.as_ref().and_then(|id| self.program().entry(self.row(row).list, id).ok());
        let mut spec = for_library(entry.map_or_else(|| spec.clone(), |entry| written_out(&spec, &entry.spec)));
        spec.values.take(&crate::model::JsonPath::of("name"));
        RowSpec { name: Some(self.label(self.row_place(row))), ..spec }
    }

    /// The edit that puts copied rows last in a list, or in one of its rows.
    pub fn paste_rows(&self, list: FieldId, parent: Option<RowId>, text: &str) -> Loaded<Paste> {
        let no_rows = || {
            Diagnostic::error(&Location::default(), "the clipboard holds no rows")
                .hint("copy rows from a list of any character first")
        };
        if !text.trim_start().starts_with('{') {
            return Err(no_rows());
        }
        let mut problems = Vec::new();
        let json = parse_json(SOURCE, text.as_bytes(), &mut problems)?;
        json.get("rows").filter(|rows| !rows.items().is_empty()).ok_or_else(no_rows)?;
        let clipping: Box<Clipping> = read(&json, &mut problems)?;
        // Only loading the rows shows what does not fit, so that is tried on a copy.
        match self.clone().paste(list, parent, &clipping, &mut problems, &mut Undo::default()) {
            Err(Refusal::Invalid(problem)) => Err(problem),
            _ => Ok(Paste { edit: Edit::Paste { list, parent, clipping }, problems }),
        }
    }

    pub(super) fn paste(
        &mut self,
        list: FieldId,
        parent: Option<RowId>,
        clipping: &Clipping,
        problems: &mut Vec<Diagnostic>,
        undo: &mut Undo,
    ) -> Result<(), Refusal> {
        self.check_list(list)?;
        let mut renamed = Vec::new();
        for (name, text) in &clipping.media {
            let damaged = |_| Diagnostic::error(&text.at, format!("the attached file `{name}` is not valid base 64"));
            let kept = self.keep_file(name, Arc::from(BASE64_STANDARD.decode(&**text).map_err(damaged)?));
            renamed.extend((kept != *name).then_some((&**name, kept)));
        }
        for row in &clipping.rows {
            let row = self.fitted(list, row, clipping, &renamed);
            let image = self.sheet.pasted_row(list, &row, self.brought_rows(list), problems);
            if image.height() > DEEPEST_ROW {
                return Err(Fault::new(format!("rows nest at most {DEEPEST_ROW} deep")).into());
            }
            self.check_parent(list, parent, image.height())?;
            self.program().check_growth(list, self.sheet.order(list).len() + image.count())?;
            let row = image.row;
            self.take_step(Step::Insert(image.into(), parent, usize::MAX), undo);
            self.take_step(self.plan_keeping_order(row), undo);
        }
        Ok(())
    }

    /// A row keeps its entry if this library has the same one, or is the one it came from and may have corrected it.
    fn fitted(
        &self,
        list: FieldId,
        row: &Sourced<RowSpec>,
        clipping: &Clipping,
        renamed: &[(&str, String)],
    ) -> Sourced<RowSpec> {
        let program = self.program();
        let is_home = clipping.template == program.template.head.id && same_text(&clipping.list, &program[list].id);
        let is_here = |id: &str, copied: &RowSpec| {
            let found = program.entry(list, id).ok().filter(|entry| same_text(&entry.id, id));
            found.is_some_and(|entry| is_home || Json::of(&entry.spec) == Json::of(copied))
        };
        let mut spec = match row.entry.as_ref().and_then(|id| clipping.entries.get_key_value(&id.value)) {
            Some((id, entry)) if !is_here(id, entry) => written_out(row, entry),
            _ => row.value.clone(),
        };
        let rename = |member: &Member| {
            let may_be_file = program.column(list, &member.key).is_none_or(|c| program[c].kind == FieldKind::Media);
            let new = renamed.iter().find(|(old, _)| may_be_file && member.value.as_text() == Some(old));
            Member { value: new.map_or_else(|| member.value.clone(), |(_, new)| new.as_str().into()), ..member.clone() }
        };
        if !spec.values.members().is_empty() {
            spec.values = Json::object(spec.values.members().iter().map(rename).collect());
        }
        spec.rows = spec.rows.iter().map(|inner| self.fitted(list, inner, clipping, renamed)).collect();
        Sourced { value: spec, at: row.at.clone() }
    }
}

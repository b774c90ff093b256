//! Rows of a list, or entries of a library, from the items of a source.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{
    datum::{Datum, Item},
    given::{Given, free_key, keep, known},
    run::Run,
};
use crate::{
    bundle::{Loaded, read},
    engine::{FieldId, Program, State},
    formula::{Fault, Value, slug},
    limits::MOST_ROWS,
    model::{Diagnostic, Json, Link, Makes, Member, ModifierLink, ModifierSpec, RowSpec, Sourced, Taking, ValueType},
};

/// Well within what a list allows.
const DEEPEST: usize = 20;

/// A row that is in no list yet.
pub struct Draft<'s> {
    program: Arc<Program>,
    /// Its id, tags and modifiers.
    spec: RowSpec,
    pub entry: Option<Arc<str>>,
    pub values: IndexMap<FieldId, Value>,
    pub kept: Vec<Member>,
    /// What only a row on a sheet can take: properties, notes, choices and the values of computed columns.
    pub later: Vec<Given<'s>>,
    pub inner: Vec<Draft<'s>>,
}

impl<'s> Draft<'s> {
    /// The key under which a library keeps what it does not use.
    pub const KEPT: &'static str = "_kept";

    fn written(&self, kept: Vec<Member>) -> RowSpec {
        let values = self.values.iter().map(|(column, value)| Member::new(&self.program[*column].id, value.into()));
        let (names, mut values): (Vec<_>, Vec<_>) = values.partition(|member| **member.key == *"name");
        keep(&mut values, kept);
        RowSpec {
            name: names.first().and_then(|name| name.value.to_value()).map(|name| name.to_string()),
            entry: self.entry.as_ref().map(|entry| entry.to_string().into()),
            values: if values.is_empty() { Json::default() } else { Json::object(values) },
            ..self.spec.clone()
        }
    }

    /// Adds what is for later to `later`: its own, and then that of each row inside it.
    pub fn into_row(mut self, later: &mut Vec<Vec<Given<'s>>>) -> RowSpec {
        let kept = std::mem::take(&mut self.kept);
        let spec = self.written(kept);
        later.push(self.later);
        RowSpec { rows: self.inner.into_iter().map(|inner| inner.into_row(later).into()).collect(), ..spec }
    }

    /// An entry that the template has already gets its id, and so adds to it.
    pub fn into_entry(mut self, list: FieldId, depth: usize) -> RowSpec {
        let mut spec = self.written(Vec::new());
        if let Some(entry) = spec.entry.take_if(|_| depth == 0) {
            spec.name = spec.name.or_else(|| Some(self.program.find_entry(list, &entry)?.name.to_string()));
            spec.id = Some(entry.value);
        }
        let mut kept = Vec::new();
        keep(&mut kept, std::mem::take(&mut self.kept));
        if !kept.is_empty() {
            spec.unknown = Json::object(vec![Member::new(Self::KEPT, Json::object(kept))]);
        }
        RowSpec { rows: self.inner.into_iter().map(|inner| inner.into_entry(list, depth + 1).into()).collect(), ..spec }
    }
}

impl<'s> Run<'s> {
    pub fn drafts(&mut self, link: &'s Link, list: FieldId, outer: &Item<'s>, sheet: &State) -> Loaded<Vec<Draft<'s>>> {
        let (mut drafts, mut keys, mut parents) = (Vec::new(), FxHashMap::default(), Vec::new());
        let records = self.records(link, outer, true, sheet)?;
        if records.len() > MOST_ROWS {
            let cause = format!("the source has {} rows, and a list holds {MOST_ROWS} at most", records.len());
            return Err(Diagnostic::error(&link.to.at, cause).hint("split it"));
        }
        for record in records {
            if record.datum.is_empty() || !self.passes(link, &record, sheet)? {
                continue;
            }
            if let Some(key) = self.values(link.key.as_ref(), &record, sheet)?.first() {
                keys.entry(key.to_string()).or_insert(drafts.len());
            }
            parents.push(self.values(link.inside.as_ref(), &record, sheet)?.first().map(Value::to_string));
            self.eval.names.push(("row".to_owned(), record.datum.clone()));
            drafts.push(self.draft(link, list, &record, sheet)?);
            self.eval.names.pop();
        }
        Ok(nested(drafts, parents.iter().map(|key| keys.get(key.as_ref()?).copied()).collect()))
    }

    fn draft(&mut self, link: &'s Link, list: FieldId, record: &Item<'s>, sheet: &State) -> Loaded<Draft<'s>> {
        const STEPS_A_ROW: usize = 20;
        self.attempt(&link.to.at, |run| run.eval.spend(STEPS_A_ROW))?;
        let program = sheet.program();
        let words = self.values(link.entry.as_ref(), record, sheet)?;
        let entry = words.iter().find_map(|word| known(program, list, &word.to_string()));
        let mut spec = RowSpec::default();
        let (id, tags) =
            (self.values(link.id.as_ref(), record, sheet)?, self.values(link.tags.as_ref(), record, sheet)?);
        if entry.is_none() {
            spec.id = id.first().map(|id| slug(&id.to_string())).filter(|id| !id.is_empty());
            spec.tags = tags.iter().map(|tag| slug(&tag.to_string())).collect();
            for modifier in &link.modifiers {
                spec.modifiers.extend(self.modifiers(modifier, list, record, sheet)?);
            }
        }
        self.commit();
        let (values, kept, later, inner) = Default::default();
        let mut draft = Draft { program: program.clone(), spec, entry, values, kept, later, inner };
        if link.links.is_empty() {
            // A list of plain words is a list of names.
            if let Some(name) = self.attempt(&link.to.at, |run| run.eval.plain(&record.datum))? {
                draft.values.insert(program.name_column(list), name.to_string().into());
                self.commit();
            }
        }
        for column in &link.links {
            if self.list_of(column, sheet, Some(list)).is_some() {
                draft.inner.extend(self.drafts(column, list, record, sheet)?);
                continue;
            }
            for record in self.records(column, record, false, sheet)? {
                match self.given(column, &record, sheet)?.filter(|given| !given.values.is_empty()) {
                    Some(given) if column.taking == Taking::Fallback && draft.entry.is_some() => {
                        self.compare_with_entry(&mut draft, list, &given);
                    }
                    Some(given) => self.fill(&mut draft, list, given),
                    None => {}
                }
            }
        }
        // A character's row stores only what differs from its entry, so that a corrected entry reaches it.
        if let Some(entry) = draft.entry.as_ref().and_then(|id| program.find_entry(list, id))
            && self.conversion.makes != Makes::Library
        {
            draft.values.retain(|column, value| match *column == program.name_column(list) {
                true => slug(&value.to_string()) != slug(&entry.name),
                false => !entry.values.contains(&(*column, value.clone())),
            });
        }
        if let Datum::Node(json) = record.datum {
            for left in self.ledger.leftovers(json) {
                self.log.kept(Some(&program[list].id), &left.key);
                let key = free_key(&left.key, |key| program.column(list, key).is_some());
                draft.kept.push(Member::new(&key, left.value));
            }
            self.ledger.take(json);
        }
        Ok(draft)
    }

    /// The entry's value counts. A figure that differs from it may be a house rule, so that is told and kept.
    fn compare_with_entry(&mut self, draft: &mut Draft<'s>, list: FieldId, given: &Given<'s>) {
        let program = &draft.program;
        let entry = draft.entry.as_ref().and_then(|id| program.find_entry(list, id));
        let Some((entry, column)) = entry.zip(program.column(list, &given.to)) else { return };
        let Some((_, ours)) = entry.values.iter().find(|(own, _)| *own == column) else { return };
        let is_figure = matches!(ours, Value::Number(_)) || program[column].value_type == Some(ValueType::Dice);
        let plain = |value: &Value| value.to_string().replace(' ', "");
        let theirs = given.accepted(program, column, None).0;
        if let Some(theirs) = theirs.filter(|theirs| is_figure && plain(theirs) != plain(ours)) {
            let fault = Fault::new(format!("the library's {} has {ours}, and the source's {theirs}", entry.name));
            draft.kept.push(given.refused(&theirs, &fault, &mut self.log));
        }
    }

    fn fill(&mut self, draft: &mut Draft<'s>, list: FieldId, given: Given<'s>) {
        let program = draft.program.clone();
        let is_typed = matches!(given.link.taking, Taking::Value | Taking::Fallback);
        let head = given.to.split('.').next().unwrap_or_default();
        let is_of_row = program.column(list, head).is_some() || program.property(head).is_some();
        let refused = match program.stored_column(list, &given.to) {
            Ok(column) if is_typed || self.conversion.makes == Makes::Library => {
                let (value, refused) = given.accepted(&program, column, draft.values.get(&column));
                draft.values.extend(value.map(|value| (column, value)));
                refused
            }
            Err(fault) if !is_of_row || self.conversion.makes == Makes::Library => vec![(given.joined(), fault)],
            _ => return draft.later.push(given),
        };
        draft.kept.extend(refused.iter().map(|(value, fault)| given.refused(value, fault, &mut self.log)));
    }

    fn modifiers(
        &mut self,
        link: &ModifierLink,
        list: FieldId,
        row: &Item<'s>,
        sheet: &State,
    ) -> Loaded<Vec<Sourced<ModifierSpec>>> {
        let records = link.each.as_ref().map_or_else(|| Ok(vec![row.clone()]), |each| self.items(each, row, sheet))?;
        let keys = [
            ("target", Some(&link.target)),
            ("value", Some(&link.value)),
            ("op", link.op.as_ref()),
            ("when", link.when.as_ref()),
        ];
        let mut made = Vec::new();
        for record in records {
            let mut members = Vec::new();
            for (key, formula) in keys {
                members.extend(self.values(formula, &record, sheet)?.first().map(|it| Member::new(key, it.into())));
            }
            let json = Json::object(members);
            if json.get("target").is_none() {
                continue;
            }
            let checked = read::<ModifierSpec>(&json, &mut Vec::new()).and_then(|spec| {
                sheet
                    .program()
                    .check_modifier(&spec, Some(list))
                    .into_iter()
                    .find(Diagnostic::is_error)
                    .map_or(Ok(spec), Err)
            });
            match checked {
                Ok(spec) => made.push(spec.into()),
                Err(problem) => {
                    let cause = format!("the modifier {json} is left out: {}", problem.message);
                    self.log.warn(Diagnostic::warning(&link.target.at, cause));
                }
            }
        }
        Ok(made)
    }
}

/// Puts each row in its parent. One that would be inside itself, or too deep, stays outside.
fn nested(drafts: Vec<Draft>, parents: Vec<Option<usize>>) -> Vec<Draft> {
    let depth = |row: usize| std::iter::successors(parents[row], |&above| parents[above]).take(DEEPEST + 1).count();
    let depths: Vec<_> = (0..drafts.len()).map(depth).collect();
    let mut drafts: Vec<_> = drafts.into_iter().map(Some).collect();
    let mut inner: Vec<_> = (0..drafts.len()).filter(|&row| (1..=DEEPEST).contains(&depths[row])).collect();
    inner.sort_by_key(|&row| std::cmp::Reverse(depths[row]));
    for row in inner {
        let draft = drafts[row].take();
        if let Some(parent) = parents[row].and_then(|parent| drafts[parent].as_mut()) {
            parent.inner.extend(draft);
        }
    }
    drafts.into_iter().flatten().collect()
}

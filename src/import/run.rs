//! Carrying out a conversion.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{
    cells::Filling,
    compile::table,
    datum::{Datum, Item, singles},
    eval::{Evaluator, Scope},
    given::{Given, free_key},
    leftovers::Ledger,
    log::{Log, NOTHING_AT},
    rows::Draft,
    text::{unit_key, unit_of},
};
use crate::{
    bundle::Loaded,
    engine::{FieldId, Program, State},
    formula::{Outcome, Value},
    limits::MOST_IMPORTED,
    model::{Conversion, Diagnostic, Json, Link, Location, Makes, Member, Sourced, numbered},
};

pub struct Converted {
    pub made: Made,
    /// Warnings: what did not fit or differs, and what was left over.
    pub log: Vec<Diagnostic>,
}

pub enum Made {
    Characters(Vec<State>),
    /// As its file holds it.
    Library(Json),
}

/// Each character is `onto` with the source's data added. A library is made for the template of `onto`.
pub fn convert(conversion: &Conversion, source: &Json, onto: &State) -> Loaded<Converted> {
    let eval = Evaluator::new(conversion, source);
    let mut run = Run { conversion, eval, ledger: Ledger::default(), log: Log::default(), found: FxHashSet::default() };
    let made = match conversion.makes {
        Makes::Library => Made::Library(run.library(source, onto)?),
        Makes::Character => Made::Characters(vec![run.character(source, onto)?]),
        Makes::Characters if source.as_list().len() > MOST_IMPORTED => {
            let error =
                Diagnostic::error(&source.at.whole_file(), format!("it holds more than {MOST_IMPORTED} characters"));
            return Err(error.hint("split it; `export` prints any number of rows without saving them"));
        }
        Makes::Characters => {
            let records = source.as_list().iter().filter(|record| !Datum::Node(record).is_empty());
            Made::Characters(records.map(|record| run.character(record, onto)).collect::<Loaded<_>>()?)
        }
    };
    if !run.ledger.has_taken_any() {
        let first = run.log.finish("").into_iter().find(|line| line.at.is_somewhere());
        let hint = first.map_or_else(|| "is it meant for another kind of file?".to_owned(), |line| line.to_string());
        return Err(
            Diagnostic::error(&source.at.whole_file(), "the conversion takes nothing from this source").hint(hint)
        );
    }
    // One that recognises its sources is written for many, and no one of them has all that it asks for.
    if conversion.recognise.is_none() {
        run.report_missing(&conversion.links);
    }
    run.report_units(&conversion.links, None, onto.program());
    let hint = match made {
        Made::Library(_) => "it stands under `_kept` in the library's file",
        Made::Characters(_) => "Configure lists it under Values without a field",
    };
    Ok(Converted { made, log: run.log.finish(hint) })
}

pub struct Run<'s> {
    pub conversion: &'s Conversion,
    pub eval: Evaluator<'s>,
    pub ledger: Ledger,
    pub log: Log,
    /// The `from` paths that have led to something.
    found: FxHashSet<&'s str>,
}

impl<'s> Run<'s> {
    /// Sets the names that the links read.
    fn begin(&mut self, record: &'s Json, sheet: &State) -> Loaded<Item<'s>> {
        let (conversion, item) = (self.conversion, Item::from(Datum::Node(record)));
        self.eval.names = vec![("source".to_owned(), item.datum.clone())];
        for path in &conversion.ignore {
            self.ledger.ignore(&item.datum.follow(path));
        }
        for (name, formula) in &conversion.named {
            let datum = self.attempt(&formula.at, |run| run.eval.formula(formula, &Scope::of(&item, Some(sheet))))?;
            self.eval.names.push((name.clone(), datum.unwrap_or(Datum::BLANK)));
            self.commit();
        }
        Ok(item)
    }

    fn character(&mut self, record: &'s Json, onto: &State) -> Loaded<State> {
        let (item, mut filling) = (self.begin(record, onto)?, Filling::new(onto.clone()));
        for link in &self.conversion.links {
            if let Some(list) = self.list_of(link, onto, None) {
                let drafts = self.drafts(link, list, &item, &filling.state)?;
                filling.add_rows(list, drafts, &link.to.at, &mut self.log);
                continue;
            }
            for record in self.records(link, &item, false, &filling.state)? {
                if let Some(given) = self.given(link, &record, &filling.state)? {
                    filling.give(given, &mut self.log);
                }
            }
        }
        for left in self.ledger.leftovers(record) {
            self.log.kept(None, &left.key);
            let key = free_key(&left.key, |key| onto.program().find(key).is_some());
            filling.kept.push(Member::new(&key, left.value));
        }
        Ok(filling.finish(&mut self.log))
    }

    fn library(&mut self, source: &'s Json, onto: &State) -> Loaded<Json> {
        let (item, program) = (self.begin(source, onto)?, onto.program());
        let mut shelves = IndexMap::<FieldId, Vec<Draft>>::new();
        for link in &self.conversion.links {
            let list = program.list(&link.to).map_err(|fault| {
                let problem = Diagnostic::from_fault(&link.to.at, &fault);
                Diagnostic { message: format!("a library holds the rows of lists: {}", problem.message), ..problem }
            })?;
            shelves.entry(list).or_default().extend(self.drafts(link, list, &item, onto)?);
        }
        let shelf = |(list, drafts): (FieldId, Vec<Draft>)| {
            let mut ids = FxHashSet::default();
            let mut entries: Vec<_> = drafts.into_iter().map(|draft| draft.into_entry(list, 0)).collect();
            // Entries with one id would merge, and the earlier be lost.
            for id in entries.iter_mut().filter_map(|entry| entry.id.as_mut()) {
                *id = numbered(id.clone(), '_').find(|id| ids.insert(id.clone())).unwrap_or_default();
            }
            Member::new(&program[list].id, Json::of(&entries))
        };
        let mut file = vec![Member::new("rows", Json::object(shelves.into_iter().map(shelf).collect()))];
        let left = self.ledger.leftovers(source);
        left.iter().for_each(|left| self.log.kept(None, &left.key));
        file.extend((!left.is_empty()).then(|| Member::new(Draft::KEPT, Json::object(left))));
        Ok(Json::object(file))
    }

    /// The list that a link makes rows of. Among the links of a list, that can only be the same one.
    pub fn list_of(&self, link: &Link, sheet: &State, within: Option<FieldId>) -> Option<FieldId> {
        let list = sheet.program().list(&link.to).ok();
        list.filter(|&list| within.is_none_or(|within| within == list && !link.links.is_empty()))
    }

    /// A fault is logged, and what was read for it stays left over. Only running out of steps ends the conversion.
    pub fn attempt<T>(&mut self, at: &Location, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Loaded<Option<T>> {
        let before = self.eval.reads.len();
        let outcome = work(self);
        self.eval.spend(1).map_err(|fault| Diagnostic::from_fault(at, &fault))?;
        let log = |fault| {
            self.eval.reads.truncate(before);
            self.log.fault(at, &fault);
        };
        Ok(outcome.map_err(log).ok())
    }

    /// What has been read is no longer left over.
    pub fn commit(&mut self) {
        self.eval.reads.drain(..).for_each(|part| self.ledger.take(part));
    }

    /// The single values of a formula that may be left out.
    pub fn values(
        &mut self,
        formula: Option<&Sourced<String>>,
        record: &Item<'s>,
        sheet: &State,
    ) -> Loaded<Vec<Value>> {
        let Some(formula) = formula else { return Ok(Vec::new()) };
        let value = self.attempt(&formula.at, |run| {
            let datum = run.eval.formula(formula, &Scope::of(record, Some(sheet)))?;
            run.eval.plain(&datum)
        })?;
        Ok(value.as_ref().map(singles).unwrap_or_default())
    }

    pub fn items(&mut self, each: &Sourced<String>, record: &Item<'s>, sheet: &State) -> Loaded<Vec<Item<'s>>> {
        let items = self.attempt(&each.at, |run| run.eval.formula(each, &Scope::of(record, Some(sheet))))?;
        Ok(items.map(|items| items.items()).unwrap_or_default())
    }

    /// What a link is carried out for, of which `where` has yet to be asked.
    pub fn records(&mut self, link: &'s Link, outer: &Item<'s>, of_rows: bool, sheet: &State) -> Loaded<Vec<Item<'s>>> {
        let records = match &link.each {
            Some(each) => self.items(each, outer, sheet)?,
            None if of_rows && link.from.is_empty() => outer.datum.items(),
            None if of_rows => link.from.iter().flat_map(|path| self.follow(path, outer).items()).collect(),
            None => vec![outer.clone()],
        };
        self.commit();
        self.attempt(&link.to.at, |run| run.eval.spend(records.len())).map(|_| records)
    }

    pub fn passes(&mut self, link: &Link, record: &Item<'s>, sheet: &State) -> Loaded<bool> {
        let Some(filter) = &link.filter else { return Ok(true) };
        let holds = self.attempt(&filter.at, |run| run.eval.holds(filter, &Scope::of(record, Some(sheet))))?;
        Ok(holds == Some(true))
    }

    fn follow(&mut self, path: &'s str, record: &Item<'s>) -> Datum<'s> {
        let datum = record.datum.follow(path);
        if !matches!(datum, Datum::Plain(Value::Blank)) {
            self.found.insert(path);
        }
        datum
    }

    /// What a link has for its field, if anything.
    pub fn given(&mut self, link: &'s Link, record: &Item<'s>, sheet: &State) -> Loaded<Option<Given<'s>>> {
        let given = if self.passes(link, record, sheet)? { self.work_out(link, record, sheet)? } else { None };
        match given {
            Some(_) => self.commit(),
            None => self.eval.reads.clear(),
        }
        Ok(given)
    }

    fn work_out(&mut self, link: &'s Link, record: &Item<'s>, sheet: &State) -> Loaded<Option<Given<'s>>> {
        let to = match link.to.starts_with('=') {
            true => self.values(Some(&link.to), record, sheet)?.first().map(Value::to_string),
            false => Some(link.to.trim().to_owned()),
        };
        let it = match &link.from[..] {
            [] => record.datum.clone(),
            [path] => self.follow(path, record),
            paths => paths.iter().map(|path| Item::from(self.follow(path, record))).collect(),
        };
        let Some(to) = to.filter(|_| link.from.is_empty() || !it.is_empty()) else { return Ok(None) };
        let before = self.eval.reads.len();
        let written = link.formula.as_ref().or(link.from.first()).unwrap_or(&link.to);
        let values = self.attempt(&written.at, |run| {
            let scope = Scope { it: &it, ..Scope::of(record, Some(sheet)) };
            let datum = link.formula.as_ref().map_or_else(|| Ok(it.clone()), |text| run.eval.formula(text, &scope));
            let value = datum.and_then(|datum| run.eval.plain(&datum)).map_err(|it| it.arose_in(|| to.clone()))?;
            run.mapped(link, singles(&value))
        })?;
        let read = self.eval.reads.get(before).map(|part| &part.at).filter(|at| at.is_somewhere());
        let at = read.unwrap_or(&written.at).clone();
        Ok(values.map(|values| Given { link, to, values, at }))
    }

    fn mapped(&mut self, link: &Link, values: Vec<Value>) -> Outcome<Vec<Value>> {
        let pairs = link.map.as_text().map_or(Ok(&link.map), |name| table(self.conversion, name))?;
        let mut mapped = Vec::new();
        for value in values {
            let ours = pairs.member(value.to_string().trim()).or_else(|| pairs.get("*"));
            let ours = singles(&ours.and_then(Json::to_value).unwrap_or(value));
            self.eval.spend(ours.len())?;
            mapped.extend(ours);
        }
        Ok(mapped)
    }

    /// Names are matched without a unit in brackets, which must not pass for the field's own.
    fn report_units(&mut self, links: &[Link], list: Option<FieldId>, program: &Program) {
        for link in links {
            let field = list.map_or_else(|| program.find(&link.to), |list| program.column(list, &link.to));
            let Some(field) = field else { continue };
            self.report_units(&link.links, Some(field), program);
            let ([from], None) = (&link.from[..], &link.formula) else { continue };
            let (theirs, ours) = (from.split(['(', '[', ')', ']']).nth(1).map(unit_key), unit_of(&program[field]));
            if let Some(theirs) = theirs.filter(|theirs| !theirs.is_empty() && !ours.is_empty() && *theirs != ours) {
                let (name, label) = (&from.value, &program[field].label);
                let cause = format!("`{name}` is in {theirs}, and {label} in {ours}; the numbers are not converted");
                self.log.warn(Diagnostic::warning(&from.at, cause).hint("give the link a formula, such as `it * 2.2`"));
            }
        }
    }

    fn report_missing(&mut self, links: &[Link]) {
        for link in links {
            for path in link.from.iter().filter(|path| !self.found.contains(path.as_str())) {
                self.log.warn(Diagnostic::warning(&path.at, format!("{NOTHING_AT} `{}`", path.value)));
            }
            if link.from.iter().all(|path| self.found.contains(path.as_str())) {
                self.report_missing(&link.links);
            }
        }
    }
}

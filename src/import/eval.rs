//! Formulas over a source. Syntax, operators and functions are those of sheets; names are the source's keys.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{
    compile::compile,
    datum::{Datum, Item, singles},
    given::known,
    text,
};
use crate::{
    engine::State,
    formula::{
        Aggregate, BinaryOp, Fault, Fold, Function, Node, Outcome, Syntax, Table, UnaryOp, Value, fold, same_text, slug,
    },
    model::{Conversion, Json, JsonKind},
};

/// What the words of a formula mean where it stands.
#[derive(Clone)]
pub struct Scope<'a, 's> {
    /// The sheet as the links so far have made it.
    pub sheet: Option<&'a State>,
    /// The record that the link is at.
    pub this: &'a Item<'s>,
    /// That, or the item of an aggregate: names are its keys.
    pub inner: &'a Item<'s>,
    pub it: &'a Datum<'s>,
}

impl<'a, 's> Scope<'a, 's> {
    pub fn of(record: &'a Item<'s>, sheet: Option<&'a State>) -> Self {
        Self { sheet, this: record, inner: record, it: &record.datum }
    }
}

pub struct Evaluator<'s> {
    conversion: &'s Conversion,
    compiled: FxHashMap<String, Outcome<Rc<Syntax>>>,
    tables: Vec<Table>,
    /// The innermost is last.
    pub names: Vec<(String, Datum<'s>)>,
    /// The parts of the source whose values were needed. What a failed filter has looked at is not among them.
    pub reads: Vec<&'s Json>,
    steps_left: usize,
}

impl<'s> Evaluator<'s> {
    /// The work allowed grows with the source, so only loops within loops run out of it.
    pub fn new(conversion: &'s Conversion, source: &Json) -> Self {
        fn size(json: &Json) -> usize {
            let inner = json.items().iter().chain(json.members().iter().map(|member| &member.value));
            1 + json.as_text().map_or(0, |text| text.len() / LETTERS_A_STEP) + inner.map(size).sum::<usize>()
        }
        let table = |(name, json): (&String, &Json)| {
            let entries = json.members().iter().map(|it| (it.key.to_string(), it.value.to_value().unwrap_or_default()));
            Table::new(name, entries.collect())
        };
        Self {
            conversion,
            compiled: FxHashMap::default(),
            tables: conversion.tables.iter().map(table).collect(),
            names: Vec::new(),
            reads: Vec::new(),
            steps_left: 1_000_000 + 200 * size(source),
        }
    }

    pub fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        match self.steps_left {
            0 => Err(Fault::new("the conversion takes too many steps")
                .hint("does it walk a list for each item of another? Work that out once, under `let`")),
            _ => Ok(()),
        }
    }

    pub fn formula(&mut self, text: &str, scope: &Scope<'_, 's>) -> Outcome<Datum<'s>> {
        if !self.compiled.contains_key(text) {
            self.compiled.insert(text.to_owned(), compile(text, self.conversion).map(Rc::new));
        }
        let syntax = self.compiled[text].clone()?;
        self.datum(&syntax, scope).map_err(|fault| fault.in_formula(&text.into()))
    }

    pub fn holds(&mut self, text: &str, scope: &Scope<'_, 's>) -> Outcome<bool> {
        let before = self.reads.len();
        let datum = self.formula(text, scope)?;
        self.verdict(&datum, before)
    }

    /// The value of a datum, which counts as read from now on.
    pub fn plain(&mut self, datum: &Datum<'s>) -> Outcome {
        let value = match datum {
            Datum::Plain(value) => value.clone(),
            Datum::Many(items) => items.iter().map(|item| self.plain(&item.datum)).collect::<Outcome>()?,
            Datum::Node(json) => {
                self.reads.push(json);
                json.to_value().ok_or_else(|| {
                    let object = json.as_list().iter().find(|item| matches!(item.kind, JsonKind::Object(_)));
                    let keys: Vec<_> = object.iter().flat_map(|it| it.members()).take(8).map(|it| &**it.key).collect();
                    Fault::new("this is an object, not a value").hint(format!("name a key of it: {}", keys.join(", ")))
                })?
            }
        };
        self.spend(weight(&value)).map(|()| value)
    }

    fn value(&mut self, syntax: &Syntax, scope: &Scope<'_, 's>) -> Outcome {
        let datum = self.datum(syntax, scope)?;
        self.plain(&datum).map_err(|fault| fault.at(syntax.span))
    }

    /// An object or a list holds if there is something in it, and asking does not read it.
    fn truth(&mut self, datum: &Datum<'s>) -> Outcome<bool> {
        let is_object = matches!(datum, Datum::Node(Json { kind: JsonKind::Object(_), .. }));
        if is_object || datum.is_list() { Ok(!datum.is_empty()) } else { Ok(self.plain(datum)?.truthy()) }
    }

    fn verdict(&mut self, datum: &Datum<'s>, reads_before: usize) -> Outcome<bool> {
        let holds = self.truth(datum)?;
        if !holds {
            self.reads.truncate(reads_before);
        }
        Ok(holds)
    }

    fn test(&mut self, syntax: &Syntax, scope: &Scope<'_, 's>) -> Outcome<bool> {
        let datum = self.datum(syntax, scope)?;
        self.truth(&datum)
    }

    fn passes(&mut self, filter: Option<&Syntax>, scope: &Scope<'_, 's>) -> Outcome<bool> {
        let (Some(filter), before) = (filter, self.reads.len()) else { return Ok(true) };
        let datum = self.datum(filter, scope)?;
        self.verdict(&datum, before)
    }

    fn datum(&mut self, syntax: &Syntax, scope: &Scope<'_, 's>) -> Outcome<Datum<'s>> {
        let datum = self.node(&syntax.node, scope).map_err(|fault| fault.at(syntax.span))?;
        self.spend(if let Datum::Many(items) = &datum { 1 + items.len() } else { 1 }).map(|()| datum)
    }

    fn node(&mut self, node: &Node, scope: &Scope<'_, 's>) -> Outcome<Datum<'s>> {
        Ok(match node {
            Node::Literal(value) => Datum::Plain(value.clone()),
            Node::Name(name) => match self.names.iter().rev().find(|(known, _)| same_text(known, name)) {
                Some((_, datum)) => datum.clone(),
                None if same_text(name, "it") => scope.it.clone(),
                None if same_text(name, "this") => scope.this.datum.clone(),
                None => scope.inner.datum.member(name),
            },
            Node::Member(of, key) | Node::Select(of, key) => self.datum(of, scope)?.member(&key.text),
            Node::Label(of, key) => self.datum(of, scope)?.member(key),
            Node::Unary(UnaryOp::Not, of) => Datum::Plain((!self.test(of, scope)?).into()),
            Node::Unary(op, of) => Datum::Plain(op.apply(self.value(of, scope)?)?),
            Node::Chain(first, rest) if matches!(rest.first(), Some((BinaryOp::And | BinaryOp::Or, _))) => {
                let mut holds = self.test(first, scope)?;
                for (op, next) in rest {
                    holds = if op.settled_by(&holds.into()).is_some() { holds } else { self.test(next, scope)? };
                }
                Datum::Plain(holds.into())
            }
            Node::Chain(first, rest) => {
                let mut value = self.value(first, scope)?;
                for (op, next) in rest {
                    value = op.apply(value, self.value(next, scope)?).map_err(|it| it.at(first.span.to(next.span)))?;
                    self.spend(weight(&value))?;
                }
                Datum::Plain(value)
            }
            Node::Call(name, args) => self.call(&fold(&name.text), args, scope)?,
            // `compile` has refused these.
            Node::Dice(_) | Node::Modifier(_) | Node::Tag(_) => Datum::BLANK,
        })
    }

    fn call(&mut self, name: &str, args: &[Syntax], scope: &Scope<'_, 's>) -> Outcome<Datum<'s>> {
        let or_blank = |eval: &mut Self, arg: Option<&Syntax>| arg.map_or(Ok(Datum::BLANK), |it| eval.datum(it, scope));
        match (name, args) {
            ("if", [test, branches @ ..]) => {
                let branch = usize::from(!self.test(test, scope)?);
                or_blank(self, branches.get(branch))
            }
            ("let", [Syntax { node: Node::Name(name), .. }, value, formula]) => {
                let value = self.datum(value, scope)?;
                self.names.push((name.clone(), value));
                let result = self.datum(formula, scope);
                self.names.pop();
                result
            }
            ("lookup", [Syntax { node: Node::Name(name), .. }, key, default @ ..]) => {
                let key = self.value(key, scope)?;
                match self.tables.iter().find(|table| same_text(&table.name, name)) {
                    Some(table) if default.is_empty() || table.find(&key).is_some() => {
                        table.lookup(&key).map(Datum::Plain)
                    }
                    _ => or_blank(self, default.first()),
                }
            }
            ("either", _) => {
                let mut found = args.iter().map(|arg| self.datum(arg, scope));
                found.find(|datum| !datum.as_ref().is_ok_and(Datum::is_empty)).unwrap_or(Ok(Datum::BLANK))
            }
            ("blank", [arg]) => Ok(Datum::Plain(self.datum(arg, scope)?.is_empty().into())),
            ("list", _) => {
                let mut items = Vec::new();
                for arg in args {
                    items.extend(self.datum(arg, scope)?.items());
                    self.spend(items.len())?;
                }
                Ok(items.into_iter().collect())
            }
            ("members", [object]) => Ok(self.datum(object, scope)?.members().into_iter().collect()),
            ("key", _) => Ok(Datum::Plain(scope.inner.key.clone())),
            ("each", [list, value, filter @ ..]) => {
                let mut found = Vec::new();
                for item in self.datum(list, scope)?.items() {
                    let scope = Scope { inner: &item, it: &item.datum, ..scope.clone() };
                    if self.passes(filter.first(), &scope)? {
                        let made = self.datum(value, &scope)?.items();
                        self.spend(made.len())?;
                        found.extend(made.into_iter().map(|made| Item { key: item.key.clone(), ..made }));
                    }
                }
                Ok(found.into_iter().collect())
            }
            (_, [list, rest @ ..]) if let Some(kind) = Aggregate::ALL.into_iter().find(|it| it.name() == name) => {
                let list = self.datum(list, scope)?;
                if list.is_list() || rest.is_empty() || !matches!(kind, Aggregate::Min | Aggregate::Max) {
                    return self.aggregate(kind, &list, rest, scope);
                }
                let first = self.plain(&list);
                let values = [first].into_iter().chain(rest.iter().map(|arg| self.value(arg, scope)));
                apply(name, &values.collect::<Outcome<Vec<_>>>()?, scope.sheet).map(Datum::Plain)
            }
            _ => {
                let values = args.iter().map(|arg| self.value(arg, scope)).collect::<Outcome<Vec<_>>>()?;
                if name == "replace" {
                    self.spend(
                        weight(&values[0]).saturating_mul(values.iter().map(|it| it.items().len()).sum::<usize>() / 8),
                    )?;
                }
                apply(name, &values, scope.sheet).map(Datum::Plain)
            }
        }
    }

    fn aggregate(
        &mut self,
        kind: Aggregate,
        list: &Datum<'s>,
        args: &[Syntax],
        outer: &Scope<'_, 's>,
    ) -> Outcome<Datum<'s>> {
        let (value, filter, default) = match kind {
            Aggregate::First => (args.get(1), args.first(), args.get(2)),
            Aggregate::Join => (args.first(), args.get(2), None),
            _ => (args.first(), args.get(1), args.get(2)),
        };
        let separator = match args.get(1).filter(|_| kind == Aggregate::Join) {
            Some(separator) => self.value(separator, outer)?,
            None => ", ".into(),
        };
        let mut fold = Fold::new(kind, separator);
        for item in list.items() {
            let scope = Scope { inner: &item, it: &item.datum, ..outer.clone() };
            self.spend(1)?;
            if !self.passes(filter, &scope)? {
                continue;
            }
            if kind.tests_items() {
                let holds = match value {
                    None if kind != Aggregate::Count => self.truth(&item.datum)?,
                    test => self.passes(test, &scope)?,
                };
                fold.push(holds.into())?;
            } else {
                let datum = value.map_or_else(|| Ok(item.datum.clone()), |value| self.datum(value, &scope))?;
                if kind == Aggregate::First {
                    return Ok(datum);
                }
                fold.push(self.plain(&datum)?)?;
            }
            if fold.is_settled() {
                break;
            }
        }
        match default.filter(|_| fold.is_empty()) {
            Some(default) => self.datum(default, outer),
            None => Ok(Datum::Plain(fold.finish())),
        }
    }
}

const LETTERS_A_STEP: usize = 64;

/// The steps that it takes to handle a value.
fn weight(value: &Value) -> usize {
    match value {
        Value::Text(text) => 1 + text.len() / LETTERS_A_STEP,
        Value::List(items) => 1 + items.iter().map(weight).sum::<usize>(),
        _ => 1,
    }
}

/// A function of plain values.
fn apply(name: &str, args: &[Value], sheet: Option<&State>) -> Outcome {
    let words = |place: usize| args.get(place).map(Value::to_string).unwrap_or_default();
    let sheet = || sheet.ok_or_else(|| Fault::new(format!("`{name}` needs a sheet, and there is none yet")));
    match name {
        "contains" => Ok(fold(&words(0)).contains(&*fold(&words(1))).into()),
        "replace" => {
            let pairs: Vec<_> = args[1..].iter().flat_map(Value::items).map(Value::to_string).collect();
            let replace =
                |text: String, pair: &[String]| text::replace(&text, &pair[0], pair.get(1).map_or("", |it| it));
            pairs.chunks(2).try_fold(words(0), replace).map(Value::from)
        }
        "split" => Ok(text::split(&words(0), &words(1)).map(Value::from).collect()),
        "slug" => Ok(slug(&words(0)).into()),
        "markdown" => Ok(text::markdown(&words(0)).into()),
        "sheet" => {
            // The fault is marked in the conversion's formula, not in the sheet's.
            let anew = |fault: Fault| Fault::new(fault.message()).maybe_hint(fault.advice().map(str::to_owned));
            sheet()?.evaluate(&words(0)).checked().map_err(anew)
        }
        "known" => {
            let program = sheet()?.program();
            let (field, mut words) = (program.require(&words(0))?, args[1..].iter().flat_map(singles));
            Ok(words.find_map(|word| known(program, field, &word.to_string())).map_or(Value::Blank, Value::Text))
        }
        _ => {
            let function = Function::all().find(|function| function.name() == name);
            function.ok_or_else(|| Fault::new(format!("conversions have no function `{name}`")))?.apply(args)
        }
    }
}

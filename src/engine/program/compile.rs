//! Syntax to [`Expr`]: giving names their meaning.

use std::sync::Arc;

use super::{
    Schema,
    expr::{CellRef, Expr, Formula, Op, Relation},
    field::{ChoiceSource, Chooser, RowPick, not_among},
    path::{modifier_prop, row_name},
};
use crate::{
    engine::{FieldId, ModProp, Name, Prop},
    formula::{Fault, Node, Outcome, Span, Syntax, Word, did_you_mean, fold, parse},
    model::FieldKind,
};

/// Where a formula stands, and so what its names can mean.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    /// The list of the row that holds it.
    pub list: Option<FieldId>,
    /// The field that `self` means.
    pub subject: Option<FieldId>,
    /// The field that `source` means.
    pub source: Option<FieldId>,
    pub target: TargetScope,
    pub choices: &'a [(Name, Arc<Chooser>)],
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum TargetScope {
    /// The formula is not a modifier's.
    #[default]
    None,
    Anything,
    /// A field, which has properties but no row.
    Field,
    RowOf(FieldId),
}

/// As much as is known of a value before it is worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Any,
    /// The id of a field, which reads as that field.
    Field,
    Values,
    Row(FieldId),
    Rows(FieldId),
}

/// What a path means so far; a further member may still change how it is read.
pub(super) enum Meaning {
    Value(Expr, Shape),
    Cell(CellRef, Option<Prop>),
    /// One cell in each of some rows.
    Column(Expr, FieldId, Option<Prop>),
    Fields(Vec<FieldId>),
    Choice(Name, Arc<Chooser>),
    Modifier(Name),
    Sheet,
    Target,
}

pub(super) struct Local {
    pub name: Name,
    pub shape: Shape,
    /// The row of an aggregate, whose columns are in scope.
    pub opens_row: bool,
}

pub(super) struct Compiler<'a> {
    pub schema: &'a Schema,
    pub scope: Scope<'a>,
    pub locals: Vec<Local>,
    pub faults: Vec<Fault>,
}

impl Schema {
    /// Compiles a formula. Its faults are returned, and are also its value wherever they are reached.
    pub fn compile(&self, text: &str, scope: Scope) -> (Formula, Vec<Fault>) {
        let (formula, _, faults) = Compiler::new(self, scope).whole(text);
        (formula, faults)
    }

    /// The same for a step of an action, which has a target and named values.
    pub fn compile_with(
        &self,
        text: &str,
        list: Option<FieldId>,
        names: &[(Name, Shape)],
    ) -> (Formula, Shape, Vec<Fault>) {
        let target = list.map_or(TargetScope::Anything, TargetScope::RowOf);
        let mut compiler = Compiler::new(self, Scope { list, target, ..Scope::default() });
        compiler.locals =
            names.iter().map(|(name, shape)| Local { name: name.clone(), shape: *shape, opens_row: false }).collect();
        compiler.whole(text)
    }

    /// The same with a value named `it`.
    pub fn compile_with_it(&self, text: &str, scope: Scope) -> (Formula, Shape, Vec<Fault>) {
        let mut compiler = Compiler::new(self, scope);
        compiler.locals.push(Local { name: Name::new("it"), shape: Shape::Any, opens_row: false });
        compiler.whole(text)
    }
}

impl<'a> Compiler<'a> {
    pub fn new(schema: &'a Schema, scope: Scope<'a>) -> Self {
        Self { schema, scope, locals: Vec::new(), faults: Vec::new() }
    }

    fn whole(mut self, text: &str) -> (Formula, Shape, Vec<Fault>) {
        let (expr, shape) = match parse(text) {
            Ok(syntax) => self.shaped(&syntax),
            Err(fault) => (self.fail(fault, Span::default()), Shape::Any),
        };
        let text = Arc::from(text);
        let faults = self.faults.into_iter().map(|fault| fault.in_formula(&text)).collect();
        (Formula { text, expr }, shape, faults)
    }

    /// The slot of a named value.
    pub fn local(&self, name: &str) -> Option<usize> {
        self.locals.iter().rposition(|local| *local.name == *fold(name))
    }

    pub fn expr(&mut self, syntax: &Syntax) -> Expr {
        self.shaped(syntax).0
    }

    pub fn shaped(&mut self, syntax: &Syntax) -> (Expr, Shape) {
        let meaning = self.meaning(syntax).and_then(|meaning| self.value(meaning, syntax.span));
        meaning.unwrap_or_else(|fault| (self.fail(fault.at(syntax.span), syntax.span), Shape::Any))
    }

    fn fail(&mut self, fault: Fault, span: Span) -> Expr {
        self.faults.push(fault.clone());
        Expr { op: Op::Fail(fault), span }
    }

    pub fn meaning(&mut self, syntax: &Syntax) -> Outcome<Meaning> {
        let span = syntax.span;
        let op = match &syntax.node {
            Node::Name(name) => return self.name(name, span).map_err(|fault| fault.at(span)),
            Node::Modifier(id) => return Ok(Meaning::Modifier(Name::new(id))),
            Node::Tag(tag) => return self.schema.tagged(tag).map(Meaning::Fields).map_err(|fault| fault.at(span)),
            Node::Member(inner, member) => return self.path(inner, member, span),
            Node::Select(inner, row) => return self.select(inner, row, span),
            Node::Call(name, args) => return self.call(name, args, span),
            Node::Literal(value) => Op::Constant(value.clone()),
            Node::Unary(op, operand) => Op::Unary(*op, self.expr(operand).into()),
            Node::Chain(first, rest) => {
                Op::Chain(self.expr(first).into(), rest.iter().map(|(op, next)| (*op, self.expr(next))).collect())
            }
            Node::Dice(term) => Op::Dice(term.try_map(|number| Ok::<_, Fault>(self.expr(number)))?.into()),
            Node::Label(inner, label) => Op::Label(self.expr(inner).into(), label.as_str().into()),
        };
        Ok(Meaning::Value(Expr { op, span }, Shape::Any))
    }

    /// The rows whose columns are in scope, the innermost first, each with its slot.
    fn open_rows(&self) -> impl Iterator<Item = (Option<usize>, FieldId)> {
        let inner = self.locals.iter().enumerate().rev().filter_map(|(slot, local)| match local.shape {
            Shape::Row(list) if local.opens_row => Some((Some(slot), list)),
            _ => None,
        });
        inner.chain(self.scope.list.map(|list| (None, list)))
    }

    fn name(&self, name: &str, span: Span) -> Outcome<Meaning> {
        let folded = fold(name);
        let row = |slot: Option<usize>| Expr { op: slot.map_or(Op::This, Op::Local), span };
        let cell = |field, row: Option<Expr>| Ok(Meaning::Cell(CellRef { field, row: row.map(Box::new) }, None));
        let own = |field: FieldId| cell(field, self.schema[field].list.map(|_| row(None)));
        let local = self.local(name);
        let column = self.open_rows().find_map(|(slot, list)| Some((slot, self.schema.column(list, &folded)?)));
        match (local, column) {
            (local, Some((slot, column))) if local <= slot => return cell(column, Some(row(slot))),
            (Some(slot), _) => return Ok(Meaning::Value(row(Some(slot)), self.locals[slot].shape)),
            _ => {}
        }
        if let Some((id, chooser)) = self.scope.choices.iter().find(|(id, _)| **id == *folded) {
            return Ok(Meaning::Choice(id.clone(), chooser.clone()));
        }
        let Scope { list, subject, source, target, .. } = self.scope;
        match (&*folded, self.open_rows().next()) {
            ("this", _) if let Some(list) = list => return Ok(Meaning::Value(row(None), Shape::Row(list))),
            ("self", _) if let Some(field) = subject => return own(field),
            ("source", _) if let Some(field) = source => return own(field),
            (word, Some((slot, list)))
                if word != "id"
                    && let Some(meaning) = self.related(word, row(slot), list, span) =>
            {
                return Ok(meaning);
            }
            _ => {}
        }
        match (self.schema.find(&folded), &*folded) {
            (Some(field), _) => cell(field, None),
            (None, name) if let Some(dice) = self.schema.dice.get(name) => {
                Ok(Meaning::Value(Expr { op: Op::NamedDice(dice.clone()), span }, Shape::Any))
            }
            (None, "sheet") => Ok(Meaning::Sheet),
            (None, "target") if target != TargetScope::None => Ok(Meaning::Target),
            (None, _) => Err(self.unknown(name)),
        }
    }

    fn unknown(&self, name: &str) -> Fault {
        let schema = self.schema;
        let columns: Vec<_> = self.open_rows().flat_map(|(_, list)| schema.columns(list)).collect();
        let near = columns.iter().map(|&column| &*schema[column].id).chain(schema.field_ids());
        let near = near
            .chain(self.locals.iter().map(|local| &*local.name))
            .chain(self.scope.choices.iter().map(|(id, _)| &**id));
        let as_column =
            schema.ids().find(|&field| schema[field].list.is_some() && fold(&schema[field].id) == fold(name));
        let hint = match (&*fold(name), as_column) {
            (_, Some(column)) => Some(format!("it is a column: write `{}`", schema.formula_path(column, Prop::Value))),
            ("this" | "parent" | "children", _) => Some(format!("`{name}` has a meaning only in a row")),
            ("source", _) => Some("`source` has a meaning only in a modifier that a field owns".to_owned()),
            (table, _) if schema.tables.contains_key(table) => {
                Some(format!("it is a table: write `lookup({name}, key)`"))
            }
            _ => did_you_mean(name, near),
        };
        Fault::new(format!("no field named `{name}`")).maybe_hint(hint)
    }

    fn related(&self, word: &str, row: Expr, list: FieldId, span: Span) -> Option<Meaning> {
        let (relation, shape) = match word {
            "parent" => (Relation::Parent, Shape::Row(list)),
            "children" => (Relation::Children, Shape::Rows(list)),
            "source" => (Relation::Source, Shape::Row(self.schema[list].follows?)),
            "id" => (Relation::Id, Shape::Any),
            _ => return None,
        };
        Some(Meaning::Value(Expr { op: Op::Related(relation, row.into()), span }, shape))
    }

    fn select(&mut self, list: &Syntax, row: &Word, span: Span) -> Outcome<Meaning> {
        // A column of the same name does not hide a list that is plainly meant.
        let list = match &list.node {
            Node::Name(name) => self.schema.list(name),
            Node::Member(inner, name) if matches!(self.meaning(inner), Ok(Meaning::Sheet)) => {
                self.schema.list(&name.text)
            }
            _ => Err(Fault::new("only a list has rows to select").hint("put a space before `[` for a label")),
        }
        .map_err(|fault| fault.at(list.span))?;
        Ok(Meaning::Value(Expr { op: Op::Row(list, row_name(row)), span }, Shape::Row(list)))
    }

    fn path(&mut self, inner: &Syntax, member: &Word, span: Span) -> Outcome<Meaning> {
        // A field may be called `sheet` or `target`; the word wins where the field could not be meant.
        let word = if let Node::Name(name) = &inner.node { fold(name) } else { "".into() };
        let meaning = match (&*word, self.scope.target) {
            ("sheet", _) if self.schema.find(&member.text).is_some() => Meaning::Sheet,
            ("target", TargetScope::RowOf(list)) if self.schema.column(list, &member.text).is_some() => Meaning::Target,
            _ => self.meaning(inner)?,
        };
        self.member(meaning, member, span).map_err(|fault| fault.at(member.span))
    }

    fn member(&mut self, of: Meaning, member: &Word, span: Span) -> Outcome<Meaning> {
        let (schema, word) = (self.schema, fold(&member.text));
        let value = |op, shape| Ok(Meaning::Value(Expr { op, span }, shape));
        let is_choice = schema.choices.contains(&*word) && schema.property(&word).is_none();
        let choice_of =
            |holder| value(Op::Choice { holder: Some(holder), choice: Name::new(&word), ids: false }, Shape::Any);
        match of {
            Meaning::Sheet => Ok(Meaning::Cell(CellRef { field: schema.require(&member.text)?, row: None }, None)),
            Meaning::Modifier(id) => value(Op::Modifier(id, modifier_prop(member)?), Shape::Any),
            Meaning::Value(id, Shape::Field) => {
                let unknown = || not_among(&member.text, "properties", schema.properties().map(|(name, _)| name));
                value(Op::FieldsProp(id.into(), schema.property(&word).ok_or_else(unknown)?), Shape::Any)
            }
            Meaning::Target => self.target_member(member, span),
            Meaning::Fields(fields) => {
                let read = |&field| {
                    Ok(Expr { op: Op::Read(CellRef { field, row: None }, schema.member_prop(field, member)?), span })
                };
                value(Op::List(fields.iter().map(read).collect::<Outcome<_>>()?), Shape::Values)
            }
            Meaning::Choice(choice, chooser) if !matches!(chooser.from, ChoiceSource::Rows(_)) || word == "choice" => {
                let ids = Expr { op: Op::Choice { holder: None, choice, ids: true }, span };
                match (schema.property(&word), chooser.from) {
                    (Some(Prop::Choice), _) => value(ids.op, shape_of(&chooser, true)),
                    (Some(prop), ChoiceSource::Fields) => {
                        value(Op::FieldsProp(ids.into(), prop), shape_of(&chooser, true))
                    }
                    _ => Err(Fault::new(format!("this choice has no `{}`", member.text))),
                }
            }
            Meaning::Column(rows, field, None) => {
                Ok(Meaning::Column(rows, field, Some(schema.member_prop(field, member)?)))
            }
            Meaning::Cell(cell, None) if schema[cell.field].kind == FieldKind::Package && is_choice => choice_of(cell),
            Meaning::Cell(cell, None) => self.cell_member(cell, member, span),
            other => match self.value(other, span)? {
                (row, Shape::Row(list)) => {
                    let cell = |field, row: Expr| CellRef { field, row: Some(row.into()) };
                    match schema.column(list, &word) {
                        Some(column) => Ok(Meaning::Cell(cell(column, row), None)),
                        None if is_choice => choice_of(cell(list, row)),
                        None if schema.property(&word).is_some() => {
                            Ok(Meaning::Cell(cell(list, row), schema.property(&word)))
                        }
                        None => self.related(&word, row, list, span).ok_or_else(|| self.no_member(list, member)),
                    }
                }
                (rows, Shape::Rows(list)) => Ok(Meaning::Column(
                    rows,
                    schema.column(list, &word).ok_or_else(|| self.no_member(list, member))?,
                    None,
                )),
                _ => Err(Fault::new(format!("this value has no `{}`", member.text))),
            },
        }
    }

    fn no_member(&self, list: FieldId, member: &Word) -> Fault {
        let no_column = || Fault::new(format!("`{}` has no column named `{}`", self.schema[list].id, member.text));
        self.schema.member_prop(list, member).err().unwrap_or_else(no_column)
    }

    fn cell_member(&mut self, cell: CellRef, member: &Word, span: Span) -> Outcome<Meaning> {
        let (schema, prop) = (self.schema, self.schema.property(&member.text));
        let field = &schema[cell.field];
        let from = field.chooser.as_ref().map(|chooser| chooser.from);
        let rows = match (field.kind, from) {
            (FieldKind::List, _) => Some(cell.field),
            (_, Some(ChoiceSource::Rows(list))) => Some(list),
            _ => None,
        };
        let into_rows = rows.is_some_and(|list| prop.is_none() || schema.column(list, &member.text).is_some());
        match (prop, &field.chooser) {
            _ if into_rows => {
                let (expr, shape) = self.value(Meaning::Cell(cell, None), span)?;
                self.member(Meaning::Value(expr, shape), member, span)
            }
            _ if field.alias.is_some() && !prop.is_some_and(|prop| prop.is_own() || prop == Prop::Text) => {
                let behind = self.behind(cell, span)?;
                self.member(behind, member, span)
            }
            (Some(prop), Some(chooser))
                if chooser.from == ChoiceSource::Fields
                    && !prop.is_own()
                    && !matches!(prop, Prop::Base | Prop::Choice | Prop::Text) =>
            {
                let ids = Expr { op: Op::Read(cell, Prop::Choice), span };
                Ok(Meaning::Value(Expr { op: Op::FieldsProp(ids.into(), prop), span }, shape_of(chooser, true)))
            }
            _ => {
                let prop = schema.member_prop(cell.field, member)?;
                Ok(Meaning::Cell(cell, Some(prop)))
            }
        }
    }

    /// What an alias stands for; any other cell stands for itself.
    pub fn behind(&self, cell: CellRef, span: Span) -> Outcome<Meaning> {
        let Some(aliased) = self.schema[cell.field].alias.clone().transpose()? else {
            return Ok(Meaning::Cell(cell, None));
        };
        let row = match aliased.row {
            RowPick::Any => None,
            RowPick::Own => cell.row,
            RowPick::Id(list, id) => Some(Expr { op: Op::Row(list, id), span }.into()),
        };
        Ok(Meaning::Cell(CellRef { field: aliased.field, row }, Some(aliased.prop).filter(|prop| *prop != Prop::Value)))
    }

    fn target_member(&mut self, member: &Word, span: Span) -> Outcome<Meaning> {
        let schema = self.schema;
        let value = |op, shape| Meaning::Value(Expr { op, span }, shape);
        let is_column = |list| schema.column(list, &member.text).is_some();
        match (self.scope.target, schema.property(&member.text)) {
            (TargetScope::RowOf(list), prop) if prop.is_none() || is_column(list) => {
                self.member(value(Op::TargetRow, Shape::Row(list)), member, span)
            }
            (_, Some(prop)) => Ok(value(Op::TargetProp(prop), Shape::Any)),
            (TargetScope::Anything, _) if schema.ids().any(is_column) => {
                Ok(value(Op::TargetColumn(Name::new(&member.text)), Shape::Any))
            }
            _ => Err(Fault::new(format!("the target has no column or property named `{}`", member.text))
                .maybe_hint(did_you_mean(&member.text, schema.properties().map(|(name, _)| name)))),
        }
    }

    pub fn value(&self, meaning: Meaning, span: Span) -> Outcome<(Expr, Shape)> {
        let schema = self.schema;
        let (op, shape) = match meaning {
            Meaning::Value(id, Shape::Field) => (Op::FieldsProp(id.into(), Prop::Value), Shape::Any),
            Meaning::Value(expr, shape) => return Ok((expr, shape)),
            Meaning::Cell(cell, None | Some(Prop::Value)) => {
                let id = schema[cell.field].aliased().map_or(cell.field, |aliased| aliased.field);
                match (schema[id].kind, &schema[id].chooser) {
                    (FieldKind::List, _) if cell.row.is_none() => (Op::Rows(id), Shape::Rows(id)),
                    (_, chooser) => {
                        (Op::Read(cell, Prop::Value), chooser.as_ref().map_or(Shape::Any, |c| shape_of(c, false)))
                    }
                }
            }
            Meaning::Cell(cell, Some(prop)) => (Op::Read(cell, prop), Shape::Any),
            Meaning::Column(rows, field, prop) => {
                (Op::Map([rows, self.column_of_item(field, prop, span)].into()), Shape::Values)
            }
            Meaning::Fields(fields) => {
                let read = |field| Expr { op: Op::Read(CellRef { field, row: None }, Prop::Value), span };
                (Op::List(fields.into_iter().map(read).collect()), Shape::Values)
            }
            Meaning::Choice(choice, chooser) => {
                (Op::Choice { holder: None, choice, ids: false }, shape_of(&chooser, false))
            }
            Meaning::Modifier(id) => (Op::Modifier(id, ModProp::Value), Shape::Any),
            Meaning::Sheet => return Err(Fault::new("`sheet` needs a field after it").hint("write `sheet.name`")),
            Meaning::Target => match self.scope.target {
                TargetScope::RowOf(list) => (Op::TargetRow, Shape::Row(list)),
                _ => (Op::TargetRow, Shape::Any),
            },
        };
        Ok((Expr { op, span }, shape))
    }

    /// Reads a column of the row in the next free slot.
    pub fn column_of_item(&self, field: FieldId, prop: Option<Prop>, span: Span) -> Expr {
        let row = Expr { op: Op::Local(self.locals.len()), span };
        Expr { op: Op::Read(CellRef { field, row: Some(row.into()) }, prop.unwrap_or(Prop::Value)), span }
    }
}

fn shape_of(chooser: &Chooser, ids: bool) -> Shape {
    match (chooser.from, chooser.multiple) {
        (ChoiceSource::Rows(list), true) if !ids => Shape::Rows(list),
        (ChoiceSource::Rows(list), false) if !ids => Shape::Row(list),
        (_, true) => Shape::Values,
        (_, false) => Shape::Any,
    }
}

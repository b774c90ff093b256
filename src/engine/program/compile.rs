//! Syntax to [`Expr`]: giving names their meaning.

use std::sync::Arc;

use super::{
    Schema,
    expr::{CellRef, Expr, Formula, Op, Relation},
    field::{ChoiceSource, Chooser},
    mentions::Mention,
    path::row_name,
};
use crate::{
    engine::{FieldId, ModProp, Name, Prop},
    formula::{
        Fault, Node, Outcome, Span, Syntax, Word,
        dice::{Dice, Term},
        did_you_mean, fold, parse,
    },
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
    /// An actor's name, through which its fields are read.
    Actor,
    Actors,
}

impl Shape {
    /// That of one of its items.
    pub fn item(self) -> Self {
        match self {
            Self::Rows(list) => Self::Row(list),
            Self::Actors => Self::Actor,
            _ => Self::Any,
        }
    }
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
    /// A field of an actor, and perhaps a property of it.
    Abroad(Expr, Name, Option<Name>),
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
    /// Kept only while renaming.
    pub mentions: Option<Vec<Mention>>,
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
        Self { schema, scope, locals: Vec::new(), faults: Vec::new(), mentions: None }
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
        // A formula of a million letters may have a fault in every other.
        if self.faults.len() < 20 {
            self.faults.push(fault.clone());
        }
        Expr { op: Op::Fail(fault), span }
    }

    pub fn meaning(&mut self, syntax: &Syntax) -> Outcome<Meaning> {
        self.find_meaning(syntax).inspect(|meaning| self.mention_meaning(syntax, meaning))
    }

    fn find_meaning(&mut self, syntax: &Syntax) -> Outcome<Meaning> {
        let span = syntax.span;
        let op = match &syntax.node {
            Node::Name(name) => return self.name(name, span).map_err(|fault| fault.at(span)),
            Node::Modifier(id) => return Ok(Meaning::Modifier(Name::new(id))),
            Node::Tag(tag) => {
                return self.schema.tagged_anywhere(tag).map(Meaning::Fields).map_err(|fault| fault.at(span));
            }
            Node::Member(inner, member) => return self.path(inner, member, span),
            Node::Select(inner, row) => return self.select(inner, row, span),
            Node::Call(name, args) => return self.call(name, args, span),
            Node::Literal(value) => Op::Constant(value.clone()),
            Node::Unary(op, operand) => Op::Unary(*op, self.expr(operand).into()),
            Node::Chain(first, rest) => {
                Op::Chain(self.expr(first).into(), rest.iter().map(|(op, next)| (*op, self.expr(next))).collect())
            }
            Node::Dice(term) => dice(term.try_map(|number| Ok::<_, Fault>(self.expr(number)))?),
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
            // What every action is given is named in brackets, so that it hides no field.
            (None, name) if let Some(slot) = self.local(&format!("({name})")) => {
                Ok(Meaning::Value(row(Some(slot)), self.locals[slot].shape))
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
            .chain(
                self.locals
                    .iter()
                    .map(|local| local.name.strip_prefix('(').map_or(&*local.name, |name| name.trim_end_matches(')'))),
            )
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

    pub(super) fn related(&self, word: &str, row: Expr, list: FieldId, span: Span) -> Option<Meaning> {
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

    pub fn value(&self, meaning: Meaning, span: Span) -> Outcome<(Expr, Shape)> {
        let schema = self.schema;
        let (op, shape) = match meaning {
            Meaning::Value(id, Shape::Field) => (Op::FieldsProp(id.into(), Prop::Value), Shape::Any),
            Meaning::Value(expr, shape) => return Ok((expr, shape)),
            Meaning::Cell(cell, None | Some(Prop::Value)) => {
                let id = schema[cell.field].stands_for().unwrap_or(cell.field);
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
            Meaning::Fields(fields) => (self.read_all(&fields, Prop::Value, span), Shape::Values),
            Meaning::Choice(choice, chooser) => {
                (Op::Choice { holder: None, choice, ids: false }, shape_of(&chooser, false))
            }
            Meaning::Modifier(id) => (Op::Modifier(id, ModProp::Value), Shape::Any),
            Meaning::Abroad(actor, id, prop) => {
                let field = schema.find(&id);
                (Op::Abroad(actor.into(), id, prop, field), Shape::Any)
            }
            Meaning::Sheet => return Err(Fault::new("`sheet` needs a field after it").hint("write `sheet.name`")),
            Meaning::Target => match self.scope.target {
                TargetScope::RowOf(list) => (Op::TargetRow, Shape::Row(list)),
                _ => (Op::TargetRow, Shape::Any),
            },
        };
        Ok((Expr { op, span }, shape))
    }

    /// One list of what these fields hold, and these columns in every active row.
    pub fn read_all(&self, fields: &[FieldId], prop: Prop, span: Span) -> Op {
        let read = |&field: &FieldId| match self.schema[field].list {
            Some(list) => {
                Op::Map([Expr { op: Op::Rows(list), span }, self.column_of_item(field, Some(prop), span)].into())
            }
            None => Op::Read(CellRef { field, row: None }, prop),
        };
        Op::List(fields.iter().map(read).map(|op| Expr { op, span }).collect())
    }

    /// Reads a column of the row in the next free slot.
    pub fn column_of_item(&self, field: FieldId, prop: Option<Prop>, span: Span) -> Expr {
        let row = Expr { op: Op::Local(self.locals.len()), span };
        Expr { op: Op::Read(CellRef { field, row: Some(row.into()) }, prop.unwrap_or(Prop::Value)), span }
    }
}

/// Dice whose numbers are written out are built now.
fn dice(term: Term<Expr>) -> Op {
    match term.try_map(|number| number.as_constant().cloned().ok_or(())).map(Dice::term) {
        Ok(Ok(dice)) if dice.is_dice() => Op::Constant(dice),
        _ => Op::Dice(term.into()),
    }
}

pub(super) fn shape_of(chooser: &Chooser, ids: bool) -> Shape {
    match (chooser.from, chooser.multiple) {
        (ChoiceSource::Rows(list), true) if !ids => Shape::Rows(list),
        (ChoiceSource::Rows(list), false) if !ids => Shape::Row(list),
        (_, true) => Shape::Values,
        (_, false) => Shape::Any,
    }
}

//! What follows a `.` in a formula: a column, a property, a related row or a choice.

use super::{
    compile::{Compiler, Meaning, Shape, TargetScope, shape_of},
    expr::{CellRef, Expr, Op},
    field::{ChoiceSource, RowPick, not_among},
    path::modifier_prop,
};
use crate::{
    engine::{FieldId, Name, Prop},
    formula::{Fault, Node, Outcome, Span, Syntax, Word, did_you_mean, fold},
    model::FieldKind,
};

impl Compiler<'_> {
    pub(super) fn path(&mut self, inner: &Syntax, member: &Word, span: Span) -> Outcome<Meaning> {
        // A field may be called `sheet` or `target`; the word wins where the field could not be meant.
        let word = if let Node::Name(name) = &inner.node { fold(name) } else { "".into() };
        // The outcome of an event is one variable for each of its values.
        if let Some(slot) = self.local(&format!("{word}.{}", member.text)) {
            return Ok(Meaning::Value(Expr { op: Op::Local(slot), span }, Shape::Any));
        }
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
            Meaning::Value(actor, Shape::Actor) => {
                schema.require(&member.text).map(|_| Meaning::Abroad(actor, Name::new(&word), None))
            }
            Meaning::Abroad(actor, field, None) if schema.property(&word).is_some() => {
                Ok(Meaning::Abroad(actor, field, Some(Name::new(&word))))
            }
            Meaning::Target => self.target_member(member, span),
            Meaning::Fields(fields) => {
                value(self.read_all(&fields, schema.member_prop(fields[0], member)?, span), Shape::Values)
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
}

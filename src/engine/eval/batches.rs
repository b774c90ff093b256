//! Long sums in batches, each a cell of its own, so that one row more or less need not have all the others read.
//!
//! A batch takes only exact numbers, whose order does not matter. At anything else, errors too, the whole is worked
//! out in order after all.

use super::{Eval, Flow, Key, Line, Status, Stop, stacking::outstack};
use crate::{
    engine::{
        FieldId, Place, Prop,
        program::{Aim, CellRef, FoldExpr, Op},
        sheet::{BATCH, Filed, Input},
    },
    formula::{Aggregate, Num, RowId, Value},
    model::Operation,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Batch {
    /// The sum of a column over those active rows of a list whose slots are in this batch.
    Column { list: FieldId, column: FieldId, number: u32 },
    /// Of the modifiers filed under a field, those in this batch: the sum of the plain bonuses, then the positions of
    /// the others that may count.
    Modifiers { field: FieldId, number: u32 },
}

fn exact(value: &Value) -> Option<Num> {
    match value {
        Value::Blank => Some(Num::ZERO),
        Value::Number(number) => Some(*number).filter(|number| number.is_exact()),
        _ => None,
    }
}

/// Whether it adds an exact number in the usual pass.
fn is_plain(line: &Line) -> bool {
    line.op == Operation::Add && line.priority == 0 && exact(&line.value).is_some()
}

impl Eval<'_> {
    /// A blank if it holds anything but exact numbers.
    pub(super) fn batch(&mut self, batch: Batch) -> Flow {
        match batch {
            Batch::Column { list, column, number } => self.column_batch(list, column, number as usize),
            Batch::Modifiers { field, number } => self.modifier_batch(field, number),
        }
    }

    /// An error is left for the walk in order to find.
    fn read_batch(&mut self, batch: Batch) -> Flow {
        match self.read(Key::Batch(batch)) {
            Err(Stop::Fault(_)) => Ok(Value::Blank),
            read => read,
        }
    }

    /// `sum(list.column)` of a long list. Outside a cell it gives none, as an explanation names every row.
    pub(super) fn sum_in_batches(&mut self, over: &FoldExpr) -> Flow<Option<Value>> {
        let FoldExpr { aggregate: Aggregate::Sum, list, value, filter: None, default: None, .. } = over else {
            return Ok(None);
        };
        let (&Op::Rows(list), Op::Read(CellRef { field: column, row: Some(row) }, Prop::Value)) = (&list.op, &value.op)
        else {
            return Ok(None);
        };
        if !matches!(row.op, Op::Local(0)) || self.sheet.order(list).len() <= 2 * BATCH || self.graph.stack.is_empty() {
            return Ok(None);
        }
        self.depend(Input::Rows(list));
        let mut sum = Num::ZERO;
        for number in 0..self.sheet.slot_count().div_ceil(BATCH) as u32 {
            let Value::Number(part) = self.read_batch(Batch::Column { list, column: *column, number })? else {
                return Ok(None);
            };
            sum = sum + part;
        }
        Ok(sum.is_exact().then(|| sum.into()))
    }

    fn column_batch(&mut self, list: FieldId, column: FieldId, number: usize) -> Flow {
        let mut sum = Num::ZERO;
        for row in (number * BATCH..(number + 1) * BATCH).map(RowId::new) {
            if !self.sheet.knows(row) {
                self.depend(Input::Row(row));
            } else if self.sheet.row(row).list == list {
                let Some(amount) = exact(&self.seen(Place::in_row(column, row))?) else { return Ok(Value::Blank) };
                sum = sum + amount;
            }
        }
        Ok(sum.into())
    }

    /// Lines that come to the same as those of all the modifiers on a field, of which `aims` starts with its own.
    pub(super) fn lines_in_batches(&mut self, field: FieldId, base: &Value, aims: &[Aim]) -> Flow<Option<Vec<Line>>> {
        let (sheet, subject) = (self.sheet, Place::from(field).into());
        let all = sheet.filed(&aims[0]);
        let (mut sum, mut left) = (Num::ZERO, all[..BATCH].to_vec());
        for number in 1..all.len().div_ceil(BATCH) as u32 {
            let batch = self.read_batch(Batch::Modifiers { field, number })?;
            let [Value::Number(part), positions @ ..] = batch.items() else { return Ok(None) };
            sum = sum + *part;
            left.extend(positions.iter().filter_map(|position| Some(all[position.integer().ok()? as usize])));
        }
        let modifiers = self.candidates(left.iter().chain(aims[1..].iter().flat_map(|aim| sheet.filed(aim))));
        let mut lines = self.lines_of(modifiers, aims, subject, base, None, false)?;
        let is_in_any_order = lines.iter().all(|line| line.op != Operation::Add || is_plain(line));
        if sum != Num::ZERO {
            lines.push(Line { value: sum.into(), ..Line::of(all[BATCH].modifier, Operation::Add, 0) });
        }
        // Of a blank base, even bonuses that come to nothing make a number.
        let is_same = exact(base).is_some() && (!base.is_blank() || lines.iter().any(is_plain));
        Ok((is_in_any_order && is_same && sum.is_exact()).then_some(lines))
    }

    fn modifier_batch(&mut self, field: FieldId, number: u32) -> Flow {
        self.depend(Input::Filed(field, number));
        let (sheet, subject) = (self.sheet, Place::from(field).into());
        let all = sheet.filed(&Aim::Cell(field.into(), Prop::Value));
        let (mut left, mut positions, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        for (position, &Filed { modifier, .. }) in all.iter().enumerate().skip(number as usize * BATCH).take(BATCH) {
            if !sheet.instance(modifier).is_some_and(|it| it.modifier.is_settled && it.is_filed_once()) {
                left.push(position);
            } else if let Some(line) = self.settled_line(modifier, subject, &Value::Blank)? {
                if is_plain(&line) {
                    positions.push(position)
                } else {
                    left.push(position)
                }
                lines.extend(Some(line).filter(is_plain));
            }
        }
        outstack(&mut lines, &self.program.stacks)?;
        let mut sum = Num::ZERO;
        for (line, position) in lines.iter().zip(positions).filter(|(line, _)| line.status == Status::Applied) {
            match line.rival_type(&self.program.stacks) {
                Some(_) => left.push(position),
                None => sum = sum + line.value.number()?,
            }
        }
        Ok([sum.into()].into_iter().chain(left.into_iter().map(|position| Value::from(position as i64))).collect())
    }
}

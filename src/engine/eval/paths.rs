//! The parts of a formula that reach into the sheet: cells, rows and choices.

use super::{
    Eval, Flow, Key,
    formula::{Frame, row_value},
};
use crate::{
    engine::{
        Name, Place, Prop,
        program::{CellRef, Expr, Op, Relation, TypeQuery},
        sheet::Input,
    },
    formula::{RowId, Value, same_text},
};

impl Eval<'_> {
    pub(super) fn target_cell(&self, column: &Name, frame: &Frame) -> Option<Place> {
        let row = frame.target?.row?;
        Some(Place::in_row(self.program.column(self.sheet.row(row).list, column)?, row))
    }

    /// The cells that a path would read.
    pub fn cells(&mut self, path: &Expr, frame: &mut Frame) -> Flow<Vec<(Place, Prop)>> {
        let nested: Vec<_> = match &path.op {
            Op::Read(cell, prop) => {
                return Ok(self.place(cell, frame)?.map(|place| (place, *prop)).into_iter().collect());
            }
            Op::TargetProp(prop) => return Ok(frame.target.map(|place| (place, *prop)).into_iter().collect()),
            Op::TargetColumn(name) => {
                return Ok(self.target_cell(name, frame).map(|place| (place, Prop::Value)).into_iter().collect());
            }
            Op::FieldsProp(ids, prop) => {
                let program = self.program;
                let cell = |id: &Value| Ok((program.require(&id.to_string())?.into(), *prop));
                return self.eval(ids, frame)?.items().iter().map(cell).collect();
            }
            Op::List(paths) => paths.iter().map(|path| self.cells(path, frame)).collect::<Flow<_>>()?,
            Op::Map(parts) => {
                let rows = self.eval(&parts[0], frame)?;
                rows.items()
                    .iter()
                    .map(|row| self.with(row.clone(), frame, |this, frame| this.cells(&parts[1], frame)))
                    .collect::<Flow<_>>()?
            }
            _ => return Err(self.eval(path, frame)?.is_not("a field or a cell").into()),
        };
        Ok(nested.concat())
    }

    /// The row of a path. It is found even while inactive, so that its properties stay readable.
    #[inline]
    fn row_of(&mut self, expr: &Expr, frame: &mut Frame) -> Flow<Option<RowId>> {
        match &expr.op {
            Op::Row(list, id) => self.present_row(*list, id),
            Op::This => Ok(frame.holder.and_then(|place| place.row)),
            Op::Local(slot) => Ok(frame.local(*slot).and_then(Value::as_row)),
            _ => Ok(self.eval(expr, frame)?.as_row()),
        }
    }

    #[inline]
    pub fn place(&mut self, cell: &CellRef, frame: &mut Frame) -> Flow<Option<Place>> {
        match &cell.row {
            Some(row) => Ok(self.row_of(row, frame)?.map(|row| Place::in_row(cell.field, row))),
            None => Ok(Some(cell.field.into())),
        }
    }

    pub(super) fn read_cell(&mut self, cell: &CellRef, prop: Prop, frame: &mut Frame) -> Flow {
        let inside = cell.row.as_ref().is_some_and(|row| matches!(row.op, Op::This | Op::TargetRow));
        self.place(cell, frame)?.map_or(Ok(Value::Blank), |place| self.read_place(place, prop, inside))
    }

    #[inline]
    pub(super) fn read_place(&mut self, place: Place, prop: Prop, inside: bool) -> Flow {
        match prop {
            Prop::Value if inside => self.seen_inside(place),
            Prop::Value => self.seen(place),
            Prop::Choice if (!inside || place.row.is_none()) && !self.is_active(place)? => Ok(Value::Blank),
            _ => self.shown(place, prop),
        }
    }

    pub(super) fn picked(&mut self, holder: Option<&CellRef>, name: &Name, as_ids: bool, frame: &mut Frame) -> Flow {
        let holder = holder.map_or(Ok(frame.holder), |holder| self.place(holder, frame))?;
        let Some(holder) = holder.map(|holder| self.locate(holder)) else { return Ok(Value::Blank) };
        let Some((choice, _)) = self.choice(holder, name)? else { return Ok(Value::Blank) };
        let ids = self.read_picks(holder, name)?;
        if as_ids { Ok(ids) } else { self.chosen(&choice.chooser, &ids) }
    }

    pub(super) fn related(&mut self, relation: Relation, of: &Expr, frame: &mut Frame) -> Flow {
        let sheet = self.sheet;
        if relation == Relation::Roots {
            let rows: Vec<_> = self.eval(of, frame)?.items().iter().filter_map(Value::as_row).collect();
            rows.first().into_iter().for_each(|&row| self.depend(Input::Rows(sheet.row(row).list)));
            return Ok(rows.into_iter().filter(|&row| sheet.row(row).parent.is_none()).map(Value::Row).collect());
        }
        let Some(id) = self.row_of(of, frame)? else { return Ok(Value::Blank) };
        self.depend(Input::Row(id));
        let row = sheet.row(id);
        match relation {
            Relation::Parent => Ok(row_value(row.parent)),
            Relation::Source => Ok(row_value(row.source())),
            Relation::Children => self.filter_rows(&row.children, Self::is_row_active),
            Relation::Id | Relation::Roots => Ok(Value::Text(row.id.clone())),
        }
    }

    /// By id, by library entry, or by name.
    pub(super) fn has_row(&mut self, [rows, wanted]: &[Expr; 2], frame: &mut Frame) -> Flow {
        let (rows, wanted) = (self.eval(rows, frame)?, self.eval(wanted, frame)?);
        if wanted.is_blank() || wanted.as_row().is_some() {
            return Ok(rows.items().contains(&wanted).into());
        }
        let (sheet, wanted) = (self.sheet, wanted.as_words());
        for id in rows.items().iter().filter_map(Value::as_row) {
            self.depend(Input::Row(id));
            let (row, entry) = (sheet.row(id), sheet.entry(id));
            if same_text(&row.id, &wanted)
                || entry.is_some_and(|entry| same_text(&entry.id, &wanted))
                || same_text(
                    &self.seen_inside(Place::in_row(self.program.name_column(row.list), id))?.as_words(),
                    &wanted,
                )
            {
                return Ok(true.into());
            }
        }
        Ok(false.into())
    }

    /// A derived row has its source's tags too.
    pub(super) fn is_tagged(&mut self, [row, tag]: &[Expr; 2], frame: &mut Frame) -> Flow {
        let (sheet, row) = (self.sheet, self.row_of(row, frame)?);
        let tag = self.eval(tag, frame)?;
        let tag = tag.as_words();
        let tag = tag.trim_start_matches('@').trim();
        let mut rows = row.into_iter().flat_map(|row| sheet.sources(row));
        Ok(rows
            .any(|row| (self.depend(Input::Row(row)), sheet.row_tags(row).any(|known| same_text(known, tag))).1)
            .into())
    }

    pub(super) fn by_type(
        &mut self,
        query: TypeQuery,
        cell: &CellRef,
        prop: Prop,
        types: &[Expr],
        frame: &mut Frame,
    ) -> Flow {
        let Some(place) = self.place(cell, frame)? else { return Ok(Value::Blank) };
        if prop == Prop::Value && !self.is_active(place)? {
            return Ok(Value::Blank);
        }
        let mut names = Vec::new();
        for word in types {
            names.extend(self.eval(word, frame)?.items().iter().map(|word| Name::new(&word.to_string())));
        }
        let place = self.locate(place);
        let types = self.graph.index.words(&names);
        self.read(Key::ByType(query, place, prop, types))
    }
}

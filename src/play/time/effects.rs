//! Timed effects: giving them, and ending them.

use super::{EffectList, Moment, Signal};
use crate::{
    engine::{Edit, Entry, FieldId, Name, Place, Prop, RowOrigin, State},
    formula::{Num, RowId, Value, same_text},
    model::{Again, RowSpec, Sourced},
    play::{halt::Flow, run::Run, step::OTHER},
};

/// A row on its way to a list of this sheet.
pub struct Gift<'a> {
    pub list: FieldId,
    /// The library entry, in place of any that `row` names.
    pub entry: Option<&'a str>,
    pub row: Option<&'a Sourced<RowSpec>>,
    pub values: &'a [(FieldId, Value)],
    pub again: Option<Again>,
    pub giver: Value,
}

impl EffectList {
    #[inline]
    fn has_run_out(&self, state: &State, row: RowId) -> bool {
        [self.left, self.charges].into_iter().flatten().any(|column| state.has_run_out(Place::in_row(column, row)))
    }
}

impl Run<'_> {
    /// Adds a row or, for an effect that is there already, renews that one.
    pub(in crate::play) fn give(&mut self, gift: Gift) -> Flow<Option<RowId>> {
        let effects = self.actions().time.effect_list(gift.list);
        let again = gift.again.or(effects.map(|effects| effects.again)).unwrap_or(Again::Stack);
        let word = gift.entry.or_else(|| Some(gift.row?.entry.as_ref()?.as_str()));
        let entry = word.map(|word| self.actions().program.entry(gift.list, word).map(|entry| &**entry)).transpose();
        let old = if again == Again::Stack { None } else { self.same_row(&gift, entry.clone()?, again, effects) };
        let left = effects.and_then(|effects| effects.left);
        let (row, carried) = match old {
            Some(row) => {
                let whole = self.state().row_place(row);
                let is_running = self.state().is_active(whole);
                if again == Again::Ignore && is_running {
                    return Ok(old);
                }
                let carried = left.filter(|_| again == Again::Extend && is_running);
                let carried = carried.map(|left| self.timer(Place::in_row(left, row))).transpose()?;
                effects.map_or(Ok(()), |effects| self.wind_up(effects, row))?;
                // Those of a row that is written out in the step.
                for column in effects.into_iter().flat_map(|effects| [effects.left, effects.charges]).flatten() {
                    let given =
                        gift.row.and_then(|spec| spec.values.member(&self.actions().program[column].id)?.to_value());
                    given.map_or(Ok(()), |value| self.put(Place::in_row(column, row), Prop::Value, value))?;
                }
                if !is_running {
                    self.put(whole, Prop::Active, true.into())?;
                }
                (row, carried)
            }
            None => {
                let Some(row) = self.new_row(&gift, entry.ok().flatten())? else { return Ok(None) };
                (row, None)
            }
        };
        if let Some(caster) = effects.and_then(|effects| effects.caster) {
            self.put(Place::in_row(caster, row), Prop::Value, gift.giver.clone())?;
        }
        for (column, value) in gift.values {
            self.put(Place::in_row(*column, row), Prop::Value, value.clone())?;
        }
        if let Some((left, carried)) = left.zip(carried.filter(|carried| *carried > Num::ZERO)) {
            let left = Place::in_row(left, row);
            self.put(left, Prop::Value, (self.timer(left)? + carried).into())?;
        }
        if effects.is_some() {
            self.narrate(|run| format!("{} gains {}", run.name(), run.row_name(row)));
            self.announce(&Signal::OfRow(Moment::Gain, gift.list), Some(row), &[(OTHER, gift.giver)])?;
        }
        Ok(Some(row))
    }

    fn new_row(&mut self, gift: &Gift, entry: Option<&Entry>) -> Flow<Option<RowId>> {
        if let (Some(entry), None) = (entry, gift.row)
            && let Some(row) =
                self.actors[self.me].state.put_entry(gift.list, entry, self.anyway, &mut self.undo[self.me])
        {
            return Ok(Some(row));
        }
        let mut row = gift.row.cloned().unwrap_or_default();
        if let Some(word) = gift.entry {
            row.value.entry = Some(word.to_owned().into());
        }
        self.edit(Edit::AddRow { list: gift.list, parent: None, row: row.into() })
    }

    /// The row of the same library entry or, without one, of the same name.
    fn same_row(
        &self,
        gift: &Gift,
        entry: Option<&Entry>,
        again: Again,
        effects: Option<&EffectList>,
    ) -> Option<RowId> {
        let state = self.state();
        let name = gift.values.iter().find(|(column, _)| *column == state.program().name_column(gift.list));
        let name = name.map(|(_, name)| name.as_words());
        let name = name.as_deref().or_else(|| gift.row?.name.as_deref());
        let caster = effects.and_then(|effects| effects.caster).filter(|_| again == Again::RefreshOwn);
        let is_same = |&row: &RowId| {
            let is_named = name.map(|name| same_text(&self.row_name(row), name));
            let is_of_entry = entry.map(|entry| state.row(row).entry.is_some_and(|own| own.key == entry.key));
            let has_id =
                || gift.row.and_then(|spec| spec.id.as_ref()).is_some_and(|id| state.goes_by(row, &Name::new(id)));
            is_of_entry.or(is_named).unwrap_or_else(has_id)
                && is_named != Some(false)
                && caster.is_none_or(|caster| state.shown(Place::in_row(caster, row)) == gift.giver)
        };
        state.present_rows(gift.list).find(is_same)
    }

    /// Its time and charges go back to what its entry or their formulas say.
    fn wind_up(&mut self, effects: &EffectList, row: RowId) -> Flow {
        let mut columns = [effects.left, effects.charges].into_iter().flatten();
        columns.try_for_each(|column| self.put(Place::in_row(column, row), Prop::Value, Value::Blank))
    }

    pub(super) fn row_name(&self, row: RowId) -> String {
        self.state().label(self.state().row_place(row))
    }

    fn is_spent(&self, row: RowId) -> bool {
        let effects = self.actions().time.effect_list(self.state().row_place(row).field);
        effects.is_some_and(|effects| effects.has_run_out(self.state(), row))
            && self.state().is_active(self.state().row_place(row))
    }

    /// Says whether it was spent.
    pub(super) fn expire_if_spent(&mut self, row: RowId) -> Flow<bool> {
        let is_spent = !self.is_ticking && !self.ending.contains(&(self.me, row)) && self.is_spent(row);
        if is_spent {
            self.end_effect(row, Moment::Expire)?;
        }
        Ok(is_spent)
    }

    /// Ends every actor's effects that have run out, and those that their ending leaves so.
    pub(in crate::play) fn sweep(&mut self) -> Flow {
        loop {
            let mut any = false;
            for &actor in self.turns {
                let revision = Some(self.actors[actor].state.revision());
                if self.swept[actor] == revision {
                    continue;
                }
                for effects in &self.scripts[actor].time.effects {
                    // A list in error shows that itself, and must not refuse every other action.
                    let rows = self.actors[actor].state.active_rows(effects.list).unwrap_or_default();
                    for row in rows.items().iter().filter_map(Value::as_row) {
                        any |= effects.has_run_out(&self.actors[actor].state, row)
                            && self.as_actor(actor, |run| run.expire_if_spent(row))?;
                    }
                }
                self.swept[actor] = revision.filter(|_| !any && !self.is_ticking && self.ending.is_empty());
            }
            if !any {
                return Ok(());
            }
            self.spend("The ending of effects")?;
        }
    }

    /// Its actions may save it: by cancelling a dispel, or by giving it more time or charges.
    pub(super) fn end_effect(&mut self, row: RowId, why: Moment) -> Flow {
        if self.ending.contains(&(self.me, row)) {
            return Ok(());
        }
        let list = self.state().row(row).list;
        let words = self.log.is_some().then(|| match why {
            Moment::Dispel => format!("{} is rid of {}", self.name(), self.row_name(row)),
            _ => format!("{} ends for {}", self.row_name(row), self.name()),
        });
        self.ending.push((self.me, row));
        let heard = self.excusing(|run| run.announce(&Signal::OfRow(why, list), Some(row), &[]));
        self.ending.pop();
        let (is_cancelled, is_there) = (heard?.unwrap_or(false), self.state().is_present(row));
        if is_there && if why == Moment::Dispel { is_cancelled } else { !self.is_spent(row) } {
            return Ok(());
        }
        words.into_iter().for_each(|words| self.narrate(|_| words));
        let effects = self.actions().time.effect_list(list);
        if !is_there {
            return Ok(());
        }
        if self.state().row(row).origin == RowOrigin::Own && !effects.is_some_and(|effects| effects.keep) {
            return Ok(self.actors[self.me].state.apply_onto(Edit::RemoveRow(row), true, &mut self.undo[self.me])?);
        }
        self.put(self.state().row_place(row), Prop::Active, false.into())?;
        let Some(effects) = effects else { return Ok(()) };
        effects.age.map_or(Ok(()), |age| self.put(Place::in_row(age, row), Prop::Value, Value::Blank))?;
        self.wind_up(effects, row)
    }
}

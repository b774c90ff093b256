//! Compiling the steps that reach other actions, actors and times.

use super::{Compiler, time::expect_object};
use crate::{
    bundle::{Loaded, blame},
    engine::{FieldId, Name, Shape, StepFormula, not_among},
    formula::{check_id, did_you_mean, same_text},
    model::{Diagnostic, FieldKind, Json, Sourced, StepSpec},
    play::time::{Call, Parcel, Timed, Values},
};

impl Compiler<'_> {
    /// `None` if the step is none of these.
    pub(super) fn timed(&mut self, spec: &Sourced<StepSpec>) -> Loaded<Option<Timed>> {
        Ok(Some(match &spec.value {
            StepSpec { send: Some(id), .. } => {
                let (event, defaults) = self.event(id)?.clone();
                let (to, from) = (self.optional(spec.to.as_ref()), self.optional(spec.from.as_ref()));
                let parcel = self.parcel(spec, id, &defaults)?;
                let cancelled =
                    spec.result.as_ref().map(|name| self.slot(&format!("{}.cancelled", name.value), Shape::Any));
                Timed::Send { event, to, from, parcel, cancelled }
            }
            StepSpec { cancel: Some(true), .. } => Timed::Cancel,
            StepSpec { cancel: Some(false), .. } => {
                return Err(Diagnostic::error(&spec.at, "`cancel` takes only `true`").hint("give the step a `when`"));
            }
            StepSpec { dispel: Some(rows), .. } => self.dispel(rows, spec)?,
            StepSpec { interrupt: Some(actors), .. } => Timed::Interrupt(
                self.formula(actors),
                spec.result.as_ref().map(|name| self.named(name, Shape::Any)).transpose()?,
            ),
            StepSpec { head_for: Some(goal), .. } => {
                self.need_clock(&spec.at)?;
                Timed::Move { goal: self.formula(goal), within: self.optional(spec.within.as_ref()) }
            }
            StepSpec { place: Some(point), .. } => Timed::Place(self.formula(point)),
            StepSpec { remember: Some(_), fields, .. } if fields.is_empty() => {
                return Err(Diagnostic::error(&spec.at, "this step needs `fields`"));
            }
            StepSpec { remember: Some(name), fields, .. } => {
                Timed::Remember(self.text(name)?, fields.iter().map(|id| self.memorable(id)).collect::<Loaded<_>>()?)
            }
            StepSpec { restore: Some(name), .. } => Timed::Restore(self.text(name)?),
            StepSpec { forget: Some(name), .. } => Timed::Forget(self.text(name)?),
            StepSpec { wait: Some(time), .. } => {
                self.need_clock(&spec.at)?;
                Timed::Wait(self.formula(time))
            }
            _ => return Ok(None),
        }))
    }

    fn memorable(&self, id: &Sourced<String>) -> Loaded<FieldId> {
        let field = self.field(id)?;
        match self.program[field].kind {
            FieldKind::Package => {
                Err(Diagnostic::error(&id.at, "a package cannot be remembered, as its choices go with it"))
            }
            _ => blame(&id.at, self.program.check_stored(field)).map(|()| field),
        }
    }

    fn dispel(&mut self, rows: &Json, spec: &StepSpec) -> Loaded<Timed> {
        let tag = spec.tag.as_ref().map(|tag| self.text(tag)).transpose()?;
        let Some(actors) = &spec.actor else { return Ok(Timed::Dispel { rows: self.formula(rows), tag }) };
        let list = self.program.list(rows.as_text().unwrap_or_default());
        let list = blame(&rows.at, list.map_err(|fault| fault.hint("with `actor`, name a list and perhaps a `tag`")))?;
        Ok(Timed::DispelOn { actors: self.formula(actors), list, tag })
    }

    pub(super) fn call(&mut self, id: &Sourced<String>, spec: &StepSpec) -> Loaded<Call> {
        let ids = || self.program.template.behaviour.actions.iter().map(|action| action.id.as_str());
        let unknown = || {
            Diagnostic::error(&id.at, format!("no action is named `{}`", id.value)).maybe_hint(did_you_mean(id, ids()))
        };
        let action = ids().position(|known| same_text(known, id)).ok_or_else(unknown)?;
        if self.program.template.behaviour.actions[action].ability.is_some() && !spec.with.is_null() {
            let unheard = Diagnostic::warning(&spec.with.at, "an ability is given no values, and takes its defaults");
            self.problems.push(unheard.hint("`set` a field that it reads"));
        }
        spec.after.iter().try_for_each(|after| self.need_clock(&after.at).map(drop))?;
        let [rows, to, actors, after] =
            [&spec.for_row, &spec.to, &spec.actor, &spec.after].map(|json| self.optional(json.as_ref()));
        let takes = self.takes[action].clone();
        Ok(Call { action, parcel: self.parcel(spec, id, &takes)?, rows, to, actors, after })
    }

    fn parcel(&mut self, spec: &StepSpec, whose: &str, defaults: &Values) -> Loaded<Parcel> {
        expect_object(&spec.with)?;
        let (names, mut formulas): (Vec<Name>, Vec<StepFormula>) =
            defaults.iter().map(|(name, default)| (name.clone(), StepFormula::constant(default.clone()))).unzip();
        for member in spec.with.members() {
            let names = defaults.iter().map(|(name, _)| &**name);
            let index = names.clone().position(|name| same_text(name, &member.key));
            let index = index.ok_or_else(|| not_among(&member.key, &format!("values of `{whose}`"), names));
            formulas[blame(&member.key.at, index)?] = self.formula(&member.value);
        }
        let Some(result) = &spec.result else { return Ok(Parcel { names, formulas, into: Vec::new() }) };
        blame(&result.at, check_id(result))?;
        let into =
            defaults.iter().map(|(name, _)| self.slot(&format!("{}.{name}", result.value), Shape::Any)).collect();
        Ok(Parcel { names, formulas, into })
    }
}

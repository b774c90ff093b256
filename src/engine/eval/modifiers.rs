//! Finding the modifiers aimed at a cell, and working each of them out.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{
    Eval, Flow, Frame, Key, Line, Status, Stop,
    stacking::{apply, outstack},
};
use crate::{
    engine::{
        ModProp, ModifierId, Name, Place, Prop, Subject,
        program::{Aim, Aiming, Amount, Group, Path, Target, operation},
        sheet::{BATCH, Filed, Input, Instance},
    },
    formula::{BinaryOp, Fault, Value},
    model::{FieldKind, Operation, ValueType},
};

/// What a computation leaves behind for an explanation.
#[derive(Default)]
pub struct Trace {
    pub base: Value,
    pub base_reads: Range<usize>,
    pub by_hand: bool,
    pub lines: Vec<Line>,
}

type Aims = SmallVec<[Aim; 2]>;

/// The modifiers that may aim at a subject, in order. Each has with it whether only another may send it here.
type Candidates = SmallVec<[(ModifierId, bool); 8]>;

/// Says which stacking types count. The modifiers of the others are not even read.
type Types<'t> = Option<&'t dyn Fn(&Name) -> bool>;

impl<'a> Eval<'a> {
    /// A subject's value: its base with its modifiers, less those of the types in `without`.
    ///
    /// With a trace it carries on past errors, so that an explanation can show where they are.
    pub fn resolve(&mut self, subject: Subject, without: &[Name], mut trace: Option<&mut Trace>) -> Flow {
        let by_hand = self.hand_override(subject);
        if let Some((place, value)) = by_hand.filter(|_| trace.is_none()) {
            let value = value.clone().checked()?;
            let is_dice = self.program[place.field].value_type == Some(ValueType::Dice);
            return if is_dice { self.typed_dice(place, &value) } else { self.amount(value) };
        }
        let start = self.graph.reads.len();
        let base = match subject {
            Subject::Cell(place, prop) => self.base(place, prop),
            Subject::Modifier(modifier, prop, target) => self.modifier_base(modifier, prop, target),
        };
        let base = match (base, &mut trace) {
            (Err(Stop::Fault(fault)), Some(_)) => Value::Error(fault),
            (base, _) => base?,
        };
        let base_reads = start..self.graph.reads.len();
        if trace.is_none() && self.is_surely_unmodified(subject) {
            return self.conclude(subject, base);
        }
        let wanted = |name: &Name| !without.contains(name);
        let mut lines = self.lines(subject, &base, (!without.is_empty()).then_some(&wanted), trace.is_some())?;
        let stacked = outstack(&mut lines, &self.program.stacks);
        let value = match lines.is_empty() {
            true => Ok(base.clone()),
            false => stacked.and_then(|()| apply(base.clone(), &mut lines, self.program.multipliers)),
        };
        if let Some(trace) = trace {
            let counted = lines.iter_mut().filter(|line| by_hand.is_some() && line.status == Status::Applied);
            counted.for_each(|line| line.status = Status::Overridden);
            *trace = Trace { base, base_reads, by_hand: by_hand.is_some(), lines };
        }
        self.conclude(subject, value?)
    }

    fn conclude(&mut self, subject: Subject, value: Value) -> Flow {
        match subject {
            Subject::Cell(place, Prop::Value) => self.finish(place, value),
            Subject::Cell(_, prop) => self.conform(self.program.property_type(prop), value),
            Subject::Modifier(..) => Ok(value),
        }
    }

    /// Most fields and columns have no modifier aimed at them in any way, which is quickly seen.
    pub(super) fn is_surely_unmodified(&mut self, subject: Subject) -> bool {
        let Subject::Cell(place, prop) = subject else { return false };
        let field = &self.program[place.field];
        if prop == Prop::Value && field.kind == FieldKind::Counter {
            return true;
        }
        self.depend(Input::Field(place.field));
        !self.sheet.may_be_aimed_at(place.field, prop)
    }

    pub(super) fn hand_override(&mut self, subject: Subject) -> Option<(Place, &'a Value)> {
        let Subject::Cell(place, Prop::Value) = subject else { return None };
        self.depend(place);
        let sheet = self.sheet;
        let stored = self.program[place.field].kind.is_computed().then(|| sheet.stored(place))??;
        Some((place, stored.value.as_ref()?))
    }

    /// What the `add` modifiers of some types come to.
    pub(super) fn bonus(&mut self, subject: Subject, types: &[Name]) -> Flow {
        if self.hand_override(subject).is_some() {
            return Ok(0.into());
        }
        let mut lines = self.lines(subject, &Value::Blank, Some(&|name| types.contains(name)), false)?;
        outstack(&mut lines, &self.program.stacks)?;
        let mut counted = lines.into_iter().filter(|line| line.status == Status::Applied && line.op == Operation::Add);
        Ok(counted.try_fold(0.into(), |sum, line| BinaryOp::Add.apply(sum, line.value))?)
    }

    /// Works out each modifier aimed at the subject.
    fn lines(&mut self, subject: Subject, base: &Value, types: Types, explaining: bool) -> Flow<Vec<Line>> {
        let (sheet, aims) = (self.sheet, self.aims_at(subject));
        let filed: SmallVec<[&[Filed]; 2]> = aims.iter().map(|aim| sheet.filed(aim)).collect();
        if filed.first().is_some_and(|own| own.len() > 2 * BATCH)
            && let (Subject::Cell(Place { field, row: None }, Prop::Value), None, false) = (subject, types, explaining)
            && let Some(lines) = self.lines_in_batches(field, base, &aims)?
        {
            return Ok(lines);
        }
        let modifiers = self.candidates(filed.iter().copied().flatten());
        self.lines_of(modifiers, &aims, subject, base, types, explaining)
    }

    /// The short way for one that nothing can change. It has no line unless it is live.
    #[inline]
    pub(super) fn settled_line(&mut self, id: ModifierId, subject: Subject, base: &Value) -> Flow<Option<Line>> {
        let Some(Instance { modifier, owner, .. }) = self.sheet.instance(id) else { return Ok(None) };
        let Amount::Formula(formula) = &modifier.value else { return Ok(None) };
        let frame = &mut Frame::owned_by(owner, subject.place());
        if !(self.is_owner_active(owner)? && self.holds(modifier.when.as_deref(), frame)?) {
            return Ok(None);
        }
        let mut line = Line::of(id, Operation::Add, modifier.priority);
        if let Some(formula) = &modifier.stacking_type {
            line.stacking_type = self.formula(formula, frame)?;
        }
        let value = self.formula(formula, frame)?;
        self.set_amount(&mut line, modifier.op, value, subject, base)?;
        Ok(Some(line))
    }

    pub(super) fn lines_of(
        &mut self,
        modifiers: Candidates,
        aims: &[Aim],
        subject: Subject,
        base: &Value,
        types: Types,
        explaining: bool,
    ) -> Flow<Vec<Line>> {
        let (target, mut lines) = (subject.place(), Vec::with_capacity(modifiers.len()));
        for &(id, is_guest) in &modifiers {
            let Some(instance) = self.sheet.instance(id) else { continue };
            if instance.modifier.is_settled && types.is_none() && !explaining {
                lines.extend(self.settled_line(id, subject, base)?);
                continue;
            }
            let start = self.graph.reads.len();
            let mut line = Line::of(id, instance.modifier.op.unwrap_or(Operation::Add), instance.modifier.priority);
            let mut work = |this: &mut Self| -> Flow<bool> {
                if !this.modifier_prop(id, ModProp::Active, target)?.truthy() {
                    line.status = Status::Inactive;
                } else if !this.is_owner_active(&instance.owner)? {
                    line.status = Status::OwnerInactive;
                }
                let goes_on = line.status == Status::Applied || explaining;
                if !goes_on || !this.is_aimed(id, instance, is_guest, aims)? {
                    return Ok(false);
                }
                if let Some(wanted) = types
                    && !wanted(&Name::new(&this.modifier_prop(id, ModProp::Type, target)?.to_string()))
                {
                    return Ok(false);
                }
                let frame = &mut Frame::owned_by(&instance.owner, target);
                if line.status == Status::Applied && !this.holds(instance.modifier.when.as_deref(), frame)? {
                    line.status = Status::ConditionFalse;
                }
                if line.status == Status::Applied || explaining {
                    this.fill(&mut line, subject, base, target)?;
                }
                Ok(line.status == Status::Applied || explaining)
            };
            match work(self) {
                Ok(false) => continue,
                Ok(true) => {}
                // What a modifier that is not live would come to is only a courtesy.
                Err(Stop::Fault(fault)) if explaining && line.status != Status::Applied => {
                    line.value = Value::Error(fault)
                }
                Err(Stop::Fault(fault)) if explaining => {
                    (line.status, line.value) = (Status::Error, Value::Error(fault))
                }
                Err(stop) => return Err(stop),
            }
            lines.push(Line { reads: start..self.graph.reads.len(), ..line });
        }
        Ok(lines)
    }

    fn fill(&mut self, line: &mut Line, subject: Subject, base: &Value, target: Option<Place>) -> Flow<()> {
        line.stacking_type = self.modifier_prop(line.modifier, ModProp::Type, target)?;
        let value = self.modifier_prop(line.modifier, ModProp::Value, target)?;
        let op = match self.modifier_prop(line.modifier, ModProp::Op, target)? {
            Value::Blank => None,
            op => Some(operation(&op)?),
        };
        self.set_amount(line, op, value, subject, base)
    }

    #[inline]
    fn set_amount(
        &mut self,
        line: &mut Line,
        op: Option<Operation>,
        value: Value,
        subject: Subject,
        base: &Value,
    ) -> Flow<()> {
        line.op = match op {
            Some(op) => op,
            None => self.usual_op(subject, base, &value)?,
        };
        line.value = match line.op {
            Operation::Add | Operation::Multiply | Operation::AtLeast | Operation::AtMost => self.amount(value)?,
            // What is appended to a lone word would be joined to it.
            Operation::Set if matches!(subject, Subject::Cell(place, Prop::Value) if self.program[place.field].is_multiple()) => {
                value.items().iter().cloned().collect()
            }
            _ => value,
        };
        Ok(())
    }

    /// `add`, but `set` where the target is true/false or text, and `append` where it is a list.
    fn usual_op(&mut self, subject: Subject, base: &Value, value: &Value) -> Flow<Operation> {
        let value_type = match subject {
            Subject::Cell(place, Prop::Value) => match &self.program[place.field] {
                field if field.is_multiple() => return Ok(Operation::Append),
                field if matches!(field.kind, FieldKind::Option | FieldKind::Package) => Some(ValueType::Text),
                field => field.value_type,
            },
            Subject::Cell(_, prop) => self.program.property_type(prop),
            Subject::Modifier(_, ModProp::Value, _) => None,
            Subject::Modifier(..) => Some(ValueType::Text),
        };
        Ok(match (value_type, base) {
            (Some(ValueType::Text | ValueType::Bool), _) | (None, Value::Text(_) | Value::Bool(_)) => Operation::Set,
            (None, Value::List(_)) => Operation::Append,
            (None, _) if matches!(value, Value::Text(_)) && matches!(self.amount(value.clone())?, Value::Text(_)) => {
                Operation::Set
            }
            (Some(ValueType::Date), _) if value.date().is_ok() => Operation::Set,
            _ => Operation::Add,
        })
    }

    /// Everything under which a modifier aimed at the subject may be filed.
    pub(super) fn aims_at(&mut self, subject: Subject) -> Aims {
        let (sheet, program) = (self.sheet, self.program);
        let (place, prop) = match subject {
            Subject::Cell(place, prop) => (place, prop),
            Subject::Modifier(id, prop, _) => {
                let groups = sheet.instance(id).into_iter().flat_map(|instance| &instance.modifier.groups);
                return groups.map(|group| (self.depend(group), Aim::Modifiers(group.clone(), prop)).1).collect();
            }
        };
        self.depend(place);
        let field = &program[place.field];
        if prop == Prop::Value && field.kind == FieldKind::Counter {
            return Aims::new();
        }
        let mut aims = smallvec![Aim::Cell(place, prop)];
        let row_tags = place.row.into_iter().flat_map(|row| sheet.row_tags(row));
        if sheet.is_row(place) {
            self.depend(Input::Field(place.field));
            aims.push(Aim::EveryRow(place.field, prop));
            aims.extend(row_tags.map(|tag| Aim::Tagged(tag.clone(), prop)));
        } else {
            aims.extend(field.tags.iter().map(|tag| Aim::Tagged(tag.clone(), prop)));
            aims.extend(row_tags.map(|tag| Aim::TaggedRows(tag.clone(), place.field, prop)));
            if place.row.is_some() {
                self.depend(Input::Field(place.field));
                aims.push(Aim::Cell(place.field.into(), prop));
            }
        }
        for aim in &aims {
            if let Aim::Tagged(tag, _) | Aim::TaggedRows(tag, ..) = aim {
                self.depend(Input::Tag(tag.digest()));
            }
        }
        aims
    }

    pub(super) fn candidates<'f>(&mut self, filed: impl Iterator<Item = &'f Filed>) -> Candidates {
        let (sheet, mut modifiers) = (self.sheet, Candidates::new());
        for filed in filed {
            if !filed.redirects {
                modifiers.push((filed.modifier, false));
                continue;
            }
            for group in sheet.instance(filed.modifier).into_iter().flat_map(Instance::redirected) {
                self.depend(group);
                modifiers.extend(sheet.group(group).iter().map(|&id| (id, true)));
            }
        }
        self.put_in_order(&mut modifiers, |(id, _)| *id);
        modifiers.dedup_by_key(|(id, _)| *id);
        modifiers
    }

    fn put_in_order<T: Copy + Ord>(&mut self, items: &mut [T], id: impl Fn(&T) -> ModifierId) {
        let sheet = self.sheet;
        if items.len() < 2 {
            return;
        }
        let mut ranked = SmallVec::<[_; 8]>::new();
        items.iter().for_each(|item| ranked.push((sheet.rank(id(item)), *item)));
        ranked.sort_unstable();
        let mut last = None;
        for (place, &(_, item)) in items.iter_mut().zip(&ranked) {
            *place = item;
            let row = sheet.instance(id(&item)).and_then(|instance| instance.owner.place?.row);
            if let Some(list) = row.map(|row| sheet.row(row).list).filter(|&list| last.replace(list) != Some(list)) {
                self.depend(Input::Rows(list));
            }
        }
    }

    /// Whether any modifier may aim at this property of the modifier.
    #[inline]
    pub fn is_modified(&mut self, id: ModifierId, prop: ModProp) -> bool {
        let has_groups = self.sheet.instance(id).is_some_and(|instance| !instance.modifier.groups.is_empty());
        has_groups && self.is_aimed_at(Subject::Modifier(id, prop, None))
    }

    pub fn is_aimed_at(&mut self, subject: Subject) -> bool {
        self.aims_at(subject).iter().any(|aim| !self.sheet.filed(aim).is_empty())
    }

    /// A modifier's property gets a cell of its own only if something may modify it.
    pub fn modifier_prop(&mut self, id: ModifierId, prop: ModProp, target: Option<Place>) -> Flow {
        if self.is_modified(id, prop) {
            self.read(Key::Modifier(id, prop, target))
        } else {
            self.modifier_base(id, prop, target)
        }
    }

    fn modifier_base(&mut self, id: ModifierId, prop: ModProp, target: Option<Place>) -> Flow {
        let Some(instance @ Instance { modifier, owner, .. }) = self.sheet.instance(id) else {
            return Ok(Value::Blank);
        };
        if let Some(group @ Group::Id(name)) = modifier.groups.first() {
            self.depend(group);
            if let Some(value) = self.sheet.modifier_switch(name, prop) {
                return Ok(value.clone());
            }
        }
        let frame = &mut Frame::owned_by(owner, target);
        match (prop, &modifier.value) {
            (ModProp::Active, _) => Ok(modifier.spec.active.unwrap_or(true).into()),
            (ModProp::Op, _) => Ok(modifier.spec.op.map_or(Value::Blank, |op| op.name().into())),
            (ModProp::Type, _) => {
                modifier.stacking_type.as_ref().map_or(Ok(Value::Blank), |formula| self.formula(formula, frame))
            }
            (ModProp::Value, Amount::Formula(formula)) => self.formula(formula, frame),
            (ModProp::Value, Amount::Target(aiming)) => self.target_paths(aiming, instance),
            (ModProp::Target, _) => self.target_paths(&modifier.aiming, instance),
        }
    }

    /// What a formula reads as `#id.prop`: that of the first modifier with the id.
    pub(super) fn named_modifier(&mut self, name: &Name, prop: ModProp) -> Flow {
        let id = self.first_modifier(name)?;
        // Through a cell, so that a modifier that reads itself is a loop like any other.
        Ok(match (prop, self.read(Key::Modifier(id, prop, None))?) {
            (ModProp::Op, Value::Blank) => Operation::Add.name().into(),
            (_, value) => value,
        })
    }

    pub fn first_modifier(&mut self, name: &Name) -> Flow<ModifierId> {
        let group = Group::Id(name.clone());
        let mut members = self.sheet.group(&group).to_vec();
        self.depend(&group);
        self.put_in_order(&mut members, |id| *id);
        members.first().copied().ok_or_else(|| Fault::new(format!("no modifier has the id `{name}`")).into())
    }

    fn is_aimed(&mut self, id: ModifierId, instance: &Instance, is_guest: bool, here: &[Aim]) -> Flow<bool> {
        let aims = if self.is_modified(id, ModProp::Target) {
            let list = instance.owner.place.and_then(|place| place.row).map(|row| self.sheet.row(row).list);
            let mut targets = Vec::new();
            for path in self.read(Key::Modifier(id, ModProp::Target, None))?.items() {
                targets.extend(self.program.targets(&Path::parse(&path.to_string())?, list)?);
            }
            self.aims_of(&targets, instance)
        } else if matches!(instance.modifier.aiming, Aiming::Fixed(_)) {
            return Ok(!is_guest);
        } else {
            self.aims(&instance.modifier.aiming, instance)?
        };
        Ok(aims.iter().any(|aim| here.contains(aim)))
    }

    fn aims_of(&self, targets: &[Target], instance: &Instance) -> Aims {
        targets.iter().filter_map(|target| self.sheet.aim(target, &instance.owner)).collect()
    }

    fn aims(&mut self, aiming: &Aiming, instance: &Instance) -> Flow<Aims> {
        let frame = &mut Frame::owned_by(&instance.owner, None);
        Ok(match aiming {
            Aiming::Fixed(targets) => self.aims_of(targets, instance),
            Aiming::Chosen(ids, choices) => {
                let ids: Vec<_> = self.eval(ids, frame)?.items().iter().map(|id| Name::new(&id.to_string())).collect();
                choices
                    .iter()
                    .filter(|(id, _)| ids.contains(id))
                    .flat_map(|(_, targets)| self.aims_of(targets, instance))
                    .collect()
            }
            Aiming::Rows(rows, column, prop) => {
                let rows = self.eval(rows, frame)?;
                rows.items()
                    .iter()
                    .filter_map(Value::as_row)
                    .map(|row| Aim::Cell(self.locate(Place::in_row(*column, row)), *prop))
                    .collect()
            }
            Aiming::If(test, branches) => {
                let branch = &branches[usize::from(!self.certain(test, frame)?)];
                self.aims(branch, instance)?
            }
        })
    }

    /// Targets as a value: one path, or a list of them.
    fn target_paths(&mut self, aiming: &Aiming, instance: &Instance) -> Flow {
        let mut paths: Vec<Value> =
            self.aims(aiming, instance)?.iter().map(|aim| self.sheet.aim_path(aim).into()).collect();
        paths.dedup();
        Ok(if paths.len() > 1 { Value::List(paths.into()) } else { paths.pop().unwrap_or_default() })
    }
}

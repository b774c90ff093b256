//! Why a number is what it is. The lines come from the very computation that gives the value.

use std::{ops::Range, sync::Arc};

use super::{
    ModProp, ModifierId, Place, Prop, State, Status, Subject,
    eval::{Base, Eval, Key, Line, Trace},
    program::{Amount, ChoiceSource},
    sheet::{Gate, Home, Owner},
};
use crate::{
    formula::{RowId, Value},
    model::{ModifierSpec, Operation, Sourced},
};

/// One level of a modifier tree. Explain its feeds and `modified_by` subjects to go deeper.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    pub subject: Subject,
    pub path: String,
    pub label: String,
    pub value: Value,
    pub base: Value,
    pub base_kind: BaseKind,
    /// What the base's formula read.
    pub feeds: Vec<Feed>,
    /// The value was set by hand, and neither base nor modifiers count.
    pub by_hand: bool,
    pub modifiers: Vec<ExplainedModifier>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BaseKind {
    Typed,
    Default,
    Formula(Arc<str>),
}

/// A cell that a formula read.
#[derive(Clone, Debug, PartialEq)]
pub struct Feed {
    pub subject: Subject,
    pub path: String,
    pub label: String,
    pub value: Value,
}

/// Where a modifier is written, and so how it can be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModifierHome {
    /// In the Rules layer.
    Rule,
    /// In a package, an option or a library entry.
    Library,
    /// At this index of [`State::own_modifiers`].
    Own(Option<RowId>, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExplainedModifier {
    pub spec: Sourced<ModifierSpec>,
    pub home: ModifierHome,
    /// Its label, else its owner's name, else its id.
    pub name: String,
    pub owner: Option<Place>,
    pub status: Status,
    /// Why it does not count, in words that name the modifier or owner responsible. Empty if it counts.
    pub reason: String,
    pub op: Operation,
    /// An error here spoils the target only if the status says so: a modifier that is not live may have one.
    pub value: Value,
    pub stacking_type: String,
    /// Those of its properties that other modifiers aim at.
    pub modified_by: Vec<Subject>,
    /// What its condition, value and type read.
    pub feeds: Vec<Feed>,
}

impl ExplainedModifier {
    /// What it does, in a few signs: `+2`, `×2`, `= 13`, `at least 19`.
    pub fn effect(&self) -> String {
        let value = match &self.value {
            Value::Blank if self.op == Operation::Set => "blank".to_owned(),
            Value::Blank => "0".to_owned(),
            Value::Error(_) => self.spec.amount.as_text().map_or_else(|| self.spec.amount.to_string(), str::to_owned),
            value => value.to_string(),
        };
        self.op.effect(&value)
    }
}

impl State {
    pub fn explain(&self, subject: impl Into<Subject>) -> Explanation {
        let subject = match subject.into() {
            Subject::Cell(place, Prop::Choice | Prop::Base | Prop::Text) => place.into(),
            subject => subject,
        };
        let subject = match subject {
            Subject::Cell(place, prop) => {
                let (place, prop) = self.behind(place, prop);
                Subject::Cell(place, prop)
            }
            subject => subject,
        };
        let traced = self.ask(|eval| {
            let mut trace = Trace::default();
            // The value, or its error, is read from the cell below; only the way there is wanted here.
            if let Err(stop @ super::eval::Stop::Waiting(_)) = eval.resolve(subject, &[], Some(&mut trace)) {
                return Err(stop);
            }
            let feeds = trace.lines.iter().map(|line| read_subjects(eval, line.reads.clone())).collect::<Vec<_>>();
            let base_feeds = read_subjects(eval, trace.base_reads.clone());
            Ok((trace, base_feeds, feeds))
        });
        let (trace, mut base_feeds, feeds) = traced.unwrap_or_default();
        base_feeds.extend(self.chosen_fields(subject));
        let modifiers =
            trace.lines.iter().zip(feeds).filter_map(|(line, feeds)| self.explain_line(subject, line, &trace, &feeds));
        Explanation {
            subject,
            path: self.subject_path(subject),
            label: self.subject_label(subject),
            value: self.value_of(subject),
            base_kind: self.base_kind(subject),
            feeds: self.feeds(&base_feeds),
            by_hand: trace.by_hand,
            modifiers: modifiers.collect(),
            base: trace.base,
        }
    }

    /// An option that holds fields reads as their values, so they feed it.
    fn chosen_fields(&self, subject: Subject) -> Vec<Subject> {
        let Subject::Cell(place, Prop::Value) = subject else { return Vec::new() };
        let chooser =
            self.program()[place.field].chooser.as_ref().filter(|chooser| chooser.from == ChoiceSource::Fields);
        let field = |id: String| Some(Place::from(chooser?.find(&id)?.field?).into());
        chooser.map(|_| self.chosen(place)).into_iter().flatten().filter_map(field).collect()
    }

    /// The subject for a property of the first modifier with this id.
    pub fn modifier_subject(&self, id: &super::Name, prop: ModProp) -> crate::formula::Outcome<Subject> {
        self.ask(|eval| Ok(Subject::Modifier(eval.first_modifier(id)?, prop, None)))
    }

    fn base_kind(&self, subject: Subject) -> BaseKind {
        let kind = match subject {
            Subject::Cell(place, prop) => self
                .ask(|eval| {
                    Ok(match eval.base_source(place, prop)? {
                        Base::Stored(_) => BaseKind::Typed,
                        Base::Given(_) => BaseKind::Default,
                        Base::Formula(formula) => BaseKind::Formula(formula.text.clone()),
                    })
                })
                .ok(),
            Subject::Modifier(id, prop, _) => {
                self.sheet.instance(id).and_then(|instance| match (prop, &instance.modifier.value) {
                    (ModProp::Value, Amount::Formula(formula)) if formula.as_constant().is_none() => {
                        Some(BaseKind::Formula(formula.text.clone()))
                    }
                    _ => None,
                })
            }
        };
        kind.unwrap_or(BaseKind::Default)
    }

    fn explain_line(
        &self,
        subject: Subject,
        line: &Line,
        trace: &Trace,
        feeds: &[Subject],
    ) -> Option<ExplainedModifier> {
        let instance = self.sheet.instance(line.modifier)?;
        let (spec, owner) = (&instance.modifier.spec, &instance.owner);
        let target = subject.place();
        let is_modified = |prop: &ModProp| self.ask(|eval| Ok(eval.is_modified(line.modifier, *prop))).unwrap_or(false);
        let modified = |prop| Subject::Modifier(line.modifier, prop, target.filter(|_| prop != ModProp::Target));
        let winner = line.beaten_by.map(|winner| self.modifier_name(trace.lines[winner].modifier));
        let reason = match (line.status, winner) {
            (Status::Applied, _) => String::new(),
            (Status::Inactive, _) => {
                match is_modified(&ModProp::Active).then(|| self.switched_off_by(modified(ModProp::Active))).flatten() {
                    Some(name) => format!("switched off by {name}"),
                    None => "switched off".to_owned(),
                }
            }
            (Status::OwnerInactive, _) => self.why_inactive(owner),
            (Status::ConditionFalse, _) => {
                format!("only when {}", instance.modifier.when.as_ref().map_or("", |when| &when.text))
            }
            (Status::Outstacked, winner) => format!("does not stack with {}", winner.unwrap_or_default()),
            (Status::Overridden, Some(winner)) => format!("overridden by {winner}"),
            (Status::Overridden, None) if trace.by_hand => "the value is set by hand".to_owned(),
            (Status::Overridden, None) => "the value is within this bound already".to_owned(),
            (Status::Error, _) => {
                if let Value::Error(fault) = &line.value {
                    fault.to_string()
                } else {
                    String::new()
                }
            }
        };
        // That the owner is there and chosen is what makes it the owner, and no news.
        let is_news = |feed: &&Subject| {
            matches!(owner.gate, Gate::Open) || !matches!(feed, Subject::Cell(place, _) if Some(*place) == owner.place)
        };
        Some(ExplainedModifier {
            spec: (**spec).clone(),
            home: instance.written_in(),
            name: self.modifier_name(line.modifier),
            owner: owner.place,
            status: line.status,
            reason,
            op: line.op,
            value: line.value.clone(),
            stacking_type: line.stacking_type.to_string(),
            modified_by: ModProp::ALL.into_iter().filter(is_modified).map(modified).collect(),
            feeds: self.feeds(feeds.iter().filter(is_news).filter(|feed| **feed != subject)),
        })
    }

    /// The modifier that has the last word on an `.active`.
    fn switched_off_by(&self, active: Subject) -> Option<String> {
        let traced = self.ask(|eval| {
            let mut trace = Trace::default();
            eval.resolve(active, &[], Some(&mut trace)).map(|_| trace)
        });
        let line =
            traced.ok()?.lines.into_iter().rfind(|line| line.status == Status::Applied && !line.value.truthy())?;
        Some(self.modifier_name(line.modifier))
    }

    fn why_inactive(&self, owner: &Owner) -> String {
        let name = self.owner_name(owner).unwrap_or_default();
        match owner.place {
            Some(place) if place.row.is_some_and(|row| !self.is_present(row)) => {
                format!("{} is not on the sheet yet", self.row_name(place))
            }
            Some(place) if !self.is_active(place) => match self.switched_off_by(Subject::Cell(place, Prop::Active)) {
                Some(by) => format!("{name} is switched off by {by}"),
                None => format!("{name} is inactive"),
            },
            _ => format!("{name} is not chosen"),
        }
    }

    fn row_name(&self, place: Place) -> String {
        self.label(place.row.map_or(place, |row| self.sheet.row_place(row)))
    }

    pub(super) fn owner_name(&self, owner: &Owner) -> Option<String> {
        Some(match &owner.gate {
            Gate::Open => self.row_name(owner.place?),
            Gate::Package(_, name) => name.to_string(),
            Gate::Option(option) | Gate::Picked(.., option) => option.label.to_string(),
        })
    }

    /// Who grants a granted row just now.
    pub fn granted_by(&self, row: RowId) -> Option<String> {
        let owner = self.ask(|eval| Ok(eval.granter(row)?.cloned())).ok()??;
        self.owner_name(&owner)
    }

    fn modifier_name(&self, id: ModifierId) -> String {
        let Some(instance) = self.sheet.instance(id) else { return String::new() };
        let spec = &instance.modifier.spec;
        let unnamed = if instance.home == Home::Rule { "A rule" } else { "Own modifier" };
        let by_id = || spec.id.as_deref().map_or(unnamed.into(), super::program::label_from).to_string();
        spec.label.clone().or_else(|| self.owner_name(&instance.owner)).unwrap_or_else(by_id)
    }

    fn feeds<'s>(&self, subjects: impl IntoIterator<Item = &'s Subject>) -> Vec<Feed> {
        let feed = |&subject| Feed {
            subject,
            path: self.subject_path(subject),
            label: self.subject_label(subject),
            value: self.value_of(subject),
        };
        subjects.into_iter().map(feed).collect()
    }

    fn subject_path(&self, subject: Subject) -> String {
        match subject {
            Subject::Cell(place, prop) => self.path(place, prop),
            Subject::Modifier(id, prop, _) => {
                let id = self.sheet.instance(id).and_then(|instance| instance.modifier.spec.id.as_deref());
                format!("#{}.{}", id.unwrap_or_default(), prop.name())
            }
        }
    }

    /// "Armour class", "Hit points (max)", "Rope: Weight".
    pub fn subject_label(&self, subject: Subject) -> String {
        let (name, prop) = match subject {
            Subject::Modifier(id, prop, _) => (self.modifier_name(id), Some(prop.name())),
            Subject::Cell(place, prop) => {
                let in_row = place.row.is_some() && !self.sheet.is_row(place);
                let name =
                    if in_row { format!("{}: {}", self.row_name(place), self.label(place)) } else { self.label(place) };
                (name, (prop != Prop::Value).then(|| self.program().property_name(prop)))
            }
        };
        prop.map_or(name.clone(), |prop| format!("{name} ({})", prop.replace('_', " ")))
    }
}

/// The cells among a stretch of reads that a user would recognise, each once.
fn read_subjects(eval: &Eval, reads: Range<usize>) -> Vec<Subject> {
    let mut seen = rustc_hash::FxHashSet::default();
    let subject = |cell: &super::eval::CellId| match eval.graph.key(*cell) {
        Key::Seen(place) | Key::Prop(place, Prop::Choice | Prop::Text) => Some(place.into()),
        Key::Prop(_, Prop::Active) => None,
        Key::Prop(place, prop) | Key::ByType(_, place, prop, _) => Some(Subject::Cell(place, prop)),
        _ => None,
    };
    eval.graph.reads[reads].iter().filter_map(subject).filter(|subject| seen.insert(*subject)).collect()
}

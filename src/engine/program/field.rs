//! A field as the engine knows it, before any formula is compiled.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    engine::{FieldId, Name, Prop},
    formula::{Fault, Outcome, did_you_mean, same_text},
    model::{CounterIcon, CounterLook, FieldKind, FormerId, Rounding, Sourced, ValueType},
};

#[derive(Clone, Debug)]
pub struct Field {
    pub id: Arc<str>,
    pub(super) formerly: Vec<FormerId>,
    /// Its label before modifiers.
    pub label: Arc<str>,
    pub kind: FieldKind,
    /// A summary without one may yield anything.
    pub value_type: Option<ValueType>,
    pub help: String,
    pub format: String,
    pub round: Option<Rounding>,
    pub show: CounterLook,
    /// What its points are drawn as, if it is shown as icons.
    pub icon: Option<CounterIcon>,
    pub max_height: Option<Sourced<f32>>,
    pub enforced: bool,
    pub required: bool,
    pub tags: Vec<Name>,
    /// The container it stands in.
    pub parent: Option<FieldId>,
    /// The list of which it is a column.
    pub list: Option<FieldId>,
    /// A container's fields, or a list's own columns.
    pub children: Vec<FieldId>,
    /// The list that a derived list follows.
    pub follows: Option<FieldId>,
    /// Each row of this list stands for another sheet.
    pub linked: bool,
    /// What a column of a linked list reads on the other sheet.
    pub reads_linked: Option<String>,
    pub(in crate::engine) chooser: Option<Arc<Chooser>>,
    pub(in crate::engine) alias: Option<Outcome<Aliased>>,
    /// A list's own columns, those inside containers too.
    pub(super) columns: FxHashMap<Name, FieldId>,
}

impl Field {
    pub fn former_ids(&self) -> impl Iterator<Item = &str> {
        self.formerly.iter().map(|former| &*former.id)
    }

    /// An option that holds several choices.
    pub fn is_multiple(&self) -> bool {
        self.chooser.as_ref().is_some_and(|chooser| chooser.multiple)
    }

    /// An option whose choices are fields.
    pub fn chooses_fields(&self) -> bool {
        self.chooser.as_ref().is_some_and(|chooser| chooser.from == ChoiceSource::Fields)
    }

    /// An option that applies a list's saved configurations.
    pub fn chooses_configurations(&self) -> bool {
        self.chooser.as_ref().is_some_and(|chooser| matches!(chooser.from, ChoiceSource::Configurations(_)))
    }

    /// How many options it lists; none if it chooses among rows.
    pub fn option_count(&self) -> usize {
        self.chooser.as_ref().map_or(0, |chooser| chooser.options.len())
    }

    /// The id and label of each of those.
    pub fn listed_options(&self) -> impl Iterator<Item = (&str, &str)> {
        self.chooser.iter().flat_map(|chooser| &chooser.options).map(|option| (&*option.id, &*option.label))
    }

    /// The field whose value an alias shows.
    pub fn stands_for(&self) -> Option<FieldId> {
        self.aliased().filter(|aliased| aliased.prop == Prop::Value).map(|aliased| aliased.field)
    }

    pub(in crate::engine) fn aliased(&self) -> Option<&Aliased> {
        self.alias.as_ref()?.as_ref().ok()
    }
}

/// What an alias stands for, at the end of any chain of aliases.
#[derive(Clone, Debug)]
pub struct Aliased {
    pub field: FieldId,
    pub row: RowPick,
    pub prop: Prop,
}

/// Which row a path means.
#[derive(Clone, Debug, PartialEq)]
pub enum RowPick {
    /// None for a field; all for a column.
    Any,
    /// The row that holds the formula or modifier.
    Own,
    Id(FieldId, Name),
}

/// What an option field or a choice picks from.
#[derive(Debug)]
pub struct Chooser {
    pub from: ChoiceSource,
    /// Empty when the choices are rows.
    pub options: Vec<OptionHead>,
    pub multiple: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceSource {
    Words,
    Fields,
    Rows(FieldId),
    /// The names of the configurations saved for this list.
    Configurations(FieldId),
}

#[derive(Debug)]
pub struct OptionHead {
    pub id: Arc<str>,
    pub label: Arc<str>,
    pub field: Option<FieldId>,
}

impl Chooser {
    /// An option by its id or, failing that, its label.
    pub fn find(&self, word: &str) -> Option<&OptionHead> {
        let by_label = || self.options.iter().find(|option| same_text(&option.label, word));
        self.options.iter().find(|option| same_text(&option.id, word)).or_else(by_label)
    }

    pub fn require(&self, word: &str) -> Outcome<&OptionHead> {
        self.find(word).ok_or_else(|| not_among(word, "options", self.options.iter().map(|option| &*option.id)))
    }
}

pub fn not_among<'a>(word: &str, what: &str, known: impl Iterator<Item = &'a str> + Clone) -> Fault {
    const SHOWN: usize = 12;
    let some: Vec<_> = known.clone().take(SHOWN).collect();
    let more = if known.clone().count() > SHOWN { ", …" } else { "" };
    let hint =
        if some.is_empty() { "there are none".to_owned() } else { format!("they are {}{more}", some.join(", ")) };
    Fault::new(format!("`{word}` is not one of the {what}")).hint(hint).maybe_hint(did_you_mean(word, known))
}

/// A label for what has only an id: `first_aid` gives "First aid".
pub fn label_from(id: &str) -> Arc<str> {
    let mut letters = id.trim_matches(|c: char| c == '_' || c.is_whitespace()).chars();
    let mut label = String::with_capacity(id.len());
    label.extend(letters.next().into_iter().flat_map(char::to_uppercase));
    label.extend(letters.map(|c| if c == '_' { ' ' } else { c }));
    label.into()
}

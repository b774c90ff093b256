//! The layers of a sheet as plain serde types, just as they stand in their files.

mod agenda;
mod autofill;
mod behaviour;
mod content;
mod conversion;
mod diagnostic;
mod json;
mod json_path;
pub(crate) mod layout;
mod library;
mod paper;
mod print;
mod rule_line;
mod rules;
mod scenario;
pub(crate) mod skin;
mod structure;
mod time;
mod words;

pub(crate) use agenda::{Agenda, Errand};
pub(crate) use autofill::FillSpec;
pub(crate) use behaviour::{ActionSpec, Behaviour, Channel, EventSpec, SituationSpec, StepSpec};
pub(crate) use content::{
    CarriedSkin, Clipping, ConfiguredRow, Content, HouseRules, PackageChoice, SavedSearch, SavedView,
};
pub(crate) use conversion::{Conversion, Link, Makes, ModifierLink, Taking};
pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::{Location, Severity, Source};
pub(crate) use json::{Json, JsonKind, Member, Sourced, UNKNOWN_KEYS, side_channel};
pub(crate) use json_path::{JsonPath, JsonStep};
pub(crate) use library::{ChoiceSpec, GrantSpec, Library, OptionSpec, PackageSpec, RequirementSpec, RowSpec};
pub(crate) use paper::{Margins, PageRanges, Paper};
pub(crate) use print::{Blanks, Orientation, PageBreak, PrintOptions};
pub(crate) use rule_line::RuleLine;
pub(crate) use rules::{CodeSpec, ModifierSpec, Multipliers, Operation, Rules};
pub(crate) use scenario::{ActorSpec, CueSpec, PrioritySpec, Scenario, SweepSpec, TurnOrder};
pub(crate) use structure::{
    CounterIcon, CounterLook, FieldKind, FieldSpec, FormerId, Rounding, Structure, TemplateHead, ValueType,
};
pub(crate) use time::{AbilitySpec, Again, ClockSpec, EffectsSpec, EncounterSpec, NamedEventSpec};
pub(crate) use words::{counted, first_words, numbered, shortened};

/// The newest file format this program reads, and the one it writes.
pub(crate) const FORMAT: u32 = 1;

/// Keeps keys that say nothing out of saved files.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

//! The rule engine. It sees no window, disk or clock.
//!
//! A template compiles into one shared [`Program`]. A [`State`] is one sheet of it: what the player
//! has stored, and a cache of cells that recompute when read. An [`Edit`] changes it and returns its undoing.

mod acting;
mod address;
mod browse;
mod collate;
mod company;
mod complaint;
mod departure;
mod dependence;
mod edit;
mod eval;
mod explain;
mod offer;
mod place;
mod program;
mod script;
mod search;
mod sheet;
mod standing;
mod state;
mod typed;

pub(crate) use address::Address;
pub(crate) use browse::{Listing, matching};
pub(crate) use collate::plain;
pub(crate) use company::{Actor, Company, Point, Stance};
pub(crate) use complaint::{Complaint, ComplaintKind, Requirement};
pub(crate) use departure::Departure;
pub(crate) use dependence::Dependence;
pub(crate) use edit::{Direction, Edit, Refusal, Stray, Undo};
pub(crate) use eval::Status;
pub(crate) use explain::{BaseKind, ExplainedModifier, Explanation, Feed, ModifierHome};
pub(crate) use offer::{Offer, OpenChoice};
pub(crate) use place::{FieldId, ModProp, ModifierId, Name, Place, Prop, Subject};
pub(crate) use program::{Entry, Field, Program};
pub(crate) use program::{Renaming, WrittenFormula, with_table_renamed, with_word_replaced};
pub(crate) use program::{Shape, accept_as, label_from, not_among};
pub(crate) use script::{Bindings, StepFormula, StepScope};
pub(crate) use search::Matches;
pub(crate) use state::{RowOrigin, State};

/// The bytes of stack for a thread that works out formulas and actions: as many as the main thread has, since those nest.
pub(crate) const STACK: usize = 8 << 20;

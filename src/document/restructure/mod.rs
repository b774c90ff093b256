//! Changes to a template's fields that take more than one key. Each comes to amendments, and makes none itself.

mod arrange;

pub use arrange::{Nudge, Position, change_kind, duplicate, free_id, spec_path};

//! Changes to a template's fields that take more than one key. Each comes to amendments, and makes none itself.

mod arrange;
mod delete;
mod rename;
mod scripts;

pub use arrange::{Nudge, Position, change_kind, duplicate, free_id, spec_path};
pub use delete::{Deletion, Dependent, delete};
pub use rename::{Age, rename};
pub use scripts::left_behind;

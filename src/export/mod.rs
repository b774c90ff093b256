//! Laid-out pages as files.

mod pdf;

pub use pdf::pdf;

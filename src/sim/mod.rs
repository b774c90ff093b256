//! Simulation: copies of sheets that act on each other as time passes, with no history.

// The window and the many runs are its users.
#![allow(dead_code, unused_imports)]

mod encounter;

pub(crate) use encounter::Encounter;

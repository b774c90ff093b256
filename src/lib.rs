//! Sheetwright: a character-sheet and form builder.
//!
//! The program is the product, and its formats and command line are its interface; this library offers
//! only [`run`]. `docs/architecture.md` maps the rooms below, each of which uses only those after it.

// Much of the engine is there for the window.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

#[cfg(feature = "measure")]
mod measure;

#[cfg(feature = "gui")]
mod app;

mod cli;

mod serve;

mod export;

mod import;

mod layout;

mod sim;

mod console;

mod document;

mod play;

mod engine;

mod bundle;

mod model;

mod formula;

mod limits;

#[cfg(test)]
mod tests;

use std::process::ExitCode;

#[cfg(feature = "gui")]
use app::open_window;
#[cfg(feature = "measure")]
#[doc(hidden)]
pub use measure::measure;

/// Runs the command line that the process was given: a subcommand, or the window.
pub fn run() -> ExitCode {
    cli::run(open_window)
}

#[cfg(not(feature = "gui"))]
fn open_window(_: Vec<std::path::PathBuf>) -> Result<(), String> {
    Err("this Sheetwright was built without its window; `sheetwright --help` lists the subcommands".to_owned())
}

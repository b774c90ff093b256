//! Runs the real program: its subcommands, all that it ships, and PDFs read back with poppler and qpdf.

mod bulk;
mod commands;
mod content;
mod faults;
mod formats;
mod forms;
mod importing;
mod limits;
mod pages;
mod reach;
mod sample_form;
mod saving;
mod setup;
mod shipped;
mod support;
mod text;

//! Exports sheets with the real program, and reads the PDFs back with poppler and qpdf.

mod commands;
mod content;
mod faults;
mod formats;
mod pages;
mod shipped;
mod support;
mod text;

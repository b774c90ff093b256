//! Other programs' data coming in: conversion files, tables and fillable PDFs.
//!
//! Every source is first one tree of [`Json`](crate::model::Json). A conversion's links then carry parts of it to
//! fields, as the edits that a player would make. What no link reads is left over, and is kept.

mod cells;
mod compile;
mod datum;
mod eval;
mod file;
mod given;
mod leftovers;
mod log;
pub(crate) mod pdf;
mod rows;
mod run;
mod shelf;
mod source;
mod suggest;
pub(crate) mod table;
mod text;

pub(crate) use file::parse_conversion;
pub(crate) use run::{Converted, Made, convert};
pub(crate) use shelf::{check_conversion, find_conversion, is_conversion, recognise};
pub(crate) use source::{Imported, by_names, import, is_meant_for, read_source};
pub(crate) use suggest::{guess, rows_link, source_paths, suggest};

//! Everything that ships prints cleanly.

use std::{fs, path::Path};

use crate::support::{Desk, PAPERS, need_pdf_tools};

pub fn entries(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let wanted =
        paths.filter(|path| path.is_dir() || path.extension().is_some_and(|end| end == "json" || end == "sheet"));
    let wanted: Vec<_> = wanted.map(|path| path.display().to_string()).collect();
    assert!(!wanted.is_empty(), "{folder} is empty");
    wanted
}

#[test]
fn samples_and_blank_sheets_print_in_every_skin_with_nothing_overlapping() {
    need_pdf_tools!();
    let desk = Desk::new();
    let sheets = [entries("sample_characters"), entries("templates")].concat();
    let sheets: Vec<_> = sheets.iter().map(String::as_str).collect();
    for skin in entries("skins") {
        for (paper, size) in PAPERS {
            let pdf = desk.export(&[&sheets[..], &["--skin", &skin, "--paper", paper]].concat());
            assert_eq!(pdf.warnings, "", "{skin} on {paper}");
            pdf.assert_tidy(size);
        }
    }
}

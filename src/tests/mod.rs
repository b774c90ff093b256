//! Tests of everything below the window, driven mostly by the files in `tests/cases`.

mod amending;
mod autofill;
mod cases;
mod dice;
mod files;
pub(crate) mod forms;
mod importing;
mod incremental;
mod layers;
mod limits;
mod lists;
mod manual;
mod playing;
mod reloading;
mod renaming;
mod rewriting;
mod rooms;
mod saving;
mod scale;
mod scenarios;
mod short_ways;
mod skins;
mod spellings;
mod time;

use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use crate::{
    console::{Console, Reply},
    document::Document,
    engine::{Prop, State, Subject},
    model::Json,
};

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A folder of files that is removed with it.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn open(&self, name: &str) -> Document {
        Document::open(&self.path(name)).unwrap_or_else(|problem| panic!("{problem}"))
    }

    fn refusal(&self, name: &str) -> String {
        Document::open(&self.path(name)).err().expect("it must not open").to_string()
    }
}

fn run(document: &mut Document, line: &str) -> Reply {
    Console::new(Some(0)).line(document, line).unwrap_or_else(|problem| panic!("{line}: {problem}"))
}

fn get(document: &Document, formula: &str) -> String {
    document.state().format(&document.state().evaluate(formula), "")
}

fn content_text(state: &State) -> String {
    Json::of(&state.content()).to_text()
}

/// Every property of every place, and the status of every modifier, as lines of text.
fn everything(state: &State) -> Vec<String> {
    assert_nothing_wrong_is_overlooked(state);
    let mut lines = Vec::new();
    for place in state.places() {
        lines.extend(state.note(place).map(|note| format!("{}: {note}", state.path(place, Prop::Value))));
        for (_, prop) in state.program().properties() {
            lines.push(format!("{} = {}", state.path(place, prop), state.format(&state.property(place, prop), "")));
        }
        for prop in [Prop::Value, Prop::Active, Prop::Max] {
            let modifiers = state.explain(Subject::Cell(place, prop)).modifiers.into_iter();
            // Packages that a modifier might have chosen may linger, as they can never count.
            let modifiers = modifiers.filter(|modifier| !modifier.reason.ends_with("is not chosen"));
            lines.extend(modifiers.map(|m| {
                format!("{}: {} {} {:?} {}", state.path(place, prop), m.name, m.effect(), m.status, m.reason)
            }));
        }
    }
    lines
        .extend(state.choices().iter().map(|choice| format!("{} of {}: {:?}", choice.id, choice.owner, choice.picked)));
    lines
}

/// The quick search for faults and complaints finds what a look at every cell does.
fn assert_nothing_wrong_is_overlooked(state: &State) {
    let (faults, complaints) = (state.faults(), state.complaints());
    for place in state.places() {
        for (_, prop) in state.program().properties().filter(|(_, prop)| !prop.is_derived()) {
            if let crate::formula::Value::Error(fault) = state.property(place, prop) {
                assert!(faults.iter().any(|found| found.message() == fault.message()), "{}", state.path(place, prop));
            }
        }
    }
    let homes = state.places().into_iter().filter(|&place| state.behind(place, Prop::Problem).0 == place);
    assert_eq!(complaints, homes.flat_map(|place| state.complaints_at(place)).collect::<Vec<_>>());
}

#[track_caller]
fn assert_same_sheet(left: &State, right: &State, when: &str) {
    let (left, right) = (everything(left), everything(right));
    let difference = left.iter().zip(&right).find(|(left, right)| left != right);
    assert_eq!(difference, None, "{when}");
    assert_eq!(left.len(), right.len(), "{when}");
}

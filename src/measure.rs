//! The timings that `benches/compare.py` sets beside other programs'. Each prints one line of JSON: the median
//! seconds, and a result by which to tell that the work was done.

use std::{
    hint::black_box,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use clap::Parser;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::{
    app::Offscreen,
    console::Console,
    document::Document,
    engine::{Edit, FieldId, Prop, State},
    formula::{
        Outcome, Value,
        dice::{Odds, Roll},
    },
};

#[derive(Parser)]
enum Work {
    /// Open a sheet and read a field
    Load { file: PathBuf, read: String },
    /// Set a field to each value in turn, and read another
    Edit { file: PathBuf, field: String, read: String, values: Vec<i64> },
    /// Run each console line in turn, and read a field
    Lines { file: PathBuf, read: String, lines: Vec<String> },
    /// Set a field to each value in turn, and make the window's next frame
    Frame { file: PathBuf, field: String, read: String, values: Vec<i64> },
    /// Roll a parsed formula, keeping every die
    Roll { formula: String },
    /// The same for its total alone, as a simulation does
    Total { formula: String },
    /// Work out the exact odds of a formula
    Odds { formula: String },
    /// Open a window with nothing in it
    Empty {
        /// Draw one empty panel
        #[arg(long)]
        panel: bool,
    },
}

/// Does the work that the process's arguments name.
pub fn measure() {
    let (seconds, result) = match Work::parse() {
        Work::Load { file, read } => {
            let start = Instant::now();
            let document = open(&file);
            let result = document.state().shown(field(document.state(), &read));
            let seconds = start.elapsed().as_secs_f64();
            // Freeing it is no part of loading it.
            std::mem::forget(document);
            (seconds, result.to_string())
        }
        Work::Edit { file, field: edited, read, values } => {
            let mut document = open(&file);
            let [edited, read] = [edited, read].map(|id| field(document.state(), &id));
            document.state().shown(read);
            in_turn(&values, |&value| {
                document.apply(set(edited, value)).expect("the edit is refused");
                document.state().shown(read)
            })
        }
        Work::Lines { file, read, lines } => {
            let (mut document, mut console) = (open(&file), Console::new(Some(1)));
            let read = field(document.state(), &read);
            document.state().shown(read);
            in_turn(&lines, |line| {
                console.line(&mut document, line).unwrap_or_else(|problem| panic!("{problem}"));
                document.state().shown(read)
            })
        }
        Work::Frame { file, field: edited, read, values } => {
            let mut window = Offscreen::of(open(&file));
            let [edited, read] = [edited, read].map(|id| field(window.state(), &id));
            in_turn(&values, |&value| {
                window.apply(set(edited, value));
                black_box(window.frame());
                window.state().shown(read)
            })
        }
        Work::Roll { formula } => rolls(&formula, |dice, rng| Roll::new(dice, rng).map(|roll| roll.total)),
        Work::Total { formula } => rolls(&formula, Roll::total),
        Work::Odds { formula } => {
            let dice = parsed(&formula);
            in_turn(&[()], |()| Odds::of(&dice).and_then(|odds| odds.mean()).expect("it has no odds"))
        }
        Work::Empty { panel } => return crate::app::open_empty_window(panel),
    };
    println!("{}", json!({ "seconds": seconds, "result": result }));
}

/// Goes round the cases for a second, and at least three times. Gives the median time for a case, and the result of the first.
fn in_turn<T, R: ToString>(cases: &[T], mut work: impl FnMut(&T) -> R) -> (f64, String) {
    let (start, mut rounds, mut first) = (Instant::now(), Vec::new(), None);
    while rounds.len() < 3 || start.elapsed() < Duration::from_secs(1) {
        let round = Instant::now();
        for case in cases {
            first.get_or_insert(black_box(work(case)));
        }
        rounds.push(round.elapsed());
    }
    rounds.sort();
    (rounds[rounds.len() / 2].as_secs_f64() / cases.len() as f64, first.expect("there is no case").to_string())
}

/// The time for one, and their mean.
fn rolls(formula: &str, roll: impl Fn(&Value, &mut ChaCha8Rng) -> Outcome) -> (f64, String) {
    const BATCH: u32 = 10_000;
    let (dice, mut rng) = (parsed(formula), ChaCha8Rng::seed_from_u64(1));
    let mut total = || roll(black_box(&dice), &mut rng).and_then(|total| total.integer()).expect("it cannot be rolled");
    let (seconds, mean) = in_turn(&[()], |()| (0..BATCH).map(|_| total()).sum::<i64>() as f64 / f64::from(BATCH));
    (seconds / f64::from(BATCH), mean)
}

fn open(file: &Path) -> Document {
    Document::open(file).unwrap_or_else(|problem| panic!("{problem}"))
}

fn field(state: &State, id: &str) -> FieldId {
    state.program().find(id).unwrap_or_else(|| panic!("no field is named `{id}`"))
}

fn set(field: FieldId, value: i64) -> Edit {
    Edit::Set { place: field.into(), prop: Prop::Value, value: value.into() }
}

fn parsed(formula: &str) -> Value {
    State::default().rollable(formula).expect("it is no formula")
}

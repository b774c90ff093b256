//! Writing results and problems, and values as JSON for programs.

use std::{
    fmt::Display,
    io::{self, Write},
};

use serde_json::json;

use crate::{
    console::value_json,
    engine::State,
    formula::{Fault, dice::Roll},
    model::{Diagnostic, Location},
};

pub enum Failure {
    Input(Diagnostic),
    /// The input is at fault, and the user has been told how.
    Reported,
    /// Whoever reads the output has seen enough, as `head` does.
    OutputClosed,
}

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Self::Input(problem)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Input(fault.into())
    }
}

pub fn say(line: impl Display) -> Result<(), Failure> {
    writeln!(io::stdout(), "{line}").map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::OutputClosed,
        _ => Diagnostic::error(&Location::default(), format!("cannot write the output: {error}")).into(),
    })
}

pub fn report(problem: &Diagnostic) {
    // With standard error gone too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", problem.render());
}

/// `dice` is what each kept die shows; `terms` tells all, the dropped and rerolled too.
pub fn roll_json(state: &State, roll: &Roll) -> serde_json::Value {
    let kept: Vec<i64> = roll.kept().collect();
    let terms = roll.terms.iter().map(
        |term| json!({ "term": term.term.to_string(), "label": term.label, "total": term.total, "dice": term.dice }),
    );
    json!({ "total": value_json(state, &roll.total), "dice": kept, "terms": terms.collect::<Vec<_>>() })
}

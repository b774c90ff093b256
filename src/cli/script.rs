//! `run`: console lines from a script or standard input.

use std::{
    io::{self, BufRead, IsTerminal, Read},
    path::Path,
};

use super::{
    Options,
    output::{Failure, report, roll_json, say},
};
use crate::{
    bundle::read_file,
    console::{Console, Reply, show, split_lines, value_json},
    document::Document,
    formula::dice::Odds,
    model::{Diagnostic, Location},
};

const STANDARD_INPUT: &str = "standard input";

pub fn run(file: &Path, script: Option<&Path>, options: Options) -> Result<(), Failure> {
    let (mut document, mut console) = (Document::open_anyway(file)?, Console::new(options.seed));
    document.file_problems().for_each(report);
    let script = script.filter(|script| *script != Path::new("-"));
    let name = script.map_or(STANDARD_INPUT.to_owned(), |script| script.display().to_string());
    // A person at a terminal gets another try; a script stops at its first fault.
    let is_typed = script.is_none() && io::stdin().is_terminal();
    // Without its template a character can still be edited and saved, but no value of it is to be trusted.
    let mut failed = document.template_problem().is_some();
    for (number, line) in (1..).zip(lines(script)?) {
        let reply = console.numbered_line(&mut document, &line?, &name, number);
        let state = document.state();
        let said = match reply {
            Ok(Reply::Value(value)) if options.json => say(value_json(state, &value)),
            Ok(Reply::Value(value)) => say(show(state, &value)),
            Ok(Reply::Roll(roll)) if options.json => say(roll_json(state, &roll)),
            Ok(Reply::Roll(roll)) => say(roll),
            Ok(Reply::Odds(formula)) => match Odds::of(&formula) {
                Ok(_) if options.json => Ok(()),
                Ok(odds) => super::dice::chart(&odds),
                Err(fault) => Err(Diagnostic::from_fault(&Location::file(format!("{name}:{number}")), &fault).into()),
            },
            Ok(Reply::Played(messages)) if !options.json => messages.iter().try_for_each(say),
            Ok(Reply::Done(what)) if is_typed && !options.json => say(what),
            Ok(Reply::Done(_) | Reply::Played(_) | Reply::Nothing) => Ok(()),
            Err(problem) => Err(problem.into()),
        };
        match said {
            // A script goes on though nobody reads, as it may end by saving.
            Ok(()) | Err(Failure::OutputClosed) => {}
            Err(Failure::Input(problem)) if is_typed => (failed, ()) = (true, report(&problem)),
            Err(failure) => return Err(failure),
        }
    }
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

type Lines = Box<dyn Iterator<Item = Result<String, Diagnostic>>>;

/// Standard input is answered line by line, so that a program can hold a conversation.
fn lines(script: Option<&Path>) -> Result<Lines, Diagnostic> {
    let unreadable =
        |error: io::Error| Diagnostic::error(&Location::file(STANDARD_INPUT), format!("cannot read it: {error}"));
    let bytes = match script {
        Some(script) => read_file(script)?,
        None => {
            let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
            // UTF-16 cannot be cut at a newline byte.
            if !input.fill_buf().map_err(unreadable)?.iter().take(2).any(|byte| matches!(byte, 0 | 0xFE | 0xFF)) {
                return Ok(Box::new(input.split(b'\n').flat_map(move |line| match line {
                    Ok(line) => split_lines(&line).into_iter().map(Ok).collect(),
                    Err(error) => vec![Err(unreadable(error))],
                })));
            }
            input.read_to_end(&mut bytes).map_err(unreadable)?;
            bytes
        }
    };
    Ok(Box::new(split_lines(&bytes).into_iter().map(Ok)))
}

//! Console lines, the same in `run`, in a template's tests and in the window.

mod actions;
mod edits;
mod line;
mod lists;
mod remote;
mod time;

use std::{path::Path, sync::Arc};

pub(crate) use edits::setting;
use edits::{add, remove, set};
pub(crate) use line::Line;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::{
    bundle::{Loaded, Reach, blame, decode},
    document::Document,
    engine::State,
    formula::{Fault, Outcome, Value, dice::Roll, did_you_mean},
    limits::DEEPEST_LINE,
    model::{Diagnostic, Location, Source},
    play::{Message, Request},
};

const USAGES: [&str; 13] = [
    "set PATH VALUE",
    "get FORMULA",
    "add LIST ENTRY",
    "remove LIST[ROW]",
    "roll FORMULA",
    "odds FORMULA",
    "expect FORMULA",
    "undo",
    "redo",
    "save FILE",
    "lock PASSWORD",
    "unlock PASSWORD",
    "do ACTION ANSWER...",
];

/// Holds the dice, and any actors that have joined. A seed gives the same rolls on every platform.
pub(crate) struct Console {
    rng: ChaCha8Rng,
    guests: time::Guests,
    /// The messages of the last line that did something.
    said: Vec<String>,
    /// Its lines come from another program, and must touch no file.
    is_remote: bool,
    /// The files that its lines may read. Unless that is any, they write none.
    reach: Reach,
    /// How many lines are being run, one inside the other.
    depth: usize,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Reply {
    /// A blank line, a comment, or an expectation that holds.
    Nothing,
    /// What was done, in words.
    Done(String),
    /// It may be an error, which does not stop a script.
    Value(Value),
    Roll(Roll),
    /// The formula whose odds are wanted. They may take a while, so whoever shows them works them out.
    Odds(Value),
    /// What an action rolled and said.
    Played(Vec<Message>),
}

/// A stretch of the line being run, so that a fault can be marked in it.
#[derive(Clone, Copy)]
struct Words<'a> {
    source: &'a Arc<Source>,
    start: usize,
    end: usize,
}

impl<'a> Words<'a> {
    fn text(self) -> &'a str {
        &self.source.text[self.start..self.end]
    }

    fn trimmed(self) -> Self {
        let start = self.end - self.text().trim_start().len();
        Self { start, end: start + self.text().trim().len(), ..self }
    }

    /// The first word and the rest. Spaces between brackets do not end a word.
    fn split(self) -> (Self, Self) {
        let mut in_brackets = false;
        let length = self.text().find(|c: char| {
            in_brackets = (in_brackets || c == '[') && c != ']';
            c.is_whitespace() && !in_brackets
        });
        let middle = length.map_or(self.end, |length| self.start + length);
        (Self { end: middle, ..self }, Self { start: middle, ..self }.trimmed())
    }

    fn at(self) -> Location {
        Location::new(self.source, self.start..self.end)
    }

    fn blame<T>(self, outcome: Outcome<T>) -> Loaded<T> {
        blame(&self.at(), outcome)
    }
}

impl Console {
    pub fn new(seed: Option<u64>) -> Self {
        let rng = ChaCha8Rng::seed_from_u64(seed.unwrap_or_else(rand::random));
        Self { rng, guests: Default::default(), said: Vec::new(), is_remote: false, reach: Reach::Anywhere, depth: 0 }
    }

    /// One that refuses the lines that read or write files.
    pub fn remote(seed: Option<u64>) -> Self {
        Self { is_remote: true, ..Self::within(Reach::Nowhere, seed) }
    }

    /// One for the tests of a template, which may come from anyone.
    pub fn within(reach: Reach, seed: Option<u64>) -> Self {
        Self { reach, ..Self::new(seed) }
    }

    pub fn roll(&mut self, formula: &Value) -> Outcome<Roll> {
        Roll::new(formula, &mut self.rng)
    }

    /// Runs one line that stands alone.
    pub fn line(&mut self, document: &mut Document, text: &str) -> Loaded<Reply> {
        self.numbered_line(document, text, "console", 1)
    }

    /// Runs one line of a script; an error names the script and the line.
    pub fn numbered_line(&mut self, document: &mut Document, text: &str, script: &str, number: usize) -> Loaded<Reply> {
        let source = Arc::new(Source { name: script.to_owned(), text: text.to_owned(), first_line: number });
        let line = Words { source: &source, start: 0, end: text.len() }.trimmed();
        self.speak(document, line)
    }

    fn run(&mut self, document: &mut Document, line: Words) -> Loaded<Reply> {
        if self.depth > DEEPEST_LINE {
            return Err(Diagnostic::error(&line.at(), format!("lines nest at most {DEEPEST_LINE} deep")));
        }
        self.depth += 1;
        let reply = self.carry_out(document, line);
        self.depth -= 1;
        // A file that is out of reach is a fault of the line that names it.
        reply.map_err(|problem| match self.reach != Reach::Anywhere && !problem.at.is_somewhere() {
            true => Diagnostic { at: line.at(), ..problem },
            false => problem,
        })
    }

    fn carry_out(&mut self, document: &mut Document, line: Words) -> Loaded<Reply> {
        if line.text().is_empty() || line.text().starts_with('#') {
            return Ok(Reply::Nothing);
        }
        if self.is_remote {
            remote::check(document.state(), line)?;
        }
        if let Some(reply) = lists::run(document, line, &self.reach) {
            return reply;
        }
        let (verb, rest) = line.split();
        let usages = USAGES.into_iter().chain(time::USAGES);
        let verbs = usages.clone().filter_map(|usage| usage.split(' ').next());
        let Some((name, usage)) = verbs.clone().zip(usages).find(|(name, _)| name.eq_ignore_ascii_case(verb.text()))
        else {
            let error = Diagnostic::error(&verb.at(), format!("no command is named `{}`", verb.text()));
            let verbs = verbs.chain(lists::verbs());
            let all = verbs.clone().collect::<Vec<_>>().join(", ");
            return Err(error.hint(format!("the commands are {all}")).maybe_hint(did_you_mean(verb.text(), verbs)));
        };
        check_length(line, name, usage)?;
        match name {
            "get" => return Ok(Reply::Value(self.guests.evaluate(document, rest.text()))),
            "expect" => return self.expect_words(document, rest).unwrap_or_else(|| self.expect(document, rest)),
            _ => {}
        }
        let here = |problem: Diagnostic| Diagnostic::error(&verb.at(), problem.message).maybe_hint(problem.hint);
        match name {
            // No place is given for these, since a report would show the line with its password.
            "lock" => return document.lock(rest.text()).map(|()| Reply::Done("Locked".to_owned())),
            "unlock" => return document.unlock(rest.text()).map(|()| Reply::Done("Unlocked".to_owned())),
            "roll" | "odds" | "save" => {}
            _ => document.check_unlocked().map_err(here)?,
        }
        let state = document.state();
        let nothing_to = || Diagnostic::error(&line.at(), format!("there is nothing to {name}"));
        let edit = match name {
            "roll" => {
                return rest
                    .blame(state.rollable(rest.text()).and_then(|formula| self.roll(&formula)))
                    .map(Reply::Roll);
            }
            "odds" => return rest.blame(state.rollable(rest.text())).map(Reply::Odds),
            "undo" => return document.undo().map(|what| Reply::Done(format!("Undo: {what}"))).ok_or_else(nothing_to),
            "redo" => return document.redo().map(|what| Reply::Done(format!("Redo: {what}"))).ok_or_else(nothing_to),
            "save" if self.reach != Reach::Anywhere => {
                let error = Diagnostic::error(&line.at(), "a template's test cannot write files");
                return Err(error.hint("run the script with `sheetwright run` if you trust it"));
            }
            "save" => return save(document, rest.text()),
            "set" => set(state, rest, &self.reach)?,
            "add" => add(state, rest)?,
            "remove" => remove(state, rest)?,
            "do" => return self.act(document, rest),
            _ => return self.stage(document, name, rest),
        };
        self.request(document, Request::Edit(edit), rest)
    }

    fn expect(&mut self, document: &mut Document, formula: Words) -> Loaded<Reply> {
        let value = formula.blame(self.guests.evaluate(document, formula.text()).checked())?;
        if value.is_dice() {
            let fault = Fault::new("an expectation cannot depend on a roll")
                .hint("compare dice as text: text(damage) == '1d8+3'");
            return formula.blame(Err(fault));
        }
        if value.truthy() {
            return Ok(Reply::Nothing);
        }
        let left = formula.text().split_once(['=', '<', '>', '!']).map(|(left, _)| left.trim());
        let found = left.and_then(|left| {
            let value = self.guests.evaluate(document, left).checked().ok()?;
            Some(format!("`{left}` is {}", show(document.state(), &value)))
        });
        Err(Diagnostic::error(&formula.at(), "this expectation does not hold").maybe_hint(found))
    }
}

fn check_length(line: Words, name: &str, usage: &str) -> Loaded<()> {
    let rest = line.split().1;
    let is_short = match name {
        "set" | "add" => rest.split().1.text().is_empty(),
        "save" => false,
        _ => rest.text().is_empty() == usage.contains(' '),
    };
    if is_short {
        return Err(
            Diagnostic::error(&line.at(), format!("`{name}` is not written so")).hint(format!("write `{usage}`"))
        );
    }
    Ok(())
}

fn save(document: &mut Document, file: &str) -> Loaded<Reply> {
    if file.is_empty() && document.path().is_none() {
        return Err(Diagnostic::error(&Location::default(), "this character has no file yet").hint("write `save FILE`"));
    }
    let path = document.path().filter(|_| file.is_empty()).unwrap_or(Path::new(file.trim_matches('"'))).to_owned();
    document.save(&path)?;
    Ok(Reply::Done(format!("Saved {}", path.display())))
}

/// A script's lines, in any encoding and with any system's line ends.
pub(crate) fn split_lines(script: &[u8]) -> Vec<String> {
    let text = decode(script).replace("\r\n", "\n");
    text.strip_suffix('\r').unwrap_or(&text).split(['\n', '\r']).map(str::to_owned).collect()
}

/// A value as `get` prints it for people.
pub(crate) fn show(state: &State, value: &Value) -> String {
    if value.is_blank() { "(blank)".to_owned() } else { state.format(value, "") }
}

/// A value as `get` prints it for programs.
pub(crate) fn value_json(state: &State, value: &Value) -> serde_json::Value {
    match value {
        Value::Blank => json!(null),
        Value::Number(number) => number.to_integer().map_or_else(|| json!(number.to_f64()), |whole| json!(whole)),
        Value::Bool(yes) => json!(yes),
        Value::List(items) => items.iter().map(|item| value_json(state, item)).collect(),
        Value::Row(row) => json!(state.row(*row).id),
        Value::Error(fault) => json!({ "error": fault.to_string() }),
        Value::Text(_) | Value::Date(_) | Value::Dice(_) => json!(value.to_string()),
    }
}

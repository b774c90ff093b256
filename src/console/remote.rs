//! Which lines another program may send: none that reads or writes a file.

use super::{Words, actions::Answers};
use crate::{
    bundle::Loaded,
    engine::{Address, Prop, State},
    formula::did_you_mean,
    model::{Diagnostic, FieldKind},
};

/// A new command is refused until it is listed here.
const VERBS: [&str; 28] = [
    "get",
    "set",
    "add",
    "remove",
    "do",
    "use",
    "roll",
    "odds",
    "wait",
    "undo",
    "redo",
    "expect",
    "send",
    "join",
    "leave",
    "as",
    "place",
    "go",
    "sort",
    "move",
    "configuration",
    "copy",
    "paste",
    "browse",
    "note",
    "find",
    "search",
    "library",
];

pub(super) fn check(state: &State, line: Words) -> Loaded<()> {
    let (verb, rest) = line.split();
    let (first, value) = rest.split();
    let field = match state.address(first.text()) {
        Ok(Address::Cell(place, Prop::Value)) => Some(&state.program()[state.behind(place, Prop::Value).0.field]),
        _ => None,
    };
    let needs_file = match &*verb.text().to_ascii_lowercase() {
        "save" => true,
        "library" => !first.text().eq_ignore_ascii_case("list"),
        "join" => Answers::new(rest.text()).0.len() > 1,
        "set" => field.is_some_and(|field| field.kind == FieldKind::Media) && value.text() != "null",
        // A linked row names the file that it is read from.
        "add" | "paste" => field.is_some_and(|field| field.linked),
        word if VERBS.contains(&word) => false,
        word => {
            let error = Diagnostic::error(&verb.at(), format!("a client has no command named `{}`", verb.text()));
            return Err(error
                .hint(format!("the commands are {}", VERBS.join(", ")))
                .maybe_hint(did_you_mean(word, VERBS)));
        }
    };
    if needs_file {
        let error = Diagnostic::error(&line.at(), "a client cannot read or write files");
        return Err(error.hint("do that in the window, or with `sheetwright run`"));
    }
    Ok(())
}

//! What each fuzz target does with its bytes. The product's rooms are compiled in by path, so that they stay private.

#[path = "../../src/bundle/mod.rs"]
mod bundle;
#[path = "../../src/console/mod.rs"]
mod console;
#[path = "../../src/document/mod.rs"]
mod document;
#[path = "../../src/engine/mod.rs"]
mod engine;
#[path = "../../src/formula/mod.rs"]
mod formula;
#[path = "../../src/limits.rs"]
mod limits;
#[path = "../../src/model/mod.rs"]
mod model;
#[path = "../../src/play/mod.rs"]
mod play;

/// Without the readers of PDFs and tables.
#[path = "../../src/import"]
mod import {
    mod cells;
    mod compile;
    mod datum;
    mod eval;
    pub mod file;
    mod given;
    mod leftovers;
    mod log;
    mod rows;
    pub mod run;
    mod text;
}

/// Without the sockets.
#[path = "../../src/serve"]
mod serve {
    pub mod telnet;
    pub mod text;
}

use std::{hint::black_box, path::Path, sync::Arc};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{
    bundle::{Reach, decode, parse_source},
    console::{Console, Reply, show, split_lines},
    document::Document,
    formula::{
        Value,
        dice::{Odds, Roll},
        tokens,
    },
    model::{Diagnostic, Json, RuleLine, Source},
    serve::{telnet, text},
};

/// Far fewer than the product allows, so that most of the time goes to new inputs.
const ODDS_STEPS: u64 = 200_000;

thread_local! {
    static SHEETS: [Document; 2] = ["everything", "time"].map(|name| {
        Document::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
    });
    static PLAYED: Document = SHEETS.with(|[everything, _]| {
        let (mut document, mut console) = (everything.blank_copy(), Console::within(Reach::Nowhere, Some(0)));
        for line in include_str!("../rows.txt").lines() {
            console.line(&mut document, line).unwrap();
        }
        document
    });
}

fn report(problem: Diagnostic) {
    black_box((problem.render(), problem.to_string()));
}

fn roll(formula: &Value) {
    black_box(Roll::new(formula, &mut ChaCha8Rng::seed_from_u64(0)).map(|roll| roll.to_string()).ok());
    black_box(Odds::within(formula, ODDS_STEPS).ok());
}

/// A formula is split into tokens, worked out on a sheet, printed, rolled and given odds.
pub fn formula(data: &[u8]) {
    let Ok(text) = str::from_utf8(data) else { return };
    tokens(text).for_each(|token| assert!(text.get(token.bytes).is_some()));
    PLAYED.with(|document| match document.state().evaluate(text) {
        Value::Error(fault) => report(fault.into()),
        value => {
            black_box(show(document.state(), &value));
            roll(&value);
        }
    });
}

/// A modifier's line must read back the same once it is printed.
pub fn modifier(data: &[u8]) {
    let Ok(text) = str::from_utf8(data) else { return };
    match RuleLine::parse(text) {
        Ok(line) => {
            let printed = line.to_string();
            let again = RuleLine::parse(&printed).unwrap_or_else(|problem| panic!("{printed:?}: {problem}"));
            assert_eq!(again.to_string(), printed);
        }
        Err(problem) => report(problem),
    }
}

/// A script is run on a blank sheet, with no file in reach. A first line of `#` picks the sheet that has a clock.
pub fn console(data: &[u8]) {
    let mut document = SHEETS.with(|sheets| sheets[usize::from(data.starts_with(b"#"))].blank_copy());
    let mut console = Console::within(Reach::Nowhere, Some(0));
    for line in split_lines(data) {
        match console.line(&mut document, &line) {
            Ok(Reply::Value(value)) => drop(black_box(show(document.state(), &value))),
            Ok(Reply::Odds(formula)) => roll(&formula),
            Ok(Reply::Played(messages)) => messages.iter().for_each(|it| drop(black_box(it.to_string()))),
            Ok(_) => {}
            Err(problem) => report(problem),
        }
    }
    black_box(Json::of(&document.state().content()).to_text());
}

/// A conversion file, a form feed, and the source that it is applied to.
pub fn conversion(data: &[u8]) {
    let mut parts = data.splitn(2, |&byte| byte == b'\x0c');
    let (file, source) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let convert = || {
        let conversion = import::file::parse_conversion("conversion", file, &mut Vec::new())?;
        let source = parse_source(&Arc::new(Source::new("source", decode(source))), &mut Vec::new())?;
        SHEETS.with(|[everything, _]| import::run::convert(&conversion, &source, everything.state()))
    };
    convert().map_or_else(report, |converted| converted.log.into_iter().for_each(report));
}

/// A client's bytes. What they hold must survive being sent again, and no control code may reach a terminal.
pub fn telnet(data: &[u8]) {
    let events = |bytes: &mut dyn Iterator<Item = u8>| {
        let mut parser = telnet::Parser::default();
        bytes.filter_map(|byte| parser.push(byte)).collect::<Vec<_>>()
    };
    for event in events(&mut data.iter().copied()) {
        let again = match &event {
            telnet::Event::Line(line) => {
                assert!(!text::typed(line).contains(char::is_control));
                let shown = String::from_utf8_lossy(line);
                assert!(!text::plain(&shown).contains('\x1b'));
                black_box(text::coloured(&shown));
                events(&mut telnet::escaped(line).chain(*b"\r\n"))
            }
            telnet::Event::Message(option, data) => events(&mut telnet::message(*option, data)),
            telnet::Event::Option(verb, option) => events(&mut telnet::option(*verb, *option).into_iter()),
            telnet::Event::Overlong => continue,
        };
        assert_eq!(again, [event]);
    }
}

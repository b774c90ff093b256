//! The conversation with one client: its options, its GMCP messages and its lines.

use std::fmt;

use serde_json::Value as Json;

use super::{
    gauges::Gauges,
    port::Link,
    telnet::{self, END_RECORD, Event, GMCP, GO_AHEAD, IAC, LONGEST, Parser, RECORDS, Verb},
    text,
};
use crate::{
    console::{Console, Reply, show},
    document::Document,
    formula::dice::Odds,
    model::{Diagnostic, Location, first_words},
};

const HELP: &str = "Type console lines: get FORMULA, set PATH VALUE, do ACTION, use ABILITY, roll DICE, wait N, undo and more.\n\
    `quit` closes the connection.";
/// The first byte of a TLS handshake, with which an `https` request opens.
const HANDSHAKE: u8 = 0x16;

#[derive(Clone, Copy, PartialEq)]
pub enum Parting {
    Left,
    Behind,
    Browser,
}

impl fmt::Display for Parting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Left => "has left",
            Self::Behind => "was dropped: it does not read what it is sent",
            Self::Browser => "was dropped: it opened like a web request",
        })
    }
}

pub enum Heard {
    Nothing,
    /// There is an answer to send, and perhaps the sheet has changed.
    Something,
    /// The name and version of the client's program.
    Hello(String),
}

/// Where one of our telnet options stands.
#[derive(Clone, Copy, PartialEq)]
enum Offer {
    Made,
    On,
    Off,
}

pub struct Client {
    pub id: u64,
    link: Link,
    console: Console,
    parser: Parser,
    gmcp: Offer,
    records: Offer,
    /// Unless `Core.Supports` has said otherwise.
    wants_vitals: bool,
    has_typed: bool,
    /// The vitals that it was last sent.
    vitals: Option<String>,
    /// The prompt at which its cursor stands, if it does.
    prompt: Option<String>,
    unsent: Vec<u8>,
    parting: Option<Parting>,
}

impl Client {
    pub fn new(id: u64, link: Link, console: Console, title: &str) -> Self {
        let mut client = Self {
            id,
            link,
            console,
            parser: Parser::default(),
            gmcp: Offer::Made,
            records: Offer::Made,
            wants_vitals: true,
            has_typed: false,
            vitals: None,
            prompt: None,
            unsent: [GMCP, RECORDS].map(|option| telnet::option(Verb::Will, option)).concat(),
            parting: None,
        };
        client.say(&format!("Sheetwright serves {title}. Type `help` for what you can do."));
        client
    }

    pub fn parting(&self) -> Option<Parting> {
        self.parting
    }

    pub fn part(&mut self, why: Parting) {
        self.parting.get_or_insert(why);
    }

    /// On lines of their own. They go out with the next [`Self::show`].
    pub fn say(&mut self, words: &str) {
        self.write(&format!("{words}\n"));
    }

    fn write(&mut self, words: &str) {
        if self.prompt.take().is_some() {
            self.unsent.extend(b"\r\n");
        }
        self.unsent.extend(telnet::escaped(text::coloured(words).as_bytes()));
    }

    /// Sends what was said, then the vitals and the prompt unless it has them as they are.
    pub fn show(&mut self, gauges: &Gauges) {
        if self.parting.is_some() {
            return;
        }
        if self.gmcp == Offer::On && self.wants_vitals && self.vitals.as_ref() != Some(&gauges.vitals) {
            self.unsent.extend(telnet::message(GMCP, format!("Char.Vitals {}", gauges.vitals).as_bytes()));
            self.vitals = Some(gauges.vitals.clone());
        }
        if self.prompt.as_ref() != Some(&gauges.prompt) {
            self.write(&gauges.prompt);
            self.unsent.extend([IAC, if self.records == Offer::On { END_RECORD } else { GO_AHEAD }]);
            self.prompt = Some(gauges.prompt.clone());
        }
        if !self.unsent.is_empty() && !self.link.send(std::mem::take(&mut self.unsent)) {
            self.part(Parting::Behind);
        }
    }

    pub fn hear(&mut self, byte: u8, document: &mut Document) -> Heard {
        let Some(event) = self.parser.push(byte) else { return Heard::Nothing };
        match event {
            Event::Option(verb, option) => self.negotiate(verb, option),
            Event::Message(GMCP, data) if self.gmcp == Offer::On => return self.message(&text::typed(&data)),
            Event::Message(..) => {}
            // Any web page can make a browser post lines to this port.
            Event::Line(line) if !self.has_typed && opens_web_request(&line) => self.part(Parting::Browser),
            Event::Overlong if !self.has_typed => self.part(Parting::Browser),
            Event::Overlong => self.say(&format!("A line has at most {LONGEST} bytes.")),
            Event::Line(line) => self.line(text::typed(&line).trim(), document),
        }
        Heard::Something
    }

    /// Only a wish for a change is answered, so that no two parties can echo each other for ever.
    fn negotiate(&mut self, verb: Verb, option: u8) {
        let offer = match option {
            GMCP => Some(&mut self.gmcp),
            RECORDS => Some(&mut self.records),
            _ => None,
        };
        let answer = match (verb, offer) {
            (Verb::Do, Some(offer)) => (std::mem::replace(offer, Offer::On) == Offer::Off).then_some(Verb::Will),
            (Verb::Dont, Some(offer)) => (std::mem::replace(offer, Offer::Off) == Offer::On).then_some(Verb::Wont),
            (Verb::Do, None) => Some(Verb::Wont),
            (Verb::Will, _) => Some(Verb::Dont),
            (Verb::Dont | Verb::Wont, _) => None,
        };
        self.unsent.extend(answer.into_iter().flat_map(|verb| telnet::option(verb, option)));
        self.vitals.take_if(|_| self.gmcp == Offer::Off);
    }

    fn message(&mut self, message: &str) -> Heard {
        let (name, data) = message.split_once(' ').unwrap_or((message, ""));
        let data: Json = serde_json::from_str(data).unwrap_or_default();
        let mut modules = data.as_array().into_iter().flatten().filter_map(|entry| entry.as_str()?.split(' ').next());
        let names_vitals = modules.any(|module| matches!(&*module.to_lowercase(), "char" | "char.vitals"));
        match &*name.to_lowercase() {
            "core.hello" => {
                let members = data.as_object().into_iter().flatten();
                let words: Vec<_> = members.filter_map(|(_, value)| value.as_str()).collect();
                let name = first_words(&text::typed(words.join(" ").as_bytes()), 60);
                return if name.is_empty() { Heard::Nothing } else { Heard::Hello(name) };
            }
            "core.ping" => self.unsent.extend(telnet::message(GMCP, b"Core.Ping")),
            "core.supports.set" if data.is_array() => self.wants_vitals = names_vitals,
            "core.supports.add" => self.wants_vitals |= names_vitals,
            "core.supports.remove" => self.wants_vitals &= !names_vitals,
            _ => {}
        }
        self.vitals.take_if(|_| !self.wants_vitals);
        Heard::Something
    }

    fn line(&mut self, line: &str, document: &mut Document) {
        // Its own Enter has moved the cursor on.
        self.prompt = None;
        self.has_typed |= !line.is_empty();
        if line.eq_ignore_ascii_case("quit") {
            return self.part(Parting::Left);
        } else if line.eq_ignore_ascii_case("help") {
            return self.say(HELP);
        }
        match self.console.line(document, line) {
            Ok(Reply::Nothing) => {}
            Ok(Reply::Done(what)) => self.say(&what),
            Ok(Reply::Value(value)) => self.say(&show(document.state(), &value)),
            Ok(Reply::Roll(roll)) => self.say(&roll.to_string()),
            Ok(Reply::Played(messages)) => messages.iter().for_each(|message| self.say(&message.to_string())),
            Ok(Reply::Odds(formula)) => match Odds::of(&formula) {
                Ok(Odds { outcomes }) => {
                    outcomes.iter().for_each(|(value, chance)| self.say(&format!("{value}: {:.3}%", chance * 100.0)));
                }
                Err(fault) => self.say(&format!("error: {fault}")),
            },
            Err(problem) => self.say(&format!("error: {}", Diagnostic { at: Location::default(), ..problem })),
        }
    }
}

fn opens_web_request(line: &[u8]) -> bool {
    let text = text::typed(line);
    let words: Vec<_> = text.split_whitespace().collect();
    line.first() == Some(&HANDSHAKE)
        || matches!(words[..], [_, _, version] if version.starts_with("HTTP/"))
        || matches!(words[..], ["GET", path] if path.starts_with('/'))
}

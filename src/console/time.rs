//! The lines that let time pass, use abilities, and stage several actors.

use super::{Console, Reply, Words, actions::Answers};
use crate::{
    bundle::{Loaded, shipped},
    document::{Document, Seat},
    engine::{Edit, Point, State, not_among},
    formula::{Fault, Num, Outcome, Value, fold, same_text},
    model::Diagnostic,
    play::{Actions, Request, Target, Troupe, name_of},
};

pub(super) const USAGES: [&str; 8] = [
    "wait N",
    "use ABILITY [on NAME | at X Y] [ANSWER...]",
    "send EVENT [to NAME] [VALUE=FORMULA...]",
    "join NAME [FILE]",
    "leave NAME",
    "as NAME[: LINE]",
    "place X Y",
    "go X Y | go NAME [within N] | go nowhere",
];

/// The actors beside the document that lines are run on. That one is actor 0.
#[derive(Default)]
pub(super) struct Guests {
    all: Vec<(String, Document)>,
    /// The actor that lines go to.
    speaker: usize,
    /// While a line runs for a guest, its document has changed places with the first.
    seated: usize,
}

fn number(state: &State, word: &str) -> Outcome<Num> {
    state.evaluate(word).checked()?.number()
}

fn point(state: &State, words: &mut Answers) -> Outcome<Point> {
    let mut next =
        || words.take(1, |word| number(state, word)).unwrap_or_else(|| Err(Fault::new("a point is two numbers")));
    Ok(Point { x: next()?, y: next()? })
}

impl Guests {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// All actors in their order, and which of them the document is.
    pub fn seats<'a>(&'a mut self, document: &'a mut Document) -> (Vec<Seat<'a>>, usize) {
        let guests = self.all.iter_mut().map(|(name, document)| (name.clone(), document));
        let mut seats: Vec<Seat> = [(String::new(), document)].into_iter().chain(guests).collect();
        if let Ok([first, seated]) = seats.get_disjoint_mut([0, self.seated]) {
            std::mem::swap(&mut first.1, &mut seated.1);
        }
        seats[0].0 = name_of(seats[0].1.state());
        (seats, self.seated)
    }

    pub fn gather<T>(&mut self, document: &mut Document, work: impl FnOnce(&mut Troupe, usize) -> T) -> T {
        let (mut seats, actor) = self.seats(document);
        Document::gather(&mut seats, |troupe| work(troupe, actor))
    }

    fn names(&mut self, document: &mut Document) -> Vec<String> {
        self.seats(document).0.into_iter().map(|(name, _)| name).collect()
    }

    fn seat(&mut self, document: &mut Document, actor: usize) {
        for guest in [self.seated, actor].into_iter().filter_map(|actor| actor.checked_sub(1)) {
            std::mem::swap(document, &mut self.all[guest].1);
        }
        self.seated = actor;
    }

    /// Among others, a formula can read them as a step's does.
    pub fn evaluate(&mut self, document: &mut Document, formula: &str) -> Value {
        if self.is_empty() {
            return document.state().evaluate(formula);
        }
        self.gather(document, |troupe, actor| troupe.value(actor, &troupe.compile(actor, formula)?)).into()
    }
}

fn find(names: &[String], name: &str) -> Outcome<usize> {
    let found = names.iter().position(|known| same_text(known, name));
    found.ok_or_else(|| not_among(name, "actors", names.iter().map(String::as_str)))
}

impl Console {
    /// Runs a line for the actor that lines go to.
    pub(super) fn speak(&mut self, document: &mut Document, line: Words) -> Loaded<Reply> {
        self.line_for(self.guests.speaker, document, line)
    }

    fn line_for(&mut self, actor: usize, document: &mut Document, line: Words) -> Loaded<Reply> {
        let before = self.guests.seated;
        self.guests.seat(document, actor);
        let reply = self.run(document, line).map(|reply| match reply {
            // Whoever shows the value has the first sheet at hand, on which a guest's rows mean nothing.
            Reply::Value(value) if self.guests.seated != before => Reply::Value(document.state().portable(value)),
            reply => reply,
        });
        self.guests.seat(document, if before <= self.guests.all.len() { before } else { 0 });
        if !self.guests.is_empty() {
            self.guests.gather(document, |_, _| ());
        }
        reply
    }

    /// `verb` is the first word of one of [`USAGES`].
    pub(super) fn stage(&mut self, document: &mut Document, verb: &str, rest: Words) -> Loaded<Reply> {
        let (names, mut words) = (self.guests.names(document), Answers::new(rest.text()));
        let request = match verb {
            "join" => return self.join(document, &names, words, rest),
            "leave" => return self.leave(document, &names, rest),
            "as" => return self.act_as(document, &names, rest),
            _ => rest.blame(request(document.state(), document.actions(), &names, verb, rest, &mut words))?,
        };
        self.answer(document, request, words, rest)
    }

    fn join(&mut self, document: &mut Document, names: &[String], words: Answers, rest: Words) -> Loaded<Reply> {
        let (name, file) = match &words.0[..] {
            [name] => (name, None),
            [name, file] => (name, Some(file)),
            _ => return rest.blame(Err(Fault::new("a name or a file with spaces needs quotes"))),
        };
        if name.trim().is_empty() || find(names, name).is_ok() {
            return rest.blame(Err(Fault::new(format!("`{name}` cannot be a new actor's name"))));
        }
        let mut guest = match file {
            Some(id) if shipped::has_template(id) => Document::open_within(id.as_ref(), &self.reach)?,
            Some(file) => Document::open_within(&self.reach.typed(file)?, &self.reach)?,
            None => document.blank_copy(),
        };
        let program = guest.state().program().clone();
        if let Some(field) = program.name_field() {
            guest
                .apply(Edit::set(field, name.as_str()))
                .map_err(|refusal| Diagnostic::error(&rest.at(), refusal.to_string()))?;
        }
        self.guests.all.push((name.clone(), guest));
        Ok(Reply::Done(format!("{name} joins")))
    }

    fn leave(&mut self, document: &mut Document, names: &[String], name: Words) -> Loaded<Reply> {
        let actor = name.blame(find(names, name.text().trim_matches('"')))?;
        let guest = name.blame(actor.checked_sub(1).ok_or_else(|| Fault::new("the first sheet cannot leave")))?;
        self.guests.seat(document, 0);
        let (name, _) = self.guests.all.remove(guest);
        self.guests.seats(document).0.into_iter().for_each(|(_, staying)| staying.part_from(&name));
        let speaker = self.guests.speaker;
        self.guests.speaker = if speaker == actor { 0 } else { speaker - usize::from(speaker > actor) };
        Ok(Reply::Done(format!("{name} leaves")))
    }

    fn act_as(&mut self, document: &mut Document, names: &[String], words: Words) -> Loaded<Reply> {
        let colon = words.text().find(':').map(|at| words.start + at);
        let name = Words { end: colon.unwrap_or(words.end), ..words }.trimmed();
        let actor = name.blame(find(names, name.text().trim_matches('"')))?;
        match colon {
            Some(colon) => self.line_for(actor, document, Words { start: colon + 1, ..words }.trimmed()),
            None => {
                self.guests.speaker = actor;
                Ok(Reply::Done(format!("Lines now go to {}", names[actor])))
            }
        }
    }

    /// `expect refusal "WORDS" LINE`, `expect said "WORDS"` and `expect unsaid "WORDS"`; `None` for a formula.
    pub(super) fn expect_words(&mut self, document: &mut Document, words: Words) -> Option<Loaded<Reply>> {
        let (kind, rest) = words.split();
        let (wanted, after) = rest.text().strip_prefix('"')?.split_once('"')?;
        let line = Words { start: rest.end - after.len(), ..rest }.trimmed();
        let has = |text: &str| fold(text).contains(&*fold(wanted));
        let failure = match (&*fold(kind.text()), line.text()) {
            (kind @ ("said" | "unsaid"), "") if self.said.iter().any(|text| has(text)) == (kind == "said") => None,
            ("said" | "unsaid", "") if self.said.is_empty() => Some("nothing was said".to_owned()),
            ("said" | "unsaid", "") => Some(format!("what was said: {}", self.said.join(" / "))),
            ("refusal", "") => Some("the line that is to be refused must follow".to_owned()),
            ("refusal", _) => match self.run(document, line) {
                Ok(_) => Some("the line was carried out".to_owned()),
                Err(problem) => (!has(&problem.message)).then(|| format!("the reason is: {}", problem.message)),
            },
            _ => return None,
        };
        let fails = |hint| Err(Diagnostic::error(&words.at(), "this expectation does not hold").hint(hint));
        Some(failure.map_or(Ok(Reply::Nothing), fails))
    }
}

/// Takes the words that make the request, and leaves those that answer its questions.
pub(super) fn request(
    state: &State,
    actions: &Actions,
    names: &[String],
    verb: &str,
    rest: Words,
    words: &mut Answers,
) -> Outcome<Request> {
    let actor = |words: &mut Answers| words.need("an actor's name", |name| find(names, name));
    Ok(match verb {
        "wait" => {
            words.0.clear();
            Request::Wait(number(state, rest.text())?)
        }
        "place" => Request::Place(point(state, words)?),
        "use" => {
            // One whose `when` is false is found too, so that it is the game that refuses it.
            let named = |word: &str| {
                actions.find_ability(state, word).or_else(|fault| actions.ability_named(state, word).ok_or(fault))
            };
            let ability = words.need("an ability", named)?;
            let target = match () {
                () if words.skip("on") => Target::Actor(actor(words)?),
                () if words.skip("at") => Target::Point(point(state, words)?),
                () => Target::Usual,
            };
            Request::Use { ability, target }
        }
        "send" => {
            let (event, mut values) = words.need("an event", |word| actions.event(word))?;
            let to = words.skip("to").then(|| actor(words)).transpose()?;
            let given = words.0.iter().take_while(|word| word.contains('=')).count();
            for word in words.0.drain(..given) {
                let (name, formula) = word.split_once('=').unwrap_or_default();
                let index = values.iter().position(|(known, _)| same_text(known, name));
                let index = index.ok_or_else(|| not_among(name, "event's values", values.iter().map(|it| &*it.0)))?;
                values[index].1 = state.portable(state.evaluate(formula).checked()?);
            }
            Request::Send { event, to, values: values.into() }
        }
        _ => {
            let goal = match words.0.first().and_then(|word| Num::parse(word)) {
                Some(_) => point(state, words)?.into(),
                _ if words.skip("nowhere") => Value::Blank,
                _ => names[actor(words)?].as_str().into(),
            };
            let within = words.skip("within").then(|| words.need("a distance", |word| number(state, word)));
            Request::Go { goal, within: within.transpose()?.unwrap_or(Num::ZERO) }
        }
    })
}

//! `do ACTION ANSWER...`, and answering the questions that any line may raise.

use super::{Console, Reply, Words};
use crate::{
    bundle::Loaded,
    document::Document,
    engine::{Address, Place, Prop, Refusal, State},
    formula::{Fault, Outcome},
    model::{Diagnostic, ValueType},
    play::{Actions, Attempt, Event, Progress, Request, Wanted},
};

/// The words after an action's name, not yet used.
pub(super) struct Answers(pub Vec<String>);

impl Answers {
    pub fn new(text: &str) -> Self {
        let pieces = text.split('"').enumerate();
        let words = |(index, piece): (usize, &str)| match index % 2 {
            0 => piece.split_whitespace().map(str::to_owned).collect(),
            _ => vec![piece.to_owned()],
        };
        Self(pieces.flat_map(words).collect())
    }

    /// Takes as many words, up to `most`, as make something that `read` knows, so that names need no quotes.
    pub fn take<T>(&mut self, most: usize, read: impl Fn(&str) -> Outcome<T>) -> Option<Outcome<T>> {
        let attempt = |count: usize| (count, read(&self.0[..count].join(" ")));
        let tries = (1..=most.min(self.0.len())).rev().map(attempt);
        let (count, outcome) = tries.reduce(|longer, shorter| if longer.1.is_ok() { longer } else { shorter })?;
        self.0.drain(..count);
        Some(outcome)
    }

    /// Takes the next word if it is this one.
    pub fn skip(&mut self, word: &str) -> bool {
        let is_next = self.0.first().is_some_and(|next| next.eq_ignore_ascii_case(word));
        self.0.drain(..usize::from(is_next));
        is_next
    }

    pub fn need<T>(&mut self, what: &str, read: impl Fn(&str) -> Outcome<T>) -> Outcome<T> {
        self.take(usize::MAX, read).unwrap_or_else(|| Err(Fault::new(format!("{what} must follow"))))
    }
}

/// Takes the words that name an action and what it is done on.
pub(super) fn doing(state: &State, actions: &Actions, words: Words, answers: &mut Answers) -> Loaded<Request> {
    let action = words.blame(answers.need("an action", |name| actions.find(name)))?;
    let (id, taken_into) = (action.id.clone(), action.bound_fields(|event| *event == Event::Take));
    let clicked = action.bound_fields(|event| matches!(event, Event::Click(_) | Event::Change | Event::Choose(_)));
    Ok(match (taken_into.first(), action.list) {
        (Some(&list), _) => {
            let entry = answers.need("a library entry", |word| Ok(state.program().entry(list, word)?.id.to_string()));
            Request::Take { list, entry: words.blame(entry)?, action: id }
        }
        (_, Some(list)) => {
            let row = words.blame(answers.need("a row", |word| state.find_row(list, word)))?;
            Request::Do { action: id, place: Some(Place::in_row(list, row)) }
        }
        _ if clicked.len() > 1 || clicked.iter().any(|&field| state.program()[field].list.is_some()) => {
            let place = answers.need("the path of a field", |path| match state.address(path)? {
                Address::Cell(place, Prop::Value) => Ok(place),
                _ => Err(Fault::new(format!("`{path}` is not a field or a cell"))),
            });
            Request::Do { action: id, place: Some(words.blame(place)?) }
        }
        _ => Request::Do { action: id, place: None },
    })
}

impl Console {
    pub(super) fn act(&mut self, document: &mut Document, words: Words) -> Loaded<Reply> {
        let (state, mut answers) = (document.state(), Answers::new(words.text()));
        let request = doing(state, document.actions(), words, &mut answers)?;
        self.answer(document, request, answers, words)
    }

    /// Carries out a request whose questions must all have defaults.
    pub(super) fn request(&mut self, document: &mut Document, request: Request, words: Words) -> Loaded<Reply> {
        self.answer(document, request, Answers(Vec::new()), words)
    }

    pub(super) fn answer(
        &mut self,
        document: &mut Document,
        request: Request,
        mut answers: Answers,
        words: Words,
    ) -> Loaded<Reply> {
        let refused = |refusal: Refusal| refusal.placed(&words.at());
        let (mut attempt, logged) = (self.attempt(request), document.changes().len());
        loop {
            // While words are left it is only rehearsed, so that one too many changes nothing.
            let is_rehearsal = !answers.0.is_empty();
            attempt.is_rehearsal = is_rehearsal;
            let (mut seats, actor) = self.guests.seats(document);
            let progress = Document::attempt_among(&mut seats, actor, &attempt);
            if let Ok(Progress::Done(done)) = &progress {
                self.said = done.messages.iter().map(ToString::to_string).collect();
            }
            let question = match progress.map_err(refused)? {
                Progress::Asks(question, _) => question,
                Progress::Done(_) if is_rehearsal => {
                    return Err(Diagnostic::error(&words.at(), format!("nothing asks for `{}`", answers.0.join(" "))));
                }
                Progress::Done(done) if !done.messages.is_empty() => return Ok(Reply::Played(done.messages)),
                Progress::Done(_) => {
                    let change = document.changes().get(logged);
                    return Ok(Reply::Done(change.map_or("Nothing changed".to_owned(), |change| change.text.clone())));
                }
            };
            let is_name =
                matches!(question.wanted, Wanted::OneOf(_) | Wanted::Value { value_type: ValueType::Date, .. });
            // An empty pair of quotes leaves a question to its default.
            let is_skipped = question.default.is_some() && answers.0.first().is_some_and(String::is_empty);
            answers.0.drain(..usize::from(is_skipped));
            let given = answers.take(
                if is_skipped {
                    0
                } else if is_name {
                    usize::MAX
                } else {
                    1
                },
                |answer| question.read(answer).map(|_| answer.to_owned()),
            );
            let unanswered = || Err(Fault::new("no answer is given").hint("answers follow the action's name"));
            let answer = given.or(question.default.clone().map(Ok)).unwrap_or_else(unanswered);
            attempt.answers.push(words.blame(answer.map_err(|fault| fault.arose_in(|| question.prompt.clone())))?);
        }
    }

    /// A request with dice of its own.
    pub fn attempt(&mut self, request: Request) -> Attempt {
        Attempt::new(request, rand::RngExt::random(&mut self.rng))
    }
}

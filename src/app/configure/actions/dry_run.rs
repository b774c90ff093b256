//! Trying an action on a copy of the sheet.

use std::sync::{Arc, Weak};

use egui::{Label, RichText, TextEdit, Ui};

use super::changes::{self, Change};
use crate::{
    app::{
        configure::form::combo,
        formula_box::{Remark, Tone, entered, show_remarks},
        panes::show_message,
        theme::{Icon, strong_font, tokens},
        widgets::{and_more, button, empty, note, primary_button, section},
    },
    document::Document,
    engine::{Place, Prop, Refusal, State},
    model::{FieldKind, ValueType},
    play::{Action, Actions, Attempt, Event, Message, Progress, Question, Request, Wanted},
};

/// An action may roll or change thousands of things.
const MOST_LINES: usize = 100;

#[derive(Default)]
pub struct DryRun {
    action: String,
    seed: u64,
    /// The key of the chosen target.
    target: String,
    /// Each prompt with its answer. They outlast a change to the steps, for as long as the same is asked.
    answers: Vec<(String, String)>,
    typed: String,
    run: Option<Run>,
}

struct Run {
    /// The actions and the revision of the sheet that it was made with.
    of: (Weak<Actions>, u64),
    targets: Vec<Target>,
    messages: Vec<Message>,
    ending: Ending,
}

struct Target {
    key: String,
    label: String,
    request: Request,
}

enum Ending {
    NoTarget,
    Asks(Question),
    Done(Vec<Change>),
    Refused(Remark),
}

impl DryRun {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, action: &Action) {
        if self.action != action.id {
            *self = Self { action: action.id.clone(), seed: rand::random(), ..Self::default() };
        }
        let is_current =
            |run: &Run| run.of.0.as_ptr() == Arc::as_ptr(document.actions()) && run.of.1 == document.state().revision();
        let run = self.run.take().filter(is_current).unwrap_or_else(|| self.make(document, action));
        if self.show_run(ui, &run) {
            ui.ctx().request_repaint();
        } else {
            self.run = Some(run);
        }
    }

    fn make(&mut self, document: &Document, action: &Action) -> Run {
        let (state, actions) = (document.state(), document.actions());
        let (of, targets) = ((Arc::downgrade(actions), state.revision()), targets(state, actions, action));
        let Some(target) = targets.iter().find(|target| target.key == self.target).or(targets.first()) else {
            return Run { of, targets, messages: Vec::new(), ending: Ending::NoTarget };
        };
        self.target = target.key.clone();
        let (mut attempt, mut copy) = (Attempt::new(target.request.clone(), self.seed), state.clone());
        let (messages, ending) = loop {
            match attempt.make(&mut copy, actions).map(|(progress, _)| progress) {
                Ok(Progress::Asks(question, messages)) => match self.answers.get(attempt.answers.len()) {
                    Some((prompt, answer)) if *prompt == question.prompt && question.read(answer).is_ok() => {
                        attempt.answers.push(answer.clone());
                    }
                    _ => {
                        self.typed = question.default.clone().unwrap_or_default();
                        break (messages, Ending::Asks(question));
                    }
                },
                Ok(Progress::Done(done)) => break (done.messages, Ending::Done(changes::between(state, &copy))),
                Err(Refusal::Invalid(problem)) => break (Vec::new(), Ending::Refused(Remark::of_problem(&problem))),
                Err(over) => break (Vec::new(), Ending::Refused(Remark::new(Tone::Error, over.to_string()))),
            }
        };
        self.answers.truncate(attempt.answers.len());
        Run { of, targets, messages, ending }
    }

    /// True if it has to be made anew.
    fn show_run(&mut self, ui: &mut Ui, run: &Run) -> bool {
        if matches!(run.ending, Ending::NoTarget) {
            empty(ui, Icon::Table, "Nothing to try it on", "It needs a row. Add one to its list in Use mode.");
            return false;
        }
        note(ui, "It runs on a copy of the sheet, and follows the steps as you change them.");
        let before = (self.seed, self.target.clone(), self.answers.len());
        if !self.target.is_empty() {
            let choices: Vec<_> = run.targets.iter().map(|target| (&*target.key, &*target.label)).collect();
            self.target = combo(ui, "Try it on", &self.target, &choices).unwrap_or(&self.target).to_owned();
        }
        ui.horizontal_wrapped(|ui| {
            if button(ui, Icon::Dices, "Roll again").clicked() {
                self.seed = rand::random();
            }
            if !self.answers.is_empty() && button(ui, Icon::RotateCcw, "Answer again").clicked() {
                self.answers.clear();
            }
        });
        for (prompt, answer) in &self.answers {
            note(ui, &format!("{prompt} `{answer}`"));
        }
        if !run.messages.is_empty() {
            section(ui, "Rolls and words");
            run.messages.iter().take(MOST_LINES).for_each(|message| show_message(ui, message));
            and_more(ui, run.messages.len(), MOST_LINES);
        }
        match &run.ending {
            Ending::NoTarget => {}
            Ending::Asks(question) => {
                section(ui, "It asks");
                let answer = self.ask(ui, question);
                self.answers.extend(answer.map(|answer| (question.prompt.clone(), answer)));
            }
            Ending::Refused(remark) => {
                section(ui, "It is refused");
                show_remarks(ui, std::slice::from_ref(remark));
            }
            Ending::Done(changes) => show_changes(ui, changes),
        }
        before != (self.seed, self.target.clone(), self.answers.len())
    }

    fn ask(&mut self, ui: &mut Ui, question: &Question) -> Option<String> {
        ui.add(Label::new(RichText::new(&question.prompt).font(strong_font(13.0))).wrap());
        let choices: Vec<_> = match &question.wanted {
            Wanted::OneOf(offers) => offers.iter().map(|offer| (&*offer.id, &*offer.label)).collect(),
            Wanted::Value { value_type: ValueType::Bool, .. } => vec![("yes", "Yes"), ("no", "No")],
            Wanted::Value { .. } => {
                let edit = TextEdit::singleline(&mut self.typed).return_key(None).desired_width(f32::INFINITY);
                let input = ui.add(edit).accessible_name("Trial answer");
                let fault = question.read(&self.typed).err();
                let remark = fault.as_ref().filter(|_| !self.typed.is_empty());
                show_remarks(ui, remark.map(|fault| Remark::of_fault(Tone::Error, fault, "")).as_slice());
                let is_given = ui.add_enabled_ui(fault.is_none(), |ui| primary_button(ui, "Go on")).inner.clicked();
                return (fault.is_none() && (is_given || entered(ui, &input))).then(|| self.typed.clone());
            }
        };
        if choices.len() > 6 {
            return combo(ui, "Trial answer", "Pick one…", &choices).map(str::to_owned);
        }
        let buttons = |ui: &mut Ui| {
            choices.iter().filter(|(_, label)| ui.button(*label).clicked()).last().map(|(id, _)| (*id).to_owned())
        };
        ui.horizontal_wrapped(buttons).inner
    }
}

fn show_changes(ui: &mut Ui, changes: &[Change]) {
    if changes.is_empty() {
        section(ui, "It would change");
        note(ui, "Nothing on the sheet.");
    }
    for group in changes[..changes.len().min(MOST_LINES)].chunk_by(|a, b| a.is_knock_on == b.is_knock_on) {
        section(ui, if group[0].is_knock_on { "And so" } else { "It would change" });
        for change in group {
            let mut line = egui::text::LayoutJob::default();
            let plain = egui::TextFormat::simple(egui::FontId::proportional(12.5), tokens(ui).text_soft);
            line.append(&format!("{} ", change.label), 0.0, plain);
            line.append(&change.text, 4.0, egui::TextFormat::simple(strong_font(12.5), tokens(ui).text));
            ui.add(Label::new(line).wrap());
        }
    }
    and_more(ui, changes.len(), MOST_LINES);
}

/// The rows, fields or entries that an action can be tried on. The rows on which it is offered come first.
fn targets(state: &State, actions: &Actions, action: &Action) -> Vec<Target> {
    let program = state.program();
    let request = |place| Request::Do { action: action.id.clone(), place };
    let on = |place: Place| Target {
        key: state.path(place, Prop::Value),
        label: state.subject_label(place.into()),
        request: request(Some(place)),
    };
    let mut targets = Vec::new();
    for list in action.bound_fields(|event| *event == Event::Take) {
        targets.extend(program.entries(list).iter().map(|entry| Target {
            key: format!("{} {}", program[list].id, entry.id),
            label: format!("{} from the library", entry.name),
            request: Request::Take { list, entry: entry.id.to_string(), action: action.id.clone() },
        }));
    }
    let bound = action.bound_fields(|event| *event != Event::Take);
    if let Some(list) = action.list {
        let mut rows = state.rows(list);
        rows.sort_by_cached_key(|&row| actions.offered(state, Some(row)).iter().all(|offered| offered.id != action.id));
        targets.extend(rows.into_iter().map(|row| on(state.row_place(row))));
    } else if bound.iter().any(|&field| program[field].kind != FieldKind::Button) {
        for field in bound {
            match program[field].list.or((program[field].kind == FieldKind::List).then_some(field)) {
                Some(list) => targets.extend(state.rows(list).into_iter().map(|row| on(Place::in_row(field, row)))),
                None => targets.push(on(field.into())),
            }
        }
    } else if targets.is_empty() {
        targets.push(Target { key: String::new(), label: String::new(), request: request(None) });
    }
    targets
}

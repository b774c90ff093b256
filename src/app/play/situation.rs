//! The form for what holds for one roll only: a bonus, and the template's situations.

use egui::{Key, Label, Modifiers, RichText, TextEdit, Ui};

use super::asking::confirm;
use crate::{
    app::{
        odds,
        prompt::{Verdict, buttons, focus_first, heading},
        theme::tokens,
        widgets::{self, labelled},
    },
    document::Document,
    engine::{Place, Refusal},
    formula::Value,
    model::Diagnostic,
    play::{Attempt, Click, Message, Progress, Request, Situational},
};

pub struct SituationForm {
    place: Place,
    click: Click,
    title: String,
    /// The id and label of each situation that can hold.
    offered: Vec<(String, String)>,
    /// A bonus needs a roll of the field's own to be added to.
    takes_bonus: bool,
    situation: Situational,
    /// Whether a situation has the focus. Space ticks it, and Enter still rolls.
    is_ticking: bool,
    /// The first formula that the click would roll, if it rolls before it asks; `None` until rehearsed.
    preview: Option<Result<Option<Value>, Diagnostic>>,
}

impl SituationForm {
    pub fn new(document: &Document, place: Place, click: Click) -> Self {
        let state = document.state();
        let offered = document.actions().situations(state, place);
        Self {
            place,
            click,
            title: state.subject_label(place.into()),
            offered: offered.into_iter().map(|known| (known.id.clone(), known.label.clone())).collect(),
            takes_bonus: state.roll_of(place).is_some(),
            situation: Situational::default(),
            is_ticking: false,
            preview: None,
        }
    }

    pub fn request(&self) -> Request {
        Request::Click { place: self.place, click: self.click, situation: self.situation.clone() }
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document) -> Option<Verdict> {
        heading(ui, &format!("{}, this once", self.title));
        let entered = std::mem::take(&mut self.is_ticking)
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        let before = self.situation.clone();
        let input = self.takes_bonus.then(|| {
            let edit = TextEdit::singleline(&mut self.situation.bonus).hint_text("Such as 2, -1 or 1d4");
            labelled(ui, "Bonus", |ui| ui.add(edit.return_key(None).desired_width(f32::INFINITY)))
        });
        let input = input.map(|input| input.accessible_name("One-time bonus"));
        input.iter().for_each(|input| focus_first(ui, input));
        if !self.offered.is_empty() {
            labelled(ui, "Situation", |ui| ui.horizontal_wrapped(|ui| self.situations(ui)));
        }
        self.preview.take_if(|_| self.situation != before);
        let request = self.request();
        let preview = self.preview.get_or_insert_with(|| rehearse(document, request));
        ui.add_space(8.0);
        match preview {
            Ok(Some(formula)) => widgets::banner(ui, tokens(ui).bar, |ui| {
                ui.add(Label::new(RichText::new(format!("Rolls {formula}")).monospace()).wrap());
                odds::brief(ui, formula);
            }),
            Ok(None) => {}
            Err(problem) => widgets::problem(ui, problem),
        }
        let verdict = match &input {
            Some(input) => confirm(ui, input, "Roll"),
            None => buttons(ui, "Roll", &[("Cancel", Verdict::Cancel)]),
        };
        verdict.or(entered.then_some(Verdict::Yes)).filter(|verdict| *verdict == Verdict::Cancel || preview.is_ok())
    }

    fn situations(&mut self, ui: &mut Ui) {
        for (id, label) in &self.offered {
            let chosen = &mut self.situation.chosen;
            let mut holds = chosen.contains(id);
            let tick = ui.checkbox(&mut holds, label);
            self.is_ticking |= tick.has_focus();
            if tick.changed() {
                chosen.retain(|other| other != id);
                chosen.extend(holds.then(|| id.clone()));
            }
        }
    }
}

fn rehearse(document: &Document, request: Request) -> Result<Option<Value>, Diagnostic> {
    // Only formulas are shown, so these dice tell nothing of the real ones.
    let messages = match document.rehearse(&Attempt { anyway: true, ..Attempt::new(request.clone(), 0) }) {
        Ok(Progress::Asks(_, messages)) => messages,
        Ok(Progress::Done(done)) => done.messages,
        Err(Refusal::Invalid(problem)) if is_bonus_at_fault(document, &request) => return Err(problem),
        // A `stop` may hang on the dice, and is for the real attempt to report.
        Err(_) => Vec::new(),
    };
    Ok(messages.into_iter().find_map(|message| match message {
        Message::Rolled { roll, .. } => Some(roll.formula),
        Message::Said(..) => None,
    }))
}

fn is_bonus_at_fault(document: &Document, request: &Request) -> bool {
    matches!(request, Request::Click { place, situation, .. } if situation.amount(document.state(), *place).is_err())
}

//! Giving an open sheet other layers, or another template, after a look at what that would change.

use std::{path::Path, sync::Arc};

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Document;
use crate::{
    bundle::{Character, HouseRule, Loaded, Part, Piece, Template},
    engine::{Program, Prop, State, Subject},
    formula::Value,
    model::{Content, Diagnostic, FieldKind, Location, first_words},
    play::Actions,
};

/// A sheet as it would be. It fits the document only until that changes.
pub struct Swap {
    pub title: String,
    pub state: State,
    pub differences: Vec<Difference>,
    /// The problems that it would have and has not now.
    pub mismatches: Vec<Diagnostic>,
    revision: u64,
}

/// A value before and after. `None` is a field or a row that is not there.
#[derive(Debug, PartialEq)]
pub struct Difference {
    pub label: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Document {
    /// The sheet's template, without the character's own house rules.
    pub fn whole_template(&self) -> Loaded<Piece> {
        let reference = self.template().reference().unwrap_or_else(|| self.state.content().template.value);
        Ok(Piece::Template(self.template().without_own()?.into(), reference))
    }

    /// Each of its layers, with the house rules merged in.
    pub fn pieces(&self) -> Vec<Piece> {
        let mut content = self.state.content();
        let mut pieces = Piece::all_of(self.template(), &content);
        if content.template.is_empty() {
            content.template = self.template().head.id.clone().into();
        }
        pieces.push(Piece::Content(content.into(), self.state.used_media()));
        pieces
    }

    /// What a lone layer file, a template in any form, or a character's file has to offer.
    pub fn pieces_at(path: &Path) -> Loaded<Vec<Piece>> {
        if let Some(piece) = Piece::read(path)? {
            return Ok(vec![piece]);
        }
        let other = Self::open(crate::bundle::Layer::holding(path).unwrap_or(path))?;
        let has_content = other.path.is_some();
        let pieces = other.pieces().into_iter().filter(|piece| has_content || !matches!(piece, Piece::Content(..)));
        Ok([other.whole_template()?].into_iter().chain(pieces).collect())
    }

    /// Works out the sheet with these in place of its own. It keeps its house rules and every stored value.
    pub fn preview(&self, title: String, pieces: &[&Piece]) -> Loaded<Swap> {
        let (mut template, mut content) = (self.template().clone(), self.state.content());
        let mut media = self.state.all_media().clone();
        for piece in pieces {
            match piece {
                Piece::Template(new, reference) => {
                    self.check_may_leave()?;
                    template = template.moved_onto(new)?.into();
                    content = super::adapt::relabelled(&self.state, &Program::new(template.clone())?, &mut Vec::new());
                    content.template = reference.clone().into();
                }
                Piece::Part(Part::Layout(name), _) => content.layout = Some(name.clone()),
                Piece::Part(..) => {}
                Piece::Skin(name, _) => (content.skin, content.carried_skin) = (Some(name.clone()), None),
                Piece::Content(new, files) => {
                    let Content { template, layout, skin, house_rules, carried_skin, .. } = content;
                    content = Content { template, layout, skin, house_rules, carried_skin, ..(**new).clone() };
                    media.clone_from(files);
                }
            }
        }
        let amendments: Vec<_> = pieces.iter().flat_map(|piece| piece.amendments()).collect();
        if !amendments.is_empty() {
            template = template.amended(&amendments)?.into();
        }
        let (program, mut problems) = (Arc::new(Program::new(template)?), Vec::new());
        let mut state = State::new(program.clone(), content, media, &mut problems);
        Self::fill_links(self.links_of(&state), &mut state);
        problems.extend(program.problems.iter().cloned().chain(Actions::new(&program).problems));
        let known: FxHashSet<_> = self.file_problems().map(|problem| &problem.message).collect();
        problems.retain(|problem| !known.contains(&problem.message));
        let (differences, revision) = (differences(&self.state, &state), self.state.revision());
        Ok(Swap { title, state, differences, mismatches: problems, revision })
    }

    /// Makes it so, as one step of the history.
    pub fn swap(&mut self, swap: Swap) -> Loaded<()> {
        if swap.revision != self.state.revision() {
            let problem = Diagnostic::error(&Location::default(), "the sheet has changed since the preview was made");
            return Err(problem.hint("nothing was done; try again"));
        }
        self.become_other(swap.title, swap.state);
        Ok(())
    }

    /// Makes a template of the character's house rules among the user's, and moves the character onto it.
    pub fn save_house_rules(&mut self, name: &str) -> Loaded<()> {
        self.check_may_leave()?;
        let blank = Character::blank(&self.template().install_house_rules(name)?)?;
        let content = Content { template: blank.content.template, ..self.state.content() };
        self.restart(format!("Save the house rules as {}", name.trim()), blank.template, content)
    }

    pub fn revert_house_rule(&mut self, rule: &HouseRule) -> Loaded<()> {
        let template = self.template().without_house_rule(rule)?;
        let mut content = self.state.content();
        // A character that had chosen the layout or the skin goes back to the usual one.
        let is_gone = |part: Part| template.json(&part).is_null() && !self.template().json(&part).is_null();
        content.layout.take_if(|name| is_gone(Part::Layout(name.clone())));
        content.skin.take_if(|name| is_gone(Part::Skin(name.clone())));
        self.restart(format!("Revert: {}", rule.title.replace('`', "")), template.into(), content)
    }

    fn restart(&mut self, title: String, template: Arc<Template>, content: Content) -> Loaded<()> {
        let state =
            State::new(Program::new(template)?.into(), content, self.state.all_media().clone(), &mut Vec::new());
        self.become_other(title, state);
        Ok(())
    }

    fn become_other(&mut self, title: String, state: State) {
        let undo = self.state.become_other(state);
        self.record(super::describe::Pending::Whole(title), undo, None);
    }

    /// Once the sheet has left a template's folder, nothing would write its amendments there.
    fn check_may_leave(&self) -> Loaded<()> {
        if !self.has_unsaved_template() {
            return Ok(());
        }
        let cause = format!("{} has changes to its template that are not saved", self.title());
        Err(Diagnostic::error(&Location::default(), cause).hint("save or undo them first"))
    }
}

fn differences(before: &State, after: &State) -> Vec<Difference> {
    let (mut old, mut found) = (shown(before), Vec::new());
    for (path, (label, text)) in shown(after) {
        let before = old.get_mut(&path).and_then(|(_, text)| text.take());
        found.push(Difference { label, before, after: text });
    }
    let gone = old.into_values().map(|(label, before)| Difference { label, before, after: None });
    found.extend(gone);
    found.retain(|it| it.before.as_deref().unwrap_or_default() != it.after.as_deref().unwrap_or_default());
    found
}

/// Every value and maximum by its path, with its label and its text.
fn shown(state: &State) -> IndexMap<String, (String, Option<String>)> {
    const LONGEST: usize = 40;
    let mut shown = IndexMap::new();
    for place in state.places() {
        // These would only repeat what other fields say.
        if matches!(state.program()[place.field].kind, FieldKind::List | FieldKind::Container | FieldKind::Alias) {
            continue;
        }
        for prop in [Prop::Value, Prop::Max] {
            let text = match state.property(place, prop) {
                Value::Blank if prop == Prop::Max => continue,
                Value::Blank => String::new(),
                Value::Error(_) => "error".to_owned(),
                _ if prop == Prop::Value => first_words(&state.text(place), LONGEST),
                value => value.to_string(),
            };
            shown.insert(state.path(place, prop), (state.subject_label(Subject::Cell(place, prop)), Some(text)));
        }
    }
    shown
}

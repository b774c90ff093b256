//! Giving an open sheet other layers, or another template, after a look at what that would change.

use std::{path::Path, sync::Arc};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::Document;
use crate::{
    bundle::{Character, HouseRule, Loaded, Media, Part, Piece, Template},
    engine::{Program, Prop, State, Subject},
    formula::Value,
    model::{Content, Diagnostic, FieldKind, Json, Location, first_words},
    play::Actions,
};

/// A sheet as it would be. It fits the document only until that changes.
pub struct Swap {
    pub title: String,
    pub state: State,
    pub differences: Vec<Difference>,
    /// The problems that it would have and has not now.
    pub mismatches: Vec<Diagnostic>,
    /// What differs besides values, in words: "the rules".
    pub others: Vec<String>,
    revision: u64,
}

impl Swap {
    pub(super) fn between(title: String, before: &State, state: State, mismatches: Vec<Diagnostic>) -> Self {
        let (differences, others) = (differences(before, &state), others(before, &state));
        Self { title, state, differences, mismatches, others, revision: before.revision() }
    }

    pub fn changes_nothing(&self) -> bool {
        self.differences.is_empty() && self.others.is_empty()
    }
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
                    template = template.carried_onto(new, &mut content)?.into();
                    if self.template_problem().is_none() {
                        content =
                            super::adapt::relabelled(&self.state, &Program::new(template.clone())?, &mut Vec::new());
                    }
                    content.template = reference.clone().into();
                }
                Piece::Part(Part::Layout(name), _) => content.layout = Some(name.clone()),
                Piece::Part(..) => {}
                Piece::Skin(name, _) => (content.skin, content.carried_skin) = (Some(name.clone()), None),
                Piece::Content(new, files) => {
                    template.check_real()?;
                    let Content { template, layout, skin, print, lock, house_rules, carried_skin, .. } = content;
                    content =
                        Content { template, layout, skin, print, lock, house_rules, carried_skin, ..(**new).clone() };
                    media.clone_from(files);
                }
            }
        }
        let amendments: Vec<_> = pieces.iter().flat_map(|piece| piece.amendments()).collect();
        if !amendments.is_empty() {
            template = template.amended(&amendments)?.into();
        }
        self.preview_on(title, template, content, media)
    }

    pub(super) fn preview_on(
        &self,
        title: String,
        template: Arc<Template>,
        content: Content,
        media: Media,
    ) -> Loaded<Swap> {
        let (program, mut problems) = (Arc::new(Program::new(template)?), Vec::new());
        let mut state = State::new(program.clone(), content, media, &mut problems);
        Self::fill_links(self.links_of(&state), &mut state);
        problems.extend(program.problems.iter().cloned().chain(Actions::new(&program).problems));
        let known: FxHashSet<_> = self.file_problems().map(|problem| &problem.message).collect();
        problems.retain(|problem| !known.contains(&problem.message));
        Ok(Swap::between(title, &self.state, state, problems))
    }

    /// Makes it so, as one step of the history.
    pub fn swap(&mut self, swap: Swap) -> Loaded<()> {
        self.check_unlocked()?;
        if swap.revision != self.state.revision() {
            let problem = Diagnostic::error(&Location::default(), "the sheet has changed since the preview was made");
            return Err(problem.hint("nothing was done; try again"));
        }
        self.become_other(swap.title, swap.state);
        Ok(())
    }

    /// Makes a template of the character's house rules among the user's, and moves the character onto it.
    pub fn save_house_rules(&mut self, name: &str) -> Loaded<()> {
        self.check_unlocked()?;
        self.check_may_leave()?;
        let blank = Character::blank(&self.template().install_house_rules(name)?)?;
        let content = Content { template: blank.content.template, ..self.state.content() };
        self.restart(format!("Save the house rules as {}", name.trim()), blank.template, content)
    }

    pub fn revert_house_rule(&mut self, rule: &HouseRule) -> Loaded<()> {
        self.check_unlocked()?;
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

    pub(super) fn become_other(&mut self, title: String, state: State) {
        let undo = self.state.become_other(state);
        self.record(super::describe::Pending::Whole(title), undo, None);
    }

    /// Once the sheet has left a template's folder, nothing would write its amendments there.
    pub(super) fn check_may_leave(&self) -> Loaded<()> {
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
    found.iter_mut().for_each(Difference::shorten);
    found
}

impl Difference {
    /// Cuts long texts down to where they part.
    fn shorten(&mut self) {
        const LONGEST: usize = 40;
        let [before, after] = [&self.before, &self.after].map(|text| text.as_deref().unwrap_or_default());
        let shared = before.chars().zip(after.chars()).take_while(|(a, b)| a == b).count();
        let skipped = if shared > LONGEST / 2 { shared - LONGEST / 4 } else { 0 };
        for text in [&mut self.before, &mut self.after].into_iter().flatten().filter(|text| !text.is_empty()) {
            let rest = text.chars().skip(skipped).collect::<String>().replace(['\r', '\n'], " ");
            *text = format!("{}{}", if skipped > 0 { "…" } else { "" }, first_words(&rest, LONGEST));
        }
    }
}

fn others(before: &State, after: &State) -> Vec<String> {
    let [old, new] = [before, after].map(|state| &state.program().template);
    let parts: IndexSet<_> = old.parts().chain(new.parts()).filter(|part| **part != Part::Head).collect();
    let parts = parts.into_iter().filter(|part| old.json(part) != new.json(part)).map(|part| format!("the {part}"));
    let [old, new] = [before, after].map(|state| Json::of(&state.content()));
    let keys = old.members().iter().chain(new.members()).map(|member| &**member.key);
    // These show in the values or the parts, or matter to nobody.
    let is_told = |key: &&str| ["template", "renamed", "values", "notes", "house_rules", "view"].contains(key);
    let keys: IndexSet<_> = keys.filter(|key| !is_told(key) && old.get(key) != new.get(key)).collect();
    parts.chain(keys.into_iter().map(|key| format!("its {}", key.replace('_', " ")))).collect()
}

/// Every value, maximum and note by its path, with its label and its text.
fn shown(state: &State) -> IndexMap<String, (String, Option<String>)> {
    let mut shown = IndexMap::new();
    for place in state.places() {
        if let Some(note) = state.note(place) {
            let label = format!("Note on {}", state.subject_label(Subject::Cell(place, Prop::Value)));
            shown.insert(format!("{} note", state.path(place, Prop::Value)), (label, Some(note.to_owned())));
        }
        // These would only repeat what other fields say.
        if matches!(state.program()[place.field].kind, FieldKind::List | FieldKind::Container | FieldKind::Alias) {
            continue;
        }
        for prop in [Prop::Value, Prop::Max] {
            let text = match state.property(place, prop) {
                Value::Blank if prop == Prop::Max => continue,
                Value::Blank => String::new(),
                Value::Error(_) => "error".to_owned(),
                _ if prop == Prop::Value => state.text(place),
                value => value.to_string(),
            };
            shown.insert(state.path(place, prop), (state.subject_label(Subject::Cell(place, prop)), Some(text)));
        }
    }
    shown
}

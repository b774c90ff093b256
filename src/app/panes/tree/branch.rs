//! The lines beneath a value. A branch is explained only once it is opened, so a tree may be of any depth.

use egui::{Id, Ui};

use super::{
    super::own,
    Tree,
    line::{Clicks, Line},
};
use crate::{
    app::{
        modifier_form::Slot,
        tab::Request,
        theme::{Icon, tokens},
        widgets::{glyph_button, sentence, switch},
    },
    engine::{
        BaseKind, Edit, ExplainedModifier, Explanation, ModProp, ModifierHome, Name, Place, Prop, State, Status,
        Subject,
    },
    formula::Value,
    model::{FieldKind, ModifierSpec},
};

/// A sum over a long list has a feed for each row.
const MOST_UNFOLDED: usize = 12;

pub struct Branches<'a> {
    pub tree: &'a mut Tree,
    pub state: &'a State,
    pub edits_rules: bool,
    pub requests: &'a mut Vec<Request>,
}

impl Branches<'_> {
    fn is_open(&self, id: Id, by_default: bool) -> bool {
        self.tree.flipped.contains(&id) != by_default
    }

    fn follow(&mut self, id: Id, clicks: Clicks, link: Option<Place>) {
        if (clicks.twisty || (clicks.name && link.is_none())) && !self.tree.flipped.remove(&id) {
            self.tree.flipped.insert(id);
        }
        self.requests.extend(link.filter(|_| clicks.name).map(Request::Select));
    }

    /// A value's base, then its modifiers.
    pub fn parts(&mut self, ui: &mut Ui, tree: &Explanation, parent: Id, depth: usize) {
        ui.spacing_mut().item_spacing.y = 1.0;
        self.base(ui, tree, parent.with("base"), depth);
        let (dormant, awake): (Vec<_>, Vec<_>) =
            tree.modifiers.iter().enumerate().partition(|(_, modifier)| is_dormant(self.state, modifier));
        // Lines keep their order whether they count or not, so that a switch stays under the pointer.
        for (index, modifier) in awake {
            self.modifier(ui, modifier, parent.with((index, &modifier.name)), depth);
        }
        let name = format!("{} not chosen or not gained yet", dormant.len());
        if !dormant.is_empty() && self.fold(ui, &name, parent.with("dormant"), depth) {
            for (index, modifier) in dormant {
                self.modifier(ui, modifier, parent.with((index, &modifier.name)), depth + 1);
            }
        }
        ui.spacing_mut().item_spacing.y = if depth == 0 { 4.0 } else { 1.0 };
    }

    fn fold(&mut self, ui: &mut Ui, name: &str, id: Id, depth: usize) -> bool {
        let open = self.is_open(id, false);
        let line = Line { open: Some(open), is_link: true, is_quiet: true, ..Line::new(ui, id, depth, "", name) };
        let clicks = line.show(ui, |_| {});
        self.follow(id, clicks, None);
        open
    }

    fn base(&mut self, ui: &mut Ui, tree: &Explanation, id: Id, depth: usize) {
        let (name, formula) = match &tree.base_kind {
            BaseKind::Formula(formula) => ("Base", &**formula),
            BaseKind::Typed => ("Entered", ""),
            BaseKind::Default => ("Default", ""),
        };
        let amount = value_text(self.state, tree.subject, &tree.base);
        let reason = if tree.by_hand { "the value is set by hand" } else { "" };
        let open = (!tree.feeds.is_empty()).then(|| self.is_open(id, true));
        let clicks = Line { open, formula, reason, ..Line::new(ui, id, depth, &amount, name) }.show(ui, |_| {});
        self.follow(id, clicks, None);
        if open == Some(true) {
            self.subjects(ui, &tree.feeds.iter().map(|feed| feed.subject).collect::<Vec<_>>(), id, depth + 1);
        }
    }

    fn subjects(&mut self, ui: &mut Ui, subjects: &[Subject], parent: Id, depth: usize) {
        for (page, chunk) in subjects.chunks(MOST_UNFOLDED).enumerate() {
            let name = format!("{} more", subjects.len() - page * MOST_UNFOLDED);
            if page > 0 && !self.fold(ui, &name, parent.with(page), depth) {
                break;
            }
            for (index, &subject) in chunk.iter().enumerate() {
                self.subject(ui, subject, None, parent.with((page, index)), depth, false);
            }
        }
    }

    /// A cell or a modifier's property, which opens into its own parts.
    pub fn subject(&mut self, ui: &mut Ui, subject: Subject, name: Option<&str>, parent: Id, depth: usize, open: bool) {
        let tree = self.tree.explain(self.state, subject);
        let id = parent.with((&tree.path, name));
        let has_parts = matches!(tree.base_kind, BaseKind::Formula(_)) || !tree.modifiers.is_empty();
        let open = has_parts.then(|| self.is_open(id, open));
        let link = match subject {
            Subject::Cell(place, prop) if depth > 0 || prop == Prop::Value => {
                Some(place).filter(|place| self.is_there(*place))
            }
            _ => None,
        };
        let (amount, label) = (value_text(self.state, subject, &tree.value), self.state.subject_label(subject));
        let color = if matches!(tree.value, Value::Error(_)) { tokens(ui).error } else { tokens(ui).text };
        let tag = if tree.by_hand { "by hand" } else { "" };
        let line = Line::new(ui, id, depth, &amount, name.unwrap_or(&label));
        let clicks = Line { open, color, tag, is_link: link.is_some() || has_parts, ..line }.show(ui, |_| {});
        self.follow(id, clicks, link);
        if open == Some(true) {
            self.parts(ui, &tree, id, depth + 1);
        }
    }

    fn is_there(&self, place: Place) -> bool {
        place.row.is_none_or(|row| self.state.is_present(row))
    }

    fn modifier(&mut self, ui: &mut Ui, modifier: &ExplainedModifier, id: Id, depth: usize) {
        let (tokens, state, amount) = (tokens(ui), self.state, modifier.effect());
        let behind: Vec<_> =
            modifier.modified_by.iter().copied().chain(modifier.feeds.iter().map(|feed| feed.subject)).collect();
        let open = (!behind.is_empty()).then(|| self.is_open(id, false));
        let link = modifier.owner.filter(|owner| self.is_there(*owner));
        let slot = match modifier.home {
            ModifierHome::Own(row, index) => Some(own::slot(state, row, Some(index))),
            ModifierHome::Rule if self.edits_rules => Some(Slot::Rule(Some(modifier.spec.clone().into()))),
            _ => None,
        };
        let toggle = self.toggle(modifier, slot.as_ref()).filter(|_| !is_dormant(state, modifier));
        let reason = sentence(&modifier.reason);
        let formula = modifier.spec.amount.as_text().filter(|_| open == Some(true) && !modifier.feeds.is_empty());
        let line = Line {
            open,
            color: if amount.starts_with('-') { tokens.error } else { tokens.good },
            tag: &modifier.stacking_type,
            formula: formula.unwrap_or_default(),
            reason: &reason,
            is_link: link.is_some() || open.is_some(),
            controls: toggle.as_ref().map_or(0.0, |_| 32.0) + slot.as_ref().map_or(0.0, |_| 22.0),
            ..Line::new(ui, id, depth, &amount, &modifier.name)
        };
        let clicks = line.show(ui, |ui| {
            if let Some((on, request)) = toggle {
                let color = if modifier.status == Status::Applied { tokens.accent } else { tokens.text_faint };
                let response = switch(ui, on, color, &format!("Switch {}", modifier.name));
                let tip =
                    format!("Switch it {} for this character, wherever it applies", if on { "off" } else { "on" });
                self.requests.extend(response.on_hover_text(tip).clicked().then_some(request));
            }
            if let Some(slot) = slot {
                let response =
                    glyph_button(ui, Icon::Pencil, &format!("Change {}", modifier.name), 22.0, tokens.text_faint);
                self.requests.extend(response.on_hover_text("Edit").clicked().then_some(Request::EditModifier(slot)));
            }
        });
        self.follow(id, clicks, link);
        if open == Some(true) {
            self.subjects(ui, &behind, id, depth + 1);
        }
    }

    /// Whether the player has the modifier on, and the request that turns it the other way.
    fn toggle(&mut self, modifier: &ExplainedModifier, slot: Option<&Slot>) -> Option<(bool, Request)> {
        let as_written = modifier.spec.active != Some(false);
        let Some(id) = modifier.spec.id.as_deref().map(Name::new) else {
            let flipped = ModifierSpec { active: as_written.then_some(false), ..modifier.spec.value.clone() };
            let slot = slot.filter(|slot| matches!(slot, Slot::Own { .. }))?;
            return Some((as_written, slot.write(self.state, Some(flipped))?));
        };
        let on = self.state.modifier_switch(&id, ModProp::Active).map_or(as_written, Value::truthy);
        let value = if on == as_written { Value::from(!on) } else { Value::Blank };
        Some((on, Request::Edit(Edit::Switch { id, prop: ModProp::Active, value })))
    }
}

/// It belongs to an option that is not chosen, or to a row that is not on the sheet yet.
pub fn is_dormant(state: &State, modifier: &ExplainedModifier) -> bool {
    let is_waiting = |owner: Place| owner.row.is_some_and(|row| !state.is_present(row)) || state.is_active(owner);
    modifier.status == Status::OwnerInactive && modifier.owner.is_none_or(is_waiting)
}

/// A value in its field's format, on one line.
pub fn value_text(state: &State, subject: Subject, value: &Value) -> String {
    const LONGEST: usize = 160;
    let text = match (subject, value) {
        (_, Value::Error(_)) => "error".to_owned(),
        (_, Value::Bool(yes)) => if *yes { "yes" } else { "no" }.to_owned(),
        (Subject::Cell(place, Prop::Value), _) if *value == state.shown(place) => state.text(place),
        (Subject::Cell(place, Prop::Value), _) if state.program()[place.field].kind != FieldKind::Option => {
            state.format(value, &state.program()[place.field].format)
        }
        _ => state.format(value, ""),
    };
    let line: String = text.lines().next().unwrap_or_default().chars().take(LONGEST).collect();
    match line.len() {
        0 => "–".to_owned(),
        length if length < text.len() => line + "…",
        _ => line,
    }
}

//! The layout editor: nodes are selected, moved and resized on the sheet itself.
//!
//! Every change is made to a copy of the layout's [`Item`] tree, which is then written as one amendment.

mod arrange;
mod background;
mod drag;
mod inspector;
mod keys;
mod layouts;
mod map;
mod marks;
mod node_form;
mod run;
mod snap;
mod stage;
mod tool;
mod toolbar;
mod tree;

use std::sync::Arc;

use super::drafts::Drafts;
use crate::{
    app::{selection::Bookmark, tab::Tab},
    bundle::{Amendment, Part},
    engine::{Edit, FieldId, Program, State},
    layout::Presentation,
    model::{Json, JsonPath},
};
use tool::Tool;
use tree::Item;

#[derive(Default)]
pub struct LayoutEditor {
    /// What `tree` was made from: the program, and the name of the layout that the sheet asks for.
    source: Option<(Arc<Program>, Option<String>)>,
    /// `None` while the layout is derived.
    name: Option<String>,
    tree: Item,
    /// The selected nodes; the last is the one whose field is selected.
    picked: Vec<JsonPath>,
    /// The tab's selection that `picked` goes with.
    selection: Option<Bookmark>,
    /// Whether the tab's selection is yet to follow `picked`.
    has_new_pick: bool,
    /// A tool waits for a frame, so that a box that was left for its button is applied first.
    asked: Option<Tool>,
    due: Option<Tool>,
    /// Whether the pointer or the focus was last on the sheet, so that keys are meant for it.
    has_keys: bool,
    /// Whether a text box had the focus before the pointer went down.
    was_typing: bool,
    wants_reveal: bool,
    is_snapping_off: bool,
    drag: Option<drag::Drag>,
    menu_at: Option<egui::Pos2>,
    naming: Option<layouts::Naming>,
    stand_in: Option<inspector::StandIn>,
    drafts: Drafts,
    steps: Vec<Step>,
    /// Whether the step that waits is a nudge, and the revision and selection that the last one left.
    is_nudging: bool,
    nudged: Option<(u64, Vec<JsonPath>)>,
    report: Option<String>,
}

/// One step of the history, waiting for the frame to end.
struct Step {
    title: String,
    edit: Edit,
    /// `None` if every node keeps its place.
    picked: Option<Vec<JsonPath>>,
}

impl LayoutEditor {
    /// Follows the template, whatever changed it.
    fn refresh(&mut self, state: &State) {
        let is_same = |(program, name): &(Arc<Program>, Option<String>)| {
            Arc::ptr_eq(program, state.program()) && name.as_deref() == state.layout()
        };
        if self.source.as_ref().is_some_and(is_same) {
            return;
        }
        let draft = Presentation::draft(state);
        let tree = Item::of(&draft, state.program());
        let is_still = |path: &JsonPath| {
            let identity = |item: &Item| (item.kind, item.field.clone());
            tree.get(path).map(identity) == self.tree.get(path).map(identity)
        };
        self.picked.retain(is_still);
        if self.picked.is_empty() {
            // So that the selected field is looked for again.
            self.selection = None;
        }
        self.source = Some((state.program().clone(), state.layout().map(str::to_owned)));
        (self.name, self.tree, self.drag, self.stand_in) = (draft.name, tree, None, None);
        self.drafts.clear();
    }

    /// Selects the node around a place in a layout, if that is the one on the sheet.
    pub fn reveal(&mut self, state: &State, layout: &str, at: &JsonPath) {
        self.refresh(state);
        let node = |length: usize| self.tree.get(&at.first(length))?.origin.clone();
        if let Some(node) = (0..=at.0.len()).rev().find_map(node).filter(|_| self.name.as_deref() == Some(layout)) {
            self.drafts.focus(&Part::Layout(layout.to_owned()), at);
            // The layout's own keys are shown while nothing is selected.
            self.pick(Vec::from_iter((!node.0.is_empty()).then_some(node)));
            self.wants_reveal = true;
        }
    }

    pub fn has_pick(&self) -> bool {
        !self.picked.is_empty()
    }

    fn pick(&mut self, picked: Vec<JsonPath>) {
        (self.picked, self.has_new_pick) = (picked, true);
    }

    fn current(&self) -> Option<&Item> {
        self.tree.get(self.picked.last()?)
    }

    /// The picked nodes in reading order, without those inside others.
    fn subjects(&self) -> Vec<JsonPath> {
        let outermost = map::outermost(&self.picked);
        self.tree.all().filter_map(|item| item.origin.clone()).filter(|path| outermost.contains(path)).collect()
    }

    /// "Might", or "3 boxes".
    fn subject_name(&self, program: &Program) -> String {
        match self.subjects()[..] {
            [ref only] => self.tree.get(only).map(|item| item.name(program)).unwrap_or_default(),
            ref several => format!("{} boxes", several.len()),
        }
    }

    /// Makes a changed copy of the tree the layout, after `first`.
    fn commit(&mut self, state: &State, title: String, tree: &Item, first: Vec<Amendment>) {
        let (json, picked) = tree.written();
        if first.is_empty() && json == self.tree.written().0 {
            return;
        }
        let edit = self.rewrite(state, first, Some(json), Vec::new());
        self.steps.push(Step { title, edit, picked: Some(picked) });
    }

    /// The part that changes go to. A derived layout is written out under a name that is free.
    fn part(&self, state: &State) -> Part {
        Part::Layout(self.name.clone().unwrap_or_else(|| layouts::free_name(state, "sheet")))
    }

    fn rewrite(
        &self,
        state: &State,
        mut amendments: Vec<Amendment>,
        whole: Option<Json>,
        then: Vec<Amendment>,
    ) -> Edit {
        let part = self.part(state);
        amendments.extend(whole.map(|json| Amendment::Put {
            part: part.clone(),
            at: JsonPath::default(),
            value: Some(json),
        }));
        amendments.extend(then);
        match part {
            Part::Layout(name) if self.name.is_none() => layouts::writing_out(state, &name, amendments),
            _ => Edit::Amend(amendments),
        }
    }

    /// The node that shows a field: its own if it has one, and one that is on screen if it has several.
    fn node_of(&self, program: &Program, field: FieldId) -> Option<JsonPath> {
        let nodes = self.tree.all().filter(|item| item.shows(program, field));
        let is_borrowed =
            |item: &Item| item.field.as_ref().and_then(|id| program.find(id)) != program[field].list.or(Some(field));
        nodes.min_by_key(|item| (is_borrowed(item), item.word("only") == Some("paper")))?.origin.clone()
    }
}

impl Tab {
    /// Makes the changes that the layout editor has asked for, and keeps its selection and the tab's in step.
    /// True if there is something new to draw.
    pub fn arrange(&mut self) -> bool {
        let steps = std::mem::take(&mut self.inspector.layout.steps);
        let mut is_changed = !steps.is_empty();
        let is_nudging = std::mem::take(&mut self.inspector.layout.is_nudging);
        for Step { title, edit, picked } in steps {
            let now = |tab: &Self| Some((tab.document.state().revision(), tab.inspector.layout.picked.clone()));
            let goes_on = is_nudging && self.inspector.layout.nudged == now(self);
            if let (true, Some(picked)) = (self.apply_as(&title, edit), picked) {
                self.inspector.layout.refresh(self.document.state());
                self.inspector.layout.pick(picked);
                self.inspector.layout.nudged = now(self).filter(|_| is_nudging);
                if goes_on {
                    self.document.join_last_steps();
                }
            }
        }
        if let Some(report) = self.inspector.layout.report.take() {
            self.report(report);
            is_changed = true;
        }
        let (selected, state, editor) = (self.selected(), self.document.state(), &mut self.inspector.layout);
        editor.refresh(state);
        let program = state.program();
        let is_shown = selected.zip(editor.current()).is_some_and(|(place, item)| item.shows(program, place.field));
        if std::mem::take(&mut editor.has_new_pick) {
            if !is_shown {
                let field = editor.current().and_then(|item| program.find(item.field.as_ref()?));
                self.selection = field.map(|field| Bookmark::new(state, field.into()));
            }
            is_changed = true;
        } else if editor.selection != self.selection && !is_shown {
            editor.picked = selected.and_then(|place| editor.node_of(program, place.field)).into_iter().collect();
            is_changed = true;
        }
        editor.selection.clone_from(&self.selection);
        is_changed
    }
}

//! One open sheet, with all that the window keeps about it.

use super::{
    attachment::Attachment,
    configure::Inspector,
    execute::Wish,
    files::Purpose,
    modifier_form::{ModifierForm, Rewrite, Slot},
    panes::{BottomPage, Choices, Details, Library, Output, Problems, SidePage, Tree},
    play::Held,
    raw::RawView,
    selection::Bookmark,
    settings::Settings,
    sheet::SheetView,
};
use crate::{
    bundle::Amendment,
    document::Document,
    engine::{Edit, Place},
    formula::Value,
    model::SavedView,
    play,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TabId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Configure,
    Use,
    Print,
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Configure, Self::Use, Self::Print];
}

/// What the sheet and the panes ask for while they are drawn. It is done once all have been drawn.
pub enum Request {
    Select(Place),
    PickFile(Place),
    SaveFile(Place),
    OpenFile(Place),
    View(SavedView),
    PasteCells(crate::engine::FieldId, String),
    /// Dice that are no field's own, and so start no action.
    Roll {
        label: String,
        formula: Value,
    },
    /// Ask what holds for this click only, and then make it.
    Situation(Place, play::Click),
    EditModifier(Slot),
    /// Changes to modifiers, the template's and the character's alike, as one step under this title.
    Rewrite {
        title: String,
        rewrite: Rewrite,
    },
    Edit(Edit),
    Play(play::Request),
    /// Amendments that are one step of the history, under this title.
    Design {
        title: String,
        amendments: Vec<Amendment>,
    },
    Console(String),
    Command(super::command::Command),
}

pub struct Tab {
    pub id: TabId,
    pub document: Document,
    /// The shipped sample that it was opened from.
    pub sample: Option<&'static str>,
    pub mode: Mode,
    pub view: SheetView,
    pub print: super::print::PrintPanel,
    pub raw: RawView,
    pub selection: Option<Bookmark>,
    pub side_page: SidePage,
    pub bottom_page: BottomPage,
    /// Whether the bottom pane is open in Configure, where a designer mostly needs its room.
    is_bottom_open: bool,
    pub tree: Tree,
    pub library: Library,
    pub choices: Choices,
    pub details: Details,
    pub inspector: Inspector,
    pub modifier_form: Option<ModifierForm>,
    pub output: Output,
    pub problems: Problems,
    /// The last thing done that left no other trace, and the revision for which it is news.
    status: Option<(String, u64)>,
    /// For the window to ask about.
    pub held: Vec<Held>,
    pub server: Option<crate::serve::Server>,
    pub care: super::saving::Care,
}

impl Tab {
    pub fn new(id: TabId, document: Document) -> Self {
        let has_errors = document.file_problems().any(|problem| problem.is_error());
        Self {
            id,
            mode: if document.is_locked() { Mode::Print } else { Mode::Use },
            document,
            sample: None,
            print: Default::default(),
            view: SheetView::default(),
            raw: RawView::default(),
            selection: None,
            side_page: SidePage::Modifiers,
            bottom_page: if has_errors { BottomPage::Problems } else { BottomPage::Output },
            is_bottom_open: false,
            tree: Tree::default(),
            library: Library::default(),
            choices: Choices::default(),
            details: Details::default(),
            inspector: Inspector::default(),
            modifier_form: None,
            output: Output::default(),
            problems: Problems::default(),
            status: None,
            held: Vec::new(),
            server: None,
            care: Default::default(),
        }
    }

    /// Whether the bottom pane is open in the present mode.
    pub fn bottom_switch<'a>(&'a mut self, settings: &'a mut Settings) -> &'a mut bool {
        if self.mode == Mode::Configure { &mut self.is_bottom_open } else { &mut settings.bottom_open }
    }

    /// Goes from View/Print to Use, which has the panes.
    pub fn leave_print(&mut self) {
        if self.mode == Mode::Print {
            self.set_mode(Mode::Use);
        }
    }

    pub fn shows_bottom(&self, settings: &Settings) -> bool {
        if self.mode == Mode::Configure { self.is_bottom_open } else { settings.bottom_open }
    }

    pub fn selected(&self) -> Option<Place> {
        self.selection.as_ref()?.find(self.document.state())
    }

    /// Whether closing it would lose changes, or text that a field has refused.
    pub fn is_unsaved(&self) -> bool {
        self.document.is_unsaved() || !self.view.refused().is_empty()
    }

    /// The list to which another character can be linked: the selected one, else the first.
    pub fn linked_list(&self) -> Option<Bookmark> {
        let (state, program) = (self.document.state(), self.document.state().program());
        let selected = self.selected().map(|place| program[place.field].list.unwrap_or(place.field));
        let list = selected.into_iter().chain(program.ids()).find(|&list| program[list].linked)?;
        Some(Bookmark::new(state, list.into()))
    }

    /// Makes an edit as the player's own, so that it starts the actions bound to it.
    pub fn apply(&mut self, edit: Edit) {
        self.play(play::Request::Edit(edit));
    }

    /// Changes the template as one step of the history. False if that was refused.
    pub fn design(&mut self, title: &str, amendments: Vec<Amendment>) -> bool {
        if amendments.iter().any(Amendment::shifts_items) {
            self.inspector.drafts.clear();
        }
        self.apply_as(title, Edit::Amend(amendments))
    }

    pub fn rewrite(&mut self, title: &str, rewrite: &Rewrite) {
        if rewrite.removes() {
            self.inspector.drafts.clear();
        }
        if let Some(edit) = rewrite.edit(self.document.state()) {
            self.apply_as(title, edit);
        }
    }

    /// Applies what is still being typed. False if some of it was refused, or asks a question.
    pub fn settle(&mut self) -> bool {
        if let Some(edit) = self.view.take_pending(self.document.state()) {
            self.apply(edit);
        }
        if let Some(request) = self.inspector.rules.take_pending(self.document.state()) {
            self.carry_out(vec![request]);
        }
        let amendments = self.inspector.drafts.take_valid();
        if !amendments.is_empty() {
            self.apply(Edit::Amend(amendments));
        }
        if self.inspector.layout.settle(self.document.state()) {
            self.arrange();
        }
        self.held.is_empty()
    }

    /// The same, and false too if that has changed the template, and so ended every handle.
    pub fn settle_sheet(&mut self) -> bool {
        let program = self.document.state().program().clone();
        self.settle() && std::sync::Arc::ptr_eq(&program, self.document.state().program())
    }

    /// A locked sheet stays in View/Print.
    pub fn set_mode(&mut self, mode: Mode) {
        let mode = if self.document.is_locked() { Mode::Print } else { mode };
        if mode != self.mode {
            self.side_page = if mode == Mode::Configure { SidePage::Field } else { SidePage::Modifiers };
        }
        self.mode = mode;
    }

    pub fn undo(&mut self) {
        self.inspector.drafts.clear();
        if let Some(what) = self.document.undo() {
            self.report(format!("Undone: {what}"));
        }
    }

    pub fn redo(&mut self) {
        self.inspector.drafts.clear();
        if let Some(what) = self.document.redo() {
            self.report(format!("Redone: {what}"));
        }
    }

    pub fn report(&mut self, status: String) {
        self.status = Some((status, self.document.state().revision()));
    }

    pub fn status(&self) -> Option<&str> {
        self.status
            .as_ref()
            .filter(|(_, revision)| *revision == self.document.state().revision())
            .map(|(text, _)| &**text)
    }

    /// Carries out one frame's requests, and returns what a dialog is wanted for.
    ///
    /// All of them hold handles of the program that was drawn, so whatever can replace it comes last.
    pub fn carry_out(&mut self, requests: Vec<Request>) -> Option<Wish> {
        let (mut picked, mut lines, mut slot) = (None, Vec::new(), None);
        let (mut designs, mut rewrites) = (Vec::new(), Vec::new());
        for request in requests {
            let state = self.document.state();
            match request {
                Request::Select(place) => self.selection = Some(Bookmark::new(state, place)),
                Request::PickFile(place) => {
                    picked = Some(Wish::Ask(Purpose::Attach(self.id, Bookmark::new(state, place))))
                }
                Request::SaveFile(place) => picked = Some(Wish::Ask(Purpose::Extract(self.id, state.text(place)))),
                Request::OpenFile(place) => {
                    picked = Some(Wish::Launch(Attachment { tab: self.id, name: state.text(place) }))
                }
                Request::PasteCells(list, text) => {
                    picked = Some(Wish::PasteCells(super::import::Pasting::List(list), text))
                }
                Request::View(view) => self.document.set_view(view),
                Request::Roll { label, formula } => self.output.roll(label, &formula),
                Request::Situation(place, click) => self.ask_situation(place, click),
                Request::EditModifier(wanted) => slot = Some(wanted),
                Request::Rewrite { title, rewrite } => rewrites.push((title, rewrite)),
                Request::Edit(edit) => self.apply(edit),
                Request::Play(request) => drop(self.play(request)),
                Request::Design { title, amendments } => designs.push((title, amendments)),
                Request::Console(line) => lines.push(line),
                Request::Command(command) => picked = Some(Wish::Command(command)),
            }
        }
        rewrites.sort_by_key(|(_, rewrite)| rewrite.removes());
        for (title, rewrite) in rewrites {
            self.rewrite(&title, &rewrite);
        }
        // A box that was left by a click still means the path that it was drawn with.
        designs.sort_by_key(|(_, amendments)| amendments.iter().any(Amendment::shifts_items));
        for (title, amendments) in designs {
            self.design(&title, amendments);
        }
        for line in lines {
            self.settle();
            self.output.run(&mut self.document, &line);
        }
        if let Some(slot) = slot {
            self.edit_modifier(slot);
        }
        picked
    }

    pub fn edit_modifier(&mut self, slot: Slot) {
        self.modifier_form = ModifierForm::new(self.document.state(), slot, self.selected());
    }
}

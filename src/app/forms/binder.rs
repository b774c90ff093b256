//! The dialog that says what each field of a PDF form shows of the sheet.

use std::path::Path;

use egui::{Align, Label, Layout, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::FormFile;
use crate::{
    app::{
        App,
        files::{Purpose, file_name},
        prompt::{Prompt, Verdict, body, buttons, focus_first, heading, modal},
        tab::{Mode, TabId},
        theme::{Icon, tokens},
        widgets::{button, note},
    },
    bundle::write_atomically,
    engine::State,
    formula::fold,
    import::{
        find_conversion,
        pdf::{Binding, Bound, Form},
    },
    model::{Json, counted},
};

const ROW: f32 = 26.0;
/// Of the form's field, of what it shows, and of the preview.
const WIDTHS: [f32; 3] = [250.0, 250.0, 240.0];

pub struct Binder {
    tab: TabId,
    form: Form,
    binding: Binding,
    /// What each would print, or what is wrong with it.
    previews: Vec<Result<String, String>>,
    filter: String,
    /// The fields that matched when the filter last changed, so that none goes while it is being typed in.
    listed: Vec<usize>,
    wanted: Option<FormFile>,
}

impl Binder {
    /// It starts from the sheet's layout of this form, or else from what names suggest.
    pub(super) fn new(tab: TabId, form: Form, state: &State) -> Self {
        let binding = form.binding_in(state).unwrap_or_else(|| form.suggested(state.program()));
        let previews = binding.iter().map(|bound| preview(bound, state)).collect();
        let listed = (0..binding.len()).collect();
        Self { tab, form, binding, previews, listed, filter: String::new(), wanted: None }
    }

    fn show(&mut self, ui: &mut Ui, state: &State) -> Option<Verdict> {
        heading(ui, &format!("Print on {}", file_name(Path::new(&self.form.file))));
        body(
            ui,
            "Say what each of the form's fields shows: a field's id, a path like hp.max or gear[2].name for the second row, or a formula. The form becomes one of the sheet's layouts.",
        );
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            let filter =
                TextEdit::singleline(&mut self.filter).hint_text("Find a field").desired_width(WIDTHS[0] - 8.0);
            let filter = ui.add(filter).accessible_name("Find a form field");
            focus_first(ui, &filter);
            if filter.changed() {
                self.listed = self.matching();
            }
            for (icon, file) in [(Icon::FolderOpen, FormFile::LoadConversion), (Icon::Save, FormFile::SaveConversion)] {
                if button(ui, icon, file.label()).clicked() {
                    self.wanted = Some(file);
                }
            }
        });
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            for (title, width) in ["On the form", "Shows", "Now"].into_iter().zip(WIDTHS) {
                cell(ui, width, |ui| drop(note(ui, title)));
            }
        });
        let height = (ui.ctx().content_rect().height() - 340.0).clamp(4.0 * ROW, 440.0);
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height).show(ui, |ui| {
            for index in self.listed.clone() {
                ui.push_id(index, |ui| ui.horizontal(|ui| self.row(ui, index, state)));
            }
            if self.listed.is_empty() {
                note(ui, "No field of the form matches.");
            }
        });
        let bound = self.binding.iter().filter(|bound| !bound.shows.trim().is_empty()).count();
        let is_faulty = |&index: &usize| self.previews[index].is_err() && self.binding[index].target(state).is_err();
        let faulty = (0..self.binding.len()).filter(is_faulty).map(|index| &*self.form.fields[index].label);
        let faulty: Vec<_> = faulty.collect();
        if faulty.is_empty() {
            note(ui, &format!("{bound} of {} bound", counted(self.binding.len(), "field")));
        } else {
            let words = format!("{} to mend: {}", counted(faulty.len(), "field"), faulty.join(", "));
            ui.add(Label::new(RichText::new(words).size(12.0).color(tokens(ui).error)).truncate());
        }
        let verdict = buttons(ui, "Use the form", &[("Cancel", Verdict::Cancel)]);
        verdict.filter(|it| *it == Verdict::Cancel || faulty.is_empty())
    }

    fn matching(&self) -> Vec<usize> {
        let wanted = fold(self.filter.trim());
        let is_wanted = |&index: &usize| {
            let field = &self.form.fields[index];
            [&field.label, &field.name, &self.binding[index].shows].iter().any(|words| fold(words).contains(&*wanted))
        };
        (0..self.binding.len()).filter(is_wanted).collect()
    }

    fn row(&mut self, ui: &mut Ui, index: usize, state: &State) {
        let (field, bound) = (&self.form.fields[index], &mut self.binding[index]);
        cell(ui, WIDTHS[0], |ui| {
            let label = ui.add(Label::new(&field.label).truncate());
            label.on_hover_text(format!("{}, on page {}", field.name, field.boxes[0].page + 1));
        });
        let mut is_left = false;
        cell(ui, WIDTHS[1], |ui| {
            let input = TextEdit::singleline(&mut bound.shows).hint_text("nothing").desired_width(WIDTHS[1] - 16.0);
            let input = ui.add(input).accessible_name(format!("{} shows", field.label));
            if input.changed() {
                bound.map = Json::default();
                self.previews[index] = preview(bound, state);
            }
            if input.gained_focus() {
                input.scroll_to_me(None);
            }
            is_left = input.lost_focus();
        });
        if is_left && self.previews[index].is_ok() {
            self.fill_down(index, state);
        }
        let (words, color) = match &self.previews[index] {
            Ok(text) => (text, tokens(ui).text_soft),
            Err(problem) => (problem, tokens(ui).error),
        };
        cell(ui, WIDTHS[2], |ui| drop(ui.add(Label::new(RichText::new(words).color(color)).truncate())));
    }

    /// Once "Item 1" shows a first row, "Item 2" and the rest show the next, unless they show something already.
    fn fill_down(&mut self, first: usize, state: &State) {
        let (shows, label) = (self.binding[first].shows.clone(), &self.form.fields[first].label);
        let Some(stem) = label.strip_suffix(" 1").filter(|_| shows.contains("[1].")) else { return };
        for (index, field) in self.form.fields.iter().enumerate() {
            let number = field.label.strip_prefix(stem).and_then(|rest| rest.trim().parse::<usize>().ok());
            if let Some(number) = number.filter(|_| self.binding[index].shows.is_empty()) {
                self.binding[index].shows = shows.replace("[1].", &format!("[{number}]."));
                self.previews[index] = preview(&self.binding[index], state);
            }
        }
    }
}

fn cell(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(width, ROW), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(vec2(width, ROW));
        contents(ui);
    });
}

fn preview(bound: &Bound, state: &State) -> Result<String, String> {
    bound.preview(state).map(|text| text.replace('\n', " ")).map_err(|fault| match fault.advice() {
        Some(advice) => format!("{}; {advice}", fault.message()),
        None => fault.message().to_string(),
    })
}

impl App {
    pub(super) fn show_binder(&mut self, ui: &Ui) {
        let Some(mut binder) = self.forms.binder.take_if(|_| self.prompts.is_empty()) else { return };
        let Some(tab) = self.tab_mut(binder.tab) else { return };
        let state = tab.document.state();
        match modal(ui, "binder", vec2(WIDTHS.iter().sum::<f32>() + 36.0, 700.0), |ui| binder.show(ui, state)) {
            Some(Verdict::Yes) => match binder.form.as_layout(&binder.binding, state) {
                Ok(edit) => {
                    if tab.apply_as(&format!("Print on {}", binder.form.title()), edit) {
                        tab.set_mode(Mode::Print);
                    }
                }
                Err(problem) => self.fail("The form cannot be used".into(), problem),
            },
            Some(_) => {}
            None => {
                let wanted = binder.wanted.take().map(|file| Purpose::Form(binder.tab, file));
                self.forms.binder = Some(binder);
                return wanted.into_iter().for_each(|purpose| self.ask(purpose));
            }
        }
        self.ctx.request_repaint();
    }

    pub(super) fn use_conversion_path(&mut self, purpose: FormFile, path: &Path) {
        let Some(binder) = &mut self.forms.binder else { return };
        let Some(state) = self.tabs.iter().find(|tab| tab.id == binder.tab).map(|tab| tab.document.state()) else {
            return;
        };
        let mut notes = Vec::new();
        let done = match purpose {
            FormFile::SaveConversion => {
                write_atomically(path, Json::of(&binder.form.conversion(&binder.binding, state)).to_text().as_bytes())
            }
            _ => find_conversion(path, &mut notes).map(|conversion| {
                binder.binding = binder.form.binding_of(&conversion, state.program(), &mut notes);
                binder.previews = binder.binding.iter().map(|bound| preview(bound, state)).collect();
            }),
        };
        notes.extend(done.err());
        if !notes.is_empty() {
            self.prompts.push_back(Prompt::Problems(file_name(path), notes));
        }
    }
}

//! The options that an option field lists.

use egui::Ui;

use super::{
    Form,
    drafts::{Checked, Input},
};
use crate::{
    app::{
        formula_box::{Remark, Tone},
        theme::Icon,
        widgets::{icon_button, note, section, sentence},
    },
    formula::{same_text, slug},
    model::{FieldKind, Json, OptionSpec},
};

impl Form<'_> {
    pub(super) fn options(&mut self, ui: &mut Ui) {
        if self.field.kind != FieldKind::Option {
            return;
        }
        section(ui, "Options");
        if let Some(from) = &self.spec.from {
            note(ui, &format!("It chooses from `{}`.", from.value));
            return;
        }
        for (index, option) in self.spec.options.iter().enumerate() {
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.vertical(|ui| {
                    ui.set_width(ui.available_width() - 28.0);
                    let usual = sentence(&option.id.replace('_', " "));
                    let current = option.label.as_deref().unwrap_or(&usual);
                    let input =
                        Input { name: &format!("Option {}", *option.id), hint: &usual, is_code: false, current };
                    self.input(ui, input, &[], |form, text| form.check_label(index, text));
                });
                if icon_button(ui, Icon::Trash, &format!("Remove the option {}", *option.id)).clicked() {
                    let options = self.changed_options(|options| drop(options.remove(index)));
                    self.amend("options", options);
                }
            });
        }
        let input = Input { name: "New option", hint: "Type a new option, then Enter", is_code: false, current: "" };
        self.input(ui, input, &[], Self::check_new);
    }

    /// An option that is only an id is written as a bare word.
    fn changed_options(&self, change: impl FnOnce(&mut Vec<OptionSpec>)) -> Option<Json> {
        let mut options = self.spec.options.clone();
        change(&mut options);
        let json = |option: &OptionSpec| match Json::of(option) {
            whole if whole.members().len() == 1 => option.id.as_str().into(),
            whole => whole,
        };
        Some(Json::array(options.iter().map(json).collect()))
    }

    /// The id stays, so that characters keep their choice.
    fn check_label(&self, index: usize, text: &str) -> Checked {
        let label = Some(text.trim().to_owned()).filter(|label| !label.is_empty());
        Checked::fine(self.amendment("options", self.changed_options(|options| options[index].label = label)))
    }

    fn check_new(&self, text: &str) -> Checked {
        let (label, id) = (text.trim().to_owned(), slug(text));
        let is_it =
            |old: &OptionSpec| same_text(&old.id, &id) || old.label.as_ref().is_some_and(|old| same_text(old, &label));
        let refuse = |cause| Checked::faulty(vec![Remark::new(Tone::Error, cause)]);
        if id.is_empty() {
            return refuse("An option needs a letter or a digit");
        } else if self.spec.options.iter().any(is_it) {
            return refuse("There is such an option already");
        }
        let option = OptionSpec { id: id.into(), label: Some(label), ..OptionSpec::default() };
        Checked::fine(self.amendment("options", self.changed_options(|options| options.push(option))))
    }
}

//! The top of the mapping dialog: where the source goes, and how a table is read.

use egui::{ComboBox, DragValue, RichText, Ui};

use super::{Deed, Home, Mapping, Source, Target};
use crate::{
    app::{
        prompt::heading,
        theme::tokens,
        widgets::{combo_arrow, segments},
    },
    import::table::{Dates, Decimal, TableOptions},
    model::{FieldKind, first_words},
};

impl Mapping {
    pub(super) fn head(&mut self, ui: &mut Ui) -> Option<Deed> {
        let size = Some(self.source.size()).filter(|size| !size.is_empty()).map(|size| format!(": {size}"));
        heading(ui, &format!("Import {}{}", first_words(&self.name, 60), size.unwrap_or_default()));
        let mut home = self.home;
        ui.horizontal(|ui| {
            let homes = self.homes.iter().map(|(_, name)| name.clone()).enumerate();
            choice(ui, "Into", 220.0, &mut home, homes);
            ui.add_space(8.0);
            self.pick_target(ui);
        });
        if let Source::Table { bytes, is_pasted, options, table } = &self.source {
            let (mut wanted, table) = (options.clone(), table.as_deref().ok());
            ui.horizontal(|ui| {
                let mut line = wanted.header_row.or(table.map(|table| table.header_row)).unwrap_or(1);
                caption(ui, "Header on line");
                let word = |line: f64, _| if line == 0.0 { "none".to_owned() } else { line.to_string() };
                let drag = DragValue::new(&mut line).range(0..=1_048_576).speed(0.05).custom_formatter(word);
                if ui
                    .add(drag)
                    .accessible_name("Header on line")
                    .on_hover_text("0 if no line names the columns")
                    .changed()
                {
                    wanted.header_row = Some(line);
                }
                spellings(ui, &mut wanted);
                if let Some(names @ [first, _, ..]) = table.map(|table| &table.worksheets[..]) {
                    let mut name = first;
                    choice(ui, "Worksheet", 140.0, &mut name, names.iter().map(|name| (name, name.clone())));
                    if name != first {
                        (wanted.worksheet, wanted.header_row) = (Some(name.clone()), None);
                    }
                }
            });
            if wanted != *options {
                let headers = table.map(|table| table.headers.clone());
                self.source = Source::of_table(&self.name, bytes.clone(), *is_pasted, wanted);
                (self.asked, self.job) = (None, None);
                if self.source.table().map(|table| &table.headers) != headers.as_ref() {
                    self.aim(self.target);
                }
            }
        }
        (home != self.home).then_some(Deed::MoveTo(home))
    }

    fn pick_target(&mut self, ui: &mut Ui) {
        let program = self.onto.program().clone();
        let takes_rows =
            |&id: &_| program[id].kind == FieldKind::List && program[id].follows.is_none() && !program[id].linked;
        let lists: Vec<_> = program.ids().filter(takes_rows).collect();
        let mut target = self.target;
        if let Some(mut list) = target.list().or(lists.first().copied()) {
            let kinds = [
                (Target::Character, "Character"),
                (Target::Rows(list), "List rows"),
                (Target::Library(list), "Library entries"),
            ];
            caption(ui, "As");
            target = segments(ui, target, &kinds, 108.0).unwrap_or(target);
            if target != Target::Character {
                choice(
                    ui,
                    "For the list",
                    160.0,
                    &mut list,
                    lists.iter().map(|&id| (id, program[id].label.to_string())),
                );
                target = if matches!(target, Target::Rows(_)) { Target::Rows(list) } else { Target::Library(list) };
            }
        }
        match target.list() == self.target.list() {
            true if target != self.target => (self.target, self.asked, self.job) = (target, None, None),
            true => {}
            false => self.aim(target),
        }
        if target == Target::Character && self.source.is_many() {
            let is_new = matches!(self.homes[self.home].0, Home::New(_));
            let all = is_new.then(|| (None, "Each record".to_owned()));
            let named =
                |(index, name): (usize, &str)| (Some(index), format!("{}. {}", index + 1, first_words(name, 30)));
            let names: Vec<&str> = match &self.source {
                Source::Tree(json) => json
                    .items()
                    .iter()
                    .map(|it| it.member("name").and_then(|it| it.as_text()).unwrap_or("Item"))
                    .collect(),
                source => source.table().map(|table| table.first_cells().collect()).unwrap_or_default(),
            };
            choice(ui, "From", 180.0, &mut self.only, all.into_iter().chain(names.into_iter().enumerate().map(named)));
        }
    }
}

/// The two choices that settle what a table's cells could mean.
pub fn spellings(ui: &mut Ui, options: &mut TableOptions) {
    let marks =
        [(None, "Automatic"), (Some(Decimal::Point), "Point: 1,234.5"), (Some(Decimal::Comma), "Comma: 1.234,5")];
    choice(ui, "Decimal mark", 150.0, &mut options.decimal, marks.into_iter().map(|(it, name)| (it, name.into())));
    let orders = [(None, "Automatic"), (Some(Dates::Dmy), "Day first"), (Some(Dates::Mdy), "Month first")];
    choice(ui, "Dates", 120.0, &mut options.dates, orders.into_iter().map(|(it, name)| (it, name.into())));
}

fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).color(tokens(ui).text_soft));
}

pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    value: &mut T,
    offers: impl Iterator<Item = (T, String)> + Clone,
) {
    caption(ui, name);
    let shown = offers.clone().find(|(offer, _)| offer == value).map(|(_, name)| name).unwrap_or_default();
    let list =
        ComboBox::from_id_salt(name).icon(combo_arrow).width(width).height(360.0).truncate().selected_text(shown);
    let show = |ui: &mut Ui| {
        list.show_ui(ui, |ui| {
            for (offer, name) in offers {
                if super::links::offer(ui, offer == *value, &name) {
                    *value = offer;
                }
            }
        })
    };
    ui.allocate_ui(egui::vec2(width, ui.available_height()), show).inner.response.accessible_name(name);
    ui.add_space(8.0);
}

//! The Tables desk: lookup tables, named dice, text codes, and how bonuses stack.

mod codes;
mod pairs;
mod stacking;
mod uses;

use egui::{TextEdit, Ui};

use super::{
    drafts::Checked,
    form::{
        Addition, Faults, Grid, Item, Master, SpecForm, focus_soon, form_line, heading, line, menu_item,
        offers::free_id, page, read_plain,
    },
};
use crate::{
    app::{
        formula_box::{Remark, Tone, show_remarks},
        tab::{Request, Tab},
        theme::Icon,
        widgets::note,
    },
    bundle::{Amendment, Part},
    engine::State,
    formula::{Table, check_id, same_text},
    model::{Json, JsonPath, counted},
};
use pairs::{Pairs, with_key_renamed};

const TABLES: &str = "tables";
const CODES: &str = "codes";
/// What a table is called until it is given a name.
const UNNAMED: &str = "new_table";
const DICE: &str = "dice";
const STACKS: &str = "stacks";

#[derive(Default)]
pub struct TablesDesk {
    master: Master,
    /// The page that the next three are about.
    shown: JsonPath,
    grid: Grid,
    tried_key: String,
    uses: Option<usize>,
    types: stacking::Types,
    codes: codes::CodesPage,
}

pub fn show(ui: &mut Ui, tab: &mut Tab, requests: &mut Vec<Request>) {
    let (state, desk, drafts) = (tab.document.state(), &mut tab.inspector.tables, &mut tab.inspector.drafts);
    if desk.master.refresh(state.program(), || listing(state)) {
        (desk.types, desk.uses) = (stacking::Types::of(&state.program().template), None);
        desk.codes.forget_result();
    }
    let subject = "tables".to_owned();
    let mut rules = SpecForm { state, part: Part::Rules, at: JsonPath::default(), subject, drafts, requests };
    let Some(item) = desk.master.show(ui, &mut rules, adding) else { return };
    if desk.shown != item.at {
        (desk.shown, desk.grid, desk.tried_key, desk.uses) = (item.at.clone(), Grid::default(), String::new(), None);
    }
    page(ui, |ui| {
        ui.set_max_width(ui.available_width().min(760.0));
        heading(ui, item.icon, &item.label, |_| {});
        desk.master.faults.show(ui, &item.at, &[]);
        match &*item.id {
            STACKS if item.is_fixed => desk.types.show(ui, &mut rules.inner(JsonPath::default(), "Rules".to_owned())),
            CODES if item.is_fixed => desk.codes.show(ui, &mut rules),
            DICE if item.is_fixed => {
                note(ui, "A name that stands for its dice in every formula, such as `check` for `3d6`.");
                let mut form = SpecForm { part: Part::Behaviour, ..rules.inner(item.at, "the named dice".to_owned()) };
                let cells = Pairs::dice(&form);
                desk.grid.show(ui, &mut form, &cells);
            }
            _ => desk.table(ui, &mut rules, &item),
        }
    });
}

fn listing(state: &State) -> (Vec<Item>, Faults) {
    let (program, template) = (state.program(), &state.program().template);
    let fixed = |key, label, icon| Item { is_fixed: true, ..Item::new(JsonPath::of(key), key, label, "General", icon) };
    let mut items = vec![
        fixed(STACKS, "Stacking and multipliers", Icon::Layers),
        Item { aside: template.behaviour.dice.len().to_string(), ..fixed(DICE, "Named dice", Icon::Dices) },
        Item { aside: template.rules.codes.len().to_string(), ..fixed(CODES, "Text codes", Icon::Percent) },
    ];
    items.extend(template.rules.tables.iter().map(|(name, entries)| Item {
        aside: entries.len().to_string(),
        ..Item::new(JsonPath::of(TABLES).key(name), name, name, "Lookup tables", Icon::Table2)
    }));
    let mut faults = Faults::new(template.json(&Part::Rules), &program.problems);
    faults.add(template.json(&Part::Behaviour), &program.problems);
    (items, faults)
}

fn adding(ui: &mut Ui, form: &SpecForm) -> Option<Addition> {
    let by_number = menu_item(ui, Icon::Hash, "Table by number").clicked().then_some(serde_json::json!({"1": 0}));
    let by_word = menu_item(ui, Icon::Type, "Table by word").clicked().then_some(serde_json::json!({"word": 0}));
    let entries = by_number.or(by_word)?;
    let id = free_id(UNNAMED, |id| form.get(TABLES).member(id).is_some());
    focus_soon(ui, "Table name");
    let put = Amendment::Put { part: Part::Rules, at: JsonPath::of(TABLES).key(&id), value: Some(entries.into()) };
    Some(Addition("Add table".to_owned(), id, vec![put]))
}

impl TablesDesk {
    /// Shows the page that holds this place, if one does.
    pub fn reveal(&mut self, at: &JsonPath) {
        self.master.reveal(&if at.starts_with(&JsonPath::of("multipliers")) {
            JsonPath::of(STACKS)
        } else {
            at.clone()
        });
    }

    fn table(&mut self, ui: &mut Ui, rules: &mut SpecForm, item: &Item) {
        let (name, template) = (&item.id, &rules.state.program().template);
        let uses = *self.uses.get_or_insert_with(|| uses::renaming(template, name, name).len());
        let mut tables = rules.inner(JsonPath::of(TABLES), "Table".to_owned());
        tables.checked(ui, line(name, "Name", ""), name, |tables, new| renamed(tables, name, new));

        let mut form = rules.inner(item.at.clone(), format!("the table {name}"));
        form_line(ui, "Try a key", |ui| {
            let edit = TextEdit::singleline(&mut self.tried_key).hint_text("A number or a word");
            ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Try a key");
            show_remarks(ui, looked_up(form.state, name, &form.json(), self.tried_key.trim()).as_slice());
        });
        let advice = format!(
            "A formula reads it as `lookup({name}, key)`; it is used in {}. A number finds the largest key not above it.",
            counted(uses, "formula")
        );
        note(ui, &advice);
        ui.add_space(4.0);
        let cells = Pairs::table(&form);
        self.grid.show(ui, &mut form, &cells);
    }
}

/// The formulas that read the table follow it.
fn renamed(tables: &SpecForm, old: &str, new: &str) -> Checked {
    if let Err(fault) = check_id(new) {
        return Checked::faulty(vec![Remark::of_fault(Tone::Error, &fault, new)]);
    } else if !same_text(old, new) && !tables.get(new).is_null() {
        return Checked::refused(format!("There is a table `{new}` already"));
    }
    let mut amendments = uses::renaming(&tables.state.program().template, old, new);
    amendments.push(uses::forwarding(&tables.state.program().template, old, new));
    let value = Some(with_key_renamed(&tables.json(), old, new));
    amendments.push(Amendment::Put { part: Part::Rules, at: tables.at.clone(), value });
    Checked { amendments, remarks: Vec::new() }
}

fn looked_up(state: &State, name: &str, table: &Json, key: &str) -> Option<Remark> {
    let key = read_plain(key).to_value().filter(|_| !key.is_empty())?;
    let entries = table.members().iter().filter_map(|entry| Some((entry.key.to_string(), entry.value.to_value()?)));
    Some(match Table::new(name, entries.collect()).lookup(&key) {
        Ok(value) => Remark::new(Tone::Fine, format!("Gives {}", state.format(&value, ""))),
        Err(fault) => Remark { marked: None, ..Remark::of_fault(Tone::Warning, &fault, "") },
    })
}

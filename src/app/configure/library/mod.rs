//! The Libraries desk: the entries of each list, and the packages of each package field.

mod entries;
pub(super) mod kinds;
mod shelf;

use egui::Ui;
use indexmap::IndexMap;

use super::form::{Addition, Faults, Item, Master, SpecForm, focus_soon, heading, menu_item, offers, page, scrolled};
use crate::{
    app::{
        tab::{Request, Tab},
        theme::Icon,
        widgets::{empty, note},
    },
    bundle::{Amendment, Part},
    engine::State,
    formula::{fold, same_text},
    model::{FieldKind, JsonPath, JsonStep},
};
use shelf::Shelf;

const PACKAGES: &str = "packages";
const ROWS: &str = "rows";

#[derive(Default)]
pub struct LibraryDesk {
    master: Master,
    shelf: Shelf,
}

impl LibraryDesk {
    /// Shows the package or entry that holds this place.
    pub fn reveal(&mut self, at: &JsonPath) {
        self.master.reveal(at);
        if let [JsonStep::Key(_), JsonStep::Key(_), JsonStep::Index(index), ..] = at.0[..] {
            self.shelf = Shelf::at(at.first(2), Some(index));
        }
    }
}

pub fn show(ui: &mut Ui, tab: &mut Tab, requests: &mut Vec<Request>) {
    let (state, desk, drafts) = (tab.document.state(), &mut tab.inspector.library, &mut tab.inspector.drafts);
    desk.master.refresh(state.program(), || listing(state));
    let subject = "libraries".to_owned();
    let mut form = SpecForm { state, part: Part::Library, at: JsonPath::default(), subject, drafts, requests };
    match desk.master.show(ui, &mut form, adding) {
        Some(item) if item.is_fixed => desk.shelf.show(ui, &mut form, &item, &desk.master.faults),
        Some(item) => page(ui, |ui| {
            scrolled(ui, &item.at, |ui| {
                heading(ui, item.icon, &item.label, |_| {});
                desk.master.faults.show(ui, &item.at, &[]);
                form.inner(item.at.clone(), "Package".to_owned()).kind(ui, &kinds::PACKAGE);
            });
        }),
        None => page(ui, |ui| {
            let advice =
                "Add a list or a package field under Fields & layout. What a player can pick for it is written here.";
            empty(ui, Icon::Library, "Nothing to keep a library for yet", advice);
        }),
    }
}

fn listing(state: &State) -> (Vec<Item>, Faults) {
    let (program, library) = (state.program(), &state.program().template.library);
    let lists = program.ids().filter(|&list| program[list].kind == FieldKind::List && !program[list].linked);
    let mut shelves: IndexMap<_, _> = lists.map(|list| (fold(&program[list].id), &*program[list].label)).collect();
    // Entries for a list that is gone are still shown, so that they can be mended.
    for list in library.rows.keys() {
        shelves.entry(fold(list)).or_insert(list);
    }
    let shelf = |(id, label): (&std::borrow::Cow<str>, &&str)| {
        let written = library.rows.iter().find(|(list, _)| same_text(list, id));
        let at = JsonPath::of(ROWS).key(written.map_or(&**id, |(list, _)| list));
        let aside = written.map_or(0, |(_, rows)| rows.len()).to_string();
        Item { aside, is_fixed: true, ..Item::new(at, id, label, "Entries for lists", Icon::Table) }
    };
    let mut items: Vec<_> = shelves.iter().map(shelf).collect();

    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (index, package) in library.packages.iter().enumerate() {
        let group = package.field.as_ref().map_or("Included by others".to_owned(), |field| {
            program.find(field).map_or_else(|| field.value.clone(), |field| program[field].label.to_string())
        });
        let (id, label) = offers::named(&package.id, package.name.as_deref());
        let item = Item::new(JsonPath::of(PACKAGES).index(index), &id, &label, &group, Icon::Package);
        groups.entry(group).or_default().push(item);
    }
    items.extend(groups.into_values().flatten());
    let problems = program.problems.iter().chain(&program.template.warnings);
    (items, Faults::new(program.template.json(&Part::Library), problems))
}

fn adding(ui: &mut Ui, form: &SpecForm) -> Option<Addition> {
    let (fields, mut picked) = (offers::fields(form, |field| field.kind == FieldKind::Package), None);
    for (field, label) in &fields {
        if menu_item(ui, Icon::Package, &format!("Package for {label}")).clicked() {
            picked = Some(Some(field));
        }
    }
    if menu_item(ui, Icon::PackageOpen, "Package for others to include").clicked() {
        picked = Some(None);
    }
    egui::Frame::new().inner_margin(6).show(ui, |ui| {
        ui.set_max_width(240.0);
        note(ui, "For an entry, pick its list and type in the last line of the grid.");
    });
    let (field, list) = (picked?, JsonPath::of(PACKAGES));
    let id = offers::free_id("new_package", |id| offers::has_id(form.items_at(&list), id));
    let package =
        field.map_or_else(|| serde_json::json!({"id": id}), |field| serde_json::json!({"id": id, "for": field}));
    focus_soon(ui, "Package name");
    Some(Addition("Add package".to_owned(), id, vec![Amendment::append(Part::Library, list, package.into())]))
}

//! What an import would make, as a small table, and all that it has to tell.

use egui::{Grid, Label, RichText, ScrollArea, Ui};

use super::Target;
use crate::{
    app::{
        theme::{Icon, strong_font, tokens},
        widgets::{and_more, banner, empty, note, problem, section},
    },
    bundle::Loaded,
    engine::{FieldId, Place, State},
    import::{Converted, Made},
    model::{Conversion, Diagnostic, FieldKind, Json, Link, counted, first_words},
};

const MOST_LINES: usize = 100;
const MOST_COLUMNS: usize = 24;

pub struct Preview {
    pub converted: Converted,
    /// "12 rows".
    pub summary: String,
    /// The first is the heading.
    lines: Vec<Vec<String>>,
    count: usize,
}

impl Preview {
    pub fn new(converted: Converted, conversion: &Conversion, target: Target, onto: &State) -> Loaded<Self> {
        let program = onto.program();
        let fields = |links: &[Link], list: Option<FieldId>| {
            let find = |link: &Link| list.map_or_else(|| program.find(&link.to), |list| program.column(list, &link.to));
            let all = list.map(|list| program.name_column(list)).into_iter().chain(links.iter().filter_map(find));
            Vec::from_iter(indexmap::IndexSet::<FieldId>::from_iter(all))
        };
        let of_rows = conversion.links.first().map_or(&[][..], |link| &link.links);
        let mut columns = fields(if target.list().is_some() { of_rows } else { &conversion.links }, target.list());
        let all_fields = columns.clone();
        columns.truncate(MOST_COLUMNS);
        let mut heading: Vec<_> = columns.iter().map(|&id| program[id].label.to_string()).collect();
        let (summary, count, lines): (_, _, Vec<Vec<String>>) = match (&converted.made, target) {
            (Made::Library(library), _) => {
                let shelves = library.get("rows").map_or(&[][..], Json::members);
                let entries: Vec<_> = shelves.iter().flat_map(|shelf| shelf.value.items()).collect();
                let cell = |entry: &Json, id: &str| {
                    let value = entry
                        .get("values")
                        .and_then(|values| values.get(id))
                        .or(entry.get(id).filter(|_| id == "name"));
                    value.and_then(Json::to_value).map(|value| value.to_string()).unwrap_or_default()
                };
                let line = |entry: &&Json| columns.iter().map(|&id| cell(entry, &program[id].id)).collect();
                let summary =
                    if entries.len() == 1 { "1 entry".to_owned() } else { format!("{} entries", entries.len()) };
                (summary, entries.len(), entries.iter().take(MOST_LINES).map(line).collect())
            }
            (Made::Characters(states), Target::Rows(list)) if let [state] = &states[..] => {
                let old: rustc_hash::FxHashSet<_> = onto.rows(list).into_iter().map(|row| onto.row(row).id).collect();
                let mut rows = state.rows(list);
                rows.retain(|&row| !old.contains(state.row(row).id));
                let line = |&row| columns.iter().map(|&id| state.text(Place::in_row(id, row))).collect();
                (counted(rows.len(), "row"), rows.len(), rows.iter().take(MOST_LINES).map(line).collect())
            }
            (Made::Characters(states), _) if let [state] = &states[..] => {
                heading = ["Field", "Now", "Becomes"].map(str::to_owned).into();
                let line = |&id: &FieldId| vec![state.label(id), shown(onto, id), shown(state, id)];
                let lines: Vec<_> = all_fields.iter().map(line).collect();
                (counted(lines.len(), "value"), lines.len(), lines)
            }
            (Made::Characters(states), _) => {
                let line = |state| columns.iter().map(|&id| shown(state, id)).collect();
                (counted(states.len(), "character"), states.len(), states.iter().take(MOST_LINES).map(line).collect())
            }
        };
        Ok(Self { converted, summary, lines: [heading].into_iter().chain(lines).collect(), count })
    }
}

fn shown(state: &State, field: FieldId) -> String {
    match state.program()[field].kind {
        FieldKind::List => {
            Vec::from_iter(state.rows(field).into_iter().map(|row| state.label(state.row_place(row)))).join(", ")
        }
        _ => state.text(field),
    }
}

pub fn show(ui: &mut Ui, preview: Option<&Loaded<Preview>>, height: f32) {
    let top = ui.cursor().top();
    section(ui, "Preview");
    let preview = match preview {
        None => return empty(ui, Icon::Hourglass, "Working it out", "Nothing is changed until you import."),
        Some(Ok(preview)) => preview,
        Some(Err(fault)) => {
            let wash = if fault.is_error() { tokens(ui).error_wash } else { tokens(ui).warning_wash };
            return banner(ui, wash, |ui| problem(ui, &in_window_words(fault)));
        }
    };
    let log = &preview.converted.log;
    let share = if log.is_empty() { height - 96.0 } else { (height - 72.0) * 0.58 };
    let area = ScrollArea::both().id_salt("preview").auto_shrink(false).max_height(share).min_scrolled_height(share);
    area.show(ui, |ui| {
        let tokens = tokens(ui);
        ui.visuals_mut().faint_bg_color = tokens.bar;
        Grid::new("preview").striped(true).spacing([16.0, 2.0]).min_row_height(20.0).show(ui, |ui| {
            for (index, line) in preview.lines.iter().enumerate() {
                for cell in line {
                    let text = RichText::new(if cell.is_empty() { String::new() } else { first_words(cell, 44) });
                    let text = if index == 0 { text.font(strong_font(12.0)).color(tokens.text_soft) } else { text };
                    ui.add(Label::new(text).extend());
                }
                ui.end_row();
            }
        });
        and_more(ui, preview.count + 1, preview.lines.len());
    });
    section(ui, "Left over, and remarks");
    let rest = (height - (ui.cursor().top() - top)).max(20.0);
    ScrollArea::vertical().id_salt("log").max_height(rest).min_scrolled_height(rest).show(ui, |ui| {
        if log.is_empty() {
            note(ui, "Everything in the source has a place.");
        }
        log.iter().take(MOST_LINES).for_each(|line| problem(ui, &in_window_words(line)));
    });
}

/// A hint that names a flag names the control for it instead.
pub fn in_window_words(problem: &Diagnostic) -> Diagnostic {
    let controls = [
        ("--decimal point", "set Decimal mark above: Point"),
        ("--decimal comma", "Comma"),
        ("--dates dmy", "set Dates above: Day first"),
        ("--dates mdy", "Month first"),
        ("add --header-row 0", "set Header on line to 0"),
        ("--header-row N", "Header on line, above,"),
        ("--worksheet NAME", "Worksheet, above,"),
        ("give a --conversion", "choose a conversion"),
    ];
    let reworded = |hint: &String| controls.iter().fold(hint.clone(), |hint, (flag, words)| hint.replace(flag, words));
    Diagnostic { hint: problem.hint.as_ref().map(reworded), ..problem.clone() }
}

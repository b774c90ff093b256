//! Turns the values on printed pages into form fields, whatever the layout.
//!
//! A field is named by its path, such as `gear[rope]:qty`. Its other parts follow a slash: `hp/max`, `stress/2`
//! for a pip, `languages/elvish` for a choice. `gear[+1]:name` is on the first blank line of a table.
//! A box with a `form_name` keeps that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Color, Frame, Item, Lettering, Part, Rect, Spot, decor::Figure, geometry::Sides, spot::BlankRows};
use crate::{
    engine::{FieldId, Place, Prop, State},
    formula::Value,
    model::{FieldKind, ValueType, layout::Shape},
};

/// The parts of names that stand for a maximum, and for a value drawn as one dot.
pub const MAX_PART: &str = "max";
pub const MARK_PART: &str = "mark";
/// The key of a PDF's form that holds the id of the template which it was made from.
pub const TEMPLATE_KEY: &str = "SHWR_Template";
/// The key of a PDF's form that holds [`FormPage::seed`].
pub const SEED_KEY: &str = "SHWR_Character";
/// The key of a form field that holds [`Widget::path`], where that is not its name.
pub const PATH_KEY: &str = "SHWR_Path";

/// What a bare box knows about the form field that it stands for.
#[derive(Clone, Debug, Default)]
pub struct FormBox {
    pub name: Option<String>,
    pub cells: Option<usize>,
    /// All of its text, also what did not fit.
    pub text: String,
}

/// The form fields of one page.
#[derive(Clone, Debug)]
pub struct FormPage {
    /// The id of the template that they belong to.
    pub template: String,
    /// On the first page of a whole sheet: the character, as far as it is no secret.
    pub seed: Option<String>,
    /// In tab order.
    pub widgets: Vec<Widget>,
    /// The frame's items that the widgets draw, and that the page itself therefore does not.
    pub items: FxHashSet<usize>,
}

/// One box of a form field. Those with the same name are one field.
#[derive(Clone, Debug)]
pub struct Widget {
    pub name: String,
    /// What it stands for, whatever a layout calls it. That of a formula's box is `=` and its text.
    pub path: String,
    pub label: String,
    pub rect: Rect,
    pub is_read_only: bool,
    pub input: Input,
    /// Its text, or its mark when it is on.
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub enum Input {
    Text {
        text: String,
        lettering: Lettering,
        cells: Option<usize>,
    },
    /// Each option is what is stored and what is shown.
    Choice {
        options: Vec<(String, String)>,
        chosen: Vec<String>,
        is_multiple: bool,
        lettering: Lettering,
    },
    /// `state` is the field's value while this box is on.
    Switch {
        state: String,
        is_on: bool,
        is_radio: bool,
    },
}

impl FormPage {
    /// `blank_rows` counts those of each list, over all the pages.
    pub(super) fn of(frame: &Frame, state: &State, blank_rows: &mut FxHashMap<FieldId, usize>) -> Self {
        let (mut items, mut widgets) = (FxHashSet::default(), Vec::new());
        for (index, spot) in frame.spots.iter().enumerate() {
            match (&spot.part, spot.lettering) {
                (Part::BlankRows(rows), Some(lettering)) => {
                    let count = blank_rows.entry(rows.list).or_default();
                    widgets.extend(new_rows(rows, spot.rect, lettering, state, count));
                }
                _ => widgets.extend(widget(frame, index, state, &mut items)),
            }
        }
        Self { template: state.program().template.head.id.clone(), seed: None, widgets, items }
    }
}

/// In a PDF a dot parts a name into levels, and some programs would fill every `name` at any level.
pub fn name_of(path: &str) -> String {
    path.replacen("].", "]:", 1)
}

/// Empty fields on a table's ruled lines, for the columns that are typed in.
fn new_rows(rows: &BlankRows, all: Rect, lettering: Lettering, state: &State, count: &mut usize) -> Vec<Widget> {
    let (program, pitch, mut widgets) = (state.program(), rows.pitch * all.width, Vec::new());
    let list = &program[rows.list];
    let lines = if list.linked { 0 } else { ((all.height + 0.02) / pitch) as usize };
    for line in 0..lines {
        *count += 1;
        for (column, across, align) in &rows.cells {
            let (column, mut items) = (&program[*column], Vec::new());
            let (left, width) = (all.at(across.start, 0.0).x, (across.end - across.start) * all.width);
            let rect = Rect::new(left, all.y + line as f32 * pitch, width, pitch);
            let input = match column.kind {
                FieldKind::Basic if column.value_type == Some(ValueType::Bool) => {
                    Figure::Tick(lettering.color).paint(rect, &mut items);
                    Input::Switch { state: "Yes".into(), is_on: false, is_radio: false }
                }
                FieldKind::Basic | FieldKind::Text | FieldKind::Counter | FieldKind::Option | FieldKind::Package => {
                    Input::Text {
                        text: String::new(),
                        lettering: Lettering { align: *align, ..lettering },
                        cells: None,
                    }
                }
                _ => continue,
            };
            let name = format!("{}[+{count}].{}", list.id, column.id);
            let label = format!("{}, new row {count}: {}", list.label, column.label);
            widgets.push(Widget { name: name_of(&name), path: name, label, rect, is_read_only: false, input, items });
        }
    }
    widgets
}

fn widget(frame: &Frame, index: usize, state: &State, taken: &mut FxHashSet<usize>) -> Option<Widget> {
    let spot = frame.spots[index].clone();
    if spot.place.is_some_and(|place| state.is_column(place)) {
        return None;
    }
    let given = spot.form.as_ref().and_then(|form| form.name.clone());
    let runs = frame.items[spot.items.clone()].iter().filter_map(|item| match item {
        Item::Text { run, color, .. } => Some((run, *color)),
        _ => None,
    });
    let runs: Vec<_> = runs.collect();
    // A value that is left for a pencil must not be hidden in the file either.
    let is_blank = runs.iter().all(|(run, _)| run.text.trim_matches(['/', ' ']).is_empty());
    let (size, color) = runs.first().map_or((9.0, Color::default()), |(run, color)| (run.size, *color));
    let lettering = spot.lettering.unwrap_or(Lettering { size, color, align: Default::default(), multiline: false });
    let text = |text: String| {
        // Rich text is stored as it is typed, though a bare box shows it without its marks.
        let is_rich = spot.part == Part::Value && spot.place.is_some_and(|it| kind(state, it) == Some(FieldKind::Text));
        let text = spot.form.as_ref().filter(|_| !is_rich).map_or(text, |form| form.text.clone());
        let lettering = Lettering { multiline: lettering.multiline || text.contains('\n'), ..lettering };
        let cells = spot.form.as_ref().and_then(|form| form.cells);
        Input::Text { text: if is_blank { String::new() } else { text }, lettering, cells }
    };
    let switch = |state: &str, is_on, is_radio| Input::Switch { state: state.to_owned(), is_on, is_radio };
    let ink = frame.spots.get(index + 1).filter(|inner| inner.part == Part::Ink).cloned();

    let (part, input) = match (&spot.part, spot.place) {
        (Part::Value, Some(place)) if has_choices(state, place) && !is_computed(state, place) => {
            // A publisher's form stores its options by their ids; ours reads better with their labels.
            let offers = state.offers(place);
            let stored = |id: &str, label: &str| if given.is_some() { id } else { label }.to_owned();
            let options = offers.iter().map(|offer| (stored(&offer.id, &offer.label), offer.label.clone())).collect();
            let chosen = state.chosen(place).into_iter().filter(|id| !is_blank && !id.is_empty()).map(|id| {
                offers.iter().find(|offer| *offer.id == id).map_or(id.clone(), |offer| stored(&id, &offer.label))
            });
            let is_multiple = state.is_multiple(place);
            (None, Input::Choice { options, chosen: chosen.collect(), is_multiple, lettering })
        }
        (Part::Value, Some(place)) => (None, text(state.text(place))),
        (Part::Value, None) if spot.form.is_some() => (None, text(String::new())),
        (Part::Max, Some(place)) => {
            (Some(MAX_PART.to_owned()), text(state.format(&state.property(place, Prop::Max), "")))
        }
        (Part::Choice { holder, id }, _) => {
            let choice = state.choices().into_iter().find(|choice| choice.holder == *holder && choice.id == *id)?;
            let picks: Vec<_> = choice.picked.into_iter().map(|pick| pick.label).collect();
            (Some(id.to_string()), text(picks.join(", ")))
        }
        (Part::Check(is_on), _) => (None, switch("Yes", *is_on, false)),
        (Part::Mark, Some(place)) => {
            let is_on = ink.as_ref().is_some_and(|ink| !ink.items.is_empty());
            (Some(MARK_PART.to_owned()), switch(&mark_state(state, place, is_on), is_on, false))
        }
        (Part::Pip { number, filled }, _) => (Some(number.to_string()), switch("Yes", *filled, false)),
        (Part::Option { id, chosen }, Some(place)) => match state.is_multiple(place) {
            true => (Some(id.clone()), switch("Yes", *chosen, false)),
            false => (None, switch(id, *chosen, true)),
        },
        _ => return None,
    };

    let holder = if let Part::Choice { holder, .. } = spot.part { Some(holder) } else { spot.place };
    let path = holder.map(|place| state.path(place, Prop::Value));
    let own = path.map(|path| part.map_or(path.clone(), |part| format!("{path}/{}", part.replace('.', " "))));
    let is_read_only = match (&spot.part, spot.place) {
        // What a blank sheet cannot work out is there to be filled in.
        (Part::Value | Part::Max, _) if is_blank => false,
        (Part::Max, Some(place)) => {
            state.program().formula(state.behind(place, Prop::Max).0.field, Prop::Max).is_some()
        }
        (_, Some(place)) if is_computed(state, place) => !state.is_overridden(place),
        (_, Some(place)) => {
            state.is_locked(place) || state.is_locked(state.behind(place, Prop::Value).0) && !is_property(state, place)
        }
        _ => false,
    };
    let (rect, items) = drawing(frame, &spot, ink, &input, taken);
    let label = spot.place.map_or(spot.label.clone(), |place| state.subject_label(place.into()));
    let path = own.clone().unwrap_or_else(|| match &input {
        Input::Switch { is_on: true, state, .. } => format!("={state}"),
        _ => format!("={}", spot.form.as_ref().map_or("", |form| &form.text)),
    });
    Some(Widget {
        name: given.or(own.as_deref().map(name_of)).unwrap_or(spot.label),
        path,
        label,
        rect,
        is_read_only,
        input,
        items,
    })
}

/// A widget's box and drawing. The lines around a value stay on the page, where typing does not wipe them.
fn drawing(
    frame: &Frame,
    spot: &Spot,
    ink: Option<Spot>,
    input: &Input,
    taken: &mut FxHashSet<usize>,
) -> (Rect, Vec<Item>) {
    let take = |index: usize| taken.insert(index).then(|| frame.items[index].clone());
    let Input::Switch { is_on, is_radio, .. } = input else {
        let text = spot.items.clone().filter(|index| matches!(frame.items[*index], Item::Text { .. }));
        return (spot.rect, text.filter_map(take).collect());
    };
    let Spot { rect, items, .. } = ink.unwrap_or_else(|| spot.clone());
    let mut drawn = Vec::new();
    if *is_on {
        drawn.extend(items.filter_map(take));
    } else if *is_radio || matches!(spot.part, Part::Pip { .. } | Part::Mark) {
        let inside = rect.shrink(Sides::all(rect.width.min(rect.height) * 0.15));
        Figure::Spot(Shape::Oval, Color::default()).paint(inside, &mut drawn);
    } else {
        Figure::Tick(Color::default()).paint(rect, &mut drawn);
    }
    // The ring around a mark lies outside its box.
    (if spot.part == Part::Mark { rect.shrink(Sides::all(-1.5)) } else { rect }, drawn)
}

/// The value that a dot stands for: the present one, or else that of a full dot.
fn mark_state(state: &State, place: Place, is_on: bool) -> String {
    match (has_choices(state, place), is_on) {
        (true, true) => state.chosen(place).join(", "),
        (true, false) => {
            let offers = state.offers(place);
            offers.get(if offers.len() == 4 { 2 } else { 1 }).map_or("Yes".into(), |offer| offer.id.to_string())
        }
        (false, true) if let Value::Number(_) = state.shown(place) => state.format(&state.shown(place), ""),
        (false, _) => "1".into(),
    }
}

fn is_property(state: &State, place: Place) -> bool {
    state.behind(place, Prop::Value).1 != Prop::Value
}

fn kind(state: &State, place: Place) -> Option<FieldKind> {
    (!is_property(state, place)).then(|| state.program()[state.behind(place, Prop::Value).0.field].kind)
}

pub fn has_choices(state: &State, place: Place) -> bool {
    matches!(kind(state, place), Some(FieldKind::Option | FieldKind::Package))
}

pub fn is_computed(state: &State, place: Place) -> bool {
    kind(state, place).is_some_and(FieldKind::is_computed)
}

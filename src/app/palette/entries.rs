//! All that the palette can offer.

use crate::{
    app::{
        App,
        bar::{layout_title, spelled},
        command::Command,
        configure::kind_of,
        execute::Wish,
        reading,
        selection::Bookmark,
        tab::Tab,
        theme::Icon,
    },
    engine::{Place, Prop},
    formula::Value,
    layout::{Presentation, Skin},
    model::FieldKind,
};

pub struct Entry {
    pub icon: Icon,
    /// What choosing it does, in a word or two.
    pub verb: &'static str,
    pub name: String,
    /// A field's path, which is searched as well.
    pub path: String,
    /// Its shortcut, if it has one.
    pub keys: String,
    pub choice: Choice,
}

/// It holds no handles, since a file may be dropped or attached while the palette is open.
pub enum Choice {
    Wish(Wish),
    /// An action's id, and the row that it is done on.
    Action(String, Option<Bookmark>),
    Roll(String, Value),
}

impl Entry {
    fn new(icon: Icon, verb: &'static str, name: String, choice: Choice) -> Self {
        Self { icon, verb, name, path: String::new(), keys: String::new(), choice }
    }
}

pub fn all(app: &App) -> Vec<Entry> {
    let commands = Command::ALL.iter().filter(|&&command| command != Command::Palette && app.is_enabled(command));
    let commands = commands.map(|&command| {
        let icon = if app.is_checked(command) { Icon::Check } else { Icon::ChevronRight };
        let entry = Entry::new(icon, "Command", command.full_name(), Choice::Wish(Wish::Command(command)));
        Entry { keys: app.settings.keymap.text(&app.ctx, command), ..entry }
    });
    let tabs = app.tabs.iter().filter(|tab| Some(tab.id) != app.active).map(|tab| {
        Entry::new(Icon::User, "Switch to", tab.document.title(), Choice::Wish(Wish::Activate(Some(tab.id))))
    });
    let unlocked = app.current().filter(|tab| !tab.document.is_locked());
    let (looks, actions) = unlocked.map(|tab| (looks(tab), actions(tab))).unwrap_or_default();
    let fields = app.current().map(fields).unwrap_or_default();
    commands.chain(looks).chain(tabs).chain(actions).chain(fields).collect()
}

fn looks(tab: &Tab) -> Vec<Entry> {
    let state = tab.document.state();
    let entry = |name: String, wish: Wish| Entry::new(Icon::ChevronRight, "Show in", name, Choice::Wish(wish));
    let layout = |id: &str| entry(format!("Layout: {}", layout_title(state, id)), Wish::Layout(id.to_owned()));
    let skin = |id: String| entry(format!("Skin: {}", spelled(&id)), Wish::Skin(id));
    Presentation::layouts(state.program()).map(layout).chain(Skin::offered(state).into_iter().map(skin)).collect()
}

/// Typed dice, or a formula with dice in it. A leading `roll`, as in the console, also rolls a field.
pub fn roll(tab: &Tab, typed: &str) -> Option<Entry> {
    let (state, typed) = (tab.document.state(), typed.trim());
    let asked = typed.split_once(' ').filter(|(verb, _)| verb.eq_ignore_ascii_case("roll"));
    let (label, formula) = match asked {
        Some((_, formula)) => (formula.trim(), reading::rollable(state, formula)),
        // The name of a field is more likely a wish to go there.
        None if state.address(typed).is_ok() => return None,
        None => (typed, state.rollable(typed)),
    };
    let formula = formula.ok().filter(Value::is_dice)?;
    let path = Some(formula.to_string()).filter(|dice| *dice != label.replace(' ', "")).unwrap_or_default();
    Some(Entry { path, ..Entry::new(Icon::Dices, "Roll", label.to_owned(), Choice::Roll(label.to_owned(), formula)) })
}

/// Each field outside the lists, and after a list its rows.
fn places(tab: &Tab) -> impl Iterator<Item = Place> {
    let (state, program) = (tab.document.state(), tab.document.state().program());
    program.ids().filter(|&field| program[field].list.is_none()).flat_map(move |field| {
        let rows = if program[field].kind == FieldKind::List { state.rows(field) } else { Vec::new() };
        [field.into()].into_iter().chain(rows.into_iter().map(move |row| Place::in_row(field, row)))
    })
}

fn actions(tab: &Tab) -> Vec<Entry> {
    let (state, mut entries) = (tab.document.state(), Vec::new());
    for row in [None].into_iter().chain(places(tab).filter(|place| place.row.is_some()).map(Some)) {
        let offered = tab.document.actions().offered(state, row.and_then(|place| place.row));
        // A derived row also offers the actions of the row that it follows, which has its own entries.
        for action in offered.into_iter().filter(|action| action.list == row.map(|row| row.field)) {
            let name =
                row.map_or_else(|| action.label.clone(), |row| format!("{}: {}", action.label, state.label(row)));
            let choice = Choice::Action(action.id.clone(), row.map(|row| Bookmark::new(state, row)));
            entries.push(Entry::new(Icon::Zap, "Do", name, choice));
        }
    }
    entries
}

fn fields(tab: &Tab) -> Vec<Entry> {
    let state = tab.document.state();
    let entry = |place: Place| {
        let choice = Choice::Wish(Wish::Reveal(tab.id, Bookmark::new(state, place)));
        let entry = Entry::new(kind_of(&state.program()[place.field]).0, "Go to", state.label(place), choice);
        Entry { path: state.path(place, Prop::Value), ..entry }
    };
    places(tab).map(entry).collect()
}

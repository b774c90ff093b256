//! The links of a conversion, each a line that opens to its formula, its value map and its further sources.

use egui::{ComboBox, Frame, Id, Margin, RichText, TextEdit, Ui, vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    app::{
        theme::{Icon, RADIUS, ROW, tokens},
        widgets::{button, combo_arrow, glyph, glyph_button, icon_button, labelled, left_by, note},
    },
    engine::{FieldId, Program, matching},
    import::{rows_link, source_paths},
    model::{FieldKind, Json, Link, Member, Sourced, Taking, first_words},
};

/// A longer list of offers gets a box to search it.
const FEW: usize = 12;
/// Nobody scrolls past more; the search finds the rest.
const MOST_OFFERS: usize = 300;

#[derive(Default)]
pub struct Links {
    open: FxHashSet<Id>,
    /// By the `from` of the link that they are inside, as a large source is slow to go through.
    records: FxHashMap<Vec<String>, Record>,
    search: String,
}

/// One record of the source, and each of its paths with its value.
type Record = (Json, Vec<(String, Json)>);

/// What the links of one level can choose from.
struct Level<'a> {
    trail: Vec<String>,
    program: &'a Program,
    list: Option<FieldId>,
}

impl Links {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        links: &mut Vec<Link>,
        source: &Json,
        program: &Program,
        list: Option<FieldId>,
    ) {
        self.records.entry(Vec::new()).or_insert_with(|| (source.clone(), source_paths(source)));
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        Frame::new().inner_margin(Margin { right: 14, ..Margin::same(2) }).show(ui, |ui| {
            self.level(ui, links, &Level { trail: Vec::new(), program, list });
        });
    }

    fn paths(&self, level: &Level) -> &[(String, Json)] {
        self.records.get(&level.trail).map_or(&[], |(_, paths)| paths)
    }

    fn level(&mut self, ui: &mut Ui, links: &mut Vec<Link>, level: &Level) {
        let mut removed = None;
        for (index, link) in links.iter_mut().enumerate() {
            let name =
                level.list.filter(|_| !level.trail.is_empty()).map(|list| format!(" of {}", level.program[list].label));
            let name = format!("link {}{}", index + 1, name.unwrap_or_default());
            if ui.push_id(index, |ui| self.link(ui, link, &name, level)).inner {
                removed = Some(index);
            }
        }
        if let Some(index) = removed {
            links.remove(index);
            self.open.clear();
        }
        let words = if level.trail.is_empty() { "Add a link" } else { "Add a column" };
        if ui.horizontal(|ui| button(ui, Icon::Plus, words)).inner.clicked() {
            let is_free = |path: &&String| !links.iter().flat_map(|link| &link.from).any(|from| from.value == **path);
            let free = self.paths(level).iter().map(|(path, _)| path).find(is_free);
            links.push(Link { from: free.map(|path| path.clone().into()).into_iter().collect(), ..Link::default() });
        }
    }

    /// True if it is to be removed.
    fn link(&mut self, ui: &mut Ui, link: &mut Link, name: &str, level: &Level) -> bool {
        let (id, tokens, program) = (ui.make_persistent_id("link"), tokens(ui), level.program);
        let (width, is_open) = ((ui.available_width() - 2.0 * ROW - 34.0) / 2.0, self.open.contains(&id));
        let is_removed = ui.horizontal(|ui| {
            let shown = match (&link.from[..], link.formula.is_some() || link.each.is_some()) {
                ([], true) => "A formula".to_owned(),
                ([], false) => "The source itself".to_owned(),
                (paths, _) => paths.iter().map(|path| path.as_str()).collect::<Vec<_>>().join(" + "),
            };
            if let Some(path) = self.pick_path(ui, &format!("Source of {name}"), &shown, width, level) {
                link.from = vec![path.into()];
            }
            glyph(ui, Icon::ArrowRight, 14.0, tokens.text_faint);
            self.pick_field(ui, link, &format!("Field of {name}"), width, level);
            let is_special = link.formula.is_some() || !link.map.is_null() || link.from.len() > 1;
            let color = if is_open || is_special { tokens.accent } else { tokens.text_soft };
            let more = glyph_button(ui, Icon::SquareFunction, &format!("Details of {name}"), ROW, color);
            if more.on_hover_text("Formula, value map and join").clicked() && !self.open.remove(&id) {
                self.open.insert(id);
            }
            icon_button(ui, Icon::X, &format!("Remove {name}")).clicked()
        });
        if is_open {
            Frame::new().fill(tokens.bar).corner_radius(RADIUS).inner_margin(8).show(ui, |ui| {
                ui.take_available_width();
                match program.list(&link.to).ok().filter(|_| level.list.is_none()) {
                    Some(list) => self.columns(ui, link, list, level),
                    None => self.details(ui, link, name, level),
                }
            });
        }
        is_removed.inner
    }

    /// The items at a link's paths, which its own links read.
    fn items(&mut self, link: &Link, level: &Level) -> (Vec<String>, Json) {
        let trail: Vec<_> = level.trail.iter().cloned().chain(link.from.iter().map(|it| it.value.clone())).collect();
        let found = self.paths(level).iter().filter(|(path, _)| link.from.iter().any(|from| from.value == *path));
        let items = Json::array(found.flat_map(|(_, sample)| sample.as_list()).cloned().collect());
        let (items, _) = self.records.entry(trail.clone()).or_insert_with(|| (items.clone(), source_paths(&items)));
        (trail, items.clone())
    }

    fn columns(&mut self, ui: &mut Ui, link: &mut Link, list: FieldId, level: &Level) {
        note(ui, "Each item becomes a row, with these columns. Without any, the items are the rows' names.");
        let (trail, _) = self.items(link, level);
        self.level(ui, &mut link.links, &Level { trail, program: level.program, list: Some(list) });
    }

    fn details(&mut self, ui: &mut Ui, link: &mut Link, name: &str, level: &Level) {
        labelled(ui, "Formula", |ui| {
            let mut text = link.formula.as_ref().map(|formula| formula.value.clone()).unwrap_or_default();
            let edit = TextEdit::singleline(&mut text)
                .code_editor()
                .lock_focus(false)
                .hint_text("it * 2")
                .desired_width(f32::INFINITY);
            if ui.add(edit).accessible_name(format!("Formula of {name}")).changed() {
                link.formula = (!text.trim().is_empty()).then(|| text.into());
            }
            note(ui, "`it` is the source's value, and `this[Name]` another of the same record.");
        });
        labelled(ui, "Join", |ui| {
            ui.horizontal(|ui| {
                let path = self.pick_path(ui, &format!("Join another source to {name}"), "Add a source…", 150.0, level);
                link.from.extend(path.map(Into::into));
                ui.label(RichText::new("with").color(tokens(ui).text_soft));
                let mut text = link.join.as_deref().unwrap_or(", ").replace('\n', r"\n");
                let edit = ui.add(TextEdit::singleline(&mut text).font(egui::TextStyle::Monospace).desired_width(56.0));
                if edit.accessible_name(format!("Delimiter of {name}")).on_hover_text(r"\n starts a new line").changed()
                {
                    link.join = Some(text.replace(r"\n", "\n"));
                }
            });
        });
        labelled(ui, "Value map", |ui| value_map(ui, &mut link.map, name));
        labelled(ui, "Take as", |ui| {
            let ways = [
                (Taking::Value, "The value to type in"),
                (Taking::Total, "A total, with the modifiers in it"),
                (Taking::Check, "A check of what the sheet works out"),
                (Taking::Note, "A note on the field"),
                (Taking::Fallback, "The value, unless the library has one"),
            ];
            let shown = ways.iter().find(|(way, _)| *way == link.taking).map_or("", |(_, words)| words);
            let offers = ways.map(|(way, words)| (way, words.to_owned(), String::new())).into();
            link.taking =
                pick(ui, &format!("Way of {name}"), shown, 260.0, &mut self.search, || offers).unwrap_or(link.taking);
        });
    }

    fn pick_path(&mut self, ui: &mut Ui, name: &str, shown: &str, width: f32, level: &Level) -> Option<String> {
        let paths = self.records.get(&level.trail).map_or(&[][..], |(_, paths)| paths);
        let sample = |json: &Json| first_words(&json.as_text().map_or_else(|| json.to_string(), str::to_owned), 28);
        let offers = || paths.iter().map(|(path, json)| (path.clone(), path.clone(), sample(json))).collect();
        pick(ui, name, shown, width, &mut self.search, offers)
    }

    fn pick_field(&mut self, ui: &mut Ui, link: &mut Link, name: &str, width: f32, level: &Level) {
        let program = level.program;
        let field = level.list.map_or_else(|| program.find(&link.to), |list| program.column(list, &link.to));
        let shown = match field {
            Some(field) => &*program[field].label,
            None if link.to.is_empty() => "Choose a field…",
            None => &link.to,
        };
        let offers = || {
            let top = || program.ids().filter(|&id| program[id].list.is_none()).collect();
            let mut fields = level.list.map_or_else(top, |list| program.columns(list));
            fields
                .retain(|&id| !matches!(program[id].kind, FieldKind::Container | FieldKind::Button | FieldKind::Media));
            fields.into_iter().map(|id| (id, program[id].label.to_string(), program[id].id.to_string())).collect()
        };
        let Some(field) = pick(ui, name, shown, width, &mut self.search, offers) else { return };
        (link.links, link.entry) = (Vec::new(), None);
        if program[field].kind == FieldKind::List {
            *link = Link { from: link.from.clone(), ..rows_link(&self.items(link, level).1, program, field) };
        }
        link.to = program[field].id.to_string().into();
        link.taking = Taking::Value;
    }
}

/// What looks a row up in the library, by the path that gives its name.
pub fn entry_formula(name: Option<&Sourced<String>>) -> Option<Sourced<String>> {
    name.filter(|path| !path.contains(']')).map(|path| format!("this[{}]", path.value).into())
}

fn value_map(ui: &mut Ui, map: &mut Json, name: &str) {
    if let Some(table) = map.as_text() {
        return drop(note(ui, &format!("The conversion's table `{table}`")));
    }
    let (mut pairs, mut removed) = (map.members().to_vec(), None);
    let width = (ui.available_width() - ROW - 50.0) / 2.0;
    for (index, pair) in pairs.iter_mut().enumerate() {
        let text = |ui: &mut Ui, mut text: String, hint: &str, what: &str| {
            let edit = ui.add(TextEdit::singleline(&mut text).hint_text(hint).desired_width(width));
            edit.accessible_name(format!("{what} {} of {name}", index + 1)).changed().then_some(text)
        };
        ui.horizontal(|ui| {
            if let Some(theirs) = text(ui, pair.key.to_string(), "Theirs, or * for the rest", "Their value") {
                *pair = Member::new(&theirs, pair.value.clone());
            }
            glyph(ui, Icon::ArrowRight, 14.0, tokens(ui).text_faint);
            let ours = pair.value.to_value().map(|value| value.to_string()).unwrap_or_default();
            if let Some(ours) = text(ui, ours, "Ours", "Our value") {
                pair.value = ours.as_str().into();
            }
            if icon_button(ui, Icon::X, &format!("Remove value {} of {name}", index + 1)).clicked() {
                removed = Some(index);
            }
        });
    }
    removed.map(|index| pairs.remove(index));
    if button(ui, Icon::Plus, "Map a value").accessible_name(format!("Map a value of {name}")).clicked() {
        pairs.push(Member::new("", "".into()));
    }
    *map = if pairs.is_empty() { Json::default() } else { Json::object(pairs) };
}

/// A list to pick from. Each offer has a name, and a detail beside it.
fn pick<T>(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    width: f32,
    search: &mut String,
    offers: impl FnOnce() -> Vec<(T, String, String)>,
) -> Option<T> {
    let list =
        ComboBox::from_id_salt(name).icon(combo_arrow).width(width).height(340.0).truncate().selected_text(shown);
    let contents = |ui: &mut Ui| {
        let (mut offers, mut is_entered) = (offers(), false);
        ui.set_min_width(300.0);
        if offers.len() > FEW {
            let edit = ui.add(TextEdit::singleline(search).hint_text("Search").desired_width(f32::INFINITY));
            let edit = edit.accessible_name("Search the choices");
            is_entered = left_by(ui, &edit, egui::Key::Enter);
            if ui
                .memory(|memory| memory.focused())
                .and_then(|id| ui.ctx().read_response(id))
                .is_none_or(|it| it.layer_id != ui.layer_id())
            {
                edit.request_focus();
            }
            offers = matching(offers, search, |(_, name, detail)| [name, detail]);
        }
        let mut picked = None;
        for (value, name, detail) in offers.into_iter().take(MOST_OFFERS) {
            let detail = RichText::new(detail).size(11.5).color(tokens(ui).text_faint);
            let line = ui.add(
                egui::Button::selectable(name == shown, &name)
                    .right_text(detail)
                    .min_size(vec2(ui.available_width(), 0.0)),
            );
            if is_taken(line.accessible_name(&name)) || std::mem::take(&mut is_entered) {
                picked = Some(value);
                ui.close();
            }
        }
        picked
    };
    let list = list.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let list = ui.allocate_ui(vec2(width, ROW), |ui| list.show_ui(ui, contents)).inner;
    let picked = list.inner.flatten();
    let button = list.response.accessible_name(name).on_hover_text(shown);
    if button.clicked() {
        search.clear();
    }
    picked.inspect(|_| button.request_focus())
}

fn is_taken(line: egui::Response) -> bool {
    if line.gained_focus() {
        line.scroll_to_me(None);
    }
    line.clicked()
}

/// A line of a short list. True if it was picked.
pub fn offer(ui: &mut Ui, is_current: bool, name: &str) -> bool {
    let is_picked = is_taken(ui.selectable_label(is_current, name));
    if is_picked {
        ui.close();
    }
    is_picked
}

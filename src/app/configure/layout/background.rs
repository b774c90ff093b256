//! Backgrounds behind fixed pages, and the keys of the bare boxes that go over them.

use egui::Ui;
use serde_json::{Value, json};

use super::{LayoutEditor, layouts, tree::Item};
use crate::{
    app::{
        command::Command,
        configure::form::{ALIGNS, SHAPES, SpecForm, form_line, line},
        forms::FormFile,
        tab::Request,
        theme::Icon,
        widgets::button,
    },
    bundle::Amendment,
    engine::{Place, State},
    formula::Value as Shown,
    import::pdf::paper,
    layout::{Background, has_choices},
    model::{FieldKind, Json, layout::Page},
};

impl LayoutEditor {
    /// Puts a kept file behind the selected page, or else the first. Failing that, its pages become a new layout.
    pub fn put_background(
        &mut self,
        state: &State,
        (name, keep): (String, Amendment),
        pages: &[Background],
        is_new: bool,
    ) {
        self.refresh(state);
        let fixed = || self.tree.children.iter().filter(|top| top.has("page") && top.word("page") != Some("boundless"));
        let is_picked = |top: &&Item| self.picked.iter().any(|path| top.get(path).is_some());
        let page = fixed().find(is_picked).or(fixed().next()).and_then(|page| page.origin.clone()).filter(|_| !is_new);
        let mut tree = self.tree.clone();
        if let Some((item, first)) = page.as_ref().and_then(|page| tree.get_mut(page)).zip(pages.first()) {
            // A picture is fitted to the page; a PDF brings its size.
            if let (Background::Page(_), Value::Object(keys)) = (first, paper(first.size())) {
                keys.into_iter()
                    .for_each(|(key, value)| item.set(&key, Some(Json::from(value)).filter(|it| !it.is_null())));
            }
            item.set("background", Json::from(name.as_str()));
            item.set("background_page", None);
            item.is_picked = true;
            return self.commit(state, format!("Put {name} behind the page"), &tree, vec![keep]);
        }
        let nodes = (1..).zip(pages).map(|(number, page): (usize, _)| {
            let (width, height) = page.size();
            let longest = Page::Letter.size().map_or(1.0, |(_, long)| long);
            let scale = if let Background::Picture(_) = page { longest / width.max(height) } else { 1.0 };
            let mut node = paper((width * scale, height * scale));
            node.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
            (node["background"], node["background_page"], node["children"]) = (json!(name), json!(number), json!([]));
            node
        });
        let layout = layouts::free_name(state, name.rsplit_once('.').map_or(&name, |(stem, _)| stem));
        // What is not yet placed on the pages stays in reach under them, and is not printed.
        let whole = json!({"screen_only": state.program().root_ids(), "children": nodes.collect::<Vec<_>>()});
        let put = layouts::whole(&layout, Some(whole.into()));
        self.step(format!("New layout on {name}"), layouts::writing_out(state, &layout, vec![keep, put]));
    }
}

/// The lines of a fixed page's form.
pub(super) fn page_lines(ui: &mut Ui, form: &mut SpecForm) {
    let template = form.state.program().template.clone();
    let files: Vec<_> = template.backgrounds().map(|name| (name, name)).collect();
    form.pick(ui, line("background", "Background", "None"), &files);
    if form.written("background").to_lowercase().ends_with(".pdf") {
        form.number(ui, line("background_page", "Its page", "1"));
    }
    if form_line(ui, " ", |ui| button(ui, Icon::Image, FormFile::Background.label())).clicked() {
        form.requests.push(Request::Command(Command::Form(FormFile::Background)));
    }
}

/// Whether a node is drawn as a bare box.
pub(super) fn is_bare(item: &Item, around: &Item) -> bool {
    let is_usual = around.has("background") && !["title", "panel"].iter().any(|key| item.has(key));
    item.has("value") || item.word("look").or(around.word("look")).map_or(is_usual, |look| look == "bare")
}

/// The lines of a bare box's form.
pub(super) fn bare_lines(ui: &mut Ui, form: &mut SpecForm, item: &Item) {
    let state = form.state;
    let place = item.field.as_ref().and_then(|id| state.program().find(id)).map(Place::from);
    if item.has("value") {
        form.formula(ui, line("value", "Shows", "a path or a formula"));
        form.number(ui, line("row", "Row", "of list.column, from 1"));
    }
    match place {
        Some(place) if has_choices(state, place) => {
            let offers = state.offers(place).into_iter().map(|offer| (offer.id.to_string(), offer.label));
            form.pick(ui, line("option", "Ticked for", "None: it shows the choice"), &offers.collect::<Vec<_>>());
        }
        Some(place) if matches!(state.shown(place), Shown::Number(_)) => {
            form.text(ui, line("option", "Ticked from", "a number, to be a tick box"));
        }
        _ => {}
    }
    let is_prose = place.is_some_and(|place| state.program()[place.field].kind == FieldKind::Text);
    form.number(ui, line("size", "Text size", "as suits the box"));
    form.pick(ui, line("align", "Align", "At the start"), ALIGNS);
    form.flag(ui, line("wrap", "Lines", "Several, from the top"), is_prose);
    form.flag(ui, line("tick", "Tick box", "Ticked for any value"), false);
    form.number(ui, line("cells", "Comb cells", "one for each letter"));
    form.pick(ui, line("shape", "Shape", "Rectangle"), SHAPES);
    form.text(ui, line("color", "Ink", "#000000"));
    form.text(ui, line("fill", "Fill", "transparent"));
    form.text(ui, line("border", "Border", "none"));
    form.text(ui, line("form_name", "Name in PDFs", "the field's id"));
}

//! Every key of a node, in plain words: the usual ones first, and only those that mean something for it.

use egui::Ui;

use super::{
    background,
    snap::AXES,
    tree::{Item, Kind},
};
use crate::{
    app::{
        configure::form::{ALIGNS, SHAPES, SpecForm, line},
        formula_box::{Remark, Tone},
        theme::Icon,
        widgets::{button, is_unfolded, note, unfold},
    },
    engine::FieldId,
    formula::{Num, same_text},
    model::{FieldKind, Json, JsonKind, JsonPath, ValueType, layout::Flow},
};

type Choices = [(&'static str, &'static str)];

const MORE: &str = "More about the box";

const LOOKS: &Choices = &[
    ("field", "Value on a line"),
    ("headline", "Headline"),
    ("line", "Label, then value"),
    ("entry", "Value, then label"),
    ("stat", "Large, in a box"),
    ("note", "Ruled lines"),
    ("mark", "Dot"),
    ("pips", "A dot for each point"),
    ("bar", "Bar"),
    ("checklist", "Checklist"),
    ("bare", "Bare, for a background"),
];
const TEXT_LOOKS: &Choices = &[("headline", "Headline"), ("field", "Label"), ("detail", "Small print")];
const COLUMN_LOOKS: &Choices = &[
    ("field", "Words"),
    ("line", "Number"),
    ("mark", "Dot"),
    ("pips", "A dot for each point"),
    ("note", "Paragraph under the row"),
    ("detail", "Detail under the row"),
];
const LABEL_PLACES: &Choices =
    &[("above", "Above"), ("below", "Below"), ("left", "On the left"), ("right", "On the right"), ("hidden", "Hidden")];
const MEDIA: &Choices = &[("screen", "On screen only"), ("paper", "On paper only")];
const PAGES: &Choices =
    &[("letter", "Letter"), ("legal", "Legal"), ("a4", "A4"), ("a5", "A5"), ("boundless", "Boundless canvas")];

pub struct NodeForm<'a, 'b> {
    pub form: &'a mut SpecForm<'b>,
    pub item: &'a Item,
    /// The group that it is in.
    pub around: &'a Item,
}

impl NodeForm<'_, '_> {
    pub fn show(mut self, ui: &mut Ui) {
        if self.item.has("page") {
            self.page(ui);
        } else {
            self.look(ui);
            self.size(ui);
        }
        if self.item.kind == Kind::List {
            self.columns(ui);
        }
        if self.form.drafts.seeks_in(ui, &self.form.part, &self.form.at) {
            unfold(ui, MORE);
        }
        more(ui, MORE, |ui| self.rest(ui));
    }

    fn page(&mut self, ui: &mut Ui) {
        self.form.pick(ui, line("page", "Size", ""), PAGES);
        self.form.flag(ui, line("landscape", "Paper", "On its side"), false);
        if self.item.word("page") == Some("boundless") {
            self.form.flag(ui, line("tile", "Printing", "Full size, on several pages"), false);
        } else {
            self.form.number(ui, line("width", "Width", "the paper's"));
            self.form.number(ui, line("height", "Height", "the paper's"));
            background::page_lines(ui, self.form);
        }
    }

    fn look(&mut self, ui: &mut Ui) {
        let form = &mut *self.form;
        match self.item.kind {
            Kind::Field if background::is_bare(self.item, self.around) => {
                if self.item.field.is_some() {
                    form.pick(ui, line("look", "Look", "As suits it"), LOOKS);
                }
                background::bare_lines(ui, form, self.item);
            }
            Kind::Field => {
                form.pick(ui, line("look", "Look", "As suits it"), LOOKS);
                form.text(ui, line("label", "Label here", "the field's own"));
                form.pick(ui, line("label_at", "Label place", "As the look has it"), LABEL_PLACES);
                form.pick(ui, line("align", "Align", "As the skin has it"), ALIGNS);
                form.pick(ui, line("shape", "Shape", "As the skin has it"), SHAPES);
            }
            Kind::Text => {
                form.text(ui, line("text", "Text", "Markdown"));
                form.pick(ui, line("look", "Look", "Plain text"), TEXT_LOOKS);
                form.pick(ui, line("align", "Align", "As the skin has it"), ALIGNS);
            }
            Kind::List | Kind::Container => {
                form.text(ui, line("label", "Label here", "the field's own"));
                form.pick(ui, line("label_at", "Label place", "Above"), &[("hidden", "Hidden")]);
            }
            Kind::Group | Kind::Choices | Kind::Space => panel(ui, form),
        }
        if self.item.holds_nodes() {
            form.pick(ui, line("look", "Fields' look", "As suits each"), LOOKS);
            if self.item.flow() != Flow::Free {
                form.number(ui, line("gap", "Gap", "the skin's"));
            }
        }
        if self.item.flow() == Flow::Grid || self.item.word("look") == Some("checklist") || self.item.has("columns") {
            form.number(ui, line("columns", "Columns", "as many as fit"));
        }
    }

    fn size(&mut self, ui: &mut Ui) {
        let (form, flow) = (&mut *self.form, self.around.flow());
        if flow == Flow::Free {
            form.number(ui, line("x", "From the left", "points"));
            form.number(ui, line("y", "From the top", "points"));
        }
        if matches!(flow, Flow::Free | Flow::Row) {
            form.number(ui, line("width", "Width", "points"));
        }
        if flow == Flow::Row {
            form.number(ui, line("share", "Share", "1, of the width left"));
        }
        form.number(ui, line("height", "Least height", "as its content needs"));
    }

    fn rest(&mut self, ui: &mut Ui) {
        let (form, item) = (&mut *self.form, self.item);
        if matches!(item.kind, Kind::Field | Kind::Text | Kind::List | Kind::Container) {
            panel(ui, form);
        }
        if matches!(item.kind, Kind::Field | Kind::List) {
            form.number(ui, line("lines", "Ruled lines", "at least"));
        }
        if item.kind == Kind::Field {
            form.text(ui, line("note", "Note", "quiet words after the label"));
            form.formula(ui, line("badge", "Badge", "a field, on the edge of a box"));
            marks(ui, form, None);
        }
        if item.kind == Kind::Field || item.holds_nodes() {
            form.formula(ui, line("remark", "Remark", "a formula that adds to the note"));
        }
        if item.flow() == Flow::Free {
            let mut guides = form.inner(form.at.key("guides"), "Box".into());
            guides.typed(ui, line(AXES[0], "Guides down", "100, 200"), false, numbers);
            guides.typed(ui, line(AXES[1], "Guides across", "100, 200"), false, numbers);
        }
        conditions(ui, form);
        form.formula(ui, line("print_when", "Printed when", "always"));
        if !item.has("page") {
            form.number(ui, line("max_height", "Scrolls above", "a height, on screen"));
            let grows = item.holds_nodes() && item.all().skip(1).any(|inner| inner.key("grow") == Some(&true.into()));
            form.flag(ui, line("grow", "Height", "Takes what is spare"), grows);
            form.flag(ui, line("keep", "Page breaks", "Is never split"), false);
            if self.around.is(&JsonPath::default()) {
                form.flag(ui, line("new_page", " ", "Starts a page"), false);
            }
        }
        form.text(ui, line("id", "Id", "for skins and house rules"));
    }

    fn columns(&mut self, ui: &mut Ui) {
        let program = self.form.state.program().clone();
        let Some(list) = self.item.field.as_ref().and_then(|id| program.find(id)) else { return };
        let mut columns = program.columns(list);
        columns.retain(|column| program[*column].kind != FieldKind::Container);
        columns.sort_by_key(|column| *column != program.name_column(list));
        let choices: Vec<_> = columns.iter().map(|column| (&*program[*column].id, &*program[*column].label)).collect();
        let named = self.form.get("children");
        if named.as_list().is_empty() {
            note(ui, "The table has all the list's columns.");
            if button(ui, Icon::Columns3, "Choose and order the columns").clicked() {
                let all = Json::array(choices.iter().map(|(id, _)| Json::from(*id)).collect());
                self.form.put(line("children", "Columns", ""), Some(all));
            }
            return;
        }
        let is_named = |id: &str| {
            let nodes = named.as_list().iter().map(|node| node.written_out("children"));
            nodes
                .into_iter()
                .any(|node| node.get("field").and_then(Json::as_text).is_some_and(|own| same_text(own, id)))
        };
        let next = choices.iter().map(|(id, _)| *id).find(|id| !is_named(id)).unwrap_or("name");
        note(ui, "A column that is not among these is shown in a line under its row.");
        self.form.list(
            ui,
            ("children", "Table column"),
            |_| next.into(),
            |ui, form| {
                form.pick(ui, line("field", "Shows", ""), &choices);
                let title = format!("More about {}", form.subject.to_lowercase());
                if form.drafts.seeks_in(ui, &form.part, &form.at) {
                    unfold(ui, &title);
                }
                more(ui, &title, |ui| {
                    form.text(ui, line("label", "Heading", "the column's own"));
                    form.pick(ui, line("label_at", "Heading place", "Above"), &[("hidden", "Hidden")]);
                    form.pick(ui, line("look", "Look", "As suits it"), COLUMN_LOOKS);
                    form.pick(ui, line("align", "Align", "As suits it"), ALIGNS);
                    form.pick(ui, line("shape", "Shape", "As the skin has it"), SHAPES);
                    form.number(ui, line("width", "Width", "as its content needs"));
                    form.number(ui, line("share", "Share", "of the width left"));
                    marks(ui, form, Some(list));
                    conditions(ui, form);
                });
            },
        );
    }
}

fn panel(ui: &mut Ui, form: &mut SpecForm) {
    form.text(ui, line("title", "Title", "puts it in a panel"));
    form.flag(ui, line("panel", "Frame", "In a panel, even untitled"), false);
}

fn conditions(ui: &mut Ui, form: &mut SpecForm) {
    form.text(ui, line("class", "Style classes", "strong, quiet, large or small"));
    form.pick(ui, line("only", "Shown", "On screen and paper"), MEDIA);
    form.formula(ui, line("when", "Shown when", "always"));
}

/// They are columns of `list`, if there is one.
fn marks(ui: &mut Ui, form: &mut SpecForm, list: Option<FieldId>) {
    let program = form.state.program().clone();
    let first = |_: &SpecForm| {
        let fields = program.ids().filter(|field| program[*field].list == list);
        let field = fields.min_by_key(|field| program[*field].value_type != Some(ValueType::Bool));
        field.map_or("", |field| &*program[field].id).into()
    };
    form.list(ui, ("marks", "Mark"), first, |ui, form| {
        form.formula(ui, line("field", "Field", "drawn as a dot"));
        form.pick(ui, line("shape", "Shape", "As the skin has it"), SHAPES);
    });
}

fn numbers(text: &str) -> Result<Json, Vec<Remark>> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let number = |word: &str| match Num::parse(word) {
        Some(number) => Ok(JsonKind::Number(number).into()),
        None => Err(vec![Remark::new(Tone::Error, format!("`{word}` is not a number"))]),
    };
    words.map(number).collect::<Result<_, _>>().map(Json::array)
}

fn more(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    if is_unfolded(ui, title) {
        contents(ui);
    }
}

//! A layout as a tree to rearrange. What was derived is written out only once it is touched.

use crate::{
    app::widgets::sentence,
    engine::{FieldId, Program},
    formula::{Num, same_text},
    layout::Draft,
    model::{FieldKind, Json, JsonKind, JsonPath, Member, first_words, layout::Flow},
};

/// A node, or the layout itself.
#[derive(Clone, Debug, Default)]
pub struct Item {
    /// As it was written, but for its members.
    json: Json,
    pub kind: Kind,
    pub field: Option<String>,
    /// A list has none: its columns stay among its keys.
    pub children: Vec<Item>,
    /// The path that frames know it by, wherever it has been moved. A new one has none.
    pub origin: Option<JsonPath>,
    is_derived: bool,
    /// Whether it is to be selected once the change is made.
    pub is_picked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Group,
    Container,
    List,
    Field,
    Text,
    Choices,
    Space,
}

impl Item {
    pub fn of(draft: &Draft, program: &Program) -> Self {
        let mut root = Self { json: draft.json.clone(), origin: Some(JsonPath::default()), ..Self::default() };
        root.read_members(program, &draft.derived);
        root
    }

    pub fn new(json: impl Into<Json>, program: &Program) -> Self {
        Self::read(&json.into(), None, false, program, &[])
    }

    pub fn group(keys: serde_json::Value, children: Vec<Self>) -> Self {
        Self { json: keys.into(), children, ..Self::default() }
    }

    fn read(
        json: &Json,
        origin: Option<JsonPath>,
        is_derived: bool,
        program: &Program,
        derived: &[(JsonPath, Json)],
    ) -> Self {
        let mut item = Self { json: json.clone(), origin, is_derived, ..Self::default() };
        let is_group = ["children", "flow", "page", "title", "panel"].iter().any(|key| item.has(key));
        let is_bare =
            item.key("children").is_none_or(|members| members.as_list().is_empty()) && item.flow() != Flow::Free;
        let known = |id: &&str| is_bare && !item.has("text") && !item.has("choices") && program.find(id).is_some();
        item.field = json.as_text().or(item.word("field")).or(item.word("id").filter(known)).map(str::to_owned);
        item.kind = match item.field.as_ref().map(|id| program.find(id).map(|field| program[field].kind)) {
            Some(Some(FieldKind::Container)) => Kind::Container,
            Some(Some(FieldKind::List)) => Kind::List,
            Some(_) => Kind::Field,
            None if item.has("value") => Kind::Field,
            None if item.has("text") => Kind::Text,
            None if item.has("choices") => Kind::Choices,
            None if is_group => Kind::Group,
            None => Kind::Space,
        };
        if item.holds_nodes() {
            item.read_members(program, derived);
        }
        item
    }

    fn read_members(&mut self, program: &Program, derived: &[(JsonPath, Json)]) {
        let at = |key, index| self.origin.as_ref().map(|path| path.key(key).index(index));
        let written = self.json.get(Draft::WRITTEN).into_iter().flat_map(Json::as_list).enumerate();
        let written =
            written.map(|(index, json)| Self::read(json, at(Draft::WRITTEN, index), self.is_derived, program, derived));
        let further = derived.iter().filter(|(parent, _)| Some(parent) == self.origin.as_ref()).enumerate();
        let further =
            further.map(|(index, (_, json))| Self::read(json, at(Draft::DERIVED, index), true, program, derived));
        self.children = written.chain(further).collect();
    }

    pub fn holds_nodes(&self) -> bool {
        matches!(self.kind, Kind::Group | Kind::Container)
    }

    pub fn key(&self, key: &str) -> Option<&Json> {
        self.json.get(key).filter(|value| !value.is_null())
    }

    pub fn has(&self, key: &str) -> bool {
        self.key(key).is_some()
    }

    pub fn word(&self, key: &str) -> Option<&str> {
        self.key(key)?.as_text()
    }

    pub fn length(&self, key: &str) -> Option<f32> {
        length(self.key(key)?)
    }

    pub fn flow(&self) -> Flow {
        let word = if self.has("page") { "free" } else { self.word("flow").unwrap_or_default() };
        let flows = [("row", Flow::Row), ("grid", Flow::Grid), ("free", Flow::Free)];
        flows.into_iter().find(|(known, _)| same_text(known, word)).map_or(Flow::Column, |(_, flow)| flow)
    }

    /// Whether it is a group that nobody would miss: it has no keys but its flow, and is not free.
    pub fn is_plain_group(&self) -> bool {
        let is_plain = self.json.members().iter().all(|member| ["flow", Draft::WRITTEN].contains(&&**member.key));
        self.kind == Kind::Group && is_plain && self.flow() != Flow::Free
    }

    pub fn set(&mut self, key: &str, value: impl Into<Option<Json>>) {
        let value = value.into();
        if value.as_ref() == self.key(key) {
            return;
        }
        self.json = self.json.written_out(Draft::WRITTEN);
        match value {
            Some(value) => *self.json.entry(&Member::new(key, Json::default())) = value,
            None => self.json.members_mut().retain(|member| **member.key != *key),
        }
        self.is_derived = false;
    }

    /// Makes it a part of the file, as it must be once it is somewhere else than deriving would put it.
    pub fn keep(&mut self) {
        self.is_derived = false;
    }

    /// It and all inside it, in reading order.
    pub fn all(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        Box::new([self].into_iter().chain(self.children.iter().flat_map(Self::all)))
    }

    pub fn each(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.children.iter_mut().for_each(|child| child.each(visit));
    }

    pub fn is(&self, origin: &JsonPath) -> bool {
        self.origin.as_ref() == Some(origin)
    }

    pub fn get(&self, origin: &JsonPath) -> Option<&Self> {
        if self.is(origin) { Some(self) } else { self.children.iter().find_map(|child| child.get(origin)) }
    }

    pub fn get_mut(&mut self, origin: &JsonPath) -> Option<&mut Self> {
        if self.is(origin) { Some(self) } else { self.children.iter_mut().find_map(|child| child.get_mut(origin)) }
    }

    /// The group that a node is in now, and its index there.
    pub fn around(&mut self, origin: &JsonPath) -> Option<(&mut Self, usize)> {
        match self.children.iter().position(|child| child.is(origin)) {
            Some(index) => Some((self, index)),
            None => self.children.iter_mut().find_map(|child| child.around(origin)),
        }
    }

    /// The fields that this node alone shows: its own, its marks and its badge.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        let marks = self.key("marks").into_iter().flat_map(Json::as_list);
        let marks = marks.filter_map(|mark| mark.as_text().or_else(|| mark.get("field")?.as_text()));
        self.field.as_deref().into_iter().chain(marks).chain(self.word("badge"))
    }

    pub fn shows(&self, program: &Program, field: FieldId) -> bool {
        let lists = self.field.as_ref().and_then(|id| program.find(id)).filter(|_| self.kind == Kind::List);
        match program[field].list {
            Some(_) => lists.is_some_and(|list| program.columns(list).contains(&field)),
            None => self.fields().any(|id| program.find(id) == Some(field)),
        }
    }

    /// What to call it.
    pub fn name(&self, program: &Program) -> String {
        let label = |id: &String| program.find(id).map_or_else(|| id.clone(), |field| program[field].label.to_string());
        let title = self.word("title").filter(|title| !title.is_empty()).map(str::to_owned);
        title.or(self.field.as_ref().map(label)).unwrap_or_else(|| match (self.kind, self.flow()) {
            _ if self.is(&JsonPath::default()) => "Layout".into(),
            _ if self.is_last_section() => "Not placed".into(),
            _ if self.word("page") == Some("boundless") => "Canvas".into(),
            _ if self.has("page") => "Page".into(),
            (Kind::Text, _) => format!("“{}”", first_words(self.word("text").unwrap_or_default(), 18)),
            (Kind::Field, _) => first_words(self.word("label").or(self.word("value")).unwrap_or_default(), 24),
            (Kind::Choices, _) => "Choices".into(),
            (Kind::Space, _) => "Space".into(),
            _ if self.has("id") => sentence(&self.word("id").unwrap_or_default().replace('_', " ")),
            _ if self.has("panel") => "Panel".into(),
            (_, Flow::Column) => "Column".into(),
            (_, Flow::Row) => "Row".into(),
            (_, Flow::Grid) => "Grid".into(),
            (_, Flow::Free) => "Free group".into(),
        })
    }

    /// Whether it is the section of the fields that the layout does not place.
    pub fn is_last_section(&self) -> bool {
        let is_derived = self.origin.as_ref().is_some_and(|path| path.starts_with(&JsonPath::of(Draft::DERIVED)));
        is_derived && self.word("class") == Some("unplaced")
    }

    fn is_written(&self) -> bool {
        !self.is_derived || self.is_picked || self.children.iter().any(Self::is_written)
    }

    /// The layout for its file, and the paths in that of the picked nodes.
    pub fn written(&self) -> (Json, Vec<JsonPath>) {
        let mut picked = Vec::new();
        (self.write(JsonPath::default(), &mut picked), picked)
    }

    /// A node with all that is in it now, derived or not.
    pub fn written_whole(&self) -> Json {
        let mut whole = self.clone();
        whole.each(&mut Self::keep);
        whole.written().0
    }

    fn write(&self, at: JsonPath, picked: &mut Vec<JsonPath>) -> Json {
        picked.extend(self.is_picked.then(|| at.clone()));
        let (mut item, is_root) = (Self { json: self.json.clone(), ..Self::default() }, self.is(&JsonPath::default()));
        if self.kind == Kind::Container && !self.children.iter().any(Self::is_written) {
            item.set(Draft::WRITTEN, None);
        } else if self.holds_nodes() {
            let members = self.children.iter().filter(|child| !is_root || child.is_written()).enumerate();
            let members = members.map(|(index, child)| child.write(at.key(Draft::WRITTEN).index(index), picked));
            item.set(Draft::WRITTEN, Json::array(members.collect()));
        }
        if self.is_last_section() {
            item.set("class", None);
        }
        item.json
    }
}

/// The group that a node was in when the tree was made.
pub fn parent(origin: &JsonPath) -> JsonPath {
    origin.first(origin.0.len().saturating_sub(2))
}

pub fn length(json: &Json) -> Option<f32> {
    match &json.kind {
        JsonKind::Number(number) => Some(number.to_f64() as f32),
        _ => Some(Num::parse(json.as_text()?)?.to_f64() as f32),
    }
}

/// A length for a file, to a hundredth.
pub fn number(length: f32) -> Json {
    serde_json::json!((f64::from(length) * 100.0).round() / 100.0).into()
}

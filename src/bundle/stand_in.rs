//! A character whose template is missing or broken, shown on a plain one that is made from its own values.
//!
//! The content is kept as it was read. Saving puts into it only what was changed, so nothing can be lost.

use std::{
    mem::take,
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashSet;
use serde_json::json;

use super::{
    Character, Layer, Loaded, Origin, Template,
    disk::{folder_of, follow, reference_from},
    layer::{Files, HEAD, STRUCTURE},
    unpacked::Unpacked,
};
use crate::{
    formula::{check_id, fold},
    model::{CarriedSkin, Content, Diagnostic, Json, JsonKind, JsonPath, Location, Member},
};

#[derive(Debug)]
pub struct StandIn {
    /// Why the real template cannot be used.
    pub problem: Diagnostic,
    /// Where the paths in the file start from.
    folder: Option<PathBuf>,
    file: Unpacked,
    /// The values that can be edited, as they were.
    editable: Vec<Member>,
}

impl Character {
    /// Opens a character without its template. It fails if the file itself is at fault.
    pub fn on_stand_in(name: &str, bytes: &[u8], folder: Option<&Path>, problem: Diagnostic) -> Loaded<Self> {
        let mut warnings = Vec::new();
        let mut file = Unpacked::read(name, bytes, &mut warnings)?;
        let (mut fields, mut shown, mut editable, mut ids) = (Vec::new(), Vec::new(), Vec::new(), FxHashSet::default());
        for member in file.content.values.members().iter().filter(|member| check_id(&member.key).is_ok()) {
            if member.value.is_null() || !ids.insert(fold(&member.key)) {
                continue;
            }
            let (key, word) = match &member.value.kind {
                JsonKind::Number(_) => ("type", "number"),
                JsonKind::Bool(_) => ("type", "bool"),
                JsonKind::Text(text) if file.media.contains_key(&**text) => ("kind", "media"),
                JsonKind::Text(text) if text.len() > 60 || text.contains('\n') => ("kind", "text"),
                JsonKind::Text(_) => ("type", "text"),
                _ => {
                    let has_rows = member.value.items().iter().any(|item| !item.members().is_empty());
                    let key = if has_rows { "kind" } else { "type" };
                    fields.push(json!({"id": &**member.key, key: "text", "locked": true}));
                    let text = if has_rows { rows_in_words(member.value.items(), 0) } else { in_words(&member.value) };
                    shown.push(Member::new(&member.key, text.as_str().into()));
                    continue;
                }
            };
            fields.push(json!({"id": &**member.key, key: word}));
            shown.push(member.clone());
            editable.push(member.clone());
        }
        let id = file.content.template.trim();
        let files = [(HEAD, json!({"id": id})), (STRUCTURE, json!({"fields": fields}))];
        let files = Files::from(files.map(|(file, json)| (file.to_owned(), json.to_string().into_bytes().into())));
        let mut template = Template::new(vec![Layer::new(Origin::Bundled("stand-in".to_owned()), files)])?;

        let mut content = file.content.clone();
        swap_what_needs_the_template(&mut content, &mut Content::default());
        content.values = Json::object(shown);
        let (media, extras) = (file.media.clone(), take(&mut file.extras));
        template.stand_in = Some(Arc::new(StandIn { problem, folder: folder.map(Path::to_owned), file, editable }));
        Ok(Self { content, template: template.into(), media, extras, warnings })
    }
}

fn swap_what_needs_the_template(a: &mut Content, b: &mut Content) {
    macro_rules! swap {
        ($($key:ident)*) => {$(std::mem::swap(&mut a.$key, &mut b.$key);)*};
    }
    swap!(values row_changes overrides switches notes order configurations modifiers agenda renamed layout view);
}

/// A list in Markdown.
fn rows_in_words(rows: &[Json], depth: usize) -> String {
    let line = |row: &Json| {
        let name = ["name", "entry", "id"].into_iter().find_map(|key| row.get(key)?.as_text()).unwrap_or_default();
        let values = row.get("values").map(in_words).filter(|values| !values.is_empty());
        let values = values.map(|values| format!(" ({values})")).unwrap_or_default();
        let inner = rows_in_words(row.get("rows").map(Json::items).unwrap_or_default(), depth + 1);
        format!("{}- {}\n{inner}", "  ".repeat(depth), format!("{name}{values}").replace('\n', " "))
    };
    rows.iter().map(line).collect()
}

fn in_words(json: &Json) -> String {
    let parts: Vec<_> = match &json.kind {
        JsonKind::Text(text) => return text.to_string(),
        JsonKind::Array(items) => items.iter().map(in_words).collect(),
        JsonKind::Object(members) => {
            let part = |member: &Member| match &**member.key {
                "id" | "chosen" => in_words(&member.value),
                key => format!("{key}: {}", in_words(&member.value)),
            };
            members.iter().map(part).collect()
        }
        _ => return json.to_string(),
    };
    parts.join(", ")
}

impl StandIn {
    /// The content as it was read, with what has been changed on the stand-in.
    fn whole(&self, shown: Content) -> Content {
        let (mut whole, mut shown) = (shown, self.file.content.clone());
        swap_what_needs_the_template(&mut whole, &mut shown);
        for old in &self.editable {
            match shown.values.member(&old.key) {
                Some(new) => *whole.values.entry(old) = new.clone(),
                None if old.value.as_text().is_some_and(|text| text.trim().is_empty()) => {}
                None => drop(whole.values.take(&JsonPath::of(&old.key))),
            }
        }
        for (all, added) in [(&mut whole.notes, &shown.notes), (&mut whole.switches, &shown.switches)] {
            added.members().iter().for_each(|member| *all.entry(member) = member.value.clone());
        }
        whole.modifiers.extend(shown.modifiers);
        whole
    }

    /// What to write for a character that is on it.
    pub(super) fn unpacked(&self, Character { content, mut media, extras, .. }: Character) -> Unpacked {
        media.extend(self.file.media.clone());
        Unpacked { content: self.whole(content), media, extras, ..self.file.clone() }
    }

    /// How a file at `path` names the template that is not there.
    pub(super) fn reference(&self, path: &Path, is_sheet: bool) -> Loaded<String> {
        let old = &self.file.content.template;
        if !is_sheet && !self.file.layers.is_empty() {
            let cause = "the template inside this sheet is broken, and JSON could not keep it";
            return Err(Diagnostic::error(&Location::file(path.display()), cause).hint("save it as a .sheet"));
        }
        Ok(match self.folder.as_deref().filter(|folder| old.starts_with('.') && *folder != folder_of(path)) {
            Some(folder) => reference_from(folder_of(path), &follow(folder, old)),
            None => old.value.clone(),
        })
    }
}

impl Template {
    /// Another template under this character's own layer. On a stand-in, the content becomes whole again.
    pub fn carried_onto(&self, other: &Self, content: &mut Content) -> Loaded<Self> {
        let Some(stand_in) = &self.stand_in else { return self.moved_onto(other) };
        *content = stand_in.whole(take(content));
        let own = Layer::of_character(&content.house_rules)?;
        let template = Self::new(other.saved_layers().iter().cloned().chain(own).collect())?;
        content.carried_skin = CarriedSkin::of(content, &template.head, stand_in.file.skin.clone());
        Ok(template)
    }

    /// A change to a stand-in could not be saved anywhere.
    pub fn check_real(&self) -> Loaded<()> {
        let refusal = || Diagnostic::error(&Location::default(), "this character's template is not there to change");
        self.stand_in.as_ref().map_or(Ok(()), |_| Err(refusal().hint("give it a template first")))
    }
}

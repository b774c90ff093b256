//! An object's id, and what follows a change to it.

use egui::Ui;

use super::{
    Line, SpecForm,
    naming::{UNNAMED, each_text},
    offers::has_id,
};
use crate::{
    app::{
        configure::drafts::Checked,
        formula_box::{Remark, Tone},
    },
    bundle::{Amendment, Part},
    engine::{Prop, with_word_replaced},
    formula::same_text,
    model::{FieldKind, Json, JsonPath, JsonStep, counted},
};

impl SpecForm<'_> {
    pub(super) fn id(&mut self, ui: &mut Ui, line: Line) {
        let current = self.written(line.key);
        self.checked(ui, line, &current, |form, text| match text {
            "" => Checked::refused("It needs an id"),
            _ if !same_text(text, &current) && has_id(form.siblings(), text) => {
                Checked::refused(format!("Another one has the id `{text}`"))
            }
            _ => {
                let mut checked = Checked::tried([form.renamed(text), form.forwarding(text)].concat(), form.state);
                checked.remarks.extend(form.left_behind(text));
                checked
            }
        });
    }

    /// A new id, and the change to all in the same part that names the object by it.
    pub(super) fn renamed(&self, id: &str) -> Vec<Amendment> {
        let (old, mut amendments) = (self.written("id"), vec![self.amendment("id", Some(id.into()))]);
        let naming: &[&str] = match &self.at.0[..] {
            [JsonStep::Key(list), _] if &**list == "actions" => &["do"],
            [JsonStep::Key(list), _] if &**list == "events" => &["event", "sent", "send"],
            [JsonStep::Key(list), _] if &**list == "packages" => &["with", "includes"],
            _ => return amendments,
        };
        // Triggers name an ability by its list if it has one.
        let is_ability = naming == ["do"] && !self.get("ability").is_null() && self.get("for").is_null();
        each_text(self.whole(), &mut JsonPath::default(), &mut |at, text| {
            let mut keys = at.keys_outward();
            let (key, outer) = (keys.next(), keys.next());
            let is_trigger = is_ability && outer == Some("on") && matches!(key, Some("start" | "finish" | "interrupt"));
            if same_text(text, &old) && (is_trigger || key.is_some_and(|key| naming.contains(&key))) {
                amendments.push(Amendment::Put { part: self.part.clone(), at: at.clone(), value: Some(id.into()) });
            }
        });
        // A button runs the action with its own id, so it now has to be named.
        let program = self.state.program();
        let button = match program.list(&self.written("for")) {
            Ok(list) => program.column(list, &old),
            Err(_) => program.find(&old),
        };
        if let Some(button) = button.filter(|&field| naming == ["do"] && program[field].kind == FieldKind::Button) {
            let path = program.formula_path(button, Prop::Value);
            amendments.push(Amendment::append(
                Part::Behaviour,
                self.at.key("on"),
                serde_json::json!({"click": path}).into(),
            ));
        }
        amendments
    }

    /// An entry that has none written has that of its name.
    pub(super) fn present_id(&self) -> Option<String> {
        let json = self.json();
        let entries = self.list_concerned().map_or(&[][..], |list| self.state.program().entries(list));
        let of_entry = || entries.iter().find(|entry| entry.spec.at.same_as(&json.at)).map(|entry| &*entry.id);
        json.id().or_else(of_entry).map(str::to_owned)
    }

    /// The id that characters may have stored, if this is not it.
    fn outdated_by(&self, id: &str) -> Option<String> {
        self.present_id().filter(|old| !same_text(old, id) && !old.starts_with(UNNAMED))
    }

    fn is_package_or_entry(&self) -> bool {
        self.part == Part::Library
            && matches!(&self.at.0[..], [_, JsonStep::Index(_)] | [_, JsonStep::Key(_), JsonStep::Index(_)])
    }

    /// What lets characters follow a package or an entry to this id.
    fn forwarding(&self, id: &str) -> Vec<Amendment> {
        let Some(old) = self.outdated_by(id).filter(|_| self.is_package_or_entry()) else { return Vec::new() };
        let mut formerly = self.get("formerly").as_list().to_vec();
        formerly.retain(|former| former.as_text().is_some_and(|former| !same_text(former, id)));
        formerly.push(old.as_str().into());
        let mut amendments = vec![self.amendment("formerly", Some(Json::array(formerly)))];

        let (program, Some(list)) = (self.state.program(), self.list_concerned()) else { return amendments };
        for part in [Part::Library, Part::Structure] {
            let whole = program.template.json(&part);
            each_text(whole, &mut JsonPath::default(), &mut |at, text| {
                if !same_text(text, &old) || !at.keys_outward().take(2).eq(["entry", "grants"]) {
                    return;
                }
                let at = at.first(at.0.len() - 1);
                let written = |key| whole.find(&at.key(key)).and_then(Json::as_text);
                if written("list").and_then(|id| program.list(id).ok()) == Some(list) {
                    // The granted row keeps its id, under which the player's changes to it are saved.
                    let put = |(key, text): (&str, &str)| Amendment::Put {
                        part: part.clone(),
                        at: at.key(key),
                        value: Some(text.into()),
                    };
                    amendments.extend([("id", written("id").unwrap_or(&old)), ("entry", id)].map(put));
                }
            });
        }
        amendments
    }

    /// A warning of what will not follow to this id.
    fn left_behind(&self, id: &str) -> Option<Remark> {
        let (old, template) = (self.outdated_by(id)?, &self.state.program().template);
        if self.part == Part::Behaviour {
            return None;
        } else if !self.is_package_or_entry() {
            return Some(Remark::new(
                Tone::Warning,
                format!("Characters that chose `{old}` will have to choose again"),
            ));
        }
        let mut count = 0;
        for part in template.parts() {
            each_text(template.json(part), &mut JsonPath::default(), &mut |_, text| {
                let is_formula = text.contains(['\'', '"', '[']);
                count += usize::from(is_formula && with_word_replaced(text, &old, id) != text);
            });
        }
        let picks = if self.list_concerned().is_some() { " A pick of it in a choice must be made again." } else { "" };
        Some(match count {
            0 => Remark::new(Tone::Fine, format!("Characters follow.{picks}")),
            _ => Remark::new(
                Tone::Warning,
                format!("Characters follow, but `{old}` is left as it is in {}.{picks}", counted(count, "formula")),
            ),
        })
    }
}

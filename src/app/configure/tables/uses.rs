//! The formulas that read a table.

use crate::{
    app::configure::form::each_text,
    bundle::{Amendment, Part, Template},
    engine::with_table_renamed,
    formula::same_text,
    model::{Json, JsonPath},
};

/// One amendment for each text of the template that looks something up in the table `old`.
pub fn renaming(template: &Template, old: &str, new: &str) -> Vec<Amendment> {
    let mut amendments = Vec::new();
    for part in template.parts() {
        each_text(template.json(part), &mut JsonPath::default(), &mut |at, text| {
            let put =
                |text: String| Amendment::Put { part: part.clone(), at: at.clone(), value: Some(text.as_str().into()) };
            amendments.extend(with_table_renamed(text, old, new).map(put));
        });
    }
    amendments
}

/// Leaves word of the new name for characters, whose own formulas then follow.
pub fn forwarding(template: &Template, old: &str, new: &str) -> Amendment {
    let mut renamed = template.rules.renamed_tables.clone();
    renamed.values_mut().filter(|name| same_text(name, old)).for_each(|name| *name = new.to_owned());
    if !old.starts_with(super::UNNAMED) {
        renamed.insert(old.to_owned(), new.to_owned());
    }
    renamed.retain(|former, _| !same_text(former, new));
    let value = (!renamed.is_empty()).then(|| Json::of(&renamed));
    Amendment::Put { part: Part::Rules, at: JsonPath::of("renamed_tables"), value }
}

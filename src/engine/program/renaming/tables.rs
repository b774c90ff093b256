//! Following a lookup table to its new name.

use super::{content::as_json, items, members, spliced};
use crate::{
    engine::Program,
    formula::{is_word_char, same_text},
    model::{Content, Json, JsonKind},
};

impl Program {
    /// In a character's own formulas. A name that a table has again means that table.
    pub(super) fn follow_tables(&self, content: &mut Content) {
        let rules = &self.template.rules;
        let is_free = |name: &str| !rules.tables.keys().any(|table| same_text(table, name));
        for (old, new) in rules.renamed_tables.iter().filter(|(old, _)| is_free(old)) {
            [&mut content.values, &mut content.switches].into_iter().for_each(|json| follow(json, old, new));
            as_json(&mut content.row_changes, |json| follow(json, old, new));
            as_json(&mut content.modifiers, |json| follow(json, old, new));
        }
    }
}

fn follow(json: &mut Json, old: &str, new: &str) {
    match &mut json.kind {
        JsonKind::Text(text) => with_table_renamed(text, old, new).into_iter().for_each(|new| *text = new.into()),
        JsonKind::Array(_) => items(json).iter_mut().for_each(|item| follow(item, old, new)),
        _ => members(json).iter_mut().for_each(|member| follow(&mut member.value, old, new)),
    }
}

/// `None` if the formula does not read the table. A field may have the same name, and keeps it.
pub fn with_table_renamed(formula: &str, old: &str, new: &str) -> Option<String> {
    let mut edits = Vec::new();
    for (bracket, _) in formula.match_indices('(') {
        let function = formula[..bracket].trim_end().rsplit(|letter| !is_word_char(letter)).next().unwrap_or_default();
        let rest = formula[bracket + 1..].trim_start().trim_start_matches(['\'', '"']);
        let name = rest.split(|letter| !is_word_char(letter)).next().unwrap_or_default();
        if same_text(function, "lookup") && same_text(name, old) {
            let start = formula.len() - rest.len();
            edits.push((start..start + name.len(), new.to_owned()));
        }
    }
    (!edits.is_empty()).then(|| spliced(formula, edits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_table_of_a_lookup_is_renamed() {
        let renamed = |formula| with_table_renamed(formula, "rank", "tier");
        assert_eq!(
            renamed("rank + LOOKUP( Rank, lookup(rank, rank))").unwrap(),
            "rank + LOOKUP( tier, lookup(tier, rank))"
        );
        assert_eq!(renamed("max(rank) + lookup(ranks, 1) + my_lookup(rank)"), None);
    }
}

//! The formulas that read a table.

use crate::{
    app::configure::form::each_text,
    bundle::{Amendment, Template},
    formula::{is_word_char, same_text},
    model::JsonPath,
};

/// One amendment for each text of the template that looks something up in the table `old`.
pub fn renaming(template: &Template, old: &str, new: &str) -> Vec<Amendment> {
    let mut amendments = Vec::new();
    for part in template.parts() {
        each_text(template.json(part), &mut JsonPath::default(), &mut |at, text| {
            let put =
                |text: String| Amendment::Put { part: part.clone(), at: at.clone(), value: Some(text.as_str().into()) };
            amendments.extend(renamed_in(text, old, new).map(put));
        });
    }
    amendments
}

/// `None` if the formula does not read the table. A field may have the same name, and keeps it.
fn renamed_in(formula: &str, old: &str, new: &str) -> Option<String> {
    let (mut renamed, mut done) = (String::new(), 0);
    for (bracket, _) in formula.match_indices('(') {
        let function = formula[..bracket].trim_end().rsplit(|letter| !is_word_char(letter)).next().unwrap_or_default();
        let rest = formula[bracket + 1..].trim_start().trim_start_matches(['\'', '"']);
        let name = rest.split(|letter| !is_word_char(letter)).next().unwrap_or_default();
        if same_text(function, "lookup") && same_text(name, old) {
            let start = formula.len() - rest.len();
            renamed.extend([&formula[done..start], new]);
            done = start + name.len();
        }
    }
    (done > 0).then(|| renamed + &formula[done..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_table_of_a_lookup_is_renamed() {
        let renamed = |formula| renamed_in(formula, "rank", "tier");
        assert_eq!(
            renamed("rank + LOOKUP( Rank, lookup(rank, rank))").unwrap(),
            "rank + LOOKUP( tier, lookup(tier, rank))"
        );
        assert_eq!(renamed("max(rank) + lookup(ranks, 1) + my_lookup(rank)"), None);
    }
}

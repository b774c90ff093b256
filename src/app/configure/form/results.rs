//! The name that a step gives to its result, and the later steps that read it.

use egui::Ui;

use super::{Line, SpecForm, naming::each_text};
use crate::{
    app::{
        configure::drafts::Checked,
        formula_box::{Remark, Tone},
    },
    bundle::{Amendment, Part},
    engine::{Name, WrittenFormula},
    formula::{Token, TokenKind, check_id, same_text, tokens},
    model::{JsonPath, counted},
    play::Actions,
};

impl SpecForm<'_> {
    pub(super) fn result_name(&mut self, ui: &mut Ui, line: Line) {
        let old = self.written(line.key);
        self.checked(ui, line, &old, |form, new| match check_id(new) {
            Err(fault) if !new.is_empty() => Checked::faulty(vec![Remark::of_fault(Tone::Error, &fault, new)]),
            _ if new.is_empty() || old.is_empty() => Checked::fine(form.text_amendment(line, new)),
            _ => form.result_renamed(line, &old, new),
        });
    }

    fn result_renamed(&self, line: Line, old: &str, new: &str) -> Checked {
        let (program, mut checked) = (self.state.program(), Checked::fine(self.text_amendment(line, new)));
        let (behaviour, actions) = (program.template.json(&Part::Behaviour), Actions::new(program));
        let is_given =
            |formula: &WrittenFormula, name| formula.scope.variables.iter().any(|(own, _)| *own == Name::new(name));
        for (at, text) in self.texts_in_reach(line, old) {
            let Some(json) = behaviour.find(&at) else { continue };
            let is_assigned = matches!(at.keys_outward().next(), Some("set" | "change")) && same_text(text.trim(), old);
            let mut renamed = if is_assigned { new.to_owned() } else { text.clone() };
            for formula in actions.formulas.iter().filter(|it| it.at.same_as(&json.at) && is_given(it, old)) {
                let is_taken = program.find(new).is_some()
                    || formula.scope.list.is_some_and(|list| program.column(list, new).is_some())
                    || is_given(formula, new);
                if is_taken && !same_text(old, new) && bare_names(&formula.text, new).next().is_some() {
                    return Checked::refused(format!("`{new}` means something else in `{}`", formula.text));
                }
                let mut rewritten = formula.text.clone();
                bare_names(&formula.text, old).rev().for_each(|name| rewritten.replace_range(name.bytes, new));
                renamed = match formula.text == text {
                    true => rewritten,
                    false => renamed.replace(&format!("{{{}}}", formula.text), &format!("{{{rewritten}}}")),
                };
            }
            if renamed != text {
                checked.amendments.push(Amendment::Put {
                    part: Part::Behaviour,
                    at,
                    value: Some(renamed.as_str().into()),
                });
            }
        }
        let count = checked.amendments.len() - 1;
        let remark = || Remark::new(Tone::Fine, format!("Enter renames it in {} too", counted(count, "later line")));
        checked.remarks.extend((count > 0).then(remark));
        checked
    }

    /// All the texts of the action. If it gives the name more than once, only those from this step to the next that does.
    fn texts_in_reach(&self, line: Line, name: &str) -> Vec<(JsonPath, String)> {
        let (mut texts, mut action) = (Vec::new(), self.at.first(2));
        let Some(json) = self.whole().find(&action) else { return texts };
        each_text(json, &mut action, &mut |at, text| texts.push((at.clone(), text.to_owned())));
        let gives =
            |(at, text): &(JsonPath, String)| at.keys_outward().next() == Some(line.key) && same_text(text, name);
        let is_taken = json.get("takes").is_some_and(|takes| takes.member(name).is_some());
        if texts.iter().filter(|text| gives(text)).count() == 1 && !is_taken {
            return texts;
        }
        let (own, steps) = (self.at.key(line.key), self.at.in_list().map(|(steps, _)| steps).unwrap_or_default());
        let later = texts.into_iter().skip_while(|(at, _)| *at != own).skip(1);
        later.take_while(|text| text.0.starts_with(&steps) && !gives(text)).collect()
    }
}

/// Where a formula has this name, as neither a member nor a function.
fn bare_names(formula: &str, name: &str) -> std::vec::IntoIter<Token> {
    let all: Vec<_> = tokens(formula).collect();
    let is_bare = |&(index, token): &(usize, &Token)| {
        let is_member = index > 0 && all[index - 1].kind == TokenKind::Dot;
        let is_call = formula[token.bytes.end..].trim_start().starts_with('(');
        token.kind == TokenKind::Name && same_text(&formula[token.bytes.clone()], name) && !is_member && !is_call
    };
    all.iter().enumerate().filter(is_bare).map(|(_, token)| token.clone()).collect::<Vec<_>>().into_iter()
}

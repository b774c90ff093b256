//! Modifiers typed or pasted as lines of text.

use super::{
    Rewrite, Slot,
    trial::{free_id, try_out},
};
use crate::{
    app::formula_box::{Remark, Tone, has_error},
    engine::State,
    formula::same_text,
    model::{Diagnostic, RuleLine},
};

/// What a text puts in a slot, and what there is to say of it. No text empties it; further lines go beside it.
pub fn read_lines(state: &State, slot: &Slot, text: &str) -> (Rewrite, Vec<Remark>) {
    let (mut writes, mut remarks, mut ids, mut start) = (Vec::new(), Vec::new(), Vec::<String>::new(), 0);
    let (mut old, is_several) = (Some(slot).filter(|slot| !slot.is_new()), text.trim().contains('\n'));
    for (number, written) in (1..).zip(text.split_inclusive('\n')) {
        let offset = start;
        start += written.len();
        if written.trim().is_empty() {
            continue;
        }
        let remark = |problem: &Diagnostic| {
            let (bytes, mut remark) = (problem.at.range(), Remark::of_problem(problem));
            remark.marked = problem.at.is_somewhere().then_some(offset + bytes.start..offset + bytes.end);
            remark.text.insert_str(0, &if is_several { format!("Line {number}: ") } else { String::new() });
            remark
        };
        let line = match RuleLine::parse(written.trim_end()) {
            Ok(line) => line,
            Err(problem) => {
                remarks.push(remark(&problem));
                continue;
            }
        };
        let home = match old.take_if(|old| old.is_formula() == line.is_formula()) {
            Some(old) => old.clone(),
            None if line.is_formula() => Slot::Formula(None),
            None if slot.is_formula() => Slot::Rule(None),
            None => slot.beside(),
        };
        if home.is_formula() && !(slot.is_rule() || slot.is_formula()) {
            remarks.push(Remark::new(Tone::Error, "Only the rules hold formulas. For a modifier, write `=` for `is`"));
        }
        let mut spec = line.into_spec();
        remarks.extend(home.check(state, &spec).iter().map(remark));
        // A copy needs an id of its own, and so does every new rule.
        let is_taken = |id: &String| home.is_taken(state, id) || ids.iter().any(|own| same_text(own, id));
        match spec.id.as_ref().map(is_taken) {
            Some(true) if !home.is_new() => {
                remarks.push(Remark::new(Tone::Error, format!("Another {} has this id", home.noun())));
            }
            Some(true) => spec.id = Some(free_id(state, &spec, &ids)),
            None if home == Slot::Rule(None) => spec.id = Some(free_id(state, &spec, &ids)),
            _ => {}
        }
        ids.extend(spec.id.clone());
        writes.push((home, Some(spec)));
    }
    if let ([(home, Some(spec))], false) = (&writes[..], has_error(&remarks)) {
        remarks.extend(try_out(state, home, spec));
    }
    if let Some(old) = old.filter(|_| !has_error(&remarks)) {
        remarks.push(Remark::new(Tone::Warning, format!("This removes the {} that was here", old.noun())));
        writes.push((old.clone(), None));
    }
    (Rewrite { writes, ..Rewrite::default() }, remarks)
}

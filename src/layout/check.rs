//! The faults of a template's layouts and skin.

use super::{Skin, plan::Plan};
use crate::{engine::State, model::Diagnostic};

/// Checks every layout and skin of the sheet's template, and the layout and skin that it asks for.
pub(crate) fn check_presentation(state: &State) -> Vec<Diagnostic> {
    let (program, mut problems) = (state.program(), Vec::new());
    let names = program.template.layouts.keys().map(String::as_str);
    let asked_for = state.layout().filter(|name| !names.clone().any(|known| known.eq_ignore_ascii_case(name)));
    for name in names.clone().chain(asked_for) {
        if let Err(error) = Plan::new(program, Some(name), &mut problems) {
            problems.push(error);
        }
    }
    Skin::of(state, &mut problems);
    let worn = state.skin().and_then(|reference| program.template.skin_named(reference));
    for name in program.template.skins().into_iter().filter(|name| Some(*name) != worn) {
        if let Err(error) = Skin::named(state, name, &mut problems) {
            problems.push(error);
        }
    }
    problems
}

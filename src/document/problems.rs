//! All that is wrong with an open sheet, each at its place in its file.

use super::Document;
use crate::{
    engine::State,
    formula::{Fault, FaultKind, same_text},
    model::{Diagnostic, Json, Location, Severity},
};

impl Document {
    /// What was found while reading the template and the character.
    pub fn file_problems(&self) -> impl Iterator<Item = &Diagnostic> {
        let of_template = self.state.program().problems.iter().chain(&self.actions.problems);
        let of_character = self.load_problems.iter().chain(self.misfits.iter().flatten());
        self.template_problem().into_iter().chain(self.reload_problems()).chain(of_template).chain(of_character)
    }

    /// Finds what opening the sheet as it is now would report. What was known already keeps its place in the file.
    pub(super) fn find_misfits(&mut self) {
        let mut found = Vec::new();
        State::new(self.state.program().clone(), self.state.content(), Default::default(), &mut found);
        let known = self.misfits.as_deref().unwrap_or_default();
        for problem in &mut found {
            if let Some(known) = known.iter().find(|known| known.message == problem.message) {
                problem.at = known.at.clone();
            }
        }
        if self.misfits.is_some() || !found.is_empty() {
            self.misfits = Some(found);
        }
    }

    /// The errors in cells that [`Self::file_problems`] does not already tell of. It computes every cell.
    pub fn cell_problems(&self) -> Vec<Diagnostic> {
        let is_new = |fault: &Fault| !self.file_problems().any(|problem| problem.message.ends_with(fault.message()));
        let problem = |fault: Fault| {
            let problem = Diagnostic::from_fault(&self.locate(&fault), &fault);
            // A blank sheet may well divide by a blank; only a loop is sure to be the template's fault.
            let is_blank = self.path.is_none() && self.history.log().is_empty() && fault.kind() != FaultKind::Loop;
            Diagnostic { severity: if is_blank { Severity::Warning } else { Severity::Error }, ..problem }
        };
        self.state.faults().into_iter().filter(is_new).map(problem).collect()
    }

    /// Where the formula behind a fault is written.
    fn locate(&self, fault: &Fault) -> Location {
        let template = &self.state.program().template;
        let is_it = |json: &&Json| json.as_text().is_some() && json.as_text() == fault.formula();
        let formulas = template.rules.formulas.members();
        let by_path =
            formulas.iter().find(|member| fault.origin().is_some_and(|origin| same_text(origin, &member.key)));
        let by_path = by_path.map(|member| &member.value).filter(|json| fault.formula().is_none() || is_it(json));
        let modifiers = template.rules.modifiers.iter().map(|rule| &**rule).chain(self.state.own_modifiers(None));
        let modifiers = modifiers.chain(template.library.packages.iter().flat_map(|package| &package.modifiers));
        let modifiers = modifiers.chain(template.library.rows.values().flatten().flat_map(|row| &row.modifiers));
        let mut written = formulas
            .iter()
            .map(|member| &member.value)
            .chain(modifiers.flat_map(|spec| spec.when.iter().chain([&spec.amount])));
        let file = || {
            self.path.as_ref().map_or_else(|| Location::file(&template.head.id), |path| Location::file(path.display()))
        };
        by_path.or_else(|| written.find(is_it)).map_or_else(file, |json| json.at.clone())
    }
}

//! What an import has to tell, each thing once.

use indexmap::{IndexMap, IndexSet};

use crate::{
    formula::Fault,
    model::{Diagnostic, Location, Severity, counted},
};

/// How the log ends a line about a value that its field refuses, and starts one about an empty cell.
pub(super) const KEPT: &str = "; it is kept, but not used";
pub(super) const NOTHING_AT: &str = "the source has nothing at";

/// More lines than anyone reads.
const LONGEST: usize = 500;
const MOST_PATHS: usize = 50;

#[derive(Default)]
pub struct Log {
    /// By message, each with the number of further places that it is about.
    lines: IndexMap<String, (Diagnostic, usize)>,
    is_cut: bool,
    /// The paths of what no link took, by the list whose rows keep it.
    kept: IndexMap<Option<String>, IndexSet<String>>,
}

impl Log {
    pub fn warn(&mut self, line: Diagnostic) {
        if let Some((first, more)) = self.lines.get_mut(&line.message) {
            *more += usize::from(line.at.is_somewhere() && !line.at.same_as(&first.at));
        } else if self.lines.len() < LONGEST {
            self.lines.insert(line.message.clone(), (Diagnostic { severity: Severity::Warning, ..line }, 0));
        } else {
            self.is_cut = true;
        }
    }

    pub fn fault(&mut self, at: &Location, fault: &Fault) {
        self.warn(Diagnostic::from_fault(at, fault));
    }

    pub fn kept(&mut self, list: Option<&str>, path: &str) {
        // Numbered parts, such as a table by level, are told as one.
        let path = path.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('.').unwrap_or(path);
        self.kept.entry(list.map(str::to_owned)).or_default().insert(path.to_owned());
    }

    /// `hint` says where what was kept can be found.
    pub fn finish(self, hint: &str) -> Vec<Diagnostic> {
        let nowhere = Location::default();
        let kept = self.kept.into_iter().map(|(list, paths)| {
            let more = (paths.len() > MOST_PATHS).then(|| format!("and {} more", paths.len() - MOST_PATHS));
            let paths: Vec<_> = paths.iter().take(MOST_PATHS).map(|path| format!("`{path}`")).chain(more).collect();
            let home = list.map_or_else(|| "no field".to_owned(), |list| format!("no column of `{list}`"));
            Diagnostic::warning(&nowhere, format!("{home} takes {}{KEPT}", paths.join(", "))).hint(hint)
        });
        let more = self.is_cut.then(|| Diagnostic::warning(&nowhere, format!("the log stops at {LONGEST} lines")));
        let line = |(line, more): (Diagnostic, usize)| match more {
            0 => line,
            _ => Diagnostic { message: format!("{} (also in {})", line.message, counted(more, "more place")), ..line },
        };
        self.lines.into_values().map(line).chain(more).chain(kept).collect()
    }
}

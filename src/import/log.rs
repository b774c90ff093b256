//! What an import has to tell, each thing once.

use indexmap::{IndexMap, IndexSet};

use crate::{
    formula::Fault,
    model::{Diagnostic, Location, Severity},
};

/// More lines than anyone reads.
const LONGEST: usize = 500;

#[derive(Default)]
pub struct Log {
    lines: IndexMap<String, Diagnostic>,
    is_cut: bool,
    /// The paths of what no link took, by the list whose rows keep it.
    kept: IndexMap<Option<String>, IndexSet<String>>,
}

impl Log {
    pub fn warn(&mut self, line: Diagnostic) {
        if self.lines.len() < LONGEST {
            self.lines.entry(line.message.clone()).or_insert(Diagnostic { severity: Severity::Warning, ..line });
        } else {
            self.is_cut = true;
        }
    }

    pub fn fault(&mut self, at: &Location, fault: &Fault) {
        self.warn(Diagnostic::from_fault(at, fault));
    }

    pub fn kept(&mut self, list: Option<&str>, path: &str) {
        self.kept.entry(list.map(str::to_owned)).or_default().insert(path.to_owned());
    }

    /// `hint` says where what was kept can be found.
    pub fn finish(self, hint: &str) -> Vec<Diagnostic> {
        let nowhere = Location::default();
        let kept = self.kept.into_iter().map(|(list, paths)| {
            let paths: Vec<_> = paths.iter().map(|path| format!("`{path}`")).collect();
            let home = list.map_or_else(|| "no field".to_owned(), |list| format!("no column of `{list}`"));
            Diagnostic::warning(&nowhere, format!("{home} takes {}; it is kept, but not used", paths.join(", ")))
                .hint(hint)
        });
        let more = self.is_cut.then(|| Diagnostic::warning(&nowhere, format!("the log stops at {LONGEST} lines")));
        self.lines.into_values().chain(more).chain(kept).collect()
    }
}

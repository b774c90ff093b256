//! Loading a library into a character, and taking one out again.

use super::Step;
use crate::{
    bundle::{LibraryFile, Loaded, Template},
    engine::{Program, State, program::not_among},
    formula::same_text,
    model::{Content, Diagnostic, Json, Location},
};

impl State {
    /// The names of the libraries that were loaded into the character.
    pub fn libraries(&self) -> impl Iterator<Item = &str> {
        self.program().template.own_libraries()
    }

    /// What is wrong in one of them, each at its line. Its other entries can be used all the same.
    pub fn library_problems(&self, name: &str) -> Vec<&Diagnostic> {
        let file = Template::own_library_file(name) + ":";
        self.program().problems.iter().filter(|problem| problem.at.to_string().starts_with(&file)).collect()
    }

    pub(super) fn plan_library(&self, library: &LibraryFile) -> Loaded<Step> {
        let step = self.with_library(&library.name, Some(library))?;
        let (program, json) = (self.program(), &library.json);
        let lists = json.get("rows").map_or(&[][..], Json::members);
        let has_packages = json.get("packages").is_some_and(|packages| !packages.items().is_empty());
        let fits = has_packages || lists.iter().any(|list| program.list(&list.key).is_ok());
        match lists.first().filter(|_| !fits).and_then(|list| Some((list, program.list(&list.key).err()?))) {
            Some((list, fault)) => {
                let cause = format!("this library is not for {}: {}", program.template.head.name, fault.message());
                Err(Diagnostic { message: cause, ..Diagnostic::from_fault(&list.key.at, &fault) })
            }
            None => Ok(step),
        }
    }

    pub(super) fn plan_without_library(&self, name: &str) -> Loaded<Step> {
        let known: Vec<&str> = self.libraries().collect();
        let found = known.iter().find(|known| same_text(known, name.trim()));
        self.with_library(found.ok_or_else(|| not_among(name, "loaded libraries", known.iter().copied()))?, None)
    }

    /// Rows whose entries go are written out first, so that the character loses nothing.
    fn with_library(&self, name: &str, new: Option<&LibraryFile>) -> Loaded<Step> {
        let old = self.program();
        let program = Program::new(old.template.with_library(name, new)?.into())?;
        // A library adds no fields, so the lists have the same ids in both programs.
        let sheet = self.sheet.without_entries(|list, entry| {
            !program.entry(list, &entry.id).is_ok_and(|found| same_text(&found.id, &entry.id))
        });
        let load = |program, content: Content| {
            let mut problems = Vec::new();
            let state = Self::new(program, content, self.sheet.media.clone(), &mut problems);
            (state, problems.into_iter().filter(Diagnostic::is_error).map(|error| error.message).collect::<Vec<_>>())
        };
        // The old program shows what was wrong anyway.
        let (_, before) = load(old.clone(), sheet.content());
        let (state, after) = load(program.into(), sheet.content());
        match after.iter().find(|error| !before.contains(error)) {
            Some(error) => {
                let cause = format!("the character needs something of the library {name} that would go: {error}");
                Err(Diagnostic::error(&Location::default(), cause).hint("first take that off the character"))
            }
            None => Ok(Step::Swap(state.into())),
        }
    }
}

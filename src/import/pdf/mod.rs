//! Fillable PDFs: as templates of their own, as layouts for other templates, and as filled-in characters.

mod binding;
mod form;
mod matching;
mod naming;
mod read_back;
mod script;
mod template;
mod words;

use std::path::Path;

pub use binding::{Binding, Bound};
pub use form::Form;
pub use read_back::Filled;
pub use template::paper;

use crate::{
    bundle::{Loaded, read_file},
    document::Document,
    engine::State,
    model::{Conversion, Diagnostic, Location, counted},
};

pub fn is_named(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
}

impl Form {
    pub fn open(path: &Path) -> Loaded<Self> {
        Self::read(&path.display().to_string(), read_file(path)?.into())
    }

    /// A blank character of the template that Sheetwright made it from, if that is at hand.
    pub fn own_template(&self) -> Option<Document> {
        Document::open(Path::new(&self.template()?)).ok().filter(|document| self.is_form_of(document.state()))
    }

    pub fn require_fields(&self) -> Loaded<()> {
        let problem = Diagnostic::error(&Location::file(&self.file), "this PDF has no form fields");
        if self.fields.is_empty() {
            Err(problem.hint("use it as a background, and place fields over it"))
        } else {
            Ok(())
        }
    }

    /// A copy of the sheet that is laid out on this form, by a conversion or else by names. It needs its labels.
    pub fn carrying(&self, state: &State, by: Option<&Conversion>, notes: &mut Vec<Diagnostic>) -> Loaded<State> {
        self.require_fields()?;
        let binding = match by {
            Some(conversion) => self.binding_of(conversion, state.program(), notes),
            None => self.binding_in(state).unwrap_or_else(|| {
                let (binding, presets) = (self.suggested(state.program()), self.presets());
                let count = binding.iter().zip(&presets).filter(|(bound, preset)| bound != preset).count();
                let note = format!("{count} of its {} matched by name", counted(self.fields.len(), "field"));
                let hint = "`import --bind` writes the matches as a conversion, to be corrected and completed";
                notes.push(Diagnostic::warning(&Location::file(&self.file), note).hint(hint));
                binding
            }),
        };
        let mut copy = state.clone();
        let laid_out = copy.apply(self.as_layout(&binding, state)?);
        laid_out.map_err(|refusal| Diagnostic::error(&Location::file(&self.file), refusal.to_string()))?;
        Ok(copy)
    }

    /// A copy of the sheet with the form's values. Fields that its template does not know are matched by name.
    pub fn read_into(self, onto: &State) -> Loaded<Filled> {
        self.require_fields()?;
        if self.is_form_of(onto) {
            return Ok(self.fill(onto, onto));
        }
        let (form, mut notes) = (self.find_labels(), Vec::new());
        let mut filled = form.fill(onto, &form.carrying(onto, None, &mut notes)?);
        filled.notes.splice(0..0, notes);
        Ok(filled)
    }
}

/// A form that sheets are printed on, with the conversion that binds it.
pub struct Stationery {
    pub form: Form,
    pub conversion: Option<Conversion>,
}

impl Stationery {
    pub fn open(path: &Path, conversion: Option<Conversion>) -> Loaded<Self> {
        Ok(Self { form: Form::open(path)?.find_labels(), conversion })
    }
}

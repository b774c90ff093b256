//! Fillable PDFs: as templates of their own, as layouts for other templates, and as filled-in characters.

mod binding;
mod form;
mod matching;
mod naming;
mod read_back;
mod script;
mod taking;
mod template;
mod unformat;
mod widgets;
mod words;

use std::path::Path;

pub use binding::{Binding, Bound};
pub use form::Form;
pub use read_back::Filled;
pub use template::paper;

use crate::{
    bundle::{Loaded, has_extension, read_file},
    document::Document,
    engine::State,
    model::{Conversion, Diagnostic, Location, counted},
};

pub fn is_named(path: &Path) -> bool {
    has_extension(path, "pdf")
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
                let (binding, note) = self.matched(state);
                notes.push(note);
                binding
            }),
        };
        self.laid_under(state, &binding)
    }

    /// A copy of the sheet with the form's values. Fields that its template does not know are matched by name.
    pub fn read_into(self, onto: &State) -> Loaded<Filled> {
        self.require_fields()?;
        if self.is_form_of(onto) {
            return Ok(self.fill(onto, onto));
        }
        let form = self.find_labels();
        let (mut binding, note) = form.matched(onto);
        // What was typed in a field that matches nothing is to be told of, and not taken for the form's own words.
        binding
            .iter_mut()
            .zip(form.presets())
            .filter(|(it, preset)| *it == preset)
            .for_each(|(it, _)| it.shows.clear());
        let mut filled = form.fill(onto, &form.laid_under(onto, &binding)?);
        filled.notes.insert(0, note);
        Ok(filled)
    }

    /// The binding that names suggest, and a warning that says so.
    fn matched(&self, state: &State) -> (Binding, Diagnostic) {
        let (binding, presets) = (self.suggested(state.program()), self.presets());
        let count = binding.iter().zip(&presets).filter(|(bound, preset)| bound != preset).count();
        let note = format!("{count} of its {} matched by name", counted(self.fields.len(), "field"));
        let hint = "correct and complete the matches with `import --bind`, or in “Print on a PDF form”";
        (binding, Diagnostic::warning(&Location::file(&self.file), note).hint(hint))
    }

    fn laid_under(&self, state: &State, binding: &Binding) -> Loaded<State> {
        let mut copy = state.clone();
        let laid_out = copy.apply(self.as_layout(binding, state)?);
        laid_out.map_err(|refusal| Diagnostic::error(&Location::file(&self.file), refusal.to_string()))?;
        Ok(copy)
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

//! Many sheets at once, on every core, into one file or a folder. One that fails does not stop the others.

use std::{
    fs,
    num::NonZero,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    thread,
};

use rustc_hash::FxHashSet;

use super::{Format, markdown, write_pages, write_text, write_values};
use crate::{
    bundle::Loaded,
    document::Document,
    engine::{STACK, State},
    formula::slug,
    import::{pdf::Stationery, table::Forms},
    layout::{Layouter, Pages, Presentation},
    model::{Diagnostic, Location, Paper, PrintOptions, numbered},
};

pub enum Input {
    /// A character's file, or a template.
    File(PathBuf),
    /// A sheet as it is in the window, by its title.
    Open(String, Box<State>),
    Row(Arc<Forms>, usize),
}

impl Input {
    pub fn rows(forms: Forms) -> impl Iterator<Item = Self> {
        let forms = Arc::new(forms);
        (0..forms.count()).map(move |index| Self::Row(forms.clone(), index))
    }

    /// Why an export does not go to one of its own inputs.
    pub fn overwritten(path: &Path) -> Diagnostic {
        let error = Diagnostic::error(&Location::file(path.display()), "the export would replace what it is made from");
        error.hint("choose another name")
    }
}

#[derive(Clone, Debug)]
pub enum Destination {
    File(PathBuf),
    /// With a file for each sheet.
    Folder(PathBuf),
}

pub struct Bulk {
    pub format: Format,
    pub destination: Destination,
    pub options: PrintOptions,
    /// For a sheet whose own setup names none.
    pub usual_paper: Paper,
    /// In place of each sheet's layout.
    pub stationery: Option<Stationery>,
}

#[derive(Debug, Default)]
pub struct Exported {
    pub written: usize,
    /// In the order of the inputs.
    pub problems: Vec<Diagnostic>,
}

/// One sheet, ready to be written.
enum Product {
    Pages(Pages),
    Values(Box<State>),
    Text(String),
}

impl Bulk {
    /// `go_on` is called as each sheet is done. Once it says no, nothing more is made, and no single file is written.
    pub fn run(&self, inputs: Vec<Input>, go_on: &(dyn Fn() -> bool + Sync)) -> Exported {
        let (total, stems) = (inputs.len(), stems(&inputs));
        let queue = Mutex::new(inputs.into_iter().zip(stems).enumerate());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            // One for all that a thread does, so that they share fonts and shaped labels.
            let (mut layouter, mut done) = (Layouter::default(), Vec::new());
            while let Some((index, (input, stem))) = next() {
                let mut warnings = Vec::new();
                let product = self.one(input, &stem, &mut layouter, &mut warnings);
                done.push((index, product, warnings));
                if !go_on() {
                    return (done, true);
                }
            }
            (done, false)
        };
        let (mut done, mut is_cancelled) = (Vec::new(), false);
        thread::scope(|scope| {
            let others = 1..thread::available_parallelism().map_or(1, NonZero::get).min(total);
            // Where a thread cannot be started, the others do its share.
            let others: Vec<_> =
                others.flat_map(|_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work)).collect();
            let joined =
                others.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            for (part, stopped) in [work()].into_iter().chain(joined) {
                done.extend(part);
                is_cancelled |= stopped;
            }
        });
        done.sort_by_key(|(index, ..)| *index);

        let (mut exported, mut products) = (Exported::default(), Vec::new());
        for (_, product, warnings) in done {
            exported.problems.extend(warnings);
            match product {
                Ok(Some(product)) => products.push(product),
                Ok(None) => exported.written += 1,
                Err(problem) => exported.problems.push(problem),
            }
        }
        if let (Destination::File(path), count @ 1.., false) = (&self.destination, products.len(), is_cancelled) {
            let outcome = self.write(products, path).inspect(|_| exported.written = count);
            exported.problems.extend(outcome.unwrap_or_else(|problem| vec![problem]));
        }
        let mut told = FxHashSet::default();
        exported.problems.retain(|problem| told.insert(problem.to_string()));
        exported
    }

    /// Makes one sheet, and either writes it to the folder or hands it back.
    fn one(
        &self,
        input: Input,
        stem: &str,
        layouter: &mut Layouter,
        warnings: &mut Vec<Diagnostic>,
    ) -> Loaded<Option<Product>> {
        let mut stem = stem.to_owned();
        let (state, at) = match input {
            Input::File(path) => {
                let document = Document::open(&path)?;
                warnings.extend(document.file_problems().cloned());
                (document.state().clone(), Location::file(path.display()))
            }
            Input::Open(title, state) => (*state, Location::file(title)),
            Input::Row(forms, index) => {
                let state = forms.fill(index, warnings)?;
                stem.extend(Some(file_words(&state.name())).filter(|it| !it.is_empty()).map(|it| format!("-{it}")));
                (state, forms.place(index).clone())
            }
        };
        let product = self.product(state, &at, layouter, warnings)?;
        let Destination::Folder(folder) = &self.destination else { return Ok(Some(product)) };
        fs::create_dir_all(folder).map_err(|cause| {
            Diagnostic::error(&Location::file(folder.display()), format!("the folder cannot be made: {cause}"))
        })?;
        warnings.extend(self.write(vec![product], &folder.join(format!("{stem}.{}", self.format.extension())))?);
        Ok(None)
    }

    fn product(
        &self,
        state: State,
        at: &Location,
        layouter: &mut Layouter,
        warnings: &mut Vec<Diagnostic>,
    ) -> Loaded<Product> {
        let warn = |warning: &String| Diagnostic::warning(at, warning);
        Ok(match self.format {
            Format::Csv => Product::Values(state.into()),
            Format::Markdown => {
                let presentation = Presentation::new(&state, self.options.layout.as_deref(), None)?;
                let digest = layouter.digest(&state, &presentation, self.options.clone())?;
                warnings.extend(digest.warnings.iter().map(warn));
                Product::Text(markdown(&digest))
            }
            Format::Pages(_) => {
                let state = match &self.stationery {
                    Some(Stationery { form, conversion }) => form.carrying(&state, conversion.as_ref(), warnings)?,
                    None => state,
                };
                let paper = self.options.paper.or(state.print_setup().paper).or(Some(self.usual_paper));
                let pages = layouter.print(&state, &PrintOptions { paper, ..self.options.clone() })?;
                warnings.extend(pages.problems.iter().cloned().chain(pages.warnings.iter().map(warn)));
                Product::Pages(pages)
            }
        })
    }

    fn write(&self, products: Vec<Product>, path: &Path) -> Loaded<Vec<Diagnostic>> {
        let (mut pages, mut states, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        for product in products {
            match product {
                Product::Pages(own) => pages.push(own),
                Product::Values(state) => states.push(*state),
                Product::Text(text) => texts.push(text),
            }
        }
        match self.format {
            Format::Pages(format) => write_pages(&pages, format, path),
            Format::Csv => write_values(&Vec::from_iter(&states), path),
            Format::Markdown => write_text(&texts.join("\n"), path),
        }
    }
}

/// What each file in a folder is called: `mira`, `mira-2` for a second one, or a row's number.
fn stems(inputs: &[Input]) -> Vec<String> {
    let (digits, mut taken) = (inputs.len().to_string().len(), FxHashSet::default());
    let stem = |input: &Input| {
        let stem = match input {
            Input::File(path) => {
                let stem = if path.is_file() { path.file_stem() } else { path.file_name() };
                stem.unwrap_or_default().to_string_lossy().into_owned()
            }
            Input::Open(title, _) => file_words(title),
            Input::Row(_, index) => format!("{:0digits$}", index + 1),
        };
        // Some file systems take no notice of case.
        let mut names = numbered(if stem.is_empty() { "sheet" } else { &stem }, '-');
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    inputs.iter().map(stem).collect()
}

fn file_words(name: &str) -> String {
    slug(name).replace('_', "-").chars().take(50).collect()
}

//! View/Print's side of the window: its panel, printing, and the lock.

mod lock;
mod panel;
mod written;

use std::{fs, path::Path};

pub use lock::PasswordForm;
pub use panel::{PrintPanel, show, values};

use super::{App, command::Command, files::file_stem_for, prompt::Prompt, settings::Settings, tab::Tab};
use crate::{
    bundle::Loaded,
    engine::Edit,
    export::{self, PageFormat},
    layout::Layouter,
    model::{Diagnostic, Location, Paper, PrintOptions, counted},
};

impl Tab {
    /// What View/Print shows, and what is printed and exported.
    pub fn print_options(&self, settings: &Settings) -> PrintOptions {
        self.view.print_options(self.document.state(), settings.paper())
    }

    /// Writes the pages. Returns how many there are, in words, and what could not be printed as it should.
    pub fn write_pages(
        &self,
        options: &PrintOptions,
        format: PageFormat,
        path: &Path,
    ) -> Loaded<(String, Vec<Diagnostic>)> {
        self.print.check()?;
        // The window shows a sheet whose layout or skin is missing, and so it prints one.
        let state = self.document.state();
        let mut pages = Layouter::default().pages(state, &crate::layout::Presentation::of(state), options.clone());
        options.pages.iter().try_for_each(|ranges| pages.keep(ranges))?;
        let flaws = export::write_pages(std::slice::from_ref(&pages), format, path)?;
        let (paper, size) = (options.paper.unwrap_or_default(), options.page_size());
        let is_on_paper = pages.frames.iter().all(|frame| (frame.width, frame.height) == size);
        let count = counted(pages.frames.len(), &if is_on_paper { format!("{paper} page") } else { "page".to_owned() });
        let warnings = pages.warnings.iter().map(|warning| Diagnostic::warning(&Location::default(), warning));
        Ok((count, pages.problems.iter().cloned().chain(warnings).chain(flaws).collect()))
    }

    fn change_setup(&mut self, change: impl FnOnce(&mut PrintOptions)) {
        let mut setup = self.document.state().print_setup().clone();
        change(&mut setup);
        self.apply(Edit::Print(setup.into()));
    }
}

impl App {
    /// A paper with a name also becomes that of the sheets which have chosen none.
    pub(super) fn choose_paper(&mut self, paper: Paper) {
        if Paper::ALL.contains(&paper) {
            self.settings.set_paper(paper);
        }
        if let Some(tab) = self.current_mut() {
            tab.change_setup(|setup| setup.paper = Some(paper));
        }
    }

    /// Hands the PDF to the system's program for PDFs, which knows the printers.
    pub(super) fn print(&mut self) {
        let Some(tab) = self.current() else { return };
        let name = format!("{}.pdf", file_stem_for(&tab.document.title()));
        let failed = |cause: std::io::Error| {
            Diagnostic::error(&Location::default(), cause.to_string()).hint("export a PDF, and print that")
        };
        let made = tempfile::tempdir().map_err(failed).and_then(|folder| {
            let path = folder.path().join(&name);
            let written = tab.write_pages(&tab.print_options(&self.settings), PageFormat::Pdf, &path)?;
            Ok((fs::read(path).map_err(failed)?, written))
        });
        let handed = made
            .and_then(|(bytes, written)| self.launch_copy(Path::new(&name), &bytes).map(|()| written).map_err(failed));
        match (handed, self.current_mut()) {
            (Err(problem), _) => self.fail(format!("{name} could not be printed"), problem),
            (Ok((count, flaws)), Some(tab)) => {
                tab.report(format!("Opened {count} in your PDF viewer, to print from there"));
                if !flaws.is_empty() {
                    self.prompts.push_back(Prompt::Problems(format!("{name} has flaws"), flaws));
                }
            }
            (Ok(_), None) => {}
        }
    }
}

/// Whether a command would change a sheet, or lead out of View/Print.
pub fn is_barred_by_lock(command: Command) -> bool {
    use Command::*;
    match command {
        Mode(mode) => mode != super::tab::Mode::Print,
        Desk(_) | Paper(_) | Undo | Redo | Find | Lock => true,
        SaveHouseRules | ApplyTemplate | SwapLayers | AddModifier | LinkCharacter | LoadLibrary | Form(_)
        | AutoFill => true,
        ShowLibrary | ShowChoices | ShowProblems | ShowInspector | ShowChanges | Console | Chat => true,
        _ => false,
    }
}

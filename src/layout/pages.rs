//! From a sheet and print options to pages.

use indexmap::IndexSet;

use super::{
    BreakLine, Frame, Layouter, Presentation, Stop,
    build::OnPaper,
    footer::Stock,
    layouter::title,
    printing::Printer,
    sections::{Section, sections},
    skin::choose_from,
};
use crate::{
    engine::{FieldId, Program, State},
    formula::same_text,
    model::{Blanks, Diagnostic, FieldKind, Location, PageRanges, PrintOptions, counted},
};

/// A sheet on paper.
#[derive(Debug, Default)]
pub struct Pages {
    /// The character's name, or else the template's.
    pub title: String,
    /// There are none if all was left out.
    pub frames: Vec<Frame>,
    /// Letters that no font has, pictures that cannot be shown and values in error, each with its field.
    pub warnings: Vec<String>,
    /// Faults of the layout and the skin, each of which has been worked around.
    pub problems: Vec<Diagnostic>,
    /// The titles of the sections, each with whether it is printed.
    pub sections: Vec<(String, bool)>,
    pub breaks: Vec<BreakLine>,
    /// The name of the layout.
    pub layout: String,
    /// Whether that has pages which keep their size on any paper.
    pub has_fixed_pages: bool,
}

impl Pages {
    /// The setup with one of these pages' breaks moved, or without `to`, left to the layout again.
    pub fn move_break(&self, mut setup: PrintOptions, line: &BreakLine, to: Option<&Stop>) -> PrintOptions {
        let breaks = setup.breaks.entry(self.layout.clone()).or_default();
        // Those that end no page any longer go too.
        breaks.clear();
        let others = self.breaks.iter().filter(|other| other.page != line.page).filter_map(|other| other.moved.clone());
        breaks.extend(others.filter(|other| to.is_none_or(|to| to.saved.before != other.before)));
        breaks.extend(to.map(|to| to.saved.clone()));
        setup.breaks.retain(|_, breaks| !breaks.is_empty());
        setup
    }

    /// Drops the pages outside the ranges. Fails if that would be all.
    pub fn keep(&mut self, ranges: &PageRanges) -> Result<(), Diagnostic> {
        let count = self.frames.len();
        self.frames.retain(|frame| ranges.contains(frame.number));
        if self.frames.is_empty() && count > 0 {
            let message = format!("{} has {}, and none of those asked for", self.title, counted(count, "page"));
            return Err(Diagnostic::error(&Location::default(), message));
        }
        Ok(())
    }
}

impl Layouter {
    /// The pages that are asked for. Fails if the options name what the sheet does not have.
    pub fn print(&mut self, state: &State, asked: &PrintOptions) -> Result<Pages, Diagnostic> {
        let presentation = Presentation::new(state, asked.layout.as_deref(), asked.skin.as_deref())?;
        check(state, &presentation, asked)?;
        let mut pages = self.pages(state, &presentation, asked.clone());
        asked.pages.iter().try_for_each(|ranges| pages.keep(ranges))?;
        Ok(pages)
    }

    /// All the pages, whatever range is asked for, in a layout and skin that are loaded already.
    pub fn pages(&mut self, state: &State, presentation: &Presentation, asked: impl Into<PrintOptions>) -> Pages {
        let options = asked.into().over(state.print_setup());
        let blank = (options.blanks == Blanks::All).then(|| state.blank_copy());
        let state = blank.as_ref().unwrap_or(state);
        let all = sections(state.program(), &presentation.plan.nodes);
        let is_omitted = |section: &Section| section.is_omitted(&options);
        let cards: IndexSet<_> = options.cards.iter().filter_map(|name| list_named(state.program(), name)).collect();

        let mut builder = self.on_paper(state, presentation, OnPaper::new(&options, &all));
        let title = title(state, presentation);
        let mut printer = Printer { builder: &mut builder, presentation, title: &title };
        let (mut frames, breaks) = printer.print(&options, &Vec::from_iter(cards));
        let mut warnings: Vec<_> = builder.warnings.into_iter().collect();
        self.end_pass();
        if options.blanks == Blanks::Pencil && !Self::has_pencil_fields(state.program()) {
            warnings.push("no field has the tag `pencil`, so none is left blank".to_owned());
        }

        let mut blank_rows = Default::default();
        for frame in frames.iter_mut().filter(|_| options.fillable) {
            frame.form = Some(super::FormPage::of(frame, state, &mut blank_rows));
        }
        let is_whole = options.blanks == Blanks::None && options.pages.is_none() && !options.cards_only;
        let seed =
            (options.fillable && is_whole && !all.iter().any(is_omitted)).then(|| super::seed::of(state, &frames));
        frames.iter_mut().take(1).filter_map(|frame| frame.form.as_mut()).for_each(|form| form.seed.clone_from(&seed));

        let mut sections = Vec::<(String, bool)>::new();
        for section in &all {
            let start = frames.iter_mut().find_map(|frame| {
                Some((frame.nodes.iter().find(|node| node.path == section.node.path)?.rect.y, frame))
            });
            let is_listed = start.is_some() || is_omitted(section) || options.cards_only;
            if is_listed && sections.iter().all(|(title, _)| *title != section.title) {
                sections.push((section.title.clone(), !is_omitted(section)));
            }
            start.into_iter().for_each(|(y, frame)| frame.bookmarks.push((section.title.clone(), y)));
        }
        let (problems, layout) = (presentation.problems().to_vec(), presentation.layout_name().to_owned());
        Pages {
            title,
            frames,
            warnings,
            problems,
            sections,
            breaks,
            layout,
            has_fixed_pages: presentation.page_width() > 0.0,
        }
    }

    fn has_pencil_fields(program: &Program) -> bool {
        program.ids().any(|field| OnPaper::is_pencilled(program, field))
    }
}

/// Every list can be printed as cards.
pub(crate) fn lists(program: &Program) -> impl Iterator<Item = FieldId> {
    program.ids().filter(|field| program[*field].kind == FieldKind::List)
}

fn list_named(program: &Program, name: &str) -> Option<FieldId> {
    let by =
        |own: fn(&Program, FieldId) -> &str| lists(program).find(|list| same_text(own(program, *list), name.trim()));
    by(|program, list| &program[list].id).or_else(|| by(|program, list| &program[list].label))
}

pub(super) fn check(state: &State, presentation: &Presentation, asked: &PrintOptions) -> Result<(), Diagnostic> {
    let (program, options) = (state.program(), asked.clone().over(state.print_setup()));
    let error = |message: String| Diagnostic::error(&Location::default(), message);
    let all = sections(program, &presentation.plan.nodes);
    let mut named = asked.omit.iter().chain(&asked.sections);
    if let Some(wrong) = named.find(|name| !all.iter().any(|section| section.is_called(name))) {
        let message = format!("the layout `{}` has no section named `{wrong}`", presentation.layout_name());
        return Err(error(message).maybe_hint(choose_from(wrong, all.iter().map(|section| &*section.title))));
    }
    let ids: Vec<_> = lists(program).map(|list| &*program[list].id).collect();
    if let Some(wrong) = asked.cards.iter().find(|name| list_named(program, name).is_none()) {
        let message = format!("the template `{}` has no list named `{wrong}`", program.template.head.id);
        return Err(error(message).maybe_hint(choose_from(wrong, ids.iter().copied())));
    }
    if options.cards_only && options.cards.is_empty() {
        let hint = format!("name some of the lists: {}", ids.join(", "));
        return Err(error("only cards are asked for, but of no list".to_owned()).hint(hint));
    }
    asked.margins.iter().try_for_each(|margins| Stock::new(options.page_size(), margins).map(drop)).map_err(error)
}

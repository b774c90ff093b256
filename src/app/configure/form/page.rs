//! The page beside a desk's list, and the faults that it shows.

use egui::{Align, CentralPanel, Frame, Label, Layout, Margin, RichText, ScrollArea, Ui};

use crate::{
    app::{
        formula_box::{Remark, show_remarks},
        theme::{Icon, tokens},
        widgets::{from_right, glyph},
    },
    model::{Diagnostic, Json, JsonPath},
};

/// Fills what the panels leave free.
pub fn page<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(tokens(ui).surface).inner_margin(Margin { left: 16, right: 16, top: 12, bottom: 8 });
    CentralPanel::no_frame().frame(frame).show(ui, contents).inner
}

/// A form's column, which scrolls and is never too wide to read.
pub fn scrolled(ui: &mut Ui, at: &JsonPath, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(at).auto_shrink(false).show(ui, |ui| {
        ui.set_max_width((ui.available_width() - 10.0).min(760.0));
        contents(ui);
        ui.add_space(24.0);
    });
}

/// The heading of an item's page, with tools at its right.
pub fn heading(ui: &mut Ui, icon: Icon, title: &str, tools: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        glyph(ui, icon, 18.0, tokens(ui).accent);
        from_right(ui, |ui| {
            tools(ui);
            let title = Label::new(RichText::new(title).heading()).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
        });
    });
    ui.add_space(2.0);
}

/// The problems of a part, each with the way to what it is about.
#[derive(Default)]
pub struct Faults(Vec<(JsonPath, Remark)>);

impl Faults {
    pub fn new<'p>(part: &Json, problems: impl IntoIterator<Item = &'p Diagnostic>) -> Self {
        let mut faults = Self::default();
        faults.add(part, problems);
        faults
    }

    pub fn add<'p>(&mut self, part: &Json, problems: impl IntoIterator<Item = &'p Diagnostic>) {
        let place = |problem: &Diagnostic| Some((part.path_to(&problem.at)?, Remark::of_problem(problem)));
        self.0.extend(problems.into_iter().filter_map(place));
    }

    /// Those in `at`, except in the places that show their own.
    fn within(&self, at: &JsonPath, apart: &[JsonPath]) -> impl Iterator<Item = &Remark> {
        let is_here = |own: &JsonPath| own.starts_with(at) && !apart.iter().any(|inner| own.starts_with(inner));
        self.0.iter().filter(move |(own, _)| is_here(own)).map(|(_, remark)| remark)
    }

    pub fn any_in(&self, at: &JsonPath) -> bool {
        self.any_apart(at, &[])
    }

    pub fn any_apart(&self, at: &JsonPath, apart: &[JsonPath]) -> bool {
        self.within(at, apart).next().is_some()
    }

    pub fn show(&self, ui: &mut Ui, at: &JsonPath, apart: &[JsonPath]) {
        self.within(at, apart).take(6).for_each(|remark| show_remarks(ui, std::slice::from_ref(remark)));
    }
}

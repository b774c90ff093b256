//! Auto-fill's preview: what chance would put in the blanks, before any of it is kept.

use egui::{Frame, Label, Margin, RichText, ScrollArea, Ui};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{
    App,
    prompt::{Prompt, Verdict, body, buttons, heading},
    tab::{Tab, TabId},
    theme::{Icon, RADIUS, tokens},
    widgets::{self, glyph, section, sentence},
};
use crate::{
    model::counted,
    play::{PreviewLine, Proposal},
};

pub struct Preview {
    tab: TabId,
    /// The proposal holds handles, and fits the sheet only at this revision.
    revision: u64,
    proposal: Proposal,
}

impl App {
    pub(super) fn propose_fill(&mut self, tab: TabId) {
        let Some(state) = self.tab(tab).map(|tab| tab.document.state()) else { return };
        let proposal = Proposal::new(state, &mut ChaCha8Rng::seed_from_u64(rand::random()));
        self.prompts.push_front(Prompt::AutoFill(Preview { tab, revision: state.revision(), proposal }.into()));
    }

    pub(super) fn new_random_character(&mut self, template: &std::path::Path) {
        let before = self.active;
        self.new_character(template);
        if let Some(tab) = self.active.filter(|_| self.active != before) {
            self.propose_fill(tab);
        }
    }

    /// `No` rolls again, and so does `Yes` if the sheet has changed under the preview.
    pub(super) fn follow_preview(&mut self, preview: Preview, verdict: Verdict) {
        let Some(tab) = self.tab_mut(preview.tab) else { return };
        match verdict {
            Verdict::Cancel => {}
            Verdict::Yes if preview.proposal.lines.is_empty() => {}
            Verdict::Yes if preview.revision == tab.document.state().revision() => fill(tab, preview.proposal),
            Verdict::Yes | Verdict::No => self.propose_fill(preview.tab),
        }
    }
}

fn fill(tab: &mut Tab, proposal: Proposal) {
    let status = match tab.document.apply_as("Auto-fill", proposal.edit) {
        Ok(()) => format!("Filled {}", counted(proposal.lines.len(), "blank")),
        Err(refusal) => format!("Nothing was filled: {refusal}"),
    };
    tab.report(status);
}

impl Preview {
    pub fn show(&self, ui: &mut Ui) -> Option<Verdict> {
        let Proposal { lines, left, problems, .. } = &self.proposal;
        let area = ScrollArea::vertical().max_height((ui.ctx().content_rect().height() - 260.0).clamp(120.0, 440.0));
        if lines.is_empty() {
            heading(ui, "There is nothing to fill");
            body(ui, "Auto-fill only fills blanks. Clear a field or a choice to have it picked at random.");
        } else {
            heading(ui, &format!("Fill {} at random?", counted(lines.len(), "blank")));
            body(ui, "What you have entered stays as it is. One undo takes all of this back.");
        }
        ui.add_space(8.0);
        // A long preview keeps its height, so that the buttons stay under the pointer from roll to roll.
        area.auto_shrink([false, lines.len() < 8]).show(ui, |ui| {
            problems.iter().for_each(|problem| widgets::problem(ui, problem));
            if !left.is_empty() {
                unfinished(ui, left);
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            lines.iter().enumerate().for_each(|(index, line)| filled(ui, line, index % 2 == 0));
        });
        match lines.is_empty() {
            true => buttons(ui, "OK", &[]),
            false => buttons(ui, "Apply", &[("Roll again", Verdict::No), ("Cancel", Verdict::Cancel)]),
        }
    }
}

fn filled(ui: &mut Ui, PreviewLine { label, value }: &PreviewLine, is_shaded: bool) {
    let tokens = tokens(ui);
    let frame = Frame::new().corner_radius(RADIUS).inner_margin(Margin::symmetric(8, 4));
    frame.fill(if is_shaded { tokens.bar } else { tokens.surface }).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(190.0);
                ui.add(Label::new(RichText::new(label).color(tokens.text_soft)).wrap());
            });
            ui.add(Label::new(value).wrap());
        });
    });
}

fn unfinished(ui: &mut Ui, left: &[String]) {
    widgets::banner(ui, tokens(ui).warning_wash, |ui| {
        ui.add_space(-12.0);
        section(ui, "Left for you to do");
        ui.spacing_mut().interact_size.y = 16.0;
        for text in left {
            ui.horizontal_top(|ui| {
                glyph(ui, Icon::TriangleAlert, 13.0, tokens(ui).warning);
                ui.add(Label::new(sentence(text)).wrap());
            });
        }
    });
    ui.add_space(6.0);
}

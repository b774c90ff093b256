//! The panel beside the pages.

use egui::{Button, Checkbox, ComboBox, Frame, Label, Margin, Panel, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::written::{Written, complain};
use crate::{
    app::{
        bar::{layout_title, spelled},
        command::Command,
        execute::Wish,
        settings::Settings,
        tab::Tab,
        theme::{Icon, ROW, strong_font, tokens},
        widgets::{self, combo_arrow, from_right, icon_button, labelled, note, primary_button, section, segments},
    },
    bundle::Loaded,
    engine::State,
    layout::{Presentation, Skin, lists},
    model::{Blanks, Diagnostic, Location, Margins, Orientation, PageRanges, Paper, PrintOptions, counted},
};

const WIDTH: f32 = 300.0;
const MARGINS: [(&str, &str); 3] = [("Narrow", "0.25in"), ("Medium", "0.75in"), ("Wide", "1in")];
/// Of the text size, in percent.
const STEP: u16 = 10;

/// What is being typed in one tab's panel.
#[derive(Default)]
pub struct PrintPanel {
    paper: Written,
    margins: Written,
    /// Their boxes are shown before there is anything of one's own in them.
    wants_own_paper: bool,
    wants_own_margins: bool,
    pages: String,
}

impl PrintPanel {
    fn ranges(&self) -> Loaded<Option<PageRanges>> {
        let ranges = Some(&self.pages).filter(|text| !text.trim().is_empty()).map(|text| text.parse::<PageRanges>());
        ranges.transpose().map_err(|cause| Diagnostic::error(&Location::default(), cause.to_string()))
    }

    /// Nothing is printed while the pages that are asked for make no sense.
    pub(super) fn check(&self) -> Loaded<()> {
        self.ranges().map(drop)
    }
}

pub fn show(ui: &mut Ui, tab: &mut Tab, settings: &Settings, wishes: &mut Vec<Wish>) {
    let frame = Frame::new().fill(tokens(ui).surface);
    Panel::right("print").frame(frame).resizable(false).exact_size(WIDTH).show(ui, |ui| {
        ui.push_id(tab.id, |ui| contents(ui, tab, settings.paper(), wishes));
    });
}

fn contents(ui: &mut Ui, tab: &mut Tab, usual: Paper, wishes: &mut Vec<Wish>) {
    let (state, is_open) = (tab.document.state(), !tab.document.is_locked());
    let pages = tab.view.pages(state, usual);
    let (sections, count) = (pages.sections.clone(), pages.frames.len());
    let (layout, is_flowing) = (pages.layout.clone(), !pages.breaks.is_empty());
    let has_own_size = pages.has_fixed_pages;
    let mut setup = state.print_setup().clone();

    let inset = |top, bottom| Frame::new().inner_margin(Margin { left: 14, right: 14, top, bottom });
    inset(12, 4).show(ui, |ui| actions(ui, tab, count, wishes));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        inset(0, 14).show(ui, |ui| {
            ui.set_max_width(WIDTH - 28.0);
            let (state, panel, once) = (tab.document.state(), &mut tab.print, &mut tab.view.this_printout);
            ui.add_enabled_ui(is_open, |ui| {
                section(ui, "Paper");
                paper(ui, panel, &mut setup, usual, wishes);
                if has_own_size {
                    note(ui, "The fixed pages of this layout keep their own size.");
                }
                section(ui, "Look");
                look(ui, state, &layout, wishes);
                text_size(ui, &mut setup);
            });
            section(ui, "Values");
            values(ui, once, true);
            section(ui, "Pages");
            ranges(ui, panel, once, count);
            ui.add_enabled_ui(is_open, |ui| {
                if is_flowing && is_open {
                    note(ui, "Drag a dashed line to move its page break.");
                }
                if setup.breaks.contains_key(&layout)
                    && widgets::button(ui, Icon::RotateCcw, "Reset the page breaks").clicked()
                {
                    setup.breaks.remove(&layout);
                }
            });
            cards(ui, state, is_open, &mut setup, once);
            section(ui, "Sections");
            ui.add_enabled_ui(is_open && !once.cards_only, |ui| choose_sections(ui, &sections, &mut setup));
        });
    });
    if setup != *tab.document.state().print_setup() {
        tab.change_setup(|old| *old = setup);
        ui.ctx().request_repaint();
    }
}

fn actions(ui: &mut Ui, tab: &Tab, count: usize, wishes: &mut Vec<Wish>) {
    let is_locked = tab.document.is_locked();
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 14.0;
        wishes.extend(primary_button(ui, Command::Print.label()).clicked().then_some(Wish::Command(Command::Print)));
        wishes.extend(ui.button(Command::ExportPdf.label()).clicked().then_some(Wish::Command(Command::ExportPdf)));
        let can_lock = !is_locked && tab.document.designed_folder().is_none();
        if can_lock && from_right(ui, |ui| icon_button(ui, Icon::LockOpen, Command::Lock.label())).clicked() {
            wishes.push(Wish::Command(Command::Lock));
        }
    });
    let ranges = tab.view.this_printout.pages.as_ref();
    let summary = match ranges.map(|ranges| (1..=count).filter(|page| ranges.contains(*page)).count()) {
        Some(chosen) if chosen < count => format!("{chosen} of {}", counted(count, "page")),
        _ => counted(count, "page"),
    };
    ui.add(Label::new(RichText::new(tab.status().unwrap_or(&summary)).color(tokens(ui).text_soft)).wrap());
    if is_locked {
        widgets::banner(ui, tokens(ui).accent_wash, |ui| {
            ui.horizontal(|ui| {
                widgets::glyph(ui, Icon::Lock, 15.0, tokens(ui).accent);
                ui.label(RichText::new("Locked").font(strong_font(13.0)));
                let unlock = from_right(ui, |ui| ui.button(Command::Unlock.label()));
                wishes.extend(unlock.clicked().then_some(Wish::Command(Command::Unlock)));
            });
        });
    }
}

/// Choices side by side, across the panel.
fn across<T: Copy + PartialEq>(ui: &mut Ui, current: T, choices: &[(T, &str)]) -> Option<T> {
    segments(ui, current, choices, (ui.available_width() - 4.0) / choices.len() as f32)
}

/// A list that drops down. Returns the index of what was picked.
fn pick(ui: &mut Ui, name: &str, current: Option<usize>, titles: &[String]) -> Option<usize> {
    labelled(ui, name, |ui| {
        let shown = current.map_or("", |index| &titles[index]);
        let list = ComboBox::from_id_salt(name).icon(combo_arrow).width(ui.available_width()).truncate();
        let list = list.selected_text(shown).show_ui(ui, |ui| {
            let is_picked = |index: &usize| ui.selectable_label(current == Some(*index), &titles[*index]).clicked();
            Vec::from_iter((0..titles.len()).filter(is_picked)).pop().inspect(|_| ui.close())
        });
        list.response.accessible_name(format!("{name} of the printout"));
        list.inner.flatten()
    })
}

fn paper(ui: &mut Ui, panel: &mut PrintPanel, setup: &mut PrintOptions, usual: Paper, wishes: &mut Vec<Wish>) {
    let paper = setup.paper.unwrap_or(usual);
    let named = Some(paper).filter(|paper| Paper::ALL.contains(paper) && !panel.wants_own_paper);
    let sizes: Vec<_> = Paper::ALL.into_iter().map(|own| (Some(own), own.name())).chain([(None, "Other")]).collect();
    let mut chosen = across(ui, named, &sizes).and_then(|chosen| {
        (panel.wants_own_paper, panel.paper.wants_focus) = (chosen.is_none(), chosen.is_none());
        chosen
    });
    if named.is_none() {
        let current = if Paper::ALL.contains(&paper) { String::new() } else { paper.to_string() };
        let typed = labelled(ui, "Size", |ui| panel.paper.show(ui, "Paper size", current, "6x9in, or a width: 120mm"));
        panel.wants_own_paper &= typed.is_none();
        chosen = chosen.or(typed);
    }
    wishes.extend(chosen.map(|paper| Wish::Command(Command::Paper(paper))));

    let turns = [(Orientation::Portrait, "Portrait"), (Orientation::Landscape, "Landscape")];
    if let Some(turn) = across(ui, setup.orientation.unwrap_or_default(), &turns) {
        setup.orientation = Some(turn).filter(|turn| *turn == Orientation::Landscape);
    }

    let presets: Vec<_> = [None].into_iter().chain(MARGINS.map(|(_, length)| length.parse::<Margins>().ok())).collect();
    let titles = MARGINS.into_iter().map(|(name, length)| format!("{name} ({length})"));
    let titles: Vec<_> = ["As in the skin".to_owned()].into_iter().chain(titles).chain(["Other…".to_owned()]).collect();
    let preset = presets.iter().position(|own| *own == setup.margins).filter(|_| !panel.wants_own_margins);
    if let Some(index) = pick(ui, "Margins", preset.or(Some(presets.len())), &titles) {
        (panel.wants_own_margins, panel.margins.wants_focus) = (index == presets.len(), index == presets.len());
        setup.margins = presets.get(index).unwrap_or(&setup.margins).clone();
    }
    if preset.is_none() {
        let current = setup.margins.as_ref().map(Margins::to_string).unwrap_or_default();
        let typed = labelled(ui, "", |ui| panel.margins.show(ui, "Margin lengths", current, "15mm, or 1,0.5,1,0.5in"));
        setup.margins = typed.or(setup.margins.take());
    }
}

fn look(ui: &mut Ui, state: &State, layout: &str, wishes: &mut Vec<Wish>) {
    let names: Vec<_> = Presentation::layouts(state.program()).collect();
    let titles: Vec<_> = names.iter().map(|name| layout_title(state, name)).collect();
    let picked = pick(ui, "Layout", names.iter().position(|name| *name == layout), &titles);
    wishes.extend(picked.map(|index| Wish::Layout(names[index].to_owned())));

    let (names, skin) = (Vec::from_iter(Skin::offered(state)), state.skin().unwrap_or(Skin::DEFAULT));
    let titles: Vec<_> = names.iter().map(|name| spelled(name)).collect();
    let picked = pick(ui, "Skin", names.iter().position(|name| name.eq_ignore_ascii_case(skin)), &titles);
    wishes.extend(picked.map(|index| Wish::Skin(names[index].clone())));
}

fn text_size(ui: &mut Ui, setup: &mut PrintOptions) {
    let size = setup.text_percent();
    let mut button = |ui: &mut Ui, text: &str, name: &str, new: u16| {
        let is_possible = new != size && PrintOptions::TEXT_SIZES.contains(&new);
        let button = ui.add_enabled(is_possible, Button::new(text).min_size(vec2(36.0, ROW)));
        if button.accessible_name(name).on_hover_text(name).clicked() {
            setup.text_size = Some(new).filter(|new| *new != 100);
        }
    };
    labelled(ui, "Text size", |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            button(ui, "A−", "Smaller text", (size - 1) / STEP * STEP);
            ui.add_sized([44.0, ROW], Label::new(format!("{size}%")));
            button(ui, "A+", "Larger text", size / STEP * STEP + STEP);
            from_right(ui, |ui| button(ui, "Reset", "Reset the text size", 100));
        });
    });
}

pub fn values(ui: &mut Ui, once: &mut PrintOptions, is_pdf: bool) {
    let choices = [(Blanks::None, "Filled in"), (Blanks::Pencil, "For pencil"), (Blanks::All, "Blank")];
    once.blanks = across(ui, once.blanks, &choices).unwrap_or(once.blanks);
    match once.blanks {
        Blanks::None => {}
        Blanks::Pencil => drop(note(ui, "What changes in play is left blank.")),
        Blanks::All => drop(note(ui, "An empty sheet, to fill in by hand.")),
    }
    once.fillable ^= is_pdf && tick(ui, once.fillable, "Fillable: the PDF has form fields", "Fillable".into());
}

fn ranges(ui: &mut Ui, panel: &mut PrintPanel, once: &mut PrintOptions, count: usize) {
    let input = TextEdit::singleline(&mut panel.pages).hint_text("All, or such as 1-3, 5").desired_width(f32::INFINITY);
    let input = ui.add(input).accessible_name("Pages to print");
    let ranges = panel.ranges();
    match &ranges {
        Err(problem) => complain(ui, &problem.message),
        Ok(Some(ranges)) if !(1..=count).any(|page| ranges.contains(page)) => complain(ui, "there is no such page"),
        Ok(_) => {}
    }
    once.pages = ranges.unwrap_or_default();
    if input.changed() {
        ui.ctx().request_repaint();
    }
}

/// A box to tick. True if it was clicked.
fn tick(ui: &mut Ui, mut is_on: bool, text: &str, name: String) -> bool {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    ui.spacing_mut().interact_size.y = 20.0;
    ui.add(Checkbox::new(&mut is_on, text)).accessible_name(name).clicked()
}

fn cards(ui: &mut Ui, state: &State, is_open: bool, setup: &mut PrintOptions, once: &mut PrintOptions) {
    let program = state.program();
    let is_chosen = |setup: &PrintOptions, id: &str| setup.cards.iter().any(|own| own.eq_ignore_ascii_case(id));
    let offered = lists(program).map(|list| (list, state.rows(list).len()));
    let offered: Vec<_> = offered.filter(|(list, rows)| *rows > 0 || is_chosen(setup, &program[*list].id)).collect();
    if !offered.is_empty() {
        section(ui, "Cards");
    }
    ui.add_enabled_ui(is_open, |ui| {
        for (list, rows) in offered {
            let (id, label) = (&*program[list].id, state.label(list));
            let was_chosen = is_chosen(setup, id);
            if tick(ui, was_chosen, &format!("{label} ({rows})"), format!("Cards of {label}")) {
                setup.cards.retain(|own| !own.eq_ignore_ascii_case(id));
                setup.cards.extend((!was_chosen).then(|| id.to_owned()));
            }
        }
    });
    let choices = [(false, "After the sheet"), (true, "Cards only")];
    once.cards_only = !setup.cards.is_empty() && across(ui, once.cards_only, &choices).unwrap_or(once.cards_only);
}

fn choose_sections(ui: &mut Ui, sections: &[(String, bool)], setup: &mut PrintOptions) {
    for (title, is_printed) in sections {
        if tick(ui, *is_printed, title, format!("Print {title}")) {
            // A file may name a section by its id, so all are written anew.
            let is_omitted = |(own, is_printed): &&(String, bool)| *is_printed == (own == title);
            setup.omit = sections.iter().filter(is_omitted).map(|(title, _)| title.clone()).collect();
        }
    }
}

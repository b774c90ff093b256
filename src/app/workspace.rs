//! An open tab: the sheet in the middle, and the panes that its mode puts around it.

use egui::{CentralPanel, Frame, Panel, Ui};

use super::{
    configure::{Desk, desk_bar},
    execute::Wish,
    panes,
    settings::Settings,
    sheet::{SheetEvent, SheetMode, Stage},
    tab::{Mode, Request, Tab},
    theme::tokens,
};
use crate::layout::Paper;

pub fn show(
    ui: &mut Ui,
    tab: &mut Tab,
    transcripts: &mut panes::Transcripts,
    settings: &mut Settings,
    wishes: &mut Vec<Wish>,
) {
    let mut requests = Vec::new();
    // An undo or a console line may have locked it.
    tab.set_mode(tab.mode);
    let pane = Frame::new().fill(tokens(ui).surface);
    let desk = if tab.mode == Mode::Configure { tab.inspector.desk } else { Desk::Sheet };
    if tab.mode == Mode::Print {
        super::print::show(ui, tab, settings, wishes);
    } else {
        let tallest = (ui.available_height() * 0.6).max(120.0);
        if tab.mode == Mode::Configure {
            desk_bar(ui, desk, tab.document.template().has_own(), wishes);
            tab.inspector.deeds.tend(ui, tab.document.state(), &mut tab.selection, &mut requests);
        }
        if desk == Desk::Sheet {
            beside_sheet(ui, tab, settings, &mut requests, wishes);
        }
        let mut is_open = tab.shows_bottom(settings);
        let bottom = match is_open {
            true => Panel::bottom("bottom").resizable(true).default_size(176.0).size_range(120.0..=tallest),
            false => Panel::bottom("bottom strip"),
        };
        bottom.frame(pane).show(ui, |ui| {
            ui.push_id(tab.id, |ui| panes::bottom(ui, tab, transcripts, &mut is_open, &mut requests, wishes));
        });
        *tab.bottom_switch(settings) = is_open;
        desk.show(ui, tab, &mut requests, wishes);
    }
    let is_arranging = tab.mode == Mode::Configure && desk == Desk::Sheet;
    if is_arranging && !tab.raw.is_shown {
        tab.inspector.layout.toolbar(ui, tab.document.state(), wishes);
    }
    if tab.mode == Mode::Use {
        super::sim::clock_strip(ui, tab, wishes);
    }
    if desk.shows_sheet() {
        sheet(ui, tab, settings.paper(), is_arranging, &mut requests);
    }

    if let Some(form) = &mut tab.modifier_form
        && !form.show(ui, tab.document.state(), &mut requests)
    {
        tab.modifier_form = None;
    }
    let scope = tab.selected().filter(|_| desk == Desk::Sheet && tab.modifier_form.is_none()).map(|place| place.field);
    super::formula_box::assist(ui, tab.document.state(), scope, &mut requests);
    if !requests.is_empty() {
        wishes.extend(tab.carry_out(requests));
        ui.ctx().request_repaint();
    }
    if is_arranging && tab.arrange() {
        ui.ctx().request_repaint();
    }
}

/// The side pane and, in Configure, the outline.
fn beside_sheet(
    ui: &mut Ui,
    tab: &mut Tab,
    settings: &mut Settings,
    requests: &mut Vec<Request>,
    wishes: &mut Vec<Wish>,
) {
    let (pane, widest) = (Frame::new().fill(tokens(ui).surface), (ui.available_width() * 0.45).max(304.0));
    let side = Panel::right("side").frame(pane).default_size(330.0).size_range(304.0..=widest);
    side.show_collapsible(ui, &mut settings.side_open, |ui| {
        ui.push_id(tab.id, |ui| panes::side(ui, tab, requests, wishes));
    });
    if tab.mode == Mode::Configure {
        let outline = Panel::left("outline").frame(pane).default_size(210.0).size_range(160.0..=360.0);
        let mut open = settings.is_outline_open(ui.ctx());
        outline.show_collapsible(ui, &mut open, |ui| {
            let selected = tab.selected();
            ui.push_id(tab.id, |ui| tab.inspector.show_outline(ui, tab.document.state(), selected, requests));
        });
        if open != settings.is_outline_open(ui.ctx()) {
            settings.set_outline_open(open);
        }
    }
}

fn sheet(ui: &mut Ui, tab: &mut Tab, paper: Paper, is_arranging: bool, requests: &mut Vec<Request>) {
    let mode = match tab.mode {
        Mode::Configure => SheetMode::Configure,
        Mode::Use => SheetMode::Use,
        Mode::Print => SheetMode::Print(paper),
    };
    CentralPanel::no_frame().frame(Frame::new().fill(tokens(ui).backdrop)).show(ui, |ui| {
        let selected = tab.selected();
        if tab.raw.is_shown && tab.mode != Mode::Print {
            let chosen = ui.push_id(tab.id, |ui| tab.raw.show(ui, tab.document.state(), selected)).inner;
            return requests.extend(chosen.map(Request::Select));
        }
        let (state, editor) = (tab.document.state(), &mut tab.inspector.layout);
        let mut overlay = |ui: &mut Ui, stage: &Stage| {
            if is_arranging {
                editor.stage(ui, state, stage);
            }
        };
        let show = |ui: &mut Ui| tab.view.show(ui, state, tab.document.actions(), mode, selected, &mut overlay);
        let events = ui.push_id(tab.id, show).inner;
        // What was being typed on the sheet came before whatever was clicked beside it.
        requests.splice(0..0, events.into_iter().map(request));
    });
}

fn request(event: SheetEvent) -> Request {
    match event {
        SheetEvent::Edit(edit) => Request::Edit(edit),
        SheetEvent::Select(place) => Request::Select(place),
        SheetEvent::Play(request) => Request::Play(request),
        SheetEvent::Situation(place, click) => Request::Situation(place, click),
        SheetEvent::PickFile(place) => Request::PickFile(place),
        SheetEvent::SaveFile(place) => Request::SaveFile(place),
        SheetEvent::OpenFile(place) => Request::OpenFile(place),
        SheetEvent::PasteCells(list, text) => Request::PasteCells(list, text),
        SheetEvent::View(view) => Request::View(view),
    }
}

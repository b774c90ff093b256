//! The strip above a sheet whose template keeps a clock: waiting, and the way to the simulation.

use egui::{DragValue, Frame, Margin, Panel, RichText, Ui};

use crate::{
    app::{
        command::Command,
        execute::Wish,
        tab::Tab,
        theme::{Icon, strong_font, tokens},
        widgets::{button, from_right, glyph, primary_button},
    },
    formula::Num,
    play::Request,
};

pub fn clock_strip(ui: &mut Ui, tab: &Tab, wishes: &mut Vec<Wish>) {
    let Some(clock) = tab.document.actions().clock() else { return };
    let (tokens, id) = (tokens(ui), ui.make_persistent_id(("wait", tab.id)));
    let strip = |ui: &mut Ui| {
        glyph(ui, Icon::Clock, 15.0, tokens.text_faint);
        let now = tab.document.state().shown(clock.field).number().unwrap_or(Num::ZERO);
        ui.label(RichText::new(clock.span(now.round(2))).font(strong_font(13.0)));
        from_right(ui, |ui| {
            let simulate = primary_button(ui, "Simulate").on_hover_text("Let time run on a copy, alone or with others");
            wishes.extend(simulate.clicked().then_some(Wish::Command(Command::Simulate)));
            ui.add_space(8.0);
            let mut time = ui.data(|data| data.get_temp(id)).unwrap_or(clock.step.to_f64().max(1.0));
            let unit = format!(" {}{}", clock.unit, if time == 1.0 { "" } else { "s" });
            let length = DragValue::new(&mut time).range(0.0..=1e6).speed(1.0).max_decimals(2).suffix(unit);
            ui.add(length).accessible_name("Time to wait");
            ui.data_mut(|data| data.insert_temp(id, time));
            let wait = button(ui, Icon::Hourglass, "Wait").accessible_name("Let time pass");
            let time = Num::parse(&time.to_string()).filter(|_| wait.clicked());
            wishes.extend(time.map(Request::Wait).map(Wish::Play));
        });
    };
    let frame = Frame::new().fill(tokens.surface).inner_margin(Margin::symmetric(12, 3));
    Panel::top("clock").frame(frame).show(ui, |ui| ui.horizontal(strip));
}

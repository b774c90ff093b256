//! Serving open sheets to MUD clients.

use std::time::Instant;

use egui::{Button, RichText, Ui};

use super::{
    App,
    command::Command,
    execute::Wish,
    prompt::Prompt,
    tab::Tab,
    theme::{self, Icon, tokens},
};
use crate::{
    model::counted,
    serve::{News, Server, Terms, USUAL_PORT},
};

/// How many ports are tried, so that several sheets can be served.
const PORTS: u16 = 20;

impl App {
    pub(super) fn toggle_serving(&mut self) {
        let ctx = self.ctx.clone();
        let Some(tab) = self.current_mut() else { return };
        if tab.server.take().is_some() {
            return;
        }
        let open = |port| {
            let ctx = ctx.clone();
            Server::open(Terms { port, rests_alone: true, ..Terms::default() }, move || ctx.request_repaint())
        };
        // Where all the usual ports are taken, the system picks one.
        match (USUAL_PORT..USUAL_PORT + PORTS).find_map(|port| open(port).ok()).map_or_else(|| open(0), Ok) {
            Ok(server) => tab.server = Some(server),
            Err(problem) => {
                self.prompts.push_back(Prompt::Problems("The sheet cannot be served".into(), vec![problem]))
            }
        }
    }

    pub(super) fn tend_servers(&mut self) {
        // An open question was asked of the sheet as it is, so clients and the clock wait for the answer.
        let is_asking = self.prompts.iter().any(|prompt| matches!(prompt, Prompt::Held(..) | Prompt::AutoFill(_)));
        for tab in self.tabs.iter_mut().filter(|tab| !is_asking && tab.held.is_empty()) {
            let Some(server) = &mut tab.server else { continue };
            let (now, revision) = (Instant::now(), tab.document.state().revision());
            let news = server.tend(&mut tab.document, now);
            if !news.is_empty() || revision != tab.document.state().revision() {
                self.ctx.request_repaint();
            }
            if let Some(beat) = server.next_beat() {
                // egui wakes one frame early, which would be before anything is due.
                let frame = std::time::Duration::from_secs_f32(self.ctx.input(|input| input.predicted_dt));
                self.ctx.request_repaint_after(beat.saturating_duration_since(now) + frame);
            }
            let played = |news| if let News::Played(message) = news { Some(message) } else { None };
            tab.output.tell(news.into_iter().filter_map(played).collect());
        }
    }
}

/// Beside the tab of a sheet that is served: where, and to how many.
pub fn badge(ui: &mut Ui, tab: &Tab, wishes: &mut Vec<Wish>) {
    let Some(server) = &tab.server else { return };
    let (words, color) = (format!("{} · {}", server.address(), counted(server.clients(), "client")), tokens(ui).accent);
    let face = (theme::icon(Icon::RadioTower).color(color), RichText::new(&words).size(12.0).color(color));
    let button =
        ui.add(Button::new(face).frame_when_inactive(false)).accessible_name(format!("Stop serving on {words}"));
    if button.on_hover_text("MUD clients on this computer can connect here. Click to stop.").clicked() {
        wishes.extend([Wish::Activate(Some(tab.id)), Wish::Command(Command::Serve)]);
    }
}

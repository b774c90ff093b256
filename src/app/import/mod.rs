//! The mapping dialog: what a source becomes, the links that take it there, and a preview of the result.

mod applying;
mod head;
mod links;
mod preview;
mod source;

use std::{
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{self, Receiver, TryRecvError},
    },
    thread,
};

pub use applying::Pasting;
use egui::{Context, ScrollArea, Ui, vec2};
pub use head::{choice, spellings};
use links::Links;
use preview::Preview;
pub use preview::in_window_words;
use source::{Source, Target};

use super::{
    prompt::{Verdict, modal},
    tab::TabId,
    theme::Icon,
    widgets::{button, from_right, primary_button, section},
};
use crate::{
    bundle::Loaded,
    engine::State,
    import::Converted,
    model::{Conversion, Diagnostic, Json, Link, Location, Makes},
};

pub struct Mapping {
    /// Of the file.
    name: String,
    source: Source,
    /// The open sheets, then the templates.
    homes: Vec<(Home, String)>,
    home: usize,
    /// The sheet that it goes onto, as it was when that was chosen.
    onto: State,
    target: Target,
    /// Which of several records becomes the character; all of them do without it.
    only: Option<usize>,
    /// Its links are as they are being edited, and some may be unfinished.
    conversion: Conversion,
    sketch: Json,
    links: Links,
    /// The conversion and the record of the last job, to tell when another is due.
    asked: Option<(Conversion, Option<usize>)>,
    job: Option<Receiver<Loaded<Preview>>>,
    preview: Option<Loaded<Preview>>,
    /// The file that the links were last saved to, and what it got.
    saved: Option<(String, Conversion)>,
}

#[derive(Clone, PartialEq)]
enum Home {
    Open(TabId),
    /// A new character of this template.
    New(PathBuf),
}

enum Deed {
    Import,
    Cancel,
    Save,
    Load,
    MoveTo(usize),
}

impl Mapping {
    /// Starts over with the links that names suggest.
    fn aim(&mut self, target: Target) {
        let program = self.onto.program();
        self.conversion = Conversion { links: self.source.suggestions(program, target), ..Conversion::default() };
        (self.target, self.sketch, self.links) = (target, self.source.sketch(program), Links::default());
        // One sheet takes one record.
        let is_open = matches!(self.homes[self.home].0, Home::Open(_));
        self.only = (target == Target::Character && self.source.is_many() && is_open).then_some(0);
        (self.asked, self.job) = (None, None);
    }

    /// The conversion as its file would hold it.
    fn finished(&self) -> Conversion {
        fn whole(links: &[Link]) -> Vec<Link> {
            let takes = |link: &Link| {
                !(link.from.is_empty() && link.formula.is_none() && link.each.is_none() && link.links.is_empty())
            };
            let links = links.iter().map(|link| Link { links: whole(&link.links), ..link.clone() });
            links.filter(|link| !link.to.is_empty() && takes(link)).collect()
        }
        let makes = match self.target {
            Target::Library(_) => Makes::Library,
            Target::Character if self.source.is_many() => Makes::Characters,
            Target::Character | Target::Rows(_) => Makes::Character,
        };
        Conversion { makes, links: whole(&self.conversion.links), ..self.conversion.clone() }
    }

    fn convert(&self, onto: &State) -> Loaded<Converted> {
        self.source.convert(&self.finished(), self.only, onto)
    }

    /// Keeps the preview up with the links, on another thread: a source may have thousands of rows.
    fn tend(&mut self, ctx: &Context) {
        match self.job.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return,
            Some(answer) => {
                let broke = |_| Err(Diagnostic::error(&Location::default(), "the preview broke off"));
                (self.preview, self.job) = (Some(answer.unwrap_or_else(broke)), None);
            }
            None => {}
        }
        let wanted = (self.finished(), self.only);
        if self.asked.as_ref() != Some(&wanted) {
            let (source, onto, target, ctx) = (self.source.clone(), self.onto.clone(), self.target, ctx.clone());
            let ((conversion, only), (sender, receiver)) = (wanted.clone(), mpsc::channel());
            thread::spawn(move || {
                let converted = source.convert(&conversion, only, &onto);
                // The dialog may have closed meanwhile.
                let _ = sender.send(converted.and_then(|it| Preview::new(it, &conversion, target, &onto)));
                ctx.request_repaint();
            });
            (self.asked, self.job) = (Some(wanted), Some(receiver));
        }
    }

    #[cfg(test)]
    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    fn show(&mut self, ui: &Ui) -> Option<Deed> {
        let room = ui.ctx().content_rect().size();
        let size = vec2((room.x - 90.0).clamp(600.0, 1180.0), (room.y - 90.0).clamp(360.0, 760.0));
        let mut deed = None;
        let verdict = modal(ui, "import", size + vec2(0.0, 40.0), |ui| {
            let top = ui.cursor().top();
            deed = self.head(ui);
            ui.separator();
            let height = (size.y - (ui.cursor().top() - top) - 46.0).max(120.0);
            ui.columns_const(|[left, right]| {
                section(left, "Links");
                let area = ScrollArea::vertical().id_salt("links").auto_shrink(false).max_height(height - 36.0);
                area.min_scrolled_height(height - 36.0).show(left, |ui| self.show_links(ui));
                self.tend(right.ctx());
                preview::show(right, self.preview.as_ref(), height);
            });
            ui.separator();
            deed = ui.horizontal(|ui| self.foot(ui)).inner.or(deed.take());
            None
        });
        deed.or((verdict == Some(Verdict::Cancel)).then_some(Deed::Cancel))
    }

    fn show_links(&mut self, ui: &mut Ui) {
        let (program, list): (&Arc<_>, _) = (self.onto.program(), self.target.list());
        match &mut self.conversion.links[..] {
            [rows] if list.is_some() && rows.from.is_empty() => {
                let names =
                    |rows: &Link| rows.links.iter().find(|link| *link.to == "name").map(|link| link.from.clone());
                let before = names(rows);
                self.links.show(ui, &mut rows.links, &self.sketch, program, list);
                if names(rows) != before {
                    rows.entry = links::entry_formula(names(rows).unwrap_or_default().first());
                }
            }
            _ => self.links.show(ui, &mut self.conversion.links, &self.sketch, program, None),
        }
    }

    fn foot(&self, ui: &mut Ui) -> Option<Deed> {
        let mut deed = button(ui, Icon::FolderOpen, "Open a conversion…").clicked().then_some(Deed::Load);
        let save =
            ui.add_enabled_ui(!self.finished().links.is_empty(), |ui| button(ui, Icon::Save, "Save the conversion…"));
        deed = deed.or(save.inner.clicked().then_some(Deed::Save));
        from_right(ui, |ui| {
            ui.spacing_mut().button_padding.x = 14.0;
            let verb = self.preview.iter().flatten().next().map(|preview| format!("Import {}", preview.summary));
            let main =
                ui.add_enabled_ui(verb.is_some(), |ui| primary_button(ui, verb.as_deref().unwrap_or("Import"))).inner;
            if verb.is_some() {
                super::prompt::focus_first(ui, &main);
            }
            let cancel = ui.button("Cancel");
            if let Some((file, _)) = self.saved.as_ref().filter(|(_, saved)| *saved == self.finished()) {
                super::widgets::note(ui, &format!("Saved {file}"));
            }
            deed.or(main.clicked().then_some(Deed::Import)).or(cancel.clicked().then_some(Deed::Cancel))
        })
    }
}

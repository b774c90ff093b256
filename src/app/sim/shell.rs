//! The simulation's dealings with the rest of the window: tabs, files and dialogs.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::{Deed, Next, Query, Source, View, cast::Newcomer, deeds::Followed, table::Table};
use crate::{
    app::{
        App,
        dialogs::{Filters, Wanted},
        files::{CHARACTERS, CSV, Purpose, file_name, file_stem_for},
        formula_box::{Remark, Tone},
        prompt::{Prompt, Verdict},
        widgets::sentence,
    },
    bundle::{Loaded, Origin, parse_json, shipped},
    document::Document,
    export::write_results,
    sim::ScenarioFile,
};

const SCENARIOS: Filters = &[("Scenarios", &["json"])];

/// Why the simulation wants a file's name.
#[derive(Clone, Copy)]
pub enum SimFile {
    Actor,
    Open,
    Save,
    Results,
}

impl SimFile {
    /// That of a file to be written.
    pub fn extensions(self) -> Option<&'static [&'static str]> {
        match self {
            Self::Actor | Self::Open => None,
            Self::Save => Some(&["json"]),
            Self::Results => Some(&["csv"]),
        }
    }
}

/// What comes with the actors' templates, each under its title.
#[derive(Default)]
pub struct Offers {
    pub samples: Vec<(String, &'static str, &'static [u8])>,
    pub scenarios: Vec<(String, PathBuf)>,
}

impl Offers {
    pub fn of(table: &Table) -> Self {
        let (mut offers, mut ids) = (Self::default(), Vec::new());
        for template in table.now().actors().iter().map(|actor| &actor.state.program().template) {
            if ids.contains(&&*template.head.id) {
                continue;
            }
            ids.push(&*template.head.id);
            for layer in &template.layers {
                for (name, file) in ScenarioFile::of_layer(layer) {
                    let path = match &layer.origin {
                        Origin::Folder(folder) => folder.join("scenarios").join(format!("{name}.json")),
                        _ => format!("{}/{name}", layer.name()).into(),
                    };
                    offers.scenarios.push((file.map_or(name, |file| sentence(file.title())), path));
                }
            }
        }
        let sample = |(file, bytes): (&'static str, &'static [u8])| {
            let json = parse_json(file, bytes, &mut Vec::new()).ok()?;
            let name = json.get("values").and_then(|values| values.get("name")?.as_text()).unwrap_or(file);
            ids.contains(&json.get("template")?.as_text()?).then(|| (name.to_owned(), file, bytes))
        };
        offers.samples = shipped::samples().filter_map(sample).collect();
        offers
    }
}

impl App {
    pub(in crate::app) fn show_simulation(&mut self, ui: &mut Ui) {
        let is_held = !self.prompts.is_empty() || self.palette.is_some() || self.shortcuts.is_some();
        let mut deeds = self.simulation.show(ui, &self.tabs, is_held);
        // What was done on a sheet holds handles that any other deed may end.
        deeds.sort_by_key(|deed| !matches!(deed, Deed::Do(..)));
        for deed in deeds {
            let is_arming = matches!(deed, Deed::Choose(_));
            self.simulation.open.iter_mut().for_each(|view| view.notice = None);
            let followed = self.follow_deed(deed);
            self.conclude(followed);
            if is_arming && self.simulation.open.as_ref().is_some_and(|view| view.hand.armed.is_some()) {
                self.ctx.memory_mut(|memory| memory.request_focus(super::Map::id()));
            }
        }
    }

    fn conclude(&mut self, followed: Followed) {
        self.ctx.request_repaint();
        self.simulation.open.iter_mut().for_each(|view| view.refresh());
        match (followed, &mut self.simulation.open) {
            (Ok(query), _) => self.prompts.extend(query.map(|query| Prompt::Simulation(query.into()))),
            (Err(problem), Some(view)) => view.notice = Some(Remark::of_problem(&problem)),
            (Err(problem), None) => self.fail("That cannot be simulated".to_owned(), problem),
        }
    }

    fn follow_deed(&mut self, deed: Deed) -> Followed {
        if let Some(view) = &mut self.simulation.open
            && !matches!(deed, Deed::Do(..))
            && let Some(query) = view.settle()?
        {
            return Ok(Some(query));
        }
        let tab = |id| self.tabs.iter().find(|tab| tab.id == id);
        match (deed, &mut self.simulation.open) {
            (Deed::Ask(file), _) => {
                self.simulation.after_save = None;
                self.ask(Purpose::Simulation(file));
            }
            (Deed::Replace(next), _) => return self.replace_simulation(next),
            (_, None) => {}
            (Deed::Join(source), Some(view)) => {
                let newcomer = match source {
                    Source::Tab(id) => tab(id).map(Newcomer::of_tab),
                    Source::Sample(file, bytes) => Some(Newcomer::of(&Document::from_bytes(file, bytes)?)),
                    Source::Copy(actor) => Some(Newcomer::like(&view.table, actor, false)),
                    Source::Blank(actor) => Some(Newcomer::like(&view.table, actor, true)),
                };
                newcomer.map(|newcomer| view.join(newcomer)).transpose()?;
            }
            (Deed::TakeAnew(actor), Some(view)) => {
                if let Some(tab) = view.table.seats[actor].origin.and_then(|(id, _)| tab(id)) {
                    view.start_from(|table| table.take_anew(actor, tab))?;
                }
            }
            (Deed::Keep, Some(view)) => {
                let changed = view.table.origins(&self.tabs).into_iter().filter(|(.., has_changed)| *has_changed);
                let titles: Vec<_> = changed.map(|(_, tab, _)| self.tabs[tab].document.title()).collect();
                return if titles.is_empty() { self.keep_result() } else { Ok(Some(Query::Keep(titles))) };
            }
            (deed, Some(view)) => return view.follow(deed),
        }
        Ok(None)
    }

    fn keep_result(&mut self) -> Followed {
        if let Some(view) = &mut self.simulation.open {
            view.player.pause();
            let titles = view.table.keep(&mut self.tabs)?.join(", ");
            view.notice = Some(Remark::new(Tone::Fine, format!("Kept in {titles}. Undo there takes it back.")));
        }
        Ok(None)
    }

    /// Shows the simulation, with the current sheet in it if that keeps a clock.
    pub(in crate::app) fn simulate(&mut self) {
        let tab = self.current().filter(|tab| tab.document.actions().clock().is_some());
        let followed = match (tab, &self.simulation.open) {
            (Some(tab), None) => self.replace_simulation(Next::Sheet(tab.id)),
            (Some(tab), Some(view))
                if !view.table.seats.iter().any(|it| it.origin.is_some_and(|(id, _)| id == tab.id)) =>
            {
                Ok(Some(Query::Newcomer(tab.id, tab.document.title())))
            }
            _ => Ok(None),
        };
        self.turn_to_simulation();
        self.conclude(followed);
    }

    pub(in crate::app) fn turn_to_simulation(&mut self) {
        self.activate(None);
        self.simulation.is_shown = true;
    }

    pub(in crate::app) fn open_scenario(&mut self, path: &Path) {
        let followed = self.replace_simulation(Next::Scenario(path.to_owned()));
        self.conclude(followed);
    }

    /// True if no scenario would be lost; else asks about it.
    pub(in crate::app) fn may_leave_simulation(&mut self) -> bool {
        let is_unsaved = self.has_unsaved_scenario();
        if is_unsaved && self.prompts.is_empty() {
            self.turn_to_simulation();
            self.conclude(Ok(Some(Query::Unsaved(Next::Quit))));
        }
        !is_unsaved
    }

    fn has_unsaved_scenario(&self) -> bool {
        self.simulation.open.as_ref().is_some_and(|view| view.table.draft.is_unsaved)
    }

    fn replace_simulation(&mut self, next: Next) -> Followed {
        if self.has_unsaved_scenario() { Ok(Some(Query::Unsaved(next))) } else { self.go_on_to(next).map(|()| None) }
    }

    fn go_on_to(&mut self, next: Next) -> Loaded<()> {
        match next {
            Next::Nothing | Next::Quit => {
                self.simulation.open = None;
                self.activate(self.tabs.last().map(|tab| tab.id));
                matches!(next, Next::Quit).then(|| self.quit());
            }
            Next::Sheet(id) => {
                let table = self.tab(id).map(|tab| Table::with(Newcomer::of_tab(tab))).transpose()?;
                self.simulation.open = table.map(|table| View::new(table).into());
            }
            Next::Scenario(path) => match Table::open(&path) {
                Ok((table, mut flaws)) => {
                    flaws.extend(table.plan.as_ref().err().cloned());
                    self.simulation.open = Some(View::new(table).into());
                    self.turn_to_simulation();
                    let title = format!("{} was opened, with flaws", file_name(&path));
                    self.prompts.extend((!flaws.is_empty()).then_some(Prompt::Problems(title, flaws)));
                }
                Err(problem) => self.fail(format!("{} cannot be opened", file_name(&path)), problem),
            },
        }
        Ok(())
    }

    pub(in crate::app) fn follow_query(&mut self, query: Query, verdict: Verdict) {
        let followed = match (query, verdict, &mut self.simulation.open) {
            (Query::Asks { actor, mut attempt, asking, .. }, Verdict::Yes, Some(view)) => {
                attempt.answers.push(asking.into_answer());
                view.attempt(actor, attempt)
            }
            (Query::Over { actor, mut attempt, .. }, Verdict::No, Some(view)) => {
                attempt.anyway = true;
                view.attempt(actor, attempt)
            }
            (Query::Describe { actor, name, side, .. }, Verdict::Yes, Some(view)) => {
                view.describe(actor, name.trim(), side.as_deref().map(str::trim))
            }
            (Query::Keep(_), Verdict::No, _) => self.keep_result(),
            (Query::Newcomer(id, _), Verdict::Yes, _) => self.follow_deed(Deed::Join(Source::Tab(id))),
            (Query::Newcomer(id, _), Verdict::No, _) => self.replace_simulation(Next::Sheet(id)),
            (Query::Unsaved(next), Verdict::Yes, _) => {
                self.follow_deed(Deed::Ask(SimFile::Save)).inspect(|_| self.simulation.after_save = Some(next))
            }
            (Query::Unsaved(next), Verdict::No, _) => self.go_on_to(next).map(|()| None),
            _ => Ok(None),
        };
        self.conclude(followed);
    }

    pub(in crate::app) fn simulation_question(&self, file: SimFile) -> (&'static str, Wanted, Filters) {
        let title = self.simulation.open.as_ref().map_or("", |view| view.table.draft.file.title());
        let named = |extension: &str| Wanted::NewFile(format!("{}.{extension}", file_stem_for(title)));
        match file {
            SimFile::Actor => ("Add actors", Wanted::Files, CHARACTERS),
            SimFile::Open => ("Open a scenario", Wanted::File, SCENARIOS),
            SimFile::Save => ("Save the scenario", named("json"), SCENARIOS),
            SimFile::Results => ("Save the results", named("csv"), CSV),
        }
    }

    pub(in crate::app) fn use_simulation_path(&mut self, file: SimFile, path: &Path) {
        let name = file_name(path);
        let (outcome, view) = match (file, &mut self.simulation.open) {
            (SimFile::Open, _) => return self.open_scenario(path),
            (_, None) => return,
            (SimFile::Actor, Some(view)) => {
                let joined = Document::open(path).and_then(|document| view.join(Newcomer::of(&document)));
                view.refresh();
                return joined.unwrap_or_else(|problem| self.fail(format!("{name} cannot join"), problem));
            }
            (SimFile::Save, Some(view)) => (view.table.save(path), view),
            (SimFile::Results, Some(view)) => {
                let Some(results) = view.batch.results() else { return };
                (write_results(results, path).map(|()| Vec::new()), view)
            }
        };
        match outcome {
            Ok(flaws) if flaws.is_empty() => {
                view.notice = Some(Remark::new(Tone::Fine, format!("Saved {name}")));
                if let Some(next) = self.simulation.after_save.take().filter(|_| matches!(file, SimFile::Save)) {
                    let followed = self.go_on_to(next).map(|()| None);
                    self.conclude(followed);
                }
            }
            Ok(flaws) => self.prompts.push_back(Prompt::Problems(format!("{name} was saved, with flaws"), flaws)),
            Err(problem) => self.fail(format!("{name} could not be saved"), problem),
        }
    }
}

//! Opening the mapping dialog on a file or on pasted cells, and carrying out what it asks.

use std::path::Path;

use egui::{Event, Ui, ViewportCommand};

use super::{Deed, Home, Mapping, Source, Target};
use crate::{
    app::{
        App,
        files::{Purpose, file_name},
        prompt::Prompt,
        selection::Bookmark,
        tab::{Mode, Tab},
    },
    bundle::{Amendment, LibraryFile, Loaded, Part, folder_of, read_file, reference_from, write_atomically},
    document::Document,
    engine::{Edit, FieldId, State},
    formula::{same_text, slug},
    import::{
        Converted, Imported, Made, find_conversion, read_source,
        table::{Table, TableOptions},
    },
    model::{Conversion, Diagnostic, FieldKind, Json, JsonPath, Location, Makes, numbered},
};

const PASTED: &str = "pasted cells";
/// More new characters than this would bury the tabs, so they are picked from.
const MOST_TABS: usize = 12;
/// An empty clipboard sends no answer, so one is waited for only this many frames.
const PATIENCE: u8 = 4;

/// Where cells were pasted.
#[derive(Clone, Copy)]
pub enum Pasting {
    List(FieldId),
    /// With the list whose entries are shown, if it is one.
    Library(Option<FieldId>),
    Anywhere,
}

impl App {
    pub(in crate::app) fn map_file(&mut self, path: &Path) {
        let name = file_name(path);
        if let Some(open) = &self.mapping {
            let problem = Diagnostic::warning(&Location::default(), format!("{} is still being imported", open.name));
            let problem = problem.hint("finish or cancel that, then import this one");
            return self.fail(format!("{name} was not imported"), problem);
        }
        let source = match Table::is_at(path) {
            true => read_file(path).map(|bytes| Source::of_table(&name, bytes.into(), false, TableOptions::default())),
            false => read_source(path, &mut Vec::new()).map(Source::Tree),
        };
        match source.and_then(|source| self.mapping(&name, source)) {
            Ok(mut mapping) => {
                if let Some(conversion) = mapping.source.table().and_then(Table::recognised) {
                    self.adopt(&mut mapping, conversion);
                }
                self.mapping = Some(mapping);
            }
            Err(problem) => self.fail(format!("{name} cannot be imported"), problem),
        }
    }

    /// Aims rows at the sheet in front. Characters go to the template that has most of the source's names, so that
    /// none replaces another's values unasked.
    fn mapping(&self, name: &str, source: Source) -> Loaded<Mapping> {
        let open = self.tabs.iter().map(|tab| (Home::Open(tab.id), tab.document.title()));
        let new =
            self.start.all_templates().map(|(path, head)| (Home::New(path.clone()), format!("New: {}", head.name)));
        let homes: Vec<_> = open.chain(new).collect();
        let is_blank = |sheet: &State| sheet.content().values.members().is_empty();
        let fit = |(index, (home, _)): (usize, &(Home, String))| {
            let onto = self.sheet_at(home).ok()?;
            let target = source.likely_target(onto.program());
            if target == Target::Character && matches!(home, Home::Open(_)) && !is_blank(&onto) {
                return None;
            }
            let links = source.suggestions(onto.program(), target);
            Some((links.iter().map(|link| link.links.len().max(1)).sum::<usize>(), std::cmp::Reverse(index)))
        };
        let front = homes.iter().position(|(home, _)| Some(home) == self.active.map(Home::Open).as_ref());
        let front = front.filter(|&index| name == PASTED || fit((index, &homes[index])).is_some());
        let home =
            front.or_else(|| homes.iter().enumerate().filter_map(fit).max().map(|(_, index)| index.0)).unwrap_or(0);
        let (onto, name) = (self.sheet_at(&homes[home].0)?, name.to_owned());
        let target = source.likely_target(onto.program());
        let (only, conversion, sketch, links, asked, job, preview, saved) = Default::default();
        let mut mapping = Mapping {
            name,
            source,
            homes,
            home,
            onto,
            target,
            only,
            conversion,
            sketch,
            links,
            asked,
            job,
            preview,
            saved,
        };
        mapping.aim(target);
        Ok(mapping)
    }

    fn sheet_at(&self, home: &Home) -> Loaded<State> {
        let closed = || Diagnostic::error(&Location::default(), "the sheet is no longer open");
        Ok(match home {
            Home::Open(id) => self.tab(*id).ok_or_else(closed)?.document.state().clone(),
            Home::New(template) => Document::open(template)?.state().clone(),
        })
    }

    pub(in crate::app) fn ask_for_cells(&mut self) {
        self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
        self.awaits_cells = Some(PATIENCE);
    }

    /// Takes the clipboard's answer before any box can.
    pub(in crate::app) fn take_cells(&mut self) {
        let Some(frames) = self.awaits_cells.take() else { return };
        let mut pasted =
            self.ctx.input_mut(|input| Vec::from_iter(input.events.extract_if(.., |it| matches!(it, Event::Paste(_)))));
        match (pasted.pop(), frames) {
            (Some(Event::Paste(text)), _) => self.paste_cells(Pasting::Anywhere, &text),
            (_, 0) => {
                let problem = Diagnostic::warning(&Location::default(), "the clipboard holds no cells");
                self.fail("Nothing to paste".to_owned(), problem.hint("copy them in a spreadsheet first"));
            }
            _ => self.awaits_cells = Some(frames - 1),
        }
        self.ctx.request_repaint();
    }

    /// Cells whose header names columns of the list go straight in, if all of them fit. Others get the dialog.
    pub(in crate::app) fn paste_cells(&mut self, pasting: Pasting, text: &str) {
        let read = |header_row| {
            Source::of_table(
                PASTED,
                text.as_bytes().into(),
                true,
                TableOptions { header_row, ..TableOptions::default() },
            )
        };
        let mut mapping = match self.mapping(PASTED, read(None)) {
            Ok(mapping) => mapping,
            Err(problem) => return self.fail("The cells cannot be pasted".to_owned(), problem),
        };
        let program = mapping.onto.program().clone();
        // Without a header, the rows' names tell their list.
        let (sketch, lists) = (read(Some(0)), program.ids().filter(|&id| program[id].kind == FieldKind::List));
        let names = || sketch.table().into_iter().flat_map(Table::first_cells);
        let known = |&list: &FieldId| names().filter(|name| program.find_entry(list, name).is_some()).count();
        let by_names = lists.max_by_key(|list| (known(list), mapping.onto.rows(*list).len(), std::cmp::Reverse(*list)));
        let likely = mapping.target.list().filter(|&list| mapping.source.has_header(&program, list)).or(by_names);
        let target = match pasting {
            Pasting::List(list) => Target::Rows(list),
            Pasting::Library(list) => list.or(likely).map_or(mapping.target, Target::Library),
            Pasting::Anywhere => mapping.target.list().and(likely).map_or(mapping.target, Target::Rows),
        };
        let has_header = target.list().is_none_or(|list| mapping.source.has_header(&program, list));
        if !has_header || mapping.source.table().is_none() {
            mapping.source = read(Some(0));
        }
        mapping.aim(target);
        let is_plain = has_header && matches!(pasting, Pasting::List(_));
        match is_plain.then(|| mapping.convert(&mapping.onto)) {
            Some(Ok(converted)) if converted.log.is_empty() => self.bring_in(&mapping, converted),
            _ => self.mapping = Some(mapping),
        }
    }

    /// It waits while a prompt is up, such as one about a file that it has asked for.
    pub(in crate::app) fn show_mapping(&mut self, ui: &Ui) {
        let Some(mut mapping) = self.mapping.take_if(|_| self.prompts.is_empty()) else { return };
        let Some(deed) = mapping.show(ui) else { return self.mapping = Some(mapping) };
        self.ctx.request_repaint();
        let outcome = match deed {
            Deed::Cancel => return,
            Deed::Import => match self.take_result(&mut mapping) {
                Ok(converted) => return self.bring_in(&mapping, converted),
                Err(problem) => Err(problem),
            },
            Deed::MoveTo(home) => self.move_mapping(&mut mapping, home),
            Deed::Save | Deed::Load => {
                let stem = Path::new(&mapping.name).with_extension("conversion.json").display().to_string();
                self.ask(if matches!(deed, Deed::Save) {
                    Purpose::SaveConversion(stem)
                } else {
                    Purpose::OpenConversion
                });
                Ok(())
            }
        };
        outcome.unwrap_or_else(|problem| self.fail(format!("{} cannot be imported", mapping.name), problem));
        self.mapping = Some(mapping);
    }

    /// The preview's own result, unless the links or the sheet have changed since.
    fn take_result(&self, mapping: &mut Mapping) -> Loaded<Converted> {
        let onto = self.sheet_at(&mapping.homes[mapping.home].0)?;
        let is_fresh = mapping.job.is_none() && onto.content() == mapping.onto.content();
        match mapping.preview.take_if(|_| is_fresh) {
            Some(preview) => Ok(preview?.converted),
            None => mapping.convert(&onto),
        }
    }

    fn move_mapping(&self, mapping: &mut Mapping, home: usize) -> Loaded<()> {
        let onto = self.sheet_at(&mapping.homes[home].0)?;
        let is_alike = onto.program().template.is_same_as(&mapping.onto.program().template);
        let list = mapping.target.list().and_then(|list| onto.program().list(&mapping.onto.program()[list].id).ok());
        let target = match (mapping.target, list) {
            (Target::Character, _) => Target::Character,
            (Target::Rows(_), Some(list)) => Target::Rows(list),
            (Target::Library(_), Some(list)) => Target::Library(list),
            _ => mapping.source.likely_target(onto.program()),
        };
        let conversion = mapping.conversion.clone();
        (mapping.home, mapping.onto) = (home, onto);
        mapping.aim(target);
        if is_alike {
            mapping.conversion = conversion;
        }
        Ok(())
    }

    /// Takes a conversion's links, and goes to its template if the sheet in hand is of another.
    fn adopt(&self, mapping: &mut Mapping, conversion: Conversion) {
        let is_its = |state: &State| {
            conversion
                .template
                .as_ref()
                .is_none_or(|it| Path::new(&it.value).ends_with(&state.program().template.head.id))
        };
        let own = |(home, _): &(Home, String)| matches!((home, &conversion.template), (Home::New(path), Some(it)) if path.ends_with(&it.value));
        if let Some(home) = mapping.homes.iter().position(own).filter(|_| !is_its(&mapping.onto)) {
            // If that template cannot be opened, the preview says which links do not fit this one.
            let _ = self.move_mapping(mapping, home);
        }
        let first = conversion.links.first();
        let list = first.and_then(|link| mapping.onto.program().list(&link.to).ok());
        mapping.aim(match (conversion.makes, list) {
            (Makes::Library, Some(list)) => Target::Library(list),
            (Makes::Character, Some(list)) if mapping.source.is_many() => Target::Rows(list),
            _ => Target::Character,
        });
        mapping.conversion = conversion;
    }

    pub(in crate::app) fn open_conversion(&mut self, path: &Path) {
        match (find_conversion(path, &mut Vec::new()), self.mapping.take()) {
            (Ok(conversion), Some(mut mapping)) => {
                self.adopt(&mut mapping, conversion);
                self.mapping = Some(mapping);
            }
            (Ok(_), None) => {}
            (Err(problem), mapping) => {
                self.mapping = mapping;
                self.fail(format!("{} cannot be opened", file_name(path)), problem);
            }
        }
    }

    pub(in crate::app) fn save_conversion(&mut self, path: &Path) {
        let Some(mapping) = &self.mapping else { return };
        let template = &mapping.onto.program().template;
        let folder = template.layers.iter().rev().find_map(|layer| layer.folder());
        let reference = match (template.reference(), folder) {
            (Some(id), _) if !id.is_empty() => id,
            (_, Some(folder)) => reference_from(folder_of(path), folder),
            _ => template.head.id.clone(),
        };
        let conversion = Conversion { template: Some(reference.into()), ..mapping.finished() };
        match write_atomically(path, Json::of(&conversion).to_text().as_bytes()) {
            Ok(()) => self.mapping.iter_mut().for_each(|it| it.saved = Some((file_name(path), it.finished()))),
            Err(problem) => self.fail(format!("{} could not be saved", file_name(path)), problem),
        }
    }

    fn bring_in(&mut self, mapping: &Mapping, Converted { made, log }: Converted) {
        let title = format!("Import {}", mapping.name);
        let id = match (&mapping.homes[mapping.home].0, &made) {
            (Home::Open(id), _) => *id,
            (Home::New(_), Made::Characters(states)) if states.len() > MOST_TABS => {
                return self.pick_imported(mapping.name.clone(), states.clone(), log);
            }
            (Home::New(_), Made::Characters(states)) => {
                for state in states {
                    let document = Document::new(Imported::character(state), None);
                    if let Some(tab) = self.add_tab(document, &mapping.name) {
                        tab.document.mark_unsaved();
                    }
                }
                return self.tell_log(&log);
            }
            (Home::New(template), Made::Library(_)) => match self.add_tab(Document::open(template), &mapping.name) {
                Some(tab) => tab.id,
                None => return,
            },
        };
        self.activate(Some(id));
        let Some(tab) = self.tab_mut(id) else { return };
        let edit = match made {
            Made::Characters(states) => {
                Ok(Edit::Batch(states.iter().map(|it| Edit::Become(it.content().into())).collect()))
            }
            Made::Library(library) => library_edit(tab, &mapping.name, &library),
        };
        match edit {
            Ok(edit) if tab.apply_as(&title, Edit::Anyway(edit.clone().into())) => {
                tab.report(format!("Imported {}{}", mapping.name, if log.is_empty() { "" } else { ", with remarks" }));
                tab.leave_print();
                let state = tab.document.state();
                if let Target::Library(list) = mapping.target
                    && let Ok(list) = state.program().list(&mapping.onto.program()[list].id)
                {
                    tab.library.turn_to(Bookmark::new(state, list.into()), tab.selection.as_ref());
                }
                self.tell_log(&log);
            }
            Ok(_) => {}
            Err(problem) => {
                self.prompts.push_back(Prompt::Problems(format!("{} cannot be imported", mapping.name), vec![problem]))
            }
        }
    }
}

/// In Configure the entries join the template's own; otherwise the character keeps them, as a library by this name.
fn library_edit(tab: &Tab, name: &str, library: &Json) -> Loaded<Edit> {
    let state = tab.document.state();
    if tab.mode != Mode::Configure && tab.document.designed_folder().is_none() {
        let stem = Path::new(name).with_extension("").display().to_string();
        // A file replaces what it gave before; each paste is a library of its own.
        let is_free = |it: &String| name != PASTED || !state.libraries().any(|known| same_text(known, it));
        let name = numbered(&stem, ' ').find(is_free).unwrap_or_default();
        return LibraryFile::new(&format!("{name}.json"), library.to_text().into_bytes()).map(Edit::AddLibrary);
    }
    let (known, mut amendments) = (state.program().template.json(&Part::Library), Vec::new());
    for shelf in library.get("rows").map_or(&[][..], Json::members) {
        let at = JsonPath::of("rows").key(&shelf.key);
        let mut entries = known.find(&at).map_or(&[][..], Json::as_list).to_vec();
        let id_of = |entry: &Json| entry.id().or(entry.get("name").and_then(Json::as_text)).map(slug);
        for new in shelf.value.items() {
            match entries.iter_mut().find(|old| new.id().is_some() && id_of(old) == id_of(new)) {
                // An entry that is there already takes the new values, and keeps the rest.
                Some(old) => {
                    for value in new.get("values").map_or(&[][..], Json::members) {
                        old.reach(&JsonPath::of("values").key(&value.key))
                            .into_iter()
                            .for_each(|it| *it = value.value.clone());
                    }
                }
                None => entries.push(new.clone()),
            }
        }
        amendments.push(Amendment::Put { part: Part::Library, at, value: Some(Json::array(entries)) });
    }
    Ok(Edit::Amend(amendments))
}

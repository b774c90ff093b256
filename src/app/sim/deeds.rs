//! Carrying out what the page asks of its table.

use egui::Context;

use super::{
    Deed, Hand, Page, Query, View,
    cast::Newcomer,
    shell::Offers,
    standing::{choices, counters, standings},
    table::{Table, problem_of},
};
use crate::{
    app::{
        formula_box::{Remark, Tone},
        play::Asking,
    },
    bundle::Loaded,
    console::{Line, show},
    engine::{Edit, Refusal},
    formula::{Fault, Num, Outcome},
    model::{Diagnostic, Location},
    play::{Aim, Attempt, Progress, Request},
};

/// More lines than these are the user's to ask for.
const USUAL_LINES: usize = 5;

/// What comes of a deed: perhaps something to ask first.
pub type Followed = Loaded<Option<Query>>;

pub fn plainly<T>(outcome: Outcome<T>) -> Loaded<T> {
    outcome.map_err(|fault| Diagnostic::from_fault(&Location::default(), &fault))
}

impl View {
    pub(super) fn new(table: Table) -> Self {
        let mut view = Self {
            offers: Offers::of(&table),
            table,
            page: Page::Table,
            player: Default::default(),
            hand: Hand::default(),
            standings: Vec::new(),
            choices: Vec::new(),
            shows_sheet: false,
            map: Default::default(),
            sheet: Default::default(),
            selection: None,
            console: Default::default(),
            plotted: String::new(),
            notice: None,
            batch: Default::default(),
        };
        let count = view.table.seats.len();
        (0..count).for_each(|actor| view.plot_counters(actor, if count == 1 { USUAL_LINES } else { 1 }));
        view.refresh();
        view
    }

    fn plot_counters(&mut self, actor: usize, most: usize) {
        let (state, room) = (self.table.state(actor), USUAL_LINES.saturating_sub(self.table.timeline.traces.len()));
        let ids: Vec<_> = counters(state).take(most.min(room)).map(|field| state.program()[field].id.clone()).collect();
        // A counter in error has no line, and says so on its card.
        ids.iter().for_each(|id| drop(self.table.timeline.trace(actor, id)));
    }

    pub(super) fn refresh(&mut self) {
        self.standings = standings(&self.table);
        self.choices = choices(&self.table, self.hand.actor, self.hand.target);
    }

    pub(super) fn let_time_pass(&mut self, ctx: &Context) {
        match self.player.run(ctx, &mut self.table) {
            Ok(false) => return,
            Ok(true) => {}
            Err(problem) => {
                let mut remark = Remark::of_problem(&problem);
                remark.text.extend(problem.at.is_somewhere().then(|| format!(" ({})", problem.at)));
                self.notice = Some(remark);
            }
        }
        self.refresh();
    }

    /// The sheets are other ones now, or from another time, so no handle holds.
    pub(super) fn forget_handles(&mut self) {
        self.sheet.forget();
        self.hand.armed = None;
    }

    pub(super) fn after_recast(&mut self) {
        self.hand = Hand { actor: self.hand.actor.min(self.table.seats.len() - 1), ..Hand::default() };
        (self.offers, self.map) = (Offers::of(&self.table), Default::default());
        self.forget_handles();
    }

    pub(super) fn join(&mut self, newcomer: Newcomer) -> Loaded<()> {
        let joined = self.table.join(newcomer);
        self.after_recast();
        joined.map(|actor| self.plot_counters(actor, 1))
    }

    /// Takes in what is still being typed on the sheet.
    pub(super) fn settle(&mut self) -> Followed {
        let pending = self.sheet.take_pending(self.table.state(self.hand.actor));
        pending.map_or(Ok(None), |edit| self.request(self.hand.actor, Request::Edit(edit)))
    }

    fn request(&mut self, actor: usize, request: Request) -> Followed {
        self.attempt(actor, Attempt::new(request, 0))
    }

    pub(super) fn attempt(&mut self, actor: usize, attempt: Attempt) -> Followed {
        match self.table.attempt(actor, &attempt) {
            Ok(Progress::Done(_)) => Ok(None),
            Ok(Progress::Asks(question, messages)) => {
                Ok(Some(Query::Asks { actor, attempt, asking: Asking::new(question), messages }))
            }
            Err(over @ Refusal::OverLimit { .. }) => Ok(Some(Query::Over { actor, attempt, cause: over.to_string() })),
            Err(refusal) => Err(problem_of(refusal)),
        }
    }

    pub(super) fn describe(&mut self, actor: usize, name: &str, side: Option<&str>) -> Followed {
        if name != self.table.name(actor) {
            self.player.pause();
            self.table.rename(actor, name)?;
            self.forget_handles();
        }
        let side = side.filter(|side| *side != self.standings[actor].side);
        let edit = self.table.now().actors()[actor].stance.side.zip(side).map(|(field, side)| Edit::set(field, side));
        edit.map_or(Ok(None), |edit| self.request(actor, Request::Edit(edit)))
    }

    fn console_line(&mut self, line: String) -> Followed {
        let (actor, actors) = (self.hand.actor, self.table.now());
        let value =
            |formula| plainly(actors.compile(actor, formula).and_then(|it| actors.value(actor, &it)?.checked()));
        match line.split_once(char::is_whitespace) {
            Some((verb, formula)) if verb.eq_ignore_ascii_case("get") => {
                let words = format!("`{formula}` is {}", show(self.table.state(actor), &value(formula)?));
                self.notice = Some(Remark::new(Tone::Fine, words));
                Ok(None)
            }
            Some((verb, time)) if verb.eq_ignore_ascii_case("wait") => {
                self.follow(Deed::Pass(plainly(value(time)?.number())?))
            }
            _ => {
                let (request, answers) = Line::new(&line.into())?.request(actors, actor)?;
                self.attempt(actor, Attempt { answers, ..Attempt::new(request, 0) })
            }
        }
    }

    /// Those that need the rest of the window are the shell's.
    pub(super) fn follow(&mut self, deed: Deed) -> Followed {
        let me = self.hand.actor;
        match deed {
            Deed::Do(actor, request) => return self.request(actor, request),
            Deed::Console(line) => return self.console_line(line),
            Deed::Choose(ability) => {
                let Some(choice) = self.choices.iter().find(|choice| choice.ability == ability) else {
                    return Ok(None);
                };
                let needs_point =
                    choice.reach.is_some_and(|it| it.aim == Aim::Point) && self.standings[me].place.is_some();
                let was_armed = self.hand.armed.take() == Some(ability);
                if !needs_point || choice.why_not.is_some() {
                    return self.request(me, Request::Use { ability, target: choice.target });
                }
                (self.hand.armed, self.shows_sheet) = (Some(ability).filter(|_| !was_armed), false);
            }
            Deed::Aim(target) => {
                let Some(ability) = self.hand.armed else { return Ok(None) };
                return self.request(me, Request::Use { ability, target }).inspect(|_| self.hand.armed = None);
            }
            Deed::Disarm => self.hand.armed = None,
            Deed::Target(target) => self.hand.target = target,
            Deed::Select(actor) if actor != me => {
                self.hand = Hand { actor, ..Hand::default() };
                self.forget_handles();
            }
            Deed::Toggle => self.player.toggle(),
            Deed::Pass(time) if time < Num::ZERO => {
                return plainly(Err(Fault::new("time cannot run backwards").hint("drag the slider to rewind")));
            }
            Deed::Pass(time) if time > Num::ZERO => self.player.rush(self.table.now().time() + time),
            Deed::Skip => match self.table.next_event()? {
                Some(time) => self.player.rush(time),
                None => self.notice = Some(Remark::new(Tone::Warning, "Nothing is due, however long you wait.")),
            },
            Deed::Rewind(index) => self.start_from(|table| table.rewind(index))?,
            Deed::Reset => self.start_from(Table::reset)?,
            Deed::Watch { variant, seed } => {
                self.start_from(|table| table.watch(variant, seed))?;
                (self.page, self.map) = (Page::Table, Default::default());
            }
            Deed::Plot => {
                plainly(self.table.timeline.trace(me, self.plotted.trim()))?;
                self.plotted.clear();
            }
            Deed::Unplot(index) => drop(self.table.timeline.traces.remove(index)),
            Deed::Turn(page) => self.page = page,
            Deed::ShowSheet(shows_sheet) => (self.shows_sheet, self.hand.armed) = (shows_sheet, None),
            Deed::Control { actor, is_by_hand } => {
                self.table.seats[actor].is_by_hand = is_by_hand;
                self.table.catch_up()?;
            }
            Deed::Instruct(actor) => {
                self.page = Page::Runs;
                return self.follow(Deed::Select(actor));
            }
            Deed::Revise => {
                self.table.draft.is_unsaved = true;
                self.forget_handles();
                self.table.revise()?;
            }
            Deed::Describe(actor) => {
                let standing = &self.standings[actor];
                let side = self.table.now().actors()[actor].stance.side.map(|_| standing.side.clone());
                return Ok(Some(Query::Describe {
                    actor,
                    name: standing.name.clone(),
                    side,
                    has_begun: self.table.has_begun,
                }));
            }
            Deed::Leave(actor) => {
                self.hand.actor -= usize::from(me > actor);
                let left = self.table.leave(actor);
                self.after_recast();
                left?;
            }
            _ => {}
        }
        Ok(None)
    }

    pub(super) fn start_from(&mut self, change: impl FnOnce(&mut Table) -> Loaded<()>) -> Loaded<()> {
        self.player.pause();
        self.forget_handles();
        change(&mut self.table)
    }
}

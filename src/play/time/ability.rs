//! Whether an ability can be used, and whom it would touch. Nothing here changes a sheet.

use crate::{
    engine::{Bindings, Company, FieldId, Name, Place, Point, State, StepFormula, not_among},
    formula::{Fault, Num, Outcome, RowId, Value, did_you_mean, same_text},
    play::{
        Action, Actions,
        step::{AIM, OTHER, Text},
    },
};

/// An action that has an `ability`, with the row that it is used from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ability {
    pub(in crate::play) action: usize,
    pub row: Option<RowId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// The nearest enemy, or the caster, as suits the ability.
    Usual,
    Actor(usize),
    Point(Point),
}

/// What an ability can be aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Caster,
    Enemy,
    Ally,
    Anyone,
    Point,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub aim: Aim,
    /// Without one, any distance.
    pub range: Option<Num>,
    /// The radius round the aim; 0 for the target alone.
    pub area: Num,
}

/// Why an ability is refused. It holds no words, so that asking is cheap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unready {
    /// Its row is inactive, or its action's `when` is false.
    Unavailable,
    Out,
    Casting,
    /// One of its `needs`, by index.
    Needs(usize),
    Cooling {
        left: Num,
    },
    Costs {
        pool: Place,
        amount: Num,
    },
    NoTarget,
    WrongTarget(Aim),
    OutOfRange {
        distance: Num,
        range: Num,
    },
}

#[derive(Debug)]
pub struct AbilityRules {
    /// Each with its reason, and whether it reads the target.
    pub needs: Vec<(StepFormula, Text, bool)>,
    /// The cell that pays, and how much.
    pub costs: Vec<(StepFormula, StepFormula)>,
    pub cooldowns: Vec<Cooldown>,
    pub cast_time: Option<StepFormula>,
    pub aim: Option<StepFormula>,
    pub range: Option<StepFormula>,
    pub area: Option<StepFormula>,
    pub touches: Option<StepFormula>,
}

#[derive(Debug)]
pub struct Cooldown {
    pub timer: StepFormula,
    pub time: StepFormula,
    pub at_start: bool,
}

#[derive(Clone, Copy)]
enum Touches {
    Side,
    Enemies,
    Allies,
    Others,
    All,
}

const AIMS: [(&str, Aim); 5] =
    [("self", Aim::Caster), ("enemy", Aim::Enemy), ("ally", Aim::Ally), ("anyone", Aim::Anyone), ("point", Aim::Point)];
const TOUCHES: [(&str, Touches); 5] = [
    ("side", Touches::Side),
    ("enemies", Touches::Enemies),
    ("allies", Touches::Allies),
    ("others", Touches::Others),
    ("all", Touches::All),
];

impl Actions {
    /// The sheet's abilities, ready or not. A row has one at most: that of the first action that is for it.
    pub fn abilities(&self, state: &State) -> Vec<Ability> {
        let mut found: Vec<Ability> = Vec::new();
        for action in self.all.iter().filter(|action| action.ability.is_some()) {
            let Some(list) = action.list else {
                found.extend(action.is_available(state, None).then_some(Ability { action: action.index, row: None }));
                continue;
            };
            for row in state.rows(list) {
                if action.is_available(state, Some(state.row_place(row))) && !found.iter().any(|it| it.row == Some(row))
                {
                    found.push(Ability { action: action.index, row: Some(row) });
                }
            }
        }
        found
    }

    /// By the id or name of its row, or else of its action.
    pub fn find_ability(&self, state: &State, word: &str) -> Outcome<Ability> {
        let all = self.abilities(state);
        let id = |ability: &Ability| ability.row.map_or(&*self.all[ability.action].id, |row| state.row(row).id);
        let by_label = || all.iter().find(|ability| same_text(&self.ability_label(state, **ability), word));
        all.iter().find(|ability| same_text(id(ability), word)).or_else(by_label).copied().ok_or_else(|| {
            Fault::new(format!("no ability is named `{word}`")).maybe_hint(did_you_mean(word, all.iter().map(id)))
        })
    }

    /// Like [`Self::find_ability`], though its action's `when` may be false just now.
    pub fn ability_named(&self, state: &State, word: &str) -> Option<Ability> {
        let word = word.trim();
        self.all.iter().filter(|action| action.ability.is_some()).find_map(|action| {
            let row = match action.list {
                Some(list) => {
                    // Whatever finds the library's entry must find its row, or that would be passed over unseen.
                    let (name, entry) = (Name::new(word), self.program.entry(list, word).ok());
                    let is_named = |row| {
                        state.goes_by(row, &name)
                            || entry.is_some_and(|entry| state.goes_by(row, &entry.key))
                            || same_text(&state.label(state.row_place(row)), word)
                    };
                    Some(state.rows(list).into_iter().find(|&row| action.is_for(state, row) && is_named(row))?)
                }
                None if same_text(&action.id, word) || same_text(&action.label, word) => None,
                None => return None,
            };
            Some(Ability { action: action.index, row })
        })
    }

    /// Refuses a word that names no ability of the sheet's, nor one that a library could give it.
    pub fn check_ability(&self, state: &State, word: &str) -> Outcome<()> {
        let is_entry = self.ability_lists().any(|list| self.program.entry(list, word).is_ok());
        if is_entry || self.ability_named(state, word).is_some() {
            return Ok(());
        }
        let entries = self.ability_lists().flat_map(|list| self.program.entries(list).iter()).map(|entry| &*entry.id);
        self.find_ability(state, word).map(drop).map_err(|fault| fault.maybe_hint(did_you_mean(word, entries)))
    }

    fn ability_lists(&self) -> impl Iterator<Item = FieldId> {
        self.all.iter().filter(|action| action.ability.is_some()).filter_map(|action| action.list)
    }

    /// The active rows of each list of abilities. While they stay the same, so do the abilities.
    pub fn ability_rows(&self, state: &State) -> impl Iterator<Item = Value> {
        self.ability_lists().map(|list| state.active_rows(list).into())
    }

    pub fn ability_label(&self, state: &State, ability: Ability) -> String {
        ability.row.map_or_else(|| self.all[ability.action].label.clone(), |row| state.label(state.row_place(row)))
    }
}

/// One ability, being looked at.
pub struct Check<'a> {
    company: Company<'a>,
    actions: &'a Actions,
    ability: Ability,
    action: &'a Action,
    rules: &'a AbilityRules,
    /// Once it is aimed, they hold `other` and `aim`.
    pub bindings: Bindings,
}

impl<'a> Check<'a> {
    pub fn new(company: Company<'a>, actions: &'a Actions, ability: Ability) -> Outcome<Self> {
        let (state, action) = (company.state(), &actions.all[ability.action]);
        let rules = action.ability.as_ref().ok_or_else(|| Fault::new(format!("{} is no ability", action.label)))?;
        let bindings = action.frame(state, ability.row.map(|row| state.row_place(row)), &[], &[]).bindings;
        Ok(Self { company, actions, ability, action, rules, bindings })
    }

    /// Without a target, only what does not depend on one is asked.
    pub fn before_start(&mut self, target: Option<Target>) -> Outcome<Option<Unready>> {
        self.refusal(target, true).map_err(|fault| self.action.blame(fault))
    }

    /// At the end of a cast, it is neither hindered by that cast nor by the cooldowns that it began.
    pub fn before_finish(&mut self, target: Target) -> Outcome<Option<Unready>> {
        self.refusal(Some(target), false).map_err(|fault| self.action.blame(fault))
    }

    fn refusal(&mut self, target: Option<Target>, is_start: bool) -> Outcome<Option<Unready>> {
        let (company, state) = (self.company, self.company.state());
        let is_there = match self.ability.row {
            Some(row) => state.is_active(state.row_place(row)) && self.action.is_for(state, row),
            None => self.action.list.is_none(),
        };
        if !is_there || !self.action.when.as_ref().map_or(Ok(true), |when| self.holds(when))? {
            return Ok(Some(Unready::Unavailable));
        }
        if company.is_out(company.me)? {
            return Ok(Some(Unready::Out));
        }
        if is_start && state.agenda().cast.is_some() {
            return Ok(Some(Unready::Casting));
        }
        if let Some(need) = self.unmet_need(false)? {
            return Ok(Some(need));
        }
        if is_start && let Some((left, _)) = self.cooling()? {
            return Ok(Some(Unready::Cooling { left }));
        }
        // A cost may rest on the aim.
        let aimed = target.map(|target| self.aim_at(target)).transpose()?;
        let costs = self.costs()?;
        for &(pool, _) in &costs {
            let amount = costs.iter().filter(|due| due.0 == pool).fold(Num::ZERO, |sum, due| sum + due.1);
            if state.shown(pool).number()? < amount {
                return Ok(Some(Unready::Costs { pool, amount }));
            }
        }
        let Some(amiss) = aimed else { return Ok(None) };
        amiss.map_or_else(|| self.unmet_need(true), |unready| Ok(Some(unready)))
    }

    fn holds(&self, test: &StepFormula) -> Outcome<bool> {
        match self.company.test(test, &self.bindings)? {
            Value::Dice(dice) if dice.is_test() => {
                Err(Fault::new("an ability's condition cannot rest on a roll").hint("roll in its steps"))
            }
            value => Ok(value.truthy()),
        }
    }

    fn value(&self, formula: Option<&StepFormula>) -> Outcome {
        formula.map_or(Ok(Value::Blank), |formula| self.company.value(formula, &self.bindings))
    }

    /// A blank is the first of the words.
    fn word<T: Copy>(&self, formula: Option<&StepFormula>, words: &[(&str, T)], what: &str) -> Outcome<T> {
        let word = self.value(formula)?;
        let found = match &word {
            Value::Text(word) if !word.is_empty() => words.iter().find(|(known, _)| same_text(known, word)),
            word => words.first().filter(|_| !word.truthy()),
        };
        found.map(|(_, meant)| *meant).ok_or_else(|| not_among(&word.to_string(), what, words.iter().map(|it| it.0)))
    }

    fn unmet_need(&self, of_target: bool) -> Outcome<Option<Unready>> {
        for (index, (when, _, reads_target)) in self.rules.needs.iter().enumerate() {
            if *reads_target == of_target && !self.holds(when)? {
                return Ok(Some(Unready::Needs(index)));
            }
        }
        Ok(None)
    }

    /// The cell of each amount that is above 0.
    fn dues<'f>(&self, dues: impl Iterator<Item = (&'f StepFormula, &'f StepFormula)>) -> Outcome<Dues> {
        let mut found = Dues::new();
        for (cell, amount) in dues {
            let amount = self.value(Some(amount))?.number()?;
            if amount > Num::ZERO {
                self.company.cells(cell, &self.bindings)?.iter().for_each(|(place, _)| found.push((*place, amount)));
            }
        }
        Ok(found)
    }

    pub fn costs(&self) -> Outcome<Dues> {
        self.dues(self.rules.costs.iter().map(|(pay, amount)| (pay, amount)))
    }

    /// The timers to set, each with its time.
    pub fn cooldowns(&self, which: impl Fn(&Cooldown) -> bool) -> Outcome<Dues> {
        self.dues(self.rules.cooldowns.iter().filter(|it| which(it)).map(|it| (&it.timer, &it.time)))
    }

    /// The longest time left of its running cooldowns, and that one's whole time.
    pub fn cooling(&self) -> Outcome<Option<(Num, Num)>> {
        let mut longest = None;
        for Cooldown { timer, time, .. } in &self.rules.cooldowns {
            for &(timer, _) in &self.company.cells(timer, &self.bindings)? {
                let left = self.company.state().changeable_number(timer)?;
                if left > Num::ZERO {
                    let time = self.value(Some(time))?.number()?;
                    longest = longest.max((time > Num::ZERO).then_some((left, time)));
                }
            }
        }
        Ok(longest)
    }

    pub fn cast_time(&self) -> Outcome<Num> {
        self.value(self.rules.cast_time.as_ref())?.number()
    }

    pub fn reach(&self) -> Outcome<Reach> {
        let range = Some(self.value(self.rules.range.as_ref())?).filter(|range| !range.is_blank());
        Ok(Reach {
            aim: self.word(self.rules.aim.as_ref(), &AIMS, "things to aim at")?,
            range: range.map(|range| range.number()).transpose()?,
            area: self.value(self.rules.area.as_ref())?.number()?,
        })
    }

    fn aim_at(&mut self, target: Target) -> Outcome<Option<Unready>> {
        let (company, me, Reach { aim, range, .. }) = (self.company, self.company.me, self.reach()?);
        let (actor, point) = match (target, aim) {
            (Target::Point(point), Aim::Point) => (None, point),
            (Target::Point(_), _) => return Ok(Some(Unready::WrongTarget(aim))),
            (Target::Actor(actor), _) => (Some(actor), company.position(actor)?),
            (Target::Usual, Aim::Enemy | Aim::Point) => match company.nearest_enemy()? {
                Some(actor) => (Some(actor), company.position(actor)?),
                None => return Ok(Some(Unready::NoTarget)),
            },
            (Target::Usual, _) => (Some(me), company.position(me)?),
        };
        let suits = match (actor, aim) {
            (None, _) | (_, Aim::Point) => true,
            (Some(actor), Aim::Caster) => actor == me,
            (Some(actor), _) if company.is_out(actor)? => return Ok(Some(Unready::NoTarget)),
            (Some(_), Aim::Anyone) => true,
            (Some(actor), _) => company.are_allies(me, actor)? == (aim == Aim::Ally),
        };
        if !suits {
            return Ok(Some(Unready::WrongTarget(aim)));
        }
        self.bindings.put(AIM, point.into());
        self.bindings.put(OTHER, actor.filter(|_| aim != Aim::Point).map_or(Value::Blank, |actor| company.name(actor)));
        let distance = company.position(me)?.distance(point);
        // Distances have two decimals.
        Ok(range
            .filter(|range| distance > *range && distance > range.round(2))
            .map(|range| Unready::OutOfRange { distance, range }))
    }

    /// The names of all whom it touches, once it is aimed.
    pub fn touched(&self) -> Outcome {
        let (company, me, target) = (self.company, self.company.me, self.bindings.get(OTHER));
        let area = self.value(self.rules.area.as_ref())?.number()?;
        let Some(centre) = Point::of(&self.bindings.get(AIM)).filter(|_| area > Num::ZERO) else {
            return Ok(target.items().iter().cloned().collect());
        };
        let (touches, target) =
            (self.word(self.rules.touches.as_ref(), &TOUCHES, "ways to touch")?, company.find(&target)?);
        let mut names = Vec::new();
        for actor in 0..company.actors.len() {
            let is_meant = match (touches, target) {
                (Touches::Side, Some(target)) => company.are_allies(target, actor)?,
                (Touches::Side | Touches::All, _) => true,
                (Touches::Enemies, _) => !company.are_allies(me, actor)?,
                (Touches::Allies, _) => company.are_allies(me, actor)?,
                (Touches::Others, _) => actor != me,
            };
            if is_meant && !company.is_out(actor)? && company.position(actor)?.distance(centre) <= area {
                names.push(company.name(actor));
            }
        }
        Ok(Value::List(names.into()))
    }

    /// The refusal in words.
    pub fn why_not(&self, unready: Unready) -> String {
        let (state, who) = (self.company.state(), &self.company.actors[self.company.me].name);
        let label = self.actions.ability_label(state, self.ability);
        match unready {
            Unready::Unavailable => {
                match self.action.when.as_ref().filter(|when| matches!(self.holds(when), Ok(false))) {
                    Some(when) => format!("{label} cannot be used now: only when {}", when.text()),
                    None => format!("{label} cannot be used now"),
                }
            }
            Unready::Out => format!("{who} is out"),
            Unready::Casting => format!("{who} is still casting"),
            Unready::Needs(index) => {
                let reason = self.rules.needs[index].1.write(self.company, &self.bindings);
                reason.unwrap_or_else(|fault| fault.to_string())
            }
            Unready::Cooling { left } => {
                let left = self.actions.time.clock.as_ref().map_or_else(|| left.to_string(), |clock| clock.span(left));
                format!("{label} is ready in {left}")
            }
            Unready::Costs { pool, amount } => {
                format!("{label} costs {amount} {}, and {who} has {}", state.label(pool), state.shown(pool))
            }
            Unready::NoTarget => format!("{label} has no target"),
            Unready::WrongTarget(Aim::Caster) => format!("{label} works only on its caster"),
            Unready::WrongTarget(Aim::Enemy) => format!("{label} must be aimed at an enemy"),
            Unready::WrongTarget(Aim::Ally) => format!("{label} must be aimed at an ally"),
            Unready::WrongTarget(_) => format!("{label} must be aimed at someone"),
            Unready::OutOfRange { distance, range } => {
                format!("{label} is out of range: it reaches {range}, and the target is {distance} away")
            }
        }
    }
}

/// Cells, each with an amount.
pub type Dues = smallvec::SmallVec<[(Place, Num); 2]>;

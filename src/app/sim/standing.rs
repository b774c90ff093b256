//! How the actors stand just now, worked out once for each change.

use super::table::Table;
use crate::{
    engine::{FieldId, Place, Point, Prop, State},
    formula::{Num, Value, same_text},
    model::FieldKind,
    play::{Ability, Aim, Reach, Target, Unready},
    sim::Encounter,
};

/// A card is a summary; the sheet has the rest.
const MOST_GAUGES: usize = 8;

pub struct Standing {
    pub name: String,
    /// Empty if it is a side of its own.
    pub side: String,
    /// It tells the sides apart.
    pub tint: usize,
    pub is_out: bool,
    pub place: Option<Point>,
    pub heading: Option<Point>,
    pub gauges: Vec<Gauge>,
    pub cast: Option<Gauge>,
    pub effects: Vec<Effect>,
}

pub struct Effect {
    pub name: String,
    /// Its time and its charges.
    pub rest: String,
    /// The same with only the unit's first letter.
    pub brief: String,
}

pub struct Gauge {
    pub label: String,
    pub reading: String,
    /// How full it is, if it has a top.
    pub share: Option<f32>,
}

/// An ability of the selected actor's.
pub struct Choice {
    pub ability: Ability,
    pub label: String,
    pub target: Target,
    pub reach: Option<Reach>,
    pub why_not: Option<String>,
    /// The time left, and its share of the whole.
    pub cooldown: Option<(Num, f32)>,
}

fn share(part: Num, whole: Num) -> f32 {
    if whole > Num::ZERO { (part.to_f64() / whole.to_f64()).clamp(0.0, 1.0) as f32 } else { 0.0 }
}

fn number(value: Value) -> Option<Num> {
    value.number().ok().filter(|_| !value.is_blank())
}

/// The counters that a sheet shows.
pub fn counters(state: &State) -> impl Iterator<Item = FieldId> {
    let program = state.program();
    let counts = move |field: &FieldId| program[*field].list.is_none() && program[*field].kind == FieldKind::Counter;
    program
        .ids()
        .filter(counts)
        .filter(move |&field| state.is_visible(field) && state.is_active(field))
        .take(MOST_GAUGES)
}

fn gauge(state: &State, field: FieldId) -> Gauge {
    let (value, top) = (state.shown(field), number(state.property(field, Prop::Max)));
    let text = |value: Value| state.format(&value, &state.program()[field].format);
    let reading =
        top.map_or_else(|| text(value.clone()), |top| format!("{} / {}", text(value.clone()), text(top.into())));
    Gauge { label: state.label(field), reading, share: number(value).zip(top).map(|(value, top)| share(value, top)) }
}

fn cast(actors: &Encounter, actor: usize) -> Option<Gauge> {
    let (state, actions) = (&actors.actors()[actor].state, actors.actions(actor));
    let (errand, clock) = (state.agenda().cast.as_ref()?, actions.clock()?);
    let ability = actions.ability_named(state, errand.row.as_ref().unwrap_or(&errand.action))?;
    let left = clock.cast_left.and_then(|field| number(state.shown(field))).unwrap_or(Num::ZERO);
    let share = actors.cast_time(actor, ability).ok().map(|whole| share(whole - left, whole));
    Some(Gauge { label: actions.ability_label(state, ability), reading: clock.span(left.round(1)), share })
}

fn effects(actors: &Encounter, actor: usize) -> Vec<Effect> {
    let (state, mut found) = (&actors.actors()[actor].state, Vec::new());
    for effects in actors.actions(actor).effects() {
        for row in state.rows(effects.list).into_iter().filter(|&row| state.is_active(state.row_place(row))) {
            let read = |column: Option<FieldId>| Some(number(state.shown(Place::in_row(column?, row)))?.round(1));
            let (left, charges) = (read(effects.left).zip(actors.actions(actor).clock()), read(effects.charges));
            let with_charges = |time: Option<String>| {
                time.into_iter().chain(charges.map(|count| format!("×{count}"))).collect::<Vec<_>>().join(" ")
            };
            found.push(Effect {
                name: state.label(state.row_place(row)),
                rest: with_charges(left.map(|(left, clock)| clock.span(left))),
                brief: with_charges(left.map(|(left, clock)| format!("{left}{:.1}", clock.unit))),
            });
        }
    }
    found
}

pub fn standings(table: &Table) -> Vec<Standing> {
    let (actors, mut sides) = (table.now(), Vec::<String>::new());
    let standing = |actor: usize| {
        let (company, own, state) = (actors.company(actor), &actors.actors()[actor], table.state(actor));
        let side = own.stance.side.map(|field| state.text(field)).unwrap_or_default();
        let key = if side.is_empty() { &*own.name } else { &side };
        let tint = sides.iter().position(|known| same_text(known, key)).unwrap_or(sides.len());
        sides.extend((tint == sides.len()).then(|| key.to_owned()));
        Standing {
            name: own.name.to_string(),
            side,
            tint,
            is_out: company.is_out(actor).unwrap_or(false),
            place: own.stance.x.and(own.stance.y).and_then(|_| company.position(actor).ok()),
            heading: state.agenda().heading.to_value().and_then(|goal| company.point(&goal).ok()?),
            gauges: counters(state).map(|field| gauge(state, field)).collect(),
            cast: cast(actors, actor),
            effects: effects(actors, actor),
        }
    };
    (0..table.seats.len()).map(standing).collect()
}

/// An ability that the chosen target does not suit takes its usual one.
pub fn choices(table: &Table, actor: usize, chosen: Option<usize>) -> Vec<Choice> {
    let (actors, state) = (table.now(), table.state(actor));
    let choice = |ability| {
        let suits = |target: &Target| {
            !matches!(actors.readiness(actor, ability, Some(*target)), Ok(Some(Unready::WrongTarget(_))))
        };
        let target = chosen.map(Target::Actor).filter(suits).unwrap_or(Target::Usual);
        let reach = actors.reach(actor, ability).ok();
        // One that is aimed at a point has yet to be.
        let aimed = Some(target).filter(|_| !reach.is_some_and(|reach| reach.aim == Aim::Point));
        Choice {
            ability,
            label: actors.actions(actor).ability_label(state, ability),
            target,
            reach,
            why_not: actors.why_not(actor, ability, aimed).unwrap_or_else(|fault| Some(fault.to_string())),
            cooldown: actors.cooldown(actor, ability).ok().flatten().map(|(left, whole)| (left, share(left, whole))),
        }
    };
    actors.actions(actor).abilities(state).into_iter().map(choice).collect()
}

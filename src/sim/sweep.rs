//! The fields that a scenario sweeps, and each combination of their values.

use super::{Encounter, Plan, plan::plain};
use crate::{
    bundle::{Loaded, blame},
    console::setting,
    engine::{Address, Edit, Prop},
    formula::{Value, same_text},
    model::{Diagnostic, Json, Location, Scenario, Sourced, SweepSpec, ValueType},
};

const MOST_VARIANTS: usize = 10_000;

/// One swept field.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub actor: usize,
    name: String,
    choices: Vec<Choice>,
}

#[derive(Clone, Debug)]
struct Choice {
    label: String,
    edit: Edit,
    at: Location,
}

impl Axis {
    pub fn all(encounter: &Encounter, scenario: &Scenario) -> Loaded<Vec<Self>> {
        let (mut all, mut variants) = (Vec::<Self>::new(), 1);
        for spec in &scenario.sweep {
            let axis = Self::new(encounter, scenario, spec)?;
            if all.iter().any(|known| same_text(&known.name, &axis.name)) {
                return Err(Diagnostic::error(&spec.at, format!("`{}` is swept twice", axis.name)));
            }
            variants *= axis.choices.len();
            if variants > MOST_VARIANTS {
                let cause = format!("with this the sweep has {variants} combinations, and the most is {MOST_VARIANTS}");
                return Err(Diagnostic::error(&spec.at, cause).hint("sweep fewer fields, or list fewer `values`"));
            }
            all.push(axis);
        }
        Ok(all)
    }

    fn new(encounter: &Encounter, scenario: &Scenario, spec: &Sourced<SweepSpec>) -> Loaded<Self> {
        let actor = spec.actor.as_ref().map_or(Ok(0), |name| blame(&name.at, encounter.find(name)))?;
        let (path, state) = (spec.field.trim(), &encounter.actors()[actor].state);
        let address = blame(&spec.at, state.address(path))?;
        let place = if let Address::Cell(place, Prop::Value) = address { Some(place) } else { None };
        let stance = &encounter.actors()[actor].stance;
        let is_coordinate = |field| [stance.x, stance.y].contains(&Some(field));
        if !scenario.actors[actor].place.is_empty() && place.is_some_and(|place| is_coordinate(place.field)) {
            let error = Diagnostic::error(&spec.at, format!("the actor's `place` would undo the sweep of `{path}`"));
            return Err(error.hint("take its `place` away"));
        }
        let offers = place.map(|place| state.offers(place)).unwrap_or_default();
        let values = match &spec.values[..] {
            [] if place.is_some_and(|place| state.program()[place.field].value_type == Some(ValueType::Bool)) => {
                vec![false.into(), true.into()]
            }
            [] => offers.iter().map(|offer| Json::from(&*offer.id)).collect(),
            values => values.to_vec(),
        };
        if values.is_empty() {
            return Err(
                Diagnostic::error(&spec.at, format!("`{path}` has no options to sweep")).hint("list its `values`")
            );
        }
        let choice = |json: &Json| {
            let (value, at) = (plain(json)?, if json.at.is_somewhere() { &json.at } else { &spec.at });
            let offer = offers.iter().find(|offer| same_text(&offer.id, &value.to_string()));
            let label = match (offer, &value) {
                (Some(offer), _) => offer.label.clone(),
                (None, Value::Blank) => "(blank)".to_owned(),
                (None, value) => value.to_string(),
            };
            let edit = setting(address.clone(), value);
            // A value that the field refuses is better found now than after an hour of runs.
            state.clone().apply(Edit::Anyway(edit.clone().into())).map_err(|refusal| refusal.placed(at))?;
            Ok(Choice { label, edit, at: at.clone() })
        };
        let name = if actor == 0 { path.to_owned() } else { format!("{}: {path}", encounter.actors()[actor].name) };
        Ok(Self { actor, name, choices: values.iter().map(choice).collect::<Loaded<_>>()? })
    }
}

impl Plan {
    /// How many combinations the sweep has; 1 without a sweep.
    pub fn variants(&self) -> usize {
        self.sweep.iter().map(|axis| axis.choices.len()).product()
    }

    /// The paths of the swept fields.
    pub fn swept(&self) -> Vec<String> {
        self.sweep.iter().map(|axis| axis.name.clone()).collect()
    }

    /// The last field changes fastest.
    fn chosen(&self, variant: usize) -> impl Iterator<Item = (&Axis, &Choice)> {
        let mut stride = self.variants();
        self.sweep.iter().map(move |axis| {
            stride /= axis.choices.len();
            (axis, &axis.choices[variant / stride % axis.choices.len()])
        })
    }

    /// What each swept field holds in a combination.
    pub fn choices(&self, variant: usize) -> Vec<String> {
        self.chosen(variant).map(|(_, choice)| choice.label.clone()).collect()
    }

    /// The actors as a combination has them.
    pub(super) fn varied(&self, variant: usize) -> Loaded<Encounter> {
        let mut encounter = self.encounter.clone();
        for (axis, choice) in self.chosen(variant) {
            // On the way from one legal build to another, a budget may be overdrawn.
            let edit = Edit::Anyway(choice.edit.clone().into());
            encounter.apply(axis.actor, edit).map_err(|refusal| refusal.placed(&choice.at))?;
        }
        // Again, as a counter may come before its maximum. What is refused now is of a row that has gone since.
        for (axis, choice) in self.chosen(variant) {
            drop(encounter.apply(axis.actor, Edit::Anyway(choice.edit.clone().into())));
        }
        Ok(encounter)
    }
}

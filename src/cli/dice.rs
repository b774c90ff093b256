//! `roll` and `odds`.

use std::path::PathBuf;

use serde_json::json;

use super::{
    Options,
    output::{Failure, roll_json, say},
};
use crate::{
    console::{Console, value_json},
    engine::State,
    formula::{Value, dice::Odds},
};

#[derive(clap::Args)]
pub struct FormulaArguments {
    /// Such as "2d20kh1 + 5"
    #[arg(allow_hyphen_values = true)]
    formula: String,
    /// The character whose fields the formula names
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
}

impl FormulaArguments {
    fn evaluate(&self) -> Result<(State, Value), Failure> {
        let state = match &self.sheet {
            Some(file) => super::open(file)?.state().clone(),
            None => State::default(),
        };
        let formula = state.rollable(&self.formula)?;
        Ok((state, formula))
    }
}

pub fn roll(arguments: &FormulaArguments, times: u64, options: Options) -> Result<(), Failure> {
    let ((state, formula), mut console) = (arguments.evaluate()?, Console::new(options.seed));
    (0..times).try_for_each(|_| {
        let roll = console.roll(&formula)?;
        if options.json { say(roll_json(&state, &roll)) } else { say(roll) }
    })
}

pub fn odds(arguments: &FormulaArguments, options: Options) -> Result<(), Failure> {
    let (state, formula) = arguments.evaluate()?;
    let odds = Odds::of(&formula)?;
    if options.json {
        let (mean, [min, max]) = figures(&odds);
        let number = |value: &Value| value_json(&state, value);
        let key =
            |value: &Value| if let Value::Number(_) = value { number(value).to_string() } else { value.to_string() };
        let chances: serde_json::Map<_, _> =
            odds.outcomes.iter().map(|(value, chance)| (key(value), json!(chance))).collect();
        return say(json!({ "mean": mean, "min": min.map(number), "max": max.map(number), "p": chances }));
    }
    chart(&odds)
}

/// The mean, and the least and greatest outcome, if all are numbers.
fn figures(odds: &Odds) -> (Option<f64>, [Option<&Value>; 2]) {
    let (mean, ends) = (odds.mean().ok(), [odds.outcomes.first(), odds.outcomes.last()]);
    (mean, ends.map(|end| end.filter(|_| mean.is_some()).map(|(value, _)| value)))
}

pub fn chart(odds: &Odds) -> Result<(), Failure> {
    const BAR: f64 = 50.0;
    let (mean, [min, max]) = figures(odds);
    let width = odds.outcomes.iter().map(|(value, _)| value.to_string().chars().count()).max().unwrap_or(0);
    let likeliest = odds.outcomes.iter().map(|(_, chance)| *chance).fold(0.0, f64::max);
    for (value, chance) in &odds.outcomes {
        let bar = "█".repeat((chance / likeliest * BAR).round() as usize);
        say(format!("{:>width$} {:7.3}% {bar}", value.to_string(), chance * 100.0).trim_end())?;
    }
    match (mean, min, max) {
        (Some(mean), Some(min), Some(max)) => say(format!("mean {}, from {min} to {max}", (mean * 1e4).round() / 1e4)),
        _ => Ok(()),
    }
}

//! Odds boiled down for showing: bars, a few figures, and the chance of a goal.

use std::fmt;

use crate::formula::{Value, dice::Odds};

const MOST_BARS: usize = 60;
/// A long tail is left off the chart once all of it is less likely than this.
const NEGLIGIBLE: f64 = 0.0002;

pub struct Summary {
    /// Rising, each with the chance of it or less.
    numbers: Vec<(f64, f64)>,
    mean: f64,
    pub bars: Vec<Bar>,
    /// The likeliest first.
    pub named: Vec<(String, f64)>,
}

/// The totals from `low` to `high`.
#[derive(Clone, Copy)]
pub struct Bar {
    pub low: f64,
    pub high: f64,
    pub chance: f64,
}

/// A total to reach, or to stay within.
#[derive(Clone, Copy, PartialEq)]
pub struct Goal {
    pub number: f64,
    pub rolls_under: bool,
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} or {}", self.number, if self.rolls_under { "less" } else { "more" })
    }
}

impl Summary {
    pub fn new(odds: Odds) -> Self {
        let (mut numbers, mut named, mut sum, mut weighted) = (Vec::new(), Vec::new(), 0.0, 0.0);
        for (outcome, chance) in odds.outcomes {
            match outcome {
                Value::Number(number) => {
                    (sum, weighted) = (sum + chance, weighted + chance * number.to_f64());
                    numbers.push((number.to_f64(), sum));
                }
                other => named.push((other.to_string(), chance)),
            }
        }
        named.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut summary = Self { numbers, mean: weighted, bars: Vec::new(), named };
        summary.bars = summary.make_bars();
        summary
    }

    pub fn has_numbers(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// Only where every outcome is a number.
    pub fn mean(&self) -> Option<f64> {
        self.named.is_empty().then_some(self.mean)
    }

    /// The chance of a total from `low` to `high`.
    fn between(&self, low: f64, high: f64) -> f64 {
        let before = |index: usize| index.checked_sub(1).map_or(0.0, |last| self.numbers[last].1);
        let start = self.numbers.partition_point(|(total, _)| *total < low);
        (before(self.numbers.partition_point(|(total, _)| *total <= high)) - before(start)).max(0.0)
    }

    /// The chance of a total that is in the bar and meets the goal.
    pub fn chance_in(&self, bar: Bar, goal: Goal) -> f64 {
        match goal.rolls_under {
            true => self.between(bar.low, bar.high.min(goal.number)),
            false => self.between(bar.low.max(goal.number), bar.high),
        }
    }

    pub fn chance(&self, goal: Goal) -> Chance {
        let meets =
            |(total, _): &(f64, f64)| if goal.rolls_under { *total <= goal.number } else { *total >= goal.number };
        let ends = [self.numbers.first(), self.numbers.last()].map(|end| end.is_some_and(meets));
        let all = Bar { low: f64::NEG_INFINITY, high: f64::INFINITY, chance: 1.0 };
        match ends {
            [false, false] => Chance::Never,
            [true, true] if self.named.is_empty() => Chance::Always,
            _ => Chance::Maybe(self.chance_in(all, goal)),
        }
    }

    pub fn of_name(&self, chance: f64) -> Chance {
        if self.named.len() == 1 && !self.has_numbers() { Chance::Always } else { Chance::Maybe(chance) }
    }

    fn make_bars(&self) -> Vec<Bar> {
        let mut shown = &self.numbers[..];
        if let Some(&(_, all)) = shown.last().filter(|_| shown.len() > MOST_BARS / 2) {
            let start = shown.partition_point(|(_, sum)| *sum < all * NEGLIGIBLE);
            let end = shown.partition_point(|(_, sum)| *sum < all * (1.0 - NEGLIGIBLE));
            shown = &shown[start..=end.min(shown.len() - 1)];
        }
        let (Some(&(low, _)), Some(&(high, _))) = (shown.first(), shown.last()) else { return Vec::new() };
        let bar = |low, high| Bar { low, high, chance: self.between(low, high) };
        let is_whole = shown.iter().all(|(total, _)| total.fract() == 0.0);
        // Whole totals are drawn to scale, gaps included, unless they are few and far apart.
        if shown.len() <= MOST_BARS && !(is_whole && high - low < MOST_BARS as f64) {
            return shown.iter().map(|&(total, _)| bar(total, total)).collect();
        }
        let step = if is_whole {
            ((high - low + 1.0) / MOST_BARS as f64).ceil()
        } else {
            (high - low) / (MOST_BARS as f64 - 0.5)
        };
        let edge = |index: usize| low + step * index as f64;
        let end = |index: usize| if is_whole { edge(index + 1) - 1.0 } else { edge(index + 1).next_down() };
        (0..MOST_BARS).take_while(|&index| edge(index) <= high).map(|index| bar(edge(index), end(index))).collect()
    }

    /// "Mean 7 · 2 to 12".
    pub fn figures(&self) -> String {
        let (Some((low, _)), Some((high, _))) = (self.numbers.first(), self.numbers.last()) else {
            return String::new();
        };
        let mean = self.mean().map(|mean| format!("Mean {} · ", short(mean))).unwrap_or_default();
        format!("{mean}{} to {}", short(*low), short(*high))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = self.named.iter().map(|(name, chance)| format!("{name} {}", percent(self.of_name(*chance))));
        let parts: Vec<_> = self.has_numbers().then(|| self.figures()).into_iter().chain(named).collect();
        f.write_str(&parts.join(", "))
    }
}

/// Kept apart from its figure, so that rounding never calls a long shot impossible or a near thing certain.
#[derive(Clone, Copy)]
pub enum Chance {
    Never,
    Maybe(f64),
    Always,
}

pub fn percent(chance: Chance) -> String {
    match chance {
        Chance::Never => "0%".to_owned(),
        Chance::Always => "100%".to_owned(),
        Chance::Maybe(..0.0005) => "under 0.1%".to_owned(),
        Chance::Maybe(0.9995..) => "over 99.9%".to_owned(),
        Chance::Maybe(chance) => format!("{}%", (chance * 1000.0).round() / 10.0),
    }
}

pub fn short(number: f64) -> String {
    // Adding nothing turns -0 into 0.
    ((number * 100.0).round() / 100.0 + 0.0).to_string()
}

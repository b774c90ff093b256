//! The odds of one dice term.
//!
//! Without keeps and drops the dice are independent, and their sum is a convolution. With them, the
//! dice are dealt out face by face in rising order, so that each knows its rank when it is dealt.
//! `!` makes the number of dice vary: a pool then is so many dice that show an exploding face
//! and so many that do not, and given those two counts all the dice are independent again.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Budget;
use crate::formula::{
    Outcome,
    dice::pool::{EXTRA_THROWS, Pool},
};

/// Possible results with their chances. A chance may underflow to 0; the result is still listed.
type Chances = BTreeMap<i64, f64>;

pub fn totals(pool: &Pool, budget: &mut Budget) -> Outcome<Chances> {
    if !pool.selects.is_empty() {
        return deal(pool, budget, 0, |total, die, kept| total + pool.score(die) * kept as i64).map(Chances::from_iter);
    }
    let throw = throw(pool, budget)?;
    let score = |die| pool.score(pool.bounded(die));
    let one = match pool.compound {
        true => mapped(&chain(pool, &throw, |die| die, budget)?, score),
        false => chain(pool, &throw, score, budget)?,
    };
    repeated(&one, pool.count, budget)
}

/// The sum of so many dice that are each like `one`.
fn repeated(one: &Chances, count: usize, budget: &mut Budget) -> Outcome<Chances> {
    let (Some(&low), Some(&high)) = (one.keys().next(), one.keys().next_back()) else { return Ok(Chances::new()) };
    let span = high.abs_diff(low) as usize;
    if span / 4 > one.len() {
        return (0..count).try_fold(Chances::from([(0, 1.0)]), |sum, _| convolve(&sum, one, budget));
    }
    // Results that lie close together are kept in plain lists, whose loops the processor takes several steps at a time.
    let (mut chances, mut possible) = (vec![1.0], vec![true]);
    for _ in 0..count {
        let width = chances.len() + span;
        budget.spend(chances.len() * one.len() + width)?;
        let (mut sums, mut reached) = (vec![0.0; width], vec![false; width]);
        for (die, chance) in one {
            let shift = (die - low) as usize;
            sums[shift..].iter_mut().zip(&chances).for_each(|(sum, before)| *sum += before * chance);
            reached[shift..].iter_mut().zip(&possible).for_each(|(is, was)| *is |= was);
        }
        (chances, possible) = (sums, reached);
    }
    Ok((low * count as i64..).zip(chances).zip(possible).filter_map(|(sum, is)| is.then_some(sum)).collect())
}

/// Every set of kept dice, each in rising order.
pub fn kept_faces(pool: &Pool, budget: &mut Budget) -> Outcome<FxHashMap<Vec<i64>, f64>> {
    deal(pool, budget, Vec::new(), |faces, die, kept| [&faces[..], &vec![die; kept]].concat())
}

/// One throw, after its rerolls.
fn throw(pool: &Pool, budget: &mut Budget) -> Outcome<Chances> {
    budget.spend(pool.sides() as usize * Budget::SLOW)?;
    let mut faces = Chances::new();
    for side in 0..pool.sides() {
        *faces.entry(pool.face(side)).or_default() += 1.0 / f64::from(pool.sides());
    }
    let Some((on, once)) = pool.reroll else { return Ok(faces) };
    let (again, mut stands) = split(&faces, |face| on.holds(face));
    if !once {
        return Ok(normalised(&stands));
    }
    let again: f64 = again.values().sum();
    faces.iter().for_each(|(face, chance)| *stands.entry(*face).or_default() += again * chance);
    Ok(stands)
}

/// The sum of `worth` over one starting die and the throws its explosions add.
fn chain(pool: &Pool, throw: &Chances, worth: impl Fn(i64) -> i64, budget: &mut Budget) -> Outcome<Chances> {
    let (exploding, ending) = split(throw, |face| pool.explodes(face));
    let (exploding, ending) = (mapped(&exploding, &worth), mapped(&ending, &worth));
    let mut rest = mapped(throw, &worth);
    for _ in 0..if exploding.is_empty() { 0 } else { EXTRA_THROWS } {
        rest = convolve(&exploding, &rest, budget)?;
        ending.iter().for_each(|(worth, chance)| *rest.entry(*worth).or_default() += chance);
    }
    Ok(rest)
}

/// How many dice of each sort are yet to be dealt.
type Counts = [usize; 2];

/// The sorts of dice in the pool, and the chance of each way to have so many of each.
fn sorts(pool: &Pool, budget: &mut Budget) -> Outcome<([Chances; 2], FxHashMap<Counts, f64>)> {
    let throw = throw(pool, budget)?;
    let bounded = |dice: &Chances| mapped(&normalised(dice), |die| pool.bounded(die));
    let (exploding, ending) = split(&throw, |face| pool.explodes(face));
    if pool.compound || exploding.is_empty() {
        let die = bounded(&chain(pool, &throw, |die| die, budget)?);
        return Ok(([die, Chances::new()], [([pool.count, 0], 1.0)].into_iter().collect()));
    }
    // A last throw that shows an exploding face is counted with the exploding dice.
    let (explodes, ends): (f64, f64) = (exploding.values().sum(), ending.values().sum());
    let mut ways = vec![([EXTRA_THROWS + 1, 0], explodes.powi(EXTRA_THROWS as i32 + 1))];
    if !ending.is_empty() {
        ways.extend((0..=EXTRA_THROWS).map(|extra| ([extra, 1], explodes.powi(extra as i32) * ends)));
    }
    let mut counts: FxHashMap<Counts, f64> = [([0; 2], 1.0)].into_iter().collect();
    for _ in 0..pool.count {
        budget.spend(counts.len() * ways.len() * HASHED)?;
        let mut next = FxHashMap::default();
        for (so_far, chance) in counts {
            for ([exploded, ended], way) in &ways {
                *next.entry([so_far[0] + exploded, so_far[1] + ended]).or_default() += chance * way;
            }
        }
        counts = next;
    }
    Ok(([bounded(&exploding), bounded(&ending)], counts))
}

/// What one step through a hash map costs.
const HASHED: usize = 20;

/// Deals the dice in rising order, telling `tally` how many of each value are kept.
fn deal<T: Clone + Eq + std::hash::Hash>(
    pool: &Pool,
    budget: &mut Budget,
    start: T,
    tally: impl Fn(&T, i64, usize) -> T,
) -> Outcome<FxHashMap<T, f64>> {
    let (sorts, counts) = sorts(pool, budget)?;
    let mut steps: Vec<(i64, usize, f64)> = Vec::new();
    for (sort, dice) in sorts.iter().enumerate() {
        // The chance of a value, given that the die is not lower.
        let mut not_lower = 0.0;
        for (&die, &chance) in dice.iter().rev() {
            not_lower += chance;
            steps.push((die, sort, if not_lower > 0.0 { chance / not_lower } else { 1.0 }));
        }
    }
    steps.sort_by_key(|&(die, sort, _)| (die, sort));

    // A state: the dice left, how many are still to be passed over, and how many to be kept after those.
    let mut states: FxHashMap<(Counts, usize, usize), FxHashMap<T, f64>> = FxHashMap::default();
    for (counts, chance) in counts {
        let kept = pool.kept(counts.iter().sum());
        states.entry((counts, kept.start, kept.len())).or_default().insert(start.clone(), chance);
    }
    for (die, sort, chance) in steps {
        let mut next: FxHashMap<_, FxHashMap<T, f64>> = FxHashMap::default();
        for ((left, skip, keep), tallies) in states {
            budget.spend((left[sort] + 1) * (tallies.len() + 2) * HASHED)?;
            for (dealt, ways) in binomial(left[sort], chance) {
                let kept = dealt.saturating_sub(skip).min(keep);
                let mut rest = left;
                rest[sort] -= dealt;
                let state = if kept == keep { ([0; 2], 0, 0) } else { (rest, skip.saturating_sub(dealt), keep - kept) };
                let into = next.entry(state).or_default();
                budget.spend(tallies.len() * kept * size_of::<T>().saturating_sub(8))?;
                for (so_far, before) in &tallies {
                    *into.entry(tally(so_far, die, kept)).or_default() += before * ways;
                }
            }
        }
        states = next;
    }
    Ok(states.into_values().next().unwrap_or_default())
}

/// The chance that so many of the dice show a value. In logarithms, as factorials overflow.
fn binomial(dice: usize, chance: f64) -> Vec<(usize, f64)> {
    if chance >= 1.0 {
        return vec![(dice, 1.0)];
    }
    let (hit, miss) = (chance.max(f64::MIN_POSITIVE).ln(), (-chance).ln_1p());
    let mut ways = 0.0;
    let term = |shown: usize| {
        if shown > 0 {
            ways += ((dice - shown + 1) as f64 / shown as f64).ln();
        }
        (shown, (ways + shown as f64 * hit + (dice - shown) as f64 * miss).exp())
    };
    (0..=dice).map(term).collect()
}

fn convolve(a: &Chances, b: &Chances, budget: &mut Budget) -> Outcome<Chances> {
    let ends = |dice: &Chances| Some((*dice.first_key_value()?.0, *dice.last_key_value()?.0));
    let (Some((a_low, a_high)), Some((b_low, b_high))) = (ends(a), ends(b)) else { return Ok(Chances::new()) };
    let (low, width, pairs) = (a_low + b_low, (a_high - a_low + b_high - b_low + 1) as usize, a.len() * b.len());
    if width > pairs {
        budget.spend(pairs * Budget::SLOW)?;
        let mut sums = Chances::new();
        for (x, first) in a {
            b.iter().for_each(|(y, second)| *sums.entry(x + y).or_default() += first * second);
        }
        return Ok(sums);
    }
    budget.spend(pairs + width * HASHED)?;
    let b: Vec<(usize, f64)> = b.iter().map(|(y, chance)| ((y - b_low) as usize, *chance)).collect();
    let mut sums: Vec<Option<f64>> = vec![None; width];
    for (x, first) in a {
        let sums = &mut sums[(x - a_low) as usize..];
        b.iter().for_each(|&(y, second)| *sums[y].get_or_insert(0.0) += first * second);
    }
    Ok((low..).zip(sums).filter_map(|(sum, chance)| Some((sum, chance?))).collect())
}

fn split(dice: &Chances, test: impl Fn(i64) -> bool) -> (Chances, Chances) {
    dice.iter().map(|(die, chance)| (*die, *chance)).partition(|(die, _)| test(*die))
}

fn mapped(dice: &Chances, f: impl Fn(i64) -> i64) -> Chances {
    let mut mapped = Chances::new();
    dice.iter().for_each(|(die, chance)| *mapped.entry(f(*die)).or_default() += chance);
    mapped
}

fn normalised(dice: &Chances) -> Chances {
    let all: f64 = dice.values().sum();
    dice.iter().map(|(die, chance)| (*die, chance / all)).collect()
}

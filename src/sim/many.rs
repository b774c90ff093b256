//! Many runs on all cores. Each has dice of its own and they are summed up in order, so threads change nothing.

use std::{
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

use super::{Ending, Plan, Rate, Summary, Trial};
use crate::{
    bundle::Loaded,
    engine::STACK,
    model::{Diagnostic, Location},
};

/// So many runs of a sweep are held at once, or those of one combination if they are more.
const HELD: u64 = 100_000;
/// A thread takes so many runs at a time, at least and at most.
const BATCH: (usize, usize) = (16, 1_024);
/// After so many runs of a batch, what they have needed is worked out once for all the rest.
const LESSONS: [usize; 4] = [1, 4, 16, 64];

/// Shared with whoever waits for the runs.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// How many runs have ended, of [`Plan::total`].
    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank {
    pub by: RankBy,
    pub lowest_first: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RankBy {
    /// Those of the first swept actor's side.
    Wins,
    /// The mean of the measure with this index.
    Measure(usize),
}

#[derive(Clone, Debug)]
pub struct Results {
    pub name: String,
    pub seed: u64,
    /// Of each combination.
    pub runs: u64,
    pub unit: String,
    pub measures: Vec<String>,
    /// The paths of the swept fields.
    pub swept: Vec<String>,
    pub ranking: Rank,
    /// The best first. Without a sweep there is one.
    pub variants: Vec<Variant>,
    /// Every run, unless there is a sweep.
    pub endings: Vec<Ending>,
    pub warnings: Vec<Diagnostic>,
}

/// What came of the runs of one combination.
#[derive(Clone, Debug)]
pub struct Variant {
    /// As [`Plan::trial`] takes it.
    pub index: usize,
    pub choices: Vec<String>,
    /// By side. Where there is only one, nobody wins and this is empty.
    pub wins: Vec<(String, Rate)>,
    /// The first swept actor's side.
    own_side: usize,
    pub draws: Rate,
    pub timed_out: Rate,
    /// `None` where every run left it blank.
    pub measures: Vec<Option<Summary>>,
    refused: Option<(u64, Box<Diagnostic>)>,
}

impl Variant {
    fn new(plan: &Plan, index: usize, start: &Trial, endings: &[Ending]) -> Self {
        let rate =
            |holds: &dyn Fn(&Ending) -> bool| Rate::new(endings.iter().filter(|it| holds(it)).count(), endings.len());
        let sides = start.sides().iter().enumerate().filter(|_| start.sides().len() > 1);
        let summary = |measure: usize| Summary::new(endings.iter().filter_map(|it| it.measures[measure]).collect());
        let refusals = endings.iter().filter_map(|ending| ending.refused.as_ref());
        Self {
            index,
            choices: plan.choices(index),
            wins: sides.map(|(side, name)| (name.clone(), rate(&|it| it.winner == Some(side)))).collect(),
            own_side: start.side_of(plan.sweep.first().map_or(0, |axis| axis.actor)),
            draws: rate(&|it| it.winner.is_none()),
            timed_out: rate(&|it| it.is_timed_out),
            measures: (0..plan.measures().count()).map(summary).collect(),
            refused: refusals.clone().next().map(|first| (refusals.count() as u64, first.clone())),
        }
    }

    /// The wins of the first swept actor's side.
    pub fn own_wins(&self) -> Option<&Rate> {
        self.wins.get(self.own_side).map(|(_, rate)| rate)
    }

    fn worth(&self, by: RankBy) -> Option<f64> {
        match by {
            RankBy::Wins => self.own_wins().map(|rate| rate.share),
            RankBy::Measure(measure) => self.measures.get(measure)?.as_ref().map(|summary| summary.mean),
        }
    }
}

impl Results {
    /// Equals keep the order of the sweep, and those without a value come last.
    pub fn rank(&mut self, rank: Rank) {
        let key = |it: &Variant| it.worth(rank.by).map_or(f64::INFINITY, |x| if rank.lowest_first { x } else { -x });
        self.variants.sort_by(|a, b| key(a).total_cmp(&key(b)).then(a.index.cmp(&b.index)));
        self.ranking = rank;
    }
}

/// Why runs stop short.
enum Halt {
    Cancelled,
    Fault(Diagnostic),
}

impl From<Diagnostic> for Halt {
    fn from(problem: Diagnostic) -> Self {
        Self::Fault(problem)
    }
}

/// The results of the items in their order, or the first one's failure, whichever thread comes upon one first.
fn in_order<T: Send>(count: usize, work: impl Fn(usize) -> Result<T, Halt> + Sync) -> Result<Vec<T>, Halt> {
    let mut slots: Vec<Option<T>> = (0..count).map(|_| None).collect();
    let fill = |(index, slot): (usize, &mut Option<T>)| work(index).map(|done| *slot = Some(done)).err();
    let failure = slots.par_iter_mut().enumerate().find_map_first(fill);
    failure.map_or_else(|| Ok(slots.into_iter().flatten().collect()), Err)
}

/// A sheet's cache is for one thread, so each works on a copy.
fn copy<T: Clone>(shared: &Mutex<T>) -> T {
    shared.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

fn run_all(start: &Trial, runs: usize, seed: u64, progress: &Progress) -> Result<Vec<Ending>, Halt> {
    let (shared, size) = (Mutex::new(start.clone()), (runs / 4 / rayon::current_num_threads()).clamp(BATCH.0, BATCH.1));
    let batch = |index: usize| run_batch(copy(&shared), index * size..runs.min((index + 1) * size), seed, progress);
    Ok(in_order(runs.div_ceil(size), batch)?.into_iter().flatten().collect())
}

/// One trial makes all the runs, and is put back to the start after each.
fn run_batch(mut start: Trial, runs: Range<usize>, seed: u64, progress: &Progress) -> Result<Vec<Ending>, Halt> {
    let (mut trial, mut endings) = (start.clone(), Vec::with_capacity(runs.len()));
    for run in runs {
        trial.restore(&start);
        if LESSONS.contains(&endings.len()) {
            trial.encounter.actors().iter().for_each(|actor| actor.state.warm());
            start = trial.clone();
        }
        trial.begin(seed, run as u64)?;
        endings.push(trial.finish(progress)?.ok_or(Halt::Cancelled)?);
        progress.done.fetch_add(1, Relaxed);
    }
    Ok(endings)
}

/// Threads to [`simulate`] on; without a number, one for each core.
pub fn pool(threads: Option<u16>) -> Loaded<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).stack_size(STACK).build();
    pool.map_err(|cause| Diagnostic::error(&Location::default(), format!("cannot start threads: {cause}")))
}

/// Makes so many runs of each combination, on the threads of the current pool. `None` if it is cancelled.
pub fn simulate(plan: &Plan, runs: u64, seed: u64, progress: &Progress) -> Loaded<Option<Results>> {
    let total = plan.total(runs)?;
    let (shared, count, at_once) = (Mutex::new(plan.clone()), plan.variants(), (HELD / runs).max(1) as usize);
    let (mut variants, mut endings) = (Vec::<Variant>::new(), Vec::new());
    for first in (0..count).step_by(at_once) {
        let done = in_order(at_once.min(count - first), |offset| {
            let plan = copy(&shared);
            let start = plan.start(first + offset)?;
            let endings = run_all(&start, runs as usize, seed, progress)?;
            let variant = Variant::new(&plan, first + offset, &start, &endings);
            Ok((variant, if plan.sweep.is_empty() { endings } else { Vec::new() }))
        });
        match done {
            Ok(done) => {
                for (variant, own) in done {
                    variants.push(variant);
                    endings = own;
                }
            }
            Err(Halt::Cancelled) => return Ok(None),
            Err(Halt::Fault(problem)) => return Err(problem),
        }
    }
    let refusals = variants.iter().filter_map(|variant| variant.refused.as_ref());
    let hint = format!("a line was refused in {} of {total} runs", refusals.clone().map(|it| it.0).sum::<u64>());
    let mut results = Results {
        name: plan.name.clone(),
        seed,
        runs,
        unit: plan.unit().to_owned(),
        measures: plan.measures().map(str::to_owned).collect(),
        swept: plan.swept(),
        ranking: plan.rank,
        warnings: refusals.take(1).map(|(_, first)| Diagnostic::clone(first).hint(&hint)).collect(),
        variants,
        endings,
    };
    results.rank(plan.rank);
    Ok(Some(results))
}

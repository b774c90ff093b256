//! `simulate`: many runs of a scenario, summed up.

use std::{
    path::PathBuf,
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, json};

use super::{
    Options,
    output::{Failure, report, say},
};
use crate::{
    bundle::has_extension,
    export::write_results,
    model::{Diagnostic, Location, counted},
    sim::{self, Histogram, PERCENTILES, Plan, Progress, RankBy, Rate, Results, ScenarioFile, Summary, Variant},
};

const BAR: u32 = 40;
/// How many of a long sweep's best and worst are printed.
const SHOWN: (usize, usize) = (20, 5);

#[derive(clap::Args)]
pub struct SimulateArguments {
    /// A scenario's file, or TEMPLATE/NAME for one of a template's own
    scenario: PathBuf,
    /// How many runs; in a sweep, of each combination
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// How many threads; one for each core unless given
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Write every run, or every combination of a sweep, to a .csv
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Rank a sweep by `wins`, `time` or a measure
    #[arg(long, value_name = "MEASURE")]
    rank_by: Option<String>,
    /// Print what happens in this one run; in a sweep, of its first combination
    #[arg(long, value_name = "RUN", conflicts_with_all = ["runs", "output"], value_parser = clap::value_parser!(u64).range(1..))]
    log: Option<u64>,
}

pub fn simulate(arguments: &SimulateArguments, options: Options) -> Result<(), Failure> {
    let is_csv = |path: &&PathBuf| has_extension(path, "csv");
    if let Some(path) = arguments.output.as_ref().filter(|path| !is_csv(path)) {
        let error = Diagnostic::error(&Location::file(path.display()), "results are written only as CSV");
        return Err(error.hint("end the name with .csv").into());
    }
    let mut plan = Plan::new(&ScenarioFile::open(&arguments.scenario)?)?;
    plan.warnings.iter().for_each(report);
    if let Some(word) = &arguments.rank_by {
        plan.rank.by = plan.rank_by(word)?;
    }
    let seed = options.seed.or(plan.seed).unwrap_or_else(|| rand::random::<u32>().into());
    if let Some(run) = arguments.log {
        return log(&plan, seed, run - 1, options);
    }
    let runs = arguments.runs.unwrap_or(plan.runs);
    let Some(results) = run(plan, runs, seed, arguments.threads)? else { return Ok(()) };
    results.warnings.iter().for_each(report);
    // What took long to work out is printed even if the file cannot be written.
    let written = arguments.output.iter().try_for_each(|path| write_results(&results, path));
    let printed = if options.json { say(results_json(&results)) } else { print(&results) };
    written.map_err(Failure::from).and(printed)
}

/// The bar is drawn only on a terminal.
fn run(plan: Plan, runs: u64, seed: u64, threads: Option<u16>) -> Result<Option<Results>, Diagnostic> {
    let (bar, progress) = (ProgressBar::new(plan.total(runs)?), &Progress::default());
    ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} left")
        .into_iter()
        .for_each(|it| bar.set_style(it));
    let pool = sim::pool(threads)?;
    let (running, stopped) = mpsc::channel::<()>();
    let results = std::thread::scope(|scope| {
        let bar = &bar;
        scope.spawn(move || {
            while stopped.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position(progress.done());
            }
        });
        let _until_done = running;
        pool.install(move || sim::simulate(&plan, runs, seed, progress))
    });
    bar.finish_and_clear();
    results.map_err(|problem| Diagnostic { message: format!("with seed {seed}, {}", problem.message), ..problem })
}

fn log(plan: &Plan, seed: u64, run: u64, options: Options) -> Result<(), Failure> {
    let mut trial = plan.trial(0, seed, run)?;
    trial.encounter.keep_log(true);
    loop {
        let stepped = trial.step();
        for entry in trial.encounter.take_log() {
            match options.json {
                true => {
                    say(json!({"time": entry.time.to_f64(), "actor": entry.actor, "text": entry.message.to_string()}))?
                }
                false => say(format!("{:>6}  {}", entry.time.to_string(), entry.message))?,
            }
        }
        stepped?;
        let Some(ending) = trial.ending() else { continue };
        let (winner, measures) =
            (ending.winner.map(|side| &trial.sides()[side]), plan.measures().zip(&ending.measures));
        if options.json {
            let measures: Map<_, _> = measures.map(|(name, number)| (name.to_owned(), json!(number))).collect();
            return say(
                json!({"seed": seed, "winner": winner, "timed_out": ending.is_timed_out, "measures": measures}),
            );
        }
        let outcome = winner.map_or("it ends".to_owned(), |side| format!("{side} wins"));
        say(format!("\nRun {} of seed {seed}: {outcome}", run + 1))?;
        return table(
            measures.map(|(name, number)| vec![name.to_owned(), number.map(short).unwrap_or_default()]).collect(),
        );
    }
}

fn results_json(results: &Results) -> serde_json::Value {
    let variant = |variant: &Variant| {
        let choices: Map<_, _> =
            results.swept.iter().cloned().zip(variant.choices.iter().map(|it| json!(it))).collect();
        let wins: Map<_, _> = variant.wins.iter().map(|(side, rate)| (side.clone(), json!(rate))).collect();
        let measures: Map<_, _> =
            results.measures.iter().cloned().zip(variant.measures.iter().map(|it| json!(it))).collect();
        let draws = Some(variant.draws).filter(|_| !wins.is_empty());
        json!({"choices": choices, "wins": wins, "draws": draws, "timed_out": variant.timed_out, "measures": measures})
    };
    let variants: Vec<_> = results.variants.iter().map(variant).collect();
    json!({"name": results.name, "seed": results.seed, "runs": results.runs, "unit": results.unit, "results": variants})
}

/// Two decimals, or as many as a small number needs to show three digits.
fn short(number: f64) -> String {
    let places = (2.0 - number.abs().log10().floor()).clamp(2.0, 8.0) as usize;
    let text = format!("{:.places$}", number + 0.0);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn rate_cells(rate: &Rate) -> [String; 2] {
    [format!("{:.1}%", rate.share * 100.0), format!("{:.1} to {:.1}%", rate.low * 100.0, rate.high * 100.0)]
}

fn mean_cell(summary: Option<&Summary>) -> String {
    match summary {
        Some(Summary { mean, interval: Some((_, high)), .. }) => format!("{} ± {}", short(*mean), short(high - mean)),
        Some(summary) => short(summary.mean),
        None => "(blank)".to_owned(),
    }
}

fn table(rows: Vec<Vec<String>>) -> Result<(), Failure> {
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0);
    rows.iter().try_for_each(|row| {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}  ", width(column)));
        say(cells.collect::<String>().trim_end())
    })
}

fn print(results: &Results) -> Result<(), Failure> {
    let (runs, count) = (counted(results.runs as usize, "run"), results.variants.len());
    let each =
        if results.swept.is_empty() { String::new() } else { format!(" of each of {}", counted(count, "combination")) };
    say(format!("{}: {runs}{each}, seed {}", results.name, results.seed))?;
    say(format!("Time is in {}s. Ranges and ± are of 95% confidence.\n", results.unit))?;
    match (&results.swept[..], &results.variants[..]) {
        ([], [only]) => print_summary(results, only),
        _ => print_ranking(results),
    }
}

fn print_summary(results: &Results, variant: &Variant) -> Result<(), Failure> {
    let wins = variant.wins.iter().map(|(side, rate)| (format!("{side} wins"), rate));
    let draws = variant.wins.first().map(|_| ("Nobody wins".to_owned(), &variant.draws));
    let rates = wins.chain(draws).chain([("Reaches the limit".to_owned(), &variant.timed_out)]);
    table(rates.map(|(what, rate)| [what].into_iter().chain(rate_cells(rate)).collect()).collect())?;
    say("")?;
    let measures = results.measures.iter().zip(&variant.measures);
    let percentiles = PERCENTILES.map(|percent| format!("{percent}%"));
    let heads =
        ["", "mean", "runs", "least"].map(str::to_owned).into_iter().chain(percentiles).chain(["most".to_owned()]);
    let row = |(name, summary): (&String, &Option<Summary>)| {
        let spread =
            summary.iter().flat_map(|it| [it.count as f64, it.min].into_iter().chain(it.percentiles).chain([it.max]));
        [name.clone(), mean_cell(summary.as_ref())].into_iter().chain(spread.map(short)).collect()
    };
    table([heads.collect()].into_iter().chain(measures.clone().map(row)).collect())?;
    for (name, summary) in measures.filter_map(|(name, it)| Some((name, it.as_ref().filter(|it| it.min < it.max)?))) {
        say(format!("\n{name}, from"))?;
        let Histogram { start, width, counts } = &summary.histogram;
        let most = u64::from(counts.iter().copied().max().unwrap_or(1));
        let bin = |(index, &count): (usize, &u32)| {
            let share = format!("{:5.1}%", f64::from(count) * 100.0 / summary.count as f64);
            let length = (u64::from(count) * u64::from(BAR)).div_ceil(most) as usize;
            vec![short(start + width * index as f64), share, "#".repeat(length)]
        };
        table(counts.iter().enumerate().map(bin).collect())?;
    }
    Ok(())
}

fn print_ranking(results: &Results) -> Result<(), Failure> {
    let has_wins = results.variants.iter().any(|variant| variant.own_wins().is_some());
    let wins = ["wins", ""].map(str::to_owned).into_iter().filter(|_| has_wins);
    let heads = [String::new()].into_iter().chain(results.swept.clone()).chain(wins).chain(results.measures.clone());
    let (mut rows, count) = (vec![heads.collect()], results.variants.len());
    let hidden = SHOWN.0..count.saturating_sub(SHOWN.1);
    for (rank, variant) in results.variants.iter().enumerate() {
        if hidden.contains(&rank) {
            rows.extend((rank == hidden.start).then(|| vec!["…".to_owned()]));
            continue;
        }
        let wins = variant.own_wins().map(rate_cells).unwrap_or_default().into_iter().filter(|_| has_wins);
        let means = variant.measures.iter().map(|summary| mean_cell(summary.as_ref()));
        rows.push(
            [(rank + 1).to_string()].into_iter().chain(variant.choices.clone()).chain(wins).chain(means).collect(),
        );
    }
    table(rows)?;
    let by = if let RankBy::Measure(measure) = results.ranking.by { &results.measures[measure] } else { "wins" };
    let more = if hidden.is_empty() { "" } else { " `-o FILE.csv` and `--json` list them all." };
    say(format!(
        "\nRanked by {by}, the {} first.{more}",
        if results.ranking.lowest_first { "lowest" } else { "highest" }
    ))
}

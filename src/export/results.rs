//! The results of many runs as a table.

use super::csv::{as_text, writer};
use crate::{
    formula::Num,
    sim::{Rate, Results, Summary},
};

fn number(number: Option<f64>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

pub(super) fn csv(results: &Results) -> csv::Result<Vec<u8>> {
    let mut writer = writer();
    let heads = |heads: &[&str]| heads.iter().map(|&head| head.to_owned()).collect::<Vec<_>>();
    if let ([], [only]) = (&results.swept[..], &results.variants[..]) {
        writer.write_record(
            [heads(&["run", "winner", "timed out"]), results.measures.clone()].concat().into_iter().map(as_text),
        )?;
        for (run, ending) in (1u64..).zip(&results.endings) {
            let winner = ending.winner.map(|side| as_text(only.wins[side].0.clone())).unwrap_or_default();
            let cells = [run.to_string(), winner, ending.is_timed_out.to_string()];
            writer.write_record(cells.into_iter().chain(ending.measures.iter().copied().map(number)))?;
        }
    } else {
        let of_measure = |name: &String| ["mean", "low", "high", "median"].map(|what| format!("{name} {what}"));
        let rates = heads(&["runs", "wins", "wins low", "wins high", "draws", "timed out"]);
        let measures = results.measures.iter().flat_map(of_measure).collect();
        writer.write_record(
            [heads(&["rank"]), results.swept.clone(), rates, measures].concat().into_iter().map(as_text),
        )?;
        for (rank, variant) in (1u64..).zip(&results.variants) {
            let choice =
                |choice: &String| if Num::parse(choice).is_some() { choice.clone() } else { as_text(choice.clone()) };
            let wins = variant
                .own_wins()
                .map_or([None; 4], |&Rate { share, low, high, .. }| [share, low, high, variant.draws.share].map(Some));
            let measured = |summary: &Option<Summary>| {
                summary.as_ref().map_or([None; 4], |it| {
                    [Some(it.mean), it.interval.map(|it| it.0), it.interval.map(|it| it.1), Some(it.percentiles[2])]
                })
            };
            let numbers = [Some(results.runs as f64)].into_iter().chain(wins).chain([Some(variant.timed_out.share)]);
            let numbers = numbers.chain(variant.measures.iter().flat_map(measured)).map(number);
            writer.write_record(
                [rank.to_string()].into_iter().chain(variant.choices.iter().map(choice)).chain(numbers),
            )?;
        }
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

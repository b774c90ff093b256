//! `ironcalc-peer SPREADSHEET [ROW VALUE...]` times loading, or setting a cell of column A; then it reads B1.

use std::{env, error::Error, fs, time::Instant};

use ironcalc_base::Model;
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let start = Instant::now();
    let rows: Vec<Vec<Value>> = serde_json::from_slice(&fs::read(&arguments[0])?)?;
    let mut model = Model::new_empty("model", "en", "UTC", "en")?;
    for (row, cells) in (1..).zip(rows) {
        for (column, cell) in (1..).zip(cells) {
            match (cell.as_f64(), cell.as_str()) {
                (Some(number), _) => model.update_cell_with_number(0, row, column, number)?,
                (_, Some(formula)) => model.update_cell_with_formula(0, row, column, formula.to_owned())?,
                _ => {}
            }
        }
    }
    model.evaluate();
    let mut result = model.get_formatted_cell_value(0, 1, 2)?;
    let mut seconds = start.elapsed().as_secs_f64();

    if let [_, row, values @ ..] = &arguments[..] {
        let mut times = Vec::new();
        for value in values.iter().cycle().take(10) {
            let start = Instant::now();
            model.update_cell_with_number(0, row.parse()?, 1, value.parse()?)?;
            model.evaluate();
            let read = model.get_formatted_cell_value(0, 1, 2)?;
            times.push(start.elapsed().as_secs_f64());
            if times.len() == 1 {
                result = read;
            }
        }
        times.sort_by(f64::total_cmp);
        seconds = times[times.len() / 2];
    }
    println!("{}", json!({ "seconds": seconds, "result": result }));
    Ok(())
}

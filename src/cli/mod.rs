//! The subcommands. Results go to standard output, and problems to standard error.

mod check;
mod dice;
mod explain;
mod export;
mod forms;
mod import;
mod output;
mod print;
mod reference;
mod script;
mod serve;
mod simulate;
mod templates;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, Subcommand};
use output::{Failure, report};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{
    bundle::Character,
    document::Document,
    model::{Diagnostic, Location},
    play::Proposal,
};

/// A character-sheet and form builder. Without a subcommand, it opens the window.
///
/// Where FILE is a template's id, folder or .sheetpack, a blank character of it is used.
#[derive(Parser)]
#[command(name = "sheetwright", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Characters to open in the window
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args, Clone, Copy)]
struct Options {
    /// Print for programs
    #[arg(long, global = true)]
    json: bool,
    /// Make chance repeatable
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
}

impl Options {
    fn rng(self) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(self.seed.unwrap_or_else(rand::random))
    }
}

#[derive(Subcommand)]
enum Command {
    /// Make a new character
    New {
        /// A template's id, folder or .sheetpack
        template: PathBuf,
        /// A .json or a .sheet
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
        /// Fill it in at random
        #[arg(long)]
        random: bool,
    },
    /// Write a template and its unshipped bases as one file
    Pack {
        /// A template's id or folder
        template: PathBuf,
        /// A .sheetpack
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Put the templates of a .sheetpack among the user's
    Install {
        file: PathBuf,
        /// Replace other versions of them
        #[arg(long)]
        force: bool,
    },
    /// Report every problem in templates, libraries, skins, scenarios or characters, and run a template's tests
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Run console lines from SCRIPT or standard input; only `save` writes a file
    Run { file: PathBuf, script: Option<PathBuf> },
    /// Show why a value is what it is
    Explain {
        file: PathBuf,
        /// Such as `ac`, `hp.max` or `gear[ring].weight`
        path: String,
    },
    /// Print sheets to PDF or PNG, or write their values as CSV or Markdown
    Export(Box<export::ExportArguments>),
    /// Bring another program's file in, as characters or a library
    Import(import::ImportArguments),
    /// Roll a formula
    Roll {
        #[command(flatten)]
        formula: dice::FormulaArguments,
        #[arg(long, default_value_t = 1, value_name = "N")]
        times: u64,
    },
    /// Work out the exact odds of a formula
    Odds(dice::FormulaArguments),
    /// Run a scenario many times, and sum up what comes of it
    Simulate(simulate::SimulateArguments),
    /// Serve a sheet to MUD clients on this computer, by telnet with GMCP
    Serve(serve::ServeArguments),
    /// Print the JSON Schema of a kind of file
    Schema { name: crate::bundle::FileKind },
    /// Print the script with which a shell completes these commands
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder
    Manual { folder: PathBuf },
}

/// Exits with 0 when done, 1 when the input is at fault, and 2 on a wrong call.
pub(crate) fn run(open_window: fn(Vec<PathBuf>) -> Result<(), String>) -> ExitCode {
    let Arguments { command, files, options } = Arguments::parse();
    let result = match command {
        None => open_window(files).map_err(|cause| Diagnostic::error(&Location::default(), cause).into()),
        Some(Command::New { template, output, force, random }) => {
            new(&template, &output, force, random.then(|| options.rng()))
        }
        Some(Command::Pack { template, output, force }) => templates::pack(&template, &output, force),
        Some(Command::Install { file, force }) => templates::install(&file, force),
        Some(Command::Check { files }) => check::check(&files, options),
        Some(Command::Run { file, script }) => script::run(&file, script.as_deref(), options),
        Some(Command::Explain { file, path }) => explain::explain(&file, &path, options),
        Some(Command::Roll { formula, times }) => dice::roll(&formula, times, options),
        Some(Command::Export(arguments)) => export::export(&arguments),
        Some(Command::Import(arguments)) => import::import(&arguments, options),
        Some(Command::Simulate(arguments)) => simulate::simulate(&arguments, options),
        Some(Command::Serve(arguments)) => serve::serve(&arguments, options),
        Some(Command::Schema { name }) => output::say(format_args!("{:#}", name.schema())),
        Some(Command::Completions { shell }) => reference::completions(shell),
        Some(Command::Manual { folder }) => reference::manual(&folder),
        Some(Command::Odds(formula)) => dice::odds(&formula, options),
    };
    match result {
        Ok(()) | Err(Failure::OutputClosed) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::FAILURE,
        Err(Failure::Input(problem)) => {
            report(&problem);
            ExitCode::FAILURE
        }
    }
}

/// Opens a sheet, and reports what is wrong in its files without stopping for it.
fn open(file: &Path) -> Result<Document, Failure> {
    let document = Document::open(file)?;
    document.file_problems().for_each(report);
    Ok(document)
}

fn check_free(output: &Path, force: bool) -> Result<(), Failure> {
    if output.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && !force {
        let error = Diagnostic::error(&Location::file(output.display()), "the file exists already");
        return Err(error.hint("choose another name, or add --force to replace it").into());
    }
    Ok(())
}

fn new(template: &Path, output: &Path, force: bool, chance: Option<ChaCha8Rng>) -> Result<(), Failure> {
    if Character::is_file(template) && template.exists() {
        let error = Diagnostic::error(&Location::file(template.display()), "this is a file, not a template");
        return Err(error.hint("give a template's id or folder").into());
    }
    check_free(output, force)?;
    let mut document = open(template)?;
    if let Some(mut rng) = chance {
        let Proposal { edit, left, problems, .. } = Proposal::new(document.state(), &mut rng);
        problems.iter().for_each(report);
        if problems.iter().any(Diagnostic::is_error) {
            return Err(Failure::Reported);
        }
        let at = Location::file(output.display());
        document.apply(edit).map_err(|refusal| Diagnostic::error(&at, refusal.to_string()))?;
        let hint = "fill it in, or give the template guidance under `autofill`";
        left.into_iter().for_each(|left| report(&Diagnostic::warning(&at, left).hint(hint)));
    }
    Ok(document.save(output)?)
}

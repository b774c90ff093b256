//! `check`: every problem in templates, libraries, skins, scenarios and characters.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{
    Options,
    output::{Failure, report, say},
};
use crate::{
    bundle::{Character, Layer, Loaded, Reach, parse_json, read, read_file},
    console::{Console, split_lines},
    document::Document,
    engine::{Prop, State},
    import,
    layout::{Skin, check_presentation},
    model::{Diagnostic, Library, Location, counted},
    play::{Proposal, guidance_problems},
    sim::{Plan, Progress, ScenarioFile},
};

#[derive(Default)]
struct Findings {
    problems: Vec<Diagnostic>,
    tests_passed: usize,
    /// The paths of the choices that a character has yet to make.
    to_do: Vec<String>,
}

pub fn check(files: &[PathBuf], options: Options) -> Result<(), Failure> {
    let mut failed = false;
    for file in files {
        let mut findings = Findings::default();
        let stopped = findings.examine(file, options).err();
        let Findings { mut problems, tests_passed, to_do } = findings;
        problems.extend(stopped);
        problems.iter().for_each(report);
        let errors = problems.iter().filter(|problem| problem.is_error()).count();
        let warnings = problems.len() - errors;
        failed |= errors > 0;
        if options.json {
            let problems: Vec<_> = problems.iter().map(problem_json).collect();
            say(
                json!({ "file": file.display().to_string(), "errors": errors, "warnings": warnings, "tests_passed": tests_passed, "to_do": to_do, "problems": problems }),
            )?;
        } else {
            let found = if problems.is_empty() {
                "no problems".to_owned()
            } else {
                counted(errors, "error") + ", " + &counted(warnings, "warning")
            };
            let tests =
                if tests_passed > 0 { format!(", {} passed", counted(tests_passed, "test")) } else { String::new() };
            let to_do =
                if to_do.is_empty() { String::new() } else { format!("; still to choose: {}", to_do.join(", ")) };
            say(format!("{}: {found}{tests}{to_do}", file.display()))?;
        }
    }
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

/// What the sheet's own rules object to, as warnings about its file.
fn complaints(state: &State, file: &Path) -> Vec<Diagnostic> {
    let at = Location::file(file.display());
    let complaints = state.complaints().into_iter();
    complaints
        .map(|it| Diagnostic::warning(&at, format!("{}: {}", state.path(it.place, Prop::Value), it.message)))
        .collect()
}

fn problem_json(problem: &Diagnostic) -> serde_json::Value {
    let severity = if problem.is_error() { "error" } else { "warning" };
    json!({ "severity": severity, "at": problem.at.to_string(), "message": problem.message, "hint": problem.hint })
}

impl Findings {
    fn examine(&mut self, file: &Path, options: Options) -> Loaded<()> {
        if Skin::is_at(file) {
            return Skin::from_folder(file, &mut self.problems).map(drop);
        }
        if ScenarioFile::is_at(file) {
            return self.examine_scenario(ScenarioFile::open(file), options);
        }
        if import::is_conversion(file) {
            return import::check_conversion(file, &mut self.problems);
        }
        // One file of a template means something only with the others.
        let file = Layer::holding(file).unwrap_or(file);
        if Character::is_file(file) && self.examine_library(file)? {
            return Ok(());
        }
        let document = Document::open(file)?;
        self.problems.extend(document.file_problems().cloned().chain(document.cell_problems()));
        self.problems.extend(check_presentation(document.state()));
        // A blank sheet is bound to lack what is required.
        if let Some(path) = document.path() {
            self.problems.extend(guidance_problems(document.state()));
            self.problems.extend(complaints(document.state(), path));
        } else if !document.state().program().template.behaviour.autofill.is_null() {
            // Some faults in guidance show only when it is followed.
            let mut rng = Options { seed: options.seed.or(Some(0)), ..options }.rng();
            self.problems.extend(Proposal::new(document.state(), &mut rng).problems);
        }
        let open = document.state().choices().into_iter().filter(|choice| !choice.is_complete());
        self.to_do
            .extend(open.map(|choice| format!("{}.{}", document.state().path(choice.holder, Prop::Value), choice.id)));
        let template = &document.state().program().template;
        let Some(layer) = template.layers.last().filter(|_| document.path().is_none()) else { return Ok(()) };
        for test in layer.files_in("tests") {
            let reach = layer.folder().map_or(Reach::Nowhere, |folder| Reach::Within(folder.to_owned()));
            let mut document = Document::open_within(file, &reach)?;
            let mut console = Console::within(reach, options.seed.or(Some(0)));
            let (script, name) = (split_lines(&layer.files[test]), layer.file_name(test));
            match (1..)
                .zip(&script)
                .try_for_each(|(number, line)| console.numbered_line(&mut document, line, &name, number).map(drop))
            {
                Ok(()) => self.tests_passed += 1,
                Err(problem) => self.problems.push(problem),
            }
        }
        for (_, scenario) in ScenarioFile::of_layer(layer) {
            let stopped = self.examine_scenario(scenario, options).err();
            self.problems.extend(stopped);
        }
        Ok(())
    }

    /// Some faults show only in a run, so it makes one.
    fn examine_scenario(&mut self, file: Loaded<ScenarioFile>, options: Options) -> Loaded<()> {
        let mut plan = Plan::new(&file?)?;
        self.problems.append(&mut plan.warnings);
        let ending = plan.trial(0, options.seed.or(plan.seed).unwrap_or(0), 0)?.finish(&Progress::default())?;
        self.problems.extend(ending.and_then(|ending| ending.refused).map(|refusal| *refusal));
        Ok(())
    }

    /// A library outside any template has no fields to be checked against, so only its form is.
    fn examine_library(&mut self, file: &Path) -> Loaded<bool> {
        let mut warnings = Vec::new();
        let json = parse_json(&file.display().to_string(), &read_file(file)?, &mut warnings).unwrap_or_default();
        if json.get("template").is_some() || json.get("packages").or(json.get("rows")).is_none() {
            return Ok(false);
        }
        self.problems.append(&mut warnings);
        read::<Library>(&json, &mut self.problems).map(|_| true)
    }
}

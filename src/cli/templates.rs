//! `pack` and `install`: a template as one file.

use std::path::Path;

use super::{
    check_free, open,
    output::{Failure, say},
};
use crate::{
    bundle::{
        installed::{self, Namesakes},
        pack,
    },
    model::{Diagnostic, Location},
};

pub fn pack(template: &Path, output: &Path, force: bool) -> Result<(), Failure> {
    check_name(output)?;
    check_free(output, force)?;
    Ok(open(template)?.template().pack(output)?)
}

pub fn install(file: &Path, force: bool) -> Result<(), Failure> {
    check_name(file)?;
    let document = open(file)?;
    let layers = &document.template().layers;
    if let Some(folder) = installed::namesakes(layers)?.first().filter(|_| !force) {
        let problem = Diagnostic::error(&Location::file(folder.display()), "another version of it is installed here");
        return Err(problem.hint("add --force to replace it").into());
    }
    say(installed::install(layers, Namesakes::Replace)?.display())
}

fn check_name(file: &Path) -> Result<(), Failure> {
    let cause = format!("the name of a template in one file ends in .{}", pack::EXTENSION);
    if pack::is_named(file) { Ok(()) } else { Err(Diagnostic::error(&Location::file(file.display()), cause).into()) }
}

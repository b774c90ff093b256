//! `completions` and `manual`: the command line described for shells and for `man`.

use std::{fs, path::Path};

use clap::CommandFactory;
use clap_complete::Shell;

use super::{
    Arguments,
    output::{Failure, say},
};
use crate::model::{Diagnostic, Location};

pub fn completions(shell: Shell) -> Result<(), Failure> {
    // Into memory first: clap_complete panics if its reader goes away.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "sheetwright", &mut script);
    say(String::from_utf8_lossy(&script).trim_end())
}

pub fn manual(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(Arguments::command(), folder)).map_err(|cause| {
        let error = Diagnostic::error(&Location::file(folder.display()), format!("cannot write the pages: {cause}"));
        error.hint("give a folder that you may write in").into()
    })
}

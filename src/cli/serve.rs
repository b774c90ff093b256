//! `serve`: a sheet for MUD clients, until the program is stopped.

use std::{
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use super::{
    Options,
    output::{Failure, say},
};
use crate::serve::{News, Server, Terms, USUAL_PORT};

#[derive(clap::Args)]
pub struct ServeArguments {
    file: PathBuf,
    /// On 127.0.0.1; with 0, any that is free
    #[arg(long, default_value_t = USUAL_PORT, value_name = "N")]
    port: u16,
    /// The real time that one unit of the sheet's clock takes; 0 stops the clock
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pace: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("give a number, 0 or more")
}

pub fn serve(arguments: &ServeArguments, options: Options) -> Result<(), Failure> {
    let (mut document, owner) = (super::open(&arguments.file)?, thread::current());
    let terms = Terms { port: arguments.port, seed: options.seed, pace: arguments.pace, rests_alone: false };
    let mut server = Server::open(terms, move || owner.unpark())?;
    let address = server.address();
    match options.json {
        true => say(serde_json::json!({"host": address.ip(), "port": address.port()}))?,
        false => say(format_args!("Serving {} on {address}. Ctrl+C stops; nothing is saved.", document.title()))?,
    }
    loop {
        for news in server.tend(&mut document, Instant::now()) {
            if let (News::Client(words), false) = (news, options.json) {
                // The clients are served whether or not anyone still reads this.
                let _ = say(words);
            }
        }
        match server.next_beat() {
            Some(beat) => thread::park_timeout(beat.saturating_duration_since(Instant::now())),
            None => thread::park(),
        }
    }
}

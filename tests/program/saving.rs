//! The real program on a bad day: killed while it saves, out of room, and shut out of a folder.
#![cfg(unix)]

use std::{
    env, fs,
    io::{BufRead, BufReader, Write},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::PathBuf,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::support::{Desk, assert_has, skip};

const PROGRAM: &str = env!("CARGO_BIN_EXE_sheetwright");

/// `before` is a program that starts ours.
fn command(desk: &Desk, before: &[&str], arguments: &[&str]) -> Command {
    let all = [before, &[PROGRAM], arguments].concat();
    let mut command = Command::new(all[0]);
    command
        .args(&all[1..])
        .current_dir(desk.path(""))
        .env("XDG_DATA_HOME", desk.path("data"))
        .env("HOME", desk.path("home"));
    command
}

fn leftovers(desk: &Desk, folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(desk.path(folder)).unwrap().map(|entry| entry.unwrap());
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(".saving-"))
        .map(|entry| entry.path())
        .collect()
}

/// `KILLS=500` kills more often; `--nocapture` shows where they landed.
#[test]
fn a_file_is_whole_wherever_its_save_is_killed() {
    let kills: u32 = env::var("KILLS").map_or(30, |count| count.parse().unwrap());
    let (desk, mut rng) = (Desk::new(), ChaCha8Rng::seed_from_u64(7));
    let story = "All work and no play. ".repeat(1000);
    desk.character("hero.json", json!({"might": 0, "story": story}));
    desk.write("first.txt", "save\nsave hero.sheet");
    assert!(command(&desk, &[], &["run", "hero.json", "first.txt"]).status().unwrap().success());
    let (mut in_save, mut in_write, mut tries) = (0, 0, 0);
    while in_save < kills {
        tries += 1;
        assert!(tries < 20 * kills, "only {in_save} kills landed inside a save");
        let file = ["hero.json", "hero.sheet"][tries as usize % 2];
        let mut child =
            command(&desk, &[], &["run", file]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, mut output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        let mut tell = |lines: &str| input.write_all(lines.as_bytes()).unwrap();

        // One save that is left to end tells what the file is before, and how long a save takes.
        tell(&format!("set might {tries}\nget 'begun'\nsave\nget 'ended'\n"));
        assert_eq!(output.next().unwrap().unwrap(), "begun");
        let start = Instant::now();
        assert_eq!(output.next().unwrap().unwrap(), "ended");
        let (old, length) = (fs::read(desk.path(file)).unwrap(), start.elapsed());

        tell(&format!("set might -{tries}\nget 'begun'\nsave\nget 'ended'\n"));
        assert_eq!(output.next().unwrap().unwrap(), "begun");
        // Some are aimed at the moment at which the new file is written, and the rest fall anywhere.
        let (start, is_aimed) = (Instant::now(), rng.random_bool(0.3));
        while is_aimed && leftovers(&desk, "").is_empty() && start.elapsed() < 2 * length {}
        std::thread::sleep(if is_aimed { Duration::ZERO } else { length.mul_f64(rng.random()) });
        child.kill().unwrap();
        child.wait().unwrap();
        in_save += u32::from(output.next().is_none());
        in_write += leftovers(&desk, "").into_iter().map(|file| fs::remove_file(file).unwrap()).count();

        if fs::read(desk.path(file)).unwrap() != old {
            desk.write("check.txt", format!("expect might == -{tries}\nget story"));
            let found = command(&desk, &[], &["run", file, "check.txt"]).output().unwrap();
            assert!(
                found.status.success() && found.stdout.starts_with(story.trim().as_bytes()),
                "{file} is neither old nor new"
            );
        }
    }
    println!("{tries} kills: {in_save} inside a save, {in_write} of those between its temporary file and the rename");
}

/// Tries to save another value, which must fail and change nothing. Returns the complaint.
fn failed_save(desk: &Desk, before: &[&str], file: &str) -> String {
    let old = fs::read(desk.path(file)).unwrap();
    desk.write("lines.txt", format!("set story {}\nsave", "Long. ".repeat(5000)));
    let output = command(desk, before, &["run", file, "lines.txt"]).output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{complaint}");
    assert_eq!(fs::read(desk.path(file)).unwrap(), old);
    complaint
}

#[test]
fn a_write_that_runs_out_of_room_halfway_leaves_the_old_file() {
    let desk = Desk::new();
    desk.character("hero.json", json!({"might": 3}));
    let complaint = failed_save(&desk, &["sh", "-c", r#"trap '' XFSZ; ulimit -f 8; exec "$@""#, "sh"], "hero.json");
    assert_has(&complaint, &["hero.json", "the disk takes no file this large"]);
    assert!(leftovers(&desk, "").is_empty());
}

#[test]
fn a_read_only_folder_is_reported() {
    let desk = Desk::new();
    desk.write("shut/hero.json", r#"{"template": "../game"}"#);
    // Root may write anywhere, until it gives up that capability.
    let is_root = fs::metadata(desk.path("shut")).unwrap().uid() == 0;
    let before: &[&str] =
        if is_root { &["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] } else { &[] };
    if !command(&desk, before, &["--version"]).output().is_ok_and(|output| output.status.success()) {
        return skip("root cannot give up its capabilities here (setpriv, in util-linux)");
    }
    let allow = |mode| fs::set_permissions(desk.path("shut"), fs::Permissions::from_mode(mode)).unwrap();
    allow(0o555);
    assert_has(&failed_save(&desk, before, "shut/hero.json"), &["permission is denied", "choose another"]);
    allow(0o755);
}

#[test]
fn without_its_template_a_character_is_saved_but_the_run_fails() {
    let desk = Desk::new();
    desk.write("hero.json", r#"{"template": "./gone", "values": {"might": 1, "gear": [{"entry": "rope"}]}}"#);
    desk.write("lines.txt", "set might 2\nsave out.json");
    assert_has(&desk.complaints(&["run", "hero.json", "lines.txt"], 1), &["there is no template at"]);
    let saved: serde_json::Value = serde_json::from_slice(&fs::read(desk.path("out.json")).unwrap()).unwrap();
    assert_eq!(saved, json!({"format": 1, "template": "./gone", "values": {"might": 2, "gear": [{"entry": "rope"}]}}));
}

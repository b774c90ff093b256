//! A scratch folder to export in, and the outside programs that read PDFs.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Ends a test early where poppler or qpdf is not installed. Under CI that is a failure.
macro_rules! need_pdf_tools {
    () => {
        if !$crate::support::has_pdf_tools() {
            return;
        }
    };
}
pub(crate) use need_pdf_tools;

pub fn has_pdf_tools() -> bool {
    let tools = ["pdftotext", "pdffonts", "pdfinfo", "pdfimages", "qpdf"];
    let Some(missing) = tools.into_iter().find(|tool| Command::new(tool).arg("-v").output().is_err()) else {
        return true;
    };
    skip(&format!("{missing} is not installed (poppler-utils, qpdf)"));
    false
}

/// Says why a test cannot run. Under CI that is a failure.
pub fn skip(why: &str) {
    assert!(env::var_os("CI").is_none(), "{why}, and CI must not skip this test");
    // Straight to the stream, because the test harness hides what `eprintln!` writes.
    std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: {why}\n").as_bytes()).unwrap();
}

/// A folder with the template `every-kind` in `game/`.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        let template = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/program/every-kind");
        for file in ["template.json", "structure.json", "rules.json", "libraries/callings.json"] {
            desk.write(&format!("game/{file}"), fs::read(template.join(file)).unwrap());
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn character(&self, file: &str, values: Value) {
        self.write(file, json!({"format": 1, "template": "./game", "values": values}).to_string());
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sheetwright"));
        // Earlier versions of what is saved must not pile up in the real data folder.
        command.env("XDG_DATA_HOME", self.path(".data")).args(arguments).current_dir(self.0.path());
        command
    }

    /// Runs a command that must end with this status, and gives what it wrote to standard error.
    pub fn complaints(&self, arguments: &[&str], status: i32) -> String {
        let output = self.run(arguments);
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{errors}");
        errors
    }

    /// What a command that must succeed writes to standard output.
    pub fn printed(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json_lines(&self, arguments: &[&str]) -> Vec<Value> {
        self.printed(arguments).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Exports to a PDF that must pass `qpdf --check`.
    pub fn export(&self, arguments: &[&str]) -> Pdf {
        let warnings = self.complaints(&[&["export", "-o", "out.pdf"], arguments].concat(), 0);
        let pdf = Pdf { path: self.path("out.pdf"), warnings };
        pdf.read("qpdf", &["--check"], &[]);
        pdf
    }

    pub fn print(&self, values: Value) -> Pdf {
        self.character("hero.json", values);
        self.export(&["hero.json"])
    }
}

pub struct Pdf {
    pub path: PathBuf,
    pub warnings: String,
}

/// A word and its box, as `pdftotext -bbox` finds it.
#[derive(Debug)]
pub struct Word {
    pub text: String,
    pub page: usize,
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Pdf {
    pub fn read(&self, tool: &str, before: &[&str], after: &[&str]) -> String {
        let output = Command::new(tool).args(before).arg(&self.path).args(after).output().unwrap();
        let complaints = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaints.is_empty(), "{tool}: {complaints}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// The text of each page, with single spaces, and without the direction marks that poppler adds.
    pub fn pages(&self) -> Vec<String> {
        let text = self.read("pdftotext", &["-enc", "UTF-8"], &["-"]).replace(['\u{202a}', '\u{202b}', '\u{202c}'], "");
        text.split_terminator('\u{c}').map(|page| page.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }

    pub fn text(&self) -> String {
        self.pages().join("\n")
    }

    pub fn words(&self) -> Vec<Word> {
        let html = self.read("pdftotext", &["-bbox", "-enc", "UTF-8"], &["-"]);
        let word = |page: usize, line: &str| {
            let (attributes, text) = line.trim().strip_prefix("<word ")?.strip_suffix("</word>")?.split_once('>')?;
            let numbers: Vec<f32> = attributes.split('"').filter_map(|part| part.parse().ok()).collect();
            let [left, top, right, bottom] = numbers[..] else { return None };
            Some(Word { text: text.into(), page, left, top, right, bottom })
        };
        html.split("<page ")
            .enumerate()
            .flat_map(|(page, html)| html.lines().filter_map(move |line| word(page, line)))
            .collect()
    }

    /// Every word is inside the margins, and no two are on top of each other.
    pub fn assert_tidy(&self, (width, height): (f32, f32)) {
        let words = self.words();
        for page in words.chunk_by(|a, b| a.page == b.page) {
            for (index, word) in page.iter().enumerate() {
                let is_inside =
                    word.left >= 28.0 && word.right <= width - 28.0 && word.top >= 20.0 && word.bottom <= height - 20.0;
                assert!(is_inside, "{word:?} is in the margin");
                // A word's box is its font's, which is taller than its letters.
                let core = |word: &Word| (word.top * 0.75 + word.bottom * 0.25, word.top * 0.25 + word.bottom * 0.75);
                let covers = |other: &&Word| {
                    word.left + 0.5 < other.right
                        && other.left + 0.5 < word.right
                        && core(word).0 < core(other).1
                        && core(other).0 < core(word).1
                };
                if let Some(other) = page[..index].iter().find(covers) {
                    panic!("{word:?} overlaps {other:?}");
                }
            }
        }
    }
}

pub const PAPERS: [(&str, (f32, f32)); 2] = [("letter", (612.0, 792.0)), ("a4", (595.276, 841.89))];

#[track_caller]
pub fn assert_has(text: &str, wanted: &[&str]) {
    for wanted in wanted {
        assert!(text.contains(wanted), "`{wanted}` is not in:\n{text}");
    }
}

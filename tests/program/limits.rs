//! Past each limit comes a refusal that names it, from a program that may take 1 GiB.

use std::{fs, io::Write, process::Command};

use serde_json::{Map, Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    sample_form::{bytes_of, sample_form},
    support::{Desk, assert_has, skip},
};

const MIB: usize = 1 << 20;

/// All that the program prints. `ulimit -d` counts writable memory, and not the addresses that an allocator reserves.
fn capped(desk: &Desk, arguments: &[&str]) -> String {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -d 1048576 && exec "$@" 2>&1"#, "sh", env!("CARGO_BIN_EXE_sheetwright")]);
    let output = command.args(arguments).current_dir(desk.path("")).env("HOME", desk.path("")).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}: {printed}", output.status);
    printed
}

#[track_caller]
fn assert_refused(desk: &Desk, arguments: &[&str], cause: &str) {
    if cfg!(target_os = "linux") {
        assert_has(&capped(desk, arguments), &["error", cause]);
    } else {
        skip("only Linux caps a program's memory");
    }
}

/// A character with the list `g`, the summary `x`, and `big`, a text of half a MiB.
#[derive(Default)]
struct Trial {
    fields: Vec<Value>,
    columns: Vec<Value>,
    formulas: Map<String, Value>,
    modifiers: Vec<Value>,
    library: Option<Value>,
    steps: Vec<Value>,
    rows: usize,
}

impl Trial {
    fn summary(mut self, id: &str, formula: &str) -> Self {
        self.fields.push(json!({"id": id, "kind": "summary", "tags": [id.trim_start_matches(['a', 'b'])]}));
        self.formulas.insert(id.to_owned(), formula.into());
        self
    }

    /// `a1` to `a60`, in each of which `$` is the number of the one before.
    fn chain(self, first: &str, next: &str) -> Self {
        let link =
            |trial: Self, at: usize| trial.summary(&format!("an{at}"), &next.replace('$', &format!("n{}", at - 1)));
        (1..=60).fold(self.summary("an0", first), link)
    }

    #[track_caller]
    fn refuses(mut self, line: &str, cause: &str) {
        let desk = Desk::new();
        self.fields.extend([
            json!({"id": "g", "kind": "list", "columns": self.columns}),
            json!({"id": "x", "kind": "summary"}),
            json!({"id": "big", "type": "text", "default": "a".repeat(MIB / 2)}),
        ]);
        for (file, json) in [
            ("t/template.json", json!({})),
            ("t/structure.json", json!({"fields": self.fields})),
            ("t/rules.json", json!({"formulas": self.formulas, "modifiers": self.modifiers})),
            ("t/behaviour.json", json!({"actions": [{"id": "go", "steps": self.steps}]})),
            ("t/libraries/a.json", self.library.unwrap_or(json!({}))),
            ("a.json", json!({"template": "./t", "values": {"g": vec![json!({}); self.rows]}})),
        ] {
            desk.write(file, json.to_string());
        }
        desk.write("script.txt", line);
        assert_refused(&desk, &["run", "a.json", "script.txt"], cause);
    }
}

fn trial() -> Trial {
    Trial::default()
}

fn many(count: usize, each: impl Fn(usize) -> Value) -> Vec<Value> {
    (0..count).map(each).collect()
}

fn zip(desk: &Desk, name: &str, entries: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(fs::File::create(desk.path(name)).unwrap());
    for (file, bytes) in entries {
        let method = if bytes.is_empty() { zip::CompressionMethod::Stored } else { zip::CompressionMethod::Deflated };
        zip.start_file(file, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap();
    fs::read(desk.path(name)).unwrap()
}

#[test]
fn files_and_zips_that_are_too_large() {
    let desk = Desk::new();
    let hollow = |name, size: usize| fs::File::create(desk.path(name)).unwrap().set_len(size as u64).unwrap();
    hollow("huge.sheet", 4096 * MIB);
    assert_refused(&desk, &["check", "huge.sheet"], "larger than 512 MiB");
    hollow("large.json", 129 * MIB);
    assert_refused(&desk, &["run", "large.json"], "more than 128 MiB of JSON");
    hollow("game/libraries/huge.json", 600 * MIB);
    assert_refused(&desk, &["check", "game"], "more than 512 MiB");

    zip(&desk, "many.sheet", (0..10_001).map(|number| (format!("media/{number}"), Vec::new())));
    assert_refused(&desk, &["run", "many.sheet"], "more than 10000 files");
    let mut bytes = zip(&desk, "a.sheet", [("content.json".to_owned(), vec![b' '; MIB])]);
    let listed = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    for (claim, cause) in [(3 << 30, "more than 512 MiB"), (10_u32, "cannot be unpacked")] {
        for size in [22, listed + 24] {
            bytes[size..size + 4].copy_from_slice(&claim.to_le_bytes());
        }
        desk.write("a.sheet", &bytes);
        assert_refused(&desk, &["check", "a.sheet"], cause);
    }
}

#[test]
fn json_that_is_too_deep_or_too_dense() {
    let desk = Desk::new();
    for depth in [130, 100_000] {
        desk.write("a.json", format!(r#"{{"template": {}{}}}"#, "[".repeat(depth), "]".repeat(depth)));
        assert_refused(&desk, &["check", "a.json"], "nest");
    }
    let (open, close) = (r#"{"children": ["#.repeat(70), "]}".repeat(70));
    desk.write("game/layouts/a.json", open + &close);
    assert_refused(&desk, &["check", "game"], "nests more than 128 levels");
    fs::remove_file(desk.path("game/layouts/a.json")).unwrap();
    for name in ["a", "b"] {
        desk.write(&format!("game/libraries/{name}.json"), format!(r#"{{"x": [{}0]}}"#, "0,".repeat(2_600_000)));
    }
    assert_refused(&desk, &["check", "game"], "more than 5000000 JSON values");
}

#[test]
fn pictures_that_claim_too_many_pixels() {
    let desk = Desk::new();
    desk.write("ink/skin.json", r#"{"styles": {"page": {"image": "a.bmp"}}}"#);
    image::RgbImage::new(1, 1).save(desk.path("ink/a.bmp")).unwrap();
    let mut bytes = fs::read(desk.path("ink/a.bmp")).unwrap();
    for size in [[20_000_u32, 1], [16_000, 16_000]] {
        bytes[18..26].copy_from_slice(size.map(u32::to_le_bytes).as_flattened());
        desk.write("ink/a.bmp", &bytes);
        assert_refused(&desk, &["check", "ink"], "16384 pixels a side");
    }
}

#[test]
fn templates_that_extend_without_end() {
    let desk = Desk::new();
    for number in 0..40 {
        desk.write(&format!("t{number}/template.json"), json!({"extends": format!("../t{}", number + 1)}).to_string());
    }
    assert_refused(&desk, &["check", "t0"], "more than 32 templates");
    desk.write("t2/template.json", r#"{"extends": "../t0"}"#);
    assert_refused(&desk, &["check", "t0"], "in a loop");
}

#[test]
fn packages_and_tags_that_multiply() {
    let with = |packages| {
        let fields = vec![json!({"id": "p", "kind": "package"})];
        Trial { fields, library: Some(json!({"packages": packages})), ..trial() }
    };
    let includes = |id: usize, other: usize| json!({"id": format!("p{id}"), "includes": [format!("p{other}")]});
    with(many(3000, |id| includes(id, id + 1))).refuses("", "includes more than 200");
    let mut star = many(3000, |id| includes(id + 1, 0));
    star.push(json!({"id": "p0", "modifiers": vec![json!({"target": "x", "value": 1}); 3000]}));
    with(star).refuses("", "more than 16 MiB");
    let fields = many(3000, |id| json!({"id": format!("f{id}"), "tags": ["t"]}));
    Trial { fields, ..trial() }.summary("y", &["sum(@t)"; 5000].join("+")).refuses("", "more than 16 MiB");
}

#[test]
fn rows_that_multiply() {
    const CELLS: &str = "more than 15000000 cells";
    let rules = vec![json!({"source": "g", "target": "x", "value": 1}); 4000];
    Trial { modifiers: rules.clone(), rows: 4000, ..trial() }.refuses("", CELLS);
    let library = Some(json!({"rows": {"g": [{"id": "pack", "rows": vec![json!({}); 4000]}]}}));
    Trial { modifiers: rules, library, ..trial() }.refuses("add g pack", CELLS);
    Trial { columns: many(4000, |id| json!({"id": format!("c{id}")})), rows: 4000, ..trial() }.refuses("", CELLS);
    Trial { rows: 250_001, ..trial() }.refuses("", "at most 250000 rows");
    let library = Some(json!({"rows": {"g": [{"id": "box", "rows": [{"entry": "box"}]}]}}));
    Trial { library, ..trial() }.refuses("add g box", "nest at most 50 deep");

    let before = |id: usize| if id == 0 { "g".to_owned() } else { format!("f{}", id - 1) };
    let fields = many(40, |id| json!({"id": format!("f{id}"), "kind": "list", "from": before(id)}));
    Trial { fields, ..trial() }.refuses("", "more than 32 lists");
    let fields = many(40, |id| json!({"id": format!("f{id}"), "kind": "alias", "of": before(id)}));
    Trial { fields, ..trial() }.refuses("", "more than 32 aliases");
}

#[test]
fn formulas_that_are_too_long_or_do_too_much() {
    trial().summary("y", &"1+".repeat(MIB)).refuses("", "longer than a million letters");
    trial().summary("y", &"(".repeat(10_000)).refuses("", "nests too deeply");
    Trial { rows: 4000, ..trial() }.refuses("get sum(g, any(g, true))", "more than 10000000 steps");
    let copies = format!("get min({})", ["big & 1"; 4000].join(", "));
    trial().refuses(&copies, "more than 10000000 steps");
    let mut column = Trial { columns: vec![json!({"id": "c", "kind": "summary"})], rows: 4000, ..trial() };
    column.formulas.insert("g.c".into(), "big & 1".into());
    column.refuses("get count(g, c)", "more than 256 MiB");
    trial().refuses(&format!("join Bo\n{}get 1", "as Bo: ".repeat(10_000)), "nest at most 16 deep");
}

#[test]
fn values_that_double_down_a_chain() {
    trial().chain("'a'", "a$ & a$").refuses("get an60", "longer than a million letters");
    Trial { rows: 4000, ..trial() }.refuses("get text(g.name, big)", "longer than a million letters");
    trial().chain("1d6", "a$ + a$").refuses("get an60", "has grown too large");
    trial().chain("1d6", "abs(abs(abs(a$)))").refuses("get an60", "has grown too large");
    trial().refuses("get if(1d2 = 1, big, big)", "has grown too large");
    let twins = |trial: Trial, at: usize| trial.summary(&format!("bn{at}"), &format!("an{at}"));
    (0..60).fold(trial().chain("1", "@$"), twins).refuses("get '' & an60", "lists nest at most 16 deep");
}

#[test]
fn dice_and_odds_that_are_too_many() {
    trial().refuses("roll 10001d6", "from 0 to 10000");
    trial().refuses("roll 1d1000000001", "1000000000 sides");
    trial().refuses("roll 10000d1000000r<1000000", "throws");
    trial().refuses("odds 10000d1000000", "too many outcomes");
    trial().refuses("odds let(r, 1d10000, (r & big))", "too many outcomes");
}

#[test]
fn actions_that_do_not_end_or_say_too_much() {
    let go = |step: Value, cause| Trial { steps: vec![step], ..trial() }.refuses("do go", cause);
    go(json!({"do": "go"}), "does not come to an end");
    go(json!({"repeat": 1_000_000_000, "steps": [{"say": "a"}]}), "does not come to an end");
    go(json!({"repeat": 4000, "steps": [{"say": "{big}"}]}), "more than 128 MiB");
    go(json!({"say": "{big}".repeat(4000)}), "longer than a million letters");
}

#[test]
fn a_long_list_is_inside_the_limits() {
    let desk = Desk::new();
    desk.write("t/template.json", "{}");
    desk.write(
        "t/structure.json",
        r#"{"fields": [{"id": "g", "kind": "list", "columns": [{"id": "w", "default": 2}]}]}"#,
    );
    desk.write("a.json", json!({"template": "./t", "values": {"g": vec![json!({}); 100_000]}}).to_string());
    desk.write("script.txt", "add g {}\nget sum(g.w)\nget join(g, w, '')");
    assert_eq!(desk.printed(&["run", "a.json", "script.txt"]), format!("200002\n{}\n", "2".repeat(100_001)));
}

#[test]
fn small_files_that_would_import_as_too_much() {
    let desk = Desk::new();
    let import = |file, cause| assert_refused(&desk, &["import", file, "--template", "game", "-o", "out"], cause);
    desk.write("rows.csv", format!("weight\n{}", "1\n".repeat(250_001)));
    import("rows.csv", "a list holds 250000 at most");
    desk.write("party.csv", format!("name,might,grace\n{}", "a,1,2\n".repeat(2001)));
    import("party.csv", "more than 2000 characters");

    let mut pdf = sample_form(0, [0, 0, 400, 500]);
    let mut spaces = lopdf::Stream::new(lopdf::Dictionary::new(), vec![b' '; MIB]);
    spaces.compress().unwrap();
    let (spaces, page) = (pdf.add_object(spaces), pdf.page_iter().next().unwrap());
    pdf.get_dictionary_mut(page).unwrap().set("Contents", vec![lopdf::Object::from(spaces); 2000]);
    desk.write("repeated.pdf", bytes_of(pdf));
    import("repeated.pdf", "more than 64 MB of text and lines");
}

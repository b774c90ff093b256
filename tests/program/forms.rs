//! Fillable PDFs through the command line, checked by poppler, qpdf and pypdf.

use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::{
    sample_form::{SECRET_SCRIPT, upright_form},
    support::{Desk, Pdf, assert_has, need_pdf_tools, skip},
};

const READ_FIELDS: &str = "import json, sys, pypdf
fields = pypdf.PdfReader(sys.argv[1]).get_fields()
print(json.dumps({name: field.get('/V') for name, field in fields.items()}))";

const FILL_FIELDS: &str = "import json, sys, pypdf
pdf = pypdf.PdfWriter()
pdf.clone_document_from_reader(pypdf.PdfReader(sys.argv[1]))
for page in pdf.pages: pdf.update_page_form_field_values(page, json.loads(sys.argv[2]))
pdf.write(sys.argv[1])";

/// What a script prints, or `None` where pypdf is not installed. Debian's package is for Debian's own Python.
fn pypdf(script: &str, pdf: &Pdf, argument: &str) -> Option<String> {
    let has_it =
        |python: &&str| Command::new(python).args(["-c", "import pypdf"]).output().is_ok_and(|it| it.status.success());
    let Some(python) = ["python3", "/usr/bin/python3"].into_iter().find(has_it) else {
        skip("pypdf is not installed (python3-pypdf)");
        return None;
    };
    let output = Command::new(python).args(["-c", script]).arg(&pdf.path).arg(argument).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).ok()
}

fn values(desk: &Desk, file: &str) -> Value {
    serde_json::from_slice::<Value>(&fs::read(desk.path(file)).unwrap()).unwrap()["values"].take()
}

#[test]
fn a_form_goes_in_is_filled_comes_out_and_reads_back() {
    need_pdf_tools!();
    let desk = Desk::new();
    desk.write("log.pdf", upright_form());
    assert_has(&desk.printed(&["import", "log.pdf", "-o", "log"]), &["11 fields on 1 page"]);
    assert_has(&desk.complaints(&["import", "log.pdf", "-o", "game"], 1), &["there is something here already"]);
    let filled = json!({"name": "Łucja Жук", "grace": 4, "sworn": false, "watch": "Day"});
    desk.write("hero.json", json!({"template": "./log", "values": filled}).to_string());

    let pdf = desk.export(&["hero.json", "--fillable"]);
    assert_has(&pdf.text(), &["Harbour", "Łucja Жук", "North"]);
    assert_eq!(pdf.read("pdfimages", &["-list"], &[]).lines().count(), 2, "the background stays a drawing");
    assert!(!pdf.read("pdfinfo", &["-js"], &[]).contains(SECRET_SCRIPT));
    desk.printed(&["import", "out.pdf", "--template", "log", "-o", "back.json"]);
    assert_eq!(values(&desk, "back.json"), filled);

    let Some(fields) = pypdf(READ_FIELDS, &pdf, "") else { return };
    let fields: Value = serde_json::from_str(&fields).unwrap();
    let wanted =
        [("Text1", "Łucja Жук"), ("Sum", "7"), ("Sworn", "/Off"), ("Watch", "/Day"), ("Port", "N"), ("Code", "007")];
    wanted.iter().for_each(|(name, value)| assert_eq!(fields[name], *value, "{name}"));
}

#[test]
fn any_layout_is_fillable_and_what_another_program_types_in_it_comes_back() {
    need_pdf_tools!();
    let desk = Desk::new();
    desk.character("hero.json", json!({"name": "Ἀριάδνη"}));
    let flat = desk.export(&["hero.json"]).words().len();
    let pdf = desk.export(&["hero.json", "--fillable"]);
    assert_eq!(pdf.words().len(), flat);
    let Some(fields) = pypdf(READ_FIELDS, &pdf, "") else { return };
    assert_eq!(serde_json::from_str::<Value>(&fields).unwrap()["name"], "Ἀριάδνη");
    pypdf(FILL_FIELDS, &pdf, r#"{"name": "Bryn", "gear[+2]:name": "Lantern"}"#);
    desk.printed(&["import", "out.pdf", "--template", "game", "-o", "back.json"]);
    let back = values(&desk, "back.json");
    assert_eq!(
        (&back["name"], &back["gear"][0]["name"], &back["gear"][1]),
        (&json!("Bryn"), &json!("Lantern"), &Value::Null)
    );
}

#[test]
fn what_followed_from_a_changed_field_goes_on_following() {
    need_pdf_tools!();
    let desk = Desk::new();
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/sample_characters/ilvane-marrowlight.json");
    let pdf = desk.export(&[sample, "--fillable"]);
    let Some(_) = pypdf(FILL_FIELDS, &pdf, r#"{"level": "8"}"#) else { return };
    desk.printed(&["import", "out.pdf", "-o", "back.json"]);
    desk.write("get.txt", "get hit_dice\nget features[arcane_recovery].detail\nget proficiency");
    desk.write("set.txt", "set level 8\nget hit_dice\nget features[arcane_recovery].detail\nget proficiency");
    assert_eq!(desk.printed(&["run", "back.json", "get.txt"]), desk.printed(&["run", sample, "set.txt"]));
}

#[test]
fn a_blank_sheet_has_fields_for_all_that_a_player_writes() {
    need_pdf_tools!();
    let desk = Desk::new();
    let Some(fields) = pypdf(READ_FIELDS, &desk.export(&["srd-5e", "--blank", "--fillable"]), "") else { return };
    assert_has(&fields, &[r#""class""#, r#""attacks[+1]:name""#, r#""slots_1""#]);
    assert_has(&desk.export(&["srd-5e-monster", "--blank"]).text(), &["Senses", "Languages", "Traits"]);
}

#[test]
fn a_character_prints_on_a_form_by_the_conversion_that_names_suggest() {
    need_pdf_tools!();
    let desk = Desk::new();
    desk.write("log.pdf", upright_form());
    desk.character("hero.json", json!({"name": "Bryn"}));
    desk.printed(&["import", "log.pdf", "--template", "game", "--bind", "-o", "links.json"]);
    let links = fs::read_to_string(desk.path("links.json")).unwrap();
    desk.write("links.json", links.replace(r#""Text7": """#, r#""Text7": "upper(name)""#));
    let pdf = desk.export(&["hero.json", "--form", "log.pdf", "--conversion", "links.json"]);
    assert_has(&pdf.text(), &["Bryn", "Harbour BRYN"]);
}

#[test]
fn only_a_pdf_that_needs_a_password_is_refused() {
    need_pdf_tools!();
    let desk = Desk::new();
    desk.write("log.pdf", upright_form());
    for (password, name) in [("", "open"), ("sesame", "shut")] {
        let mut qpdf = Command::new("qpdf");
        qpdf.args(["--encrypt", password, "owner", "256", "--"])
            .args([desk.path("log.pdf"), desk.path(&format!("{name}.pdf"))]);
        assert!(qpdf.status().unwrap().success());
    }
    desk.printed(&["import", "open.pdf", "-o", "open"]);
    assert_has(&desk.export(&["open"]).text(), &["Zoë Ωmega", "Harbour"]);
    assert_has(
        &desk.complaints(&["import", "shut.pdf", "-o", "shut"], 1),
        &["shut.pdf", "encrypted, and needs a password"],
    );
}

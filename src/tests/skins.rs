//! Skins that a template or house rules bring along.

use std::io::Cursor;

use super::*;
use crate::{
    bundle::{Amendment, Part},
    engine::Edit,
    layout::{Presentation, Skin, check_presentation},
    model::JsonPath,
};

const STYLE: &str = r##"{"colors": {"accent": "#123456"}, "styles": {"page": {"image": "./art/paper.png"}}}"##;

fn picture() -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image::RgbImage::new(2, 2).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

fn game() -> Folder {
    let folder = Folder::with(&[
        ("game/template.json", r#"{"skin": "Velvet"}"#),
        ("game/structure.json", r#"{"fields": ["might"]}"#),
        ("game/skins/velvet/skin.json", STYLE),
        ("game/skins/velvet/art/diary.txt", "private"),
    ]);
    folder.write("game/skins/velvet/art/paper.png", picture());
    folder
}

#[track_caller]
fn accent(document: &Document) -> String {
    let presentation = Presentation::of(document.state());
    assert!(presentation.problems().is_empty(), "{:?}", presentation.problems());
    presentation.skin().color("accent").unwrap().hex()
}

#[test]
fn a_template_brings_its_skins_and_only_the_pictures_that_they_name() {
    let (folder, elsewhere) = (game(), Folder::with(&[]));
    let mut document = folder.open("game");
    let files: Vec<_> = document.state().program().template.layers[0].files_in("skins").collect();
    assert_eq!(files, ["skins/velvet/art/paper.png", "skins/velvet/skin.json"]);
    assert_eq!(Skin::offered(document.state())[0], "velvet");

    let at = JsonPath::of("colors").key("accent");
    let change = Amendment::Put { part: Part::Skin("velvet".into()), at, value: Some("#654321".into()) };
    document.apply(Edit::Amend(vec![change])).unwrap();
    assert_eq!(accent(&document), "#654321");
    document.save(&elsewhere.path("a.sheet")).unwrap();
    drop(folder);
    elsewhere.open("a.sheet").save(&elsewhere.path("b.json")).unwrap();
    assert_eq!([accent(&elsewhere.open("a.sheet")), accent(&elsewhere.open("b.json"))], ["#654321"; 2]);
}

#[test]
fn a_skin_in_house_rules_travels_in_both_kinds_of_file() {
    let folder = Folder::with(&[]);
    let mut document = Document::open(Path::new("expense-report")).unwrap();
    let style = serde_json::from_str::<serde_json::Value>(STYLE).unwrap().into();
    let amendments = vec![
        Amendment::Put { part: Part::Skin("Mine".into()), at: JsonPath::default(), value: Some(style) },
        Amendment::File { name: "skins/Mine/art/paper.png".into(), bytes: Some(picture().into()) },
    ];
    let choice = Edit::Present { layout: None, skin: Some("Mine".into()) };
    document.apply(Edit::Batch(vec![Edit::Amend(amendments), choice])).unwrap();
    for file in ["a.json", "b.sheet", "c.json"] {
        document.save(&folder.path(file)).unwrap();
        document = folder.open(file);
        assert_eq!(accent(&document), "#123456", "{file}");
    }
}

#[test]
fn a_broken_skin_is_reported_in_its_file_even_if_it_is_not_chosen() {
    let folder = game();
    folder.write("game/skins/torn/skin.json", r#"{"colors": "#);
    let problems = check_presentation(folder.open("game").state());
    assert!(matches!(&problems[..], [torn] if torn.to_string().contains("skins/torn/skin.json")), "{problems:?}");
}

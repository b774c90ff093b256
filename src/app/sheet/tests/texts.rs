//! Links in long texts, and files that are no pictures.

use super::*;

#[test]
fn only_web_and_mail_addresses_open() {
    let story = "See [the map](https://example.org/Keep_(old)), <mailto:odo@example.org> or [this](file:///notes.txt).";
    let mut sheet = Sheet::new(json!({"story": story}));
    let links = sheet.0.query_all_by_role(Role::Link).count();
    assert!(links >= 2 && sheet.has("Open mailto:odo@example.org") && !sheet.says("Open file"));
    sheet.node("Open https://example.org/Keep_(old)").click();
    sheet.0.step();
    let opened = egui::OutputCommand::OpenUrl(egui::OpenUrl::new_tab("https://example.org/Keep_(old)"));
    assert!(sheet.0.output().platform_output.commands.contains(&opened));
}

#[test]
fn a_file_that_is_no_picture_is_no_fault() {
    let mut sheet = Sheet::new(json!({}));
    let place = sheet.place("portrait");
    sheet.apply(Edit::Attach { place, name: "oath.txt".into(), bytes: b"I swear".as_slice().into() });
    assert!(sheet.has("Open Portrait") && !sheet.says("cannot be shown"));
    sheet.apply(Edit::Attach { place, name: "face.png".into(), bytes: b"not one".as_slice().into() });
    assert!(sheet.says("cannot be shown"));
}

//! Values that are clicked or picked, rolls, and tooltips.

use super::*;

#[test]
fn options_and_packages_are_picked_and_cleared() {
    let mut sheet = Sheet::new(json!({}));
    assert_eq!(sheet.click("Temper").pick("Sly").value("temper"), "sly");
    assert_eq!(sheet.click("Temper").pick("Leave blank").value("temper"), "");
    assert_eq!(sheet.click("Calling").pick("Warden").value("might"), "3");
    assert_eq!(sheet.node("Calling").value().unwrap(), "Warden");
    assert!(!sheet.click("Temper").click("Temper").has("Sly"));
}

#[test]
fn several_options_are_ticked_without_storing_those_that_a_modifier_gives() {
    let mut sheet = Sheet::new(json!({"calling": "warden"}));
    sheet.click("Tongues: River").click("Tongues: Hill").click("Tongues: River");
    assert_eq!(sheet.state().stored(sheet.place("tongues")).unwrap().to_string(), "hill");
    assert!(sheet.click("Tongues: Court").says("This comes from Warden"));
}

#[test]
fn a_switch_flips_unless_a_modifier_holds_it() {
    let mut sheet = Sheet::new(json!({"calling": "warden"}));
    assert_eq!(sheet.click("Hunted").value("hunted"), "true");
    assert_eq!(sheet.click("Hunted").value("hunted"), "false");
    assert!(sheet.click("Sworn").says("This comes from Warden"));
    assert_eq!(sheet.shell().document.changes().len(), 2);
}

#[test]
fn a_choice_stays_open_until_it_is_complete_and_takes_no_more() {
    let mut sheet = Sheet::new(json!({"calling": "warden"}));
    sheet.click("Warden: Oaths").pick("Mercy").pick("Silence");
    assert!(!sheet.has("Vigil"));
    sheet.click("Warden: Oaths").pick("Vigil");
    let picked: Vec<_> = sheet.state().choices().remove(0).picked.into_iter().map(|pick| pick.label).collect();
    assert_eq!(picked, ["Mercy", "Silence"]);
}

#[test]
fn a_short_list_is_searched_by_typing_and_each_pick_starts_a_new_search() {
    let mut sheet = Sheet::new(json!({"calling": "warden"}));
    assert_eq!(sheet.click("Temper").write("sl").press(Key::Enter).value("temper"), "sly");
    sheet.click("Warden: Oaths").write("vig").press(Key::Enter).write("sil").press(Key::Enter);
    let picked: Vec<_> = sheet.state().choices().remove(0).picked.into_iter().map(|pick| pick.label).collect();
    assert_eq!(picked, ["Vigil", "Silence"]);
}

#[test]
fn bonuses_dice_and_buttons_roll_their_formulas() {
    let mut sheet = Sheet::new(json!({}));
    sheet.click("Roll Sneak");
    assert_eq!(sheet.shell().selected, Some(sheet.place("sneak")));
    sheet.click("Might").write("4").click("Roll Strike").focus("Omen").press(Key::Enter);
    assert_eq!(sheet.shell().rolls, ["Sneak 1d20+4", "Strike 2d6+4", "Omen 1d100"]);
    assert!(!sheet.menu("Roll Sneak", "Switch off").has("Roll Sneak"));
}

#[test]
fn a_tooltip_says_what_counts_and_why_the_rest_does_not() {
    let mut sheet = Sheet::new(json!({"gear": [{"entry": "buckler"}, {"entry": "tower_shield"}]}));
    sheet.hover("Guard");
    for words in ["floor(6 / grace) + 8", "Grace = 3", "Buckler (shield)", "Does not stack with Tower shield"] {
        assert!(sheet.says(words), "{words}");
    }
}

#[test]
fn an_error_is_explained_to_the_pointer_and_to_the_keyboard() {
    assert!(Sheet::new(json!({"grace": 0})).hover("Guard").says("by zero"));
    assert!(Sheet::new(json!({"grace": 0})).focus("Guard").says("by zero"));
}

#[test]
fn a_portrait_is_asked_for_shown_and_removed() {
    let mut sheet = Sheet::new(json!({}));
    let place = sheet.click("Portrait").shell().wanted_file.unwrap();
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(900, 600).write_to(&mut png, image::ImageFormat::Png).unwrap();
    sheet.apply(Edit::Attach { place, name: "face.png".into(), bytes: png.into_inner().into() });

    let textures = sheet.0.ctx.tex_manager();
    assert!(textures.read().allocated().any(|(_, texture)| texture.name == "sheet picture"));
    assert_eq!(sheet.menu("Portrait", "Remove picture").value("portrait"), "");
}

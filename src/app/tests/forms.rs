//! PDFs in the window.

use super::*;
use crate::{
    layout::{Layouter, Presentation},
    tests::forms::sample::upright_form,
};

impl Window {
    fn with_form(self) -> Self {
        fs::write(self.path("log.pdf"), upright_form()).unwrap();
        self
    }

    /// Waits for the threads that read files.
    fn finish_reading(&mut self) -> &mut Self {
        while self.app().forms.is_reading() {
            std::thread::yield_now();
            self.harness.step();
        }
        self.run()
    }
}

#[test]
fn a_dropped_form_is_a_sheet_that_calculates_and_its_fillable_export_opens_as_the_character() {
    let mut window = Window::new().with_form();
    window.drop_file("log.pdf").finish_reading().expect("neither run nor kept").click("OK");
    window.enter("Grace", "4").click("Watch: Day");
    assert_eq!([window.value("sum"), window.value("watch")], ["7", "Day"]);

    window.click("View/Print").click("Fillable").will_pick("out.pdf").click("Export PDF…").finish_reading();
    window.drop_file("out.pdf").finish_reading();
    assert_eq!((window.app().tabs.len(), window.value("sum")), (2, "7".into()));

    fs::write(window.path("torn.pdf"), &upright_form()[..700]).unwrap();
    window.drop_file("torn.pdf").finish_reading().expect("its end is missing");
}

#[test]
fn a_character_is_bound_to_a_form_and_filled_from_one() {
    let mut window = Window::with_hero(json!({"name": "Ada", "might": 6})).with_form();
    window.will_pick("log.pdf").menu("File", "Print on a PDF form…").finish_reading();
    assert_eq!(window.node("Might shows").value().unwrap(), "might");
    window.fill("Find a form field", "007").fill("Code shows", "'008'").fill("Code shows", "'007'");
    window.fill("Find a form field", "grace");
    window
        .fill("Grace shows", "gaurd")
        .expect("1 field to mend: Grace")
        .click("Use the form")
        .fill("Grace shows", "guard");
    window.will_pick("links.json").click("Save as a conversion…").click("Use the form");
    assert!(window.text_of("links.json").contains("\"guard\""));
    assert_eq!(window.document().state().layout(), Some("log"));

    window.will_pick("log.pdf").menu("File", "Fill from a PDF form…").finish_reading();
    assert_eq!([window.value("name"), window.value("might")], ["Zoë Ωmega", "3"]);
}

#[test]
fn a_background_is_chosen_in_configure_and_saved_with_the_template() {
    let mut window = Window::with_hero(json!({})).with_form();
    image::RgbImage::new(20, 10).save(window.path("map.png")).unwrap();
    window.click("Configure").will_pick("map.png").menu("Layouts", "New layout on a PDF or picture…").finish_reading();
    assert_eq!(Presentation::of(window.document().state()).page_width(), 792.0);
    let printed = Layouter::default().print(window.document().state(), &Default::default()).unwrap();
    assert_eq!(printed.frames.len(), 1, "the fields that are not on the picture are not printed");
    window.click("Go into Page").will_pick("log.pdf").click("Choose a background…").finish_reading();
    assert_eq!(Presentation::of(window.document().state()).page_width(), 400.0);
    window.command(Key::S);
    assert!(
        window.text_of("game/layouts/map.json").contains("log.pdf")
            && window.path("game/backgrounds/log.pdf").is_file()
    );
}

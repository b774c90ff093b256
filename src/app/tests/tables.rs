//! Tables and other sources through the mapping dialog, pasted cells, and exports of many sheets.

use egui::OutputCommand;

use super::*;

const ITEMS: &str = "Thing;Kind;Kilos\nRope;A;1,5\nAnvil;B;40\n";

impl Window {
    /// Until the other threads have nothing more to do.
    fn wait(&mut self) -> &mut Self {
        let is_working = |app: &App| {
            app.mapping.as_ref().is_some_and(|it| it.is_working())
                || app.bulk.as_ref().is_some_and(|it| it.is_working())
        };
        while is_working(self.run().app()) {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        self.run()
    }

    fn drop_text(&mut self, name: &str, text: &str) -> &mut Self {
        fs::write(self.path(name), text).unwrap();
        self.drop_file(name).wait()
    }

    /// Picks from a list; the open one is drawn last.
    fn choose_in(&mut self, list: &str, offer: &str) -> &mut Self {
        self.click(list).harness.get_all_by_role_and_label(Role::Button, offer).next_back().unwrap().click();
        self.wait()
    }

    fn gear(&self) -> String {
        let state = self.document().state();
        let list = state.program().list("gear").unwrap();
        let weight =
            |row| state.text(crate::engine::Place::in_row(state.program().column(list, "weight").unwrap(), row));
        let rows =
            state.rows(list).into_iter().map(|row| format!("{} {}", state.label(state.row_place(row)), weight(row)));
        rows.collect::<Vec<_>>().join(", ")
    }
}

#[test]
fn links_are_made_in_the_dialog_saved_and_imported_as_one_step() {
    let mut window = Window::with_hero(json!({"name": "Hero"}));
    window.drop_text("items.csv", ITEMS).expect("2 rows of 3 columns").expect("takes Kind, Kilos");
    window.click("Add a link").choose_in("Source of link 2", "Kilos").choose_in("Field of link 2", "Weight");
    window.click("Details of link 2").fill("Formula of link 2", "it * 2").wait().expect("80");
    window.click("Details of link 2").click("Details of link 1").choose_in("Join another source to link 1", "Kind");
    window.fill("Delimiter of link 1", "/").click("Map a value of link 1");
    window.fill("Their value 1 of link 1", "A").fill("Our value 1 of link 1", "light").wait();
    window.expect("Rope/light").expect("Everything in the source has a place");
    window.will_pick("mine").click("Save the conversion…").wait().click("Import 2 rows");
    assert_eq!(window.gear(), "Rope/light 3, Anvil/B 80");
    assert_eq!(window.command(Key::Z).gear(), "");

    window.drop_file("items.csv").wait().will_pick("mine.json").click("Open a conversion…").wait();
    window.click("Library entries").wait().click("Import 2 entries");
    assert_eq!(window.console("add gear Anvil/B").gear(), "Anvil/B 80");
    assert!(window.text_of("mine.json").contains(r#""template": "./game""#));
}

#[test]
fn an_unclear_number_is_settled_in_the_dialog() {
    let mut window = Window::with_hero(json!({}));
    window
        .drop_text("items.tsv", "name\tweight\nAnvil\t1.234\n")
        .expect("could mean 1.234 or 1234")
        .expect("Decimal mark above");
    window.choose_in("Decimal mark", "Comma: 1.234,5").click("Import 1 row");
    assert_eq!(window.gear(), "Anvil 1234");
}

#[test]
fn a_record_fills_the_open_character_only_if_that_is_asked_for() {
    let mut window = Window::with_hero(json!({"name": "Hero"}));
    fs::write(window.path("party.csv"), "name,might,stance\nAda,3,calm\nBram,5,wary\n").unwrap();
    window.will_pick("party.csv").command(Key::O).wait();
    assert!(window.node("Into").value().unwrap().starts_with("New: "));
    window.choose_in("Into", "Hero").choose_in("From", "2. Bram").expect("Becomes").click("Import 3 values");
    assert_eq!([window.value("name"), window.value("might"), window.value("stance")], ["Bram", "5", "wary"]);
}

#[test]
fn pasted_cells_become_rows_or_entries() {
    let mut window = Window::with_hero(json!({}));
    window.node("Add to Gear").focus();
    assert_eq!(window.run().paste_text("Weight\tName\r\n2,5\tRope, silk\r\n").gear(), "Rope, silk 2.5");

    // Without a header, the columns are in the list's order, and the dialog shows that first.
    window.node("Add to Gear").focus();
    window.run().paste_text("Lamp\t1\nOil\t2").wait().click("Import 2 rows");
    assert_eq!(window.gear(), "Rope, silk 2.5, Lamp 1, Oil 2");

    window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::L).paste_text("name\tweight\nNet\t3").wait();
    window.click("Import 1 entry");
    assert_eq!(Vec::from_iter(window.document().state().libraries()), ["pasted cells"]);
    window.menu("Edit", "Paste spreadsheet cells…").expect("The clipboard holds no cells");
}

#[test]
fn in_configure_entries_join_the_template() {
    let mut window = Window::with_hero(json!({}));
    for weight in [3, 4] {
        window.command(Key::Num1).drop_text("items.csv", &format!("name,weight\nNet,{weight}"));
        window.click("Library entries").wait().click("Import 1 entry");
    }
    let program = window.document().state().program();
    assert_eq!(program.entries(program.list("gear").unwrap()).len(), 1);
    assert!(window.document().has_unsaved_template());
    assert_eq!(window.command(Key::Num2).console("add gear Net").gear(), "Net 4");
}

#[test]
fn the_rows_of_a_table_are_exported_and_a_bad_one_is_named() {
    let mut window = Window::with_hero(json!({"name": "Hero"}));
    fs::write(window.path("forms.csv"), "name,might\nAda,3\nBram,lots\nCleo,5\n").unwrap();
    window.menu("File", "Export many…").will_pick("forms.csv").click("Add characters or a table…");
    window.click("Export Hero").click("CSV").will_pick("all").click("Export…").wait();
    window.expect("Exported 3 of 4 sheets to all.csv").expect("forms.csv:3:6");
    let names: Vec<_> = window.text_of("all.csv").lines().skip(1).map(|line| line[..4].to_owned()).collect();
    assert_eq!(names, ["Hero", "Ada,", "Cleo"]);
    window.click("Back").click("PDF").click("A file each").will_pick("each").click("Export…").wait().click("OK");
    assert!(window.path("each/hero.pdf").is_file() && window.path("each/3-cleo.pdf").is_file());
}

#[test]
fn many_sheets_can_be_fillable() {
    let mut window = Window::with_hero(json!({"name": "Hero"}));
    window.menu("File", "Export many…").click("Fillable").will_pick("all").click("Export…").wait();
    let form = crate::import::pdf::Form::open(&window.path("all.pdf")).unwrap();
    assert!(form.fields.iter().any(|field| field.text() == "Hero"));
}

#[test]
fn a_cancelled_export_writes_no_file() {
    use crate::export::{Bulk, Destination, Format, Input};
    let window = Window::with_hero(json!({}));
    let (destination, options) = (Destination::File(window.path("all.csv")), Default::default());
    let inputs = (0..3).map(|_| Input::File(window.path("hero.json"))).collect();
    assert_eq!(
        Bulk { format: Format::Csv, destination, options, usual_paper: Default::default(), stationery: None }
            .run(inputs, &|| false)
            .written,
        0
    );
    assert!(!window.path("all.csv").exists());
}

#[test]
fn a_sheet_is_copied_as_markdown() {
    let mut window = Window::with_hero(json!({"name": "*Hero*", "might": 3}));
    window.harness.state_mut().copy_markdown();
    let copied = window.harness.ctx.output(|output| output.commands.clone());
    let [OutputCommand::CopyText(text)] = &copied[..] else { panic!("{copied:?}") };
    assert!(text.starts_with("## \\*Hero\\*\n") && text.contains("Guard") && text.contains("Tinkers' Guild"), "{text}");
    window.menu("Edit", "Copy as a Markdown stat block").expect("Copied as Markdown");
}

#[test]
fn a_second_table_does_not_replace_one_that_is_being_mapped() {
    let mut window = Window::with_hero(json!({}));
    for file in ["first.csv", "second.csv"] {
        fs::write(window.path(file), "name,weight\nRope,2\n").unwrap();
        window.drop_file(file);
    }
    window.expect("second.csv was not imported");
}

//! The flags of `export` that choose what is printed and on what, and the lock.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, Pdf, assert_has, need_pdf_tools};

fn desk_with(values: Value) -> Desk {
    let desk = Desk::new();
    desk.character("hero.json", values);
    desk
}

fn export(desk: &Desk, flags: &str) -> Pdf {
    desk.export(&Vec::from_iter(["hero.json"].into_iter().chain(flags.split_whitespace())))
}

fn rows(count: usize) -> Value {
    (0..count).map(|row| json!({"name": format!("item{row}"), "values": {"place": format!("place{row}")}})).collect()
}

#[test]
fn any_paper_in_either_direction_and_at_any_text_size_holds_everything() {
    need_pdf_tools!();
    let desk = desk_with(json!({"name": "Isolde", "gear": rows(40)}));
    for (flags, size) in [
        ("--paper legal", (612.0, 1008.0)),
        ("--paper a5", (419.528, 595.276)),
        ("--paper a4 --landscape --text-size 200", (841.89, 595.276)),
        ("--paper 4x6in --text-size 50%", (288.0, 432.0)),
    ] {
        let pdf = export(&desk, flags);
        assert_has(&pdf.read("pdfinfo", &[], &[]), &[&format!("{} x {} pts", size.0, size.1)]);
        pdf.assert_tidy(size);
        assert_has(&pdf.text(), &["item39", "place39", "Might", "Story"]);
        assert!(pdf.pages().iter().all(|page| page.contains("Isolde") && page.contains("Page ")), "{flags}");
    }
}

#[test]
fn margins_and_text_size_are_as_asked() {
    need_pdf_tools!();
    let desk = desk_with(json!({"gear": rows(3)}));
    let words = export(&desk, "--margins 1,0.5,2,3in").words();
    assert!(words.iter().all(|it| it.top >= 72.0 && it.right <= 576.1 && it.bottom <= 648.1 && it.left >= 215.9));
    assert!(words.iter().any(|it| it.right > 575.0 && it.bottom > 640.0) && words.iter().any(|it| it.left < 217.0));

    let width = |flags| export(&desk, flags).words().iter().find(|it| it.text == "item1").map(|it| it.right - it.left);
    assert!((width("--text-size 150").unwrap() / width("").unwrap() - 1.5).abs() < 0.01);
}

#[test]
fn sections_and_pages_are_chosen_and_pages_keep_their_numbers() {
    need_pdf_tools!();
    let desk = desk_with(json!({"gear": rows(150), "story": "Once"}));
    let text = export(&desk, "--omit gear,Traits").text();
    assert!(text.contains("Once") && !text.contains("item0") && !text.contains("Might"), "{text}");
    let text = export(&desk, "--sections traits").text();
    assert!(text.contains("Might") && !text.contains("item0") && !text.contains("Once"), "{text}");
    let (all, some) = (export(&desk, "").pages(), export(&desk, "--pages 1,3-").pages());
    assert_eq!(some, [&all[..1], &all[2..]].concat());
}

#[test]
fn a_blank_sheet_has_no_values_and_one_for_pencil_lacks_only_those_with_the_tag() {
    need_pdf_tools!();
    let desk = desk_with(json!({"name": "Isolde", "might": 37, "health": 23, "gear": rows(1)}));
    let blank = export(&desk, "--blank").text();
    assert_has(&blank, &["Might", "Health", "Weight"]);
    assert_eq!(blank.replace("Page 1 of 1", "").find(|c: char| c.is_ascii_digit()), None, "{blank}");
    assert!(!blank.contains("Isolde"));
    assert_has(&export(&desk, "--pencil").warnings, &["no field has the tag `pencil`"]);

    let structure = fs::read_to_string(desk.path("game/structure.json")).unwrap();
    desk.write(
        "game/structure.json",
        structure.replace(r#""id": "health","#, r#""id": "health", "tags": ["pencil"],"#),
    );
    let text = export(&desk, "--pencil").text();
    assert_has(&text, &["Isolde", "37", "/ 47", "item0"]);
    assert!(!text.contains("23") && export(&desk, "").text().contains("23 / 47"), "{text}");
}

#[test]
fn cards_go_nine_to_a_page_and_a_long_one_goes_on_over_further_cards() {
    need_pdf_tools!();
    let note: Vec<_> = (0..400).map(|word| format!("note{word}")).collect();
    let mut gear = rows(12);
    gear[11]["values"]["note"] = note.join(" ").into();
    let desk = desk_with(json!({"gear": gear}));
    for (paper, size) in crate::support::PAPERS {
        let pdf = export(&desk, &format!("--cards gear --cards-only --paper {paper}"));
        pdf.assert_tidy(size);
        let pages = pdf.pages();
        assert_eq!((pages.len(), pages[0].matches("item").count(), pages[0].matches("place").count()), (2, 9, 9));
        assert_has(&pages[1], &["item11 (continued)"]);
        let words = pdf.words();
        assert!(note.iter().all(|word| words.iter().filter(|own| own.text == *word).count() == 1));
    }
    assert_has(&export(&desk, "--cards Gear").pages()[0], &["Might"]);
}

#[test]
fn the_saved_setup_holds_until_a_flag_says_otherwise() {
    need_pdf_tools!();
    let desk = Desk::new();
    let breaks = json!({"auto": [{"before": "gear[item2]"}]});
    let print =
        json!({"paper": "a5", "orientation": "landscape", "omit": ["Traits", "Condition", "Lore"], "breaks": breaks});
    desk.write(
        "hero.json",
        json!({"format": 1, "template": "./game", "print": print, "values": {"gear": rows(9)}}).to_string(),
    );
    let size = |flags| export(&desk, flags).read("pdfinfo", &[], &[]);
    assert_has(&size(""), &["595.276 x 419.528"]);
    assert_has(&size("--paper legal --portrait"), &["612 x 1008"]);
    let pages = export(&desk, "--paper legal").pages();
    assert!(pages[0].contains("item1") && pages[1].contains("item2") && !pages[0].contains("Might"), "{pages:?}");
    let pages = export(&desk, "--default-setup").pages();
    assert_has(&pages[0], &["Might", "item1", "item2"]);
}

#[test]
fn wrong_print_options_are_named_and_nothing_is_written() {
    let desk = desk_with(json!({}));
    for (flags, status, words) in [
        ("--paper 6x9", 2, "6x9in"),
        ("--margins wide", 2, "15mm"),
        ("--text-size 20", 2, "50 to 200"),
        ("--pages 3-1", 2, "1-3,5"),
        ("--pages 4-", 1, "has 1 page"),
        ("--margins 4in", 1, "too little"),
        ("--omit Tratis", 1, "`Traits`"),
        ("--cards gaer", 1, "`gear`"),
        ("--cards-only", 1, "friends, gear"),
        ("--cards gear --cards-only", 1, "nothing to print"),
    ] {
        let call = Vec::from_iter(["export", "hero.json", "-o", "out.pdf"].into_iter().chain(flags.split(' ')));
        assert_has(&desk.complaints(&call, status), &[words]);
        assert!(!desk.path("out.pdf").exists());
    }
}

#[test]
fn a_document_has_a_title_bookmarks_and_links() {
    need_pdf_tools!();
    let long = format!("https://example.org/{}end", "long/".repeat(40));
    let story = format!("See [the map](https://example.org/bäck), javascript:alert(1) and {long}.");
    let desk = desk_with(json!({"name": "Isolde", "gear": rows(60), "story": story}));
    let pdf = export(&desk, "");
    assert_has(&pdf.read("pdfinfo", &[], &[]), &["Isolde"]);
    let outline: Value = serde_json::from_str(&pdf.read("qpdf", &["--json", "--json-key=outlines"], &[])).unwrap();
    let sheet = &outline["outlines"][0];
    let page_of = |title| {
        sheet["kids"].as_array().unwrap().iter().find(|it| it["title"] == title).map(|it| &it["destpageposfrom1"])
    };
    assert_eq!(
        (&sheet["title"], page_of("Traits"), page_of("Story")),
        (&json!("Isolde"), Some(&json!(1)), Some(&json!(2)))
    );
    let links = pdf.read("pdfinfo", &["-url"], &[]);
    assert!(links.contains("https://example.org/b%C3%A4ck\n") && !links.contains("javascript"), "{links}");
    assert!(links.matches(&format!("{long}\n")).count() > 1, "each line of it leads to all of it: {links}");
}

#[test]
fn a_locked_sheet_is_read_and_printed_but_not_changed_until_its_password_is_given() {
    let desk = desk_with(json!({"might": 5, "gear": rows(2)}));
    let run = |lines: &str, status| {
        desk.write("script.txt", lines);
        desk.complaints(&["run", "hero.json", "script.txt"], status)
    };
    run("lock open sesame\nsave", 0);
    let locked = fs::read_to_string(desk.path("hero.json")).unwrap();
    assert!(locked.contains("$argon2id$") && !locked.contains("sesame"));
    let lines = "set might 1|add gear {}|remove gear[item0]|sort gear name down|note might x|undo|redo|wait 1|do rest|lock other";
    for line in lines.split('|') {
        assert_has(&run(&format!("{line}\nsave"), 1), &["is locked", "unlock PASSWORD"]);
    }
    let refusal = run("unlock open barley", 1);
    assert!(refusal.contains("not the password") && !refusal.contains("barley"), "{refusal}");
    run("expect might == 5\nroll strike\nfind might\nsave", 0);
    desk.complaints(&["export", "hero.json", "-o", "out.pdf"], 0);
    assert_eq!(fs::read_to_string(desk.path("hero.json")).unwrap(), locked);

    run("unlock open sesame\nset might 1\nsave", 0);
    run("expect might == 1\nset might 2", 0);
    for damaged in [locked.replace("$argon2id$", "x"), locked.replace("m=19456", "m=4000000000")] {
        desk.write("hero.json", damaged);
        assert_has(&run("unlock open sesame", 1), &["damaged", "delete the key `lock`"]);
    }
}

//! Each way of saving a table gives what the clean file does, or says why it cannot.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;
use crate::model::Json;

const CLEAN: &str = "name,weight,bought,rare\nRope,1200.5,2024-01-02,false\n\"Épée, fine\",0.25,2024-03-15,true\n";
const ROWS: &str = concat!(
    r#"[{"name":"Rope","weight":1200.5,"bought":"2024-01-02","rare":false},"#,
    r#"{"name":"Épée, fine","weight":0.25,"bought":"2024-03-15","rare":true}]"#
);

fn wanted(header: &str) -> Wanted {
    match header {
        "weight" | "cost" => Wanted::Number(String::new()),
        "pounds" => Wanted::Number("lb".into()),
        "chance" => Wanted::Number("%".into()),
        "heat" => Wanted::Number("k".into()),
        "bought" => Wanted::Date,
        "rare" => Wanted::Bool,
        "any" => Wanted::Any,
        _ => Wanted::Text,
    }
}

fn read_with(bytes: impl AsRef<[u8]>, options: &TableOptions) -> String {
    let tree = Table::read("t", bytes.as_ref(), options).and_then(|table| table.rows(wanted).into_iter().collect());
    tree.map_or_else(|problem| problem.to_string(), |rows| Json::array(rows).to_string())
}

fn read(bytes: impl AsRef<[u8]>) -> String {
    read_with(bytes, &TableOptions::default())
}

/// One column's values, beside names and between tabs.
fn column(header: &str, cells: &[&str]) -> String {
    let lines: Vec<_> = cells.iter().map(|cell| format!("it\t{cell}")).collect();
    let table = Table::read("t", format!("name\t{header}\n{}", lines.join("\n")).as_bytes(), &Default::default());
    let value = |row: Loaded<Json>| match row {
        Ok(row) => row.get(header).cloned().unwrap_or_default().to_string(),
        Err(_) => "?".to_owned(),
    };
    table.unwrap().rows(wanted).into_iter().map(value).collect::<Vec<_>>().join(" ")
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// With the worksheets Notes and Items. Style 1 is a date, and 2 a percentage.
fn workbook(notes: &str, items: &str) -> Vec<u8> {
    let sheet = |rows| format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id, what, to| format!(r#"<Relationship Id="{id}" Type="{kind}/{what}" Target="{to}"/>"#);
    let links = |links: String| format!("<Relationships>{links}</Relationships>");
    let sheets = r#"<sheet name="Notes" sheetId="1" r:id="a"/><sheet name="Items" sheetId="2" r:id="b"/>"#;
    let to_sheets = link("a", "worksheet", "worksheets/a.xml") + &link("b", "worksheet", "worksheets/b.xml");
    zipped(&[
        ("_rels/.rels", &links(link("w", "officeDocument", "xl/workbook.xml"))),
        ("xl/workbook.xml", &format!(r#"<workbook xmlns:r="{kind}"><sheets>{sheets}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels", &links(to_sheets)),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></styleSheet>"#,
        ),
        ("xl/worksheets/a.xml", &sheet(notes)),
        ("xl/worksheets/b.xml", &sheet(items)),
    ])
}

/// `#` starts a number, `@` a date's serial number, and `?` a switch.
fn row(number: usize, cells: &[&str]) -> String {
    let cell = |(letter, text): (char, &&str)| match text.split_at_checked(1) {
        Some(("#", value)) => format!(r#"<c r="{letter}{number}"><v>{value}</v></c>"#),
        Some(("@", value)) => format!(r#"<c r="{letter}{number}" s="1"><v>{value}</v></c>"#),
        Some(("?", value)) => format!(r#"<c r="{letter}{number}" t="b"><v>{value}</v></c>"#),
        _ => format!(r#"<c r="{letter}{number}" t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    format!(r#"<row r="{number}">{}</row>"#, ('B'..).zip(cells).map(cell).collect::<String>())
}

#[test]
fn files_as_people_save_them_read_as_the_clean_one() {
    let german = "name;weight;bought;rare\r\nRope;1.200,5;02.01.2024;FALSCH\r\nÉpée, fine;0,25;15.03.2024;WAHR\r\n";
    let (header, rows) = CLEAN.split_once('\n').unwrap();
    let texts = [
        CLEAN.to_owned(),
        german.to_owned(),
        format!("sep=;\n{german}"),
        format!("\u{FEFF}{}", CLEAN.replace('\n', "\r")),
        CLEAN.replace('É', "E\u{301}").replace("Rope", " Rope\0"),
        format!("My things,,,\n,,,\n{CLEAN},,,\n\n"),
        format!("# Exported: today, at noon\nOwner:,Nobody,,\n{CLEAN}"),
        format!("What,How much,When,\n{CLEAN}"),
        format!("{header}\n,kg,-,\n{rows}"),
        format!("{CLEAN}Total,1200.75,,\n"),
        format!("```csv\n{}```", CLEAN.replace('\n', ",\n  \n")),
        "name , weight, bought ,rare\nRope, \"1,200.5\", 1/2/2024, no\n \"Épée, fine\", .25, 3/15/2024, x".into(),
        "name\tweight\tbought\trare\nRope\t$1 200.50\t2 Jan 2024\tN\nÉpée, fine\t$0.25\t45366\tYes\n".into(),
    ];
    for text in texts {
        assert_eq!(read(&text), ROWS, "{text}");
    }
    assert_eq!(read(encoding_rs::WINDOWS_1252.encode(german).0), ROWS);
    let wide = format!("\u{FEFF}{german}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(read(wide), ROWS);
}

#[test]
fn what_could_mean_two_things_is_named_and_an_option_settles_it() {
    let numbers = "name;weight\nRope;2\nAnvil;1.234\n";
    let said = "t:3:7: weight: `1.234` could mean 1.234 or 1234 \
        (--decimal point reads it as 1.234, and --decimal comma as 1234)";
    assert_eq!(read(numbers), said);
    let comma = TableOptions { decimal: Some(Decimal::Comma), dates: Some(Dates::Mdy), ..Default::default() };
    assert!(read_with(numbers, &comma).ends_with(r#""weight":1234}]"#));
    let dates = "name,bought\nRope,01/02/2024\n";
    assert!(read(dates).starts_with("t:2:6: bought: `01/02/2024` could mean 1 February 2024 or 2 January 2024"));
    assert!(read_with(dates, &comma).contains("2024-01-02"));
    assert!(read("name,weight\nRope,1.234").contains(":1.234}"));
    assert!(read("name,weight\nRope,\"1,234\"").contains("could mean 1234 or 1.234"));
    assert!(read("name;weight;cost\nRope;1.234;2,5").contains(":1234,"), "another column shows the mark");
}

#[test]
fn a_cell_is_read_for_the_field_that_it_goes_to() {
    assert_eq!(column("code", &["007", "1.10", "1,234", "-"]), r#""007" "1.10" "1,234" "-""#);
    assert_eq!(column("weight", &["1,234", "2,5", "(3)", "１２", "1½", "1e3", "—"]), "1.234 2.5 -3 12 1.5 1000 null");
    assert_eq!(column("weight", &["1,234", "2,5", "2.5"]), "? 2.5 2.5");
    assert_eq!(column("weight", &["50%", "n/a", "5k", "NaN"]), r#"0.5 "n/a" "5k" "NaN""#);
    assert_eq!(column("cost", &["5 gp", "2 sp"]), r#""5 gp" "2 sp""#);
    assert_eq!(column("pounds", &["5 lb.", "2lbs", "3 kg"]), r#"5 2 "3 kg""#);
    assert_eq!(column("any", &["1,5", "2"]), "1.5 2");
    assert_eq!(column("any", &["007", "2"]), r#""007" "2""#);
    assert_eq!(column("note", &["'=1+1", "''-x", "'tis", "\"Lucky\" coin"]), r#""=1+1" "'-x" "'tis" "\"Lucky\" coin""#);
}

#[test]
fn a_broken_table_is_refused_at_its_line() {
    assert!(read("").contains("the table is empty"));
    assert!(read("name,weight\n").contains("a header, but no rows"));
    assert!(read("name,weight\n\"a\nb\",1\nRope,1,5\n").starts_with("t:4:8: this row has 3 cells, and the header 2"));
    assert!(read("name,weight\nRope,1\n\"Lamp,2\n\"Oil\",3").starts_with("t:3:1: this cell's quote is never closed"));
    assert!(read(b"\xD0\xCF\x11\xE0....").contains("an old .xls"));
    assert!(read(zipped(&[("mimetype", "other")])).contains("cannot be read as an .xlsx"));
    assert!(read("a,".repeat(5000)).contains("more than 4096 columns"));
}

#[test]
fn the_header_can_be_named_or_be_missing() {
    let at = |line| TableOptions { header_row: Some(line), ..Default::default() };
    assert_eq!(read_with("Rope\t2", &at(0)), r#"[{"Column A":"Rope","Column B":"2"}]"#);
    assert_eq!(read_with("a,b\nname,Name\nx,y", &at(2)), r#"[{"name":"x","Name 2":"y"}]"#);
    assert_eq!(read(",name\n0,Rope"), r#"[{"Column A":"0","name":"Rope"}]"#);
    assert_eq!(read("name\nRope, long\nLamp\nOil"), r#"[{"name":"Rope, long"},{"name":"Lamp"},{"name":"Oil"}]"#);
}

#[test]
fn a_workbook_reads_as_the_clean_file() {
    let items = [
        row(1, &["My things"]),
        row(3, &["name", "weight", "bought", "rare"]),
        row(4, &["Rope", "#1200.5", "@45293", "?0"]),
        row(6, &["Épée, fine", "#0.25000000000000006", "@45366", "?1"]),
    ];
    assert_eq!(read(workbook("", &items.concat())), ROWS);

    let both = workbook(&(row(1, &["weight"]) + &row(2, &["#1.234"]) + &row(1_048_576, &["1.234"])), &items.concat());
    assert_eq!(read(&both), ROWS);
    let sheet = |name: &str| TableOptions { worksheet: Some(name.into()), ..Default::default() };
    assert!(
        read_with(&both, &sheet("notes")).starts_with("t:1048576:1: weight: `1.234` could mean"),
        "only typed text is in doubt"
    );
    let table = Table::read("t", &both, &Default::default()).unwrap();
    assert!(table.notes.iter().any(|note| note.message == "only the worksheet `Items` is read, and not Notes"));
    assert!(read_with(&both, &sheet("Itmes")).contains("did you mean `Items`?"));
}

#[test]
fn a_workbook_that_unpacks_to_too_much_is_refused() {
    let mut bytes = zipped(&[("xl/workbook.xml", "<workbook/>")]);
    let entry = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[entry + 24..][..4].copy_from_slice(&(200u32 << 20).to_le_bytes());
    assert!(read(bytes).contains("unpacks to more than 128 MiB"));
}

#[test]
fn what_would_be_misread_in_silence_is_told() {
    assert!(read("name,weight,cost\nA,1,5,\nB,2,3").contains("this row has 4 cells, and the header 3"));
    assert_eq!(read("name,weight,cost\nA,1,5,"), r#"[{"name":"A","weight":1,"cost":5}]"#);
    assert!(read("name\0\0\0x,\"").contains("it is not text"));
    assert!(read(",".repeat(20_000)).contains("the table has a header, but no rows"));

    let unsaved = row(1, &["name", "weight"]) + &row(2, &["Rope", "#7"]).replace("<v>7</v>", "<f>1+1</f><v></v>");
    let table = Table::read("t", &workbook("", &unsaved), &Default::default()).unwrap();
    assert!(table.notes.iter().any(|note| note.message.contains("no value for 1 formula")), "{:?}", table.notes);
}

#[test]
fn cells_that_are_pasted_over_a_grid_keep_their_empty_lines() {
    assert_eq!(Table::pasted_cells("1\r\n\r\n3\r\n\r\n").unwrap(), [["1"], [""], ["3"]]);
}

#[test]
fn an_ending_that_changes_a_number_is_no_unit() {
    assert_eq!(column("heat", &["300 K", "5K"]), "300 5");
    for typed in ["1.5 million", "12.50-", "2⅓", "10+"] {
        assert!(read(format!("name,weight\nA,{typed}\nB,2")).contains(&format!(r#""weight":"{typed}""#)), "{typed}");
    }
}

#[test]
fn a_workbooks_percentage_is_read_as_it_is_shown() {
    let shares = row(2, &["@0.25", "@0.25", "@0.07"]).replace(r#"s="1""#, r#"s="2""#);
    let items = row(1, &["chance", "weight", "name"]) + &shares;
    assert_eq!(read(workbook("", &items)), r#"[{"chance":25,"weight":0.25,"name":"7%"}]"#);
}

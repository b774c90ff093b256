//! A PDF with a form field of every kind, made from nothing. The library's tests and the window's use it too.

use lopdf::{Dictionary, Document, Object, Stream, dictionary, text_string};

pub const SECRET_SCRIPT: &str = "app.alert('ahoy')";

/// One page of 400 by 500 points, of which `crop` is shown, turned by `rotation`.
///
/// A black square is printed under the field `Mark`, and `Harbour` before the field `Text7`.
pub fn sample_form(rotation: i64, crop: [i64; 4]) -> Document {
    let mut pdf = Document::with_version("1.7");
    let (tree, page) = (pdf.new_object_id(), pdf.new_object_id());
    let numbers = |numbers: [i64; 4]| numbers.map(Object::Integer).to_vec();
    let script = |code: &str| dictionary! { "S" => "JavaScript", "JS" => text_string(code) };
    let blank =
        pdf.add_object(Stream::new(dictionary! { "Subtype" => "Form", "BBox" => numbers([0, 0, 9, 9]) }, Vec::new()));
    let states = |on: &str| dictionary! { "N" => dictionary! { on => blank, "Off" => blank } };
    let (mut fields, mut widgets) = (Vec::<Object>::new(), Vec::<Object>::new());
    let mut widget = |pdf: &mut Document, [x, y, width, height]: [i64; 4], mut keys: Dictionary| {
        keys.extend(&dictionary! { "Type" => "Annot", "Subtype" => "Widget", "F" => 4 });
        keys.set("Rect", numbers([x, y, x + width, y + height]));
        let is_root = !keys.has(b"Parent");
        let id = pdf.add_object(keys);
        widgets.push(id.into());
        fields.extend(is_root.then(|| id.into()));
        Object::Reference(id)
    };
    let text = |name: &str, more: Dictionary| {
        let mut keys = dictionary! { "FT" => "Tx", "T" => text_string(name) };
        keys.extend(&more);
        keys
    };
    let as_number = dictionary! { "F" => script("AFNumber_Format(0, 0, 0, 0, \"\", true);") };
    let sum = dictionary! { "C" => script("AFSimple_Calculate(\"SUM\", new Array (\"Might\", \"Grace\"));") };
    let ports = vec![vec![text_string("N"), text_string("North")].into(), text_string("South")];
    for (rect, keys) in [
        (
            [120, 420, 200, 16],
            text("Text1", dictionary! { "TU" => text_string("Name:"), "V" => text_string("Zoë Ωmega") }),
        ),
        ([120, 395, 200, 16], text("Text7", dictionary! { "AA" => dictionary! { "K" => script(SECRET_SCRIPT) } })),
        ([120, 370, 40, 16], text("Might", dictionary! { "V" => text_string("3"), "AA" => as_number.clone() })),
        ([170, 370, 40, 16], text("Grace", dictionary! { "AA" => as_number })),
        ([220, 370, 40, 16], text("Sum", dictionary! { "AA" => sum })),
        ([120, 310, 200, 50], text("ShipsLog", dictionary! { "Ff" => 1 << 12, "V" => text_string("one\rtwo") })),
        ([120, 280, 100, 20], text("Code", dictionary! { "Ff" => 1 << 24, "MaxLen" => 5, "V" => text_string("007") })),
        (
            [120, 250, 10, 10],
            dictionary! { "FT" => "Btn", "T" => text_string("Sworn"), "V" => "1", "AP" => states("1") },
        ),
        (
            [120, 190, 100, 16],
            dictionary! {
                "FT" => "Ch", "T" => text_string("Port"), "Ff" => 1 << 17, "Opt" => ports, "V" => text_string("N"),
            },
        ),
        ([100, 100, 40, 20], text("Mark", Dictionary::new())),
        (
            [220, 100, 40, 20],
            dictionary! { "FT" => "Btn", "T" => text_string("Go"), "Ff" => 1 << 16, "A" => script(SECRET_SCRIPT) },
        ),
    ] {
        widget(&mut pdf, rect, keys);
    }
    let group = pdf.new_object_id();
    let kids = [(120, "Day"), (200, "Night")]
        .map(|(x, on)| widget(&mut pdf, [x, 220, 10, 10], dictionary! { "Parent" => group, "AP" => states(on) }));
    let watch = dictionary! { "FT" => "Btn", "T" => text_string("Watch"), "Ff" => 1 << 15, "V" => "Night", "Kids" => kids.to_vec() };
    pdf.set_object(group, watch);
    fields.push(group.into());

    let drawing = "100 100 40 20 re f BT /F1 10 Tf 75 399 Td (Harbour) Tj ET";
    let content = pdf.add_object(Stream::new(Dictionary::new(), drawing.into()));
    let font = pdf.add_object(dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" });
    pdf.set_object(
        page,
        dictionary! {
            "Type" => "Page", "Parent" => tree, "Contents" => content, "Annots" => widgets, "CropBox" => numbers(crop),
            "AA" => dictionary! { "O" => script(SECRET_SCRIPT) },
        },
    );
    let hidden = dictionary! { "Stowaway" => script(SECRET_SCRIPT), "Home" => page };
    pdf.set_object(tree, dictionary! {
        "Type" => "Pages", "Count" => 1, "Kids" => vec![page.into()], "MediaBox" => numbers([0, 0, 400, 500]),
        "Rotate" => rotation, "Resources" => dictionary! { "Font" => dictionary! { "F1" => font }, "Properties" => hidden },
    });
    let catalog = pdf.add_object(dictionary! {
        "Type" => "Catalog", "Pages" => tree, "AcroForm" => dictionary! { "Fields" => fields },
        "OpenAction" => script(SECRET_SCRIPT),
    });
    pdf.trailer.set("Root", catalog);
    pdf
}

pub fn bytes_of(mut pdf: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

pub fn upright_form() -> Vec<u8> {
    bytes_of(sample_form(0, [0, 0, 400, 500]))
}

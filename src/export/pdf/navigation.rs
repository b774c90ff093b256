//! Ways about a PDF and out of it: bookmarks and links.

use lopdf::{Document, Object, ObjectId, dictionary};

use super::content::utf16;
use crate::layout::{Frame, Pages, Target};

pub(super) struct Bookmark {
    title: String,
    target: Object,
    inner: Vec<Bookmark>,
}

/// A bookmark for the sheet, which holds one for each section. `ids` are those of its pages.
pub(super) fn bookmark(sheet: &Pages, ids: &[ObjectId]) -> Option<Bookmark> {
    let sections = sheet.frames.iter().zip(ids).flat_map(|(frame, page)| {
        let section = move |(title, y): &(String, f32)| {
            let target = top_at(*page, frame.height - (y - 6.0).max(0.0));
            Bookmark { title: title.clone(), target, inner: Vec::new() }
        };
        frame.bookmarks.iter().map(section)
    });
    let target = top_at(*ids.first()?, sheet.frames[0].height);
    Some(Bookmark { title: sheet.title.clone(), target, inner: sections.collect() })
}

/// A lone sheet's sections are shown from the start.
pub(super) fn outline(document: &mut Document, sheets: Vec<Bookmark>) -> ObjectId {
    let root = document.new_object_id();
    let shown = if let [only] = &sheets[..] { 1 + only.inner.len() } else { sheets.len() };
    let mut outline = dictionary! { "Type" => "Outlines", "Count" => shown as i64 };
    let is_open = sheets.len() == 1;
    if let Some((first, last)) = items(document, root, sheets, is_open) {
        outline.set("First", first);
        outline.set("Last", last);
    }
    document.set_object(root, outline);
    root
}

/// The first and the last.
fn items(document: &mut Document, parent: ObjectId, all: Vec<Bookmark>, is_open: bool) -> Option<(ObjectId, ObjectId)> {
    let ids: Vec<_> = all.iter().map(|_| document.new_object_id()).collect();
    for (index, Bookmark { title, target, inner }) in all.into_iter().enumerate() {
        let mut item = dictionary! { "Title" => utf16(&title), "Parent" => parent, "Dest" => target };
        if index > 0 {
            item.set("Prev", ids[index - 1]);
        }
        if let Some(next) = ids.get(index + 1) {
            item.set("Next", *next);
        }
        let count = inner.len() as i64;
        if let Some((first, last)) = items(document, ids[index], inner, is_open) {
            item.set("First", first);
            item.set("Last", last);
            item.set("Count", if is_open { count } else { -count });
        }
        document.set_object(ids[index], item);
    }
    Some((*ids.first()?, *ids.last()?))
}

/// The annotations of a page of `sheet`. A link to a page that is not printed is left out.
pub(super) fn links(document: &mut Document, frame: &Frame, sheet: &Pages, ids: &[ObjectId]) -> Vec<Object> {
    let links = frame.links.iter().filter_map(|link| {
        let (rect, height) = (link.rect, frame.height);
        let mut annotation = dictionary! {
            "Type" => "Annot",
            "Subtype" => "Link",
            "Rect" => [rect.x, height - rect.bottom(), rect.right(), height - rect.y].map(Object::Real).to_vec(),
            "Border" => [0, 0, 0].map(Object::Integer).to_vec(),
        };
        match &link.target {
            Target::Address(address) => {
                annotation.set("A", dictionary! { "S" => "URI", "URI" => Object::string_literal(in_ascii(address)) });
            }
            Target::Page(number) => {
                let index = sheet.frames.iter().position(|frame| frame.number == *number)?;
                annotation.set("Dest", top_at(ids[index], sheet.frames[index].height));
            }
        }
        Some(Object::Reference(document.add_object(annotation)))
    });
    links.collect()
}

/// A view of a page from this height down, at whatever zoom the reader has.
fn top_at(page: ObjectId, y: f32) -> Object {
    Object::Array(vec![page.into(), "XYZ".into(), Object::Null, Object::Real(y), Object::Null])
}

/// PDF takes no other letters in an address.
fn in_ascii(address: &str) -> String {
    let written =
        |byte: u8| if byte.is_ascii_graphic() { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    address.bytes().map(written).collect()
}

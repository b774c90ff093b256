//! Pages as a PDF, with fonts cut down to the letters in use.

mod content;
mod font;
mod image;

use lopdf::content::Content;
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};

use crate::layout::Pages;
use content::{Resources, utf16};

/// Why a PDF could not be made.
#[derive(Debug, thiserror::Error)]
pub enum PdfError {
    #[error("the font {name} cannot be embedded: {cause}")]
    Font { name: String, cause: String },
    #[error("a picture cannot be stored: {0}")]
    Picture(#[from] ::image::ImageError),
    #[error("the PDF cannot be assembled: {0}")]
    Structure(#[from] lopdf::Error),
    #[error("the PDF cannot be written: {0}")]
    Write(#[from] std::io::Error),
}

/// The bytes of one PDF with the pages of every sheet, and a bookmark for each if there are several.
pub fn pdf(sheets: &[Pages]) -> Result<Vec<u8>, PdfError> {
    let mut document = Document::with_version("1.7");
    let (tree, shared) = (document.new_object_id(), document.new_object_id());
    let (mut resources, mut pages, mut bookmarks) = (Resources::default(), Vec::new(), Vec::new());
    for sheet in sheets {
        for (index, frame) in sheet.frames.iter().enumerate() {
            let content = Content { operations: content::page(frame, &mut resources) }.encode()?;
            let content = document.add_object(Stream::new(Dictionary::new(), content));
            let page = document.add_object(dictionary! {
                "Type" => "Page",
                "Parent" => tree,
                "MediaBox" => [0.0, 0.0, frame.width, frame.height].map(Object::Real).to_vec(),
                "Resources" => shared,
                "Contents" => content,
            });
            pages.push(Object::Reference(page));
            if index == 0 && sheets.len() > 1 {
                bookmarks.push((sheet.title.as_str(), page));
            }
        }
    }
    let resources = embed(&mut document, resources)?;
    document.set_object(shared, resources);
    document.set_object(tree, dictionary! { "Type" => "Pages", "Count" => pages.len() as i64, "Kids" => pages });

    let mut catalog = dictionary! {
        "Type" => "Catalog",
        "Pages" => tree,
        "ViewerPreferences" => dictionary! { "DisplayDocTitle" => true },
    };
    if let Some(outline) = outline(&mut document, &bookmarks) {
        catalog.set("Outlines", outline);
        catalog.set("PageMode", "UseOutlines");
    }
    let catalog = document.add_object(catalog);
    let info = document.add_object(dictionary! {
        "Title" => utf16(&title(sheets)),
        "Creator" => utf16("Sheetwright"),
        "Producer" => utf16(concat!("Sheetwright ", env!("CARGO_PKG_VERSION"))),
    });
    document.trailer.set("Root", catalog);
    document.trailer.set("Info", info);
    document.compress();
    let mut bytes = Vec::new();
    document.save_to(&mut bytes)?;
    Ok(bytes)
}

fn title(sheets: &[Pages]) -> String {
    match sheets {
        [] => String::new(),
        [only] => only.title.clone(),
        [first, others @ ..] => format!("{} and {} more", first.title, others.len()),
    }
}

/// Embeds the fonts and pictures, and gives the dictionary by which every page knows them.
fn embed(document: &mut Document, resources: Resources) -> Result<Dictionary, PdfError> {
    let (mut fonts, mut images) = (Dictionary::new(), Dictionary::new());
    for (index, font) in resources.fonts.values().enumerate() {
        fonts.set(content::font_name(index), font.embed(document)?);
    }
    for (index, picture) in resources.pictures.values().enumerate() {
        images.set(content::picture_name(index), image::embed(picture, document)?);
    }
    Ok(dictionary! { "Font" => fonts, "XObject" => images })
}

/// A flat list of bookmarks, each a title and its page.
fn outline(document: &mut Document, bookmarks: &[(&str, ObjectId)]) -> Option<ObjectId> {
    let ids: Vec<_> = bookmarks.iter().map(|_| document.new_object_id()).collect();
    let (first, last) = (*ids.first()?, *ids.last()?);
    let root = dictionary! { "Type" => "Outlines", "First" => first, "Last" => last, "Count" => ids.len() as i64 };
    let root = document.add_object(root);
    for (index, (title, page)) in bookmarks.iter().enumerate() {
        let target = vec![Object::Reference(*page), "Fit".into()];
        let mut item = dictionary! { "Title" => utf16(title), "Parent" => root, "Dest" => target };
        if index > 0 {
            item.set("Prev", ids[index - 1]);
        }
        if let Some(next) = ids.get(index + 1) {
            item.set("Next", *next);
        }
        document.set_object(ids[index], item);
    }
    Some(root)
}

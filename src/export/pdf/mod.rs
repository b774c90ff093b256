//! Pages as a PDF, with fonts cut down to the letters in use.

mod content;
mod font;
mod form;
mod image;
mod navigation;

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use lopdf::{Dictionary, Document, Object, Stream, dictionary};

use crate::layout::{Copier, OriginalError, Pages};
use content::{Resources, utf16};

/// Why a PDF could not be made.
#[derive(Debug, thiserror::Error)]
pub enum PdfError {
    #[error("the font {name} cannot be embedded: {cause}")]
    Font { name: String, cause: String },
    #[error("a picture cannot be stored: {0}")]
    Picture(#[from] ::image::ImageError),
    #[error("a background cannot be copied: {0}")]
    Background(#[from] OriginalError),
    #[error("the PDF cannot be assembled: {0}")]
    Structure(#[from] lopdf::Error),
    #[error("the PDF cannot be written: {0}")]
    Write(#[from] std::io::Error),
}

/// The bytes of one PDF with the pages of every sheet, and bookmarks for each and for its sections.
pub fn pdf(sheets: &[Pages]) -> Result<Vec<u8>, PdfError> {
    let mut document = Document::with_version("1.7");
    let (tree, shared) = (document.new_object_id(), document.new_object_id());
    let (mut resources, mut pages, mut bookmarks) = (Resources::default(), Vec::new(), Vec::new());
    let (mut form, mut copier) = (form::Form::new(shared), Copier::default());
    for (number, sheet) in (1..).zip(sheets) {
        let ids: Vec<_> = sheet.frames.iter().map(|_| document.new_object_id()).collect();
        bookmarks.extend(navigation::bookmark(sheet, &ids));
        for (frame, &page) in sheet.frames.iter().zip(&ids) {
            let content = document.add_object(Stream::new(Dictionary::new(), content::page(frame, &mut resources)));
            let annotations = navigation::links(&mut document, frame, sheet, &ids);
            document.set_object(
                page,
                dictionary! {
                    "Type" => "Page",
                    "Parent" => tree,
                    "MediaBox" => [0.0, 0.0, frame.width, frame.height].map(Object::Real).to_vec(),
                    "Resources" => shared,
                    "Contents" => content,
                    "Annots" => annotations,
                },
            );
            form.add(&mut document, (page, frame), (sheets.len() > 1).then_some(number), &mut resources)?;
            pages.push(Object::Reference(page));
        }
    }
    let resources = embed(&mut document, resources, &mut copier)?;
    document.set_object(shared, resources);
    document.set_object(tree, dictionary! { "Type" => "Pages", "Count" => pages.len() as i64, "Kids" => pages });

    let mut catalog = dictionary! {
        "Type" => "Catalog",
        "Pages" => tree,
        "ViewerPreferences" => dictionary! { "DisplayDocTitle" => true },
    };
    catalog.set("Outlines", navigation::outline(&mut document, bookmarks));
    if sheets.len() > 1 {
        catalog.set("PageMode", "UseOutlines");
    }
    form.finish(&mut document, &mut catalog);
    copier.finish(&mut catalog);
    let catalog = document.add_object(catalog);
    let info = document.add_object(dictionary! {
        "Title" => utf16(&title(sheets)),
        "Creator" => utf16("Sheetwright"),
        "Producer" => utf16(concat!("Sheetwright ", env!("CARGO_PKG_VERSION"))),
    });
    document.trailer.set("Root", catalog);
    document.trailer.set("Info", info);
    compress(&mut document)?;
    let mut bytes = Vec::new();
    document.save_to(&mut bytes)?;
    Ok(bytes)
}

/// lopdf's own takes the slowest level, for files that are hardly smaller.
fn compress(document: &mut Document) -> std::io::Result<()> {
    const WORTH_PACKING: usize = 128;
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::new(4));
    for stream in document.objects.values_mut().filter_map(|object| object.as_stream_mut().ok()) {
        if stream.allows_compression && stream.content.len() > WORTH_PACKING && !stream.dict.has(b"Filter") {
            packer.write_all(&stream.content)?;
            stream.set_content(packer.reset(Vec::new())?);
            stream.dict.set("Filter", "FlateDecode");
        }
    }
    Ok(())
}

fn title(sheets: &[Pages]) -> String {
    match sheets {
        [] => String::new(),
        [only] => only.title.clone(),
        [first, others @ ..] => format!("{} and {} more", first.title, others.len()),
    }
}

/// Embeds the fonts and pictures, and gives the dictionary by which every page knows them.
fn embed(document: &mut Document, resources: Resources, copier: &mut Copier) -> Result<Dictionary, PdfError> {
    let (mut fonts, mut images) = (Dictionary::new(), Dictionary::new());
    for (index, font) in resources.fonts.values().enumerate() {
        fonts.set(content::font_name(index), font.embed(document)?);
    }
    for (index, picture) in resources.pictures.values().enumerate() {
        images.set(content::picture_name(index), image::embed(picture, document)?);
    }
    for (index, backdrop) in resources.backdrops.values().enumerate() {
        images.set(content::backdrop_name(index), copier.page(backdrop, document)?);
    }
    Ok(dictionary! { "Font" => fonts, "XObject" => images })
}

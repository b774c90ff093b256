//! Pages as a PDF. printpdf writes the document and its graphics; fonts and pictures are added
//! through lopdf, because printpdf would embed whole fonts.

mod content;
mod font;
mod image;

use lopdf::{Dictionary, Document, Object};
use printpdf::{PdfDocument, PdfPage, PdfSaveOptions, Pt, Rect};

use crate::layout::Pages;
use content::Resources;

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
    let mut document = PdfDocument::new(&title(sheets));
    let info = &mut document.metadata.info;
    info.creator = "Sheetwright".into();
    info.producer = concat!("Sheetwright ", env!("CARGO_PKG_VERSION")).into();

    let mut resources = Resources::default();
    for sheet in sheets {
        if sheets.len() > 1 {
            document.add_bookmark(&sheet.title, document.pages.len() + 1);
        }
        for frame in &sheet.frames {
            let (paper, ops) = (Rect::from_wh(Pt(frame.width), Pt(frame.height)), content::page(frame, &mut resources));
            document.pages.push(PdfPage { media_box: paper.clone(), trim_box: paper.clone(), crop_box: paper, ops });
        }
    }

    // `secure` would drop the operators that name our own fonts and pictures.
    let options = PdfSaveOptions { secure: false, optimize: false, ..Default::default() };
    let mut document = document.to_lopdf_document(&options, &mut Vec::new());
    attach(&mut document, resources)?;
    tidy(&mut document)?;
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

/// Embeds the fonts and pictures, and makes them known to every page.
fn attach(document: &mut Document, resources: Resources) -> Result<(), PdfError> {
    let (mut fonts, mut images) = (Dictionary::new(), Dictionary::new());
    for (index, font) in resources.fonts.values().enumerate() {
        fonts.set(content::font_name(index), font.embed(document)?);
    }
    for (index, picture) in resources.pictures.values().enumerate() {
        images.set(content::picture_name(index), image::embed(picture, document)?);
    }
    let (fonts, images) = (document.add_object(fonts), document.add_object(images));
    for page in document.get_pages().into_values() {
        let resources = document.get_dictionary(page)?.get(b"Resources")?.as_reference()?;
        let resources = document.get_dictionary_mut(resources)?;
        resources.set("Font", fonts);
        resources.set("XObject", images);
    }
    Ok(())
}

/// Corrects what printpdf writes unasked: an old version, dates in 1970 and a claim to be PDF/X.
fn tidy(document: &mut Document) -> Result<(), PdfError> {
    document.version = "1.7".into();
    let info = document.trailer.get(b"Info")?.as_reference()?;
    let info = document.get_dictionary_mut(info)?;
    for key in ["CreationDate", "ModDate", "GTS_PDFXVersion", "Identifier", "Trapped"] {
        info.remove(key.as_bytes());
    }
    let catalog = document.catalog_mut()?;
    let mode = if catalog.has(b"Outlines") { "UseOutlines" } else { "UseNone" };
    catalog.set("PageMode", mode);
    catalog.set("ViewerPreferences", Dictionary::from_iter([("DisplayDocTitle", Object::Boolean(true))]));
    document.prune_objects();
    Ok(())
}

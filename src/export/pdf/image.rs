//! Pictures as PDF image objects.

use image::{ExtendedColorType, codecs::jpeg::JpegEncoder};
use lopdf::{Document, ObjectId, Stream, dictionary};

use super::PdfError;
use crate::layout::Picture;

const JPEG_QUALITY: u8 = 90;

pub(super) fn embed(picture: &Picture, document: &mut Document) -> Result<ObjectId, PdfError> {
    let [width, height] = picture.size();
    let describe = |color_space: &str| {
        dictionary! {
            "Type" => "XObject",
            "Subtype" => "Image",
            "Width" => width,
            "Height" => height,
            "ColorSpace" => color_space,
            "BitsPerComponent" => 8,
        }
    };
    let (pixels, _) = picture.rgba().as_chunks::<4>();
    let rgb: Vec<u8> = pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    let mut image = describe("DeviceRGB");
    if pixels.iter().any(|pixel| pixel[3] < u8::MAX) {
        let alpha = pixels.iter().map(|pixel| pixel[3]).collect();
        image.set("SMask", document.add_object(Stream::new(describe("DeviceGray"), alpha)));
    }
    if !picture.is_photograph() {
        return Ok(document.add_object(Stream::new(image, rgb)));
    }
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode(&rgb, width, height, ExtendedColorType::Rgb8)?;
    image.set("Filter", "DCTDecode");
    Ok(document.add_object(Stream::new(image, jpeg).with_compression(false)))
}

//! Measuring what a PDF unpacks to before the renderer, which has no limits of its own, is given it.

use hayro::hayro_syntax::{
    Pdf,
    object::{self as theirs, Array, Name},
};
use lopdf::{DecompressError, Object, Stream, dictionary};

use super::OriginalError;
use crate::limits::{LARGEST_PDF_DRAWING, LARGEST_PDF_STREAM, MOST_PDF_BOXES, MOST_PDF_PAGES};

/// No filter makes more than this of one byte.
const GREATEST_RATIO: usize = 4096;
const PACKERS: [&str; 5] = ["FlateDecode", "LZWDecode", "RunLengthDecode", "ASCII85Decode", "ASCIIHexDecode"];

pub(super) fn check(pdf: &Pdf) -> Result<(), OriginalError> {
    let pages = || pdf.pages().iter().map(|page| page.raw());
    let boxes = pages().filter_map(|page| page.get::<Array>("Annots"));
    if pdf.pages().len() > MOST_PDF_PAGES || boxes.flat_map(|all| all.raw_iter()).nth(MOST_PDF_BOXES).is_some() {
        return Err(OriginalError::TooLong);
    }
    // A page's contents are joined and kept, and may name one stream many times.
    let mut room = LARGEST_PDF_DRAWING;
    for page in pages() {
        let several = page.get::<Array>("Contents").unwrap_or_default();
        for stream in page.get("Contents").into_iter().chain(several.iter::<theirs::Stream>()) {
            room -= unpacked_size(&stream, room).ok_or(OriginalError::TooIntricate)?;
        }
    }
    let is_bomb = |stream: theirs::Stream| {
        let most = packers(&stream).iter().fold(stream.raw_data().len(), |size, _| size.saturating_mul(GREATEST_RATIO));
        most > LARGEST_PDF_STREAM && unpacked_size(&stream, LARGEST_PDF_STREAM).is_none()
    };
    let mut streams = pdf.objects().into_iter().filter_map(|object| object.into_stream());
    if streams.any(is_bomb) { Err(OriginalError::TooLarge) } else { Ok(()) }
}

fn packers(stream: &theirs::Stream<'_>) -> Vec<Object> {
    let names = stream.dict().get::<Vec<Name>>("Filter");
    let names = names.unwrap_or_else(|| Vec::from_iter(stream.dict().get::<Name>("Filter")));
    names.iter().take_while(|name| PACKERS.contains(&name.as_str())).map(|name| Object::Name(name.to_vec())).collect()
}

/// `None` past the limit. What cannot be unpacked counts as it is.
fn unpacked_size(stream: &theirs::Stream<'_>, limit: usize) -> Option<usize> {
    let packed = Stream::new(dictionary! { "Filter" => packers(stream) }, stream.raw_data().into_owned());
    let size = match packed.decompressed_content_with_limit(limit) {
        Err(lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. })) => return None,
        unpacked => unpacked.map_or(0, |bytes| bytes.len()).max(packed.content.len()),
    };
    (size <= limit).then_some(size)
}

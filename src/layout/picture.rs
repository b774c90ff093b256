//! Pictures, decoded under limits so that a damaged or huge file cannot exhaust memory.

use std::{
    io::Cursor,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use crate::limits::{LARGEST_PICTURE, LONGEST_PICTURE_SIDE};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, RgbaImage};
use rustc_hash::FxHashMap;

use super::{Background, BackgroundFile};
use crate::{bundle::Template, model::Sourced};

/// Larger pictures are scaled down to this, which still fills a page's width at over 200 dpi.
const KEPT_SIDE: u32 = 2048;

/// A decoded picture, turned the right way up.
pub struct Picture {
    id: u64,
    pixels: RgbaImage,
    /// Whether it came from a JPEG, so that storing it as one loses nothing that matters.
    photograph: bool,
}

/// Why a file is not a usable picture.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum PictureError {
    #[error("it is not a PNG, JPEG, GIF, WebP or BMP picture")]
    Format,
    #[error("it is too large: the limit is {LONGEST_PICTURE_SIDE} pixels a side and {} MB decoded", LARGEST_PICTURE >> 20)]
    TooLarge,
    #[error("it is damaged ({0})")]
    Damaged(String),
}

impl From<ImageError> for PictureError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Unsupported(_) => Self::Format,
            ImageError::Limits(_) => Self::TooLarge,
            other => Self::Damaged(other.to_string()),
        }
    }
}

impl Picture {
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, PictureError> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let format = image::guess_format(bytes)?;
        let mut limits = Limits::default();
        limits.max_image_width = Some(LONGEST_PICTURE_SIDE);
        limits.max_image_height = Some(LONGEST_PICTURE_SIDE);
        limits.max_alloc = Some(LARGEST_PICTURE);
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        reader.limits(limits);
        let mut decoder = reader.into_decoder()?;
        if decoder.total_bytes() > LARGEST_PICTURE {
            return Err(PictureError::TooLarge);
        }
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        if image.width().min(image.height()) == 0 {
            return Err(PictureError::Damaged("it has no pixels".into()));
        }
        if image.width().max(image.height()) > KEPT_SIDE {
            image = image.thumbnail(KEPT_SIDE, KEPT_SIDE);
        }
        image.apply_orientation(orientation);
        Ok(Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            pixels: image.into_rgba8(),
            photograph: format == image::ImageFormat::Jpeg,
        })
    }

    /// Different for every picture decoded: a key for texture caches.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.pixels.width(), self.pixels.height()]
    }

    /// Rows from the top, four bytes a pixel, with alpha not multiplied in.
    pub fn rgba(&self) -> &[u8] {
        &self.pixels
    }

    pub(crate) fn is_photograph(&self) -> bool {
        self.photograph
    }
}

/// The pictures of a sheet, decoded once. A file is known by its shared bytes.
#[derive(Default)]
pub(super) struct Gallery(Vec<(Arc<[u8]>, Decoded)>, FxHashMap<String, Arc<BackgroundFile>>);

type Decoded = Result<Arc<Picture>, PictureError>;

impl Gallery {
    /// A page of one of a template's backgrounds. Its file is held, so that it is read only once.
    pub fn background(
        &mut self,
        template: &Template,
        name: &Sourced<String>,
        page: Option<usize>,
    ) -> Option<Background> {
        let file = BackgroundFile::named(template, name).ok()?;
        self.1.insert(name.value.clone(), file.clone());
        file.page(name, page).ok()
    }

    pub fn get(&mut self, file: &Arc<[u8]>) -> Decoded {
        if let Some((_, known)) = self.0.iter().find(|(bytes, _)| Arc::ptr_eq(bytes, file)) {
            return known.clone();
        }
        // What nothing else holds any more cannot be asked for again.
        self.0.retain(|(bytes, _)| Arc::strong_count(bytes) > 1);
        let decoded = Picture::decode(file).map(Arc::new);
        self.0.push((file.clone(), decoded.clone()));
        decoded
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.pixels.width(), self.pixels.height())
    }
}

#[cfg(test)]
mod tests {
    use image::{
        ExtendedColorType, ImageEncoder,
        codecs::{jpeg::JpegEncoder, png::PngEncoder},
    };

    use super::*;

    fn png(width: u32, height: u32) -> Vec<u8> {
        let (mut file, pixels) = (Vec::new(), vec![0; (width * height) as usize]);
        PngEncoder::new(&mut file).write_image(&pixels, width, height, ExtendedColorType::L8).unwrap();
        file
    }

    #[test]
    fn a_photograph_taken_sideways_is_turned_upright() {
        let turn_right = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
        let mut file = Vec::new();
        let mut encoder = JpegEncoder::new(&mut file);
        encoder.set_exif_metadata(turn_right.to_vec()).unwrap();
        encoder.write_image(&[0; 32], 8, 4, ExtendedColorType::L8).unwrap();
        assert_eq!(Picture::decode(&file).unwrap().size(), [4, 8]);
    }

    #[test]
    fn a_large_picture_is_scaled_down_and_a_huge_one_refused() {
        assert_eq!(Picture::decode(&png(4096, 8)).unwrap().size(), [2048, 4]);
        assert!(matches!(Picture::decode(&png(LONGEST_PICTURE_SIDE + 1, 1)), Err(PictureError::TooLarge)));
    }

    #[test]
    fn other_files_are_refused_with_the_cause() {
        assert!(matches!(Picture::decode(b"<svg/>"), Err(PictureError::Format)));
        assert!(matches!(Picture::decode(&png(64, 64)[..50]), Err(PictureError::Damaged(_))));
    }
}

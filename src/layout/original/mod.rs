//! Somebody else's PDF: opened without running anything in it, drawn as pixels, or copied as vectors.

mod copy;
mod extent;

use std::{
    fmt,
    hash::BuildHasher,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use hayro::{
    PixmapSettings, RenderCache, RenderSettings,
    hayro_interpret::{InterpreterSettings, RenderContent, TransformExt},
    hayro_syntax::{
        DecryptionError, LoadPdfError, Pdf,
        object::{Array, Dict, MaybeRef},
        page::Page,
    },
    kurbo::Affine,
    vello_cpu::color::palette::css::WHITE,
};
use rustc_hash::FxBuildHasher;

use crate::limits::{LARGEST_PDF_DRAWING, LARGEST_PDF_STREAM, MOST_PDF_BOXES, MOST_PDF_PAGES};
pub(crate) use copy::Copier;

/// How far from either end of a file its header and its end mark may be.
const SLACK: usize = 1024;

/// Why a PDF cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OriginalError {
    #[error("it is not a PDF")]
    Format,
    #[error("the PDF is encrypted, and needs a password")]
    Password,
    #[error("the PDF is encrypted in a way that is not supported")]
    Encryption,
    #[error("the PDF is damaged: its end is missing")]
    CutShort,
    #[error("the PDF is damaged: its pages cannot be read")]
    Damaged,
    #[error("a part of the PDF unpacks to more than {} MB", LARGEST_PDF_STREAM >> 20)]
    TooLarge,
    #[error("the PDF's pages hold more than {} MB of text and lines", LARGEST_PDF_DRAWING >> 20)]
    TooIntricate,
    #[error("the PDF has more than {MOST_PDF_PAGES} pages, or {MOST_PDF_BOXES} fields and comments")]
    TooLong,
}

impl OriginalError {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Format => "save or print it as a PDF",
            Self::Password | Self::Encryption => {
                "save a copy without the password from a PDF viewer, or with `qpdf --decrypt`"
            }
            Self::CutShort | Self::Damaged => "download it again, or save a copy from a PDF viewer that can open it",
            Self::TooLarge => "save a copy with smaller pictures",
            Self::TooIntricate | Self::TooLong => "save a copy of only the pages that you need",
        }
    }
}

/// An open PDF with at least one page.
pub struct Original {
    /// The same for the same bytes.
    id: u64,
    pdf: Pdf,
}

impl Original {
    /// Whether the bytes start like a PDF. Text that merely mentions the header does not.
    pub fn is_pdf(bytes: &[u8]) -> bool {
        let start = bytes[..bytes.len().min(SLACK)].windows(5).position(|word| word == b"%PDF-");
        start.is_some_and(|at| matches!(bytes[..at], [] | [.., b'\n' | b'\r'] | [0xEF, 0xBB, 0xBF]))
    }

    pub fn open(bytes: Arc<[u8]>) -> Result<Arc<Self>, OriginalError> {
        if !Self::is_pdf(&bytes) {
            return Err(OriginalError::Format);
        }
        // The parser would rebuild what it can of half a file, and pages or values would silently be missing.
        let end = bytes.windows(5).rposition(|word| word == b"%%EOF").ok_or(OriginalError::CutShort)?;
        if bytes[end..].windows(6).any(|word| word == b"endobj") {
            return Err(OriginalError::CutShort);
        }
        let id = FxBuildHasher.hash_one(&bytes);
        guarded(|| {
            let pdf = Pdf::new(Arc::new(bytes)).map_err(|error| match error {
                LoadPdfError::Decryption(DecryptionError::PasswordProtected) => OriginalError::Password,
                LoadPdfError::Decryption(_) => OriginalError::Encryption,
                LoadPdfError::Invalid => OriginalError::Damaged,
            })?;
            if pdf.pages().is_empty() {
                return Err(OriginalError::Damaged);
            }
            extent::check(&pdf)?;
            Ok(Arc::new(Self { id, pdf }))
        })?
    }

    pub fn pages(self: &Arc<Self>) -> impl ExactSizeIterator<Item = Backdrop> {
        (0..self.pdf.pages().len()).map(|index| Backdrop { original: self.clone(), index })
    }

    pub(crate) fn catalog(&self) -> Dict<'_> {
        self.pdf.xref().get(self.pdf.xref().root_id()).unwrap_or_default()
    }
}

/// Runs the PDF library on a stranger's file. Should it panic, the file counts as damaged.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, OriginalError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| OriginalError::Damaged)
}

/// One page of an [`Original`], as a viewer shows it: cropped, and turned upright.
#[derive(Clone)]
pub struct Backdrop {
    original: Arc<Original>,
    index: usize,
}

impl Backdrop {
    /// The same for the same page of the same bytes.
    pub fn id(&self) -> (u64, usize) {
        (self.original.id, self.index)
    }

    pub(crate) fn page(&self) -> &Page<'_> {
        &self.original.pdf.pages()[self.index]
    }

    pub(crate) fn catalog(&self) -> Dict<'_> {
        self.original.catalog()
    }

    /// `None` for each that cannot be read, where the library's own iterator would stop.
    pub(crate) fn annotations(&self) -> Vec<Option<Dict<'_>>> {
        let all = self.page().raw().get::<Array>("Annots").unwrap_or_default();
        let read = all.raw_iter().filter_map(|annotation| match annotation {
            MaybeRef::Ref(reference) => Some(self.page().xref().get(reference.into())),
            MaybeRef::NotRef(object) => object.into_dict().map(Some),
        });
        read.collect()
    }

    /// Points to one of the page's own units.
    pub(crate) fn unit(&self) -> f32 {
        self.page().raw().get::<f32>("UserUnit").filter(|unit| (0.01..=1000.0).contains(unit)).unwrap_or(1.0)
    }

    /// Width and height in points.
    pub fn size(&self) -> (f32, f32) {
        let (width, height) = self.page().render_dimensions();
        (width * self.unit(), height * self.unit())
    }

    /// From the page's own coordinates to points from its top left corner.
    pub(crate) fn transform(&self) -> Affine {
        Affine::scale(self.unit().into()) * self.page().initial_transform(true).to_kurbo()
    }

    /// Without annotations, as it is copied.
    pub(crate) fn settings() -> InterpreterSettings {
        InterpreterSettings { render_content: RenderContent::PAGE, ..InterpreterSettings::default() }
    }

    /// Rows of opaque pixels, four bytes each. A page that cannot be drawn is white.
    pub fn pixels(&self, size: [u16; 2]) -> Vec<u8> {
        let (width, height) = self.page().render_dimensions();
        // The renderer rounds its size down.
        let [x_scale, y_scale] = [(f32::from(size[0]) + 0.01) / width, (f32::from(size[1]) + 0.01) / height];
        let target = PixmapSettings { x_scale, y_scale, bg_color: WHITE };
        let quality = RenderSettings { hinting: false, ..RenderSettings::default() };
        let drawn = guarded(|| hayro::render(self.page(), &RenderCache::new(), &Self::settings(), &quality, &target));
        match drawn {
            Ok(pixmap) if [pixmap.width(), pixmap.height()] == size => pixmap.data_as_u8_slice().to_vec(),
            _ => vec![u8::MAX; usize::from(size[0]) * usize::from(size[1]) * 4],
        }
    }
}

impl fmt::Debug for Backdrop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Backdrop(page {})", self.index + 1)
    }
}

//! What lies behind a fixed page: a page of a PDF, or a picture, from the template's `backgrounds` folder.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Backdrop, Item, Original, Picture, Rect, picture::PictureError, skin::choose_from};
use crate::{
    bundle::Template,
    model::{Diagnostic, Sourced, counted},
};

/// A background's file, read.
pub(crate) struct BackgroundFile {
    bytes: Arc<[u8]>,
    pages: Result<Vec<Background>, String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Background {
    Page(Backdrop),
    Picture(Arc<Picture>),
}

impl BackgroundFile {
    /// Reads the bytes, unless somebody still holds what they were read as.
    pub fn read(bytes: &Arc<[u8]>) -> Arc<Self> {
        static HELD: Mutex<Vec<Weak<BackgroundFile>>> = Mutex::new(Vec::new());
        let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        held.retain(|file| file.strong_count() > 0);
        let is_same = |file: &Arc<Self>| Arc::ptr_eq(&file.bytes, bytes) || file.bytes == *bytes;
        held.iter().filter_map(Weak::upgrade).find(is_same).unwrap_or_else(|| {
            let file = Arc::new(Self { bytes: bytes.clone(), pages: pages(bytes) });
            held.push(Arc::downgrade(&file));
            file
        })
    }

    /// The file that a layout names.
    pub(super) fn named(template: &Template, name: &Sourced<String>) -> Result<Arc<Self>, Diagnostic> {
        template.background(name).map(Self::read).ok_or_else(|| {
            let hint = template.backgrounds().next().and_then(|_| choose_from(name, template.backgrounds()));
            Diagnostic::error(&name.at, format!("the template has no background `{}`", **name))
                .hint("put the PDF or picture in the template's `backgrounds` folder")
                .maybe_hint(hint)
        })
    }

    pub fn pages(&self) -> Result<&[Background], &str> {
        self.pages.as_deref().map_err(String::as_str)
    }

    /// The page with this number, counted from 1.
    pub(super) fn page(&self, name: &Sourced<String>, number: Option<usize>) -> Result<Background, Diagnostic> {
        let fail = |cause: &str| Diagnostic::error(&name.at, format!("`{}` cannot be shown: {cause}", **name));
        let (pages, number) = (self.pages().map_err(fail)?, number.unwrap_or(1));
        let page = number.checked_sub(1).and_then(|index| pages.get(index)).cloned();
        page.ok_or_else(|| fail(&format!("it has {}, and no page {number}", counted(pages.len(), "page"))))
    }
}

fn pages(bytes: &Arc<[u8]>) -> Result<Vec<Background>, String> {
    if Original::is_pdf(bytes) {
        let original = Original::open(bytes.clone()).map_err(|cause| cause.to_string())?;
        return Ok(original.pages().map(Background::Page).collect());
    }
    match Picture::decode(bytes) {
        Ok(picture) => Ok(vec![Background::Picture(picture.into())]),
        Err(PictureError::Format) => Err("it is neither a PDF nor a PNG, JPEG, GIF, WebP or BMP picture".into()),
        Err(cause) => Err(cause.to_string()),
    }
}

impl Background {
    /// In points, or of a picture in pixels.
    pub fn size(&self) -> (f32, f32) {
        match self {
            Self::Page(backdrop) => backdrop.size(),
            Self::Picture(picture) => (picture.size()[0] as f32, picture.size()[1] as f32),
        }
    }

    /// Fitted in the middle of a page, in proportion.
    pub(super) fn item(self, page: Rect) -> Item {
        let (width, height) = self.size();
        let scale = (page.width / width).min(page.height / height);
        let (width, height, middle) = (width * scale, height * scale, page.at(0.5, 0.5));
        let rect = Rect::new(middle.x - width / 2.0, middle.y - height / 2.0, width, height);
        match self {
            Self::Page(backdrop) => Item::Backdrop { rect, backdrop },
            Self::Picture(picture) => Item::Image { rect, picture },
        }
    }
}

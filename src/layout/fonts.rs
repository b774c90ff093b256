//! The embedded fonts, the system's fonts behind them, and glyph outlines.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Arc, LazyLock},
};

use fontique::{Blob, Collection, CollectionOptions, FontInfoOverride, SourceCache};
use parley::{FontContext, FontData};
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    instance::{LocationRef, NormalizedCoord, Size},
    outline::{DrawSettings, OutlinePen},
};

use super::{Path, Point, Segment};
use crate::formula::same_text;

/// Inter, a variable font with a weight axis.
pub static SANS_FONT: &[u8] = damascene_fonts_inter::INTER_VARIABLE;

// Embedded families go by names that no installed font has.
pub(super) const SERIF: &str = "Sheetwright Serif";
pub(super) const SANS: &str = "Sheetwright Sans";
pub(super) const LAST_RESORT: &str = "Sheetwright Fallback";

/// Tried before the system's own choice, which on Linux is often a poorer face.
pub(super) const PREFERRED_FALLBACKS: [&str; 2] = ["Noto Naskh Arabic", "Noto Sans Arabic"];
/// Symbols belong to no script, so the system suggests no font for them.
pub(super) const SYMBOL_FALLBACKS: [&str; 5] =
    ["Noto Sans Symbols", "Noto Sans Symbols2", "Noto Emoji", "Segoe UI Symbol", "Apple Symbols"];

macro_rules! serif {
    ($face:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/serif-", $face, ".otf"))
    };
}

/// Made once, because a blob's id is what tells two faces apart.
static EMBEDDED: LazyLock<[(&str, Blob<u8>); 9]> = LazyLock::new(|| {
    let faces: [(&str, &'static [u8]); 9] = [
        (SERIF, serif!("regular")),
        (SERIF, serif!("bold")),
        (SERIF, serif!("italic")),
        (SERIF, serif!("bold-italic")),
        (SERIF, serif!("semibold")),
        (SANS, SANS_FONT),
        (SANS, damascene_fonts_inter::INTER_VARIABLE_ITALIC),
        (LAST_RESORT, dejavu::sans::regular()),
        (LAST_RESORT, dejavu::sans::bold()),
    ];
    faces.map(|(family, bytes)| (family, Blob::new(Arc::new(bytes))))
});

/// The embedded fonts, with or without those installed on this computer.
pub(super) fn context(system_fonts: bool) -> FontContext {
    let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts });
    for (family, blob) in EMBEDDED.iter() {
        let name = FontInfoOverride { family_name: Some(family), ..Default::default() };
        collection.register_fonts(blob.clone(), Some(name));
    }
    FontContext { collection, source_cache: SourceCache::default() }
}

/// Whether a family that a skin names can be had on this computer.
pub(super) fn is_available(family: &str) -> bool {
    matches!(family, "serif" | "sans") || installed_families().iter().any(|name| same_text(name, family))
}

/// The font families of this computer, in name order.
pub(crate) fn installed_families() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: true });
        let mut names: Vec<_> = collection.family_names().map(str::to_owned).collect();
        names.sort_by_key(|name| name.to_lowercase());
        names
    });
    &NAMES
}

/// One font file at one setting of its axes.
#[derive(Debug)]
pub struct Face {
    id: u64,
    data: FontData,
    coords: Vec<NormalizedCoord>,
    variations: Vec<([u8; 4], f32)>,
}

impl Face {
    pub(super) fn new(data: FontData, coords: &[i16], variations: Vec<([u8; 4], f32)>) -> Self {
        let mut hasher = DefaultHasher::new();
        (data.data.id(), data.index, coords).hash(&mut hasher);
        let coords = coords.iter().copied().map(NormalizedCoord::from_bits).collect();
        Self { id: hasher.finish(), data, coords, variations }
    }

    /// The face whose empty box stands for letters that cannot be drawn.
    pub(super) fn stand_in() -> Self {
        Self::new(FontData::new(EMBEDDED[0].1.clone(), 0), &[], Vec::new())
    }

    /// The same for the same face while the program runs: a key for glyph caches.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// A glyph's contours at a font size, from its origin on the baseline, with y growing downward.
    /// Fill them by the non-zero rule.
    pub fn outline(&self, glyph: u16, size: f32) -> Path {
        let mut pen = Pen::default();
        let outline = self.font().and_then(|font| font.outline_glyphs().get(GlyphId::from(glyph)));
        let settings = DrawSettings::unhinted(Size::new(size), self.location());
        match outline.map(|outline| outline.draw(settings, &mut pen)) {
            Some(Ok(_)) => pen.path,
            _ => Path::default(),
        }
    }

    /// False for the bitmap and layered fonts that colour emoji come in.
    pub(super) fn has_plain_outlines(&self) -> bool {
        self.font().is_some_and(|font| {
            let in_color =
                [b"COLR", b"CBDT", b"sbix"].iter().any(|table| font.table_data(skrifa::Tag::new(table)).is_some());
            !in_color && font.outline_glyphs().format().is_some()
        })
    }

    pub(crate) fn font(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(self.data.data.data(), self.data.index).ok()
    }

    /// The font file, and the face's index in it.
    pub(crate) fn file(&self) -> (&[u8], u32) {
        (self.data.data.data(), self.data.index)
    }

    pub(crate) fn location(&self) -> LocationRef<'_> {
        LocationRef::new(&self.coords)
    }

    /// The axis settings in the font's own units, such as `wght` 600.
    pub(crate) fn variations(&self) -> &[([u8; 4], f32)] {
        &self.variations
    }
}

#[derive(Default)]
struct Pen {
    path: Path,
    at: Point,
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.at = Point::new(x, -y);
        self.path.0.push(Segment::Move(self.at));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.at = Point::new(x, -y);
        self.path.0.push(Segment::Line(self.at));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        let toward = |end: f32, control: f32| end + (control - end) * 2.0 / 3.0;
        let (x0, y0) = (self.at.x, -self.at.y);
        self.curve_to(toward(x0, cx), toward(y0, cy), toward(x, cx), toward(y, cy), x, y);
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.at = Point::new(x, -y);
        self.path.0.push(Segment::Curve(Point::new(ax, -ay), Point::new(bx, -by), self.at));
    }

    fn close(&mut self) {
        self.path.0.push(Segment::Close);
    }
}

#[cfg(test)]
mod tests {
    use skrifa::string::StringId;

    use super::*;

    #[test]
    fn the_build_script_copied_the_faces_it_names() {
        let names = EMBEDDED[..5].iter().map(|(_, blob)| {
            let font = FontRef::new(blob.data()).unwrap();
            let name = font.localized_strings(StringId::POSTSCRIPT_NAME).english_or_first();
            name.unwrap().to_string()
        });
        let expected = ["Regular", "Bold", "Italic", "BoldItalic", "Semibold"];
        assert_eq!(names.collect::<Vec<_>>(), expected.map(|s| format!("LibertinusSerif-{s}")));
    }

    #[test]
    fn an_outline_stands_on_the_baseline_with_y_down() {
        let face = Face::stand_in();
        let glyph = face.font().unwrap().charmap().map('H').unwrap().to_u32() as u16;
        let bounds = face.outline(glyph, 100.0).bounds();
        assert!((-70.0..-60.0).contains(&bounds.y) && bounds.bottom().abs() < 1.0, "{bounds:?}");
    }
}

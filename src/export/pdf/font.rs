//! A face as an embedded subset, with the map from its glyphs back to text.

use std::{collections::BTreeMap, hash::BuildHasher, sync::Arc};

use lopdf::{Document, Object, ObjectId, Stream, dictionary};
use rustc_hash::FxBuildHasher;
use skrifa::{FontRef, GlyphId, MetadataProvider, Tag, instance::Size, string::StringId};
use subsetter::GlyphRemapper;

use super::PdfError;
use crate::layout::Face;

/// PDF measures glyphs in thousandths of the font size.
pub(super) const EM: f32 = 1000.0;

/// The glyphs of one face that a document uses. A glyph's code is its id in the subset.
pub(super) struct Subset {
    face: Arc<Face>,
    codes: GlyphRemapper,
    widths: Vec<f32>,
    texts: BTreeMap<u16, String>,
}

impl Subset {
    pub fn new(face: Arc<Face>) -> Self {
        let widths = vec![advance(&face, 0)];
        Self { face, codes: GlyphRemapper::new(), widths, texts: BTreeMap::new() }
    }

    /// Adds a glyph, and gives its code and how far it moves the pen.
    pub fn add(&mut self, glyph: u16) -> (u16, f32) {
        let code = self.codes.remap(glyph);
        if usize::from(code) == self.widths.len() {
            self.widths.push(advance(&self.face, glyph));
        }
        (code, self.widths[usize::from(code)])
    }

    /// Makes a glyph stand for `text`. False if it already stands for something else.
    pub fn stands_for(&mut self, glyph: u16, text: &str) -> bool {
        let (code, _) = self.add(glyph);
        // A ToUnicode entry holds at most 512 bytes.
        code != 0 && text.len() <= 256 && self.texts.entry(code).or_insert_with(|| text.into()) == text
    }

    pub fn embed(&self, document: &mut Document) -> Result<ObjectId, PdfError> {
        let font = self.face.font();
        let name = self.name(font.as_ref());
        let fail = |cause: String| PdfError::Font { name: name.clone(), cause };
        let font = font.ok_or_else(|| fail("its file is damaged".into()))?;
        let (file, index) = self.face.file();
        let axes = self.face.variations().iter();
        let axes: Vec<_> = axes.map(|(tag, value)| (subsetter::Tag::new(tag), *value)).collect();
        let subset = subsetter::subset_with_variations(file, index, &axes, &self.codes)
            .map_err(|error| fail(error.to_string()))?;
        let cff = FontRef::new(&subset).ok().and_then(|font| font.table_data(Tag::new(b"CFF ")));

        let metrics = font.metrics(Size::new(EM), self.face.location());
        let bounds = metrics.bounds.map_or([0.0, 0.0, EM, EM], |b| [b.x_min, b.y_min, b.x_max, b.y_max]);
        let mut descriptor = dictionary! {
            "Type" => "FontDescriptor",
            "FontName" => name.as_str(),
            // "Symbolic": its glyphs follow no standard encoding.
            "Flags" => 4,
            "FontBBox" => bounds.map(Object::Real).to_vec(),
            "ItalicAngle" => metrics.italic_angle,
            "Ascent" => metrics.ascent,
            "Descent" => metrics.descent,
            "CapHeight" => metrics.cap_height.unwrap_or(metrics.ascent),
            "StemV" => 80,
        };
        let widths: Vec<_> = self.widths.iter().copied().map(Object::Real).collect();
        let mut glyphs = dictionary! {
            "Type" => "Font",
            "BaseFont" => name.as_str(),
            "CIDSystemInfo" => dictionary! {
                "Registry" => Object::string_literal("Adobe"),
                "Ordering" => Object::string_literal("Identity"),
                "Supplement" => 0,
            },
            "W" => vec![0.into(), widths.into()],
        };
        if let Some(cff) = cff {
            let program = Stream::new(dictionary! { "Subtype" => "CIDFontType0C" }, cff.as_bytes().into());
            descriptor.set("FontFile3", document.add_object(program));
            glyphs.set("Subtype", "CIDFontType0");
        } else {
            let program = Stream::new(dictionary! { "Length1" => subset.len() as i64 }, subset);
            descriptor.set("FontFile2", document.add_object(program));
            glyphs.set("Subtype", "CIDFontType2");
            glyphs.set("CIDToGIDMap", "Identity");
        }
        glyphs.set("FontDescriptor", document.add_object(descriptor));
        let glyphs = document.add_object(glyphs);
        let to_unicode = document.add_object(Stream::new(dictionary! {}, self.to_unicode().into()));
        Ok(document.add_object(dictionary! {
            "Type" => "Font",
            "Subtype" => "Type0",
            "BaseFont" => name.as_str(),
            "Encoding" => "Identity-H",
            "DescendantFonts" => vec![glyphs.into()],
            "ToUnicode" => to_unicode,
        }))
    }

    /// The face's name after six letters that tell this subset from others.
    fn name(&self, font: Option<&FontRef<'_>>) -> String {
        let name = font.and_then(|font| font.localized_strings(StringId::POSTSCRIPT_NAME).english_or_first());
        let mut name: String = name
            .map_or("Font".into(), |name| name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').collect());
        name.extend(self.face.variations().iter().map(|(_, value)| format!("-{value:.0}")));
        let hash = FxBuildHasher.hash_one((&name, self.codes.remapped_gids().collect::<Vec<_>>()));
        let tag: String = hash.to_be_bytes()[..6].iter().map(|byte| char::from(b'A' + byte % 26)).collect();
        format!("{tag}+{name}")
    }

    fn to_unicode(&self) -> String {
        let mut map = String::from(
            "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n\
             /CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n\
             /CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n\
             1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n",
        );
        let entries: Vec<_> = self.texts.iter().collect();
        // The format allows a hundred entries to a block.
        for block in entries.chunks(100) {
            map += &format!("{} beginbfchar\n", block.len());
            for (code, text) in block {
                let units: String = text.encode_utf16().map(|unit| format!("{unit:04X}")).collect();
                map += &format!("<{code:04X}> <{units}>\n");
            }
            map += "endbfchar\n";
        }
        map + "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n"
    }
}

fn advance(face: &Face, glyph: u16) -> f32 {
    let width = face
        .font()
        .and_then(|font| font.glyph_metrics(Size::new(EM), face.location()).advance_width(GlyphId::from(glyph)));
    width.unwrap_or(0.0).round()
}

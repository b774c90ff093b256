//! Copying what a page draws into another PDF. Scripts, actions, attachments and form fields stay behind.

use std::sync::Arc;

use hayro::{
    hayro_interpret::TransformExt,
    hayro_syntax::object::{self as theirs, Array, Dict, MaybeRef, Name, ObjRef},
    kurbo::{Affine, Rect},
};
use indexmap::IndexSet;
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, StringFormat, dictionary};
use rustc_hash::FxHashMap;

use super::{Backdrop, Original, OriginalError, guarded};

/// Nothing that draws is of these types, and through them all the rest of a file can be reached.
const FOREIGN_TYPES: [&str; 8] =
    ["Catalog", "Pages", "Page", "Annot", "Action", "Filespec", "EmbeddedFile", "Metadata"];
/// The keys of a stream that do not describe its drawing.
const FOREIGN_KEYS: [&str; 9] = ["Length", "Metadata", "PieceInfo", "AA", "AF", "Ref", "OPI", "F", "StructParent"];
/// The annotations that are no part of a page's artwork.
const LIVE_ANNOTATIONS: [&str; 6] = ["Widget", "Link", "Popup", "Text", "FileAttachment", "Screen"];
const DEEPEST_TREE: usize = 64;

/// Copies pages into one document. What they share is copied once.
#[derive(Default)]
pub(crate) struct Copier {
    copied: FxHashMap<(u64, ObjRef), ObjectId>,
    waiting: Vec<(ObjRef, ObjectId)>,
    /// The copies of optional content groups, each with whether it is hidden.
    layers: IndexSet<(ObjectId, bool)>,
}

impl Copier {
    /// A form XObject that draws the page upright in the unit square, as an image would.
    pub fn page(&mut self, backdrop: &Backdrop, into: &mut Document) -> Result<ObjectId, OriginalError> {
        guarded(|| {
            let (page, original) = (backdrop.page(), &*backdrop.original);
            let ((width, height), crop) = (page.render_dimensions(), page.intersected_crop_box());
            let upright = Affine::scale_non_uniform(1.0 / f64::from(width), 1.0 / f64::from(height))
                * page.initial_transform(false).to_kurbo();
            let mut form = dictionary! {
                "Type" => "XObject",
                "Subtype" => "Form",
                "BBox" => numbers([crop.x0, crop.y0, crop.x1, crop.y1]),
                "Matrix" => numbers(upright.as_coeffs()),
                "Resources" => Dictionary::new(),
            };
            let around = std::iter::successors(Some(page.raw().clone()), |node| node.get::<Dict>("Parent"));
            let resources = around.take(DEEPEST_TREE).find_map(|node| node.get::<Dict>("Resources"));
            for (key, own) in [("Resources", resources), ("Group", page.raw().get::<Dict>("Group"))] {
                own.into_iter().for_each(|own| form.set(key, self.dictionary(&own, original, into)));
            }
            self.follow(original, into);
            into.add_object(Stream::new(form, page.page_stream().unwrap_or_default().to_vec()))
        })
    }

    /// Tells the document's catalog which of the copied layers are hidden.
    pub fn finish(self, catalog: &mut Dictionary) {
        let layers = |only_hidden: bool| {
            let layers = self.layers.iter().filter(|(_, is_hidden)| *is_hidden || !only_hidden);
            layers.map(|(id, _)| Object::Reference(*id)).collect::<Vec<_>>()
        };
        if !self.layers.is_empty() {
            let usual = dictionary! { "OFF" => layers(true) };
            catalog.set("OCProperties", dictionary! { "OCGs" => layers(false), "D" => usual });
        }
    }

    /// Copies all that the copies so far refer to. A queue, since chains of references can be of any length.
    fn follow(&mut self, original: &Original, into: &mut Document) {
        while let Some((reference, id)) = self.waiting.pop() {
            let object = original.pdf.xref().get::<theirs::Object>(reference.into());
            if matches!(&object, Some(theirs::Object::Dict(own)) if is_named(own, "Type", &["OCG"])) {
                self.layers.insert((id, is_hidden(original, reference)));
            }
            let copy = object.map_or(Object::Null, |object| self.object(MaybeRef::NotRef(object), original, into));
            into.set_object(id, copy);
        }
    }

    fn object(&mut self, object: MaybeRef<theirs::Object<'_>>, original: &Original, into: &mut Document) -> Object {
        use theirs::Object as Theirs;
        match object {
            MaybeRef::Ref(reference) => {
                Object::Reference(*self.copied.entry((original.id, reference)).or_insert_with(|| {
                    let id = into.new_object_id();
                    self.waiting.push((reference, id));
                    id
                }))
            }
            MaybeRef::NotRef(object) => match object {
                Theirs::Null(_) => Object::Null,
                Theirs::Boolean(yes) => yes.into(),
                Theirs::Number(number) if number.as_f64().fract() == 0.0 => number.as_i64().into(),
                Theirs::Number(number) => number.as_f32().into(),
                Theirs::String(text) => Object::String(text.as_bytes().into(), StringFormat::Hexadecimal),
                Theirs::Name(name) => Object::Name(name.to_vec()),
                Theirs::Array(items) => {
                    Object::Array(items.raw_iter().map(|item| self.object(item, original, into)).collect())
                }
                Theirs::Dict(own) if is_foreign(&own) => Object::Null,
                Theirs::Dict(own) => self.dictionary(&own, original, into).into(),
                Theirs::Stream(stream) if is_foreign(stream.dict()) => Object::Null,
                Theirs::Stream(stream) => {
                    let keys = stream.dict().entries().filter(|(key, _)| !FOREIGN_KEYS.contains(&key.as_str()));
                    let keys = keys.map(|(key, value)| (key.to_vec(), self.object(value, original, into)));
                    Stream::new(keys.collect(), stream.raw_data().into_owned()).into()
                }
            },
        }
    }

    fn dictionary(&mut self, own: &Dict<'_>, original: &Original, into: &mut Document) -> Dictionary {
        own.entries().map(|(key, value)| (key.to_vec(), self.object(value, original, into))).collect()
    }

    /// The appearances of a page's stamps, drawings and typed comments, each with where it goes on the upright page.
    fn artwork(&mut self, backdrop: &Backdrop, into: &mut Document) -> Vec<(Object, Affine)> {
        const HIDDEN_OR_PRINTED: u32 = 0b110;
        const PRINTED: u32 = 0b100;
        let rectangle = |own: theirs::Rect| Rect::new(own.x0, own.y0, own.x1, own.y1).abs();
        let upright = Affine::scale(backdrop.unit().into()) * backdrop.page().initial_transform(false).to_kurbo();
        let drawn = backdrop.annotations().into_iter().flatten().filter_map(|annotation| {
            let is_printed = annotation.get::<u32>("F")? & HIDDEN_OR_PRINTED == PRINTED;
            let looks = annotation.get::<Dict>("AP");
            let looks = looks.filter(|_| is_printed && !is_named(&annotation, "Subtype", &LIVE_ANNOTATIONS))?;
            let form = looks.get::<theirs::Stream>("N")?;
            let matrix = form.dict().get::<[f64; 6]>("Matrix").map_or(Affine::IDENTITY, Affine::new);
            let from = matrix.transform_rect_bbox(rectangle(form.dict().get("BBox")?));
            let to = Some(rectangle(annotation.get("Rect")?)).filter(|_| from.area() > 0.0)?;
            let fitted = Affine::translate(to.origin().to_vec2())
                * Affine::scale_non_uniform(to.width() / from.width(), to.height() / from.height())
                * Affine::translate(-from.origin().to_vec2());
            Some((self.object(MaybeRef::Ref(looks.get_ref("N")?), &backdrop.original, into), upright * fitted))
        });
        let drawn = drawn.collect();
        self.follow(&backdrop.original, into);
        drawn
    }
}

impl Original {
    /// A PDF of nothing but its pages as they print, without their form fields. It is not encrypted.
    pub fn artwork(self: &Arc<Self>) -> Result<Vec<u8>, OriginalError> {
        let (mut document, mut copier, mut pages) = (Document::with_version("1.7"), Copier::default(), Vec::new());
        let tree = document.new_object_id();
        for backdrop in self.pages() {
            let (width, height) = backdrop.size();
            let whole = Affine::scale_non_uniform(width.into(), height.into());
            let mut parts = vec![(Object::Reference(copier.page(&backdrop, &mut document)?), whole)];
            parts.extend(guarded(|| copier.artwork(&backdrop, &mut document))?);
            let (mut forms, mut content) = (Dictionary::new(), String::new());
            for (index, (form, place)) in parts.into_iter().enumerate() {
                let matrix = place.as_coeffs().map(|number| format!("{number:.5}")).join(" ");
                content += &format!("q {matrix} cm /X{index} Do Q\n");
                forms.set(format!("X{index}"), form);
            }
            let content = document.add_object(Stream::new(Dictionary::new(), content.into()));
            pages.push(Object::Reference(document.add_object(dictionary! {
                "Type" => "Page",
                "Parent" => tree,
                "MediaBox" => numbers([0.0, 0.0, width.into(), height.into()]),
                "Resources" => dictionary! { "XObject" => forms },
                "Contents" => content,
            })));
        }
        document.set_object(tree, dictionary! { "Type" => "Pages", "Count" => pages.len() as i64, "Kids" => pages });
        let mut catalog = dictionary! { "Type" => "Catalog", "Pages" => tree };
        copier.finish(&mut catalog);
        let catalog = document.add_object(catalog);
        document.trailer.set("Root", catalog);
        document.compress();
        let mut bytes = Vec::new();
        document.save_to(&mut bytes).map_err(|_| OriginalError::Damaged)?;
        Ok(bytes)
    }
}

fn numbers<const N: usize>(numbers: [f64; N]) -> Vec<Object> {
    numbers.map(|number| Object::Real(number as f32)).into()
}

fn is_named(own: &Dict<'_>, key: &str, names: &[&str]) -> bool {
    own.get::<Name>(key).is_some_and(|name| names.contains(&name.as_str()))
}

fn is_foreign(own: &Dict<'_>) -> bool {
    is_named(own, "Type", &FOREIGN_TYPES)
        || is_named(own, "Subtype", &["PS", "Widget"])
        || is_named(own, "S", &["JavaScript", "Launch", "SubmitForm", "ImportData", "Rendition", "URI"])
}

/// Whether a layer is off when its file is opened.
fn is_hidden(original: &Original, layer: ObjRef) -> bool {
    let usual = original.catalog().get::<Dict>("OCProperties").and_then(|all| all.get::<Dict>("D")).unwrap_or_default();
    let lists =
        |key| usual.get::<Array>(key).is_some_and(|list| list.raw_iter().any(|it| it.as_obj_ref() == Some(layer)));
    lists("OFF") || is_named(&usual, "BaseState", &["OFF"]) && !lists("ON")
}

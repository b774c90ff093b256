//! Form fields. Each box carries its own appearance in the sheet's embedded fonts, so no viewer has to make one.

use indexmap::IndexMap;
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};

use super::{
    PdfError,
    content::{self, Resources, utf16},
};
use crate::layout::{
    Align, Frame, Input, Item, Lettering, PATH_KEY, SEED_KEY, TEMPLATE_KEY, Widget,
    form_flags::{COMB, COMBO, MULTI_SELECT, MULTILINE, PRINTED, RADIO, READ_ONLY},
    name_of,
};

/// The fields of one document, by their full names.
pub(super) struct Form<'a> {
    /// The resources that all pages share.
    shared: ObjectId,
    template: Option<&'a str>,
    seed: Option<&'a str>,
    fields: IndexMap<String, Vec<Placed<'a>>>,
}

struct Placed<'a> {
    id: ObjectId,
    widget: &'a Widget,
    annotation: Dictionary,
}

impl<'a> Form<'a> {
    pub fn new(shared: ObjectId) -> Self {
        Self { shared, template: None, seed: None, fields: IndexMap::new() }
    }

    /// Puts a frame's widgets on its page, in tab order. `sheet` numbers one of several, whose names must differ.
    pub fn add(
        &mut self,
        document: &mut Document,
        (page, frame): (ObjectId, &'a Frame),
        sheet: Option<usize>,
        resources: &mut Resources,
    ) -> Result<(), PdfError> {
        let Some(form) = &frame.form else { return Ok(()) };
        self.template = Some(&form.template);
        self.seed = self.seed.or(form.seed.as_deref()).filter(|_| sheet.is_none());
        for widget in &form.widgets {
            let own = widget.rect;
            let rect = [own.x, frame.height - own.bottom(), own.right(), frame.height - own.y].map(Object::Real);
            let mut drawing = |items: &[Item]| {
                let drawn = content::appearance(items, own, !matches!(widget.input, Input::Switch { .. }), resources);
                let form = dictionary! {
                    "Type" => "XObject",
                    "Subtype" => "Form",
                    "BBox" => [0.0, 0.0, own.width, own.height].map(Object::Real).to_vec(),
                    "Resources" => self.shared,
                };
                document.add_object(Stream::new(form, drawn))
            };
            let mut annotation = dictionary! {
                "Type" => "Annot",
                "Subtype" => "Widget",
                "Rect" => rect.to_vec(),
                "F" => PRINTED,
                "P" => page,
                "BS" => dictionary! { "W" => 0 },
            };
            let look: Object = match &widget.input {
                Input::Switch { state, is_on, is_radio } => {
                    let state = on_state(state);
                    annotation.set("AS", if *is_on { state } else { "Off" });
                    // A dot or a tick in Zapf Dingbats, for viewers that draw their own.
                    let caption = Object::string_literal(if *is_radio { "l" } else { "4" });
                    annotation.set("MK", dictionary! { "CA" => caption });
                    dictionary! { state => drawing(&widget.items), "Off" => drawing(&[]) }.into()
                }
                Input::Text { .. } | Input::Choice { .. } => drawing(&widget.items).into(),
            };
            annotation.set("AP", dictionary! { "N" => look });

            let id = document.new_object_id();
            let page = document.get_dictionary_mut(page)?;
            match page.get_mut(b"Annots") {
                Ok(Object::Array(annotations)) => annotations.push(id.into()),
                _ => page.set("Annots", vec![id.into()]),
            }
            let mut name = sheet.map_or_else(|| widget.name.clone(), |number| format!("{number}.{}", widget.name));
            // One field cannot be both a text and a tick box.
            let differs = |boxes: &Vec<Placed>| {
                std::mem::discriminant(&boxes[0].widget.input) != std::mem::discriminant(&widget.input)
            };
            while self.fields.get(&name).is_some_and(differs) {
                name.push('\'');
            }
            self.fields.entry(name).or_default().push(Placed { id, widget, annotation });
        }
        Ok(())
    }

    /// Writes the fields as a tree, a level for each dot in a name.
    pub fn finish(self, document: &mut Document, catalog: &mut Dictionary) {
        if self.fields.is_empty() {
            return;
        }
        let (mut roots, mut groups) = (Vec::new(), IndexMap::<&str, (ObjectId, Dictionary)>::new());
        for (name, boxes) in &self.fields {
            let dots = name.match_indices('.').map(|(at, _)| at).filter(|at| !self.fields.contains_key(&name[..*at]));
            let (mut parent, mut start) = (None::<&str>, 0);
            for end in dots.chain([name.len()]) {
                if !groups.contains_key(&name[..end]) {
                    let mut node = dictionary! { "T" => lopdf::text_string(&name[start..end]) };
                    let is_merged = end == name.len() && boxes.len() == 1 && !is_radio(boxes[0].widget);
                    let id = if is_merged { boxes[0].id } else { document.new_object_id() };
                    match parent.and_then(|parent| groups.get_mut(parent)) {
                        Some((parent, group)) => adopt((*parent, group), (id, &mut node)),
                        None => roots.push(Object::Reference(id)),
                    }
                    if end == name.len() {
                        describe(boxes, &mut node);
                        for Placed { id: kid, annotation, .. } in boxes {
                            let mut annotation = annotation.clone();
                            if is_merged {
                                annotation.into_iter().for_each(|(key, value)| node.set(key, value));
                            } else {
                                adopt((id, &mut node), (*kid, &mut annotation));
                                document.set_object(*kid, annotation);
                            }
                        }
                    }
                    groups.insert(&name[..end], (id, node));
                }
                (parent, start) = (Some(&name[..end]), end + 1);
            }
        }
        groups.into_values().for_each(|(id, node)| document.set_object(id, node));
        let font = |name: &str| dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => name };
        let mut typing = font("Helvetica");
        typing.set("Encoding", "WinAnsiEncoding");
        let fonts =
            dictionary! { "Helv" => document.add_object(typing), "ZaDb" => document.add_object(font("ZapfDingbats")) };
        let mut form = dictionary! {
            "Fields" => roots,
            TEMPLATE_KEY => utf16(self.template.unwrap_or_default()),
            "DR" => dictionary! { "Font" => fonts },
            "DA" => Object::string_literal("/Helv 0 Tf 0 g"),
        };
        if let Some(seed) = self.seed {
            form.set(SEED_KEY, document.add_object(Stream::new(Dictionary::new(), seed.into())));
        }
        catalog.set("AcroForm", document.add_object(form));
    }
}

fn adopt((parent_id, parent): (ObjectId, &mut Dictionary), (id, kid): (ObjectId, &mut Dictionary)) {
    kid.set("Parent", parent_id);
    match parent.get_mut(b"Kids") {
        Ok(Object::Array(kids)) => kids.push(id.into()),
        _ => parent.set("Kids", vec![id.into()]),
    }
}

fn is_radio(widget: &Widget) -> bool {
    matches!(widget.input, Input::Switch { is_radio: true, .. })
}

/// `Off` is the name of no choice at all. Options are told apart without regard to case.
fn on_state(state: &str) -> &str {
    if state == "Off" { "off" } else { state }
}

/// The type, flags and value of the field that these boxes show.
fn describe(boxes: &[Placed<'_>], field: &mut Dictionary) {
    let widget = boxes[0].widget;
    let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
    let (kind, flags) = match &widget.input {
        Input::Text { text, lettering, cells } => {
            field.set("V", utf16(text));
            cells.iter().for_each(|cells| field.set("MaxLen", *cells as i64));
            set_lettering(field, lettering, widget);
            ("Tx", if cells.is_some() { COMB } else { flag(lettering.multiline, MULTILINE) })
        }
        Input::Choice { options, chosen, is_multiple, lettering } => {
            let option = |(stored, shown): &(String, String)| match stored == shown {
                true => utf16(shown),
                false => vec![utf16(stored), utf16(shown)].into(),
            };
            // The first choice of a list that opens is none.
            let none = (!is_multiple).then(|| utf16(""));
            field.set("Opt", none.into_iter().chain(options.iter().map(option)).collect::<Vec<_>>());
            let all = || Object::Array(chosen.iter().map(|one| utf16(one)).collect());
            field.set("V", if *is_multiple { all() } else { utf16(&chosen.concat()) });
            set_lettering(field, lettering, widget);
            ("Ch", if *is_multiple { MULTI_SELECT } else { COMBO })
        }
        Input::Switch { is_radio, .. } => {
            let on = boxes.iter().find_map(|placed| match &placed.widget.input {
                Input::Switch { state, is_on: true, .. } => Some(on_state(state)),
                _ => None,
            });
            field.set("V", on.unwrap_or("Off"));
            field.set("DA", Object::string_literal("/ZaDb 0 Tf 0 g"));
            ("Btn", flag(*is_radio, RADIO))
        }
    };
    // So that reading can tell a value that was wiped from one that was never printed.
    if field.get(b"V").is_ok_and(|value| *value == utf16("") || value.as_array().is_ok_and(Vec::is_empty)) {
        field.set("DV", utf16(""));
    }
    field.set("FT", kind);
    field.set("Ff", flags | flag(widget.is_read_only, READ_ONLY));
    match &widget.input {
        Input::Switch { state, is_radio: true, .. } if boxes.len() == 1 => {
            field.set(PATH_KEY, utf16(&format!("{}/{state}", widget.path)));
        }
        _ if name_of(&widget.path) != widget.name => field.set(PATH_KEY, utf16(&widget.path)),
        _ => {}
    }
    field.set("TU", utf16(&widget.label));
}

/// How a viewer sets what is typed. In a narrow box it chooses the size.
fn set_lettering(field: &mut Dictionary, lettering: &Lettering, widget: &Widget) {
    let size = if widget.rect.width < 2.0 * lettering.size { 0.0 } else { lettering.size };
    let [r, g, b] = [lettering.color.r, lettering.color.g, lettering.color.b].map(|part| f32::from(part) / 255.0);
    field.set("DA", Object::string_literal(format!("/Helv {size:.2} Tf {r:.3} {g:.3} {b:.3} rg")));
    let alignment = match lettering.align {
        Align::Start => 0,
        Align::Center => 1,
        Align::End => 2,
    };
    field.set("Q", alignment);
}

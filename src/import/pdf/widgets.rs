//! Gathers a form's fields from the widgets on its pages, which also finds those that its list of fields forgets.

use hayro::{
    hayro_syntax::{
        object::{self, Dict, Name, Object},
        page::Rotation,
    },
    kurbo,
};
use indexmap::IndexMap;

use super::{
    form::{FieldBox, FormField, Kind},
    script::Script,
};
use crate::{
    layout::{
        Align, Backdrop, Color, PATH_KEY, Rect,
        form_flags::{COMB, EDITABLE, HIDDEN, MULTI_SELECT, MULTILINE, PUSH_BUTTON, RADIO, READ_ONLY, REQUIRED},
    },
    limits::LONGEST_TEXT,
};

/// A field's ancestors may form a loop.
const DEEPEST_FIELD: usize = 64;

#[derive(Default)]
pub(super) struct Reader {
    pub fields: IndexMap<String, FormField>,
    boxes: usize,
    pub sideways: usize,
    pub left_out: IndexMap<&'static str, usize>,
}

/// A widget, its field and that field's ancestors, from which it inherits.
struct Lineage<'a>(Vec<Dict<'a>>);

impl<'a> Lineage<'a> {
    fn get(&self, key: &str) -> Option<Object<'a>> {
        self.0.iter().find_map(|node| node.get::<Object>(key))
    }

    fn number(&self, key: &str) -> u32 {
        self.get(key).and_then(Object::into_number).map_or(0, |number| number.as_i64() as u32)
    }

    fn name(&self) -> String {
        let parts = self.0.iter().rev().filter_map(|node| node.get::<Object>("T"));
        parts.filter_map(text).collect::<Vec<_>>().join(".")
    }

    fn list(&self, key: &str) -> Vec<Object<'a>> {
        self.get(key).map_or_else(Vec::new, items)
    }
}

impl Reader {
    pub fn page(&mut self, index: usize, backdrop: &Backdrop) {
        let (page, form) = (backdrop.page().raw(), backdrop.catalog().get::<Dict>("AcroForm"));
        let annotations = backdrop.annotations();
        for _ in annotations.iter().filter(|annotation| annotation.is_none()) {
            *self.left_out.entry("damaged annotation").or_default() += 1;
        }
        let widgets = annotations.into_iter().flatten();
        let widgets = widgets.filter(|own| own.get::<Name>("Subtype").is_some_and(|name| name.as_str() == "Widget"));
        let mut widgets: Vec<_> = widgets.map(|widget| (place(&widget, backdrop), widget)).collect();
        // Boxes that are a few points apart stand in one row, or column.
        let band = |at: f32| (at / 4.0).round() as i32;
        match page.get::<Name>("Tabs").as_ref().map(Name::as_str) {
            Some("R") => widgets.sort_by_key(|(rect, _)| rect.map(|rect| (band(rect.y), band(rect.x)))),
            Some("C") => widgets.sort_by_key(|(rect, _)| rect.map(|rect| (band(rect.x), band(rect.y)))),
            _ => {}
        }
        for (rect, widget) in widgets {
            let ancestors = std::iter::successors(Some(widget), |node| node.get::<Dict>("Parent"));
            let lineage = Lineage(ancestors.take(DEEPEST_FIELD).chain(form.clone()).collect());
            let turn = lineage.0[0].get::<Dict>("MK").and_then(|drawing| drawing.get::<i32>("R")).unwrap_or(0);
            let is_page_turned =
                matches!(backdrop.page().rotation(), Rotation::Horizontal | Rotation::FlippedHorizontal);
            let kind = kind(&lineage);
            self.sideways += usize::from(matches!(kind, Ok(Kind::Text { .. })) && (turn % 180 != 0) != is_page_turned);
            match kind {
                Ok(kind) => self.add(&lineage, kind, index, rect, backdrop.unit()),
                Err(what) => *self.left_out.entry(what).or_default() += 1,
            }
        }
    }

    fn add(&mut self, lineage: &Lineage<'_>, kind: Kind, page: usize, rect: Option<Rect>, unit: f32) {
        let (widget, flags) = (&lineage.0[0], lineage.number("Ff"));
        self.boxes += 1;
        let name = Some(lineage.name()).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("Field {}", self.boxes));
        let is_switch = matches!(kind, Kind::Check | Kind::Radio);
        let states =
            widget.get::<Dict>("AP").and_then(|looks| looks.get::<Object>("N")?.into_dict()).unwrap_or_default();
        let mut states: Vec<_> = states.keys().map(|state| decode(&state)).filter(|state| state != "Off").collect();
        // Some writers leave an `N` among the states.
        states.sort_by_key(|state| (state == "N", state.clone()));
        let state = states.into_iter().next().unwrap_or_else(|| "Yes".into());
        // A group may number its states, and list what each stands for.
        let exports = lineage.list("Opt");
        let export = |state: String| {
            let listed = state.parse().ok().filter(|_| is_switch).and_then(|index: usize| exports.get(index).cloned());
            listed.and_then(text).unwrap_or(state)
        };
        let shown = widget.get::<Object>("AS").filter(|_| is_switch && lineage.get("V").is_none());
        let values = lineage.list("V").into_iter().chain(shown).filter_map(text);
        let values = values.map(|value| if is_switch { value.trim_start_matches('/').to_owned() } else { value });
        let values: Vec<_> =
            values.filter(|value| !(value.is_empty() || is_switch && value == "Off")).map(export).collect();

        let drawing = widget.get::<Dict>("MK").unwrap_or_default();
        let border_width = widget.get::<Dict>("BS").and_then(|border| border.get::<f32>("W"));
        let lettering = lineage.get("DA").and_then(text).unwrap_or_default();
        let caption = drawing.get::<Object>("CA").and_then(text);
        let own = FieldBox {
            order: self.boxes,
            page,
            rect: rect.unwrap_or(Rect::new(0.0, 0.0, 1.0, 1.0)),
            is_hidden: rect.is_none() || widget.get::<u32>("F").unwrap_or(0) & HIDDEN != 0,
            state: export(state),
            state_label: String::new(),
            size: operands(&lettering, &["Tf"])
                .last()
                .map(|size| size * unit)
                .filter(|size| (1.0..=200.0).contains(size)),
            align: [Align::Start, Align::Center, Align::End]
                .get(lineage.number("Q") as usize)
                .copied()
                .unwrap_or_default(),
            color: color(&operands(&lettering, &["g", "rg", "k"])),
            fill: drawing.get::<Vec<f32>>("BG").and_then(|parts| color(&parts)),
            border: drawing.get::<Vec<f32>>("BC").and_then(|parts| color(&parts)).filter(|_| border_width != Some(0.0)),
            is_round: is_switch && caption.map_or(kind == Kind::Radio, |caption| caption == "l"),
        };
        let field = self.fields.entry(name.clone()).or_insert_with(|| FormField {
            path: lineage.get(PATH_KEY).and_then(text).or(name.contains("]:").then(|| name.replacen("]:", "].", 1))),
            name,
            tooltip: lineage.get("TU").and_then(text).unwrap_or_default(),
            label: String::new(),
            kind,
            values: Vec::new(),
            is_preset: lineage.get("DV").and_then(text) == Some(lineage.get("V").and_then(text).unwrap_or_default()),
            is_read_only: flags & READ_ONLY != 0,
            is_required: flags & REQUIRED != 0,
            script: Script::of(&lineage.0),
            boxes: Vec::new(),
        });
        if field.values.is_empty() {
            field.values = values;
        }
        field.boxes.push(own);
    }
}

/// Or what it is, if it holds no value.
fn kind(lineage: &Lineage<'_>) -> Result<Kind, &'static str> {
    let has = |flag| lineage.number("Ff") & flag != 0;
    let option = |option: Object<'_>| {
        let words: Vec<_> = items(option).into_iter().filter_map(text).collect();
        Some((words.first()?.trim().to_owned(), words.last()?.trim().to_owned())).filter(|(id, _)| !id.is_empty())
    };
    match lineage.get("FT").and_then(text).as_deref() {
        Some("Tx") => {
            let cells = Some(lineage.number("MaxLen") as usize).filter(|cells| has(COMB) && (1..=200).contains(cells));
            Ok(Kind::Text { wraps: has(MULTILINE), cells })
        }
        Some("Btn") if has(PUSH_BUTTON) => Err("push button"),
        Some("Btn") => Ok(if has(RADIO) { Kind::Radio } else { Kind::Check }),
        Some("Ch") => match lineage.list("Opt").into_iter().filter_map(option).collect::<Vec<_>>() {
            // Anything can be typed in it.
            options if options.is_empty() || has(EDITABLE) => Ok(Kind::Text { wraps: false, cells: None }),
            options => Ok(Kind::Choice { options, is_multiple: has(MULTI_SELECT) }),
        },
        Some("Sig") => Err("signature field"),
        _ => Err("untyped field"),
    }
}

/// The part of a widget that is on its page, if any.
fn place(widget: &Dict<'_>, backdrop: &Backdrop) -> Option<Rect> {
    let (own, (width, height)) = (widget.get::<object::Rect>("Rect")?, backdrop.size());
    let own = backdrop.transform().transform_rect_bbox(kurbo::Rect::new(own.x0, own.y0, own.x1, own.y1));
    let page = kurbo::Rect::new(0.0, 0.0, width.into(), height.into());
    let own = page.overlaps(own).then(|| own.intersect(page))?;
    Some(Rect::new(own.x0 as f32, own.y0 as f32, own.width().max(1.0) as f32, own.height().max(1.0) as f32))
}

fn items(object: Object<'_>) -> Vec<Object<'_>> {
    if let Object::Array(all) = &object { all.iter::<Object>().collect() } else { vec![object] }
}

pub(super) fn text(object: Object<'_>) -> Option<String> {
    match object {
        Object::String(text) => Some(decode(text.as_bytes())),
        Object::Name(name) => Some(decode(&name)),
        Object::Number(number) => Some(number.as_f64().to_string()),
        Object::Stream(stream) => stream.decoded().ok().map(|bytes| decode(&bytes[..bytes.len().min(LONGEST_TEXT)])),
        _ => None,
    }
}

/// UTF-16, UTF-8 or PDF's own encoding, with every kind of line end as `\n`.
fn decode(bytes: &[u8]) -> String {
    let own_encoding = |byte: &u8| match byte.is_ascii() {
        true => char::from(*byte).to_string(),
        false => lopdf::decode_text_string(&lopdf::Object::string_literal([*byte])).unwrap_or_default(),
    };
    let text = match (encoding_rs::Encoding::for_bom(bytes), str::from_utf8(bytes)) {
        (Some((encoding, _)), _) => encoding.decode_with_bom_removal(bytes).0.into_owned(),
        (None, Ok(text)) => text.to_owned(),
        (None, Err(_)) => bytes.iter().map(own_encoding).collect(),
    };
    text.replace("\r\n", "\n").replace(['\r', '\u{2028}'], "\n").replace('\0', "")
}

/// The numbers before the last of these operators in a default appearance.
fn operands(lettering: &str, operators: &[&str]) -> Vec<f32> {
    let words: Vec<_> = lettering.split_whitespace().collect();
    let end = words.iter().rposition(|word| operators.contains(word)).unwrap_or(0);
    let mut numbers: Vec<_> = words[..end].iter().rev().map_while(|word| word.parse().ok()).collect();
    numbers.reverse();
    numbers
}

/// Grey, RGB or CMYK.
fn color(parts: &[f32]) -> Option<Color> {
    let parts = match *parts {
        [grey] => [grey; 3],
        [r, g, b] => [r, g, b],
        [c, m, y, k] => [c, m, y].map(|ink| (1.0 - ink) * (1.0 - k)),
        _ => return None,
    };
    let [r, g, b] = parts.map(|part| (part * 255.0).round() as u8);
    Some(Color { r, g, b })
}

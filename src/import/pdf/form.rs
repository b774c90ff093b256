//! The form fields of a PDF.

use std::sync::Arc;

use hayro::hayro_syntax::object::Dict;

use super::{
    naming,
    script::Script,
    widgets::{Reader, text},
    words,
};
use crate::{
    bundle::Loaded,
    layout::{Align, Color, Original, OriginalError, Rect, SEED_KEY, TEMPLATE_KEY, guarded},
    model::{Diagnostic, Json, Location, Member, counted},
};

pub struct Form {
    /// What messages call it.
    pub file: String,
    pub original: Arc<Original>,
    /// In tab order.
    pub fields: Vec<FormField>,
    /// What it has that is left out.
    pub notes: Vec<Diagnostic>,
}

pub struct FormField {
    /// In full, with those of its ancestors.
    pub name: String,
    /// What it stands for, if Sheetwright wrote it and did not name it so.
    pub path: Option<String>,
    pub tooltip: String,
    /// Readable words for it, which no other field has. Empty until [`Form::find_labels`].
    pub label: String,
    pub kind: Kind,
    /// Its text, or what is chosen. A tick box has its on state, or nothing.
    pub values: Vec<String>,
    /// It still holds what the form came with.
    pub is_preset: bool,
    pub is_read_only: bool,
    pub is_required: bool,
    pub script: Script,
    pub boxes: Vec<FieldBox>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Text {
        wraps: bool,
        cells: Option<usize>,
    },
    Check,
    Radio,
    /// Each option is what is stored and what is shown.
    Choice {
        options: Vec<(String, String)>,
        is_multiple: bool,
    },
}

pub struct FieldBox {
    /// Its place in the tab order of the whole form.
    pub order: usize,
    pub page: usize,
    /// On the upright page.
    pub rect: Rect,
    /// It is flagged so, or lies off its page.
    pub is_hidden: bool,
    /// The field's value while this box is ticked, and words for that.
    pub state: String,
    pub state_label: String,
    pub size: Option<f32>,
    pub align: Align,
    pub color: Option<Color>,
    pub fill: Option<Color>,
    pub border: Option<Color>,
    pub is_round: bool,
}

impl Form {
    pub fn read(file: &str, bytes: Arc<[u8]>) -> Loaded<Self> {
        let at = Location::file(file);
        let fail = |cause: OriginalError| Diagnostic::error(&at, cause.to_string()).hint(cause.hint());
        let original = Original::open(bytes).map_err(fail)?;
        let mut reader = Reader::default();
        let is_only_xfa = guarded(|| {
            original.pages().enumerate().for_each(|(index, page)| reader.page(index, &page));
            let catalog = original.catalog();
            let has_xfa = catalog.get::<Dict>("AcroForm").is_some_and(|form| form.contains_key("XFA"));
            has_xfa && (reader.fields.is_empty() || catalog.get::<bool>("NeedsRendering") == Some(true))
        });
        if is_only_xfa.map_err(fail)? {
            let problem =
                Diagnostic::error(&at, "this is an XFA form, whose pages and fields only Adobe Reader can build");
            return Err(problem.hint("ask for an ordinary (AcroForm) PDF, or print it to a flat PDF from Adobe Reader"));
        }
        let left_out = reader.left_out.iter().map(|(what, count)| format!("left out: {}", counted(*count, what)));
        let sideways =
            format!("the form turns the text of {} on its side; here it is upright", counted(reader.sideways, "field"));
        let notes = left_out
            .chain((reader.sideways > 0).then_some(sideways))
            .map(|note| Diagnostic::warning(&at, note))
            .collect();
        let mut fields: Vec<_> = reader.fields.into_values().collect();
        // Tick boxes that share a name but not a state exclude each other.
        for field in fields.iter_mut().filter(|field| field.kind == Kind::Check) {
            if field.boxes.iter().any(|other| other.state != field.boxes[0].state) {
                field.kind = Kind::Radio;
            }
        }
        Ok(Self { file: file.to_owned(), original, fields, notes })
    }

    /// Gives each field its label. This reads the text of the pages, which takes longer than all the rest.
    pub fn find_labels(mut self) -> Self {
        if self.fields.iter().any(|field| !field.label.is_empty()) {
            return self;
        }
        for (index, page) in self.original.pages().enumerate() {
            if self.fields.iter().any(|field| field.boxes[0].page == index) {
                naming::label_page(&mut self.fields, index, &words::phrases(&page));
            }
        }
        naming::tell_apart(&mut self.fields);
        self
    }

    /// An object from each field's name to its value.
    pub fn values(&self) -> Json {
        let at = Location::file(&self.file);
        let member = |field: &FormField| Member::new(&field.name, Json { at: at.clone(), ..field.value() });
        Json { at: at.clone(), ..Json::object(self.fields.iter().map(member).collect()) }
    }

    /// The character that Sheetwright made it from, as JSON.
    pub(super) fn seed(&self) -> Option<String> {
        text(self.original.catalog().get::<Dict>("AcroForm")?.get(SEED_KEY)?)
    }

    /// The id of the template that Sheetwright made it from.
    pub fn template(&self) -> Option<String> {
        let id = self.original.catalog().get::<Dict>("AcroForm")?.get(TEMPLATE_KEY)?;
        text(id).filter(|id| id.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter)))
    }
}

impl FormField {
    pub fn text(&self) -> String {
        self.values.join(", ")
    }

    pub fn value(&self) -> Json {
        match self.kind {
            Kind::Check => (!self.values.is_empty()).into(),
            Kind::Choice { is_multiple: true, .. } => {
                Json::array(self.values.iter().map(|value| value.as_str().into()).collect())
            }
            _ => self.text().as_str().into(),
        }
    }
}

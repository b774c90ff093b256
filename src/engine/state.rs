//! One sheet: what it stores, and every question that can be asked of it.

use std::{cell::RefCell, sync::Arc};

use super::{
    Entry, FieldId, ModProp, Name, Place, Program, Prop, Subject,
    eval::{Aside, Eval, Flow, Frame, Graph, Key},
    program::Scope,
    sheet::Sheet,
};
use crate::{
    bundle::Media,
    formula::{Fault, Num, Outcome, RowId, Value},
    model::{CarriedSkin, Content, Diagnostic, FieldKind, ModifierSpec, Sourced},
};

/// Reading takes `&self`: the cells behind it are a cache.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub(super) sheet: Sheet,
    pub(super) graph: RefCell<Graph>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowOrigin {
    /// The player added it, and can move or remove it.
    Own,
    Granted,
    /// It follows this row of another list.
    Derived(RowId),
}

impl RowOrigin {
    pub fn source(self) -> Option<RowId> {
        if let Self::Derived(source) = self { Some(source) } else { None }
    }
}

pub struct RowInfo<'a> {
    pub list: FieldId,
    pub id: &'a str,
    pub origin: RowOrigin,
    pub parent: Option<RowId>,
    pub children: &'a [RowId],
    /// 0 for a row that stands in no other.
    pub depth: usize,
    pub entry: Option<&'a Entry>,
    /// The file that a row of a linked list stands for.
    pub sheet: Option<&'a str>,
}

impl State {
    /// Opens whatever the content holds. What is wrong in it goes to `problems`, and is kept for the next save.
    pub fn new(program: Arc<Program>, content: Content, media: Media, problems: &mut Vec<Diagnostic>) -> Self {
        let graph = Graph::new(program.ids().len()).into();
        Self { sheet: Sheet::new(program, content, media, problems), graph }
    }

    /// A blank sheet of the same program.
    pub fn blank_copy(&self) -> Self {
        let own = self.content();
        let content = Content { template: own.template, house_rules: own.house_rules, ..Content::default() };
        Self::new(self.program().clone(), content, Media::default(), &mut Vec::new())
    }

    #[inline]
    pub fn program(&self) -> &Arc<Program> {
        &self.sheet.program
    }

    pub fn content(&self) -> Content {
        self.sheet.content()
    }

    /// With their entries written into the rows for which `is_lost` says that those are going.
    pub fn content_without_entries(&self, is_lost: impl Fn(FieldId, &Entry) -> bool) -> Content {
        self.sheet.without_entries(is_lost).content()
    }

    /// What the character calls its template.
    pub fn template_reference(&self) -> &Sourced<String> {
        &self.sheet.rest.template
    }

    pub fn content_relinked(&self, rename: impl Fn(&str) -> String) -> Content {
        self.sheet.content_relinked(rename)
    }

    /// The layout chosen for this character, else its template's.
    pub fn layout(&self) -> Option<&str> {
        self.sheet.rest.layout.as_deref().or(self.program().template.head.layout.as_deref())
    }

    /// The skin chosen for this character, else its template's.
    pub fn skin(&self) -> Option<&str> {
        self.sheet.rest.skin.as_deref().or(self.program().template.head.skin.as_deref())
    }

    /// The copy of a custom skin that came with the character.
    pub fn carried_skin(&self) -> Option<&CarriedSkin> {
        self.sheet.rest.carried_skin.as_deref()
    }

    /// The attached file that a media field's value names.
    pub fn media(&self, name: &str) -> Option<&Arc<[u8]>> {
        self.sheet.media.get(name)
    }

    pub fn all_media(&self) -> &Media {
        &self.sheet.media
    }

    pub fn used_media(&self) -> Media {
        self.sheet.used_media()
    }

    /// How often a cell has been computed, for tests of what an edit costs.
    #[cfg(test)]
    pub fn computations(&self) -> u64 {
        self.graph.borrow().computations
    }

    /// How many cells those computations have read.
    #[cfg(test)]
    pub fn reads(&self) -> usize {
        self.graph.borrow().all_reads
    }

    #[cfg(test)]
    pub fn has_recipes(&self) -> bool {
        !self.graph.borrow().recipes.is_empty()
    }

    #[inline]
    pub(super) fn ask<T>(&self, mut question: impl FnMut(&mut Eval<'_>) -> Flow<T>) -> Outcome<T> {
        Eval::run(&self.sheet, &mut self.graph.borrow_mut(), |eval| question(eval))
    }

    /// One cell, which is most often up to date already.
    #[inline(always)]
    pub(super) fn read(&self, key: Key) -> Outcome {
        self.peek(key, Value::clone)
    }

    /// The same without a copy.
    #[inline(always)]
    pub(super) fn peek<T>(&self, key: Key, look: impl FnOnce(&Value) -> T) -> Outcome<T> {
        if let Some(value) = self.graph.borrow().known(key).filter(|value| !matches!(value, Value::Error(_))) {
            return Ok(look(value));
        }
        self.work_out(Aside(key)).map(|value| look(&value))
    }

    #[inline(never)]
    pub(super) fn work_out(&self, Aside(key): Aside) -> Outcome {
        Eval::answer(&self.sheet, &mut self.graph.borrow_mut(), key).clone().checked()
    }

    /// A counter's number within its bounds.
    #[inline]
    pub(super) fn bounded(&self, place: Place, number: Num) -> Outcome<Num> {
        if let Some((min, max)) = self.graph.borrow().bounds(place) {
            return Ok(number.min(max).max(min));
        }
        self.ask(|eval| eval.bounded(place, number))
    }

    /// A field's value as the sheet shows it, even while it is inactive.
    pub fn shown(&self, place: impl Into<Place>) -> Value {
        self.property(place, Prop::Value)
    }

    #[inline]
    pub fn property(&self, place: impl Into<Place>, prop: Prop) -> Value {
        let place = place.into();
        self.sheet.usual(place, prop).unwrap_or_else(|| self.worked_out(place, prop))
    }

    fn worked_out(&self, place: Place, prop: Prop) -> Value {
        self.read(Key::Prop(self.sheet.locate(place), prop)).into()
    }

    pub fn value_of(&self, subject: Subject) -> Value {
        match subject {
            Subject::Cell(place, prop) => self.property(place, prop),
            Subject::Modifier(id, prop, target) => self.ask(|eval| eval.read(Key::Modifier(id, prop, target))).into(),
        }
    }

    /// False also inside an inactive container or row.
    pub fn is_active(&self, place: impl Into<Place>) -> bool {
        self.peek(Key::Prop(self.sheet.locate(place.into()), Prop::Active), Value::truthy).unwrap_or(false)
    }

    /// Its own `.visible`. One that is in error is shown, so that it can be mended.
    pub fn is_visible(&self, place: impl Into<Place>) -> bool {
        let visible = self.property(place, Prop::Visible);
        visible.truthy() || matches!(visible, Value::Error(_))
    }

    /// Whether the window should keep the player from typing in it.
    pub fn is_locked(&self, place: impl Into<Place>) -> bool {
        let place = place.into();
        let mut around = std::iter::successors(Some(place.field), |&field| self.program()[field].parent);
        around.any(|field| self.property(Place { field, ..place }, Prop::Locked).truthy())
            || place.row.is_some_and(|row| self.property(self.sheet.row_place(row), Prop::Locked).truthy())
    }

    /// A field's label, or a row's name.
    pub fn label(&self, place: impl Into<Place>) -> String {
        let place = place.into();
        let own = &self.program()[place.field].label;
        if !(self.sheet.may_be_given(place.field, Prop::Label) || self.sheet.is_row(place) || own.trim().is_empty()) {
            return String::from(&**own);
        }
        match (self.property(place, Prop::Label), place.row) {
            (Value::Blank | Value::Error(_), Some(row)) if self.sheet.is_row(place) => {
                self.sheet.row(row).id.to_string()
            }
            (Value::Error(_), _) => own.to_string(),
            (label, _) => label.as_words().into_owned(),
        }
    }

    /// What stands behind an alias, and where a derived row's inherited cell really is.
    #[inline]
    pub fn behind(&self, place: Place, prop: Prop) -> (Place, Prop) {
        match self.program()[place.field].alias {
            None => (self.sheet.locate(place), prop),
            Some(_) => self.behind_alias(place, prop),
        }
    }

    fn behind_alias(&self, place: Place, prop: Prop) -> (Place, Prop) {
        let aliased = self.program()[place.field].aliased().filter(|_| !prop.is_own());
        let behind = aliased.and_then(|aliased| {
            let prop = if prop == Prop::Value { aliased.prop } else { prop };
            Some((self.sheet.place_of(aliased.field, &aliased.row, place.row)?, prop))
        });
        let (place, prop) = behind.unwrap_or((place, prop));
        (self.sheet.locate(place), prop)
    }

    /// Whether it takes several picks, or stands for a field that does.
    pub fn is_multiple(&self, place: Place) -> bool {
        self.program()[self.behind(place, Prop::Value).0.field].is_multiple()
    }

    /// A column itself, in no row. It has no value.
    pub fn is_column(&self, place: Place) -> bool {
        place.row.is_none() && self.program()[place.field].list.is_some()
    }

    /// A field's value in its format; options and packages by their labels. An error is the caller's to show.
    pub fn text(&self, place: impl Into<Place>) -> String {
        self.property(place, Prop::Text).as_words().into_owned()
    }

    /// What its field `name` says, if it has one.
    pub fn name(&self) -> String {
        self.program().find("name").map(|name| self.text(name)).unwrap_or_default()
    }

    /// Any value as text, with rows by their names.
    pub fn format(&self, value: &Value, format: &str) -> String {
        self.ask(|eval| eval.format(value, format)).unwrap_or_else(|fault| Value::Error(fault).to_string())
    }

    /// What the player typed here, or set by hand over a computed value.
    pub fn stored(&self, place: impl Into<Place>) -> Option<&Value> {
        let (place, prop) = self.behind(place.into(), Prop::Value);
        let stored = self.sheet.stored(place)?;
        if prop == Prop::Value { stored.value.as_ref() } else { stored.switch(prop) }
    }

    /// What a cell holds until the player types in it, if its row's grant or entry says.
    pub(super) fn brought_value(&self, place: Place) -> Option<&Value> {
        self.sheet.brought_by(place, self.giving_grant(place))
    }

    pub(super) fn giving_grant(&self, place: Place) -> usize {
        place.row.and_then(|row| self.ask(|eval| eval.giving_grant(place.field, row)).ok()).unwrap_or(0)
    }

    /// The base that the player set for a property.
    pub fn switch(&self, place: impl Into<Place>, prop: Prop) -> Option<&Value> {
        let (place, prop) = self.behind(place.into(), prop);
        self.sheet.stored(place)?.switch(prop)
    }

    /// The base that the player set for a property of the modifiers with this id.
    pub fn modifier_switch(&self, id: &Name, prop: ModProp) -> Option<&Value> {
        self.sheet.modifier_switch(id, prop)
    }

    /// What the player wrote on a field, cell or row.
    pub fn note(&self, place: impl Into<Place>) -> Option<&str> {
        self.sheet.stored(self.sheet.locate(place.into()))?.note.as_deref()
    }

    pub fn is_overridden(&self, place: impl Into<Place>) -> bool {
        let (place, prop) = self.behind(place.into(), Prop::Value);
        prop == Prop::Value && self.program()[place.field].kind.is_computed() && self.stored(place).is_some()
    }

    /// What a click on the field rolls: its `.roll`, else its value if that holds dice.
    pub fn roll_of(&self, place: impl Into<Place>) -> Option<Value> {
        let place = place.into();
        // An alias of a property, such as a skill's proficiency mark, does not stand for the field's roll.
        Some(self.property(place, Prop::Roll))
            .filter(|roll| !roll.is_blank() && self.behind(place, Prop::Value).1 == Prop::Value)
            .or_else(|| {
                let dice = |value: &Value| value.is_dice().then(|| value.clone());
                self.peek(Key::Prop(self.sheet.locate(place), Prop::Value), dice).ok()?
            })
    }

    /// The rows that a list shows, active or not, depth first.
    pub fn rows(&self, list: FieldId) -> Vec<RowId> {
        // One row whose condition is in error must not hide the others.
        match self.ask(|eval| eval.read(Key::PresentRows(list))) {
            Ok(rows) => rows.items().iter().filter_map(Value::as_row).collect(),
            Err(_) => self.present_rows(list).collect(),
        }
    }

    /// The same one by one, for whoever asks only once.
    pub fn present_rows(&self, list: FieldId) -> impl Iterator<Item = RowId> {
        self.sheet.order(list).iter().copied().filter(|&row| self.is_present(row))
    }

    /// The rows of a list of which [`Self::is_visible`] says no.
    pub fn hidden_rows(&self, list: FieldId) -> rustc_hash::FxHashSet<RowId> {
        let rows = self.sheet.may_be_given(list, Prop::Visible).then(|| self.read(Key::HiddenRows(list)).ok());
        rows.flatten().unwrap_or_default().items().iter().filter_map(Value::as_row).collect()
    }

    /// Whether the row is in its list just now, or may be but for an error.
    #[inline]
    pub fn is_present(&self, row: RowId) -> bool {
        let is_brought = || self.peek(Key::Present(row), Value::truthy).unwrap_or(true);
        self.sheet.knows(row) && (self.sheet.row(row).placed || (self.sheet.row(row).exists() && is_brought()))
    }

    /// The row itself as a place.
    #[inline]
    pub fn row_place(&self, row: RowId) -> Place {
        self.sheet.row_place(row)
    }

    #[inline]
    pub fn row(&self, id: RowId) -> RowInfo<'_> {
        let row = self.sheet.row(id);
        RowInfo {
            list: row.list,
            id: &row.id,
            origin: if row.placed {
                RowOrigin::Own
            } else {
                row.source().map_or(RowOrigin::Granted, RowOrigin::Derived)
            },
            parent: row.parent,
            children: &row.children,
            depth: std::iter::successors(row.parent, |&row| self.sheet.row(row).parent).count(),
            entry: self.sheet.entry(id).map(|entry| &**entry),
            sheet: row.own.spec.sheet.as_deref(),
        }
    }

    /// The modifiers that the player gave to a row, or to the character itself.
    pub fn own_modifiers(&self, row: Option<RowId>) -> &[Sourced<ModifierSpec>] {
        &row.map_or(&self.sheet.loose, |row| &self.sheet.row(row).own).spec.modifiers
    }

    /// Every field, every row, and every cell of those rows.
    pub fn places(&self) -> Vec<Place> {
        let program = self.program();
        let fields = program.ids().filter(|&field| program[field].list.is_none());
        let with_cells = |field: FieldId| {
            let rows = if program[field].kind == FieldKind::List { self.rows(field) } else { Vec::new() };
            [field.into()].into_iter().chain(rows.into_iter().flat_map(|row| self.sheet.cells(row)))
        };
        fields.flat_map(with_cells).collect()
    }

    /// The fields and cells of some kinds, without a walk through the lists that have no such column.
    pub fn places_of(&self, kinds: &[FieldKind]) -> Vec<Place> {
        let (program, mut places) = (self.program(), Vec::new());
        let is_wanted = |field: &FieldId| kinds.contains(&program[*field].kind);
        for field in program.ids().filter(|&field| program[field].list.is_none()) {
            places.extend(is_wanted(&field).then(|| Place::from(field)));
            let columns: Vec<_> = program.columns(field).into_iter().filter(is_wanted).collect();
            let rows = if columns.is_empty() { Vec::new() } else { self.rows(field) };
            places
                .extend(rows.into_iter().flat_map(|row| columns.iter().map(move |&column| Place::in_row(column, row))));
        }
        places
    }

    pub fn path(&self, place: impl Into<Place>, prop: Prop) -> String {
        self.sheet.path(place.into(), prop)
    }

    /// The value of a formula typed by the user. Its dice stay unrolled.
    pub fn evaluate(&self, formula: &str) -> Value {
        self.evaluate_in(formula, Scope::default(), None)
    }

    /// The same for one of a few that are asked after every edit. It is worked out again only if need be.
    pub fn evaluate_standing(&self, formula: &str) -> Outcome {
        let wording = self.graph.borrow_mut().index.wording(formula);
        self.read(Key::Standing(wording))
    }

    /// The same, as if it were the formula of this field or cell.
    pub fn evaluate_for(&self, formula: &str, place: Place) -> Value {
        self.evaluate_in(formula, self.program().scope_of(place.field), Some(place))
    }

    fn evaluate_in(&self, formula: &str, scope: Scope, place: Option<Place>) -> Value {
        let (formula, _) = self.program().compile(formula, scope);
        self.ask(|eval| eval.formula(&formula, &mut place.map_or_else(Frame::default, Frame::of))).into()
    }

    /// A formula to be rolled: text that reads as dice, such as a table's, counts as those dice.
    pub fn rollable(&self, formula: &str) -> Outcome {
        self.as_amount(self.evaluate(formula).checked()?)
    }

    /// Fills a row of a linked list from the sheet that it stands for. This is no edit: nothing of it is saved.
    pub fn link(&mut self, row: RowId, other: Result<&Self, &Fault>) {
        let program = self.program();
        let read = |column: FieldId| {
            let text = program[column].reads_linked.as_ref()?;
            let evaluate = |other: &Self| match &program.logic(column).linked {
                Some(formula) if Arc::ptr_eq(other.program(), program) => {
                    other.ask(|eval| eval.formula(formula, &mut Frame::default()))
                }
                _ => other.evaluate(text).checked(),
            };
            let value = other.map_err(Fault::clone).and_then(|other| match evaluate(other)?.checked()? {
                // A row's handle means nothing on this sheet.
                rows if rows.items().iter().any(|item| item.as_row().is_some()) => Ok(other.format(&rows, "").into()),
                value => Ok(value),
            });
            Some((column, value.into()))
        };
        let values: Arc<[_]> = program.columns(self.sheet.row(row).list).into_iter().filter_map(read).collect();
        if self.sheet.row(row).linked.as_ref() != Some(&values) {
            self.sheet.link(row, values);
            self.commit();
        }
    }

    /// Adds a file that a media field already names.
    pub fn supply_media(&mut self, name: &str, bytes: Arc<[u8]>) {
        self.sheet.media.insert(name.to_owned(), bytes);
    }

    /// Becomes as `start` is, of which it must be a clone. That is much cheaper than a new clone.
    pub fn restore(&mut self, start: &Self) {
        self.sheet.restore(&start.sheet);
        self.graph.get_mut().restore(&start.graph.borrow());
    }

    /// Works out ahead what has ever been asked of the fields and rows that are there, so that clones need not.
    pub fn warm(&self) {
        let keys: Vec<Key> = self.graph.borrow().unsettled().collect();
        for key in keys {
            let is_there = match key {
                Key::Seen(place) | Key::Prop(place, _) => place.row.is_none_or(|row| self.is_present(row)),
                _ => matches!(key, Key::ActiveRows(_) | Key::PresentRows(_)),
            };
            if is_there {
                drop(self.read(key));
            }
        }
    }

    /// Tells the graph of all that was changed.
    pub(super) fn commit(&mut self) {
        self.sheet.settle();
        self.graph.get_mut().touch(self.sheet.touched.iter().copied());
        self.sheet.touched.clear();
    }

    /// Grows with every change, so that what is drawn from the sheet can be cached.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.graph.borrow().revision
    }
}

//! Finding places on a sheet by words, tags or a formula, and what a filter leaves of the sheet.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    FieldId, Name, Place, State,
    collate::plain,
    eval::Frame,
    program::{Formula, Scope},
};
use crate::{
    formula::{Fault, Outcome, RowId, Value},
    model::FieldKind,
};

#[derive(Debug, Default)]
pub struct Matches {
    /// In the order of the sheet. A row stands for its name.
    pub places: Vec<Place>,
    /// What a filter shows: the matches, and the containers, lists and rows around them, with those rows' cells.
    pub visible: FxHashSet<Place>,
}

/// What is typed to search by: words, `"several words"` and `@tags`, all of which must match.
pub(super) struct Terms {
    pub words: Vec<String>,
    tags: Vec<String>,
}

impl Terms {
    pub fn new(text: &str) -> Self {
        let mut terms = Self { words: Vec::new(), tags: Vec::new() };
        for (index, piece) in plain(text).split('"').enumerate() {
            if index % 2 == 1 {
                terms.words.extend(Some(piece.trim().to_owned()).filter(|phrase| !phrase.is_empty()));
                continue;
            }
            for word in piece.split_whitespace() {
                match word.strip_prefix('@') {
                    Some("") => {}
                    Some(tag) => terms.tags.push(tag.to_owned()),
                    None => terms.words.push(word.to_owned()),
                }
            }
        }
        terms
    }

    /// `text` must be [`plain`].
    pub fn are_words_in(&self, text: &str) -> bool {
        self.words.iter().all(|word| text.contains(word))
    }

    pub fn are_tags_among<'a>(&self, tags: impl Iterator<Item = &'a Name> + Clone) -> bool {
        self.tags.iter().all(|wanted| tags.clone().any(|tag| plain(tag) == *wanted))
    }
}

impl State {
    /// The places that match words and `@tags`, or for which `=formula` holds. What is not visible is passed over.
    ///
    /// An empty query matches nothing, and hides nothing.
    pub fn search(&self, query: &str) -> Outcome<Matches> {
        let (mut shown, all) = (self.places(), self.places());
        shown.retain(|&place| self.is_shown(place));
        let (formula, terms) = (query.trim_start().strip_prefix('='), Terms::new(query));
        let places = match formula.map(str::trim) {
            Some(formula) if !formula.is_empty() => self.where_holds(formula, &shown)?,
            None if !(terms.words.is_empty() && terms.tags.is_empty()) => self.with_terms(&terms, &shown),
            _ => return Ok(Matches { places: Vec::new(), visible: all.into_iter().collect() }),
        };
        let mut visible: FxHashSet<Place> = places.iter().flat_map(|&place| self.around(place)).collect();
        let rows: FxHashSet<RowId> = visible.iter().filter_map(|place| place.row).collect();
        // Naming a container or a list asks for what is in it, while a formula judges each thing for itself.
        let named: FxHashSet<Place> =
            places.iter().copied().filter(|place| formula.is_none() && place.row.is_none()).collect();
        visible.extend(all.into_iter().filter(|&place| {
            place.row.is_some_and(|row| rows.contains(&row)) || self.around(place).any(|above| named.contains(&above))
        }));
        Ok(Matches { places, visible })
    }

    /// Whether it is visible, and so is all that it stands in.
    pub fn is_shown(&self, place: Place) -> bool {
        self.around(place).all(|place| self.is_visible(place))
    }

    /// The rows of a list that are so.
    pub fn shown_rows(&self, list: FieldId) -> impl Iterator<Item = RowId> {
        self.rows(list).into_iter().filter(|&row| self.is_shown(self.row_place(row)))
    }

    /// The place itself, and each container, row and list that it stands in.
    pub(super) fn around(&self, place: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(place), |&place| {
            let parent = self.program()[place.field].parent;
            match place.row {
                Some(row) if self.sheet.is_row(place) => Some(Place { row: self.sheet.row(row).parent, ..place }),
                Some(row) => Some(parent.map_or(self.sheet.row_place(row), |field| Place::in_row(field, row))),
                None => parent.map(Place::from),
            }
        })
    }

    /// A field's tags, or a row's with those of the rows that it follows.
    pub fn tags_at(&self, place: Place) -> Vec<&Name> {
        match place.row.filter(|_| self.sheet.is_row(place)) {
            Some(row) => self.sheet.sources(row).flat_map(|row| self.sheet.row_tags(row)).collect(),
            None => self.program()[place.field].tags.iter().collect(),
        }
    }

    fn is_name_cell(&self, place: Place) -> bool {
        place.row.is_some_and(|row| self.program().name_column(self.sheet.row(row).list) == place.field)
    }

    /// All that words can be found in at a place.
    fn words_at(&self, place: Place) -> String {
        let value = match self.shown(place) {
            Value::Error(_) | Value::Bool(_) | Value::Blank => String::new(),
            _ => self.text(place),
        };
        // Every row has the same columns, so a column's label finds only the cells with something in them.
        let is_empty_cell = place.row.is_some() && !self.sheet.is_row(place) && !self.shown(place).truthy();
        let label = if is_empty_cell || self.is_name_cell(place) { String::new() } else { self.label(place) };
        let tags = self.tags_at(place).into_iter().map(|tag| &**tag);
        plain(&[&*label, &value].into_iter().chain(self.note(place)).chain(tags).collect::<Vec<_>>().join("\n"))
    }

    fn with_terms(&self, terms: &Terms, places: &[Place]) -> Vec<Place> {
        let mut found = Vec::new();
        for group in places.chunk_by(|a, b| a.row.is_some() && a.row == b.row) {
            let texts: Vec<String> = group.iter().map(|&place| self.words_at(place)).collect();
            let is_match =
                |place, text: &str| terms.are_words_in(text) && terms.are_tags_among(self.tags_at(place).into_iter());
            let own = group.iter().zip(&texts).filter(|(place, text)| is_match(**place, text));
            let mut own: Vec<Place> =
                own.map(|(&place, _)| if self.is_name_cell(place) { group[0] } else { place }).collect();
            own.sort_by_key(|place| !self.sheet.is_row(*place));
            own.dedup();
            // The words may be spread over a row: "rope 10".
            if own.is_empty() && group.len() > 1 && is_match(group[0], &texts.join("\n")) {
                own.push(group[0]);
            }
            found.extend(own);
        }
        found
    }

    /// A formula without `self` is asked of rows and fields, and one with it of fields and cells.
    /// Where it names a column that is not there, or comes to an error, it does not hold.
    fn where_holds(&self, text: &str, places: &[Place]) -> Outcome<Vec<Place>> {
        let program = self.program();
        let compile = |scope| {
            let (formula, faults) = program.compile(text, scope);
            if faults.is_empty() { Ok(formula) } else { Err(faults) }
        };
        let for_rows = |list| compile(Scope { list: Some(list), ..Scope::default() });
        let mut formulas: FxHashMap<(FieldId, bool), Result<Formula, Vec<Fault>>> = FxHashMap::default();
        for field in program.ids() {
            formulas.insert((field, false), compile(program.scope_of(field)));
            if program[field].kind == FieldKind::List {
                formulas.insert((field, true), for_rows(field));
            }
        }
        if formulas.values().all(Result::is_err) {
            // The scope in which most of it makes sense is likely the one that was meant.
            let faults = formulas.iter().filter_map(|(key, formula)| Some((key, formula.as_ref().err()?)));
            let best = faults.min_by_key(|(key, faults)| (faults.len(), faults[0].advice().is_none(), **key));
            return best.map_or(Ok(Vec::new()), |(_, faults)| Err(faults[0].clone()));
        }
        let (mut found, mut first_fault, mut is_answered) = (Vec::new(), None, false);
        for &place in places {
            let is_row = self.sheet.is_row(place);
            let asks_its_row = |row| !is_row && formulas[&(self.sheet.row(row).list, true)].is_ok();
            let Ok(formula) = &formulas[&(place.field, is_row)] else { continue };
            if place.row.is_some_and(asks_its_row) {
                continue;
            }
            match self.ask(|eval| eval.holds(Some(formula), &mut Frame::of(self.sheet.locate(place)))) {
                Ok(holds) => {
                    is_answered = true;
                    found.extend(holds.then_some(place));
                }
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        first_fault.filter(|_| !is_answered).map_or(Ok(found), Err)
    }
}

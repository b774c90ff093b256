//! What one sheet stores, and the index of who modifies what.
//!
//! Nothing here depends on a computed value. Whatever *may* be on the sheet (a row granted from level 3,
//! an option not chosen) is mounted, and the cells decide whether it counts. So two sheets that store
//! the same are the same, whatever edits led there.

mod arrange;
mod clip;
mod load;
mod mount;
mod rows;
mod save;
mod unusual;

use std::sync::Arc;

pub(super) use arrange::{Configurations, Nesting};
pub(super) use clip::written_out;
use indexmap::IndexMap;
pub(super) use load::Arrival;
pub(super) use mount::{Filed, Gate, Home, Instance, Mount, Owner};
pub(super) use rows::{Own, Row, RowImage};
use rustc_hash::{FxHashMap, FxHashSet};
use unusual::Unusual;

use super::{
    FieldId, ModProp, ModifierId, Name, Place, Program, Prop,
    place::Digest,
    program::{Aim, Group, RowPick},
};
use crate::{
    bundle::Media,
    formula::{Num, RowId, Value},
    model::{Content, FieldKind, Json},
};

/// Something that cells depend on and edits touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// What is stored for a field and which modifiers aim at it; for a column, those aimed at all its cells.
    Field(FieldId),
    /// The same for a row and all its cells.
    Row(RowId),
    /// The value typed in one place, which changes far more often than the rest.
    Value(Place),
    /// Which rows a list has, and their order.
    Rows(FieldId),
    /// Which modifiers aim at a tag. Names with one digest share an input, which costs only a second look.
    Tag(Digest),
    /// Which modifiers are in a group, which aim at it, and its switches.
    Group(Digest),
    Modifier(ModifierId),
    /// Which modifiers are in one batch of those filed under a field's value. The first batch has none.
    Filed(FieldId, u32),
}

/// So many rows, or modifiers on one field, are summed up together.
pub(super) const BATCH: usize = 128;

impl From<&Group> for Input {
    fn from((Group::Id(name) | Group::Tag(name)): &Group) -> Self {
        Self::Group(name.digest())
    }
}

impl From<Place> for Input {
    #[inline]
    fn from(place: Place) -> Self {
        place.row.map_or(Self::Field(place.field), Self::Row)
    }
}

/// All that the player has set in one place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stored {
    /// What was typed or, on a computed field, the hand override.
    pub value: Option<Value>,
    /// What the file held, if the field could not take it. The value is then an error, and this is saved.
    pub unread: Option<Json>,
    pub switches: Vec<(Prop, Value)>,
    pub chosen: IndexMap<String, Vec<String>>,
    pub note: Option<Arc<str>>,
    /// Unknown keys beside a package's id and choices.
    pub unknown: Json,
}

impl Stored {
    /// Whether it holds nothing, but perhaps for a value.
    pub fn is_bare(&self) -> bool {
        let Self { value: _, unread, switches, chosen, note, unknown } = self;
        unread.is_none() && switches.is_empty() && chosen.is_empty() && note.is_none() && unknown.is_null()
    }

    pub fn switch(&self, prop: Prop) -> Option<&Value> {
        self.switches.iter().find(|(known, _)| *known == prop).map(|(_, value)| value)
    }

    pub fn set_switch(&mut self, prop: Prop, value: Option<Value>) {
        self.switches.retain(|(known, _)| *known != prop);
        self.switches.extend(value.map(|value| (prop, value)));
        self.switches.sort_by_key(|(prop, _)| *prop);
    }

    pub fn picks(&self, choice: &Name) -> &[String] {
        self.chosen.iter().find(|(id, _)| Name::new(id) == *choice).map_or(&[], |(_, picks)| picks)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ListRows {
    /// The player's own rows that stand in no other.
    pub roots: Vec<RowId>,
    /// Those that may be granted or derived.
    pub brought: FxHashSet<RowId>,
    /// All of them, depth first: derived, granted, then the player's own, unless an order is stored.
    pub order: Vec<RowId>,
}

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub program: Arc<Program>,
    stored: FxHashMap<Place, Stored>,
    rows: Vec<Row>,
    slots: FxHashMap<FieldId, FxHashMap<Name, RowId>>,
    lists: FxHashMap<FieldId, ListRows>,
    /// The character's modifiers that no row owns.
    pub loose: Arc<Own>,
    modifier_switches: FxHashMap<(Name, ModProp), Value>,
    /// The content without what is held above: what the sheet is of, and all that fits no field.
    pub rest: Content,
    pub media: Media,
    /// What a row has of its own that is only a library entry, by list and entry. All such rows share it.
    bare_entries: FxHashMap<(FieldId, Name), Arc<Own>>,

    instances: Vec<Option<Instance>>,
    free_instances: Vec<ModifierId>,
    aimed: FxHashMap<Aim, Vec<Filed>>,
    /// By field.
    unusual: Vec<Unusual>,
    groups: FxHashMap<Group, Vec<ModifierId>>,
    mounts: FxHashMap<Option<Place>, Arc<Mount>>,
    /// The places whose mounts have choices.
    choice_holders: FxHashSet<Place>,
    /// Package fields that a modifier may set, so that any of their packages may come to count.
    open_packages: FxHashSet<FieldId>,

    /// What the graph has yet to hear of.
    pub touched: Vec<Input>,
    stale_rows: Vec<RowId>,
    stale_holders: Vec<Place>,
    stale_orders: Vec<FieldId>,
}

impl Sheet {
    /// Becomes as `start` is, of which it must be a clone. The slots made since stay, empty.
    pub fn restore(&mut self, start: &Self) {
        let (old, new) = self.rows.split_at_mut(start.rows.len());
        old.iter_mut().zip(&start.rows).for_each(|(row, was)| row.restore(was));
        new.iter_mut().for_each(|row| *row = Row::absent(row.list, row.id.clone(), row.key.clone()));
        refill(&mut self.stored, &start.stored);
        self.lists.clone_from(&start.lists);
        self.loose.clone_from(&start.loose);
        self.modifier_switches.clone_from(&start.modifier_switches);
        self.rest.agenda.clone_from(&start.rest.agenda);
        if self.rest != start.rest {
            self.rest.clone_from(&start.rest);
        }
        self.media.clone_from(&start.media);
        self.instances.clone_from(&start.instances);
        self.free_instances.clone_from(&start.free_instances);
        refill(&mut self.aimed, &start.aimed);
        self.unusual.clone_from(&start.unusual);
        refill(&mut self.groups, &start.groups);
        refill(&mut self.mounts, &start.mounts);
        self.choice_holders.clone_from(&start.choice_holders);
        self.open_packages.clone_from(&start.open_packages);
    }

    #[inline]
    pub fn stored(&self, place: Place) -> Option<&Stored> {
        self.stored.get(&place)
    }

    /// Replaces what a place stores, and returns what it stored before.
    pub fn store(&mut self, place: Place, new: Stored) -> Stored {
        let has_choices = !new.chosen.is_empty();
        new.switches.iter().for_each(|(prop, _)| self.note_switch(place.field, *prop));
        let is_empty = new.value.is_none() && new.is_bare();
        let old = if is_empty { self.stored.remove(&place) } else { self.stored.insert(place, new) };
        let old = old.unwrap_or_default();
        if has_choices || !old.chosen.is_empty() || self.program[place.field].kind == FieldKind::Package {
            self.stale_holders.push(place);
        }
        self.touched.push(place.into());
        old
    }

    /// The same for only the value of a plain field, so that nothing else of its row or field is looked at again.
    pub fn store_value(&mut self, place: Place, value: Option<Value>) -> Option<Value> {
        let stored = self.stored.entry(place).or_default();
        let old = std::mem::replace(&mut stored.value, value);
        if stored.value.is_none() && stored.is_bare() {
            self.stored.remove(&place);
        }
        self.touched.push(Input::Value(place));
        old
    }

    /// The number that a place stores. Whoever changes it touches its [`Input::Value`].
    #[inline]
    pub fn number_mut(&mut self, place: Place) -> Option<&mut Num> {
        if let Some(Value::Number(number)) = &mut self.stored.get_mut(&place)?.value { Some(number) } else { None }
    }

    pub fn modifier_switch(&self, id: &Name, prop: ModProp) -> Option<&Value> {
        if self.modifier_switches.is_empty() { None } else { self.modifier_switches.get(&(id.clone(), prop)) }
    }

    pub fn switch_modifier(&mut self, id: Name, prop: ModProp, value: Option<Value>) -> Option<Value> {
        self.touched.push(Input::Group(id.digest()));
        match value {
            Some(value) => self.modifier_switches.insert((id, prop), value),
            None => self.modifier_switches.remove(&(id, prop)),
        }
    }

    /// Brings the mounts and the order of rows up to date with what was changed.
    #[inline]
    pub fn settle(&mut self) {
        if !(self.stale_holders.is_empty() && self.stale_rows.is_empty() && self.stale_orders.is_empty()) {
            self.settle_stale();
        }
    }

    fn settle_stale(&mut self) {
        loop {
            if let Some(holder) = self.stale_holders.pop() {
                self.remount(Some(holder));
            } else if let Some(row) = self.stale_rows.pop() {
                self.refresh_row(row);
            } else {
                break;
            }
        }
        while let Some(&list) = self.stale_orders.iter().min_by_key(|&&list| self.program.lineage(list).count()) {
            self.stale_orders.retain(|&stale| stale != list);
            self.reorder(list);
        }
    }

    /// Where a row keeps a column: a derived row's inherited cells are its source row's.
    #[inline]
    pub fn locate(&self, mut place: Place) -> Place {
        while let Some(row) = place.row.map(|row| self.row(row))
            && self.program[place.field].list.is_some_and(|home| home != row.list)
            && let Some(source) = row.source()
        {
            place.row = Some(source);
        }
        place
    }

    /// The place that a path's row stands for, if that row has ever been known.
    pub fn place_of(&self, field: FieldId, pick: &RowPick, own: Option<RowId>) -> Option<Place> {
        let row = match pick {
            RowPick::Any => None,
            RowPick::Own if self.program[field].list.is_none() && self.program[field].kind != FieldKind::List => None,
            RowPick::Own => Some(own?),
            RowPick::Id(list, id) => Some(self.find_row(*list, id)?),
        };
        Some(Place { field, row })
    }

    #[inline]
    pub fn is_row(&self, place: Place) -> bool {
        place.row.is_some() && self.program[place.field].kind == FieldKind::List
    }

    /// `ac`, `hp.max`, `gear[ring]`, `gear[ring].weight`.
    pub fn path(&self, place: Place, prop: Prop) -> String {
        let program = &self.program;
        let Some(row) = place.row.map(|row| self.row(row)) else { return program.formula_path(place.field, prop) };
        let start = format!("{}[{}]", program[row.list].id, row.id);
        let column = (!self.is_row(place)).then(|| &*program[place.field].id);
        let prop = (prop != Prop::Value).then(|| program.property_name(prop));
        [&*start].into_iter().chain(column).chain(prop).collect::<Vec<_>>().join(".")
    }

    /// The path that [`Program::targets`] reads back as this aim.
    pub fn aim_path(&self, aim: &Aim) -> String {
        let program = &self.program;
        match aim {
            Aim::Cell(place, prop) => self.path(*place, *prop),
            Aim::EveryRow(list, prop) => program.formula_path(*list, *prop),
            Aim::Tagged(tag, Prop::Value) => format!("@{tag}"),
            Aim::Tagged(tag, prop) => format!("@{tag}.{}", program.property_name(*prop)),
            Aim::TaggedRows(tag, column, prop) => {
                format!("@{tag}.{}.{}", program[*column].id, program.property_name(*prop))
            }
            Aim::Modifiers(Group::Id(id), prop) => format!("#{id}.{}", prop.name()),
            Aim::Modifiers(Group::Tag(tag), prop) => format!("@{tag}.{}", prop.name()),
        }
    }
}

/// Unlike `clone_from`, this keeps the room that the map has grown to.
fn refill<K: Clone + Eq + std::hash::Hash, V: Clone>(map: &mut FxHashMap<K, V>, start: &FxHashMap<K, V>) {
    map.clear();
    map.extend(start.iter().map(|(key, value)| (key.clone(), value.clone())));
}

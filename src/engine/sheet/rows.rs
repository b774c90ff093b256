//! Rows. Each id in a list has one slot for good, whether the row is the player's, granted, derived or absent.

use std::sync::{Arc, LazyLock};

use super::{Input, ListRows, Owner, Sheet, Stored};
use crate::{
    engine::{
        Entry, FieldId, Name, Place,
        place::Digest,
        program::{Grant, Kit},
    },
    formula::{RowId, Value, fold},
    model::RowSpec,
};

/// What a row has of its own, beside its values.
#[derive(Debug, Default)]
pub struct Own {
    /// Without what is stored elsewhere; its `values` are those that fit no column.
    pub spec: RowSpec,
    pub entry: Option<Arc<Entry>>,
    pub tags: Vec<Name>,
    pub kit: Kit,
}

/// What an empty slot has, shared by all of them.
static NOTHING: LazyLock<Arc<Own>> = LazyLock::new(Arc::default);

#[derive(Clone, Debug)]
pub struct Row {
    pub list: FieldId,
    pub id: Arc<str>,
    /// Its id as it is compared.
    pub key: Name,
    /// Those of its key and of its library entry's, by which most other names are soon told apart.
    pub digests: [Digest; 2],
    pub own: Arc<Own>,
    /// The player put it in the list. It then stands in for any granted or derived row with its id.
    pub placed: bool,
    pub parent: Option<RowId>,
    pub children: Vec<RowId>,
    /// By rank. It is present while any of them holds.
    pub grants: Vec<(Arc<Grant>, Arc<Owner>)>,
    mirrors: Option<RowId>,
    /// Its index in the list's order.
    pub position: u32,
    /// The values read from the sheet that it stands for.
    pub linked: Option<Arc<[(FieldId, Value)]>>,
    /// It stands for another actor of an encounter, and is there for as long as that one is.
    pub visits: bool,
    /// What it was when last mounted.
    mounted: Option<Mounted>,
    /// How often it has been changed, but for its position.
    changes: u64,
}

#[derive(Clone, Debug)]
struct Mounted {
    own: Arc<Own>,
    grant: Option<Arc<Grant>>,
    source: Option<RowId>,
}

impl Row {
    pub(super) fn absent(list: FieldId, id: Arc<str>, key: Name) -> Self {
        Self {
            list,
            id,
            digests: [key.digest(); 2],
            key,
            own: NOTHING.clone(),
            placed: false,
            parent: None,
            children: Vec::new(),
            grants: Vec::new(),
            mirrors: None,
            position: 0,
            linked: None,
            visits: false,
            mounted: None,
            changes: 0,
        }
    }

    pub(super) fn restore(&mut self, was: &Self) {
        if self.changes != was.changes {
            self.clone_from(was);
        }
        self.position = was.position;
    }

    /// Whether it is in the list, or could come to be without an edit of its own.
    pub fn exists(&self) -> bool {
        self.placed || self.visits || !self.grants.is_empty() || self.mirrors.is_some()
    }

    /// The row that it is derived from.
    pub fn source(&self) -> Option<RowId> {
        self.mirrors.filter(|_| !self.placed)
    }

    /// The grant that says what it is.
    pub fn grant(&self) -> Option<&Arc<Grant>> {
        self.grants.first().map(|(grant, _)| grant).filter(|_| !self.placed)
    }
}

/// One of the player's rows, taken out of its list with all that it stores and holds.
#[derive(Clone, Debug)]
pub struct RowImage {
    pub row: RowId,
    pub id: Arc<str>,
    pub own: Arc<Own>,
    pub stored: Vec<(FieldId, Stored)>,
    pub children: Vec<RowImage>,
}

impl RowImage {
    /// Itself and all the rows in it.
    pub fn count(&self) -> usize {
        1 + self.children.iter().map(Self::count).sum::<usize>()
    }

    /// 1 for a row with no rows in it.
    pub fn height(&self) -> usize {
        1 + self.children.iter().map(Self::height).max().unwrap_or(0)
    }
}

fn in_column(values: &[(FieldId, Value)], column: FieldId) -> Option<&Value> {
    values.iter().find(|(known, _)| *known == column).map(|(_, value)| value)
}

impl Sheet {
    /// The row, the row that it is derived from, and so on.
    pub fn sources(&self, row: RowId) -> impl Iterator<Item = RowId> {
        std::iter::successors(Some(row), |&row| self.row(row).source())
    }

    #[inline]
    pub fn row(&self, row: RowId) -> &Row {
        &self.rows[row.index()]
    }

    pub fn slot_count(&self) -> usize {
        self.rows.len()
    }

    pub fn knows(&self, row: RowId) -> bool {
        row.index() < self.rows.len()
    }

    pub(super) fn row_mut(&mut self, row: RowId) -> &mut Row {
        self.touched.push(Input::Row(row));
        let row = &mut self.rows[row.index()];
        row.changes += 1;
        row
    }

    #[inline]
    pub fn row_place(&self, row: RowId) -> Place {
        Place::in_row(self.row(row).list, row)
    }

    pub fn list(&self, list: FieldId) -> Option<&ListRows> {
        self.lists.get(&list)
    }

    pub fn order(&self, list: FieldId) -> &[RowId] {
        self.list(list).map_or(&[], |rows| &rows.order)
    }

    pub fn find_row(&self, list: FieldId, id: &str) -> Option<RowId> {
        self.slots.get(&list)?.get(&*fold(id)).copied()
    }

    pub fn slot(&mut self, list: FieldId, id: &str) -> RowId {
        self.find_row(list, id.trim()).unwrap_or_else(|| {
            let row = RowId::new(self.rows.len());
            let key = Name::new(id);
            self.slots.entry(list).or_default().insert(key.clone(), row);
            self.rows.push(Row::absent(list, id.into(), key));
            row
        })
    }

    /// Whether the slot holds changes that wait for a granted or derived row.
    pub fn has_changes(&self, row: RowId) -> bool {
        let own = &self.row(row).own;
        (!Arc::ptr_eq(own, &NOTHING) && own.spec != RowSpec::default())
            || self.cells(row).any(|place| self.stored(place).is_some())
    }

    /// The row itself and each of its columns.
    pub fn cells(&self, row: RowId) -> impl Iterator<Item = Place> + use<> {
        let list = self.row(row).list;
        [list].into_iter().chain(self.program.few_columns(list)).map(move |field| Place::in_row(field, row))
    }

    /// The library entry that the row takes its defaults from.
    #[inline]
    pub fn entry(&self, row: RowId) -> Option<&Arc<Entry>> {
        let row = self.row(row);
        row.grant().map_or(row.own.entry.as_ref(), |grant| self.program.entries(grant.list).get(grant.entry))
    }

    pub fn row_tags(&self, row: RowId) -> impl Iterator<Item = &Name> {
        self.row(row).own.tags.iter().chain(self.entry(row).into_iter().flat_map(|entry| &entry.tags))
    }

    /// What a cell holds until the player types in it, if the row's grant or entry says.
    #[inline]
    pub fn brought_value(&self, place: Place) -> Option<&Value> {
        self.brought_by(place, 0)
    }

    /// The same for another of the row's grants than its first.
    #[inline]
    pub fn brought_by(&self, place: Place, grant: usize) -> Option<&Value> {
        self.granted_value(place, grant).or_else(|| in_column(&self.entry(place.row?)?.values, place.field))
    }

    #[inline]
    pub fn granted_value(&self, place: Place, grant: usize) -> Option<&Value> {
        let row = self.row(place.row?);
        in_column(&row.grants.get(grant).filter(|_| !row.placed)?.0.values, place.field)
    }

    pub(super) fn mark_order(&mut self, list: FieldId) {
        if !self.stale_orders.contains(&list) {
            self.stale_orders.push(list);
        }
    }

    fn siblings_mut(&mut self, list: FieldId, parent: Option<RowId>) -> &mut Vec<RowId> {
        self.mark_order(list);
        match parent {
            Some(parent) => &mut self.row_mut(parent).children,
            None => &mut self.lists.entry(list).or_default().roots,
        }
    }

    /// Puts a row among the children of `parent`; an index past the end means last.
    pub fn attach(&mut self, row: RowId, parent: Option<RowId>, index: usize) {
        let siblings = self.siblings_mut(self.row(row).list, parent);
        siblings.insert(index.min(siblings.len()), row);
        self.row_mut(row).parent = parent;
    }

    /// Takes a row from among its siblings, and says where it stood.
    pub fn detach(&mut self, row: RowId) -> (Option<RowId>, usize) {
        let parent = self.row_mut(row).parent.take();
        let siblings = self.siblings_mut(self.row(row).list, parent);
        let index = siblings.iter().rposition(|sibling| *sibling == row);
        (parent, index.map_or(0, |index| (siblings.remove(index), index).1))
    }

    pub fn insert(&mut self, image: RowImage, parent: Option<RowId>, index: usize) {
        let row = self.row_mut(image.row);
        (row.placed, row.id) = (true, image.id);
        self.set_own(image.row, image.own);
        for (field, stored) in image.stored {
            self.store(Place::in_row(field, image.row), stored);
        }
        self.attach(image.row, parent, index);
        image.children.into_iter().for_each(|child| self.insert(child, Some(image.row), usize::MAX));
    }

    /// Empties the slot of a row that has been detached, and those of the rows inside it.
    pub fn take(&mut self, row: RowId) -> RowImage {
        let children = std::mem::take(&mut self.row_mut(row).children);
        // With what it has of its own gone, all its holders are mounted anew.
        let stored = self.cells(row).filter_map(|place| Some((place.field, self.stored.remove(&place)?))).collect();
        let own = self.set_own(row, NOTHING.clone());
        let slot = self.row_mut(row);
        (slot.placed, slot.parent) = (false, None);
        let id = slot.id.clone();
        RowImage { row, id, own, stored, children: children.into_iter().map(|child| self.take(child)).collect() }
    }

    pub fn set_own(&mut self, row: RowId, own: Arc<Own>) -> Arc<Own> {
        self.stale_rows.push(row);
        std::mem::replace(&mut self.row_mut(row).own, own)
    }

    pub fn link(&mut self, row: RowId, values: Arc<[(FieldId, Value)]>) {
        self.row_mut(row).linked = Some(values);
    }

    pub fn visit(&mut self, id: RowId, visits: bool) {
        let row = self.row_mut(id);
        (row.visits, row.linked) = (visits, None);
        self.stale_rows.push(id);
    }

    /// After its grants, its source or its own part have changed: remounts it, if that made it another row.
    pub(super) fn refresh_row(&mut self, id: RowId) {
        let (program, row) = (self.program.clone(), self.row(id));
        let (list, exists) = (row.list, row.exists());
        let now = exists.then(|| Mounted { own: row.own.clone(), grant: row.grant().cloned(), source: row.source() });
        let same = match (&row.mounted, &now) {
            (Some(was), Some(now)) => {
                let same_grant = was.grant.as_ref().map(Arc::as_ptr) == now.grant.as_ref().map(Arc::as_ptr);
                Arc::ptr_eq(&was.own, &now.own) && same_grant && was.source == now.source
            }
            (was, now) => was.is_none() && now.is_none(),
        };
        let name = row
            .source()
            .map(|source| self.row(source).id.clone())
            .or_else(|| row.grant().map(|grant| grant.row.clone()));
        let is_brought = exists && !row.placed;
        let brought = &mut self.lists.entry(list).or_default().brought;
        if is_brought {
            brought.insert(id)
        } else {
            brought.remove(&id)
        };
        self.mark_order(list);
        if same {
            return;
        }
        let of_entry = self.entry(id).map_or(&self.row(id).key, |entry| &entry.key).digest();
        let row = self.row_mut(id);
        (row.mounted, row.digests[1]) = (now, of_entry);
        row.id = name.unwrap_or_else(|| row.id.clone());
        let (name, logic) = (row.id.clone(), program.logic(list));
        self.stale_holders.extend([list].iter().chain(&logic.holders).map(|&field| Place::in_row(field, id)));
        for &follower in &logic.followers {
            let mirror = self.slot(follower, &name);
            self.row_mut(mirror).mirrors = exists.then_some(id);
            self.stale_rows.push(mirror);
        }
    }

    pub(super) fn reorder(&mut self, list: FieldId) {
        let outermost = self.in_stored_order(list, self.usual_order(list));
        let (order, mut open) = (&mut self.lists.entry(list).or_default().order, Vec::new());
        order.clear();
        for root in outermost {
            let mut next = Some(root);
            while let Some(id) = next {
                let row = &mut self.rows[id.index()];
                row.position = order.len() as u32;
                order.push(id);
                open.extend(row.children.iter().rev());
                next = open.pop();
            }
        }
        self.touched.push(Input::Rows(list));
        for at in 0..self.program.logic(list).followers.len() {
            self.mark_order(self.program.logic(list).followers[at]);
        }
    }
}

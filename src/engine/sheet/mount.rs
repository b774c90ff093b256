//! Mounting: filing each modifier of an owner under all that it may aim at, and each grant with its row.

use std::{hash::Hash, sync::Arc};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{BATCH, Input, Sheet};
use crate::{
    engine::{
        FieldId, ModProp, ModifierHome, ModifierId, Name, Place, Prop,
        program::{Aim, Amount, Choice, Group, Kit, Modifier, OptionKit, Package, RowPick, Target},
    },
    formula::{RowId, Value, same_text},
    model::FieldKind,
};

/// Who holds a modifier, a grant or a choice.
#[derive(Debug)]
pub struct Owner {
    /// The field, cell or row. Ownerless rules and loose modifiers have none.
    pub place: Option<Place>,
    pub gate: Gate,
}

/// What must hold for an owner to be active, beside its place being so.
#[derive(Debug)]
pub enum Gate {
    Open,
    /// This package is the field's value. The name is that of the part, which may be an included one.
    Package(Arc<Package>, Arc<str>),
    Option(Arc<OptionKit>),
    /// This option is picked in a choice of another owner.
    Picked(Arc<Owner>, Name, Arc<OptionKit>),
}

/// Where a modifier is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Rule,
    Library,
    /// Among the character's loose modifiers or its row's own, at this index.
    Own(usize),
}

#[derive(Clone, Debug)]
pub struct Instance {
    pub modifier: Arc<Modifier>,
    pub owner: Arc<Owner>,
    pub home: Home,
    /// Its place among its holder's modifiers.
    pub sequence: u32,
    filed: SmallVec<[(Aim, bool); 1]>,
}

/// An entry of the index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filed {
    pub modifier: ModifierId,
    /// It does not aim here itself, but may send other modifiers here.
    pub redirects: bool,
}

/// All that one holder has mounted.
#[derive(Clone, Debug, Default)]
pub struct Mount {
    modifiers: Vec<ModifierId>,
    grants: Vec<(RowId, Arc<Owner>)>,
    pub choices: Vec<(Arc<Choice>, Arc<Owner>)>,
}

impl Sheet {
    pub fn instance(&self, modifier: ModifierId) -> Option<&Instance> {
        self.instances.get(modifier.0 as usize)?.as_ref()
    }

    pub fn instances(&self) -> impl Iterator<Item = (ModifierId, &Instance)> {
        (0..).zip(&self.instances).filter_map(|(id, instance)| Some((ModifierId(id), instance.as_ref()?)))
    }

    /// All that any modifier is filed under.
    pub fn aims(&self) -> impl Iterator<Item = &Aim> {
        self.aimed.keys()
    }

    pub fn filed(&self, aim: &Aim) -> &[Filed] {
        self.aimed.get(aim).map_or(&[], Vec::as_slice)
    }

    pub fn group(&self, group: &Group) -> &[ModifierId] {
        self.groups.get(group).map_or(&[], Vec::as_slice)
    }

    pub fn modifier_ids(&self) -> impl Iterator<Item = &str> {
        self.groups.keys().filter_map(|group| if let Group::Id(id) = group { Some(&**id) } else { None })
    }

    pub fn mounted_choices(&self, holder: Place) -> &[(Arc<Choice>, Arc<Owner>)] {
        self.mounts.get(&Some(holder)).map_or(&[], |mount| &mount.choices)
    }

    /// The places that hold choices, in the order of the sheet.
    pub fn choice_holders(&self) -> Vec<Place> {
        let mut holders: Vec<_> = self.choice_holders.iter().copied().collect();
        holders.sort_by_key(|&place| self.place_order(Some(place)));
        holders
    }

    /// Owners in field order, rows depth first, and what has no owner last.
    #[inline]
    pub fn place_order(&self, place: Option<Place>) -> (FieldId, u32, FieldId) {
        let Some(place) = place else { return (FieldId(u32::MAX), 0, FieldId(0)) };
        let (list, position) = place.row.map_or((place.field, 0), |row| (self.row(row).list, self.row(row).position));
        (list, position, if self.is_row(place) { FieldId(0) } else { place.field })
    }

    /// Rules before the character's; those without `when` before those with; then by place. One number sorts quickly.
    #[inline]
    pub fn rank(&self, id: ModifierId) -> u128 {
        let Some(Instance { modifier, owner, home, sequence, .. }) = self.instance(id) else { return 0 };
        let (list, position, field) = self.place_order(owner.place);
        let kind = u128::from(*home != Home::Rule) << 1 | u128::from(modifier.when.is_some());
        let place = [list.0, position, field.0].into_iter().fold(kind, |rank, part| rank << 32 | u128::from(part));
        place << 30 | u128::from(*sequence)
    }

    /// Mounts the ownerless rules. They never change, so they belong to no mount.
    pub(super) fn mount_rules(&mut self) {
        let (program, owner) = (self.program.clone(), Arc::new(Owner { place: None, gate: Gate::Open }));
        let mut mount = Mount::default();
        self.instances.reserve(program.rules.len());
        program.rules.iter().for_each(|rule| self.mount_modifier(rule, &owner, Home::Rule, &mut mount));
    }

    /// Replaces all that a place has mounted, or the loose modifiers, by what it stores now.
    pub fn remount(&mut self, holder: Option<Place>) {
        self.unmount(holder);
        let (program, mut mount) = (self.program.clone(), Mount::default());
        let owner = |gate| Arc::new(Owner { place: holder, gate });
        match holder {
            None => self.mount_kit(&self.loose.clone().kit, &owner(Gate::Open), true, &mut mount),
            Some(place) if place.row.is_some_and(|row| !self.row(row).exists()) || self.locate(place) != place => {}
            Some(place) => {
                let (logic, open) = (program.logic(place.field), owner(Gate::Open));
                // A list's rules are its rows', not its own.
                if program[place.field].kind != FieldKind::List || place.row.is_some() {
                    logic.rules.iter().for_each(|rule| self.mount_modifier(rule, &open, Home::Rule, &mut mount));
                }
                for option in &logic.options {
                    self.mount_kit(&option.kit, &owner(Gate::Option(option.clone())), false, &mut mount);
                }
                for package in self.possible_packages(place) {
                    for (name, kit) in &package.parts {
                        self.mount_kit(kit, &owner(Gate::Package(package.clone(), name.clone())), false, &mut mount);
                    }
                }
                if let Some(row) = place.row.filter(|_| self.is_row(place)) {
                    self.entry(row)
                        .cloned()
                        .iter()
                        .for_each(|entry| self.mount_kit(&entry.kit, &open, false, &mut mount));
                    self.mount_kit(&self.row(row).own.clone().kit, &open, true, &mut mount);
                }
            }
        }
        self.touched.extend(holder.map(Input::from));
        self.choice_holders.extend(holder.filter(|_| !mount.choices.is_empty()));
        if !(mount.modifiers.is_empty() && mount.grants.is_empty() && mount.choices.is_empty()) {
            self.mounts.insert(holder, mount.into());
        }
    }

    fn possible_packages(&self, place: Place) -> Vec<Arc<Package>> {
        let logic = self.program.logic(place.field);
        if logic.packages.is_empty()
            || logic.formula(Prop::Value).is_some()
            || self.open_packages.contains(&place.field)
        {
            return logic.packages.clone();
        }
        let typed = self.stored(place).and_then(|stored| stored.value.as_ref());
        match typed.or_else(|| self.brought_value(place)).or_else(|| logic.default(Prop::Value)) {
            Some(Value::Text(id)) => self.program.package(place.field, id).into_iter().cloned().collect(),
            _ => Vec::new(),
        }
    }

    fn mount_kit(&mut self, kit: &Kit, owner: &Arc<Owner>, is_own: bool, mount: &mut Mount) {
        for (index, modifier) in kit.modifiers.iter().enumerate() {
            self.mount_modifier(modifier, owner, if is_own { Home::Own(index) } else { Home::Library }, mount);
        }
        for grant in &kit.grants {
            let row = self.slot(grant.list, &grant.row);
            let mut grants = std::mem::take(&mut self.row_mut(row).grants);
            grants.push((grant.clone(), owner.clone()));
            grants.sort_by_cached_key(|(grant, owner)| {
                (grant.rank, owner.place.map(|place| self.path(place, Prop::Value)))
            });
            self.row_mut(row).grants = grants;
            self.stale_rows.push(row);
            mount.grants.push((row, owner.clone()));
        }
        for choice in &kit.choices {
            mount.choices.push((choice.clone(), owner.clone()));
            let picks =
                owner.place.and_then(|place| self.stored(place)).map(|stored| stored.picks(&choice.id).to_vec());
            for option in &choice.options {
                if picks.iter().flatten().any(|pick| same_text(pick, &option.id) || same_text(pick, &option.label)) {
                    let gate = Gate::Picked(owner.clone(), choice.id.clone(), option.clone());
                    self.mount_kit(&option.kit, &Arc::new(Owner { place: owner.place, gate }), false, mount);
                }
            }
        }
    }

    fn mount_modifier(&mut self, modifier: &Arc<Modifier>, owner: &Arc<Owner>, home: Home, mount: &mut Mount) {
        let id = self.free_instances.pop().unwrap_or_else(|| {
            self.instances.push(None);
            ModifierId(self.instances.len() as u32 - 1)
        });
        let given = if let Amount::Target(aiming) = &modifier.value { aiming.possible() } else { Default::default() };
        let (own, mut filed) = (modifier.aiming.possible(), SmallVec::new());
        let own = own.iter().map(|target| (target, false));
        for (target, redirects) in own.chain(given.iter().map(|target| (target, true))) {
            // A target that names an absent row waits for it in its slot.
            if let RowPick::Id(list, row) = &target.row {
                self.slot(*list, row);
            }
            let Some(aim) = self.aim(target, owner) else { continue };
            let known = self.aimed.entry(aim.clone()).or_default();
            known.push(Filed { modifier: id, redirects });
            let position = known.len() - 1;
            self.touch_batch(&aim, position);
            self.touch_aim(&aim);
            self.note_aim(&aim);
            self.open_package(&aim);
            filed.push((aim, redirects));
        }
        for group in &modifier.groups {
            self.groups.entry(group.clone()).or_default().push(id);
            self.touched.push(group.into());
        }
        let sequence = mount.modifiers.len() as u32;
        self.instances[id.0 as usize] =
            Some(Instance { modifier: modifier.clone(), owner: owner.clone(), home, sequence, filed });
        self.touched.push(Input::Modifier(id));
        mount.modifiers.push(id);
    }

    /// What a target comes to for one owner.
    pub fn aim(&self, target: &Target, owner: &Owner) -> Option<Aim> {
        let Aim::Cell(place, prop) = target.aim else { return Some(target.aim.clone()) };
        let place = self.place_of(place.field, &target.row, owner.place.and_then(|place| place.row))?;
        Some(Aim::Cell(if target.row == RowPick::Own { self.locate(place) } else { place }, prop))
    }

    fn touch_aim(&mut self, aim: &Aim) {
        self.touched.push(match aim {
            Aim::Cell(place, _) => (*place).into(),
            Aim::EveryRow(list, _) => Input::Field(*list),
            Aim::Tagged(tag, _) | Aim::TaggedRows(tag, ..) => Input::Tag(tag.digest()),
            Aim::Modifiers(group, _) => group.into(),
        });
    }

    fn touch_batch(&mut self, aim: &Aim, position: usize) {
        if let (Aim::Cell(Place { field, row: None }, Prop::Value), BATCH..) = (aim, position) {
            self.touched.push(Input::Filed(*field, (position / BATCH) as u32));
        }
    }

    fn open_package(&mut self, aim: &Aim) {
        if self.program.package_fields.is_empty() {
            return;
        }
        let program = self.program.clone();
        let fields = match aim {
            Aim::Cell(Place { field, .. }, Prop::Value) | Aim::TaggedRows(_, field, Prop::Value) => {
                std::slice::from_ref(field)
            }
            Aim::Tagged(_, Prop::Value) => &program.package_fields[..],
            _ => &[],
        };
        for &field in fields.iter().filter(|&&field| program[field].kind == FieldKind::Package) {
            let is_hit = !matches!(aim, Aim::Tagged(tag, _) if !program[field].tags.contains(tag));
            if is_hit && self.open_packages.insert(field) {
                let in_list =
                    |row: &RowId| program.lineage(self.row(*row).list).any(|list| Some(list) == program[field].list);
                let rows = (0..self.rows.len()).map(RowId::new).filter(in_list).map(Some);
                let rows: Vec<_> = if program[field].list.is_some() { rows.collect() } else { vec![None] };
                self.stale_holders.extend(rows.into_iter().map(|row| Place { field, row }));
            }
        }
    }

    fn unmount(&mut self, holder: Option<Place>) {
        let Some(mount) = self.mounts.remove(&holder).map(Arc::unwrap_or_clone) else { return };
        if let Some(holder) = holder.filter(|_| !mount.choices.is_empty()) {
            self.choice_holders.remove(&holder);
        }
        for id in mount.modifiers {
            let Some(instance) = self.instances[id.0 as usize].take() else { continue };
            for (aim, redirects) in instance.filed {
                let moved = remove(&mut self.aimed, &aim, &Filed { modifier: id, redirects });
                moved.into_iter().flatten().for_each(|position| self.touch_batch(&aim, position));
                self.touch_aim(&aim);
            }
            for group in &instance.modifier.groups {
                remove(&mut self.groups, group, &id);
                self.touched.push(group.into());
            }
            self.touched.push(Input::Modifier(id));
            self.free_instances.push(id);
        }
        for (row, owner) in mount.grants {
            self.row_mut(row).grants.retain(|(_, granter)| !Arc::ptr_eq(granter, &owner));
            self.stale_rows.push(row);
        }
    }
}

impl Instance {
    pub fn written_in(&self) -> ModifierHome {
        match self.home {
            Home::Rule => ModifierHome::Rule,
            Home::Library => ModifierHome::Library,
            Home::Own(index) => ModifierHome::Own(self.owner.place.and_then(|place| place.row), index),
        }
    }

    pub fn is_filed_once(&self) -> bool {
        self.filed.len() == 1
    }

    /// The groups of modifiers to which it gives a new target.
    pub fn redirected(&self) -> impl Iterator<Item = &Group> {
        self.filed.iter().filter_map(|filed| match filed {
            (Aim::Modifiers(group, ModProp::Target), false) => Some(group),
            _ => None,
        })
    }
}

/// Gives the two positions that changed: the item's, and that of the last, which has taken its place.
fn remove<K: Hash + Eq, T: PartialEq>(index: &mut FxHashMap<K, Vec<T>>, key: &K, item: &T) -> Option<[usize; 2]> {
    let items = index.get_mut(key)?;
    let at = items.iter().rposition(|found| found == item)?;
    items.swap_remove(at);
    let last = items.len();
    if last == 0 {
        index.remove(key);
    }
    Some([at, last])
}

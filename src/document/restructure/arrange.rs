//! Where a field stands in the structure: adding, moving, copying, and making it another kind.

use crate::{
    bundle::{Amendment, Part, field_path},
    engine::{FieldId, Program, Prop},
    formula::{check_id, same_text, slug},
    model::{FieldKind, Json, JsonPath, Member, numbered},
};

/// Where the structure describes a field. A list's `name` column need not be described.
pub fn spec_path(program: &Program, field: FieldId) -> Option<JsonPath> {
    let list = program[field].list.map(|list| &*program[list].id);
    field_path(program.template.json(&Part::Structure), list, &program[field].id)
}

/// An id made from a label, which no field has yet or, in a list, no column.
pub fn free_id(program: &Program, list: Option<FieldId>, label: &str) -> String {
    let wanted = slug(label);
    let wanted = if check_id(&wanted).is_ok() { wanted } else { slug(&format!("field {wanted}")) };
    let is_free = |id: &String| list.map_or_else(|| program.find(id), |list| program.column(list, id)).is_none();
    numbered(&wanted, '_').find(is_free).unwrap_or_default()
}

/// A gap between the fields of the sheet, a container or a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    among: JsonPath,
    index: usize,
    /// The list of which a field here is a column.
    pub list: Option<FieldId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nudge {
    Up,
    Down,
    /// Into the container before it.
    In,
    Out,
}

impl Position {
    pub fn last() -> Self {
        Self { among: JsonPath::of("fields"), index: usize::MAX, list: None }
    }

    pub fn before(program: &Program, field: FieldId) -> Option<Self> {
        let list = program[field].list;
        match spec_path(program, field) {
            Some(path) => path.in_list().map(|(among, index)| Self { among, index, list }),
            None => Some(Self { index: 0, ..Self::inside(program, list?)? }),
        }
    }

    pub fn after(program: &Program, field: FieldId) -> Option<Self> {
        let before = Self::before(program, field)?;
        Some(Self { index: before.index + usize::from(spec_path(program, field).is_some()), ..before })
    }

    /// Last in a container or a list.
    pub fn inside(program: &Program, field: FieldId) -> Option<Self> {
        let (key, list) = match program[field].kind {
            FieldKind::List => ("columns", Some(field)),
            FieldKind::Container => ("fields", program[field].list),
            _ => return None,
        };
        Some(Self { among: spec_path(program, field)?.key(key), index: usize::MAX, list })
    }

    /// Where a new field goes while another is selected: into it if it holds fields, else after it.
    pub fn for_new(program: &Program, selected: Option<FieldId>, kind: FieldKind) -> Self {
        let near = selected.and_then(|field| match kind {
            FieldKind::List => Self::after(program, program[field].list.unwrap_or(field)),
            FieldKind::Container => Self::after(program, field),
            _ => Self::inside(program, field).or_else(|| Self::after(program, field)),
        });
        near.unwrap_or_else(Self::last)
    }

    /// One step from where a field is, if it can go that way.
    pub fn nudged(program: &Program, field: FieldId, nudge: Nudge) -> Option<Self> {
        let holder = program[field].parent.or(program[field].list);
        let siblings = holder.map_or(&program.roots, |holder| &program[holder].children);
        let at = siblings.iter().position(|&sibling| sibling == field)?;
        let previous = || siblings.get(at.checked_sub(1)?).copied();
        let position = match nudge {
            Nudge::Up => Self::before(program, previous()?),
            Nudge::Down => Self::after(program, *siblings.get(at + 1)?),
            Nudge::In => Self::inside(program, previous()?),
            Nudge::Out => Self::after(program, program[field].parent?),
        };
        position.filter(|position| position.moving(program, field).is_some())
    }

    pub fn adding(&self, item: Json) -> Amendment {
        Amendment::Insert { part: Part::Structure, list: self.among.clone(), index: self.index, item }
    }

    /// `None` if it stands here already or cannot: a column is named through its list, so it stays in it.
    pub fn moving(&self, program: &Program, field: FieldId) -> Option<Amendment> {
        let from = spec_path(program, field)?;
        let (among, index) = from.in_list()?;
        let stays = among == self.among && (index..=index + 1).contains(&self.index);
        let fits = !stays && self.list == program[field].list && !self.among.starts_with(&from);
        fits.then(|| Amendment::Move { part: Part::Structure, from, list: self.among.clone(), index: self.index })
    }

    /// How formulas name a field that stands here.
    pub fn path_of(&self, program: &Program, id: &str) -> String {
        self.list.map_or_else(|| id.to_owned(), |list| format!("{}.{id}", program[list].id))
    }
}

/// A copy after the field, with all that is in it and their formulas. Also gives the copy's path.
pub fn duplicate(program: &Program, field: FieldId) -> Option<(String, Vec<Amendment>)> {
    let position = Position::after(program, field)?;
    let mut copy = program.template.json(&Part::Structure).find(&spec_path(program, field)?)?.clone();
    let mut paths = Vec::new();
    give_new_ids(program, &position, &mut copy, &mut paths);
    *copy.reach(&JsonPath::of("label"))? = format!("{} copy", program[field].label).as_str().into();

    let mut amendments = vec![position.adding(copy)];
    for formula in program.template.rules.formulas.members() {
        for (old, new) in &paths {
            let (head, rest) = formula.key.split_at_checked(old.len()).unwrap_or_default();
            if same_text(head, old) && (rest.is_empty() || rest.starts_with('.')) {
                let at = JsonPath::of("formulas").key(&format!("{new}{rest}"));
                amendments.push(Amendment::Put { part: Part::Rules, at, value: Some(formula.value.clone()) });
            }
        }
    }
    Some((paths.into_iter().next()?.1, amendments))
}

/// Adds each old and new path to `paths`. Columns keep their ids, as their list is new.
fn give_new_ids(program: &Program, position: &Position, spec: &mut Json, paths: &mut Vec<(String, String)>) {
    *spec = spec.written_out("fields");
    let old = spec.id().unwrap_or_default().to_owned();
    let mut new = free_id(program, position.list, &format!("{old} copy"));
    while paths.iter().any(|(_, taken)| *taken == position.path_of(program, &new)) {
        new = free_id(program, position.list, &format!("{new} copy"));
    }
    paths.push((position.path_of(program, &old), position.path_of(program, &new)));
    spec.take(&JsonPath::of("formerly"));
    for Member { key, value } in spec.members_mut() {
        match &***key {
            "id" => *value = new.as_str().into(),
            "fields" => value.list_mut().iter_mut().for_each(|inner| give_new_ids(program, position, inner, paths)),
            _ => {}
        }
    }
}

/// Makes a field another kind, without the keys and formulas that mean nothing to that one.
pub fn change_kind(program: &Program, field: FieldId, kind: FieldKind) -> Vec<Amendment> {
    use FieldKind::{Alias, Basic, Counter, Summary, Tracker};
    let Some(at) = spec_path(program, field) else { return Vec::new() };
    let put = |key: &str, value| Amendment::Put { part: Part::Structure, at: at.key(key), value };
    let is_numeric = |kind| matches!(kind, Basic | Summary | Counter | Tracker);
    let stays_numeric = is_numeric(kind) && is_numeric(program[field].kind);
    let keys = [
        ("type", stays_numeric && matches!(kind, Basic | Summary)),
        ("default", stays_numeric && !kind.is_computed()),
        ("show", matches!(kind, Counter | Tracker)),
        ("icon", matches!(kind, Counter | Tracker)),
        ("max_height", matches!(kind, FieldKind::Container | FieldKind::List | FieldKind::Text)),
        ("required", !matches!(kind, Alias | FieldKind::Container | FieldKind::Button)),
        ("of", program[field].kind != Alias),
    ];
    let of_one_kind = ["options", "multiple", "from", "where", "linked", "enforced"].map(|key| (key, false));
    let mut amendments = vec![put("kind", (kind != Basic).then(|| Json::of(&kind)))];
    amendments.extend(keys.into_iter().chain(of_one_kind).filter(|(_, stays)| !stays).map(|(key, _)| put(key, None)));
    if !kind.has_value() || kind == Alias {
        amendments.push(Amendment::Formula { path: program.formula_path(field, Prop::Value), formula: None });
    }
    amendments
}

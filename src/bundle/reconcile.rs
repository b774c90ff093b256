//! Two sets of changes to one file, made without knowing of each other, brought together.

use indexmap::{IndexMap, IndexSet};

use crate::{
    formula::fold,
    model::{Json, JsonKind, Member},
};

/// The versions of one value. `None` is a key or an item that is not there.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    /// What both started from.
    pub base: Option<&'a Json>,
    pub theirs: Option<&'a Json>,
    pub ours: Option<&'a Json>,
    /// What we had when theirs arrived. Only that wins a clash: anything else of ours is older, and came by undoing.
    pub unsaved: Option<&'a Json>,
}

/// The members of an object or the items of a list, each under what tells it from the others.
type Keyed<'a> = IndexMap<String, (&'a str, &'a Json)>;

impl<'a> Versions<'a> {
    /// Sets `clashed` if a change of theirs had to give way.
    pub fn reconcile(self, clashed: &mut bool) -> Option<Json> {
        let Self { base, theirs, ours, unsaved } = self;
        if ours == base || ours == theirs {
            return theirs.cloned();
        }
        if theirs == base {
            return ours.cloned();
        }
        match theirs.zip(ours).map(|(theirs, ours)| (&theirs.kind, &ours.kind)) {
            Some((JsonKind::Object(_), JsonKind::Object(_))) => {
                let keyed = |json: &'a Json| {
                    json.members().iter().map(|it| (fold(&it.key).into_owned(), (&**it.key, &it.value))).collect()
                };
                let members = self.inside(keyed, clashed).into_iter().map(|(key, value)| Member::new(key, value));
                Some(Json::object(members.collect()))
            }
            Some((JsonKind::Array(a), JsonKind::Array(b))) => {
                let in_step = a.len() == b.len() && base.is_some_and(|base| base.items().len() == a.len());
                let items = self.inside(|json| items(json, in_step), clashed);
                Some(Json::array(items.into_iter().map(|(_, item)| item).collect()))
            }
            _ if ours == unsaved => {
                *clashed = true;
                ours.cloned()
            }
            _ => theirs.cloned(),
        }
    }

    fn inside(self, keyed: impl Fn(&'a Json) -> Keyed<'a>, clashed: &mut bool) -> Vec<(&'a str, Json)> {
        let all = [self.base, self.theirs, self.ours, self.unsaved].map(|json| json.map(&keyed).unwrap_or_default());
        let [base, theirs, ours, _] = &all;
        // The order is that of whoever changed it; what only the other has follows its neighbour there.
        let is_reordered = !ours.keys().filter_map(|key| base.get_index_of(key)).is_sorted();
        let (first, second) = if is_reordered { (ours, theirs) } else { (theirs, ours) };
        let (mut order, mut next) = (first.keys().collect::<IndexSet<_>>(), 0);
        for key in second.keys() {
            if !order.contains(key) {
                order.shift_insert(next, key);
            }
            next = order.get_index_of(key).map_or(next, |index| index + 1);
        }
        let entry = |key: &String| {
            let (name, _) = *first.get(key).or(second.get(key))?;
            let [base, theirs, ours, unsaved] = all.each_ref().map(|keyed| keyed.get(key).map(|(_, json)| *json));
            Some((name, Versions { base, theirs, ours, unsaved }.reconcile(clashed)?))
        };
        order.into_iter().filter_map(entry).collect()
    }
}

/// An item without an id is known by its place while the lists are `in_step`, else by all that it says.
fn items(list: &Json, in_step: bool) -> Keyed<'_> {
    let mut keyed = Keyed::new();
    for (index, item) in list.items().iter().enumerate() {
        let mut key = match item.id() {
            Some(id) => format!("#{}", fold(id)),
            None if in_step => index.to_string(),
            None => item.to_string(),
        };
        while keyed.contains_key(&key) {
            key.push('+');
        }
        keyed.insert(key, ("", item));
    }
    keyed
}

//! The changes that the editor makes to a layout's tree. Those that give nothing found nothing to change.

use egui::Rect;
use serde_json::json;

use super::tree::{Item, Kind, number, parent};
use crate::{
    formula::same_text,
    model::{Json, JsonPath, layout::Flow},
};

const BOX: [&str; 4] = ["x", "y", "width", "height"];
/// The keys of a group that hold for what is inside it.
const HANDED_DOWN: [&str; 6] = ["look", "class", "remark", "only", "when", "print_when"];

/// Where nodes are put.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// On a side that runs across its group's flow, they make a row or a column with it.
    Beside(JsonPath, Side),
    /// Before or after it in its group, whatever the flow.
    InLine {
        with: JsonPath,
        after: bool,
    },
    EndOf(JsonPath),
    /// In a free group, each in its box. A box without height leaves that to its content.
    Pinned(JsonPath, Vec<Rect>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];

    /// 0 for x and 1 for y.
    pub fn axis(self) -> usize {
        usize::from(matches!(self, Self::Top | Self::Bottom))
    }

    pub fn is_far(self) -> bool {
        matches!(self, Self::Right | Self::Bottom)
    }

    pub fn of(axis: usize, is_far: bool) -> Self {
        Self::ALL[2 * axis + usize::from(is_far)]
    }
}

impl Item {
    /// Puts it in a box of its free group.
    pub fn pin(&mut self, rect: Rect) {
        let half = |length: f32| number((length.max(0.0) * 2.0).round() / 2.0);
        self.set("x", half(rect.left()));
        self.set("y", half(rect.top()));
        self.set("width", half(rect.width().clamp(4.0, 2000.0)));
        self.set("height", (rect.height() > 0.0).then(|| half(rect.height().min(2000.0))));
        self.set("share", None);
    }

    /// The same for one that only moves. It keeps its height, which the screen's controls may have outgrown.
    pub fn shift(&mut self, rect: Rect) {
        let height = self.key("height").cloned();
        self.pin(rect);
        height.into_iter().for_each(|height| self.set("height", height));
    }

    fn unpin(&mut self) {
        if self.has("x") || self.has("y") {
            BOX.into_iter().for_each(|key| self.set(key, None));
        }
    }

    /// Gives a free group's members the places that they are shown at, so that moving one moves no other.
    pub fn squeeze(&mut self, by: f32) {
        for member in self.children.iter_mut().filter(|_| by < 1.0) {
            for key in ["x", "width"] {
                member.set(key, member.length(key).map(|length| number(length * by)));
            }
        }
    }

    pub fn pick(&mut self, origins: &[JsonPath]) {
        self.each(&mut |item| item.is_picked = origins.iter().any(|origin| item.is(origin)));
    }

    /// The look that the groups around a node give it.
    fn look_around(&self, origin: &JsonPath) -> Option<Json> {
        let groups = std::iter::successors(Some(parent(origin)), |path| (!path.0.is_empty()).then(|| parent(path)));
        groups.filter_map(|path| self.get(&path)?.key("look")).next().cloned()
    }

    fn take(&mut self, origins: &[JsonPath]) -> Vec<Self> {
        let take = |origin| self.around(origin).map(|(group, index)| group.children.remove(index));
        origins.iter().filter_map(take).collect()
    }

    pub fn relocate(&mut self, origins: &[JsonPath], target: &Target) -> Option<()> {
        let group = match target {
            Target::Beside(other, _) | Target::InLine { with: other, .. } => parent(other),
            Target::EndOf(group) | Target::Pinned(group, _) => group.clone(),
        };
        let is_given_a_look = self.look_around(&group.key("children").index(0)).is_some();
        for origin in origins.iter().filter(|origin| parent(origin) != group) {
            let (look, item) = (self.look_around(origin), self.get_mut(origin)?);
            if !item.has("look") && !is_given_a_look {
                item.set("look", look);
            }
            if !matches!(target, Target::Pinned(..)) && !item.has("page") {
                ["width", "share"].into_iter().for_each(|key| item.set(key, None));
            }
        }
        let items = self.take(origins);
        self.put(items, target)?;
        self.tidy(origins);
        Some(())
    }

    /// Adds nodes, which are then the picked ones.
    pub fn put(&mut self, mut items: Vec<Self>, target: &Target) -> Option<()> {
        (!items.is_empty()).then_some(())?;
        for (index, item) in items.iter_mut().enumerate() {
            item.keep();
            item.is_picked = true;
            match target {
                Target::Pinned(_, rects) => item.shift(*rects.get(index)?),
                _ => item.unpin(),
            }
        }
        self.stop_omitting(&items);
        let (group, index) = match target {
            Target::EndOf(group) | Target::Pinned(group, _) => {
                let group = self.get_mut(group)?;
                let end = group.children.len();
                (group, end)
            }
            Target::InLine { with, after } => self.around(with).map(|(group, at)| (group, at + usize::from(*after)))?,
            Target::Beside(other, side) => self.room_beside(other, *side)?,
        };
        if !group.is(&JsonPath::default()) {
            for item in &mut items {
                if item.has("page") {
                    item.set("flow", Json::from("free"));
                }
                ["new_page", "page"].into_iter().for_each(|key| item.set(key, None));
            }
        }
        group.children.splice(index..index, items);
        Some(())
    }

    fn room_beside(&mut self, other: &JsonPath, side: Side) -> Option<(&mut Self, usize)> {
        let (group, index) = self.around(other)?;
        let wanted = [Flow::Row, Flow::Column][side.axis()];
        if [wanted, Flow::Grid].contains(&group.flow()) {
            return Some((group, index + usize::from(side.is_far())));
        }
        let slot = &mut group.children[index];
        if !(slot.is_plain_group() && slot.flow() == wanted) {
            let mut inner = std::mem::take(slot);
            *slot = Self::group(if wanted == Flow::Row { json!({"flow": "row"}) } else { json!({}) }, Vec::new());
            for key in ["x", "y", "width", "share", "new_page"] {
                slot.set(key, inner.key(key).cloned());
                inner.set(key, None);
            }
            slot.children.push(inner);
        }
        let index = if side.is_far() { slot.children.len() } else { 0 };
        Some((slot, index))
    }

    /// Takes away the plain groups that these nodes have left empty, or with a single member.
    fn tidy(&mut self, left: &[JsonPath]) {
        let was_left =
            |group: &Self| left.iter().any(|origin| group.origin.as_ref().is_some_and(|own| origin.starts_with(own)));
        for child in &mut self.children {
            child.tidy(left);
            if was_left(child) && child.is_plain_group() && child.flow() != Flow::Grid && child.children.len() == 1 {
                *child = child.children.remove(0);
                ["width", "share"].into_iter().for_each(|key| child.set(key, None));
            }
        }
        let is_seen = |group: &Self| group.has("title") || group.has("panel") || group.flow() == Flow::Free;
        self.children.retain(|child| {
            !(child.kind == Kind::Group && child.children.is_empty() && was_left(child) && !is_seen(child))
        });
    }

    /// Their fields are omitted, or they would come back in the last section.
    pub fn remove(&mut self, origins: &[JsonPath]) -> Option<()> {
        let gone = self.take(origins);
        (!gone.is_empty()).then_some(())?;
        let mut omitted = self.omitted();
        let leaves = gone.iter().flat_map(Self::all).filter(|item| item.kind != Kind::Container);
        for id in leaves.flat_map(Self::fields) {
            let known = self.all().flat_map(Self::fields).chain(omitted.iter().filter_map(Json::as_text));
            if !known.into_iter().any(|other| same_text(other, id)) {
                omitted.push(id.into());
            }
        }
        self.set_omitted(omitted);
        self.tidy(origins);
        Some(())
    }

    fn omitted(&self) -> Vec<Json> {
        self.key("omit").map_or(Vec::new(), |list| list.as_list().to_vec())
    }

    fn set_omitted(&mut self, omitted: Vec<Json>) {
        self.set("omit", (!omitted.is_empty()).then(|| Json::array(omitted)));
    }

    fn stop_omitting(&mut self, items: &[Self]) {
        let is_placed =
            |id: &str| items.iter().flat_map(Self::all).flat_map(Self::fields).any(|own| same_text(own, id));
        self.set_omitted(self.omitted().into_iter().filter(|id| !id.as_text().is_some_and(is_placed)).collect());
    }

    /// Makes a node fit to be added: it is new, and has no id that is in use.
    pub fn into_copy_for(mut self, layout: &Self) -> Self {
        self.each(&mut |item| {
            (item.origin, item.is_picked) = (None, false);
            item.keep();
            if item.word("id").is_some_and(|id| layout.all().any(|other| other.word("id") == Some(id))) {
                item.set("field", item.field.as_deref().map(Json::from));
                item.set("id", None);
            }
        });
        self
    }

    /// Puts nodes in a new group where the first of them is. In a free group it takes the box `bounds`.
    pub fn gather(&mut self, origins: &[JsonPath], keys: serde_json::Value, bounds: Option<Rect>) -> Option<&mut Self> {
        let (first, others) = origins.split_first()?;
        let others = self.take(others);
        let (group, index) = self.around(first)?;
        let slot = &mut group.children[index];
        let first_item = std::mem::replace(slot, Self::group(keys, Vec::new()));
        slot.set("new_page", first_item.key("new_page").cloned());
        slot.children = [first_item].into_iter().chain(others).collect();
        for member in &mut slot.children {
            member.keep();
            member.unpin();
            member.set("new_page", None);
        }
        bounds.into_iter().for_each(|bounds| slot.pin(bounds));
        slot.is_picked = true;
        Some(slot)
    }

    /// Puts a group's members in its place. In a free group, `rect_of` gives each its box.
    pub fn scatter(&mut self, origin: &JsonPath, rect_of: impl Fn(&Self) -> Option<Rect>) -> Option<()> {
        let (outer, index) = self.around(origin)?;
        let mut group = outer.children.remove(index);
        for mut member in std::mem::take(&mut group.children).into_iter().rev() {
            for key in HANDED_DOWN {
                let both = |joint| Some(format!("{}{joint}{}", group.word(key)?, member.word(key)?));
                let joined = match key {
                    "class" => both(" "),
                    "when" | "print_when" => both(") and (").map(|both| format!("({both})")),
                    _ => None,
                };
                let value = joined.as_deref().map(Json::from).or(member.key(key).or(group.key(key)).cloned());
                member.set(key, value);
            }
            match rect_of(&member).filter(|_| outer.flow() == Flow::Free) {
                Some(rect) => member.pin(rect),
                None => member.unpin(),
            }
            member.keep();
            member.is_picked = true;
            outer.children.insert(index, member);
        }
        Some(())
    }

    /// Changes how a group arranges its members. `rect_of` says where each is now.
    pub fn reflow(&mut self, flow: Flow, rect_of: impl Fn(&Self) -> Option<Rect>) {
        if flow == Flow::Free {
            let corner = self.children.iter().filter_map(&rect_of).fold(Rect::NOTHING, Rect::union).min;
            for member in &mut self.children {
                rect_of(member).into_iter().for_each(|rect| member.pin(rect.translate(-corner.to_vec2())));
            }
        } else if self.flow() == Flow::Free {
            let order = |member: &Self| {
                let [x, y] = ["x", "y"].map(|key| member.length(key).unwrap_or(f32::MAX) as i32);
                if flow == Flow::Row { (x, y) } else { (y / 8, x) }
            };
            self.children.sort_by_key(order);
            self.children.iter_mut().for_each(Self::unpin);
            ["page", "landscape", "tile", "guides"].into_iter().for_each(|key| self.set(key, None));
        }
        self.set("flow", (flow != Flow::Column).then(|| Json::of(&flow)));
    }
}

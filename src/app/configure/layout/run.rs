//! Carrying out a tool.

use egui::{Context, Rect, Vec2, ViewportCommand, vec2};
use serde_json::json;

use super::{
    LayoutEditor,
    arrange::Target,
    drag::resize,
    map::{self, Map},
    snap::{self, AXES, stops},
    tool::Tool,
    tree::{Item, Kind, number, parent},
};
use crate::{
    engine::State,
    layout::{Area, Frame},
    model::{Json, JsonPath, layout::Flow},
};

/// The key under which the clipboard's text has its nodes.
const CLIPPED: &str = "layout_nodes";
/// The size of a box that is new in a free group. Its height is left to its content.
pub const NEW_BOX: Vec2 = vec2(160.0, 0.0);
/// How far a copy in a free group is from what it was copied from.
const COPY_OFFSET: Vec2 = vec2(12.0, 12.0);

impl LayoutEditor {
    pub(super) fn run(&mut self, ctx: &Context, state: &State, frame: &Frame, tool: Tool) {
        if !self.allows(tool) {
            return;
        }
        let (map, subjects) = (Map { frame, tree: &self.tree }, self.subjects());
        if Tool::SELECTING.contains(&tool) {
            self.wants_reveal = true;
            return self.pick(self.neighbours(map, tool));
        }
        match tool {
            Tool::Paste => return ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Tool::Copy | Tool::Cut => {
                let nodes: Vec<_> =
                    subjects.iter().filter_map(|path| Some(self.tree.get(path)?.written_whole())).collect();
                ctx.copy_text(json!({CLIPPED: nodes}).to_string());
                self.report = Some(format!("Copied: {}", self.subject_name(state.program())));
            }
            _ => {}
        }
        let mut tree = self.tree.clone();
        if change(&mut tree, state, map, &subjects, tool).is_some() {
            let (name, label) = (self.subject_name(state.program()), tool.face().1);
            let title = if Tool::ADDING.contains(&tool) { label.to_owned() } else { format!("{label}: {name}") };
            self.commit(state, title, &tree, Vec::new());
            self.is_nudging = matches!(tool, Tool::Nudge(..) | Tool::Stretch(..));
            self.wants_reveal = true;
        }
    }

    fn neighbours(&self, map: Map, tool: Tool) -> Vec<JsonPath> {
        let current = self.picked.last().cloned().unwrap_or_default();
        let members =
            |group: &JsonPath| map.members(group).into_iter().map(|(path, _)| path.clone()).collect::<Vec<_>>();
        let (group, around) = (parent(&current), members(&parent(&current)));
        let found = match tool {
            Tool::SelectAll if map.is_page(&current) => return members(&current),
            Tool::SelectAll => return around,
            Tool::SelectOuter => return Vec::from_iter((!group.0.is_empty()).then_some(group)),
            Tool::SelectNext(later) => {
                let index = around.iter().position(|path| *path == current);
                index.and_then(|index| around.get(index.checked_add_signed(if later { 1 } else { -1 })?)).cloned()
            }
            _ => members(&current).into_iter().next(),
        };
        found.map_or_else(|| self.picked.clone(), |path| vec![path])
    }

    /// Nodes whose fields this template lacks are left out, and named.
    pub(super) fn paste(&mut self, state: &State, frame: &Frame, text: &str) {
        let clip = serde_json::from_str::<serde_json::Value>(text).map(Json::from).unwrap_or_default();
        let Some(nodes) = clip.get(CLIPPED) else {
            self.report = Some("The clipboard holds nothing of a layout".into());
            return;
        };
        let (program, mut lacking) = (state.program(), Vec::new());
        let items = nodes.as_list().iter().map(|json| Item::new(json.clone(), program).into_copy_for(&self.tree));
        let mut pasted = Item::group(json!({}), items.collect());
        pasted.each(&mut |group| {
            let unknown = |item: &mut Item| item.field.as_ref().is_some_and(|id| program.find(id).is_none());
            lacking.extend(group.children.extract_if(.., unknown).filter_map(|item| item.field));
        });
        let mut tree = self.tree.clone();
        if add(&mut tree, Map { frame, tree: &self.tree }, &self.subjects(), pasted.children).is_some() {
            self.commit(state, "Paste into the layout".into(), &tree, Vec::new());
            self.wants_reveal = true;
        }
        if !lacking.is_empty() {
            self.report = Some(format!("Not pasted, as this template has no such field: {}", lacking.join(", ")));
        }
    }
}

fn change(tree: &mut Item, state: &State, map: Map, subjects: &[JsonPath], tool: Tool) -> Option<()> {
    let (area, new) = (map.area_around(subjects), |json| vec![Item::new(json, state.program())]);
    let local = |rect: Rect| area.map(|area| rect.translate(-map::corner(area)));
    if let Some(area) = area {
        tree.get_mut(&area.path)?.squeeze(area.squeeze);
    }
    match tool {
        Tool::Cut | Tool::Remove => tree.remove(subjects),
        Tool::Duplicate => {
            let copies =
                subjects.iter().filter_map(|path| Some(tree.get(path)?.clone().into_copy_for(map.tree))).collect();
            put_after(tree, map, subjects.last()?, copies)
        }
        Tool::Reorder(after) => {
            let edge = if after { subjects.last()? } else { subjects.first()? };
            let (group, mut members) = (parent(edge), map.members(&parent(edge)));
            if !after {
                members.reverse();
            }
            let next = members.iter().map(|(path, _)| *path).skip_while(|path| *path != edge).nth(1);
            if area.is_some() {
                // Only the order of reading and painting changes.
                let (from, to) = (tree.around(edge)?.1, tree.around(next?)?.1);
                tree.get_mut(&group)?.children.swap(from, to);
                tree.pick(subjects);
                return Some(());
            }
            let leaves = !group.0.is_empty() && map.flow_around(&group) != Flow::Free;
            let with = next.or(leaves.then_some(&group))?.clone();
            tree.relocate(subjects, &Target::InLine { with, after })
        }
        Tool::Stretch(side, by) => {
            let mut far = Vec2::ZERO;
            far[side.axis()] = if side.is_far() { by } else { -by };
            for path in subjects {
                let own = map.rect(path)?;
                resize(tree, map, path, Rect::from_min_max(own.min, own.max + far))?;
            }
            tree.pick(subjects);
            Some(())
        }
        Tool::Nudge(..) | Tool::Align(..) | Tool::Distribute(_) | Tool::SameSize(_) => {
            let rects = subjects.iter().map(|path| map.rect(path)).collect::<Option<Vec<_>>>()?;
            for (path, rect) in subjects.iter().zip(lined_up(map, area?, rects, tool)) {
                let (item, rect) = (tree.get_mut(path)?, local(rect)?);
                if tool == Tool::SameSize(1) { item.pin(rect) } else { item.shift(rect) }
            }
            tree.pick(subjects);
            Some(())
        }
        Tool::Group(_) | Tool::Panel => {
            let (keys, axis) = match tool {
                Tool::Group(Flow::Column) => (json!({}), 1),
                Tool::Group(flow) => (json!({"flow": flow}), usize::from(flow != Flow::Row)),
                _ => (json!({"title": "Panel"}), 1),
            };
            let mut members = subjects.to_vec();
            if area.is_some() {
                members.sort_by_key(|path| map.rect(path).map(|rect| (rect.min[axis] as i32 / 8, rect.left() as i32)));
            }
            tree.gather(&members, keys, map.bounds(subjects).and_then(local)).map(drop)
        }
        Tool::Ungroup => tree.scatter(subjects.first()?, |member| local(map.rect_of(member)?)),
        Tool::Reflow(flow) => {
            let group = match subjects {
                [only] if map.tree.get(only)?.holds_nodes() => tree.get_mut(only)?,
                _ => tree.gather(subjects, json!({}), None)?,
            };
            group.reflow(flow, |member| map.rect_of(member));
            group.is_picked = true;
            Some(())
        }
        Tool::AddText => add(tree, map, subjects, new(json!({"text": "Text"}))),
        Tool::AddSpace => add(tree, map, subjects, new(json!({"height": 12}))),
        Tool::AddChoices => add(tree, map, subjects, new(json!({"choices": true, "title": "Choices"}))),
        Tool::AddPage => {
            let last = map.tree.children.iter().rfind(|top| top.has("page") && top.word("page") != Some("boundless"));
            let page = json!({"page": last.and_then(|page| page.word("page")).unwrap_or("letter"), "children": []});
            add(tree, map, subjects, new(page))
        }
        Tool::AddGuide(axis) => {
            let area = subjects.first().map_or(map.frame.areas.first(), |path| map.area(path).or(area))?;
            let member = map.bounds(subjects).filter(|_| subjects[0] != area.path);
            let mut at = member.map_or(map::usable(area).center(), |rect| rect.min)[axis] - map::corner(area)[axis];
            let mut guides = snap::guides(map, area, axis);
            while guides.iter().any(|other| (other - at).abs() < 1.0) {
                at += 24.0;
            }
            guides.push(at);
            tree.pick(subjects);
            set_guides(tree, area, axis, &guides)
        }
        _ => None,
    }
}

pub fn set_guides(tree: &mut Item, area: &Area, axis: usize, guides: &[f32]) -> Option<()> {
    let group = tree.get_mut(&area.path)?;
    let mut all = group.key("guides").cloned().unwrap_or_default();
    *all.reach(&JsonPath::of(AXES[axis]))? = Json::array(guides.iter().map(|at| number(at.round())).collect());
    all.members_mut().retain(|member| !member.value.as_list().is_empty());
    group.set("guides", (!all.members().is_empty()).then_some(all));
    Some(())
}

/// Where the boxes of a free group are after a tool that moves or sizes them. One alone lines up with its group.
fn lined_up(map: Map, area: &Area, mut rects: Vec<Rect>, tool: Tool) -> Vec<Rect> {
    let bounds = rects.iter().copied().fold(Rect::NOTHING, Rect::union);
    let along = |axis: usize, by: f32| if axis == 0 { vec2(by, 0.0) } else { vec2(0.0, by) };
    match tool {
        Tool::Nudge(side, by) => {
            let by = along(side.axis(), if side.is_far() { by } else { -by });
            let by = by + map.inside(area, bounds.translate(by));
            rects.iter_mut().for_each(|rect| *rect = rect.translate(by));
        }
        Tool::Align(axis, stop) => {
            let line = stops(if rects.len() == 1 { map::usable(area) } else { bounds }, axis)[stop];
            rects.iter_mut().for_each(|rect| *rect = rect.translate(along(axis, line - stops(*rect, axis)[stop])));
        }
        Tool::Distribute(axis) => {
            let taken: f32 = rects.iter().map(|rect| rect.size()[axis]).sum();
            let (gap, mut next) = ((bounds.size()[axis] - taken) / (rects.len() - 1) as f32, bounds.min[axis]);
            let mut order: Vec<_> = rects.iter_mut().collect();
            order.sort_by(|a, b| a.center()[axis].total_cmp(&b.center()[axis]));
            for rect in order {
                *rect = rect.translate(along(axis, next - rect.min[axis]));
                next = rect.max[axis] + gap;
            }
        }
        Tool::SameSize(axis) => {
            let largest = rects.iter().map(|rect| rect.size()[axis]).fold(0.0, f32::max);
            for rect in &mut rects {
                rect.max[axis] = rect.min[axis] + largest;
                *rect = rect.translate(map.inside(area, *rect));
            }
        }
        _ => {}
    }
    rects
}

/// New nodes go into a selected group that is free or empty, else after the selection, else at the end.
fn add(tree: &mut Item, map: Map, subjects: &[JsonPath], items: Vec<Item>) -> Option<()> {
    let has_page = items.iter().any(|item| item.has("page"));
    let last_written = || {
        let is_tail = |top: &&Item| top.is_last_section() || top.kind == Kind::Choices;
        map.tree.children.iter().rfind(|top| !is_tail(top))?.origin.clone()
    };
    let Some(anchor) = subjects.last().cloned().or_else(last_written) else {
        let first = map.tree.children.first().and_then(|first| first.origin.clone());
        return tree.put(
            items,
            &first.map_or(Target::EndOf(JsonPath::default()), |with| Target::InLine { with, after: false }),
        );
    };
    let item = map.tree.get(&anchor)?;
    match map.area(&anchor) {
        _ if has_page => tree.put(items, &Target::InLine { with: anchor.first(2), after: true }),
        Some(area) => pin_new(tree, map, area, items),
        None if item.holds_nodes() && item.children.is_empty() => tree.put(items, &Target::EndOf(anchor)),
        None => put_after(tree, map, &anchor, items),
    }
}

fn put_after(tree: &mut Item, map: Map, anchor: &JsonPath, items: Vec<Item>) -> Option<()> {
    match map.area(&parent(anchor)) {
        Some(area) => pin_new(tree, map, area, items),
        None => tree.put(items, &Target::InLine { with: anchor.clone(), after: true }),
    }
}

/// Nodes that have a box keep it, a little aside if it is taken. The others go under all that is there.
fn pin_new(tree: &mut Item, map: Map, area: &Area, items: Vec<Item>) -> Option<()> {
    let (corner, room) = (map::corner(area), map::usable(area));
    let taken: Vec<_> = map.members(&area.path).into_iter().map(|(_, rect)| rect).collect();
    let mut under = taken.iter().map(|rect| rect.bottom() + 8.0).fold(room.top(), f32::max);
    let place = |item: &Item| {
        let size = vec2(item.length("width").unwrap_or(NEW_BOX.x), item.length("height").unwrap_or(NEW_BOX.y));
        let own = item.length("x").zip(item.length("y")).map(|(x, y)| vec2(x, y) + corner);
        let at = own.unwrap_or_else(|| {
            let top = under;
            under += size.y.max(24.0) + 8.0;
            vec2(room.left(), top)
        });
        Rect::from_min_size(at.to_pos2(), size)
    };
    let mut rects: Vec<_> = items.iter().map(place).collect();
    while rects.iter().any(|rect| taken.iter().any(|other| other.min.distance(rect.min) < 1.0)) {
        rects.iter_mut().for_each(|rect| *rect = rect.translate(COPY_OFFSET));
    }
    let rects = rects.into_iter().map(|rect| rect.translate(map.inside(area, rect) - corner));
    tree.put(items, &Target::Pinned(area.path.clone(), rects.collect()))
}

//! Drags on the sheet. Each shows what it would do while it lasts, and changes the layout once, when it is let go.

use egui::{Modifiers, Pos2, Rect, Vec2, vec2};

use super::{
    LayoutEditor,
    arrange::Target,
    map::{self, Map},
    marks::Marks,
    run::{NEW_BOX, set_guides},
    snap::{self, Lines},
    tree::{Item, Kind, number, parent},
};
use crate::{
    app::configure::palette::FieldDrag,
    engine::State,
    layout::{Area, Frame},
    model::{JsonPath, layout::Flow},
};

/// In pixels: how near a line draws a box to it, and how near a grip or a guide the pointer takes hold.
const REACH: f32 = 5.0;
const SMALLEST: f32 = 8.0;

#[derive(Clone)]
pub struct Drag {
    pub hold: Hold,
    pub start: Pos2,
}

#[derive(Clone, PartialEq)]
pub enum Hold {
    Nodes,
    /// The edges of the selected node: on each axis -1 for the near one, 1 for the far one, or 0.
    Grip(Vec2),
    /// A free group, an axis, and which of its guides on that.
    Guide(JsonPath, usize, usize),
    Band,
}

/// The pointer during a drag, in the sheet's points.
#[derive(Clone, Copy)]
pub struct Hand<'a> {
    pub at: Pos2,
    pub held: Modifiers,
    pub is_letting_go: bool,
    pub marks: &'a Marks<'a>,
}

impl LayoutEditor {
    /// The grips of the selected node, each with its place. In a flow, only what the flow leaves open has one.
    pub(super) fn grips(&self, map: Map) -> Vec<(Vec2, Pos2)> {
        let [path] = &self.picked[..] else { return Vec::new() };
        let Some(rect) = map.rect(path).filter(|_| !map.is_page(path)) else { return Vec::new() };
        let all = [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [-1.0, 0.0, 1.0].map(|y| vec2(x, y)));
        let grips = all.filter(|grip| match map.flow_around(path) {
            Flow::Free => *grip != Vec2::ZERO,
            Flow::Row => *grip == Vec2::DOWN || grip.y == 0.0 && grip.x != 0.0,
            Flow::Column | Flow::Grid => *grip == Vec2::DOWN,
        });
        grips.map(|grip| (grip, rect.center() + grip * rect.size() / 2.0)).collect()
    }

    /// The grip or the guide at a point.
    pub(super) fn handle_at(&self, map: Map, point: Pos2, scale: f32) -> Option<Hold> {
        let grip = self.grips(map).into_iter().find(|(_, at)| at.distance(point) * scale <= REACH + 2.0);
        let areas = map.frame.areas.iter().filter(|area| map::rect(area.rect).contains(point));
        let mut guides = areas.flat_map(|area| [(area, 0), (area, 1)]).filter_map(|(area, axis)| {
            let is_near = |guide: &f32| (guide + map::corner(area)[axis] - point[axis]).abs() * scale <= REACH / 2.0;
            Some(Hold::Guide(area.path.clone(), axis, snap::guides(map, area, axis).iter().position(is_near)?))
        });
        grip.map(|(grip, _)| Hold::Grip(grip)).or_else(|| guides.next())
    }

    pub(super) fn begin(&mut self, frame: &Frame, start: Pos2, scale: f32) {
        let map = Map { frame, tree: &self.tree };
        let hit = map.hit(start, &[]).filter(|path| !map.is_page(path));
        let is_picked = |hit: &JsonPath| self.picked.iter().any(|path| hit.starts_with(path) && !map.is_page(path));
        // The gaps of a group that cannot be seen are where a band starts.
        let is_solid = |hit: &JsonPath| {
            let is_seen = |item: &Item| item.kind != Kind::Group || item.has("title") || item.has("panel");
            map.area(&parent(hit)).is_some() || self.tree.get(hit).is_some_and(is_seen)
        };
        let hold = match (self.handle_at(map, start, scale), hit) {
            (Some(hold), _) => hold,
            (_, Some(hit)) if is_picked(hit) => Hold::Nodes,
            (_, Some(hit)) if is_solid(hit) => {
                self.picked = vec![hit.clone()];
                Hold::Nodes
            }
            _ => Hold::Band,
        };
        self.drag = Some(Drag { hold, start });
    }

    pub(super) fn follow(
        &mut self,
        state: &State,
        frame: &Frame,
        Drag { hold, start }: Drag,
        hand: Hand,
    ) -> Option<()> {
        let (map, subjects) = (Map { frame, tree: &self.tree }, self.subjects());
        let changed = || hand.is_letting_go.then(|| self.tree.clone());
        let (verb, tree) = match hold {
            Hold::Band => {
                let band = Rect::from_two_pos(start, hand.at);
                let kept = self.picked.iter().filter(|_| hand.held.shift || hand.held.command).cloned();
                let caught: indexmap::IndexSet<_> = kept.chain(map.caught(band)).collect();
                caught.iter().filter_map(|path| map.rect(path)).for_each(|rect| hand.marks.picked(rect));
                hand.marks.ghost(band);
                return hand.is_letting_go.then(|| self.pick(caught.into_iter().collect()));
            }
            Hold::Nodes => {
                let rects = subjects.iter().map(|path| map.rect(path)).collect::<Option<Vec<_>>>()?;
                let is_line = |path| {
                    map.area(&parent(path)).is_none()
                        && self.tree.get(path).is_some_and(|item| item.kind == Kind::Field)
                };
                let moved = match (&subjects[..], &rects[..]) {
                    // A line that filled a page's width would be unwieldy on its own.
                    ([path], [rect]) if is_line(path) && rect.width() > 1.5 * NEW_BOX.x => {
                        vec![Rect::from_center_size(hand.at, vec2(NEW_BOX.x, rect.height()))]
                    }
                    _ => rects.iter().map(|rect| rect.translate(hand.at - start)).collect(),
                };
                rects.iter().for_each(|rect| hand.marks.lifted(*rect));
                let is_home = map.area_around(&subjects).is_none() && rects.iter().any(|rect| rect.contains(hand.at));
                if is_home {
                    moved.into_iter().for_each(|rect| hand.marks.ghost(rect));
                    return Some(());
                }
                let target = self.aim(map, &subjects, moved, hand);
                let mut tree = changed()?;
                unsqueeze(&mut tree, map, &target);
                if let Target::Pinned(group, rects) = &target
                    && subjects.iter().all(|path| parent(path) == *group)
                {
                    // They keep their order, which is that of reading.
                    subjects
                        .iter()
                        .zip(rects)
                        .try_for_each(|(path, rect)| tree.get_mut(path).map(|item| item.shift(*rect)))?;
                    tree.pick(&subjects);
                } else {
                    tree.relocate(&subjects, &target)?;
                }
                ("Move", tree)
            }
            Hold::Grip(grip) => {
                let path = subjects.first()?;
                let (own, area) = (map.rect(path)?, map.area(&parent(path)));
                let mut rect = pulled(own, grip, hand.at - start);
                if let Some(area) = area {
                    rect = pulled(own, grip, hand.at - start + self.snap(map, area, &subjects, rect, Some(grip), hand));
                    let room = map::rect(area.rect);
                    rect.min = rect.min.max(room.min);
                    rect.max.x = if map.is_boundless(area) { rect.max.x } else { rect.max.x.min(room.right()) };
                }
                hand.marks.ghost(rect);
                hand.marks.caption(rect, &format!("{:.0} × {:.0}", rect.width(), rect.height()));
                let mut tree = changed()?;
                area.into_iter().for_each(|area| unsqueeze(&mut tree, map, &Target::EndOf(area.path.clone())));
                resize(&mut tree, map, path, rect)?;
                tree.pick(&subjects);
                ("Resize", tree)
            }
            Hold::Guide(group, axis, index) => {
                let (area, at) = (map.area(&group)?, hand.at[axis]);
                let (mut guides, room) = (snap::guides(map, area, axis), map::rect(area.rect));
                *guides.get_mut(index)? = at - room.min[axis];
                if room.contains(hand.at) {
                    hand.marks.line(room, axis, at);
                    hand.marks.caption(Rect::from_pos(hand.at), &format!("{:.0}", guides[index]));
                } else {
                    guides.remove(index);
                    hand.marks.caption(Rect::from_pos(hand.at), "Remove the guide");
                }
                let mut tree = changed()?;
                tree.pick(&self.picked);
                set_guides(&mut tree, area, axis, &guides)?;
                self.commit(state, "Move a guide".into(), &tree, Vec::new());
                return Some(());
            }
        };
        self.commit(state, format!("{verb} {}", self.subject_name(state.program())), &tree, Vec::new());
        Some(())
    }

    /// A field from the palette is made and placed, and one from the outline is placed or moved.
    pub(super) fn take_field(&mut self, state: &State, frame: &Frame, field: FieldDrag, hand: Hand) -> Option<()> {
        let (map, program) = (Map { frame, tree: &self.tree }, state.program());
        let node = match field {
            FieldDrag::Existing(field) if program[field].list.is_some() => {
                hand.marks.caption(Rect::from_pos(hand.at), "A column stays in its list");
                return None;
            }
            FieldDrag::Existing(field) => {
                let is_its = |item: &&Item| item.field.as_ref().and_then(|id| program.find(id)) == Some(field);
                self.tree.all().filter(is_its).min_by_key(|item| map.rect_of(item).is_none())
            }
            FieldDrag::New(_) => None,
        };
        let moved = Vec::from_iter(node.and_then(|item| item.origin.clone()));
        let width = if node.is_some_and(|item| item.kind != Kind::Field) { 1.6 * NEW_BOX.x } else { NEW_BOX.x };
        let target = self.aim(map, &moved, vec![Rect::from_min_size(hand.at, vec2(width, NEW_BOX.y))], hand);
        let mut tree = hand.is_letting_go.then(|| self.tree.clone())?;
        let (id, making) = field.make(state);
        unsqueeze(&mut tree, map, &target);
        match moved.is_empty() {
            true => tree.put(vec![Item::new(id.as_str(), program)], &target)?,
            false => tree.relocate(&moved, &target)?,
        }
        self.commit(state, format!("{} {id}", if making.is_empty() { "Place" } else { "Add" }), &tree, making);
        Some(())
    }

    /// Shows where boxes that are held at `rects` would go, and returns that.
    fn aim(&self, map: Map, moved: &[JsonPath], mut rects: Vec<Rect>, hand: Hand) -> Target {
        let mut target = map.target(hand.at, moved, hand.held.command);
        if let Target::Pinned(group, pinned) = &mut target
            && let Some(area) = map.area(group)
        {
            let widest = if map.is_boundless(area) { f32::INFINITY } else { area.rect.width };
            rects.iter_mut().for_each(|rect| rect.set_width(rect.width().min(widest)));
            let bounds = rects.iter().copied().fold(Rect::NOTHING, Rect::union);
            let by = self.snap(map, area, moved, bounds, None, hand);
            let by = by + map.inside(area, bounds.translate(by));
            rects.iter_mut().for_each(|rect| *rect = rect.translate(by));
            *pinned = rects.iter().map(|rect| rect.translate(-map::corner(area))).collect();
            let at = bounds.min + by - map::corner(area);
            hand.marks.caption(shown(bounds.translate(by)), &format!("{:.0}, {:.0}", at.x, at.y));
        }
        rects.into_iter().for_each(|rect| hand.marks.ghost(shown(rect)));
        map.mark(&target).into_iter().for_each(|mark| hand.marks.insertion(mark));
        target
    }

    /// How far a box is drawn by what it snaps to, which is shown. Alt turns snapping off, or on.
    fn snap(&self, map: Map, area: &Area, moved: &[JsonPath], rect: Rect, grip: Option<Vec2>, hand: Hand) -> Vec2 {
        if self.is_snapping_off != hand.held.alt {
            return Vec2::ZERO;
        }
        let snapped = Lines::of(map, area, moved, REACH / hand.marks.to_screen.scaling).snap(rect, grip);
        hand.marks.grid(map::rect(area.rect));
        for (axis, line) in snapped.met.into_iter().enumerate() {
            line.into_iter().for_each(|at| hand.marks.line(map::rect(area.rect), axis, at));
        }
        snapped.by
    }
}

/// A box whose height is not known yet is shown as a line of text.
fn shown(rect: Rect) -> Rect {
    if rect.height() > 0.0 { rect } else { Rect::from_min_size(rect.min, vec2(rect.width(), 16.0)) }
}

fn unsqueeze(tree: &mut Item, map: Map, target: &Target) {
    if let Target::Pinned(group, _) | Target::EndOf(group) = target
        && let Some((area, group)) = map.area(group).zip(tree.get_mut(group))
    {
        group.squeeze(area.squeeze);
    }
}

fn pulled(mut rect: Rect, grip: Vec2, by: Vec2) -> Rect {
    for axis in 0..2 {
        if grip[axis] < 0.0 {
            rect.min[axis] = (rect.min[axis] + by[axis]).min(rect.max[axis] - SMALLEST);
        } else if grip[axis] > 0.0 {
            rect.max[axis] = (rect.max[axis] + by[axis]).max(rect.min[axis] + SMALLEST);
        }
    }
    rect
}

/// Gives a node the size of `rect`, as far as its group lets it. In a row that is by its share where it can be,
/// which holds at every width of window and paper.
pub fn resize(tree: &mut Item, map: Map, path: &JsonPath, rect: Rect) -> Option<()> {
    let (own, item) = (map.rect(path).filter(|_| !map.is_page(path))?, tree.get_mut(path)?);
    if let Some(area) = map.area(&parent(path)) {
        item.pin(rect.translate(-map::corner(area)));
        return Some(());
    }
    if rect.height() != own.height() {
        item.set("height", number(rect.height().round().clamp(0.0, 2000.0)));
    }
    if rect.width() != own.width() && map.flow_around(path) == Flow::Row {
        let members = map.members(&parent(path)).into_iter().filter(|(other, _)| *other != path);
        let sharing =
            members.filter_map(|(other, rect)| Some((map.tree.get(other).filter(|other| !other.has("width"))?, rect)));
        let (shares, widths) = sharing.fold((0.0, 0.0), |(shares, widths), (other, rect)| {
            (shares + other.length("share").unwrap_or(1.0), widths + rect.width())
        });
        if item.has("width") || shares == 0.0 {
            item.set("width", number(rect.width().round().clamp(1.0, 2000.0)));
        } else {
            let left = (widths + own.width() - rect.width()).max(3.0 * SMALLEST);
            item.set("share", number((shares * rect.width() / left).clamp(0.01, 1000.0)));
        }
    }
    Some(())
}

//! The web and mail addresses in a long text, which open on a click or from its menu.

use egui::Role;

use super::{
    action::Action,
    cell::Cell,
    control::{Control, Look, Roster, Tip, union},
    lists::Line,
};
use crate::{
    engine::{Place, State},
    layout::{Frame, Item, Part, Rect, addresses},
    model::FieldKind,
};

pub(super) fn menu(state: &State, place: Place) -> Vec<Line> {
    let open = |address: String| Line::new(format!("Open {address}"), Action::Visit(address));
    addresses_at(state, place).into_iter().map(open).collect()
}

/// Adds a control for each line of each address. Layout spells addresses out, so what is clicked is what opens.
pub(super) fn attach(roster: &mut Roster, frame: &Frame, state: &State) {
    for spot in frame.spots.iter().filter(|spot| spot.part == Part::Value) {
        let addresses = spot.place.map(|place| addresses_at(state, place)).unwrap_or_default();
        if addresses.is_empty() {
            continue;
        }
        let (text, boxes) = lettered(&frame.items[spot.items.clone()]);
        let mut from = 0;
        for address in addresses {
            let Some(start) = text[from..].find(&address).map(|offset| from + offset) else { continue };
            from = start + address.len();
            let own: Vec<_> =
                boxes.iter().filter(|(at, _)| (start..from).contains(at)).map(|(_, rect)| *rect).collect();
            for line in own.chunk_by(|a, b| a.y == b.y) {
                let link = Control::button(spot, format!("Open {address}"), Action::Visit(address.clone()));
                let (rect, role, look) = (line.iter().copied().fold(line[0], union), Role::Link, Look::Link);
                roster.add("link", Control { rect, role, look, is_tab_stop: false, tip: Tip::Name, ..link });
            }
        }
    }
}

/// The items' text, and the box of each glyph by where it starts in that text.
fn lettered(items: &[Item]) -> (String, Vec<(usize, Rect)>) {
    let (mut text, mut boxes) = (String::new(), Vec::new());
    for item in items {
        let Item::Text { origin, run, .. } = item else { continue };
        boxes.extend(run.glyphs.iter().map(|glyph| {
            let rect = Rect::new(origin.x + glyph.x, origin.y - run.size * 0.85, glyph.advance, run.size * 1.1);
            (text.len() + glyph.source.start, rect)
        }));
        text += &run.text;
    }
    (text, boxes)
}

fn addresses_at(state: &State, place: Place) -> Vec<String> {
    let is_column = state.is_column(place);
    if is_column || Cell::new(state, place).kind != FieldKind::Text {
        return Vec::new();
    }
    let text = state.text(place);
    addresses(&text).into_iter().map(|address| text[address].to_owned()).collect()
}

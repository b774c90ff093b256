//! Page breaks that are moved by hand. Each holds on to what follows it, so it stays there as the sheet changes.

use std::collections::VecDeque;

use super::{
    Frame, Part, Rect, Spot,
    block::Block,
    paginate::{Page, joined},
};
use crate::{
    engine::{Prop, State},
    model::PageBreak,
};

/// The least that a page is scaled to for a break that was moved down.
const LEAST_SCALE: f32 = 0.7;

/// Where a page ends, and where else it could.
#[derive(Clone, Debug)]
pub struct BreakLine {
    /// The number of the page.
    pub page: usize,
    /// The part of that page above its footer.
    pub room: Rect,
    /// `None` while it is where the layout puts it.
    pub moved: Option<PageBreak>,
    /// Nothing flows on after it.
    pub is_last: bool,
    /// From the top of the page down, and on over the next.
    pub stops: Vec<Stop>,
}

/// A place to which a break can be moved.
#[derive(Clone, Debug)]
pub struct Stop {
    pub page: usize,
    pub y: f32,
    /// "before Rope".
    pub words: String,
    pub saved: PageBreak,
}

/// The breaks that are still to be met.
#[derive(Default)]
pub(super) struct Breaks<'a> {
    /// With the sheet whose paths they hold.
    pub wanted: Option<(&'a State, Vec<PageBreak>)>,
    /// How many pages come before those that are being cut.
    pub pages_before: usize,
}

impl Breaks<'_> {
    /// The page with this index, if a moved break ends it, and what is left. It may draw on the `later` chapters.
    pub fn cut(
        &mut self,
        index: usize,
        rest: &Block,
        later: &mut VecDeque<Block>,
        (height, gap): (f32, f32),
    ) -> Option<(Page, Option<Block>)> {
        let (state, wanted) = self.wanted.as_mut().filter(|(_, wanted)| !wanted.is_empty())?;
        let number = Some(self.pages_before + index + 1);
        let pulled = wanted.iter().position(|own| own.fit_on_page == number).and_then(|own| {
            let parts = pull(state, wanted[own].before.as_deref(), rest, later, (height, gap))?;
            Some((own, parts))
        });
        let (own, (body, tail)) = pulled.or_else(|| {
            rest.seams(height + gap, height).iter().find_map(|seam| {
                let key = Some(key(state, seam.spot));
                let own = wanted.iter().position(|own| own.before == key)?;
                let (head, tail) = rest.cut(seam, height).filter(|(head, _)| head.height <= height + 0.01)?;
                Some((own, (head, Some(tail))))
            })
        })?;
        Some((Page { scale: (height / body.height).min(1.0), body, moved: Some(wanted.remove(own)) }, tail))
    }
}

/// All that comes `before` something, or all that is left, if one page can be made to hold it.
fn pull(
    state: &State,
    before: Option<&str>,
    rest: &Block,
    later: &mut VecDeque<Block>,
    (height, gap): (f32, f32),
) -> Option<(Block, Option<Block>)> {
    let (most, mut all, mut taken) = (height / LEAST_SCALE, rest.clone(), 0);
    loop {
        let parts = match before {
            Some(before) => {
                let seam = all.seams(most + gap, height).into_iter().find(|seam| key(state, seam.spot) == before);
                seam.and_then(|seam| all.cut(&seam, height)).map(|(head, tail)| (head, Some(tail)))
            }
            None => (taken == later.len() && all.height <= most).then(|| (all.clone(), None)),
        };
        if parts.is_some() {
            later.drain(..taken);
            return parts;
        }
        let next = later.get(taken).filter(|_| all.height <= most)?;
        (all, taken) = (joined(all, next.clone(), gap), taken + 1);
    }
}

/// What a saved break calls a field, row or panel.
fn key(state: &State, spot: &Spot) -> String {
    match (&spot.part, spot.place) {
        (Part::Row(row), _) => state.path(state.row_place(*row), Prop::Value),
        (_, Some(place)) => state.path(place, Prop::Value),
        _ => spot.label.clone(),
    }
}

/// The seams of one page of a flow, noted before it is placed.
pub(super) struct Seams {
    /// Each with its height on the page while nothing is stretched.
    all: Vec<(Spot, f32)>,
    first: Option<Spot>,
    used: f32,
    moved: Option<PageBreak>,
}

impl Seams {
    pub fn of(page: &Page, height: f32) -> Self {
        let all = page.body.seams(f32::INFINITY, height).into_iter().map(|seam| (seam.spot.clone(), seam.y)).collect();
        Self { all, first: page.body.first_spot().cloned(), used: page.body.height, moved: page.moved.clone() }
    }
}

/// Pages that flow on from each other.
pub(super) struct Flow {
    pub pages_before: usize,
    pub pages: Vec<Seams>,
    pub room: Rect,
    /// Of the room, in the units of its blocks.
    pub height: f32,
}

impl Flow {
    pub fn lines(&self, state: &State, frames: &[Frame]) -> Vec<BreakLine> {
        let line = |(index, own): (usize, &Seams)| {
            let (page, is_last) = (self.pages_before + index + 1, index + 1 == self.pages.len());
            let mut stops = self.stops(state, &frames[self.pages_before..], index);
            stops.sort_by(|a, b| a.page.cmp(&b.page).then(a.y.total_cmp(&b.y)));
            stops.dedup_by(|a, b| a.page == b.page && a.y - b.y < 3.0);
            BreakLine { page, room: self.room, moved: own.moved.clone(), is_last, stops }
        };
        self.pages.iter().enumerate().map(line).collect()
    }

    fn stops(&self, state: &State, frames: &[Frame], index: usize) -> Vec<Stop> {
        let (own, number) = (&self.pages[index], self.pages_before + index + 1);
        let top_of = |spot: &Spot, index: usize| {
            let is_it = |it: &&Spot| it.place == spot.place && it.part == spot.part && it.label == spot.label;
            frames[index].spots.iter().find(is_it).map(|it| it.rect.y)
        };
        let stop = |spot: Option<&Spot>, on: usize, y: f32, is_pulled: bool| Stop {
            page: self.pages_before + on + 1,
            y,
            words: spot.map_or_else(|| "at the end".to_owned(), |spot| format!("before {}", spot.label)),
            saved: PageBreak { before: spot.map(|spot| key(state, spot)), fit_on_page: is_pulled.then_some(number) },
        };
        // The panels around a seam need room to close below it.
        let was_pulled = own.moved.as_ref().is_some_and(|moved| moved.fit_on_page.is_some());
        let is_tight = |y: f32| was_pulled || y > self.height * 0.95;
        let above = own.all.iter();
        let mut stops: Vec<_> =
            above.filter_map(|(spot, y)| Some(stop(Some(spot), index, top_of(spot, index)?, is_tight(*y)))).collect();

        let Some(next) = self.pages.get(index + 1) else { return stops };
        let spare = self.height / LEAST_SCALE * 0.98 - own.used;
        let below = next.all.iter().filter(|(_, y)| *y <= spare);
        stops.extend(below.filter_map(|(spot, _)| Some(stop(Some(spot), index + 1, top_of(spot, index + 1)?, true))));
        // The whole of the next page, unless it ends in the middle of something.
        let after = match self.pages.get(index + 2) {
            Some(after) => after.first.as_ref().filter(|first| top_of(first, index + 1).is_none()).map(Some),
            None => Some(None),
        };
        stops.extend(after.filter(|_| next.used <= spare).map(|spot| stop(spot, index + 1, self.room.bottom(), true)));
        stops
    }
}

//! Cuts a sheet's blocks into pages.

use std::collections::VecDeque;

use super::{
    block::{Block, Room, Split},
    page_breaks::Breaks,
};
use crate::model::PageBreak;

/// The least that a page is scaled to, unasked, so that the end of its chapter needs no page of its own.
const TO_SAVE_A_PAGE: f32 = 0.95;

pub(super) struct Page {
    pub body: Block,
    /// Below 1 if it has to be made smaller, to hold the end of its chapter or all above a break that was moved down.
    pub scale: f32,
    /// The break that ends it, if that was put there by hand.
    pub moved: Option<PageBreak>,
}

/// Pages no taller than `height`. A chapter starts a page, unless the one before
/// spilled onto less than half of its last: then it follows that, after `gap`.
pub(super) fn paginate(chapters: Vec<Block>, height: f32, gap: f32, breaks: &mut Breaks<'_>) -> Vec<Page> {
    let page = |body| Page { body, scale: 1.0, moved: None };
    let (mut pages, mut chapters) = (Vec::new(), VecDeque::from(chapters));
    // With whether it began on an earlier page.
    let mut rest = None;
    while let Some((block, is_spill)) = rest.take().or_else(|| Some((chapters.pop_front()?, false))) {
        if let Some((cut, more)) = breaks.cut(pages.len(), &block, &mut chapters, (height, gap)) {
            pages.push(cut);
            rest = more.map(|more| (more, true));
        } else if let Some(next) = chapters.pop_front_if(|_| is_spill && block.height < height / 2.0) {
            rest = Some((joined(block, next, gap), false));
        } else {
            let mut whole = (block.height <= height / TO_SAVE_A_PAGE).then(|| block.clone());
            match block.split(Room { height, page: height, at_top: true }) {
                Split::Fits(last) | Split::Moves(last) => pages.push(page(last)),
                Split::Parts(..) if let Some(body) = whole.take() => {
                    pages.push(Page { scale: height / body.height, body, moved: None });
                }
                Split::Parts(body, more) => {
                    pages.push(page(body));
                    rest = Some((more, true));
                }
            }
        }
    }
    pages
}

/// The end of a chapter, and the next under it.
pub(super) fn joined(end: Block, next: Block, gap: f32) -> Block {
    Block::stack(next.width, gap, vec![end.grow(Some(false)), next])
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;
    use crate::layout::{
        Align, Color, Frame, Item, Point,
        block::{Across, Keep},
        geometry::Sides,
        text::{TextStyle, Typesetter},
    };

    /// Every line is 10 points high.
    fn lines(text: &str) -> Block {
        let style = TextStyle { font: Arc::default(), size: 8.0, leading: 1.25 };
        let paragraph = Typesetter::new(false).set(&text.replace(' ', "\n"), &[], &style, 100.0);
        Block::text(100.0, paragraph, Align::Start, Color::default(), None)
    }

    fn column(children: Vec<Block>) -> Block {
        Block::stack(100.0, 0.0, children)
    }

    fn table(heading: &str, rows: Vec<Block>) -> Block {
        Block::headed(lines(heading), lines(heading), 0.0, rows)
    }

    fn pages(block: Block, height: f32) -> Vec<String> {
        chapters(vec![block], height)
    }

    fn chapters(blocks: Vec<Block>, height: f32) -> Vec<String> {
        let words = |Page { body: page, scale, .. }| {
            assert!(page.height * scale <= height + 0.1, "a page is {} high", page.height);
            let mut frame = Frame::default();
            page.place(Point::default(), 0.0, &mut frame);
            let texts = frame.items.iter().filter_map(Item::text);
            texts.collect::<Vec<_>>().join(" ")
        };
        paginate(blocks, height, 0.0, &mut Breaks::default()).into_iter().map(words).collect()
    }

    #[test]
    fn a_table_repeats_its_header() {
        let rows = "a b c d e f g".split(' ').map(lines).collect();
        assert_eq!(pages(table("H", rows), 60.0), ["H a b c d e", "H f g"]);
    }

    #[test]
    fn a_heading_goes_with_its_first_row() {
        let sheet = column(vec![lines("1 2 3 4 5"), table("H", vec![lines("a"), lines("b")])]);
        assert_eq!(pages(sheet, 60.0), ["1 2 3 4 5", "H a b"]);
    }

    #[test]
    fn a_paragraph_leaves_no_line_alone() {
        assert_eq!(pages(lines("1 2 3 4 5 6 7"), 60.0), ["1 2 3 4 5", "6 7"]);
        assert_eq!(pages(column(vec![lines("1 2 3 4 5"), lines("a b c")]), 60.0), ["1 2 3 4 5", "a b c"]);
    }

    #[test]
    fn columns_flow_on_side_by_side() {
        let row = Block::row(300.0, 0.0, Across::Stretch, vec![lines("1 2 3 4 5"), lines("x"), lines("a b c d e")]);
        assert_eq!(pages(row, 30.0), ["1 2 3 x a b c", "4 5 d e"]);
    }

    #[test]
    fn a_kept_block_moves_whole_unless_it_is_taller_than_a_page() {
        let sheet = |text| column(vec![lines("x"), lines(text).keep(Keep::Whole)]);
        assert_eq!(pages(sheet("1 2 3 4"), 40.0), ["x", "1 2 3 4"]);
        assert_eq!(pages(sheet("1 2 3 4 5"), 40.0), ["x 1 2 3", "4 5"]);
    }

    #[test]
    fn blank_lines_never_make_a_page_of_their_own() {
        let sheet = column(vec![lines("a b"), Block::rules(100.0, 10.0, None, 50, 0)]);
        assert_eq!(pages(sheet, 60.0), ["a b"]);
    }

    #[test]
    fn a_chapter_starts_a_page_unless_that_would_waste_one() {
        assert_eq!(chapters(vec![lines("1"), lines("a")], 60.0), ["1", "a"]);
        assert_eq!(chapters(vec![lines("1 2 3 4 5 6 7 8"), lines("a")], 60.0), ["1 2 3 4 5 6", "7 8 a"]);
        assert_eq!(chapters(vec![lines("1 2 3 4 5 6 7 8 9"), lines("a")], 60.0), ["1 2 3 4 5 6", "7 8 9", "a"]);
    }

    /// A block, and how many times it says `w`.
    fn any_block() -> impl Strategy<Value = (Block, usize)> {
        let paragraphs: Vec<_> = [1, 2, 3, 7, 40].map(|n| (lines(&vec!["w"; n].join(" ")), n)).into();
        let heading = lines("H");
        prop::sample::select(paragraphs).prop_recursive(3, 40, 5, move |inner| {
            let heading = heading.clone();
            (prop::collection::vec(inner, 1..5), 0..6).prop_map(move |(children, kind)| {
                let (children, counts): (Vec<_>, Vec<usize>) = children.into_iter().unzip();
                let block = match kind {
                    0 => Block::row(100.0, 0.0, Across::Stretch, children),
                    1 => Block::headed(heading.clone(), heading.clone(), 2.0, children),
                    2 => column(children).padded(Sides::all(4.0)),
                    3 => column(children).keep(Keep::Whole),
                    4 => column(children).at_least(300.0),
                    _ => Block::stack(100.0, 5.0, children),
                };
                (block, counts.iter().sum())
            })
        })
    }

    #[test]
    fn every_line_of_any_sheet_lands_on_a_page_once() {
        proptest!(|((block, count) in any_block(), height in 100.0f32..400.0)| {
            prop_assert_eq!(pages(block, height).concat().matches('w').count(), count);
        });
    }
}

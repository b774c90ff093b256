//! Cuts a sheet's blocks into pages.

use std::str::FromStr;

use super::block::{Block, Room, Split};

/// A size of paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paper {
    #[default]
    Letter,
    A4,
}

impl Paper {
    pub const ALL: [Self; 2] = [Self::Letter, Self::A4];

    pub fn name(self) -> &'static str {
        match self {
            Self::Letter => "Letter",
            Self::A4 => "A4",
        }
    }

    /// Width and height in points.
    pub fn size(self) -> (f32, f32) {
        match self {
            Self::Letter => (612.0, 792.0),
            Self::A4 => (595.276, 841.89),
        }
    }
}

/// A name that is not that of a [`Paper`].
#[derive(Debug, thiserror::Error)]
#[error("choose from: {}", Paper::ALL.map(Paper::name).join(", "))]
pub struct UnknownPaper;

impl FromStr for Paper {
    type Err = UnknownPaper;

    fn from_str(name: &str) -> Result<Self, UnknownPaper> {
        Self::ALL.into_iter().find(|paper| paper.name().eq_ignore_ascii_case(name)).ok_or(UnknownPaper)
    }
}

/// One block for each page, none taller than `height`. A chapter starts a page, unless the one before
/// spilled onto less than half of its last: then it follows that, after `gap`.
pub(super) fn paginate(chapters: Vec<Block>, height: f32, gap: f32) -> Vec<Block> {
    let (mut pages, mut spill) = (Vec::new(), None::<Block>);
    for chapter in chapters {
        let first_page = pages.len();
        let mut rest = match spill.take() {
            Some(spill) => Block::stack(chapter.width, gap, vec![spill.grow(Some(false)), chapter]),
            None => chapter,
        };
        let last = loop {
            match rest.split(Room { height, page: height, at_top: true }) {
                Split::Fits(last) | Split::Moves(last) => break last,
                Split::Parts(page, more) => {
                    pages.push(page);
                    rest = more;
                }
            }
        };
        if pages.len() > first_page && last.height < height / 2.0 {
            spill = Some(last);
        } else {
            pages.push(last);
        }
    }
    pages.extend(spill);
    pages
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
        let words = |page: Block| {
            assert!(page.height <= height + 0.1, "a page is {} high", page.height);
            let mut frame = Frame::default();
            page.place(Point::default(), 0.0, &mut frame);
            let texts = frame.items.iter().filter_map(|item| match item {
                Item::Text { run, .. } => Some(run.text.as_str()),
                _ => None,
            });
            texts.collect::<Vec<_>>().join(" ")
        };
        paginate(blocks, height, 0.0).into_iter().map(words).collect()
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

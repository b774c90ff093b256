//! Cutting a block where a person has put a page break.

use std::ptr;

use super::{Block, Cell, Content, Keep, Room, Shell, Split, Stack};
use crate::layout::{Part, Spot};

/// A place where a page could end.
pub(in crate::layout) struct Seam<'a> {
    /// What would start the next page.
    block: &'a Block,
    /// The field, row or titled panel by which it is known.
    pub spot: &'a Spot,
    /// From the top, with nothing stretched.
    pub y: f32,
}

impl Block {
    /// Those down to the height `most`, from the top. Like any break, none is in a short panel or after a heading.
    pub fn seams(&self, most: f32, page: f32) -> Vec<Seam<'_>> {
        let mut seams = Vec::new();
        self.find_seams(0.0, (most, page), &mut seams);
        seams.sort_by(|a, b| a.y.total_cmp(&b.y));
        seams
    }

    fn find_seams<'a>(&'a self, top: f32, (most, page): (f32, f32), seams: &mut Vec<Seam<'a>>) {
        if self.shell.keep != Keep::No && self.height <= page / 5.0 {
            return;
        }
        let mut y = top + self.shell.padding.top;
        match &self.content {
            Content::Stack(Stack { children, gap, .. }) => {
                for (index, block) in children.iter().enumerate() {
                    if y > most {
                        break;
                    }
                    if index > 0 && !children[index - 1].shell.sticky {
                        let body = children[index..].iter().find(|child| !child.shell.sticky);
                        seams.extend(body.and_then(Self::first_spot).map(|spot| Seam { block, spot, y }));
                    }
                    block.find_seams(y, (most, page), seams);
                    y += block.height + gap;
                }
            }
            Content::Row { cells, .. } => {
                cells.iter().for_each(|cell| cell.block.find_seams(y + cell.y, (most, page), seams));
            }
            _ => {}
        }
    }

    /// The first field, row or titled panel in it.
    pub fn first_spot(&self) -> Option<&Spot> {
        let has_name = |spot: &&Spot| match spot.part {
            Part::Field | Part::Row(_) => true,
            Part::Group => !spot.label.is_empty(),
            _ => false,
        };
        self.shell.spot.as_deref().filter(has_name).or_else(|| match &self.content {
            Content::Stack(stack) => stack.children.iter().find_map(Self::first_spot),
            Content::Row { cells, .. } => cells.iter().find_map(|cell| cell.block.first_spot()),
            _ => None,
        })
    }

    /// What is above one of its seams, and the rest. Columns beside the seam are cut at the same height.
    pub fn cut(&self, seam: &Seam<'_>, page: f32) -> Option<(Self, Self)> {
        let (head, tail) = match &self.content {
            Content::Stack(stack) => {
                let (head, tail) = stack.children.iter().enumerate().find_map(|(index, child)| {
                    let (first, second) = match ptr::eq(child, seam.block) {
                        true => (None, child.clone()),
                        false => child.cut(seam, page).map(|(first, second)| (Some(first), second))?,
                    };
                    let head = stack.children[..index].iter().cloned().chain(first).collect();
                    Some((head, [second].into_iter().chain(stack.children[index + 1..].iter().cloned()).collect()))
                })?;
                let (head, tail) = stack.parted(head, tail, page);
                (Content::Stack(head), Content::Stack(tail))
            }
            Content::Row { cells, stretch } => {
                let (head, tail) = cut_row(cells, seam, page)?;
                (Content::Row { cells: head, stretch: *stretch }, Content::Row { cells: tail, stretch: *stretch })
            }
            _ => return None,
        };
        let part = |content| Self::new(self.width, content, Shell { min_height: 0.0, ..self.shell.clone() });
        Some((part(head), part(tail)))
    }
}

fn cut_row(cells: &[Cell], seam: &Seam<'_>, page: f32) -> Option<(Vec<Cell>, Vec<Cell>)> {
    let (own, parts) = cells.iter().find_map(|cell| Some((cell, cell.block.cut(seam, page)?)))?;
    let (bottom, mut parts) = (own.y + parts.0.height, Some(parts));
    let (mut head, mut tail) = (Vec::new(), Vec::new());
    for cell in cells {
        let split = match parts.take_if(|_| ptr::eq(cell, own)) {
            Some((first, second)) => Split::Parts(first, second),
            None => cell.block.clone().split(Room { height: bottom - cell.y, page, at_top: false }),
        };
        let (first, second) = match split {
            Split::Fits(all) => (Some(all), None),
            Split::Moves(all) => (None, Some(all)),
            Split::Parts(first, second) => (Some(first), Some(second)),
        };
        head.extend(first.map(|block| Cell { block, ..*cell }));
        tail.extend(second.map(|block| Cell { x: cell.x, y: 0.0, block }));
    }
    Some((head, tail))
}

//! Cutting a block at the foot of a page.

use super::{Block, Cell, Content, Keep, Shell, Stack, Text};

/// Sums of heights are not exact.
const SLACK: f32 = 0.01;
/// The fewest lines of a paragraph to leave on either side of a cut.
const MIN_LINES: usize = 2;

/// The space that is left on a page.
#[derive(Clone, Copy)]
pub(in crate::layout) struct Room {
    pub height: f32,
    /// The height of an empty page.
    pub page: f32,
    /// At the top of a page something has to be placed, or the next page would fare no better.
    pub at_top: bool,
}

/// What becomes of something that was offered a [`Room`].
pub(in crate::layout) enum Split<T> {
    Fits(T),
    /// All of it goes to the next page. Never the answer at the top of a page.
    Moves(T),
    Parts(T, T),
}

impl<T> Split<T> {
    fn map<U>(self, make: impl Fn(T) -> U) -> Split<U> {
        match self {
            Self::Fits(all) => Split::Fits(make(all)),
            Self::Moves(all) => Split::Moves(make(all)),
            Self::Parts(head, tail) => Split::Parts(make(head), make(tail)),
        }
    }
}

impl Block {
    pub fn split(self, room: Room) -> Split<Self> {
        if self.height <= room.height + SLACK {
            return Split::Fits(self);
        }
        let stays_whole = match self.shell.keep {
            Keep::No => false,
            Keep::IfShort => self.height <= room.page / 5.0,
            Keep::Whole => self.height <= room.page,
        };
        if !room.at_top && (stays_whole || self.shell.min_height > room.height.max(0.0)) {
            return Split::Moves(self);
        }
        let Self { width, content, shell, .. } = self;
        let inner = Room { height: room.height - shell.padding.vertical(), ..room };
        let with_least = |content, min_height| Self::new(width, content, Shell { min_height, ..shell.clone() });
        match content.split(inner) {
            Split::Fits(all) => Split::Fits(with_least(all, shell.min_height.min(room.height))),
            Split::Moves(all) => Split::Moves(with_least(all, shell.min_height)),
            Split::Parts(head, tail) => Split::Parts(with_least(head, 0.0), with_least(tail, 0.0)),
        }
    }
}

impl Content {
    fn split(self, room: Room) -> Split<Self> {
        match self {
            _ if self.height() <= room.height + SLACK => Split::Fits(self),
            Self::Empty | Self::Figure(_) if room.at_top => Split::Fits(self),
            Self::Empty | Self::Figure(_) => Split::Moves(self),
            Self::Rules { pitch, stroke, needed, .. } => match (room.height / pitch) as usize {
                fitting if fitting < needed && !room.at_top => Split::Moves(self),
                wanted => Split::Fits(Self::Rules { pitch, stroke, wanted, needed }),
            },
            Self::Text(text) => text.split(room).map(Self::Text),
            Self::Stack(stack) => stack.split(room).map(Self::Stack),
            Self::Scaled(block, by) => {
                let room = Room { height: room.height / by, page: room.page / by, ..room };
                block.split(room).map(|part| Self::Scaled(part.into(), by))
            }
            Self::Free(free) => free.split(room).map(Self::Free),
            Self::Row { cells, stretch } => split_row(cells, room).map(|cells| Self::Row { cells, stretch }),
        }
    }
}

impl Text {
    fn split(self, room: Room) -> Split<Self> {
        let mut used = 0.0;
        let fitting = self.paragraph.lines[self.lines.clone()].iter().take_while(|line| {
            used += line.height;
            used <= room.height + SLACK
        });
        let taken = match fitting.count().min(self.lines.len().saturating_sub(MIN_LINES)) {
            enough @ MIN_LINES.. => enough,
            _ if !room.at_top => return Split::Moves(self),
            _ if self.lines.len() == 1 => return Split::Fits(self),
            _ => 1,
        };
        let (start, cut, end) = (self.lines.start, self.lines.start + taken, self.lines.end);
        Split::Parts(Self { lines: start..cut, ..self.clone() }, Self { lines: cut..end, ..self })
    }
}

impl Stack {
    fn split(mut self, room: Room) -> Split<Self> {
        let mut rest = std::mem::take(&mut self.children).into_iter();
        let (mut head, mut tail) = (Vec::<Block>::new(), Vec::new());
        let mut used = 0.0;
        let mut only_headings = true;
        for child in rest.by_ref() {
            let left = Room { height: room.height - used, at_top: room.at_top && only_headings, ..room };
            // A repeated heading is never cut, or its parts would repeat without end.
            let is_repeat = self.continued && head.is_empty();
            match if is_repeat { Split::Fits(child) } else { child.split(left) } {
                Split::Fits(child) => {
                    // Headings that fill half a page cannot also stay with what follows.
                    used += child.height + self.gap;
                    only_headings &= child.shell.sticky && (is_repeat || used < room.page / 2.0);
                    head.push(child);
                }
                Split::Parts(first, second) => {
                    head.push(first);
                    tail.push(second);
                    break;
                }
                Split::Moves(child) => {
                    let last_body = head.iter().rposition(|block| !block.shell.sticky);
                    let fallback = if room.at_top { head.len() } else { 0 };
                    tail = head.split_off(last_body.map_or(fallback, |index| index + 1));
                    tail.push(child);
                    break;
                }
            }
        }
        tail.extend(rest);
        if tail.is_empty() {
            return Split::Fits(Self { children: head, ..self });
        }
        if head.is_empty() {
            return Split::Moves(Self { children: tail, ..self });
        }
        let (head, tail) = self.parted(head, tail, room.page);
        Split::Parts(head, tail)
    }

    /// Two stacks like this one, of which the second starts with the repeated heading.
    pub(super) fn parted(&self, head: Vec<Block>, mut tail: Vec<Block>, page: f32) -> (Self, Self) {
        let repeat = self.repeat.as_deref().filter(|repeat| repeat.height < page / 5.0);
        tail.splice(..0, repeat.cloned());
        let with = |children, continued| Self { children, gap: self.gap, repeat: self.repeat.clone(), continued };
        (with(head, self.continued), with(tail, repeat.is_some()))
    }
}

/// Cuts every column. If one of them cannot begin on this page, none does.
fn split_row(cells: Vec<Cell>, room: Room) -> Split<Vec<Cell>> {
    // One cell is the common case, and its answer needs no copy to fall back on.
    let untouched = (cells.len() > 1 && !room.at_top).then(|| cells.clone());
    let (mut head, mut tail) = (Vec::new(), Vec::new());
    for Cell { x, y, block } in cells {
        match block.split(Room { height: room.height - y, ..room }) {
            Split::Fits(block) => head.push(Cell { x, y, block }),
            Split::Moves(block) => {
                return Split::Moves(untouched.unwrap_or_else(|| vec![Cell { x, y, block }]));
            }
            Split::Parts(first, second) => {
                head.push(Cell { x, y, block: first });
                tail.push(Cell { x, y: 0.0, block: second });
            }
        }
    }
    if tail.is_empty() { Split::Fits(head) } else { Split::Parts(head, tail) }
}

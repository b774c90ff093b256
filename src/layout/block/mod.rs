//! Measured boxes. Widths are handed down and heights come back up, so a block is complete when it
//! is made. It can then be split between pages, and placed in a frame at its height or a greater one.

mod cut;
mod free;
mod place;
mod split;

use std::{ops::Range, sync::Arc};

use super::{
    Align, Color, Spot, Stroke,
    decor::{Decor, Figure},
    geometry::Sides,
    text::Paragraph,
};
use crate::model::JsonPath;

pub(super) use free::Pinned;
pub(super) use split::{Room, Split};

#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    pub width: f32,
    pub height: f32,
    /// Of its first line of text, from the top.
    baseline: Option<f32>,
    /// Whether it, or something in it, takes spare height.
    grows: bool,
    content: Content,
    shell: Shell,
}

/// What is around the content, and goes with each part when a block is split.
#[derive(Clone, Debug, Default)]
struct Shell {
    padding: Sides,
    min_height: f32,
    decor: Option<Box<Decor>>,
    spot: Option<Box<Spot>>,
    node: Option<JsonPath>,
    /// How much of any spare height goes above the content, from 0 to 1.
    sink: f32,
    /// `None` leaves it to the content.
    grow: Option<bool>,
    keep: Keep,
    /// A heading: it never ends a page.
    sticky: bool,
}

/// How hard a block resists being split.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Keep {
    #[default]
    No,
    /// Unless moving it would leave much of the page empty.
    IfShort,
    /// Unless it is taller than a page.
    Whole,
}

#[derive(Clone, Debug, Default)]
enum Content {
    #[default]
    Empty,
    Figure(Figure),
    Text(Text),
    /// Lines to write on. They fill the height they get, and give way at the foot of a page.
    Rules {
        pitch: f32,
        stroke: Option<Stroke>,
        wanted: usize,
        needed: usize,
    },
    Stack(Stack),
    Row {
        cells: Vec<Cell>,
        stretch: bool,
    },
    Free(free::Free),
    Scaled(Box<Block>, f32),
}

#[derive(Clone, Debug)]
struct Text {
    paragraph: Arc<Paragraph>,
    lines: Range<usize>,
    align: Align,
    color: Color,
    /// Those of its bars, by their shade.
    shades: [Color; 4],
    /// Drawn under every line.
    rule: Option<Stroke>,
}

#[derive(Clone, Debug)]
struct Stack {
    children: Vec<Block>,
    gap: f32,
    /// Put first on each further page.
    repeat: Option<Box<Block>>,
    /// Whether the first child is such a repeat.
    continued: bool,
}

#[derive(Clone, Debug)]
struct Cell {
    x: f32,
    y: f32,
    block: Block,
}

/// How the members of a row line up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Across {
    Stretch,
    Baseline,
    Middle,
}

impl Block {
    pub fn space(width: f32, height: f32) -> Self {
        Self::new(width, Content::Empty, Shell { min_height: height, ..Shell::default() })
    }

    pub fn figure(width: f32, height: f32, figure: Figure) -> Self {
        Self::new(width, Content::Figure(figure), Shell { min_height: height, ..Shell::default() })
    }

    pub fn text(width: f32, paragraph: Arc<Paragraph>, align: Align, color: Color, rule: Option<Stroke>) -> Self {
        let lines = 0..paragraph.lines.len();
        Self::new(
            width,
            Content::Text(Text { paragraph, lines, align, color, shades: [color; 4], rule }),
            Shell::default(),
        )
    }

    /// Colours the bars in a text.
    pub fn shaded(mut self, shades: [Color; 4]) -> Self {
        if let Content::Text(text) = &mut self.content {
            text.shades = shades;
        }
        self
    }

    /// `wanted` ruled lines, of which `needed` must stay together.
    pub fn rules(width: f32, pitch: f32, stroke: Option<Stroke>, wanted: usize, needed: usize) -> Self {
        Self::new(width, Content::Rules { pitch, stroke, wanted, needed }, Shell::default())
    }

    pub fn stack(width: f32, gap: f32, children: Vec<Block>) -> Self {
        let stack = Stack { children, gap, repeat: None, continued: false };
        Self::new(width, Content::Stack(stack), Shell::default())
    }

    /// A stack under `heading`, which is headed by `repeat` on every further page.
    pub fn headed(heading: Block, repeat: Block, gap: f32, mut children: Vec<Block>) -> Self {
        let width = heading.width;
        children.insert(0, heading.sticky());
        let stack = Stack { children, gap, repeat: Some(Box::new(repeat.sticky())), continued: false };
        Self::new(width, Content::Stack(stack), Shell::default())
    }

    /// Blocks side by side, from the left.
    pub fn row(width: f32, gap: f32, across: Across, blocks: Vec<Block>) -> Self {
        let anchor = |block: &Block| match across {
            Across::Stretch => None,
            Across::Baseline => block.baseline,
            Across::Middle => Some(block.height / 2.0),
        };
        let lowest = blocks.iter().filter_map(anchor).fold(0.0, f32::max);
        let mut x = 0.0;
        let cells = blocks.into_iter().map(|block| {
            let cell = Cell { x, y: anchor(&block).map_or(0.0, |own| lowest - own), block };
            x += cell.block.width + gap;
            cell
        });
        let row = Content::Row { cells: cells.collect(), stretch: across == Across::Stretch };
        Self::new(width, row, Shell::default())
    }

    /// The block within a greater width.
    pub fn aligned(self, width: f32, align: Align) -> Self {
        let x = (width - self.width).max(0.0) * align.fraction(false);
        let cells = vec![Cell { x, y: 0.0, block: self }];
        Self::new(width, Content::Row { cells, stretch: true }, Shell::default())
    }

    /// The block in the middle of a width that may be less than its own.
    pub fn centred(self, width: f32) -> Self {
        let cells = vec![Cell { x: (width - self.width) / 2.0, y: 0.0, block: self }];
        Self::new(width, Content::Row { cells, stretch: true }, Shell::default())
    }

    /// The block in a box, which is wider and taller by `padding`.
    pub fn boxed(self, decor: &Decor, padding: Sides) -> Self {
        if decor.is_blank() {
            return self.padded(padding);
        }
        let mut block = self.wrapped_if(|shell| shell.decor.is_some() || shell.spot.is_some()).padded(padding);
        block.shell.decor = Some(Box::new(decor.clone()));
        block
    }

    pub fn padded(self, padding: Sides) -> Self {
        if padding == Sides::default() {
            return self;
        }
        let mut block = self.wrapped_if(|shell| {
            shell.decor.is_some() || shell.spot.is_some() || shell.padding != Sides::default() || shell.min_height > 0.0
        });
        block.shell.padding = padding;
        block.width += padding.horizontal();
        block.height += padding.vertical();
        block.baseline = block.baseline.map(|baseline| baseline + padding.top);
        block
    }

    /// Marks the block's box as a spot. Its place is filled in when the block is placed.
    pub fn spot(self, spot: Spot) -> Self {
        let mut block = self.wrapped_if(|shell| shell.spot.is_some());
        block.shell.spot = Some(Box::new(spot));
        block
    }

    /// What shows of the block in a box of this size once it is moved up by `offset`. It cannot be split.
    pub fn scrolled(self, width: f32, height: f32, offset: f32, spot: Spot) -> Self {
        let content = Content::Row { cells: vec![Cell { x: 0.0, y: -offset, block: self }], stretch: false };
        let window = Self { width, height, content, ..Self::default() }.spot(spot);
        // In a stack, it does not stretch to the height of its neighbours.
        Self::stack(width, 0.0, vec![window])
    }

    /// The block, drawn larger or smaller.
    pub fn scaled(self, by: f32) -> Self {
        if by == 1.0 { self } else { Self::new(self.width * by, Content::Scaled(self.into(), by), Shell::default()) }
    }

    pub fn at_least(mut self, height: f32) -> Self {
        self.shell.min_height = self.shell.min_height.max(height);
        self.height = self.height.max(height);
        self
    }

    /// The block at this height, even if its content reaches a little beyond.
    pub fn exactly(self, height: f32) -> Self {
        Self { height, ..self.at_least(height) }
    }

    /// Marks the block's box as that of a node of the layout.
    pub fn of_node(mut self, path: &JsonPath) -> Self {
        self.shell.node = Some(path.clone());
        self
    }

    /// Lets a block without text line up with text.
    pub fn with_baseline(mut self, baseline: f32) -> Self {
        self.baseline = Some(baseline);
        self
    }

    /// Puts this fraction of any spare height above the content.
    pub fn sink(mut self, fraction: f32) -> Self {
        self.shell.sink = fraction;
        self
    }

    pub fn grow(mut self, grow: Option<bool>) -> Self {
        self.shell.grow = grow.or(self.shell.grow);
        self.grows = grow.unwrap_or(self.grows);
        self
    }

    pub fn keep(mut self, keep: Keep) -> Self {
        self.shell.keep = keep;
        self
    }

    pub fn sticky(mut self) -> Self {
        self.shell.sticky = true;
        self
    }

    fn new(width: f32, content: Content, shell: Shell) -> Self {
        let height = (content.height() + shell.padding.vertical()).max(shell.min_height);
        let baseline = content.baseline().map(|baseline| baseline + shell.padding.top);
        Self { width, height, baseline, grows: shell.grow.unwrap_or_else(|| content.grows()), content, shell }
    }

    /// A block around this one if its shell is taken. The inner one gets all of the outer's height.
    fn wrapped_if(self, is_taken: impl Fn(&Shell) -> bool) -> Self {
        if !is_taken(&self.shell) {
            return self;
        }
        let (width, sticky) = (self.width, self.shell.sticky);
        let mut outer = self.aligned(width, Align::Start);
        outer.shell.sticky = sticky;
        outer
    }
}

impl Content {
    fn height(&self) -> f32 {
        match self {
            Self::Empty | Self::Figure(_) => 0.0,
            Self::Scaled(block, by) => block.height * by,
            Self::Text(text) => text.paragraph.lines[text.lines.clone()].iter().map(|line| line.height).sum(),
            Self::Rules { pitch, wanted, .. } => pitch * *wanted as f32,
            Self::Stack(Stack { children, gap, .. }) => {
                let gaps = gap * children.len().saturating_sub(1) as f32;
                children.iter().map(|child| child.height).sum::<f32>() + gaps
            }
            Self::Row { cells, .. } | Self::Free(free::Free { cells, .. }) => {
                cells.iter().map(|cell| cell.y + cell.block.height).fold(0.0, f32::max)
            }
        }
    }

    fn baseline(&self) -> Option<f32> {
        match self {
            Self::Empty | Self::Figure(_) | Self::Rules { .. } | Self::Free(_) | Self::Scaled(..) => None,
            Self::Text(text) => Some(text.paragraph.lines[text.lines.start].baseline),
            Self::Stack(stack) => stack.children.first()?.baseline,
            Self::Row { cells, .. } => cells.iter().find_map(|cell| Some(cell.y + cell.block.baseline?)),
        }
    }

    fn grows(&self) -> bool {
        match self {
            Self::Stack(stack) => stack.children.iter().any(|child| child.grows),
            Self::Row { cells, stretch: true } => cells.iter().any(|cell| cell.block.grows),
            _ => false,
        }
    }
}

impl Align {
    /// How much of the spare width goes to the left.
    pub(super) fn fraction(self, right_to_left: bool) -> f32 {
        match (self, right_to_left) {
            (Self::Center, _) => 0.5,
            (Self::Start, false) | (Self::End, true) => 0.0,
            (Self::Start, true) | (Self::End, false) => 1.0,
        }
    }
}

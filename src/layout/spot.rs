//! Boxes that know what they show, so that the window can put widgets and handles on them.

use std::ops::Range;

use super::{Align, Color, FormBox, Rect, skin::Style};
use crate::{
    engine::{FieldId, Name, Place},
    formula::RowId,
};

/// A box of a frame, and what it stands for.
#[derive(Clone, Debug)]
pub struct Spot {
    pub rect: Rect,
    pub part: Part,
    /// The field or cell. For the parts of a row it is the list; groups and choices have none.
    pub place: Option<Place>,
    /// What to call it: a field's label, a row's name, a group's title.
    pub label: String,
    /// The frame's items that are drawn in it.
    pub items: Range<usize>,
    /// How a [`Part::Value`] is set, for an editor to match.
    pub lettering: Option<Lettering>,
    /// The index of the innermost [`Part::Scroll`] around it, which hides what reaches beyond.
    pub within: Option<usize>,
    /// Of a bare box.
    pub form: Option<Box<FormBox>>,
}

/// How far a box is scrolled.
#[derive(Clone, Debug, PartialEq)]
pub struct Scroll {
    /// What [`Viewport::scrolled`](super::Viewport) knows it by.
    pub key: String,
    pub offset: f32,
    /// The greatest offset: how much of the content does not fit.
    pub most: f32,
}

impl Scroll {
    /// The room on the right of the content, for the window's scroll bar.
    pub const GUTTER: f32 = 7.0;
}

/// Which part of a field, row or layout a spot is. Layout draws them all but [`Part::Die`].
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// A group that has an id or a title.
    Group,
    /// Screen only: the arrow that folds the section whose title is its label.
    Fold {
        open: bool,
    },
    /// Screen only: a box that shows a part of its content. Its items are to be clipped to it.
    Scroll(Scroll),
    /// All of a field, list or container: label, value and frame.
    Field,
    Label,
    /// A value as text. Options and packages are values too.
    Value,
    /// The maximum of a counter or tracker.
    Max,
    /// A true-or-false value, and which it is.
    Check(bool),
    /// Any other value drawn as one dot.
    Mark,
    /// Paper only: what is drawn inside the box of a check, mark, pip or option.
    Ink,
    /// Paper only: the ruled lines under a table.
    BlankRows(Box<BlankRows>),
    /// One point of a counter or tracker, counted from 1.
    Pip {
        number: usize,
        filled: bool,
    },
    /// A counter or tracker from nothing on the left to its maximum on the right.
    Bar,
    /// Screen only: adds this much to a counter.
    Step(i8),
    /// Screen only: room for the window's button that rolls the input before it.
    Die,
    /// One line of a checklist.
    Option {
        id: String,
        chosen: bool,
    },
    Media,
    /// A media field that holds a file which is no picture.
    File,
    Button,
    /// Screen only: all the rows of a list.
    Rows,
    Row(RowId),
    /// Screen only: the box that switches a row on and off.
    RowActive {
        row: RowId,
        on: bool,
    },
    /// Screen only: the arrow that shows a row's other columns. See [`Viewport::open_rows`](super::Viewport).
    RowDetails {
        row: RowId,
        open: bool,
    },
    /// Screen only: the arrow that hides the rows inside a row.
    RowFold {
        row: RowId,
        open: bool,
    },
    /// Screen only.
    RemoveRow(RowId),
    /// Screen only.
    AddRow,
    /// A choice that a package or row offers.
    Choice {
        holder: Place,
        id: Name,
    },
}

/// Lengths are fractions of the spot's width, so that they hold at any scale.
#[derive(Clone, Debug, PartialEq)]
pub struct BlankRows {
    pub list: FieldId,
    pub pitch: f32,
    /// Each column, and from where to where it is.
    pub cells: Vec<(FieldId, Range<f32>, Align)>,
}

/// The look of a value's text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lettering {
    pub size: f32,
    pub color: Color,
    pub align: Align,
    pub multiline: bool,
}

impl Spot {
    pub(super) fn new(part: Part, place: Place, label: impl Into<String>) -> Self {
        Self { part, place: Some(place), ..Self::group(label.into()) }
    }

    pub(super) fn group(label: String) -> Self {
        Self {
            rect: Rect::default(),
            part: Part::Group,
            place: None,
            label,
            items: 0..0,
            lettering: None,
            within: None,
            form: None,
        }
    }
}

impl Lettering {
    pub(super) fn of(style: &Style) -> Self {
        Self { size: style.text.size, color: style.color, align: style.align, multiline: false }
    }
}

//! Which node of the layout each box of a frame came from, for the editor to put handles on.

use super::Rect;
use crate::model::JsonPath;

#[derive(Clone, Debug)]
pub struct NodeBox {
    /// Where the node is in its [`Draft`](super::Draft).
    pub path: JsonPath,
    pub rect: Rect,
    /// The innermost scrolling box that it is in, outside which it is not seen.
    pub window: Option<Rect>,
}

/// The inside of a free group. Its members' positions count from its corner.
#[derive(Clone, Debug)]
pub struct Area {
    pub path: JsonPath,
    pub rect: Rect,
    /// What its members' `x` and `width` were multiplied by to fit.
    pub squeeze: f32,
    /// Of a fixed page: what is inside the skin's margins and above the footer, from the page's corner.
    pub margins: Option<Rect>,
    pub has_background: bool,
}

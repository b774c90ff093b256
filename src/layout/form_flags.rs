//! The flags of a PDF's form fields and of their annotations, which are both read and written.

pub const READ_ONLY: u32 = 1;
pub const REQUIRED: u32 = 1 << 1;
pub const MULTILINE: u32 = 1 << 12;
pub const RADIO: u32 = 1 << 15;
pub const PUSH_BUTTON: u32 = 1 << 16;
pub const COMBO: u32 = 1 << 17;
pub const EDITABLE: u32 = 1 << 18;
pub const MULTI_SELECT: u32 = 1 << 21;
pub const COMB: u32 = 1 << 24;

/// Of an annotation that is neither shown nor printed.
pub const HIDDEN: u32 = 1 << 1;
/// Of an annotation that is printed.
pub const PRINTED: u32 = 1 << 2;

//! The sizes past which a file or a formula is refused. `docs/safety.md` states them, and a test holds it to this file.

/// Bytes of any one file, of a template folder's files together, and of all that a zip unpacks to.
pub const LARGEST_FILE: u64 = 512 << 20;
/// Entries of a zip, and files of a template's folder.
pub const MOST_FILES: usize = 10_000;
/// Bytes of JSON in a character, and in a template with all that it extends.
pub const LARGEST_JSON: usize = 128 << 20;
/// JSON values in the same. Each takes far more memory than its letters.
pub const MOST_JSON_VALUES: usize = 5_000_000;
/// Shallow enough for everything that walks a file. It bounds layouts and containers too.
pub const DEEPEST_JSON: usize = 128;
/// Templates in one chain of `extends`.
pub const MOST_LAYERS: usize = 32;

pub const LONGEST_PICTURE_SIDE: u32 = 16_384;
/// Bytes of one picture's pixels.
pub const LARGEST_PICTURE: u64 = 256 << 20;

/// Bytes that one stream of a PDF unpacks to.
pub const LARGEST_PDF_STREAM: usize = 256 << 20;
/// Bytes that the contents of all its pages unpack to, without pictures and fonts.
pub const LARGEST_PDF_DRAWING: usize = 64 << 20;
/// Pages of a PDF, and form fields' boxes on them.
pub const MOST_PDF_PAGES: usize = 1000;
pub const MOST_PDF_BOXES: usize = 10_000;

/// Characters that one import makes, which are all in memory together.
pub const MOST_IMPORTED: usize = 2000;

/// In one list, at any depth.
pub const MOST_ROWS: usize = 250_000;
/// Cells of all rows. A row counts for four more, and so does each modifier that it gets.
pub const LARGEST_SHEET: usize = 15_000_000;
/// Lists derived one from the other, and aliases of aliases.
pub const LONGEST_LINEAGE: usize = 32;
pub const DEEPEST_ROW: usize = 50;
/// Packages that one includes, at any depth.
pub const MOST_INCLUDES: usize = 200;
/// Bytes of packages, and of formulas with tags, counted again for each package or field that they serve.
pub const MOST_REPEATED: usize = 16 << 20;

/// Bytes of a formula.
pub const LONGEST_FORMULA: usize = 1 << 20;
/// How deep brackets and operators may nest, which bounds the recursion of everything that follows.
pub const DEEPEST_FORMULA: u32 = 100;
/// Bytes of a text that a formula builds.
pub const LONGEST_TEXT: usize = 1 << 20;
pub const DEEPEST_LIST: usize = 16;
/// Rows and items that one formula visits. Every 32 bytes that it builds count as one more.
pub const MOST_EFFORT: usize = 10_000_000;
/// Bytes of the long texts, lists and dice that a sheet's formulas have built.
pub const MOST_HELD: usize = 256 << 20;

pub const MOST_DICE: i64 = 10_000;
pub const MOST_SIDES: i64 = 1_000_000_000;
/// In one roll of a whole formula, whatever it nests or rerolls.
pub const MOST_THROWS: u32 = 2_000_000;
/// Terms and operators of an unrolled formula, which a chain of fields can double at each link.
pub const LARGEST_DICE: u32 = 20_000;
pub const DEEPEST_DICE: u32 = 120;
pub const MOST_ODDS_STEPS: u64 = 600_000_000;

pub const MOST_ACTION_STEPS: u32 = 10_000;
/// How deep steps and `do`s may nest.
pub const DEEPEST_ACTION: u32 = 60;
/// Bytes that one action or wait says, rolls and stores.
pub const MOST_ACTION_BYTES: usize = 128 << 20;
pub const MOST_WAIT_MOMENTS: u32 = 1_000_000;
pub const MOST_DELAYED: usize = 10_000;

/// How often `as` and `expect refusal` may wrap a console line.
pub const DEEPEST_LINE: usize = 16;

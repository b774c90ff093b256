//! The one language of formulas, conditions, modifier values and dice.
//!
//! This room knows syntax and values, and nothing of sheets: the engine gives names their meaning.

mod aggregate;
mod bar;
mod bulk;
pub(crate) mod dice;
mod fault;
mod format;
mod function;
pub(crate) mod loose;
mod num;
mod operator;
mod parser;
mod syntax;
mod table;
mod token;
mod value;
mod word;

pub(crate) use aggregate::{Aggregate, Fold};
pub(crate) use bar::{Shade, bar_shades};
pub(crate) use bulk::{Effort, check_text};
pub use fault::Fault;
pub(crate) use fault::{FaultKind, Outcome, Span, did_you_mean};
pub(crate) use format::format_value;
pub(crate) use function::Function;
pub use num::Num;
pub(crate) use operator::{BinaryOp, Sum, UnaryOp, compare};
pub(crate) use parser::parse;
pub(crate) use syntax::{Node, Syntax, Word};
pub(crate) use table::Table;
pub(crate) use token::{Token, TokenKind, tokens};
pub use value::{RowId, Value};
pub(crate) use word::{check_id, fold, is_word_char, same_text, slug};

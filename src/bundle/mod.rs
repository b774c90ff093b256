//! Finding, merging, loading and safely saving layers and characters.

mod amend;
mod archive;
mod character;
mod difference;
mod disk;
mod folders;
mod house;
pub(crate) mod installed;
mod layer;
mod merge;
mod own;
pub(crate) mod pack;
mod parse;
mod part;
mod piece;
mod read;
mod reconcile;
mod retype;
mod schema;
pub(crate) mod shipped;
pub(crate) mod skins;
mod template;
mod write;

pub(crate) use amend::{Amendment, field_path};
pub(crate) use character::{Character, Media};
#[cfg(test)]
pub(crate) use difference::is_same;
pub(crate) use disk::{folder_of, read_file, reference_from, write_atomically};
pub(crate) use folders::Folders;
pub(crate) use house::HouseRule;
pub(crate) use layer::{Layer, Origin};
pub(crate) use own::LibraryFile;
pub(crate) use parse::{decode, parse_json, parse_source};
pub(crate) use part::Part;
pub(crate) use piece::Piece;
pub(crate) use read::read;
pub(crate) use schema::FileKind;
pub(crate) use template::Template;

use crate::model::Diagnostic;

pub(crate) type Loaded<T> = Result<T, Diagnostic>;

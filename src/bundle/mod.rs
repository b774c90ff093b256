//! Finding, merging, loading and safely saving layers and characters.

mod amend;
mod archive;
pub(crate) mod autosaves;
pub(crate) mod backgrounds;
mod character;
mod difference;
mod disk;
mod extent;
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
mod reach;
mod read;
mod reconcile;
mod retype;
mod scan;
mod schema;
pub(crate) mod shipped;
pub(crate) mod skins;
mod spelling;
mod stand_in;
mod template;
mod unpacked;
mod update;
pub(crate) mod versions;
mod write;

pub(crate) use amend::{Amendment, field_path};
pub(crate) use character::{Character, Media};
#[cfg(test)]
pub(crate) use difference::is_same;
pub(crate) use disk::{
    Stamp, copy_aside, folder_of, has_extension, read_file, real_path, reference_from, write_atomically,
    write_with_folders,
};
pub(crate) use extent::check_json_size;
pub(crate) use folders::Folders;
pub(crate) use house::HouseRule;
pub(crate) use layer::{Layer, Origin};
pub(crate) use own::LibraryFile;
pub(crate) use parse::{decode, parse_json, parse_source};
pub(crate) use part::Part;
pub(crate) use piece::Piece;
pub(crate) use reach::{Reach, read_inside};
pub(crate) use read::read;
pub(crate) use retype::retype;
pub(crate) use schema::FileKind;
pub(crate) use template::Template;
pub(crate) use update::Update;

use crate::{
    formula::Outcome,
    model::{Diagnostic, Location},
};

pub(crate) type Loaded<T> = Result<T, Diagnostic>;

/// Gives a fault the place of the formula or value that caused it.
pub(crate) fn blame<T>(at: &Location, outcome: Outcome<T>) -> Loaded<T> {
    outcome.map_err(|fault| Diagnostic::from_fault(at, &fault))
}

//! The keys of packages and of entries.

use crate::{
    app::configure::form::{
        Control::*,
        KIND, Key, Kind, SpecForm, key,
        kit::{CHOICES, GRANTS, MODIFIERS, REQUIRES, WITH},
        offers::{self, Offered},
    },
    formula::same_text,
    model::FieldKind,
};

pub const NAME: Key = key("name", "Name", "Made from the id", Title);
const FORMERLY: Key = key("formerly", "Earlier ids", "Characters that know these follow", Words);

pub static PACKAGE: Kind = Kind {
    usual: &[
        NAME,
        key("for", "Offered in", "No field: others include it", Among(package_fields)),
        MODIFIERS,
        GRANTS,
        CHOICES,
    ],
    rare: &[
        key("id", "Id", "Characters store this", Id),
        FORMERLY,
        key("includes", "Includes", "Add a package…", Several(other_packages)),
        WITH,
        REQUIRES,
    ],
    ..KIND
};

pub static ENTRY: Kind = Kind {
    usual: &[
        NAME,
        key("tags", "Tags", "Separated by commas", Words),
        key("values", "Values", "This list has no columns but its name.", Columns),
        MODIFIERS,
    ],
    rare: &[
        GRANTS,
        CHOICES,
        REQUIRES,
        key("rows", "Inner rows", "Rows that are added inside it.", Rows),
        WITH,
        key("active", "Starts", "Active", Flag(true)),
        key("id", "Id", "Characters find it by this", Id),
        FORMERLY,
    ],
    ..KIND
};

fn package_fields(form: &SpecForm) -> Offered {
    offers::fields_and_tags(form, |field| field.kind == FieldKind::Package)
}

fn other_packages(form: &SpecForm) -> Offered {
    let own = form.written("id");
    offers::packages(form).into_iter().filter(|(id, _)| !same_text(id, &own)).collect()
}

//! Paths that name a place rather than read it: modifier targets, formula keys, and what `set` changes.

use std::sync::Arc;

use super::{
    Schema,
    field::{Aliased, RowPick, not_among},
};
use crate::{
    engine::{FieldId, ModProp, Name, Place, Prop},
    formula::{Fault, Node, Outcome, Span, Syntax, Word, did_you_mean, is_word_char, parse},
    model::FieldKind,
};

/// What modifiers are filed under, so that a cell finds those aimed at it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    /// For a column without a row, that cell in every row.
    Cell(Place, Prop),
    /// A property of each row of a list.
    EveryRow(FieldId, Prop),
    /// Every field and row with the tag.
    Tagged(Name, Prop),
    /// One column in every row with the tag.
    TaggedRows(Name, FieldId, Prop),
    Modifiers(Group, ModProp),
}

/// The modifiers with one id, or with one tag.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    Id(Name),
    Tag(Name),
}

/// An [`Aim`] whose row is found only once a sheet and an owner are known.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub aim: Aim,
    pub row: RowPick,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sigil {
    None,
    Modifier,
    Tag,
}

/// A path taken apart: `gear[ring].uses.max`.
pub struct Path {
    pub sigil: Sigil,
    pub head: Word,
    pub row: Option<Word>,
    pub members: Vec<Word>,
}

impl Path {
    pub fn parse(text: &str) -> Outcome<Self> {
        let text = text.trim_end();
        // Ids of modifiers and tags may hold what formulas cannot, such as `-` or a space.
        let sigil = match text.chars().next() {
            Some('#') => Sigil::Modifier,
            Some('@') => Sigil::Tag,
            Some(_) if text.chars().all(is_word_char) => {
                let head = Word { text: text.to_owned(), span: Span::new(0, text.len()) };
                return Ok(Self { sigil: Sigil::None, head, row: None, members: Vec::new() });
            }
            _ => return Self::of(&parse(text)?),
        };
        let mut at = 1;
        let mut words = text[at..].split('.').map(|word| {
            at += word.len() + 1;
            Word { text: word.to_owned(), span: Span::new(at - word.len() - 1, at - 1) }
        });
        let head = words.next().filter(|head| !head.text.is_empty()).ok_or_else(|| Fault::new("a name must follow"))?;
        Ok(Self { sigil, head, row: None, members: words.collect() })
    }

    pub fn of(syntax: &Syntax) -> Outcome<Self> {
        let start = |sigil, text: &String| {
            Ok(Self { sigil, head: Word { text: text.clone(), span: syntax.span }, row: None, members: Vec::new() })
        };
        let no_path = || Fault::new("this is not a path").hint("write it like `ac`, `hp.max` or `gear[ring].weight`");
        match &syntax.node {
            Node::Name(name) => start(Sigil::None, name),
            Node::Modifier(name) => start(Sigil::Modifier, name),
            Node::Tag(name) => start(Sigil::Tag, name),
            Node::Member(inner, member) => {
                let mut path = Self::of(inner)?;
                path.members.push(member.clone());
                Ok(path)
            }
            Node::Select(inner, row) if matches!(inner.node, Node::Name(_)) => {
                Ok(Self { row: Some(row.clone()), ..Self::of(inner)? })
            }
            _ => Err(no_path().at(syntax.span)),
        }
    }

    pub fn modifier_prop(&self) -> Outcome<ModProp> {
        match &self.members[..] {
            [] => Ok(ModProp::Value),
            [member] => modifier_prop(member),
            [_, extra, ..] => Err(too_long(extra)),
        }
    }
}

pub(super) fn modifier_prop(member: &Word) -> Outcome<ModProp> {
    let known = ModProp::ALL.into_iter().map(ModProp::name);
    ModProp::named(&member.text)
        .ok_or_else(|| not_among(&member.text, "properties of a modifier", known).at(member.span))
}

fn too_long(extra: &Word) -> Fault {
    Fault::new(format!("a property has no `{}`", extra.text)).at(extra.span)
}

/// The id between the brackets of `gear[ring]`, which may be in quotes.
pub fn row_name(row: &Word) -> Name {
    Name::new(row.text.trim_matches(['"', '\'']))
}

impl Schema {
    /// The cell that a path names. In a row of `list`, its columns come before fields, except `not`.
    pub(super) fn cell_path(&self, text: &str, list: Option<FieldId>, not: Option<FieldId>) -> Outcome<Aliased> {
        let cell = || {
            let path = Path::parse(text)?;
            match list.and_then(|list| self.column(list, &path.head.text)).filter(|column| Some(*column) != not) {
                Some(field) if path.row.is_none() => {
                    Ok(Aliased { field, row: RowPick::Own, prop: self.last_prop(field, &path.members)? })
                }
                _ => self.cell(&path, list),
            }
        };
        cell().map_err(|fault| fault.in_formula(&Arc::from(text)))
    }

    /// The cell that a path names, in a row of `own` if that is given. Aliases are not followed.
    pub fn cell(&self, path: &Path, own: Option<FieldId>) -> Outcome<Aliased> {
        let head = &path.head;
        if path.sigil != Sigil::None {
            return Err(Fault::new("a field must stand here, not a tag or a modifier").at(head.span));
        }
        let (list, row, members) = match (self.find(&head.text), own) {
            (Some(field), _) if path.row.is_none() && path.members.is_empty() => {
                return Ok(Aliased { field, row: RowPick::Any, prop: Prop::Value });
            }
            (None, Some(list)) if head.text.eq_ignore_ascii_case("this") => (list, RowPick::Own, &path.members[..]),
            (None, Some(list)) if let Some(field) = self.column(list, &head.text) => {
                return Ok(Aliased { field, row: RowPick::Own, prop: self.last_prop(field, &path.members)? });
            }
            _ => {
                let field = self.require(&head.text).map_err(|fault| fault.at(head.span))?;
                let reaches_in =
                    |list| path.members.first().is_some_and(|member| self.column(list, &member.text).is_some());
                match (self.list(&head.text), &path.row) {
                    (Ok(list), Some(row)) => (list, RowPick::Id(list, row_name(row)), &path.members[..]),
                    (Err(fault), Some(_)) => return Err(fault.at(head.span)),
                    (Ok(list), None) if reaches_in(list) => (list, RowPick::Any, &path.members[..]),
                    _ => return Ok(Aliased { field, row: RowPick::Any, prop: self.last_prop(field, &path.members)? }),
                }
            }
        };
        match members.first().and_then(|member| self.column(list, &member.text)) {
            Some(field) => Ok(Aliased { field, row, prop: self.last_prop(field, &members[1..])? }),
            None => Ok(Aliased { field: list, row, prop: self.last_prop(list, members)? }),
        }
    }

    pub(super) fn last_prop(&self, field: FieldId, members: &[Word]) -> Outcome<Prop> {
        match members {
            [] => Ok(Prop::Value),
            [member] => self.member_prop(field, member),
            [member, extra, ..] => self.member_prop(field, member).and_then(|_| Err(too_long(extra))),
        }
    }

    pub(super) fn member_prop(&self, field: FieldId, member: &Word) -> Outcome<Prop> {
        self.property(&member.text).ok_or_else(|| {
            let is_list = self[field].kind == FieldKind::List;
            let columns = if is_list { self.columns(field) } else { Vec::new() };
            let known = columns.iter().map(|&column| &*self[column].id).chain(self.properties().map(|(name, _)| name));
            let what = if is_list { "column or property" } else { "property" };
            Fault::new(format!("`{}` has no {what} named `{}`", self[field].id, member.text))
                .maybe_hint(did_you_mean(&member.text, known))
                .at(member.span)
        })
    }

    /// What stands behind a cell, if it is an alias.
    pub fn behind(&self, cell: Aliased) -> Outcome<Aliased> {
        match &self[cell.field].alias {
            Some(aliased) if !cell.prop.is_own() => {
                let aliased = aliased.clone()?;
                Ok(Aliased {
                    field: aliased.field,
                    row: if aliased.row == RowPick::Own { cell.row } else { aliased.row },
                    prop: if cell.prop == Prop::Value { aliased.prop } else { cell.prop },
                })
            }
            _ => Ok(cell),
        }
    }

    /// All that a modifier with this target aims at, when a row of `own` holds it.
    pub fn targets(&self, path: &Path, own: Option<FieldId>) -> Outcome<Vec<Target>> {
        let anywhere = |aim| Target { aim, row: RowPick::Any };
        let name = || Name::new(&path.head.text);
        match path.sigil {
            Sigil::None => self.cell_targets(self.cell(path, own)?),
            Sigil::Modifier => Ok(vec![anywhere(Aim::Modifiers(Group::Id(name()), path.modifier_prop()?))]),
            Sigil::Tag => {
                let aims = self.tag_aims(name(), &path.members)?;
                let through_aliases: Vec<_> = aims.iter().flat_map(|aim| self.aliased_targets(aim)).collect();
                Ok(aims.into_iter().map(anywhere).chain(through_aliases).collect())
            }
        }
    }

    /// What the aliases with a tag stand for. As with any field, those that cannot be modified are passed over.
    fn aliased_targets(&self, aim: &Aim) -> Vec<Target> {
        let &Aim::Tagged(ref tag, prop) = aim else { return Vec::new() };
        let aliases = self.with_tag(tag).iter().filter(|&&field| self[field].alias.is_some() && !prop.is_own());
        aliases.flat_map(|&field| self.cell_targets(Aliased { field, row: RowPick::Any, prop })).flatten().collect()
    }

    pub(super) fn cell_targets(&self, cell: Aliased) -> Outcome<Vec<Target>> {
        let Aliased { field, row, prop } = self.behind(cell)?;
        self.check_target(field, prop)?;
        let aim = Aim::Cell(field.into(), prop);
        Ok(match (row, self[field].list) {
            // A derived row's inherited cell is its source row's, which has the same id.
            (RowPick::Id(list, id), Some(home)) if list != home => {
                [list, home].map(|list| Target { aim: aim.clone(), row: RowPick::Id(list, id.clone()) }).into()
            }
            (row, _) => vec![Target { aim, row }],
        })
    }

    pub(super) fn check_target(&self, field: FieldId, prop: Prop) -> Outcome<()> {
        let (id, kind) = (&self[field].id, self[field].kind);
        let (cause, hint) = match prop {
            Prop::Value if kind == FieldKind::Counter => {
                (format!("the current value of the counter `{id}` is no target"), format!("aim at `{id}.max`"))
            }
            Prop::Value if !kind.has_value() => (
                format!("`{id}` has no value to modify"),
                format!("aim at a column or a property, such as `{id}.active`"),
            ),
            _ if prop.is_derived() => {
                (format!("`.{}` can be read but not modified", self.property_name(prop)), format!("aim at `{id}`"))
            }
            _ => return Ok(()),
        };
        Err(Fault::new(cause).hint(hint))
    }

    fn tag_aims(&self, tag: Name, members: &[Word]) -> Outcome<Vec<Aim>> {
        let Some((member, rest)) = members.split_first() else { return Ok(vec![Aim::Tagged(tag, Prop::Value)]) };
        let mut aims = Vec::new();
        if rest.is_empty() {
            aims.extend(self.property(&member.text).map(|prop| Aim::Tagged(tag.clone(), prop)));
            aims.extend(ModProp::named(&member.text).map(|prop| Aim::Modifiers(Group::Tag(tag.clone()), prop)));
        }
        let columns = || self.ids().filter(|&field| self[field].list.is_some());
        if aims.is_empty() {
            for column in columns().filter(|&column| Name::new(&self[column].id) == Name::new(&member.text)) {
                aims.push(Aim::TaggedRows(tag.clone(), column, self.last_prop(column, rest)?));
            }
        }
        if aims.is_empty() {
            let known = self.properties().map(|(name, _)| name).chain(columns().map(|column| &*self[column].id));
            let fault = Fault::new(format!("nothing has a property or column named `{}`", member.text));
            return Err(fault.maybe_hint(did_you_mean(&member.text, known)).at(member.span));
        }
        Ok(aims)
    }
}

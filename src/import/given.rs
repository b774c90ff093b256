//! The values that a link has worked out, and what a field makes of them.

use std::sync::Arc;

use super::log::{KEPT, Log};
use crate::{
    engine::{FieldId, Program},
    formula::{Fault, Value, same_text, slug},
    model::{Diagnostic, FieldKind, Link, Location, Member, ValueType},
};

/// What a link has worked out.
#[derive(Clone)]
pub struct Given<'s> {
    pub link: &'s Link,
    pub to: String,
    /// None of them is blank or a list.
    pub values: Vec<Value>,
    /// Where it stands in the source.
    pub at: Location,
}

impl Given<'_> {
    /// The only value, or the text of them all.
    pub fn joined(&self) -> Value {
        match &self.values[..] {
            [only] => only.clone(),
            values => {
                let words: Vec<_> = values.iter().map(Value::to_string).collect();
                words.join(self.link.join.as_deref().unwrap_or(", ")).into()
            }
        }
    }

    /// What the field is to store, with what an earlier link gave it; and what it cannot take, each with the cause.
    pub fn accepted(
        &self,
        program: &Program,
        field: FieldId,
        earlier: Option<&Value>,
    ) -> (Option<Value>, Vec<(Value, Fault)>) {
        let accept = |value: &Value| {
            let id = known(program, field, &value.to_string());
            program.accept_stored(field, id.map_or_else(|| value.clone(), Value::Text))
        };
        if program[field].is_multiple() {
            let (mut ids, mut refused) = (earlier.map_or_else(Vec::new, |ids| ids.items().to_vec()), Vec::new());
            for value in &self.values {
                match accept(value) {
                    Ok(new) => ids.extend_from_slice(new.items()),
                    Err(fault) => refused.push((value.clone(), fault)),
                }
            }
            return (program.accept_stored(field, Value::List(ids.into())).ok().filter(Value::truthy), refused);
        }
        let is_text = program[field].kind == FieldKind::Text || program[field].value_type == Some(ValueType::Text);
        let value = match earlier {
            Some(earlier) if is_text || self.link.join.is_some() => {
                Self { values: [std::slice::from_ref(earlier), &self.values].concat(), ..self.clone() }.joined()
            }
            _ => self.joined(),
        };
        let is_joined = is_text || self.link.join.is_some();
        match (accept(&value), earlier.filter(|_| !is_joined)) {
            (Ok(new), Some(earlier)) if new != *earlier => {
                let fault = Fault::new(format!("an earlier link has given it {earlier}, and this one gives {new}"));
                (None, vec![(value, fault)])
            }
            (Ok(new), _) => (Some(new), Vec::new()),
            (Err(fault), _) => (None, vec![(self.joined(), fault)]),
        }
    }

    /// Logs why a value is not used, and returns it as it is kept.
    pub fn refused(&self, value: &Value, fault: &Fault, log: &mut Log) -> Member {
        let cause = format!("{}: {}{KEPT}", self.to, fault.message());
        log.warn(Diagnostic::warning(&self.at, cause).maybe_hint(fault.advice().map(str::to_owned)));
        Member::new(&format!("source.{}", self.to), value.into())
    }
}

/// The id of the library entry, package or option that a word names.
pub fn known(program: &Program, field: FieldId, word: &str) -> Option<Arc<str>> {
    let slugged = || Some(slug(word)).filter(|slugged| !slugged.is_empty());
    let among = |offers: Vec<(&str, &str)>| {
        let slugged = slugged()?;
        let found = offers.iter().find(|(id, _)| same_text(id, word.trim()));
        let found = found.or_else(|| offers.iter().find(|(_, label)| same_text(label, word.trim())));
        found
            .or_else(|| offers.iter().find(|(id, label)| slug(id) == slugged || slug(label) == slugged))
            .map(|it| it.0.into())
    };
    match program[field].kind {
        FieldKind::List => program.find_entry(field, word).map(|entry| entry.id.clone()),
        FieldKind::Package => among(program.packages_for(field).collect()),
        FieldKind::Option => among(program[field].listed_options().collect()),
        _ => None,
    }
}

/// The key under which something is kept, which must not be taken for a field's.
pub fn free_key(path: &str, is_field: impl Fn(&str) -> bool) -> String {
    let head = path.split(['.', '#']).next().unwrap_or_default();
    if is_field(head) || head.is_empty() { format!("source.{path}") } else { path.to_owned() }
}

/// Adds what is kept to an object's members. Values under one key make a list.
pub fn keep(members: &mut Vec<Member>, kept: Vec<Member>) {
    for new in kept {
        match members.iter_mut().find(|old| old.key == new.key) {
            Some(old) if old.value == new.value => {}
            Some(old) => old.value.list_mut().extend_from_slice(new.value.as_list()),
            None => members.push(new),
        }
    }
}

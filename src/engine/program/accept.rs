//! Checking a value that is typed, or read from a file, against the field that is to hold it.

use super::{
    Program, Schema,
    compile::Scope,
    field::{ChoiceSource, Chooser, not_among},
};
use crate::{
    engine::{FieldId, ModProp, Prop},
    formula::{
        Fault, Num, Outcome, Value, did_you_mean,
        loose::{written_bool, written_number},
    },
    model::{FieldKind, Json, Operation, ValueType},
};

impl Schema {
    /// The column under which a row may store a value.
    pub fn stored_column(&self, list: FieldId, id: &str) -> Outcome<FieldId> {
        let column = self.column(list, id).ok_or_else(|| {
            let hint = did_you_mean(id, self.columns(list).into_iter().map(|column| &self[column].id));
            Fault::new(format!("`{}` has no column named `{id}`", self[list].id)).maybe_hint(hint)
        })?;
        self.check_stored(column).map(|()| column)
    }

    /// Refuses a field whose value does not belong among a character's `values`.
    pub fn check_stored(&self, field: FieldId) -> Outcome<()> {
        let (id, kind) = (&self[field].id, self[field].kind);
        match kind {
            _ if kind.is_computed() => Err(Fault::new(format!("`{id}` is computed by its formula"))
                .hint("a value set by hand belongs in `overrides`")),
            FieldKind::Alias => {
                Err(Fault::new(format!("`{id}` is an alias")).hint("give the value to the field it is of"))
            }
            FieldKind::Container | FieldKind::Button => Err(Fault::new(format!("`{id}` holds no value"))),
            _ => Ok(()),
        }
    }

    pub fn accept_json(&self, field: FieldId, json: &Json) -> Outcome {
        let value = json.to_value().ok_or_else(|| Fault::new(format!("`{}` cannot hold an object", self[field].id)))?;
        self.accept(field, value)
    }

    /// The value as the field stores it. Packages and rows are not looked up here.
    pub fn accept(&self, field: FieldId, value: Value) -> Outcome {
        let field = &self[field];
        match (&field.chooser, field.value_type, value.checked()?) {
            (_, _, Value::Blank) => Ok(Value::Blank),
            (Some(chooser), _, value) => chooser.accept(&value),
            (_, _, value @ Value::List(_)) if field.kind != FieldKind::Summary => Err(value.is_not("one value")),
            (_, Some(ValueType::Dice), value) => {
                // Dice stay as typed, since they may name fields: `1d8 + bonus`.
                let (_, faults) = self.compile(&value.to_string(), Scope { list: field.list, ..Scope::default() });
                let blank = value.to_string().trim().is_empty();
                faults.into_iter().next().filter(|_| !blank).map_or(Ok(value.to_string().into()), Err)
            }
            (_, Some(value_type), value) => accept_as(value_type, value),
            (_, None, value) if field.kind == FieldKind::Package => Ok(value.to_string().trim().into()),
            // A third has no JSON number, so it is typed and saved as text.
            (_, None, Value::Text(text))
                if text.contains('/')
                    && let Some(number) = Num::parse(&text) =>
            {
                Ok(number.into())
            }
            (_, None, value) => Ok(value),
        }
    }
}

impl Program {
    /// The same, with a package's name or id checked and made its id.
    pub fn accept_stored(&self, field: FieldId, value: Value) -> Outcome {
        match self.accept(field, value)? {
            Value::Text(word) if self[field].kind == FieldKind::Package && !word.is_empty() => {
                Ok(Value::Text(self.package(field, &word)?.id.clone()))
            }
            value => Ok(value),
        }
    }

    /// The type that a property's values have, if they have one.
    pub fn property_type(&self, prop: Prop) -> Option<ValueType> {
        match prop {
            Prop::Active | Prop::Visible | Prop::Locked | Prop::Over => Some(ValueType::Bool),
            Prop::Label | Prop::Text | Prop::Problem => Some(ValueType::Text),
            Prop::Max | Prop::Min | Prop::Reset => Some(ValueType::Number),
            Prop::Roll => Some(ValueType::Dice),
            Prop::Declared(index) => match self.properties[usize::from(index)].1 {
                Value::Bool(_) => Some(ValueType::Bool),
                Value::Number(_) => Some(ValueType::Number),
                Value::Text(_) => Some(ValueType::Text),
                _ => None,
            },
            Prop::Value | Prop::Base | Prop::Choice => None,
        }
    }

    /// A new base for a property.
    pub fn accept_switch(&self, prop: Prop, value: Value) -> Outcome {
        match (prop, self.property_type(prop), value.checked()?) {
            _ if prop.is_derived() => {
                Err(Fault::new(format!("`.{}` follows from the value, and cannot be set", self.property_name(prop))))
            }
            (_, Some(value_type), value) if !value.is_blank() => accept_as(value_type, value),
            (.., value) => Ok(value),
        }
    }

    /// A new base for a property of the modifiers with some id.
    pub fn accept_for_modifier(&self, prop: ModProp, value: Value) -> Outcome {
        match (prop, value.checked()?) {
            (_, Value::Blank) => Ok(Value::Blank),
            (ModProp::Active, value) => accept_as(ValueType::Bool, value),
            (ModProp::Op, value) => Ok(operation(&value)?.name().into()),
            (ModProp::Type | ModProp::Value, value) => Ok(value),
            (ModProp::Target, _) => Err(Fault::new("a modifier's target cannot be switched")
                .hint("edit the modifier, or aim another at its `.target`")),
        }
    }
}

pub fn operation(value: &Value) -> Outcome<Operation> {
    let (word, names) = (value.to_string(), Operation::ALL.into_iter().map(Operation::name));
    let found = Operation::ALL.into_iter().find(|op| op.name().eq_ignore_ascii_case(word.trim()));
    found.ok_or_else(|| not_among(&word, "operators", names))
}

pub fn accept_as(value_type: ValueType, value: Value) -> Outcome {
    if value_type == ValueType::Text && matches!(value, Value::Text(_)) {
        return Ok(value);
    }
    let text = if let Value::Text(text) = &value { Some(text.trim()) } else { None };
    Ok(match (value_type, text) {
        (ValueType::Text | ValueType::Dice, _) => value.to_string().into(),
        (_, Some("")) => Value::Blank,
        (ValueType::Number, Some(text)) => written_number(text, None)?.into(),
        (ValueType::Integer, Some(text)) => accept_as(value_type, written_number(text, None)?.into())?,
        (ValueType::Number, None) => value.number().map_err(|_| value.is_not("a number"))?.into(),
        (ValueType::Integer, None) => value.integer().map_err(|_| value.is_not("a whole number"))?.into(),
        (ValueType::Date, _) => Value::Date(value.date()?),
        (ValueType::Bool, _) => written_bool(&value.to_string()).ok_or_else(|| value.is_not("true or false"))?.into(),
    })
}

impl Chooser {
    /// The ids of the chosen options: one, or a list of them.
    pub fn accept(&self, value: &Value) -> Outcome {
        if let (Value::Text(id), ChoiceSource::Rows(_), false) = (value, self.from, self.multiple)
            && id.trim().len() == id.len()
        {
            return Ok(value.clone());
        }
        let mut words: Vec<String> = value.items().iter().map(|item| item.to_string().trim().to_owned()).collect();
        if let [only] = &words[..]
            && self.multiple
            && self.find(only).is_none()
        {
            words = only.split(',').map(|word| word.trim().to_owned()).collect();
        }
        let mut ids: Vec<Value> = Vec::new();
        for word in words.iter().filter(|word| !word.is_empty()) {
            let id = match self.from {
                ChoiceSource::Rows(_) | ChoiceSource::Configurations(_) => word.as_str().into(),
                _ => Value::Text(self.require(word)?.id.clone()),
            };
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        match (self.multiple, &ids[..]) {
            (true, _) => Ok(Value::List(ids.into())),
            (false, []) => Ok("".into()),
            (false, [id]) => Ok(id.clone()),
            (false, _) => Err(Fault::new("only one can be chosen here")),
        }
    }
}

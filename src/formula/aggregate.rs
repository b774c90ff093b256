//! Folding many values into one: over rows, over choices, or over the faces of a roll.

use super::{BinaryOp, Function, Outcome, UnaryOp, Value, check_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Sum,
    Count,
    Min,
    Max,
    Any,
    All,
    First,
    Join,
}

impl Aggregate {
    pub const ALL: [Self; 8] =
        [Self::Sum, Self::Count, Self::Min, Self::Max, Self::Any, Self::All, Self::First, Self::Join];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Count => "count",
            Self::Min => "min",
            Self::Max => "max",
            Self::Any => "any",
            Self::All => "all",
            Self::First => "first",
            Self::Join => "join",
        }
    }

    /// Whether each item is asked yes or no, rather than for an amount.
    pub fn tests_items(self) -> bool {
        matches!(self, Self::Count | Self::Any | Self::All)
    }
}

/// An aggregate under way.
pub struct Fold {
    aggregate: Aggregate,
    separator: Value,
    so_far: Option<Value>,
    /// What a join has yet to add to `so_far`. To copy the whole text for each item would take its square.
    tail: String,
}

impl Fold {
    pub fn new(aggregate: Aggregate, separator: Value) -> Self {
        Self { aggregate, separator, so_far: None, tail: String::new() }
    }

    pub fn push(&mut self, item: Value) -> Outcome<()> {
        if let (Aggregate::Join, Some(Value::Text(head))) = (self.aggregate, &self.so_far)
            && !head.is_empty()
            && [&item, &self.separator].into_iter().all(is_plain)
        {
            let words = item.as_words();
            if !words.is_empty() {
                self.tail.extend([self.separator.as_words(), words]);
            }
            return check_text(head.len() + self.tail.len());
        }
        let so_far = self.take();
        let yes_or_no = |item| UnaryOp::Not.apply(UnaryOp::Not.apply(item)?);
        let extreme = |function: Function, item: Value| match &so_far {
            None if item.is_dice() => Ok(item),
            // A blank is 0 only among numbers, and dates may yet follow.
            None | Some(Value::Blank) if item.is_blank() => Ok(item),
            None => function.apply(&[item]),
            Some(best) => function.apply(&[best.clone(), item]),
        };
        self.so_far = Some(match self.aggregate {
            Aggregate::Sum => BinaryOp::Add.apply(so_far.unwrap_or_default(), item)?,
            Aggregate::Count => BinaryOp::Add.apply(so_far.unwrap_or_default(), yes_or_no(item)?)?,
            Aggregate::Min => extreme(Function::Min, item)?,
            Aggregate::Max => extreme(Function::Max, item)?,
            Aggregate::Any => BinaryOp::Or.apply(so_far.unwrap_or(false.into()), item)?,
            Aggregate::All => BinaryOp::And.apply(so_far.unwrap_or(true.into()), item)?,
            Aggregate::First => so_far.unwrap_or(item),
            Aggregate::Join => match so_far.filter(Value::truthy) {
                Some(text) if item.to_string().is_empty() => text,
                Some(text) => BinaryOp::Join.apply(BinaryOp::Join.apply(text, self.separator.clone())?, item)?,
                None => BinaryOp::Join.apply(Value::Blank, item)?,
            },
        });
        Ok(())
    }

    fn take(&mut self) -> Option<Value> {
        match self.so_far.take() {
            Some(head) if !self.tail.is_empty() => Some(format!("{head}{}", std::mem::take(&mut self.tail)).into()),
            so_far => so_far,
        }
    }

    /// Whether further items can no longer change the result, and so are not read.
    pub fn is_settled(&self) -> bool {
        match (self.aggregate, &self.so_far) {
            (Aggregate::First, Some(_)) => true,
            (Aggregate::Any, Some(Value::Bool(found))) => *found,
            (Aggregate::All, Some(Value::Bool(holds))) => !holds,
            _ => false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.so_far.is_none()
    }

    pub fn finish(mut self) -> Value {
        self.take().filter(|value| !value.is_blank()).unwrap_or_else(|| match self.aggregate {
            Aggregate::Sum | Aggregate::Count | Aggregate::Min | Aggregate::Max => 0.into(),
            Aggregate::Any => false.into(),
            Aggregate::All => true.into(),
            Aggregate::First => Value::Blank,
            Aggregate::Join => "".into(),
        })
    }
}

/// Whether joining it only appends its words.
fn is_plain(value: &Value) -> bool {
    match value {
        Value::Dice(dice) => !dice.is_open(),
        value => !value.items().iter().any(|item| matches!(item, Value::Row(_))),
    }
}

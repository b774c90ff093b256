//! What the operators do to values. With dice on either side, they build a larger unrolled formula.

use std::cmp::Ordering;

use jiff::{Span as Period, civil::Date};

use super::{
    Fault, Num, Outcome, Value, check_text,
    dice::{Chance, Dice, Part},
    fold,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Join,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl UnaryOp {
    pub fn precedence(self) -> u8 {
        match self {
            Self::Not => 3,
            Self::Negate => 8,
        }
    }

    pub fn apply(self, value: Value) -> Outcome {
        match (self, value) {
            (Self::Negate, dice @ Value::Dice(_)) => BinaryOp::Subtract.apply(Value::Blank, dice),
            (Self::Negate, value) => Ok((-value.number()?).into()),
            (Self::Not, dice @ Value::Dice(_)) => Dice::of(Chance::Not(dice)),
            (Self::Not, value) => Ok((!value.truthy()).into()),
        }
    }
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Join => "&",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "^",
        }
    }

    /// Higher binds tighter.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Join => 5,
            Self::Add | Self::Subtract => 6,
            Self::Multiply | Self::Divide | Self::Remainder => 7,
            Self::Power => 9,
            _ => 4,
        }
    }

    pub fn is_comparison(self) -> bool {
        self.precedence() == Self::Equal.precedence()
    }

    /// Whether it yields true or false.
    pub fn is_test(self) -> bool {
        self.precedence() <= Self::Equal.precedence()
    }

    /// Whether a comparison holds between two values that are no dice.
    pub fn holds_between(self, left: &Value, right: &Value) -> Outcome<bool> {
        Ok(match self {
            Self::Equal => equal(left, right),
            Self::NotEqual => !equal(left, right),
            _ => self.holds(compare(left, right)?),
        })
    }

    /// What it makes of two numbers, if it is arithmetic.
    #[inline]
    pub fn calculate(self, left: Num, right: Num) -> Option<Outcome<Num>> {
        Some(match self {
            Self::Add => (left + right).finite(),
            Self::Subtract => (left - right).finite(),
            Self::Multiply => (left * right).finite(),
            Self::Divide => left.divide(right),
            Self::Remainder => left.remainder(right),
            Self::Power => left.power(right),
            _ => return None,
        })
    }

    /// Whether a comparison holds between two things in this order.
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            _ => false,
        }
    }

    /// The result, if the left side settles it and the right side need not be read.
    #[inline]
    pub fn settled_by(self, left: &Value) -> Option<Value> {
        match (self, left) {
            (_, Value::Dice(_)) => None,
            (Self::And, left) if !left.truthy() => Some(false.into()),
            (Self::Or, left) if left.truthy() => Some(true.into()),
            _ => None,
        }
    }

    #[inline]
    pub fn apply(self, left: Value, right: Value) -> Outcome {
        if let (Value::Number(a), Value::Number(b)) = (&left, &right)
            && let Some(number) = self.calculate(*a, *b)
        {
            return number.map(Value::from);
        }
        self.apply_to_any(left, right)
    }

    fn apply_to_any(self, left: Value, right: Value) -> Outcome {
        if left.is_dice() || right.is_dice() {
            return self.unrolled(left, right);
        }
        let number = match self {
            Self::Or => return Ok((left.truthy() || right.truthy()).into()),
            Self::And => return Ok((left.truthy() && right.truthy()).into()),
            Self::Equal | Self::NotEqual | Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => {
                return self.holds_between(&left, &right).map(Value::from);
            }
            Self::Join => return join(&left, &right),
            Self::Add => match (&left, &right) {
                (Value::Date(date), days) | (days, Value::Date(date)) => return days_later(*date, days.integer()?),
                _ => left.number()? + right.number()?,
            },
            Self::Subtract => match (&left, right.is_blank() || right.number().is_ok()) {
                (Value::Date(date), true) => return days_later(*date, -right.integer()?),
                (Value::Date(date), false) => i64::from((*date - right.date()?).get_days()).into(),
                _ => left.number()? - right.number()?,
            },
            Self::Multiply => left.number()? * right.number()?,
            Self::Divide => left.number()?.divide(right.number()?)?,
            Self::Remainder => left.number()?.remainder(right.number()?)?,
            Self::Power => left.number()?.power(right.number()?)?,
        };
        Ok(number.finite()?.into())
    }

    fn unrolled(self, left: Value, right: Value) -> Outcome {
        let is_dated =
            |side: &Value| matches!(side, Value::Date(_)) || matches!(side, Value::Dice(dice) if dice.is_date());
        match self {
            Self::Add | Self::Subtract if is_dated(&left) || is_dated(&right) => {
                Dice::of(Chance::Binary(self, left, right))
            }
            Self::Add | Self::Subtract => {
                let mut sum = Sum::default();
                sum.push(Self::Add, left)?;
                sum.push(self, right)?;
                sum.finish()
            }
            // Text shows its dice as written: a description such as "deals " & damage is not a roll.
            Self::Join if [&left, &right].iter().all(|side| !matches!(side, Value::Dice(dice) if dice.is_open())) => {
                join(&left, &right)
            }
            Self::Multiply | Self::Divide | Self::Remainder | Self::Power => {
                let operand = |value: Value| if value.is_dice() { Ok(value) } else { value.number().map(Value::from) };
                let (left, right) = (operand(left)?, operand(right)?);
                if right == Value::from(0) && matches!(self, Self::Divide | Self::Remainder) {
                    return self.apply(Value::Blank, right);
                }
                if right == Value::from(1) && self != Self::Remainder {
                    return Ok(left);
                }
                Dice::of(Chance::Binary(self, left, right))
            }
            _ => Dice::of(Chance::Binary(self, left, right)),
        }
    }
}

/// Adds up dice and numbers, gathering the numbers into one constant.
#[derive(Default)]
pub struct Sum {
    parts: Vec<Part>,
    constant: Option<Num>,
}

impl Sum {
    pub fn push(&mut self, op: BinaryOp, value: Value) -> Outcome<()> {
        let negative = op == BinaryOp::Subtract;
        let number = match &value {
            Value::Dice(dice) => match dice.chance() {
                Chance::Sum(parts, constant) => {
                    let signed = |part: &Part| Part { negative: part.negative != negative, ..part.clone() };
                    self.parts.extend(parts.iter().map(signed));
                    *constant
                }
                _ => {
                    self.parts.push(Part { negative, value });
                    Num::ZERO
                }
            },
            value => value.number()?,
        };
        self.constant = Some(self.constant.unwrap_or(Num::ZERO) + if negative { -number } else { number });
        Ok(())
    }

    pub fn finish(self) -> Outcome {
        let constant = self.constant.unwrap_or(Num::ZERO).finite()?;
        match &self.parts[..] {
            [] => Ok(constant.into()),
            [Part { negative: false, value: value @ Value::Dice(dice) }]
                if constant == Num::ZERO && !dice.is_test() =>
            {
                Ok(value.clone())
            }
            _ => Dice::of(Chance::Sum(self.parts, constant)),
        }
    }
}

pub(super) fn join(left: &Value, right: &Value) -> Outcome {
    if let Some(row) = left.items().iter().chain(right.items()).find(|item| matches!(item, Value::Row(_))) {
        return Err(row.is_not("text").hint("name one of its columns, such as `.name`"));
    }
    let text = format!("{left}{right}");
    check_text(text.len()).map(|()| text.into())
}

fn days_later(date: Date, days: i64) -> Outcome {
    let later = Period::new().try_days(days).and_then(|days| date.checked_add(days));
    later.map(Value::Date).map_err(|_| Fault::new("the date is out of range"))
}

pub(super) fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::List(_), _) | (_, Value::List(_)) => {
            let (left, right) = (left.items(), right.items());
            left.len() == right.len() && left.iter().zip(right).all(|(a, b)| equal(a, b))
        }
        (Value::Row(a), Value::Row(b)) => a == b,
        (Value::Text(a), Value::Text(b)) => super::same_text(a, b),
        _ => compare(left, right).is_ok_and(Ordering::is_eq),
    }
}

/// The order of two values. Text compares without regard to case.
pub fn compare(left: &Value, right: &Value) -> Outcome<Ordering> {
    Ok(match (left, right) {
        (Value::Number(a), Value::Number(b)) => a.cmp(b),
        (Value::Text(a), Value::Text(b)) => fold(a).cmp(&fold(b)),
        (Value::Text(_) | Value::Date(_), Value::Blank) => left.truthy().cmp(&false),
        (Value::Blank, Value::Text(_) | Value::Date(_)) => false.cmp(&right.truthy()),
        (Value::Date(_), _) | (_, Value::Date(_)) => left.date()?.cmp(&right.date()?),
        _ => left.number()?.cmp(&right.number()?),
    })
}

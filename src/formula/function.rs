//! Functions that need only the values of their arguments.

use std::{cmp::Ordering, ops::RangeInclusive};

use jiff::{Span as Period, civil::Date};

use super::{
    BinaryOp, Fault, Num, Outcome, Value,
    bar::Bar,
    check_text, compare,
    dice::{self, Chance, Dice, Faces, Term},
    format_value,
    operator::equal,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Floor,
    Ceil,
    Trunc,
    Round,
    Abs,
    Min,
    Max,
    Clamp,
    Sqrt,
    Text,
    Upper,
    Lower,
    Blank,
    Has,
    Date,
    Year,
    Month,
    Day,
    AddMonths,
    Faces,
    DiceTimes,
    Mean,
    Random,
    Bar,
    LoadBar,
}

const MANY: usize = usize::MAX;

/// Each function with how it is written and how many arguments it takes.
const SIGNATURES: [(Function, &str, RangeInclusive<usize>); 25] = [
    (Function::Floor, "floor(x)", 1..=1),
    (Function::Ceil, "ceil(x)", 1..=1),
    (Function::Trunc, "trunc(x)", 1..=1),
    (Function::Round, "round(x, digits)", 1..=2),
    (Function::Abs, "abs(x)", 1..=1),
    (Function::Min, "min(a, b, ...)", 1..=MANY),
    (Function::Max, "max(a, b, ...)", 1..=MANY),
    (Function::Clamp, "clamp(x, low, high)", 3..=3),
    (Function::Sqrt, "sqrt(x)", 1..=1),
    (Function::Text, "text(x, format)", 1..=2),
    (Function::Upper, "upper(text)", 1..=1),
    (Function::Lower, "lower(text)", 1..=1),
    (Function::Blank, "blank(x)", 0..=1),
    (Function::Has, "has(list, name)", 2..=2),
    (Function::Date, "date(year, month, day)", 3..=3),
    (Function::Year, "year(date)", 1..=1),
    (Function::Month, "month(date)", 1..=1),
    (Function::Day, "day(date)", 1..=1),
    (Function::AddMonths, "add_months(date, months)", 2..=2),
    (Function::Faces, "faces(roll)", 1..=1),
    (Function::DiceTimes, "dice_times(dice, factor)", 2..=2),
    (Function::Mean, "mean(dice)", 1..=1),
    (Function::Random, "random(low, high)", 2..=2),
    (Function::Bar, "bar(value, max, width, label)", 2..=4),
    (Function::LoadBar, "load_bar(value, max, width, label)", 2..=4),
];

impl Function {
    pub fn all() -> impl Iterator<Item = Self> {
        SIGNATURES.into_iter().map(|(function, ..)| function)
    }

    pub fn usage(self) -> &'static str {
        SIGNATURES[self as usize].1
    }

    pub fn name(self) -> &'static str {
        self.usage().split('(').next().unwrap_or_default()
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        SIGNATURES[self as usize].2.clone()
    }

    /// Applies the function to as many arguments as [`Self::arity`] allows.
    pub fn apply(self, args: &[Value]) -> Outcome {
        let arg = |index: usize| args.get(index).unwrap_or(&Value::Blank);
        let first = arg(0);
        match (self, first) {
            (Self::Blank, _) if args.is_empty() => return Ok(Value::Blank),
            (Self::Blank, _) => return Ok((first.items().is_empty() || *first == Value::from("")).into()),
            (Self::Mean, _) => return Ok(dice::mean(first)?.into()),
            (Self::Random, _) => return random(first.integer()?, arg(1).integer()?),
            (Self::DiceTimes, _) => return dice::times(first, arg(1).integer()?),
            (Self::Text, Value::Dice(dice)) if !dice.is_open() => return Ok(dice.to_string().into()),
            _ if args.iter().any(Value::is_dice) => return Dice::of(Chance::Call(self, args.to_vec())),
            _ => {}
        }
        Ok(match self {
            Self::Floor => first.number()?.floor().into(),
            Self::Ceil => first.number()?.ceil().into(),
            Self::Trunc => first.number()?.trunc().into(),
            Self::Round => first.number()?.round(arg(1).integer()?).into(),
            Self::Abs => first.number()?.abs().into(),
            Self::Sqrt => first.number()?.sqrt()?.into(),
            Self::Min => extreme(args, Ordering::Less)?,
            Self::Max => extreme(args, Ordering::Greater)?,
            Self::Clamp => {
                let (low, high) = (arg(1).number()?, arg(2).number()?);
                if low > high {
                    return Err(Fault::new(format!("the low bound {low} is above the high bound {high}")));
                }
                first.number()?.clamp(low, high).into()
            }
            Self::Text => {
                let pattern = arg(1).to_string();
                // Each item of a list gets the whole pattern.
                check_text(first.leaves() * pattern.len())?;
                format_value(first, &pattern).into()
            }
            Self::Upper => first.to_string().to_uppercase().into(),
            Self::Lower => first.to_string().to_lowercase().into(),
            Self::Bar => Bar::Supply.draw(first.number()?, arg(1).number()?, arg(2), arg(3))?,
            Self::LoadBar => Bar::Load.draw(first.number()?, arg(1).number()?, arg(2), arg(3))?,
            Self::Has => first.items().iter().any(|item| equal(item, arg(1))).into(),
            Self::Date => date(first.integer()?, arg(1).integer()?, arg(2).integer()?)?,
            Self::Year | Self::Month | Self::Day | Self::AddMonths if first.is_blank() => Value::Blank,
            Self::Year => i64::from(first.date()?.year()).into(),
            Self::Month => i64::from(first.date()?.month()).into(),
            Self::Day => i64::from(first.date()?.day()).into(),
            Self::AddMonths => {
                let (date, months) = (first.date()?, Period::new().try_months(arg(1).integer()?));
                let later = months.and_then(|months| date.checked_add(months));
                Value::Date(later.map_err(|_| Fault::new("the date is out of range"))?)
            }
            // A value without dice has no faces; the others returned above.
            Self::Faces | Self::Blank | Self::Mean | Self::Random | Self::DiceTimes => Value::List([].into()),
        })
    }
}

fn extreme(args: &[Value], wanted: Ordering) -> Outcome {
    let dates = args.iter().any(|arg| matches!(arg, Value::Date(_)));
    let mut best: Option<Value> = None;
    for arg in args {
        // Among dates a blank is no date at all, rather than day zero.
        let value = match arg {
            Value::Blank if dates => continue,
            _ if dates => Value::Date(arg.date()?),
            _ => arg.number()?.into(),
        };
        if best.as_ref().map_or(Ok(wanted), |best| compare(&value, best))? == wanted {
            best = Some(value);
        }
    }
    Ok(best.unwrap_or(Num::ZERO.into()))
}

/// One die with a side for each whole number, so that it has odds like any other.
fn random(low: i64, high: i64) -> Outcome {
    if low > high {
        return Err(Fault::new(format!("the low bound {low} is above the high bound {high}")));
    }
    let sides = Num::from(high) - low.into() + Num::ONE;
    let die = Dice::term(Term::plain(1.into(), Faces::Sides(sides.into())))?;
    BinaryOp::Add.apply(die, (Num::from(low) - Num::ONE).into())
}

fn date(year: i64, month: i64, day: i64) -> Outcome {
    let date = || Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok();
    date().map(Value::Date).ok_or_else(|| Fault::new(format!("there is no date {year}-{month:02}-{day:02}")))
}

//! Writing an unrolled formula as text that reads back the same.

use std::fmt::{self, Display, Formatter, Write};

use super::{Chance, Condition, Dice, End, FaceFold, Faces, Term};
use crate::formula::{Aggregate, BinaryOp, Num, UnaryOp, Value};

const ATOM: u8 = 10;

impl Display for Dice {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.chance() {
            Chance::Term(term) => term.fmt(f),
            Chance::Sum(parts, constant) => {
                let level = BinaryOp::Add.precedence() + 1;
                for (index, part) in parts.iter().enumerate() {
                    let sign = if part.negative { "-" } else { ["", "+"][usize::from(index > 0)] };
                    write!(f, "{sign}{}", Operand(&part.value, level))?;
                }
                match constant.cmp(&Num::ZERO) {
                    std::cmp::Ordering::Equal => Ok(()),
                    std::cmp::Ordering::Less => f.write_str(&constant.exact_text()),
                    std::cmp::Ordering::Greater => write!(f, "+{}", constant.exact_text()),
                }
            }
            Chance::Not(value) => write!(f, "not {}", Operand(value, UnaryOp::Not.precedence())),
            Chance::Binary(op, left, right) => {
                let level = op.precedence();
                let gap = if level < BinaryOp::Add.precedence() { " " } else { "" };
                let left = Operand(left, level + u8::from(op.is_comparison() || *op == BinaryOp::Power));
                write!(f, "{left}{gap}{}{gap}{}", op.symbol(), Operand(right, level + 1))
            }
            Chance::Call(function, args) => call(f, function.name(), None, args),
            Chance::If(test, then, otherwise) => call(f, "if", None, [test, then, otherwise]),
            Chance::Lookup(table, key, default) => {
                call(f, "lookup", Some(&table.name), [key].into_iter().chain(default))
            }
            Chance::Label(value, label) => write!(f, "{}[{label}]", Operand(value, ATOM)),
            Chance::Let(variable, roll, body) => call(f, "let", Some(&variable.name), [roll, body]),
            Chance::Variable(variable) => f.write_str(&variable.name),
            Chance::Fold(fold) => fold.fmt(f),
        }
    }
}

impl Display for FaceFold {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut args = match self.aggregate {
            Aggregate::First => vec![&self.list, &self.filter, &self.value],
            Aggregate::Join => vec![&self.list, &self.value, &self.separator, &self.filter],
            _ => vec![&self.list, &self.value, &self.filter],
        };
        if self.default.is_none() && self.aggregate != Aggregate::First && self.filter == Value::Bool(true) {
            args.pop();
        }
        call(f, self.aggregate.name(), None, args.into_iter().chain(&self.default))
    }
}

fn call<'a>(
    f: &mut Formatter<'_>,
    name: &str,
    first: Option<&str>,
    args: impl IntoIterator<Item = &'a Value>,
) -> fmt::Result {
    let args = args.into_iter().map(|arg| Operand(arg, 0).to_string());
    write!(f, "{name}({})", first.map(str::to_owned).into_iter().chain(args).collect::<Vec<_>>().join(", "))
}

/// A value, in brackets if it binds more loosely than its place needs.
struct Operand<'a>(&'a Value, u8);

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (text, level) = match self.0 {
            Value::Dice(dice) => {
                let level = match dice.chance() {
                    Chance::Sum(..) => BinaryOp::Add.precedence(),
                    Chance::Not(_) => UnaryOp::Not.precedence(),
                    Chance::Binary(op, ..) => op.precedence(),
                    Chance::Label(..) => ATOM - 1,
                    _ => ATOM,
                };
                (dice.to_string(), level)
            }
            Value::Number(number) => {
                let text = number.exact_text();
                let level = if text.contains(['-', '/']) { BinaryOp::Add.precedence() } else { ATOM };
                (text, level)
            }
            Value::Text(_) | Value::Date(_) => (format!("\"{}\"", self.0.to_string().replace('"', "\"\"")), ATOM),
            Value::Blank => ("blank()".to_owned(), ATOM),
            Value::Error(_) => ("error".to_owned(), ATOM),
            value => (value.to_string(), ATOM),
        };
        if level < self.1 { write!(f, "({text})") } else { f.write_str(&text) }
    }
}

/// A number inside a dice term: digits, or anything else in brackets.
struct Amount<'a>(&'a Value);

impl Display for Amount<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Operand(self.0, if self.0.is_dice() { u8::MAX } else { ATOM }).fmt(f)
    }
}

impl Display for Condition<Value> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let sign = if self.op == BinaryOp::Equal { "" } else { self.op.symbol() };
        write!(f, "{sign}{}", Amount(&self.than))
    }
}

impl Display for Term<Value> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}d", Amount(&self.count))?;
        match &self.faces {
            Faces::Sides(sides) => Amount(sides).fmt(f)?,
            Faces::Fate => f.write_char('F')?,
            Faces::Custom(faces) => {
                write!(f, "{{{}}}", faces.iter().map(i64::to_string).collect::<Vec<_>>().join(","))?
            }
        }
        if let Some(reroll) = &self.reroll {
            f.write_str(if reroll.once { "ro" } else { "r" })?;
            reroll.on.iter().try_for_each(|on| on.fmt(f))?;
        }
        if let Some(explode) = &self.explode {
            f.write_str(if explode.compound { "!!" } else { "!" })?;
            explode.on.iter().try_for_each(|on| on.fmt(f))?;
        }
        self.min.iter().try_for_each(|min| write!(f, "min{}", Amount(min)))?;
        self.max.iter().try_for_each(|max| write!(f, "max{}", Amount(max)))?;
        for select in &self.selects {
            let (verb, end) = (if select.keep { 'k' } else { 'd' }, if select.end == End::Highest { 'h' } else { 'l' });
            write!(f, "{verb}{end}{}", Amount(&select.count))?;
        }
        self.successes.iter().try_for_each(|on| write!(f, "cs{on}"))
    }
}

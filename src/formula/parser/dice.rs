//! Dice terms.
//!
//! ```text
//! faces     = amount | "%" | "F" | "{" integer ("," integer)* "}"
//! modifier  = ("r" | "ro" | "!" | "!!") condition? | ("min" | "max") amount | "cs" condition
//!           | ("kh" | "kl" | "k" | "dh" | "dl") amount? | "d" amount
//! condition = amount | ("<" | "<=" | ">" | ">=" | "=") "-"? amount
//! amount    = digits | "(" formula ")"
//! ```

use super::Parser;
use crate::formula::{
    BinaryOp, Fault, Node, Outcome, Span, Syntax, UnaryOp,
    dice::{Condition, End, Explode, Faces, Reroll, Select, Term},
    is_word_char,
};

/// Longer spellings come before their own beginnings.
const MODIFIERS: [&str; 11] = ["ro", "r", "min", "max", "kh", "kl", "k", "dh", "dl", "d", "cs"];

/// Whether a lower-case word is a dice term, or the start of one, given the letter that follows it.
pub fn reads_as_dice(word: &str, next: Option<char>) -> bool {
    let digits = |c: char| c.is_ascii_digit();
    let Some(rest) = word.trim_start_matches(digits).strip_prefix('d') else { return false };
    let mut rest = match rest.strip_prefix('f') {
        Some(rest) => rest,
        None if rest.is_empty() => return true,
        None if rest.starts_with(digits) => rest.trim_start_matches(digits),
        None => return false,
    };
    // With a count in front, a mistyped modifier deserves a message about dice.
    if word.starts_with(digits) && !word.contains('_') {
        return true;
    }
    while let Some(modifier) = MODIFIERS.into_iter().find(|modifier| rest.starts_with(modifier)) {
        let after = &rest[modifier.len()..];
        rest = after.trim_start_matches(digits);
        let has_number = rest.len() < after.len() || (rest.is_empty() && next.is_some_and(|c| "(<>=".contains(c)));
        if matches!(modifier, "min" | "max" | "d" | "cs") && !has_number {
            return false;
        }
    }
    rest.is_empty()
}

/// Whether a stray word looks like the rest of a dice term that a space cut in two.
pub(super) fn continues_dice(word: &str) -> bool {
    word == "!" || MODIFIERS.contains(&word.to_ascii_lowercase().trim_end_matches(|c: char| c.is_ascii_digit()))
}

impl Parser<'_> {
    /// `word` is the one that comes next.
    pub(super) fn at_dice(&self, word: &str) -> bool {
        word.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['d', 'D'])
            && reads_as_dice(&word.to_ascii_lowercase(), self.rest()[word.len()..].chars().next())
    }

    /// What was just read, or the dice term whose count it is.
    pub(super) fn perhaps_dice(&mut self, start: usize, count: Syntax) -> Outcome<Syntax> {
        if self.rest().starts_with(['d', 'D']) { self.dice(start, Some(count)) } else { Ok(count) }
    }

    pub(super) fn dice(&mut self, start: usize, count: Option<Syntax>) -> Outcome<Syntax> {
        let count = count.unwrap_or_else(|| self.literal(1));
        self.eat("d");
        let mut term = Term::plain(count, self.faces()?);
        while self.dice_modifier(&mut term)? {}
        if self.rest().starts_with(|c| is_word_char(c) || c == '.') {
            return Err(self.foreign_spelling());
        }
        Ok(self.since(start, Node::Dice(Box::new(term))))
    }

    fn faces(&mut self) -> Outcome<Faces<Syntax>> {
        if self.eat("%") {
            return Ok(Faces::Sides(self.literal(100)));
        }
        if self.eat("f") {
            return Ok(Faces::Fate);
        }
        if !self.eat("{") {
            return Ok(Faces::Sides(self.needed_amount("d", "the number of sides: d6")?));
        }
        let mut faces = Vec::new();
        loop {
            let start = self.at;
            let face = self.take_while(|c| c != ',' && c != '}').trim();
            let fault = || Fault::new("each face must be a whole number").hint("write d{1,1,2,3}");
            faces.push(face.parse::<i32>().map_err(|_| fault().at(Span::new(start, self.at)))?.into());
            if self.eat("}") {
                return Ok(Faces::Custom(faces.into()));
            }
            if !self.eat(",") {
                return Err(self.unexpected("`}`"));
            }
        }
    }

    /// Reads one modifier into the term, or says that there is none.
    fn dice_modifier(&mut self, term: &mut Term<Syntax>) -> Outcome<bool> {
        let start = self.at;
        if self.rest().starts_with("!!=") {
            let fault = Fault::new("`!!=` is neither an explosion nor a comparison");
            return Err(fault.hint("to explode on exactly 5, write `!!5`").at(Span::new(start, start + 3)));
        }
        if self.rest().starts_with("!=") {
            return Ok(false);
        }
        let Some(name) = ["!!", "!"].into_iter().chain(MODIFIERS).find(|name| self.eat(name)) else {
            return Ok(false);
        };
        let (what, repeated) = match name {
            "!" | "!!" => {
                let explode = Explode { compound: name == "!!", on: self.condition()? };
                ("explosion", term.explode.replace(explode).is_some())
            }
            "r" | "ro" => {
                let reroll = Reroll { once: name == "ro", on: self.condition()? };
                ("reroll", term.reroll.replace(reroll).is_some())
            }
            "min" => ("`min`", term.min.replace(self.needed_amount(name, "a number: 2d6min2")?).is_some()),
            "max" => ("`max`", term.max.replace(self.needed_amount(name, "a number: 2d6max5")?).is_some()),
            "cs" => {
                let condition = self.condition()?.ok_or_else(|| self.lacks(name, "a condition: 10d10cs>=8"))?;
                ("`cs`", term.successes.replace(condition).is_some())
            }
            _ => {
                let count = match self.amount()? {
                    None if name == "d" => return Err(self.lacks(name, "how many dice to drop: 4d6d1")),
                    count => count.unwrap_or_else(|| self.literal(1)),
                };
                let end = if matches!(name, "k" | "kh" | "dh") { End::Highest } else { End::Lowest };
                term.selects.push(Select { keep: name.starts_with('k'), end, count });
                return Ok(true);
            }
        };
        if repeated {
            let hint = match what {
                "reroll" => "`r` already repeats; for several faces write one condition: r<=2",
                _ => "keep one of them",
            };
            return Err(Fault::new(format!("a second {what} on one dice term"))
                .hint(hint)
                .at(Span::new(start, self.at)));
        }
        Ok(true)
    }

    fn condition(&mut self) -> Outcome<Option<Condition<Syntax>>> {
        use BinaryOp::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
        let signs = [("<=", LessOrEqual), (">=", GreaterOrEqual), ("<", Less), (">", Greater), ("=", Equal)];
        let Some((sign, op)) = signs.into_iter().find(|(sign, _)| self.eat(sign)) else {
            return Ok(self.amount()?.map(|than| Condition { op: Equal, than }));
        };
        let start = self.at;
        let negative = self.eat("-");
        let than = self.needed_amount(sign, "a number that touches it")?;
        let than = if negative { self.since(start, Node::Unary(UnaryOp::Negate, Box::new(than))) } else { than };
        Ok(Some(Condition { op, than }))
    }

    fn amount(&mut self) -> Outcome<Option<Syntax>> {
        if self.rest().starts_with('(') { self.group().map(Some) } else { self.digits() }
    }

    fn needed_amount(&mut self, after: &str, what: &str) -> Outcome<Syntax> {
        self.amount()?.ok_or_else(|| self.lacks(after, what))
    }

    pub(super) fn digits(&mut self) -> Outcome<Option<Syntax>> {
        let start = self.at;
        let digits = self.take_while(|c| c.is_ascii_digit());
        if digits.is_empty() {
            return Ok(None);
        }
        let too_large = |_| Fault::new("the number is too large").at(Span::new(start, self.at));
        let whole: i64 = digits.parse().map_err(too_large)?;
        Ok(Some(self.since(start, Node::Literal(whole.into()))))
    }

    fn literal(&self, whole: i64) -> Syntax {
        self.since(self.at, Node::Literal(whole.into()))
    }

    fn lacks(&self, after: &str, what: &str) -> Fault {
        Fault::new(format!("`{after}` needs {what}")).at(Span::new(self.at - after.len(), self.at))
    }

    fn foreign_spelling(&self) -> Fault {
        let span = self.next_span();
        let found = &self.text[span.range()];
        let hint = match found.to_ascii_lowercase().trim_end_matches(|c: char| c.is_ascii_digit()) {
            "." => "dice take whole numbers",
            "x" | "e" => "dice explode with `!`",
            "p" | "pl" | "ph" => "dice are dropped with `dl` or `dh`",
            "mi" | "ma" => "write `min` or `max`",
            _ => "the modifiers are r, ro, !, !!, min, max, kh, kl, dh, dl and cs",
        };
        Fault::new(format!("`{found}` is no dice modifier")).hint(hint).at(span)
    }
}

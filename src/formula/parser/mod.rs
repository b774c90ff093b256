//! Text to [`Syntax`].
//!
//! ```text
//! formula  = "="? or
//! or       = and ("or" and)*
//! and      = not ("and" not)*
//! not      = "not" not | compare
//! compare  = join (("==" | "=" | "!=" | "<" | "<=" | ">" | ">=") join)?
//! join     = sum ("&" sum)*
//! sum      = product (("+" | "-") product)*
//! product  = signed (("*" | "/" | "%") signed)*
//! signed   = ("-" | "+") signed | power
//! power    = labelled ("^" signed)?
//! labelled = (dice | number | text | "true" | "false" | "(" or ")" | call | path) ("[" label "]")?
//! call     = word "(" (or ("," or)*)? ")" ("." word)*
//! path     = ("#" | "@")? word ("." word | "[" id "]")*          (no space before "[")
//! dice     = (digits | "(" or ")" | call)? "d" faces modifier*   (no spaces; see dice.rs)
//! ```
//!
//! There is no separate lexer: spaces matter inside dice terms and before `[`.

mod dice;

pub(super) use dice::reads_as_dice;

use super::{BinaryOp, Fault, Node, Num, Outcome, Span, Syntax, UnaryOp, Word, is_word_char, word::KEYWORDS};
use crate::limits::{DEEPEST_FORMULA, LONGEST_FORMULA};

/// Longer spellings come before their own beginnings.
const OPERATORS: [(&str, BinaryOp); 24] = [
    ("or", BinaryOp::Or),
    ("and", BinaryOp::And),
    ("==", BinaryOp::Equal),
    ("=", BinaryOp::Equal),
    ("!=", BinaryOp::NotEqual),
    ("<>", BinaryOp::NotEqual),
    ("≠", BinaryOp::NotEqual),
    ("<=", BinaryOp::LessOrEqual),
    ("≤", BinaryOp::LessOrEqual),
    ("<", BinaryOp::Less),
    (">=", BinaryOp::GreaterOrEqual),
    ("≥", BinaryOp::GreaterOrEqual),
    (">", BinaryOp::Greater),
    ("&", BinaryOp::Join),
    ("+", BinaryOp::Add),
    ("-", BinaryOp::Subtract),
    ("−", BinaryOp::Subtract),
    // Word processors turn a hyphen between spaces into a dash.
    ("–", BinaryOp::Subtract),
    ("*", BinaryOp::Multiply),
    ("×", BinaryOp::Multiply),
    ("/", BinaryOp::Divide),
    ("÷", BinaryOp::Divide),
    ("%", BinaryOp::Remainder),
    ("^", BinaryOp::Power),
];

pub fn parse(text: &str) -> Outcome<Syntax> {
    if text.len() > LONGEST_FORMULA {
        let fault = Fault::new("the formula is longer than a million letters");
        return Err(fault.hint("move parts of it to fields of their own"));
    }
    let mut parser = Parser { text, at: 0, depth: 0 };
    parser.skip_spaces();
    parser.eat("=");
    let syntax = parser.expression(0)?;
    parser.skip_spaces();
    if parser.rest().is_empty() { Ok(syntax) } else { Err(parser.unexpected("an operator")) }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: u32,
}

impl<'a> Parser<'a> {
    /// An expression whose operators all bind at least this tightly.
    fn expression(&mut self, loosest: u8) -> Outcome<Syntax> {
        self.depth += 1;
        if self.depth > DEEPEST_FORMULA {
            let fault = Fault::new("the formula nests too deeply").hint("move a part of it to a field of its own");
            return Err(fault.at(self.next_span()));
        }
        let mut left = self.prefixed()?;
        while let Some((_, first)) = self.peek_operator().filter(|(_, op)| op.precedence() >= loosest) {
            let (level, mut rest) = (first.precedence(), Vec::new());
            let mut span = left.span;
            while let Some((symbol, op)) = self.peek_operator().filter(|(_, op)| op.precedence() == level) {
                if op.is_comparison() && !rest.is_empty() {
                    let fault = Fault::new("comparisons cannot be chained").hint("write `a < b and b < c`");
                    return Err(fault.at(Span::new(self.at, self.at + symbol.len())));
                }
                self.at += symbol.len();
                let right = self.expression(if op == BinaryOp::Power { level } else { level + 1 })?;
                span = span.to(right.span);
                rest.push((op, right));
            }
            left = Syntax { node: Node::Chain(Box::new(left), rest), span };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn peek_operator(&mut self) -> Option<(&'static str, BinaryOp)> {
        self.skip_spaces();
        if matches!(self.rest().bytes().next(), None | Some(b')' | b',')) {
            return None;
        }
        let (rest, word) = (self.rest(), self.peek_word());
        let first = rest.as_bytes()[0].to_ascii_lowercase();
        let mut begun = OPERATORS.iter().filter(|(symbol, _)| symbol.as_bytes()[0] == first);
        begun
            .find(
                |(symbol, _)| {
                    if word.is_empty() { rest.starts_with(symbol) } else { word.eq_ignore_ascii_case(symbol) }
                },
            )
            .copied()
    }

    fn prefixed(&mut self) -> Outcome<Syntax> {
        self.skip_spaces();
        let start = self.at;
        let op = if self.eat("-") || self.eat("−") || self.eat("–") {
            UnaryOp::Negate
        } else if self.eat("+") {
            return self.expression(UnaryOp::Negate.precedence());
        } else if self.rest().starts_with(['n', 'N']) && self.peek_word().eq_ignore_ascii_case("not") && self.eat("not")
        {
            UnaryOp::Not
        } else {
            return self.labelled();
        };
        let operand = self.expression(op.precedence())?;
        let span = Span::new(start, start).to(operand.span);
        Ok(Syntax { node: Node::Unary(op, Box::new(operand)), span })
    }

    fn labelled(&mut self) -> Outcome<Syntax> {
        let start = self.at;
        let atom = self.atom()?;
        self.skip_spaces();
        if !self.rest().starts_with('[') {
            return Ok(atom);
        }
        let label = self.bracketed()?;
        Ok(self.since(start, Node::Label(Box::new(atom), label.text)))
    }

    fn atom(&mut self) -> Outcome<Syntax> {
        let start = self.at;
        let word = self.peek_word();
        let first = self.rest().chars().next();
        if self.at_dice(word) {
            let count = self.digits()?;
            return self.dice(start, count);
        }
        let node = match first {
            Some('(') => {
                let group = self.group()?;
                return self.perhaps_dice(start, group);
            }
            Some(quote @ ('"' | '\'' | '“' | '‘')) => self.quoted(quote)?,
            Some(sign @ ('#' | '@')) => {
                self.at += 1;
                let name = self.word("a name")?.text;
                let node = if sign == '#' { Node::Modifier(name) } else { Node::Tag(name) };
                return self.path(start, self.since(start, node));
            }
            Some('0'..='9' | '.') if word.bytes().all(|b| b.is_ascii_digit()) => {
                let number = self.number()?;
                return self.perhaps_dice(start, number);
            }
            _ if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") => {
                self.at += word.len();
                Node::Literal(word.eq_ignore_ascii_case("true").into())
            }
            _ if KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword)) => {
                return Err(self.unexpected("a value"));
            }
            _ => return self.named(),
        };
        Ok(self.since(start, node))
    }

    fn named(&mut self) -> Outcome<Syntax> {
        let start = self.at;
        let name = self.word("a value")?;
        if !self.rest().trim_start().starts_with('(') {
            return self.path(start, self.since(start, Node::Name(name.text)));
        }
        self.skip_spaces();
        let open = self.at;
        self.at += 1;
        let mut args = Vec::new();
        while !self.rest().trim_start().starts_with(')') {
            args.push(self.expression(0)?);
            if !self.eat(",") {
                break;
            }
        }
        self.close(open)?;
        let call = self.since(start, Node::Call(name, args));
        if self.rest().starts_with('.') { self.path(start, call) } else { self.perhaps_dice(start, call) }
    }

    fn path(&mut self, start: usize, mut syntax: Syntax) -> Outcome<Syntax> {
        for _ in 0..DEEPEST_FORMULA {
            let node = if self.eat(".") {
                Node::Member(Box::new(syntax), self.word("a name after `.`")?)
            } else if self.rest().starts_with('[') && !self.text[..self.at].ends_with(']') {
                Node::Select(Box::new(syntax), self.bracketed()?)
            } else {
                break;
            };
            syntax = self.since(start, node);
        }
        Ok(syntax)
    }

    fn group(&mut self) -> Outcome<Syntax> {
        let open = self.at;
        self.at += 1;
        let inner = self.expression(0)?;
        self.close(open)?;
        Ok(self.since(open, inner.node))
    }

    fn close(&mut self, open: usize) -> Outcome<()> {
        self.skip_spaces();
        match self.eat(")") {
            true => Ok(()),
            false if self.rest().is_empty() => {
                Err(Fault::new("this `(` is never closed").hint("add a `)`").at(Span::new(open, open + 1)))
            }
            false => Err(self.unexpected("an operator or `)`")),
        }
    }

    fn bracketed(&mut self) -> Outcome<Word> {
        let open = self.at;
        let unclosed = || Fault::new("this `[` is never closed").hint("add a `]`").at(Span::new(open, open + 1));
        let close = open + self.rest().find(']').ok_or_else(unclosed)?;
        self.at = close + 1;
        Ok(Word { text: self.text[open + 1..close].trim().to_owned(), span: Span::new(open + 1, close) })
    }

    fn number(&mut self) -> Outcome<Syntax> {
        let start = self.at;
        self.take_while(|c| c.is_ascii_digit() || c == '.');
        let text = &self.text[start..self.at];
        let fault = || Fault::new(format!("`{text}` is not a number")).at(Span::new(start, self.at));
        Ok(self.since(start, Node::Literal(Num::parse(text).ok_or_else(fault)?.into())))
    }

    /// Text in quotes. A quote inside is written twice.
    fn quoted(&mut self, open: char) -> Outcome<Node> {
        let start = self.at;
        let close = match open {
            '“' => "”",
            '‘' => "’",
            '"' => "\"",
            _ => "'",
        };
        self.at += open.len_utf8();
        let mut text = String::new();
        loop {
            text += self.take_while(|c| !close.starts_with(c));
            if !self.eat(close) {
                let fault = Fault::new("this text is never closed").hint(format!("end it with {close}"));
                return Err(fault.at(Span::new(start, self.at)));
            }
            if !self.eat(close) {
                return Ok(Node::Literal(text.into()));
            }
            text += close;
        }
    }

    fn word(&mut self, wanted: &str) -> Outcome<Word> {
        let start = self.at;
        match self.take_while(is_word_char) {
            "" => Err(self.unexpected(wanted)),
            text => Ok(Word { text: text.to_owned(), span: Span::new(start, self.at) }),
        }
    }

    fn unexpected(&self, wanted: &str) -> Fault {
        let span = self.next_span();
        let found = &self.text[span.range()];
        if found.is_empty() {
            let last = self.text.trim_end().char_indices().next_back();
            return match last {
                Some((at, c)) => Fault::new(format!("the formula ends where {wanted} should follow"))
                    .at(Span::new(at, at + c.len_utf8())),
                None => Fault::new("the formula is empty"),
            };
        }
        let after_value = wanted.starts_with("an operator");
        let hint = match found {
            "&" => Some("for both, write `and`"),
            "|" => Some("for either, write `or`"),
            "!" if !after_value => Some("for the opposite, write `not`"),
            "," if after_value => Some("a decimal is written with a point: 1.5"),
            ";" => Some("arguments are separated by commas"),
            "?" => Some("write if(test, then, else)"),
            _ if after_value && dice::continues_dice(found) => Some("a dice term has no spaces: 4d6kh3"),
            _ => None,
        };
        Fault::new(format!("expected {wanted}, found `{found}`")).maybe_hint(hint.map(str::to_owned)).at(span)
    }

    fn next_span(&self) -> Span {
        let letter = self.rest().chars().next().map_or(0, char::len_utf8);
        Span::new(self.at, self.at + self.peek_word().len().max(letter))
    }

    fn since(&self, start: usize, node: Node) -> Syntax {
        Syntax { node, span: Span::new(start, self.at) }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek_word(&self) -> &'a str {
        self.peek_while(is_word_char)
    }

    fn peek_while(&self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let ascii = rest.bytes().take_while(|&byte| byte.is_ascii() && test(byte.into())).count();
        if rest.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
            return &rest[..ascii];
        }
        &rest[..rest[ascii..].find(|c| !test(c)).map_or(rest.len(), |more| ascii + more)]
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let taken = self.peek_while(test);
        self.at += taken.len();
        taken
    }

    #[inline]
    fn skip_spaces(&mut self) {
        if !self.text.as_bytes().get(self.at).is_none_or(u8::is_ascii_graphic) {
            self.take_while(char::is_whitespace);
        }
    }

    /// Steps over the symbol if it comes next, in either case.
    #[inline]
    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().get(..symbol.len()).is_some_and(|next| next.eq_ignore_ascii_case(symbol));
        self.at += if found { symbol.len() } else { 0 };
        found
    }
}

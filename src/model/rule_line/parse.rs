//! Reading a line. Each part keeps its place in the line, so that a fault in a formula can be marked there.

use std::{ops::Range, sync::Arc};

use super::{CLAUSE_WORDS, IS, RuleLine, SIGNS};
use crate::{
    formula::{TokenKind, did_you_mean, is_word_char, tokens},
    model::{Diagnostic, Json, Location, ModifierSpec, Source, Sourced},
};

type Parsed<T> = Result<T, Diagnostic>;

/// What a part of the line is, which decides where it ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Piece {
    Target,
    Formula,
    /// A label, an id or a type. It may stand in double quotes.
    Words,
    /// The same, ended by a comma too.
    Tag,
}

impl Piece {
    /// How much of the text it takes, if that is not in quotes.
    pub(super) fn length(self, text: &str) -> usize {
        let (mut depth, mut end, mut last) = (0_usize, 0, None::<(TokenKind, &str)>);
        for token in tokens(text) {
            let (word, is_apart) = (&text[token.bytes.clone()], token.bytes.start > end);
            let is_over = last.filter(|_| depth == 0).is_some_and(|(kind, before)| match self {
                Self::Target if word == "&" || before == "&" || (before == "=" && end == 1) => false,
                Self::Target if word == "-" && !is_apart => !text.starts_with(['@', '#']),
                Self::Target => is_apart || token.kind == TokenKind::Sign,
                Self::Tag if token.kind == TokenKind::Comma => true,
                _ => is_apart && kind.ends_value() && CLAUSE_WORDS.iter().any(|own| own.eq_ignore_ascii_case(word)),
            });
            match token.kind {
                _ if is_over => break,
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
            (end, last) = (token.bytes.end, Some((token.kind, word)));
        }
        end
    }

    pub(super) fn is_quote(self, letter: char) -> bool {
        letter == '`' || (letter == '"' && matches!(self, Self::Words | Self::Tag))
    }
}

impl RuleLine {
    /// Only the line's own grammar is checked: its formulas are the engine's to judge.
    pub fn parse(line: &str) -> Parsed<Self> {
        Reader { line, source: Arc::new(Source::new("line", line.to_owned())), at: 0 }.line()
    }
}

struct Reader<'a> {
    line: &'a str,
    source: Arc<Source>,
    at: usize,
}

impl<'a> Reader<'a> {
    fn line(&mut self) -> Parsed<RuleLine> {
        let mut spec = ModifierSpec { target: self.piece(Piece::Target, "what it changes")?, ..Default::default() };
        if self.eat(IS) {
            spec.amount = self.formula("a formula")?;
            return match self.rest() {
                "" => Ok(RuleLine::Formula(spec)),
                _ => Err(self.fault("a formula has no type, condition or name").hint("for a modifier, write `=`")),
            };
        }
        if self.eat("-") {
            let amount = self.piece(Piece::Formula, "a value")?;
            spec.amount = Json { at: amount.at.clone(), ..Json::of_formula(&format!("-{}", *amount)) };
        } else {
            let signs = "`+`, `-`, `*`, `=`, `at least`, `at most`, `append`, `remove`, or `is` for a formula";
            let sign = SIGNS.into_iter().find(|(sign, _)| self.eat(sign));
            spec.op = sign.ok_or_else(|| self.fault("an operator must follow").hint(format!("write {signs}")))?.1;
            spec.amount = self.formula("a value")?;
        }
        let mut seen = Vec::new();
        while !self.rest().is_empty() {
            let twice = self.fault("this is said twice");
            let word = CLAUSE_WORDS.into_iter().find(|word| self.eat(word)).ok_or_else(|| self.no_clause())?;
            if seen.contains(&word) {
                return Err(twice);
            }
            seen.push(word);
            self.clause(word, &mut spec)?;
        }
        Ok(RuleLine::Modifier(spec))
    }

    fn clause(&mut self, word: &str, spec: &mut ModifierSpec) -> Parsed<()> {
        match word {
            "as" => spec.stacking_type = Some(self.piece(Piece::Words, "a stacking type")?),
            "when" => spec.when = Some(self.formula("a condition")?),
            "from" => spec.source = Some(self.piece(Piece::Formula, "the field that owns it")?),
            "named" => spec.label = Some(self.piece(Piece::Words, "a label")?.value),
            "id" => spec.id = Some(self.piece(Piece::Words, "an id")?.value),
            "off" => spec.active = Some(false),
            "extra" if self.rest().starts_with('{') => spec.unknown = self.json()?,
            "extra" => return Err(self.fault("a JSON object must follow")),
            "priority" => {
                let number = self.piece(Piece::Formula, "a whole number")?;
                let unfit = |_| Diagnostic::error(&number.at, format!("`{}` is not a whole number", *number));
                spec.priority = number.parse().map_err(unfit)?;
            }
            _ => {
                while spec.tags.is_empty() || self.eat(",") {
                    spec.tags.push(self.piece(Piece::Tag, "a tag")?.value);
                }
            }
        }
        Ok(())
    }

    fn rest(&mut self) -> &'a str {
        let rest = self.line[self.at..].trim_start();
        self.at = self.line.len() - rest.len();
        rest
    }

    fn eat(&mut self, sign: &str) -> bool {
        let found = self.rest().split_at_checked(sign.len()).is_some_and(|(start, after)| {
            start.eq_ignore_ascii_case(sign) && !(sign.ends_with(is_word_char) && after.starts_with(is_word_char))
        });
        self.at += if found { sign.len() } else { 0 };
        found
    }

    fn take(&mut self, length: usize) -> Location {
        self.at += length;
        self.place(self.at - length..self.at)
    }

    fn place(&self, bytes: Range<usize>) -> Location {
        Location::new(&self.source, bytes)
    }

    /// A fault of the word that comes next.
    fn fault(&mut self, cause: impl Into<String>) -> Diagnostic {
        let length = tokens(self.rest()).next().map_or(0, |token| token.bytes.end);
        Diagnostic::error(&self.place(self.at..self.at + length), cause)
    }

    fn no_clause(&mut self) -> Diagnostic {
        let fault = self.fault("");
        let word = fault.at.text().unwrap_or_default();
        Diagnostic::error(&fault.at, format!("`{word}` cannot stand here"))
            .hint(format!("go on with one of `{}`", CLAUSE_WORDS.join("`, `")))
            .maybe_hint(did_you_mean(word, CLAUSE_WORDS))
    }

    fn piece(&mut self, piece: Piece, wanted: &str) -> Parsed<Sourced<String>> {
        let rest = self.rest();
        match rest.chars().next() {
            None => Err(self.fault(format!("the line ends before it gives {wanted}"))),
            Some(quote) if piece.is_quote(quote) => self.quoted(quote),
            Some(_) => {
                let text = &rest[..piece.length(rest)];
                Ok(Sourced { value: text.to_owned(), at: self.take(text.len()) })
            }
        }
    }

    fn quoted(&mut self, quote: char) -> Parsed<Sourced<String>> {
        let (mut value, mut letters) = (String::new(), self.rest().char_indices().skip(1));
        while let Some((at, letter)) = letters.next() {
            match letter {
                _ if letter == quote => return Ok(Sourced { value, at: self.take(at + 1) }),
                '\\' => value.extend(letters.next().map(|(_, letter)| match letter {
                    'n' => '\n',
                    'r' => '\r',
                    letter => letter,
                })),
                _ => value.push(letter),
            }
        }
        Err(self.fault("this quote is never closed"))
    }

    fn formula(&mut self, wanted: &str) -> Parsed<Json> {
        if self.rest().starts_with(['[', '{']) {
            return self.json();
        }
        let text = self.piece(Piece::Formula, wanted)?;
        Ok(Json { at: text.at.clone(), ..Json::of_formula(&text) })
    }

    fn json(&mut self) -> Parsed<Json> {
        let mut values = serde_json::Deserializer::from_str(self.rest()).into_iter::<serde_json::Value>();
        let value = values.next().and_then(Result::ok).ok_or_else(|| self.fault("this is not valid JSON"))?;
        Ok(Json { at: self.take(values.byte_offset()), ..value.into() })
    }
}

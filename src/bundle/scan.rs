//! Tokens straight to [`Json`]. The parser's own tree would take as much memory again.

use std::{hash::BuildHasher, ops::Range, sync::Arc};

use jsonc_parser::{Scanner, ScannerOptions, tokens::Token};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    formula::Num,
    limits::DEEPEST_JSON,
    model::{Diagnostic, Json, JsonKind, Location, Member, Source, Sourced},
};

/// Among so few keys it is cheaper to look for a repeated one than to index them.
const FEW_KEYS: usize = 16;
const RECENT_TEXTS: usize = 256;

pub enum Stumble {
    /// This token cannot stand here.
    Syntax(Location),
    Limit(Diagnostic),
}

type Scanned<T> = Result<T, Stumble>;

/// `None` if there are only comments and spaces.
pub fn scan(source: &Arc<Source>, warnings: &mut Vec<Diagnostic>) -> Scanned<Option<Json>> {
    let (recent, items, members) = (vec![None; RECENT_TEXTS], Vec::new(), Vec::new());
    let mut reader = Reader { source, token: 0..0, warnings, recent, items, members };
    let json = reader.next()?.map(|first| reader.value(first, 0)).transpose()?;
    if reader.next()?.is_none() { Ok(json) } else { Err(reader.stumble()) }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    /// The bytes of the last token.
    token: Range<usize>,
    warnings: &'a mut Vec<Diagnostic>,
    /// By hash. Keys and words come again and again, and share one copy.
    recent: Vec<Option<Arc<str>>>,
    /// Those of all the lists and objects that are open, so that each gets just the room that it needs.
    items: Vec<Json>,
    members: Vec<Member>,
}

impl<'a> Reader<'a> {
    /// Signs and plain strings, which are most of any file, need no scanner.
    #[inline(always)]
    fn next(&mut self) -> Scanned<Option<Token<'a>>> {
        let text: &'a str = &self.source.text;
        let is_space = |byte: &&u8| matches!(byte, b' ' | b'\n' | b'\r' | b'\t');
        let start = self.token.end + text.as_bytes()[self.token.end..].iter().take_while(is_space).count();
        let is_special = |byte: &u8| matches!(byte, b'"' | b'\\' | ..b' ');
        let (token, length) = match &text.as_bytes()[start..] {
            [b'{', ..] => (Token::OpenBrace, 1),
            [b'}', ..] => (Token::CloseBrace, 1),
            [b'[', ..] => (Token::OpenBracket, 1),
            [b']', ..] => (Token::CloseBracket, 1),
            [b',', ..] => (Token::Comma, 1),
            [b':', ..] => (Token::Colon, 1),
            [b'"', rest @ ..] if let Some(end) = rest.iter().position(is_special).filter(|end| rest[*end] == b'"') => {
                (Token::String(text[start + 1..][..end].into()), end + 2)
            }
            _ => return self.scan_from(start),
        };
        self.token = start..start + length;
        Ok(Some(token))
    }

    fn scan_from(&mut self, start: usize) -> Scanned<Option<Token<'a>>> {
        let options =
            ScannerOptions { allow_hexadecimal_numbers: false, allow_non_finite_numbers: false, ..Default::default() };
        let source: &'a Source = self.source;
        let mut scanner = Scanner::new(&source.text[start..], &options);
        loop {
            let token = scanner.scan();
            self.token = start + scanner.token_start()..start + scanner.token_end();
            if !matches!(token, Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_)))) {
                return token.map_err(|_| self.stumble());
            }
        }
    }

    #[inline(always)]
    fn needed(&mut self) -> Scanned<Token<'a>> {
        self.next()?.ok_or_else(|| self.stumble())
    }

    fn since(&self, start: usize) -> Location {
        Location::new(self.source, start..self.token.end)
    }

    fn here(&self) -> Location {
        self.since(self.token.start)
    }

    fn stumble(&self) -> Stumble {
        Stumble::Syntax(self.here())
    }

    fn text(&mut self, text: &str) -> Arc<str> {
        match &mut self.recent[FxBuildHasher.hash_one(text) as usize % RECENT_TEXTS] {
            Some(known) if **known == *text => known.clone(),
            other => other.insert(text.into()).clone(),
        }
    }

    fn value(&mut self, first: Token<'a>, depth: usize) -> Scanned<Json> {
        let (start, refuse) = (self.token.start, |cause| Stumble::Limit(Diagnostic::error(&self.here(), cause)));
        let kind = match first {
            _ if depth > DEEPEST_JSON => {
                return Err(refuse(format!("the JSON nests more than {DEEPEST_JSON} levels deep")));
            }
            Token::Null => JsonKind::Null,
            Token::Boolean(yes) => JsonKind::Bool(yes),
            Token::Number(digits) => {
                JsonKind::Number(Num::parse(digits).ok_or_else(|| refuse("the number is too large".to_owned()))?)
            }
            Token::String(text) => JsonKind::Text(self.text(&text)),
            Token::OpenBracket => JsonKind::Array(self.list(depth)?.into()),
            Token::OpenBrace => JsonKind::Object(self.object(depth)?.into()),
            _ => return Err(self.stumble()),
        };
        Ok(Json { kind, at: self.since(start) })
    }

    /// Reads what stands between commas, up to the closing bracket. A comma may follow the last.
    fn each(&mut self, close: Token<'a>, mut read: impl FnMut(&mut Self, Token<'a>) -> Scanned<()>) -> Scanned<()> {
        loop {
            match self.needed()? {
                token if token == close => return Ok(()),
                token => read(self, token)?,
            }
            match self.needed()? {
                Token::Comma => {}
                token => return if token == close { Ok(()) } else { Err(self.stumble()) },
            }
        }
    }

    fn list(&mut self, depth: usize) -> Scanned<Vec<Json>> {
        let start = self.items.len();
        self.each(Token::CloseBracket, |reader, first| {
            reader.value(first, depth + 1).map(|item| reader.items.push(item))
        })?;
        Ok(self.items.drain(start..).collect())
    }

    fn object(&mut self, depth: usize) -> Scanned<Vec<Member>> {
        let (start, mut places) = (self.members.len(), FxHashMap::default());
        self.each(Token::CloseBrace, |reader, first| {
            let member = reader.member(first, depth)?;
            let known = &mut reader.members[start..];
            let earlier = if known.len() <= FEW_KEYS {
                known.iter().position(|other| other.key == member.key)
            } else {
                places.extend(known.iter().enumerate().skip(places.len()).map(|(at, it)| (it.key.value.clone(), at)));
                places.get(&member.key.value).copied()
            };
            if let Some(earlier) = earlier {
                let cause = format!("the key `{}` is written twice, and the last one counts", *member.key);
                reader.warnings.push(Diagnostic::warning(&member.key.at, cause).hint("remove one of them"));
                known[earlier] = member;
            } else {
                reader.members.push(member);
            }
            Ok(())
        })?;
        Ok(self.members.drain(start..).collect())
    }

    fn member(&mut self, key: Token<'a>, depth: usize) -> Scanned<Member> {
        let (Token::String(_) | Token::Word(_) | Token::Number(_) | Token::Boolean(_) | Token::Null) = key else {
            return Err(self.stumble());
        };
        let key = Sourced { value: self.text(key.as_str()), at: self.here() };
        let Token::Colon = self.needed()? else { return Err(self.stumble()) };
        let first = self.needed()?;
        Ok(Member { key, value: self.value(first, depth + 1)? })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const PIECES: &[&str] = &[
        "{", "}", "[", "]", ",", ":", "1", "'a'", "a", "null", "/* */", "{a: 1", "[2,", "b: ", "'", "\"", "\"é\"",
        "\"\\\"\"", "\t", "\u{feff}",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn it_takes_just_what_the_parser_takes(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..7), joint in " ?") {
            let source = Arc::new(Source::new("", pieces.join(&joint)));
            let parsed = jsonc_parser::parse_to_ast(&source.text, &Default::default(), &crate::bundle::parse::options());
            prop_assert_eq!(scan(&source, &mut Vec::new()).is_ok(), parsed.is_ok());
        }
    }

    #[test]
    fn a_key_that_is_written_twice_is_found_among_many() {
        let members: Vec<_> = (0..40).chain([3, 30]).enumerate().map(|(at, key)| format!("k{key}: {at}")).collect();
        let (source, mut warnings) = (Arc::new(Source::new("", format!("{{{}}}", members.join(",")))), Vec::new());
        let Ok(Some(json)) = scan(&source, &mut warnings) else { panic!("it is JSON") };
        assert_eq!((json.members().len(), warnings.len()), (40, 2));
        assert_eq!(["k3", "k30"].map(|key| json.get(key).unwrap().to_string()), ["40", "41"]);
    }
}

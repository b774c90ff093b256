//! The template's codes, which `fill` puts into a text.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Builder, Formula, Scope};
use crate::model::{CodeSpec, Diagnostic};

/// By the code as it is typed, without its `%` and braces. Case counts.
#[derive(Debug, Default)]
pub struct Codes(FxHashMap<Box<str>, Arc<Formula>>);

impl Codes {
    /// The code that a text starts with, as `x` or `{name}`, and the rest of the text.
    pub fn leading<'t>(&self, text: &'t str) -> Option<(&Formula, &'t str)> {
        let (code, rest) = match text.strip_prefix('{') {
            Some(inside) => {
                let (code, rest) = inside.split_at(inside.find(['{', '}'])?);
                (code, rest.strip_prefix('}')?)
            }
            None => text.split_at(text.chars().next()?.len_utf8()),
        };
        Some((self.0.get(code)?, rest))
    }
}

impl Builder<'_> {
    pub(super) fn codes(&mut self, specs: &[CodeSpec]) -> Codes {
        let mut codes = Codes::default();
        for CodeSpec { code: written, value, .. } in specs {
            let formula = Arc::new(self.formula(value, Scope::default(), || format!("the code {}", written.value)));
            if written.trim().is_empty() || written.contains(['%', '{', '}']) {
                let error = Diagnostic::error(&written.at, format!("`{}` cannot be a code", written.value));
                self.problems.push(error.hint("write a letter or a word, without `%` and braces"));
                continue;
            }
            for code in written.split_whitespace() {
                if codes.0.insert(code.into(), formula.clone()).is_some() {
                    let cause = format!("the code `{code}` is given twice, and the last one counts");
                    self.problems.push(Diagnostic::warning(&written.at, cause).hint("to change a code, use its id"));
                }
            }
        }
        codes
    }
}

//! `fill`: a text with its codes worked out.

use super::{Eval, Flow, formula::Frame};
use crate::{
    engine::program::Expr,
    formula::{Fault, LONGEST_TEXT},
};

impl Eval<'_> {
    /// Only the codes in the text are read, and what they come to is not searched for more.
    pub(super) fn fill_codes(&mut self, text: &Expr, frame: &mut Frame) -> Flow {
        if frame.is_code {
            return Err(Fault::new("a code cannot use `fill`").hint("let it read a summary field that does").into());
        }
        let (program, text) = (self.program, self.eval(text, frame)?);
        let text = self.format(&text, "")?;
        let (mut filled, mut rest) = (String::new(), text.as_str());
        while let Some((before, after)) = rest.split_once('%') {
            filled += before;
            rest = match program.codes.leading(after) {
                Some((formula, rest)) => {
                    let value = self.formula(formula, &mut Frame::of_code())?;
                    filled += &self.format(&value, "")?;
                    rest
                }
                None => {
                    filled.push('%');
                    after
                }
            };
            if filled.len() + rest.len() > LONGEST_TEXT {
                return Err(Fault::new("the text is too long").into());
            }
        }
        Ok((filled + rest).into())
    }
}

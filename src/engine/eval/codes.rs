//! `fill`: a text with its codes worked out.

use super::{Eval, Flow, formula::Frame};
use crate::{
    engine::program::Expr,
    formula::{Fault, check_text},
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
                    let mut inner = Frame::of_code();
                    inner.effort = frame.effort;
                    let value = self.formula(formula, &mut inner)?;
                    frame.effort = inner.effort;
                    filled += &self.format(&value, "")?;
                    rest
                }
                None => {
                    filled.push('%');
                    after
                }
            };
            check_text(filled.len() + rest.len())?;
        }
        Ok(frame.effort.built((filled + rest).into())?)
    }
}

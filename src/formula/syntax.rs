//! A parsed formula, before its names mean anything.

use super::{BinaryOp, Span, UnaryOp, Value, dice::Term};

#[derive(Clone, Debug)]
pub struct Syntax {
    pub node: Node,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Node {
    Literal(Value),
    Name(String),
    /// `#ring_ac`
    Modifier(String),
    /// `@magic`
    Tag(String),
    /// `hp.max`
    Member(Box<Syntax>, Word),
    /// `gear[ring]`
    Select(Box<Syntax>, Word),
    Call(Word, Vec<Syntax>),
    Unary(UnaryOp, Box<Syntax>),
    /// Operators of one precedence, left to right. Flat, so that a long sum is not a deep tree.
    Chain(Box<Syntax>, Vec<(BinaryOp, Syntax)>),
    Dice(Box<Term<Syntax>>),
    /// `2d6[fire]`
    Label(Box<Syntax>, String),
}

impl Syntax {
    /// Whether this name stands anywhere in it.
    pub fn names(&self, word: &str) -> bool {
        self.any(&mut |node| matches!(node, Node::Name(name) if name.eq_ignore_ascii_case(word)))
    }

    /// Whether this holds for any node of it.
    pub fn any(&self, holds: &mut impl FnMut(&Node) -> bool) -> bool {
        if holds(&self.node) {
            return true;
        }
        let mut any = |inner: &Self| inner.any(holds);
        match &self.node {
            Node::Name(_) | Node::Literal(_) | Node::Modifier(_) | Node::Tag(_) => false,
            Node::Member(inner, _) | Node::Select(inner, _) | Node::Unary(_, inner) | Node::Label(inner, _) => {
                any(inner)
            }
            Node::Call(_, args) => args.iter().any(any),
            Node::Chain(first, rest) => any(first) || rest.iter().any(|(_, next)| any(next)),
            Node::Dice(term) => term.numbers().any(any),
        }
    }

    /// Whether it is dice and numbers alone, such as `2d6+3`.
    pub fn is_bare_dice(&self) -> bool {
        let is_number = |syntax: &Self| matches!(syntax.node, Node::Literal(Value::Number(_)));
        match &self.node {
            Node::Dice(term) => term.numbers().all(is_number),
            Node::Label(inner, _) | Node::Unary(UnaryOp::Negate, inner) => inner.is_bare_dice(),
            Node::Chain(first, rest) => {
                let parts = || [&**first].into_iter().chain(rest.iter().map(|(_, part)| part));
                parts().all(|part| is_number(part) || part.is_bare_dice()) && !parts().all(is_number)
            }
            _ => false,
        }
    }
}

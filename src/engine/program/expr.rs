//! A compiled formula: every name is resolved to a field, a column or a slot.

use std::sync::Arc;

use super::path::Target;
use crate::{
    engine::{FieldId, ModProp, Name, Prop},
    formula::{Aggregate, BinaryOp, Fault, Function, Span, Table, UnaryOp, Value, dice::Term},
};

#[derive(Debug)]
pub struct Formula {
    pub text: Arc<str>,
    pub expr: Expr,
}

impl Formula {
    pub fn constant(value: Value) -> Self {
        Self { text: value.to_string().into(), expr: Expr { op: Op::Constant(value), span: Span::default() } }
    }

    pub fn as_constant(&self) -> Option<&Value> {
        self.expr.as_constant()
    }
}

#[derive(Debug)]
pub struct Expr {
    pub op: Op,
    pub span: Span,
}

impl Expr {
    /// Dice are none, though they may be built once and for all.
    pub fn as_constant(&self) -> Option<&Value> {
        if let Op::Constant(value) = &self.op { Some(value).filter(|value| !value.is_dice()) } else { None }
    }
}

/// A field, or a column of the row that an expression yields.
#[derive(Debug)]
pub struct CellRef {
    pub field: FieldId,
    pub row: Option<Box<Expr>>,
}

/// A plain tag is quicker to read than one hidden in a field. The small fields come first, to stand beside it.
#[derive(Debug)]
#[repr(u8)]
pub enum Op {
    Constant(Value),
    /// What could not be compiled. It is an error only if it is reached.
    Fail(Fault),
    Local(usize),
    Read(CellRef, Prop),
    /// A property of the cell that the modifier is being worked out for.
    TargetProp(Prop),
    /// A column of the targeted row, when its list is not known beforehand.
    TargetColumn(Name),
    /// A property of each field whose id the expression yields.
    FieldsProp(Box<Expr>, Prop),
    Modifier(Name, ModProp),
    /// What is picked in a choice of the given holder, or of the formula's own.
    Choice {
        ids: bool,
        holder: Option<CellRef>,
        choice: Name,
    },
    This,
    TargetRow,
    Row(FieldId, Name),
    Rows(FieldId),
    Related(Relation, Box<Expr>),
    HasRow(Box<[Expr; 2]>),
    Tagged(Box<[Expr; 2]>),
    List(Vec<Expr>),
    /// The second expression for each item of the first.
    Map(Box<[Expr; 2]>),
    Fold(Box<FoldExpr>),
    Unary(UnaryOp, Box<Expr>),
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    Call(Function, Vec<Expr>),
    If(Box<[Expr; 3]>),
    Let(Arc<str>, Box<[Expr; 2]>),
    Lookup(Arc<Table>, Box<Expr>, Option<Box<Expr>>),
    /// A text with the template's codes filled in.
    Fill(Box<Expr>),
    ByType(TypeQuery, Prop, CellRef, Box<[Expr]>),
    Dice(Box<Term<Expr>>),
    /// Dice that the template has named, as it wrote them.
    NamedDice(Value),
    Label(Box<Expr>, Arc<str>),
    /// A field of the actor that the expression yields, and perhaps a property of it. Last is that field on this sheet.
    Abroad(Box<Expr>, Name, Option<Name>, Option<FieldId>),
    Survey(Survey, Vec<Expr>),
}

/// A function of the actors and their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Survey {
    Me,
    Actors,
    Allies,
    Enemies,
    Nearest,
    Point,
    Distance,
    Toward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Parent,
    Children,
    /// The row that a derived row follows.
    Source,
    Id,
    /// Those of a list of rows that stand in no other row.
    Roots,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeQuery {
    Without,
    Bonus,
}

#[derive(Debug)]
pub struct FoldExpr {
    pub aggregate: Aggregate,
    pub list: Expr,
    pub value: Expr,
    pub filter: Option<Expr>,
    pub separator: Option<Expr>,
    pub default: Option<Expr>,
}

/// A modifier's target. Whatever it may come to is known without evaluating anything.
#[derive(Debug)]
pub enum Aiming {
    Fixed(Vec<Target>),
    /// The targets of each id that the expression yields.
    Chosen(Expr, Vec<(Name, Vec<Target>)>),
    /// One cell of each row that the expression yields.
    Rows(Expr, FieldId, Prop),
    If(Expr, Box<[Aiming; 2]>),
}

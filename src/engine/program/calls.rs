//! Compiling calls, above all those whose arguments are not simply worked out first.

use std::ops::RangeInclusive;

use super::{
    compile::{Compiler, Local, Meaning, Shape},
    expr::{Expr, FoldExpr, Op, Relation, TypeQuery},
};
use crate::{
    engine::{Name, Prop},
    formula::{Aggregate, BinaryOp, Fault, Function, Node, Outcome, Span, Syntax, Word, did_you_mean, fold},
};

const FORMS: [(&str, RangeInclusive<usize>); 26] = [
    ("if(test, then, else)", 2..=3),
    ("let(name, value, formula)", 3..=3),
    ("lookup(table, key, default)", 2..=3),
    ("fill(text)", 1..=1),
    ("roots(list)", 1..=1),
    ("tagged(row, tag)", 2..=2),
    ("without(field, type, ...)", 2..=usize::MAX),
    ("bonus(field, type, ...)", 2..=usize::MAX),
    ("sum(list, value, filter, default)", 1..=4),
    ("count(list, test, filter, default)", 1..=4),
    ("min(list, value, filter, default)", 1..=4),
    ("max(list, value, filter, default)", 1..=4),
    ("any(list, test, filter, default)", 1..=4),
    ("all(list, test, filter, default)", 1..=4),
    ("first(list, test, value, default)", 1..=4),
    ("join(list, value, separator, filter)", 1..=4),
    ("field(id)", 1..=1),
    ("me()", 0..=0),
    ("actors()", 0..=0),
    ("allies()", 0..=0),
    ("enemies()", 0..=0),
    ("nearest(actors)", 1..=1),
    ("of(actor, field)", 2..=2),
    ("point(x, y)", 2..=2),
    ("distance(to, from)", 1..=2),
    ("toward(goal, length)", 2..=2),
];

pub(super) fn usages() -> impl Iterator<Item = &'static str> {
    FORMS.into_iter().map(|(usage, _)| usage)
}

fn name_of(usage: &str) -> &str {
    usage.split('(').next().unwrap_or_default()
}

fn check_arity(usage: &str, arity: &RangeInclusive<usize>, given: usize) -> Outcome<()> {
    if arity.contains(&given) {
        return Ok(());
    }
    let how = if given < *arity.start() { "few" } else { "many" };
    Err(Fault::new(format!("`{}` has too {how} arguments", name_of(usage))).hint(format!("write `{usage}`")))
}

impl Compiler<'_> {
    pub fn call(&mut self, name: &Word, args: &[Syntax], span: Span) -> Outcome<Meaning> {
        let word = fold(&name.text);
        let form = FORMS.iter().find(|(usage, _)| name_of(usage) == word);
        let aggregate = Aggregate::ALL.into_iter().find(|aggregate| aggregate.name() == word);
        let (op, shape) = match (form, aggregate, Function::all().find(|function| function.name() == word)) {
            (Some((usage, _)), Some(aggregate), _) => self.aggregate(aggregate, usage, args, span),
            (Some((usage, arity)), ..) => {
                check_arity(usage, arity, args.len()).map_err(|fault| fault.at(name.span))?;
                if let Some(meaning) = self.about_actors(&word, args, span) {
                    return meaning.map_err(|fault| fault.at(name.span));
                }
                self.form(&word, args, span)
            }
            (.., Some(function)) => self.function(function, args),
            _ if word == "today"
                && let Some(slot) = self.local("today()") =>
            {
                Ok((Op::Local(slot), Shape::Any))
            }
            _ if word == "today" => Err(Fault::new("`today()` is for actions only")
                .hint("a sheet's numbers must not change by themselves; keep the date in a field")),
            _ => {
                let known = FORMS.iter().map(|(usage, _)| name_of(usage)).chain(Function::all().map(|f| f.name()));
                let fault = Fault::new(format!("no function named `{}`", name.text));
                Err(fault.maybe_hint(did_you_mean(&word, known)))
            }
        }
        .map_err(|fault| fault.at(name.span))?;
        Ok(Meaning::Value(Expr { op, span }, shape))
    }

    fn function(&mut self, function: Function, args: &[Syntax]) -> Outcome<(Op, Shape)> {
        check_arity(function.usage(), &function.arity(), args.len())?;
        if function == Function::Has {
            let ((list, shape), item) = (self.shaped(&args[0]), self.expr(&args[1]));
            return Ok(match shape {
                Shape::Row(_) | Shape::Rows(_) => (Op::HasRow([list, item].into()), Shape::Any),
                _ => (Op::Call(function, vec![self.as_ids(list), item]), Shape::Any),
            });
        }
        // A roll that an action has made is a number by now, and its dice are kept beside it.
        if let (Function::Faces, [Syntax { node: Node::Name(roll), .. }]) = (function, args)
            && let Some(slot) = self.local(&format!("faces({roll})")).filter(|&slot| self.local(roll) < Some(slot))
        {
            return Ok((Op::Local(slot), Shape::Values));
        }
        let shape = if function == Function::Faces { Shape::Values } else { Shape::Any };
        Ok((Op::Call(function, self.exprs(args)), shape))
    }

    /// An option reads as its choices' values, but `has` asks for the choices themselves.
    fn as_ids(&self, expr: Expr) -> Expr {
        let op = match expr.op {
            Op::Read(cell, Prop::Value) if self.schema[cell.field].chooser.is_some() => Op::Read(cell, Prop::Choice),
            Op::Read(cell, Prop::Value)
                if self.schema[cell.field].stands_for().is_some_and(|field| self.schema[field].chooses_fields()) =>
            {
                Op::Read(cell, Prop::Choice)
            }
            Op::Choice { holder, choice, .. } => Op::Choice { holder, choice, ids: true },
            op => op,
        };
        Expr { op, ..expr }
    }

    fn as_ids_of(&mut self, syntax: &Syntax) -> Expr {
        let expr = self.expr(syntax);
        self.as_ids(expr)
    }

    fn exprs(&mut self, args: &[Syntax]) -> Vec<Expr> {
        args.iter().map(|arg| self.expr(arg)).collect()
    }

    fn form(&mut self, name: &str, args: &[Syntax], span: Span) -> Outcome<(Op, Shape)> {
        let bare_word = |what: &str| match &args[0].node {
            Node::Name(word) => Ok(word.clone()),
            Node::Literal(text) if name == "lookup" => Ok(text.to_string()),
            _ => Err(Fault::new(format!("`{name}` starts with {what}")).at(args[0].span)),
        };
        Ok(match name {
            "if" => {
                let (test, (then, shape)) = (self.expr(&args[0]), self.shaped(&args[1]));
                let blank = (Expr { op: Op::Constant(Default::default()), span }, shape);
                let (otherwise, other_shape) = args.get(2).map_or(blank, |arg| self.shaped(arg));
                (Op::If([test, then, otherwise].into()), if shape == other_shape { shape } else { Shape::Any })
            }
            "let" => {
                let (word, (value, shape)) = (bare_word("a new name")?, self.shaped(&args[1]));
                let local = Local { name: Name::new(&word), shape, opens_row: false };
                let (body, shape) = self.with_local(local, |this| this.shaped(&args[2]));
                (Op::Let(word.into(), [value, body].into()), shape)
            }
            "lookup" => {
                let (word, tables) = (bare_word("the name of a table")?, &self.schema.tables);
                let table = tables.get(&*fold(&word)).ok_or_else(|| {
                    let hint = did_you_mean(&word, tables.values().map(|table| &table.name));
                    Fault::new(format!("no table named `{word}`")).maybe_hint(hint).at(args[0].span)
                })?;
                let key = self.expr(&args[1]);
                (Op::Lookup(table.clone(), key.into(), args.get(2).map(|arg| self.expr(arg).into())), Shape::Any)
            }
            "roots" => match self.meaning(&args[0]).and_then(|meaning| self.value(meaning, args[0].span))? {
                (rows, shape @ Shape::Rows(_)) => (Op::Related(Relation::Roots, rows.into()), shape),
                _ => return Err(Fault::new("`roots` needs a list").at(args[0].span)),
            },
            "fill" => (Op::Fill(self.expr(&args[0]).into()), Shape::Any),
            "field" => (self.as_ids_of(&args[0]).op, Shape::Field),
            "tagged" => (Op::Tagged([self.expr(&args[0]), self.expr(&args[1])].into()), Shape::Any),
            _ => {
                let meaning = match self.meaning(&args[0])? {
                    Meaning::Cell(cell, None) => self.behind(cell, span)?,
                    meaning => meaning,
                };
                let Meaning::Cell(cell, prop) = meaning else {
                    return Err(Fault::new(format!("`{name}` starts with a field")).at(args[0].span));
                };
                let query = if name == "without" { TypeQuery::Without } else { TypeQuery::Bonus };
                (Op::ByType(query, prop.unwrap_or(Prop::Value), cell, self.exprs(&args[1..]).into()), Shape::Any)
            }
        })
    }

    fn with_local<T>(&mut self, local: Local, work: impl FnOnce(&mut Self) -> T) -> T {
        self.locals.push(local);
        let result = work(self);
        self.locals.pop();
        result
    }

    fn aggregate(&mut self, aggregate: Aggregate, usage: &str, args: &[Syntax], span: Span) -> Outcome<(Op, Shape)> {
        let Some((first, rest)) = args.split_first() else { return Err(check_arity(usage, &(1..=4), 0).unwrap_err()) };
        let only_separator = aggregate == Aggregate::Join && rest.len() == 1;
        let (list, shape, column) = match self.meaning(first)? {
            Meaning::Column(rows, field, prop) if rest.is_empty() || only_separator => {
                (rows, Shape::Any, Some(self.column_of_item(field, prop, first.span)))
            }
            meaning => self.value(meaning, first.span).map(|(list, shape)| (list, shape, None))?,
        };
        let item = shape.item();
        let speaks_of_items = shape == Shape::Values && rest.iter().any(|arg| arg.names("it"));
        let walks_list = item != Shape::Any || rest.is_empty() || only_separator || speaks_of_items;
        if !walks_list {
            return self.of_arguments(aggregate, list, shape, rest);
        }
        check_arity(usage, &(1..=4), args.len())?;

        // Which argument is the value, the filter, the separator and the default.
        let [value, filter, separator, default] = match aggregate {
            Aggregate::First => [Some(1), Some(0), None, Some(2)],
            Aggregate::Join
                if only_separator && (item == Shape::Any || (item == Shape::Actor && !rest[0].names("it"))) =>
            {
                [None, None, Some(0), None]
            }
            Aggregate::Join => [Some(0), Some(2), Some(1), None],
            _ => [Some(0), Some(1), None, Some(2)],
        }
        .map(|index: Option<usize>| rest.get(index?));
        let whole_item = match (aggregate, item) {
            // The old schema of a renaming may lack the column.
            (Aggregate::Join, Shape::Row(list)) if let Some(name) = self.schema.column(list, super::NAME) => {
                self.column_of_item(name, None, span)
            }
            (Aggregate::Count, _) => Expr { op: Op::Constant(true.into()), span },
            (Aggregate::Sum | Aggregate::Min | Aggregate::Max, Shape::Row(_)) if value.is_none() => {
                return Err(Fault::new("which column?").hint(format!("write `{}(list.column)`", aggregate.name())));
            }
            _ => Expr { op: Op::Local(self.locals.len()), span },
        };
        let local = Local { name: Name::new("it"), shape: item, opens_row: true };
        let (value, filter) = self
            .with_local(local, |this| (value.map(|value| this.shaped(value)), filter.map(|filter| this.expr(filter))));
        let (value, shape) = value.unwrap_or((column.unwrap_or(whole_item), item));
        let (separator, default) = (separator.map(|arg| self.expr(arg)), default.map(|arg| self.expr(arg)));
        let fold = FoldExpr { aggregate, list, value, filter, separator, default };
        Ok((Op::Fold(fold.into()), if aggregate == Aggregate::First { shape } else { Shape::Any }))
    }

    /// `max(a, b)` and `sum(a, b, c)`: no list is walked, and the arguments are the items.
    fn of_arguments(
        &mut self,
        aggregate: Aggregate,
        first: Expr,
        shape: Shape,
        rest: &[Syntax],
    ) -> Outcome<(Op, Shape)> {
        let chain = |this: &mut Self, op, first: Expr| {
            Op::Chain(first.into(), rest.iter().map(|arg| (op, this.expr(arg))).collect())
        };
        let op = match aggregate {
            Aggregate::Min | Aggregate::Max => {
                let function = if aggregate == Aggregate::Min { Function::Min } else { Function::Max };
                Op::Call(function, [first].into_iter().chain(self.exprs(rest)).collect())
            }
            _ if shape == Shape::Values => {
                let name = aggregate.name();
                let hint =
                    format!("each value is called `it`; to read other columns, write `{name}(list, value, filter)`");
                return Err(Fault::new("the other arguments say nothing of the list's values").hint(hint));
            }
            Aggregate::Sum => chain(self, BinaryOp::Add, first),
            Aggregate::Any => chain(self, BinaryOp::Or, first),
            Aggregate::All => chain(self, BinaryOp::And, first),
            _ => return Err(Fault::new(format!("`{}` starts with a list", aggregate.name())).at(first.span)),
        };
        Ok((op, Shape::Any))
    }
}

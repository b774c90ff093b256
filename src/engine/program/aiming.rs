//! Compiling a target that is a formula, such as `=pick`, into all that it may come to.

use std::{borrow::Cow, sync::Arc};

use super::{
    Schema,
    compile::{Compiler, Meaning, Scope, TargetScope},
    expr::{Aiming, Expr, Op},
    field::{Aliased, ChoiceSource, Chooser, RowPick},
    path::{Aim, Path, Target},
};
use crate::{
    engine::{Name, Prop},
    formula::{BinaryOp, Fault, Node, Outcome, Syntax, Value, Word, parse, same_text},
    model::FieldKind,
};

impl Schema {
    /// A path, or after `=` a formula that yields one.
    pub(super) fn aiming(&self, text: &str, scope: Scope) -> Outcome<Aiming> {
        if text.trim_start().starts_with('=') {
            return self.computed_aiming(text, scope);
        }
        let targets = Path::parse(text).and_then(|path| self.targets(&path, scope.list));
        let by_label = |fault: Fault| match self.ids().find(|&field| same_text(&self[field].label, text.trim())) {
            Some(field) if fault.advice().is_none() && !same_text(&self[field].id, text.trim()) => {
                fault.hint(format!("that is a label: write `{}`", self.formula_path(field, Prop::Value)))
            }
            _ => fault,
        };
        targets.map(Aiming::Fixed).map_err(|fault| by_label(fault).in_formula(&text.into()))
    }

    pub(super) fn computed_aiming(&self, text: &str, scope: Scope) -> Outcome<Aiming> {
        let mut compiler = Compiler::new(self, scope);
        let aiming = parse(text).and_then(|syntax| compiler.aiming(&syntax, &[]));
        compiler.faults.into_iter().next().map_or(aiming, Err).map_err(|fault| fault.in_formula(&text.into()))
    }

    /// `gear.active` is the list's own property, unless the modifier asks about `target`: then it is each row's.
    pub(super) fn row_by_row<'f>(&self, aiming: &mut Aiming, formulas: impl Iterator<Item = &'f str> + Clone) {
        let Aiming::Fixed(targets) = aiming else { return };
        for target in targets.iter_mut().filter(|target| target.row == RowPick::Any) {
            if let Aim::Cell(place, prop) = target.aim
                && self[place.field].kind == FieldKind::List
                && formulas.clone().any(|text| parse(text).is_ok_and(|syntax| syntax.names("target")))
            {
                target.aim = Aim::EveryRow(place.field, prop);
            }
        }
    }

    /// Which row `target` stands for in the modifier's formulas.
    pub(super) fn target_scope(&self, aiming: &Aiming) -> TargetScope {
        let list = |target: &Target| match (&target.row, &target.aim) {
            (RowPick::Id(list, _), _) => Some(*list),
            (RowPick::Own, Aim::Cell(place, _)) if self[place.field].kind == FieldKind::List => Some(place.field),
            (_, Aim::EveryRow(list, _)) => Some(*list),
            (_, Aim::Cell(place, _)) => self[place.field].list,
            (_, Aim::TaggedRows(_, column, _)) => self[*column].list,
            _ => None,
        };
        let is_field = |target: &Target| matches!(target.aim, Aim::Cell(..)) && list(target).is_none();
        let targets = aiming.possible();
        match targets.first().and_then(list) {
            Some(first) if targets.iter().all(|target| list(target) == Some(first)) => TargetScope::RowOf(first),
            None if !targets.is_empty() && targets.iter().all(is_field) => TargetScope::Field,
            _ => TargetScope::Anything,
        }
    }
}

impl Aiming {
    /// Every target that it may come to.
    pub fn possible(&self) -> Cow<'_, [Target]> {
        match self {
            Self::Fixed(targets) => targets.into(),
            Self::Chosen(_, choices) => choices.iter().flat_map(|(_, targets)| targets.clone()).collect(),
            Self::Rows(_, column, prop) => {
                vec![Target { aim: Aim::Cell((*column).into(), *prop), row: RowPick::Any }].into()
            }
            Self::If(_, branches) => branches.iter().flat_map(|branch| branch.possible().into_owned()).collect(),
        }
    }
}

/// What a chosen id is put between to make a path: `=pick & "_save"`.
#[derive(Default)]
struct Around {
    before: String,
    after: String,
}

impl Compiler<'_> {
    pub fn aiming(&mut self, syntax: &Syntax, members: &[Word]) -> Outcome<Aiming> {
        let text = |syntax: &Syntax| {
            if let Node::Literal(Value::Text(text)) = &syntax.node { Some(text.clone()) } else { None }
        };
        match &syntax.node {
            Node::Literal(Value::Text(path)) if path.is_empty() => Ok(Aiming::Fixed(Vec::new())),
            Node::Literal(Value::Text(path)) if members.is_empty() => {
                self.mention_path(path, Some(syntax.span));
                let targets = self.path_targets(path).map_err(|fault| detached(&fault).at(syntax.span))?;
                Ok(Aiming::Fixed(targets))
            }
            Node::Call(name, args) if name.text.eq_ignore_ascii_case("if") && matches!(args.len(), 2 | 3) => {
                let test = self.expr(&args[0]);
                let then = self.aiming(&args[1], members)?;
                let otherwise = args.get(2).map_or(Ok(Aiming::Fixed(Vec::new())), |arg| self.aiming(arg, members))?;
                Ok(Aiming::If(test, [then, otherwise].into()))
            }
            Node::Chain(first, rest) if rest.iter().all(|(op, _)| *op == BinaryOp::Join) => {
                let parts: Vec<&Syntax> = [&**first].into_iter().chain(rest.iter().map(|(_, part)| part)).collect();
                let at = parts.iter().position(|part| text(part).is_none()).ok_or_else(|| unknowable(syntax))?;
                let joined = |parts: &[&Syntax]| {
                    parts.iter().map(|part| text(part).ok_or_else(|| unknowable(part))).collect::<Outcome<Vec<_>>>()
                };
                let around =
                    Around { before: joined(&parts[..at])?.concat(), after: joined(&parts[at + 1..])?.concat() };
                self.chosen(parts[at], &[], &around)
            }
            _ => self.chosen(syntax, members, &Around::default()),
        }
    }

    fn path_targets(&self, path: &str) -> Outcome<Vec<Target>> {
        self.schema.targets(&Path::parse(path)?, self.scope.list)
    }

    /// The option or choice that the syntax names, as its ids and as its value.
    fn chooser(&mut self, syntax: &Syntax) -> Outcome<Option<(Op, Arc<Chooser>)>> {
        let reads_rows = |chooser: &Chooser| matches!(chooser.from, ChoiceSource::Rows(_));
        let meaning = match self.meaning(syntax)? {
            Meaning::Cell(cell, None) => self.behind(cell, syntax.span)?,
            meaning => meaning,
        };
        Ok(match meaning {
            Meaning::Choice(choice, chooser) => {
                Some((Op::Choice { holder: None, choice, ids: !reads_rows(&chooser) }, chooser))
            }
            Meaning::Cell(cell, None) => self.schema[cell.field].chooser.clone().map(|chooser| {
                (Op::Read(cell, if reads_rows(&chooser) { Prop::Value } else { Prop::Choice }), chooser)
            }),
            _ => None,
        })
    }

    fn chosen(&mut self, syntax: &Syntax, members: &[Word], around: &Around) -> Outcome<Aiming> {
        let found = self.chooser(syntax);
        let (op, chooser) = match (found, &syntax.node) {
            (Ok(Some(found)), _) => found,
            (_, Node::Member(inner, member)) => {
                return self.chosen(inner, &[std::slice::from_ref(member), members].concat(), around);
            }
            (found, _) => return Err(found.err().unwrap_or_else(|| unknowable(syntax))),
        };
        let (schema, expr) = (self.schema, Expr { op, span: syntax.span });
        if let ChoiceSource::Rows(list) = chooser.from {
            let (column, rest) = members.split_first().ok_or_else(|| {
                Fault::new("this option holds a row, which has no value").hint("name a column: `=weapon.damage`")
            })?;
            let cell = match schema.column(list, &column.text) {
                Some(field) => Aliased { field, row: RowPick::Own, prop: schema.last_prop(field, rest)? },
                None => {
                    return Err(
                        Fault::new(format!("`{}` has no column `{}`", schema[list].id, column.text)).at(column.span)
                    );
                }
            };
            self.mention(column.span, cell.field);
            let is_in_row = |behind: &Aliased| behind.row == RowPick::Own && schema[behind.field].list.is_some();
            let cell = schema.behind(cell.clone()).ok().filter(is_in_row).unwrap_or(cell);
            schema.check_target(cell.field, cell.prop)?;
            return Ok(Aiming::Rows(expr, cell.field, cell.prop));
        }
        let members: String = members.iter().map(|member| format!(".{}", member.text)).collect();
        let path = |id: &str| format!("{}{id}{}{members}", around.before, around.after);
        // A field that is picked as such follows a rename; one whose id is put together from a word cannot.
        if chooser.from != ChoiceSource::Fields || !(around.before.is_empty() && around.after.is_empty()) {
            chooser.options.iter().for_each(|option| self.mention_path(&path(&option.id), None));
        }
        let resolve = |id: &str| self.path_targets(&path(id));
        let resolved: Vec<_> =
            chooser.options.iter().map(|option| (Name::new(&option.id), resolve(&option.id))).collect();
        // A word such as "none" among field ids aims at nothing, but a list of only such words is a mistake.
        let strict = chooser.from == ChoiceSource::Fields || resolved.iter().all(|(_, targets)| targets.is_err());
        if strict && let Some((_, Err(fault))) = resolved.iter().find(|(_, targets)| targets.is_err()) {
            return Err(detached(fault).at(syntax.span));
        }
        Ok(Aiming::Chosen(expr, resolved.into_iter().filter_map(|(id, targets)| Some((id, targets.ok()?))).collect()))
    }
}

/// A fault of a path that was built or quoted: its letters are not those of the formula.
fn detached(fault: &Fault) -> Fault {
    Fault::new(fault.message()).maybe_hint(fault.advice().map(str::to_owned))
}

fn unknowable(syntax: &Syntax) -> Fault {
    Fault::new("a target must be known beforehand")
        .hint("use text in quotes, an option, or an `if` of those")
        .at(syntax.span)
}

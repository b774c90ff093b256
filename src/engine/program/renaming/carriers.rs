//! The fields through which the ids of fields pass as text, on their way to or from an option that picks fields.

use crate::engine::{
    FieldId, Program, Prop,
    program::{Aim, Amount, Expr, Op},
};

/// The cells whose value an expression may hand on as it is.
fn handed_on(expr: &Expr) -> Vec<(FieldId, Prop)> {
    match &expr.op {
        Op::Read(cell, prop) => vec![(cell.field, *prop)],
        Op::If(parts) => parts[1..].iter().flat_map(handed_on).collect(),
        Op::Let(_, parts) => handed_on(&parts[1]),
        Op::Fold(fold) if matches!(fold.value.op, Op::Local(_)) => handed_on(&fold.list),
        Op::Fold(fold) => handed_on(&fold.value),
        _ => Vec::new(),
    }
}

pub(super) fn carriers(program: &Program) -> Vec<FieldId> {
    let mut flows = Vec::new();
    for field in program.ids() {
        flows.extend(program.logic(field).formula(Prop::Value).map(|formula| (field, &formula.expr)));
    }
    for rule in program.rules.iter().chain(program.ids().flat_map(|field| &program.logic(field).rules)) {
        for target in rule.aiming.possible().iter() {
            if let (Aim::Cell(place, Prop::Value), Amount::Formula(formula)) = (target.aim.clone(), &rule.value) {
                flows.push((place.field, &formula.expr));
            }
        }
    }
    let picks_fields = |field: FieldId| program[field].chooses_fields();
    let carrier = |into: FieldId, (from, prop): (FieldId, Prop)| match prop {
        Prop::Choice if picks_fields(from) => Some(into),
        Prop::Value | Prop::Choice if picks_fields(into) => Some(from),
        _ => None,
    };
    let pairs = flows.into_iter().flat_map(|(into, expr)| handed_on(expr).into_iter().map(move |from| (into, from)));
    pairs.filter_map(|(into, from)| carrier(into, from)).filter(|&field| !picks_fields(field)).collect()
}

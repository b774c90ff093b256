//! The look that suits a field where its layout does not say.

use crate::{
    engine::{FieldId, Program},
    model::{CounterLook, FieldKind, ValueType, layout::Look},
};

/// A multiple option with more choices than this is shown as text, not as a checklist.
const LONGEST_CHECKLIST: usize = 12;

pub(super) fn usual_look(program: &Program, field: FieldId) -> Look {
    let field = &program[program[field].stands_for().unwrap_or(field)];
    match (field.kind, field.value_type, field.show) {
        (FieldKind::Counter | FieldKind::Tracker, _, CounterLook::Boxes | CounterLook::Icons) => Look::Pips,
        (FieldKind::Counter, _, CounterLook::Bar) | (FieldKind::Tracker, ..) => Look::Bar,
        (FieldKind::Text, ..) => Look::Note,
        (FieldKind::Option, ..) if field.is_multiple() && (1..=LONGEST_CHECKLIST).contains(&field.option_count()) => {
            Look::Checklist
        }
        (FieldKind::Option | FieldKind::Package, ..) | (_, Some(ValueType::Text | ValueType::Date), _) => Look::Field,
        (_, Some(ValueType::Bool), _) => Look::Mark,
        _ => Look::Line,
    }
}

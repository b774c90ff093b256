//! What templates and characters both hold: modifiers, grants, choices, options, rows and stored values.

use super::{Renaming, change_keys, items, items_under, members, members_under, text_under, under};
use crate::{
    bundle::read,
    engine::{
        FieldId, ModProp, Name,
        program::{Aim, Scope, builder::ChoiceHeads, expr::Aiming, mentions::Reading},
    },
    formula::same_text,
    model::{ChoiceSpec, FieldKind, Json, ValueType},
};

impl Renaming<'_> {
    pub(super) fn modifier(&mut self, modifier: &mut Json, scope: Scope) {
        let target = text_under(modifier, "target").unwrap_or_default().to_owned();
        let mut aiming = self.old.aiming(&target, scope).unwrap_or(Aiming::Fixed(Vec::new()));
        let formulas = ["when", "value"].into_iter().filter_map(|key| text_under(modifier, key));
        self.old.row_by_row(&mut aiming, formulas);
        let is_computed = |text: &str| text.trim_start().starts_with('=');
        let reading = if is_computed(&target) { Reading::Target(scope) } else { Reading::Path(scope.list) };
        self.read(under(modifier, "target"), reading);

        let scope = Scope { target: self.old.target_scope(&aiming), ..scope };
        match aiming.possible().iter().any(|target| matches!(target.aim, Aim::Modifiers(_, ModProp::Target))) {
            true => self.read(under(modifier, "value"), Reading::Target(scope)),
            false => self.formula(under(modifier, "value"), scope),
        }
        if self.holds_fields(&target, scope.list) {
            self.quoted_ids(under(modifier, "value"), &[]);
        }
        self.formula(under(modifier, "when"), scope);
        self.formula(under(modifier, "type").filter(|text| text.as_text().is_some_and(is_computed)), scope);
    }

    pub(super) fn choice_heads<'s>(&self, choices: impl IntoIterator<Item = &'s ChoiceSpec>) -> ChoiceHeads {
        let mut ignored = Vec::new();
        let mut builder = self.program.builder(&mut ignored);
        builder.schema = &self.old;
        builder.choice_heads(choices)
    }

    /// Of a package, an option or a row. `outside` is where its prerequisites are asked.
    pub(super) fn kit(&mut self, owner: &mut Json, scope: Scope, outside: Scope) {
        items_under(owner, "modifiers").iter_mut().for_each(|modifier| self.modifier(modifier, scope));
        items_under(owner, "requires").iter_mut().for_each(|it| self.formula(under(it, "when"), outside));
        for grant in items_under(owner, "grants") {
            if let Some((list, values)) = self.list_under(grant, "list").zip(under(grant, "values")) {
                self.values(values, Some(list));
            }
            self.path(under(grant, "list"));
            self.formula(under(grant, "when"), scope);
        }
        for choice in items_under(owner, "choices") {
            self.formula(under(choice, "count"), scope);
            self.chooser(choice, scope, false);
        }
    }

    /// The `from` and `options` of an option field or a choice.
    pub(super) fn chooser(&mut self, chooser: &mut Json, scope: Scope, holds_ids: bool) {
        let picks_fields = holds_ids || text_under(chooser, "from").is_some_and(|from| from.trim().starts_with('@'));
        self.path(under(chooser, "from"));
        for option in items_under(chooser, "options") {
            self.kit(option, scope, scope);
            if picks_fields {
                self.plain_ids(if option.as_text().is_some() { Some(&mut *option) } else { under(option, "id") }, None);
            }
        }
    }

    pub(super) fn row(&mut self, row: &mut Json, list: FieldId) {
        let own: Vec<ChoiceSpec> =
            row.get("choices").and_then(|json| read(json, &mut Vec::new()).ok()).unwrap_or_default();
        let entry = text_under(row, "entry").and_then(|word| self.program.entry(list, word).ok());
        let choices: Vec<_> = own.iter().chain(entry.iter().flat_map(|entry| &entry.spec.choices)).collect();
        // The changes to a granted row do not say which entry it is.
        let is_unknown = entry.is_none() && own.is_empty() && row.get("chosen").is_some();
        let shelves = self.old.lineage(list).filter(|_| is_unknown).flat_map(|list| self.program.entries(list));
        let possible: Vec<_> = shelves.flat_map(|entry| &entry.spec.choices).chain(choices.iter().copied()).collect();
        self.picks(row, &possible);
        let choices = self.choice_heads(choices);
        self.kit(row, Scope { list: Some(list), choices: &choices, ..Scope::default() }, Scope::default());
        under(row, "values").into_iter().for_each(|values| self.values(values, Some(list)));
        items_under(row, "rows").iter_mut().for_each(|inner| self.row(inner, list));
    }

    /// An object from the id of a field, or of a column of `list`, to what it stores.
    pub(super) fn values(&mut self, values: &mut Json, list: Option<FieldId>) {
        for member in members(values) {
            let field = list.map_or_else(|| self.old.find(&member.key), |list| self.old.column(list, &member.key));
            field.into_iter().for_each(|field| self.value(&mut member.value, field));
        }
        change_keys(values, |key, _| self.id(list, key));
    }

    pub(super) fn value(&mut self, value: &mut Json, field: FieldId) {
        match self.old[field].kind {
            FieldKind::List => items(value).iter_mut().for_each(|row| self.row(row, field)),
            FieldKind::Package => {
                let packages = self.program.template.library.packages.iter().map(|package| &package.id);
                let index = packages.into_iter().position(|id| value.id().is_some_and(|own| same_text(own, id)));
                self.picks(value, &index.map(|index| self.package_choices(index)).unwrap_or_default());
            }
            _ if self.holds_ids(field) => self.plain_ids(Some(value), None),
            _ if self.old[field].value_type == Some(ValueType::Dice) => {
                self.formula(Some(value), Scope { list: self.old[field].list, ..Scope::default() });
            }
            _ => {}
        }
    }

    /// What was picked in those of its choices that offer fields.
    fn picks(&self, owner: &mut Json, choices: &[&ChoiceSpec]) {
        for picked in members_under(owner, "chosen") {
            if choices.iter().any(|choice| Name::new(&choice.id) == Name::new(&picked.key) && offers_fields(choice)) {
                self.plain_ids(Some(&mut picked.value), None);
            }
        }
    }
}

pub(super) fn offers_fields(choice: &ChoiceSpec) -> bool {
    choice.from.as_ref().is_some_and(|from| from.trim().starts_with('@'))
}

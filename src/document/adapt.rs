//! A character's values under another structure: they find their fields by id, and then by label.

use crate::{
    bundle::read,
    engine::{FieldId, Program, State},
    formula::same_text,
    model::{Content, Diagnostic, FieldKind, Json, JsonPath, Location, Member, RowSpec, Sourced},
};

/// The character on the template of `blank`. What finds no field is logged, and kept.
pub fn adapted(old: &State, blank: &State, log: &mut Vec<Diagnostic>) -> State {
    let Content { template, layout, skin, house_rules, carried_skin, values, .. } = blank.content();
    let warning = |cause: &str| Diagnostic::warning(&Location::default(), cause);
    if !std::ptr::eq(old, blank) {
        let left_behind = warning("the character's house rules and loaded libraries are left behind");
        log.extend(old.program().template.has_own().then(|| left_behind.hint("Load layers… in the window keeps them")));
        let passed_over = warning("the character that was given lends only its template, and none of its values");
        log.extend((!values.members().is_empty()).then_some(passed_over));
    }
    let content = relabelled(old, blank.program(), log);
    let content = Content { template, layout, skin, house_rules, carried_skin, ..content };
    State::new(blank.program().clone(), content, old.all_media().clone(), log)
}

/// Its content, with each id that `new` lacks changed to that of the field with the same label.
pub fn relabelled(state: &State, new: &Program, log: &mut Vec<Diagnostic>) -> Content {
    let old = state.program();
    let outermost = |program: &Program| program.ids().filter(|&it| program[it].list.is_none()).collect::<Vec<_>>();
    let fields = pairs(old, &outermost(old), new, &outermost(new));
    let home = |field: FieldId| fields.iter().find(|pair| pair.0 == field).map(|pair| pair.1);
    let mut content = state.content_without_entries(|list, entry| {
        home(list).is_some_and(|list| new.find_entry(list, &entry.id).is_none())
    });
    for &(from, to) in &fields {
        let (id, new_id) = (&*old[from].id, &*new[to].id);
        let mut has_moved = false;
        if old[from].kind == FieldKind::List && new[to].kind == FieldKind::List {
            for (from, to) in pairs(old, &old.columns(from), new, &new.columns(to)) {
                if rename_column(&mut content, id, &old[from].id, &new[to].id) {
                    log.push(moved(&format!("{id}.{}", old[from].id), &format!("{new_id}.{}", new[to].id)));
                }
            }
        }
        if same_text(id, new_id) {
            continue;
        }
        for by_path in [&mut content.values, &mut content.overrides, &mut content.switches, &mut content.notes] {
            has_moved |= rename_keys(by_path, |key| {
                let (head, rest) = key.split_at(key.find(['[', '.']).unwrap_or(key.len()));
                same_text(head, id).then(|| format!("{new_id}{rest}"))
            });
        }
        let changes = content.row_changes.shift_remove(id);
        content.row_changes.extend(changes.map(|rows| (new_id.to_owned(), rows)));
        let (order, configurations) = (content.order.remove(id), content.configurations.remove(id));
        content.order.extend(order.map(|order| (new_id.to_owned(), order)));
        content.configurations.extend(configurations.map(|saved| (new_id.to_owned(), saved)));
        log.extend(has_moved.then(|| moved(id, new_id)));
    }
    content
}

fn moved(from: &str, to: &str) -> Diagnostic {
    Diagnostic::warning(&Location::default(), format!("`{from}` goes to `{to}`, which has the same label"))
}

/// Each old field with the new one that it becomes. A label counts only where one free field of a like kind has it.
fn pairs(old: &Program, olds: &[FieldId], new: &Program, news: &[FieldId]) -> Vec<(FieldId, FieldId)> {
    let is_same = |from: FieldId, to: FieldId| same_text(&old[from].id, &new[to].id);
    // A rename that the new template knows of is followed on loading.
    let was = |from: FieldId, to: FieldId| new[to].former_ids().any(|id| same_text(id, &old[from].id));
    let mut pairs: Vec<_> =
        olds.iter().filter_map(|&from| Some((from, *news.iter().find(|&&to| is_same(from, to))?))).collect();
    let sort = |kind: FieldKind| (kind == FieldKind::List, kind.has_value(), kind.is_computed());
    for &from in olds.iter().filter(|&&from| !news.iter().any(|&to| is_same(from, to) || was(from, to))) {
        let is_free = |to: FieldId| !pairs.iter().any(|pair| pair.1 == to) && !olds.iter().any(|&from| was(from, to));
        let is_like = |to: &&FieldId| {
            same_text(old[from].label.trim(), new[**to].label.trim())
                && sort(old[from].kind) == sort(new[**to].kind)
                && is_free(**to)
        };
        if let [&to] = news.iter().filter(is_like).collect::<Vec<_>>()[..] {
            pairs.push((from, to));
        }
    }
    pairs
}

/// Says whether there was any.
fn rename_keys(object: &mut Json, rename: impl Fn(&str) -> Option<String>) -> bool {
    let has_any = object.members().iter().any(|member| rename(&member.key).is_some());
    if has_any {
        for member in object.members_mut() {
            if let Some(key) = rename(&member.key) {
                member.key = Member::new(&key, Json::default()).key;
            }
        }
    }
    has_any
}

fn rename_column(content: &mut Content, list: &str, old: &str, new: &str) -> bool {
    fn in_rows(rows: &mut [Sourced<RowSpec>], rename: &impl Fn(&str) -> Option<String>) -> bool {
        rows.iter_mut().fold(false, |any, row| {
            any | rename_keys(&mut row.value.values, rename) | in_rows(&mut row.value.rows, rename)
        })
    }
    if same_text(old, new) {
        return false;
    }
    let rename = |key: &str| same_text(key, old).then(|| new.to_owned());
    let mut has_any = content.row_changes.get_mut(list).is_some_and(|rows| in_rows(rows, &rename));
    if let Some(mut rows) = content.values.member(list).and_then(|json| read::<Vec<_>>(json, &mut Vec::new()).ok())
        && in_rows(&mut rows, &rename)
        && let Some(json) = content.values.reach(&JsonPath::of(list))
    {
        (*json, has_any) = (Json::of(&rows), true);
    }
    for by_path in [&mut content.overrides, &mut content.switches, &mut content.notes] {
        has_any |= rename_keys(by_path, |key| {
            let (row, cell) = key.split_once("].").filter(|(row, _)| row.split('[').next() == Some(list))?;
            let (column, prop) = cell.split_at(cell.find('.').unwrap_or(cell.len()));
            rename(column).map(|column| format!("{row}].{column}{prop}"))
        });
    }
    has_any
}

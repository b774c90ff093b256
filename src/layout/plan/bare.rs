//! Checks the keys of backgrounds, and of the bare boxes that go over them.

use crate::{
    engine::Program,
    formula::same_text,
    layout::{Color, background::BackgroundFile, skin::choose_from},
    model::{
        Diagnostic, FieldKind, Location, Sourced,
        layout::{Look, Node},
    },
};

const MOST_CELLS: usize = 200;

/// Drops what cannot be used. Fields that lie right on a background, and say no other look, become bare.
pub(super) fn check(node: &mut Node, at: &Location, program: &Program, problems: &mut Vec<Diagnostic>) {
    let is_page = node.page_size().is_some();
    if node.background.take_if(|_| !is_page).is_some() {
        let warning = Diagnostic::warning(at, "only a fixed page can have a `background`");
        problems.push(warning.hint("give the node `\"page\": \"letter\"`, or another size"));
    }
    if let Some(name) = &node.background {
        let file = BackgroundFile::named(&program.template, name);
        problems.extend(file.and_then(|file| file.page(name, node.background_page)).err());
        for member in node.children.iter_mut().map(|member| &mut member.value) {
            let is_value = kind(member, program).is_some_and(|kind| kind.has_value() && kind != FieldKind::Media);
            if is_value && member.title.is_none() && !member.panel {
                member.look = member.look.or(node.look).or(Some(Look::Bare));
            }
        }
    }
    let mut fail =
        |message: String, hint: Option<String>| problems.push(Diagnostic::error(at, message).maybe_hint(hint));
    if node.value.take_if(|_| node.field.is_some() || !node.children.is_empty()).is_some() {
        fail("a node with a `field` or `children` cannot have a `value` too".into(), None);
    }
    if node.value.is_some() {
        node.look = Some(Look::Bare);
    }
    for (key, code) in [("color", &mut node.color), ("fill", &mut node.fill), ("border", &mut node.border)] {
        if let Some(code) = code.take_if(|code| Color::from_hex(code).is_none()) {
            fail(format!("`{key}` is `{code}`, which is not a colour"), Some("write it like `#7a2e1f`".into()));
        }
    }
    if let Some(size) = node.size.take_if(|size| !(1.0..=200.0).contains(size)) {
        fail(format!("`size` is {size}, but must be from 1 to 200"), None);
    }
    if let Some(cells) = node.cells.take_if(|cells| !(1..=MOST_CELLS).contains(cells)) {
        fail(format!("`cells` is {cells}, but must be from 1 to {MOST_CELLS}"), None);
    }
    let column = node.value.as_ref().and_then(|path| path.split_once('.'));
    let column = column.and_then(|(list, column)| program.column(program.list(list).ok()?, column));
    if node.row.take_if(|row| *row == 0 || column.is_none()).is_some() {
        fail("`row` counts from 1, and needs a `value` like `list.column`".into(), None);
    }
    let field = node.field.as_ref().and_then(|id| program.find(id)).map(|field| &program[field]);
    if let Some((field, option)) = field.filter(|field| field.option_count() > 0).zip(node.option.as_ref()) {
        let ids: Vec<_> = field.listed_options().map(|(id, _)| id).collect();
        if !ids.is_empty() && !ids.iter().any(|id| same_text(id, option)) {
            fail(format!("`{}` has no option `{option}`", field.id), choose_from(option, ids.into_iter()));
        }
    }
}

/// Marks, for each column that is shown row by row, the box after which there is no room for more.
pub(super) fn mark_last_rows(pages: &mut [Sourced<Node>]) {
    let mut boxes: Vec<_> =
        pages.iter_mut().flat_map(|page| &mut page.value.children).map(|it| &mut it.value).collect();
    boxes.retain(|node| node.row.is_some());
    boxes.sort_by_key(|node| std::cmp::Reverse(node.row));
    let mut seen = rustc_hash::FxHashSet::default();
    boxes.into_iter().for_each(|node| node.is_last_row = seen.insert(node.value.as_deref().cloned()));
}

fn kind(node: &Node, program: &Program) -> Option<FieldKind> {
    let id = node.field.as_deref().or(node.id.as_ref().filter(|_| node.text.is_none()))?;
    Some(program[program.find(id)?].kind)
}

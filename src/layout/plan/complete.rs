//! Checks a layout against its template, and fills in what it leaves unsaid.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::{
    Draft, Plan,
    derive::{self, Deriver},
    draft::number,
    looks::usual_look,
};
use crate::{
    engine::{FieldId, Name, Program},
    formula::did_you_mean,
    model::{
        Diagnostic, FieldKind, JsonPath, Location, Sourced,
        layout::{Flow, LayoutFile, Look, Medium, Node},
    },
};

type Nodes = Vec<Sourced<Node>>;

/// Fields, and columns with their list: a derived list shares its source's columns.
type Selection = FxHashSet<(Option<FieldId>, FieldId)>;

pub(super) fn complete(program: &Program, file: LayoutFile, draft: Draft, problems: &mut Vec<Diagnostic>) -> Plan {
    let [omitted, screen_only] = [Selection::default(), Selection::default()];
    let mut work = Completion { program, problems, placed: FxHashSet::default(), omitted, screen_only, draft };
    work.omitted = work.select(&file.omit);
    work.screen_only = work.select(&file.screen_only);
    let name_field = file.name_field.and_then(|name| work.find(&name, None)).or_else(|| program.find("name"));
    let mut nodes = file.children;
    for (index, node) in nodes.iter_mut().enumerate() {
        number(&mut node.value, JsonPath::of(Draft::WRITTEN).index(index));
    }
    work.check(&mut nodes, None, true);
    work.fill(&mut nodes, None);
    super::bare::mark_last_rows(&mut nodes);

    for only in [None, Some(Medium::Screen)] {
        let skip = |field| work.is_settled(field) || work.screen_only.contains(&(None, field)) != only.is_some();
        let children = Deriver { program, skip: &skip }.panels();
        if !children.is_empty() {
            nodes.extend(work.last_section(Node { children, only, class: Some("unplaced".into()), ..Node::default() }));
        }
    }
    if !has_choices(&nodes) {
        nodes.extend(work.last_section(Node { only: Some(Medium::Screen), ..derive::choices() }));
    }
    Plan { nodes, name_field, draft: work.draft }
}

fn has_choices(nodes: &Nodes) -> bool {
    nodes.iter().any(|node| node.choices || has_choices(&node.children))
}

struct Completion<'a> {
    program: &'a Program,
    problems: &'a mut Vec<Diagnostic>,
    placed: FxHashSet<FieldId>,
    omitted: Selection,
    screen_only: Selection,
    draft: Draft,
}

impl Completion<'_> {
    fn last_section(&mut self, node: Node) -> Nodes {
        let mut nodes = vec![node.into()];
        self.draft.derive(&JsonPath::default(), &mut nodes);
        self.fill(&mut nodes, None);
        nodes
    }

    /// Everything that these fields, columns and tags stand for.
    fn select(&mut self, names: &[Sourced<String>]) -> Selection {
        let program = self.program;
        let columns_of = |list| program.columns(list).into_iter().map(move |column| (Some(list), column));
        let mut waiting = Vec::new();
        for name in names {
            let part = |text: &str| Sourced { value: text.to_owned(), at: name.at.clone() };
            if let Some(tag) = name.strip_prefix('@') {
                let fields = program.ids().filter(|field| program[*field].list.is_none()).map(|field| (None, field));
                let lists = program.ids().filter(|field| program[*field].kind == FieldKind::List);
                let (before, wanted) = (waiting.len(), Name::new(tag));
                waiting.extend(
                    fields
                        .chain(lists.flat_map(columns_of))
                        .filter(|(_, field)| program[*field].tags.contains(&wanted)),
                );
                if waiting.len() == before {
                    let tags = program.ids().flat_map(|field| &program[field].tags).map(|tag| &**tag);
                    self.unknown(&name.at, format!("no field has the tag `{tag}`"), did_you_mean(tag, tags));
                }
            } else if let Some((list, column)) = name.split_once('.') {
                match self.find(&part(list), None) {
                    Some(list) if column == "*" => waiting.extend(columns_of(list)),
                    Some(list) => {
                        waiting.extend(self.find(&part(column), Some(list)).map(|column| (Some(list), column)))
                    }
                    None => {}
                }
            } else {
                waiting.extend(self.find(name, None).map(|field| (None, field)));
            }
        }
        let mut chosen = Selection::default();
        while let Some((list, field)) = waiting.pop() {
            chosen.insert((list, field));
            if program[field].kind == FieldKind::Container {
                waiting.extend(program[field].children.iter().map(|inner| (list, *inner)));
            }
        }
        chosen
    }

    /// Drops what names nothing, and notes what is placed. `list` is the list whose columns these are.
    fn check(&mut self, nodes: &mut Nodes, list: Option<FieldId>, is_top: bool) {
        nodes.retain_mut(|Sourced { value: node, at }| {
            self.check_numbers(node, at);
            if node.new_page && !is_top {
                let warning = Diagnostic::warning(at, "`new_page` does nothing inside a group");
                self.problems.push(warning.hint("move the node to the layout's own `children`"));
            }
            self.check_free(node, at, is_top);
            super::bare::check(node, at, self.program, self.problems);
            // Merging house rules turns a bare field name into an id.
            let is_group = node.flow == Flow::Free || !node.children.is_empty();
            if node.field.is_none() && node.text.is_none() && node.value.is_none() && !node.choices && !is_group {
                let id = node.id.as_ref().filter(|id| list.is_some() || self.program.find(id).is_some());
                node.field = id.map(|id| Sourced { value: id.clone(), at: at.clone() });
            }
            if node.value.as_ref().is_some_and(|formula| !self.is_formula(formula)) {
                return false;
            }
            for formula in [&mut node.when, &mut node.print_when, &mut node.remark] {
                formula.take_if(|formula| !self.is_formula(formula));
            }
            for child in node.children.iter_mut().filter(|child| child.remark.is_none()) {
                child.value.remark.clone_from(&node.remark);
            }
            node.marks.retain(|mark| self.place(&mark.field, list).is_some());
            node.badge = node.badge.take().filter(|badge| self.place(badge, list).is_some());
            let Some(name) = &node.field else {
                if list.is_some() {
                    self.problems.push(Diagnostic::error(at, "a column of a list needs a `field`"));
                }
                let had_members = !node.children.is_empty();
                self.check(&mut node.children, None, false);
                return list.is_none() && had_members != node.children.is_empty();
            };
            let Some(field) = self.place(name, list) else { return false };
            match self.program[field].kind {
                FieldKind::List => self.check(&mut node.children, Some(field), false),
                FieldKind::Container if list.is_none() => self.check(&mut node.children, None, false),
                FieldKind::Container => {
                    let error = Diagnostic::error(
                        &name.at,
                        format!("`{}` is a container, and a table cannot show one", **name),
                    );
                    self.problems.push(error.hint("name the columns inside it"));
                    return false;
                }
                _ if node.children.is_empty() => {}
                _ => {
                    let error =
                        Diagnostic::error(at, format!("`{}` is no list or container, so it has no `children`", **name));
                    self.problems.push(error.hint("put it and the others in a group of their own"));
                    node.children.clear();
                }
            }
            true
        });
    }

    fn check_free(&mut self, node: &mut Node, at: &Location, is_top: bool) {
        let is_group = node.field.is_none() && node.text.is_none() && !node.choices;
        if node.page.take_if(|_| !(is_top && is_group)).is_some() {
            let warning = Diagnostic::warning(at, "only a group among the layout's own `children` can be a `page`");
            self.problems.push(warning.hint("inside another group, use `\"flow\": \"free\"`"));
            node.flow = Flow::Free;
        }
        if node.page.is_some() {
            node.flow = Flow::Free;
        }
        for Sourced { value: member, at } in &mut node.children {
            if node.flow != Flow::Free && member.x.or(member.y).is_some() {
                let warning = Diagnostic::warning(at, "`x` and `y` do nothing outside a free group");
                self.problems.push(warning.hint("give the group around it `\"flow\": \"free\"`"));
            } else if node.flow == Flow::Free && member.field.is_some() && member.height.is_some() {
                // Ruled lines fill the box that was drawn for them, and no more.
                (member.grow, member.lines) = (member.grow.or(Some(true)), member.lines.or(Some(1)));
            }
        }
    }

    fn is_formula(&mut self, formula: &Sourced<String>) -> bool {
        let Some(&any_field) = self.program.roots.first() else { return false };
        let faults = self.program.check_formula(any_field, formula);
        for fault in &faults {
            self.report(Diagnostic::from_fault(&formula.at, fault));
        }
        faults.is_empty()
    }

    fn check_numbers(&mut self, node: &mut Node, at: &Location) {
        let mut is_within = |key: &str, number: f32, range: RangeInclusive<f32>| {
            let (low, high) = (range.start(), range.end());
            if !range.contains(&number) {
                self.problems
                    .push(Diagnostic::error(at, format!("`{key}` is {number}, but must be from {low} to {high}")));
            }
            range.contains(&number)
        };
        // A page, and what is placed on one, can be as large as any PDF's.
        let most = if node.page.is_some() || node.x.is_some() { 14400.0 } else { 2000.0 };
        node.width = node.width.filter(|width| is_within("width", *width, 1.0..=most));
        node.height = node.height.filter(|height| is_within("height", *height, 0.0..=most));
        node.max_height = node.max_height.filter(|height| is_within("max_height", *height, 20.0..=2000.0));
        node.x = node.x.filter(|x| is_within("x", *x, 0.0..=20000.0));
        node.y = node.y.filter(|y| is_within("y", *y, 0.0..=20000.0));
        node.share = node.share.filter(|share| is_within("share", *share, 0.01..=1000.0));
        node.gap = node.gap.filter(|gap| is_within("gap", *gap, 0.0..=200.0));
        node.columns = node.columns.filter(|columns| is_within("columns", *columns as f32, 1.0..=24.0));
        node.lines = node.lines.filter(|lines| is_within("lines", *lines as f32, 0.0..=200.0));
    }

    /// Gives every field a look, bare containers their members, and lists their columns.
    fn fill(&mut self, nodes: &mut Nodes, inherited: Option<Look>) {
        let program = self.program;
        for Sourced { value: node, .. } in nodes {
            let look = node.look.or(inherited);
            let Some(field) = node.field.as_ref().and_then(|name| program.find(name)) else {
                self.fill(&mut node.children, look);
                continue;
            };
            self.placed.insert(field);
            if let Some(height) = program[field].max_height.as_ref().filter(|_| node.max_height.is_none()) {
                node.max_height = Some(height.value);
                self.check_numbers(node, &height.at);
            }
            match program[field].kind {
                FieldKind::List => self.fill_columns(node, field),
                FieldKind::Container => {
                    if node.children.is_empty() {
                        let skip = |field| self.is_settled(field) || self.screen_only.contains(&(None, field));
                        node.children = Deriver { program, skip: &skip }.members(&program[field].children);
                        self.draft.derive(&node.path, &mut node.children);
                    }
                    self.fill(&mut node.children, look);
                }
                _ => node.look = look.or(Some(usual_look(program, field))),
            }
        }
    }

    /// Without columns of its own a table has them all. With them, the others become details.
    fn fill_columns(&mut self, node: &mut Node, list: FieldId) {
        let program = self.program;
        let named =
            node.children.iter().flat_map(|child| child.field.iter().chain(child.marks.iter().map(|mark| &mark.field)));
        let named: Vec<_> = named.filter_map(|name| program.column(list, name)).collect();
        let mut columns = program.columns(list);
        columns.sort_by_key(|column| *column != program.name_column(list));
        for column in columns {
            let field = &program[column];
            if named.contains(&column)
                || self.omitted.contains(&(Some(list), column))
                || field.kind == FieldKind::Container
            {
                continue;
            }
            let is_name = column == program.name_column(list);
            // What a derived list takes from its source is shown there already.
            let is_borrowed = field.list != Some(list) && !is_name;
            let is_screen_only = is_borrowed
                || field.kind == FieldKind::Button && !named.is_empty()
                || self.screen_only.contains(&(Some(list), column)) && !is_name;
            let is_detail = (is_screen_only || !named.is_empty()) && usual_look(program, column) != Look::Note;
            let (only, look) = (is_screen_only.then_some(Medium::Screen), is_detail.then_some(Look::Detail));
            node.children.push(Node { field: Some(field.id.to_string().into()), only, look, ..Node::default() }.into());
        }
        for Sourced { value: child, .. } in &mut node.children {
            let column = child.field.as_ref().and_then(|name| program.column(list, name));
            child.look = child.look.or(column.map(|column| usual_look(program, column)));
        }
    }

    fn is_settled(&self, field: FieldId) -> bool {
        self.placed.contains(&field) || self.omitted.contains(&(None, field))
    }

    fn place(&mut self, name: &Sourced<String>, list: Option<FieldId>) -> Option<FieldId> {
        let field = self.find(name, list)?;
        self.placed.insert(field);
        Some(field)
    }

    /// A field, or a column of `list`. Reports a name that is neither.
    fn find(&mut self, name: &Sourced<String>, list: Option<FieldId>) -> Option<FieldId> {
        let program = self.program;
        let Some(list) = list else {
            return program.require(name).map_err(|fault| self.report(Diagnostic::from_fault(&name.at, &fault))).ok();
        };
        let found = program.column(list, name);
        if found.is_none() {
            let hint = did_you_mean(name, program.columns(list).into_iter().map(|column| &*program[column].id));
            self.unknown(&name.at, format!("`{}` has no column named `{}`", program[list].id, **name), hint);
        }
        found
    }

    fn unknown(&mut self, at: &Location, message: String, hint: Option<String>) {
        self.report(Diagnostic::error(at, message).maybe_hint(hint));
    }

    /// Reports an unknown name, unless the layout is inherited by house rules that may have removed it.
    fn report(&mut self, problem: Diagnostic) {
        let (place, layers) = (problem.at.to_string(), &self.program.template.layers);
        let written_in = layers.iter().position(|layer| place.starts_with(&layer.file_name("layouts/")));
        let above = written_in.map_or(&[][..], |index| &layers[index + 1..]);
        if !above.iter().any(|layer| layer.files.contains_key("structure.json")) {
            self.problems.push(problem);
        }
    }
}

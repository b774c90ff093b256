//! The parts of a layout that have bookmarks, and that a printout can leave out.

use crate::{
    engine::Program,
    formula::same_text,
    model::{
        FieldKind, PrintOptions, Sourced, first_words,
        layout::{Medium, Node},
    },
};

/// A fixed page, an outermost panel that has a title, or as much as can be taken together of what is beside those.
pub(super) struct Section<'a> {
    pub title: String,
    pub node: &'a Node,
}

impl Section<'_> {
    pub fn is_omitted(&self, options: &PrintOptions) -> bool {
        let is_among = |names: &[String]| names.iter().any(|name| self.is_called(name));
        is_among(&options.omit) || !options.sections.is_empty() && !is_among(&options.sections)
    }

    pub fn is_called(&self, name: &str) -> bool {
        let ids = self.node.id.iter().chain(self.node.field.as_deref());
        ids.chain([&self.title]).any(|own| same_text(own, name.trim()))
    }
}

pub(super) fn sections<'a>(program: &Program, nodes: &'a [Sourced<Node>]) -> Vec<Section<'a>> {
    let mut all = Vec::new();
    for (index, node) in on_paper(nodes).enumerate() {
        if node.page.is_some() {
            let title = title(program, node).or_else(|| node.id.as_deref().map(spelled));
            all.push(Section { title: title.unwrap_or_else(|| format!("Page {}", index + 1)), node });
        } else if title(program, node).is_none() && holds_title(program, node) {
            all.extend(sections(program, &node.children));
        } else {
            all.extend(name(program, node).map(|title| Section { title, node }));
        }
    }
    all
}

/// What a person would call a node. `None` if it prints nothing.
pub(super) fn name(program: &Program, node: &Node) -> Option<String> {
    if let Some(title) = title(program, node) {
        return Some(title);
    }
    if let Some(field) = node.field.as_ref().and_then(|name| program.find(name)) {
        return (program[field].kind != FieldKind::Button).then(|| program[field].label.to_string());
    }
    let first = match &node.text {
        Some(text) => first_words(text.trim_start_matches(['#', '*', ' ']), 30).replace('*', ""),
        None if node.choices => "Choices".to_owned(),
        None => on_paper(&node.children).find_map(|child| name(program, child))?,
    };
    Some(node.id.as_deref().map_or(first, spelled))
}

fn on_paper(nodes: &[Sourced<Node>]) -> impl Iterator<Item = &Node> {
    nodes.iter().map(|node| &node.value).filter(|node| node.only != Some(Medium::Screen))
}

/// The title of the node's panel.
fn title(program: &Program, node: &Node) -> Option<String> {
    let field = node.field.as_ref().and_then(|name| program.find(name)).map(|field| &program[field]);
    let field = field.filter(|field| node.panel || matches!(field.kind, FieldKind::List | FieldKind::Container));
    let label = field.map(|field| node.label.clone().filter(|own| !own.is_empty()).unwrap_or(field.label.to_string()));
    node.title.clone().filter(|title| !title.is_empty()).or(label)
}

pub(super) fn holds_title(program: &Program, node: &Node) -> bool {
    title(program, node).is_some() || on_paper(&node.children).any(|child| holds_title(program, child))
}

fn spelled(id: &str) -> String {
    let mut letters = id.chars().map(|letter| if matches!(letter, '_' | '-') { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

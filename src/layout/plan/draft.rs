//! A layout as its editor sees it: what is written, and beside it what was derived, in the same form.

use serde_json::json;

use crate::model::{Json, JsonPath, Sourced, layout::Node};

#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// `None` for the derived layout, which has no file.
    pub name: Option<String>,
    pub json: Json,
    /// The nodes that follow the `children` of the node at each path. They count as its key `derived`.
    pub derived: Vec<(JsonPath, Json)>,
}

impl Draft {
    /// The name under which a template's layout is derived from its structure, even if it has layout files.
    pub const DERIVED_LAYOUT: &str = "auto";
    /// The keys under which a node's path may lead to its members.
    pub const WRITTEN: &str = "children";
    pub const DERIVED: &str = "derived";

    /// Notes that these nodes follow those that are known of `parent`.
    pub(super) fn derive(&mut self, parent: &JsonPath, nodes: &mut [Sourced<Node>]) {
        let known = self.derived.iter().filter(|(path, _)| path == parent).count();
        for (index, node) in nodes.iter_mut().enumerate() {
            number(&mut node.value, parent.key(Self::DERIVED).index(known + index));
            self.derived.push((parent.clone(), written(node).into()));
        }
    }
}

/// Tells a node, and those inside it, where they are.
pub(super) fn number(node: &mut Node, path: JsonPath) {
    for (index, child) in node.children.iter_mut().enumerate() {
        number(&mut child.value, path.key(Draft::WRITTEN).index(index));
    }
    node.path = path;
}

/// A derived node as a file would have it. These are all the keys that deriving sets.
pub(super) fn written(node: &Node) -> serde_json::Value {
    let children: Vec<_> = node.children.iter().map(|child| written(child)).collect();
    let mut keys = json!({
        "field": node.field, "text": node.text, "choices": node.choices, "title": node.title, "panel": node.panel,
        "flow": node.flow, "look": node.look, "class": node.class, "width": node.width, "height": node.height,
        "keep": node.keep, "only": node.only, "children": children,
    });
    let unsaid = [json!(null), json!(false), json!([])];
    keys.as_object_mut().into_iter().for_each(|keys| {
        keys.retain(|key, value| !(unsaid.contains(value) || key == "flow" && value == "column"));
    });
    if keys == json!({"field": node.field}) { json!(node.field) } else { keys }
}

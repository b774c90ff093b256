//! A layout from nothing but the structure: for templates without one, and for fields left unplaced.

use super::looks::usual_look;
use crate::{
    engine::{FieldId, Program},
    model::{
        FieldKind, Sourced,
        layout::{Flow, Look, Node},
    },
};

/// The most fields that join the name in the banner.
const BANNER_FIELDS: usize = 6;
/// The longest run of numbers that is shown as boxes; longer ones become lines.
const MOST_STATS: usize = 9;
const LONGEST_STAT_LABEL: usize = 20;
/// The most columns, the name included, of a list that fits in half a page.
const NARROW_LIST: usize = 3;
/// A panel of more lines than this takes the whole width.
const TALLEST_NARROW: usize = 16;

type Nodes = Vec<Sourced<Node>>;

/// A banner with the name and what describes it, then a panel for each part of the structure.
pub(super) fn sheet(program: &Program) -> Nodes {
    let all = Deriver { program, skip: &|_| false };
    let name = program.find("name").filter(|name| all.class(*name) == Class::Words);
    let siblings =
        name.map_or(&[][..], |name| program[name].parent.map_or(&program.roots, |parent| &program[parent].children));
    let is_media = |field: &FieldId| program[*field].kind == FieldKind::Media;
    let after_name =
        siblings.iter().copied().skip_while(|field| Some(*field) != name).skip(1).filter(|field| !is_media(field));
    let describing: Vec<_> =
        after_name.take_while(|field| all.class(*field) == Class::Words).take(BANNER_FIELDS).collect();
    let portrait = siblings.iter().copied().find(is_media);

    let headline = name.map_or_else(
        || Node { text: Some(program.template.head.name.clone()), ..Node::default() },
        |name| all.leaf(name),
    );
    let details = (!describing.is_empty()).then(|| group(Flow::Grid, describing.iter().map(|field| all.leaf(*field))));
    let words = group(Flow::Column, [Node { look: Some(Look::Headline), ..headline }].into_iter().chain(details));
    let picture = portrait.map(|field| Node { width: Some(72.0), height: Some(72.0), ..all.leaf(field) });
    let banner =
        Node { panel: true, class: Some("banner".into()), ..group(Flow::Row, [words].into_iter().chain(picture)) };

    let in_banner = |field| [name, portrait].contains(&Some(field)) || describing.contains(&field);
    [banner.into()]
        .into_iter()
        .chain(Deriver { program, skip: &in_banner }.panels())
        .chain([choices().into()])
        .collect()
}

pub(super) fn choices() -> Node {
    Node { choices: true, title: Some("Choices".into()), ..Node::default() }
}

pub(super) struct Deriver<'a> {
    pub program: &'a Program,
    /// Which fields to leave out.
    pub skip: &'a dyn Fn(FieldId) -> bool,
}

/// Fields that sit well together.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Number,
    Words,
    Switch,
    Gauge,
    Checklist,
    Button,
    /// It has a panel or a heading of its own.
    Large,
}

struct Panel {
    node: Node,
    /// A guess at its height in half a page, if half a page suits it.
    lines: Option<usize>,
}

impl Deriver<'_> {
    /// A panel for each container, list and text, and one for each run of loose fields between them.
    /// Narrow panels that follow one another are set in two columns.
    pub fn panels(&self) -> Nodes {
        let roots = self.wanted(&self.program.roots);
        let is_loose = |field: &FieldId| self.class(*field) != Class::Large;
        let panels = roots.chunk_by(|a, b| is_loose(a) && is_loose(b)).map(|run| {
            let node = match run {
                [field] if !is_loose(field) => self.large(*field),
                loose => Node { children: self.members(loose), ..Node::default() },
            };
            Panel {
                node: Node { panel: true, ..node },
                lines: self.lines(run).filter(|lines| *lines <= TALLEST_NARROW),
            }
        });
        let panels: Vec<_> = panels.collect();

        let lines = |panels: &[Panel]| panels.iter().map(|panel| panel.lines.unwrap_or(0) + 2).sum::<usize>();
        let column = |panels: &[Panel]| match panels {
            [only] => only.node.clone(),
            _ => group(Flow::Column, panels.iter().map(|panel| panel.node.clone())),
        };
        // Short rows that stay whole, so that no page begins with one column alone.
        let mut in_row = 0;
        let joins = |a: &Panel, b: &Panel| {
            in_row += a.lines.unwrap_or(0) + 2;
            let joins = a.lines.and(b.lines).is_some_and(|next| in_row + next <= 2 * TALLEST_NARROW);
            in_row *= usize::from(joins);
            joins
        };
        let rows = panels.chunk_by(joins).map(|run| {
            match (1..run.len()).min_by_key(|&cut| lines(&run[..cut]).abs_diff(lines(&run[cut..]))) {
                Some(cut) => Node { keep: true, ..group(Flow::Row, [column(&run[..cut]), column(&run[cut..])]) },
                None => column(run),
            }
        });
        rows.map(Sourced::from).collect()
    }

    /// What goes inside one panel.
    pub fn members(&self, fields: &[FieldId]) -> Nodes {
        let node = |run: &[FieldId]| {
            let grid = group(Flow::Grid, run.iter().map(|field| self.leaf(*field)));
            match self.class(run[0]) {
                Class::Large => self.large(run[0]),
                Class::Number if self.suit_boxes(run) => Node { look: Some(Look::Stat), ..grid },
                _ => grid,
            }
        };
        self.runs(&self.wanted(fields)).map(node).map(Sourced::from).collect()
    }

    fn lines(&self, fields: &[FieldId]) -> Option<usize> {
        let lines = |run: &[FieldId]| match (self.class(run[0]), &self.program[run[0]]) {
            (_, field) if field.kind == FieldKind::Container => self.lines(&field.children),
            (_, field) if field.kind == FieldKind::List => {
                (self.program.columns(run[0]).len() <= NARROW_LIST).then_some(6)
            }
            (Class::Large, _) => Some(4),
            (Class::Number, _) if self.suit_boxes(run) => (run.len() <= 4).then_some(4),
            (Class::Gauge | Class::Checklist, _) => Some(2 * run.len()),
            (Class::Words, _) => Some(2 * run.len().div_ceil(2)),
            _ => Some(run.len().div_ceil(2)),
        };
        self.runs(&self.wanted(fields)).map(lines).sum()
    }

    fn runs<'f>(&self, fields: &'f [FieldId]) -> impl Iterator<Item = &'f [FieldId]> {
        fields.chunk_by(|a, b| self.class(*a) == self.class(*b) && self.class(*a) != Class::Large)
    }

    fn large(&self, field: FieldId) -> Node {
        match &self.program[field] {
            container if container.kind == FieldKind::Container => {
                Node { children: self.members(&container.children), ..self.leaf(field) }
            }
            _ => self.leaf(field),
        }
    }

    fn class(&self, field: FieldId) -> Class {
        match (self.program[field].kind, usual_look(self.program, field)) {
            (FieldKind::Container | FieldKind::List | FieldKind::Media, _) | (_, Look::Note) => Class::Large,
            (FieldKind::Button, _) => Class::Button,
            (_, Look::Field) => Class::Words,
            (_, Look::Mark) => Class::Switch,
            (_, Look::Pips | Look::Bar) => Class::Gauge,
            (_, Look::Checklist) => Class::Checklist,
            _ => Class::Number,
        }
    }

    fn suit_boxes(&self, numbers: &[FieldId]) -> bool {
        let is_short = |field: &FieldId| self.program[*field].label.chars().count() <= LONGEST_STAT_LABEL;
        (2..=MOST_STATS).contains(&numbers.len()) && numbers.iter().all(is_short)
    }

    fn wanted(&self, fields: &[FieldId]) -> Vec<FieldId> {
        fields.iter().copied().filter(|field| self.is_wanted(*field)).collect()
    }

    /// A container is wanted for what is inside it.
    fn is_wanted(&self, field: FieldId) -> bool {
        match self.program[field].kind {
            FieldKind::Container => self.program[field].children.iter().any(|inner| self.is_wanted(*inner)),
            _ => !(self.skip)(field),
        }
    }

    fn leaf(&self, field: FieldId) -> Node {
        Node { field: Some(self.program[field].id.to_string().into()), ..Node::default() }
    }
}

fn group(flow: Flow, children: impl IntoIterator<Item = Node>) -> Node {
    Node { flow, children: children.into_iter().map(Sourced::from).collect(), ..Node::default() }
}

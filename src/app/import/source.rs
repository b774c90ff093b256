//! What is being imported, and what a conversion makes of it.

use std::sync::Arc;

use crate::{
    bundle::Loaded,
    engine::{FieldId, Program, State},
    formula::same_text,
    import::{
        Converted, convert, guess, rows_link, suggest,
        table::{Table, TableOptions},
    },
    model::{Conversion, Diagnostic, FieldKind, Json, JsonKind, Link, Location, Makes, counted},
};

#[derive(Clone)]
pub enum Source {
    Tree(Json),
    /// A table is read again when its options change.
    Table {
        bytes: Arc<[u8]>,
        is_pasted: bool,
        options: TableOptions,
        table: Loaded<Arc<Table>>,
    },
}

/// What the source becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Character,
    Rows(FieldId),
    Library(FieldId),
}

impl Target {
    pub fn list(self) -> Option<FieldId> {
        if let Self::Rows(list) | Self::Library(list) = self { Some(list) } else { None }
    }
}

impl Source {
    pub fn of_table(name: &str, bytes: Arc<[u8]>, is_pasted: bool, options: TableOptions) -> Self {
        let table = if is_pasted { Table::pasted(name, &bytes, &options) } else { Table::read(name, &bytes, &options) };
        Self::Table { bytes, is_pasted, options, table: table.map(Arc::new) }
    }

    pub fn table(&self) -> Option<&Table> {
        if let Self::Table { table: Ok(table), .. } = self { Some(table) } else { None }
    }

    /// Enough of it to offer paths and suggest links.
    pub fn sketch(&self, program: &Program) -> Json {
        match self {
            Self::Tree(json) => json.clone(),
            Self::Table { .. } => self.table().map(|table| table.sketch(program)).unwrap_or_default(),
        }
    }

    pub fn is_many(&self) -> bool {
        !matches!(self, Self::Tree(Json { kind: JsonKind::Object(_), .. }))
    }

    pub fn size(&self) -> String {
        match (self, self.table()) {
            (_, Some(table)) => {
                format!("{} of {}", counted(table.count(), "row"), counted(table.headers.len(), "column"))
            }
            (Self::Tree(json), _) if self.is_many() => counted(json.items().len(), "item"),
            _ => String::new(),
        }
    }

    /// What its names fit best.
    pub fn likely_target(&self, program: &Program) -> Target {
        let guessed = guess(&self.sketch(program), program);
        let list = guessed.links.first().filter(|_| guessed.makes == Makes::Library);
        list.and_then(|link| program.list(&link.to).ok()).map_or(Target::Character, Target::Rows)
    }

    pub fn suggestions(&self, program: &Program, target: Target) -> Vec<Link> {
        let sketch = self.sketch(program);
        match (target.list(), self.table()) {
            // Columns without names are taken to be in the list's own order.
            (Some(list), Some(table)) if table.header_row == 0 => {
                let columns = program.columns(list).into_iter().filter(|&column| program.check_stored(column).is_ok());
                let links = table.headers.iter().zip(columns).map(|(from, to)| Link::new(from, &program[to].id));
                vec![Link { to: program[list].id.to_string().into(), links: links.collect(), ..Link::default() }]
            }
            (Some(list), _) => vec![rows_link(&sketch, program, list)],
            (None, Some(table)) => table.character_links(program),
            (None, None) => suggest(&sketch, program, None),
        }
    }

    /// `only` picks one of several records.
    pub fn convert(&self, conversion: &Conversion, only: Option<usize>, onto: &State) -> Loaded<Converted> {
        let is_linked = |link: &Link| {
            let is_list = onto.program().find(&link.to).is_some_and(|it| onto.program()[it].kind == FieldKind::List);
            !is_list || !link.links.is_empty() || !link.from.is_empty()
        };
        let (tree, notes) = match self {
            Self::Table { table: Err(problem), .. } => return Err(problem.clone()),
            _ if !conversion.links.iter().any(is_linked) => {
                let problem = Diagnostic::warning(&Location::default(), "nothing is linked yet");
                return Err(problem.hint("add a link for each value that should come in"));
            }
            Self::Tree(json) => (json.clone(), &[][..]),
            Self::Table { table: Ok(table), .. } => (table.tree_for(&conversion.links, onto.program())?, &*table.notes),
        };
        let tree = only.and_then(|index| tree.items().get(index).cloned()).unwrap_or(tree);
        let Converted { made, log } = convert(conversion, &tree, onto)?;
        Ok(Converted { made, log: notes.iter().cloned().chain(log).collect() })
    }

    /// Whether the first line of pasted cells names any column of the list.
    pub fn has_header(&self, program: &Program, list: FieldId) -> bool {
        let is_label =
            |header: &String| program.columns(list).into_iter().any(|it| same_text(&program[it].label, header));
        self.table().is_some_and(|table| {
            table.headers.iter().any(is_label) || table.names_any(&self.suggestions(program, Target::Rows(list)))
        })
    }
}

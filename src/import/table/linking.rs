//! A table as the source of a conversion.

use std::path::Path;

use super::{Table, Wanted};
use crate::{
    bundle::Loaded,
    document::Document,
    engine::{FieldId, Program, State},
    formula::{same_text, slug},
    import::{Imported, guess, import, recognise, rows_link, suggest},
    model::{Conversion, Diagnostic, FieldKind, Json, Link, Location, Makes, Member, Taking},
};

impl Table {
    /// One row, with the first text of every column: enough to suggest links from.
    pub fn sketch(&self, program: &Program) -> Json {
        let lists = || program.ids().map(|id| &program[id]).filter(|field| field.kind == FieldKind::List);
        let is_list =
            |header: &str| lists().any(|list| [&list.id, &list.label].iter().any(|it| slug(it) == slug(header)));
        let mut firsts = vec![None; self.headers.len()];
        for cell in self.lines.iter().flat_map(|line| &line.cells) {
            firsts[cell.column].get_or_insert(&*cell.text);
        }
        let member = |(header, first): (&String, Option<&str>)| {
            let text = Json::from(first.unwrap_or_default());
            Member::new(header, if is_list(header) { Json::array(vec![text]) } else { text })
        };
        Json::array(vec![Json::object(self.headers.iter().zip(firsts).map(member).collect())])
    }

    /// Links that make a character of each row.
    pub fn character_links(&self, program: &Program) -> Vec<Link> {
        let mut links = suggest(&self.sketch(program), program, None);
        if !self.is_export(program) {
            return links;
        }
        // An export holds what the sheet shows, so whatever brings modifiers goes in before the numbers that have them.
        let field = |link: &Link| program.find(&link.to).map(|id| &program[id]);
        links.retain(|link| {
            field(link).is_some_and(|field| field.follows.is_none() && !field.linked && !field.chooses_configurations())
        });
        for link in &mut links {
            let is_modified = |kind| matches!(kind, FieldKind::Basic | FieldKind::Option | FieldKind::Alias);
            if field(link).is_some_and(|field| is_modified(field.kind)) {
                link.taking = Taking::Total;
            }
        }
        let rank = |link: &Link| match field(link).map(|field| field.kind) {
            Some(FieldKind::Package) => 0,
            Some(FieldKind::List) => 2,
            Some(FieldKind::Alias) => 3,
            Some(FieldKind::Counter) => 5,
            _ => 1,
        };
        // They go in twice: a level decides what is granted, and the rows then change other numbers.
        let again = links.iter().filter(|link| field(link).is_some_and(|it| is_number(it) && rank(link) == 1));
        let mut ranked: Vec<_> = links.iter().map(|link| (rank(link), link)).chain(again.map(|it| (4, it))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, link)| link.clone()).collect()
    }

    /// Whether it has a column for each field by its id, computed ones too, as `export` writes.
    fn is_export(&self, program: &Program) -> bool {
        let fields = program.ids().map(|id| &program[id]).filter(|it| it.list.is_none() && it.kind.has_value());
        fields.clone().any(|field| field.kind.is_computed())
            && fields.clone().all(|field| self.headers.iter().any(|header| same_text(header, &field.id)))
    }

    /// Links for the list that is named, else for whatever the columns fit best.
    pub fn guess(&self, program: &Program, list: Option<FieldId>) -> Conversion {
        let (sketch, template) = (self.sketch(program), Some(program.template.head.id.clone().into()));
        let (makes, links) = match list {
            Some(list) => (Makes::Library, vec![rows_link(&sketch, program, list)]),
            None => match guess(&sketch, program) {
                Conversion { makes: Makes::Library, links, .. } => (Makes::Library, links),
                _ => (Makes::Characters, self.character_links(program)),
            },
        };
        Conversion { template, makes, links, ..Conversion::default() }
    }

    /// Each row, with its cells read for the fields that these links give them to.
    pub fn rows_for(&self, links: &[Link], program: &Program) -> Vec<Loaded<Json>> {
        let is_read = |header: &str| has_formula_with(links, &header.to_lowercase());
        let unlinked = |header: &str| if is_read(header) { Wanted::Any } else { Wanted::Text };
        self.rows(|header| wanted(links, None, header, program).unwrap_or_else(|| unlinked(header)))
    }

    /// The same as one array, if every row can be read.
    pub fn tree_for(&self, links: &[Link], program: &Program) -> Loaded<Json> {
        let rows = self.rows_for(links, program).into_iter().collect::<Loaded<_>>()?;
        Ok(Json { at: self.at.clone(), ..Json::array(rows) })
    }

    /// The conversion that recognises it by its first row.
    pub fn recognised(&self) -> Option<Conversion> {
        recognise(&self.rows(|_| Wanted::Text).into_iter().next()?.ok()?)
    }

    /// Rows that fit a list become a library, or with `is_onto_character` that character's own rows.
    pub fn import(
        &self,
        conversion: Option<Conversion>,
        onto: Option<&State>,
        list: Option<&str>,
        is_onto_character: bool,
    ) -> Loaded<Imported> {
        let conversion = conversion.or_else(|| self.recognised().filter(|_| list.is_none()));
        let own = conversion.as_ref().and_then(|it| it.template.as_ref()).filter(|_| onto.is_none());
        let own = own.map(|template| Document::open(Path::new(&template.value))).transpose()?;
        let onto = onto.or(own.as_ref().map(Document::state)).ok_or_else(|| {
            Diagnostic::error(&self.at, "a table needs a template to go into").hint("name one with --template")
        })?;
        let (program, is_guessed) = (onto.program(), conversion.is_none());
        let list = list.map(|list| program.list(list)).transpose();
        let list = list.map_err(|fault| Diagnostic::from_fault(&Location::default(), &fault))?;
        let mut conversion = conversion.unwrap_or_else(|| self.guess(program, list));
        if is_guessed && list.is_none() && !self.names_any(&conversion.links) {
            return Err(self.unmatched(program));
        }
        if is_onto_character && conversion.makes == Makes::Library {
            conversion.makes = Makes::Character;
        }
        let imported = import(&self.tree_for(&conversion.links, program)?, Some(conversion), Some(onto))?;
        Ok(Imported { by: imported.by.filter(|_| !is_guessed), ..imported })
    }

    /// Whether a header is the name of a field. A list takes any column of words for its names, which shows nothing.
    pub fn names_any(&self, links: &[Link]) -> bool {
        let is_named = |link: &Link| link.from.iter().any(|from| *link.to != "name" || slug(from) == "name");
        links.iter().any(|link| is_named(link) || self.names_any(&link.links))
    }

    pub(super) fn unmatched(&self, program: &Program) -> Diagnostic {
        let cause = format!("no column has the name of a field of {}", program.template.head.name);
        let hint = "rename the columns, or give a --conversion that links them";
        Diagnostic::error(&self.at, format!("{cause}: they are {}", self.headers.join(", "))).hint(hint)
    }
}

fn is_number(field: &crate::engine::Field) -> bool {
    field.kind == FieldKind::Basic && matches!(Wanted::of(field), Wanted::Number(_))
}

fn wanted(links: &[Link], list: Option<FieldId>, header: &str, program: &Program) -> Option<Wanted> {
    links.iter().find_map(|link| {
        let field = list.map_or_else(|| program.find(&link.to), |list| program.column(list, &link.to));
        if !link.from.iter().any(|from| same_text(from.trim(), header)) {
            return wanted(&link.links, field, header, program);
        }
        Some(match field.map(|id| &program[program[id].stands_for().unwrap_or(id)]) {
            _ if link.formula.is_some() => Wanted::Any,
            _ if !link.map.is_null() || link.from.len() > 1 => Wanted::Text,
            Some(field) if field.kind != FieldKind::Alias => Wanted::of(field),
            _ => Wanted::Any,
        })
    })
}

fn has_formula_with(links: &[Link], word: &str) -> bool {
    links.iter().any(|link| {
        let mut formulas = [&link.formula, &link.filter, &link.each].into_iter().flatten();
        formulas.any(|formula| formula.to_lowercase().contains(word)) || has_formula_with(&link.links, word)
    })
}

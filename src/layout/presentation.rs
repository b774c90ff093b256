//! A template's layout and skin, loaded once and used for every pass.

use std::sync::Arc;

use super::{
    Draft, Skin,
    plan::{self, Plan},
};
use crate::{
    bundle::Template,
    engine::{Place, Program, State},
    model::Diagnostic,
};

/// A layout and a skin for one template. Make a new one when the program, or the sheet's choice of them, changes.
#[derive(Debug)]
pub struct Presentation {
    pub(super) plan: Plan,
    pub(super) template_name: String,
    pub(super) attribution: String,
    skin: Arc<Skin>,
    problems: Vec<Diagnostic>,
}

impl Presentation {
    /// A layout by name, and a skin by id or folder; where `None`, those that the sheet asks for.
    /// Fails if one that is named cannot be found or read.
    pub(crate) fn new(state: &State, layout: Option<&str>, skin: Option<&str>) -> Result<Self, Diagnostic> {
        let (program, mut problems) = (state.program(), Vec::new());
        let plan = match layout {
            Some(_) => Plan::new(program, layout, &mut problems)?,
            None => preferred_plan(state, &mut problems),
        };
        let skin = match skin {
            Some(reference) => match state.program().template.skin_named(reference) {
                Some(name) => Skin::named(state, name, &mut problems)?,
                None => Skin::load(reference, &mut problems)?,
            },
            None => Skin::of(state, &mut problems),
        };
        Ok(Self::assemble(&program.template, plan, skin, problems))
    }

    /// What the sheet asks for. For what is broken, the derived layout and the default skin stand in.
    pub(crate) fn of(state: &State) -> Self {
        let (program, mut problems) = (state.program(), Vec::new());
        let (plan, skin) = (preferred_plan(state, &mut problems), Skin::of(state, &mut problems));
        Self::assemble(&program.template, plan, skin, problems)
    }

    /// The names that [`Self::new`] takes for a layout.
    pub(crate) fn layouts(program: &Program) -> impl Iterator<Item = &str> {
        plan::names(&program.template)
    }

    /// Puts places in the order in which the layout shows their fields and lists. What it leaves out goes last.
    pub fn sort(&self, state: &State, places: &mut [Place]) {
        let fields = self.plan.fields(state.program());
        places.sort_by_cached_key(|place| {
            let field = place.row.map_or(place.field, |row| state.row(row).list);
            fields.iter().position(|shown| *shown == field).unwrap_or(usize::MAX)
        });
    }

    /// The layout that a sheet is shown in, for editing.
    pub(crate) fn draft(state: &State) -> Draft {
        preferred_plan(state, &mut Vec::new()).draft
    }

    pub(crate) fn derived_draft(program: &Program) -> Draft {
        Plan::derived(program, &mut Vec::new()).draft
    }

    pub(super) fn layout_name(&self) -> &str {
        self.plan.draft.name.as_deref().unwrap_or(Draft::DERIVED_LAYOUT)
    }

    /// The width of the widest fixed page, or 0.
    pub fn page_width(&self) -> f32 {
        self.plan.nodes.iter().filter_map(|node| Some(node.page_size()?.0)).fold(0.0, f32::max)
    }

    pub fn skin(&self) -> &Skin {
        &self.skin
    }

    /// Changes the skin and keeps the layout.
    pub(crate) fn wear(&mut self, skin: Arc<Skin>) {
        self.skin = skin;
    }

    /// Faults of the layout and the skin, each of which has been worked around.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    fn assemble(template: &Template, plan: Plan, skin: Skin, problems: Vec<Diagnostic>) -> Self {
        let (template_name, attribution) = (template.head.name.clone(), template.head.attribution.clone());
        Self { plan, template_name, attribution, skin: skin.into(), problems }
    }
}

fn preferred_plan(state: &State, problems: &mut Vec<Diagnostic>) -> Plan {
    Plan::new(state.program(), state.layout(), problems).unwrap_or_else(|error| {
        problems.push(error);
        Plan::derived(state.program(), problems)
    })
}

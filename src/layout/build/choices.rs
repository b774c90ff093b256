//! The choices that packages and rows offer.

use super::{Builder, Scope};
use crate::{
    engine::OpenChoice,
    layout::{
        Part, Spot,
        block::{Block, Keep},
        skin::Role,
    },
};

const LEAST_WIDTH: f32 = 150.0;

impl Builder<'_> {
    /// A panel of the choices that are still to be made, if there are any.
    pub fn open_choices(&mut self, width: f32, scope: &Scope<'_>) -> Option<Block> {
        let open: Vec<_> = self.state.choices().into_iter().filter(|choice| !choice.is_complete()).collect();
        let scope = scope.with("to_do");
        let fill = |builder: &mut Self, width| builder.choices(&open, width, &scope);
        (!open.is_empty()).then(|| self.framed("Still to choose", width, &scope, fill))
    }

    /// On screen the others are among the to-dos. On paper they are blanks to fill in.
    pub(super) fn listed_choices(&self) -> Vec<OpenChoice> {
        let shown = self.state.choices().into_iter().filter(|choice| self.state.is_shown(choice.holder));
        shown.filter(|choice| self.screen.is_none() || choice.is_complete()).collect()
    }

    pub(super) fn choices(&mut self, choices: &[OpenChoice], width: f32, scope: &Scope<'_>) -> Block {
        let scope = scope.with("field").with("option");
        let (style, label_style) = (self.style(Role::Value, &scope), self.style(Role::Label, &scope));
        let columns = ((width / LEAST_WIDTH) as usize).max(1);
        self.grid(choices, columns, width, (8.0, 4.0), |builder, choice, width| {
            let scope = scope.blaming(Some(choice.holder));
            let mut words: Vec<_> = choice.picked.iter().map(|pick| pick.label.clone()).collect();
            let mut style = style.clone();
            if !choice.is_complete() && builder.screen.is_some() {
                let more = if words.is_empty() { "" } else { " more" };
                words.push(format!("choose {}{more}", choice.count - words.len()));
                style.color = builder.style(Role::Control, &scope).color;
            }
            let label = if choice.owner.is_empty() {
                choice.label.clone()
            } else {
                format!("{}: {}", choice.owner, choice.label)
            };
            let inner = width - style.padding.horizontal();
            let value = builder.drop_down(&words.join(", "), &style, inner, &scope).boxed(&style.decor, style.padding);
            let caption = builder.text(&label, &label_style, width, &scope);
            let spot =
                Spot { part: Part::Choice { holder: choice.holder, id: choice.id.clone() }, ..Spot::group(label) };
            Block::stack(width, 0.0, vec![value.spot(spot), caption]).sink(1.0).keep(Keep::IfShort)
        })
    }
}

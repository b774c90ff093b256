//! The steps of an action as a tree of cards. Each reads as a sentence, and a click opens its form.

use egui::{Frame, Id, Label, Margin, Response, RichText, Sense, Stroke, Ui};
use rustc_hash::FxHashSet;

use super::step_kinds::{HEADINGS, STEPS};
use crate::{
    app::{
        configure::form::{Control, Faults, KIND, Kind, SpecForm, line, menu, menu_item, summary_line, written},
        theme::{self, Icon, RADIUS, strong_font, tokens},
        widgets::{beside_button, button, from_right, icon_button, twisty, with_code},
    },
    bundle::{Amendment, Part},
    model::{Json, JsonPath, counted},
};

#[derive(Default)]
pub struct StepEditor {
    /// The step whose form is shown.
    open: Option<JsonPath>,
    /// The steps whose branches are not.
    folded: FxHashSet<JsonPath>,
    /// What is to be open from the next pass on, so that a box that a click leaves is still drawn, and applied.
    opening: Option<Option<JsonPath>>,
}

/// A list of steps: an action's own, or one inside a step.
#[derive(Clone)]
struct Branch {
    list: JsonPath,
    /// With formulas in backticks.
    label: String,
    /// What the numbers of its steps start with: `2b.`
    prefix: String,
    band: Option<JsonPath>,
}

/// The step that is being dragged.
struct Dragged(JsonPath);

impl Branch {
    /// "the action", or "2b".
    fn name(&self) -> &str {
        self.prefix.strip_suffix('.').unwrap_or("the action")
    }

    fn of_step(step: &Json, at: &JsonPath, number: &str) -> Vec<Self> {
        let mut branches = Vec::new();
        let mut add = |list, label, band| {
            let letter =
                ('a'..='z').nth(branches.len()).map_or_else(|| format!("-{}", branches.len() + 1), String::from);
            branches.push(Self { list, label, prefix: format!("{number}{letter}."), band });
        };
        for key in Kind::of(&STEPS, step).into_iter().flat_map(Kind::keys) {
            match key.control {
                Control::Steps => add(at.key(key.line.key), key.line.label.to_owned(), None),
                Control::Bands => {
                    for (index, band) in step.get(key.line.key).into_iter().flat_map(Json::as_list).enumerate() {
                        let label =
                            band.get("from").map_or("Otherwise".to_owned(), |from| format!("From `{}`", written(from)));
                        let band = at.key(key.line.key).index(index);
                        add(band.key("steps"), label, Some(band));
                    }
                }
                _ => {}
            }
        }
        branches
    }
}

impl StepEditor {
    /// Opens the innermost step that holds this place.
    pub fn reveal(&mut self, at: &JsonPath) {
        let around = (0..=at.0.len()).rev().map(|length| at.first(length));
        let is_step = |path: &JsonPath| {
            path.in_list().is_some() && matches!(path.keys_outward().next(), Some("steps" | "then" | "else"))
        };
        self.open = around.into_iter().find(is_step);
        self.folded.clear();
    }

    pub fn show(&mut self, ui: &mut Ui, action: &mut SpecForm, faults: &Faults) {
        let own = Branch { list: action.at.key("steps"), label: String::new(), prefix: String::new(), band: None };
        self.branch(ui, action, &own, &[], faults);
        if let Some(open) = self.opening.take() {
            self.open = open;
            ui.ctx().request_repaint();
        }
    }

    /// `beside` are all the branches of the step that this one is in.
    fn branch(&mut self, ui: &mut Ui, form: &mut SpecForm, branch: &Branch, beside: &[Branch], faults: &Faults) {
        let count = form.items_at(&branch.list).len();
        for index in 0..count {
            let mut step = form.inner(branch.list.index(index), format!("Step {}{}", branch.prefix, index + 1));
            ui.push_id(index, |ui| self.step(ui, &mut step, branch, beside, faults));
        }
        let color = tokens(ui).accent;
        let add = egui::Button::new((
            theme::icon(Icon::Plus).color(color),
            RichText::new("Add step").size(12.0).color(color),
        ));
        let add = ui.add(add.frame_when_inactive(branch.prefix.is_empty()));
        let add = add.accessible_name(format!("Add step to {}", branch.name()));
        self.take_drop(ui, form, &add, |_| branch.list.index(count));
        if let Some(step) = menu(&add, |ui| step_menu(ui, form, &branch.list)) {
            self.insert(ui, form, "Add step", branch, count, step);
        }
    }

    fn step(&mut self, ui: &mut Ui, step: &mut SpecForm, home: &Branch, beside: &[Branch], faults: &Faults) {
        let (json, at, tokens) = (step.json(), step.at.clone(), tokens(ui));
        let kind = Kind::of(&STEPS, &json).unwrap_or(&KIND);
        let branches = Branch::of_step(&json, &at, step.subject.trim_start_matches("Step "));
        let (is_open, is_folded) = (self.open.as_ref() == Some(&at), self.folded.contains(&at));
        let shown = if is_folded { &[][..] } else { &branches[..] };
        let inner: Vec<_> = shown.iter().map(|branch| branch.list.clone()).collect();
        let (fill, edge) = if is_open { (tokens.surface, tokens.accent) } else { (tokens.raised, tokens.border) };
        let frame = Frame::new().fill(fill).stroke(Stroke::new(1.0, edge)).corner_radius(RADIUS + 1);
        frame.inner_margin(Margin::symmetric(4, 2)).show(ui, |ui| {
            ui.horizontal(|ui| {
                from_right(ui, |ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    let tools = icon_button(ui, Icon::Ellipsis, &format!("Menu of {}", step.subject));
                    menu(&tools, |ui| {
                        self.tools(ui, step, home, beside);
                        Some(())
                    });
                    if !branches.is_empty()
                        && twisty(ui, !is_folded, &step.subject).clicked()
                        && !self.folded.remove(&at)
                    {
                        self.folded.insert(at.clone());
                    }
                    if is_folded {
                        let count = branches.iter().map(|branch| step.items_at(&branch.list).len()).sum();
                        ui.label(RichText::new(counted(count, "step")).size(11.5).color(tokens.text_faint));
                    }
                    let head = summary_line(ui, kind, &json, &step.subject, is_open, Sense::click_and_drag());
                    if head.clicked() {
                        self.opening = Some((!is_open).then(|| at.clone()));
                    }
                    head.dnd_set_drag_payload(Dragged(at.clone()));
                    let index = at.in_list().map_or(0, |(_, index)| index);
                    self.take_drop(ui, step, &head, |is_lower| home.list.index(index + usize::from(is_lower)));
                });
            });
            if is_open || faults.any_apart(&at, &inner) {
                Frame::new().inner_margin(Margin { left: 6, right: 6, top: 0, bottom: 4 }).show(ui, |ui| {
                    faults.show(ui, &at, &inner);
                    if is_open {
                        step.kind(ui, kind);
                        add_band(ui, step);
                    }
                });
            }
            for branch in shown {
                let margin = Margin { left: 20, right: 2, top: 0, bottom: 2 };
                let drawn = Frame::new().inner_margin(margin).show(ui, |ui| {
                    ui.push_id(&branch.prefix, |ui| {
                        branch_head(ui, step, branch, is_open);
                        self.branch(ui, step, branch, &branches, faults);
                    });
                });
                let rect = drawn.response.rect;
                ui.painter().vline(
                    rect.left() + 11.0,
                    rect.y_range().shrink(3.0),
                    Stroke::new(2.0, tokens.accent.gamma_multiply(0.35)),
                );
            }
        });
    }

    fn tools(&mut self, ui: &mut Ui, step: &mut SpecForm, home: &Branch, beside: &[Branch]) {
        let Some((_, index)) = step.at.in_list() else { return };
        let (json, count) = (step.json(), step.items_at(&home.list).len());
        let end = |branch: &Branch| branch.list.index(step.items_at(&branch.list).len());
        let into = |branch: &Branch| {
            (
                Icon::CornerDownRight,
                format!("Move into {}: {}", branch.name(), branch.label.replace('`', "")),
                end(branch),
            )
        };
        let mut moves = Vec::new();
        moves.extend(index.checked_sub(1).map(|above| (Icon::ArrowUp, "Move up".to_owned(), home.list.index(above))));
        moves
            .extend((index + 1 < count).then(|| (Icon::ArrowDown, "Move down".to_owned(), home.list.index(index + 2))));
        for near in index.checked_sub(1).into_iter().chain((index + 1 < count).then_some(index + 1)) {
            let number = format!("{}{}", home.prefix, near + 1);
            moves.extend(
                Branch::of_step(&step.items_at(&home.list)[near], &home.list.index(near), &number).iter().map(into),
            );
        }
        moves.extend(beside.iter().filter(|branch| branch.list != home.list).map(into));
        // The branches of a step lie one key below it, and those of its bands three.
        let depth = home.list.0.len() - if home.band.is_some() { 3 } else { 1 };
        if let Some((list, around)) = home.list.first(depth).in_list().filter(|_| !beside.is_empty()) {
            moves.push((Icon::CornerUpLeft, "Move out".to_owned(), list.index(around + 1)));
        }
        for (icon, name, to) in moves {
            if menu_item(ui, icon, &name).clicked() {
                self.shift(step, step.at.clone(), &to);
            }
        }

        ui.separator();
        if menu_item(ui, Icon::CopyPlus, "Duplicate").clicked() {
            self.insert(ui, step, "Duplicate step", home, index + 1, json.clone());
        }
        let (is_copied, is_cut) =
            (menu_item(ui, Icon::Copy, "Copy").clicked(), menu_item(ui, Icon::Scissors, "Cut").clicked());
        if is_copied || is_cut {
            ui.data_mut(|data| data.insert_temp(clipboard(), json));
        }
        if let Some(copied) = copied(ui)
            && menu_item(ui, Icon::ClipboardPaste, "Paste after").clicked()
        {
            self.insert(ui, step, "Paste step", home, index + 1, copied);
        }
        if menu_item(ui, Icon::Trash2, "Remove").clicked() || is_cut {
            let removal = Amendment::Put { part: Part::Behaviour, at: step.at.clone(), value: None };
            step.design("Remove step".to_owned(), vec![removal]);
            self.rearranged(None);
        }
    }

    fn insert(&mut self, ui: &Ui, form: &mut SpecForm, title: &str, branch: &Branch, index: usize, item: Json) {
        if let Some(kind) = Kind::of(&STEPS, &item) {
            kind.focus_first(ui, &format!("Step {}{}", branch.prefix, index + 1));
        }
        form.design(
            title.to_owned(),
            vec![Amendment::Insert { part: Part::Behaviour, list: branch.list.clone(), index, item }],
        );
        self.rearranged(Some(branch.list.index(index)));
    }

    /// Moves a step to just before the one at `to`.
    fn shift(&mut self, form: &mut SpecForm, from: JsonPath, to: &JsonPath) {
        let Some((list, index)) = to.in_list() else { return };
        self.rearranged((self.open.as_ref() == Some(&from)).then(|| to.after_removing(&from)));
        form.design("Move step".to_owned(), vec![Amendment::Move { part: Part::Behaviour, from, list, index }]);
    }

    /// The paths that were kept now lead to other steps.
    fn rearranged(&mut self, open: Option<JsonPath>) {
        self.opening = Some(open);
        self.folded.clear();
    }

    /// `place` says where a step goes that is dropped on the upper or the lower half of `target`.
    fn take_drop(&mut self, ui: &Ui, form: &mut SpecForm, target: &Response, place: impl Fn(bool) -> JsonPath) {
        let Some((dragged, pointer)) = target.dnd_hover_payload::<Dragged>().zip(ui.ctx().pointer_interact_pos())
        else {
            return;
        };
        let is_lower = pointer.y > target.rect.center().y && place(true) != place(false);
        let to = place(is_lower);
        if to.starts_with(&dragged.0) || to.after_removing(&dragged.0) == dragged.0 {
            return;
        }
        let height = if is_lower { target.rect.bottom() + 3.0 } else { target.rect.top() - 3.0 };
        ui.painter().hline(ui.max_rect().x_range(), height, Stroke::new(2.5, tokens(ui).accent));
        if target.dnd_release_payload::<Dragged>().is_some() {
            self.shift(form, dragged.0.clone(), &to);
        }
    }
}

/// A copied step is kept with the window, so that it can be pasted into another sheet.
fn clipboard() -> Id {
    Id::unique("copied step")
}

fn copied(ui: &Ui) -> Option<Json> {
    ui.data(|data| data.get_temp(clipboard()))
}

/// The kinds of step side by side under their headings. Returns a new step of the one that is picked.
fn step_menu(ui: &mut Ui, form: &SpecForm, list: &JsonPath) -> Option<Json> {
    let mut picked = copied(ui).filter(|_| menu_item(ui, Icon::ClipboardPaste, "Paste the copied step").clicked());
    let heading = |kind: &Kind| HEADINGS.iter().find(|(first, _)| kind.marks == [*first]).map(|(_, heading)| *heading);
    let groups: Vec<_> = STEPS.chunk_by(|_, next| heading(next).is_none()).collect();
    ui.set_width(470.0);
    ui.columns(2, |columns| {
        for (index, group) in groups.iter().enumerate() {
            let ui = &mut columns[index / 2];
            let title = RichText::new(heading(&group[0]).unwrap_or_default().to_uppercase()).font(strong_font(10.5));
            Frame::new()
                .inner_margin(Margin::symmetric(6, 5))
                .show(ui, |ui| ui.label(title.color(tokens(ui).text_faint)));
            picked = form.kind_menu(ui, group, list).map(|(_, json)| json).or(picked.take());
        }
    });
    picked
}

/// A branch's label; for a band of the open step, the box that says where it starts.
fn branch_head(ui: &mut Ui, step: &mut SpecForm, branch: &Branch, is_open: bool) {
    let Some(at) = branch.band.clone().filter(|_| is_open) else {
        ui.add(Label::new(with_code(&branch.label, 12.0, tokens(ui).accent)).truncate());
        return;
    };
    let mut band = step.inner(at.clone(), format!("Band {}", branch.name()));
    ui.horizontal_top(|ui| {
        beside_button(ui, |ui| {
            band.formula(ui, line("from", "From", "Otherwise"));
            band.text(ui, line("label", "Called", "Its name in the odds"));
        });
        let title = format!("Remove {}", band.subject);
        if icon_button(ui, Icon::Trash2, &title).clicked() {
            band.design(title, vec![Amendment::Put { part: Part::Behaviour, at, value: None }]);
        }
    });
}

fn add_band(ui: &mut Ui, step: &mut SpecForm) {
    if step.get("branch").is_null() || !button(ui, Icon::Plus, "Add band").clicked() {
        return;
    }
    // It goes before the band that takes whatever is left.
    let (list, item) = (step.at.key("bands"), serde_json::json!({"from": 1, "steps": []}).into());
    let index = step.items_at(&list).iter().position(|band| band.get("from").is_none()).unwrap_or(usize::MAX);
    step.design("Add band".to_owned(), vec![Amendment::Insert { part: Part::Behaviour, list, index, item }]);
}

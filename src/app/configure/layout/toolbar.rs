//! The bar above the sheet, and the menu of a node.

use egui::{Button, Frame, Id, Margin, Panel, Popup, PopupKind, RichText, Role, Ui, WidgetInfo, vec2};

use super::{LayoutEditor, drag::Hold, tool::Tool, tree::parent};
use crate::{
    app::{
        bar::{item, roomy, submenu},
        command::Command,
        execute::Wish,
        prompt::focus_first,
        theme::{Icon, ROW, tokens},
        widgets::{from_right, glyph, glyph_button, icon_button, note},
    },
    engine::State,
    model::JsonPath,
};

/// The width from which the bar has room for the grouping tools themselves.
const WIDE: f32 = 640.0;
/// The most groups around the selection that are named.
const CRUMBS: usize = 4;

impl LayoutEditor {
    pub fn toolbar(&mut self, ui: &mut Ui, state: &State, wishes: &mut Vec<Wish>) {
        self.refresh(state);
        let frame = Frame::new().fill(tokens(ui).surface).inner_margin(Margin::symmetric(8, 3));
        Panel::top("layout tools").frame(frame).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
            let is_wide = ui.available_width() >= WIDE;
            ui.horizontal(|ui| {
                self.layouts_menu(ui, state, wishes);
                ui.add_space(6.0);
                self.drop_down(ui, Icon::Plus, "Add to the layout", &Tool::ADDING);
                match is_wide {
                    true => self.buttons(ui, &Tool::GROUPING),
                    false => self.drop_down(ui, Icon::Group, "Group", &Tool::GROUPING),
                }
                self.drop_down(ui, Icon::AlignStartVertical, "Align", &Tool::ALIGNING);
                self.buttons(ui, &[Tool::Duplicate, Tool::Remove]);
                from_right(ui, |ui| self.view_tools(ui, wishes));
            });
            ui.spacing_mut().interact_size.y = 20.0;
            ui.horizontal(|ui| self.breadcrumb(ui, state));
        });
        self.ask_for_name(ui, state);
    }

    fn buttons(&mut self, ui: &mut Ui, tools: &[Tool]) {
        for &tool in tools {
            let ((icon, name), color) = (tool.face(), tokens(ui).text_soft);
            let button = ui.add_enabled_ui(self.allows(tool), |ui| glyph_button(ui, icon, name, ROW, color)).inner;
            let tip =
                tool.keys().map_or(name.to_owned(), |keys| format!("{name}  ({})", ui.ctx().format_shortcut(&keys)));
            if button.on_hover_text(&tip).on_disabled_hover_text(&tip).clicked() {
                self.asked = Some(tool);
            }
        }
    }

    fn drop_down(&mut self, ui: &mut Ui, icon: Icon, name: &str, tools: &[Tool]) {
        Popup::menu(&icon_button(ui, icon, name)).show(|ui| roomy(ui, 220.0, |ui| self.items(ui, tools)));
    }

    fn items(&mut self, ui: &mut Ui, tools: &[Tool]) {
        for &tool in tools {
            let keys = tool.keys().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
            if ui.add_enabled_ui(self.allows(tool), |ui| item(ui, tool.face().1, &keys, false)).inner.clicked() {
                self.asked = Some(tool);
                ui.ctx().request_repaint();
                ui.close();
            }
        }
        if tools == Tool::ALIGNING && !self.allows(tools[0]) {
            ui.set_max_width(230.0);
            note(ui, "These are for boxes on a fixed page or a canvas, or in a group that is placed freely.");
        }
    }

    fn view_tools(&mut self, ui: &mut Ui, wishes: &mut Vec<Wish>) {
        for (icon, command) in
            [(Icon::ZoomIn, Command::ZoomIn), (Icon::Scan, Command::ZoomReset), (Icon::ZoomOut, Command::ZoomOut)]
        {
            if icon_button(ui, icon, &format!("{} (layout)", command.label())).clicked() {
                wishes.push(Wish::Command(command));
            }
        }
        let (is_on, name) = (!self.is_snapping_off, "Snap to the grid, guides and neighbours");
        let snap =
            glyph_button(ui, Icon::Magnet, name, ROW, if is_on { tokens(ui).accent } else { tokens(ui).text_faint });
        snap.widget_info(|| WidgetInfo::selected(Role::Switch, true, is_on, name));
        self.is_snapping_off ^= snap.on_hover_text(format!("{name}: {}", if is_on { "on" } else { "off" })).clicked();
    }

    /// The groups around the selection, from the outermost; or what can be done now.
    fn breadcrumb(&mut self, ui: &mut Ui, state: &State) {
        let advice = match (self.drag.as_ref().map(|drag| &drag.hold), self.picked.len()) {
            (Some(Hold::Nodes), _) if self.allows(Tool::Align(0, 0)) => {
                "Alt: no snapping. Ctrl: into a panel. Esc: cancel.".into()
            }
            (Some(Hold::Nodes), _) => "Drop at the end of a field to make a row. Esc: cancel.".into(),
            (_, 0) => "Click or drag a box. Shift adds to the selection.".into(),
            (_, 1) => String::new(),
            (_, count) => format!("{count} boxes are selected"),
        };
        if !advice.is_empty() {
            ui.add(egui::Label::new(RichText::new(advice).size(11.5).color(tokens(ui).text_faint)).truncate());
            return;
        }
        let outward = std::iter::successors(self.picked.last().cloned(), |path| Some(parent(path)));
        let mut paths: Vec<JsonPath> = outward.take_while(|path| !path.0.is_empty()).take(CRUMBS + 1).collect();
        paths.reverse();
        ui.spacing_mut().button_padding = vec2(4.0, 1.0);
        for (index, path) in paths.into_iter().enumerate() {
            let name = self.tree.get(&path).map(|item| item.name(state.program())).unwrap_or_default();
            if index > 0 {
                glyph(ui, Icon::ChevronRight, 11.0, tokens(ui).text_faint);
            }
            let color = if self.picked.contains(&path) { tokens(ui).accent } else { tokens(ui).text_soft };
            let button =
                Button::new(RichText::new(&name).size(12.0).color(color)).frame_when_inactive(false).truncate();
            if ui.add(button).accessible_name(format!("Go to {name}")).clicked() {
                self.pick(vec![path]);
                self.has_keys = true;
            }
        }
    }

    pub(super) fn menu(&mut self, ui: &Ui) {
        let Some(at) = self.menu_at else { return };
        let (id, mut is_open) = (Id::unique("layout menu"), true);
        let popup = Popup::new(id, ui.ctx().clone(), at, ui.layer_id()).kind(PopupKind::Menu);
        let popup =
            popup.layout(egui::Layout::top_down_justified(egui::Align::Min)).style(egui::containers::menu::menu_style);
        popup.open_bool(&mut is_open).show(|ui| {
            roomy(ui, 240.0, |ui| {
                let first = submenu(ui, "Select", |ui| self.items(ui, &Tool::SELECTING));
                focus_first(ui, &first);
                submenu(ui, "Add", |ui| self.items(ui, &Tool::ADDING));
                submenu(ui, "Align", |ui| self.items(ui, &Tool::ALIGNING));
                ui.separator();
                self.items(ui, &Tool::EDITING);
                ui.separator();
                self.items(ui, &Tool::GROUPING);
            });
        });
        if !is_open || self.asked.is_some() {
            self.menu_at = None;
        }
    }
}

//! The rules desk.

use egui::Ui;

use crate::app::tab::{Request, Tab};

#[derive(Default)]
pub struct RulesDesk {}

pub fn show(_: &mut Ui, _: &mut Tab, _: &mut Vec<Request>) {}

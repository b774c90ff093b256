//! The tables desk.

use egui::Ui;

use crate::app::tab::{Request, Tab};

#[derive(Default)]
pub struct TablesDesk {}

pub fn show(_: &mut Ui, _: &mut Tab, _: &mut Vec<Request>) {}

//! The template desk.

use egui::Ui;

use crate::app::{
    execute::Wish,
    tab::{Request, Tab},
};

#[derive(Default)]
pub struct TemplateDesk {}

pub fn show(_: &mut Ui, _: &mut Tab, _: &mut Vec<Request>, _: &mut Vec<Wish>) {}

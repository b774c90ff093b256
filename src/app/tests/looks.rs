//! Themes, skins, shortcuts, settings and credits.

use egui::Color32;

use super::*;
use crate::{
    app::{command::Command, theme},
    layout::Paper,
};

fn contrast(a: Color32, b: Color32) -> f32 {
    let light = |color| {
        let linear = egui::Rgba::from(color);
        0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
    };
    light(a).max(light(b)) / light(a).min(light(b))
}

#[test]
fn text_is_readable_on_every_surface() {
    for tokens in [&theme::LIGHT, &theme::DARK] {
        let inks = [
            tokens.text,
            tokens.text_soft,
            tokens.text_faint,
            tokens.accent,
            tokens.good,
            tokens.warning,
            tokens.error,
        ];
        let on_surfaces =
            inks.into_iter().flat_map(|ink| [tokens.bar, tokens.surface, tokens.raised].map(|on| (ink, on)));
        let tinted =
            [(tokens.on_accent, tokens.accent), (tokens.accent, tokens.accent_wash), (tokens.error, tokens.error_wash)];
        for (ink, on) in on_surfaces.chain(tinted) {
            assert!(contrast(ink, on) >= 4.5, "{ink:?} on {on:?}");
        }
    }
}

#[test]
fn the_embedded_fonts_cover_other_scripts_and_signs() {
    // The harness panics on a missing glyph.
    let mut window = Window::with_hero(json!({"name": "Łucja Ёлкина Ωμέγα سلام → × ≥"}));
    window.expect("Tab Łucja Ёлкина Ωμέγα سلام → × ≥").click("Name").expect("Name is Łucja");
}

#[test]
fn no_two_commands_share_keys_and_the_manual_lists_them() {
    let (manual, mut seen) = (include_str!("../../../docs/window.md"), Vec::new());
    for keys in Command::ALL.iter().flat_map(|command| command.shortcuts()) {
        assert!(!seen.contains(&keys), "{keys:?}");
        seen.push(keys);
    }
    for keys in Command::ALL.iter().filter_map(|command| command.shortcuts().first().copied()) {
        let keys = keys.format(&egui::ModifierNames::NAMES, false);
        assert!(manual.contains(&format!("`{keys}`")), "{keys}");
    }
}

#[test]
fn the_theme_and_the_skin_are_chosen_in_the_view_menu() {
    let mut window = Window::with_hero(json!({}));
    assert_eq!(window.click("View").click("Theme").click("Light").harness.ctx.theme(), egui::Theme::Light);
    assert_eq!(window.click("View").click("Theme").click("Dark").harness.ctx.theme(), egui::Theme::Dark);
    assert_eq!(window.click("View").click("Skin").click("Plain").document().state().skin(), Some("plain"));
    assert_eq!(window.command(Key::Z).document().state().skin(), None);
}

#[test]
fn panes_collapse_and_settings_are_remembered() {
    let mut window = Window::with_hero(json!({}));
    window.command(Key::B).click("Collapse the bottom pane").click("File").click("Paper").click("A4");
    assert!(!window.has("Modifiers") && !window.has("Console line"));
    let settings = window.stored_settings();
    assert_eq!((settings.side_open, settings.bottom_open, settings.paper()), (false, false, Paper::A4));
    assert_eq!(settings.recent, [window.path("hero.json")]);
}

#[test]
fn about_gives_the_credits() {
    let mut window = Window::with_hero(json!({}));
    window.menu("Help", "About Sheetwright").expect("a Flexible Form Framework").expect("permission before commercial");
    // The fonts are below the fold, where a pointer would not reach.
    window.expect("Rules by the Tinkers' Guild.").node("Inter").click_accesskit();
    window.run().expect("SIL OPEN FONT LICENSE");
}

#[test]
fn menus_work_by_keyboard() {
    let mut window = Window::with_hero(json!({"name": "Ash"}));
    window.press(Key::Tab).press(Key::Enter);
    for _ in 0..40 {
        if !window.node("Close tab").is_focused() {
            window.press(Key::ArrowDown);
        }
    }
    assert!(window.press(Key::Enter).app().tabs.is_empty());
}

#[test]
fn right_to_left_words_are_put_in_their_order() {
    assert_eq!(crate::app::widgets::in_display_order("Sir שלום עליכם the Bold"), "Sir עליכם שלום the Bold");
}

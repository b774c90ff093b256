//! The window's colours, fonts and spacing, by role. Widgets ask for a role, not a colour.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Margin, RichText, Shadow,
    Stroke, Style, TextStyle, Theme, Ui, epaint::text::VariationCoords, style::WidgetVisuals, vec2,
};
pub use lucide_icons::Icon;

use crate::layout::SANS_FONT;

pub const RADIUS: u8 = 5;
/// The height of a button, an input or a line of a list.
pub const ROW: f32 = 26.0;

const STRONG: &str = "strong";
const ICONS: &str = "icons";

pub struct Tokens {
    /// What the sheet lies on.
    pub backdrop: Color32,
    /// Menu bar and tab strip.
    pub bar: Color32,
    /// Panes.
    pub surface: Color32,
    /// Cards, inputs and popups.
    pub raised: Color32,
    pub hover: Color32,
    pub border: Color32,
    pub text: Color32,
    pub text_soft: Color32,
    pub text_faint: Color32,
    /// Selection, focus and the main button.
    pub accent: Color32,
    pub accent_wash: Color32,
    pub on_accent: Color32,
    /// Functions and words of the language, in a formula.
    pub keyword: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub warning_wash: Color32,
    pub error: Color32,
    pub error_wash: Color32,
    pub shadow: Color32,
    /// To tell sides, or the lines of a plot, apart. `on_accent` can be read on each.
    pub series: [Color32; 6],
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const LIGHT: Tokens = Tokens {
    backdrop: rgb(0xE4DFD5),
    bar: rgb(0xF0ECE4),
    surface: rgb(0xFAF8F4),
    raised: rgb(0xFFFFFF),
    hover: rgb(0xE9E4DA),
    border: rgb(0xD8D1C4),
    text: rgb(0x24211D),
    text_soft: rgb(0x524D45),
    text_faint: rgb(0x6B655B),
    accent: rgb(0x17636F),
    accent_wash: rgb(0xD9EAEA),
    on_accent: rgb(0xFFFFFF),
    keyword: rgb(0x7A3E9D),
    good: rgb(0x256D3A),
    warning: rgb(0x855600),
    warning_wash: rgb(0xFAEFD3),
    error: rgb(0xAE2A22),
    error_wash: rgb(0xFBE5E1),
    shadow: Color32::from_black_alpha(44),
    series: [rgb(0x1F6FB2), rgb(0xC0442C), rgb(0x2E7D3E), rgb(0x8A4FB0), rgb(0x9A6700), rgb(0x0E7C86)],
};

pub const DARK: Tokens = Tokens {
    backdrop: rgb(0x0F1218),
    bar: rgb(0x161A22),
    surface: rgb(0x1C212B),
    raised: rgb(0x252B37),
    hover: rgb(0x2F3745),
    border: rgb(0x353D4D),
    text: rgb(0xECEAE5),
    text_soft: rgb(0xBEC2CA),
    text_faint: rgb(0x939BA9),
    accent: rgb(0x72CBD3),
    accent_wash: rgb(0x1F3E47),
    on_accent: rgb(0x0B2126),
    keyword: rgb(0xCFA8F5),
    good: rgb(0x85D39A),
    warning: rgb(0xE9BC62),
    warning_wash: rgb(0x3A3120),
    error: rgb(0xFF9489),
    error_wash: rgb(0x432628),
    shadow: Color32::from_black_alpha(120),
    series: [rgb(0x74B6F2), rgb(0xFF9478), rgb(0x85D39A), rgb(0xCFA8F5), rgb(0xE9BC62), rgb(0x72CBD3)],
};

pub fn tokens(ui: &Ui) -> &'static Tokens {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub fn series(ui: &Ui, index: usize) -> Color32 {
    let series = &tokens(ui).series;
    series[index % series.len()]
}

pub fn strong_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG.into()))
}

pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(ICONS.into()))
}

/// An icon as text. Whatever shows it needs an accessible name of its own.
pub fn icon(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(icon_font(15.0))
}

/// Takes effect from the next pass.
pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.style_mut_of(Theme::Light, |style| apply(&LIGHT, style));
    ctx.style_mut_of(Theme::Dark, |style| apply(&DARK, style));
}

fn fonts() -> FontDefinitions {
    let inter = |weight: f32| {
        let coords = VariationCoords::new([(b"wght", weight)]);
        FontData::from_static(SANS_FONT).tweak(FontTweak { coords, ..FontTweak::default() })
    };
    let centred = FontTweak { y_offset_factor: 0.05, ..FontTweak::default() };
    let mut fonts = FontDefinitions::default();
    for (name, data) in [
        ("inter", inter(420.0)),
        ("inter-strong", inter(620.0)),
        ("dejavu", FontData::from_static(dejavu::sans::regular())),
        ("dejavu-mono", FontData::from_static(dejavu::sans_mono::regular())),
        ("lucide", FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).tweak(centred)),
    ] {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
    }
    // Inter has glyphs of its own where the icons are, so the icons need a family to themselves.
    let usual = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    for (family, first) in [
        (FontFamily::Proportional, "inter"),
        (FontFamily::Name(STRONG.into()), "inter-strong"),
        (FontFamily::Monospace, "dejavu-mono"),
        (FontFamily::Name(ICONS.into()), "lucide"),
    ] {
        fonts.families.insert(family, [first, "dejavu"].map(str::to_owned).into_iter().chain(usual.clone()).collect());
    }
    fonts
}

fn apply(tokens: &Tokens, style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Heading, strong_font(16.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 4.0);
    spacing.button_padding = vec2(8.0, 5.0);
    spacing.interact_size = vec2(ROW, ROW);
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(12);
    spacing.icon_width = 16.0;
    spacing.icon_spacing = 6.0;
    spacing.tooltip_width = 380.0;
    spacing.combo_height = 320.0;
    // The fade at the edge of a scroll area would smudge the sheet.
    spacing.scroll.fade.strength = 0.0;

    let widget = |fill, stroke, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, stroke),
        corner_radius: CornerRadius::same(RADIUS),
        fg_stroke: Stroke::new(1.5, text),
        expansion: 0.0,
    };
    let visuals = &mut style.visuals;
    visuals.widgets.noninteractive = widget(tokens.surface, tokens.border, tokens.text);
    visuals.widgets.inactive = widget(tokens.raised, tokens.border, tokens.text);
    visuals.widgets.hovered = widget(tokens.hover, tokens.border, tokens.text);
    // egui draws the focused widget as active, so this outline is also the focus ring.
    visuals.widgets.active = widget(tokens.hover, tokens.accent, tokens.text);
    visuals.widgets.open = widget(tokens.hover, tokens.border, tokens.text);
    visuals.selection.bg_fill = tokens.accent_wash;
    visuals.selection.stroke = Stroke::new(1.0, tokens.accent);
    visuals.text_cursor.stroke = Stroke::new(1.5, tokens.accent);
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.weak_text_color = Some(tokens.text_faint);
    visuals.hyperlink_color = tokens.accent;
    visuals.warn_fg_color = tokens.warning;
    visuals.error_fg_color = tokens.error;
    visuals.faint_bg_color = tokens.bar;
    visuals.extreme_bg_color = tokens.bar;
    visuals.text_edit_bg_color = Some(tokens.raised);
    visuals.panel_fill = tokens.surface;
    visuals.window_fill = tokens.raised;
    visuals.window_stroke = Stroke::new(1.0, tokens.border);
    visuals.window_corner_radius = CornerRadius::same(10);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: tokens.shadow };
    visuals.window_shadow = Shadow { offset: [0, 10], blur: 32, spread: 0, color: tokens.shadow };
}

//! Finding text that a skin makes hard to read.

use super::{Drawn, Role, STATES, Skin};
use crate::layout::Color;

/// A colour that does not stand out from one that it may be drawn on.
#[derive(Debug)]
pub(crate) struct Faint {
    /// The first part found to be drawn so.
    pub role: Role,
    pub ink: Color,
    pub ground: Color,
    /// WCAG's, from 1 (the same) to 21 (black on white).
    pub ratio: f32,
}

impl Faint {
    /// What WCAG AA asks of text.
    pub const ENOUGH: f32 = 4.5;
}

impl Skin {
    /// Tries each role and each rule's selector, in each state, on every ground. The worst comes first.
    pub(crate) fn faint_text(&self) -> Vec<Faint> {
        let grounds = [Role::Page, Role::Panel, Role::Body, Role::Box, Role::Row];
        let grounds = grounds.map(|role| self.style(role, &["even"], &[]).decor.fill);
        let bare = Role::ALL.iter().map(|&(role, _)| Drawn { role, words: Vec::new(), ids: Vec::new() });
        let mut found = Vec::<Faint>::new();
        for Drawn { role, words, ids } in bare.chain(self.rules.iter().flatten().map(|rule| rule.selector.example())) {
            let ids: Vec<_> = ids.iter().map(String::as_str).collect();
            for state in ["input"].into_iter().chain(STATES) {
                let words: Vec<_> = words.iter().map(String::as_str).chain([state]).collect();
                let style = self.style(role, &words, &ids);
                for ground in grounds.iter().filter_map(|ground| style.decor.fill.or(*ground)) {
                    let (ink, ratio) = (style.color, ratio(style.color, ground));
                    if ratio < Faint::ENOUGH && !found.iter().any(|known| (known.ink, known.ground) == (ink, ground)) {
                        found.push(Faint { role, ink, ground, ratio });
                    }
                }
            }
        }
        found.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
        found
    }
}

fn ratio(a: Color, b: Color) -> f32 {
    let linear = |channel: u8| match f32::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    };
    let [a, b] = [a, b].map(|c| 0.2126 * linear(c.r) + 0.7152 * linear(c.g) + 0.0722 * linear(c.b) + 0.05);
    a.max(b) / a.min(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stands_out_in_every_shipped_skin() {
        for id in Skin::shipped() {
            let skin = Skin::load(id, &mut Vec::new()).unwrap();
            assert!(skin.faint_text().is_empty(), "{id}: {:?}", skin.faint_text());
            // What the window draws over the sheet: editors, chips, focus rings and error bubbles.
            let over = [("ink", "field"), ("accent", "field"), ("changed", "field"), ("ink", "error_fill")];
            for (ink, ground) in over {
                let ratio = ratio(skin.color(ink).unwrap(), skin.color(ground).unwrap());
                assert!(ratio >= Faint::ENOUGH, "{id}: {ink} has {ratio:.2} on {ground}");
            }
        }
    }

    #[test]
    fn pale_text_is_found_even_on_one_field() {
        let style = serde_json::json!({"styles": {"value#guard": {"color": "#777", "fill": "#fff"}}});
        let faint = Skin::default().restyled(&style.into()).faint_text();
        assert!(matches!(faint[..], [Faint { role: Role::Value, ratio: 4.47..4.49, .. }]), "{faint:?}");
    }
}

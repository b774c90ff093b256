//! Looks up the names in skin files. A faulty key is reported and left out; the rest still works.

use std::{ops::RangeInclusive, sync::Arc};

use indexmap::IndexMap;

use super::{Patch, Role, Rule, STATES, Skin};
use crate::{
    formula::did_you_mean,
    layout::{Color, Picture, fonts, geometry::Sides, text::Font},
    model::{
        Severity,
        skin::{FontRole, SkinFile, StyleRule},
    },
};

/// Something wrong in a skin file.
#[derive(Debug)]
pub(super) struct Fault {
    /// The keys that lead to it.
    pub path: Vec<String>,
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
}

/// Reads a picture from the skin's folder, or says why it cannot.
pub(super) type Pictures<'a> = &'a dyn Fn(&str) -> Result<Picture, String>;

/// Lays `file` over `base`.
pub(super) fn resolve(base: &SkinFile, file: &SkinFile, pictures: Pictures<'_>) -> (Skin, Vec<Fault>) {
    let mut names =
        Names { colors: IndexMap::new(), fonts: IndexMap::new(), pictures, at: Vec::new(), faults: Vec::new() };
    for (role, code) in base.colors.iter().chain(&file.colors) {
        names.at = vec!["colors".into()];
        match Color::from_hex(code) {
            Some(color) => drop(names.colors.insert(role.clone(), color)),
            None => names.fault(role, format!("`{code}` is not a colour"), Some("write it like `#7a2e1f`".into())),
        }
    }
    for (role, font) in base.fonts.iter().chain(&file.fonts) {
        names.at = vec!["fonts".into(), role.clone()];
        let font = names.font(font);
        names.fonts.insert(role.clone(), Arc::new(font));
    }
    let mut rules: [Vec<Rule>; Role::ALL.len()] = Default::default();
    for (selectors, rule) in base.styles.iter().chain(&file.styles) {
        names.at = vec!["styles".into(), selectors.clone()];
        let patch = names.patch(rule);
        names.at.pop();
        for selector in selectors.split(',') {
            let (selector, id) =
                selector.split_once('#').map_or((selector, None), |(s, id)| (s, Some(id.trim().into())));
            let mut words = selector.split('.').map(str::trim);
            let first = words.next().unwrap_or_default();
            let Some(&(role, _)) = Role::ALL.iter().find(|(_, name)| *name == first) else {
                let hint = choose_from(first, Role::ALL.iter().map(|(_, name)| *name));
                names.fault(selectors, format!("a selector starts with a role, and `{first}` is none"), hint);
                continue;
            };
            rules[role as usize].push(Rule { words: words.map(String::from).collect(), id, patch: patch.clone() });
        }
    }
    for rules in &mut rules {
        rules.sort_by_key(|rule| {
            let state = STATES.iter().rposition(|state| rule.words.iter().any(|word| word == state));
            (state, rule.id.is_some(), rule.words.len())
        });
    }
    (Skin { colors: names.colors, rules }, names.faults)
}

struct Names<'a> {
    colors: IndexMap<String, Color>,
    fonts: IndexMap<String, Arc<Font>>,
    pictures: Pictures<'a>,
    /// The object being read.
    at: Vec<String>,
    faults: Vec<Fault>,
}

impl Names<'_> {
    fn font(&mut self, role: &FontRole) -> Font {
        if let Some(family) = role.family.as_deref().filter(|family| !fonts::is_available(family)) {
            let path = self.at.iter().cloned().chain(["family".into()]).collect();
            let message = format!("the font `{family}` is not installed, so `serif` stands in");
            let hint = Some("`serif` and `sans` are built in, and the same on every computer".into());
            self.faults.push(Fault { path, severity: Severity::Warning, message, hint });
        }
        let weight = self.within("weight", role.weight.map(f32::from), 100.0..=900.0);
        Font {
            family: role.family.clone().unwrap_or_else(|| "serif".into()),
            weight: weight.map_or(400, |weight| weight as u16),
            italic: role.italic,
            caps: role.caps,
            tracking: self.within("tracking", Some(role.tracking), -0.1..=1.0).unwrap_or(0.0),
        }
    }

    fn patch(&mut self, rule: &StyleRule) -> Patch {
        Patch {
            font: rule.font.as_deref().and_then(|name| self.font_named(name)),
            size: self.within("size", rule.size, 3.0..=96.0),
            leading: self.within("leading", rule.leading, 0.8..=3.0),
            color: rule.color.as_deref().and_then(|name| self.color("color", name)),
            align: rule.align,
            fill: self.color_or_none("fill", &rule.fill),
            image: rule.image.as_deref().and_then(|name| self.picture(name)),
            border: self.color_or_none("border", &rule.border),
            border_width: self.within("border_width", rule.border_width, 0.1..=12.0),
            inner_border: self.color_or_none("inner_border", &rule.inner_border),
            underline: self.color_or_none("underline", &rule.underline),
            ornament: self.color_or_none("ornament", &rule.ornament),
            shape: rule.shape,
            radius: self.within("radius", rule.radius, 0.0..=100.0),
            padding: rule.padding.as_deref().and_then(|lengths| self.padding(lengths)),
            gap: self.within("gap", rule.gap, 0.0..=72.0),
        }
    }

    fn font_named(&mut self, name: &str) -> Option<Arc<Font>> {
        let font = self.fonts.get(name).cloned();
        if font.is_none() {
            let hint = choose_from(name, self.fonts.keys().map(String::as_str));
            self.fault("font", format!("there is no font role named `{name}`"), hint);
        }
        font
    }

    fn color_or_none(&mut self, key: &str, name: &Option<String>) -> Option<Option<Color>> {
        match name.as_deref()? {
            "none" => Some(None),
            name => self.color(key, name).map(Some),
        }
    }

    fn color(&mut self, key: &str, name: &str) -> Option<Color> {
        let color = self.colors.get(name).copied().or_else(|| Color::from_hex(name));
        if color.is_none() {
            let hint = choose_from(name, self.colors.keys().map(String::as_str));
            self.fault(key, format!("`{name}` is neither a colour role nor a code like `#7a2e1f`"), hint);
        }
        color
    }

    fn picture(&mut self, name: &str) -> Option<Arc<Picture>> {
        let picture = (self.pictures)(name);
        picture
            .map(Arc::new)
            .map_err(|cause| self.fault("image", format!("`{name}` cannot be shown: {cause}"), None))
            .ok()
    }

    fn padding(&mut self, lengths: &[f32]) -> Option<Sides> {
        for length in lengths {
            self.within("padding", Some(*length), 0.0..=144.0)?;
        }
        match *lengths {
            [all] => Some(Sides::all(all)),
            [vertical, horizontal] => Some(Sides::symmetric(vertical, horizontal)),
            [top, right, bottom, left] => Some(Sides { top, right, bottom, left }),
            _ => {
                let hint = "write `[all]`, `[vertical, horizontal]` or `[top, right, bottom, left]`";
                self.fault("padding", "`padding` takes one, two or four lengths".into(), Some(hint.into()));
                None
            }
        }
    }

    fn within(&mut self, key: &str, number: Option<f32>, range: RangeInclusive<f32>) -> Option<f32> {
        let number = number?;
        if !range.contains(&number) {
            self.fault(
                key,
                format!("`{key}` is {number}, but must be from {} to {}", range.start(), range.end()),
                None,
            );
            return None;
        }
        Some(number)
    }

    fn fault(&mut self, key: &str, message: String, hint: Option<String>) {
        let path = self.at.iter().cloned().chain([key.into()]).collect();
        self.faults.push(Fault { path, severity: Severity::Error, message, hint });
    }
}

/// A hint with the nearest of `known`, or else all of them.
pub(in crate::layout) fn choose_from<'a>(wrong: &str, known: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
    did_you_mean(wrong, known.clone())
        .or_else(|| Some(format!("choose from: {}", known.collect::<Vec<_>>().join(", "))))
}

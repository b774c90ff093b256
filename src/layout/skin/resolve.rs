//! Looks up the names in skin files. A faulty key is reported and left out; the rest still works.

use std::{ops::RangeInclusive, sync::Arc};

use indexmap::IndexMap;

use super::{Patch, Role, Rule, Selector, Skin};
use crate::{
    formula::did_you_mean,
    layout::{Color, Picture, fonts, geometry::Sides, text::Font},
    model::{
        Severity,
        skin::{FontRole, SkinFile, StyleRule, limits},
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
pub(super) type Pictures<'a> = &'a dyn Fn(&str) -> Result<Arc<Picture>, String>;

/// Lays `file` over `base`.
pub(super) fn resolve(base: &SkinFile, file: &SkinFile, pictures: Pictures<'_>) -> (Skin, Vec<Fault>) {
    let (colors, fonts, decoded, at, faults) = Default::default();
    let mut names = Names { colors, fonts, pictures, decoded, at, faults };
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
    for (index, (key, rule)) in base.styles.iter().chain(&file.styles).enumerate() {
        names.at = vec!["styles".into(), key.clone()];
        let (patch, is_own) = (names.patch(rule), index >= base.styles.len());
        names.at.pop();
        for selector in key.split(',').map(Selector::parse) {
            match selector {
                Ok(selector) => {
                    let role = selector.role as usize;
                    rules[role].push(Rule { selector, key: key.clone(), is_own, patch: patch.clone() });
                }
                Err(first) => {
                    let hint = choose_from(first, Role::ALL.iter().map(|(_, name)| *name));
                    names.fault(key, format!("a selector starts with a role, and `{first}` is none"), hint);
                }
            }
        }
    }
    rules.iter_mut().for_each(|rules| rules.sort_by_key(|rule| rule.selector.strength()));
    (Skin { colors: names.colors, rules, pictures: names.decoded, probe: None }, names.faults)
}

struct Names<'a> {
    colors: IndexMap<String, Color>,
    fonts: IndexMap<String, Arc<Font>>,
    pictures: Pictures<'a>,
    decoded: IndexMap<String, Arc<Picture>>,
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
        let weight = self.within("weight", role.weight.map(f32::from), limits::WEIGHT);
        Font {
            family: role.family.clone().unwrap_or_else(|| "serif".into()),
            weight: weight.map_or(400, |weight| weight as u16),
            italic: role.italic,
            caps: role.caps,
            tracking: self.within("tracking", Some(role.tracking), limits::TRACKING).unwrap_or(0.0),
        }
    }

    fn patch(&mut self, rule: &StyleRule) -> Patch {
        Patch {
            font: rule.font.as_deref().and_then(|name| self.font_named(name)),
            size: self.within("size", rule.size, limits::SIZE),
            leading: self.within("leading", rule.leading, limits::LEADING),
            color: rule.color.as_deref().and_then(|name| self.color("color", name)),
            align: rule.align,
            fill: self.color_or_none("fill", &rule.fill),
            image: rule.image.as_deref().and_then(|name| self.picture(name)),
            border: self.color_or_none("border", &rule.border),
            border_width: self.within("border_width", rule.border_width, limits::BORDER_WIDTH),
            inner_border: self.color_or_none("inner_border", &rule.inner_border),
            underline: self.color_or_none("underline", &rule.underline),
            ornament: self.color_or_none("ornament", &rule.ornament),
            shape: rule.shape,
            radius: self.within("radius", rule.radius, limits::RADIUS),
            padding: rule.padding.as_deref().and_then(|lengths| self.padding(lengths)),
            gap: self.within("gap", rule.gap, limits::GAP),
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
        let picture = self.decoded.get(name).cloned().map_or_else(|| (self.pictures)(name), Ok);
        let picture = picture.map_err(|cause| self.fault("image", format!("`{name}` cannot be shown: {cause}"), None));
        picture.ok().inspect(|picture| drop(self.decoded.insert(name.to_owned(), picture.clone())))
    }

    fn padding(&mut self, lengths: &[f32]) -> Option<Sides> {
        for length in lengths {
            self.within("padding", Some(*length), limits::PADDING)?;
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

//! Whether this computer has another version of the template that came inside a `.sheet`.

use std::{cmp::Ordering, path::Path, sync::Arc};

use super::{Layer, Origin, Part, Stamp, Template};
use crate::{formula::same_text, model::Sourced};

pub struct Update {
    pub installed: Arc<Template>,
    /// What a character calls it.
    pub reference: String,
    /// Its `version` says so. Otherwise it is only known to differ.
    pub is_newer: bool,
    /// Tells this offer from a later one.
    pub stamp: Stamp,
}

impl Template {
    /// The template that the character names, or the installed one with its id, unless that is older or says the same.
    pub fn update(&self, reference: &Sourced<String>, folder: &Path) -> Option<Update> {
        let own = self.saved_layers();
        own.last().filter(|top| matches!(top.origin, Origin::Bundled(_)) && self.stand_in.is_none())?;
        let head = |layer: &Layer| layer.head(&mut Vec::new()).unwrap_or_default();
        let id = head(own.last()?).id;
        let is_it = |layers: &Vec<Layer>| layers.last().is_some_and(|top| same_text(&head(top).id, &id));
        let find = |name: &Sourced<String>| Layer::chain(name, Some(folder)).ok().filter(is_it);
        let (reference, layers) = [reference.clone(), id.clone().into()]
            .into_iter()
            .find_map(|name| Some((name.value.clone(), find(&name)?)))?;
        if layers.iter().map(|layer| &layer.files).eq(own.iter().map(|layer| &layer.files)) {
            return None;
        }
        let pairs = layers.iter().rev().zip(own.iter().rev());
        let ages: Vec<_> = pairs.filter_map(|(new, old)| compare(&head(new).version, &head(old).version)).collect();
        let is_newer = ages.contains(&Ordering::Greater);
        let stamp = Stamp::of(layers.iter().flat_map(|layer| layer.files.values()).flat_map(|bytes| bytes.iter()));
        let (installed, copy) = (Self::new(layers).ok()?, self.without_own().ok()?);
        // Installing rewrites `extends`, and comments are no news.
        let differs = |part: &Part| *part != Part::Head && installed.json(part) != copy.json(part);
        let is_news = is_newer || installed.parts().chain(copy.parts()).any(differs);
        let is_offered = is_news && !ages.contains(&Ordering::Less);
        is_offered.then(|| Update { installed: installed.into(), reference, is_newer, stamp })
    }
}

/// By their numbers in turn, so that 1.10 comes after 1.9. Having a version is newer than having none.
fn compare(new: &str, old: &str) -> Option<Ordering> {
    let numbers = |version: &str| -> Vec<u64> {
        let numbers = version.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        let mut numbers: Vec<_> = numbers.collect();
        while numbers.pop_if(|last| *last == 0).is_some() {}
        numbers
    };
    Some(numbers(new).cmp(&numbers(old))).filter(|order| order.is_ne())
}

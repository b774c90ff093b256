//! Readable labels and ids for form fields: from the tooltip, else the name, else the nearest printed words.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    form::{FormField, Kind},
    words::Phrase,
};
use crate::{
    formula::{check_id, slug},
    layout::Rect,
    model::numbered,
};

/// What form editors call a field that nobody has named.
const STOCK_WORDS: [&str; 28] = [
    "text",
    "textfield",
    "textbox",
    "field",
    "check",
    "checkbox",
    "box",
    "radio",
    "radiobutton",
    "button",
    "group",
    "choice",
    "combo",
    "combobox",
    "list",
    "listbox",
    "dropdown",
    "copy",
    "of",
    "untitled",
    "undefined",
    "fill",
    "toggle",
    "numeric",
    "cell",
    "row",
    "txt",
    "cb",
];
/// Words that a label which was cut short should not end in.
const SMALL_WORDS: [&str; 12] = ["a", "an", "and", "for", "from", "if", "in", "of", "on", "or", "the", "to"];
const MOST_WORDS: usize = 5;
/// How far from its box a label may stand, in points.
const REACH: f32 = 90.0;

/// Labels the fields that begin on this page, and the states of its radio buttons.
pub(super) fn label_page(fields: &mut [FormField], page: usize, phrases: &[Phrase]) {
    let phrases: Vec<_> = phrases.iter().filter(|phrase| !shortened(&phrase.text).is_empty()).collect();
    let boxes = fields.iter().flat_map(|field| &field.boxes).filter(|own| own.page == page);
    let boxes: Vec<_> = boxes.map(|own| own.rect).collect();
    // A form may fill in the names of its own rows.
    let row_names =
        fields.iter().filter(|field| field.boxes[0].page == page && matches!(field.kind, Kind::Text { .. }));
    let is_name = |text: &str| text.chars().all(|letter| letter.is_alphabetic() || " ()-".contains(letter));
    let row_names = row_names.map(|field| (field.boxes[0].rect, field.text()));
    let row_names: Vec<_> = row_names.filter(|(_, text)| text.len() > 2 && is_name(text)).collect();

    let mut order: Vec<_> = (0..fields.len()).filter(|index| fields[*index].boxes[0].page == page).collect();
    order.sort_by(|a, b| fields[*a].boxes[0].rect.y.total_cmp(&fields[*b].boxes[0].rect.y));
    let mut headed = Vec::<(Rect, String)>::new();
    for index in order {
        let field = &mut fields[index];
        let rect = field.boxes[0].rect;
        let nearest = |rect, is_switch| nearest(rect, is_switch, &phrases, &boxes);
        for own in field.boxes.iter_mut().filter(|_| field.kind == Kind::Radio) {
            let printed = nearest(own.rect, true).filter(|_| own.page == page && spelt_out(&own.state).is_none());
            own.state_label = printed.map_or_else(|| own.state.clone(), |(_, words)| words);
        }
        if let Some(label) = own_label(field) {
            field.label = label;
            continue;
        }
        let printed = nearest(rect, field.kind == Kind::Check);
        // In a column of like boxes, each goes by the heading of the one above.
        let is_above = |other: &Rect| {
            (other.x - rect.x).abs() < 3.0 && (other.width - rect.width).abs() < 6.0 && rect.y - other.bottom() < 8.0
        };
        let above = headed.iter().rfind(|(other, _)| is_above(other)).map(|(_, heading)| heading.clone());
        let is_before =
            |other: &Rect| (other.y - rect.y).abs() < 3.0 && (0.0..24.0).contains(&(rect.x - other.right()));
        let before = headed.iter().rfind(|(other, _)| is_before(other)).map(|(_, heading)| heading.clone());
        let heading = match printed {
            // Combs in a line are the parts of one number.
            _ if before.is_some() && matches!(field.kind, Kind::Text { cells: Some(_), .. }) => before,
            Some((distance, words)) if distance < 12.0 || above.is_none() => Some(words),
            _ => above.or(before),
        };
        let is_in_row = |other: &Rect| other.right() <= rect.x + 2.0 && (other.y - rect.y).abs() < 3.0;
        let row = row_names.iter().filter(|(other, _)| is_in_row(other)).min_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let is_table = row.is_some_and(|(first, _)| row_names.iter().filter(|(it, _)| it.x == first.x).count() > 2);
        field.label = match (row.filter(|_| is_table), &heading) {
            (Some((_, row)), Some(_)) if !field.values.is_empty() => format!("{row} preset"),
            (Some((_, row)), Some(heading)) => format!("{row} {}", heading.to_lowercase()),
            (_, Some(heading)) => heading.clone(),
            (_, None) => format!("Page {} field", page + 1),
        };
        headed.extend(heading.map(|heading| (rect, heading)));
    }
}

fn own_label(field: &FormField) -> Option<String> {
    let tooltip = Some(shortened(&field.tooltip)).filter(|_| spelt_out(&field.tooltip).is_some());
    // The last part of a name may be a mere index: `Skill.0`.
    let parts: Vec<_> = field.name.split('.').collect();
    let start = parts.iter().rposition(|part| part.parse::<usize>().is_err()).unwrap_or(0);
    tooltip
        .filter(|words| !words.is_empty() && field.tooltip != field.name)
        .or_else(|| spelt_out(&parts[start..].join(" ")))
}

/// `HPMax[0]` as "HP Max". `None` if it means nothing, like `Text12` or `f1_3`.
fn spelt_out(name: &str) -> Option<String> {
    let letters: Vec<_> = name.replace("[0]", "").chars().collect();
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let (before, after) = (index.checked_sub(1).map_or(' ', |at| letters[at]), |by: usize| letters.get(index + by));
        let is_lower = |by| after(by).is_some_and(|letter: &char| letter.is_lowercase());
        // `HPMax` parts before its last capital, and `STRmod` after it.
        let capitals = letters[..index].iter().rev().take_while(|letter| letter.is_uppercase()).count();
        let starts_word = letter.is_uppercase()
            && (before.is_lowercase() || capitals > 0 && is_lower(1) && !is_suffix(&letters[index + 1..]))
            || letter.is_lowercase() && capitals > 1 && is_suffix(&letters[index..])
            || letter.is_numeric() != before.is_numeric();
        spaced.extend(starts_word.then_some(' '));
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    let words: Vec<_> = spaced.split_whitespace().collect();
    let is_word =
        |word: &&str| word.chars().filter(|letter| letter.is_alphabetic()).count() > usize::from(word.is_ascii());
    let means = |word: &&str| is_word(word) && !STOCK_WORDS.contains(&&*word.to_lowercase());
    words.iter().any(means).then(|| capitalised(&words.join(" ")))
}

fn is_suffix(letters: &[char]) -> bool {
    let word: String = letters.iter().take_while(|letter| letter.is_lowercase()).collect();
    ["mod", "max", "min", "score", "bonus", "total"].contains(&&*word)
}

/// The printed words that most likely belong to a box, and how far off they count as.
fn nearest(rect: Rect, is_switch: bool, phrases: &[&Phrase], boxes: &[Rect]) -> Option<(f32, String)> {
    let overlap = |a: (f32, f32), b: (f32, f32)| a.1.min(b.1) - a.0.max(b.0);
    let (across, down) = (|rect: Rect| (rect.x, rect.right()), |rect: Rect| (rect.y, rect.bottom()));
    let distance = |words: Rect| {
        let is_level = overlap(down(rect), down(words)) > words.height * 0.6;
        let shared = overlap(across(rect), across(words));
        let (is_plumb, is_askew) = (shared > -8.0, shared < rect.width.min(words.width) * 0.4);
        let is_parted = |from: f32, to: f32| {
            let mut level = boxes.iter().filter(|other| overlap(down(**other), down(words)) > words.height * 0.6);
            level.any(|other| (from..to).contains(&other.at(0.5, 0.5).x))
        };
        let (left, right) = (rect.x - words.right(), words.x - rect.right());
        let (over, under) = (rect.y - words.bottom(), words.y - rect.bottom());
        // Labels stand after tick boxes, and before or over anything else.
        let aside = (words.x - rect.x).abs().min((words.at(0.5, 0.0).x - rect.at(0.5, 0.0).x).abs()) * 0.05;
        let aside = aside + if is_askew { 10.0 } else { 0.0 };
        Some(match () {
            () if is_level && left > -6.0 && !is_parted(words.right(), rect.x) => {
                left.max(0.0) + if is_switch { 15.0 } else { 0.0 }
            }
            () if is_level && right > -2.0 && !is_parted(rect.right(), words.x) => {
                right.max(0.0) + if is_switch { 0.0 } else { 45.0 }
            }
            () if is_plumb && over > -words.height * 1.5 && words.y < rect.at(0.0, 0.5).y => {
                over.max(0.0) + aside + if is_switch { 20.0 } else { 8.0 }
            }
            () if is_plumb && under > -words.height => under.max(0.0) * 2.0 + aside + 24.0,
            () => return None,
        })
    };
    let near = phrases.iter().filter_map(|phrase| Some((distance(phrase.rect).filter(|far| *far < REACH)?, phrase)));
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(distance, phrase)| (distance, shortened(&phrase.text)))
}

/// The first few words of a caption, without its number or what it says in brackets.
fn shortened(text: &str) -> String {
    let text = text.trim_start_matches(|letter: char| !letter.is_alphabetic());
    let text = text.split([':', '(', '\n', '?', ';']).next().unwrap_or_default().split(". ").next().unwrap_or_default();
    let mut words: Vec<_> = text.split_whitespace().collect();
    words.truncate(MOST_WORDS);
    while words.len() > 2 && words.pop_if(|last| SMALL_WORDS.contains(last)).is_some() {}
    let text: String = words.join(" ").chars().take(60).collect();
    let text = text.trim_end_matches(|letter: char| !letter.is_alphanumeric());
    let is_shouted = text.chars().count() > 3 && !text.contains(char::is_lowercase);
    capitalised(&if is_shouted { text.to_lowercase() } else { text.to_owned() })
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Numbers the fields that have the same label.
pub(super) fn tell_apart(fields: &mut [FormField]) {
    let mut counts = FxHashMap::<String, (usize, usize)>::default();
    fields.iter().for_each(|field| counts.entry(slug(&field.label)).or_default().0 += 1);
    for field in fields {
        if let Some((2.., seen)) = counts.get_mut(&slug(&field.label)) {
            *seen += 1;
            field.label = format!("{} {seen}", field.label);
        }
    }
}

/// An id for each field, which a formula can name and no other has.
pub(super) fn ids(fields: &[FormField]) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let id = |field: &FormField| {
        let stem = slug(&field.label);
        let is_reserved = ["self", "this", "it", "parent", "children", "source", "target", "sheet"].contains(&&*stem);
        let stem = if check_id(&stem).is_ok() && !is_reserved { stem } else { format!("field_{stem}") };
        numbered(&stem, '_').find(|id| taken.insert(id.clone())).unwrap_or_default()
    };
    fields.iter().map(id).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_spelt_out_unless_it_means_nothing() {
        let names =
            [("HPMax", "HP Max"), ("STRmod", "STR mod"), ("firstName[0]", "First Name"), ("Wpn2_Atk ", "Wpn 2 Atk")];
        names.iter().for_each(|(name, words)| assert_eq!(spelt_out(name).as_deref(), Some(*words)));
        for name in ["Text12", "Copy of Textfield527 (2)", "f1_3[0]", "Check Box 4", "undefined_2", "17", ""] {
            assert_eq!(spelt_out(name), None, "{name}");
        }
    }

    #[test]
    fn a_caption_is_cut_to_its_first_words() {
        assert_eq!(shortened("5 Home port (bay and quay). See the notes."), "Home port");
        assert_eq!(shortened("CARGO WEIGHT:"), "Cargo weight");
        assert_eq!(shortened("Name and rank of the officer on watch"), "Name and rank");
    }
}

//! What conversions do to text.

use crate::{
    engine::Field,
    formula::{Outcome, check_text, fold},
};

/// The same for `lb`, `Lb.` and `lbs`.
pub fn unit_key(unit: &str) -> String {
    let unit = fold(unit.trim_matches(|c: char| c == '.' || c.is_whitespace())).into_owned();
    unit.strip_suffix('s').filter(|stem| stem.len() > 1).unwrap_or(&unit).to_owned()
}

/// The unit that a number's format shows, or nothing.
pub fn unit_of(field: &Field) -> String {
    unit_key(&field.format.replace(['0', '#', ',', '+'], ""))
}

pub fn replace(text: &str, old: &str, new: &str) -> Outcome<String> {
    if old.is_empty() {
        return Ok(text.to_owned());
    }
    check_text(text.matches(old).count().saturating_mul(new.len()).saturating_add(text.len()))?;
    Ok(text.replace(old, new))
}

/// The parts that are not empty, without the spaces around them.
pub fn split<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(separator).map(str::trim).filter(|part| !part.is_empty())
}

/// The paragraphs, lists and emphasis of HTML. Other tags go, and their words stay.
pub fn markdown(html: &str) -> String {
    let mut parts = html.split('<');
    let mut text = unescaped(parts.next().unwrap_or_default());
    let mut is_hidden = false;
    for part in parts {
        let is_tag = part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/' || c == '!');
        let Some((tag, words)) = part.split_once('>').filter(|_| is_tag) else {
            text += &format!("<{}", unescaped(part));
            continue;
        };
        let name = tag.trim_matches('/').split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
        let opens = !tag.starts_with('/');
        text += match &*name {
            "p" | "div" | "section" | "blockquote" | "ul" | "ol" | "table" | "br" | "tr" | "hr" => "\n\n",
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" if opens => "\n\n### ",
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "\n\n",
            "li" if opens => "\n- ",
            "td" | "th" => " ",
            "b" | "strong" => "**",
            "i" | "em" => "*",
            _ => "",
        };
        is_hidden = if matches!(&*name, "script" | "style") { opens } else { is_hidden };
        if !is_hidden {
            text += &unescaped(&words.replace(['\r', '\n'], " "));
        }
    }
    let text = format!("\n{}", split(&text, "\n\n").collect::<Vec<_>>().join("\n\n"));
    text.replace("\n-\n\n", "\n- ").split_off(1)
}

/// Markdown has the same character references, so only the usual ones need their letters.
fn unescaped(text: &str) -> String {
    const USUAL: [(&str, &str); 9] = [
        ("&nbsp;", " "),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&rsquo;", "’"),
        ("&ldquo;", "“"),
        ("&rdquo;", "”"),
        ("&mdash;", "—"),
        ("&ndash;", "–"),
        ("&amp; ", "& "),
    ];
    USUAL.iter().fold(text.to_owned(), |text, (reference, letter)| text.replace(reference, letter))
}

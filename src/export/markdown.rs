//! A sheet as a stat block in Markdown, for a chat, a wiki or notes.

use crate::layout::{Digest, Passage, Said};

/// More large values than this go on in another table.
const WIDEST: usize = 8;
/// Two spaces at the end of a line keep the break.
const BREAK: &str = "  \n";

pub fn markdown(digest: &Digest) -> String {
    let mut blocks = vec![format!("## {}", escaped(&digest.title))];
    for run in digest.parts.chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b)) {
        match run {
            [Said::Stat(..), _, ..] => blocks.extend(run.chunks(WIDEST).map(table)),
            [Said::Stat(..) | Said::Value(..), ..] => blocks.push(joined(run, BREAK)),
            [Said::Row { .. }, ..] => blocks.push(joined(run, "\n")),
            _ => blocks.extend(run.iter().map(said)),
        }
    }
    blocks.extend(Some(escaped(&digest.attribution)).filter(|it| !it.is_empty()).map(|it| format!("*{it}*")));
    blocks.join("\n\n") + "\n"
}

fn joined(parts: &[Said], between: &str) -> String {
    parts.iter().map(said).collect::<Vec<_>>().join(between)
}

fn said(part: &Said) -> String {
    match part {
        Said::Heading(title) => format!("### {}", escaped(title)),
        Said::Value(label, text) | Said::Stat(label, text) => {
            format!("{} {}", strong(label), lines(text).join(BREAK)).trim().to_owned()
        }
        Said::Prose(label, passages) => {
            let passages = passages.iter().filter(|passage| !passage.text.trim().is_empty()).map(passage);
            [strong(label)].into_iter().chain(passages).collect::<Vec<_>>().join("\n\n")
        }
        Said::Row { depth, name, cells } => {
            let cell = |cell: &Said| match cell {
                Said::Value(label, text) | Said::Stat(label, text) => escaped(&format!("{label} {text}")),
                Said::Prose(_, passages) => escaped(&Vec::from_iter(passages.iter().map(|it| &*it.text)).join(" ")),
                Said::Heading(_) | Said::Row { .. } => String::new(),
            };
            let cells = cells.iter().map(cell).collect::<Vec<_>>().join(" · ");
            format!("{}- {} {cells}", "  ".repeat(*depth), strong(name)).trim_end().to_owned()
        }
    }
}

fn passage(passage: &Passage) -> String {
    match &passage.marker {
        _ if passage.is_heading => strong(&passage.text),
        Some(marker) => format!("{} {}", marker.replace('•', "-"), escaped(&passage.text)),
        None => lines(&passage.text).join(BREAK),
    }
}

fn table(stats: &[Said]) -> String {
    let mut rows = [String::from("|"), String::from("|"), String::from("|")];
    for stat in stats {
        if let Said::Stat(label, text) = stat {
            for (row, cell) in rows.iter_mut().zip([&*escaped(label), ":-:", &escaped(text)]) {
                *row += &format!(" {cell} |");
            }
        }
    }
    rows.join("\n")
}

fn strong(text: &str) -> String {
    Some(escaped(text)).filter(|text| !text.is_empty()).map(|text| format!("**{text}**")).unwrap_or_default()
}

fn lines(text: &str) -> Vec<String> {
    text.split(['\n', '\r']).map(escaped).filter(|line| !line.is_empty()).collect()
}

/// One line that shows as it was typed, wherever it stands.
fn escaped(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let mut safe = String::with_capacity(line.len());
    for (at, letter) in line.char_indices() {
        let rest = &line[at + letter.len_utf8()..];
        // These mean something only as a list's marker, a rule or a heading's underline; `+3` and `1.5` stay clean.
        let is_marker = match letter {
            '+' | '-' | '=' | ':' => at == 0 && !rest.starts_with(char::is_alphanumeric),
            '.' | ')' => at == digits && at > 0 && (rest.is_empty() || rest.starts_with(' ')),
            _ => false,
        };
        if is_marker || r"\`*_[]<>|~#&$^".contains(letter) {
            safe.push('\\');
        }
        safe.push(letter);
    }
    safe
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn whatever_is_typed_shows_as_typed(typed in r"([-+=:.)1a!<>\[\](*_`~|#&;$^\\]{1,4}[ \n]?){1,6}") {
            let (source, mut shown) = (lines(&typed).join(BREAK), String::new());
            let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
            for event in Parser::new_ext(&source, options) {
                match event {
                    Event::Text(text) => shown += &text,
                    Event::HardBreak => shown.push('\n'),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    markup => prop_assert!(false, "{source:?} has {markup:?}"),
                }
            }
            prop_assert_eq!(shown, typed.trim());
        }
    }
}

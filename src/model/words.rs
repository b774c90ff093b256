//! Small turns of phrase that messages share.

/// "1 page", "2 pages".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The start of a text's first line, with "…" if there is more; "blank" if there is none.
pub fn first_words(text: &str, longest: usize) -> String {
    let line: String = text.lines().next().unwrap_or_default().chars().take(longest).collect();
    match line.len() {
        0 => "blank".to_owned(),
        length if length < text.len() => line + "…",
        _ => line,
    }
}

/// The names to try until one is free: "Map", "Map 2", "Map 3".
pub fn numbered(stem: impl std::fmt::Display, joint: char) -> impl Iterator<Item = String> {
    [stem.to_string()].into_iter().chain((2..).map(move |number| format!("{stem}{joint}{number}")))
}

/// No more letters than `longest`, with "…" if there were more.
pub fn shortened(text: &str, longest: usize) -> String {
    text.char_indices().nth(longest).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", text[..end].trim_end()))
}

//! Rich text: the part of Markdown that a sheet can show.

use std::{borrow::Cow, collections::BTreeSet};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::text::{Emphasis, Span};

/// A paragraph, heading or list item.
#[derive(Debug, Default, PartialEq)]
pub struct Passage {
    pub text: String,
    pub(super) spans: Vec<Span>,
    pub is_heading: bool,
    /// How many lists and quotations it is inside.
    pub depth: usize,
    /// The bullet or number that starts a list item.
    pub marker: Option<String>,
}

/// Splits Markdown into passages. A line break stays one, and HTML is shown as it was typed.
pub(super) fn passages(source: &str) -> Vec<Passage> {
    let mut reader = Reader::default();
    for event in Parser::new(&without_definitions(source)) {
        reader.read(event);
    }
    reader.finish_passage();
    reader.done
}

/// A line such as `[Bob]: innkeeper` would define a link and, as nothing uses that, not be shown.
fn without_definitions(source: &str) -> Cow<'_, str> {
    /// A label that is defined again is found only once the first is gone.
    const MOST_ROUNDS: usize = 64;
    let mut source = Cow::from(source);
    for _ in 0..MOST_ROUNDS {
        let parser = source.contains("]:").then(|| Parser::new(&source));
        let definitions = parser.iter().flat_map(|parser| parser.reference_definitions().iter());
        let count = |text: String| source.matches(&text).count();
        let unused = definitions.filter(|(label, _)| count(format!("[{label}]")) == count(format!("[{label}]:")));
        let starts: BTreeSet<_> = unused.map(|(_, definition)| definition.span.start).collect();
        drop(parser);
        if starts.is_empty() {
            break;
        }
        starts.into_iter().rev().for_each(|start| source.to_mut().insert(start, '\\'));
    }
    source
}

#[derive(Default)]
struct Reader {
    done: Vec<Passage>,
    current: Passage,
    /// The enclosing lists and quotations, with the next number of those that count.
    nesting: Vec<Option<u64>>,
    emphasis: Vec<Emphasis>,
    links: Vec<String>,
}

impl Reader {
    fn read(&mut self, event: Event<'_>) {
        match event {
            Event::Start(Tag::Strong) => self.emphasis.push(Emphasis::Bold),
            Event::Start(Tag::Emphasis) => self.emphasis.push(Emphasis::Italic),
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => drop(self.emphasis.pop()),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.links.push(dest_url.into_string())
            }
            // Paper cannot be clicked, so the address is spelled out.
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some(address) = self.links.pop().filter(|url| !self.current.text.ends_with(url)) {
                    self.push(&format!(" ({address})"));
                }
            }
            Event::Start(tag) => {
                self.finish_passage();
                match tag {
                    Tag::Heading { .. } => self.current.is_heading = true,
                    Tag::List(first) => self.nesting.push(first),
                    Tag::BlockQuote(_) => self.nesting.push(None),
                    Tag::Item => self.current.marker = Some(self.next_marker()),
                    // A single word names a language.
                    Tag::CodeBlock(CodeBlockKind::Fenced(title)) if title.contains(' ') => {
                        self.push(&format!("{title}\n"))
                    }
                    _ => {}
                }
            }
            Event::End(tag) => {
                // A number and a full stop, alone on a line.
                if let Some(marker) = self.current.marker.take_if(|_| self.current.text.is_empty()) {
                    self.push(&marker);
                }
                self.finish_passage();
                self.current = Passage::default();
                if matches!(tag, TagEnd::List(_) | TagEnd::BlockQuote(_)) {
                    self.nesting.pop();
                }
            }
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => self.push(&text),
            Event::SoftBreak | Event::HardBreak => self.push("\n"),
            Event::Rule => self.done.push(Passage::default()),
            _ => {}
        }
    }

    fn next_marker(&mut self) -> String {
        let Some(Some(number)) = self.nesting.last_mut() else { return "•".into() };
        *number += 1;
        format!("{}.", *number - 1)
    }

    fn push(&mut self, text: &str) {
        let range = self.current.text.len()..self.current.text.len() + text.len();
        self.current.text += text;
        let styles = [Emphasis::Bold, Emphasis::Italic].into_iter().filter(|e| self.emphasis.contains(e));
        self.current.spans.extend(styles.map(|emphasis| Span { range: range.clone(), emphasis }));
    }

    fn finish_passage(&mut self) {
        if !self.current.text.is_empty() {
            let mut passage = std::mem::take(&mut self.current);
            passage.text.truncate(passage.text.trim_end_matches('\n').len());
            self.done.push(Passage { depth: self.nesting.len(), ..passage });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(source: &str) -> Vec<String> {
        let describe = |p: Passage| {
            let marker = if p.is_heading { "#".into() } else { p.marker.unwrap_or_default() };
            format!("{}{marker}|{}", " ".repeat(p.depth), p.text)
        };
        passages(source).into_iter().map(describe).collect()
    }

    #[test]
    fn headings_paragraphs_and_nested_lists() {
        let source = "# Oaths\nOne\ntwo\n\n3. first\n   - inner\n\n4. second";
        assert_eq!(outline(source), ["#|Oaths", "|One\ntwo", " 3.|first", "  •|inner", " 4.|second"]);
    }

    #[test]
    fn emphasis_marks_its_bytes() {
        let spans = &passages("é **bold** x")[0].spans;
        assert_eq!(spans, &[Span { range: 3..7, emphasis: Emphasis::Bold }]);
    }

    #[test]
    fn nothing_typed_is_lost() {
        assert_eq!(outline("a <b>c</b> [map](maps/keep)"), ["|a <b>c</b> map (maps/keep)"]);
        assert_eq!(outline("[map][1]\n\n[1]: maps/keep"), ["|map (maps/keep)"]);
        let lines = outline("[Bob]: innkeeper\n\n[Bob]: spy\n\n1492.\n\n~~~ Day 3");
        assert_eq!(lines, ["|[Bob]: innkeeper", "|[Bob]: spy", " |1492.", "|Day 3"]);
    }
}

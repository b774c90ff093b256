//! Bars made of letters: `[■■■■■■□□□□]`.
//!
//! A bar is plain text, so it goes wherever text does. Whoever can show colour finds the bars again with [`bar_shades`].

use std::ops::Range;

use super::{Fault, Num, Outcome, Value};

const USUAL_WIDTH: i64 = 10;
const WIDEST: i64 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bar {
    /// What is left of something: the fuller the better.
    Supply,
    /// What is used of something: the emptier the better.
    Load,
}

/// How a stretch of a bar is coloured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shade {
    Good,
    Fair,
    Bad,
    Empty,
}

impl Bar {
    /// A full and an empty cell. Both embedded fonts have all four.
    fn cells(self) -> (char, char) {
        match self {
            Self::Supply => ('■', '□'),
            Self::Load => ('◆', '◇'),
        }
    }

    pub fn draw(self, value: Num, max: Num, width: &Value, label: &Value) -> Outcome {
        let width = if width.is_blank() { USUAL_WIDTH } else { width.integer()? };
        if !(1..=WIDEST).contains(&width) {
            return Err(Fault::new(format!("a bar is from 1 to {WIDEST} cells wide, not {width}")));
        }
        let width = width as usize;
        // Only nothing looks empty, and only all looks full.
        let filled = match () {
            () if value <= Num::ZERO => 0,
            () if value >= max => width,
            () => ((value.to_f64() * width as f64 / max.to_f64()).round() as usize).min(width - 1).max(1),
        };
        let (full, empty) = self.cells();
        let cells: String = (0..width).map(|cell| if cell < filled { full } else { empty }).collect();
        Ok(match label.to_string().as_str() {
            "" => format!("[{cells}]").into(),
            label => format!("{label} [{cells}] {value}/{max}").into(),
        })
    }

    /// The full and the empty stretch of a bar of this kind whose cells begin at `start`.
    fn read(self, text: &str, start: usize) -> Option<[(Range<usize>, Shade); 2]> {
        let (full, empty) = self.cells();
        let middle = text.len() - text[start..].trim_start_matches(full).len();
        let end = text.len() - text[middle..].trim_start_matches(empty).len();
        if end == start || !text[end..].starts_with(']') {
            return None;
        }
        let to_spare = if self == Self::Supply { middle - start } else { end - middle };
        let shade = match end - start {
            whole if to_spare * 2 > whole => Shade::Good,
            whole if to_spare * 4 > whole => Shade::Fair,
            _ => Shade::Bad,
        };
        Some([(start..middle, shade), (middle..end, Shade::Empty)])
    }
}

/// The whole text in stretches, in order: those of its bars have a shade.
pub fn bar_shades(text: &str) -> Vec<(Range<usize>, Option<Shade>)> {
    let bar_at = |(bracket, _)| Bar::Supply.read(text, bracket + 1).or_else(|| Bar::Load.read(text, bracket + 1));
    let (mut stretches, mut done) = (Vec::new(), 0);
    for (range, shade) in text.match_indices('[').filter_map(bar_at).flatten() {
        let before = std::mem::replace(&mut done, range.end)..range.start;
        stretches.extend([(before, None), (range, Some(shade))]);
    }
    stretches.push((done..text.len(), None));
    stretches.retain(|(range, _)| !range.is_empty());
    stretches
}

#[cfg(test)]
mod tests {
    use super::{Shade::*, *};

    #[test]
    fn bars_are_found_again_and_shaded_by_what_is_to_spare() {
        let text = "a[■■■□][■■□□] [■□□□] [◆◇◇◇][◆◆] ■□ [■◇] [□■] [] [■";
        let stretches = bar_shades(text);
        assert_eq!(stretches.iter().map(|(range, _)| &text[range.clone()]).collect::<String>(), text);
        let shaded = stretches.into_iter().filter_map(|(range, shade)| Some((&text[range], shade?)));
        let (empty, full): (Vec<_>, Vec<_>) = shaded.partition(|(_, shade)| *shade == Empty);
        assert_eq!(full, [("■■■", Good), ("■■", Fair), ("■", Bad), ("◆", Good), ("◆◆", Bad)]);
        assert_eq!(empty.iter().map(|(cells, _)| *cells).collect::<Vec<_>>(), ["□", "□□", "□□□", "◇◇◇"]);
    }
}

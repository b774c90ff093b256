//! Sizes of paper, margins and page ranges, as people write them.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use serde::{Deserialize, Serialize};

use super::layout::Page;

/// The sides of a custom paper, in points: from 2 inches to the most that PDF readers take.
const SIDES: RangeInclusive<f32> = 143.9..=14_400.0;

/// Why a text is no paper, margins or range of pages.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Miswritten {
    #[error("choose from: Letter, Legal, A4, A5, or a size in mm, cm, in or pt, such as 120x200mm or 6x9in")]
    Paper,
    #[error("each side of the paper must be from 2 in (51 mm) to 200 in")]
    PaperSize,
    #[error("write one, two or four lengths in mm, cm, in or pt, such as 15mm or 0.5,0.75in")]
    Margins,
    #[error("write pages from 1 up, such as 1-3,5,7-")]
    Pages,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Unit(&'static str);

impl Unit {
    /// With their lengths in points.
    const ALL: [(&str, f32); 4] = [("mm", 72.0 / 25.4), ("cm", 72.0 / 2.54), ("in", 72.0), ("pt", 1.0)];

    fn points(self) -> f32 {
        Self::ALL.iter().find(|(name, _)| *name == self.0).map_or(1.0, |(_, points)| *points)
    }
}

/// A length in the unit that it was written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length {
    thousandths: u32,
    unit: Unit,
}

impl Length {
    fn points(self) -> f32 {
        self.thousandths as f32 / 1000.0 * self.unit.points()
    }

    /// Lengths between separators. One without a unit has that of the next.
    fn list(text: &str, separators: &[char]) -> Option<Vec<Self>> {
        let (text, mut unit, mut lengths) = (text.to_lowercase().replace('"', "in"), None, Vec::new());
        for mut word in text.rsplit(|letter: char| separators.contains(&letter) || letter.is_whitespace()) {
            if let Some((number, name)) = Unit::ALL.iter().find_map(|(name, _)| Some((word.strip_suffix(name)?, name)))
            {
                (word, unit) = (number, Some(Unit(name)));
            }
            if !word.is_empty() {
                let number = word.parse().ok().filter(|number: &f64| (0.0..1e6).contains(number))?;
                let unit = unit.or((number == 0.0).then_some(Unit("pt")))?;
                lengths.insert(0, Self { thousandths: (number * 1000.0).round() as u32, unit });
            }
        }
        Some(lengths)
    }

    /// The opposite of [`Self::list`].
    fn write(lengths: &[Self], separator: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, length) in lengths.iter().enumerate() {
            let next = lengths.get(index + 1);
            let unit = if next.is_some_and(|next| next.unit == length.unit) { "" } else { length.unit.0 };
            let separator = if next.is_some() { separator } else { "" };
            write!(f, "{}{unit}{separator}", f64::from(length.thousandths) / 1000.0)?;
        }
        Ok(())
    }
}

/// A size of paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub enum Paper {
    #[default]
    Letter,
    Legal,
    A4,
    A5,
    /// A width and a height.
    Custom(Length, Length),
}

impl Paper {
    /// Those that have names.
    pub const ALL: [Self; 4] = [Self::Letter, Self::Legal, Self::A4, Self::A5];

    pub fn name(self) -> &'static str {
        match self {
            Self::Letter => "Letter",
            Self::Legal => "Legal",
            Self::A4 => "A4",
            Self::A5 => "A5",
            Self::Custom(..) => "Custom",
        }
    }

    /// Width and height in points.
    pub fn size(self) -> (f32, f32) {
        let page = match self {
            Self::Letter => Page::Letter,
            Self::Legal => Page::Legal,
            Self::A4 => Page::A4,
            Self::A5 => Page::A5,
            Self::Custom(width, height) => return (width.points(), height.points()),
        };
        page.size().unwrap_or_default()
    }
}

impl FromStr for Paper {
    type Err = Miswritten;

    fn from_str(text: &str) -> Result<Self, Miswritten> {
        if let Some(named) = Self::ALL.into_iter().find(|paper| paper.name().eq_ignore_ascii_case(text.trim())) {
            return Ok(named);
        }
        let (width, height) = match Length::list(text, &['x', '×']).as_deref() {
            // A width alone has the proportions of A4.
            Some(&[width]) => {
                let tenths = (f64::from(width.thousandths) * std::f64::consts::SQRT_2 / 100.0).round();
                (width, Length { thousandths: tenths as u32 * 100, ..width })
            }
            Some(&[width, height]) => (width, height),
            _ => return Err(Miswritten::Paper),
        };
        let is_possible = SIDES.contains(&width.points()) && SIDES.contains(&height.points());
        is_possible.then_some(Self::Custom(width, height)).ok_or(Miswritten::PaperSize)
    }
}

impl fmt::Display for Paper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Custom(width, height) => Length::write(&[*width, *height], "x", f),
            named => f.write_str(named.name()),
        }
    }
}

/// One length for all sides; one for top and bottom and one for left and right; or four, clockwise from the top.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Margins(Vec<Length>);

impl Margins {
    /// Top, right, bottom and left.
    pub fn points(&self) -> [f32; 4] {
        std::array::from_fn(|side| self.0[side % self.0.len()].points())
    }
}

impl FromStr for Margins {
    type Err = Miswritten;

    fn from_str(text: &str) -> Result<Self, Miswritten> {
        Length::list(text, &[',']).filter(|all| matches!(all.len(), 1 | 2 | 4)).map(Self).ok_or(Miswritten::Margins)
    }
}

impl fmt::Display for Margins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Length::write(&self.0, ",", f)
    }
}

/// In files they are the texts that people write.
macro_rules! saved_as_text {
    ($($kind:ty)*) => {$(
        impl TryFrom<String> for $kind {
            type Error = Miswritten;

            fn try_from(text: String) -> Result<Self, Miswritten> {
                text.parse()
            }
        }

        impl From<$kind> for String {
            fn from(value: $kind) -> Self {
                value.to_string()
            }
        }
    )*};
}
saved_as_text!(Paper Margins);

/// Some pages, by their numbers: `1-3,5,7-`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageRanges(Vec<RangeInclusive<usize>>);

impl PageRanges {
    pub fn contains(&self, number: usize) -> bool {
        self.0.iter().any(|range| range.contains(&number))
    }
}

impl FromStr for PageRanges {
    type Err = Miswritten;

    fn from_str(text: &str) -> Result<Self, Miswritten> {
        let range = |part: &str| {
            let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
            let number = |text: &str, open| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
            Some(number(first, 1)?..=number(last, usize::MAX)?).filter(|range| *range.start() > 0 && !range.is_empty())
        };
        let parts = text.split([',', ';']).filter(|part| !part.trim().is_empty());
        parts.map(range).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()).map(Self).ok_or(Miswritten::Pages)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paper_is_a_name_a_width_or_two_sides() {
        for (typed, saved, size) in [
            (" legal", "Legal", (612.0, 1008.0)),
            ("6x9in", "6x9in", (432.0, 648.0)),
            ("8.5\" × 200 MM", "8.5inx200mm", (612.0, 567.0)),
            ("21cm", "21x29.7cm", (595.0, 842.0)),
        ] {
            let paper: Paper = typed.parse().unwrap();
            assert_eq!((&*paper.to_string(), (paper.size().0.round(), paper.size().1.round())), (saved, size));
            assert_eq!(saved.parse(), Ok(paper));
        }
        for wrong in ["", "b5", "6x9", "1x2x3in", "-6x9in", "nanin", "infin", "8,5x11in"] {
            assert_eq!(wrong.parse::<Paper>(), Err(Miswritten::Paper), "{wrong}");
        }
        assert_eq!("6x9mm".parse::<Paper>(), Err(Miswritten::PaperSize));
    }

    #[test]
    fn margins_go_clockwise_from_the_top() {
        let points = |text: &str| text.parse::<Margins>().map(|margins| margins.points());
        assert_eq!(points("0"), Ok([0.0; 4]));
        assert_eq!(points("0.5, 1 in"), Ok([36.0, 72.0, 36.0, 72.0]));
        assert_eq!(points("1in 2 3 4pt"), Ok([72.0, 2.0, 3.0, 4.0]));
        assert!(["", "12", "1,2,3mm", "wide"].iter().all(|wrong| points(wrong).is_err()));
    }

    #[test]
    fn ranges_may_be_open() {
        let ranges: PageRanges = "-2, 4,7 -".parse().unwrap();
        assert_eq!(Vec::from_iter((1..9).filter(|page| ranges.contains(*page))), [1, 2, 4, 7, 8]);
        assert!(["", "0", "3-1", "a", "1 2"].iter().all(|wrong| wrong.parse::<PageRanges>().is_err()));
    }
}

//! Numbers that stay exact fractions for as long as they can.

use std::{cmp::Ordering, fmt, ops};

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, Signed};

use super::{Fault, Outcome};

/// An exact fraction or, after a root or an overflow, a floating-point number.
#[derive(Clone, Copy)]
pub struct Num {
    above: i64,
    /// With 0, `above` holds the bits of a floating-point number. Two words travel in registers, and an enum would not.
    below: i64,
}

#[derive(Clone, Copy, Debug)]
enum Repr {
    /// The numerator is never `i64::MIN`, so negating is safe.
    Exact(Ratio<i64>),
    Float(f64),
}

impl Num {
    pub(crate) const ZERO: Self = Self { above: 0, below: 1 };
    pub(crate) const ONE: Self = Self { above: 1, below: 1 };

    #[inline]
    fn of(repr: Repr) -> Self {
        match repr {
            Repr::Exact(ratio) => Self { above: *ratio.numer(), below: *ratio.denom() },
            Repr::Float(x) => Self { above: x.to_bits() as i64, below: 0 },
        }
    }

    #[inline]
    fn repr(self) -> Repr {
        match self.below {
            0 => Repr::Float(f64::from_bits(self.above as u64)),
            below => Repr::Exact(Ratio::new_raw(self.above, below)),
        }
    }

    #[inline]
    fn exact(ratio: Option<Ratio<i64>>) -> Option<Self> {
        ratio.filter(|ratio| *ratio.numer() != i64::MIN).map(|ratio| Self::of(Repr::Exact(ratio)))
    }

    fn wide(ratio: Ratio<i128>) -> Self {
        let (numer, denom) = ratio.into_raw();
        let narrow = i64::try_from(numer).ok().zip(i64::try_from(denom).ok());
        Self::exact(narrow.map(|(numer, denom)| Ratio::new_raw(numer, denom)))
            .unwrap_or_else(|| Self::float(numer as f64 / denom as f64))
    }

    fn widened(self) -> Option<Ratio<i128>> {
        match self.repr() {
            Repr::Exact(ratio) => Some(Ratio::new_raw(*ratio.numer() as i128, *ratio.denom() as i128)),
            Repr::Float(_) => None,
        }
    }

    /// Whole results return to being exact, so `floor(sqrt(x))` counts like any other integer.
    pub(crate) fn float(x: f64) -> Self {
        const EXACT_BELOW: f64 = (1u64 << 53) as f64;
        if x.fract() == 0.0 && x.abs() < EXACT_BELOW { Self::from(x as i64) } else { Self::of(Repr::Float(x)) }
    }

    /// Reads `12`, `-0.25`, `1e3` or `1/3`, exactly.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Ok(whole) = text.parse::<i64>() {
            return Some(whole.into());
        }
        if let Some((above, below)) = text.split_once('/') {
            return Self::decimal(above.trim())?.divide(Self::decimal(below.trim())?).ok();
        }
        Self::decimal(text)
    }

    fn decimal(text: &str) -> Option<Self> {
        let float = text.parse::<f64>().ok().filter(|x| x.is_finite())?;
        let exact = || {
            let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
            let numer: i128 = format!("{whole}{fraction}").parse().ok()?;
            let shift = exponent.parse::<i32>().ok()?.checked_sub(fraction.len() as i32)?;
            let scale = 10i128.checked_pow(shift.unsigned_abs())?;
            let ratio = if shift < 0 { Ratio::new(numer, scale) } else { numer.checked_mul(scale)?.into() };
            Some(Self::wide(ratio)).filter(|num| num.widened().is_some())
        };
        Some(exact().unwrap_or(Self::of(Repr::Float(float))))
    }

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        match self.repr() {
            Repr::Exact(ratio) => *ratio.numer() as f64 / *ratio.denom() as f64,
            Repr::Float(x) => x,
        }
    }

    /// The number as an integer, if it is whole.
    #[inline]
    pub fn to_integer(self) -> Option<i64> {
        match self.repr() {
            Repr::Exact(ratio) if *ratio.denom() == 1 => Some(*ratio.numer()),
            _ => None,
        }
    }

    pub(crate) fn is_exact(self) -> bool {
        matches!(self.repr(), Repr::Exact(_))
    }

    #[inline]
    pub(crate) fn finite(self) -> Outcome<Self> {
        match self.repr() {
            Repr::Float(x) if !x.is_finite() => Err(Fault::new("the number is too large")),
            _ => Ok(self),
        }
    }

    #[inline(never)]
    fn combine(
        self,
        other: Self,
        exact: impl Fn(&Ratio<i64>, &Ratio<i64>) -> Option<Ratio<i64>>,
        float: impl Fn(f64, f64) -> f64,
    ) -> Self {
        let result = match (self.repr(), other.repr()) {
            (Repr::Exact(a), Repr::Exact(b)) => Self::exact(exact(&a, &b)),
            _ => None,
        };
        result.unwrap_or_else(|| Self::float(float(self.to_f64(), other.to_f64())))
    }

    #[inline(never)]
    fn cmp_unlike(self, other: Self) -> Ordering {
        match (self.repr(), other.repr()) {
            (Repr::Exact(a), Repr::Exact(b)) => (i128::from(*a.numer()) * i128::from(*b.denom()))
                .cmp(&(i128::from(*b.numer()) * i128::from(*a.denom()))),
            _ => self.to_f64().total_cmp(&other.to_f64()),
        }
    }

    fn nonzero(self) -> Outcome<Self> {
        if self == Self::ZERO { Err(Fault::new("division by zero")) } else { Ok(self) }
    }

    pub(crate) fn divide(self, divisor: Self) -> Outcome<Self> {
        if let (Some(above), Some(below @ 1..)) = (self.to_integer(), divisor.to_integer()) {
            return Ok(Self::of(Repr::Exact(Ratio::new(above, below))));
        }
        self.combine(divisor.nonzero()?, CheckedDiv::checked_div, |a, b| a / b).finite()
    }

    /// What is left over, with the sign of the divisor.
    pub(crate) fn remainder(self, divisor: Self) -> Outcome<Self> {
        if let (Some(whole), Some(divisor @ 1..)) = (self.to_integer(), divisor.to_integer()) {
            return Ok(whole.rem_euclid(divisor).into());
        }
        (self - divisor * self.divide(divisor)?.floor()).finite()
    }

    pub(crate) fn power(self, exponent: Self) -> Outcome<Self> {
        if exponent < Self::ZERO {
            self.nonzero()?;
        }
        if let (Repr::Exact(base), Some(times)) = (self.repr(), exponent.to_integer())
            && let Ok(size) = usize::try_from(times.unsigned_abs())
            && let Some(result) = Self::exact(num_traits::checked_pow(base, size))
        {
            return if times < 0 { Self::ONE.divide(result) } else { Ok(result) };
        }
        let result = self.to_f64().powf(exponent.to_f64());
        if result.is_nan() {
            return Err(Fault::new("a negative number has no such root"));
        }
        // `1000 ^ (1/3)` is 10, not 9.999…: take a whole root wherever it proves right.
        let nearest = Self::float(result.round());
        if let Repr::Exact(ratio) = exponent.repr()
            && !ratio.is_integer()
            && nearest > Self::ZERO
            && let Ok(raised) = self.power((*ratio.numer()).into())
            && raised.to_integer().is_some()
            && nearest.power((*ratio.denom()).into()) == Ok(raised)
        {
            return Ok(nearest);
        }
        Self::float(result).finite()
    }

    pub(crate) fn sqrt(self) -> Outcome<Self> {
        if self < Self::ZERO {
            return Err(Fault::new("a negative number has no square root"));
        }
        if let Repr::Exact(ratio) = self.repr() {
            let root = Ratio::new_raw(ratio.numer().isqrt(), ratio.denom().isqrt());
            if root.numer().pow(2) == *ratio.numer() && root.denom().pow(2) == *ratio.denom() {
                return Ok(Self::of(Repr::Exact(root)));
            }
        }
        Ok(Self::float(self.to_f64().sqrt()))
    }

    pub(crate) fn abs(self) -> Self {
        if self < Self::ZERO { -self } else { self }
    }

    pub(crate) fn floor(self) -> Self {
        match self.repr() {
            Repr::Exact(ratio) => ratio.numer().div_euclid(*ratio.denom()).into(),
            Repr::Float(x) => Self::float(x.floor()),
        }
    }

    pub(crate) fn ceil(self) -> Self {
        -(-self).floor()
    }

    pub(crate) fn trunc(self) -> Self {
        if self < Self::ZERO { self.ceil() } else { self.floor() }
    }

    /// Rounds to so many decimal places (tens, if negative), halves away from zero.
    pub(crate) fn round(self, places: i64) -> Self {
        if places > 18 {
            return self;
        }
        let places = places.max(-18) as i32;
        let Some(ratio) = self.widened() else {
            let (x, scale) = (self.to_f64(), 10f64.powi(places));
            let steps = Self::float((x * scale).round());
            return match (steps.widened(), places) {
                (None, _) if x.abs() >= 1.0 => self,
                (_, 0..) => steps.divide(Self::float(scale)).unwrap_or(self),
                _ => steps * Self::float(10f64.powi(-places)),
            };
        };
        let scale = Ratio::from(10i128).pow(places);
        Self::wide((ratio * scale).round() / scale)
    }

    /// Every digit of a decimal that ends, else `None`.
    pub(crate) fn exact_decimal(self) -> Option<String> {
        let Some(ratio) = self.widened() else { return Some(self.to_f64().to_string()) };
        let (mut rest, below) = (ratio.numer().abs(), *ratio.denom());
        let mut digits = format!("{}{}", if ratio.is_negative() { "-" } else { "" }, rest / below);
        // By long division; 38 places are as many as can be read back exactly.
        for place in 0..=38 {
            rest = rest % below * 10;
            if rest == 0 {
                return Some(digits);
            }
            digits += &format!("{}{}", if place == 0 { "." } else { "" }, rest / below);
        }
        None
    }

    /// Text that [`Self::parse`] reads back as this very number.
    pub(crate) fn exact_text(self) -> String {
        match (self.exact_decimal(), self.repr()) {
            (None, Repr::Exact(ratio)) => ratio.to_string(),
            (decimal, _) => decimal.unwrap_or_default(),
        }
    }
}

impl From<i64> for Num {
    #[inline]
    fn from(whole: i64) -> Self {
        Self::exact(Some(Ratio::new_raw(whole, 1))).unwrap_or(Self::of(Repr::Float(whole as f64)))
    }
}

impl ops::Add for Num {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        // Whole numbers, by far the commonest, skip the work of reducing a fraction.
        match self.to_integer().zip(other.to_integer()).and_then(|(a, b)| a.checked_add(b)) {
            Some(sum) => sum.into(),
            None => self.combine(other, CheckedAdd::checked_add, f64::add),
        }
    }
}

impl ops::Mul for Num {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        match self.to_integer().zip(other.to_integer()).and_then(|(a, b)| a.checked_mul(b)) {
            Some(product) => product.into(),
            None => self.combine(other, CheckedMul::checked_mul, f64::mul),
        }
    }
}

impl ops::Neg for Num {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::of(match self.repr() {
            Repr::Exact(ratio) => Repr::Exact(-ratio),
            Repr::Float(x) => Repr::Float(-x),
        })
    }
}

impl ops::Sub for Num {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Ord for Num {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.below == other.below && self.below != 0 {
            self.above.cmp(&other.above)
        } else {
            self.cmp_unlike(*other)
        }
    }
}

impl PartialOrd for Num {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Num {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Num {}

impl fmt::Debug for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.repr(), f)
    }
}

/// A decimal that ends is shown whole; any other is cut to four places, or more if it is tiny.
impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(whole) = self.to_integer() {
            return write!(f, "{whole}");
        }
        let whole = self.widened().and(self.exact_decimal());
        let text = whole.unwrap_or_else(|| {
            let zeros = (-self.to_f64().abs().log10()).clamp(0.0, 19.0) as i64;
            self.round(4 + zeros).exact_decimal().unwrap_or_else(|| self.to_f64().to_string())
        });
        f.write_str(&text)
    }
}

//! Summing up many numbers. Every interval is one of 95% confidence.

use serde::Serialize;

pub const PERCENTILES: [u32; 5] = [5, 25, 50, 75, 95];

const NORMAL: f64 = 1.959_963_984_540_054;
const MOST_BINS: f64 = 20.0;

/// How often something happened, with Wilson's interval, which stays sound near never and always.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    pub count: usize,
    pub share: f64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    pub(super) fn new(count: usize, of: usize) -> Self {
        let (share, of_all) = (count as f64 / of as f64, of as f64);
        let weight = NORMAL * NORMAL / of_all;
        let centre = (share + weight / 2.0) / (1.0 + weight);
        let reach = NORMAL * ((share * (1.0 - share) + weight / 4.0) / of_all).sqrt() / (1.0 + weight);
        let (low, high) =
            (if count == 0 { 0.0 } else { centre - reach }, if count == of { 1.0 } else { centre + reach });
        Self { count, share, low, high }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub count: usize,
    pub mean: f64,
    /// Where the true mean lies. One number alone says nothing of that.
    pub interval: Option<(f64, f64)>,
    pub deviation: f64,
    pub min: f64,
    pub max: f64,
    /// Those of [`PERCENTILES`].
    pub percentiles: [f64; 5],
    pub histogram: Histogram,
}

/// Each bin holds the numbers from its start up to the next one's.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Histogram {
    pub start: f64,
    pub width: f64,
    pub counts: Vec<u32>,
}

/// Student's t: from a table while it is far from the normal, and then by Fisher's series.
fn student(freedom: usize) -> f64 {
    let (z, n) = (NORMAL, freedom as f64);
    let (cube, fifth) = (z * z * z, z * z * z * z * z);
    let series = z + (cube + z) / (4.0 * n) + (5.0 * fifth + 16.0 * cube + 3.0 * z) / (96.0 * n * n);
    [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228].get(freedom - 1).copied().unwrap_or(series)
}

impl Summary {
    pub(super) fn new(mut numbers: Vec<f64>) -> Option<Self> {
        numbers.sort_unstable_by(f64::total_cmp);
        let (min, max, count) = (*numbers.first()?, *numbers.last()?, numbers.len());
        // Summed from the least, numbers that are all the same have exactly that mean.
        let mean = min + numbers.iter().map(|x| x - min).sum::<f64>() / count as f64;
        let squares: f64 = numbers.iter().map(|x| (x - mean) * (x - mean)).sum();
        let deviation = (squares / (count - 1).max(1) as f64).sqrt();
        let reach = (count > 1).then(|| student(count - 1) * deviation / (count as f64).sqrt());
        let percentile = |percent: u32| {
            let at = (count - 1) as f64 * f64::from(percent) / 100.0;
            let (below, above) = (numbers[at.floor() as usize], numbers[at.ceil() as usize]);
            below + (above - below) * at.fract()
        };
        Some(Self {
            count,
            mean,
            interval: reach.map(|reach| (mean - reach, mean + reach)),
            deviation,
            min,
            max,
            percentiles: PERCENTILES.map(percentile),
            histogram: Histogram::new(&numbers, min, max),
        })
    }
}

impl Histogram {
    /// Bins are 1, 2 or 5 times a power of ten wide, and no narrower than 1 for whole numbers.
    fn new(numbers: &[f64], min: f64, max: f64) -> Self {
        let least = (max - min) / MOST_BINS;
        if least == 0.0 || !least.is_finite() {
            return Self { start: min, width: (max - min).clamp(1.0, f64::MAX), counts: vec![numbers.len() as u32] };
        }
        let power = 10f64.powf(least.log10().floor());
        let width = [1.0, 2.0, 5.0].into_iter().map(|times| times * power).find(|&width| width >= least);
        let width = width.unwrap_or(10.0 * power).max(if numbers.iter().all(|x| x.fract() == 0.0) { 1.0 } else { 0.0 });
        // 0.3 belongs to the bin that starts there, though 0.3 / 0.1 falls just short of 3.
        let bin = |x: f64| (x / width + 1e-9).floor();
        let index = |x: f64| (bin(x) - bin(min)).min(2.0 * MOST_BINS) as usize;
        let mut counts = vec![0; index(max) + 1];
        numbers.iter().for_each(|&x| counts[index(x)] += 1);
        Self { start: bin(min) * width, width, counts }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: f64, wanted: f64) {
        assert!((found - wanted).abs() < 2e-3, "{found} is not {wanted}");
    }

    #[test]
    fn a_summary_matches_the_textbook() {
        let summary = Summary::new(vec![9.0, 2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0]).unwrap();
        assert_eq!((summary.mean, summary.min, summary.max, summary.percentiles[2]), (5.0, 2.0, 9.0, 4.5));
        assert_near(summary.deviation, 2.138);
        assert_near(summary.interval.unwrap().1, 6.788);
        assert_eq!(summary.histogram, Histogram { start: 2.0, width: 1.0, counts: vec![1, 0, 3, 2, 0, 1, 0, 1] });
        assert_near(student(20), 2.086);
        assert_eq!((Summary::new(Vec::new()), Summary::new(vec![0.1]).unwrap().interval), (None, None));
    }

    #[test]
    fn a_rate_has_an_interval_even_at_never() {
        assert_near(Rate::new(50, 100).low, 0.4038);
        assert_eq!(Rate::new(0, 10).low, 0.0);
        assert_near(Rate::new(0, 10).high, 0.2775);
    }

    #[test]
    fn a_histogram_counts_every_number_in_few_bins() {
        for numbers in [vec![0.1, 0.3, 1.7], vec![-1e300, 1e300], vec![1e18, 1e18 + 256.0], vec![-f64::MAX, f64::MAX]] {
            let counts = Summary::new(numbers.clone()).unwrap().histogram.counts;
            assert_eq!(counts.iter().sum::<u32>() as usize, numbers.len());
            assert!(counts.len() <= 41, "{numbers:?}");
        }
    }
}

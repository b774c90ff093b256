//! Real time as whole units of a sheet's clock.

use std::time::{Duration, Instant};

use crate::formula::fold;

/// At a fast pace, several units pass in one beat.
const SHORTEST_BEAT: Duration = Duration::from_millis(20);
/// More than this is not caught up with, as after the computer has slept.
const MOST_UNITS: u32 = 3600;

/// How long a unit of this name really takes. A turn takes no set time.
pub fn length(unit: &str) -> Option<Duration> {
    let known = [("second", 1), ("minute", 60), ("hour", 3600), ("day", 86_400)];
    known.into_iter().find(|(name, _)| *name == fold(unit)).map(|(_, seconds)| Duration::from_secs(seconds))
}

/// While the clock runs: the length of a unit, and when the present one began.
#[derive(Default)]
pub struct Pace(Option<(Duration, Instant)>);

impl Pace {
    pub fn set(&mut self, unit: Option<Duration>, now: Instant) {
        let since = self.0.map_or(now, |(_, since)| since);
        self.0 = unit.filter(|unit| !unit.is_zero()).map(|unit| (unit, since));
    }

    pub fn next_beat(&self) -> Option<Instant> {
        self.0.and_then(|(unit, since)| since.checked_add(unit.max(SHORTEST_BEAT)))
    }

    /// The units that have gone by since it was last asked. What is left over counts towards the next.
    pub fn take_due(&mut self, now: Instant) -> u32 {
        let Some((unit, since)) = &mut self.0 else { return 0 };
        let due = now.saturating_duration_since(*since).as_nanos() / unit.as_nanos();
        let units = due.min(MOST_UNITS.into()) as u32;
        *since = if units == MOST_UNITS { now } else { *since + *unit * units };
        units
    }
}

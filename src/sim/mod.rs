//! Simulation: copies of sheets that act on each other as time passes, with no history.
//!
//! A [`ScenarioFile`] compiles into a [`Plan`]. A [`Trial`] is one run of that, and [`simulate`] makes many.

mod conduct;
mod encounter;
mod file;
mod many;
mod plan;
mod statistics;
mod sweep;
mod trial;

pub(crate) use encounter::Encounter;
pub(crate) use file::{ScenarioFile, actor_of};
pub(crate) use many::{Progress, Rank, RankBy, Results, Variant, pool, simulate};
pub(crate) use plan::{Plan, gather};
pub(crate) use statistics::{Histogram, PERCENTILES, Rate, Summary};
pub(crate) use trial::{Ending, Trial};

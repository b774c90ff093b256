//! Time: the clock, events, timed effects, abilities and movement, as `docs/time.md` describes them.
//!
//! All of it is kept in the sheets' own cells and agendas, so there is no queue that could disagree with them:
//! the next due moment is worked out afresh from the timers.

mod ability;
mod casting;
mod clock;
mod effects;
mod events;
mod movement;
mod rules;
mod steps;

pub use ability::{Ability, Aim, Reach, Target, Unready};
pub(super) use ability::{AbilityRules, Check, Cooldown};
pub use clock::until_multiple;
pub(super) use effects::Gift;
pub(super) use events::Cargo;
pub use rules::{Clock, Values};
pub(super) use rules::{EffectList, Listener, Moment, Rules, Signal};
pub(super) use steps::{Call, Parcel, Timed};

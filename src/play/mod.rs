//! Playing from a sheet: actions, the events that start them, one-time situations, time, and auto-fill.
//!
//! An action that needs an answer is taken back and asks. With the answer it is run again from its start,
//! on the same dice. So nothing is ever half done, and to cancel is simply not to try again.

mod action;
mod attempt;
mod autofill;
mod changes;
mod compile;
mod forecast;
mod halt;
mod message;
mod question;
mod run;
mod step;
mod time;
mod troupe;

pub(crate) use action::{Action, Actions, Click, Event};
pub(crate) use attempt::{Attempt, Done, Progress, Request, Situational, name_of};
pub(crate) use autofill::{PreviewLine, Proposal, guidance_problems};
pub(crate) use forecast::Forecast;
pub(crate) use message::Message;
pub(crate) use question::{Answer, Question, Wanted};
pub(crate) use step::{OTHER, scope as step_scope};
pub(crate) use time::{Ability, Aim, Clock, Reach, Target, Unready, until_multiple};
pub(crate) use troupe::{Entry, Setting, Troupe};

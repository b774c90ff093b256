//! What a template says of time, compiled.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    engine::{FieldId, Name, Stance, StepFormula},
    formula::{Num, Value},
    model::Again,
};

/// The named values of an event, or those given to an action.
pub type Values = SmallVec<[(Name, Value); 4]>;

#[derive(Debug, Default)]
pub struct Rules {
    pub clock: Option<Clock>,
    pub events: Vec<(Name, Values)>,
    pub effects: Vec<EffectList>,
    pub stance: Stance,
    /// Each list is in the order in which its actions run.
    pub listeners: FxHashMap<Signal, Vec<Listener>>,
    /// Each with its period.
    pub periodic: Vec<(Listener, StepFormula)>,
}

#[derive(Debug)]
pub struct Clock {
    pub field: FieldId,
    pub unit: String,
    /// The time from one stride to the next.
    pub step: Num,
    pub cast_left: Option<FieldId>,
    pub casting: Option<FieldId>,
    /// All that counts down, `cast_left` and the effects' time left too.
    pub timers: Vec<FieldId>,
}

#[derive(Debug)]
pub struct EffectList {
    pub list: FieldId,
    pub left: Option<FieldId>,
    pub charges: Option<FieldId>,
    pub age: Option<FieldId>,
    pub caster: Option<FieldId>,
    pub again: Again,
    pub keep: bool,
}

/// Something that happens, and that actions can listen for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Signal {
    Received(Name),
    Sent(Name),
    Timeout(FieldId),
    /// It befalls a row of this list.
    OfRow(Moment, FieldId),
    /// It befalls the ability that is the action with this index.
    OfAction(Moment, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    Gain,
    Expire,
    Dispel,
    Start,
    Finish,
    Interrupt,
}

#[derive(Clone, Copy, Debug)]
pub struct Listener {
    pub order: i32,
    pub action: usize,
}

impl Rules {
    #[inline]
    pub fn listeners(&self, signal: &Signal) -> &[Listener] {
        self.listeners.get(signal).map_or(&[], Vec::as_slice)
    }

    pub fn effect_list(&self, list: FieldId) -> Option<&EffectList> {
        self.effects.iter().find(|effects| effects.list == list)
    }
}

impl Clock {
    /// "1 turn", "2.5 seconds".
    pub fn span(&self, time: Num) -> String {
        format!("{time} {}{}", self.unit, if time == Num::ONE { "" } else { "s" })
    }
}

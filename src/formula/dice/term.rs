//! The shape of a dice term, with its numbers as syntax, as compiled formulas or as values.

use std::sync::Arc;

use crate::formula::BinaryOp;

#[derive(Clone, Debug, PartialEq)]
pub struct Term<T> {
    pub count: T,
    pub faces: Faces<T>,
    pub reroll: Option<Reroll<T>>,
    pub explode: Option<Explode<T>>,
    pub min: Option<T>,
    pub max: Option<T>,
    pub selects: Vec<Select<T>>,
    pub successes: Option<Condition<T>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Faces<T> {
    Sides(T),
    Fate,
    Custom(Arc<[i64]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition<T> {
    pub op: BinaryOp,
    pub than: T,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reroll<T> {
    pub once: bool,
    /// Without one, the lowest face.
    pub on: Option<Condition<T>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Explode<T> {
    /// Extra throws add into the die that exploded.
    pub compound: bool,
    /// Without one, the highest face.
    pub on: Option<Condition<T>>,
}

/// Keeps or drops so many dice from one end.
#[derive(Clone, Debug, PartialEq)]
pub struct Select<T> {
    pub keep: bool,
    pub end: End,
    pub count: T,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Highest,
    Lowest,
}

impl<T> Term<T> {
    pub fn plain(count: T, faces: Faces<T>) -> Self {
        Self { count, faces, reroll: None, explode: None, min: None, max: None, selects: Vec::new(), successes: None }
    }

    /// Every number in the term, in the order in which [`Self::try_map`] visits them.
    pub fn numbers(&self) -> impl Iterator<Item = &T> {
        let sides = if let Faces::Sides(sides) = &self.faces { Some(sides) } else { None };
        let reroll = self.reroll.iter().flat_map(|reroll| &reroll.on);
        let explode = self.explode.iter().flat_map(|explode| &explode.on);
        let conditions = reroll.chain(explode).chain(&self.successes).map(|condition| &condition.than);
        let selects = self.selects.iter().map(|select| &select.count);
        [&self.count].into_iter().chain(sides).chain(conditions).chain(&self.min).chain(&self.max).chain(selects)
    }

    pub fn try_map<U, E>(&self, mut f: impl FnMut(&T) -> Result<U, E>) -> Result<Term<U>, E> {
        let count = f(&self.count)?;
        let faces = match &self.faces {
            Faces::Sides(sides) => Faces::Sides(f(sides)?),
            Faces::Fate => Faces::Fate,
            Faces::Custom(faces) => Faces::Custom(faces.clone()),
        };
        let mut term = Term::plain(count, faces);
        let mut condition = |on: &Option<Condition<T>>| {
            on.as_ref().map(|on| Ok(Condition { op: on.op, than: f(&on.than)? })).transpose()
        };
        if let Some(Reroll { once, on }) = &self.reroll {
            term.reroll = Some(Reroll { once: *once, on: condition(on)? });
        }
        if let Some(Explode { compound, on }) = &self.explode {
            term.explode = Some(Explode { compound: *compound, on: condition(on)? });
        }
        term.successes = condition(&self.successes)?;
        term.min = self.min.as_ref().map(&mut f).transpose()?;
        term.max = self.max.as_ref().map(&mut f).transpose()?;
        for Select { keep, end, count } in &self.selects {
            term.selects.push(Select { keep: *keep, end: *end, count: f(count)? });
        }
        Ok(term)
    }
}

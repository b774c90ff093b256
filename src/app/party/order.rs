//! Initiative order: who has which score, whose turn it is, and the round.

use crate::app::tab::TabId;

pub struct Order {
    /// What was rolled, for those who join later.
    pub formula: String,
    /// The highest first; equals stay as they were.
    scores: Vec<(TabId, f64)>,
    turn: usize,
    pub round: u32,
}

impl Order {
    pub fn new(formula: String, mut scores: Vec<(TabId, f64)>) -> Self {
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self { formula, scores, turn: 0, round: 1 }
    }

    pub fn current(&self) -> Option<TabId> {
        self.scores.get(self.turn).map(|(tab, _)| *tab)
    }

    pub fn score(&self, tab: TabId) -> Option<f64> {
        self.scores.get(self.rank(tab)).map(|(_, score)| *score)
    }

    /// Those who are not in the order come last.
    pub fn rank(&self, tab: TabId) -> usize {
        self.scores.iter().position(|(own, _)| *own == tab).unwrap_or(usize::MAX)
    }

    /// Changes a score or adds one. The turn stays with who has it, unless nobody has acted yet.
    pub fn set(&mut self, tab: TabId, score: f64) {
        let (current, rank) = (self.current().filter(|_| !self.is_at_start()), self.rank(tab));
        match self.scores.get_mut(rank) {
            Some((_, own)) => *own = score,
            None => self.scores.push((tab, score)),
        }
        self.scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.turn = current.map_or(0, |tab| self.rank(tab));
    }

    /// Drops those whose sheets are closed. If one of them had the turn, the next one has it.
    pub fn retain(&mut self, is_open: impl Fn(TabId) -> bool) {
        self.turn = self.scores.iter().take(self.turn).filter(|(tab, _)| is_open(*tab)).count();
        self.scores.retain(|(tab, _)| is_open(*tab));
        if self.turn == self.scores.len() {
            self.next();
        }
    }

    pub fn is_at_start(&self) -> bool {
        (self.round, self.turn) == (1, 0)
    }

    pub fn next(&mut self) {
        self.turn += 1;
        if self.turn >= self.scores.len() {
            (self.round, self.turn) = (self.round + 1, 0);
        }
    }

    pub fn previous(&mut self) {
        if self.turn > 0 {
            self.turn -= 1;
        } else if self.round > 1 {
            (self.round, self.turn) = (self.round - 1, self.scores.len().saturating_sub(1));
        }
    }
}

//! Lookup tables: steps for numbers, exact keys for text.

use super::{Fault, Num, Outcome, Value, did_you_mean, loose::written_number, same_text};

#[derive(Debug, PartialEq)]
pub struct Table {
    pub name: String,
    /// In rising order.
    steps: Vec<(Num, Value)>,
    words: Vec<(String, Value)>,
}

impl Table {
    pub fn new(name: &str, entries: Vec<(String, Value)>) -> Self {
        let step = |(key, value): &(String, Value)| Some((written_number(key, None).ok()?, value.clone()));
        let mut steps: Vec<_> = entries.iter().filter_map(step).collect();
        steps.sort_by_key(|(key, _)| *key);
        Self { name: name.to_owned(), steps, words: entries }
    }

    /// A number finds the largest key not above it; anything else finds its own key.
    pub fn find(&self, key: &Value) -> Option<&Value> {
        let own = || {
            let key = key.as_words();
            self.words.iter().find(|(word, _)| same_text(word, &key)).map(|(_, value)| value)
        };
        let step = || {
            let key = key.number().ok()?;
            let above = self.steps.partition_point(|(step, _)| *step <= key);
            Some(&self.steps[above.checked_sub(1)?].1)
        };
        match key {
            Value::Number(_) => step(),
            Value::Blank | Value::Bool(_) => own().or_else(step),
            _ => own(),
        }
    }

    pub fn lookup(&self, key: &Value) -> Outcome {
        self.find(key).cloned().ok_or_else(|| {
            let shown = if key.is_blank() { "a blank".to_owned() } else { format!("`{key}`") };
            let near = matches!(key, Value::Text(_))
                .then(|| did_you_mean(&key.to_string(), self.words.iter().map(|(word, _)| word)));
            Fault::new(format!("the table `{}` has no entry for {shown}", self.name))
                .hint(format!("give a default: lookup({}, key, 0)", self.name))
                .maybe_hint(near.flatten())
        })
    }
}

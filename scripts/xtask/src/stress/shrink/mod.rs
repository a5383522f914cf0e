//! Makes a failing input smaller, without knowing its format.
//!
//! It never edits the input. It edits the *choices* that the generator made, and has the generator
//! replay them, so every candidate is valid. A candidate is kept if it is simpler and still fails.
//! These passes repeat until none of them helps:
//!
//! | pass | example |
//! | --- | --- |
//! | zero a run of choices | the values `7 3 9 4` become `7 3 0 0` |
//! | lower one choice | a length of 40 becomes 20 |
//! | lower a size, and remove any part | a string loses its first half, or a grid its second column |
//! | drop one choice | a loop that goes on at random ends one turn sooner |

mod parts;

use parts::Layout;
use std::collections::{BTreeMap, HashSet};
use xtask_text::hash;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    /// The call in the generator that made it. A replay gives each call its own choices, in order.
    pub place: u64,
    /// 0 is the simplest.
    pub value: u64,
}

pub struct Generated {
    pub input: String,
    pub choices: Vec<Choice>,
    /// Whether the generator gave up holding its draws small or fixed.
    pub was_set_free: bool,
}

impl Generated {
    /// Lower is simpler: a shorter input, then fewer choices, then lower ones.
    fn complexity(&self) -> (usize, usize, u128) {
        let sum = self
            .choices
            .iter()
            .map(|choice| u128::from(choice.value))
            .sum();
        (self.input.len(), self.choices.len(), sum)
    }
}

pub trait Subject {
    /// What the generator makes of these choices. It may use fewer of them, or more.
    fn replay(&mut self, choices: &[Choice]) -> Option<Generated>;
    /// Each input for which this holds is simpler than the last.
    fn fails(&mut self, input: &str) -> bool;
    /// Once this is false, the best so far is the result.
    fn may_go_on(&self) -> bool;
}

pub fn shrink(subject: &mut dyn Subject, failing: Generated) -> Generated {
    let mut shrinker = Shrinker {
        subject,
        best: failing,
        passing: HashSet::new(),
    };
    loop {
        let before = shrinker.best.complexity();
        for place in shrinker.places_rarest_first() {
            shrinker.zero_runs(place);
            shrinker.lower_each(place);
        }
        // Only when all else has stalled: it costs a replay for each choice, and seldom works.
        if shrinker.best.complexity() == before {
            shrinker.drop_one();
        }
        if shrinker.best.complexity() == before {
            return shrinker.best;
        }
    }
}

struct Shrinker<'a> {
    subject: &'a mut dyn Subject,
    best: Generated,
    /// Hashes of inputs that need not be tried again.
    passing: HashSet<u64>,
}

enum Attempt {
    Kept,
    /// With the choices that the generator made of the candidate.
    Rejected(Vec<Choice>),
    /// The generator could not use it, or time is up.
    Abandoned,
}

impl Attempt {
    fn is_kept(&self) -> bool {
        matches!(self, Self::Kept)
    }
}

impl Shrinker<'_> {
    fn attempt(&mut self, choices: &[Choice]) -> Attempt {
        if !self.subject.may_go_on() {
            return Attempt::Abandoned;
        }
        let Some(candidate) = self.subject.replay(choices) else {
            return Attempt::Abandoned;
        };
        let is_simpler = candidate.complexity() < self.best.complexity();
        if is_simpler && self.still_fails(&candidate.input) {
            self.best = candidate;
            Attempt::Kept
        } else {
            Attempt::Rejected(candidate.choices)
        }
    }

    fn still_fails(&mut self, input: &str) -> bool {
        if input == self.best.input {
            return true;
        }
        let id = hash(input.as_bytes());
        if self.passing.contains(&id) {
            return false;
        }
        let fails = self.subject.fails(input);
        if !fails {
            self.passing.insert(id);
        }
        fails
    }

    /// Places that choose rarely set the sizes and the shape, so they gain the most.
    fn places_rarest_first(&self) -> Vec<u64> {
        let mut counts: BTreeMap<u64, usize> = BTreeMap::new();
        for choice in &self.best.choices {
            *counts.entry(choice.place).or_default() += 1;
        }
        let mut places: Vec<u64> = counts.keys().copied().collect();
        places.sort_by_key(|place| counts[place]);
        places
    }

    /// Where that place's choices are, among the best.
    fn positions(&self, place: u64) -> Vec<usize> {
        let choices = &self.best.choices;
        (0..choices.len())
            .filter(|&at| choices[at].place == place)
            .collect()
    }

    fn with_value(&self, positions: &[usize], value: u64) -> Vec<Choice> {
        let mut choices = self.best.choices.clone();
        for &at in positions {
            choices[at].value = value;
        }
        choices
    }

    /// Zeroes all of a place's choices, then each half of them, then each quarter, and so on.
    fn zero_runs(&mut self, place: u64) {
        let mut length = self.positions(place).len();
        while length > 1 {
            for nth in 0.. {
                let positions = self.positions(place);
                let Some(run) = positions
                    .chunks(length)
                    .nth(nth)
                    .filter(|_| self.subject.may_go_on())
                else {
                    break;
                };
                if run.iter().any(|&at| self.best.choices[at].value > 0) {
                    self.attempt(&self.with_value(run, 0));
                }
            }
            length /= 2;
        }
    }

    /// Lowers each of a place's choices as far as it will go.
    fn lower_each(&mut self, place: u64) {
        let mut nth = 0;
        while let Some(&at) = self
            .positions(place)
            .get(nth)
            .filter(|_| self.subject.may_go_on())
        {
            let is_lowered = self.lower(at);
            if !is_lowered {
                nth += 1;
            }
        }
    }

    /// Tries all the way down, then by each lower power of two. Says whether any was kept.
    fn lower(&mut self, at: usize) -> bool {
        let value = self.best.choices[at].value;
        let mut layouts: Vec<Layout> = Vec::new();
        let powers = (0..u64::BITS)
            .rev()
            .map(|bit| 1 << bit)
            .filter(|&power| power < value);
        for step in std::iter::once(value)
            .chain(powers)
            .filter(|&step| step > 0)
        {
            let lowered = self.with_value(&[at], value - step);
            match self.attempt(&lowered) {
                Attempt::Kept => return true,
                Attempt::Rejected(made) => layouts.extend(Layout::find(lowered, at, step, &made)),
                Attempt::Abandoned => {}
            }
        }
        layouts.iter().any(|layout| self.remove_a_part(layout))
    }

    /// Lowering a size has cut off the last rows, columns, items or cases, and the failure went
    /// with them. This cuts out as many from each other spot instead. Says whether any was kept.
    fn remove_a_part(&mut self, layout: &Layout) -> bool {
        for part in layout.parts() {
            if self.subject.may_go_on() && self.attempt(&layout.without(part)).is_kept() {
                return true;
            }
        }
        false
    }

    /// Drops one choice, which moves the later ones of its place forward.
    fn drop_one(&mut self) {
        for at in 0..self.best.choices.len() {
            let mut choices = self.best.choices.clone();
            choices.remove(at);
            if !self.subject.may_go_on() || self.attempt(&choices).is_kept() {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests;

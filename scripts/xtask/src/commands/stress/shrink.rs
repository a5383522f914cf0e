//! Simplifies the choices behind a failing input. The generator turns any choices into a valid input.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

#[derive(Clone, Copy, PartialEq)]
pub struct Choice {
    /// The call in the generator that made it.
    pub place: u64,
    /// 0 is the simplest.
    pub value: u64,
}

/// Lower is simpler.
pub fn weight(choices: &[Choice]) -> (usize, u128) {
    (
        choices.len(),
        choices.iter().map(|choice| u128::from(choice.value)).sum(),
    )
}

struct Shrinker<F> {
    best: Vec<Choice>,
    deadline: Instant,
    replay: F,
    /// The choices that the generator made in the last replay.
    made: Vec<Choice>,
}

/// `replay` gets a candidate and the best so far. It returns the choices that the generator made of the
/// candidate, and whether they are a simpler failure.
pub fn shrink(
    best: Vec<Choice>,
    deadline: Instant,
    replay: impl FnMut(&[Choice], &[Choice]) -> Option<(Vec<Choice>, bool)>,
) {
    let mut shrinker = Shrinker {
        best,
        deadline,
        replay,
        made: Vec::new(),
    };
    loop {
        let before = shrinker.best.clone();
        // Places that choose rarely set the sizes and the shape, so they gain the most.
        let mut counts: BTreeMap<u64, usize> = BTreeMap::new();
        before
            .iter()
            .for_each(|choice| *counts.entry(choice.place).or_default() += 1);
        let mut places: Vec<u64> = counts.keys().copied().collect();
        places.sort_by_key(|place| counts[place]);
        for place in places {
            shrinker.zero_runs(place);
            shrinker.lower_each(place);
        }
        // Only when all else has stalled: it costs a replay for each choice, and seldom works.
        if shrinker.best == before && !shrinker.drop_one() {
            return;
        }
    }
}

impl<F: FnMut(&[Choice], &[Choice]) -> Option<(Vec<Choice>, bool)>> Shrinker<F> {
    fn attempt(&mut self, candidate: &[Choice]) -> bool {
        let replayed =
            (Instant::now() < self.deadline).then(|| (self.replay)(candidate, &self.best));
        let (made, fails) = replayed.flatten().unwrap_or_default();
        *(if fails {
            &mut self.best
        } else {
            &mut self.made
        }) = made;
        fails
    }

    /// Where the best choices of `place` are. There are none once time is up, which ends every pass.
    fn positions(&self, place: u64) -> Vec<usize> {
        let length = if Instant::now() < self.deadline {
            self.best.len()
        } else {
            0
        };
        (0..length)
            .filter(|&at| self.best[at].place == place)
            .collect()
    }

    fn with_value(&self, positions: &[usize], value: u64) -> Vec<Choice> {
        let mut candidate = self.best.clone();
        positions.iter().for_each(|&at| candidate[at].value = value);
        candidate
    }

    /// Zeroes all of a place's choices, then halves of them, then quarters and so on.
    fn zero_runs(&mut self, place: u64) {
        let mut length = self.positions(place).len();
        while length > 1 {
            let mut nth = 0;
            while let Some(run) = self.positions(place).chunks(length).nth(nth) {
                if run.iter().any(|&at| self.best[at].value > 0) {
                    self.attempt(&self.with_value(run, 0));
                }
                nth += 1;
            }
            length /= 2;
        }
    }

    fn lower_each(&mut self, place: u64) {
        let mut nth = 0;
        while let Some(&at) = self.positions(place).get(nth) {
            let value = self.best[at].value;
            // All the way down, then half as far, and so on to one step.
            let mut steps = std::iter::successors(Some(value), |step| Some(step / 2))
                .take_while(|&step| step > 0);
            let lowered = steps.any(|step| self.attempt(&self.with_value(&[at], value - step)));
            nth += usize::from(!lowered && (value == 0 || !self.remove_a_part(at)));
        }
    }

    /// Lowering the size at `at` by one has just dropped the last row, column, item or case, and the failure
    /// went with it. Drops each of the others instead.
    fn remove_a_part(&mut self, at: usize) -> bool {
        let (lowered, made) = (
            self.with_value(&[at], self.best[at].value - 1),
            std::mem::take(&mut self.made),
        );
        let count = |choices: &[Choice], place: u64| {
            choices
                .iter()
                .filter(|choice| choice.place == place)
                .count()
        };
        let end = (at + 1..lowered.len())
            .find(|&next| lowered[next].place == lowered[at].place)
            .unwrap_or(lowered.len());
        let mut seen = BTreeSet::new();
        let places = lowered[at + 1..end]
            .iter()
            .map(|choice| choice.place)
            .filter(|&place| seen.insert(place));
        let mut losses = places.map(|place| {
            (
                place,
                count(&lowered, place).saturating_sub(count(&made, place)),
            )
        });
        let Some((first, lost)) = losses.find(|&(_, lost)| lost > 0 && !made.is_empty()) else {
            return false;
        };
        // A unit runs from one choice of that place to its next, and takes the choices in between along.
        let units = count(&lowered[at..end], first);
        let parts = units / lost;
        let without = |is_dropped: &dyn Fn(usize) -> bool| -> Vec<Choice> {
            let mut begun = 0;
            let kept = lowered.iter().enumerate().filter(|&(i, choice)| {
                begun += usize::from(i > at && choice.place == first);
                begun == 0
                    || begun > units
                    || !is_dropped(begun - 1)
                    || begun == units && choice.place != first
            });
            kept.map(|(_, &choice)| choice).collect()
        };
        let deadline = self.deadline;
        (0..parts)
            .take_while(|_| Instant::now() < deadline)
            .any(|part| {
                self.attempt(&without(&|unit| unit / lost == part))
                    || lost > 1 && self.attempt(&without(&|unit| unit % parts == part))
            })
    }

    /// Drops one choice, which moves the later ones of its place forward.
    fn drop_one(&mut self) -> bool {
        let deadline = self.deadline;
        (0..self.best.len())
            .take_while(|_| Instant::now() < deadline)
            .any(|at| self.attempt(&[&self.best[..at], &self.best[at + 1..]].concat()))
    }
}

//! Chooses how large each case of a search is, and backs off from sizes that take too long.

use super::generator::Scale;
use crate::process::Limits;
use std::time::Duration;

/// A case is slow if it takes this much more than twice the quickest.
const SLOW: Duration = Duration::from_millis(50);

/// Most cases grow slowly and stay small. One in eight grows fast. In another one in eight only the
/// values do, or a slow naive solution would leave no time for large values.
pub fn scale_of(case: u64, seed: u64) -> Scale {
    let slow = (seed >> 32) % (1 + 100.min(case / 5));
    let fast = 100.min(2 * case);
    match case % 8 {
        7 => Scale {
            values: fast,
            sizes: fast,
        },
        3 => Scale {
            values: fast,
            sizes: slow,
        },
        _ => Scale {
            values: slow,
            sizes: slow,
        },
    }
}

#[derive(Default)]
pub struct Pace {
    quickest: Option<Duration>,
    slow_scales: Vec<Scale>,
    spent_on_slow: Duration,
    spent: Duration,
}

impl Pace {
    /// Slow cases may take a third of the time. Past that, none as large as a slow one is tried.
    pub fn allows(&self, scale: Scale) -> bool {
        let is_smallest = scale
            == Scale {
                values: 0,
                sizes: 0,
            };
        is_smallest
            || self.spent_on_slow <= self.spent / 3
            || !self.is_as_large_as_a_slow_one(scale)
    }

    /// How long the naive solution may take. One that builds tables is slow on any input.
    pub fn patience(&self) -> Duration {
        self.quickest.map_or(Limits::GENEROUS.cpu, |quickest| {
            Duration::from_millis(500) + 3 * quickest
        })
    }

    pub fn note_answered(&mut self, scale: Scale, took: Duration) {
        let quickest = self.quickest.map_or(took, |quickest| quickest.min(took));
        self.quickest = Some(quickest);
        if took > SLOW + 2 * quickest {
            self.note_slow(scale, took);
        } else {
            self.spent += took;
        }
    }

    pub fn note_slow(&mut self, scale: Scale, took: Duration) {
        self.spent += took;
        self.spent_on_slow += took;
        if !self.is_as_large_as_a_slow_one(scale) {
            self.slow_scales.push(scale);
        }
    }

    fn is_as_large_as_a_slow_one(&self, scale: Scale) -> bool {
        let covers = |slow: &Scale| scale.values >= slow.values && scale.sizes >= slow.sizes;
        self.slow_scales.iter().any(covers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scale(values: u64, sizes: u64) -> Scale {
        Scale { values, sizes }
    }

    #[test]
    fn slow_sizes_rest_until_quick_cases_have_had_their_share() {
        let mut pace = Pace::default();
        pace.note_answered(scale(1, 1), Duration::from_millis(2));
        pace.note_answered(scale(40, 40), Duration::from_millis(100));
        assert!(!pace.allows(scale(40, 40)) && !pace.allows(scale(100, 41)));
        assert!(pace.allows(scale(100, 39)));
        (0..100).for_each(|_| pace.note_answered(scale(1, 1), Duration::from_millis(2)));
        assert!(pace.allows(scale(100, 100)));
    }

    #[test]
    fn a_naive_solution_that_is_always_slow_holds_nothing_back() {
        let mut pace = Pace::default();
        pace.note_answered(scale(0, 0), Duration::from_millis(900));
        pace.note_answered(scale(1, 1), Duration::from_millis(990));
        assert!(pace.allows(scale(100, 100)));
        assert!(pace.patience() > Duration::from_secs(2));
    }
}

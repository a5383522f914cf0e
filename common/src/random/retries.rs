//! Ends loops that draw until they get something new, such as two different vertices.
//!
//! Small cases and some of the largest have too few values for such a loop to end. It cannot be
//! told from a long list, so after more draws than a list would take, the draws become free.

use std::time::{Duration, Instant};

const DRAWS_BETWEEN_CLOCK_READS: u64 = 4096;
/// For a loop whose test is slow.
const LONGEST: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct RetryGuard {
    draws: u64,
    started: Option<Instant>,
    has_given_up: bool,
}

impl RetryGuard {
    /// Counts one restricted draw, and says whether it must still be restricted.
    pub fn restricts(&mut self, most_draws: u64) -> bool {
        self.draws += 1;
        if self.draws % DRAWS_BETWEEN_CLOCK_READS == 0 {
            let started = *self.started.get_or_insert_with(Instant::now);
            self.has_given_up = self.draws > most_draws || started.elapsed() > LONGEST;
        }
        !self.has_given_up
    }
}

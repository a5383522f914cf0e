//! Random choices for `stress/generate.rs`, made so that `stress.sh` can shrink them.
//!
//! Each choice is a number where 0 is the simplest. It is recorded with the place in the generator that
//! asked for it, and replayed to that place, so dropping some choices does not shift the others.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::ops::{Bound, RangeBounds};
use std::panic::Location;

/// A replay that runs out gets zeros. A loop that retries until two values differ would never end.
const MOST_ZEROS: u32 = 100_000;

/// A generator's only source of randomness.
///
/// ```
/// let mut random = common::Random::seeded(1);
/// let mut order: Vec<u32> = (1..=random.range(1..=8)).collect();
/// random.shuffle(&mut order);
/// assert!(order.contains(&1) && "ab".contains(random.pick(&['a', 'b'])));
/// ```
pub struct Random {
    state: u64,
    /// From 0, where ranges are cut to their few simplest values, to 100, where they are whole.
    size: u64,
    replay: Option<BTreeMap<u64, VecDeque<u64>>>,
    zeros: u32,
    /// A path, and the lines to save there: `PLACE CHOICE`.
    record: Option<(String, String)>,
}

impl Random {
    /// Follows the program's arguments: `[SEED [SIZE [RECORD-FILE [REPLAY-FILE]]]]`. With none, each run
    /// differs. Panics if they are malformed.
    pub fn from_args() -> Self {
        Self::following(std::env::args().skip(1))
    }

    fn following(mut args: impl Iterator<Item = String>) -> Self {
        let number = |text: &str| text.parse::<u64>().expect("expected a number");
        let mut random = Self::seeded(
            args.next()
                .map_or_else(|| RandomState::new().hash_one(0), |seed| number(&seed)),
        );
        random.size = args.next().map_or(100, |size| number(&size));
        random.record = args.next().map(|path| (path, String::new()));
        random.replay = args.next().map(|path| {
            let mut choices = BTreeMap::<u64, VecDeque<u64>>::new();
            for line in std::fs::read_to_string(path)
                .expect("no file to replay")
                .lines()
            {
                let (place, choice) = line.split_once(' ').expect("expected PLACE CHOICE");
                choices
                    .entry(number(place))
                    .or_default()
                    .push_back(number(choice));
            }
            choices
        });
        random
    }

    /// The same seed gives the same choices.
    pub fn seeded(seed: u64) -> Self {
        Self {
            state: seed,
            size: 100,
            replay: None,
            zeros: 0,
            record: None,
        }
    }

    /// A number in `range`. It stays near zero in small cases, often lies at an end in the largest ones,
    /// and shrinks toward zero. Panics if the range is empty, unbounded or wider than 2^64.
    #[track_caller]
    pub fn range<T: Copy + TryInto<i128> + TryFrom<i128>>(
        &mut self,
        range: impl RangeBounds<T>,
    ) -> T {
        let inclusive = |bound: Bound<&T>, inward: i128| match bound {
            Bound::Included(&end) => end.try_into().ok(),
            Bound::Excluded(&end) => end.try_into().ok().map(|end: i128| end + inward),
            Bound::Unbounded => None,
        };
        let ends = inclusive(range.start_bound(), 1).zip(inclusive(range.end_bound(), -1));
        let (low, high) = ends.expect("the range needs two ends");
        let last = u64::try_from(high - low).expect("the range is empty or too wide");
        // Choices count outward from the value nearest zero: 0, 1, -1, 2, -2 and so on.
        let origin = 0.clamp(low, high);
        let near_side = (origin - low).min(high - origin);
        let fresh = match (self.size, self.up_to(23)) {
            (..=99, _) => {
                self.up_to(last.min(1 + (last as f64).powf(self.size as f64 / 100.0) as u64))
            }
            (_, 0 | 1) => last,
            (_, end @ (2 | 3)) => (2 * near_side as u64).saturating_sub(end - 2),
            _ => self.up_to(last),
        };
        let choice = i128::from(self.choose(fresh, last));
        let offset = match choice <= 2 * near_side {
            true if choice % 2 == 1 => (choice + 1) / 2,
            true => -choice / 2,
            false => (choice - near_side) * (high + low - 2 * origin).signum(),
        };
        T::try_from(origin + offset)
            .ok()
            .expect("a value between two of a type is of that type")
    }

    /// One of `items`, each as likely as the next. It shrinks toward the first. Panics if there is none.
    #[track_caller]
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())].clone()
    }

    /// Puts `items` in any order, each as likely as the next. It shrinks toward the order given.
    #[track_caller]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for i in 0..items.len() {
            items.swap(i, i + self.index(items.len() - i));
        }
    }

    #[track_caller]
    fn index(&mut self, count: usize) -> usize {
        let last = count.checked_sub(1).expect("nothing to pick from") as u64;
        let fresh = self.up_to(last);
        self.choose(fresh, last) as usize
    }

    #[track_caller]
    fn choose(&mut self, fresh: u64, last: u64) -> u64 {
        let place =
            u64::from(Location::caller().line()) * 1000 + u64::from(Location::caller().column());
        let replayed = self
            .replay
            .as_mut()
            .map(|replay| replay.get_mut(&place).and_then(VecDeque::pop_front));
        self.zeros += u32::from(replayed == Some(None));
        assert!(self.zeros < MOST_ZEROS, "the replayed choices ran out");
        let choice = replayed.map_or(fresh, |choice| choice.unwrap_or(0).min(last));
        if let Some((_, lines)) = &mut self.record {
            *lines += &format!("{place} {choice}\n");
        }
        choice
    }

    /// SplitMix64, scaled to `0..=last`.
    fn up_to(&mut self, last: u64) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(mixed ^ mixed >> 31) * (u128::from(last) + 1)) >> 64) as u64
    }
}

impl Drop for Random {
    fn drop(&mut self) {
        if let Some((path, lines)) = &self.record {
            std::fs::write(path, lines).expect("cannot record the choices");
        }
    }
}

#[cfg(test)]
mod tests;

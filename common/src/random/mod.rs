//! Random choices for `stress/generate.rs`, made so that `stress.sh` can scale and shrink them.

mod source;
mod span;
mod structures;

use source::{number, Extent, Large, Place, Tape, Values};
use span::{Integer, Span};
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeBounds;

/// How many draws may be held near zero in a small case, or fixed in a largest one.
const MOST_SMALL_DRAWS: u64 = 300_000;
const MOST_FIXED_DRAWS: u64 = 20_000_000;

/// A generator's only source of randomness.
///
/// ```
/// let mut random = common::Random::seeded(1);
/// let n: usize = random.size(1..=200_000);
/// let values: Vec<i32> = (0..n).map(|_| random.range(-100..=100)).collect();
/// assert!(values.iter().all(|value| value.abs() <= 100));
/// ```
pub struct Random {
    seed: u64,
    state: u64,
    extent: Extent,
    tape: Tape,
    /// How many draws have been held small or fixed.
    held_draws: u64,
}

impl Random {
    /// Follows the arguments that `stress.sh` passes. With none, each run differs. Panics if they
    /// are malformed.
    pub fn from_args() -> Self {
        Self::following(std::env::args().skip(1))
    }

    fn following(mut args: impl Iterator<Item = String>) -> Self {
        let mut random = Self::seeded(match args.next() {
            Some(seed) => number(&seed),
            None => RandomState::new().hash_one(0),
        });
        if let Some(extent) = args.next() {
            random.extent = Extent::parse(&extent);
        }
        let record = args.next();
        random.tape = Tape::open(record, args.next());
        random
    }

    /// The same seed gives the same choices.
    pub fn seeded(seed: u64) -> Self {
        Self {
            seed,
            state: seed,
            extent: Extent::at_scale(100),
            tape: Tape::default(),
            held_draws: 0,
        }
    }

    /// A length or a count, with the problem's true bounds. It stays as small as the naive solution
    /// needs, is at its upper bound in the largest inputs, and shrinks toward its lower bound.
    /// Panics as [`range`](Self::range) does.
    #[track_caller]
    pub fn size<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let span = Span::of(range);
        let place = Place::of_caller();
        span.above_low(match self.extent {
            Extent::Scaled { sizes, most, .. } => {
                let fresh = self.scaled(sizes, span.last, 0).min(most);
                self.tape.choose(place, fresh, span.last)
            }
            Extent::Largest(large) => self.largest_size(large, place, span.last),
        })
    }

    /// A value in `range`. It stays near zero in small cases, often lies at an end in large ones,
    /// and shrinks toward zero. Panics if the range is empty, unbounded or wider than 2^64.
    #[track_caller]
    pub fn range<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let span = Span::of(range);
        match self.extent {
            Extent::Scaled { values, .. } => {
                let fresh = self.scaled(values, span.last, span.near_end());
                span.outward(self.tape.choose(Place::of_caller(), fresh, span.last))
            }
            Extent::Largest(large) => span.above_low(self.largest_value(large.values, span.last)),
        }
    }

    /// One of `items`, each as likely as the next. It shrinks toward the first. Panics if there is none.
    ///
    /// ```
    /// assert!("ab".contains(common::Random::seeded(1).pick(&['a', 'b'])));
    /// ```
    #[track_caller]
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        let last = items.len().checked_sub(1).expect("nothing to pick from") as u64;
        let index = match self.extent {
            Extent::Largest(large) if large.values != Values::Ends => {
                self.largest_value(large.values, last)
            }
            _ => self.any(Place::of_caller(), last),
        };
        items[index as usize].clone()
    }

    /// Puts `items` in any order, each as likely as the next. It shrinks toward the order given.
    /// The largest inputs also have that order, and its reverse.
    ///
    /// ```
    /// let mut cards = [1, 2, 3];
    /// common::Random::seeded(1).shuffle(&mut cards);
    /// assert!(cards.contains(&3));
    /// ```
    #[track_caller]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        let Extent::Largest(Large {
            values: values @ (Values::Lowest | Values::Highest),
            ..
        }) = self.extent
        else {
            return self.scramble(Place::of_caller(), items);
        };
        if !self.may_hold(items.len().max(1) as u64) {
            self.scramble(Place::of_caller(), items);
        } else if values == Values::Highest {
            items.reverse();
        }
    }

    fn scramble<T>(&mut self, place: Place, items: &mut [T]) {
        for i in 0..items.len() {
            let later = self.any(place, (items.len() - 1 - i) as u64);
            items.swap(i, i + later as usize);
        }
    }

    /// A choice up to `last`, each as likely as the next.
    fn any(&mut self, place: Place, last: u64) -> u64 {
        let fresh = self.up_to(last);
        self.choose(place, fresh, last)
    }

    fn choose(&mut self, place: Place, fresh: u64, last: u64) -> u64 {
        match self.extent {
            Extent::Scaled { .. } => self.tape.choose(place, fresh, last),
            Extent::Largest(_) => fresh,
        }
    }

    /// A fresh choice up to `last` raised to `scale` percent. At full scale, one in six is at an end.
    fn scaled(&mut self, scale: u64, last: u64, near_end: u64) -> u64 {
        let die = self.up_to(23);
        if scale < 100 && self.may_hold(1) {
            let reach = 1 + (last as f64).powf(scale as f64 / 100.0) as u64;
            return self.up_to(last.min(reach));
        }
        match die {
            0 | 1 => last,
            2 => near_end,
            3 => near_end.saturating_sub(1),
            _ => self.up_to(last),
        }
    }

    /// How far a size of a largest input is above its lowest.
    fn largest_size(&mut self, large: Large, place: Place, last: u64) -> u64 {
        // A place that draws for the first time is not retrying, however long the input is so far.
        let is_first_draw = self.tape.note_size(place);
        if !is_first_draw && !self.may_hold(1) {
            return self.up_to(last);
        }
        match large.held {
            Some(held) if held.place == place => {
                (u128::from(last) * u128::from(held.percent) / 100) as u64
            }
            _ => last,
        }
    }

    /// How far a value of a largest input is above its lowest.
    fn largest_value(&mut self, values: Values, last: u64) -> u64 {
        if values != Values::Random && !self.may_hold(1) {
            return self.up_to(last);
        }
        match values {
            Values::Random => self.up_to(last),
            Values::Equal => Self::seeded(self.seed).up_to(last),
            Values::Lowest => 0,
            Values::Highest => last,
            Values::Ends => self.up_to(1) * last,
        }
    }

    /// Counts draws that are to be held small or fixed, and says whether they still may be.
    ///
    /// A loop that draws until it gets something new, such as two different vertices, would never end
    /// on held values. It cannot be told from a long list, so the draws are set free after more of
    /// them than a list would take.
    fn may_hold(&mut self, draws: u64) -> bool {
        let most = match self.extent {
            Extent::Scaled { .. } => MOST_SMALL_DRAWS,
            Extent::Largest(_) => MOST_FIXED_DRAWS,
        };
        if self.held_draws <= most {
            self.held_draws += draws;
            if self.held_draws > most {
                self.tape.write("free\n");
            }
        }
        self.held_draws <= most
    }

    /// SplitMix64, scaled to `0..=last`.
    fn up_to(&mut self, last: u64) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        let bits = mixed ^ (mixed >> 31);
        ((u128::from(bits) * (u128::from(last) + 1)) >> 64) as u64
    }
}

#[cfg(test)]
mod tests;

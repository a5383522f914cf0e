//! A range of integers, with its values numbered from the simplest.

use std::ops::{Bound, RangeBounds};

/// Any integer type.
pub trait Integer: Copy + TryInto<i128> + TryFrom<i128> {}

impl<T: Copy + TryInto<i128> + TryFrom<i128>> Integer for T {}

#[derive(Clone, Copy)]
pub struct Span {
    low: i128,
    high: i128,
    /// The number of values, less one.
    pub last: u64,
}

impl Span {
    #[track_caller]
    pub fn of<T: Integer>(range: impl RangeBounds<T>) -> Self {
        let inclusive = |bound: Bound<&T>, inward: i128| match bound {
            Bound::Included(&end) => end.try_into().ok(),
            Bound::Excluded(&end) => end.try_into().ok().map(|end: i128| end + inward),
            Bound::Unbounded => None,
        };
        let ends = inclusive(range.start_bound(), 1).zip(inclusive(range.end_bound(), -1));
        let (low, high) = ends.expect("the range needs two ends");
        assert!(
            low <= high,
            "the range is empty: it runs from {low} to {high}"
        );
        let last = u64::try_from(high - low).expect("the range is wider than 2^64");
        Self { low, high, last }
    }

    /// The value that is `offset` above the lowest.
    pub fn above_low<T: Integer>(self, offset: u64) -> T {
        narrow(self.low + i128::from(offset))
    }

    /// Choices count outward from the value nearest zero: 0, 1, -1, 2, -2 and so on.
    pub fn outward<T: Integer>(self, choice: u64) -> T {
        let origin = self.origin();
        let choice = i128::from(choice);
        let offset = if choice > 2 * self.near_side() {
            let far_direction = (self.high + self.low - 2 * origin).signum();
            (choice - self.near_side()) * far_direction
        } else if choice % 2 == 1 {
            (choice + 1) / 2
        } else {
            -choice / 2
        };
        narrow(origin + offset)
    }

    /// The last choice before the values go on to one side only. It and the one before it are
    /// as far from zero as the nearer end is.
    pub fn near_end(self) -> u64 {
        2 * self.near_side() as u64
    }

    fn origin(self) -> i128 {
        0.clamp(self.low, self.high)
    }

    fn near_side(self) -> i128 {
        (self.origin() - self.low).min(self.high - self.origin())
    }
}

fn narrow<T: Integer>(value: i128) -> T {
    T::try_from(value)
        .ok()
        .expect("a value between two of a type is of that type")
}

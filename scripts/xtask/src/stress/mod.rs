//! Looks for an input on which a solution fails.
//!
//! [`Search`] tries small inputs on every core, and compares the answers. What it finds is shrunk.
//! [`Tester::try_largest`] then gives the submission alone the largest inputs, one at a time.

mod generator;
mod largest;
mod pace;
mod search;
mod shrink;
mod tester;

pub use largest::{Large, Largest, LargestFailure, Worst};
pub use search::{Failure, Found, Futility, Search, Tally, MOST_IN_FIRST_SEARCH};
pub use tester::{Confirmation, Counterexample, Shrunk, Tester};

/// For a status line.
#[derive(Clone, Copy)]
pub enum Progress {
    Cases(u64),
    ShrunkTo { bytes: usize },
    Largest { tried: usize },
}

pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

//! Where choices come from: the generator's arguments, and the files that `stress.sh` shrinks with.
//!
//! # Protocol
//!
//! A generator is run as `generate [SEED [EXTENT [RECORD-FILE [REPLAY-FILE]]]]`.
//!
//! | `EXTENT` | meaning |
//! | --- | --- |
//! | `40` | a scale from 0, where a range gives only its few simplest values, to 100, where it is whole |
//! | `100,40,2000` | the scale of values, that of sizes, and how far a size may be above its lower bound |
//! | `largest` | every size at its upper bound, and values at random |
//! | `largest-equal`, `-lowest`, `-highest`, `-ends` | the same, with those values |
//!
//! Every call makes *choices*: numbers of which 0 is the simplest. Each is added to the record as
//! a line `PLACE CHOICE`, where the place stands for the call in the generator's source. Of a
//! largest input, only the first size is recorded.
//!
//! To shrink an input, `stress.sh` edits its record and passes that as the replay. Each place then
//! gets its own choices back in order, and zeros once they run out. So dropping some choices does
//! not shift the others.

use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, File};
use std::io::Write;
use std::panic::Location;

/// A loop that retries until two values differ would never end on zeros.
const MOST_ZEROS: u32 = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Scaled { values: u64, sizes: u64, most: u64 },
    Largest(Values),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    Random,
    Equal,
    Lowest,
    Highest,
    Ends,
}

impl Extent {
    pub fn at_scale(scale: u64) -> Self {
        Self::Scaled {
            values: scale,
            sizes: scale,
            most: u64::MAX,
        }
    }

    pub fn parse(text: &str) -> Self {
        match text.split(',').collect::<Vec<&str>>()[..] {
            ["largest"] => Self::Largest(Values::Random),
            ["largest-equal"] => Self::Largest(Values::Equal),
            ["largest-lowest"] => Self::Largest(Values::Lowest),
            ["largest-highest"] => Self::Largest(Values::Highest),
            ["largest-ends"] => Self::Largest(Values::Ends),
            [values, sizes, most] => Self::Scaled {
                values: number(values),
                sizes: number(sizes),
                most: number(most),
            },
            _ => Self::at_scale(number(text)),
        }
    }
}

pub fn number(text: &str) -> u64 {
    text.parse()
        .unwrap_or_else(|_| panic!("expected a number, found {text:?}"))
}

/// A call in the generator.
#[derive(Clone, Copy)]
pub struct Place(u64);

impl Place {
    #[track_caller]
    pub fn of_caller() -> Self {
        let call = Location::caller();
        Self((u64::from(call.line()) << 32) | (u64::from(call.column()) << 4))
    }

    /// For a call that makes several kinds of choice. `nth` is below 16.
    pub fn part(self, nth: u64) -> Self {
        Self(self.0 + nth)
    }
}

#[derive(Default)]
pub struct Tape {
    record: Option<File>,
    replay: Option<BTreeMap<u64, VecDeque<u64>>>,
    zeros: u32,
}

impl Tape {
    pub fn open(record: Option<String>, replay: Option<String>) -> Self {
        let append = |path: String| File::options().append(true).create(true).open(path);
        Self {
            record: record.map(|path| append(path).expect("cannot record the choices")),
            replay: replay.map(|path| read_choices(&path)),
            zeros: 0,
        }
    }

    /// The choice, up to `last`, for this place: the replayed one, or else `fresh`.
    pub fn choose(&mut self, place: Place, fresh: u64, last: u64) -> u64 {
        let choice = self.replayed(place).unwrap_or(fresh).min(last);
        if let Some(record) = &mut self.record {
            // Unbuffered, since a generator may end with `process::exit`, which drops nothing.
            let line = format!("{} {choice}\n", place.0);
            record
                .write_all(line.as_bytes())
                .expect("cannot record the choices");
        }
        choice
    }

    pub fn stop_recording(&mut self) {
        self.record = None;
    }

    fn replayed(&mut self, place: Place) -> Option<u64> {
        let own = self.replay.as_mut()?.get_mut(&place.0);
        own.and_then(VecDeque::pop_front).or_else(|| {
            self.zeros += 1;
            assert!(self.zeros < MOST_ZEROS, "the replayed choices ran out");
            Some(0)
        })
    }
}

fn read_choices(path: &str) -> BTreeMap<u64, VecDeque<u64>> {
    let mut choices = BTreeMap::<u64, VecDeque<u64>>::new();
    for line in fs::read_to_string(path).expect("no file to replay").lines() {
        let (place, choice) = line.split_once(' ').expect("expected PLACE CHOICE");
        choices
            .entry(number(place))
            .or_default()
            .push_back(number(choice));
    }
    choices
}

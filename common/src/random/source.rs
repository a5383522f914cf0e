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
//! | `largest,3` | the same, and trees have the shape of that number |
//! | `largest,3,PLACE,50` | the same, but the size drawn at that place is held at 50% of its range |
//!
//! Every call makes *choices*: numbers of which 0 is the simplest. Each is added to the record as
//! a line `PLACE CHOICE`, where the place stands for the call in the generator's source. Of a
//! largest input, the record lists just the places that draw a size, once each. A line `free`
//! says that the later draws were no longer held small or fixed.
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
    Largest(Large),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Large {
    pub values: Values,
    pub tree_shape: u64,
    pub held: Option<Held>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Held {
    pub place: Place,
    pub percent: u64,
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
        let fields: Vec<&str> = text.split(',').collect();
        let numbers: Vec<u64> = fields[1..].iter().map(|field| number(field)).collect();
        let values = match fields[0] {
            "largest" => Values::Random,
            "largest-equal" => Values::Equal,
            "largest-lowest" => Values::Lowest,
            "largest-highest" => Values::Highest,
            "largest-ends" => Values::Ends,
            scale => {
                return match numbers[..] {
                    [sizes, most] => Self::Scaled {
                        values: number(scale),
                        sizes,
                        most,
                    },
                    _ => Self::at_scale(number(scale)),
                }
            }
        };
        let held = match numbers[..] {
            [_, id, percent] => Some(Held {
                place: Place { id },
                percent,
            }),
            _ => None,
        };
        let tree_shape = numbers.first().copied().unwrap_or(0);
        Self::Largest(Large {
            values,
            tree_shape,
            held,
        })
    }
}

pub fn number(text: &str) -> u64 {
    text.parse()
        .unwrap_or_else(|_| panic!("expected a number, found {text:?}"))
}

/// A call in the generator.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    id: u64,
}

/// For a call that makes more than one kind of choice.
pub enum Part {
    IsDisguised = 1,
    VertexNames,
    EdgeDirections,
    EdgeOrder,
    ExtraEdges,
    GraphOrder,
}

impl Place {
    #[track_caller]
    pub fn of_caller() -> Self {
        let call = Location::caller();
        Self {
            id: (u64::from(call.line()) << 32) | (u64::from(call.column()) << 4),
        }
    }

    pub fn part(self, part: Part) -> Self {
        Self {
            id: self.id + part as u64,
        }
    }
}

#[derive(Default)]
pub struct Tape {
    record: Option<File>,
    replay: Option<BTreeMap<u64, VecDeque<u64>>>,
    zeros: u32,
    sizes_noted: Vec<Place>,
}

impl Tape {
    pub fn open(record: Option<String>, replay: Option<String>) -> Self {
        let append = |path: String| File::options().append(true).create(true).open(path);
        Self {
            record: record.map(|path| append(path).expect("cannot record the choices")),
            replay: replay.map(|path| read_choices(&path)),
            ..Self::default()
        }
    }

    /// The choice, up to `last`, for this place: the replayed one, or else `fresh`.
    pub fn choose(&mut self, place: Place, fresh: u64, last: u64) -> u64 {
        let choice = self.replayed(place).unwrap_or(fresh).min(last);
        if self.record.is_some() {
            self.write(&format!("{} {choice}\n", place.id));
        }
        choice
    }

    /// Unbuffered, since a generator may end with `process::exit`, which drops nothing.
    pub fn write(&mut self, line: &str) {
        if let Some(record) = &mut self.record {
            let written = record.write_all(line.as_bytes());
            written.expect("cannot record the choices");
        }
    }

    /// Records that this place draws a size, and says whether that is news.
    pub fn note_size(&mut self, place: Place) -> bool {
        let is_new = !self.sizes_noted.contains(&place);
        if is_new {
            self.sizes_noted.push(place);
            self.choose(place, 0, 0);
        }
        is_new
    }

    fn replayed(&mut self, place: Place) -> Option<u64> {
        let own = self.replay.as_mut()?.get_mut(&place.id);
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

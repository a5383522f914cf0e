//! Works out which choices make up each row, column or item that a size counts.
//!
//! Lowering a size by one leaves some choices unused. The first place that loses any is taken to
//! start each *unit*, and a unit takes along the choices that follow it, up to the next:
//!
//! ```text
//! height width | cell | cell letter | cell | cell | cell letter | cell
//!   2      3     unit 0   unit 1      unit 2 unit 3   unit 4     unit 5
//! ```
//!
//! Lowering the height loses three units, so a row is three units in a run, such as 0 to 2.
//! Lowering the width loses two, so a column is every third unit, such as 1 and 4.

use super::Choice;
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Part {
    /// The nth run of neighbouring units: a row, an item or a whole case.
    Run(usize),
    /// The nth unit of each run.
    Column(usize),
    /// The nth choice of each place that lost one, as for lists that are drawn one after another.
    InEachList(usize),
}

pub struct Layout<'a> {
    choices: &'a [Choice],
    units: Vec<Range<usize>>,
    /// How many units one part has.
    part_length: usize,
    /// For each place that lost exactly one choice, where its choices are.
    lists: Vec<Vec<usize>>,
}

impl<'a> Layout<'a> {
    /// `lowered` has the size at `at` lowered by one, and `made` is what the generator used of it.
    /// `None` if nothing was lost, and so the choice is no size.
    pub fn find(lowered: &'a [Choice], at: usize, made: &[Choice]) -> Option<Self> {
        // A size governs what follows it, until the same call draws the next size.
        let is_next_size = |&next: &usize| lowered[next].place == lowered[at].place;
        let end = (at + 1..lowered.len())
            .find(is_next_size)
            .unwrap_or(lowered.len());
        let positions = |place: u64| -> Vec<usize> {
            (at + 1..end)
                .filter(|&i| lowered[i].place == place)
                .collect()
        };
        let lost = |place: u64| count(lowered, place).saturating_sub(count(made, place));

        let mut places = places_in_order(&lowered[at + 1..end]);
        places.retain(|&place| lost(place) > 0);
        let starts = positions(*places.first()?);
        let mut units: Vec<Range<usize>> = starts.windows(2).map(|pair| pair[0]..pair[1]).collect();
        // What follows the last unit's start may as well belong to something else.
        let last = *starts.last()?;
        units.push(last..last + 1);
        Some(Self {
            choices: lowered,
            units,
            part_length: lost(places[0]),
            lists: places
                .into_iter()
                .filter(|&place| lost(place) == 1)
                .map(positions)
                .collect(),
        })
    }

    fn part_count(&self) -> usize {
        self.units.len() / self.part_length
    }

    pub fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        for nth in 0..self.part_count() {
            parts.push(Part::Run(nth));
            if self.part_length > 1 {
                parts.push(Part::Column(nth));
            } else if self.lists.len() > 1 {
                parts.push(Part::InEachList(nth));
            }
        }
        parts
    }

    pub fn without(&self, part: Part) -> Vec<Choice> {
        let mut is_removed = vec![false; self.choices.len()];
        for at in self.positions(part) {
            is_removed[at] = true;
        }
        let kept = (0..self.choices.len()).filter(|&at| !is_removed[at]);
        kept.map(|at| self.choices[at]).collect()
    }

    fn positions(&self, part: Part) -> Vec<usize> {
        let units = self.units.iter().cloned();
        match part {
            Part::Run(nth) => units
                .skip(nth * self.part_length)
                .take(self.part_length)
                .flatten()
                .collect(),
            Part::Column(nth) => units
                .skip(nth)
                .step_by(self.part_count())
                .flatten()
                .collect(),
            Part::InEachList(nth) => {
                // Lists are lined up at their ends, since a tree has no edge for its first vertex.
                let from_end = self.part_count() - nth;
                let position =
                    |list: &Vec<usize>| list.get(list.len().checked_sub(from_end)?).copied();
                self.lists.iter().filter_map(position).collect()
            }
        }
    }
}

fn count(choices: &[Choice], place: u64) -> usize {
    choices
        .iter()
        .filter(|choice| choice.place == place)
        .count()
}

fn places_in_order(choices: &[Choice]) -> Vec<u64> {
    let mut places = Vec::new();
    for choice in choices {
        if !places.contains(&choice.place) {
            places.push(choice.place);
        }
    }
    places
}

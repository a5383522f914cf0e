//! Works out which choices make up each row, column or item that a size counts.
//!
//! Lowering a size leaves some choices unused. The first place that loses any is taken to
//! start each *unit*, and a unit takes along the choices that follow it, up to the next:
//!
//! ```text
//! height width | cell | cell letter | cell | cell | cell letter | cell
//!   2      3     unit 0   unit 1      unit 2 unit 3   unit 4     unit 5
//! ```
//!
//! Lowering the height by one loses three units, so a row is three units in a run, such as 0 to 2.
//! Lowering the width loses two, so a column is every third unit, such as 1 and 4.

use super::Choice;
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Part {
    /// The nth run of neighbouring units: some rows, items or whole cases.
    Run(usize),
    /// The nth unit of each run.
    Column(usize),
    /// The nth choice of each place that lost one, as for lists that are drawn one after another.
    InEachList(usize),
}

pub struct Layout {
    choices: Vec<Choice>,
    units: Vec<Range<usize>>,
    /// How many units one part has.
    part_length: usize,
    /// The size was lowered by just one, so a part may be a single column or item.
    is_one_step: bool,
    /// For each place that lost exactly one choice, where its choices are.
    lists: Vec<Vec<usize>>,
}

/// A place that the generator no longer uses all the choices of.
struct Loser {
    lost: usize,
    positions: Vec<usize>,
}

impl Layout {
    /// `lowered` has the size at `at` lowered by `step`, and `made` is what the generator used of it.
    /// `None` if nothing was lost, and so the choice is no size.
    pub fn find(lowered: Vec<Choice>, at: usize, step: u64, made: &[Choice]) -> Option<Self> {
        let losers = losers(&lowered, governed_by(&lowered, at), made);
        let first = losers.first()?;
        Some(Self {
            choices: lowered,
            units: units_from(&first.positions),
            part_length: first.lost,
            is_one_step: step == 1,
            lists: losers
                .into_iter()
                .filter(|loser| loser.lost == 1)
                .map(|loser| loser.positions)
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
            if !self.is_one_step {
                continue;
            }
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

/// A size governs what follows it, until the same call draws the next size.
fn governed_by(choices: &[Choice], size: usize) -> Range<usize> {
    let next_size = (size + 1..choices.len()).find(|&at| choices[at].place == choices[size].place);
    size + 1..next_size.unwrap_or(choices.len())
}

/// In the order in which they first choose within `governed`.
fn losers(given: &[Choice], governed: Range<usize>, made: &[Choice]) -> Vec<Loser> {
    let mut losers = Vec::new();
    for place in places_in_order(&given[governed.clone()]) {
        let lost = count(given, place).saturating_sub(count(made, place));
        if lost > 0 {
            let positions = governed
                .clone()
                .filter(|&at| given[at].place == place)
                .collect();
            losers.push(Loser { lost, positions });
        }
    }
    losers
}

/// The last unit is just its start, since what follows may as well belong to something else.
fn units_from(starts: &[usize]) -> Vec<Range<usize>> {
    let unit = |nth: usize| starts[nth]..starts.get(nth + 1).copied().unwrap_or(starts[nth] + 1);
    (0..starts.len()).map(unit).collect()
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

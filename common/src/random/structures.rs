//! The pieces that most generators need. Items and vertices are numbered from 1, as on the judge.

use super::source::{Extent, Part, Place};
use super::Random;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// 1 - 2 - 3 and so on, with the edges in that order.
    OrderedPath,
    /// Around vertex 1.
    Star,
    /// Each vertex hangs from any earlier one.
    Bushy,
    ScrambledPath,
    /// Each vertex hangs from one of the three before it.
    Deep,
}

const SHAPES: [Shape; 5] = [
    Shape::OrderedPath,
    Shape::Star,
    Shape::Bushy,
    Shape::ScrambledPath,
    Shape::Deep,
];

impl Random {
    /// The numbers from 1 to `n`, in any order. It shrinks toward the ascending one.
    ///
    /// ```
    /// let mut order = common::Random::seeded(1).permutation(3);
    /// order.sort();
    /// assert_eq!(order, [1, 2, 3]);
    /// ```
    #[track_caller]
    pub fn permutation(&mut self, n: usize) -> Vec<usize> {
        let mut numbers: Vec<usize> = (1..=n).collect();
        if let Extent::Largest(_) = self.extent {
            self.shuffle(&mut numbers);
            return numbers;
        }
        // Each position's choice is a key to sort by. Dropping one then leaves the others in their order.
        Self::seeded(self.up_to(u64::MAX)).shuffle(&mut numbers);
        let place = Place::of_caller();
        let keys: Vec<u64> = numbers
            .iter()
            .map(|&fresh| self.choose(place, fresh as u64, u64::MAX))
            .collect();
        let mut positions: Vec<usize> = (0..n).collect();
        positions.sort_by_key(|&position| keys[position]);
        for (rank, position) in (1..).zip(positions) {
            numbers[position] = rank;
        }
        numbers
    }

    /// `n` letters of `alphabet`. They shrink toward its first. Panics if there is none to take.
    ///
    /// ```
    /// assert_eq!(common::Random::seeded(1).string(3, "()").len(), 3);
    /// ```
    #[track_caller]
    pub fn string(&mut self, n: usize, alphabet: &str) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        let mut text = String::new();
        for _ in 0..n {
            text.push(self.pick(&letters));
        }
        text
    }

    /// The edges of a tree on the vertices from 1 to `n`: a path, a star, or something in between.
    /// It shrinks toward the path 1 - 2 - 3.
    ///
    /// ```
    /// assert_eq!(common::Random::seeded(1).tree(5).len(), 4);
    /// ```
    #[track_caller]
    pub fn tree(&mut self, n: usize) -> Vec<(usize, usize)> {
        let place = Place::of_caller();
        // The shape only steers fresh choices. A replay can turn one shape into any other.
        let shape = SHAPES[match self.extent {
            Extent::Scaled { .. } => self.up_to(SHAPES.len() as u64 - 1),
            Extent::Largest(large) => large.tree_shape % SHAPES.len() as u64,
        } as usize];
        let mut edges: Vec<(usize, usize)> = Vec::new();
        for child in 2..=n {
            let farthest = child as u64 - 2;
            let fresh = match shape {
                Shape::OrderedPath | Shape::ScrambledPath => 0,
                Shape::Star => farthest,
                Shape::Bushy => self.up_to(farthest),
                Shape::Deep => self.up_to(farthest.min(2)),
            };
            let skipped = self.choose(place, fresh, farthest) as usize;
            edges.push((child - 1 - skipped, child));
        }
        let is_ordered = matches!(shape, Shape::OrderedPath | Shape::Star);
        if self.choose(place.part(Part::IsDisguised), u64::from(!is_ordered), 1) == 1 {
            self.disguise(place, n, &mut edges);
        }
        edges
    }

    /// Renumbers the vertices, turns edges round and reorders them.
    fn disguise(&mut self, place: Place, n: usize, edges: &mut [(usize, usize)]) {
        let mut names: Vec<usize> = (1..=n).collect();
        self.scramble(place.part(Part::VertexNames), &mut names);
        for edge in edges.iter_mut() {
            let (parent, child) = *edge;
            let (from, to) = (names[parent - 1], names[child - 1]);
            let is_turned = self.any(place.part(Part::EdgeDirections), 1) == 1;
            *edge = if is_turned { (to, from) } else { (from, to) };
        }
        self.scramble(place.part(Part::EdgeOrder), edges);
    }

    /// The `m` edges of a connected graph on the vertices from 1 to `n`, with no loop and no edge
    /// twice. Panics unless `m` is from `n - 1` to `n * (n - 1) / 2`.
    ///
    /// ```
    /// let mut random = common::Random::seeded(1);
    /// let n: usize = random.size(1..=1000);
    /// let m = random.size(n - 1..=5000.min(n * (n - 1) / 2));
    /// assert_eq!(random.graph(n, m).len(), m);
    /// ```
    #[track_caller]
    pub fn graph(&mut self, n: usize, m: usize) -> Vec<(usize, usize)> {
        let fewest = n.saturating_sub(1);
        let pairs = n * fewest / 2;
        assert!(
            (fewest..=pairs).contains(&m),
            "a connected simple graph on {n} vertices has {fewest} to {pairs} edges, not {m}"
        );
        let place = Place::of_caller();
        let mut edges = self.tree(n);
        let in_tree: HashSet<(usize, usize)> =
            edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]).collect();
        // The start of a shuffle of all the pairs, of which only those that have moved are stored.
        let mut moved: HashMap<usize, usize> = HashMap::new();
        let mut dealt = 0;
        while edges.len() < m {
            let at =
                dealt + self.any(place.part(Part::ExtraEdges), (pairs - 1 - dealt) as u64) as usize;
            let top = moved.remove(&dealt).unwrap_or(dealt);
            let pair = if at == dealt {
                top
            } else {
                moved.insert(at, top).unwrap_or(at)
            };
            dealt += 1;
            let edge = nth_pair(n, pair);
            if !in_tree.contains(&edge) {
                edges.push(edge);
            }
        }
        self.scramble(place.part(Part::GraphOrder), &mut edges);
        edges
    }
}

/// With the vertices on a circle, the pairs are those 1 apart, then those 2 apart, and so on.
fn nth_pair(n: usize, nth: usize) -> (usize, usize) {
    let from = nth % n;
    let to = (from + 1 + nth / n) % n;
    (from + 1, to + 1)
}

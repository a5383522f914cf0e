use common::Random;
use std::collections::BTreeSet;

fn outcomes<T: Ord>(mut draw: impl FnMut(&mut Random) -> T) -> Vec<T> {
    let mut random = Random::seeded(1);
    Vec::from_iter((0..2000).map(|_| draw(&mut random)).collect::<BTreeSet<T>>())
}

#[test]
fn a_range_gives_all_its_values_and_no_other() {
    for (low, high) in [(0, 0), (3, 9), (-9, -3), (-4, 4), (-2, 7), (-7, 2)] {
        assert_eq!(outcomes(|random| random.range(low..=high)), Vec::from_iter(low..=high));
        assert_eq!(outcomes(|random| random.range(low..high + 1)), Vec::from_iter(low..=high));
    }
}

#[test]
fn a_wide_range_reaches_both_ends() {
    let values = outcomes(|random| random.range(i64::MIN..=i64::MAX));
    assert_eq!((values[0], values[values.len() - 1]), (i64::MIN, i64::MAX));
    assert!(values.len() > 1500);
}

#[test]
fn pick_and_shuffle_reach_every_outcome() {
    assert_eq!(outcomes(|random| random.pick(&["a", "b", "c"])), ["a", "b", "c"]);
    let orders = outcomes(|random| {
        let mut items = [1, 2, 3, 4];
        random.shuffle(&mut items);
        items
    });
    assert_eq!(orders.len(), 24);
}

#[test]
#[should_panic(expected = "the range is empty")]
fn an_empty_range_panics() {
    Random::seeded(1).range(0..0);
}

use super::Random;
use std::collections::BTreeSet;

fn outcomes<T: Ord>(mut draw: impl FnMut(&mut Random) -> T) -> Vec<T> {
    let mut random = Random::seeded(1);
    Vec::from_iter(
        (0..2000)
            .map(|_| draw(&mut random))
            .collect::<BTreeSet<T>>(),
    )
}

#[test]
fn a_range_gives_all_its_values_and_no_other() {
    for (low, high) in [(0, 0), (3, 9), (-9, -3), (-4, 4), (-2, 3), (-3, 2), (-1, 9)] {
        assert_eq!(
            outcomes(|random| random.range(low..=high)),
            Vec::from_iter(low..=high)
        );
        assert_eq!(
            outcomes(|random| random.range(low..high + 1)),
            Vec::from_iter(low..=high)
        );
    }
}

#[test]
fn a_wide_range_reaches_both_ends() {
    let values = outcomes(|random| random.range(i64::MIN..=i64::MAX));
    assert_eq!((values[0], values[values.len() - 1]), (i64::MIN, i64::MAX));
    assert!(values.len() > 1500);
    assert_eq!(
        outcomes(|random| random.range(-1_000_000..=i64::MAX))[0],
        -1_000_000
    );
}

#[test]
fn pick_and_shuffle_reach_every_outcome() {
    assert_eq!(
        outcomes(|random| random.pick(&["a", "b", "c"])),
        ["a", "b", "c"]
    );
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

fn following(args: &[&str]) -> Random {
    Random::following(args.iter().map(|arg| arg.to_string()))
}

#[test]
fn the_bits_are_those_of_splitmix64() {
    let mut random = following(&["0"]);
    assert_eq!(
        [(); 2].map(|()| random.up_to(u64::MAX)),
        [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]
    );
}

#[test]
fn small_sizes_keep_ranges_near_zero() {
    for (size, farthest) in [("0", 1), ("50", 10)] {
        let mut random = following(&["1", size]);
        let values = outcomes(|_| random.range(-200..=199));
        assert_eq!(values, Vec::from_iter(-farthest..=farthest));
    }
}

#[test]
fn each_place_replays_its_own_choices_and_then_zeros() {
    let path = std::env::temp_dir().join(format!("common-choices-{}", std::process::id()));
    let path = path.to_str().unwrap();
    // Two of the places share a column, and two share a line.
    let draw = |mut random: Random, count: usize| {
        let a: Vec<i32> = (0..count).map(|_| random.range(-500..=900)).collect();
        let b: Vec<i32> = (0..count).map(|_| random.range(-500..=900)).collect();
        let c: Vec<i32> = (0..count)
            .map(|_| random.range(0..900) + 1000 * random.range(0..900))
            .collect();
        [a, b, c]
    };
    let first = draw(following(&["1", "100", path]), 3);
    let replay = |count| draw(following(&["2", "100", "/dev/null", path]), count);
    assert_eq!(replay(2), first.clone().map(|values| values[..2].to_vec()));
    assert_eq!(replay(5), first.map(|values| [values, vec![0, 0]].concat()));
    assert!(std::panic::catch_unwind(|| replay(200_000)).is_err());
    std::fs::remove_file(path).unwrap();
}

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
    assert_eq!(outcomes(|random| random.permutation(4)).len(), 24);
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

#[test]
fn sizes_have_a_scale_and_a_cap_of_their_own() {
    let mut random = following(&["1", "100,50,99"]);
    assert_eq!(outcomes(|_| random.size(5..=104)), Vec::from_iter(5..=15));
    assert_eq!(outcomes(|_| random.range(5..=104)).len(), 100);
    let mut random = following(&["1", "0,100,3"]);
    assert_eq!(outcomes(|_| random.size(5..=14)), [5, 6, 7, 8]);
}

#[test]
fn largest_inputs_have_whole_sizes_and_each_kind_of_values() {
    let values = |extent| {
        let mut random = following(&["1", extent]);
        assert_eq!(random.size(1..200_001), 200_000);
        outcomes(|_| random.range(-5..=70))
    };
    assert_eq!(values("largest"), Vec::from_iter(-5..=70));
    assert_eq!(values("largest-equal").len(), 1);
    assert_eq!(values("largest-lowest"), [-5]);
    assert_eq!(values("largest-highest"), [70]);
    assert_eq!(values("largest-ends"), [-5, 70]);
    assert_eq!(
        following(&["1", "largest-lowest"]).permutation(4),
        [1, 2, 3, 4]
    );
    assert_eq!(
        following(&["1", "largest-highest"]).permutation(4),
        [4, 3, 2, 1]
    );
    assert_eq!(
        following(&["1", "largest-highest"]).string(3, "가나"),
        "나나나"
    );
}

#[test]
fn a_loop_that_waits_for_something_new_ends() {
    for extent in ["0", "largest-lowest"] {
        let mut random = following(&["1", extent]);
        while random.range(1..=9) != 5 {}
    }
    let mut random = following(&["1", "largest-lowest"]);
    while random.permutation(2) == [1, 2] {}
    assert_eq!(outcomes(|_| random.range(1..=9)).len(), 9);
}

#[test]
fn a_size_after_a_long_list_is_still_at_its_upper_bound() {
    let mut random = following(&["1", "largest-lowest"]);
    random.shuffle(&mut [(); 20_000_000]);
    assert_eq!(random.held_draws, super::MOST_FIXED_DRAWS);
    assert!(outcomes(|_| random.range(1..=9)).len() > 1);
    assert_eq!(random.size(1..=1_000_000), 1_000_000);
}

/// Checks that the graph is simple and connected, and returns its highest degree.
fn highest_degree(n: usize, edges: &[(usize, usize)]) -> usize {
    let distinct = BTreeSet::from_iter(edges.iter().map(|&(u, v)| (u.min(v), u.max(v))));
    assert!(distinct.len() == edges.len() && edges.iter().all(|(u, v)| u != v));
    let mut component = Vec::from_iter(0..=n);
    for &(u, v) in edges {
        let (from, to) = (component[u], component[v]);
        component
            .iter_mut()
            .filter(|own| **own == from)
            .for_each(|own| *own = to);
    }
    assert!(component[1..]
        .iter()
        .all(|&own| own == component[1] && own > 0));
    let degree = |vertex| {
        edges
            .iter()
            .filter(|&&(u, v)| u == vertex || v == vertex)
            .count()
    };
    (1..=n).map(degree).max().unwrap()
}

#[test]
fn trees_take_every_form_and_the_largest_have_paths_and_stars() {
    let sorted = |mut edges: Vec<(usize, usize)>| {
        edges
            .iter_mut()
            .for_each(|edge| *edge = (edge.0.min(edge.1), edge.0.max(edge.1)));
        edges.sort();
        edges
    };
    // Cayley's formula: there are 4^2 trees on four numbered vertices.
    assert_eq!(outcomes(|random| sorted(random.tree(4))).len(), 16);
    let degrees = [0, 1, 2, 3, 4]
        .map(|shape| highest_degree(50, &following(&["1", &format!("largest,{shape}")]).tree(50)));
    assert!(matches!(degrees, [2, 49, 3..=48, 2, 3..=4]), "{degrees:?}");
}

#[test]
fn graphs_are_simple_and_connected_at_every_density() {
    for extent in ["100", "largest-lowest"] {
        let mut random = following(&["1", extent]);
        for n in 1..=9 {
            for m in n - 1..=n * (n - 1) / 2 {
                let edges = random.graph(n, m);
                assert_eq!(edges.len(), m);
                highest_degree(n, &edges);
            }
        }
    }
}

#[test]
#[should_panic(expected = "on 3 vertices has 2 to 3 edges, not 4")]
fn an_impossible_graph_panics() {
    Random::seeded(1).graph(3, 4);
}

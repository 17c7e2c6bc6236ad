use super::*;
use crate::cache::sha256;
use std::collections::HashSet;

fn rows(input: &str) -> Vec<Vec<i64>> {
    input
        .lines()
        .map(|line| line.split_whitespace().map(|word| word.parse().unwrap()).collect())
        .collect()
}

fn inputs(text: &str, size: u64) -> Vec<Vec<Vec<i64>>> {
    let spec = spec(text);
    (1..=100).map(|seed| rows(&generated(&spec, seed, size))).collect()
}

#[test]
fn every_example_generates_what_it_accepts_and_much_variety() {
    for spec in examples() {
        let mut different = HashSet::new();
        for (seed, size) in (1..=48).zip([1, 2, 3, 4, 6, 9, 20, 120].into_iter().cycle()) {
            let input = generated(&spec, seed, size);
            assert!(
                spec.validate(input.as_bytes(), Spacing::Strict).is_ok(),
                "{}\n{input}",
                spec.text()
            );
            different.insert(input);
        }
        assert!(different.len() >= 24, "{}", spec.text());
    }
}

/// Problems pin generated cases by their hashes, so a change here breaks them.
#[test]
fn a_seed_gives_the_same_input_everywhere() {
    let all: String = examples()
        .flat_map(|spec| {
            [(1, 5), (2, 30), (4, 150)].map(|(seed, size)| generated(&spec, seed, size))
        })
        .collect();
    assert_eq!(
        sha256(all.as_bytes()).unwrap(),
        "015da451b03bc4600a3e11c8483433859ab9ebaae2215a6bbd31d2f533fadf6d"
    );
}

#[test]
fn a_count_is_the_size_as_far_as_its_range_allows() {
    for (size, expected) in [(2, 2), (7, 7), (500, 500), (5000, 1000)] {
        assert!(inputs("n: 1..1000; a[n]: 1..9", size).iter().all(|input| input[0] == [expected]));
    }
    let pairs = inputs("n, m: 1..1000; a[n]: 1..9; b[m]: 1..9", 5);
    assert!(pairs.iter().all(|input| input[0].iter().max() == Some(&5)));
    assert!(
        pairs.iter().any(|input| input[0] == [1, 5])
            && pairs.iter().any(|input| input[0] == [5, 1])
    );
}

#[test]
fn a_large_grid_is_full_unless_its_cells_are_limited() {
    let maze = spec("n, m: 1..120; grid(n, m, \".#\") once \"SG\"");
    assert!((1..=4).all(|seed| generated(&maze, seed, 120).starts_with("120 120\n")));
}

#[test]
fn tests_share_the_size_and_keep_their_sum() {
    let text = "t: 1..1e4; repeat t { n: 2..2e5; a[n]: 1..9 }; sum n <= 1000";
    let counts: HashSet<i64> = inputs(text, 1000).iter().map(|input| input[0][0]).collect();
    assert_eq!(counts, HashSet::from([1, 31, 500]));
    for input in inputs(text, 5000) {
        assert!((900..=1000).contains(&input[1..].chunks(2).map(|test| test[0][0]).sum::<i64>()));
    }
}

#[test]
fn the_largest_size_is_the_descriptions_own() {
    let largest = |text| spec(text).largest_size();
    assert_eq!(examples().next().unwrap().largest_size(), Some(200_000));
    assert_eq!(largest("t: 1..100; repeat t { n: 1..50; a[n]: 1..1e9 }"), Some(5000));
    assert_eq!(largest("n, m: 1..500; grid(n, m, \"ab\")"), Some(500));
    assert_eq!(largest("a, b: 1..1e9"), None);
}

#[test]
fn arrays_are_often_extreme_equal_or_ordered() {
    let arrays: Vec<Vec<i64>> = inputs("n: 1..99; a[n]: -1e9..1e9", 20)
        .into_iter()
        .map(|mut input| input.remove(1))
        .collect();
    let times = |holds: fn(&Vec<i64>) -> bool| arrays.iter().filter(|array| holds(array)).count();
    assert!(times(|array| array.iter().all(|&item| item == 1_000_000_000)) >= 2);
    assert!(times(|array| array.contains(&-1_000_000_000)) >= 5);
    assert!(times(|array| array.iter().all(|item| item.abs() <= 3)) >= 10);
    assert!(times(|array| array.is_sorted() && array[0] < array[19]) >= 3);
    assert!(times(|array| array.iter().collect::<HashSet<_>>().len() == 20) >= 10);
}

#[test]
fn trees_are_often_paths_stars_and_caterpillars() {
    let mut shapes = Vec::new();
    for input in inputs("n: 1..99; tree(n)", 20) {
        let degree = |vertex: i64| input[1..].iter().filter(|edge| edge.contains(&vertex)).count();
        let leaves = (1..=20).filter(|&vertex| degree(vertex) == 1).count();
        shapes.push((leaves, (1..=20).map(degree).max().unwrap()));
    }
    for shape in [(2, 2), (19, 19), (10, 3)] {
        assert!(shapes.iter().filter(|seen| **seen == shape).count() >= 5, "{shape:?}");
    }
}

/// The rules are checked again here, since the generator's own check is the reader.
#[test]
fn graphs_keep_their_rules_even_where_the_ranges_allow_more_edges() {
    for size in [1, 3, 8] {
        for input in
            inputs("n: 1..9, m: 0..99; graph(n, m) simple connected directed acyclic", size)
        {
            let vertices = input[0][0] as usize;
            let mut reaches = vec![vec![false; vertices + 1]; vertices + 1];
            let mut touches = reaches.clone();
            for edge in &input[1..] {
                let [from, to] = [edge[0] as usize, edge[1] as usize];
                assert!(!std::mem::replace(&mut reaches[from][to], true));
                touches[from][to] = true;
                touches[to][from] = true;
            }
            let all = || 1..=vertices;
            for (via, from, to) in all()
                .flat_map(|via| all().flat_map(move |from| all().map(move |to| (via, from, to))))
            {
                reaches[from][to] |= reaches[from][via] && reaches[via][to];
                touches[from][to] |= touches[from][via] && touches[via][to];
            }
            assert!(
                all().all(|vertex| !reaches[vertex][vertex] && (vertex == 1 || touches[1][vertex]))
            );
        }
    }
}

#[test]
fn earlier_values_leave_room_for_later_ones() {
    assert!(
        inputs("n: 1..9; a[n]: 1..9; l: 1..n, r: l+1..n", 1).iter().all(|input| input[2] == [1, 2])
    );
    assert!(inputs("n: 1..99; a[n]: 1..4 distinct", 50).iter().all(|input| input[0] == [4]));
    let sides: HashSet<Vec<i64>> = inputs("n, m: 1..400 where n * m <= 400; a[n][m]: 0..1", 400)
        .into_iter()
        .map(|mut input| input.remove(0))
        .collect();
    assert_eq!(sides, HashSet::from([vec![400, 1], vec![20, 20], vec![1, 400]]));
}

#[test]
fn statements_may_be_pasted_as_they_are_printed() {
    let plain = generated(
        &spec("n: 1..200000, x: -1000000000..1000000000; s: string(n, \"ab\"); require n <= 7"),
        2,
        9,
    );
    for text in [
        "n: 1..2·10⁵, x: −10⁹…10⁹; s: string(n, “ab”); require n ≤ 7",
        "\u{FEFF}n: 1..200,000, x: -1 000 000 000..10^{9} # both\r\n\ts: string(n, 'a-b')\rwhere n <= 7\r\n",
        "let N = 2 * 10**5\nn: 1..N, x: -1_000_000_000..1E9 // both\ns[n]: string(\"[a-b]\") where 7 >= n",
    ] {
        assert_eq!(generated(&spec(text), 2, 9), plain, "{text}");
    }
}
